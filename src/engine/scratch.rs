//! Scratch memory, on the stack or on the heap.
//!
//! | The length is | Use |
//! |---|---|
//! | a kernel's tuning constant | [`StackBuffer`] |
//! | a constant that is computed from generic parameters | [`with_static_scratch`] |
//! | a function of a tensor's extents, static or not | [`with_scratch`] |
//! | known at run time, and the buffer is stored or shared by threads | `AlignedBuffer` |
//!
//! An array length cannot be computed from generic parameters, so the two functions select the smallest of
//! several fixed capacities that is sufficient.

#[cfg(feature = "alloc")]
use alloc::vec::Vec;
use core::mem::MaybeUninit;

use crate::error::Error;
use crate::limits::MAX_INLINE_BYTES;
use crate::marker::Flag;
use crate::shape::Shape;
use crate::simd::CACHE_LINE;

/// The maximum size in bytes of a [`with_scratch`] buffer on the stack. It is lower if a heap is available.
const MAX_STACK_BYTES: usize = if cfg!(feature = "alloc") {
    MAX_INLINE_BYTES / 4
} else {
    MAX_INLINE_BYTES
};

/// The maximum size in bytes of a [`with_static_scratch`] buffer.
pub(crate) const MAX_STATIC_SCRATCH_BYTES: usize = 4 * MAX_INLINE_BYTES;

/// Aligns `X` to a cache line, so that no vector access spans two lines.
#[repr(align(64))]
struct CacheAligned<X>(X);

const _: () = assert!(align_of::<CacheAligned<u8>>() == CACHE_LINE);

/// `BYTES` uninitialized bytes, aligned to a cache line.
pub(super) struct StackBuffer<const BYTES: usize>(CacheAligned<MaybeUninit<[u8; BYTES]>>);

impl<const BYTES: usize> StackBuffer<BYTES> {
    pub const EMPTY: Self = Self(CacheAligned(MaybeUninit::uninit()));

    #[inline(always)]
    pub fn as_mut_ptr<T>(&mut self) -> *mut T {
        self.0.0.as_mut_ptr().cast()
    }
}

/// Uninitialized heap memory for elements of `T`. It is aligned to a cache line if a whole number of padding
/// elements can achieve that.
#[cfg(feature = "alloc")]
pub(super) struct AlignedBuffer<T> {
    /// The allocation. It is empty except in [`with_heap_slice`], so it does not drop what a kernel writes.
    elements: Vec<T>,
    /// The number of padding elements at the start of the allocation.
    offset: usize,
    len: usize,
}

#[cfg(feature = "alloc")]
impl<T> AlignedBuffer<T> {
    /// Allocates as many elements as the product of `extents`.
    #[inline]
    pub fn new(extents: &[usize]) -> Result<Self, Error> {
        let len = (extents.iter()).fold(1, |len: usize, &extent| len.saturating_mul(extent));
        let max_offset = CACHE_LINE / size_of::<T>().max(1);
        let mut elements = Vec::<T>::new();
        if (elements.try_reserve_exact(len.saturating_add(max_offset))).is_err() {
            return Err(Error::out_of_memory::<T>(len));
        }
        let offset = elements.as_ptr().align_offset(CACHE_LINE).min(max_offset);
        Ok(Self {
            elements,
            offset,
            len,
        })
    }
}

#[cfg(all(feature = "alloc", feature = "nn"))]
impl<T> AlignedBuffer<T> {
    pub fn start(&self) -> *const T {
        self.elements.as_ptr().wrapping_add(self.offset)
    }

    pub fn start_mut(&mut self) -> *mut T {
        self.elements.as_mut_ptr().wrapping_add(self.offset)
    }
}

/// Copies the bytes, initialized or not. The new allocation has its own padding.
#[cfg(all(feature = "alloc", feature = "nn"))]
impl<T> Clone for AlignedBuffer<T> {
    fn clone(&self) -> Self {
        let mut copy = crate::error::or_panic(Self::new(&[self.len]));
        // SAFETY: the allocations are distinct, and each has `len` elements after its padding.
        unsafe { (copy.start_mut()).copy_from_nonoverlapping(self.start(), self.len) };
        copy
    }
}

/// A callback on a slice. It is a trait object so that it is compiled once for stack and heap buffers.
pub(crate) type SliceCallback<'a, T, Output> = &'a mut dyn FnMut(&mut [T]) -> Result<Output, Error>;

/// Calls `body` with `len` clones of `fill_value`, as scratch space for a tensor of shape `S`. The buffer
/// is on the stack if `S` is static or there is no heap, unless it exceeds `MAX_STACK_BYTES`.
#[inline(always)]
pub(crate) fn with_scratch<S: Shape, T: Clone, Output>(
    len: usize,
    fill_value: &T,
    body: SliceCallback<'_, T, Output>,
) -> Result<Output, Error> {
    // For a static shape `len` is a constant, and the optimizer removes the other branches.
    macro_rules! try_stack_capacities {
        ($($capacity:literal)+) => {$(
            if const { size_of::<T>() <= MAX_STACK_BYTES / $capacity } {
                if len <= $capacity {
                    return with_stack_slice::<T, $capacity, Output>(len, fill_value, body);
                }
            }
        )+};
    }
    if const { !S::Runtime::SET || !cfg!(feature = "alloc") } {
        try_stack_capacities!(16 64 256 1024 4096 16384 65536 262144);
    }
    with_heap_slice(len, fill_value, body)
}

#[inline(never)]
fn with_stack_slice<T: Clone, const CAPACITY: usize, Output>(
    len: usize,
    fill_value: &T,
    body: SliceCallback<'_, T, Output>,
) -> Result<Output, Error> {
    let mut buffer: CacheAligned<[T; CAPACITY]> =
        CacheAligned(core::array::from_fn(|_| fill_value.clone()));
    body(&mut buffer.0[..len])
}

#[cfg(feature = "alloc")]
#[inline(always)]
fn with_heap_slice<T: Clone, Output>(
    len: usize,
    fill_value: &T,
    body: SliceCallback<'_, T, Output>,
) -> Result<Output, Error> {
    let mut buffer = AlignedBuffer::new(&[len])?;
    (buffer.elements).resize(buffer.offset + buffer.len, fill_value.clone());
    body(&mut buffer.elements[buffer.offset..][..len])
}

#[cfg(not(feature = "alloc"))]
#[inline(always)]
fn with_heap_slice<T, Output>(
    _: usize,
    _: &T,
    _: SliceCallback<'_, T, Output>,
) -> Result<Output, Error> {
    crate::error::bail!(
        OutOfMemory,
        "scratch space on the heap needs the `alloc` feature"
    )
}

/// The element count of a [`with_static_scratch`] buffer. Its size is at most [`MAX_STATIC_SCRATCH_BYTES`].
pub(crate) trait ScratchLen {
    const LEN: usize;
}

/// Calls `body` with a pointer to `K::LEN` uninitialized elements on the stack. Unlike [`with_scratch`], it is
/// inlined, so that the optimizer can keep a small buffer in registers.
#[inline(always)]
pub(crate) fn with_static_scratch<T, K: ScratchLen, F: FnOnce(*mut T)>(body: F) {
    macro_rules! select_capacity {
        ($($power:literal)+) => {
            $(if K::LEN <= 2 << $power {
                with_uninit_array::<T, { 2 << $power }>
            } else if K::LEN <= 3 << $power {
                with_uninit_array::<T, { 3 << $power }>
            } else)+ {
                with_uninit_array::<T, MAX_STATIC_SCRATCH_BYTES>
            }
        };
    }
    let with_array: fn(F) =
        const { select_capacity!(1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 17 18) };
    with_array(body);
}

#[cfg_attr(not(debug_assertions), inline(always))]
fn with_uninit_array<T, const CAPACITY: usize>(body: impl FnOnce(*mut T)) {
    let mut buffer = MaybeUninit::<[T; CAPACITY]>::uninit();
    body(buffer.as_mut_ptr().cast());
}
