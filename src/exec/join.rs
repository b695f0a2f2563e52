//! Pairs each of a list of parts with its region of a whole tensor, and copies between the two.

use core::mem::{self, needs_drop};

use super::parts::{PartVisitor, Parts, PartsMut, try_each_dims};
use crate::engine::copy::join::{BandedCopy, may_use_bands};
use crate::engine::nest::make_domain;
use crate::engine::{self, Pointer};
use crate::error::Error;
use crate::layout::join::{Join, JoinMode, check_join_types, check_not_empty, check_part_names};
use crate::layout::{Mapping, Offsets};
use crate::marker::{Flag, Layout, Placement, RowMajor};
use crate::shape::Shape;
use crate::shape::checks::count;
use crate::shape::join::ShapeList;
use crate::shape::name::return_on_name_mismatch;
use crate::storage::{BuildResult, Storage, StorageMut, TensorBase};

/// A pointer to a tensor's element at index zero, and the tensor's mapping.
pub(crate) struct RawView<'a, T, S: Shape, L: Layout> {
    pub origin: *mut T,
    pub mapping: &'a Mapping<S, L>,
}

/// An operation on each part and its region of the whole tensor. Both have the same shape.
pub(crate) trait Transfer<T> {
    /// # Safety
    /// `to` and `from` have the same extents and do not overlap. For the lifetime of `self`, `to` is valid
    /// for writes of distinct elements and `from` is valid for reads.
    unsafe fn transfer<S: Shape>(
        &mut self,
        to: RawView<'_, T, S, impl Layout>,
        from: RawView<'_, T, S, impl Layout>,
    );
}

/// Parts that have been checked against a whole tensor of shape `W`.
// Invariant: the parts' regions cover each index of `whole` exactly once.
pub(crate) struct CheckedParts<W, X, P> {
    whole: W,
    join: X,
    parts: P,
}

impl<W: Shape, X: Join, P: Parts> CheckedParts<W, X, P> {
    #[inline(always)]
    pub(crate) fn new(whole: W, join: X, parts: P) -> Result<Self, Error> {
        return_on_name_mismatch!(check_part_names::<W, X, P::Shapes>());
        if const {
            W::Runtime::SET
                || <P::Shapes as ShapeList>::Runtime::SET
                || check_join_types::<W, X, P::Shapes>().is_err()
        } {
            let mode = join.mode();
            check_not_empty(parts.part_count())?;
            whole.with_dims(|whole| {
                mode.check_whole(whole)?;
                let mut total = 0usize;
                try_each_dims(&parts, |position, part| {
                    total = total.saturating_add(mode.check_part::<false>(whole, position, part)?);
                    Ok(())
                })?;
                mode.check_total(whole, total)
            })?;
        }
        Ok(Self { whole, join, parts })
    }

    /// Transfers each part to its region.
    ///
    /// # Safety
    /// `whole` has the shape that was checked. It is valid for writes, overlaps no part, and is
    /// initialized if `transfer` needs that.
    #[inline(always)]
    pub(crate) unsafe fn gather(
        &self,
        whole: RawView<'_, P::Elem, W, impl Layout>,
        transfer: &mut impl Transfer<P::Elem>,
    ) {
        self.parts.visit(&mut self.make_visitor(whole, transfer));
    }

    /// Transfers each region to its part.
    ///
    /// # Safety
    /// `whole` has the shape that was checked. It is valid for reads, and overlaps no part.
    #[inline(always)]
    pub(crate) unsafe fn scatter(
        &mut self,
        whole: RawView<'_, P::Elem, W, impl Layout>,
        transfer: &mut impl Transfer<P::Elem>,
    ) where
        P: PartsMut,
    {
        let mut visitor = self.make_visitor(whole, transfer);
        self.parts.visit_mut(&mut visitor);
    }

    #[inline(always)]
    fn make_visitor<'a, L: Layout, F>(
        &self,
        whole: RawView<'a, P::Elem, W, L>,
        transfer: &'a mut F,
    ) -> RegionVisitor<'a, P::Elem, W, L, X, F> {
        RegionVisitor {
            stride: whole.mapping.extent_and_stride(self.join.mode().axis()).1,
            whole,
            join: self.join,
            start: 0,
            transfer,
        }
    }

    /// True unless the types rule out a banded copy, in which each part holds a short segment of many rows.
    const MAY_USE_BANDS: bool = !matches!(X::MODE, JoinMode::Flat(_))
        && !matches!(W::RANK, Some(1))
        && !needs_drop::<P::Elem>()
        && may_use_bands(if W::Runtime::SET {
            usize::MAX
        } else {
            count(W::KNOWN)
        });

    #[inline(always)]
    fn make_banded_transfer(
        &self,
        whole: &Mapping<W, impl Layout>,
        is_join: bool,
    ) -> BandedTransfer {
        let (_, stride) = whole.extent_and_stride(self.join.mode().axis());
        BandedTransfer {
            is_enabled: may_use_bands(whole.len()),
            bands: BandedCopy::new::<P::Elem>(stride, is_join),
        }
    }

    /// Clones each part into its region of `whole`.
    ///
    /// # Safety
    /// As for [`Self::gather`]. `whole` is initialized, unless its elements need no drop.
    #[inline(always)]
    pub(crate) unsafe fn copy_to(&self, whole: RawView<'_, P::Elem, W, impl Layout>)
    where
        P::Elem: Clone,
    {
        // SAFETY: the caller keeps `whole` writable and disjoint from the parts until `finish` has returned.
        unsafe {
            if const { Self::MAY_USE_BANDS } {
                let mut transfer = self.make_banded_transfer(whole.mapping, true);
                self.gather(whole, &mut transfer);
                transfer.bands.finish();
            } else {
                self.gather(whole, &mut AssignTransfer);
            }
        }
    }

    /// Clones each region of `whole` into its part.
    ///
    /// # Safety
    /// As for [`Self::scatter`].
    #[inline(always)]
    pub(crate) unsafe fn copy_from(&mut self, whole: RawView<'_, P::Elem, W, impl Layout>)
    where
        P: PartsMut<Elem: Clone>,
    {
        // SAFETY: the caller keeps `whole` readable and disjoint from the parts until `finish` has returned.
        unsafe {
            if const { Self::MAY_USE_BANDS } {
                let mut transfer = self.make_banded_transfer(whole.mapping, false);
                self.scatter(whole, &mut transfer);
                transfer.bands.finish();
            } else {
                self.scatter(whole, &mut AssignTransfer);
            }
        }
    }

    /// Returns a new tensor with clones of the parts' elements.
    #[inline(always)]
    pub(crate) fn to_tensor<Q: Placement>(&self) -> BuildResult<P::Elem, W, Q>
    where
        P::Elem: Clone,
    {
        // SAFETY: the regions cover the new buffer, and each transfer writes its entire region. Elements that
        // need no drop may be assigned to uninitialized memory.
        unsafe {
            TensorBase::build(self.whole, |origin, mapping| {
                if const { needs_drop::<P::Elem>() } {
                    let mut guard = DropGuard {
                        checked: self,
                        whole: RawView { origin, mapping },
                        clone_transfer: CloneTransfer(0),
                    };
                    self.gather(RawView { origin, mapping }, &mut guard.clone_transfer);
                    mem::forget(guard);
                } else {
                    self.copy_to(RawView { origin, mapping });
                }
            })
        }
    }
}

impl<T: Clone, W: Shape, L: Layout, D: Storage<T>> TensorBase<T, W, L, D> {
    /// Clones the elements of `parts` into `self`.
    #[inline(always)]
    pub(crate) fn join_from(
        &mut self,
        join: impl Join,
        parts: impl Parts<Elem = T>,
    ) -> Result<(), Error>
    where
        D: StorageMut<T>,
    {
        let mapping = *self.mapping();
        let checked = CheckedParts::new(*mapping.shape(), join, parts)?;
        let origin = self.as_mut_ptr();
        // SAFETY: `self` is initialized, and borrowed exclusively.
        unsafe {
            checked.copy_to(RawView {
                origin,
                mapping: &mapping,
            })
        };
        Ok(())
    }

    /// Clones the elements of `self` into `parts`.
    #[inline(always)]
    pub(crate) fn split_to(
        &self,
        join: impl Join,
        parts: impl PartsMut<Elem = T>,
    ) -> Result<(), Error> {
        let (origin, mapping) = (self.as_ptr().cast_mut(), self.mapping());
        let mut checked = CheckedParts::new(*mapping.shape(), join, parts)?;
        // SAFETY: the parts are initialized, and borrowed exclusively.
        unsafe { checked.copy_from(RawView { origin, mapping }) };
        Ok(())
    }
}

/// Computes the region of each part in order. Only [`CheckedParts`] constructs one, to visit its own parts.
struct RegionVisitor<'a, T, W: Shape, L: Layout, X, F> {
    whole: RawView<'a, T, W, L>,
    join: X,
    /// The stride of the join axis in `whole`.
    stride: isize,
    /// The index on the join axis at which the next part starts.
    start: usize,
    transfer: &'a mut F,
}

impl<T, W: Shape, L: Layout, X: Join, F> RegionVisitor<'_, T, W, L, X, F> {
    /// Returns the origin of the next region and advances `start` past it. The origin of an empty region may
    /// be out of bounds.
    #[inline(always)]
    fn advance(&mut self, shape: &impl Shape) -> *mut T {
        let offset = self.stride.wrapping_mul(self.start as isize);
        self.start += shape.with_dims(|dims| self.join.mode().joined_extent(dims));
        self.whole.origin.wrapping_offset(offset)
    }
}

macro_rules! impl_region_visitor {
    ($($origin:ty: |$part:ident, $region:ident| $to_from:tt;)+) => {$(
        impl<T, W: Shape, L: Layout, X: Join, F: Transfer<T>> PartVisitor<$origin> for RegionVisitor<'_, T, W, L, X, F> {
            #[inline(always)]
            fn visit_part<S: Shape, M: Layout>(&mut self, origin: $origin, mapping: &Mapping<S, M>) {
                let $part = RawView { origin: Pointer::raw(origin), mapping };
                let $region = RawView {
                    origin: self.advance(mapping.shape()),
                    mapping: &self.whole.mapping.region(self.join, mapping.shape()),
                };
                let (to, from) = $to_from;
                // SAFETY: `CheckedParts::new` checked that the region has the part's extents and is in bounds
                // of `whole`. The caller of `gather` or `scatter` guarantees that they do not overlap.
                unsafe { self.transfer.transfer(to, from) }
            }
        }
    )+};
}
impl_region_visitor! {
    *const T: |part, region| (region, part);
    *mut T: |part, region| (part, region);
}

/// Clones into a destination that is initialized, unless its elements need no drop.
struct AssignTransfer;

impl<T: Clone> Transfer<T> for AssignTransfer {
    #[inline(always)]
    unsafe fn transfer<S: Shape>(
        &mut self,
        to: RawView<'_, T, S, impl Layout>,
        from: RawView<'_, T, S, impl Layout>,
    ) {
        let domain = make_domain(to.mapping.shape(), (to.mapping, from.mapping));
        // SAFETY: the caller guarantees that `to` and `from` have equal extents and do not overlap.
        unsafe { engine::assign(&domain, to.origin, from.origin) }
    }
}

/// Like [`AssignTransfer`], but defers to a [`BandedCopy`] the copies that are faster when interleaved.
struct BandedTransfer {
    is_enabled: bool,
    bands: BandedCopy,
}

impl<T: Clone> Transfer<T> for BandedTransfer {
    #[inline(always)]
    unsafe fn transfer<S: Shape>(
        &mut self,
        to: RawView<'_, T, S, impl Layout>,
        from: RawView<'_, T, S, impl Layout>,
    ) {
        let domain = make_domain(to.mapping.shape(), (to.mapping, from.mapping));
        // SAFETY: `to` and `from` have equal extents, do not overlap, and stay valid until `bands.finish`
        // returns.
        unsafe {
            if !(self.is_enabled && self.bands.try_push(&domain, to.origin, from.origin)) {
                engine::assign(&domain, to.origin, from.origin);
            }
        }
    }
}

/// Clones into uninitialized memory, each part in row-major order, and counts the elements.
struct CloneTransfer(usize);

impl<T: Clone> Transfer<T> for CloneTransfer {
    unsafe fn transfer<S: Shape>(
        &mut self,
        to: RawView<'_, T, S, impl Layout>,
        from: RawView<'_, T, S, impl Layout>,
    ) {
        for (destination_offset, source_offset) in
            Offsets::new(to.mapping).zip(Offsets::new(from.mapping))
        {
            // SAFETY: `to` and `from` have equal extents, so each pair of offsets addresses the same index in
            // both.
            unsafe {
                to.origin
                    .offset(destination_offset)
                    .write((*from.origin.offset(source_offset)).clone())
            };
            self.0 += 1;
        }
    }
}

/// Drops the first `self.0` elements that [`CloneTransfer`] wrote.
struct DropTransfer(usize);

impl<T> Transfer<T> for DropTransfer {
    unsafe fn transfer<S: Shape>(
        &mut self,
        to: RawView<'_, T, S, impl Layout>,
        _: RawView<'_, T, S, impl Layout>,
    ) {
        for offset in Offsets::new(to.mapping).take(self.0) {
            self.0 -= 1;
            // SAFETY: `CloneTransfer` used the same order, and initialized the element at `offset`.
            unsafe { to.origin.offset(offset).drop_in_place() };
        }
    }
}

/// Drops the initialized elements of a partially filled tensor if a `clone` panics.
struct DropGuard<'a, W: Shape, X: Join, P: Parts> {
    checked: &'a CheckedParts<W, X, P>,
    whole: RawView<'a, P::Elem, W, RowMajor>,
    clone_transfer: CloneTransfer,
}

impl<W: Shape, X: Join, P: Parts> Drop for DropGuard<'_, W, X, P> {
    fn drop(&mut self) {
        let whole = RawView { ..self.whole };
        // SAFETY: `whole` is the tensor under construction, whose storage does not own these elements yet.
        unsafe {
            self.checked
                .gather(whole, &mut DropTransfer(self.clone_transfer.0))
        }
    }
}
