//! The tensor whose element type is a runtime value, and its conversions to and from typed tensors.

use super::dispatch::with_raw_type;
use super::dtype::{DType, Element};
use super::info::ShapeInfo;
use crate::element::bits::{Bits, bytes_of};
use crate::error::{Error, or_panic, require};
use crate::marker::{Auto, MemoryOrder, Placement};
use crate::shape::{DynRank, PerAxis, Shape};
use crate::storage::{ErasedVec, HeapBuffer, Owned, TensorBase, fits_inline};
use crate::tensor::{DynTensor, StridedView, StridedViewMut};

type TypedTensor<T, S, O, P> = TensorBase<T, S, O, Owned<T, S, P>>;

/// An owned tensor whose element type, rank and memory order are all known only at run time.
///
/// The compiler checks none of these, so its methods return `Result` and have no panicking variants. Two
/// tensors are equal if their element types, extents and values are equal.
///
/// ```
/// use rankwise::{AnyTensor, DType, prelude::*};
///
/// let any = AnyTensor::from(tensor![[1u8, 2, 3], [4, 5, 6]]);
/// let turned = any.permute(&[1, 0])?.cast(DType::F32)?;
/// assert_eq!(turned.info().to_string(), "f32 [3, 2]");
/// assert_eq!(turned.downcast_ref::<f32>()?[[2, 1]], 6.0);
///
/// let error = turned.downcast::<u8>().unwrap_err();
/// assert_eq!(error.to_string(), "expected element type u8, found f32");
/// # Ok::<(), rankwise::Error>(())
/// ```
// `info` is dense, and describes `elements`. The methods that dispatch on the element type are `#[inline]`,
// so that they are compiled only in programs that call them.
#[must_use = "this is a new tensor, and the original is unchanged"]
pub struct AnyTensor {
    info: ShapeInfo,
    elements: ErasedVec,
}

static_assertions::assert_impl_all!(AnyTensor: Send, Sync, core::panic::UnwindSafe);

impl AnyTensor {
    /// Returns a contiguous tensor of zeros with the element type, extents and order of `info`.
    ///
    /// # Errors
    /// If the allocation fails.
    #[inline]
    pub fn zeros(info: &ShapeInfo) -> Result<Self, Error> {
        let elements = with_raw_type!(info.dtype(), |Raw| {
            ErasedVec::new(HeapBuffer::repeat(Raw::default(), info.len())?.0)
        });
        Ok(Self::from_parts(info.to_order(info.order()), elements))
    }

    /// The element type, extents, strides and order.
    #[must_use]
    pub fn info(&self) -> &ShapeInfo {
        &self.info
    }

    /// The element type.
    #[must_use]
    pub fn dtype(&self) -> DType {
        self.info.dtype()
    }

    /// The extents.
    #[must_use]
    pub fn dims(&self) -> &[usize] {
        self.info.dims()
    }

    /// The elements in memory order, and in native byte order.
    #[inline]
    #[must_use]
    pub fn as_bytes(&self) -> &[u8] {
        with_raw_type!(self.dtype(), |Raw| bytes_of(self.values::<Raw>()))
    }

    /// A typed view.
    ///
    /// # Errors
    /// If the elements are not of type `T`.
    pub fn downcast_ref<T: Element>(&self) -> Result<StridedView<'_, T, DynRank>, Error> {
        self.dtype().check_equals(T::DTYPE)?;
        Ok(self.view())
    }

    /// As [`downcast_ref`](Self::downcast_ref), for writing.
    pub fn downcast_mut<T: Element>(&mut self) -> Result<StridedViewMut<'_, T, DynRank>, Error> {
        self.dtype().check_equals(T::DTYPE)?;
        Ok(self.view_mut())
    }

    /// Converts to a typed tensor. It reuses the buffer, unless the order is column-major.
    ///
    /// # Errors
    /// If the elements are not of type `T`. The tensor is then dropped; to keep it, check
    /// [`dtype`](Self::dtype) first.
    pub fn downcast<T: Element>(self) -> Result<DynTensor<T>, Error> {
        self.into_typed()
    }

    pub(crate) fn into_typed<T: Element, S: Shape, O: MemoryOrder, P: Placement>(
        self,
    ) -> Result<TypedTensor<T, S, O, P>, Error> {
        let shape = self.info.get_typed_shape::<T, S>()?;
        let values = if self.info.is_contiguous_in(O::ORDER) {
            self.elements.into_vec()
        } else {
            self.view::<T>().clone_to_owned::<O, Auto>()?.into_vec()
        };
        TensorBase::from_buffer(shape, HeapBuffer(values))
    }

    pub(crate) fn from_parts(info: ShapeInfo, elements: ErasedVec) -> Self {
        Self { info, elements }
    }

    /// Wraps the buffer of `tensor`. `T` must have the size and alignment of `dtype`.
    pub(super) fn from_raw_elements<T: Bits, O: MemoryOrder>(
        dtype: DType,
        tensor: TensorBase<T, DynRank, O>,
    ) -> Self {
        let info = ShapeInfo::dense(dtype, O::ORDER, &tensor.dims());
        Self::from_parts(info, ErasedVec::new(tensor.into_vec()))
    }

    pub(super) fn values<T: Bits>(&self) -> &[T] {
        self.elements.as_slice()
    }

    /// Views the elements as `T`, which must have the size and alignment of the element type.
    pub(crate) fn view<T: Bits>(&self) -> StridedView<'_, T, DynRank> {
        let (shape, strides) = (self.shape(), self.info.strides());
        or_panic(StridedView::from_strided_buffer(
            shape,
            strides,
            self.values(),
        ))
    }

    pub(crate) fn view_mut<T: Bits>(&mut self) -> StridedViewMut<'_, T, DynRank> {
        let (shape, values) = (self.shape(), self.elements.as_mut_slice());
        or_panic(StridedViewMut::from_strided_buffer(
            shape,
            self.info.strides(),
            values,
        ))
    }

    fn shape(&self) -> DynRank {
        DynRank::from_dims(PerAxis::copied(self.dims()))
    }
}

/// Keeps the tensor's order, and its buffer if that is on the heap.
impl<T: Element, S: Shape, O: MemoryOrder, P: Placement> From<TensorBase<T, S, O, Owned<T, S, P>>>
    for AnyTensor
{
    fn from(tensor: TensorBase<T, S, O, Owned<T, S, P>>) -> Self {
        Self::from_raw_elements(T::DTYPE, tensor.into_dyn())
    }
}

/// Checks the element type and the shape. The buffer is copied only if the order differs, or the
/// result is inline.
impl<T: Element, S: Shape, O: MemoryOrder, P: Placement> TryFrom<AnyTensor>
    for TensorBase<T, S, O, Owned<T, S, P>>
{
    type Error = Error;

    fn try_from(any: AnyTensor) -> Result<Self, Error> {
        const { require(fits_inline::<T, S, P>()) };
        any.into_typed()
    }
}

impl Clone for AnyTensor {
    #[inline]
    fn clone(&self) -> Self {
        let elements = with_raw_type!(self.dtype(), |Raw| {
            ErasedVec::new(self.values::<Raw>().to_vec())
        });
        Self::from_parts(self.info, elements)
    }
}
