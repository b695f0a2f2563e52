//! The functions that a layer can apply as it stores its result.

use crate::element::Primitive;
use crate::engine::gemm::blocked::Epilogue;
use crate::simd::{self, math, math::Elementary};

/// The function that a layer applies to each element after adding the bias, while the element is in cache.
///
/// NaN is propagated.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub enum Activation {
    /// Leaves the element unchanged.
    #[default]
    Identity,
    /// As [`relu`](crate::TensorBase::relu).
    Relu,
    /// Clamps the element between 0 and 6.
    Relu6,
    /// As [`gelu`](crate::TensorBase::gelu).
    Gelu,
    /// As [`silu`](crate::TensorBase::silu).
    Silu,
}

impl Activation {
    pub(super) fn to_epilogue<T: Primitive + Elementary>(self, bias: *const T) -> Epilogue<T> {
        let mut epilogue = Epilogue::NONE;
        epilogue.bias = Some(bias);
        match self {
            Self::Identity => {}
            Self::Relu => epilogue.bounds = Some([T::ZERO, T::IDENTITY_OF_MIN]),
            Self::Relu6 => epilogue.bounds = Some([T::ZERO, T::from_element_count(6)]),
            Self::Gelu => epilogue.function = Some(apply_gelu),
            Self::Silu => epilogue.function = Some(apply_silu),
        }
        epilogue
    }
}

#[expect(
    clippy::redundant_closure,
    reason = "a function's own shim may not be inlined"
)]
unsafe fn apply_gelu<T: Elementary>(start: *mut T, stride: isize, rows: usize, len: usize) {
    // SAFETY: the caller of a `RowFunction` guarantees that the rows are initialized.
    unsafe {
        apply_to_rows(
            start,
            stride,
            [rows, len],
            #[inline(always)]
            |x| math::gelu(x),
        )
    }
}

#[expect(
    clippy::redundant_closure,
    reason = "a function's own shim may not be inlined"
)]
unsafe fn apply_silu<T: Elementary>(start: *mut T, stride: isize, rows: usize, len: usize) {
    // SAFETY: the caller of a `RowFunction` guarantees that the rows are initialized.
    unsafe {
        apply_to_rows(
            start,
            stride,
            [rows, len],
            #[inline(always)]
            |x| math::silu(x),
        )
    }
}

/// # Safety
/// `start` is the origin of `rows` contiguous, initialized and writable rows of `len` elements, `stride`
/// apart.
#[inline(always)]
unsafe fn apply_to_rows<T: Elementary>(
    start: *mut T,
    stride: isize,
    [rows, len]: [usize; 2],
    function: impl Fn(T::ElementaryReal) -> T::ElementaryReal,
) {
    let [rows, len] = if stride == len as isize {
        [1, rows * len]
    } else {
        [rows, len]
    };
    simd::run_vectorized_up_to::<64, ()>(
        #[inline(always)]
        move || {
            for row in 0..rows {
                let row = start.wrapping_offset(stride.wrapping_mul(row as isize));
                simd::for_each_interleaved(
                    len,
                    #[inline(always)]
                    |index| {
                        // SAFETY: `index` is less than the row length `len`.
                        let element = unsafe { &mut *row.add(index) };
                        *element = T::from_elementary_real(function(element.to_elementary_real()));
                    },
                );
            }
        },
    );
}
