//! Tests whether two strided views overlap in memory.

use crate::limits::MAX_RANK;

/// The maximum number of candidates to test before assuming an overlap. Views sliced from one contiguous
/// buffer need a few per axis.
const SEARCH_BUDGET: usize = 1024;

/// The set of bytes that a view can access.
#[derive(Clone, Copy)]
pub(crate) struct Footprint<'a> {
    /// The address of the element at index zero.
    pub origin: usize,
    pub element_size: usize,
    pub dims: &'a [usize],
    pub strides: &'a [isize],
}

/// An axis with the indices `0..=max_index` and a `stride` in bytes.
#[derive(Clone, Copy, Default)]
struct ByteAxis {
    stride: usize,
    max_index: usize,
}

impl Footprint<'_> {
    /// Returns each axis with an extent above 1 and a nonzero stride, and whether that stride is negative.
    fn byte_axes(&self) -> impl Iterator<Item = (ByteAxis, bool)> {
        let axes = self.dims.iter().zip(self.strides);
        axes.filter(|&(&extent, &stride)| extent > 1 && stride != 0)
            .map(|(&extent, &stride)| {
                let axis = ByteAxis {
                    stride: stride.unsigned_abs() * self.element_size,
                    max_index: extent - 1,
                };
                (axis, stride < 0)
            })
    }

    /// Returns the addresses of the lowest and the highest byte.
    fn address_range(&self) -> (usize, usize) {
        let first_element = (self.origin, self.origin + (self.element_size - 1));
        self.byte_axes()
            .fold(first_element, |(low, high), (axis, is_negative)| {
                let span = axis.stride * axis.max_index;
                if is_negative {
                    (low - span, high)
                } else {
                    (low, high + span)
                }
            })
    }

    /// Returns true if `self` and `other` share a byte. A false positive occurs only if their strides are
    /// so irregular that the search exceeds `SEARCH_BUDGET`.
    pub(crate) fn overlaps(&self, other: &Footprint<'_>) -> bool {
        if self.dims.contains(&0) || other.dims.contains(&0) {
            return false;
        }
        if self.element_size == 0 || other.element_size == 0 {
            // Zero-sized elements can be distinguished only by their address.
            return self.element_size == other.element_size && self.origin == other.origin;
        }
        let ((low, high), (other_low, other_high)) = (self.address_range(), other.address_range());
        low <= other_high && other_low <= high && self.intersects(other, other_high - low)
    }

    /// Returns true if an offset up from the lowest byte of `self` and an offset down from the highest byte
    /// of `other` can sum to `gap`, the distance between those two bytes.
    #[inline(never)]
    fn intersects(&self, other: &Footprint<'_>, gap: usize) -> bool {
        let element_bytes = ByteAxis {
            stride: 1,
            max_index: (self.element_size - 1) + (other.element_size - 1),
        };
        let all_axes = self
            .byte_axes()
            .chain(other.byte_axes())
            .map(|(axis, _)| axis);
        // Sort by descending stride, and merge axes with equal strides.
        let mut sorted = [ByteAxis::default(); 2 * MAX_RANK + 1];
        for mut axis in all_axes.chain([element_bytes]) {
            for slot in &mut sorted {
                if slot.stride == axis.stride {
                    slot.max_index += axis.max_index;
                    break;
                } else if slot.stride < axis.stride {
                    core::mem::swap(slot, &mut axis);
                }
            }
        }
        let mut budget = SEARCH_BUDGET;
        can_sum_to(&sorted, gap, &mut budget)
    }
}

/// Returns true if some index into `axes` has the offset `gap`, or if `budget` is exhausted. The first
/// stride of 0 terminates `axes`.
fn can_sum_to(axes: &[ByteAxis], gap: usize, budget: &mut usize) -> bool {
    let [
        ByteAxis {
            stride: stride @ 1..,
            max_index,
        },
        rest @ ..,
    ] = axes
    else {
        return gap == 0;
    };
    let remaining_axes = || rest.iter().take_while(|axis| axis.stride > 0);
    // Stride 1, which represents the bytes within the elements, is excluded from `divisor`.
    let (mut span, mut slack, mut divisor) = (0, 0, *stride);
    for axis in remaining_axes() {
        span += axis.stride * axis.max_index;
        match axis.stride {
            1 => slack = axis.max_index,
            _ => divisor = greatest_common_divisor(divisor, axis.stride),
        }
    }
    if gap % divisor.max(1) > slack {
        return false;
    }
    (gap.saturating_sub(span).div_ceil(*stride)..=(gap / stride).min(*max_index)).any(
        |step_count| {
            *budget = budget.saturating_sub(1);
            *budget == 0 || can_sum_to(rest, gap - step_count * stride, budget)
        },
    )
}

fn greatest_common_divisor(mut a: usize, mut b: usize) -> usize {
    while b != 0 {
        (a, b) = (b, a % b);
    }
    a
}

/// Returns true if each stride exceeds the total span of the axes with smaller strides. In that case no two
/// indices alias, and a loop nest can visit the elements in address order.
pub(crate) const fn is_nested(dims: &[usize], strides: &[isize]) -> bool {
    let rank = if dims.len() < strides.len() {
        dims.len()
    } else {
        strides.len()
    };
    let (mut nested, mut axis) = (true, 0);
    while axis < rank {
        let stride = strides[axis].unsigned_abs();
        let (mut span, mut other_axis) = (0usize, 0);
        while other_axis < rank {
            let other_stride = strides[other_axis].unsigned_abs();
            if other_axis != axis && other_stride <= stride {
                span = span.saturating_add(
                    other_stride.saturating_mul(dims[other_axis].saturating_sub(1)),
                );
            }
            other_axis += 1;
        }
        if dims[axis] == 0 {
            return true;
        }
        nested &= dims[axis] == 1 || stride > span;
        axis += 1;
    }
    nested
}
