//! Type-level and runtime checks that a shape is a vector.

use crate::error::Arg::List;
use crate::error::{Error, bail};
use crate::shape::{Dim, Dyn, DynRank, Shape};

/// Shapes that have, or may have, one axis.
#[diagnostic::on_unimplemented(
    message = "shape `{Self}` is not a vector",
    label = "needs exactly one axis",
    note = "select a vector with `index_axis` or `slice`, or make it one with `reshape`"
)]
pub trait Vector: Shape {
    /// The extent of the axis.
    type Len: Dim;
    /// The shape of a matrix with such a diagonal.
    type Square: Shape;
}

#[diagnostic::do_not_recommend]
impl<Len: Dim> Vector for (Len,) {
    type Len = Len;
    type Square = (Len, Len);
}

#[diagnostic::do_not_recommend]
impl Vector for DynRank {
    type Len = Dyn;
    type Square = Self;
}

/// The length of a vector.
#[inline(always)]
pub(super) fn vector_len(shape: &impl Vector) -> Result<usize, Error> {
    shape.with_dims(|dims| match *dims {
        [len] => Ok(len),
        _ => bail!(ShapeMismatch, "shape {} is not a vector", List(dims)),
    })
}
