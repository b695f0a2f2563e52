//! Loads a file's data into a tensor, with constant memory overhead.

use super::chunks::for_each_chunk;
use super::encoding::{ByteOrder, check_not_truncated};
use super::error::FileError;
use super::source::Source;
use crate::any::dispatch::with_raw_type;
use crate::any::{AnyTensor, DType, Element, ShapeInfo};
use crate::error::{Error, or_panic, require};
use crate::marker::{MemoryOrder, Order, Placement};
use crate::shape::{DynRank, Shape};
use crate::storage::{ErasedVec, Owned, TensorBase, fits_inline};
use crate::tensor::Transform;

/// A type that a file can be loaded into: an owned tensor of any shape type and order, or an [`AnyTensor`].
/// It is sealed.
///
/// The type specifies the expected element type and shape, and the file is checked against it before any data
/// is read. Elements are never converted: load an `AnyTensor` and [`cast`](AnyTensor::cast) it for that.
#[diagnostic::on_unimplemented(
    message = "a file cannot be loaded into `{Self}`",
    label = "needs an `AnyTensor`, or an owned tensor of a `rankwise::Element` type"
)]
pub trait Load: SealedLoad {}

pub trait SealedLoad: Sized {
    /// Whether a tensor of this type may be built.
    const BUILDABLE: Result<(), Error>;
    /// The required memory order, or `None` to keep the order of the file.
    const ORDER: Option<Order>;

    fn check(info: &ShapeInfo) -> Result<(), Error>;
    /// Converts a `tensor` that has passed `check` and is in `ORDER`. It is called last, so that an inline
    /// tensor is not copied through every layer of a reader.
    fn from_any(tensor: AnyTensor) -> Self;
}

#[diagnostic::do_not_recommend]
impl Load for AnyTensor {}
impl SealedLoad for AnyTensor {
    const BUILDABLE: Result<(), Error> = Ok(());
    const ORDER: Option<Order> = None;

    fn check(_: &ShapeInfo) -> Result<(), Error> {
        Ok(())
    }

    fn from_any(tensor: AnyTensor) -> Self {
        tensor
    }
}

#[diagnostic::do_not_recommend]
impl<T: Element, S: Shape, O: MemoryOrder, P: Placement> Load
    for TensorBase<T, S, O, Owned<T, S, P>>
{
}
impl<T: Element, S: Shape, O: MemoryOrder, P: Placement> SealedLoad
    for TensorBase<T, S, O, Owned<T, S, P>>
{
    const BUILDABLE: Result<(), Error> = fits_inline::<T, S, P>();
    const ORDER: Option<Order> = Some(O::ORDER);

    fn check(info: &ShapeInfo) -> Result<(), Error> {
        info.get_typed_shape::<T, S>().map(drop)
    }

    fn from_any(tensor: AnyTensor) -> Self {
        or_panic(tensor.into_typed())
    }
}

/// Each public function that loads calls this in a `const` block.
#[track_caller]
pub(super) const fn require_buildable<X: Load>() {
    require(X::BUILDABLE);
}

/// The description of a tensor in a file. Its data is dense, in the order of `info`.
pub(super) struct StoredTensor {
    pub(super) info: ShapeInfo,
    pub(super) byte_order: ByteOrder,
}

impl StoredTensor {
    /// Reads the data in the form that `X::from_any` requires. `source` must be at the start of the data.
    pub(super) fn load<X: Load>(&self, source: &mut Source<'_>) -> Result<AnyTensor, FileError> {
        X::check(&self.info)?;
        self.read(source, self.get_target_order::<X>())
    }

    /// Returns the order that `X` requires, or `None` if the data needs no reordering.
    pub(super) fn get_target_order<X: Load>(&self) -> Option<Order> {
        X::ORDER.filter(|&order| !self.info.is_contiguous_in(order))
    }

    pub(super) fn check_not_truncated(&self, found: u64) -> Result<(), Error> {
        check_not_truncated(self.info.dtype(), self.info.dims(), found)
    }

    fn read(&self, source: &mut Source<'_>, order: Option<Order>) -> Result<AnyTensor, FileError> {
        let start = source.position();
        if let Some(remaining) = source.remaining() {
            self.check_not_truncated(remaining)?;
        }
        let Some(order) = order else {
            return self.read_chunk(source, start, self.info);
        };
        // The whole result is preallocated only if `source` is known to contain all the data.
        if source.remaining().is_none() {
            return Ok(self.read_chunk(source, start, self.info)?.to_order(order)?);
        }
        let mut tensor = AnyTensor::zeros(&self.info.to_order(order))?;
        for_each_chunk(&self.info, |chunk_start, extents| {
            let info = ShapeInfo::dense(self.info.dtype(), self.info.order(), extents);
            let chunk = self.read_chunk(source, start, info)?;
            with_raw_type!(info.dtype(), |Raw| {
                let destination = tensor.view_mut::<Raw>();
                let mut window = destination.try_window_with::<DynRank>(extents, chunk_start)?;
                Ok(window.copy_from(&chunk.view())?)
            })
        })?;
        Ok(tensor)
    }

    /// Reads the next chunk, which `info` describes. `start` is the position in `source` of the tensor's
    /// first element.
    fn read_chunk(
        &self,
        source: &mut Source<'_>,
        start: u64,
        info: ShapeInfo,
    ) -> Result<AnyTensor, FileError> {
        let chunk_position = source.position();
        let convert = |bytes: &mut [u8]| self.byte_order.convert(info.dtype(), bytes);
        // A byte is not a valid `bool` until it is normalized to 0 or 1.
        let is_bool = info.dtype() == DType::Bool;
        let elements = with_raw_type!(if is_bool { DType::U8 } else { info.dtype() }, |Raw| {
            ErasedVec::new(source.read_values::<Raw>(info.byte_len(), &convert)?)
        });
        if source.position() - chunk_position < info.byte_len() as u64 {
            self.check_not_truncated(source.position() - start)?;
        }
        let elements = if is_bool {
            elements.into_bools()
        } else {
            elements
        };
        Ok(AnyTensor::from_parts(info, elements))
    }
}
