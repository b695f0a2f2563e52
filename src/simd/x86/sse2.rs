//! SSE2, which every x86-64 processor has.

use core::arch::x86_64::*;

use crate::simd::bytes::{ByteVector, SEGMENT};
use crate::simd::float::{float_vector, impl_float_vector};
use crate::simd::instruction_set::{InstructionSet, Routine, impl_enter};
use crate::simd::lane::Lane;
use crate::simd::portable::{Array, Portable, Scalar};

pub enum Sse2 {}

// SAFETY: this module is built only for targets with SSE2.
unsafe impl InstructionSet for Sse2 {
    type Fallback = Portable;
    type Bytes = __m128i;
    type Shuffler = [u8; SEGMENT];
    type F32 = F32x4;
    type F64 = F64x2;
    type Integers<T: Lane> = Array<T, 4>;

    const NAME: &'static str = "SSE2";
    const SHUFFLES: bool = false;
    const STREAMS: bool = !cfg!(miri);

    #[inline]
    fn is_supported() -> bool {
        true
    }

    impl_enter!();

    #[inline(always)]
    fn prefetch(address: *const u8) {
        // SAFETY: a prefetch never faults.
        unsafe { _mm_prefetch::<_MM_HINT_T1>(address.cast()) }
    }

    #[inline(always)]
    fn fence() {
        // SAFETY: the target has SSE2, and the instruction changes no register or memory.
        unsafe { core::arch::asm!("sfence", options(nostack, preserves_flags)) }
    }
}

impl ByteVector for __m128i {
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
        let (a, b) = (self, other);
        // SAFETY: the target has SSE2.
        unsafe {
            match WIDTH {
                1 => [_mm_unpacklo_epi8(a, b), _mm_unpackhi_epi8(a, b)],
                2 => [_mm_unpacklo_epi16(a, b), _mm_unpackhi_epi16(a, b)],
                4 => [_mm_unpacklo_epi32(a, b), _mm_unpackhi_epi32(a, b)],
                _ => [_mm_unpacklo_epi64(a, b), _mm_unpackhi_epi64(a, b)],
            }
        }
    }

    #[inline(always)]
    fn blend(self, other: Self, mask: Self) -> Self {
        // SAFETY: the target has SSE2.
        unsafe { _mm_or_si128(_mm_and_si128(mask, self), _mm_andnot_si128(mask, other)) }
    }

    #[inline(always)]
    unsafe fn stream(self, destination: *mut u8) {
        debug_assert!(destination.cast::<Self>().is_aligned());
        // SAFETY: the existence of `self` proves that the CPU supports SSE2, and the caller guarantees that
        // `destination` is aligned, valid for writes and not accessed before the fence.
        unsafe { _mm_stream_si128(destination.cast(), self) }
    }
}

// The max and min instructions do not propagate NaN, so the result is ORed with the unordered mask, whose
// all-ones lanes are NaN.
float_vector! {
    F32x4(__m128 as __m128i): f32,
    narrower: Scalar<f32>,
    is_tuned: false,
    splat: _mm_set1_ps,
    add(a, b): _mm_add_ps(a, b),
    sub(a, b): _mm_sub_ps(a, b),
    mul(a, b): _mm_mul_ps(a, b),
    mul_add(a, b, c): _mm_add_ps(c, _mm_mul_ps(a, b)),
    max(a, b): _mm_or_ps(_mm_max_ps(a, b), _mm_cmpunord_ps(a, b)),
    min(a, b): _mm_or_ps(_mm_min_ps(a, b), _mm_cmpunord_ps(a, b)),
}

impl_float_vector! {
    F32x4: f32,
    lt_bitmask(a, b): _mm_movemask_ps(_mm_cmplt_ps(a, b)) as u32,
    div(a, b): _mm_div_ps(a, b),
    sqrt(a): _mm_sqrt_ps(a),
    and(a, b): _mm_and_ps(a, b),
    xor(a, b): _mm_xor_ps(a, b),
    select_lt(a, b, x, y): _mm_or_ps(_mm_and_ps(_mm_cmplt_ps(a, b), x), _mm_andnot_ps(_mm_cmplt_ps(a, b), y)),
}

float_vector! {
    F64x2(__m128d as __m128i): f64,
    narrower: Scalar<f64>,
    is_tuned: false,
    splat: _mm_set1_pd,
    add(a, b): _mm_add_pd(a, b),
    sub(a, b): _mm_sub_pd(a, b),
    mul(a, b): _mm_mul_pd(a, b),
    mul_add(a, b, c): _mm_add_pd(c, _mm_mul_pd(a, b)),
    max(a, b): _mm_or_pd(_mm_max_pd(a, b), _mm_cmpunord_pd(a, b)),
    min(a, b): _mm_or_pd(_mm_min_pd(a, b), _mm_cmpunord_pd(a, b)),
}

impl_float_vector! {
    F64x2: f64,
    lt_bitmask(a, b): _mm_movemask_pd(_mm_cmplt_pd(a, b)) as u32,
    div(a, b): _mm_div_pd(a, b),
    sqrt(a): _mm_sqrt_pd(a),
    and(a, b): _mm_and_pd(a, b),
    xor(a, b): _mm_xor_pd(a, b),
    select_lt(a, b, x, y): _mm_or_pd(_mm_and_pd(_mm_cmplt_pd(a, b), x), _mm_andnot_pd(_mm_cmplt_pd(a, b), y)),
}
