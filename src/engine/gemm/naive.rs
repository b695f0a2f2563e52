//! Naive scalar matrix products, for the smallest shapes and for bare metal.

use super::geometry::{Geometry, KnownGeometry, Origins, element_offset};
use super::tuning::MAX_UNROLLED_VOLUME;
use crate::element::{Semiring, product_sum_initial_value};
use crate::limits::UNKNOWN;

/// Computes the product with the naive triple loop.
///
/// # Safety
/// The arguments describe a valid product.
#[inline(always)]
pub(super) unsafe fn multiply<T: Semiring>(geometry: &Geometry, origins: Origins<T>) {
    for row in 0..geometry.rows {
        for column in 0..geometry.columns {
            let mut sum = T::zero();
            // SAFETY: the loops visit only indices of the product.
            unsafe {
                for inner_index in 0..geometry.inner {
                    sum = sum + compute_term(geometry, origins, row, inner_index, column);
                }
                origins
                    .out
                    .offset(element_offset(geometry.out, row, column))
                    .write(sum);
            }
        }
    }
}

/// Computes a product with static extents. All stores follow the last load, so that the compiler can
/// vectorize the loops.
///
/// # Safety
/// The arguments describe a valid product. The inner extent is not 0, and the output has at most
/// [`MAX_UNROLLED_VOLUME`] elements.
#[inline(always)]
pub(super) unsafe fn multiply_unrolled<T: Semiring>(geometry: &Geometry, origins: Origins<T>) {
    let mut sums = [T::zero(); MAX_UNROLLED_VOLUME];
    let sums = sums.as_mut_ptr();
    // SAFETY: the loops visit only indices of the product.
    unsafe {
        for row in 0..geometry.rows {
            for column in 0..geometry.columns {
                let mut sum = T::zero();
                for inner_index in 0..geometry.inner {
                    sum = sum + compute_term(geometry, origins, row, inner_index, column);
                }
                *sums.add(row * geometry.columns + column) = sum;
            }
        }
        for row in 0..geometry.rows {
            for column in 0..geometry.columns {
                let sum = *sums.add(row * geometry.columns + column);
                origins
                    .out
                    .offset(element_offset(geometry.out, row, column))
                    .write(sum);
            }
        }
    }
}

#[inline(always)]
unsafe fn compute_term<T: Semiring>(
    geometry: &Geometry,
    origins: Origins<T>,
    row: usize,
    inner_index: usize,
    column: usize,
) -> T {
    // SAFETY: the caller guarantees that `row`, `inner_index` and `column` are in bounds.
    unsafe {
        *origins
            .left
            .offset(element_offset(geometry.left, row, inner_index))
            * *origins
                .right
                .offset(element_offset(geometry.right, inner_index, column))
    }
}

/// Computes the product with three loops that count down and increment pointers, which minimizes the
/// instruction count.
///
/// # Safety
/// The arguments describe a valid product.
#[inline(always)]
pub(super) unsafe fn multiply_bare_metal<T: Semiring, K: KnownGeometry>(
    geometry: &Geometry,
    origins: Origins<T>,
) {
    // An empty sum has to be +0.
    let initial_sum = if geometry.inner > 0 {
        product_sum_initial_value()
    } else {
        T::zero()
    };
    let Geometry {
        left, right, out, ..
    } = *geometry;
    let (mut row, mut remaining_rows) = (origins, geometry.rows);
    while remaining_rows > 0 {
        let (mut element, mut remaining_columns) = (row, geometry.columns);
        while remaining_columns > 0 {
            let (mut sum, mut term, mut remaining_terms) = (initial_sum, element, geometry.inner);
            while remaining_terms > 0 {
                macro_rules! add_terms {
                    ($($count:literal)+) => {$(
                        if const { $count <= unroll_factor(K::GEOMETRY.inner) } {
                            // SAFETY: `unroll_factor` divides the inner extent, so `term` is in bounds.
                            sum = sum + unsafe { *term.left * *term.right };
                            term = term.wrapping_offset([left[1], right[0], 0]);
                            remaining_terms -= 1;
                        }
                    )+};
                }
                add_terms!(1 2 3 4);
            }
            // SAFETY: the loops visit only indices of the product.
            unsafe { element.out.write(sum) };
            element = element.wrapping_offset([0, right[1], out[1]]);
            remaining_columns -= 1;
        }
        row = row.wrapping_offset([left[0], 0, out[0]]);
        remaining_rows -= 1;
    }
}

/// Returns the number of terms per iteration of [`multiply_bare_metal`]. The loop overhead exceeds the
/// instructions of one term, and LLVM does not unroll when it optimizes for size.
const fn unroll_factor(inner: usize) -> usize {
    match inner {
        1..=4 => inner,
        UNKNOWN => 1,
        _ => 2 - inner % 2,
    }
}
