//! The element types of numeric code.

use core::fmt::{Debug, Display, LowerExp};
use core::iter::{Product, Sum};
use core::panic::{RefUnwindSafe, UnwindSafe};

use num_traits::{ConstOne, ConstZero, FloatConst, NumAssign, NumCast};

use crate::element::{Cast, Field, Semiring, cast};
use crate::engine::reduce::HasMean;
use crate::simd::math::Elementary;

/// A primitive integer or float.
///
/// It provides the arithmetic operators, comparison, printing, [`cast`](crate::TensorBase::cast) and
/// the constants `T::ZERO` and `T::ONE`. The trait is sealed.
///
/// ```
/// use rankwise::prelude::*;
///
/// fn odd<T: Number, S: Shape>(x: &Tensor<T, S>) -> Tensor<T, S> {
///     x * T::cast_from(2) + T::ONE
/// }
/// assert_eq!(odd(&tensor![1, 2]), tensor![3, 5]);
/// assert_eq!(odd(&tensor![0.5]), tensor![2.0]);
/// ```
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a primitive integer or float",
    note = "of complex elements, take `abs()`, `re()` or `im()`; convert others with `cast` or `map`",
    note = "in generic code, ask for `T: Number` or `T: Float`"
)]
pub trait Number:
    Semiring
    + Cast
    + HasMean
    + NumAssign
    + NumCast
    + ConstZero
    + ConstOne
    + PartialOrd
    + Sum
    + Product
    + Default
    + Debug
    + Display
    + LowerExp
    + Send
    + Sync
    + Unpin
    + UnwindSafe
    + RefUnwindSafe
    + 'static
{
    /// No value is less: minus infinity, or an integer's `MIN`.
    const LOWEST: Self = Self::IDENTITY_OF_MAX;
    /// No value is greater: infinity, or an integer's `MAX`.
    const HIGHEST: Self = Self::IDENTITY_OF_MIN;

    /// Converts any number as `as` does. This is how generic code writes a constant or a count:
    /// `T::cast_from(1e-5)`, `T::cast_from(N)`.
    #[inline(always)]
    fn cast_from(value: impl Cast) -> Self {
        cast(value)
    }
}

/// `f32` or `f64`: the one bound that generic numeric code needs.
///
/// In addition to [`Number`], it provides the scalar functions of [`num_traits::Float`] and the
/// constants of [`num_traits::FloatConst`]. Without the `std` feature they come from libm.
///
/// ```
/// use rankwise::prelude::*;
///
/// fn scaled<T: Float, const N: usize>(x: &Tensor1<T, N>) -> Tensor1<T, N> {
///     -x / T::cast_from(N).sqrt() + T::cast_from(0.5)
/// }
/// assert_eq!(scaled(&tensor![1.0, 3.0, 5.0, 7.0]), tensor![0.0, -1.0, -2.0, -3.0]);
/// ```
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not `f32` or `f64`",
    note = "convert integers with `cast::<f32>()`; of complex elements, take `abs()`, `re()` or `im()`",
    note = "in generic code, ask for `T: Float`"
)]
pub trait Float:
    Number + Field<PivotSize = Self> + num_traits::Float + FloatConst + Elementary
{
}

macro_rules! impl_marker_trait {
    ($name:ident: $($number:ty),+) => {$(
        #[diagnostic::do_not_recommend]
        impl $name for $number {}
    )+};
}
impl_marker_trait!(Number: i8, i16, i32, i64, i128, isize, u8, u16, u32, u64, u128, usize, f32, f64);
impl_marker_trait!(Float: f32, f64);
