//! Arithmetic on extents in the type system, through typenum.
//!
//! Literal operands are at most 4096, and results at most 8193. If either operand is `Dyn`, the result is
//! `Dyn`.

use core::ops::{Add, Div, Mul, Rem, Sub};

use typenum::{B0, B1, Quot, Sub1, Sum, UInt, UTerm};

use super::extent::{AtLeastTwo, Const, Dim, Dyn, One, Table, TableEntry, Zero};

/// Computes the extent `Self Op R`. The result is unnamed, even if the operands are named.
pub trait Compute<Op, R> {
    type Output: Dim;
}

/// Shorthand for [`Compute::Output`].
pub type Computed<A, Op, B> = <A as Compute<Op, B>>::Output;

/// The extent `D` normalized for arithmetic: its name is removed, and `Unit` becomes `Const<1>`.
pub type Operand<D> = <<D as Dim>::Unnamed as Dim>::Literal;

impl<A: Dim, Op, B: Dim> Compute<Op, B> for A
where
    Operand<A>: ComputeLiteral<Op, Operand<B>>,
{
    type Output = <Operand<A> as ComputeLiteral<Op, Operand<B>>>::Output;
}

/// A binary operation on the extents `A` and `B`, which [`Fold`] applies to a list.
pub trait Combine<A, B> {
    type Output: Dim;
}
impl<A: Compute<Self, B>, B> Combine<A, B> for Addition {
    type Output = A::Output;
}
impl<A: Compute<Self, B>, B> Combine<A, B> for Multiplication {
    type Output = A::Output;
}

/// The right fold of a non-empty list of extents with the operation `Op`.
pub trait Fold<Op> {
    type Output: Dim;
}
impl<Op, D: Dim> Fold<Op> for (D, ()) {
    type Output = D;
}
impl<Op: Combine<D, RestOutput>, D, E, Rest, RestOutput> Fold<Op> for (D, (E, Rest))
where
    (E, Rest): Fold<Op, Output = RestOutput>,
{
    type Output = Op::Output;
}

/// Shorthand for [`Fold::Output`].
pub type FoldOutput<Op, List> = <List as Fold<Op>>::Output;

pub trait ComputeLiteral<Op, R> {
    type Output: Dim;
}
impl<Op, R> ComputeLiteral<Op, R> for Dyn {
    type Output = Dyn;
}
impl<Op, const A: usize> ComputeLiteral<Op, Dyn> for Const<A> {
    type Output = Dyn;
}
impl<Op, const A: usize, const B: usize> ComputeLiteral<Op, Const<B>> for Const<A>
where
    Table: TableEntry<A, Row: ToNumber> + TableEntry<B, Row: ToNumber>,
    Op: Operator<Typenum<A>, Typenum<B>, Output: ToExtent<Extent: Dim>>,
{
    type Output = <Op::Output as ToExtent>::Extent;
}

/// An operation on two typenum numbers.
pub trait Operator<A, B> {
    type Output;
}

pub enum Addition {}
impl<A: Add<B>, B> Operator<A, B> for Addition {
    type Output = A::Output;
}

pub enum Multiplication {}
impl<A: Mul<B>, B> Operator<A, B> for Multiplication {
    type Output = A::Output;
}

/// Exact division. [`Operator`] is not implemented if the remainder is nonzero.
pub enum ExactDivision {}
impl<A: Div<B> + Rem<B, Output = UTerm>, B> Operator<A, B> for ExactDivision {
    type Output = Quot<A, B>;
}

/// Subtraction. [`Operator`] is not implemented if the result would be negative.
pub enum Subtraction {}
impl<A: Sub<B>, B> Operator<A, B> for Subtraction {
    type Output = A::Output;
}

/// The extent that remains after an axis is split at an index. For literals it equals [`Subtraction`].
pub enum SplitRemainder {}
impl<A: Sub<B>, B> Operator<A, B> for SplitRemainder {
    type Output = A::Output;
}

/// The minimum of two extents.
pub enum Minimum {}
impl<A: typenum::Min<B>, B> Operator<A, B> for Minimum {
    type Output = A::Output;
}

/// Division that rounds up.
pub enum CeilingDivision {}
impl<A: Add<B, Output: Sub<B1, Output: Div<B>>>, B> Operator<A, B> for CeilingDivision {
    type Output = Quot<Sub1<Sum<A, B>>, B>;
}

type Row<const N: usize> = <Table as TableEntry<N>>::Row;
type Typenum<const N: usize> = <Row<N> as ToNumber>::Number;

/// The extent of a row of the table, as a typenum number.
pub trait ToNumber {
    type Number;
}
impl ToNumber for Zero {
    type Number = UTerm;
}
impl ToNumber for One {
    type Number = UInt<UTerm, B1>;
}
impl<const HALF: usize, LowBit, const EVEN: usize, const ODD: usize> ToNumber
    for AtLeastTwo<HALF, LowBit, EVEN, ODD>
where
    Table: TableEntry<HALF, Row: ToNumber>,
{
    type Number = UInt<Typenum<HALF>, LowBit>;
}

/// Appends a low bit of 0 (`Even`) or 1 (`Odd`) to a literal extent or to its row of the table.
pub trait Double {
    type Even;
    type Odd;
}
impl<const N: usize> Double for Const<N>
where
    Table: TableEntry<N, Row: Double>,
{
    type Even = <Row<N> as Double>::Even;
    type Odd = <Row<N> as Double>::Odd;
}
impl Double for Zero {
    type Even = Const<0>;
    type Odd = Const<1>;
}
impl Double for One {
    type Even = Const<2>;
    type Odd = Const<3>;
}
impl<const HALF: usize, LowBit, const EVEN: usize, const ODD: usize> Double
    for AtLeastTwo<HALF, LowBit, EVEN, ODD>
{
    type Even = Const<EVEN>;
    type Odd = Const<ODD>;
}

pub trait ToExtent {
    type Extent;
}
impl ToExtent for UTerm {
    type Extent = Const<0>;
}
impl<High: ToExtent<Extent: Double>> ToExtent for UInt<High, B0> {
    type Extent = <High::Extent as Double>::Even;
}
impl<High: ToExtent<Extent: Double>> ToExtent for UInt<High, B1> {
    type Extent = <High::Extent as Double>::Odd;
}

#[cfg(test)]
mod tests {
    use super::*;

    fn compute_extent<const A: usize, Op, const B: usize>() -> usize
    where
        Const<A>: Compute<Op, Const<B>>,
    {
        Computed::<Const<A>, Op, Const<B>>::KNOWN
    }

    #[test]
    fn table_bounds_are_within_default_recursion_limit() {
        assert_eq!(compute_extent::<0, Addition, 0>(), 0);
        assert_eq!(compute_extent::<1, Addition, 1>(), 2);
        assert_eq!(compute_extent::<1, Addition, 2>(), 3);
        assert_eq!(compute_extent::<4096, Addition, 4096>(), 8192);
        assert_eq!(compute_extent::<2731, Multiplication, 3>(), 8193);
        assert_eq!(compute_extent::<4096, Subtraction, 4095>(), 1);
        assert_eq!(compute_extent::<4095, ExactDivision, 3>(), 1365);
        assert_eq!(compute_extent::<4096, CeilingDivision, 4095>(), 2);
    }
}
