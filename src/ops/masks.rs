//! Counts and overwrites the elements that a mask selects.

use core::hint::select_unpredictable;

use rankwise_macros::with_try_variant;

use super::ReduceOutput;
use crate::element::pod::is_pod;
use crate::element::{Cast, cast};
use crate::error::{Error, or_panic, require_early};
use crate::exec::CheckedZip;
use crate::exec::reduce::check_axes;
use crate::marker::Layout;
use crate::shape::{AssignFrom, Reduce, ReduceAxes, Shape};
use crate::storage::{Storage, StorageMut, TensorBase};
use crate::tensor::Operand;

/// # Masks
///
/// A mask is a tensor of `bool`, as the [comparisons](#comparisons) return.
impl<T, S: Shape, L: Layout, D: Storage<T>> TensorBase<T, S, L, D> {
    /// The number of elements that are true, or not zero. NaN counts.
    ///
    /// ```
    /// # use rankwise::prelude::*;
    /// let x = tensor![[0, 7], [3, 9]];
    /// assert_eq!((x.count_nonzero(), x.greater(5).count_nonzero()), (3, 2));
    /// assert_eq!(x.count_nonzero_axis(Axis::<1>), tensor![1, 2]);
    /// ```
    #[inline]
    #[must_use]
    pub fn count_nonzero(&self) -> usize
    where
        T: Cast,
    {
        // A `u8` count uses the narrowest SIMD lanes, so each chunk has fewer than 256 elements.
        let count = |run: &[T]| {
            run.iter()
                .fold(0u8, |n, &x| n.wrapping_add(is_nonzero(x).into()))
        };
        match self.as_contiguous_slice() {
            Some(block) => block.chunks(224).map(count).map(usize::from).sum(),
            None => self.fold(0, increment_if_nonzero),
        }
    }

    /// [`count_nonzero`](Self::count_nonzero) over the given [axes](ReduceAxes), for each index
    /// of the others.
    #[with_try_variant]
    #[inline]
    #[track_caller]
    pub fn count_nonzero_axis<A: ReduceAxes>(&self, axes: A) -> ReduceOutput<usize, T, S, D, A>
    where
        T: Cast,
        S: Reduce<A>,
    {
        const { require_early(check_axes::<S, A>(false)) };
        or_panic(self.try_fold_axis(axes, 0, increment_if_nonzero))
    }

    /// As [`assign`](Self::assign), only where `mask` is true. Both `mask` and `source`
    /// broadcast to this shape. It is NumPy's `copyto` with `where`.
    ///
    /// # Panics
    /// If the runtime extents of `mask` or `source` do not broadcast to `self`. In that case, no
    /// element is written.
    ///
    /// ```
    /// # use rankwise::prelude::*;
    /// let mut x = tensor![[1, -2], [-3, 4]];
    /// x.assign_where(&x.less(0), 0);
    /// assert_eq!(x, tensor![[1, 0], [0, 4]]);
    /// ```
    #[with_try_variant]
    #[inline]
    #[track_caller]
    pub fn assign_where<M: Operand<bool>, R: Operand<T>>(&mut self, mask: M, source: R)
    where
        T: Clone,
        D: StorageMut<T>,
        S: AssignFrom<M::Shape> + AssignFrom<R::Shape>,
    {
        or_panic(self.assign_where_impl(&mask, &source));
    }

    #[inline(always)]
    fn assign_where_impl(
        &mut self,
        mask: &impl Operand<bool>,
        source: &impl Operand<T>,
    ) -> Result<(), Error>
    where
        T: Clone,
        D: StorageMut<T>,
    {
        let pass = CheckedZip::new(self.shape(), (self, mask.operand(), source.operand()))?;
        pass.for_each(|(element, &is_selected, value)| {
            if is_pod::<T>() {
                // An unconditional store avoids an unpredictable branch on `is_selected`.
                *element = select_unpredictable(is_selected, value.clone(), element.clone());
            } else if is_selected {
                element.clone_from(value);
            }
        });
        Ok(())
    }
}

#[inline(always)]
pub(super) fn is_nonzero<T: Cast>(element: T) -> bool {
    cast(element)
}

#[inline(always)]
fn increment_if_nonzero<T: Cast>(count: usize, &element: &T) -> usize {
    count + usize::from(is_nonzero(element))
}
