//! Parallel copies: one list of copies, divided equally among the tasks.

use alloc::vec::Vec;
use core::mem::needs_drop;

use super::zip::copy_task_count;
use crate::engine::copy::join::{BandedCopy, may_use_bands};
use crate::engine::nest::make_domain;
use crate::engine::parallel::{parallel_for, parallel_for_with_guards};
use crate::engine::subdomain::Subdomain;
use crate::engine::{self, Domain, Pointers};
use crate::error::Error;
use crate::exec::join::{CheckedParts, RawView, Transfer};
use crate::exec::operands::check_shape_assignable;
use crate::exec::parts::{Parts, PartsMut};
use crate::layout::Mapping;
use crate::layout::join::{Join, JoinMode};
use crate::marker::{Layout, Placement, RowMajor};
use crate::shape::Shape;
use crate::shape::checks::{count, element_count};
use crate::storage::{Owned, Storage, StorageMut, TensorBase};

/// Minimum extent per task for an axis to be divided evenly enough among the tasks.
const POSITIONS_PER_TASK: usize = 8;

/// The destination pointer and the source pointer.
type PointerPair<T> = (*mut T, *const T);

/// A list of pending, non-empty copies.
// Invariant: each copy meets the contract of `engine::assign`, except that a destination may be
// uninitialized. No two destinations overlap.
struct CopyList<T> {
    /// The origins and the rank of each copy.
    copies: Vec<(PointerPair<T>, usize)>,
    /// The extents of all copies, concatenated so that many small parts use little memory.
    extents: Vec<usize>,
    strides: [Vec<isize>; 2],
    len: usize,
    task_count: usize,
    /// An axis common to all copies, along which each task takes one slab of every copy. If `None`, each task
    /// takes a contiguous range of the list.
    slab_axis: Option<usize>,
    /// The stride of the join axis in the whole tensor.
    join_stride: isize,
}

// SAFETY: the pointers address values of `T`, which is `Send` and `Sync`, and each element belongs to one task.
unsafe impl<T: Send + Sync> Sync for CopyList<T> {}

/// Returns `len * numerator / denominator`, without intermediate overflow.
fn scale_by_ratio(len: usize, numerator: usize, denominator: usize) -> usize {
    (len as u128 * numerator as u128 / denominator as u128) as usize
}

impl<T: Clone + Send + Sync> CopyList<T> {
    fn new(task_count: usize) -> Self {
        Self {
            copies: Vec::new(),
            extents: Vec::new(),
            strides: [Vec::new(), Vec::new()],
            len: 0,
            task_count,
            slab_axis: None,
            join_stride: 0,
        }
    }

    /// Creates an empty list for the parts of `whole`. If the parts are interleaved in the memory of `whole`,
    /// selects a `slab_axis` to avoid false sharing.
    fn for_join(
        whole: &Mapping<impl Shape, impl Layout>,
        mode: JoinMode,
        task_count: usize,
    ) -> Self {
        let (_, join_stride) = whole.extent_and_stride(mode.axis());
        let abs_stride = |axis: usize| whole.extent_and_stride(axis).1.unsigned_abs();
        let slab_axis = (0..whole.rank())
            .filter(|&axis| abs_stride(axis) > join_stride.unsigned_abs())
            .filter(|&axis| whole.extent_and_stride(axis).0 >= POSITIONS_PER_TASK * task_count)
            .max_by_key(|&axis| abs_stride(axis))
            .map(|axis| {
                axis - usize::from(matches!(mode, JoinMode::StackAxis(new_axis) if new_axis < axis))
            });
        Self {
            slab_axis,
            join_stride,
            ..Self::new(task_count)
        }
    }

    /// # Safety
    /// The copy satisfies the invariant of `CopyList` for the lifetime of `self`.
    unsafe fn push(&mut self, domain: &impl Domain<2>, pointers: PointerPair<T>) {
        let len = count(domain.extents());
        if len == 0 {
            return;
        }
        self.len += len;
        self.copies.push((pointers, domain.extents().len()));
        self.extents.extend(domain.extents());
        for (packed, copy_strides) in self.strides.iter_mut().zip(domain.strides()) {
            packed.extend(copy_strides);
        }
    }

    /// Calls `body` with each subdomain of `task`, deterministically. The subdomains of all tasks cover each
    /// copy exactly once.
    fn for_each_subdomain(
        &self,
        task: usize,
        mut body: impl FnMut(&Subdomain<'_, 2>, PointerPair<T>),
    ) {
        let task_bounds =
            [task, task + 1].map(|task| scale_by_ratio(self.len, task, self.task_count));
        let (mut next_axis, mut start) = (0, 0);
        for &(pointers, rank) in &self.copies {
            let axes = next_axis..next_axis + rank;
            let extents = &self.extents[axes.clone()];
            let len = count(extents);
            let (bounds, denominator) = match self.slab_axis {
                Some(_) => ([task, task + 1], self.task_count),
                None => (
                    task_bounds.map(|bound| bound.clamp(start, start + len) - start),
                    len,
                ),
            };
            (next_axis, start) = (axes.end, start + len);
            if bounds[0] == bounds[1] {
                continue;
            }
            let mut subdomain = Subdomain::new(
                extents,
                self.strides.each_ref().map(|packed| &packed[axes.clone()]),
            );
            if bounds != [0, denominator] {
                let min_extent = POSITIONS_PER_TASK * self.task_count;
                let axis = self
                    .slab_axis
                    .unwrap_or_else(|| subdomain.select_split_axis(min_extent));
                let [from, to] =
                    bounds.map(|bound| scale_by_ratio(extents[axis], bound, denominator));
                subdomain = subdomain.narrow(axis, from..to);
            }
            body(&subdomain, pointers.offset_by(subdomain.offsets));
        }
    }

    /// Runs the copies. `is_join` is true if the whole tensor, if there is one, is the destination.
    ///
    /// # Safety
    /// The destinations are initialized, unless a `T` needs no drop.
    unsafe fn overwrite(&self, is_join: bool) {
        parallel_for(0..self.task_count, &|task| {
            let use_bands = self.slab_axis.is_some() && may_use_bands(self.len);
            let mut bands = BandedCopy::new::<T>(self.join_stride, is_join);
            // SAFETY: `push` accepted only valid copies with disjoint destinations, the caller guarantees
            // that they may be overwritten, and no other task accesses these subdomains.
            unsafe {
                self.for_each_subdomain(task, |subdomain, (to, from)| {
                    if !(use_bands && bands.try_push(subdomain, to, from)) {
                        engine::assign(subdomain, to, from);
                    }
                });
                bands.finish();
            }
        });
    }

    /// Initializes the destinations. If a `clone` panics, drops every element written so far.
    fn initialize(&self) {
        if const { !needs_drop::<T>() } {
            // SAFETY: a `T` needs no drop.
            return unsafe { self.overwrite(true) };
        }
        parallel_for_with_guards(0..self.task_count, &|task| {
            let mut guard = CloneGuard {
                list: self,
                task,
                initialized_count: 0,
            };
            self.for_each_element(task, |(to, from)| {
                // SAFETY: `push` accepted only valid copies, and no other task accesses `to`.
                unsafe { to.write((*from).clone()) };
                guard.initialized_count += 1;
            });
            guard
        });
    }

    /// Calls `body` with each element of `task` in a deterministic order, which the engine does not
    /// guarantee.
    fn for_each_element(&self, task: usize, mut body: impl FnMut(PointerPair<T>)) {
        self.for_each_subdomain(task, |subdomain, pointers| {
            subdomain.for_each_offset(|offsets| body(pointers.offset_by(offsets)))
        });
    }
}

/// Counts the elements that `task` has cloned, and drops them when the guard is dropped.
struct CloneGuard<'a, T: Clone + Send + Sync> {
    list: &'a CopyList<T>,
    task: usize,
    initialized_count: usize,
}

impl<T: Clone + Send + Sync> Drop for CloneGuard<'_, T> {
    fn drop(&mut self) {
        self.list.for_each_element(self.task, |(to, _)| {
            if self.initialized_count > 0 {
                self.initialized_count -= 1;
                // SAFETY: the task used the same order, and initialized `to`.
                unsafe { to.drop_in_place() };
            }
        });
    }
}

impl<T: Clone + Send + Sync> Transfer<T> for CopyList<T> {
    unsafe fn transfer<S: Shape>(
        &mut self,
        to: RawView<'_, T, S, impl Layout>,
        from: RawView<'_, T, S, impl Layout>,
    ) {
        let domain = make_domain(to.mapping.shape(), (to.mapping, from.mapping));
        // SAFETY: `to` and `from` have equal extents, do not overlap, and stay valid for the lifetime of
        // `self`.
        unsafe { self.push(&domain, (to.origin, from.origin)) }
    }
}

impl<T: Clone + Send + Sync, W: Shape, L: Layout, D: Storage<T>> TensorBase<T, W, L, D> {
    /// The parallel variant of `copy_from`.
    #[inline]
    pub(crate) fn par_copy_from(
        &mut self,
        source: &TensorBase<T, impl Shape, impl Layout, impl Storage<T>>,
    ) -> Result<(), Error>
    where
        D: StorageMut<T>,
    {
        let Some(task_count) = copy_task_count::<T>(self.mapping().len()) else {
            return self.copy_from(source);
        };
        check_shape_assignable(self.mapping().shape(), source.mapping().shape())?;
        let domain = make_domain(self.mapping().shape(), (self.mapping(), source.mapping()));
        let mut list = CopyList::new(task_count);
        // SAFETY: the source broadcasts to `self`, which is initialized and borrowed exclusively.
        unsafe {
            list.push(&domain, (self.as_mut_ptr(), source.as_ptr()));
            list.overwrite(true);
        }
        Ok(())
    }

    /// The parallel variant of `join_from`.
    #[inline]
    pub(crate) fn par_join_from(
        &mut self,
        join: impl Join,
        parts: impl Parts<Elem = T>,
    ) -> Result<(), Error>
    where
        D: StorageMut<T>,
    {
        let mapping = &self.mapping().clone();
        let Some(task_count) = copy_task_count::<T>(mapping.len()) else {
            return self.join_from(join, parts);
        };
        let checked = CheckedParts::new(*mapping.shape(), join, parts)?;
        let mut list = CopyList::for_join(mapping, join.mode(), task_count);
        let origin = self.as_mut_ptr();
        // SAFETY: `self` is initialized, and borrowed exclusively.
        unsafe {
            checked.gather(RawView { origin, mapping }, &mut list);
            list.overwrite(true);
        }
        Ok(())
    }

    /// The parallel variant of `split_to`.
    #[inline]
    pub(crate) fn par_split_to(
        &self,
        join: impl Join,
        parts: impl PartsMut<Elem = T>,
    ) -> Result<(), Error> {
        let (origin, mapping) = (self.as_ptr().cast_mut(), self.mapping());
        let Some(task_count) = copy_task_count::<T>(mapping.len()) else {
            return self.split_to(join, parts);
        };
        let mut checked = CheckedParts::new(*mapping.shape(), join, parts)?;
        let mut list = CopyList::for_join(mapping, join.mode(), task_count);
        // SAFETY: the parts are initialized, and borrowed exclusively.
        unsafe {
            checked.scatter(RawView { origin, mapping }, &mut list);
            list.overwrite(false);
        }
        Ok(())
    }
}

impl<T: Clone + Send + Sync, W: Shape, P: Placement> TensorBase<T, W, RowMajor, Owned<T, W, P>> {
    /// The parallel variant of `CheckedParts::to_tensor`.
    #[inline]
    pub(crate) fn par_from_parts(
        whole: W,
        join: impl Join,
        parts: impl Parts<Elem = T>,
    ) -> Result<Self, Error> {
        let checked = CheckedParts::new(whole, join, parts)?;
        let Some(task_count) = copy_task_count::<T>(element_count::<T, W>(&whole)?) else {
            return checked.to_tensor();
        };
        // SAFETY: the regions cover the new buffer, and `initialize` writes every region.
        unsafe {
            Self::build(whole, |origin, mapping| {
                let mut list = CopyList::for_join(mapping, join.mode(), task_count);
                checked.gather(RawView { origin, mapping }, &mut list);
                list.initialize();
            })
        }
    }
}
