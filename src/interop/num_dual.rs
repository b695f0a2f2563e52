//! Implements `Field` for dual numbers. Pivot selection uses only the real part, and ignores the derivatives.

#[cfg(feature = "nalgebra")]
use nalgebra::Const;
use num_dual::{Dual, Dual2, Dual3, DualNum, HyperDual, HyperHyperDual};
#[cfg(feature = "nalgebra")]
use num_dual::{Dual2Vec, DualVec, HyperDualVec};

use crate::element::Field;

macro_rules! impl_field {
    ($($dual:ident $(<$($extent:ident),+>)?),+) => {$(
        #[diagnostic::do_not_recommend]
        impl<T: DualNum + Field $($(, const $extent: usize)+)?> Field for $dual<T $($(, Const<$extent>)+)?> {
            type PivotSize = T::PivotSize;

            #[inline]
            fn pivot_size(self) -> T::PivotSize {
                self.re.pivot_size()
            }
        }
    )+};
}
impl_field!(Dual, Dual2, Dual3, HyperDual, HyperHyperDual);
#[cfg(feature = "nalgebra")]
impl_field!(DualVec<N>, Dual2Vec<N>, HyperDualVec<M, N>);
