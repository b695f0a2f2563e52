//! The destinations of a layer's result: a new tensor, a [`Buffer`], or a view.

use core::fmt;
use core::marker::PhantomData;
use core::mem::MaybeUninit;
use core::slice;

use crate::engine::int8::Limits;
use crate::error::Arg::{List, Number};
use crate::error::{Error, bail, const_try, or_panic, require};
use crate::marker::{Flag, Placement, RowMajor};
use crate::shape::checks::{checked_count, element_count};
use crate::shape::{Shape, StaticShape};
use crate::storage::{Owned, TensorBase, ViewMut};

/// Memory for one result of up to `BYTES` elements at a time, which each layer's `forward_in` takes.
///
/// The result borrows the buffer, so the compiler rejects a layer that would overwrite the input of a later
/// layer. Creating a buffer is free, because its memory is not initialized. [The module](crate::nn::int8) has
/// an example.
#[repr(align(4))]
pub struct Buffer<const BYTES: usize>(MaybeUninit<[i8; BYTES]>);

impl<const BYTES: usize> Buffer<BYTES> {
    /// Creates an uninitialized buffer.
    #[inline(always)]
    #[must_use]
    pub const fn new() -> Self {
        Self(MaybeUninit::uninit())
    }

    /// Returns a tensor of zeros in the buffer, to fill with an input or to pass to a `forward_into`.
    ///
    /// A shape with more than `BYTES` elements is a compile error.
    ///
    /// ```
    /// # use rankwise::{nn::int8::Buffer, prelude::*};
    /// let mut buffer = Buffer::<64>::new();
    /// let mut samples = buffer.zeros::<shape![2, 3]>();
    /// samples[[1, 2]] = 7;
    /// assert_eq!(samples, tensor![[0, 0, 0], [0, 0, 7]]);
    /// ```
    #[inline]
    pub fn zeros<S: StaticShape>(&mut self) -> ViewMut<'_, i8, S> {
        const { require(check_static_capacity::<S, BYTES>()) };
        let destination = BufferDestination(S::default(), self);
        // SAFETY: `write_bytes` initializes all `len` elements.
        or_panic(unsafe { destination.fill(|start, len| start.write_bytes(0, len)) })
    }
}

impl<const BYTES: usize> Default for Buffer<BYTES> {
    #[inline(always)]
    fn default() -> Self {
        Self::new()
    }
}

impl<const BYTES: usize> fmt::Debug for Buffer<BYTES> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "Buffer<{BYTES}>")
    }
}

const fn check_capacity(dims: &[usize], bytes: usize) -> Result<(), Error> {
    let len = const_try!(checked_count(dims, 1));
    if len > bytes {
        bail!(
            OutOfMemory,
            "a result of shape {} takes {} bytes, but the buffer has {}",
            List(dims),
            Number(len),
            Number(bytes)
        );
    }
    Ok(())
}

/// Returns an error if `S` is static and has more than `BYTES` elements.
pub(crate) const fn check_static_capacity<S: Shape, const BYTES: usize>() -> Result<(), Error> {
    match S::Runtime::SET {
        true => Ok(()),
        false => check_capacity(S::KNOWN, BYTES),
    }
}

/// Memory for a row-major result, which overlaps no input.
pub(crate) trait Destination: Sized {
    type Shape: Shape;
    type Output;

    fn extents(&self) -> Self::Shape;

    /// Calls `write` with a pointer to the first element and the element count of `self.extents()`.
    ///
    /// # Safety
    /// `write` initializes every element.
    unsafe fn fill(self, write: impl FnOnce(*mut i8, usize)) -> Result<Self::Output, Error>;

    /// Like [`fill`](Self::fill), and then clamps the result to `limits`.
    #[inline(always)]
    unsafe fn fill_and_clamp(
        self,
        limits: Limits,
        write: impl FnOnce(*mut i8, usize),
    ) -> Result<Self::Output, Error> {
        // SAFETY: the caller's `write` initializes the elements, and this call has exclusive access to them.
        unsafe {
            self.fill(
                #[inline(always)]
                move |start, len| {
                    // Skip an empty result, whose other extents may still be very large.
                    if len > 0 {
                        write(start, len);
                        limits.clamp_output(start, len);
                    }
                },
            )
        }
    }
}

/// A destination that allocates a tensor of shape `Q` with placement `P`.
pub(crate) struct NewTensor<Q, P>(pub(crate) Q, pub(crate) PhantomData<P>);

impl<Q: Shape, P: Placement> Destination for NewTensor<Q, P> {
    type Shape = Q;
    type Output = TensorBase<i8, Q, RowMajor, Owned<i8, Q, P>>;

    #[inline(always)]
    fn extents(&self) -> Q {
        self.0
    }

    #[inline(always)]
    unsafe fn fill(self, write: impl FnOnce(*mut i8, usize)) -> Result<Self::Output, Error> {
        // SAFETY: the caller's `write` initializes every element.
        unsafe { TensorBase::build_outlined(self.0, |start, mapping| write(start, mapping.len())) }
    }
}

/// A destination of shape `Q` at the start of a [`Buffer`].
pub(crate) struct BufferDestination<'b, Q, const BYTES: usize>(
    pub(crate) Q,
    pub(crate) &'b mut Buffer<BYTES>,
);

impl<'b, Q: Shape, const BYTES: usize> Destination for BufferDestination<'b, Q, BYTES> {
    type Shape = Q;
    type Output = ViewMut<'b, i8, Q>;

    #[inline(always)]
    fn extents(&self) -> Q {
        self.0
    }

    #[inline(always)]
    unsafe fn fill(self, write: impl FnOnce(*mut i8, usize)) -> Result<Self::Output, Error> {
        let Self(shape, buffer) = self;
        if const { Q::Runtime::SET || check_static_capacity::<Q, BYTES>().is_err() } {
            shape.with_dims(|dims| check_capacity(dims, BYTES))?;
        }
        let (start, len) = (
            buffer.0.as_mut_ptr().cast(),
            element_count::<i8, Q>(&shape)?,
        );
        debug_assert!(len <= BYTES);
        write(start, len);
        // SAFETY: the `len` elements are in bounds of `buffer`, which is borrowed for `'b`, and `write`
        // initialized them.
        ViewMut::from_dense_slice(shape, unsafe { slice::from_raw_parts_mut(start, len) })
    }
}

impl<Q: Shape, P: Placement> Destination for ViewMut<'_, i8, Q, RowMajor, P> {
    type Shape = Q;
    type Output = ();

    #[inline(always)]
    fn extents(&self) -> Q {
        *self.mapping().shape()
    }

    #[inline(always)]
    unsafe fn fill(mut self, write: impl FnOnce(*mut i8, usize)) -> Result<(), Error> {
        write(self.as_mut_ptr(), self.mapping().len());
        Ok(())
    }
}
