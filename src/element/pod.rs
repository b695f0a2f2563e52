//! Which element types may be moved as bytes.

use core::any::TypeId;

/// Returns whether `T` is a known plain-old-data (POD) type: a built-in number, or a short array of them.
///
/// Such a type has no padding, pointers or interior mutability, is aligned to at most a cache line,
/// and its `clone` copies its bytes. Optimized builds fold the result to a constant.
#[inline(always)]
pub(crate) fn is_pod<T>() -> bool {
    !core::mem::needs_drop::<T>() && is_pod_type_id(typeid::of::<T>())
}

/// Returns whether `id` is in the list of POD types. Add a type here to enable the SIMD kernels for it.
#[cfg_attr(not(debug_assertions), inline(always))]
fn is_pod_type_id(id: TypeId) -> bool {
    macro_rules! matches_any_type {
        ($($number:ty),+) => { $(id == TypeId::of::<$number>())||+ };
    }
    #[cfg(feature = "half")]
    if matches_any_type!(half::f16, half::bf16) {
        return true;
    }
    #[cfg(feature = "num-complex")]
    if matches_any_type!(num_complex::Complex32, num_complex::Complex64) {
        return true;
    }
    matches_any_type!(
        f32, f64, u8, i8, u16, i16, u32, i32, u64, i64, u128, i128, usize, isize, bool, char
    ) || matches_any_type!(
        [u8; 2], [u8; 3], [u8; 4], [u16; 2], [u16; 3], [u16; 4], [i16; 2]
    ) || matches_any_type!([f32; 2], [f32; 3], [f32; 4], [f64; 2], [f64; 3], [f64; 4])
}
