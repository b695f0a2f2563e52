//! Writes any tensor or view as a file's data, in constant memory.

use std::io::Write;

use super::chunks::for_each_chunk;
use super::encoding::ByteOrder;
use super::error::FileError;
use crate::any::dispatch::with_raw_type;
use crate::any::{AnyTensor, Element, ShapeInfo};
use crate::element::bits::{Bits, bytes_of};
use crate::marker::{Auto, Layout, Order, RowMajor};
use crate::shape::{DynRank, Shape};
use crate::storage::{Storage, TensorBase};
use crate::tensor::{StridedView, Transform};

/// A type that can be written to a file: a tensor or view in any layout, an [`AnyTensor`], or a reference to
/// one of them. It is sealed.
///
/// Archives take `&dyn Save`, so that one list can hold tensors of different types.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be saved to a file",
    label = "needs an `AnyTensor`, or a tensor or view of a `rankwise::Element` type",
    note = "pass an `impl AsView` as `x.view()`, and `cast` elements of type `usize` to `u64`"
)]
pub trait Save: SealedSave {}

pub trait SealedSave {
    fn get_info(&self) -> ShapeInfo;
    fn write_data(&self, sink: Sink<'_>) -> Result<(), FileError>;
}

/// The destination of a tensor's data, with the layout and byte order to write.
pub struct Sink<'a> {
    pub(super) writer: &'a mut dyn Write,
    /// The dense layout to write, with the tensor's element type and extents.
    pub(super) info: &'a ShapeInfo,
    pub(super) byte_order: ByteOrder,
}

impl Sink<'_> {
    fn write<T: Bits>(self, view: StridedView<'_, T, DynRank>) -> Result<(), FileError> {
        let (dtype, order) = (self.info.dtype(), self.info.order());
        let needs_swap = self.byte_order.needs_swap(dtype);
        if view.is_contiguous_in(order) && !needs_swap {
            return Ok(self.writer.write_all(bytes_of(view.try_as_slice()?))?);
        }
        for_each_chunk(self.info, |chunk_start, extents| {
            let mut window = view
                .try_window_with::<DynRank>(extents, chunk_start)?
                .into_strided();
            if order == Order::ColMajor {
                window = window.transpose().into_strided();
            }
            let chunk = window.clone_to_owned::<RowMajor, Auto>()?;
            let bytes = bytes_of(chunk.as_slice());
            if needs_swap {
                let mut swapped = bytes.to_vec();
                self.byte_order.convert(dtype, &mut swapped);
                return Ok(self.writer.write_all(&swapped)?);
            }
            Ok(self.writer.write_all(bytes)?)
        })
    }
}

#[diagnostic::do_not_recommend]
impl<T: Element, S: Shape, L: Layout, D: Storage<T>> Save for TensorBase<T, S, L, D> {}
impl<T: Element, S: Shape, L: Layout, D: Storage<T>> SealedSave for TensorBase<T, S, L, D> {
    fn get_info(&self) -> ShapeInfo {
        self.info()
    }

    fn write_data(&self, sink: Sink<'_>) -> Result<(), FileError> {
        sink.write(self.view().into_dyn().into_strided())
    }
}

#[diagnostic::do_not_recommend]
impl Save for AnyTensor {}
impl SealedSave for AnyTensor {
    fn get_info(&self) -> ShapeInfo {
        *self.info()
    }

    #[inline]
    fn write_data(&self, sink: Sink<'_>) -> Result<(), FileError> {
        with_raw_type!(self.dtype(), |Raw| sink.write(self.view::<Raw>()))
    }
}

#[diagnostic::do_not_recommend]
impl<X: Save + ?Sized> Save for &X {}
impl<X: Save + ?Sized> SealedSave for &X {
    fn get_info(&self) -> ShapeInfo {
        X::get_info(self)
    }

    fn write_data(&self, sink: Sink<'_>) -> Result<(), FileError> {
        X::write_data(self, sink)
    }
}
