//! Constructs owned tensors, and moves their elements to a new shape.

use core::mem::MaybeUninit;
use core::ptr;

use super::InitGuard;
use super::base::{TensorBase, make_buffer_mapping, make_static_mapping};
use super::borrowed::{Borrowed, BorrowedMut};
use super::heap::HeapBuffer;
use super::owned::Owned;
use super::traits::Storage;
use crate::error::Arg::{List, Number};
use crate::error::{Error, bail, const_try};
use crate::layout::{Mapping, for_each_index};
use crate::limits::MAX_INLINE_BYTES;
use crate::marker::{Auto, Flag, Layout, MemoryOrder, Placement, RowMajor};
use crate::shape::checks::checked_count;
use crate::shape::{Shape, StaticShape};
use crate::target::BARE_METAL;

/// An owned tensor with the placement `P`: a [`Tensor`](crate::Tensor) for [`Auto`], and a
/// [`HeapTensor`](crate::HeapTensor) for [`OnHeap`](crate::OnHeap).
pub type OwnedTensor<T, S, O = RowMajor, P = Auto> =
    TensorBase<T, S, O, Owned<T, S, <P as Placement>::For<<S as Shape>::Runtime>>>;

/// A new tensor with exactly the placement `P`, or the error that prevented its construction.
pub(crate) type BuildResult<T, S, P, O = RowMajor> =
    Result<TensorBase<T, S, O, Owned<T, S, P>>, Error>;

/// The size in bytes of the largest result that a microcontroller may keep in registers.
const MAX_REGISTER_BYTES: usize = 64;

/// Checks that a result of shape `S` fits inline, or can be allocated if it is on the heap. Each public
/// function that builds a result passes this to `require`.
pub(crate) const fn fits_inline<T, S: Shape, P: Placement>() -> Result<(), Error> {
    if Owned::<T, S, P>::ON_HEAP && !cfg!(feature = "alloc") {
        bail!(
            OutOfMemory,
            "this result goes on the heap, which needs the `alloc` feature; write to a view with `assign` or an `_into` form"
        );
    }
    if !S::Runtime::SET {
        let bytes = const_try!(checked_count(S::KNOWN, size_of::<T>())) * size_of::<T>();
        if bytes > MAX_INLINE_BYTES && !Owned::<T, S, P>::ON_HEAP {
            bail!(
                OutOfMemory,
                "a result of shape {} takes {} bytes, and at most {} go inline; use a `HeapTensor`, or call `on_heap()` on the first operand",
                List(S::KNOWN),
                Number(bytes),
                Number(MAX_INLINE_BYTES)
            );
        }
    }
    Ok(())
}

/// # Nested arrays
///
/// A shape with a [`Plus`](crate::Plus) or a [`Times`](crate::Times) has no nested array type. Convert it to
/// literal extents first, with [`into_shape`](Self::into_shape).
impl<T, S: StaticShape> TensorBase<T, S> {
    /// Creates a tensor from nested arrays of any size. [`tensor!`](crate::tensor!) calls this function.
    ///
    /// ```
    /// # use rankwise::prelude::*;
    /// static KERNEL: Tensor2<i8, 2, 3> = Tensor2::new([[1, 0, -1], [2, 0, -2]]);
    /// assert_eq!(KERNEL[[1, 2]], -2);
    /// assert_eq!(Tensor0::new(7)[[]], 7);
    /// ```
    #[inline(always)]
    pub const fn new(array: S::Array<T>) -> Self {
        // SAFETY: nested arrays are a row-major block of the shape's elements.
        unsafe { Self::from_parts(Owned::from_array(array), make_static_mapping::<T, S>()) }
    }

    /// Borrows the elements as nested arrays. This is how a `const` reads one.
    ///
    /// ```
    /// # use rankwise::prelude::*;
    /// const SCALES: Tensor1<f32, 2> = tensor![0.5, 0.25];
    /// const SECOND: f32 = SCALES.as_array()[1];
    /// assert_eq!(SECOND, 0.25);
    /// ```
    #[inline(always)]
    pub const fn as_array(&self) -> &S::Array<T> {
        self.storage().as_array()
    }

    /// The elements as nested arrays, or for rank 0 the one element.
    ///
    /// ```
    /// # use rankwise::prelude::*;
    /// let [x, y] = (tensor![1, 2] * 10).into_array();
    /// assert_eq!((x, y), (10, 20));
    /// ```
    #[inline(always)]
    pub fn into_array(self) -> S::Array<T> {
        self.into_parts().0.into_array()
    }
}

impl<T, S: Shape, O: MemoryOrder, P: Placement> TensorBase<T, S, O, Owned<T, S, P>> {
    /// Whether the elements are on the heap.
    pub(crate) const ON_HEAP: bool = Owned::<T, S, P>::ON_HEAP;

    /// Whether [`Self::build_outlined`] differs from [`Self::build`].
    pub(crate) const IS_OUTLINED: bool =
        BARE_METAL && !Self::ON_HEAP && size_of::<Self>() > MAX_REGISTER_BYTES;

    /// Allocates a tensor of `shape`, and calls `initialize` with its uninitialized buffer and its mapping.
    ///
    /// # Safety
    /// If `initialize` returns, it has written every element of the mapping.
    #[inline(always)]
    pub(crate) unsafe fn build(
        shape: S,
        initialize: impl FnOnce(*mut T, &Mapping<S, O>),
    ) -> Result<Self, Error> {
        let mapping = Mapping::dense::<T>(shape)?;
        // SAFETY: the caller's `initialize` writes every element of the mapping, which covers its length
        // exactly.
        unsafe {
            if const { cfg!(debug_assertions) && Self::LARGE } {
                return Ok(Self::build_large(|start| initialize(start, &mapping)));
            }
            // Inline elements never pass through `?`, which would copy them piecewise.
            if const { !Self::ON_HEAP } {
                let data = Owned::build_inline(|start| initialize(start, &mapping));
                return Ok(Self::from_parts(data, mapping));
            }
            let len = mapping.len();
            let mut buffer = HeapBuffer::try_with_capacity(len)?;
            initialize(buffer.as_mut_ptr(), &mapping);
            buffer.set_len(len);
            Ok(Self::from_parts(Owned::from_heap(buffer), mapping))
        }
    }

    /// As [`Self::build`], for an `initialize` that does not benefit from constant propagation from its
    /// caller.
    ///
    /// On bare metal, a large result is written by an outlined call. The optimizer lets a call write directly
    /// to the return slot, whereas an inlined loop fills a temporary buffer that is then copied.
    ///
    /// # Safety
    /// As for [`Self::build`].
    #[inline(always)]
    pub(crate) unsafe fn build_outlined(
        shape: S,
        initialize: impl FnOnce(*mut T, &Mapping<S, O>),
    ) -> Result<Self, Error> {
        // The `&mut` parameter tells the optimizer that the result aliases no operand.
        #[inline(never)]
        fn call_outlined<T, Buffer>(
            buffer: &mut MaybeUninit<Buffer>,
            initialize: impl FnOnce(*mut T),
        ) {
            initialize(buffer.as_mut_ptr().cast());
        }
        // SAFETY: the caller's `initialize` writes every element, and an inline buffer has the layout of
        // `Self`.
        unsafe {
            if const { Self::IS_OUTLINED } {
                Self::build(
                    shape,
                    #[inline(always)]
                    |start, &mapping| {
                        call_outlined::<T, Self>(
                            &mut *start.cast(),
                            #[inline(always)]
                            move |start| initialize(start, &mapping),
                        );
                    },
                )
            } else {
                Self::build(shape, initialize)
            }
        }
    }

    /// Builds a tensor by calling `element` with each linear index, in memory order.
    #[inline(always)]
    pub(crate) fn from_positions(shape: S, element: impl FnMut(usize) -> T) -> Result<Self, Error> {
        // SAFETY: `fill` writes all `mapping.len()` elements.
        unsafe {
            Self::build(shape, |start, mapping| {
                InitGuard::fill(start, mapping.len(), element)
            })
        }
    }

    /// Builds a tensor by calling `element` with each index, in memory order.
    #[inline(always)]
    pub(crate) fn from_indices(
        shape: S,
        mut element: impl FnMut(&S::Dims) -> T,
    ) -> Result<Self, Error> {
        // SAFETY: there is one index, and so one `push`, for each element.
        unsafe {
            Self::build(shape, |start, _| {
                let mut guard = InitGuard::new(start);
                for_each_index(&shape, O::ORDER, |index| guard.push(element(index)));
                guard.finish();
            })
        }
    }

    #[inline(always)]
    pub(crate) fn from_elem(shape: S, value: T) -> Result<Self, Error>
    where
        T: Clone,
    {
        if const { Self::ON_HEAP } {
            let len = Mapping::<S, O>::dense::<T>(shape)?.len();
            Self::from_buffer(shape, HeapBuffer::repeat(value, len)?)
        } else {
            Self::from_positions(shape, |_| value.clone())
        }
    }

    /// Takes ownership of `buffer`, or moves its elements if the tensor is inline.
    #[inline(always)]
    pub(crate) fn from_buffer(shape: S, mut buffer: HeapBuffer<T>) -> Result<Self, Error> {
        let len = buffer.len();
        let mapping = make_buffer_mapping::<T, S, O>(shape, len)?;
        // SAFETY: `buffer` has `mapping.len()` elements. Its length is set to 0 if they are moved out.
        unsafe {
            if const { Self::ON_HEAP } {
                return Ok(Self::from_parts(Owned::from_heap(buffer), mapping));
            }
            if const { Self::LARGE } {
                return Ok(Self::from_full_buffer(buffer));
            }
            Self::build(shape, |start, _| {
                buffer.set_len(0);
                ptr::copy_nonoverlapping(buffer.as_ptr(), start, len);
            })
        }
    }

    /// Moves the elements into a tensor of `shape`, which must have the same element count. The memory order
    /// is unchanged.
    #[inline(always)]
    pub(crate) fn rebuild_with_shape<R: Shape, Q: Placement>(
        self,
        shape: R,
    ) -> Result<TensorBase<T, R, O, Owned<T, R, Q>>, Error> {
        let len = self.mapping().len();
        if const { Self::MOVES_BY_POINTER } {
            make_buffer_mapping::<T, R, O>(shape, len)?;
            // SAFETY: both buffers have `len` elements, and `self` needs no drop.
            return unsafe {
                if const { Owned::<T, R, Q>::ON_HEAP } {
                    TensorBase::build(shape, |start, _| {
                        ptr::copy_nonoverlapping(self.as_ptr(), start, len)
                    })
                } else {
                    Ok(ptr::read(self.as_ptr().cast()))
                }
            };
        }
        let (data, _) = self.into_parts();
        if const { Self::ON_HEAP } {
            return TensorBase::from_buffer(
                shape,
                data.into_heap().expect("the storage is on the heap"),
            );
        }
        make_buffer_mapping::<T, R, O>(shape, len)?;
        // SAFETY: both buffers have `len` elements, and `drain` does not drop those of `data`.
        unsafe {
            TensorBase::build(shape, |start, _| {
                data.drain(|source| ptr::copy_nonoverlapping(source, start, len));
            })
        }
    }
}

/// Storage that converts to the storage `E` of a shape type `R` with the same extents.
pub trait CastShape<T, R: Shape, E>: Storage<T> {
    /// # Safety
    /// `R` has the extents of the shape that the storage was created for.
    unsafe fn cast_storage(self) -> E;
}

impl<T, S: Shape, R: Shape, P: Placement> CastShape<T, R, Owned<T, R, P>> for Owned<T, S, P> {
    #[inline(always)]
    unsafe fn cast_storage(self) -> Owned<T, R, P> {
        // SAFETY: shapes with equal extents have the same buffer type.
        unsafe { core::mem::transmute_copy(&core::mem::ManuallyDrop::new(self)) }
    }
}

impl<T, R: Shape, P: Placement> CastShape<T, R, Self> for Borrowed<'_, T, P> {
    #[inline(always)]
    unsafe fn cast_storage(self) -> Self {
        self
    }
}

impl<T, R: Shape, P: Placement> CastShape<T, R, Self> for BorrowedMut<'_, T, P> {
    #[inline(always)]
    unsafe fn cast_storage(self) -> Self {
        self
    }
}

impl<T, S: Shape, L: Layout, D> TensorBase<T, S, L, D> {
    /// Swaps `Unit` and `Const<1>` in the shape's type.
    #[inline(always)]
    pub(crate) fn cast_shape<R: Shape, E>(self) -> TensorBase<T, R, L, E>
    where
        D: CastShape<T, R, E>,
    {
        let (data, mapping) = self.into_parts();
        let mapping = mapping.cast_shape::<R>();
        // SAFETY: `Mapping::cast_shape` has checked that the extents are equal.
        unsafe { TensorBase::from_parts(data.cast_storage(), mapping) }
    }
}
