//! Integer sums and products that detect overflow with no state beside the value.
//!
//! One value of each type is its *overflow marker*: `MIN` if the type is signed, and `MAX` if not. A
//! *marked* operation returns either the exact result or the marker, and the marker propagates as NaN
//! does. A result that equals the marker may still fit, so the caller recomputes it with an *exact* operation.

/// The maximum `len` of [`OverflowChecks::compute_marked_sum`].
pub(crate) const MAX_MARKED_SUM_LEN: usize = 1 << 15;

/// The size of the accumulators of a `u8` or `u16` sum: two AVX2 registers.
const SATURATING_SUM_BYTES: usize = 64;

/// The overflow checks of a primitive number. Floats have none, and use plain `+` and `*`.
///
/// Generic code sees these items through `Number`, so their names avoid those of a user's own traits.
pub trait OverflowChecks: Copy {
    #[doc(hidden)]
    fn is_overflow_marker(value: Self) -> bool;

    /// Returns `a + b`, or the marker if that overflows or either operand is the marker.
    #[doc(hidden)]
    fn add_marked(a: Self, b: Self) -> Self;

    /// Returns the sum of `terms` or the marker. It is cheaper than three calls of `add_marked`, but may
    /// return the marker for any term above an eighth of the type's range.
    #[doc(hidden)]
    fn add_four_marked(terms: [Self; 4]) -> Self;

    /// Returns `a * b`, or the marker if that overflows. Only a factor of 0 clears the marker.
    #[doc(hidden)]
    fn multiply_marked(a: Self, b: Self) -> Self;

    /// Returns the wrapped `a + b`, and whether it overflowed.
    #[doc(hidden)]
    fn add_with_overflow_flag(a: Self, b: Self) -> (Self, bool);

    /// Returns the wrapped `a * b`, and whether it overflowed.
    #[doc(hidden)]
    fn multiply_with_overflow_flag(a: Self, b: Self) -> (Self, bool);

    /// Returns the sum of `element(0)` to `element(len - 1)`, or the marker if it does not fit.
    #[doc(hidden)]
    fn compute_marked_sum(len: usize, element: impl FnMut(usize) -> Self) -> Self;

    /// Returns the product of `factors` if it fits, even if a partial product does not.
    #[doc(hidden)]
    fn compute_exact_product(factors: impl Iterator<Item = Self>) -> Option<Self>;
}

macro_rules! impl_for_integers {
    ($($integer:ty),+) => {$(
        #[allow(unused_comparisons, reason = "signed and unsigned types share this code")]
        impl OverflowChecks for $integer {
            #[inline(always)]
            fn is_overflow_marker(value: Self) -> bool {
                value == if Self::MIN < 0 { Self::MIN } else { Self::MAX }
            }

            #[inline(always)]
            fn add_marked(a: Self, b: Self) -> Self {
                if const { Self::MIN == 0 } {
                    return a.saturating_add(b);
                }
                let (sum, overflowed) = Self::add_with_overflow_flag(a, b);
                if overflowed | (a == Self::MIN) | (b == Self::MIN) { Self::MIN } else { sum }
            }

            #[inline(always)]
            fn add_four_marked([a, b, c, d]: [Self; 4]) -> Self {
                // Ordinary data of a narrow type exceeds the bound, and an unsigned check is cheap.
                if const { Self::MIN == 0 || Self::BITS <= 16 } {
                    return Self::add_marked(Self::add_marked(a, b), Self::add_marked(c, d));
                }
                let bound: Self = 1 << (Self::BITS - 3);
                let biased = a.wrapping_add(bound) | b.wrapping_add(bound) | c.wrapping_add(bound) | d.wrapping_add(bound);
                let sum = a.wrapping_add(b).wrapping_add(c.wrapping_add(d));
                if biased >> (Self::BITS - 2) == 0 { sum } else { Self::MIN }
            }

            #[inline(always)]
            fn multiply_marked(a: Self, b: Self) -> Self {
                a.checked_mul(b).unwrap_or(if Self::MIN < 0 { Self::MIN } else { Self::MAX })
            }

            #[inline(always)]
            fn add_with_overflow_flag(a: Self, b: Self) -> (Self, bool) {
                a.overflowing_add(b)
            }

            #[inline(always)]
            fn multiply_with_overflow_flag(a: Self, b: Self) -> (Self, bool) {
                a.overflowing_mul(b)
            }

            #[inline(always)]
            fn compute_marked_sum(len: usize, mut element: impl FnMut(usize) -> Self) -> Self {
                debug_assert!(len <= MAX_MARKED_SUM_LEN);
                let marker = if Self::MIN < 0 { Self::MIN } else { Self::MAX };
                if const { Self::BITS <= 16 } {
                    let (mut sum, mut done) = (0i32, 0);
                    // Unsigned lanes saturate at the marker, so only their final values are widened.
                    const LANE_COUNT: usize = SATURATING_SUM_BYTES / size_of::<$integer>();
                    if const { Self::MIN == 0 } && len >= LANE_COUNT {
                        let mut lanes: [Self; LANE_COUNT] = [0; LANE_COUNT];
                        while done + LANE_COUNT <= len {
                            // Unlike the input, this copy cannot alias `lanes`, which then stays in registers.
                            let mut terms: [Self; LANE_COUNT] = [0; LANE_COUNT];
                            for (index, term) in terms.iter_mut().enumerate() {
                                *term = element(done + index);
                            }
                            for (lane, &term) in lanes.iter_mut().zip(&terms) {
                                *lane = lane.saturating_add(term);
                            }
                            done += LANE_COUNT;
                        }
                        for lane in lanes {
                            sum = sum.wrapping_add(lane as i32);
                        }
                    }
                    for index in done..len {
                        sum = sum.wrapping_add(element(index) as i32);
                    }
                    return Self::try_from(sum).unwrap_or(marker);
                }
                // The sum of the upper halves cannot overflow, and neither can that of the lower halves,
                // which follows from the wrapped sum. Both accumulators keep the element's vector width.
                let half = Self::BITS / 2;
                // AVX2 has no arithmetic shift of 64-bit lanes, so those are biased and shifted as unsigned.
                let bias = if const { Self::BITS == 64 } { Self::MIN } else { 0 };
                let mut sum = bias.wrapping_mul(len as Self);
                let mut upper_sum = (bias >> half).wrapping_mul(len as Self);
                for index in 0..len {
                    let biased = element(index) ^ bias;
                    let upper_half = if const { Self::BITS == 64 } { (biased as u64 >> 32) as Self } else { biased >> half };
                    sum = sum.wrapping_add(biased);
                    upper_sum = upper_sum.wrapping_add(upper_half);
                }
                let carry = sum.wrapping_sub(upper_sum << half) >> half;
                if upper_sum.wrapping_add(carry) == sum >> half { sum } else { marker }
            }

            #[inline]
            fn compute_exact_product(factors: impl Iterator<Item = Self>) -> Option<Self> {
                let (mut magnitude, mut is_negative) = (Some((1 as Self).abs_diff(0)), false);
                for factor in factors {
                    if factor == 0 {
                        return Some(0);
                    }
                    magnitude = magnitude.and_then(|product| product.checked_mul(factor.abs_diff(0)));
                    is_negative ^= factor < 0;
                }
                let limit = if is_negative { Self::MIN } else { Self::MAX }.abs_diff(0);
                let product = magnitude.filter(|&magnitude| magnitude <= limit)? as Self;
                Some(if is_negative { product.wrapping_neg() } else { product })
            }
        }
    )+};
}
impl_for_integers!(
    i8, i16, i32, i64, i128, isize, u8, u16, u32, u64, u128, usize
);

static_assertions::const_assert!(MAX_MARKED_SUM_LEN as u64 * u16::MAX as u64 <= i32::MAX as u64);

macro_rules! impl_for_floats {
    ($($float:ty),+) => {$(
        impl OverflowChecks for $float {
            #[inline(always)]
            fn is_overflow_marker(_: Self) -> bool {
                false
            }

            #[inline(always)]
            fn add_marked(a: Self, b: Self) -> Self {
                a + b
            }

            #[inline(always)]
            fn add_four_marked([a, b, c, d]: [Self; 4]) -> Self {
                (a + b) + (c + d)
            }

            #[inline(always)]
            fn multiply_marked(a: Self, b: Self) -> Self {
                a * b
            }

            #[inline(always)]
            fn add_with_overflow_flag(a: Self, b: Self) -> (Self, bool) {
                (a + b, false)
            }

            #[inline(always)]
            fn multiply_with_overflow_flag(a: Self, b: Self) -> (Self, bool) {
                (a * b, false)
            }

            #[inline(always)]
            fn compute_marked_sum(len: usize, element: impl FnMut(usize) -> Self) -> Self {
                (0..len).map(element).sum()
            }

            #[inline(always)]
            fn compute_exact_product(factors: impl Iterator<Item = Self>) -> Option<Self> {
                Some(factors.product())
            }
        }
    )+};
}
impl_for_floats!(f32, f64);
