//! Safe entry points to the kernels of quantized networks.
//!
//! Each layer checks its input against a [`Destination`] before it writes to that destination.

mod conv_linear;
mod destination;
mod pool_add_softmax;

pub(crate) use conv_linear::LayerWeights;
pub use destination::Buffer;
pub(crate) use destination::{BufferDestination, Destination, NewTensor, check_static_capacity};
pub(crate) use pool_add_softmax::{add, check_softmax, check_sum, pool, softmax};
