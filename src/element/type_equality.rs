//! Detects a built-in number type in generic code by its `TypeId`, without trusting an unsealed trait.

use core::any::TypeId;
use core::marker::PhantomData;
use core::mem::transmute_copy;

use super::Cast;

/// Returns whether `T` and `U` have the same size and alignment, a compile-time precondition for type
/// equality. Code that this guards in an `if const` is compiled only if it is true.
pub(crate) const fn may_be_same_type<T, U>() -> bool {
    size_of::<T>() == size_of::<U>() && align_of::<T>() == align_of::<U>()
}

/// Proof that `T` is the built-in number `U`.
pub(crate) struct TypeEq<T, U>(PhantomData<(T, U)>);

impl<T, U> Clone for TypeEq<T, U> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T, U> Copy for TypeEq<T, U> {}

impl<T, U: Cast + 'static> TypeEq<T, U> {
    /// Returns `Some` if `T` is `U`. Optimized builds fold the result to a constant.
    #[inline]
    pub fn new() -> Option<Self> {
        if const { may_be_same_type::<T, U>() } && typeid::of::<T>() == TypeId::of::<U>() {
            Some(Self(PhantomData))
        } else {
            None
        }
    }

    #[inline(always)]
    pub fn to_concrete(self, value: T) -> U {
        // SAFETY: `self` proves that `T` is `U`. `typeid` ignores lifetimes, but no `Cast` type has any.
        unsafe { transmute_copy(&value) }
    }

    #[inline(always)]
    pub fn as_concrete_mut(self, value: &mut T) -> &mut U {
        // SAFETY: `self` proves that `T` is `U`.
        unsafe { &mut *core::ptr::from_mut(value).cast() }
    }

    #[inline(always)]
    pub fn as_concrete_slice(self, values: &[T]) -> &[U] {
        // SAFETY: `self` proves that `T` is `U`.
        unsafe { core::slice::from_raw_parts(values.as_ptr().cast(), values.len()) }
    }

    #[inline(always)]
    pub fn as_concrete_slice_mut(self, values: &mut [T]) -> &mut [U] {
        // SAFETY: `self` proves that `T` is `U`.
        unsafe { core::slice::from_raw_parts_mut(values.as_mut_ptr().cast(), values.len()) }
    }

    #[inline(always)]
    pub fn to_generic(self, value: U) -> T {
        // SAFETY: `self` proves that `T` is `U`.
        unsafe { transmute_copy(&value) }
    }
}

#[inline(always)]
pub(crate) fn is_same_type<T: Copy, U: Cast + 'static>() -> bool {
    TypeEq::<T, U>::new().is_some()
}

/// Applies `operator` if `A`, `B` and `Output` are all `U`. Unlike [`TypeEq`], it does not require `Copy`.
#[cfg(feature = "num-complex")]
#[inline(always)]
pub(super) fn try_apply_as<U: Cast + 'static, A, B, Output>(
    left: &A,
    right: &B,
    operator: impl FnOnce(U, U) -> U,
) -> Option<Output> {
    let expected = TypeId::of::<U>();
    if typeid::of::<A>() != expected
        || typeid::of::<B>() != expected
        || typeid::of::<Output>() != expected
    {
        return None;
    }
    // SAFETY: all four types are `U`, which is `Copy`. `typeid` ignores lifetimes, but no `Cast` type has any.
    Some(unsafe { transmute_copy(&operator(transmute_copy(left), transmute_copy(right))) })
}

/// Evaluates `$then` for the first listed type that equals `$generic`, or else `$otherwise`. In `$then`,
/// `$concrete` is an alias of that type, and `$same` is bound to the [`TypeEq`] proof.
macro_rules! match_type {
    ($generic:ty, [$($number:ty),*] as $concrete:ident, |$same:pat_param| $then:expr, $otherwise:expr) => {
        'found: {
            // Only a lone `if const` skips compiling its branch.
            $(if const { $crate::element::type_equality::may_be_same_type::<$generic, $number>() } {
                if let Some($same) = $crate::element::type_equality::TypeEq::<$generic, $number>::new() {
                    #[allow(dead_code, reason = "not every use names it")]
                    type $concrete = $number;
                    let result = $then;
                    break 'found result;
                }
            })*
            $otherwise
        }
    };
}
pub(crate) use match_type;

/// As [`match_type`], with the primitive integers as the list of types.
macro_rules! match_integer_type {
    ($generic:ty as $($rest:tt)+) => {
        $crate::element::type_equality::match_type!(
            $generic, [i8, i16, i32, i64, i128, isize, u8, u16, u32, u64, u128, usize] as $($rest)+
        )
    };
}
pub(crate) use match_integer_type;

/// Returns whether `T` has the size and alignment of a primitive integer.
pub(crate) const fn may_be_integer<T>() -> bool {
    may_be_same_type::<T, u8>()
        || may_be_same_type::<T, u16>()
        || may_be_same_type::<T, u32>()
        || may_be_same_type::<T, u64>()
        || may_be_same_type::<T, u128>()
}

#[inline]
pub(crate) fn is_integer<T: Copy>() -> bool {
    match_integer_type!(T as U, |_| true, false)
}

#[inline]
pub(crate) fn is_float<T: Copy>() -> bool {
    is_same_type::<T, f32>() || is_same_type::<T, f64>()
}

/// Returns whether `T` is one of the 16-bit floats, whose sums are accumulated in `f32`.
#[inline]
#[cfg_attr(not(feature = "half"), expect(clippy::extra_unused_type_parameters))]
pub(crate) fn is_half<T: Copy>() -> bool {
    #[cfg(feature = "half")]
    return is_same_type::<T, half::f16>() || is_same_type::<T, half::bf16>();
    #[cfg(not(feature = "half"))]
    false
}
