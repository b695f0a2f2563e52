//! The arithmetic and bit operators, between tensors, views and scalars.

use core::ops;

use super::binary::{
    BinaryOutput, CombinedPlacement, CombinedShape, combine_large, combine_reusing, map_reusing,
    update,
};
use super::map::MapOutput;
use crate::element::division::divide;
use crate::error::{Error, or_panic, require};
use crate::exec::CheckedZip;
use crate::marker::{Layout, MemoryOrder, Placement};
use crate::shape::{AssignFrom, Broadcast, Shape};
use crate::storage::{Owned, Storage, StorageMut, TensorBase, fits_inline};
use crate::tensor::Operand;

/// The function that an operator applies to a pair of elements.
macro_rules! element_operator {
    (Div div) => {
        divide
    };
    ($operator:ident $method:ident) => {
        ops::$operator::$method
    };
}

macro_rules! impl_tensor_lhs {
    ($operator:ident $method:ident, $($left:ty),+) => {$(
        impl<T, S, L: Layout, D: Storage<T>, R: Operand<T>> ops::$operator<R> for $left
        where
            T: Clone + ops::$operator<Output = T>,
            S: Shape + Broadcast<R::Shape>,
        {
            type Output = BinaryOutput<T, T, S, L, D, R>;

            #[inline]
            #[track_caller]
            fn $method(self, right: R) -> Self::Output {
                rankwise_macros::without_backtrace! { $method
                    const { require(fits_inline::<T, CombinedShape<T, S, R>, CombinedPlacement<T, D, R>>()) };
                }
                let operator = |a: &T, b: &T| element_operator!($operator $method)(a.clone(), b.clone());
                if const { Self::Output::LARGE } {
                    return combine_large(&self, &right, operator);
                }
                or_panic(combine_reusing(self, right, operator))
            }
        }
    )+};
}

/// Applies `operator` to `scalar` and each element of `right`. The hundreds of impls below share this body,
/// so that it is compiled once.
#[inline(always)]
#[track_caller]
fn apply_scalar_lhs<T: Copy, R: Operand<T>, O: MemoryOrder, P: Placement>(
    scalar: T,
    right: R,
    operator: impl Fn(T, T) -> T,
) -> TensorBase<T, R::Shape, O, Owned<T, R::Shape, P>> {
    if const { TensorBase::<T, R::Shape, O, Owned<T, R::Shape, P>>::LARGE } {
        return CheckedZip::single(right.operand())
            .map_large(move |(&element,)| operator(scalar, element));
    }
    or_panic(map_reusing(right, move |&element: &T| {
        operator(scalar, element)
    }))
}

// The orphan rule allows no impl for every `T` here.
macro_rules! impl_scalar_lhs {
    ($operator:ident $method:ident, [$($scalar:ty),+]) => {$(
        impl_scalar_lhs!($operator $method, $scalar, TensorBase<$scalar, S, L, D>, &TensorBase<$scalar, S, L, D>);
    )+};
    ($operator:ident $method:ident, $scalar:ty, $($right:ty),+) => {$(
        #[doc(hidden)]
        #[diagnostic::do_not_recommend]
        impl<S: Shape, L: Layout, D: Storage<$scalar>> ops::$operator<$right> for $scalar {
            type Output = MapOutput<$scalar, $scalar, S, L, D>;

            #[inline]
            #[track_caller]
            fn $method(self, right: $right) -> Self::Output {
                rankwise_macros::without_backtrace! { $method
                    const { require(fits_inline::<$scalar, S, D::Placement>()) };
                }
                apply_scalar_lhs::<$scalar, _, _, _>(self, right, element_operator!($operator $method))
            }
        }
    )+};
}

macro_rules! impl_binary_operators {
    ($scalars:tt $($symbol:literal $operator:ident $method:ident $fallible:ident, $assigning:ident $assign:ident $try_assign:ident;)+) => {
        $(
            impl_tensor_lhs!($operator $method, TensorBase<T, S, L, D>, &TensorBase<T, S, L, D>);
            impl_scalar_lhs!($operator $method, $scalars);

            impl<T, S, L: Layout, D: StorageMut<T>, R: Operand<T>> ops::$assigning<R> for TensorBase<T, S, L, D>
            where
                T: Clone + ops::$operator<Output = T>,
                S: Shape + AssignFrom<R::Shape>,
            {
                #[inline]
                #[track_caller]
                fn $assign(&mut self, right: R) {
                    or_panic(self.$try_assign(right));
                }
            }
        )+

        /// # Operators that return an error
        ///
        /// The operators broadcast, and panic if runtime extents do not.
        impl<T: Clone, S: Shape, L: Layout, D: Storage<T>> TensorBase<T, S, L, D> {$(
            #[doc = concat!("`self ", $symbol, " right`, but returns an error instead of panicking.")]
            #[inline]
            pub fn $fallible<R: Operand<T>>(&self, right: R) -> Result<BinaryOutput<T, T, S, L, D, R>, Error>
            where
                T: ops::$operator<Output = T>,
                S: Broadcast<R::Shape>,
            {
                rankwise_macros::without_backtrace! { $fallible
                    const { require(fits_inline::<T, CombinedShape<T, S, R>, CombinedPlacement<T, D, R>>()) };
                }
                combine_reusing(self, right, |a: &T, b: &T| element_operator!($operator $method)(a.clone(), b.clone()))
            }

            #[doc = concat!("`self ", $symbol, "= right`, but returns an error instead of panicking.")]
            #[inline]
            pub fn $try_assign<R: Operand<T>>(&mut self, right: R) -> Result<(), Error>
            where
                T: ops::$operator<Output = T>,
                S: AssignFrom<R::Shape>,
                D: StorageMut<T>,
            {
                update(self, &right, |a, b| *a = element_operator!($operator $method)(a.clone(), b.clone()))
            }
        )+}
    };
}

impl_binary_operators! {
    [i8, i16, i32, i64, i128, isize, u8, u16, u32, u64, u128, usize, f32, f64]
    "+" Add add try_add, AddAssign add_assign try_add_assign;
    "-" Sub sub try_sub, SubAssign sub_assign try_sub_assign;
    "*" Mul mul try_mul, MulAssign mul_assign try_mul_assign;
    "/" Div div try_div, DivAssign div_assign try_div_assign;
    "%" Rem rem try_rem, RemAssign rem_assign try_rem_assign;
}

#[cfg(any(feature = "half", feature = "num-complex"))]
macro_rules! impl_scalar_lhs_arithmetic {
    ($scalars:tt) => {
        impl_scalar_lhs!(Add add, $scalars);
        impl_scalar_lhs!(Sub sub, $scalars);
        impl_scalar_lhs!(Mul mul, $scalars);
        impl_scalar_lhs!(Div div, $scalars);
        impl_scalar_lhs!(Rem rem, $scalars);
    };
}
#[cfg(feature = "half")]
impl_scalar_lhs_arithmetic!([half::f16, half::bf16]);
#[cfg(feature = "num-complex")]
impl_scalar_lhs_arithmetic!([num_complex::Complex32, num_complex::Complex64]);

impl_binary_operators! {
    [bool, i8, i16, i32, i64, i128, isize, u8, u16, u32, u64, u128, usize]
    "&" BitAnd bitand try_bitand, BitAndAssign bitand_assign try_bitand_assign;
    "|" BitOr bitor try_bitor, BitOrAssign bitor_assign try_bitor_assign;
    "^" BitXor bitxor try_bitxor, BitXorAssign bitxor_assign try_bitxor_assign;
}

impl_binary_operators! {
    [i8, i16, i32, i64, i128, isize, u8, u16, u32, u64, u128, usize]
    "<<" Shl shl try_shl, ShlAssign shl_assign try_shl_assign;
    ">>" Shr shr try_shr, ShrAssign shr_assign try_shr_assign;
}

macro_rules! impl_unary_operator {
    ($operator:ident $method:ident, $($operand:ty),+) => {$(
        impl<T: Clone + ops::$operator<Output = T>, S: Shape, L: Layout, D: Storage<T>> ops::$operator for $operand {
            type Output = MapOutput<T, T, S, L, D>;

            #[inline]
            #[track_caller]
            fn $method(self) -> Self::Output {
                rankwise_macros::without_backtrace! { $method
                    const { require(fits_inline::<T, S, D::Placement>()) };
                }
                if const { Self::Output::LARGE } {
                    return CheckedZip::single(self.view()).map_large(|(element,)| element.clone().$method());
                }
                or_panic(map_reusing(self, |element: &T| element.clone().$method()))
            }
        }
    )+};
}
impl_unary_operator!(Neg neg, TensorBase<T, S, L, D>, &TensorBase<T, S, L, D>);
impl_unary_operator!(Not not, TensorBase<T, S, L, D>, &TensorBase<T, S, L, D>);
