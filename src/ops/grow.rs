//! Tensors that grow along a leading runtime extent, as a `Vec` does.

use alloc::vec::Vec;
use core::mem;

use rankwise_macros::with_try_variant;

use crate::error::Arg::{List, Number};
use crate::error::{Error, bail, const_try, or_panic, require, require_early};
use crate::layout::gather::ExtentConstraint;
use crate::limits::MAX_RANK;
use crate::marker::{Layout, Yes};
use crate::shape::checks::{check_rank, element_count, shape_from_dims};
use crate::shape::name::{check_same_names, return_on_name_mismatch};
use crate::shape::{Axis, Dim, HasAxis, Shape};
use crate::storage::{HeapBuffer, Storage, TensorArg, TensorBase};
use crate::tensor::{Operand, Tensor};

/// Shapes whose first extent is a runtime value.
#[diagnostic::on_unimplemented(
    message = "a tensor of shape `{Self}` cannot grow",
    label = "needs `Dyn` for the first extent",
    note = "convert it with `into_shape::<shape![Dyn, ...]>()`, or join tensors with `concat`"
)]
pub trait Growable: Shape {}

#[diagnostic::do_not_recommend]
impl<S: HasAxis<Axis<0>, Extent: Dim<Runtime = Yes>>> Growable for S {}

/// # Growing
impl<T, S: Shape> Tensor<T, S> {
    /// Adds `row` at the end of the first axis, in amortised constant time. A row has the
    /// extents of the other axes, so that of a vector is a scalar.
    ///
    /// `extend` pushes each row of an iterator, and `collect` builds a tensor from them.
    ///
    /// # Panics
    /// If the shape of `row` differs from the extents after the first. In that case, the tensor is
    /// unchanged. A statically known violation is a build error.
    ///
    /// ```
    /// # use rankwise::prelude::*;
    /// let mut track: Tensor<i32, shape![Dyn, 2]> = (0..2).map(|t| tensor![t, t * t]).collect();
    /// track.push(&tensor![2, 4]);
    /// track.extend([tensor![3, 9]]);
    /// assert_eq!(track, tensor![[0, 0], [1, 1], [2, 4], [3, 9]]);
    /// ```
    #[with_try_variant]
    #[inline]
    #[track_caller]
    pub fn push<R: Operand<T>>(&mut self, row: R)
    where
        T: Clone,
        S: Growable,
    {
        const { require_early(check_static_row::<S, R::Shape>()) };
        or_panic(append_row(self, &row.operand()));
    }
}

/// Pushes each item, and panics as [`push`](TensorBase::push) does. Rows pushed before a panic are kept.
impl<T: Clone, S: Growable, R: Operand<T>> Extend<R> for Tensor<T, S> {
    #[track_caller]
    fn extend<I: IntoIterator<Item = R>>(&mut self, rows: I) {
        const { require(check_static_row::<S, R::Shape>()) };
        for row in rows {
            or_panic(append_row(self, &row.operand()));
        }
    }
}

/// Stacks tensors or views along a new first axis. The first item determines the other runtime extents,
/// which are 0 for an empty iterator. Panics if a later item has a different shape.
// A vector collects its elements instead.
impl<T: Clone, S, R> FromIterator<R> for Tensor<T, S>
where
    S: Growable + HasAxis<Axis<1>>,
    R: TensorArg<Elem = T>,
{
    #[track_caller]
    fn from_iter<I: IntoIterator<Item = R>>(rows: I) -> Self {
        const { require(check_static_row::<S, R::Shape>()) };
        let mut rows = rows.into_iter().peekable();
        let shape = match rows.peek() {
            Some(first) => or_panic(make_empty_shape(first.tensor().dims().as_ref())),
            None => S::default(),
        };
        let mut tensor = or_panic(Self::from_buffer(shape, HeapBuffer(Vec::new())));
        for row in rows {
            or_panic(append_row(&mut tensor, row.tensor()));
        }
        tensor
    }
}

/// Returns the shape of type `S` whose first extent is 0 and whose other extents are `row`.
fn make_empty_shape<S: Shape>(row: &[usize]) -> Result<S, Error> {
    check_rank(row.len() + 1)?;
    let mut dims = [0; MAX_RANK];
    dims[1..=row.len()].copy_from_slice(row);
    shape_from_dims(&dims[..=row.len()])
}

#[inline]
fn append_row<T: Clone, S: Shape, R: Shape>(
    tensor: &mut Tensor<T, S>,
    row: &TensorBase<T, R, impl Layout, impl Storage<T>>,
) -> Result<(), Error> {
    return_on_name_mismatch!(check_same_names(S::NAMES, R::NAMES));
    let (shape, dims) = (tensor.shape(), tensor.dims());
    check_row::<false>(dims.as_ref(), row.dims().as_ref())?;
    let make_shape = |rows: usize| {
        let mut dims = dims;
        dims[0] = rows;
        S::from_dims(dims)
    };
    let new_shape = make_shape(dims[0] + 1);
    element_count::<T, S>(&new_shape)?;

    let (len, empty) = (tensor.len(), HeapBuffer(Vec::new()));
    let elements = mem::replace(tensor, Tensor::from_buffer(make_shape(0), empty)?).into_vec();
    let mut guard = RestoreBufferGuard {
        tensor,
        elements,
        shape,
        len,
    };
    if guard.elements.try_reserve(row.len()).is_err() {
        bail!(
            OutOfMemory,
            "cannot allocate a row after {} elements",
            Number(len)
        );
    }
    match row.as_row_major_slice() {
        Some(dense) => guard.elements.extend_from_slice(dense),
        None => guard.elements.extend(row.iter().cloned()),
    }
    (guard.shape, guard.len) = (new_shape, len + row.len());
    Ok(())
}

/// Moves `elements` back into `tensor` on drop, so that the buffer is restored even if a `clone` panics.
struct RestoreBufferGuard<'a, T, S: Shape> {
    tensor: &'a mut Tensor<T, S>,
    elements: Vec<T>,
    /// The shape of the complete rows in `elements`. `len` is their element count.
    shape: S,
    len: usize,
}

impl<T, S: Shape> Drop for RestoreBufferGuard<'_, T, S> {
    #[inline]
    fn drop(&mut self) {
        self.elements.truncate(self.len);
        let elements = HeapBuffer(mem::take(&mut self.elements));
        *self.tensor = or_panic(Tensor::from_buffer(self.shape, elements));
    }
}

#[inline]
const fn check_row<const PARTIAL: bool>(dims: &[usize], row: &[usize]) -> Result<(), Error> {
    match dims {
        [_, others @ ..]
            if ExtentConstraint::Equal
                .check::<PARTIAL>(others, row)
                .is_ok() =>
        {
            Ok(())
        }
        _ => bail!(
            ShapeMismatch,
            "shape {} is not a row of shape {}: a row has the extents after the first",
            List(row),
            List(dims)
        ),
    }
}

const fn check_static_row<S: Shape, R: Shape>() -> Result<(), Error> {
    const_try!(check_same_names(S::NAMES, R::NAMES));
    match (S::RANK, R::RANK) {
        (Some(_), Some(_)) => check_row::<true>(S::KNOWN, R::KNOWN),
        _ => Ok(()),
    }
}
