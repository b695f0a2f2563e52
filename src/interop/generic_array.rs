//! `GenericArray` as a tensor with one axis.

use generic_array::{ArrayLength, GenericArray, IntoArrayLength};

use crate::error::{Error, or_panic};
use crate::marker::MemoryOrder;
use crate::shape::checks::check_buffer;
use crate::shape::{Const, Dyn};
use crate::storage::{View, ViewMut};
use crate::tensor::Tensor;

/// ```
/// use generic_array::{GenericArray, arr, typenum::U3};
/// use rankwise::prelude::*;
///
/// let doubled = Tensor1::<u8, 3>::from(arr![1, 2, 3]) * 2;
/// assert_eq!(GenericArray::<u8, U3>::from(doubled), arr![2, 4, 6]);
/// ```
#[diagnostic::do_not_recommend]
impl<T, O: MemoryOrder, Len: ArrayLength, const N: usize> From<GenericArray<T, Len>>
    for Tensor<T, (Const<N>,), O>
where
    typenum::Const<N>: IntoArrayLength<ArrayLength = Len>,
{
    #[inline]
    fn from(array: GenericArray<T, Len>) -> Self {
        array.into_array::<N>().into()
    }
}

impl<T, O: MemoryOrder, Len: ArrayLength, const N: usize> From<Tensor<T, (Const<N>,), O>>
    for GenericArray<T, Len>
where
    typenum::Const<N>: IntoArrayLength<ArrayLength = Len>,
{
    #[inline]
    fn from(tensor: Tensor<T, (Const<N>,), O>) -> Self {
        Self::from_array::<N>(tensor.into())
    }
}

/// Fails if the lengths differ.
impl<T, O: MemoryOrder, Len: ArrayLength> TryFrom<Tensor<T, (Dyn,), O>> for GenericArray<T, Len> {
    type Error = Error;

    fn try_from(tensor: Tensor<T, (Dyn,), O>) -> Result<Self, Error> {
        check_buffer(&[Len::USIZE], tensor.len())?;
        Ok(tensor.into_iter().collect())
    }
}

macro_rules! impl_view_conversions {
    ($view:ident $(, $mut:tt)?) => {
        #[diagnostic::do_not_recommend]
        impl<'a, T, Len: ArrayLength, const N: usize> From<&'a $($mut)? GenericArray<T, Len>>
            for $view<'a, T, (Const<N>,)>
        where
            typenum::Const<N>: IntoArrayLength<ArrayLength = Len>,
        {
            #[inline]
            fn from(array: &'a $($mut)? GenericArray<T, Len>) -> Self {
                or_panic(Self::from_slice(array))
            }
        }
    };
}
impl_view_conversions!(View);
impl_view_conversions!(ViewMut, mut);
