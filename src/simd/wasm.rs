//! WebAssembly's simd128. A module cannot detect it, so it needs `-C target-feature=+simd128`.

use core::arch::wasm32::*;

use super::bytes::{ByteVector, Shuffle};
use super::float::{float_vector, impl_float_vector};
use super::instruction_set::{InstructionSet, Routine, impl_enter};
use super::lane::Lane;
use super::portable::{Array, Portable, Scalar};

pub(crate) use {Simd128 as Baseline, Simd128 as Best};

pub enum Simd128 {}

// SAFETY: this module is built only for targets with simd128.
unsafe impl InstructionSet for Simd128 {
    type Fallback = Portable;
    type Bytes = v128;
    type Shuffler = v128;
    type F32 = F32x4;
    type F64 = F64x2;
    type Integers<T: Lane> = Array<T, 4>;

    const NAME: &'static str = "simd128";
    const SHUFFLES: bool = true;
    const STREAMS: bool = false;

    #[inline]
    fn is_supported() -> bool {
        true
    }

    impl_enter!();

    #[inline(always)]
    fn prefetch(_: *const u8) {}

    #[inline(always)]
    fn fence() {}
}

impl ByteVector for v128 {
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
        match WIDTH {
            1 => [
                u8x16_shuffle::<0, 16, 1, 17, 2, 18, 3, 19, 4, 20, 5, 21, 6, 22, 7, 23>(
                    self, other,
                ),
                u8x16_shuffle::<8, 24, 9, 25, 10, 26, 11, 27, 12, 28, 13, 29, 14, 30, 15, 31>(
                    self, other,
                ),
            ],
            2 => [
                u16x8_shuffle::<0, 8, 1, 9, 2, 10, 3, 11>(self, other),
                u16x8_shuffle::<4, 12, 5, 13, 6, 14, 7, 15>(self, other),
            ],
            4 => [
                u32x4_shuffle::<0, 4, 1, 5>(self, other),
                u32x4_shuffle::<2, 6, 3, 7>(self, other),
            ],
            _ => [
                u64x2_shuffle::<0, 2>(self, other),
                u64x2_shuffle::<1, 3>(self, other),
            ],
        }
    }

    #[inline(always)]
    fn blend(self, other: Self, mask: Self) -> Self {
        v128_bitselect(self, other, mask)
    }
}

impl Shuffle for v128 {
    #[inline(always)]
    fn shuffle(self, indices: Self) -> Self {
        u8x16_swizzle(self, indices)
    }

    #[inline(always)]
    fn or(self, other: Self) -> Self {
        v128_or(self, other)
    }
}

float_vector! {
    F32x4(v128 as v128): f32,
    narrower: Scalar<f32>,
    is_tuned: true,
    splat: f32x4_splat,
    add(a, b): f32x4_add(a, b),
    sub(a, b): f32x4_sub(a, b),
    mul(a, b): f32x4_mul(a, b),
    mul_add(a, b, c): f32x4_add(c, f32x4_mul(a, b)),
    max(a, b): f32x4_max(a, b),
    min(a, b): f32x4_min(a, b),
}

impl_float_vector! {
    F32x4: f32,
    lt_bitmask(a, b): i32x4_bitmask(f32x4_lt(a, b)).into(),
    div(a, b): f32x4_div(a, b),
    sqrt(a): f32x4_sqrt(a),
    and(a, b): v128_and(a, b),
    xor(a, b): v128_xor(a, b),
    select_lt(a, b, x, y): v128_bitselect(x, y, f32x4_lt(a, b)),
}

float_vector! {
    F64x2(v128 as v128): f64,
    narrower: Scalar<f64>,
    is_tuned: true,
    splat: f64x2_splat,
    add(a, b): f64x2_add(a, b),
    sub(a, b): f64x2_sub(a, b),
    mul(a, b): f64x2_mul(a, b),
    mul_add(a, b, c): f64x2_add(c, f64x2_mul(a, b)),
    max(a, b): f64x2_max(a, b),
    min(a, b): f64x2_min(a, b),
}

impl_float_vector! {
    F64x2: f64,
    lt_bitmask(a, b): i64x2_bitmask(f64x2_lt(a, b)).into(),
    div(a, b): f64x2_div(a, b),
    sqrt(a): f64x2_sqrt(a),
    and(a, b): v128_and(a, b),
    xor(a, b): v128_xor(a, b),
    select_lt(a, b, x, y): v128_bitselect(x, y, f64x2_lt(a, b)),
}
