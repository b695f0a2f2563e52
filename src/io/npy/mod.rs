//! NumPy's `.npy` files. Needs the `npy` feature.
//!
//! It reads format versions 1 to 3, in either byte order and either memory order, with any
//! [`DType`](crate::DType) but `BF16` and the 8-bit floats, which NumPy lacks. [`view`] and
//! [`include_npy!`](crate::include_npy!) need no allocator; the rest needs `std`.
//!
//! ```
//! # #[cfg(feature = "std")] {
//! use rankwise::{AnyTensor, npy, prelude::*};
//!
//! let bytes = npy::to_bytes(tensor![[1.0f32, 2.0, 3.0], [4.0, 5.0, 6.0]].transpose())?;
//!
//! // The type says how much is expected of the file.
//! let fixed: Tensor2<f32, 3, 2> = npy::from_bytes(&bytes)?;
//! let anything: AnyTensor = npy::from_bytes(&bytes)?;
//! assert_eq!(anything.downcast::<f32>()?, fixed);
//!
//! let error = npy::from_bytes::<Tensor<f32, shape![Dyn, 3]>>(&bytes).unwrap_err();
//! assert_eq!(error.to_string(), "expected shape [Dyn, 3], found [3, 2]");
//! # }
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod descr;
pub(super) mod embed;
mod header;
mod literal;
#[cfg(feature = "std")]
pub(super) mod stream;

pub use header::MAX_HEADER_BYTES;
#[cfg(feature = "std")]
pub use stream::{from_bytes, info, load, read, save, to_bytes, write};

use super::encoding::view_in_place;
use crate::any::Element;
use crate::error::Error;
use crate::shape::Shape;
use crate::tensor::StridedView;
use header::Header;

/// Views the data in a file's bytes, such as a memory map, without copying it. The strides are
/// those of the file's order.
///
/// # Errors
/// If the file is corrupt or does not match `T` or `S`, or if its data is not aligned for `T` or not in
/// native byte order. NumPy's files are aligned in any buffer that is itself aligned.
///
/// ```standalone_crate
/// use rankwise::{npy, prelude::*};
///
/// #[repr(align(8))]
/// struct Aligned<Bytes: ?Sized>(Bytes);
/// static FILE: &Aligned<[u8]> = &Aligned(*include_bytes!("../../../tests/files/fixtures/f4.npy"));
///
/// let matrix = npy::view::<f32, shape![Dyn, 3]>(&FILE.0)?;
/// assert_eq!(matrix.dims(), [2, 3]);
/// # Ok::<(), rankwise::Error>(())
/// ```
pub fn view<T: Element, S: Shape>(bytes: &[u8]) -> Result<StridedView<'_, T, S>, Error> {
    let (header, data) = Header::split(bytes)?;
    view_in_place(&header.info(), header.byte_order, data)
}
