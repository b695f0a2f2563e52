//! The norms of `f32` and `f64` elements other than the Euclidean norm.

use num_traits::Float;

use super::fallback::Fallback;
use super::fallback::compensated_sum;
use super::operations::Operation;
use crate::element::{Primitive, scalar_min};
use crate::simd::Vector;

/// The greatest of terms that are not negative, or 0 if there are none.
#[derive(Clone, Copy, Default)]
pub struct Largest;

impl Operation for Largest {
    const ADDS: bool = false;

    #[inline(always)]
    fn identity<T: Primitive>() -> T {
        T::ZERO
    }

    #[inline(always)]
    fn combine<V: Vector>(a: V, b: V) -> V {
        a.max(b)
    }
}

/// Turns the largest magnitude into the norm of this order. Terms are divided by the
/// dominant one, so that no power overflows or underflows.
#[derive(Clone, Copy)]
pub struct LpNormFallback<T>(pub T);

impl<T: Primitive + Float> Fallback<T> for LpNormFallback<T> {
    const IS_NEEDED: bool = true;

    fn needs_fallback(self, _: T, _: T) -> bool {
        self.0 != T::infinity()
    }

    fn recompute(self, largest: T, terms: impl Iterator<Item = T> + Clone, _: usize) -> Option<T> {
        let (order, sizes) = (self.0, terms.map(T::abs));
        if order == T::ZERO {
            return Some(T::from_element_count(
                sizes.filter(|&size| size != T::ZERO).count(),
            ));
        }
        let unit = if order < T::ZERO {
            sizes.clone().fold(largest, scalar_min)
        } else {
            largest
        };
        if unit == T::ZERO || !unit.is_finite() || order.is_infinite() {
            return Some(unit);
        }
        Some(
            unit * compensated_sum(sizes.map(|size| (size / unit).powf(order))).powf(order.recip()),
        )
    }
}
