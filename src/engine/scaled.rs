//! Floats with a separate exponent, for products whose intermediate values would overflow or underflow.

use num_traits::Num;

/// Returns 2¹⁶. Scaling by a power of two is exact.
#[inline(always)]
pub(crate) fn radix<T: Copy + Num>() -> T {
    let square = |value: T| value * value;
    square(square(square(square(T::one() + T::one()))))
}

#[inline(always)]
pub(crate) fn is_finite<T: Copy + Num>(value: T) -> bool {
    value * T::zero() == T::zero()
}

#[inline(always)]
pub(crate) fn magnitude<T: Copy + Num + PartialOrd>(value: T) -> T {
    if value < T::zero() {
        T::zero() - value
    } else {
        value
    }
}

/// `fraction` times [`radix`] to the power `exponent`.
#[derive(Clone, Copy)]
pub(crate) struct ScaledFloat<T> {
    /// The magnitude is in `1 / radix..=radix`, unless it is zero or not finite.
    fraction: T,
    exponent: i64,
}

impl<T: Copy + Num + PartialOrd> ScaledFloat<T> {
    /// An exponent magnitude at which every `f64` underflows to zero or overflows to infinity.
    const MAX_EXPONENT: u64 = 70;

    #[inline]
    pub fn new(value: T) -> Self {
        Self::normalize(value, 0)
    }

    #[inline]
    fn normalize(mut fraction: T, mut exponent: i64) -> Self {
        let (scale_up, scale_down) = (radix::<T>(), T::one() / radix());
        while magnitude(fraction) > scale_up && is_finite(fraction) {
            (fraction, exponent) = (fraction * scale_down, exponent.wrapping_add(1));
        }
        while magnitude(fraction) < scale_down && !fraction.is_zero() {
            (fraction, exponent) = (fraction * scale_up, exponent.wrapping_sub(1));
        }
        Self { fraction, exponent }
    }

    #[inline]
    pub fn multiply(self, other: Self) -> Self {
        Self::normalize(
            self.fraction * other.fraction,
            self.exponent.wrapping_add(other.exponent),
        )
    }

    /// Returns `(fraction, exponent)`.
    #[inline]
    pub fn into_parts(self) -> (T, i64) {
        (self.fraction, self.exponent)
    }

    /// Returns the nearest float, which may be zero or infinite.
    #[inline]
    pub fn to_float(self) -> T {
        let step = if self.exponent < 0 {
            T::one() / radix()
        } else {
            radix()
        };
        let steps = self.exponent.unsigned_abs().min(Self::MAX_EXPONENT);
        (0..steps).fold(self.fraction, |value, _| value * step)
    }
}
