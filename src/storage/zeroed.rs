//! An inline tensor that a `const fn` fills byte by byte.

use core::mem::MaybeUninit;
use core::slice;

use super::base::TensorBase;
use crate::element::bits::{Bits, check_bools};
use crate::marker::MemoryOrder;
use crate::shape::StaticShape;

// Invariant: every byte is initialized.
pub(crate) struct ZeroedTensor<T, S: StaticShape, O: MemoryOrder>(MaybeUninit<TensorBase<T, S, O>>);

impl<T: Bits, S: StaticShape, O: MemoryOrder> ZeroedTensor<T, S, O> {
    pub(crate) const fn zeroed() -> Self {
        Self(MaybeUninit::zeroed())
    }

    /// The elements' bytes, in memory order.
    pub(crate) const fn as_bytes_mut(&mut self) -> &mut [u8] {
        // SAFETY: the buffer is created zeroed and is written only as bytes, so every byte is initialized.
        unsafe { slice::from_raw_parts_mut(self.0.as_mut_ptr().cast(), size_of::<Self>()) }
    }

    /// Returns the tensor. If `T` is `bool`, every nonzero byte becomes `true`.
    pub(crate) const fn into_tensor(mut self) -> TensorBase<T, S, O> {
        // `check_bools` takes far fewer const evaluation steps than the loop.
        if T::IS_BOOL && check_bools(self.as_bytes_mut()).is_err() {
            let bytes = self.as_bytes_mut();
            let mut index = bytes.len();
            while index > 0 {
                index -= 1;
                bytes[index] = (bytes[index] != 0) as u8;
            }
        }
        // SAFETY: with a static shape and a memory order, a tensor has the layout of an array of its
        // elements, and the bytes are valid values of `T`.
        unsafe { self.0.assume_init() }
    }
}
