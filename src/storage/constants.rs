//! Inline tensors that are built at compile time, for a `const` or a `static`.

use core::mem::MaybeUninit;

use num_traits::{ConstOne, ConstZero};

use super::base::TensorBase;
use crate::shape::checks::count;
use crate::shape::{StaticDim, StaticShape};

/// # Constant tensors
///
/// Like [`new`](Self::new), these have no limit on their size.
///
/// ```
/// use rankwise::prelude::*;
///
/// static IDENTITY: Tensor2<f32, 2, 2> = Tensor2::IDENTITY;
/// const HALVES: Tensor2<f32, 2, 2> = Tensor2::splat(0.5);
/// assert_eq!(IDENTITY + HALVES, tensor![[1.5, 0.5], [0.5, 1.5]]);
/// assert_eq!(Tensor1::<u8, 2>::ONE - Tensor1::<u8, 2>::ZERO, tensor![1, 1]);
/// ```
impl<T: Copy, S: StaticShape> TensorBase<T, S> {
    /// A tensor of copies of `value`. It is [`full`](Self::full) as a `const fn`.
    #[inline]
    pub const fn splat(value: T) -> Self {
        Self::splat_with_strided_value(value, value, 0, 0)
    }

    /// Returns a tensor of `fill_value`, with `strided_value` at the first `strided_count` multiples of
    /// `step` that are in bounds.
    #[inline]
    const fn splat_with_strided_value(
        fill_value: T,
        strided_value: T,
        strided_count: usize,
        step: usize,
    ) -> Self {
        let len = if size_of::<T>() == 0 {
            0
        } else {
            count(S::KNOWN)
        };
        let mut array = MaybeUninit::<S::Array<T>>::uninit();
        let start = array.as_mut_ptr().cast::<T>();
        // SAFETY: the nested arrays have the layout of `[T; len]`. Every write is at an index below `len`,
        // each copy reads only initialized elements, and the first loop initializes all of them.
        unsafe {
            if len > 0 {
                start.write(fill_value);
            }
            // Doubling keeps a large tensor within the const evaluation step limit.
            let mut written = 1;
            while written < len {
                let copy_len = if written < len - written {
                    written
                } else {
                    len - written
                };
                start.add(written).copy_from_nonoverlapping(start, copy_len);
                written += copy_len;
            }
            let mut index = 0;
            while index < strided_count && index * step < len {
                start.add(index * step).write(strided_value);
                index += 1;
            }
            Self::new(array.assume_init())
        }
    }
}

impl<T: Copy + ConstZero, S: StaticShape> TensorBase<T, S> {
    /// A tensor of zeros.
    pub const ZERO: Self = Self::splat(T::ZERO);
}

impl<T: Copy + ConstOne, S: StaticShape> TensorBase<T, S> {
    /// A tensor of ones.
    pub const ONE: Self = Self::splat(T::ONE);
}

impl<T: Copy + ConstZero + ConstOne, Rows: StaticDim, Columns: StaticDim>
    TensorBase<T, (Rows, Columns)>
{
    /// Ones on the main diagonal and zeros elsewhere, as from [`eye`](Self::eye).
    pub const IDENTITY: Self =
        Self::splat_with_strided_value(T::ZERO, T::ONE, Columns::KNOWN, Columns::KNOWN + 1);
}
