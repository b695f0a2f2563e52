//! The constants and associated types that the kernels require of a primitive number.

use num_traits::{ConstOne, NumAssign};

use super::Semiring;
use super::accumulate::{Accumulator, TwoSum, WrapCountingSum};
use super::overflow::OverflowChecks;
use super::type_equality::match_type;
use crate::simd::{InstructionSet, Lane, Scalar, Vector};
use crate::target::BARE_METAL;

/// A primitive integer or float. As in [`Lane`], the item names avoid collisions with a user's traits.
pub trait Primitive: Lane + OverflowChecks + Default + NumAssign + ConstOne {
    #[doc(hidden)]
    const IDENTITY_OF_MAX: Self;
    #[doc(hidden)]
    const IDENTITY_OF_MIN: Self;
    /// The additive identity. For a float it is -0.0, whose addition the optimizer can eliminate.
    #[doc(hidden)]
    const IDENTITY_OF_SUM: Self;
    /// The smallest positive normal value, or 1 for an integer.
    #[doc(hidden)]
    const MIN_NORMAL_VALUE: Self;
    /// The widest vector of this type in the instruction set `I`.
    #[doc(hidden)]
    type RegisterOf<I: InstructionSet>: Vector<Element = Self>;
    /// The accumulator type for a long running sum.
    #[doc(hidden)]
    type RunningSum: Accumulator<Self>;

    #[doc(hidden)]
    fn from_element_count(count: usize) -> Self;
}

macro_rules! impl_primitive {
    ($($number:ty),+: $register:ty, $running:ty, [$lowest:expr, $highest:expr, $zero:expr, $min_normal:expr]) => {$(
        impl Primitive for $number {
            const IDENTITY_OF_MAX: Self = $lowest;
            const IDENTITY_OF_MIN: Self = $highest;
            const IDENTITY_OF_SUM: Self = $zero;
            const MIN_NORMAL_VALUE: Self = $min_normal;
            type RegisterOf<I: InstructionSet> = $register;
            type RunningSum = $running;

            #[inline(always)]
            fn from_element_count(count: usize) -> Self {
                count as _
            }
        }
    )+};
}
impl_primitive!(i8, i16, i32, i64, i128, isize, u8, u16, u32, u64, u128, usize: I::Integers<Self>, WrapCountingSum<Self>, [Self::MIN, Self::MAX, 0, 1]);
impl_primitive!(f32: I::F32, f64, [Self::NEG_INFINITY, Self::INFINITY, -0.0, Self::MIN_POSITIVE]);
impl_primitive!(f64: I::F64, TwoSum, [Self::NEG_INFINITY, Self::INFINITY, -0.0, Self::MIN_POSITIVE]);

/// Returns [`Primitive::IDENTITY_OF_SUM`] for `f32` and `f64`, and otherwise `T::zero()`.
#[inline]
pub(crate) fn identity_of_sum<T: Semiring>() -> T {
    match_type!(
        T,
        [f32, f64] as U,
        |same| same.to_generic(U::IDENTITY_OF_SUM),
        T::zero()
    )
}

/// Returns the initial value of a sum of products, which determines the sign of a zero result. It is +0.0, as
/// in NumPy, except on bare metal, where adding +0.0 would cost one instruction for each element.
#[inline(always)]
pub(crate) fn product_sum_initial_value<T: Semiring>() -> T {
    if BARE_METAL {
        identity_of_sum()
    } else {
        T::zero()
    }
}

/// Returns whether `value` is NaN, which is always false for an integer.
#[inline(always)]
pub(crate) fn is_nan<T: PartialOrd>(value: T) -> bool {
    PartialEq::ne(&value, &value)
}

/// Returns the maximum of `a` and `b`, or NaN if either is NaN.
#[inline(always)]
pub(crate) fn scalar_max<T: Lane>(a: T, b: T) -> T {
    Scalar(a).max(Scalar(b)).0
}

/// Returns the minimum of `a` and `b`, or NaN if either is NaN.
#[inline(always)]
pub(crate) fn scalar_min<T: Lane>(a: T, b: T) -> T {
    Scalar(a).min(Scalar(b)).0
}
