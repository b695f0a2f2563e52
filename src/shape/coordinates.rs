//! Argument types for an index or a list of extents.

use super::axis_vec::AxisVec;
use crate::sealed::{Sealed, SealedOver};

/// Shapes that have, or may have, `N` axes.
pub trait HasRank<const N: usize>: Sealed {}

/// One number per axis of `S`: an index, or a list of extents.
///
/// An array's length is checked by the compiler, and that of a slice, a `Vec` or an [`AxisVec`] at run time.
/// A single `usize` is accepted for rank 1.
#[diagnostic::on_unimplemented(
    message = "`{Self}` does not give one `usize` for each axis of shape `{S}`",
    label = "needs an array with as many entries as the shape has axes",
    note = "to take a row or a block, use `slice(s![...])`"
)]
pub trait Coordinates<S>: Sealed + SealedOver<S> {
    #[doc(hidden)]
    fn coordinates(&self) -> &[usize];
}

impl Sealed for usize {}
#[diagnostic::do_not_recommend]
impl<S: HasRank<1>> Coordinates<S> for usize {
    #[inline(always)]
    fn coordinates(&self) -> &[usize] {
        core::slice::from_ref(self)
    }
}

#[diagnostic::do_not_recommend]
impl<S: HasRank<N>, const N: usize> Coordinates<S> for [usize; N] {
    #[inline(always)]
    fn coordinates(&self) -> &[usize] {
        self
    }
}

impl<X: Sealed + ?Sized> Sealed for &X {}
#[diagnostic::do_not_recommend]
impl<S: Sealed, X: Coordinates<S> + ?Sized> Coordinates<S> for &X {
    #[inline(always)]
    fn coordinates(&self) -> &[usize] {
        X::coordinates(self)
    }
}

macro_rules! impl_runtime_coordinates {
    ($($list:ty),+) => {$(
        #[diagnostic::do_not_recommend]
        impl<S: Sealed> Coordinates<S> for $list {
            #[inline(always)]
            fn coordinates(&self) -> &[usize] {
                self
            }
        }
    )+};
}

impl<X> Sealed for [X] {}
impl_runtime_coordinates!([usize], AxisVec<usize>);

#[cfg(feature = "alloc")]
impl<X> Sealed for alloc::vec::Vec<X> {}
#[cfg(feature = "alloc")]
impl_runtime_coordinates!(alloc::vec::Vec<usize>);
