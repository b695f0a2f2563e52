//! DLPack, the C interface through which NumPy, PyTorch and others share memory.

use alloc::boxed::Box;
use alloc::vec::Vec;

use dlpark::ffi::{DLDataType, DLDevice, DLDeviceType};
use dlpark::metadata::Dynamic;
use dlpark::tensor::{Error as DescriptorError, TensorRef};
use dlpark::versioned::Dlpack;
use dlpark::{DlpackFlags, Managed, ManagedTensorBase};

use crate::any::{DType, Element};
use crate::error::Arg::{List, Number, SignedList};
use crate::error::{Error, ErrorKind, bail};
use crate::layout::Mapping;
use crate::marker::{Layout, MemoryOrder, Placement, Strided};
use crate::shape::checks::{check_rank, shape_from_dims};
use crate::shape::{DynRank, Shape};
use crate::storage::{Owned, TensorBase, View, ViewMut, ViewStorage};

impl From<DType> for DLDataType {
    fn from(dtype: DType) -> Self {
        match dtype {
            DType::Bool => Self::BOOL,
            DType::U8 => Self::U8,
            DType::U16 => Self::U16,
            DType::U32 => Self::U32,
            DType::U64 => Self::U64,
            DType::I8 => Self::I8,
            DType::I16 => Self::I16,
            DType::I32 => Self::I32,
            DType::I64 => Self::I64,
            DType::F16 => Self::F16,
            DType::BF16 => Self::BF16,
            DType::F32 => Self::F32,
            DType::F64 => Self::F64,
            DType::ComplexF32 => Self::C64,
            DType::ComplexF64 => Self::C128,
            DType::F8E4M3 => Self::F8E4M3FN,
            DType::F8E5M2 => Self::F8E5M2,
        }
    }
}

/// Determines the element type to pass to `from_dlpack`.
impl TryFrom<DLDataType> for DType {
    type Error = Error;

    fn try_from(foreign: DLDataType) -> Result<Self, Error> {
        match Self::ALL.iter().find(|&&dtype| foreign == dtype.into()) {
            Some(&dtype) => Ok(dtype),
            None => bail!(
                Unsupported,
                "DLPack's element type with code {}, {} bits and {} lanes is not supported",
                Number(foreign.code.0.into()),
                Number(foreign.bits.into()),
                Number(foreign.lanes.into())
            ),
        }
    }
}

/// # Safety
/// `origin` and `mapping` describe a valid tensor. While the result is alive, its elements may be read, and
/// also written unless `flags` forbids it.
unsafe fn export<T: Element, M: ManagedTensorBase>(
    origin: *const T,
    mapping: &Mapping<impl Shape, impl Layout>,
    flags: DlpackFlags,
    owner: impl Send,
) -> Managed<M> {
    let prepared = mapping.with_axes(|dims, strides| {
        // The stride of an unused axis may have any value, but a consumer converts it to bytes, so it is set
        // to 1.
        let normalize_stride = |(&extent, &stride)| match extent {
            2.. if !dims.contains(&0) => stride,
            _ => 1,
        };
        let strides: Vec<isize> = dims.iter().zip(strides).map(normalize_stride).collect();
        Dynamic::new(dims, strides).prepare_as::<M>()
    });
    let mut descriptor = prepared
        .expect("a tensor's extents and strides fit an i64")
        .initialize(Box::new(owner));
    if mapping.len() > 0 {
        descriptor.set_data(origin.cast_mut().cast());
    }
    descriptor.set_dtype(T::DTYPE.into());
    descriptor.set_device(DLDevice::CPU);
    // SAFETY: `descriptor` describes the tensor, and the caller guarantees `flags` and the lifetime.
    unsafe {
        descriptor.set_flags_unchecked(flags);
        descriptor.finish()
    }
}

/// Transfers ownership of the tensor, in the versioned or the legacy form. It keeps its order, and its
/// allocation if it is on the heap. The consumer frees it.
impl<T: Element + Send, S: Shape, O: MemoryOrder, P: Placement, M: ManagedTensorBase>
    From<TensorBase<T, S, O, Owned<T, S, P>>> for Managed<M>
{
    fn from(tensor: TensorBase<T, S, O, Owned<T, S, P>>) -> Self {
        let mapping = *tensor.mapping();
        let mut elements = tensor.into_vec();
        let origin = elements.as_mut_ptr();
        // SAFETY: the vector holds the elements in memory order, and the result owns it.
        unsafe { export(origin, &mapping, DlpackFlags::empty(), elements) }
    }
}

/// The fields of a descriptor that has been validated to describe aligned elements in host memory.
struct ForeignTensor {
    origin: *const u8,
    dims: Vec<usize>,
    strides: Vec<isize>,
}

impl ForeignTensor {
    fn new(managed: &Managed<impl ManagedTensorBase>, dtype: DType) -> Result<Self, Error> {
        // SAFETY: a `Managed` keeps its descriptor readable and unchanged.
        let rank = unsafe { managed.tensor() }.ndim;
        // The rank determines how many extents are read, so it is checked first.
        check_rank(usize::try_from(rank).unwrap_or(0))?;
        let foreign = Self::from_descriptor(
            &managed.validate().map_err(convert_descriptor_error)?,
            dtype,
        )?;
        foreign.check_addresses(dtype)?;
        Ok(foreign)
    }

    fn from_descriptor(tensor: &TensorRef<'_>, dtype: DType) -> Result<Self, Error> {
        let device = tensor.device().device_type;
        let on_host = [
            DLDeviceType::CPU,
            DLDeviceType::CUDAHOST,
            DLDeviceType::ROCMHOST,
        ];
        if !on_host.contains(&device) {
            bail!(
                Unsupported,
                "the DLPack tensor is on a device of type {}; move it to the CPU first",
                Number(device.0 as usize)
            );
        }
        DType::try_from(tensor.dtype())?.check_equals(dtype)?;
        let data = tensor.data_ptr().cast::<u8>();
        let offset: usize = try_narrow(tensor.byte_offset())?;
        let origin = match data.addr().checked_add(offset) {
            _ if data.is_null() => data,
            Some(address) => data.with_addr(address),
            None => return Err(convert_descriptor_error(DescriptorError::NumBytesOverflow)),
        };
        let strides = tensor
            .strides_or_compact()
            .map_err(convert_descriptor_error)?;
        Ok(Self {
            origin,
            dims: try_narrow_all(tensor.shape())?,
            strides: try_narrow_all(&strides)?,
        })
    }

    /// Rejects strides that exceed the address space. DLPack does not record the size of the allocation.
    fn check_addresses(&self, dtype: DType) -> Result<(), Error> {
        if self.dims.contains(&0) || self.origin.is_null() {
            return Ok(());
        }
        let (mut bytes_below, mut bytes_above) = (0usize, dtype.size());
        for (&extent, &stride) in self.dims.iter().zip(&self.strides) {
            let span = (extent - 1).saturating_mul(stride.unsigned_abs());
            let total_bytes = if stride < 0 {
                &mut bytes_below
            } else {
                &mut bytes_above
            };
            *total_bytes = total_bytes.saturating_add(span.saturating_mul(dtype.size()));
        }
        let address = self.origin.addr();
        if bytes_below.saturating_add(bytes_above) > isize::MAX as usize
            || bytes_below >= address
            || address.checked_add(bytes_above).is_none()
        {
            bail!(
                Overflow,
                "the DLPack tensor of shape {} with strides {} extends outside the address space",
                List(&self.dims),
                SignedList(&self.strides)
            );
        }
        Ok(())
    }

    /// # Safety
    /// Each index addresses initialized bytes of one allocation, which `D` may borrow.
    unsafe fn into_view<T: Element, S: Shape, D: ViewStorage<T>>(
        self,
    ) -> Result<TensorBase<T, S, Strided, D>, Error> {
        let shape = shape_from_dims(&self.dims)?;
        // SAFETY: every bit pattern is a valid `T` except for `bool`, which `check_bools` validates first.
        unsafe {
            if const { matches!(T::DTYPE, DType::Bool) } {
                self.check_bools()?;
            }
            TensorBase::from_raw_strided(self.origin.cast(), shape, &self.strides)
        }
    }

    /// # Safety
    /// Each index addresses an initialized, readable byte of one allocation.
    unsafe fn check_bools(&self) -> Result<(), Error> {
        // All indices of a broadcast axis alias, so only the first is checked.
        let distinct_extent = |(&extent, &stride): (&usize, &isize)| match stride {
            0 => extent.min(1),
            _ => extent,
        };
        let dims: Vec<usize> = self
            .dims
            .iter()
            .zip(&self.strides)
            .map(distinct_extent)
            .collect();
        // SAFETY: `dims` selects a subset of the indices that the caller guarantees.
        let bytes = unsafe {
            View::<u8, DynRank, Strided>::from_raw_strided(
                self.origin,
                shape_from_dims(&dims)?,
                &self.strides,
            )?
        };
        match bytes.iter().find(|&&byte| byte > 1) {
            Some(&byte) => bail!(
                InvalidData,
                "invalid bool: expected 0 or 1, found {}",
                Number(byte.into())
            ),
            None => Ok(()),
        }
    }
}

fn try_narrow<Narrow>(value: impl TryInto<Narrow>) -> Result<Narrow, Error> {
    value
        .try_into()
        .map_err(|_| convert_descriptor_error(DescriptorError::NumBytesOverflow))
}

fn try_narrow_all<Narrow: TryFrom<i64>>(values: &[i64]) -> Result<Vec<Narrow>, Error> {
    values.iter().map(|&value| try_narrow(value)).collect()
}

fn convert_descriptor_error(error: DescriptorError) -> Error {
    use DescriptorError as Cause;

    let text = match error {
        Cause::NumElementsOverflow | Cause::NumBytesOverflow => {
            let text = "the DLPack tensor is too large for the address space";
            return Error::new(ErrorKind::Overflow, text, &[]);
        }
        Cause::NegativeNdim { .. } => "the DLPack tensor has a negative rank",
        Cause::NegativeDimension { .. } => "the DLPack tensor has a negative extent",
        Cause::NullShapePtr { .. } => "the DLPack tensor has no extents",
        Cause::MissingVersionedStrides { .. } => "the DLPack tensor has no strides",
        _ => "the DLPack tensor has a malformed descriptor",
    };
    Error::new(ErrorKind::InvalidData, text, &[])
}

/// # A `View` through DLPack
impl<'a, T: Element, S: Shape> View<'a, T, S, Strided> {
    /// Views another library's tensor without a copy, whatever its strides.
    ///
    /// # Safety
    /// Unless the result is an error, each index of the descriptor addresses initialized bytes of one
    /// allocation, and nothing writes to them while the view is alive. DLPack guarantees neither.
    ///
    /// # Errors
    /// If the element type is not `T`, the extents are incompatible with `S`, or the data is not in host
    /// memory. Also if the descriptor is invalid: a negative extent, a size or strides that overflow, a null
    /// or misaligned pointer, or a `bool` above 1.
    ///
    /// ```
    /// use dlpark::versioned::Dlpack;
    /// use rankwise::prelude::*;
    ///
    /// let shared = Dlpack::from(tensor![[1, 2, 3], [4, 5, 6]].to_order(ColMajor));
    /// // SAFETY: `shared` owns the elements, and nothing else can reach them.
    /// let view = unsafe { StridedView::<i32, shape![Dyn, 3]>::from_dlpack(&shared)? };
    /// assert_eq!((view[[1, 0]], view.strides()), (4, [1, 2]));
    /// # Ok::<(), rankwise::Error>(())
    /// ```
    pub unsafe fn from_dlpack(managed: &'a Managed<impl ManagedTensorBase>) -> Result<Self, Error> {
        // SAFETY: the caller allows reading each element, and `managed` keeps them for `'a`.
        unsafe { ForeignTensor::new(managed, T::DTYPE)?.into_view() }
    }
}

/// # A `ViewMut` through DLPack
impl<'a, T: Element, S: Shape> ViewMut<'a, T, S, Strided> {
    /// As `StridedView::from_dlpack`, for writing.
    ///
    /// # Safety
    /// As for a `View`. The memory is also writable, and nothing else reads it while the view lives.
    ///
    /// # Errors
    /// As for a `View`, and if the tensor is marked read-only or two indices may alias.
    pub unsafe fn from_dlpack(
        managed: &'a mut Managed<impl ManagedTensorBase>,
    ) -> Result<Self, Error> {
        if managed.flags().contains(DlpackFlags::READ_ONLY) {
            bail!(
                InvalidArgument,
                "the DLPack tensor is read-only, so it has no mutable view"
            );
        }
        // SAFETY: the caller allows writing each element, and `managed` keeps them for `'a`.
        unsafe { ForeignTensor::new(managed, T::DTYPE)?.into_view() }
    }
}

/// # Lending through DLPack
impl<T: Element, S: Shape, L: Layout, P: Placement> View<'_, T, S, L, P> {
    /// Exports the elements to another library as a read-only borrow, without a copy. To transfer ownership,
    /// use `Dlpack::from`, which is safe.
    ///
    /// # Safety
    /// The consumer writes no element, and reads none once this view's borrow has ended.
    #[must_use]
    pub unsafe fn lend_dlpack(self) -> Dlpack {
        // SAFETY: the caller guarantees that the consumer only reads, and only during this view's borrow.
        unsafe { export(self.as_ptr(), self.mapping(), DlpackFlags::READ_ONLY, ()) }
    }
}

/// # Lending through DLPack, for writing
impl<T: Element, S: Shape, L: Layout, P: Placement> ViewMut<'_, T, S, L, P> {
    /// As `View::lend_dlpack`, for writing.
    ///
    /// # Safety
    /// The consumer writes no `bool` above 1, and accesses no element after this view's borrow has ended.
    #[must_use]
    pub unsafe fn lend_dlpack(mut self) -> Dlpack {
        // SAFETY: the caller guarantees that the consumer accesses the elements only during this view's
        // borrow.
        unsafe { export(self.as_mut_ptr(), self.mapping(), DlpackFlags::empty(), ()) }
    }
}
