//! Fills a tensor from a source by a [`Gather`]: element by element, or in strided patches.

use core::mem::needs_drop;
use core::ptr;

use crate::engine;
use crate::engine::copy::tuning::MAX_GATHERED_BY_ELEMENT;
use crate::engine::nest::RuntimeDomain;
use crate::error::Error;
use crate::layout::gather::Gather;
use crate::layout::geometry::advance_offset;
use crate::layout::patches::for_each_patch;
use crate::layout::{Mapping, for_each_index};
use crate::marker::{Flag, Layout, Order, Placement};
use crate::shape::Shape;
use crate::shape::checks::count;
use crate::shape::name::{check_same_names, return_on_name_mismatch};
use crate::storage::{BuildResult, Storage, StorageMut, TensorBase, View};
use crate::target::BARE_METAL;

const fn is_gathered_by_element<R: Shape>() -> bool {
    BARE_METAL || !R::Runtime::SET && count(R::KNOWN) <= MAX_GATHERED_BY_ELEMENT
}

/// A source and an operation that have been checked against a destination's shape.
// Invariant: the checks have passed for `shape`.
pub(crate) struct CheckedGather<'a, T, S: Shape, L: Layout, R, G> {
    source: View<'a, T, S, L>,
    shape: R,
    gather: G,
}

impl<'a, T: Clone, S: Shape, L: Layout, R: Shape, G: Gather<T>> CheckedGather<'a, T, S, L, R, G> {
    #[inline(always)]
    pub(crate) fn new(
        source: &'a TensorBase<T, S, L, impl Storage<T>>,
        shape: R,
        gather: G,
    ) -> Result<Self, Error> {
        return_on_name_mismatch!(check_same_names(S::NAMES, R::NAMES));
        let source_shape = source.mapping().shape();
        if const {
            S::Runtime::SET
                || R::Runtime::SET
                || G::EXTENT_CONSTRAINT.check_types::<S, R>().is_err()
        } {
            source_shape.with_dims(|source_dims| {
                shape.with_dims(|dims| gather.extent_constraint().check::<false>(source_dims, dims))
            })?;
        }
        gather.check(source_shape, &shape)?;
        Ok(Self {
            source: source.view().cast_placement(),
            shape,
            gather,
        })
    }

    /// Returns a pointer to the source element at `offset`, or to the fill value if `offset` is `None`.
    #[inline(always)]
    fn get_element_ptr(&self, offset: Option<isize>) -> *const T {
        match offset {
            Some(offset) => self.source.as_ptr().wrapping_offset(offset),
            None => self.gather.fill_value().map_or(ptr::null(), ptr::from_ref),
        }
    }

    /// Returns a pointer to the value that is copied to `index` of the destination.
    #[inline(always)]
    fn get_source_ptr(&self, index: &R::Dims) -> *const T {
        let extents = self.shape.dims();
        self.get_element_ptr(self.source.mapping().with_axes(|dims, strides| {
            let axes = (index.as_ref().iter().zip(extents)).zip(dims.iter().zip(strides));
            let mut offset = 0;
            for (axis, ((&position, to), (&from, &stride))) in axes.enumerate() {
                let start = self.gather.segment(axis, position, from, to).start?;
                offset = advance_offset::<false>(offset, start, stride);
            }
            Some(offset)
        }))
    }

    /// # Safety
    /// `mapping` has the checked shape. From `origin`, it addresses distinct, writable elements outside the
    /// source, which are initialized unless `T` needs no drop.
    #[inline(always)]
    unsafe fn write(&self, origin: *mut T, mapping: &Mapping<R, impl Layout>) {
        if const { is_gathered_by_element::<R>() } {
            // SAFETY: `new` checked that the source index is in bounds, and the caller guarantees that the
            // elements of `mapping` are writable.
            for_each_index(&self.shape, Order::RowMajor, |index| unsafe {
                let to = origin.offset(mapping.offset_unchecked(index.as_ref()));
                engine::clone_element(to, self.get_source_ptr(index));
            });
        } else if mapping.len() > 0 {
            mapping.with_axes(|dims, strides| {
                self.source
                    .mapping()
                    .with_axes(|source_dims, source_strides| {
                        // SAFETY: the axes are those of the checked source and of the destination, which the
                        // caller guarantees is writable.
                        unsafe {
                            self.write_patches(
                                origin,
                                [dims, source_dims],
                                [strides, source_strides],
                            )
                        }
                    })
            });
        }
    }

    /// # Safety
    /// As for [`Self::write`]. `dims` and `strides` describe the non-empty destination, then the source.
    unsafe fn write_patches(&self, origin: *mut T, dims: [&[usize]; 2], strides: [&[isize]; 2]) {
        if let Some((axis, indices)) = self.gather.index_list() {
            let mut others = self.shape.dims();
            others[axis] = 1;
            let (others, axis_strides) = (
                RuntimeDomain {
                    extents: others.as_ref(),
                    strides,
                },
                strides.map(|operand_strides| operand_strides[axis]),
            );
            // SAFETY: the indices are in bounds, and the other extents are equal.
            if unsafe { engine::take(&others, axis_strides, indices, origin, self.source.as_ptr()) }
            {
                return;
            }
        }
        for_each_patch(&self.gather, dims, strides, &mut |patch| {
            let [to, from] = patch.offsets;
            let axes = RuntimeDomain {
                extents: patch.extents(),
                strides: patch.strides(),
            };
            // SAFETY: `patch` is in bounds of the destination, and either is in bounds of the source or reads
            // the fill value.
            unsafe {
                engine::assign(
                    &axes,
                    origin.offset(to),
                    self.get_element_ptr((!patch.is_fill).then_some(from)),
                )
            }
        });
    }

    #[inline(always)]
    pub(crate) fn to_tensor<P: Placement>(&self) -> BuildResult<T, R, P> {
        // SAFETY: `self.shape` is the checked shape. `write` initializes the whole new buffer, whose elements
        // need no drop.
        unsafe {
            if const { needs_drop::<T>() } {
                TensorBase::from_indices(self.shape, |index| (*self.get_source_ptr(index)).clone())
            } else {
                TensorBase::build(self.shape, |origin, mapping| self.write(origin, mapping))
            }
        }
    }
}

impl<T: Clone, R: Shape, M: Layout, D: StorageMut<T>> TensorBase<T, R, M, D> {
    /// Clones the elements that `gather` selects from `source` into `self`.
    #[inline(always)]
    pub(crate) fn gather_from(
        &mut self,
        source: &TensorBase<T, impl Shape, impl Layout, impl Storage<T>>,
        gather: impl Gather<T>,
    ) -> Result<(), Error> {
        let mapping = *self.mapping();
        let checked = CheckedGather::new(source, *mapping.shape(), gather)?;
        // SAFETY: `self` is initialized, and borrowed exclusively.
        unsafe { checked.write(self.as_mut_ptr(), &mapping) };
        Ok(())
    }
}
