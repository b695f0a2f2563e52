//! NEON, which every aarch64 target with an operating system has.

use core::arch::aarch64::*;

use super::bytes::{ByteVector, Shuffle};
use super::float::{float_vector, impl_float_vector};
use super::instruction_set::{InstructionSet, Routine, impl_enter};
use super::lane::Lane;
use super::portable::{Array, Portable, Scalar};

pub(crate) use {Neon as Baseline, Neon as Best};

pub enum Neon {}

// SAFETY: this module is built only for targets with NEON.
unsafe impl InstructionSet for Neon {
    type Fallback = Portable;
    type Bytes = uint8x16_t;
    type Shuffler = uint8x16_t;
    type F32 = F32x4;
    type F64 = F64x2;
    type Integers<T: Lane> = Array<T, 4>;

    const NAME: &'static str = "NEON";
    const REGISTERS: usize = 32;
    const SHUFFLES: bool = true;
    // AArch64 cores detect streaming stores in hardware.
    const STREAMS: bool = false;

    #[inline]
    fn is_supported() -> bool {
        true
    }

    impl_enter!();

    #[inline(always)]
    fn prefetch(address: *const u8) {
        // SAFETY: a prefetch never faults and has no observable effect.
        unsafe {
            core::arch::asm!("prfm pldl2keep, [{}]", in(reg) address, options(nostack, readonly, preserves_flags))
        }
    }

    #[inline(always)]
    fn fence() {}
}

impl ByteVector for uint8x16_t {
    type Segment = Self;

    #[inline(always)]
    unsafe fn from_segments(segment: impl Fn(usize) -> Self) -> Self {
        segment(0)
    }

    #[inline(always)]
    fn segment(self, _: usize) -> Self {
        self
    }

    #[inline(always)]
    fn interleave<const WIDTH: usize>(self, other: Self) -> [Self; 2] {
        macro_rules! zip_as {
            ($cast:ident $low:ident $high:ident $cast_back:ident) => {
                [
                    $cast_back($low($cast(self), $cast(other))),
                    $cast_back($high($cast(self), $cast(other))),
                ]
            };
        }
        // SAFETY: the target has NEON.
        unsafe {
            match WIDTH {
                1 => [vzip1q_u8(self, other), vzip2q_u8(self, other)],
                2 => zip_as!(vreinterpretq_u16_u8 vzip1q_u16 vzip2q_u16 vreinterpretq_u8_u16),
                4 => zip_as!(vreinterpretq_u32_u8 vzip1q_u32 vzip2q_u32 vreinterpretq_u8_u32),
                _ => zip_as!(vreinterpretq_u64_u8 vzip1q_u64 vzip2q_u64 vreinterpretq_u8_u64),
            }
        }
    }

    #[inline(always)]
    fn blend(self, other: Self, mask: Self) -> Self {
        // SAFETY: the target has NEON.
        unsafe { vbslq_u8(mask, self, other) }
    }
}

impl Shuffle for uint8x16_t {
    #[inline(always)]
    fn shuffle(self, indices: Self) -> Self {
        // SAFETY: the target has NEON.
        unsafe { vqtbl1q_u8(self, indices) }
    }

    #[inline(always)]
    fn or(self, other: Self) -> Self {
        // SAFETY: the target has NEON.
        unsafe { vorrq_u8(self, other) }
    }
}

float_vector! {
    F32x4(float32x4_t as uint8x16_t): f32,
    narrower: Scalar<f32>,
    is_tuned: true,
    splat: vdupq_n_f32,
    add(a, b): vaddq_f32(a, b),
    sub(a, b): vsubq_f32(a, b),
    mul(a, b): vmulq_f32(a, b),
    mul_add(a, b, c): vfmaq_f32(c, a, b),
    max(a, b): vmaxq_f32(a, b),
    min(a, b): vminq_f32(a, b),
}

impl_float_vector! {
    F32x4: f32,
    lt_bitmask(a, b): vaddvq_u32(vandq_u32(vcltq_f32(a, b), vld1q_u32([1, 2, 4, 8].as_ptr()))),
    div(a, b): vdivq_f32(a, b),
    sqrt(a): vsqrtq_f32(a),
    and(a, b): vreinterpretq_f32_u32(vandq_u32(vreinterpretq_u32_f32(a), vreinterpretq_u32_f32(b))),
    xor(a, b): vreinterpretq_f32_u32(veorq_u32(vreinterpretq_u32_f32(a), vreinterpretq_u32_f32(b))),
    select_lt(a, b, x, y): vbslq_f32(vcltq_f32(a, b), x, y),
}

float_vector! {
    F64x2(float64x2_t as uint8x16_t): f64,
    narrower: Scalar<f64>,
    is_tuned: true,
    splat: vdupq_n_f64,
    add(a, b): vaddq_f64(a, b),
    sub(a, b): vsubq_f64(a, b),
    mul(a, b): vmulq_f64(a, b),
    mul_add(a, b, c): vfmaq_f64(c, a, b),
    max(a, b): vmaxq_f64(a, b),
    min(a, b): vminq_f64(a, b),
}

impl_float_vector! {
    F64x2: f64,
    lt_bitmask(a, b): vaddvq_u64(vandq_u64(vcltq_f64(a, b), vld1q_u64([1, 2].as_ptr()))) as u32,
    div(a, b): vdivq_f64(a, b),
    sqrt(a): vsqrtq_f64(a),
    and(a, b): vreinterpretq_f64_u64(vandq_u64(vreinterpretq_u64_f64(a), vreinterpretq_u64_f64(b))),
    xor(a, b): vreinterpretq_f64_u64(veorq_u64(vreinterpretq_u64_f64(a), vreinterpretq_u64_f64(b))),
    select_lt(a, b, x, y): vbslq_f64(vcltq_f64(a, b), x, y),
}
