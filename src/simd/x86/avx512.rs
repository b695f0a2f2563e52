//! AVX-512, with its byte and word instructions.

use core::arch::x86_64::*;

use super::avx2::{Avx2, F32x8, F64x4};
use crate::simd::bytes::ByteVector;
use crate::simd::float::{float_vector, impl_float_vector};
use crate::simd::instruction_set::{InstructionSet, Routine, impl_enter};
use crate::simd::lane::Lane;
use crate::simd::portable::Array;

cpufeatures::new!(
    detection, "avx2", "fma", "avx512f", "avx512bw", "avx512dq", "avx512vl"
);

pub enum Avx512 {}

// SAFETY: `detection` tests each feature that `enter` enables.
unsafe impl InstructionSet for Avx512 {
    type Fallback = Avx2;
    type Bytes = __m512i;
    type Shuffler = __m256i;
    type F32 = F32x16;
    type F64 = F64x8;
    type Integers<T: Lane> = Array<T, 8>;

    const NAME: &'static str = "AVX-512";
    const REGISTERS: usize = 32;
    const SHUFFLES: bool = true;
    const STREAMS: bool = Avx2::STREAMS;

    #[inline]
    fn is_supported() -> bool {
        detection::get()
    }

    impl_enter!(#[target_feature(enable = "avx2,fma,avx512f,avx512bw,avx512dq,avx512vl")]);

    #[inline(always)]
    fn prefetch(address: *const u8) {
        Self::Fallback::prefetch(address);
    }

    #[inline(always)]
    fn fence() {
        Self::Fallback::fence();
    }
}

impl ByteVector for __m512i {
    type Segment = __m128i;

    #[inline(always)]
    unsafe fn from_segments(segment: impl Fn(usize) -> __m128i) -> Self {
        // SAFETY: the caller guarantees that the CPU supports AVX-512.
        unsafe {
            let low_half = _mm512_inserti32x4::<1>(_mm512_castsi128_si512(segment(0)), segment(1));
            _mm512_inserti32x4::<3>(_mm512_inserti32x4::<2>(low_half, segment(2)), segment(3))
        }
    }

    #[inline(always)]
    fn segment(self, index: usize) -> __m128i {
        // SAFETY: the existence of `self` proves that the CPU supports AVX-512.
        unsafe {
            match index {
                0 => _mm512_castsi512_si128(self),
                1 => _mm512_extracti32x4_epi32::<1>(self),
                2 => _mm512_extracti32x4_epi32::<2>(self),
                _ => _mm512_extracti32x4_epi32::<3>(self),
            }
        }
    }

    #[inline(always)]
    fn interleave<const WIDTH: usize>(self, other: Self) -> [Self; 2] {
        let (a, b) = (self, other);
        // SAFETY: the existence of `self` proves that the CPU supports AVX-512.
        unsafe {
            match WIDTH {
                1 => [_mm512_unpacklo_epi8(a, b), _mm512_unpackhi_epi8(a, b)],
                2 => [_mm512_unpacklo_epi16(a, b), _mm512_unpackhi_epi16(a, b)],
                4 => [_mm512_unpacklo_epi32(a, b), _mm512_unpackhi_epi32(a, b)],
                _ => [_mm512_unpacklo_epi64(a, b), _mm512_unpackhi_epi64(a, b)],
            }
        }
    }

    #[inline(always)]
    fn blend(self, other: Self, mask: Self) -> Self {
        // SAFETY: the existence of `self` proves that the CPU supports AVX-512.
        unsafe {
            _mm512_or_si512(
                _mm512_and_si512(mask, self),
                _mm512_andnot_si512(mask, other),
            )
        }
    }

    #[inline(always)]
    unsafe fn stream(self, destination: *mut u8) {
        debug_assert!(destination.cast::<Self>().is_aligned());
        // SAFETY: the existence of `self` proves that the CPU supports AVX-512, and the caller guarantees
        // that `destination` is aligned, valid for writes and not accessed before the fence.
        unsafe { _mm512_stream_si512(destination.cast(), self) }
    }
}

// The max and min instructions return `b` if either operand is NaN. The mask keeps `a` in the lanes where `a`
// is NaN.
float_vector! {
    F32x16(__m512 as __m512i): f32,
    narrower: F32x8,
    is_tuned: true,
    [masked: __mmask16, _mm512_maskz_loadu_ps, _mm512_mask_storeu_ps],
    splat: _mm512_set1_ps,
    add(a, b): _mm512_add_ps(a, b),
    sub(a, b): _mm512_sub_ps(a, b),
    mul(a, b): _mm512_mul_ps(a, b),
    mul_add(a, b, c): _mm512_fmadd_ps(a, b, c),
    max(a, b): _mm512_mask_max_ps(a, _mm512_cmp_ps_mask::<_CMP_ORD_Q>(a, a), a, b),
    min(a, b): _mm512_mask_min_ps(a, _mm512_cmp_ps_mask::<_CMP_ORD_Q>(a, a), a, b),
}

impl_float_vector! {
    F32x16: f32,
    lt_bitmask(a, b): _mm512_cmp_ps_mask::<_CMP_LT_OQ>(a, b) as u32,
    div(a, b): _mm512_div_ps(a, b),
    sqrt(a): _mm512_sqrt_ps(a),
    and(a, b): _mm512_and_ps(a, b),
    xor(a, b): _mm512_xor_ps(a, b),
    select_lt(a, b, x, y): _mm512_mask_blend_ps(_mm512_cmp_ps_mask::<_CMP_LT_OQ>(a, b), y, x),
}

float_vector! {
    F64x8(__m512d as __m512i): f64,
    narrower: F64x4,
    is_tuned: true,
    [masked: __mmask8, _mm512_maskz_loadu_pd, _mm512_mask_storeu_pd],
    splat: _mm512_set1_pd,
    add(a, b): _mm512_add_pd(a, b),
    sub(a, b): _mm512_sub_pd(a, b),
    mul(a, b): _mm512_mul_pd(a, b),
    mul_add(a, b, c): _mm512_fmadd_pd(a, b, c),
    max(a, b): _mm512_mask_max_pd(a, _mm512_cmp_pd_mask::<_CMP_ORD_Q>(a, a), a, b),
    min(a, b): _mm512_mask_min_pd(a, _mm512_cmp_pd_mask::<_CMP_ORD_Q>(a, a), a, b),
}

impl_float_vector! {
    F64x8: f64,
    lt_bitmask(a, b): _mm512_cmp_pd_mask::<_CMP_LT_OQ>(a, b) as u32,
    div(a, b): _mm512_div_pd(a, b),
    sqrt(a): _mm512_sqrt_pd(a),
    and(a, b): _mm512_and_pd(a, b),
    xor(a, b): _mm512_xor_pd(a, b),
    select_lt(a, b, x, y): _mm512_mask_blend_pd(_mm512_cmp_pd_mask::<_CMP_LT_OQ>(a, b), y, x),
}
