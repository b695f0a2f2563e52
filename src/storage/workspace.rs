//! An arena allocator over a caller-provided buffer.

use core::cell::Cell;
use core::fmt;
use core::marker::PhantomData;
use core::mem::{MaybeUninit, needs_drop};
use core::ptr::{self, NonNull};

use num_traits::Zero;

use super::base::{TensorBase, ViewMut};
use super::borrowed::{BorrowedMut, ViewStorage};
use super::traits::Storage;
use super::{InitGuard, TensorArg};
use crate::engine;
use crate::engine::nest::make_domain;
use crate::error::Arg::{List, Number};
use crate::error::{Error, bail, require};
use crate::layout::{Mapping, for_each_index};
use crate::marker::{Layout, Order, RowMajor};
use crate::shape::checks::shape_from_coordinates;
use crate::shape::{Coordinates, Shape};

/// Allocates tensors from a caller-provided buffer, with no global allocator and no atomics.
///
/// Each tensor is a row-major [`ViewMut`], aligned for its element type; for a column-major one, allocate the
/// reversed shape and transpose it. The memory is released at the end of a [`scope`](Self::scope), or on a
/// [`reset`](Self::reset).
///
/// ```
/// use core::mem::MaybeUninit;
/// use rankwise::{Workspace, prelude::*};
///
/// let mut memory = [MaybeUninit::uninit(); 64];
/// let workspace = Workspace::new(&mut memory);
/// let mut rows = workspace.zeros::<u8, shape![Dyn, 2]>([3, 2])?;
/// rows.assign(&tensor![7, 8]);
///
/// let error = workspace.zeros::<u8, shape![Dyn]>([100]).unwrap_err();
/// assert_eq!(error.to_string(), "shape [100] needs 100 bytes of the workspace, but 58 are left");
/// # Ok::<(), rankwise::Error>(())
/// ```
///
/// # Errors
/// An allocation that does not fit returns [`OutOfMemory`](crate::ErrorKind::OutOfMemory), and leaves the
/// workspace unchanged. The byte count in the error includes alignment padding.
///
/// # Elements that need dropping
/// A view never drops its elements, so allocating a tensor of a type such as `String` is a build error rather
/// than a leak.
///
/// ```compile_fail,E0080
/// # use rankwise::{Workspace, prelude::*};
/// let mut memory = [core::mem::MaybeUninit::uninit(); 64];
/// Workspace::new(&mut memory).full::<_, shape![1]>([1], String::new());
/// ```
// Invariant: `start` is valid for reads and writes of `capacity` bytes, and `used <= capacity`. Only the
// tensors of an active scope access the bytes from `used` on, and then `has_active_scope` is set.
pub struct Workspace<'m> {
    start: NonNull<u8>,
    capacity: usize,
    /// A power of two.
    alignment: usize,
    used: Cell<usize>,
    high_water_mark: Cell<usize>,
    has_active_scope: Cell<bool>,
    memory: PhantomData<&'m mut [MaybeUninit<u8>]>,
}

// SAFETY: a workspace is equivalent to `&mut [MaybeUninit<u8>]`, and cannot move while a tensor borrows it.
unsafe impl Send for Workspace<'_> {}

const fn check_no_drop<T>() -> Result<(), Error> {
    if needs_drop::<T>() {
        bail!(
            InvalidArgument,
            "a workspace never drops its elements, and this element type needs dropping; use a `Tensor`"
        );
    }
    Ok(())
}

impl<'m> Workspace<'m> {
    /// An empty workspace over `memory`, which may have any alignment.
    #[inline]
    #[must_use]
    pub const fn new(memory: &'m mut [MaybeUninit<u8>]) -> Self {
        Self {
            capacity: memory.len(),
            start: NonNull::from_mut(memory).cast(),
            alignment: 1,
            used: Cell::new(0),
            high_water_mark: Cell::new(0),
            has_active_scope: Cell::new(false),
            memory: PhantomData,
        }
    }

    /// As [`new`](Self::new), and every tensor starts at a multiple of `alignment` bytes, for cache line or
    /// DMA alignment.
    ///
    /// # Errors
    /// If `alignment` is not a power of two.
    #[inline]
    pub const fn with_alignment(
        memory: &'m mut [MaybeUninit<u8>],
        alignment: usize,
    ) -> Result<Self, Error> {
        if !alignment.is_power_of_two() {
            bail!(
                InvalidArgument,
                "expected `alignment` to be a power of two, found {}",
                Number(alignment)
            );
        }
        let mut workspace = Self::new(memory);
        workspace.alignment = alignment;
        Ok(workspace)
    }

    /// The size of the memory in bytes.
    #[inline]
    #[must_use]
    pub fn capacity(&self) -> usize {
        self.capacity
    }

    /// The number of allocated bytes, including padding.
    #[inline]
    #[must_use]
    pub fn used(&self) -> usize {
        self.used.get()
    }

    /// The number of unallocated bytes.
    #[inline]
    #[must_use]
    pub fn remaining(&self) -> usize {
        self.capacity - self.used()
    }

    /// The peak number of allocated bytes, including finished scopes. `reset` does not clear it.
    ///
    /// Padding depends on the buffer's address, so the same tensors may need slightly more in another buffer.
    #[inline]
    #[must_use]
    pub fn high_water_mark(&self) -> usize {
        self.high_water_mark.get()
    }

    /// Releases all allocations. The `&mut self` borrow guarantees that no tensor is still in use.
    #[inline]
    pub fn reset(&mut self) {
        self.used.set(0);
    }

    /// Passes the remaining memory to `body` as a workspace, and releases it when `body` returns or panics.
    /// Earlier tensors stay usable, and allocating from `self` returns an error during the call.
    ///
    /// ```
    /// # use rankwise::{Workspace, prelude::*};
    /// let mut memory = [core::mem::MaybeUninit::uninit(); 64];
    /// let workspace = Workspace::new(&mut memory);
    /// let mut kept = workspace.copy_of(&tensor![[1u8, 2], [3, 4]])?;
    /// workspace.scope(|scratch| {
    ///     kept.assign(scratch.copy_of(kept.view().transpose())?);
    ///     Ok::<(), rankwise::Error>(())
    /// })?;
    /// assert_eq!(kept, tensor![[1, 3], [2, 4]]);
    /// assert_eq!((workspace.used(), workspace.high_water_mark()), (4, 8));
    /// # Ok::<(), rankwise::Error>(())
    /// ```
    ///
    /// A tensor cannot escape its scope:
    ///
    /// ```compile_fail
    /// # use rankwise::{Workspace, prelude::*};
    /// let mut memory = [core::mem::MaybeUninit::uninit(); 64];
    /// let workspace = Workspace::new(&mut memory);
    /// let escaped = workspace.scope(|scratch| scratch.zeros::<u8, shape![1]>([1]));
    /// ```
    #[inline]
    pub fn scope<Output>(&self, body: impl FnOnce(&Workspace<'_>) -> Output) -> Output {
        let had_active_scope = self.has_active_scope.replace(true);
        let scope = ScopeGuard {
            outer: self,
            had_active_scope,
            inner: Workspace {
                // SAFETY: `used <= capacity`.
                start: unsafe { self.start.add(self.used()) },
                capacity: self.remaining(),
                alignment: self.alignment,
                used: Cell::new(0),
                high_water_mark: Cell::new(0),
                // A second scope of one workspace would share its memory with the first.
                has_active_scope: Cell::new(had_active_scope),
                memory: PhantomData,
            },
        };
        body(&scope.inner)
    }

    /// Allocates a tensor of zeros with the extents `dims`.
    #[inline]
    pub fn zeros<T: Zero + Clone, S: Shape>(
        &self,
        dims: impl Coordinates<S>,
    ) -> Result<ViewMut<'_, T, S>, Error> {
        const { require(check_no_drop::<T>()) };
        self.allocate_filled(shape_from_coordinates(dims)?, T::zero())
    }

    /// Allocates a tensor of clones of `value` with the extents `dims`.
    #[inline]
    pub fn full<T: Clone, S: Shape>(
        &self,
        dims: impl Coordinates<S>,
        value: T,
    ) -> Result<ViewMut<'_, T, S>, Error> {
        const { require(check_no_drop::<T>()) };
        self.allocate_filled(shape_from_coordinates(dims)?, value)
    }

    /// Allocates a tensor with the extents `dims`, and calls `element` with each index in row-major order.
    #[inline]
    pub fn full_with<T, S: Shape>(
        &self,
        dims: impl Coordinates<S>,
        mut element: impl FnMut(S::Dims) -> T,
    ) -> Result<ViewMut<'_, T, S>, Error> {
        const { require(check_no_drop::<T>()) };
        let (start, mapping) = self.reserve::<T, S>(shape_from_coordinates(dims)?)?;
        let mut guard = InitGuard::new(start);
        for_each_index(mapping.shape(), Order::RowMajor, |index| {
            // SAFETY: there is one index for each element of the block.
            unsafe { guard.push(element(*index)) }
        });
        guard.finish();
        // SAFETY: the block is reserved and written.
        Ok(unsafe { self.make_view(start, mapping) })
    }

    /// A row-major copy of a tensor or a view.
    #[inline]
    pub fn copy_of<A: TensorArg<Elem: Clone>>(
        &self,
        source: A,
    ) -> Result<ViewMut<'_, A::Elem, A::Shape>, Error> {
        const { require(check_no_drop::<A::Elem>()) };
        self.copy_without_drop(source.tensor())
    }

    #[inline(always)]
    fn allocate_filled<T: Clone, S: Shape>(
        &self,
        shape: S,
        value: T,
    ) -> Result<ViewMut<'_, T, S>, Error> {
        let (start, mapping) = self.reserve::<T, S>(shape)?;
        // SAFETY: the block is reserved, and `fill` writes all of it.
        unsafe {
            InitGuard::fill(start, mapping.len(), |_| value.clone());
            Ok(self.make_view(start, mapping))
        }
    }

    #[inline(always)]
    fn copy_without_drop<T: Clone, S: Shape>(
        &self,
        source: &TensorBase<T, S, impl Layout, impl Storage<T>>,
    ) -> Result<ViewMut<'_, T, S>, Error> {
        check_no_drop::<T>()?;
        let (start, mapping) = self.reserve::<T, S>(*source.mapping().shape())?;
        let domain = make_domain(mapping.shape(), (&mapping, source.mapping()));
        // SAFETY: the block is reserved, the copy writes all of it, and a `T` needs no drop.
        unsafe {
            engine::assign(&domain, start, source.as_ptr());
            Ok(self.make_view(start, mapping))
        }
    }

    /// Allocates an aligned, uninitialized buffer for `shape`, which is not aliased while `self` is borrowed.
    #[inline(always)]
    pub(crate) fn reserve<T, S: Shape>(
        &self,
        shape: S,
    ) -> Result<(*mut T, Mapping<S, RowMajor>), Error> {
        let mapping = Mapping::dense::<T>(shape)?;
        if self.has_active_scope.get() {
            bail!(
                InvalidArgument,
                "cannot allocate from a workspace during its `scope` call; allocate from the closure's argument"
            );
        }
        let alignment = self.alignment.max(align_of::<T>());
        let bytes = mapping.len() * size_of::<T>();
        if bytes == 0 {
            return Ok((ptr::without_provenance_mut(alignment), mapping));
        }
        let next = self.start.as_ptr().wrapping_add(self.used());
        let padding = next.addr().wrapping_neg() & (alignment - 1);
        // The sum cannot overflow, because neither term exceeds `isize::MAX`.
        let required_bytes = padding + bytes;
        if required_bytes > self.remaining() {
            bail!(
                OutOfMemory,
                "shape {} needs {} bytes of the workspace, but {} are left",
                List(shape.dims().as_ref()),
                Number(required_bytes),
                Number(self.remaining())
            );
        }
        self.used.set(self.used() + required_bytes);
        self.update_high_water_mark(self.used());
        Ok((next.wrapping_add(padding).cast(), mapping))
    }

    /// # Safety
    /// `start` and `mapping` come from one call of `reserve`, and every element has been written.
    #[inline(always)]
    unsafe fn make_view<T, S: Shape>(
        &self,
        start: *mut T,
        mapping: Mapping<S, RowMajor>,
    ) -> ViewMut<'_, T, S> {
        // SAFETY: `reserve` allocated `start` for `mapping`, and the caller has written every element.
        unsafe { TensorBase::from_parts(BorrowedMut::from_origin(start), mapping) }
    }

    #[inline]
    fn update_high_water_mark(&self, bytes: usize) {
        self.high_water_mark.set(self.high_water_mark().max(bytes));
    }
}

/// Returns the memory of `inner` to `outer` on drop.
struct ScopeGuard<'a> {
    outer: &'a Workspace<'a>,
    had_active_scope: bool,
    inner: Workspace<'a>,
}

impl Drop for ScopeGuard<'_> {
    #[inline]
    fn drop(&mut self) {
        self.outer
            .update_high_water_mark(self.outer.used() + self.inner.high_water_mark());
        self.outer.has_active_scope.set(self.had_active_scope);
    }
}

impl fmt::Debug for Workspace<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter
            .debug_struct("Workspace")
            .field("capacity", &self.capacity)
            .field("used", &self.used())
            .field("high_water_mark", &self.high_water_mark())
            .finish_non_exhaustive()
    }
}
