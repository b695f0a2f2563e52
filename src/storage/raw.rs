//! Views of raw pointers, nested arrays and cells, and conversions from views to slices.

use core::cell::Cell;
use core::ptr::{self, NonNull};

use super::base::{TensorBase, View, ViewMut, make_static_mapping};
use super::borrowed::{Borrowed, BorrowedMut, ViewStorage};
use crate::engine::Pointer;
use crate::error::Arg::{List, Number};
use crate::error::{Error, bail};
use crate::layout::Mapping;
use crate::marker::{Layout, Placement, Strided};
use crate::shape::checks::shape_from_coordinates;
use crate::shape::{Coordinates, Shape, StaticShape};

impl<T, S: Shape, D: ViewStorage<T>> TensorBase<T, S, Strided, D> {
    /// # Safety
    /// Each index addresses an initialized element of one allocation, which `D` may borrow.
    pub(crate) unsafe fn from_raw_strided(
        origin: *const T,
        shape: S,
        strides: &[isize],
    ) -> Result<Self, Error> {
        let (_, mapping) = Mapping::from_strides::<T>(shape, strides, usize::MAX)?;
        if D::Pointer::WRITES {
            mapping.check_distinct()?;
        }
        let origin = if !origin.is_null() && origin.is_aligned() {
            origin
        } else if mapping.len() == 0 {
            NonNull::dangling().as_ptr()
        } else {
            bail!(
                InvalidArgument,
                "a view of shape {} requires `origin` to be non-null and aligned to {} bytes",
                List(shape.dims().as_ref()),
                Number(align_of::<T>())
            );
        };
        // SAFETY: the caller guarantees that each element may be borrowed, and the checks above cover
        // `origin` and aliasing.
        Ok(unsafe { Self::from_parts(D::from_origin(origin), mapping) })
    }
}

/// # A `View` of raw memory
impl<'a, T, S: Shape, L: Layout> View<'a, T, S, L> {
    /// Views the elements at `origin`, with strides counted in elements. It is the inverse of
    /// [`as_ptr`](Self::as_ptr), [`dims`](Self::dims) and [`strides`](Self::strides): `origin` is
    /// the element at index zero, which with a negative stride is not the lowest address.
    ///
    /// # Safety
    /// Unless the result is an error, every index addresses an initialized `T` in the allocation that
    /// `origin` points into, and a `&'a T` to it would be valid. An empty view has no preconditions.
    ///
    /// # Errors
    /// If `dims` is incompatible with `S` or overflows, if `strides` does not have one entry for each axis,
    /// or if the view is not empty and `origin` is null or misaligned.
    ///
    /// ```
    /// # use rankwise::prelude::*;
    /// let values = [1, 2, 3];
    /// // SAFETY: offsets 0 to -2 from the last element are in `values`, which outlives the view.
    /// let reversed = unsafe { View::<i32, shape![Dyn]>::from_raw_parts(values.as_ptr().add(2), [3], [-1])? };
    /// assert_eq!(reversed, tensor![3, 2, 1]);
    /// # Ok::<(), rankwise::Error>(())
    /// ```
    pub unsafe fn from_raw_parts(
        origin: *const T,
        dims: impl Coordinates<S>,
        strides: impl AsRef<[isize]>,
    ) -> Result<View<'a, T, S, Strided>, Error> {
        // SAFETY: the caller allows a `&'a T` to the element at each index.
        unsafe {
            TensorBase::from_raw_strided(origin, shape_from_coordinates(dims)?, strides.as_ref())
        }
    }
}

/// # A `ViewMut` of raw memory
impl<'a, T, S: Shape, L: Layout> ViewMut<'a, T, S, L> {
    /// As `View::from_raw_parts`, for writing.
    ///
    /// # Safety
    /// Unless the result is an error, every index addresses an initialized `T` in the allocation that
    /// `origin` points into, and a `&'a mut T` to it would be valid.
    ///
    /// # Errors
    /// As for a `View`, and if two indices may alias.
    pub unsafe fn from_raw_parts(
        origin: *mut T,
        dims: impl Coordinates<S>,
        strides: impl AsRef<[isize]>,
    ) -> Result<ViewMut<'a, T, S, Strided>, Error> {
        // SAFETY: the caller allows a `&'a mut T` to the element at each index.
        unsafe {
            TensorBase::from_raw_strided(origin, shape_from_coordinates(dims)?, strides.as_ref())
        }
    }
}

impl<'a, T, S: StaticShape> View<'a, T, S> {
    #[inline(always)]
    pub(crate) fn from_array_ref(array: &'a S::Array<T>) -> Self {
        let origin = ptr::from_ref(array).cast();
        // SAFETY: nested arrays are a row-major block of the shape's elements.
        unsafe { Self::from_parts(Borrowed::from_origin(origin), make_static_mapping::<T, S>()) }
    }
}

impl<'a, T, S: StaticShape> ViewMut<'a, T, S> {
    #[inline(always)]
    pub(crate) fn from_array_ref(array: &'a mut S::Array<T>) -> Self {
        let origin = ptr::from_mut(array).cast::<T>();
        // SAFETY: nested arrays are a row-major block of the shape's elements.
        unsafe {
            Self::from_parts(
                BorrowedMut::from_origin(origin),
                make_static_mapping::<T, S>(),
            )
        }
    }
}

impl<'a, T, S: Shape, L: Layout, P: Placement> View<'a, T, S, L, P> {
    /// As `as_contiguous_slice`, with the lifetime `'a` of the view's borrow.
    #[inline(always)]
    pub(crate) fn into_contiguous_slice(self) -> Option<&'a [T]> {
        // SAFETY: the view borrows these elements for `'a`.
        self.as_contiguous_slice()
            .map(|slice| unsafe { &*ptr::from_ref(slice) })
    }
}

impl<'a, T, S: Shape, L: Layout, P: Placement> ViewMut<'a, T, S, L, P> {
    /// As `as_contiguous_slice_mut`, with the lifetime `'a` of the view's borrow.
    #[inline(always)]
    pub(crate) fn into_contiguous_slice(mut self) -> Option<&'a mut [T]> {
        // SAFETY: the view borrows these elements for `'a`, and is consumed.
        self.as_contiguous_slice_mut()
            .map(|slice| unsafe { &mut *ptr::from_mut(slice) })
    }
}

impl<'a, T, S: Shape, L: Layout, P: Placement> ViewMut<'a, T, S, L, P> {
    /// As [`cells`](TensorBase::cells), keeping this view's lifetime.
    ///
    /// ```
    /// # use rankwise::prelude::*;
    /// let mut a = tensor![[1, 2], [3, 4]];
    /// let row = a.slice_mut(s![0]).into_cells();
    /// row.assign_aliased(row.flip(Axis::<0>));
    /// assert_eq!(a, tensor![[2, 1], [3, 4]]);
    /// ```
    #[inline(always)]
    pub fn into_cells(mut self) -> View<'a, Cell<T>, S, L, P> {
        // SAFETY: as for `Cell::from_mut`: the borrow is exclusive, and a cell has its value's layout.
        unsafe {
            let data = Borrowed::from_origin(self.as_mut_ptr().cast::<Cell<T>>());
            TensorBase::from_parts(data, *self.mapping())
        }
    }
}
