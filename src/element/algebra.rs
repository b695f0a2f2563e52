//! The unsealed traits, which allow other crates' number types in sums, products and solvers.
//!
//! Their impls are arbitrary safe code, so `unsafe` code must not rely on their behavior.

use core::ops::{Div, Mul, Neg, Sub};

use num_traits::{Float, One, Zero};

/// An element that can be added and multiplied: the bound of [`sum`](crate::TensorBase::sum),
/// [`matmul`](crate::TensorBase::matmul), [`dot`](crate::TensorBase::dot) and [`einsum!`](crate::einsum!).
///
/// Every `Copy` type with `+`, `*` and [`num_traits::Zero`] implements it through a blanket impl. Terms are
/// added in any order. A primitive number still uses its SIMD kernels under this bound.
///
/// ```
/// use core::num::Wrapping;
/// use rankwise::{Semiring, prelude::*};
///
/// fn energy<T: Semiring, const N: usize>(x: &Tensor1<T, N>) -> T {
///     x.dot(x)
/// }
/// assert_eq!(energy(&tensor![3.0, 4.0]), 25.0);
/// assert_eq!(energy(&tensor![Wrapping(16u8), Wrapping(3)]), Wrapping(9));
/// ```
#[diagnostic::on_unimplemented(
    message = "elements of type `{Self}` cannot be added and multiplied",
    note = "they need `Copy`, `Add`, `Mul` and `num_traits::Zero`; convert others with `cast` or `map`",
    note = "in generic code, ask for `T: Number`, `T: Float` or `T: Semiring`"
)]
pub trait Semiring: Copy + Zero + Mul<Output = Self> {}

#[diagnostic::do_not_recommend]
impl<T: Copy + Zero + Mul<Output = T>> Semiring for T {}

/// An element that can be pivoted on: the bound of [`solve`](crate::TensorBase::solve) and
/// [`inverse`](crate::TensorBase::inverse).
///
/// It is implemented for `f32`, `f64` and the numbers of the features `num-complex`, `half`, `fixed` and
/// `num-dual`, but not for integers, since their division truncates. For your own type, define the magnitude
/// of a value in `pivot_size`. Items that a later version adds will have defaults.
///
/// ```
/// # use core::ops::*;
/// # #[derive(Clone, Copy)]
/// # struct Dual { value: f64, slope: f64 }
/// # macro_rules! operator { ($name:ident $method:ident |$a:ident, $b:ident| $slope:expr) => {
/// #     impl $name for Dual {
/// #         type Output = Self;
/// #         fn $method(self, $b: Self) -> Self { let $a = self; Dual { value: $a.value.$method($b.value), slope: $slope } }
/// #     }
/// # } }
/// # operator!(Add add |a, b| a.slope + b.slope);
/// # operator!(Sub sub |a, b| a.slope - b.slope);
/// # operator!(Mul mul |a, b| a.slope * b.value + a.value * b.slope);
/// # operator!(Div div |a, b| (a.slope - a.value / b.value * b.slope) / b.value);
/// # impl Neg for Dual { type Output = Self; fn neg(self) -> Self { Dual { value: -self.value, slope: -self.slope } } }
/// # impl num_traits::Zero for Dual {
/// #     fn zero() -> Self { Dual { value: 0.0, slope: 0.0 } }
/// #     fn is_zero(&self) -> bool { self.value == 0.0 && self.slope == 0.0 }
/// # }
/// # impl num_traits::One for Dual { fn one() -> Self { Dual { value: 1.0, slope: 0.0 } } }
/// impl rankwise::Field for Dual {
///     type PivotSize = f64;
///
///     fn pivot_size(self) -> f64 {
///         self.value.abs()
///     }
/// }
/// ```
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not `f32` or `f64`, or another number that can be pivoted on",
    note = "convert integers with `cast::<f32>()`; in generic code, ask for `T: Float` or `T: Field`",
    note = "turn on `num-complex`, `half`, `fixed` or `num-dual` for their numbers, or implement `Field` for your own"
)]
pub trait Field:
    Semiring + One + Sub<Output = Self> + Div<Output = Self> + Neg<Output = Self>
{
    /// The [`num_traits::Float`] that sizes are compared in, usually `f32` or `f64`.
    type PivotSize: Float;

    /// Returns the magnitude of `self`, within a small factor. Elimination pivots on the element with the
    /// largest magnitude. The result is NaN or infinite if `self` is not finite.
    fn pivot_size(self) -> Self::PivotSize;

    /// Returns the maximum rounding error of a result of magnitude `size`. A pivot that is no larger than its
    /// rounding errors is treated as zero. Return 0 for exact arithmetic.
    #[inline(always)]
    fn rounding_error_at(size: Self::PivotSize) -> Self::PivotSize {
        size * Float::epsilon()
    }

    /// Returns `self / pivot`. Override it if `/` can overflow internally for a representable quotient.
    #[inline(always)]
    fn over_pivot(self, pivot: Self) -> Self {
        self / pivot
    }
}

macro_rules! impl_field_for_floats {
    ($($float:ty),+) => {$(
        #[diagnostic::do_not_recommend]
        impl Field for $float {
            type PivotSize = Self;

            #[inline(always)]
            fn pivot_size(self) -> Self {
                Float::abs(self)
            }
        }
    )+};
}
impl_field_for_floats!(f32, f64);

#[cfg(feature = "half")]
macro_rules! impl_field_for_half_floats {
    ($($half:ty),+) => {$(
        #[diagnostic::do_not_recommend]
        impl Field for $half {
            type PivotSize = f32;

            #[inline(always)]
            fn pivot_size(self) -> f32 {
                super::cast::<Self, f32>(self).abs()
            }

            #[inline(always)]
            fn rounding_error_at(size: f32) -> f32 {
                size * const { Self::EPSILON.to_f32_const() }
            }
        }
    )+};
}
#[cfg(feature = "half")]
impl_field_for_half_floats!(half::f16, half::bf16);

#[cfg(feature = "num-complex")]
#[diagnostic::do_not_recommend]
impl<T: Field + num_traits::Num> Field for num_complex::Complex<T> {
    type PivotSize = T::PivotSize;

    /// Returns the sum of the parts' magnitudes, as in LAPACK, which avoids a square root.
    #[inline(always)]
    fn pivot_size(self) -> T::PivotSize {
        self.re.pivot_size() + self.im.pivot_size()
    }

    #[inline(always)]
    fn rounding_error_at(size: T::PivotSize) -> T::PivotSize {
        T::rounding_error_at(size)
    }

    /// Divides without squaring either part of `pivot`.
    #[inline]
    fn over_pivot(self, pivot: Self) -> Self {
        use super::division::{divide_by_smith, try_divide_complex};
        try_divide_complex(&self, &pivot).unwrap_or_else(|| divide_by_smith(self, pivot))
    }
}
