//! Element types: primitive numbers, other number formats, casts between them, and plain-old-data types.

pub(crate) mod accumulate;
mod algebra;
#[allow(unsafe_code)]
pub(crate) mod bits;
mod cast;
#[cfg_attr(
    not(feature = "alloc"),
    allow(dead_code, reason = "only `AnyTensor` uses every format")
)]
mod cast_formats;
pub(crate) mod division;
#[cfg_attr(
    not(feature = "alloc"),
    allow(dead_code, reason = "only `AnyTensor` uses every format")
)]
pub(crate) mod formats;
pub(crate) mod overflow;
pub(crate) mod pod;
pub(crate) mod power;
mod primitive;
#[allow(unsafe_code)]
pub(crate) mod type_equality;

pub use algebra::{Field, Semiring};
pub use cast::Cast;
pub(crate) use cast::cast;
pub use primitive::Primitive;
pub(crate) use primitive::{
    identity_of_sum, is_nan, product_sum_initial_value, scalar_max, scalar_min,
};
