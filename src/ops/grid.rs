//! Grids of coordinates.

use rankwise_macros::with_try_variant;

use super::vector::{Vector, vector_len};
use crate::error::{Error, const_try, or_panic, require};
use crate::marker::RowMajor;
use crate::storage::{OwnedTensor, PairPlacement, TensorArg, fits_inline};
use crate::tensor::Transform;

type Len<X> = <<X as TensorArg>::Shape as Vector>::Len;
/// The grid over the vectors `X` and `Y`, with the elements of `V`, which is one of them.
type Mesh<V, X, Y> =
    OwnedTensor<<V as TensorArg>::Elem, (Len<Y>, Len<X>), RowMajor, PairPlacement<X, Y>>;
type Grids<X, Y> = (Mesh<X, X, Y>, Mesh<Y, X, Y>);

/// The `x` and the `y` of each point of a grid. As in NumPy and in an image, `x` runs along the
/// rows and `y` down the columns, so both results have the shape `[y.len(), x.len()]`.
///
/// Arithmetic needs no copies, for any number of axes: `&x + y.insert_axis(Axis::<1>)` broadcasts.
///
/// # Panics
/// If a dynamic rank is not 1.
///
/// ```
/// use rankwise::prelude::*;
///
/// let (x, y) = meshgrid(&tensor![1, 2, 3], &tensor![7, 8]);
/// assert_eq!(x, tensor![[1, 2, 3], [1, 2, 3]]);
/// assert_eq!(y, tensor![[7, 7, 7], [8, 8, 8]]);
/// ```
#[with_try_variant]
#[inline]
#[track_caller]
pub fn meshgrid<X, Y>(x: X, y: Y) -> Grids<X, Y>
where
    X: TensorArg<Elem: Clone, Shape: Vector>,
    Y: TensorArg<Elem: Clone, Shape: Vector>,
{
    const { require(check_grids_fit_inline::<X, Y>()) };
    or_panic(meshgrid_impl(x, y))
}

#[inline]
fn meshgrid_impl<X, Y>(x: X, y: Y) -> Result<Grids<X, Y>, Error>
where
    X: TensorArg<Elem: Clone, Shape: Vector>,
    Y: TensorArg<Elem: Clone, Shape: Vector>,
{
    let (x, y) = (x.tensor(), y.tensor());
    let (columns, rows) = (vector_len(&x.shape())?, vector_len(&y.shape())?);
    let x_grid = x.try_broadcast_with::<(Len<Y>, Len<X>)>([rows, columns])?;
    let transposed_y_grid = y.try_broadcast_with::<(Len<X>, Len<Y>)>([columns, rows])?;
    Ok((
        x_grid.clone_to_owned()?,
        transposed_y_grid.transpose().clone_to_owned()?,
    ))
}

const fn check_grids_fit_inline<X: TensorArg<Shape: Vector>, Y: TensorArg<Shape: Vector>>()
-> Result<(), Error> {
    const_try!(fits_inline::<X::Elem, (Len<Y>, Len<X>), PairPlacement<X, Y>>());
    fits_inline::<Y::Elem, (Len<Y>, Len<X>), PairPlacement<X, Y>>()
}
