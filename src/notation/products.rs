//! Resolves the extents of a result's groups: as literals if the typenum table covers all the products, and
//! otherwise as [`Times`](crate::Times).
//!
//! Trait selection has no fallback impl. Method resolution, however, skips an impl whose bounds are not
//! satisfied, and continues through `Deref`.

use core::marker::PhantomData;
use core::ops::Deref;

use super::inference::Product;
use crate::shape::arithmetic::{Fold, Multiplication};
use crate::shape::symbolic::Symbolic;
use crate::shape::{AxisCons, Dim, FromAxisCons};

/// A placeholder for a product, with its factors listed both as `(((), A), B)` and as `(A, (B, ()))`.
pub struct Group<Nested, Cons>(PhantomData<(Nested, Cons)>);

/// A tuple of extents and [`Group`]s.
pub struct UnresolvedShape<S>(PhantomData<S>);

/// The `Deref` target of [`UnresolvedShape`], used if a product is outside the typenum table.
pub struct SymbolicFallback<S>(PhantomData<S>);

/// Wraps the shape that a pattern's bounds have inferred.
#[inline(always)]
#[must_use]
pub fn wrap_unresolved<S>(_: PhantomData<S>) -> UnresolvedShape<S> {
    UnresolvedShape(PhantomData)
}

type ResolvedShape<S, Mode> =
    <<<S as AxisCons>::Cons as ResolveGroups<Mode>>::Cons as FromAxisCons>::Shape;

impl<S: AxisCons<Cons: ResolveGroups<Multiplication, Cons: FromAxisCons>>> UnresolvedShape<S> {
    /// Returns the shape type, with each group as a literal or `Dyn`.
    #[inline(always)]
    #[must_use]
    pub fn resolve(&self) -> PhantomData<ResolvedShape<S, Multiplication>> {
        PhantomData
    }
}

impl<S> Deref for UnresolvedShape<S> {
    type Target = SymbolicFallback<S>;
    #[inline(always)]
    fn deref(&self) -> &SymbolicFallback<S> {
        &SymbolicFallback(PhantomData)
    }
}

impl<S> SymbolicFallback<S> {
    /// Returns the shape type, with each group as a `Times` or `Dyn`.
    #[inline(always)]
    #[must_use]
    pub fn resolve<R>(&self) -> PhantomData<R>
    where
        S: ResolveSymbolic<R>,
    {
        PhantomData
    }
}

#[diagnostic::on_unimplemented(
    message = "cannot infer the extent of a group in this pattern's result",
    label = "a factor is a type parameter, which may be `Dyn`",
    note = "take that extent as `const N: usize`, or use the `_into` form of this macro"
)]
pub trait ResolveSymbolic<R> {}

#[diagnostic::do_not_recommend]
impl<S, Extents: FromAxisCons<Shape = R>, R> ResolveSymbolic<R> for S where
    S: AxisCons<Cons: ResolveGroups<Symbolic<Multiplication>, Cons = Extents>>
{
}

/// Replaces each [`Group`] in a list with its product, computed by the operation `Mode`.
pub trait ResolveGroups<Mode> {
    type Cons;
}
impl<Mode> ResolveGroups<Mode> for () {
    type Cons = ();
}
impl<Mode, D: Dim, Rest: ResolveGroups<Mode>> ResolveGroups<Mode> for (D, Rest) {
    type Cons = (D, Rest::Cons);
}
impl<Nested: Product, Cons, Rest: ResolveGroups<Multiplication>> ResolveGroups<Multiplication>
    for (Group<Nested, Cons>, Rest)
{
    type Cons = (Nested::Output, Rest::Cons);
}
impl<Op, Nested, Cons: Fold<Symbolic<Op>>, Rest: ResolveGroups<Symbolic<Op>>>
    ResolveGroups<Symbolic<Op>> for (Group<Nested, Cons>, Rest)
{
    type Cons = (Cons::Output, Rest::Cons);
}
