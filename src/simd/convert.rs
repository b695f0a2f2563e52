//! Float-to-integer conversions with the semantics of `as`.
//!
//! x86 has no saturating conversion, so the optimizer compiles `as` to scalar code. A clamp followed by an
//! unchecked conversion vectorizes.

/// A float that converts to the integer `I`.
pub(crate) trait Saturate<I> {
    fn saturate(self) -> I;
}

macro_rules! impl_saturate {
    ($float:ty: $($integer:ty),+) => {$(
        impl Saturate<$integer> for $float {
            #[inline(always)]
            fn saturate(self) -> $integer {
                const LOW: $float = <$integer>::MIN as $float;
                // `i32::MAX` rounds up to an `f32` that no longer fits.
                const IS_EXACT: bool = <$integer>::MAX as $float as i64 == <$integer>::MAX as i64;
                const ROUNDED: $float = <$integer>::MAX as $float;
                const HIGH: $float = if IS_EXACT { ROUNDED } else { ROUNDED.next_down() };
                if !cfg!(target_arch = "x86_64") {
                    return self as $integer;
                }
                let lower_clamped = if self > LOW { self } else { LOW };
                let clamped = if lower_clamped < HIGH { lower_clamped } else { HIGH };
                let number = if LOW < 0.0 && self.is_nan() { 0.0 } else { clamped };
                // SAFETY: the first comparison maps NaN to `LOW`, so `number` is in `LOW..=HIGH`, which fits
                // in `i32`.
                let truncated = unsafe { number.to_int_unchecked::<i32>() } as $integer;
                if !IS_EXACT && self > HIGH { <$integer>::MAX } else { truncated }
            }
        }
    )+};
}
impl_saturate!(f32: i8, u8, i16, u16, i32);
impl_saturate!(f64: i8, u8, i16, u16, i32);
