//! The element types of vectors.

use num_traits::{ConstZero, Num};

/// A primitive integer or float. Generic code sees these items through `Number`, so their names are chosen
/// not to collide with items of user-defined traits.
pub trait Lane: Copy + Num + ConstZero + PartialOrd + 'static {
    /// Whether `Self` is a float, whose additions the optimizer may not reorder.
    #[doc(hidden)]
    const IS_FLOAT_LANE: bool;

    /// Returns `a + b`, wrapping for integers. Terms can then be added in any order: the total is exact if it
    /// fits in `Self`.
    #[doc(hidden)]
    fn wrapping_sum(a: Self, b: Self) -> Self;

    /// As [`Self::wrapping_sum`], for `a * b`.
    #[doc(hidden)]
    fn wrapping_product(a: Self, b: Self) -> Self;

    /// Returns NaN if `other` is NaN, and `value` otherwise.
    #[doc(hidden)]
    fn propagate_nan(value: Self, other: Self) -> Self;
}

macro_rules! impl_lane {
    ($($number:ty),+: $is_float:literal, |$a:ident, $b:ident| $sum:expr, $product:expr, $nan_result:expr) => {$(
        impl Lane for $number {
            const IS_FLOAT_LANE: bool = $is_float;

            #[inline(always)]
            fn wrapping_sum($a: Self, $b: Self) -> Self {
                $sum
            }
            #[inline(always)]
            fn wrapping_product($a: Self, $b: Self) -> Self {
                $product
            }
            #[inline(always)]
            #[allow(unused_variables, reason = "an integer is never NaN")]
            fn propagate_nan($a: Self, $b: Self) -> Self {
                $nan_result
            }
        }
    )+};
}
impl_lane!(i8, i16, i32, i64, i128, isize, u8, u16, u32, u64, u128, usize: false, |a, b| a.wrapping_add(b), a.wrapping_mul(b), a);
// An all-ones bit pattern is a NaN. Selecting `b` instead would turn an in-memory update into a masked store,
// which is several times slower.
impl_lane!(f32, f64: true, |a, b| a + b, a * b, if b.is_nan() { Self::from_bits(!0) } else { a });
