//! The softmax of a dense block along its middle axis. A batch of rows goes through every pass while it
//! is in the L1 cache.

use core::marker::PhantomData;
use core::slice;

use num_traits::Float;

use super::log_sum_exp::{LogSumExp, weight};
use super::operations::{Max, Sum};
use super::reducers::{Numeric, Reducer};
use super::tuning::{LONG_SOFTMAX_ROW, SOFTMAX_BATCH, SOFTMAX_COLUMNS};
use crate::element::{Primitive, scalar_max};
use crate::simd::math::Elementary;
use crate::simd::{InstructionSet, Routine, dispatch, for_each_interleaved};
use crate::target::BARE_METAL;

/// Writes the softmax, or with `LOG` its logarithm, of a row-major block with these extents.
///
/// # Safety
/// No extent is 0. `source` is such a block, and `result` has capacity for one. They are the same or disjoint.
#[inline(always)]
pub(crate) unsafe fn softmax<T: Primitive + Elementary + Float, const LOG: bool>(
    source: *const T,
    result: *mut T,
    dims: [usize; 3],
) {
    // SAFETY: the two blocks have these extents, and are the same or disjoint.
    unsafe {
        if BARE_METAL {
            compute_scalar_softmax::<T, LOG>(source, result, dims);
        } else {
            dispatch(Softmax::<T, LOG>(dims, PhantomData), (source, result));
        }
    }
}

/// Scalar loops, which take a tenth of the flash and have no panic path.
///
/// # Safety
/// As for [`softmax`].
#[inline]
unsafe fn compute_scalar_softmax<T: Primitive + Elementary + Float, const LOG: bool>(
    source: *const T,
    result: *mut T,
    [count, len, width]: [usize; 3],
) {
    for slab in 0..count {
        for column in 0..width {
            let lane = (0..len).map(|step| (slab * len + step) * width + column);
            // SAFETY: the lane is in bounds for both blocks, and each result is written before it is read.
            unsafe {
                let peak = lane.clone().fold(T::IDENTITY_OF_MAX, |peak, offset| {
                    scalar_max(peak, *source.add(offset))
                });
                let mut total = LogSumExp::empty_total();
                for offset in lane.clone() {
                    let shifted = *source.add(offset) - peak;
                    let element = if LOG { shifted } else { weight(shifted) };
                    total = accumulate::<T, LOG>(total, element);
                    result.add(offset).write(element);
                }
                let normalizer = compute_normalizer::<T, LOG>(total);
                lane.for_each(|offset| {
                    *result.add(offset) = normalize::<T, LOG>(*result.add(offset), normalizer)
                });
            }
        }
    }
}

struct Softmax<T, const LOG: bool>([usize; 3], PhantomData<T>);

impl<T: Primitive + Elementary + Float, const LOG: bool> Routine<(*const T, *mut T)>
    for Softmax<T, LOG>
{
    type Output = ();

    const MAX_BYTES: usize = 64;

    #[inline(always)]
    unsafe fn run<I: InstructionSet>(self, (source, result): (*const T, *mut T)) {
        let [count, len, width] = self.0;
        let slab = len * width;
        let per_batch = (SOFTMAX_BATCH / slab).max(1);
        let mut done = 0;
        while done < count {
            let slabs = per_batch.min(count - done);
            // SAFETY: the CPU supports `I`, and the batch is in bounds for both blocks. It is written
            // before it is borrowed.
            unsafe {
                let (from, to) = (source.add(done * slab), result.add(done * slab));
                if from != to {
                    from.copy_to_nonoverlapping(to, slabs * slab);
                }
                let batch = slice::from_raw_parts_mut(to, slabs * slab);
                if width == 1 {
                    normalize_rows::<I, T, LOG>(batch, len);
                } else {
                    normalize_columns::<T, LOG>(batch, slab, width);
                }
            }
            done += slabs;
        }
    }
}

/// The state of a lane's sum of weights. Without `LOG`, only its first field is used.
type LaneTotal<T> = <LogSumExp<T> as Reducer>::Total;

/// Adds `element` to `total`. It is a weight, or with `LOG` the logarithm of one, whose peak is 0.
#[inline(always)]
fn accumulate<T: Primitive + Elementary + Float, const LOG: bool>(
    total: LaneTotal<T>,
    element: T,
) -> LaneTotal<T> {
    if const { LOG } {
        LogSumExp::accumulate(total, LogSumExp::term(element, T::ZERO, 0))
    } else {
        (Numeric::<T, Sum>::accumulate(total.0, element), total.1)
    }
}

/// Returns the factor that turns a weight into the result, or with `LOG` the offset for its logarithm.
#[inline(always)]
fn compute_normalizer<T: Primitive + Elementary + Float, const LOG: bool>(
    total: LaneTotal<T>,
) -> T {
    // The count only has to say that the lane is not empty.
    if const { LOG } {
        LogSumExp::default().finish(total, 1)
    } else {
        T::ONE / Numeric::<T, Sum>::default().finish(total.0, 1)
    }
}

#[inline(always)]
fn normalize<T: Primitive, const LOG: bool>(element: T, normalizer: T) -> T {
    if LOG {
        element - normalizer
    } else {
        element * normalizer
    }
}

/// Replaces each element with `exp(element - peak)`. A whole batch fills registers however short its rows are.
#[inline(always)]
fn exponentiate<T: Primitive + Elementary + Float>(batch: &mut [T], peak: T) {
    for_each_interleaved(
        batch.len(),
        #[inline(always)]
        |index| batch[index] = weight(batch[index] - peak),
    );
}

/// # Safety
/// The CPU supports `I`.
#[cfg_attr(not(debug_assertions), inline(always))]
unsafe fn normalize_rows<I: InstructionSet, T: Primitive + Elementary + Float, const LOG: bool>(
    batch: &mut [T],
    len: usize,
) {
    let is_by_rows = !LOG && len >= LONG_SOFTMAX_ROW;
    for row in batch.chunks_mut(len) {
        // SAFETY: the CPU supports `I`.
        let peak = unsafe { Numeric::<T, Max>::reduce_slice::<I>(row, T::ZERO, (0, 1)) };
        if is_by_rows {
            exponentiate(row, peak);
        } else {
            row.iter_mut().for_each(|element| *element -= peak);
        }
    }
    if !LOG && !is_by_rows {
        exponentiate(batch, T::ZERO);
    }
    for row in batch.chunks_mut(len) {
        let mut total = LogSumExp::empty_total();
        for block in row.chunks(Numeric::<T, Sum>::max_block_len::<I>()) {
            // SAFETY: the CPU supports `I`.
            total = unsafe {
                if const { LOG } {
                    LogSumExp::accumulate(
                        total,
                        LogSumExp::reduce_slice::<I>(block, T::ZERO, (0, 1)),
                    )
                } else {
                    accumulate::<T, LOG>(
                        total,
                        Numeric::<T, Sum>::reduce_slice::<I>(block, T::ZERO, (0, 1)),
                    )
                }
            };
        }
        let normalizer = compute_normalizer::<T, LOG>(total);
        for element in row {
            *element = normalize::<T, LOG>(*element, normalizer);
        }
    }
}

/// Each slab of the batch has rows of `width`.
#[cfg_attr(not(debug_assertions), inline(always))]
fn normalize_columns<T: Primitive + Elementary + Float, const LOG: bool>(
    batch: &mut [T],
    slab: usize,
    width: usize,
) {
    /// Runs `$step` on each element of the columns from `$first` on, with that column's entry.
    macro_rules! for_each_in_columns {
        ($slab:ident, $first:ident, $entries:ident, |$element:ident, $entry:ident| $step:expr) => {
            for row in $slab.chunks_mut(width) {
                for ($element, $entry) in row
                    .get_mut($first..)
                    .unwrap_or_default()
                    .iter_mut()
                    .zip(&mut *$entries)
                {
                    $step;
                }
            }
        };
    }
    let mut column_values = [T::ZERO; SOFTMAX_COLUMNS];
    let mut totals = [Numeric::<T, Sum>::empty_total(); SOFTMAX_COLUMNS];
    let columns = width.min(SOFTMAX_COLUMNS);
    let (column_values, totals) = (&mut column_values[..columns], &mut totals[..columns]);
    for slab in batch.chunks_mut(slab) {
        for first in (0..width).step_by(SOFTMAX_COLUMNS) {
            column_values.fill(T::IDENTITY_OF_MAX);
            for_each_in_columns!(slab, first, column_values, |element, peak| *peak =
                scalar_max(*peak, *element));
            for_each_in_columns!(slab, first, column_values, |element, peak| *element -=
                *peak);
        }
    }
    if !LOG {
        exponentiate(batch, T::ZERO);
    }
    for slab in batch.chunks_mut(slab) {
        for first in (0..width).step_by(SOFTMAX_COLUMNS) {
            // The two fields of each `LaneTotal` are in separate arrays, which vectorizes better.
            let (empty_sum, no_peak) = LogSumExp::<T>::empty_total();
            totals.fill(empty_sum);
            column_values.fill(no_peak);
            for row in slab.chunks(width) {
                let elements = row.get(first..).unwrap_or_default();
                for ((&element, sum), peak) in
                    elements.iter().zip(&mut *totals).zip(&mut *column_values)
                {
                    (*sum, *peak) = accumulate::<T, LOG>((*sum, *peak), element);
                }
            }
            for (number, &sum) in column_values.iter_mut().zip(&*totals) {
                *number = compute_normalizer::<T, LOG>((sum, *number));
            }
            for_each_in_columns!(slab, first, column_values, |element, normalizer| *element =
                normalize::<T, LOG>(*element, *normalizer));
        }
    }
}
