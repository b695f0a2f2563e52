//! Functions of each element, as methods of tensors and of formulas.

mod functions;
mod special;
mod vectorized;

pub use functions::append_elementwise_names;
pub(super) use special::compute_magnitude;
pub use special::powi;
