//! The operands of a formula that are not tensors.

use super::formula::{Argument, Formula, UnaryFormula};
use crate::error::Error;
use crate::exec::formula::{Constant, Pair, Term};
use crate::marker::{Auto, Placement};
use crate::shape::Shape;

/// A value that is not a tensor. An operator on two of them is the values' own, and is evaluated eagerly.
pub struct Scalar<T>(pub(crate) T);

#[diagnostic::do_not_recommend]
impl<T: Clone> Argument<T> for Scalar<T> {
    type Term = Constant<T>;
    type Shape = ();
    type Placement = Auto;

    #[inline(always)]
    fn into_term(self) -> Constant<T> {
        Constant(self.0)
    }
}

/// The right operand of an operator whose left operand is a scalar `A`.
#[diagnostic::on_unimplemented(
    message = "this is not a tensor of `{A}`, or a scalar",
    label = "both sides need the same element type",
    note = "convert elements with `cast::<{A}>()`, and in generic code write a constant as `T::cast_from(2)`"
)]
pub trait ScalarRhs<A> {
    type Elem;
    type Output<U, F>;

    fn combine_with_scalar<U, F: Fn(A, Self::Elem) -> U>(
        self,
        scalar: A,
        operator: F,
    ) -> Self::Output<U, F>;
}

#[diagnostic::do_not_recommend]
impl<A, B> ScalarRhs<A> for Scalar<B> {
    type Elem = B;
    type Output<U, F> = Scalar<U>;

    #[inline(always)]
    fn combine_with_scalar<U, F: Fn(A, B) -> U>(self, scalar: A, operator: F) -> Scalar<U> {
        Scalar(operator(scalar, self.0))
    }
}

#[diagnostic::do_not_recommend]
impl<T, K: Term<Elem = T>, S: Shape, O, P: Placement, Q> ScalarRhs<T>
    for Formula<T, K, S, O, P, Q>
{
    type Elem = T;
    type Output<U, F> = UnaryFormula<U, Pair<Constant<T>, K, F>, S, O, P>;

    #[inline(always)]
    fn combine_with_scalar<U, F: Fn(T, T) -> U>(
        self,
        scalar: T,
        operator: F,
    ) -> Self::Output<U, F> {
        Formula::new(Pair(Constant(scalar), self.0, operator))
    }
}

/// The methods that the macro calls on both a [`Formula`] and a scalar.
impl<T> Scalar<T> {
    #[inline(always)]
    pub fn into_receiver(self) -> T {
        self.0
    }

    #[inline(always)]
    pub fn into_reducible<Z>(self, _: Z) -> T {
        self.0
    }

    #[inline(always)]
    pub fn into_borrowed(self) -> Self {
        self
    }

    #[inline(always)]
    pub fn apply<U>(self, function: impl Fn(T) -> U) -> Scalar<U> {
        Scalar(function(self.0))
    }

    #[inline(always)]
    pub fn combine<R: ScalarRhs<T>, U, F: Fn(T, R::Elem) -> U>(
        self,
        right: R,
        operator: F,
    ) -> R::Output<U, F> {
        right.combine_with_scalar(self.0, operator)
    }

    #[inline(always)]
    pub fn evaluate<X>(self, _: X) -> Result<T, Error> {
        Ok(self.0)
    }
}
