//! The output of a pattern: a new tensor, or an existing destination.

use core::marker::PhantomData;

use crate::error::Error;
use crate::layout::Mapping;
use crate::marker::{Layout, Placement, RowMajor};
use crate::notation::pattern::{Indexing, compute_result_dims};
use crate::shape::Shape;
use crate::storage::{Owned, TensorBase, ViewMut};

pub trait ResultSink<T> {
    type Shape: Shape;
    type Layout: Layout;
    type Output;
    /// Whether the elements are uninitialized. If true, the layout is row-major.
    const IS_UNINIT: bool;

    /// Returns the result's shape, not yet unified with the pattern. A static shape equals its `Default`.
    fn shape<const L: usize, const N: usize>(
        &self,
        indexing: &Indexing<N>,
        extents: &[usize; L],
    ) -> Result<Self::Shape, Error>;

    fn mapping(&self, shape: Self::Shape) -> Result<Mapping<Self::Shape, Self::Layout>, Error>;

    /// Calls `write` with a pointer to the element at index zero.
    ///
    /// # Safety
    /// If `write` returns, it must have written every element.
    unsafe fn fill(
        self,
        shape: Self::Shape,
        write: impl FnOnce(*mut T),
    ) -> Result<Self::Output, Error>;
}

/// A sink that creates a tensor with the shape `R` and the placement `P`.
pub(crate) struct AllocatingSink<R, P>(pub(crate) PhantomData<(R, P)>);

impl<T, R: Shape, P: Placement> ResultSink<T> for AllocatingSink<R, P> {
    type Shape = R;
    type Layout = RowMajor;
    type Output = TensorBase<T, R, RowMajor, Owned<T, R, P>>;
    const IS_UNINIT: bool = true;

    #[inline(always)]
    fn shape<const L: usize, const N: usize>(
        &self,
        indexing: &Indexing<N>,
        extents: &[usize; L],
    ) -> Result<R, Error> {
        Ok(R::from_dims(compute_result_dims::<R, L, N>(
            indexing, extents,
        )))
    }

    #[inline(always)]
    fn mapping(&self, shape: R) -> Result<Mapping<R, RowMajor>, Error> {
        Mapping::dense::<T>(shape)
    }

    #[inline(always)]
    unsafe fn fill(self, shape: R, write: impl FnOnce(*mut T)) -> Result<Self::Output, Error> {
        // SAFETY: the caller guarantees that `write` initializes every element of the new buffer.
        unsafe {
            TensorBase::build(
                shape,
                #[inline(always)]
                |start, _| write(start),
            )
        }
    }
}

impl<T, R: Shape, M: Layout> ResultSink<T> for ViewMut<'_, T, R, M> {
    type Shape = R;
    type Layout = M;
    type Output = ();
    const IS_UNINIT: bool = false;

    #[inline(always)]
    fn shape<const L: usize, const N: usize>(
        &self,
        _: &Indexing<N>,
        _: &[usize; L],
    ) -> Result<R, Error> {
        Ok(*TensorBase::mapping(self).shape())
    }

    #[inline(always)]
    fn mapping(&self, _: R) -> Result<Mapping<R, M>, Error> {
        Ok(*TensorBase::mapping(self))
    }

    #[inline(always)]
    unsafe fn fill(mut self, _: R, write: impl FnOnce(*mut T)) -> Result<(), Error> {
        write(self.as_mut_ptr());
        Ok(())
    }
}
