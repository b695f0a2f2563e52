//! AVX2, together with fused multiply-add.

use core::arch::x86_64::*;

use super::sse2::Sse2;
use crate::simd::bytes::{ByteVector, Shuffle};
use crate::simd::float::{float_vector, impl_float_vector};
use crate::simd::instruction_set::{InstructionSet, Routine, impl_enter};
use crate::simd::lane::Lane;
use crate::simd::portable::{Array, Scalar};
use crate::simd::vector::{Merge, Vector};

cpufeatures::new!(detection, "avx2", "fma");

pub enum Avx2 {}

// SAFETY: `detection` tests each feature that `enter` enables.
unsafe impl InstructionSet for Avx2 {
    type Fallback = Sse2;
    type Bytes = __m256i;
    type Shuffler = __m256i;
    type F32 = F32x8;
    type F64 = F64x4;
    type Integers<T: Lane> = Array<T, 8>;

    const NAME: &'static str = "AVX2";
    const SHUFFLES: bool = true;
    const STREAMS: bool = Sse2::STREAMS;

    #[inline]
    fn is_supported() -> bool {
        detection::get()
    }

    impl_enter!(#[target_feature(enable = "avx2,fma")]);

    #[inline(always)]
    fn prefetch(address: *const u8) {
        Self::Fallback::prefetch(address);
    }

    #[inline(always)]
    fn fence() {
        Self::Fallback::fence();
    }
}

impl ByteVector for __m256i {
    type Segment = __m128i;

    #[inline(always)]
    unsafe fn from_segments(segment: impl Fn(usize) -> __m128i) -> Self {
        // SAFETY: the caller guarantees that the CPU supports AVX2.
        unsafe { _mm256_inserti128_si256::<1>(_mm256_castsi128_si256(segment(0)), segment(1)) }
    }

    #[inline(always)]
    fn segment(self, index: usize) -> __m128i {
        // SAFETY: the existence of `self` proves that the CPU supports AVX2.
        unsafe {
            match index {
                0 => _mm256_castsi256_si128(self),
                _ => _mm256_extracti128_si256::<1>(self),
            }
        }
    }

    #[inline(always)]
    fn interleave<const WIDTH: usize>(self, other: Self) -> [Self; 2] {
        let (a, b) = (self, other);
        // SAFETY: the existence of `self` proves that the CPU supports AVX2.
        unsafe {
            match WIDTH {
                1 => [_mm256_unpacklo_epi8(a, b), _mm256_unpackhi_epi8(a, b)],
                2 => [_mm256_unpacklo_epi16(a, b), _mm256_unpackhi_epi16(a, b)],
                4 => [_mm256_unpacklo_epi32(a, b), _mm256_unpackhi_epi32(a, b)],
                _ => [_mm256_unpacklo_epi64(a, b), _mm256_unpackhi_epi64(a, b)],
            }
        }
    }

    #[inline(always)]
    fn blend(self, other: Self, mask: Self) -> Self {
        // SAFETY: the existence of `self` proves that the CPU supports AVX2.
        unsafe { _mm256_and_si256(mask, self).or(_mm256_andnot_si256(mask, other)) }
    }

    #[inline(always)]
    unsafe fn stream(self, destination: *mut u8) {
        debug_assert!(destination.cast::<Self>().is_aligned());
        // SAFETY: the existence of `self` proves that the CPU supports AVX2, and the caller guarantees that
        // `destination` is aligned, valid for writes and not accessed before the fence.
        unsafe { _mm256_stream_si256(destination.cast(), self) }
    }
}

impl Shuffle for __m256i {
    #[inline(always)]
    fn shuffle(self, indices: Self) -> Self {
        // SAFETY: the existence of `self` proves that the CPU supports AVX2.
        unsafe { _mm256_shuffle_epi8(self, indices) }
    }

    #[inline(always)]
    fn or(self, other: Self) -> Self {
        // SAFETY: the existence of `self` proves that the CPU supports AVX2.
        unsafe { _mm256_or_si256(self, other) }
    }

    #[inline(always)]
    fn merge_words(self, source: Self, indices: Self) -> Self {
        // SAFETY: the existence of `self` proves that the CPU supports AVX2.
        unsafe {
            let permuted = _mm256_permutevar8x32_ps(_mm256_castsi256_ps(source), indices);
            let (current, keep_mask) = (_mm256_castsi256_ps(self), _mm256_castsi256_ps(indices));
            _mm256_castps_si256(_mm256_blendv_ps(permuted, current, keep_mask))
        }
    }
}

float_vector! {
    F32x8(__m256 as __m256i): f32,
    narrower: FusedF32x4,
    is_tuned: true,
    splat: _mm256_set1_ps,
    add(a, b): _mm256_add_ps(a, b),
    sub(a, b): _mm256_sub_ps(a, b),
    mul(a, b): _mm256_mul_ps(a, b),
    mul_add(a, b, c): _mm256_fmadd_ps(a, b, c),
    max(a, b): _mm256_or_ps(_mm256_max_ps(a, b), _mm256_cmp_ps::<_CMP_UNORD_Q>(a, b)),
    min(a, b): _mm256_or_ps(_mm256_min_ps(a, b), _mm256_cmp_ps::<_CMP_UNORD_Q>(a, b)),
}

impl_float_vector! {
    F32x8: f32,
    lt_bitmask(a, b): _mm256_movemask_ps(_mm256_cmp_ps::<_CMP_LT_OQ>(a, b)) as u32,
    div(a, b): _mm256_div_ps(a, b),
    sqrt(a): _mm256_sqrt_ps(a),
    and(a, b): _mm256_and_ps(a, b),
    xor(a, b): _mm256_xor_ps(a, b),
    select_lt(a, b, x, y): _mm256_blendv_ps(y, x, _mm256_cmp_ps::<_CMP_LT_OQ>(a, b)),
}

float_vector! {
    F64x4(__m256d as __m256i): f64,
    narrower: FusedF64x2,
    is_tuned: true,
    splat: _mm256_set1_pd,
    add(a, b): _mm256_add_pd(a, b),
    sub(a, b): _mm256_sub_pd(a, b),
    mul(a, b): _mm256_mul_pd(a, b),
    mul_add(a, b, c): _mm256_fmadd_pd(a, b, c),
    max(a, b): _mm256_or_pd(_mm256_max_pd(a, b), _mm256_cmp_pd::<_CMP_UNORD_Q>(a, b)),
    min(a, b): _mm256_or_pd(_mm256_min_pd(a, b), _mm256_cmp_pd::<_CMP_UNORD_Q>(a, b)),
}

impl_float_vector! {
    F64x4: f64,
    lt_bitmask(a, b): _mm256_movemask_pd(_mm256_cmp_pd::<_CMP_LT_OQ>(a, b)) as u32,
    div(a, b): _mm256_div_pd(a, b),
    sqrt(a): _mm256_sqrt_pd(a),
    and(a, b): _mm256_and_pd(a, b),
    xor(a, b): _mm256_xor_pd(a, b),
    select_lt(a, b, x, y): _mm256_blendv_pd(y, x, _mm256_cmp_pd::<_CMP_LT_OQ>(a, b)),
}

float_vector! {
    FusedF32x4(__m128 as __m128i): f32,
    narrower: FusedF32,
    is_tuned: false,
    splat: _mm_set1_ps,
    add(a, b): _mm_add_ps(a, b),
    sub(a, b): _mm_sub_ps(a, b),
    mul(a, b): _mm_mul_ps(a, b),
    mul_add(a, b, c): _mm_fmadd_ps(a, b, c),
    max(a, b): _mm_or_ps(_mm_max_ps(a, b), _mm_cmpunord_ps(a, b)),
    min(a, b): _mm_or_ps(_mm_min_ps(a, b), _mm_cmpunord_ps(a, b)),
}

float_vector! {
    FusedF64x2(__m128d as __m128i): f64,
    narrower: FusedF64,
    is_tuned: false,
    splat: _mm_set1_pd,
    add(a, b): _mm_add_pd(a, b),
    sub(a, b): _mm_sub_pd(a, b),
    mul(a, b): _mm_mul_pd(a, b),
    mul_add(a, b, c): _mm_fmadd_pd(a, b, c),
    max(a, b): _mm_or_pd(_mm_max_pd(a, b), _mm_cmpunord_pd(a, b)),
    min(a, b): _mm_or_pd(_mm_min_pd(a, b), _mm_cmpunord_pd(a, b)),
}

/// Defines a single-lane vector that uses FMA. With a separate multiplication, a tile of 4×3 scalars would
/// need 17 registers.
macro_rules! fused_scalar {
    ($name:ident: $float:ty, $set:ident, $mul_add:ident, $get:ident) => {
        #[derive(Clone, Copy)]
        #[repr(transparent)]
        pub struct $name(Scalar<$float>);

        impl Vector for $name {
            type Element = $float;
            type Narrower = Self;

            #[inline(always)]
            unsafe fn splat(value: $float) -> Self {
                Self(Scalar(value))
            }
            #[inline(always)]
            fn mul_add(self, factor: Self, addend: Self) -> Self {
                let [a, b, c] = [self.0.0, factor.0.0, addend.0.0];
                // SAFETY: the existence of `self` proves that the CPU supports FMA.
                Self(Scalar(unsafe { $get($mul_add($set(a), $set(b), $set(c))) }))
            }
            #[inline(always)]
            fn keep_last(self, _: usize, other: Self) -> Self {
                other
            }
            #[inline(always)]
            fn reduce<M: Merge>(self) -> $float {
                self.0.0
            }
            fused_scalar!(@delegate_to_scalar add, sub, mul, max, min);
        }
    };
    (@delegate_to_scalar $($method:ident),+) => {$(
        #[inline(always)]
        fn $method(self, other: Self) -> Self {
            Self(self.0.$method(other.0))
        }
    )+};
}
fused_scalar!(FusedF32: f32, _mm_set_ss, _mm_fmadd_ss, _mm_cvtss_f32);
fused_scalar!(FusedF64: f64, _mm_set_sd, _mm_fmadd_sd, _mm_cvtsd_f64);
