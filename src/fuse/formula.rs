//! A term with the type of its result, and the functions that evaluate one.

use core::marker::PhantomData;

use crate::error::{self, Error, require};
use crate::exec::formula::{self, Apply, Current, HasOperandCount, Pair, Schedule, Term, Updates};
use crate::marker::{Auto, Layout, MemoryOrder, Placement};
use crate::shape::{AssignFrom, Broadcast, Shape};
use crate::storage::{BuildResult, ViewMut, fits_inline};

/// The term `K`, which represents a tensor of `T` with the shape `S`.
///
/// Results computed from it have the order `O` and the placement `P`. On the right of an operator, it
/// requests the placement `Q`.
pub struct Formula<T, K, S, O, P, Q>(pub(crate) K, PhantomData<(T, S, O, P, Q)>);

impl<T, K, S, O, P, Q> Formula<T, K, S, O, P, Q> {
    #[inline(always)]
    pub(crate) fn new(term: K) -> Self {
        Self(term, PhantomData)
    }
}

/// A formula that represents a new tensor, allocated with the placement `P`.
pub type UnaryFormula<T, K, S, O, P> =
    Formula<T, K, S, O, ResultPlacement<P, S>, ResultPlacement<P, S>>;
type ResultPlacement<P, S> = <P as Placement>::For<<S as Shape>::Runtime>;

/// The term `K`, computed from a formula with `S`, `O` and `P` and from the [`Argument`] `R`.
pub type BinaryFormula<U, K, T, S, O, P, R> = UnaryFormula<
    U,
    K,
    <S as Broadcast<<R as Argument<T>>::Shape>>::Output,
    O,
    <<R as Argument<T>>::Placement as Placement>::Or<P>,
>;

/// A formula or a scalar, of the element type `T`.
#[diagnostic::on_unimplemented(
    message = "this is not a tensor of `{T}`, or a scalar of that type",
    label = "both sides need the same element type",
    note = "convert elements with `cast::<{T}>()`, and in generic code write a constant as `T::cast_from(2)`"
)]
pub trait Argument<T> {
    type Term: Term<Elem = T>;
    type Shape: Shape;
    type Placement: Placement;

    fn into_term(self) -> Self::Term;
}

#[diagnostic::do_not_recommend]
impl<T, K: Term<Elem = T>, S: Shape, O, P, Q: Placement> Argument<T> for Formula<T, K, S, O, P, Q> {
    type Term = K;
    type Shape = S;
    type Placement = Q;

    #[inline(always)]
    fn into_term(self) -> K {
        self.0
    }
}

impl<T, K: Term<Elem = T>, S: Shape, O: MemoryOrder, P: Placement, Q> Formula<T, K, S, O, P, Q> {
    /// Returns the receiver of a method that a scalar may have too.
    #[inline(always)]
    pub fn into_receiver(self) -> Self {
        self
    }

    /// Returns the formula for `&self`.
    #[inline(always)]
    pub fn into_borrowed(self) -> Formula<T, K, S, O, P, Auto> {
        Formula::new(self.0)
    }

    /// Returns a formula that reads the destination without borrowing it. The argument is a block of
    /// compile-time checks.
    #[inline(always)]
    pub fn into_destination(self, (): ()) -> Formula<T, Current<T>, S, O, P, Q> {
        Formula::new(Current(PhantomData))
    }

    /// Applies a unary operator.
    #[inline(always)]
    pub fn apply<U, F: Fn(T) -> U>(self, function: F) -> UnaryFormula<U, Apply<K, F>, S, O, P> {
        Formula::new(Apply(self.0, function))
    }

    /// Applies a binary operator.
    #[inline(always)]
    pub fn combine<R: Argument<T>, U, F: Fn(T, T) -> U>(
        self,
        right: R,
        operator: F,
    ) -> BinaryFormula<U, Pair<K, R::Term, F>, T, S, O, P, R>
    where
        S: Broadcast<R::Shape>,
    {
        Formula::new(Pair(self.0, right.into_term(), operator))
    }

    #[inline(always)]
    pub fn evaluate<const N: usize, X: Schedule<K>>(self, _: X) -> BuildResult<T, S, P, O>
    where
        K: HasOperandCount<N>,
    {
        const { require(fits_inline::<T, S, P>()) };
        formula::evaluate::<N, X, K, S, O, P>(self.0)
    }
}

/// `destination = source`.
#[inline(always)]
pub fn write<const N: usize, T, R, S, L: Layout, P: Placement, X: Schedule<R::Term>>(
    source: R,
    mut destination: ViewMut<'_, T, S, L, P>,
    _: X,
) -> Result<(), Error>
where
    R: Argument<T, Term: HasOperandCount<N> + Updates<T>>,
    S: Shape + AssignFrom<R::Shape>,
{
    formula::write::<N, X, T, _, S, L>(source.into_term(), &mut destination)
}

/// `destination = operator(destination, source)`.
#[inline(always)]
pub fn update<const N: usize, T: Clone, R, S, L: Layout, P: Placement, F: Fn(T, T) -> T, X>(
    source: R,
    mut destination: ViewMut<'_, T, S, L, P>,
    operator: F,
    _: X,
) -> Result<(), Error>
where
    R: Argument<T>,
    S: Shape + AssignFrom<R::Shape>,
    Pair<Current<T>, R::Term, F>: HasOperandCount<N, Elem = T> + Updates<T>,
    X: Schedule<Pair<Current<T>, R::Term, F>>,
{
    let term = Pair(Current(PhantomData), source.into_term(), operator);
    formula::write::<N, X, T, _, S, L>(term, &mut destination)
}

#[inline(always)]
#[track_caller]
pub fn or_panic<T>(result: Result<T, Error>) -> T {
    error::or_panic(result)
}

/// An error that expects this type means that an operand is spelled like the destination, but is
/// another variable.
pub struct DestinationMarker;
