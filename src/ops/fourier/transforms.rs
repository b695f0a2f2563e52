//! Forward, inverse and real transforms along any axes.

use num_complex::Complex;

use rankwise_macros::with_try_variant;

use super::backend;
use super::shapes::{HasAxes, RfftAxis};
use crate::engine::scratch::with_scratch;
use crate::error::Arg::{List, Number};
use crate::error::{Error, bail, const_try, or_panic, require, require_early};
use crate::limits::UNKNOWN;
use crate::marker::{Layout, Placement};
use crate::ops::Float;
use crate::ops::builder::build_then_update;
use crate::ops::lanes::{RowMajorOutput, check_static_resized, erase_view_type};
use crate::shape::reduce::AxisSet;
use crate::shape::{AxisArg, Dim, DynRank, ExtentArg, HasAxis, ReduceAxes, Shape, known_axis};
use crate::storage::{BuildResult, Storage, StorageMut, TensorBase, View, fits_inline};
use crate::tensor::{AsViewMut, Transform};

/// # Fourier transforms
///
/// They need the feature `fft`, or `microfft` for `f32` and powers of two from 2 to 4096 with no
/// allocator. As in NumPy, a forward transform is not scaled, and an inverse divides by the length.
///
/// With `fft`, the first transform of a length plans it. Each thread caches its 16 latest plans and
/// their scratch space, up to 64 MiB in total. If a plan does not fit in memory, the `try_` forms return
/// [`OutOfMemory`](crate::ErrorKind::OutOfMemory).
///
/// Each method panics if an axis does not exist or is empty, and with `microfft` alone, on an unsupported
/// length or element type. A statically known violation is a build error.
impl<T: Float, S: Shape, L: Layout, D: Storage<Complex<T>>> TensorBase<Complex<T>, S, L, D> {
    /// The discrete Fourier transform along one axis or several, which are given as for a
    /// [reduction](ReduceAxes).
    ///
    /// ```
    /// # use rankwise::{Complex, prelude::*};
    /// let x = tensor![[1.0, 2.0], [3.0, 4.0]].cast::<Complex<f32>>();
    /// let spectrum = x.fft(axes![0, 1]);
    /// assert_eq!(spectrum.map(|z| z.re), tensor![[10.0, -2.0], [-4.0, 0.0]]);
    /// assert_eq!(spectrum.ifft(axes![0, 1]), x);
    /// ```
    #[with_try_variant]
    #[inline]
    #[track_caller]
    pub fn fft<A: ReduceAxes>(&self, axes: A) -> RowMajorOutput<Complex<T>, S, Complex<T>, D>
    where
        S: HasAxes<A>,
    {
        const { require_early(check_static_axes::<T, S, A>()) };
        const { require(fits_inline::<Complex<T>, S, D::Placement>()) };
        or_panic(self.fft_impl(&axes, false))
    }

    /// The inverse of [`fft`](Self::fft).
    #[with_try_variant]
    #[inline]
    #[track_caller]
    pub fn ifft<A: ReduceAxes>(&self, axes: A) -> RowMajorOutput<Complex<T>, S, Complex<T>, D>
    where
        S: HasAxes<A>,
    {
        const { require_early(check_static_axes::<T, S, A>()) };
        const { require(fits_inline::<Complex<T>, S, D::Placement>()) };
        or_panic(self.fft_impl(&axes, true))
    }

    /// As [`fft`](Self::fft), in place.
    #[with_try_variant]
    #[inline]
    #[track_caller]
    pub fn fft_inplace<A: ReduceAxes>(&mut self, axes: A)
    where
        S: HasAxes<A>,
        D: StorageMut<Complex<T>>,
    {
        const { require_early(check_static_axes::<T, S, A>()) };
        or_panic(self.fft_inplace_impl(&axes, false));
    }

    /// As [`ifft`](Self::ifft), in place.
    #[with_try_variant]
    #[inline]
    #[track_caller]
    pub fn ifft_inplace<A: ReduceAxes>(&mut self, axes: A)
    where
        S: HasAxes<A>,
        D: StorageMut<Complex<T>>,
    {
        const { require_early(check_static_axes::<T, S, A>()) };
        or_panic(self.fft_inplace_impl(&axes, true));
    }

    /// The inverse of [`rfft`](TensorBase::rfft): `len` real samples along `axis`, which must have
    /// `len / 2 + 1` frequencies. `len` is required because an even and an odd length have the same
    /// frequency count.
    ///
    /// ```
    /// # use rankwise::prelude::*;
    /// let x = tensor![1.0f32, 2.0, 0.0, 5.0];
    /// assert_eq!(x.rfft(Last).irfft(Last, Const::<4>), x);
    /// ```
    #[with_try_variant]
    #[inline]
    #[track_caller]
    pub fn irfft<A: AxisArg, N: ExtentArg>(
        &self,
        axis: A,
        len: N,
    ) -> RowMajorOutput<T, S::With<N::Extent>, Complex<T>, D>
    where
        S: HasAxis<A>,
    {
        const { require_early(check_static_samples::<T, S, A, S::With<N::Extent>>()) };
        const { require(fits_inline::<T, S::With<N::Extent>, D::Placement>()) };
        or_panic(self.irfft_impl(axis, len.to_size()))
    }

    /// As [`irfft`](Self::irfft), into a destination whose extent on `axis` is the length.
    #[with_try_variant]
    #[inline]
    #[track_caller]
    pub fn irfft_into<A: AxisArg, R: Shape>(&self, axis: A, mut destination: impl AsViewMut<T, R>)
    where
        S: HasAxis<A>,
    {
        const { require_early(check_static_samples::<T, S, A, R>()) };
        or_panic(self.write_samples(axis, &mut destination.view_mut()));
    }

    #[inline(always)]
    fn fft_impl<P: Placement>(
        &self,
        axes: &impl ReduceAxes,
        is_inverse: bool,
    ) -> BuildResult<Complex<T>, S, P> {
        build_then_update(
            || self.clone_to_owned(),
            |copy| copy.fft_inplace_impl(axes, is_inverse),
        )
    }

    #[inline(always)]
    fn fft_inplace_impl(&mut self, axes: &impl ReduceAxes, is_inverse: bool) -> Result<(), Error>
    where
        D: StorageMut<Complex<T>>,
    {
        let (axes, dims) = (self.checked_axes(axes)?, self.dims());
        check_lengths::<T>(dims.as_ref(), axes)?;
        for axis in (0..self.rank()).filter(|&axis| axes.contains(axis)) {
            self.update_rows(
                axis,
                &mut backend::make_complex_transform::<T>(dims[axis], is_inverse),
            )?;
        }
        Ok(())
    }

    #[inline(always)]
    fn irfft_impl<A: AxisArg, N: Dim, P: Placement>(
        &self,
        axis: A,
        len: usize,
    ) -> BuildResult<T, S::With<N>, P>
    where
        S: HasAxis<A>,
    {
        check_bins(self.dims().as_ref(), self.checked_axis(axis)?, len)?;
        build_then_update(
            || TensorBase::from_elem(self.shape_with::<A, N>(axis, len), T::ZERO),
            |result| self.write_samples(axis, result),
        )
    }

    #[inline(always)]
    fn write_samples<A: AxisArg>(
        &self,
        axis: A,
        destination: &mut TensorBase<T, impl Shape, impl Layout, impl StorageMut<T>>,
    ) -> Result<(), Error>
    where
        S: HasAxis<A>,
    {
        let (position, dims) = (self.checked_axis(axis)?, destination.dims());
        let len = dims.as_ref().get(position).copied().unwrap_or(0);
        self.check_resized(axis, len, &destination.shape())?;
        check_bins(self.dims().as_ref(), position, len)?;
        check_length::<T>(dims.as_ref(), position)?;
        self.map_rows(
            position,
            destination,
            backend::make_real_inverse_transform(len),
        )
    }
}

/// # Fourier transforms of real numbers
impl<T, S: Shape, L: Layout, D: Storage<T>> TensorBase<T, S, L, D> {
    /// The [Fourier transform](#fourier-transforms) of real samples along `axis`. `n` of them
    /// give the `n / 2 + 1` frequencies that are not negative, as the others mirror those. For
    /// further axes, call [`fft`](TensorBase::fft) on the result.
    ///
    /// ```
    /// # use rankwise::{Complex, prelude::*};
    /// let spectrum: Tensor1<Complex<f32>, 3> = tensor![1.0, 0.0, -1.0, 0.0].rfft(Last);
    /// assert_eq!(spectrum.map(|z| z.re), tensor![0.0, 2.0, 0.0]);
    /// ```
    #[with_try_variant]
    #[inline]
    #[track_caller]
    pub fn rfft<A: AxisArg>(&self, axis: A) -> RowMajorOutput<Complex<T>, S::With<S::Bins>, T, D>
    where
        T: Float,
        S: RfftAxis<A>,
    {
        const { require_early(check_static_bins::<T, S, A, S::With<S::Bins>>()) };
        const { require(fits_inline::<Complex<T>, S::With<S::Bins>, D::Placement>()) };
        or_panic(self.rfft_impl(axis))
    }

    /// As [`rfft`](Self::rfft), into a destination with the result's extents.
    #[with_try_variant]
    #[inline]
    #[track_caller]
    pub fn rfft_into<A: AxisArg, R: Shape>(
        &self,
        axis: A,
        mut destination: impl AsViewMut<Complex<T>, R>,
    ) where
        T: Float,
        S: HasAxis<A>,
    {
        const { require_early(check_static_bins::<T, S, A, R>()) };
        or_panic(self.write_bins(axis, &mut destination.view_mut()));
    }

    #[inline(always)]
    fn rfft_impl<A: AxisArg, N: Dim, P: Placement>(
        &self,
        axis: A,
    ) -> BuildResult<Complex<T>, S::With<N>, P>
    where
        T: Float,
        S: HasAxis<A>,
    {
        let shape = self.shape_with::<A, N>(axis, bin_count(self.split_dims_at(axis)?.len));
        build_then_update(
            || TensorBase::from_elem(shape, Complex::default()),
            |result| self.write_bins(axis, result),
        )
    }

    #[inline(always)]
    fn write_bins<A: AxisArg>(
        &self,
        axis: A,
        destination: &mut TensorBase<
            Complex<T>,
            impl Shape,
            impl Layout,
            impl StorageMut<Complex<T>>,
        >,
    ) -> Result<(), Error>
    where
        T: Float,
        S: HasAxis<A>,
    {
        let (position, len) = (self.checked_axis(axis)?, self.split_dims_at(axis)?.len);
        check_length::<T>(self.dims().as_ref(), position)?;
        self.check_resized(axis, bin_count(len), &destination.shape())?;
        self.map_rows(position, destination, backend::make_real_transform(len))
    }
}

impl<T: Clone, S: Shape, L: Layout, D: Storage<T>> TensorBase<T, S, L, D> {
    /// Calls `body` with the lanes along `axis` as mutable contiguous rows, unless `self` is empty. Lanes
    /// in any other layout are copied to scratch space and written back.
    #[inline(always)]
    fn update_rows(
        &mut self,
        axis: usize,
        body: &mut dyn FnMut(&mut [T]) -> Result<(), Error>,
    ) -> Result<(), Error>
    where
        D: StorageMut<T>,
    {
        let (last, first) = (self.rank() - 1, self.iter().next().cloned());
        let Some(first) = first else {
            return Ok(());
        };
        if let Some(rows) = self.as_row_major_slice_mut().filter(|_| axis == last) {
            return body(rows);
        }
        let mut lanes = erase_view_type(self.view_mut()).try_swap_axes(axis, last)?;
        with_scratch::<S, T, ()>(lanes.len(), &first, &mut |rows| {
            lanes.copy_to_slice(rows)?;
            body(rows)?;
            lanes.copy_from(&View::<T, DynRank>::from_dense_slice(lanes.shape(), rows)?)
        })
    }

    /// Calls `body` with the lanes along `axis` of `self` and of `destination`, as contiguous rows in the
    /// same order.
    #[inline(always)]
    fn map_rows<U: Clone>(
        &self,
        axis: usize,
        destination: &mut TensorBase<U, impl Shape, impl Layout, impl StorageMut<U>>,
        body: impl Fn(&[T], &mut [U]) -> Result<(), Error>,
    ) -> Result<(), Error> {
        let last = self.rank() - 1;
        destination.update_rows(axis, &mut |output| {
            if let Some(input) = self.as_row_major_slice().filter(|_| axis == last) {
                return body(input, output);
            }
            let lanes = erase_view_type(self.view()).try_swap_axes(axis, last)?;
            let first = self
                .iter()
                .next()
                .expect("`self` is non-empty because `destination` is non-empty");
            with_scratch::<S, T, ()>(lanes.len(), first, &mut |input| {
                lanes.copy_to_slice(input)?;
                body(input, output)
            })
        })
    }
}

/// The number of frequencies in `len` real samples. Both may be `UNKNOWN`.
pub(super) const fn bin_count(len: usize) -> usize {
    if len == UNKNOWN { UNKNOWN } else { len / 2 + 1 }
}

#[inline]
const fn check_length<T: Float>(dims: &[usize], axis: usize) -> Result<(), Error> {
    if dims[axis] == 0 {
        bail!(
            Empty,
            "axis {} of shape {} is empty, so it has no Fourier transform",
            Number(axis),
            List(dims)
        );
    }
    backend::check_supported::<T>(dims[axis])
}

#[inline]
const fn check_lengths<T: Float>(dims: &[usize], axes: AxisSet) -> Result<(), Error> {
    let mut axis = 0;
    while axis < dims.len() {
        if axes.contains(axis) {
            const_try!(check_length::<T>(dims, axis));
        }
        axis += 1;
    }
    Ok(())
}

#[inline]
const fn check_bins(dims: &[usize], axis: usize, len: usize) -> Result<(), Error> {
    if dims[axis] != len / 2 + 1 {
        bail!(
            ShapeMismatch,
            "{} real samples need {} frequencies on axis {}, which shape {} does not have",
            Number(len),
            Number(len / 2 + 1),
            Number(axis),
            List(dims)
        );
    }
    Ok(())
}

const fn check_static_axes<T: Float, S: Shape, A: ReduceAxes>() -> Result<(), Error> {
    match AxisSet::resolve_static::<S, A>() {
        Some(axes) => check_lengths::<T>(S::KNOWN, const_try!(axes)),
        None => Ok(()),
    }
}

/// The compile-time checks for a real transform from shape `S` into shape `R`.
const fn check_static_bins<T: Float, S: HasAxis<A>, A: AxisArg, R: Shape>() -> Result<(), Error> {
    if known_axis::<S, A>() < S::KNOWN.len() {
        const_try!(check_length::<T>(S::KNOWN, known_axis::<S, A>()));
    }
    check_static_resized::<S, A, R>(bin_count(S::Extent::KNOWN))
}

/// The compile-time checks for an inverse real transform from shape `S` into shape `R`.
const fn check_static_samples<T: Float, S: HasAxis<A>, A: AxisArg, R: Shape>() -> Result<(), Error>
{
    const_try!(check_static_resized::<S, A, R>(UNKNOWN));
    let axis = known_axis::<S, A>();
    if axis >= S::KNOWN.len() || axis >= R::KNOWN.len() {
        return Ok(());
    }
    if S::KNOWN[axis] != UNKNOWN && R::KNOWN[axis] != UNKNOWN {
        const_try!(check_bins(S::KNOWN, axis, R::KNOWN[axis]));
    }
    check_length::<T>(R::KNOWN, axis)
}
