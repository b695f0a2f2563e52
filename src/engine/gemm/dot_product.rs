//! Products as dot products, for operands that are both contiguous along the inner axis.
//!
//! Each `unsafe` function here has the preconditions of [`multiply`], for its part of the product.

use super::geometry::{
    Geometry, Origins, Problem, element_offset, may_be_at_least, may_be_less_than,
};
use crate::simd::{Addition, GROUP, Lane, Vector};

/// # Safety
/// The arguments describe a valid product. The CPU supports `V`, and both inner strides are 1.
#[inline(always)]
pub(super) unsafe fn multiply<V: Vector, P: Problem>(problem: P, origins: Origins<V::Element>) {
    let geometry = problem.geometry();
    // A short inner axis uses the narrower vector if that shortens the scalar tail.
    let use_narrower =
        geometry.inner < 2 * V::LANES && geometry.inner % V::LANES >= V::Narrower::LANES;
    // SAFETY: a CPU that supports `V` also supports `V::Narrower`.
    unsafe {
        if const { V::Narrower::LANES > 1 && may_be_less_than(P::KNOWN.inner, 2 * V::LANES) }
            && use_narrower
        {
            multiply_with::<V::Narrower, P>(&geometry, origins);
        } else {
            multiply_with::<V, P>(&geometry, origins);
        }
    }
}

#[inline(always)]
unsafe fn multiply_with<V: Vector, P: Problem>(geometry: &Geometry, origins: Origins<V::Element>) {
    let offset_origins = |row, column| {
        origins.wrapping_offset([
            element_offset(geometry.left, row, 0),
            element_offset(geometry.right, 0, column),
            element_offset(geometry.out, row, column),
        ])
    };
    let group_count = geometry.columns / GROUP;
    // SAFETY: each call stays within the columns.
    unsafe {
        if const { may_be_at_least(P::KNOWN.columns, GROUP) } {
            for group in 0..group_count {
                for row in 0..geometry.rows {
                    let origins = offset_origins(row, group * GROUP);
                    let (vectors, processed) = accumulate::<V, GROUP, 2>(geometry, origins);
                    add_tail_and_store(
                        geometry,
                        origins,
                        V::reduce_each::<Addition>(vectors),
                        processed,
                    );
                }
            }
        }
        if const { P::KNOWN.columns % GROUP != 0 } {
            for column in group_count * GROUP..geometry.columns {
                for row in 0..geometry.rows {
                    let origins = offset_origins(row, column);
                    let ([vector], processed) = accumulate::<V, 1, 8>(geometry, origins);
                    add_tail_and_store(geometry, origins, [vector.reduce::<Addition>()], processed);
                }
            }
        }
    }
}

/// Multiplies one row by `COLUMNS` columns, in whole vectors. Returns the lane-wise sums and the number of
/// inner indices processed. `ACCUMULATORS` independent sums per column hide the latency of an addition.
#[inline(always)]
unsafe fn accumulate<V: Vector, const COLUMNS: usize, const ACCUMULATORS: usize>(
    geometry: &Geometry,
    origins: Origins<V::Element>,
) -> ([V; COLUMNS], usize) {
    #[inline(always)]
    unsafe fn accumulate_vector<V: Vector>(
        sums: &mut [V],
        stride: isize,
        origins: Origins<V::Element>,
        processed: &mut usize,
    ) {
        // SAFETY: the row and each column have at least `V::LANES` elements after `processed`.
        unsafe {
            let left = V::load(origins.left.add(*processed));
            for (column, sum) in sums.iter_mut().enumerate() {
                let right = origins
                    .right
                    .offset(column as isize * stride)
                    .add(*processed);
                *sum = left.mul_add(V::load(right), *sum);
            }
        }
        *processed += V::LANES;
    }

    let mut processed = 0;
    // SAFETY: each loop condition checks that enough of `geometry.inner` remains.
    unsafe {
        let mut totals = [V::zero(); COLUMNS];
        if geometry.inner >= 2 * ACCUMULATORS * V::LANES {
            let mut accumulators = [totals; ACCUMULATORS];
            while geometry.inner - processed >= ACCUMULATORS * V::LANES {
                for accumulator in &mut accumulators {
                    accumulate_vector(accumulator, geometry.right[1], origins, &mut processed);
                }
            }
            for accumulator in accumulators {
                for (total, partial_sum) in totals.iter_mut().zip(accumulator) {
                    *total = total.add(partial_sum);
                }
            }
        }
        while geometry.inner - processed >= V::LANES {
            accumulate_vector(&mut totals, geometry.right[1], origins, &mut processed);
        }
        (totals, processed)
    }
}

/// Adds the products at the inner indices `processed..` to `sums`, and writes `sums` to the output.
#[inline(always)]
unsafe fn add_tail_and_store<T: Lane, const COLUMNS: usize>(
    geometry: &Geometry,
    origins: Origins<T>,
    mut sums: [T; COLUMNS],
    processed: usize,
) {
    // SAFETY: `inner_index < geometry.inner`, and the product has `COLUMNS` columns starting at `origins`.
    unsafe {
        for inner_index in processed..geometry.inner {
            for (column, sum) in sums.iter_mut().enumerate() {
                let right =
                    *origins
                        .right
                        .offset(element_offset(geometry.right, inner_index, column));
                *sum = T::wrapping_sum(
                    *sum,
                    T::wrapping_product(*origins.left.add(inner_index), right),
                );
            }
        }
        for (column, sum) in sums.into_iter().enumerate() {
            origins
                .out
                .offset(element_offset(geometry.out, 0, column))
                .write(sum);
        }
    }
}
