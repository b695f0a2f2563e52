//! A group of matrices with one per SIMD lane, and its loads and stores.

use num_traits::Float;

use crate::linalg::matrix::Scratch;
use crate::linalg::symmetry::Tolerance;
use crate::simd::math::Real;
use crate::simd::{Baseline, FloatVector, Floats, GROUP, InstructionSet, Lane, Vector};

pub(in crate::linalg) trait SimdFloat: Real + Lane {
    type Vector<I: InstructionSet>: FloatVector<Element = Self>;
}
impl SimdFloat for f32 {
    type Vector<I: InstructionSet> = I::F32;
}
impl SimdFloat for f64 {
    type Vector<I: InstructionSet> = I::F64;
}

/// Returns a zero vector of the baseline instruction set, which needs no runtime detection.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(super) fn make_baseline_zero<F: SimdFloat>() -> Floats<F::Vector<Baseline>> {
    // SAFETY: every processor of the target supports `Baseline`.
    Floats(unsafe { Vector::zero() })
}

/// One `N × N` matrix per SIMD lane.
pub(crate) type SimdMatrix<V, const N: usize> = [[Floats<V>; N]; N];

/// A kernel that processes a group of matrices and writes `OUTPUTS` output buffers.
pub(crate) trait LaneKernel<const OUTPUTS: usize>: Copy {
    const EXISTS: bool = true;
    /// Whether the kernel is also faster than the scalar algorithm for a single 2×2 matrix.
    const IS_FASTER_FOR_SINGLE_2X2: bool = false;

    /// Processes `matrix`, and returns the lanes with valid results. Each of `outputs` has one equal chunk
    /// per lane.
    fn run<V: FloatVector, const N: usize>(
        matrix: SimdMatrix<V, N>,
        outputs: [Scratch<'_, V::Element>; OUTPUTS],
    ) -> ValidMask<V>;
}

/// The placeholder for an operation that has no batched kernel.
#[derive(Clone, Copy)]
pub(crate) struct NoBatchedKernel;

impl<const OUTPUTS: usize> LaneKernel<OUTPUTS> for NoBatchedKernel {
    const EXISTS: bool = false;

    fn run<V: FloatVector, const N: usize>(
        _: SimdMatrix<V, N>,
        _: [Scratch<'_, V::Element>; OUTPUTS],
    ) -> ValidMask<V> {
        unreachable!()
    }
}

/// A mask that is 1 in the lanes whose result is valid, and 0 in the others.
#[derive(Clone, Copy)]
pub(crate) struct ValidMask<V>(Floats<V>);

impl<V: FloatVector> ValidMask<V> {
    /// Returns the mask of the lanes where the sum of the magnitudes in `matrix` is finite.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn from_finite_lanes<const N: usize>(matrix: &SimdMatrix<V, N>) -> Self {
        let mut magnitude_sum = matrix[0][0].constant(0.0);
        for element in matrix.as_flattened() {
            magnitude_sum = magnitude_sum + element.abs();
        }
        Self(magnitude_sum.constant(1.0))
            .select_lt(magnitude_sum, magnitude_sum.splat(Float::max_value()))
    }

    /// Keeps the lanes where the finite `matrix` meets a sufficient condition of the
    /// [symmetry check](crate::linalg::symmetry).
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn retain_symmetric<const N: usize>(
        self,
        matrix: &SimdMatrix<V, N>,
        tolerance: Tolerance,
    ) -> Self {
        let zero = self.0.constant(0.0);
        let tolerance = zero.constant(tolerance.get::<V::Element>());
        let (mut excess, mut largest_upper) = (zero, zero);
        for_each_pair!(N, |row, column| {
            let (upper, lower) = (matrix[row][column], matrix[column][row]);
            let (first, second) = (matrix[row][row].abs(), matrix[column][column].abs());
            let bound = first.select_lt(second, first, second) * tolerance;
            excess = excess.clamp_min((upper - lower).abs() - bound);
            largest_upper = largest_upper.clamp_min(upper.abs());
        });
        let if_asymmetric = zero.select_lt(largest_upper, zero, self.0);
        Self(zero.select_lt(excess, if_asymmetric, self.0))
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn all_valid(prototype: Floats<V>) -> Self {
        Self(prototype.constant(1.0))
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn select_lt(self, low: Floats<V>, high: Floats<V>) -> Self {
        Self(low.select_lt(high, self.0, low.constant(0.0)))
    }

    /// Keeps the lanes where both `value` and its reciprocal are normal.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn retain_normal(self, value: Floats<V>) -> Self {
        let min_normal: V::Element = Float::min_positive_value();
        self.select_lt(value.splat(min_normal), value.abs())
            .select_lt(value.abs(), value.splat(min_normal.recip()))
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn select(self, if_valid: Floats<V>, if_invalid: Floats<V>) -> Floats<V> {
        if_valid
            .constant(0.0)
            .select_lt(self.0, if_valid, if_invalid)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn or(self, other: Self) -> Self {
        Self(self.select(self.0, other.0))
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn is_all_valid(self) -> bool {
        self.bits() == (1 << V::LANES) - 1
    }

    /// Returns the mask as an integer with one bit per lane.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn bits(self) -> u64 {
        self.0.constant(0.0).0.lt_bitmask(self.0.0).into()
    }
}

/// Loads `destination.len()` consecutive elements of `source` into each lane. Lane `i` starts at
/// `i * stride`.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(super) fn gather<V: FloatVector>(
    destination: &mut [Floats<V>],
    source: &[V::Element],
    stride: usize,
) {
    let len = destination.len();
    assert!(stride <= source.len() && (V::LANES - 1) * stride + len <= source.len());
    // SAFETY: the vectors in `destination` prove that the processor supports `V`. The assertion checks that
    // `len` elements are in bounds for each lane.
    unsafe {
        if len < GROUP {
            for (offset, vector) in destination.iter_mut().enumerate() {
                vector.0 = V::load_strided(source.as_ptr().add(offset), stride as isize, V::LANES);
            }
            return;
        }
        for step in 0..len.div_ceil(GROUP) {
            let offset = (step * GROUP).min(len - GROUP);
            let columns = V::load_transposed(source.as_ptr().add(offset), stride as isize);
            for column in 0..GROUP {
                destination[offset + column].0 = columns[column];
            }
        }
    }
}

/// Stores each lane of `source` as consecutive elements of `destination`. It is the inverse of [`gather`].
#[cfg_attr(not(debug_assertions), inline(always))]
pub(super) fn scatter<V: FloatVector>(
    source: &[Floats<V>],
    destination: &mut [V::Element],
    stride: usize,
) {
    let len = source.len();
    assert!(stride <= destination.len() && (V::LANES - 1) * stride + len <= destination.len());
    // SAFETY: the assertion checks that `len` elements are in bounds for each lane.
    unsafe {
        if len < GROUP {
            for (offset, vector) in source.iter().enumerate() {
                vector
                    .0
                    .store_strided(destination.as_mut_ptr().add(offset), stride as isize);
            }
            return;
        }
        for step in 0..len.div_ceil(GROUP) {
            let offset = (step * GROUP).min(len - GROUP);
            let columns = [
                source[offset].0,
                source[offset + 1].0,
                source[offset + 2].0,
                source[offset + 3].0,
            ];
            V::store_transposed(
                columns,
                destination.as_mut_ptr().add(offset),
                stride as isize,
            );
        }
    }
}

#[cfg_attr(not(debug_assertions), inline(always))]
pub(super) fn make_identity<V: FloatVector, const N: usize>(
    prototype: Floats<V>,
) -> SimdMatrix<V, N> {
    let mut identity = [[prototype.constant(0.0); N]; N];
    for step in 0..N {
        identity[step][step] = prototype.constant(1.0);
    }
    identity
}

#[cfg_attr(not(debug_assertions), inline(always))]
pub(super) fn transpose<V: FloatVector, const N: usize>(
    matrix: SimdMatrix<V, N>,
) -> SimdMatrix<V, N> {
    let mut transposed = matrix;
    for row in 0..N {
        for column in 0..N {
            transposed[column][row] = matrix[row][column];
        }
    }
    transposed
}

/// Returns `(b, a)` in the lanes where `low < high`, and `(a, b)` in the others.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(super) fn swap_if_less<V: FloatVector>(
    (low, high): (Floats<V>, Floats<V>),
    a: Floats<V>,
    b: Floats<V>,
) -> (Floats<V>, Floats<V>) {
    (low.select_lt(high, b, a), low.select_lt(high, a, b))
}

/// Runs `$body` for each pair `$low < $high < $order` in row-major order. `$order` is at most 4. The
/// optimizer does not unroll a loop with such a long body, and the matrix would then be spilled from
/// registers.
macro_rules! for_each_pair {
    ($order:expr, |$low:ident, $high:ident| $body:block) => {
        for_each_pair!(@ $order, $low, $high, $body, (0, 1) (0, 2) (0, 3) (1, 2) (1, 3) (2, 3))
    };
    (@ $order:expr, $low:ident, $high:ident, $body:block, $(($first:literal, $second:literal))+) => {$(
        if const { $second < $order } {
            let ($low, $high): (usize, usize) = ($first, $second % $order);
            $body
        }
    )+};
}
pub(super) use for_each_pair;
