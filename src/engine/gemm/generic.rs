//! Products of elements that have no vector type: complex numbers, 16-bit floats and user-defined types.
//!
//! The loops are scalar, and are structured for auto-vectorization. The element of the left operand is always
//! the left operand of `*`.

use super::geometry::{Geometry, Origins, element_offset};
use super::tuning::{
    DOT_ACCUMULATORS, GENERIC_TILE_COLUMNS, GENERIC_TILE_ROWS, MIN_GENERIC_TILE_COLUMNS,
};
use crate::element::Semiring;

/// Multiplies in the type `A`, and narrows each sum once.
///
/// # Safety
/// The arguments describe a valid product.
#[inline(always)]
pub(super) unsafe fn multiply<T: Copy, A: Semiring>(
    geometry: &Geometry,
    origins: Origins<T>,
    widen: impl Fn(T) -> A + Copy,
    narrow: impl Fn(A) -> T,
) {
    let Geometry {
        rows,
        inner,
        columns,
        left,
        right,
        out,
    } = *geometry;
    // SAFETY: the loops visit only indices of the product.
    unsafe {
        if columns < MIN_GENERIC_TILE_COLUMNS {
            for row in 0..rows {
                for column in 0..columns {
                    let starts = origins.wrapping_offset([
                        element_offset(left, row, 0),
                        element_offset(right, 0, column),
                        0,
                    ]);
                    // Constant strides let the loop vectorize.
                    let sum = match [left[1], right[0]] {
                        [1, 1] => compute_dot_product(starts, [1, 1], inner, widen),
                        strides => compute_dot_product(starts, strides, inner, widen),
                    };
                    origins
                        .out
                        .offset(element_offset(out, row, column))
                        .write(narrow(sum));
                }
            }
            return;
        }
        let mut right_values = [A::zero(); GENERIC_TILE_COLUMNS];
        let mut sums = [right_values; GENERIC_TILE_ROWS];
        for first_column in (0..columns).step_by(GENERIC_TILE_COLUMNS) {
            let width = GENERIC_TILE_COLUMNS.min(columns - first_column);
            for first_row in (0..rows).step_by(GENERIC_TILE_ROWS) {
                let sums = &mut sums[..GENERIC_TILE_ROWS.min(rows - first_row)];
                sums.iter_mut().for_each(|row| row[..width].fill(A::zero()));
                for inner_index in 0..inner {
                    let source =
                        origins
                            .right
                            .offset(element_offset(right, inner_index, first_column));
                    for (column, right_value) in right_values[..width].iter_mut().enumerate() {
                        *right_value = widen(*source.offset(element_offset(right, 0, column)));
                    }
                    for (row, sums) in sums.iter_mut().enumerate() {
                        let left_value = widen(*origins.left.offset(element_offset(
                            left,
                            first_row + row,
                            inner_index,
                        )));
                        for (sum, &right_value) in sums[..width].iter_mut().zip(&right_values) {
                            *sum = *sum + left_value * right_value;
                        }
                    }
                }
                for (row, sums) in sums.iter().enumerate() {
                    for (column, &sum) in sums[..width].iter().enumerate() {
                        let destination = origins.out.offset(element_offset(
                            out,
                            first_row + row,
                            first_column + column,
                        ));
                        destination.write(narrow(sum));
                    }
                }
            }
        }
    }
}

/// # Safety
/// `starts.left` and `starts.right` are valid for reads of `len` elements at the strides `left` and `right`.
#[inline(always)]
unsafe fn compute_dot_product<T: Copy, A: Semiring>(
    starts: Origins<T>,
    [left, right]: [isize; 2],
    len: usize,
    widen: impl Fn(T) -> A,
) -> A {
    macro_rules! term {
        ($inner_index:expr) => {{
            let pointers = starts.wrapping_offset([
                element_offset([left, 0], $inner_index, 0),
                element_offset([right, 0], $inner_index, 0),
                0,
            ]);
            // SAFETY: the index is less than `len`.
            unsafe { widen(*pointers.left) * widen(*pointers.right) }
        }};
    }
    let (mut sum, chunked_len) = (A::zero(), len - len % DOT_ACCUMULATORS);
    if chunked_len > 0 {
        let mut accumulators = [A::zero(); DOT_ACCUMULATORS];
        for chunk in 0..len / DOT_ACCUMULATORS {
            for (lane, sum) in accumulators.iter_mut().enumerate() {
                *sum = *sum + term!(chunk * DOT_ACCUMULATORS + lane);
            }
        }
        sum = accumulators.into_iter().fold(sum, A::add);
    }
    for inner_index in chunked_len..len {
        sum = sum + term!(inner_index);
    }
    sum
}
