//! The arithmetic by which index notation infers the extents of groups.
//!
//! Lists are written `(((), A), B)`. If a list has a runtime extent, the result is `Dyn`, and the other
//! extents need no entry in the typenum table.

use crate::marker::{Flag, No, Yes};
use crate::sealed::Sealed;
use crate::shape::arithmetic::{Compute, Computed, ExactDivision, Multiplication};
use crate::shape::{AxisCons, Const, Dim, Dyn, Shape};

/// A value that is valid after `name =` in a pattern's arguments.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not the size of an axis",
    label = "needs a `usize`, or an extent such as `Const::<2>`"
)]
pub trait Size {
    /// The corresponding extent type.
    type Extent: Dim;
    /// Converts `self` to an extent.
    fn into_extent(self) -> Self::Extent;
}

#[diagnostic::do_not_recommend]
impl Size for usize {
    type Extent = Dyn;
    #[inline(always)]
    fn into_extent(self) -> Dyn {
        Dyn(self)
    }
}

#[diagnostic::do_not_recommend]
impl<D: Dim> Size for D {
    type Extent = D;
    #[inline(always)]
    fn into_extent(self) -> D {
        self
    }
}

/// Converts `value` to an extent.
#[inline(always)]
pub fn to_extent<Z: Size>(value: Z) -> Z::Extent {
    value.into_extent()
}

/// A list of extents.
pub trait Extents: Sealed + Copy {
    const COUNT: usize;
    /// The static value of each extent, or `UNKNOWN`, padded with zeros.
    const KNOWN: [usize; crate::MAX_RANK];
    type Runtime: Flag;
    /// Returns the extent at `position`, or 0 if `position` is out of bounds.
    fn get(self, position: usize) -> usize;
}

impl Extents for () {
    const COUNT: usize = 0;
    const KNOWN: [usize; crate::MAX_RANK] = [0; crate::MAX_RANK];
    type Runtime = No;
    #[inline(always)]
    fn get(self, _: usize) -> usize {
        0
    }
}

impl<Prefix: Extents, D: Dim> Extents for (Prefix, D) {
    const COUNT: usize = Prefix::COUNT + 1;
    const KNOWN: [usize; crate::MAX_RANK] = {
        let mut known = Prefix::KNOWN;
        known[Prefix::COUNT] = D::KNOWN;
        known
    };
    type Runtime = <D::Runtime as Flag>::Or<Prefix::Runtime>;
    #[inline(always)]
    fn get(self, position: usize) -> usize {
        if position == Prefix::COUNT {
            self.1.size()
        } else {
            self.0.get(position)
        }
    }
}

/// The product of a list of extents. `R` is unused: the macros give every rule one parameter.
pub trait Product<R = ()> {
    /// The product.
    type Output;
}
impl<List: Extents<Runtime: DynOrElse<Multiply<List>>>> Product for List {
    type Output = <List::Runtime as DynOrElse<Multiply<List>>>::Output;
}

/// The product of a shape's extents. `R` is unused, as for [`Product`].
pub trait ElementCount<R = ()> {
    /// The product.
    type Output;
}
impl<S: Shape<Runtime: DynOrElse<MultiplyCons<S::Cons>>> + AxisCons> ElementCount for S {
    type Output = <S::Runtime as DynOrElse<MultiplyCons<S::Cons>>>::Output;
}

/// `Self / R`, if the division is exact.
pub trait Quotient<R> {
    /// The quotient.
    type Output;
}
impl<A: Dim, R: Dim<Runtime: DynOrElse<Divide<A, R>>>> Quotient<R> for A {
    type Output = <R::Runtime as DynOrElse<Divide<A, R>>>::Output;
}

/// Evaluates to `Dyn` if the flag `Self` is set, and otherwise to the value of the formula `F`.
pub trait DynOrElse<F> {
    type Output;
}
impl<F> DynOrElse<F> for Yes {
    type Output = Dyn;
}
impl<F: Formula> DynOrElse<F> for No {
    type Output = F::Value;
}

pub trait Formula {
    type Value;
}

pub struct Divide<A, B>(A, B);
impl<A: Compute<ExactDivision, B>, B> Formula for Divide<A, B> {
    type Value = Computed<A, ExactDivision, B>;
}

pub struct Multiply<List>(List);
impl<A> Formula for Multiply<((), A)> {
    type Value = A;
}
impl<Prefix, A, B> Formula for Multiply<((Prefix, A), B)>
where
    Multiply<(Prefix, A)>: Formula<Value: Compute<Multiplication, B>>,
{
    type Value = Computed<<Multiply<(Prefix, A)> as Formula>::Value, Multiplication, B>;
}

/// As [`Multiply`], for the list of an [`AxisCons`].
pub struct MultiplyCons<List>(List);
impl Formula for MultiplyCons<()> {
    type Value = Const<1>;
}
impl<A> Formula for MultiplyCons<(A, ())> {
    type Value = A;
}
impl<A, B, Suffix> Formula for MultiplyCons<(A, (B, Suffix))>
where
    MultiplyCons<(B, Suffix)>: Formula<Value: Compute<Multiplication, A>>,
{
    type Value = Computed<<MultiplyCons<(B, Suffix)> as Formula>::Value, Multiplication, A>;
}
