//! Copies between views of cells, which may share elements.

use core::cell::Cell;
use core::marker::PhantomData;
use core::mem::MaybeUninit;

use super::operands::check_shape_assignable;
use crate::element::pod::is_pod;
use crate::engine::nest::make_domain;
use crate::engine::{self, Domain};
use crate::error::Error;
use crate::layout::Mapping;
use crate::layout::overlap::{Footprint, is_nested};
use crate::layout::strided::check_distinct;
use crate::marker::{Layout, Placement, RowMajor};
use crate::shape::Shape;
use crate::storage::{Owned, Storage, TensorBase, View, Workspace};

impl<T, S: Shape, L: Layout, D: Storage<T>> TensorBase<T, S, L, D> {
    #[inline(always)]
    fn with_footprint<Output>(&self, body: impl FnOnce(Footprint<'_>) -> Output) -> Output {
        self.mapping().with_axes(|dims, strides| {
            body(Footprint {
                origin: self.as_ptr().addr(),
                element_size: size_of::<T>(),
                dims,
                strides,
            })
        })
    }

    #[inline]
    pub(crate) fn shares_memory<U>(
        &self,
        other: &TensorBase<U, impl Shape, impl Layout, impl Storage<U>>,
    ) -> bool {
        self.with_footprint(|footprint| other.with_footprint(|other| footprint.overlaps(&other)))
    }
}

/// Provides the temporary buffer for the source when no traversal order makes an in-place copy correct.
pub(crate) trait Scratch {
    /// Calls `body` with an uninitialized buffer for the elements of `shape`.
    fn with_buffer<T, S: Shape>(
        self,
        shape: S,
        body: impl FnOnce(*mut T, &Mapping<S, RowMajor>),
    ) -> Result<(), Error>;
}

/// Allocates the temporary buffer like a result with placement `P`.
pub(crate) struct PlacementScratch<P>(pub PhantomData<P>);

impl<P: Placement> Scratch for PlacementScratch<P> {
    #[inline]
    fn with_buffer<T, S: Shape>(
        self,
        shape: S,
        body: impl FnOnce(*mut T, &Mapping<S, RowMajor>),
    ) -> Result<(), Error> {
        // SAFETY: a `MaybeUninit` needs no initialization.
        let buffer = unsafe {
            TensorBase::<_, S, RowMajor, Owned<MaybeUninit<T>, S, P>>::build(
                shape,
                |start, mapping| body(start.cast(), mapping),
            )
        };
        match buffer {
            Ok(_) => Ok(()),
            Err(ref error) => Err(error.clone()),
        }
    }
}

impl Scratch for &Workspace<'_> {
    #[inline]
    fn with_buffer<T, S: Shape>(
        self,
        shape: S,
        body: impl FnOnce(*mut T, &Mapping<S, RowMajor>),
    ) -> Result<(), Error> {
        self.scope(|scope| {
            scope
                .reserve(shape)
                .map(|(start, mapping)| body(start, &mapping))
        })
    }
}

impl<T: Copy, S: Shape, L: Layout, D: Storage<Cell<T>>> TensorBase<Cell<T>, S, L, D> {
    /// Broadcasts `source` and copies it into `self`, as if all of `source` were read before the first write.
    #[inline]
    pub(crate) fn copy_aliased<R: Shape, M: Layout>(
        &self,
        source: View<'_, Cell<T>, R, M>,
        scratch: impl Scratch,
    ) -> Result<(), Error> {
        let (mapping, shape) = (self.mapping(), self.mapping().shape());
        check_shape_assignable(shape, source.mapping().shape())?;
        let mut nested = true;
        if const { !Mapping::<S, L>::IS_STATIC || !is_nested(S::KNOWN, &Mapping::<S, L>::KNOWN_STRIDES) }
        {
            nested = mapping.with_axes(is_nested);
            if !nested {
                mapping.with_axes(check_distinct)?;
            }
        }
        if size_of::<T>() == 0 {
            return Ok(());
        }
        let domain = make_domain(shape, (mapping, source.mapping()));
        let (to, from) = (self.as_ptr().cast_mut(), source.as_ptr());
        // SAFETY: `source` broadcasts to `self`, whose cells are distinct. Cells may be written through a
        // shared borrow, no other thread can access them, and no user code runs during the copy.
        unsafe {
            if !self.shares_memory(&source) {
                copy_cells(&domain, to, from);
            } else if nested && have_equal_strides(&domain) {
                engine::copy_overlapping(&domain, to.cast::<T>(), from.cast::<T>());
            } else {
                scratch.with_buffer(*source.mapping().shape(), |copy, dense| {
                    copy_cells(
                        &make_domain(dense.shape(), (dense, source.mapping())),
                        copy,
                        from,
                    );
                    copy_cells(&make_domain(shape, (mapping, dense)), to, copy);
                })?;
            }
        }
        Ok(())
    }
}

#[inline(always)]
fn have_equal_strides(domain: &impl Domain<2>) -> bool {
    let [to, from] = domain.strides();
    let mut axes = domain.extents().iter().zip(to.iter().zip(from));
    axes.all(|(&extent, (to, from))| extent == 1 || to == from)
}

/// Copies the cells without calling `T::clone`, which could access a cell while its value is borrowed.
///
/// # Safety
/// As for [`engine::assign`].
#[inline(always)]
unsafe fn copy_cells<T: Copy>(domain: &impl Domain<2>, to: *mut Cell<T>, from: *const Cell<T>) {
    // SAFETY: the caller guarantees that `to` and `from` are valid for `domain`, and `Cell<T>` has the layout
    // of `T`.
    unsafe {
        if is_pod::<T>() {
            engine::assign(domain, to.cast::<T>(), from.cast::<T>());
        } else {
            engine::assign(domain, to, from);
        }
    }
}
