//! Converts a file's bytes into an inline tensor at compile time.

use super::header::Header;
use crate::any::Element;
use crate::error::{Error, const_try, require};
use crate::io::encoding::check_not_truncated;
use crate::layout::dense::{fill_dense_strides, is_dense, nth_fastest_axis};
use crate::limits::MAX_STATIC_RANK;
use crate::marker::{MemoryOrder, Order};
use crate::shape::StaticShape;
use crate::shape::checks::check_shape_type;
use crate::storage::ZeroedTensor;
use crate::tensor::Tensor;

/// A `.npy` file as an inline tensor, for a `static` in read-only memory. Needs the `npy` feature,
/// but neither `std` nor an allocator.
///
/// The path is relative to the source file, as for [`include_bytes!`], and a changed file triggers a
/// rebuild. The compiler checks the file against the tensor's type, and names both shapes or both
/// element types if they differ. It converts the byte order and the memory order if it has to.
///
/// ```standalone_crate
/// use rankwise::{include_npy, prelude::*};
///
/// static WEIGHTS: Tensor2<f32, 2, 3> = include_npy!("../../../tests/files/fixtures/f4.npy");
/// assert_eq!(WEIGHTS[[1, 2]], 5.0);
/// ```
#[macro_export]
macro_rules! include_npy {
    ($path:expr $(,)?) => {{
        // Converting a large file exceeds the compiler's default const evaluation step limit.
        #[allow(long_running_const_eval)]
        let tensor = const { $crate::__private::embed(::core::include_bytes!($path)) };
        tensor
    }};
}

/// The body of `include_npy!`.
#[track_caller]
pub const fn embed<T: Element, S: StaticShape, O: MemoryOrder>(file: &[u8]) -> Tensor<T, S, O> {
    let mut buffer = ZeroedTensor::<T, S, O>::zeroed();
    require(decode::<T, S>(file, O::ORDER, buffer.as_bytes_mut()));
    buffer.into_tensor()
}

const fn decode<T: Element, S: StaticShape>(
    file: &[u8],
    order: Order,
    tensor: &mut [u8],
) -> Result<(), Error> {
    let (header, data) = const_try!(Header::split(file));
    let dims = header.dims();
    const_try!(header.dtype.check_equals(T::DTYPE));
    const_try!(check_shape_type::<false, S>(dims));
    const_try!(check_not_truncated(header.dtype, dims, data.len() as u64));

    let mut strides = [0; MAX_STATIC_RANK];
    fill_dense_strides::<false>(header.order, dims, &mut strides);
    if is_dense(order, dims, &strides) {
        tensor.copy_from_slice(data.split_at(tensor.len()).0);
    } else {
        match size_of::<T>() {
            1 => gather::<1>(tensor, order, dims, &strides, data),
            2 => gather::<2>(tensor, order, dims, &strides, data),
            4 => gather::<4>(tensor, order, dims, &strides, data),
            8 => gather::<8>(tensor, order, dims, &strides, data),
            _ => gather::<16>(tensor, order, dims, &strides, data),
        }
    }
    header.byte_order.convert(header.dtype, tensor);
    Ok(())
}

/// Fills `tensor` in `order` from `data`, which has `strides`. The inner loop contains no calls, since calls
/// are the slowest operation in const evaluation.
const fn gather<const WIDTH: usize>(
    tensor: &mut [u8],
    order: Order,
    dims: &[usize],
    strides: &[isize],
    data: &[u8],
) {
    let (tensor, _) = tensor.as_chunks_mut::<WIDTH>();
    let (data, _) = data.as_chunks::<WIDTH>();
    let (rank, len) = (dims.len(), tensor.len());
    let fastest = nth_fastest_axis(order, rank, 0);
    let (run_len, stride) = (dims[fastest], strides[fastest] as usize);
    let mut target_index = 0;
    while target_index < len {
        let (mut source_index, mut run_index, mut depth) = (0, target_index / run_len, 1);
        while depth < rank {
            let axis = nth_fastest_axis(order, rank, depth);
            source_index += run_index % dims[axis] * strides[axis] as usize;
            (run_index, depth) = (run_index / dims[axis], depth + 1);
        }
        let end = target_index + run_len;
        while target_index < end {
            tensor[target_index] = data[source_index];
            target_index += 1;
            source_index += stride;
        }
    }
}
