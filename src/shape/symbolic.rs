//! Sums and products of static extents as types. They do not use the extent table, so they work in generic
//! code.

use core::marker::PhantomData;

use super::arithmetic::{
    Addition, CeilingDivision, Combine, Compute, ComputeLiteral, ExactDivision, Multiplication,
    Operand, SplitRemainder, Subtraction,
};
use super::extent::{AssignDim, BroadcastDim, Const, Dim, Dyn, Fixed, MatchDim, StaticDim, Unit};
use super::name::Nameless;
use crate::marker::{Flag, No, Yes};
use crate::sealed::Sealed;

/// The static extent `A + B`. [`block!`](crate::block) returns it, and [`shape!`](crate::shape!) expands
/// `Plus<N, 1>` to `Plus<Const<N>, Const<1>>`.
///
/// The compiler compares the type structurally, so `Plus<N, M>` is not `Plus<M, N>`. With literal operands it
/// is also compatible with the literal of equal value. `into_shape` converts between any two representations
/// of one size, and fails the build if the sizes differ.
///
/// ```
/// use rankwise::prelude::*;
///
/// fn homogeneous<const N: usize>(point: &Tensor1<f32, N>) -> Tensor<f32, shape![Plus<N, 1>]> {
///     block![point, &tensor![1.0]]
/// }
/// let point: Tensor1<f32, 3> = homogeneous(&tensor![4.0, 5.0]).into_shape();
/// assert_eq!(point, tensor![4.0, 5.0, 1.0]);
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Plus<A, B>(A, B);

/// The static extent `A * B`. [`merge_axes`](crate::Transform::merge_axes) returns it, and it behaves as
/// [`Plus`] does.
///
/// ```
/// use rankwise::prelude::*;
///
/// fn flat<const N: usize, const M: usize>(a: &Tensor2<u8, N, M>) -> Tensor<u8, shape![Times<N, M>]> {
///     a.merge_axes(axes![0, 1]).to_tensor()
/// }
/// assert_eq!(flat(&tensor![[1, 2], [3, 4]]), tensor![1, 2, 3, 4]);
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Times<A, B>(A, B);

/// Two consecutive arrays of elements. Both have the element's alignment and a size that is a multiple of
/// that alignment, so there is no padding.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct ArrayPair<First, Second>(First, Second);

/// The literal that a static extent equals, if all of its operands are literals within the table.
pub trait Evaluate {
    type Value: Dim;
}
impl<const N: usize> Evaluate for Const<N> {
    type Value = Self;
}
impl Evaluate for Unit {
    type Value = Const<1>;
}

/// An operation with a [`Plus`] or a [`Times`] for one of its operands.
pub trait SymbolicOperator<A, B> {
    type Output: Dim;
}
impl<A: StaticDim, B: StaticDim> SymbolicOperator<A, B> for Addition {
    type Output = Plus<A, B>;
}
impl<A: StaticDim, B: StaticDim> SymbolicOperator<A, B> for Multiplication {
    type Output = Times<A, B>;
}
impl<A, B: Dim> SymbolicOperator<Plus<A, B>, A> for SplitRemainder {
    type Output = B;
}
impl<A, B, R> SymbolicOperator<Times<A, B>, R> for SplitRemainder
where
    Subtraction: SymbolicOperator<Times<A, B>, R>,
{
    type Output = <Subtraction as SymbolicOperator<Times<A, B>, R>>::Output;
}

macro_rules! impl_literal_only_operators {
    ($($operator:ty),+) => {$(
        impl<A: Evaluate<Value: Compute<Self, B::Value>>, B: Evaluate> SymbolicOperator<A, B> for $operator {
            type Output = <A::Value as Compute<Self, B::Value>>::Output;
        }
    )+};
}
impl_literal_only_operators!(Subtraction, ExactDivision, CeilingDivision);

/// Each line is `[parameters] left: Rule<right> => result`, for the operands `A` and `B`.
macro_rules! impl_symbolic_rules {
    ($([$($generics:tt)*] $left:ty: $rule:ident<$right:ty> $(=> $output:ty)? $(, if $bounded:ty: $bound:path)?;)+) => {$(
        #[diagnostic::do_not_recommend]
        impl<A: StaticDim, B: StaticDim, $($generics)*> $rule<$right> for $left $(where $bounded: $bound)? {
            $(type Output = $output;)?
        }
    )+};
}

macro_rules! impl_symbolic_extents {
    ($($symbol:ident, $operator:ty, $checked:ident, $array:ty;)+) => {$(
        impl<A, B> Sealed for $symbol<A, B> {}
        impl<A: StaticDim, B: StaticDim> Fixed for $symbol<A, B> {}
        #[diagnostic::do_not_recommend]
        impl<A: StaticDim, B: StaticDim> StaticDim for $symbol<A, B> {}
        impl<A: StaticDim, B: StaticDim> Dim for $symbol<A, B> {
            const SIZE: Option<usize> =
                Some(A::KNOWN.$checked(B::KNOWN).expect("this extent is too large: the limit is isize::MAX"));
            type Runtime = No;
            type Literal = Self;
            type UnlessDyn<D: Dim> = D;
            type Array<T> = $array;
            type NameId = Nameless;
            type Unnamed = Self;
            type Resized<D: Dim> = D;

            #[inline(always)]
            fn size(self) -> usize {
                Self::KNOWN
            }
            #[inline(always)]
            fn from_size(_: usize) -> Self {
                Self::default()
            }
        }

        impl<A: Evaluate<Value: Compute<$operator, B::Value>>, B: Evaluate> Evaluate for $symbol<A, B> {
            type Value = <A::Value as Compute<$operator, B::Value>>::Output;
        }

        impl_symbolic_rules! {
            [] $symbol<A, B>: BroadcastDim<Self> => Self;
            [] $symbol<A, B>: BroadcastDim<Unit> => Self;
            [] $symbol<A, B>: BroadcastDim<Dyn> => Dyn;
            [const N: usize, V: BroadcastDim<Const<N>>] $symbol<A, B>: BroadcastDim<Const<N>> => V::Output,
                if Self: Evaluate<Value = V>;
            [const N: usize, V: BroadcastDim<Self>] Const<N>: BroadcastDim<$symbol<A, B>> => V::Output,
                if $symbol<A, B>: Evaluate<Value = V>;

            [] $symbol<A, B>: AssignDim<Self>;
            [] $symbol<A, B>: AssignDim<Unit>;
            [] $symbol<A, B>: AssignDim<Dyn>;
            [const N: usize] $symbol<A, B>: AssignDim<Const<N>>, if Self: Evaluate<Value: AssignDim<Const<N>>>;
            [const N: usize] Const<N>: AssignDim<$symbol<A, B>>, if $symbol<A, B>: Evaluate<Value = Self>;

            [] $symbol<A, B>: MatchDim<Self> => Self;
            [] $symbol<A, B>: MatchDim<Dyn> => Self;
            [const N: usize] $symbol<A, B>: MatchDim<Const<N>> => Const<N>, if Self: Evaluate<Value = Const<N>>;
            [const N: usize] Const<N>: MatchDim<$symbol<A, B>> => Self, if $symbol<A, B>: Evaluate<Value = Self>;
        }

        impl<Op, A, B> ComputeLiteral<Op, Dyn> for $symbol<A, B> {
            type Output = Dyn;
        }
        impl<Op: SymbolicOperator<Self, R>, A, B, R: Fixed> ComputeLiteral<Op, R> for $symbol<A, B> {
            type Output = Op::Output;
        }
        impl<Op: SymbolicOperator<Self, $symbol<A, B>>, A, B, const N: usize> ComputeLiteral<Op, $symbol<A, B>> for Const<N> {
            type Output = Op::Output;
        }
    )+};
}
impl_symbolic_extents! {
    Plus, Addition, checked_add, ArrayPair<A::Array<T>, B::Array<T>>;
    Times, Multiplication, checked_mul, A::Array<B::Array<T>>;
}

/// The operation `Op`, with a [`Plus`] or a [`Times`] as its result even if the operands are literals.
pub struct Symbolic<Op>(PhantomData<Op>);

type EitherRuntime<A, B> = <<A as Dim>::Runtime as Flag>::Or<<B as Dim>::Runtime>;

impl<Op, A: Dim, B: Dim> Combine<A, B> for Symbolic<Op>
where
    EitherRuntime<A, B>: UnlessRuntime<Op, Operand<A>, Operand<B>>,
{
    type Output = <EitherRuntime<A, B> as UnlessRuntime<Op, Operand<A>, Operand<B>>>::Output;
}

/// `Dyn` if the flag `Self` is set, and the symbolic extent `A Op B` otherwise.
pub trait UnlessRuntime<Op, A, B> {
    type Output: Dim;
}
impl<Op, A, B> UnlessRuntime<Op, A, B> for Yes {
    type Output = Dyn;
}
impl<Op: SymbolicOperator<A, B>, A, B> UnlessRuntime<Op, A, B> for No {
    type Output = Op::Output;
}
