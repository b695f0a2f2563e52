//! Accumulators for sums that take one term at a time: running sums, and sums at repeated indices.

use super::overflow::OverflowChecks;

/// A sum of elements of type `T` that neither stalls nor wraps, however many terms it has.
pub trait Accumulator<T>: Copy {
    /// The sum of no terms. For a float it is -0.0, so that adding it changes no value.
    const EMPTY: Self;

    fn add_term(self, term: T) -> Self;

    /// Returns the sum as a `T`, and whether an integer sum is outside the range of `T`.
    fn to_element(self) -> (T, bool);
}

impl Accumulator<f32> for f64 {
    const EMPTY: Self = -0.0;

    #[inline(always)]
    fn add_term(self, term: f32) -> Self {
        self + f64::from(term)
    }

    #[inline(always)]
    fn to_element(self) -> (f32, bool) {
        (self as f32, false)
    }
}

/// An `f64` sum with the total of its rounding errors, which Knuth's two-sum computes exactly.
/// Unlike in Kahan's sum, each addition waits for only one earlier addition.
#[derive(Clone, Copy)]
pub struct TwoSum {
    sum: f64,
    /// The rounding error in `sum`. It is NaN once `sum` is not finite.
    excess: f64,
}

impl Accumulator<f64> for TwoSum {
    const EMPTY: Self = Self {
        sum: -0.0,
        excess: 0.0,
    };

    #[inline(always)]
    fn add_term(self, term: f64) -> Self {
        let sum = self.sum + term;
        let rounded_term = sum - self.sum;
        let error = ((sum - rounded_term) - self.sum) + (rounded_term - term);
        Self {
            sum,
            excess: self.excess + error,
        }
    }

    #[inline(always)]
    fn to_element(self) -> (f64, bool) {
        let excess = if self.excess.is_nan() {
            0.0
        } else {
            self.excess
        };
        (self.sum - excess, false)
    }
}

/// A wrapped integer sum, with the number of upward wraps minus the number of downward wraps.
#[derive(Clone, Copy)]
pub struct WrapCountingSum<T> {
    sum: T,
    wrap_count: isize,
}

impl<T: OverflowChecks + num_traits::ConstZero + PartialOrd> Accumulator<T> for WrapCountingSum<T> {
    const EMPTY: Self = Self {
        sum: T::ZERO,
        wrap_count: 0,
    };

    #[inline(always)]
    fn add_term(self, term: T) -> Self {
        let (sum, _) = T::add_with_overflow_flag(self.sum, term);
        let wrap = isize::from(sum < self.sum) - isize::from(term < T::ZERO);
        Self {
            sum,
            wrap_count: self.wrap_count.wrapping_add(wrap),
        }
    }

    #[inline(always)]
    fn to_element(self) -> (T, bool) {
        (self.sum, self.wrap_count != 0)
    }
}

#[cfg(feature = "half")]
macro_rules! impl_for_halves {
    ($($half:ty),+) => {$(
        impl Accumulator<$half> for f64 {
            const EMPTY: Self = -0.0;

            #[inline(always)]
            fn add_term(self, term: $half) -> Self {
                self + super::cast::<$half, f64>(term)
            }

            #[inline(always)]
            fn to_element(self) -> ($half, bool) {
                (super::cast(self), false)
            }
        }
    )+};
}
#[cfg(feature = "half")]
impl_for_halves!(half::f16, half::bf16);

#[cfg(feature = "num-complex")]
impl<T, A: Accumulator<T>> Accumulator<num_complex::Complex<T>> for [A; 2] {
    const EMPTY: Self = [A::EMPTY; 2];

    #[inline(always)]
    fn add_term(self, term: num_complex::Complex<T>) -> Self {
        [self[0].add_term(term.re), self[1].add_term(term.im)]
    }

    #[inline(always)]
    fn to_element(self) -> (num_complex::Complex<T>, bool) {
        let ((re, re_overflowed), (im, im_overflowed)) =
            (self[0].to_element(), self[1].to_element());
        (
            num_complex::Complex::new(re, im),
            re_overflowed | im_overflowed,
        )
    }
}
