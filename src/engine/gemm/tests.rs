//! Compares the shared kernels with naive loops, on every supported instruction set.

use core::fmt::Debug;
use std::vec::Vec;

use fastrand::Rng;

use super::{Geometry, Origins, runtime};
use crate::element::Primitive;
use crate::simd::on_each_instruction_set;

const GUARD_LEN: usize = 40;

/// A matrix that is surrounded by guard elements.
#[derive(Clone)]
struct Matrix<T> {
    buffer: Vec<T>,
    origin: usize,
    strides: [isize; 2],
}

impl<T: Primitive + From<i8>> Matrix<T> {
    /// Returns a random matrix that is usually contiguous along one axis, and sometimes strided, padded or
    /// reversed.
    fn random(rng: &mut Rng, dims: [usize; 2]) -> Self {
        let minor_axis = rng.usize(..2);
        let mut strides = [0; 2];
        strides[minor_axis] = if rng.u8(..6) == 0 { 2 } else { 1 };
        strides[1 - minor_axis] = strides[minor_axis] * dims[minor_axis] as isize + rng.isize(0..3);
        let (mut origin, mut length) = (GUARD_LEN, 2 * GUARD_LEN);
        for (stride, extent) in strides.iter_mut().zip(dims) {
            let span = *stride as usize * (extent - 1);
            length += span;
            if rng.u8(..10) == 0 {
                (*stride, origin) = (-*stride, origin + span);
            }
        }
        let buffer = (0..length).map(|_| rng.i8(-3..=3).into()).collect();
        Self {
            buffer,
            origin,
            strides,
        }
    }

    fn element_index(&self, row: usize, column: usize) -> usize {
        (self.origin as isize + row as isize * self.strides[0] + column as isize * self.strides[1])
            as usize
    }
}

fn check_product<T: Primitive + From<i8> + Debug>(
    rng: &mut Rng,
    [rows, inner, columns]: [usize; 3],
) {
    let [left, right, out] = [[rows, inner], [inner, columns], [rows, columns]]
        .map(|dims| Matrix::<T>::random(rng, dims));
    let geometry = Geometry {
        rows,
        inner,
        columns,
        left: left.strides,
        right: right.strides,
        out: out.strides,
    };
    let mut expected = out.buffer.clone();
    for row in 0..rows {
        for column in 0..columns {
            let term = |inner_index| {
                left.buffer[left.element_index(row, inner_index)]
                    * right.buffer[right.element_index(inner_index, column)]
            };
            expected[out.element_index(row, column)] =
                (0..inner).fold(T::ZERO, |sum, inner_index| sum + term(inner_index));
        }
    }
    on_each_instruction_set(|name| {
        let mut actual = out.buffer.clone();
        let origins = Origins {
            left: left.buffer.as_ptr().wrapping_add(left.origin),
            right: right.buffer.as_ptr().wrapping_add(right.origin),
            out: actual.as_mut_ptr().wrapping_add(out.origin),
        };
        // SAFETY: each matrix is in bounds of its own buffer, and the output's elements are distinct.
        unsafe { runtime::multiply(&geometry, origins) };
        assert!(actual == expected, "{name} {geometry:?}");
    });
}

/// Checks `count` random shapes with extents of at most `max_extents`. Extents of 1 to 4 are frequent.
fn check_random_shapes(seed: u64, count: usize, max_extents: [usize; 3]) {
    let rng = &mut Rng::with_seed(seed);
    for _ in 0..count {
        let extents = max_extents.map(|max_extent| match rng.u8(..6) {
            0 => 1,
            1 => rng.usize(1..=4),
            _ => rng.usize(max_extent.saturating_sub(40).max(1)..=max_extent),
        });
        check_product::<f32>(rng, extents);
        check_product::<f64>(rng, extents);
        check_product::<i32>(rng, extents);
    }
}

#[test]
fn small_shapes() {
    check_random_shapes(1, 200, [18, 20, 36]);
}

#[test]
fn several_blocks_of_the_inner_axis() {
    check_random_shapes(2, 25, [20, 300, 40]);
}

#[test]
fn several_blocks_of_rows() {
    check_random_shapes(3, 20, [280, 10, 20]);
}

#[test]
fn single_row_products() {
    check_random_shapes(4, 60, [1, 110, 150]);
}

#[test]
fn blocks_with_several_panels() {
    check_random_shapes(5, 12, [45, 70, 150]);
}

#[test]
fn blocks_along_inner_axis_and_rows() {
    let rng = &mut Rng::with_seed(6);
    for extents in [[9, 800, 35], [400, 260, 7]].repeat(3) {
        check_product::<f32>(rng, extents);
    }
}
