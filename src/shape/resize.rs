//! Type-level result shapes of splitting, padding or repeating one axis.
//!
//! Each impl takes its result as a type parameter. A failed projection would report the extent table instead
//! of the trait's message.

use super::arithmetic::{Addition, Compute, ExactDivision, Multiplication, SplitRemainder};
use super::axis_rules::HasAxis;
use super::extent::Dim;
use crate::sealed::{Sealed, SealedOver};

/// The extent `D` with the name of the axis `A` of the shape `S`.
type Renamed<S, A, D> = <<S as HasAxis<A>>::Extent as Dim>::Resized<D>;

/// Shapes whose axis `A` divides into `Count` equal parts.
#[diagnostic::on_unimplemented(
    message = "shape `{Self}` cannot be split along `{A}` into `{Count}` equal parts",
    label = "needs that axis, and one or more parts that divide its extent",
    note = "`chunks` allows a remainder",
    note = "to split an extent that is generic or above 4096, name the parts' size with `chunks_exact`, or the results with `split_into`"
)]
pub trait SplitEvenly<A, Count>: HasAxis<A> + SealedOver<Count> {
    /// Each part's extent on that axis.
    type Part: Dim;
}

#[diagnostic::do_not_recommend]
impl<S: HasAxis<A>, A, Count: Sealed, Part: Dim> SplitEvenly<A, Count> for S
where
    S::Extent: Compute<ExactDivision, Count, Output = Part>,
{
    type Part = Renamed<S, A, Part>;
}

/// Shapes whose axis `A` has at least `Position` positions.
#[diagnostic::on_unimplemented(
    message = "shape `{Self}` cannot be split along `{A}` at `{Position}`",
    label = "needs that axis, and a position that is at most its extent",
    note = "to split an extent that is generic or above 4096, give the position as a `usize`, or name the results with `split_into`"
)]
pub trait SplitAt<A, Position>: HasAxis<A> + SealedOver<Position> {
    /// The second part's extent on that axis.
    type Rest: Dim;
}

#[diagnostic::do_not_recommend]
impl<S: HasAxis<A>, A, Position: Sealed, Rest: Dim> SplitAt<A, Position> for S
where
    S::Extent: Compute<SplitRemainder, Position, Output = Rest>,
{
    type Rest = Renamed<S, A, Rest>;
}

/// Shapes whose axis `A` can grow by `Before` and `After` positions.
#[diagnostic::on_unimplemented(
    message = "cannot infer how shape `{Self}` is padded along `{A}`",
    label = "needs that axis, with an extent that is not generic or above 4096",
    note = "name the result with `pad_into`, whose destination may have an extent such as `Plus<N, 2>`"
)]
pub trait PadAxis<A, Before, After>: HasAxis<A> + SealedOver<Before> + SealedOver<After> {
    /// The result's extent on that axis.
    type Padded: Dim;
}

#[diagnostic::do_not_recommend]
impl<S: HasAxis<A>, A, Before: Sealed, After: Sealed, TotalPadding, Padded: Dim>
    PadAxis<A, Before, After> for S
where
    Before: Compute<Addition, After, Output = TotalPadding>,
    S::Extent: Compute<Addition, TotalPadding, Output = Padded>,
{
    type Padded = Renamed<S, A, Padded>;
}

/// Shapes whose axis `A` can be repeated `Count` times.
#[diagnostic::on_unimplemented(
    message = "cannot infer how shape `{Self}` is tiled `{Count}` times along `{A}`",
    label = "needs that axis, with extents that are not generic or above 4096",
    note = "name the result with `tile_into`, whose destination may have an extent such as `Times<2, N>`"
)]
pub trait TileAxis<A, Count>: HasAxis<A> + SealedOver<Count> {
    /// The result's extent on that axis.
    type Tiled: Dim;
}

#[diagnostic::do_not_recommend]
impl<S: HasAxis<A>, A, Count: Sealed, Tiled: Dim> TileAxis<A, Count> for S
where
    S::Extent: Compute<Multiplication, Count, Output = Tiled>,
{
    type Tiled = Renamed<S, A, Tiled>;
}
