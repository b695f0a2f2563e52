//! The entry point, for any [`Semiring`]. It dispatches built-in numeric types to their kernels.

use super::geometry::{Geometry, KnownGeometry, Origins};
use super::runtime::{self, FloatElement, Kernel};
use super::select::{KernelKind, select_float_kernel, select_kernel_kind};
use super::tuning::{MAX_GENERIC_ELEMENT_BYTES, MAX_UNPLANNED_VOLUME};
use super::{generic, naive};
use crate::element::type_equality::{is_float, is_integer, is_same_type, may_be_same_type};
use crate::element::{Primitive, Semiring};
use crate::simd;
use crate::target::BARE_METAL;

/// Returns true if [`multiply`] accepts, and benefits from, a row count and row strides that differ from
/// `K::GEOMETRY`.
#[inline(always)]
pub(crate) fn supports_row_folding<T: Semiring, K: KnownGeometry>() -> bool {
    let kind = if is_same_type::<T, f32>() {
        const { select_kernel_kind::<f32>(&K::GEOMETRY) }
    } else if is_same_type::<T, f64>() {
        const { select_kernel_kind::<f64>(&K::GEOMETRY) }
    } else {
        const { select_kernel_kind::<u8>(&K::GEOMETRY) }
    };
    matches!(kind, KernelKind::Shared)
}

/// Writes every element of `origins.out`, unless the elements' arithmetic panics.
///
/// # Safety
/// The arguments describe a valid product, and `geometry` matches `K` except as
/// [`supports_row_folding`] allows.
#[inline(always)]
pub(crate) unsafe fn multiply<T: Semiring, K: KnownGeometry>(
    geometry: &Geometry,
    origins: Origins<T>,
) {
    let kernel: Kernel<T> = const {
        match () {
            #[cfg(feature = "half")]
            () if may_be_same_type::<T, half::f16>() => multiply_if_half::<T, K>,
            () if !BARE_METAL && may_be_same_type::<T, f32>() => multiply_if_float::<T, f32, K>,
            () if !BARE_METAL && may_be_same_type::<T, f64>() => multiply_if_float::<T, f64, K>,
            () => select_generic_kernel::<T, K>(),
        }
    };
    // SAFETY: each kernel has the same preconditions as this function.
    unsafe { kernel(geometry, origins) }
}

/// # Safety
/// As for [`multiply`].
#[inline(always)]
unsafe fn multiply_if_float<T: Semiring, F: FloatElement, K: KnownGeometry>(
    geometry: &Geometry,
    origins: Origins<T>,
) {
    // SAFETY: `origins` is cast only if `T` is `F`, so the product remains valid.
    unsafe {
        if is_same_type::<T, F>() {
            (const { select_float_kernel::<F, K>() })(geometry, origins.cast());
        } else {
            (const { select_generic_kernel::<T, K>() })(geometry, origins);
        }
    }
}

/// # Safety
/// As for [`multiply`].
#[cfg(feature = "half")]
#[inline(always)]
unsafe fn multiply_if_half<T: Semiring, K: KnownGeometry>(
    geometry: &Geometry,
    origins: Origins<T>,
) {
    use crate::element::type_equality::match_type;
    use crate::element::{Cast, cast};

    #[inline(never)]
    unsafe fn multiply_as_f32<H: Cast>(geometry: &Geometry, origins: Origins<H>) {
        simd::run_vectorized(
            #[inline(always)]
            // SAFETY: the product is valid.
            || unsafe { generic::multiply(geometry, origins, cast::<H, f32>, cast::<f32, H>) },
        );
    }
    // SAFETY: `origins` is cast only if `T` is `H`, so the product remains valid.
    unsafe {
        match_type!(
            T,
            [half::f16, half::bf16] as H,
            |_| multiply_as_f32::<H>(geometry, origins.cast()),
            (const { select_generic_kernel::<T, K>() })(geometry, origins)
        )
    }
}

/// Returns the kernel that uses only the `+` and `*` of `T`. It applies the size thresholds of integers.
const fn select_generic_kernel<T: Semiring, K: KnownGeometry>() -> Kernel<T> {
    match select_kernel_kind::<u8>(&K::GEOMETRY) {
        _ if BARE_METAL => naive::multiply_bare_metal::<T, K>,
        _ if size_of::<T>() > MAX_GENERIC_ELEMENT_BYTES => naive::multiply,
        KernelKind::Naive => naive::multiply,
        KernelKind::Unrolled => naive::multiply_unrolled,
        _ => multiply_shared,
    }
}

/// # Safety
/// The arguments describe a valid product, and `T` is neither `f32` nor `f64`.
#[inline(never)]
unsafe fn multiply_shared<T: Semiring>(geometry: &Geometry, origins: Origins<T>) {
    // This function is instantiated for floats too. The assertion makes the rest of it dead code for them.
    assert!(!is_float::<T>());
    // SAFETY: the product is valid, and the naive kernel handles every product with an extent of 0. An
    // integer wraps like the unsigned integer of the same size.
    unsafe {
        if geometry.volume() <= MAX_UNPLANNED_VOLUME {
            return naive::multiply(geometry, origins);
        }
        if is_integer::<T>() {
            // The vector kernels wrap, since one lane may overflow even if the running total fits. The naive
            // kernel adds in order, so it panics only on a true overflow.
            return match const { select_wrapping_kernel::<T>() } {
                Some(kernel) => kernel(geometry, origins.cast()),
                None => naive::multiply(geometry, origins),
            };
        }
        // If `T` may be a primitive number, this code may be unreachable, so it is not compiled for each
        // instruction set.
        let kernel: Kernel<T> = const {
            if cfg!(debug_assertions) || select_wrapping_kernel::<T>().is_some() {
                multiply_generic
            } else {
                multiply_generic_vectorized
            }
        };
        kernel(geometry, origins);
    }
}

/// # Safety
/// The arguments describe a valid product.
#[inline(always)]
unsafe fn multiply_generic<T: Semiring>(geometry: &Geometry, origins: Origins<T>) {
    // SAFETY: the product is valid.
    unsafe { generic::multiply(geometry, origins, |element| element, |sum| sum) }
}

/// # Safety
/// The arguments describe a valid product.
#[inline(always)]
unsafe fn multiply_generic_vectorized<T: Semiring>(geometry: &Geometry, origins: Origins<T>) {
    simd::run_vectorized(
        #[inline(always)]
        // SAFETY: the product is valid.
        || unsafe { multiply_generic(geometry, origins) },
    );
}

/// Returns the kernel of the unsigned integer type that `T` may be, or `None` with debug assertions. The
/// kernel requires a valid product of integers of that size, with more than [`MAX_UNPLANNED_VOLUME`]
/// multiplications.
const fn select_wrapping_kernel<T>() -> Option<Kernel<()>> {
    #[inline(always)]
    unsafe fn multiply_as<U: Primitive>(geometry: &Geometry, origins: Origins<()>) {
        // SAFETY: the product is valid, and any integer of this size is a `U`.
        unsafe { runtime::multiply::<U>(geometry, origins.cast()) }
    }
    // A constant cannot distinguish `f32` from `u32`, so every float product references one of the next two
    // functions. They are not generic, so they are compiled with the library instead of with each calling crate.
    #[cfg_attr(any(debug_assertions, target_os = "none"), inline)]
    #[cfg_attr(not(any(debug_assertions, target_os = "none")), inline(never))]
    unsafe fn multiply_as_u32(geometry: &Geometry, origins: Origins<()>) {
        // SAFETY: `multiply_as` has the same preconditions as this function.
        unsafe { multiply_as::<u32>(geometry, origins) }
    }
    #[cfg_attr(any(debug_assertions, target_os = "none"), inline)]
    #[cfg_attr(not(any(debug_assertions, target_os = "none")), inline(never))]
    unsafe fn multiply_as_u64(geometry: &Geometry, origins: Origins<()>) {
        // SAFETY: `multiply_as` has the same preconditions as this function.
        unsafe { multiply_as::<u64>(geometry, origins) }
    }
    match () {
        () if cfg!(debug_assertions) => None,
        () if may_be_same_type::<T, u8>() => Some(multiply_as::<u8>),
        () if may_be_same_type::<T, u16>() => Some(multiply_as::<u16>),
        () if may_be_same_type::<T, u32>() => Some(multiply_as_u32),
        () if may_be_same_type::<T, u64>() => Some(multiply_as_u64),
        () if may_be_same_type::<T, u128>() => Some(multiply_as::<u128>),
        () => None,
    }
}
