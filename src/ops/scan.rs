//! Differences, running products and closures along one axis.

use core::ops::Sub;

use rankwise_macros::with_try_variant;

use super::Number;
use super::builder::build_then_update;
use super::lanes::{OuterAxisInner, RowMajorOutput, check_static_resized};
use crate::error::{Error, or_panic, require, require_early};
use crate::exec::CheckedZip;
use crate::limits::UNKNOWN;
use crate::marker::{Layout, Placement};
use crate::shape::arithmetic::{Compute, Subtraction};
use crate::shape::checks::shape_from_dims;
use crate::shape::{AxisArg, Const, Dim, HasAxis, PerAxis, Shape};
use crate::storage::{Borrowed, BuildResult, Lanes, Storage, TensorBase, fits_inline};
use crate::tensor::{AsViewMut, StridedView, Transform};

/// Shapes whose axis `A` can lose one position.
#[diagnostic::on_unimplemented(
    message = "cannot infer the differences of shape `{Self}` along `{A}`",
    label = "needs that axis, with an extent that is not 0, generic or above 4096",
    note = "name the result with `diff_into`"
)]
pub trait DiffAxis<A>: HasAxis<A> {
    /// The result's extent on that axis.
    type Shortened: Dim;
}

#[diagnostic::do_not_recommend]
impl<S: HasAxis<A>, A, Rest: Dim> DiffAxis<A> for S
where
    S::Extent: Compute<Subtraction, Const<1>, Output = Rest>,
{
    type Shortened = <S::Extent as Dim>::Resized<Rest>;
}

/// One of the views that [`TensorBase::lanes`] returns.
type LaneView<'a, T, S, L, D, A> =
    <Lanes<T, S, L, Borrowed<'a, T, <D as Storage<T>>::Placement>, A> as Iterator>::Item;

/// # Along an axis
///
/// Each method panics if a dynamic rank has no such axis.
impl<T, S: Shape, L: Layout, D: Storage<T>> TensorBase<T, S, L, D> {
    /// Each element minus the one before it along `axis`, which loses a position. Integers
    /// overflow as with `-`, so [`cast`](Self::cast) unsigned ones first.
    ///
    /// ```
    /// # use rankwise::prelude::*;
    /// assert_eq!(tensor![1, 4, 9, 7].diff(Axis::<0>), tensor![3, 5, -2]);
    /// ```
    #[with_try_variant]
    #[inline]
    #[track_caller]
    pub fn diff<A: AxisArg>(&self, axis: A) -> RowMajorOutput<T, S::With<S::Shortened>, T, D>
    where
        T: Sub<Output = T> + Clone,
        S: DiffAxis<A>,
    {
        const { require(fits_inline::<T, S::With<S::Shortened>, D::Placement>()) };
        or_panic(self.diff_impl(axis))
    }

    /// As [`diff`](Self::diff), into a destination with the result's extents.
    #[with_try_variant]
    #[inline]
    #[track_caller]
    pub fn diff_into<A: AxisArg, R: Shape>(&self, axis: A, destination: impl AsViewMut<T, R>)
    where
        T: Sub<Output = T> + Clone,
        S: HasAxis<A>,
    {
        const {
            require_early(check_static_resized::<S, A, R>(count_differences(
                S::Extent::KNOWN,
            )))
        };
        or_panic(self.write_differences(axis, destination));
    }

    /// The product of each element and all those before it along `axis`.
    ///
    /// # Panics
    /// In every build, if an integer result does not fit `T`. [`cast`](Self::cast) to a wider type first.
    ///
    /// ```
    /// # use rankwise::prelude::*;
    /// assert_eq!(tensor![1, 2, 3, 4].cumprod(Axis::<0>), tensor![1, 2, 6, 24]);
    /// ```
    #[with_try_variant]
    #[inline]
    #[track_caller]
    pub fn cumprod<A: AxisArg>(&self, axis: A) -> RowMajorOutput<T, S, T, D>
    where
        T: Number,
        S: HasAxis<A>,
    {
        const { require(fits_inline::<T, S, D::Placement>()) };
        or_panic(self.compute_running_products(axis))
    }

    /// As [`fold_axis`](Self::fold_axis) along one axis, and keeps the value after each step.
    ///
    /// ```
    /// # use rankwise::prelude::*;
    /// let peaks = tensor![2, 5, 3, 8].scan_axis(Axis::<0>, 0, |peak, &x| x.max(peak));
    /// assert_eq!(peaks, tensor![2, 5, 5, 8]);
    /// ```
    #[with_try_variant]
    #[inline]
    #[track_caller]
    pub fn scan_axis<A: AxisArg, U: Clone>(
        &self,
        axis: A,
        initial: U,
        function: impl FnMut(U, &T) -> U,
    ) -> RowMajorOutput<U, S, T, D>
    where
        T: Clone,
        S: HasAxis<A>,
    {
        const { require(fits_inline::<U, S, D::Placement>()) };
        or_panic(self.scan_axis_impl(axis, initial, function))
    }

    /// A tensor of `function` applied to each of the [`lanes`](Self::lanes) along `axis`, in
    /// their order.
    ///
    /// ```
    /// # use rankwise::prelude::*;
    /// let x = tensor![[1, 5, 2], [7, 7, 9]];
    /// assert_eq!(x.map_axis(Axis::<1>, |row| row.max() - row.min()), tensor![4, 2]);
    /// ```
    #[with_try_variant]
    #[inline]
    #[track_caller]
    pub fn map_axis<'a, A: AxisArg, U>(
        &'a self,
        axis: A,
        function: impl FnMut(LaneView<'a, T, S, L, D, A>) -> U,
    ) -> RowMajorOutput<U, S::Removed, T, D>
    where
        S: HasAxis<A>,
    {
        const { require(fits_inline::<U, S::Removed, D::Placement>()) };
        or_panic(self.map_axis_impl(axis, function))
    }

    /// The two blocks of `shape` that start at the first and at the second position of `axis`.
    #[inline(always)]
    fn get_shifted_views<A: AxisArg, R: Shape>(
        &self,
        axis: A,
        shape: R,
    ) -> Result<[StridedView<'_, T, R>; 2], Error>
    where
        S: HasAxis<A>,
    {
        let (first, mut second) = (R::Dims::zeroed(self.rank()), R::Dims::zeroed(self.rank()));
        second[self.checked_axis(axis)?] = self.split_dims_at(axis)?.len.min(1);
        Ok([
            self.try_window_with::<R>(shape.dims(), first)?
                .into_strided(),
            self.try_window_with::<R>(shape.dims(), second)?
                .into_strided(),
        ])
    }

    #[inline]
    fn diff_impl<A: AxisArg, E: Dim, P: Placement>(&self, axis: A) -> BuildResult<T, S::With<E>, P>
    where
        T: Sub<Output = T> + Clone,
        S: HasAxis<A>,
    {
        let shape = self.shape_with::<A, E>(axis, count_differences(self.split_dims_at(axis)?.len));
        let [earlier, later] = self.get_shifted_views(axis, shape)?;
        CheckedZip::new(shape, (earlier, later))?.map(|(a, b)| b.clone() - a.clone())
    }

    #[inline]
    fn write_differences<A: AxisArg, R: Shape>(
        &self,
        axis: A,
        mut destination: impl AsViewMut<T, R>,
    ) -> Result<(), Error>
    where
        T: Sub<Output = T> + Clone,
        S: HasAxis<A>,
    {
        let (output, len) = (
            destination.view_mut(),
            count_differences(self.split_dims_at(axis)?.len),
        );
        self.check_resized(axis, len, &output.shape())?;
        let [earlier, later] = self.get_shifted_views(axis, output.shape())?;
        CheckedZip::new(output.shape(), (output, earlier, later))?
            .for_each(|(output, a, b)| *output = b.clone() - a.clone());
        Ok(())
    }

    #[inline]
    fn compute_running_products<A: AxisArg, P: Placement>(&self, axis: A) -> BuildResult<T, S, P>
    where
        T: Number,
        S: HasAxis<A>,
    {
        let mut any_overflowed = false;
        let outcome = self.scan_axis_impl(axis, T::ONE, |product, &factor| {
            let (product, overflowed) = T::multiply_with_overflow_flag(product, factor);
            if overflowed {
                any_overflowed = true;
            }
            product
        });
        if !T::IS_FLOAT_LANE && any_overflowed {
            return Err(Error::product_overflow::<T>());
        }
        outcome
    }

    fn scan_axis_impl<A: AxisArg, U: Clone, P: Placement>(
        &self,
        axis: A,
        initial: U,
        mut function: impl FnMut(U, &T) -> U,
    ) -> BuildResult<U, S, P>
    where
        T: Clone,
        S: HasAxis<A>,
    {
        let OuterAxisInner { len, inner, .. } = self.split_dims_at(axis)?;
        build_then_update(
            || TensorBase::from_elem(self.shape(), initial.clone()),
            |result| {
                self.with_slice(&mut |elements| {
                    let slab = (len * inner).max(1);
                    let outputs = result.as_mut_slice().chunks_exact_mut(slab);
                    for (outputs, elements) in outputs.zip(elements.chunks_exact(slab)) {
                        scan_rows(elements, outputs, inner, &initial, &mut function);
                    }
                    Ok(())
                })
            },
        )
    }

    #[inline]
    fn map_axis_impl<'a, A: AxisArg, U, P: Placement>(
        &'a self,
        axis: A,
        function: impl FnMut(LaneView<'a, T, S, L, D, A>) -> U,
    ) -> BuildResult<U, S::Removed, P>
    where
        S: HasAxis<A>,
    {
        let (position, mut dims) = (self.checked_axis(axis)?, self.dims());
        dims.as_mut()[position..].rotate_left(1);
        let shape = shape_from_dims(&dims.as_ref()[..self.rank() - 1])?;
        let mut values = self.try_lanes(axis)?.map(function);
        TensorBase::from_positions(shape, |_| {
            values.next().expect("one lane per output element")
        })
    }
}

/// Scans down the columns of a row-major block that is `width` wide.
#[inline]
fn scan_rows<T, U: Clone>(
    elements: &[T],
    outputs: &mut [U],
    width: usize,
    initial: &U,
    function: &mut impl FnMut(U, &T) -> U,
) {
    if width == 1 {
        // The running value stays in a register.
        let pairs = outputs.iter_mut().zip(elements);
        pairs.fold(initial.clone(), |running, (output, element)| {
            *output = function(running, element);
            output.clone()
        });
        return;
    }
    let mut previous_row: Option<&[U]> = None;
    for (row, elements) in outputs
        .chunks_exact_mut(width)
        .zip(elements.chunks_exact(width))
    {
        let pairs = row.iter_mut().zip(elements);
        match previous_row {
            None => pairs.for_each(|(output, x)| *output = function(initial.clone(), x)),
            Some(previous_row) => (pairs.zip(previous_row))
                .for_each(|((output, x), running)| *output = function(running.clone(), x)),
        }
        previous_row = Some(row);
    }
}

/// The number of differences along an axis of this extent, which may be `UNKNOWN`.
const fn count_differences(extent: usize) -> usize {
    if extent == UNKNOWN {
        UNKNOWN
    } else {
        extent.saturating_sub(1)
    }
}
