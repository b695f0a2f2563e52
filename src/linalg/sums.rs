//! Long sums over matrix elements, computed by [`engine::reduce`](crate::engine::reduce).
//!
//! The rounding error of a serial sum grows with its length. Up to [`MAX_SERIAL_TERMS`] terms, the
//! algorithms use serial loops, which the compiler unrolls for static extents. Longer sums call this module.

use core::ptr::dangling_mut;

use super::float::FloatField;
use super::matrix::{Extent, MatrixMut};
use crate::engine::nest::RuntimeDomain;
use crate::engine::reduce::{Numeric, Sum, reduce_computed};
use crate::shape::reduce::AxisSet;
use crate::target::BARE_METAL;

/// The maximum length of a serial sum. It is larger on bare metal, to keep the reducer out of flash.
pub(super) const MAX_SERIAL_TERMS: usize = if BARE_METAL { 1024 } else { 64 };

/// The length of the stack buffer for callers that compute one sum per row or column.
pub(super) const BLOCK_LEN: usize = 64;

/// Runs `$body` if `$term_count`, which is at most the extent `$extent`, exceeds [`MAX_SERIAL_TERMS`].
/// For a short static extent, `$body` is not compiled.
macro_rules! if_long {
    ($extent:ty, $term_count:expr, $body:block) => {
        if const { <$extent as $crate::linalg::matrix::Extent>::STATIC > $crate::linalg::sums::MAX_SERIAL_TERMS } {
            if $term_count > $crate::linalg::sums::MAX_SERIAL_TERMS $body
        }
    };
}
pub(super) use if_long;

/// In each domain of this module, axis 0 indexes the sums and axis 1 their terms.
const TERM_AXIS: AxisSet = AxisSet(0b10);

/// Returns true if both `extents` are nonzero and every offset under `strides` is less than `len`.
#[inline(always)]
fn is_in_bounds(extents: [usize; 2], strides: [usize; 2], len: usize) -> bool {
    let get_last_offset = |axis: usize| extents[axis].checked_sub(1)?.checked_mul(strides[axis]);
    let last_offset = get_last_offset(0).and_then(|offset| offset.checked_add(get_last_offset(1)?));
    let is_in_bounds = last_offset.is_some_and(|offset| offset < len);
    debug_assert!(is_in_bounds);
    is_in_bounds
}

/// Sets `sums[i]` to the sum over `j` of `vector[j] * elements[i * strides[0] + j * strides[1]]`.
#[inline(never)]
pub(super) fn compute_dot_products<T: FloatField>(
    vector: &[T],
    elements: &[T],
    strides: [usize; 2],
    sums: &mut [T],
) {
    let extents = [sums.len(), vector.len()];
    if !is_in_bounds(extents, strides, elements.len()) {
        return;
    }
    let domain = RuntimeDomain {
        extents: &extents,
        strides: [&[1, 0], &strides.map(usize::cast_signed), &[0, 1]],
    };
    // SAFETY: `is_in_bounds` has checked the offsets into `elements`. `sums` and `vector` have the two
    // extents as their lengths, and `sums` is borrowed exclusively.
    unsafe {
        reduce_computed(
            &domain,
            TERM_AXIS,
            Numeric::<T, Sum>::default(),
            (dangling_mut::<()>(), elements.as_ptr(), vector.as_ptr()),
            sums.as_mut_ptr(),
            &mut |(_, element, factor): (_, *const T, *const T)| *element * *factor,
        );
    }
}

/// Sets `sums[i]` to the sum over `j < term_count` of `|elements[i * strides[0] + j * strides[1]]|`.
#[inline(never)]
pub(super) fn sum_magnitudes<T: FloatField>(
    term_count: usize,
    elements: &[T],
    strides: [usize; 2],
    sums: &mut [T],
) {
    let extents = [sums.len(), term_count];
    if !is_in_bounds(extents, strides, elements.len()) {
        return;
    }
    let domain = RuntimeDomain {
        extents: &extents,
        strides: [&[1, 0], &strides.map(usize::cast_signed)],
    };
    // SAFETY: `is_in_bounds` has checked the offsets into `elements`. `sums` has the first extent as its
    // length, and is borrowed exclusively.
    unsafe {
        reduce_computed(
            &domain,
            TERM_AXIS,
            Numeric::<T, Sum>::default(),
            (dangling_mut::<()>(), elements.as_ptr()),
            sums.as_mut_ptr(),
            &mut |(_, element): (_, *const T)| (*element).abs(),
        );
    }
}

/// Returns the sum over `j` of `vector[j] * elements[j * stride]`.
#[inline(always)]
pub(super) fn compute_dot_product<T: FloatField>(vector: &[T], elements: &[T], stride: usize) -> T {
    let mut sum = [T::zero()];
    compute_dot_products(vector, elements, [0, stride], &mut sum);
    sum[0]
}

/// Returns the dot product of two rows of `matrix`, which may have any length.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(super) fn dot_rows<T: FloatField, Len: Extent>(
    matrix: &MatrixMut<'_, T, impl Extent, Len>,
    first_row: usize,
    second_row: usize,
) -> T {
    let (first, second) = (matrix.row(first_row), matrix.row(second_row));
    if_long!(Len, matrix.column_count(), {
        return compute_dot_product(first, second, 1);
    });
    (first.iter().zip(second)).fold(T::zero(), |sum, (&left, &right)| sum + left * right)
}
