//! Safe entry points to the copy kernels.

use core::mem::needs_drop;

use super::operands::check_shape_assignable;
use super::zip::CheckedZip;
use crate::engine::nest::{MappedDomain, make_domain};
use crate::engine::{self, Kernel};
use crate::error::Error;
use crate::layout::Mapping;
use crate::marker::{Layout, MemoryOrder, Placement};
use crate::shape::Shape;
use crate::storage::{Owned, Storage, StorageMut, TensorBase};

impl<T: Clone, S: Shape, L: Layout, D: Storage<T>> TensorBase<T, S, L, D> {
    /// Broadcasts `source` and clones its elements into `self`.
    #[inline(always)]
    pub(crate) fn copy_from<R: Shape, M: Layout>(
        &mut self,
        source: &TensorBase<T, R, M, impl Storage<T>>,
    ) -> Result<(), Error>
    where
        D: StorageMut<T>,
    {
        check_shape_assignable(self.mapping().shape(), source.mapping().shape())?;
        let mut domain = MappedDomain::empty();
        domain.fill(self.mapping().shape(), (self.mapping(), source.mapping()));
        // SAFETY: `source` broadcasts to `self`, which is borrowed exclusively.
        unsafe { engine::assign(&domain, self.as_mut_ptr(), source.as_ptr()) };
        Ok(())
    }

    /// Returns the kernel that [`Self::copy_from`] runs.
    pub(crate) fn copy_kernel<R: Shape, M: Layout>(
        &self,
        source: &Mapping<R, M>,
    ) -> Result<Kernel, Error> {
        check_shape_assignable(self.mapping().shape(), source.shape())?;
        Ok(engine::assign_kernel::<T, _>(&make_domain(
            self.mapping().shape(),
            (self.mapping(), source),
        )))
    }

    /// Returns a new tensor with clones of the elements of `self`.
    #[inline(always)]
    pub(crate) fn clone_to_owned<O: MemoryOrder, P: Placement>(
        &self,
    ) -> Result<TensorBase<T, S, O, Owned<T, S, P>>, Error> {
        if const { needs_drop::<T>() } {
            return CheckedZip::single(self).map(|(element,)| element.clone());
        }
        // SAFETY: `assign` writes every element of the new buffer, and `T` needs no drop.
        unsafe {
            TensorBase::build_outlined(*self.mapping().shape(), move |start, mapping| {
                let mut domain = MappedDomain::empty();
                domain.fill(mapping.shape(), (mapping, self.mapping()));
                engine::assign(&domain, start, self.as_ptr());
            })
        }
    }
}
