//! The arithmetic of `scatter_add`, in which a repeated index causes neither absorption of small terms nor
//! silent overflow.
//!
//! Where adding each value directly would be inexact, the values of each index are first summed in an
//! [`Accumulator`], and that sum is added to the destination with one rounding.

use core::ops::AddAssign;

use super::positions::{Integer, resolve_index};
use crate::element::accumulate::{Accumulator, TwoSum};
use crate::element::type_equality::{TypeEq, match_integer_type, match_type};
use crate::element::{Cast, Primitive};
use crate::engine::scratch::with_scratch;
use crate::error::Error;
use crate::marker::Layout;
use crate::ops::lanes::OuterAxisInner;
use crate::shape::{AxisArg, HasAxis, Shape};
use crate::storage::{StorageMut, TensorBase};

/// The maximum number of `f32` or `f64` values that are added directly to one element, as in `sum`.
const MAX_DIRECT_TERMS: usize = 16;
/// The minimum lane count at which the cost of sorting the indices is small relative to the additions.
const MIN_LANES_TO_SORT: usize = 16;
/// The number of accumulators without the `alloc` feature, unless the lane count is greater.
const STACK_ACCUMULATOR_COUNT: usize = 128;

/// The tensor that receives the values. Its methods require indices that are in bounds for `axis`, and
/// `values` in row-major order with the extents `split_dims.with_len(indices.len())`.
pub(super) struct Destination<'a, T, S: Shape, L: Layout, D, A> {
    pub(super) tensor: &'a mut TensorBase<T, S, L, D>,
    pub(super) axis: A,
    pub(super) split_dims: OuterAxisInner,
}

impl<T: Clone, S: HasAxis<A>, L: Layout, D: StorageMut<T>, A: AxisArg>
    Destination<'_, T, S, L, D, A>
{
    /// Adds each of `values` to the element at its index. After an error the tensor is unchanged.
    #[inline]
    pub(super) fn add_values(&mut self, indices: &[impl Integer], values: &[T]) -> Result<(), Error>
    where
        T: AddAssign,
    {
        if values.is_empty() {
            return Ok(());
        }
        // `outcome` stays `None` unless `T` is one of the listed types.
        let outcome = match_integer_type!(
            T as U,
            |same| Some(self.add_integers(same, indices, values)),
            None
        );
        macro_rules! or_add_floats {
            ($outcome:ident, $($float:ty),+ => $sum:ty, $max_direct_terms:expr) => {
                match_type!(
                    T,
                    [$($float),+] as U,
                    |same| Some(self.add_floats::<U, $sum>(same, indices, values, $max_direct_terms)),
                    $outcome
                )
            };
        }
        let outcome = or_add_floats!(outcome, f32 => f64, MAX_DIRECT_TERMS);
        let outcome = or_add_floats!(outcome, f64 => TwoSum, MAX_DIRECT_TERMS);
        #[cfg(feature = "half")]
        let outcome = or_add_floats!(outcome, half::f16, half::bf16 => f64, 1);
        #[cfg(feature = "num-complex")]
        let outcome = or_add_floats!(outcome, num_complex::Complex32 => [f64; 2], MAX_DIRECT_TERMS);
        #[cfg(feature = "num-complex")]
        let outcome =
            or_add_floats!(outcome, num_complex::Complex64 => [TwoSum; 2], MAX_DIRECT_TERMS);
        outcome.unwrap_or_else(|| {
            let add = |total: &mut T, value: &T| {
                *total += value.clone();
                false
            };
            self.update(indices, values, add).map(drop)
        })
    }

    /// Adds with wrapping, which is exact wherever the total fits and can be undone.
    fn add_integers<U: Primitive + Cast + num_traits::WrappingSub>(
        &mut self,
        same: TypeEq<T, U>,
        indices: &[impl Integer],
        values: &[T],
    ) -> Result<(), Error> {
        let values = same.as_concrete_slice(values);
        let add = |total: &mut T, &value: &U| {
            let total = same.as_concrete_mut(total);
            let (sum, overflowed) = U::add_with_overflow_flag(*total, value);
            *total = sum;
            overflowed
        };
        if !self.update(indices, values, add)? {
            return Ok(());
        }
        self.update(indices, values, |total, value| {
            let total = same.as_concrete_mut(total);
            *total = total.wrapping_sub(value);
            false
        })?;
        let overflowed =
            self.update_with_sums(indices, values, 0, |total, sum: &U::RunningSum| {
                sum.add_term(*same.as_concrete_mut(total)).to_element().1
            })?;
        if overflowed == Some(true) {
            return Err(Error::sum_overflow::<U>());
        }
        self.update(indices, values, add).map(drop)
    }

    /// Adds directly if no index occurs more than `max_direct_terms` times, and otherwise through `Sum`.
    fn add_floats<U: Cast + AddAssign + 'static, Sum: Accumulator<U>>(
        &mut self,
        same: TypeEq<T, U>,
        indices: &[impl Integer],
        values: &[T],
        max_direct_terms: usize,
    ) -> Result<(), Error> {
        let values = same.as_concrete_slice(values);
        let outcome =
            self.update_with_sums(indices, values, max_direct_terms, |total, sum: &Sum| {
                let total = same.as_concrete_mut(total);
                *total = sum.add_term(*total).to_element().0;
                false
            })?;
        if outcome.is_none() {
            self.update(indices, values, |total, &value| {
                *same.as_concrete_mut(total) += value;
                false
            })?;
        }
        Ok(())
    }

    /// As [`Self::update`], with one call for each element and the sum of all its values, which may be
    /// the empty sum. Returns `None` without a call if it finds that no index occurs more than
    /// `max_direct_terms` times.
    fn update_with_sums<U: Copy, Sum: Accumulator<U>>(
        &mut self,
        indices: &[impl Integer],
        values: &[U],
        max_direct_terms: usize,
        apply: impl Fn(&mut T, &Sum) -> bool + Copy,
    ) -> Result<Option<bool>, Error> {
        let (OuterAxisInner { outer, len, inner }, index_count) = (self.split_dims, indices.len());
        if index_count <= max_direct_terms {
            return Ok(None);
        }
        let lane_count = outer * inner;
        let positions = indices.iter().map(|&index| resolve_index(index, len));
        let is_dense = if lane_count < MIN_LANES_TO_SORT {
            len / 8 <= index_count
        } else {
            len <= index_count / 4
        };
        if cfg!(feature = "alloc") && !is_dense {
            // Only the positions that occur get accumulators, so the cost does not depend on `len`.
            return with_scratch::<S, usize, _>(index_count, &0, &mut |sorted| {
                for (slot, position) in sorted.iter_mut().zip(positions.clone()) {
                    *slot = position;
                }
                sorted.sort_unstable();
                if sorted
                    .iter()
                    .zip(&sorted[max_direct_terms..])
                    .all(|(first, later)| first != later)
                {
                    return Ok(None);
                }
                let mut distinct_count = 1;
                for index in 1..index_count {
                    sorted[distinct_count] = sorted[index];
                    distinct_count += usize::from(sorted[index] != sorted[distinct_count - 1]);
                }
                let distinct = &sorted[..distinct_count];
                let slots = positions
                    .clone()
                    .map(|position| distinct.partition_point(|&other| other < position));
                self.update_positions(distinct.iter().copied(), slots, values, apply)
                    .map(Some)
            });
        }
        // Without a heap, each pass over the indices sums one window of positions.
        let window_len = if cfg!(feature = "alloc") {
            len
        } else {
            (STACK_ACCUMULATOR_COUNT / lane_count.max(1)).max(1)
        };
        let (mut window_start, mut any_flag) = (Some(0), false);
        while let Some(start) = window_start {
            let end = len.min(start + window_len);
            let slots = positions
                .clone()
                .map(|position| position.wrapping_sub(start));
            any_flag |= self.update_positions(start..end, slots, values, apply)?;
            window_start = (end < len)
                .then(|| positions.clone().filter(|&position| position >= end).min())
                .flatten();
        }
        Ok(Some(any_flag))
    }

    /// Sums `values` into one accumulator for each of `positions` in each lane, and calls `apply` with
    /// those. `slots` has, for each row of `values`, its index in `positions`, or a greater number to skip it.
    fn update_positions<U: Copy, Sum: Accumulator<U>>(
        &mut self,
        positions: impl ExactSizeIterator<Item = usize> + Clone,
        slots: impl ExactSizeIterator<Item = usize> + Clone,
        values: &[U],
        apply: impl Fn(&mut T, &Sum) -> bool + Copy,
    ) -> Result<bool, Error> {
        let split_dims = self.split_dims.with_len(positions.len());
        let sum_count = split_dims.outer * split_dims.len * split_dims.inner;
        with_scratch::<S, Sum, _>(sum_count, &Sum::EMPTY, &mut |sums| {
            update_rows(sums, split_dims, slots.clone(), values, |sum, &value| {
                *sum = sum.add_term(value);
                false
            });
            self.update_at(positions.clone(), sums, apply)
        })
    }

    /// Calls `apply` with each of `values` and the element at its index. Returns whether any call
    /// returned true.
    #[inline]
    fn update<V>(
        &mut self,
        indices: &[impl Integer],
        values: &[V],
        apply: impl Fn(&mut T, &V) -> bool,
    ) -> Result<bool, Error> {
        let len = self.split_dims.len;
        self.update_at(
            indices.iter().map(move |&index| resolve_index(index, len)),
            values,
            apply,
        )
    }

    /// As [`Self::update`], for indices that are not negative.
    fn update_at<V>(
        &mut self,
        positions: impl ExactSizeIterator<Item = usize> + Clone,
        values: &[V],
        apply: impl Fn(&mut T, &V) -> bool,
    ) -> Result<bool, Error> {
        if let Some(totals) = self.tensor.as_row_major_slice_mut() {
            return Ok(update_rows(
                totals,
                self.split_dims,
                positions,
                values,
                apply,
            ));
        }
        let (value_lanes, mut any_flag) =
            (self.split_dims.with_len(positions.len()).lanes(), false);
        for (mut lane, offsets) in self.tensor.try_lanes_mut(self.axis)?.zip(value_lanes) {
            for (offset, position) in offsets.zip(positions.clone()) {
                if let (Some(total), Some(value)) = (lane.get_mut(position), values.get(offset)) {
                    any_flag |= apply(total, value);
                }
            }
        }
        Ok(any_flag)
    }
}

/// As [`Destination::update_at`], for row-major `totals` with the extents `split_dims`, none of which is 0.
/// It skips positions that are out of bounds.
#[inline]
fn update_rows<T, V>(
    totals: &mut [T],
    OuterAxisInner { len, inner, .. }: OuterAxisInner,
    positions: impl ExactSizeIterator<Item = usize> + Clone,
    values: &[V],
    apply: impl Fn(&mut T, &V) -> bool,
) -> bool {
    // No length is 0, but `max` shows that to the optimizer, so that there is no panic path.
    let (row_len, mut any_flag) = (inner.max(1), false);
    let value_slabs = values.chunks_exact((positions.len() * inner).max(1));
    for (totals, values) in totals
        .chunks_exact_mut((len * inner).max(1))
        .zip(value_slabs)
    {
        if row_len == 1 {
            for (position, value) in positions.clone().zip(values) {
                any_flag |= totals
                    .get_mut(position)
                    .is_some_and(|total| apply(total, value));
            }
            continue;
        }
        for (position, row) in positions.clone().zip(values.chunks_exact(row_len)) {
            let row_totals = totals
                .get_mut(position.saturating_mul(row_len)..)
                .unwrap_or_default();
            for (total, value) in row_totals.iter_mut().zip(row) {
                any_flag |= apply(total, value);
            }
        }
    }
    any_flag
}
