//! The frequency of each position in a spectrum, and spectra with frequency 0 in the middle.

use rankwise_macros::with_try_variant;

use super::shapes::{HasAxes, RfftAxis};
use crate::error::{Error, bail, or_panic, require};
use crate::exec::CheckedGather;
use crate::layout::gather::Roll;
use crate::marker::{Layout, Placement, RowMajor};
use crate::ops::Float;
use crate::ops::lanes::RowMajorOutput;
use crate::shape::{Axis, Dim, ExtentArg, ReduceAxes, Shape};
use crate::storage::{BuildResult, Owned, Storage, TensorBase, fits_inline};

/// # Frequencies
impl<T, Len: Dim, P: Placement> TensorBase<T, (Len,), RowMajor, Owned<T, (Len,), P>> {
    /// The frequency at each position of the [`fft`](TensorBase::fft) of `len` samples that are
    /// `spacing` apart: 0, the positive ones, and then the negative ones from the lowest.
    ///
    /// # Panics
    /// If `len` is 0.
    ///
    /// ```
    /// # use rankwise::prelude::*;
    /// assert_eq!(Tensor::fftfreq(Const::<4>, 0.25), tensor![0.0, 1.0, -2.0, -1.0]);
    /// assert_eq!(Tensor::rfftfreq(4, 0.25), tensor![0.0, 1.0, 2.0]);
    /// ```
    #[with_try_variant]
    #[inline]
    #[track_caller]
    pub fn fftfreq<N: ExtentArg<Extent = Len>>(len: N, spacing: T) -> Self
    where
        T: Float,
    {
        const { require(fits_inline::<T, (Len,), P>()) };
        or_panic(Self::fftfreq_impl(len.to_size(), spacing, false))
    }

    /// As [`fftfreq`](Self::fftfreq), for the [`rfft`](TensorBase::rfft) of `len` samples.
    #[with_try_variant]
    #[inline]
    #[track_caller]
    pub fn rfftfreq<N: ExtentArg>(len: N, spacing: T) -> Self
    where
        T: Float,
        (N::Extent,): RfftAxis<Axis<0>, Bins = Len>,
    {
        const { require(fits_inline::<T, (Len,), P>()) };
        or_panic(Self::fftfreq_impl(len.to_size(), spacing, true))
    }

    fn fftfreq_impl(len: usize, spacing: T, is_real: bool) -> Result<Self, Error>
    where
        T: Float,
    {
        if len == 0 {
            bail!(Empty, "expected `len` > 0 for sample frequencies, found 0");
        }
        let duration = T::cast_from(len) * spacing;
        let count = if is_real { len / 2 + 1 } else { len };
        Self::from_positions((Len::from_size(count),), |index| {
            if is_real || index < len.div_ceil(2) {
                T::cast_from(index) / duration
            } else {
                -T::cast_from(len - index) / duration
            }
        })
    }
}

/// # Centring a spectrum
impl<T, S: Shape, L: Layout, D: Storage<T>> TensorBase<T, S, L, D> {
    /// A copy that is [rolled](Self::roll) by half of each of `axes`, which brings frequency 0
    /// to the middle.
    ///
    /// # Panics
    /// If an axis does not exist, or is named twice.
    ///
    /// ```
    /// # use rankwise::prelude::*;
    /// let centred = tensor![0, 1, 2, -2, -1].fftshift(Last);
    /// assert_eq!(centred, tensor![-2, -1, 0, 1, 2]);
    /// assert_eq!(centred.ifftshift(Last), tensor![0, 1, 2, -2, -1]);
    /// ```
    #[with_try_variant]
    #[inline]
    #[track_caller]
    pub fn fftshift<A: ReduceAxes>(&self, axes: A) -> RowMajorOutput<T, S, T, D>
    where
        T: Clone,
        S: HasAxes<A>,
    {
        const { require(fits_inline::<T, S, D::Placement>()) };
        or_panic(self.roll_by_half(&axes, 1))
    }

    /// The inverse of [`fftshift`](Self::fftshift), from which it differs on an odd extent.
    #[with_try_variant]
    #[inline]
    #[track_caller]
    pub fn ifftshift<A: ReduceAxes>(&self, axes: A) -> RowMajorOutput<T, S, T, D>
    where
        T: Clone,
        S: HasAxes<A>,
    {
        const { require(fits_inline::<T, S, D::Placement>()) };
        or_panic(self.roll_by_half(&axes, -1))
    }

    #[inline]
    fn roll_by_half<P: Placement>(
        &self,
        axes: &impl ReduceAxes,
        sign: isize,
    ) -> BuildResult<T, S, P>
    where
        T: Clone,
    {
        let (axes, dims) = (self.checked_axes(axes)?, self.dims());
        let shift = |axis| {
            if axes.contains(axis) {
                sign * (dims[axis] / 2) as isize
            } else {
                0
            }
        };
        CheckedGather::new(self, self.shape(), Roll { shift })?.to_tensor()
    }
}
