//! The checked entry points of the pooling kernel.

use crate::engine::pool::{Pooling, pool};
use crate::error::Error;
use crate::layout::Mapping;
use crate::marker::{Layout, Placement, RowMajor};
use crate::shape::Shape;
use crate::shape::window::{Geometry, Pool, SizesArg, WindowArg, WindowOperation};
use crate::storage::{BuildResult, Storage, TensorBase, ViewMut};

impl<T: Copy + Default, S: Shape, L: Layout, D: Storage<T>> TensorBase<T, S, L, D> {
    #[inline(always)]
    pub(crate) fn pool_to_owned<
        P: Pooling<T>,
        const AXES: usize,
        Q: Shape,
        OutputPlacement: Placement,
    >(
        &self,
        operation: Pool<AXES, impl SizesArg, impl WindowArg>,
    ) -> BuildResult<T, Q, OutputPlacement> {
        let shape: Q = operation.output_shape(self.mapping().shape())?;
        let geometry = operation.compute_geometry(self.mapping().shape(), &shape)?;
        // SAFETY: `geometry` was computed from both shapes, and the kernel initializes every element.
        unsafe {
            TensorBase::build(shape, |result, mapping: &Mapping<Q, RowMajor>| {
                self.write_pooling::<P>(&geometry, result, mapping.strides().as_ref());
            })
        }
    }

    #[inline(always)]
    pub(crate) fn pool_into<P: Pooling<T>, const AXES: usize>(
        &self,
        operation: Pool<AXES, impl SizesArg, impl WindowArg>,
        mut destination: ViewMut<'_, T, impl Shape, impl Layout>,
    ) -> Result<(), Error> {
        let geometry =
            operation.compute_geometry(self.mapping().shape(), destination.mapping().shape())?;
        let strides = destination.strides();
        // SAFETY: `geometry` was computed from both shapes, and `destination` is borrowed exclusively.
        unsafe { self.write_pooling::<P>(&geometry, destination.as_mut_ptr(), strides.as_ref()) };
        Ok(())
    }

    /// # Safety
    /// The input extents of `geometry` match `self`. Its output is writable at `result` with `strides`.
    #[inline(always)]
    unsafe fn write_pooling<P: Pooling<T>>(
        &self,
        geometry: &Geometry,
        result: *mut T,
        strides: &[isize],
    ) {
        let source = (
            self.as_ptr(),
            geometry.expand_strides(self.strides().as_ref()),
        );
        // SAFETY: the caller guarantees that `geometry` matches `self` and that `result` is writable.
        unsafe { pool::<T, P>(geometry, source, (result, geometry.expand_strides(strides))) }
    }
}
