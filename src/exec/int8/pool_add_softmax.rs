//! The layers that have no weights.

use core::slice;

use super::Destination;
use crate::engine::int8::{self as kernels, Addition, Exponential, Limits};
use crate::error::{Error, const_try, or_panic};
use crate::exec::CheckedZip;
use crate::exec::operands::check_shape_assignable;
use crate::marker::Flag;
use crate::shape::Shape;
use crate::shape::checks::{check_assignable, get_extent_from_end};
use crate::shape::name::{check_same_names, return_on_name_mismatch};
use crate::shape::window::{Pool, SizesArg, WindowArg, WindowOperation};
use crate::storage::{View, ViewMut};

/// Computes the maximum of each window if `MAX` is true, and otherwise the average.
#[inline(always)]
pub(crate) fn pool<const MAX: bool, D: Destination>(
    operation: Pool<2, impl SizesArg, impl WindowArg>,
    limits: Limits,
    input: View<'_, i8, impl Shape>,
    destination: D,
) -> Result<D::Output, Error> {
    let geometry = operation.compute_geometry(input.mapping().shape(), &destination.extents())?;
    // SAFETY: `geometry` describes a pooling between both row-major tensors, and the kernel writes every
    // output element.
    unsafe {
        destination.fill_and_clamp(
            limits,
            #[inline(always)]
            |output, _| kernels::pool::<MAX>(&geometry, input.as_ptr(), output),
        )
    }
}

/// Returns an error if the types prove that shape `From` cannot be assigned to shape `To`.
const fn check_static_assignable<To: Shape, From: Shape>() -> Result<(), Error> {
    if !To::Runtime::SET && !From::Runtime::SET {
        const_try!(check_assignable(To::KNOWN, From::KNOWN));
    }
    check_same_names(To::NAMES, From::NAMES)
}

#[inline(always)]
fn check_shape_and_names<To: Shape, From: Shape>(to: &To, from: &From) -> Result<(), Error> {
    return_on_name_mismatch!(check_same_names(To::NAMES, From::NAMES));
    check_shape_assignable(to, from)
}

/// Returns an error if the types prove that shapes `A` and `B` cannot be added into shape `Q`.
pub(crate) const fn check_sum<A: Shape, B: Shape, Q: Shape>() -> Result<(), Error> {
    const_try!(check_static_assignable::<Q, A>());
    check_static_assignable::<Q, B>()
}

#[inline(always)]
pub(crate) fn add<D: Destination>(
    addition: &Addition,
    limits: Limits,
    left: View<'_, i8, impl Shape>,
    right: View<'_, i8, impl Shape>,
    destination: D,
) -> Result<D::Output, Error> {
    let shape = destination.extents();
    check_shape_and_names(&shape, left.mapping().shape())?;
    check_shape_and_names(&shape, right.mapping().shape())?;
    // SAFETY: both branches write all `len` elements. An operand that broadcasts to `shape` and has `len`
    // elements repeats none, so it has the memory layout of the result.
    unsafe {
        destination.fill_and_clamp(
            limits,
            #[inline(always)]
            |output, len| {
                if left.mapping().len() == len && right.mapping().len() == len {
                    return addition.add_contiguous(len, left.as_ptr(), right.as_ptr(), output);
                }
                output.write_bytes(0, len);
                let sums: ViewMut<'_, i8, D::Shape> = or_panic(ViewMut::from_dense_slice(
                    shape,
                    slice::from_raw_parts_mut(output, len),
                ));
                or_panic(CheckedZip::new(shape, (sums, left, right)))
                    .for_each(|(sum, &left, &right)| *sum = addition.add_scalars(left, right));
            },
        )
    }
}

/// Returns an error if the types prove that the softmax of shape `S` cannot have shape `Q`.
pub(crate) const fn check_softmax<S: Shape, Q: Shape>() -> Result<(), Error> {
    const_try!(check_static_assignable::<Q, S>());
    check_static_assignable::<S, Q>()
}

#[inline(always)]
pub(crate) fn softmax<D: Destination>(
    exponential: &Exponential,
    input: View<'_, i8, impl Shape>,
    destination: D,
) -> Result<D::Output, Error> {
    let (from, to) = (input.mapping().shape(), destination.extents());
    check_shape_and_names(&to, from)?;
    check_shape_assignable(from, &to)?;
    let row_len = from.with_dims(|dims| get_extent_from_end(dims, 0));
    // SAFETY: `from` and `to` broadcast to each other, so they have the same rows, and every row is written.
    unsafe {
        destination.fill(
            #[inline(always)]
            |output, len| {
                let row_count = len.checked_div(row_len).unwrap_or(0);
                exponential.softmax(row_count, row_len, input.as_ptr(), output);
            },
        )
    }
}
