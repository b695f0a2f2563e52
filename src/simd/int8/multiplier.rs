//! A real factor in fixed point, which rounds as TensorFlow Lite Micro does.

/// The factor `f · 2^(left − right)`, with `f` in `[0.5, 1)` to 31 bits.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub(crate) struct Multiplier {
    /// `(f − 1) · 2^32`. Because 1 is subtracted, the high word of a product with `x` is `x · f − x`.
    pub(super) fraction: i32,
    /// `right` in the low byte, which is the only byte that an Arm shift reads, and `left` in the next byte.
    pub(super) shifts: u32,
}

impl Multiplier {
    /// The factor 0, whose left shift discards every bit.
    pub(crate) const ZERO: Self = Self {
        fraction: i32::MIN,
        shifts: 32 << 8,
    };

    /// The largest factor.
    pub(crate) const MAX: f64 = i32::MAX as f64;

    /// # Panics
    /// If `factor` is not between 0 and [`MAX`](Self::MAX).
    #[track_caller]
    pub(crate) const fn new(factor: f64) -> Self {
        assert!(
            factor >= 0.0 && factor <= Self::MAX,
            "expected `factor` in 0..2^31: a scale is negative or not finite, or the output scale is too small"
        );
        let bits = factor.abs().to_bits();
        let mut exponent = (bits >> 52) as i32 - 1022;
        let significand = bits & ((1 << 52) - 1) | 1 << 52;
        let mut rounded = (significand + (1 << 21)) >> 22;
        if rounded == 1 << 31 {
            (rounded, exponent) = (1 << 30, exponent + 1);
        }
        Self {
            fraction: (2 * rounded) as i32,
            shifts: match exponent {
                ..-31 => return Self::ZERO,
                -31..0 => exponent.unsigned_abs(),
                0.. => exponent.unsigned_abs() << 8,
            },
        }
    }

    #[inline(always)]
    pub(crate) const fn left(self) -> u32 {
        self.shifts >> 8
    }

    /// Returns `value` times the factor. It rounds twice: after the multiplication by `f`, and after the
    /// right shift.
    #[inline(always)]
    pub(crate) const fn apply(self, value: i32) -> i32 {
        let value = value.unbounded_shl(self.left());
        let high = (value as i64 * self.fraction as i64 + (1 << 31)) >> 32;
        rounding_shift(value.wrapping_add(high as i32), self.shifts & 31)
    }
}

/// Returns `value / 2^bits`, rounding ties away from zero. `bits` is less than 32.
#[inline(always)]
pub(crate) const fn rounding_shift(value: i32, bits: u32) -> i32 {
    let mask = ((1u32 << bits) - 1) as i32;
    let half = (mask >> 1) + (value < 0) as i32;
    (value >> bits) + (value & mask > half) as i32
}
