//! The heap buffer. Without the `alloc` feature, the type is uninhabited.

#[cfg(feature = "alloc")]
pub use with_alloc::HeapBuffer;
#[cfg(not(feature = "alloc"))]
pub use without_alloc::HeapBuffer;

#[cfg(feature = "alloc")]
mod with_alloc {
    use alloc::vec::Vec;

    use crate::error::Error;

    /// From this size, the allocator returns zeroed pages without writing to them.
    const LAZY_ZERO_BYTES: usize = 128 * 1024;

    #[derive(Clone)]
    pub struct HeapBuffer<T>(pub(crate) Vec<T>);

    impl<T> HeapBuffer<T> {
        /// Returns an empty buffer with capacity for `len` elements, or an error if the allocation fails.
        #[inline]
        pub(crate) fn try_with_capacity(len: usize) -> Result<Self, Error> {
            let mut values = Vec::new();
            if values.try_reserve_exact(len).is_err() {
                return Err(Error::out_of_memory::<T>(len));
            }
            Ok(Self(values))
        }

        pub(crate) fn repeat(value: T, len: usize) -> Result<Self, Error>
        where
            T: Clone,
        {
            let mut buffer = Self::try_with_capacity(len)?;
            if len * size_of::<T>() < LAZY_ZERO_BYTES {
                buffer.0.resize(len, value);
                return Ok(buffer);
            }
            // Only `vec!` detects a zero `value`, but it aborts on an allocation failure. So the trial
            // allocation above reports that error first.
            drop(buffer);
            Ok(Self(alloc::vec![value; len]))
        }

        #[inline(always)]
        pub(crate) fn len(&self) -> usize {
            self.0.len()
        }

        #[inline(always)]
        pub(crate) fn as_ptr(&self) -> *const T {
            self.0.as_ptr()
        }

        #[inline(always)]
        pub(crate) fn as_mut_ptr(&mut self) -> *mut T {
            self.0.as_mut_ptr()
        }

        /// # Safety
        /// The first `len` elements are initialized.
        #[inline(always)]
        pub(crate) unsafe fn set_len(&mut self, len: usize) {
            // SAFETY: the caller has initialized the first `len` elements.
            unsafe { self.0.set_len(len) }
        }
    }
}

#[cfg(not(feature = "alloc"))]
mod without_alloc {
    use core::convert::Infallible;
    use core::marker::PhantomData;

    use crate::error::{Error, bail};

    #[derive(Clone)]
    pub struct HeapBuffer<T>(Infallible, PhantomData<T>);

    impl<T> HeapBuffer<T> {
        pub(crate) const fn try_with_capacity(_: usize) -> Result<Self, Error> {
            bail!(
                OutOfMemory,
                "a tensor on the heap needs the `alloc` feature"
            )
        }

        pub(crate) fn repeat(_: T, len: usize) -> Result<Self, Error> {
            Self::try_with_capacity(len)
        }

        pub(crate) fn len(&self) -> usize {
            match self.0 {}
        }

        pub(crate) fn as_ptr(&self) -> *const T {
            match self.0 {}
        }

        pub(crate) fn as_mut_ptr(&mut self) -> *mut T {
            match self.0 {}
        }

        /// # Safety
        /// No requirements: `Self` is uninhabited, so this cannot be called.
        pub(crate) unsafe fn set_len(&mut self, _: usize) {
            match self.0 {}
        }
    }
}
