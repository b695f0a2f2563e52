//! Floating-point helpers, and scaling that prevents overflow and underflow of squares.

use num_traits::Float;

use super::matrix::{Extent, MatrixMut};
use super::pivot::Failure;
use crate::element::{Field, Primitive};
use crate::simd::math::{Elementary, Real};

/// `f32` or `f64`.
pub(crate) trait FloatField:
    Float + Field<PivotSize = Self> + Elementary + Primitive
{
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn constant(value: f64) -> Self {
        Self::from_elementary_real(Real::from_f64(value))
    }

    /// Returns the minimum sum of squares that has lost no precision to underflow.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn min_sum_of_squares() -> Self {
        Self::min_positive_value() / Self::epsilon()
    }

    /// Returns the largest normal power of two that is at most `|self|`, or the smallest normal value if
    /// there is none.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn binade(self) -> Self {
        let exponent = self.to_elementary_real().bits() & Self::ElementaryReal::infinity().bits();
        fast_max(
            Self::from_elementary_real(Real::from_bits(exponent)),
            Self::min_positive_value(),
        )
    }
}

impl<T: Float + Field<PivotSize = T> + Elementary + Primitive> FloatField for T {}

/// Returns the maximum of `a` and `b` in one instruction. `Float::max` needs several to handle NaN.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(super) fn fast_max<T: PartialOrd>(a: T, b: T) -> T {
    if a > b { a } else { b }
}

/// Returns the largest magnitude among the finite `elements`, or 0 if there are none.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(super) fn find_largest_magnitude<T: FloatField>(elements: &[T]) -> T {
    let mut largest = [T::zero(); 4];
    let (chunks, remainder) = elements.as_chunks::<4>();
    for chunk in chunks {
        for (largest, element) in largest.iter_mut().zip(chunk) {
            *largest = fast_max(*largest, element.abs());
        }
    }
    let [a, b, c, d] = largest;
    let largest = fast_max(fast_max(a, b), fast_max(c, d));
    remainder
        .iter()
        .fold(largest, |largest, element| fast_max(largest, element.abs()))
}

/// Divides `matrix` by a power of two so that its largest magnitude is near 1, and returns the divisor.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(super) fn normalize<T: FloatField>(
    matrix: &mut MatrixMut<'_, T, impl Extent, impl Extent>,
) -> Result<T, Failure> {
    matrix.check_finite()?;
    let largest = find_largest_magnitude(matrix.elements());
    let mut scale = largest.binade();
    matrix.multiply_scalar(scale.recip());
    if largest < scale && largest > T::zero() {
        // Every element is subnormal.
        let subnormal_scale = (largest / scale).binade();
        matrix.multiply_scalar(subnormal_scale.recip());
        scale *= subnormal_scale;
    }
    Ok(scale)
}
