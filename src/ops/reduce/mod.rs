//! Reductions over everything, one axis or several, and running sums.

mod cumsum;
mod fold;
mod formula;
mod methods;
pub(crate) mod statistics;

pub use methods::append_reduction_names;

use crate::marker::RowMajor;
use crate::shape::Reduce;
use crate::storage::{OwnedTensor, Storage};

/// The row-major tensor of `U` that results when a tensor of `T`, with shape `S` and storage `D`, is
/// reduced over the axes `A`.
pub type ReduceOutput<U, T, S, D, A> =
    OwnedTensor<U, <S as Reduce<A>>::Output, RowMajor, <D as Storage<T>>::Placement>;
