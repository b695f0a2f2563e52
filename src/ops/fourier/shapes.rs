//! Which axes a Fourier transform accepts, and the output shape of a real transform.

use crate::sealed::SealedOver;
use crate::shape::arithmetic::{Addition, CeilingDivision, Compute, Subtraction};
use crate::shape::{Const, Dim, HasAxis, Reduce, Shape};

/// Shapes that have the axis, or each of the axes, `A`.
#[diagnostic::on_unimplemented(
    message = "shape `{Self}` does not have the axes `{A}`",
    label = "a number has to be below the rank, a name has to be on exactly one axis, and no axis is listed twice",
    note = "a shape that is a type parameter has only `Last`, and a `usize` needs a dynamic rank: call `into_dyn()` first"
)]
pub trait HasAxes<A>: Shape + SealedOver<A> {}

#[diagnostic::do_not_recommend]
impl<S: Reduce<A>, A> HasAxes<A> for S {}

/// Shapes whose axis `A`, of `n` real samples, gives `n / 2 + 1` frequencies.
#[diagnostic::on_unimplemented(
    message = "cannot infer the frequencies of shape `{Self}` along `{A}`",
    label = "needs that axis, with an extent that is not 0, generic or above 4096",
    note = "name the result with `rfft_into`, or give the length to `rfftfreq` as a `usize`"
)]
pub trait RfftAxis<A>: HasAxis<A> {
    /// The result's extent on that axis.
    type Bins: Dim;
}

// This order of steps keeps each operand within the table of extents.
#[diagnostic::do_not_recommend]
impl<S: HasAxis<A>, A, Last, Half, Bins: Dim> RfftAxis<A> for S
where
    S::Extent: Compute<Subtraction, Const<1>, Output = Last>,
    Last: Compute<CeilingDivision, Const<2>, Output = Half>,
    Half: Compute<Addition, Const<1>, Output = Bins>,
{
    type Bins = <S::Extent as Dim>::Resized<Bins>;
}
