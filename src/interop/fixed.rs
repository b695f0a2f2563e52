//! Implements `Field` for signed fixed-point numbers.

use fixed::traits::FixedSigned;
use fixed::{FixedI8, FixedI16, FixedI32, FixedI64, FixedI128};
use num_traits::One;

use crate::element::{Field, Semiring};

macro_rules! impl_field {
    ($($fixed:ident: $size:ty),+) => {$(
        #[diagnostic::do_not_recommend]
        impl<Frac> Field for $fixed<Frac>
        where
            Self: FixedSigned + Semiring + One,
        {
            type PivotSize = $size;

            #[inline]
            fn pivot_size(self) -> $size {
                fixed::traits::Fixed::to_num::<$size>(self).abs()
            }

            /// Returns `DELTA`, which does not depend on the magnitude of the result.
            #[inline]
            fn rounding_error_at(_: $size) -> $size {
                <Self as fixed::traits::Fixed>::DELTA.pivot_size()
            }
        }
    )+};
}
impl_field!(FixedI8: f32, FixedI16: f32, FixedI32: f32, FixedI64: f64, FixedI128: f64);
