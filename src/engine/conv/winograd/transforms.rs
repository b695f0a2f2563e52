//! Winograd's three transforms, for tiles of size 4 or 6.
//!
//! A convolution is a product of polynomials, so it can be computed by multiplying their values at a few
//! interpolation points. Size 4 uses 0, ±1 and infinity. Size 6 uses 0, ±[`INNER_POINT`], ±[`OUTER_POINT`]
//! and infinity, which have a smaller rounding error than the usual ±1 and ±2.

use crate::element::{Cast, Primitive, cast};
use crate::simd::Vector;

const INNER_POINT: f64 = 0.625;
const OUTER_POINT: f64 = 1.5;

/// Returns the coefficients of a kernel's three taps for the interpolation point with index `point`.
pub(super) fn compute_weight_factors(tile_size: usize, point: usize) -> [f64; 3] {
    let finite_nodes: &[f64] = if tile_size == 4 {
        &[0.0, 1.0, -1.0]
    } else {
        &[0.0, INNER_POINT, -INNER_POINT, OUTER_POINT, -OUTER_POINT]
    };
    let Some(&node) = finite_nodes.get(point) else {
        return [0.0, 0.0, 1.0];
    };
    let others = finite_nodes.iter().filter(|&&other| other != node);
    let scale: f64 = others.map(|other| node - other).product();
    [1.0 / scale, node / scale, node * node / scale]
}

/// Returns `factor × a + b`.
#[cfg_attr(not(debug_assertions), inline(always))]
fn axpy<V: Vector<Element: Primitive + Cast>>(factor: f64, a: V, b: V) -> V {
    // SAFETY: the existence of `a` proves that the processor supports `V`.
    unsafe { V::splat(cast(factor)) }.mul_add(a, b)
}

/// Transforms a line of `TILE_SIZE` inputs.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(super) fn apply_input_transform<
    V: Vector<Element: Primitive + Cast>,
    const TILE_SIZE: usize,
>(
    d: &mut [V; TILE_SIZE],
) {
    if TILE_SIZE == 4 {
        (d[0], d[1], d[2], d[3]) = (
            d[2].sub(d[0]),
            d[2].add(d[1]),
            d[2].sub(d[1]),
            d[3].sub(d[1]),
        );
        return;
    }
    let (inner_squared, outer_squared) = (INNER_POINT * INNER_POINT, OUTER_POINT * OUTER_POINT);
    let first = axpy(
        inner_squared * outer_squared,
        d[0],
        axpy(-inner_squared - outer_squared, d[2], d[4]),
    );
    let last = axpy(
        inner_squared * outer_squared,
        d[1],
        axpy(-inner_squared - outer_squared, d[3], d[5]),
    );
    let (inner_even, inner_odd) = (
        axpy(-outer_squared, d[2], d[4]),
        axpy(-outer_squared, d[1], d[3]),
    );
    let (outer_even, outer_odd) = (
        axpy(-inner_squared, d[2], d[4]),
        axpy(-inner_squared, d[1], d[3]),
    );
    (d[0], d[5]) = (first, last);
    (d[1], d[2]) = (
        axpy(INNER_POINT, inner_odd, inner_even),
        axpy(-INNER_POINT, inner_odd, inner_even),
    );
    (d[3], d[4]) = (
        axpy(OUTER_POINT, outer_odd, outer_even),
        axpy(-OUTER_POINT, outer_odd, outer_even),
    );
}

/// Transforms a line of `TILE_SIZE` sums into `TILE_SIZE - 2` outputs, stored at the start of `m`.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(super) fn apply_output_transform<
    V: Vector<Element: Primitive + Cast>,
    const TILE_SIZE: usize,
>(
    m: &mut [V; TILE_SIZE],
) {
    let (inner_even, inner_odd) = (m[1].add(m[2]), m[1].sub(m[2]));
    if TILE_SIZE == 4 {
        (m[0], m[1]) = (m[0].add(inner_even), inner_odd.add(m[3]));
        return;
    }
    let (outer_even, outer_odd) = (m[3].add(m[4]), m[3].sub(m[4]));
    // SAFETY: the existence of `m` proves that the processor supports `V`.
    let zero = unsafe { V::zero() };
    m[0] = m[0].add(inner_even).add(outer_even);
    m[1] = axpy(INNER_POINT, inner_odd, axpy(OUTER_POINT, outer_odd, zero));
    m[2] = axpy(
        INNER_POINT * INNER_POINT,
        inner_even,
        axpy(OUTER_POINT * OUTER_POINT, outer_even, zero),
    );
    m[3] = axpy(
        INNER_POINT * INNER_POINT * INNER_POINT,
        inner_odd,
        axpy(OUTER_POINT * OUTER_POINT * OUTER_POINT, outer_odd, m[5]),
    );
}
