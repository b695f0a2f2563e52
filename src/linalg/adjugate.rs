//! Inverses and determinants of matrices with 2 to 4 rows, by cofactors.
//!
//! The cofactor formulas are several times faster than elimination, but lose accuracy for a nearly singular
//! matrix. The functions therefore return `None` unless the determinant is large relative to the elements.

use super::batched;
use super::cofactors::Cofactors;
use crate::element::Field;
use crate::element::type_equality::{match_type, may_be_same_type};
use crate::simd::math::Real;
use crate::target::BARE_METAL;

/// Returns true if cofactors are tried before elimination for a matrix of shape `dims`. Returns false on bare
/// metal, where linking both algorithms would increase flash usage.
pub(crate) const fn should_use_cofactors<T>(dims: &[usize]) -> bool {
    !BARE_METAL
        && matches!(dims, [2, 2] | [3, 3] | [4, 4])
        && (may_be_same_type::<T, f32>() || may_be_same_type::<T, f64>())
}

/// Calls `function` out of line, so that the elimination fallback does not spill the cofactors from
/// registers.
#[cold]
#[inline(never)]
pub(crate) fn call_cold<Output>(function: impl FnOnce() -> Output) -> Output {
    function()
}

#[cfg_attr(not(debug_assertions), inline(always))]
pub(super) fn try_cofactor_determinant<T: Field>(matrix: &[T]) -> Option<T> {
    match_type!(
        T,
        [f32, f64] as F,
        |same| Some(same.to_generic(
            filter_accurate(compute_scalar_cofactors(same.as_concrete_slice(matrix)))?.determinant
        )),
        None
    )
}

/// Returns the inverse of `matrix` in the first `matrix.len()` elements, or `None` if it may be inaccurate.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(crate) fn try_cofactor_inverse<T: Field>(matrix: &[T]) -> Option<[T; 16]> {
    match_type!(
        T,
        [f32, f64] as F,
        |same| {
            let floats = same.as_concrete_slice(matrix);
            let Cofactors {
                adjugate,
                determinant,
                ..
            } = filter_accurate(match floats.try_into() {
                Ok(matrix_4x4) => batched::compute_cofactors_4x4(matrix_4x4),
                Err(_) => compute_scalar_cofactors(floats),
            })?;
            let (scale, mut inverse) = (determinant.recip(), [T::zero(); 16]);
            for index in 0..matrix.len() {
                inverse[index] = same.to_generic(adjugate[index] * scale);
            }
            Some(inverse)
        },
        None
    )
}

#[cfg_attr(not(debug_assertions), inline(always))]
fn compute_scalar_cofactors<T: Real>(matrix: &[T]) -> Cofactors<T> {
    Cofactors::new(matrix, T::from_f64)
}

/// Returns `cofactors` if the determinant is large enough for them to be accurate. Returns `None` on NaN,
/// overflow or underflow.
#[cfg_attr(not(debug_assertions), inline(always))]
fn filter_accurate<T: Real>(cofactors: Cofactors<T>) -> Option<Cofactors<T>> {
    let squared_determinant = cofactors.determinant * cofactors.determinant;
    (squared_determinant > cofactors.min_squared_determinant + T::min_positive_value()
        && squared_determinant < T::infinity())
    .then_some(cofactors)
}
