//! Type-level broadcasting rules. `checks` implements the same rules for values.

use super::definition::{AssignFrom, Broadcast, DynRank, Shape};
use super::extent::{AssignDim, BroadcastDim, Dim, Unit};

rankwise_macros::broadcast_impls!();

#[diagnostic::do_not_recommend]
impl<R: Shape> Broadcast<R> for DynRank {
    type Output = Self;
}

#[diagnostic::do_not_recommend]
impl<R: Shape> AssignFrom<R> for DynRank {}
