//! Reductions with a user's closure.

use core::mem::{needs_drop, replace};

use rankwise_macros::with_try_variant;

use super::ReduceOutput;
use crate::error::{or_panic, require, require_early};
use crate::exec::CheckedZip;
use crate::exec::reduce::{Reduction, check_axes_into};
use crate::marker::{Layout, Placement, RowMajor};
use crate::shape::{Reduce, ReduceAxes, Shape};
use crate::storage::{BuildResult, Owned, Storage, TensorBase, fits_inline};
use crate::tensor::AsViewMut;

/// # Folds
impl<T, S: Shape, L: Layout, D: Storage<T>> TensorBase<T, S, L, D> {
    /// Combines the elements into one value, in the order that is fastest for the layout. For
    /// row-major order, use `iter().fold(..)`.
    ///
    /// ```
    /// # use rankwise::prelude::*;
    /// assert_eq!(tensor![200u8, 100].fold(0, |sum, &x| sum + u32::from(x)), 300);
    /// ```
    #[inline]
    pub fn fold<U>(&self, initial: U, mut function: impl FnMut(U, &T) -> U) -> U {
        if let Some(elements) = self.as_contiguous_slice() {
            return elements.iter().fold(initial, function);
        }
        let mut folded = Some(initial);
        CheckedZip::single(self).for_each(|(element,)| {
            folded = folded
                .take()
                .map(|accumulator| function(accumulator, element))
        });
        folded.expect("each step leaves a value")
    }

    /// Folds the given [axes](ReduceAxes) for each index of the others, from a clone of `initial`.
    ///
    /// Each axis is taken from first to last. If there are several, which is innermost depends on
    /// the layout.
    ///
    /// ```
    /// # use rankwise::prelude::*;
    /// let digits = tensor![[1, 2, 3], [4, 5, 6]];
    /// assert_eq!(digits.fold_axis(Axis::<1>, 0, |n, digit| 10 * n + digit), tensor![123, 456]);
    /// ```
    #[with_try_variant]
    #[inline]
    #[track_caller]
    pub fn fold_axis<A: ReduceAxes, U: Clone>(
        &self,
        axes: A,
        initial: U,
        function: impl FnMut(U, &T) -> U,
    ) -> ReduceOutput<U, T, S, D, A>
    where
        S: Reduce<A>,
    {
        const { require(fits_inline::<U, <S as Reduce<A>>::Output, D::Placement>()) };
        or_panic(self.fold_axis_impl(&axes, initial, function))
    }

    /// As [`fold_axis`](Self::fold_axis), into a destination with the result's extents.
    #[with_try_variant]
    #[inline]
    #[track_caller]
    pub fn fold_axis_into<A: ReduceAxes, U: Clone, R: Shape>(
        &self,
        axes: A,
        initial: U,
        function: impl FnMut(U, &T) -> U,
        mut destination: impl AsViewMut<U, R>,
    ) {
        const { require_early(check_axes_into::<S, A, R>(false)) };
        let (reduction, mut destination) = (
            or_panic(Reduction::new(self, &axes)),
            destination.view_mut(),
        );
        or_panic(reduction.check_destination(&destination.shape()));
        destination.fill(initial.clone());
        or_panic(reduction.fold(&mut destination, make_in_place_step(initial, function)));
    }

    #[inline(always)]
    fn fold_axis_impl<A: ReduceAxes, U: Clone, R: Shape, P: Placement>(
        &self,
        axes: &A,
        initial: U,
        function: impl FnMut(U, &T) -> U,
    ) -> BuildResult<U, R, P> {
        let reduction = Reduction::new(self, axes)?;
        if const { TensorBase::<U, R, RowMajor, Owned<U, R, P>>::LARGE } {
            // Unoptimized, `?` would leave four more copies on the stack.
            let mut outcome = TensorBase::from_elem(reduction.result_shape()?, initial.clone());
            if let Ok(result) = &mut outcome {
                reduction.fold(result, make_in_place_step(initial, function))?;
            }
            return outcome;
        }
        let mut result = TensorBase::from_elem(reduction.result_shape()?, initial.clone())?;
        reduction.fold(&mut result, make_in_place_step(initial, function))?;
        Ok(result)
    }
}

/// Lets a closure that takes its value by move update one in place. During the call, `placeholder`
/// replaces the value, so that a panic leaves a valid value to drop.
#[inline(always)]
fn make_in_place_step<T, U: Clone>(
    placeholder: U,
    mut function: impl FnMut(U, &T) -> U,
) -> impl FnMut(&mut U, &T) {
    let mut placeholder = Some(placeholder);
    move |folded, element| {
        if const { !needs_drop::<U>() } {
            *folded = function(folded.clone(), element);
        } else if let Some(replacement) = placeholder.take() {
            let next = function(replace(folded, replacement), element);
            placeholder = Some(replace(folded, next));
        }
    }
}
