//! The tensor type, its invariant, and the views and references that depend on that invariant.

use core::marker::PhantomData;
use core::slice;

use super::borrowed::{Borrowed, BorrowedMut, ViewStorage};
use super::owned::Owned;
use super::traits::{Storage, StorageMut};
use crate::engine::Pointer;
use crate::error::{Error, require};
use crate::layout::{Mapping, Remapped, Step};
use crate::marker::{Auto, Layout, MemoryOrder, Order, Placement, RowMajor, Strided};
use crate::shape::checks::{check_buffer, checked_count};
use crate::shape::{Coordinates, Shape, StaticShape};

/// Elements of type `T`, with a [`Shape`] `S`, a [`Layout`] `L` and a [`Storage`] `D`.
///
/// Write it through its aliases: [`Tensor`](crate::Tensor), [`HeapTensor`](crate::HeapTensor),
/// [`View`] and [`ViewMut`]. They share the methods on this page. The methods that make views
/// (`slice`, `permute`, `reshape` and the rest) are on the [`Transform`](crate::Transform) and
/// [`Split`](crate::Split) traits.
///
/// ```
/// use rankwise::prelude::*;
///
/// let a: Tensor2<i32, 2, 3> = tensor![[1, 2, 3], [4, 5, 6]];
/// assert_eq!(a[[1, 2]], 6);
/// assert_eq!(a.transpose() + tensor![10, 20], tensor![[11, 24], [12, 25], [13, 26]]);
/// ```
///
/// # Methods by topic
///
/// | To | See | Feature |
/// |---|---|---|
/// | build | [constructors](#constructors), [nested arrays](#nested-arrays), [constants](#constant-tensors), [identities](#identity-matrices), [evenly spaced numbers](#evenly-spaced-numbers), [diagonals](#diagonal-matrices), [filled, triangular and repeated tensors](#building-from-another-tensor) | |
/// | view your own memory | [a slice](#constructors-of-a-view), [a mutable slice](#constructors-of-a-viewmut), [a pointer](#a-view-of-raw-memory) | |
/// | inspect | [extents and memory](#shape-and-memory), [elements](#views-and-elements), [iterators](#iteration) | |
/// | copy or convert | [copies](#copies), [shape types](#changing-an-owned-tensors-shape), [reshaping](#reshaping-an-owned-row-major-tensor), [`cast`](Self::cast) | |
/// | write | [assignment](#assignment), [`slice_mut`](Self::slice_mut), [aliased copies](#aliased-copies) | |
/// | compute on each element | [operators](#operators), [loops](#elementwise-loops), [`abs`](Self::abs), [functions](#mathematical-functions), [`powi`, `sin` and `cos`](#integer-powers-sine-and-cosine), [comparisons](#comparisons), [selection](#selection) | |
/// | reduce | [sums, extremes and statistics](#reductions), [`norm`](Self::norm), [`any` and `all`](#reductions-of-bools), [folds](#folds), [skipping NaN](#reductions-that-skip-nan) | |
/// | scan an axis | [running sums](#running-sums), [differences and scans](#along-an-axis), [softmax](#softmax) | |
/// | multiply | [matrices and vectors](#products), [`cross`](Self::cross), [`kron`](Self::kron) | |
/// | solve and decompose | [linear systems](#linear-systems), [least squares](#least-squares), [decompositions](#decompositions), [eigenvalues](#eigenvalues), [determinants and other functions](#functions-of-a-matrix) | |
/// | sort and search | [sorting](#sorting), [medians and quantiles](#medians-and-quantiles), [searching and sets](#searching-and-sets), [bins](#counting-in-bins) | |
/// | use masks and indices | [masks](#masks), [taking](#taking-by-indices), [scattering](#indices-along-an-axis-and-scattering) | |
/// | rearrange | [padding, tiling and rolling](#padding-tiling-and-rolling), [padding several axes](#padding-several-axes), [splitting](#splitting-into-other-tensors), [unflattening](#scattering-a-vector) | |
/// | change the length | [growing](#growing), [filtering by a mask](#filtering-by-a-mask) | `alloc` |
/// | get complex components | [`re`, `im`, `arg` and `conj`](#complex-elements) | `num-complex` |
/// | find frequencies | [complex](#fourier-transforms) and [real](#fourier-transforms-of-real-numbers) transforms, [their frequencies](#frequencies), [centring](#centring-a-spectrum) | `fft` or `microfft` |
/// | run a network | [convolution](#convolution), [pooling](#pooling), [activations](#activations), [normalisation](#normalisation), [quantising](#quantising) | `nn` |
/// | use threads | [copies and loops](#threads), [splitting](#splitting-on-threads), [products](#products-on-threads) | `rayon` |
/// | draw random numbers | [new tensors](#random-tensors), [in place](#random-elements) | `rand` |
/// | share with other languages | [viewing](#a-view-through-dlpack), [lending](#lending-through-dlpack) | `dlpack` |
///
/// A method that returns a heap tensor requires `alloc`, and a `par_` method requires `rayon`.
///
/// # Operators
///
/// `+ - * / % & | ^ << >>`, their assigning forms, `-` and `!` work on each element, and broadcast.
/// Either side is a tensor or a view, by value or by reference, or a scalar. A scalar on the left
/// has to be of a concrete number type: `2.0 * &x`, but `&x * t` in generic code. `==` compares
/// whole tensors, and returns one `bool`.
// Invariant: each index of `mapping`, as an offset from `data.origin()`, addresses an initialized element
// that `data` owns or borrows. If `data` is mutable, no two indices alias. Owned storage has a memory order
// for its layout, and exactly `mapping.len()` elements. Only `Pod` needs `repr(C)`, which makes functions
// pass a view as an integer or in memory.
#[cfg_attr(feature = "bytemuck", repr(C))]
#[must_use = "this is a new tensor or view, and the original is unchanged"]
pub struct TensorBase<T, S: Shape, L: Layout = RowMajor, D = Owned<T, S>> {
    data: D,
    mapping: Mapping<S, L>,
    element: PhantomData<fn() -> T>,
}

/// A read-only view of borrowed elements. It is `Copy`, and one pointer wide if its shape and strides are
/// static.
///
/// Its methods are on [`TensorBase`] and [`Transform`](crate::Transform). Each transform returns a different
/// layout `L`, so accept any view as an [`AsView`](crate::AsView), and store or return one as a
/// [`StridedView`](crate::StridedView).
///
/// ```
/// use rankwise::prelude::*;
///
/// let bytes = [1, 2, 3, 4, 5, 6];
/// let pixels = View::<u8, shape![2, 3]>::from_slice(&bytes)?;
/// assert_eq!(pixels[[1, 0]], 4);
/// # Ok::<(), rankwise::Error>(())
/// ```
pub type View<'a, T, S, L = RowMajor, P = Auto> = TensorBase<T, S, L, Borrowed<'a, T, P>>;

/// A mutable view of borrowed elements.
///
/// ```
/// use rankwise::prelude::*;
///
/// let mut bytes = [0; 6];
/// ViewMut::<u8, shape![2, 3]>::from_slice(&mut bytes)?.slice(s![.., 1]).fill(9);
/// assert_eq!(bytes, [0, 9, 0, 0, 9, 0]);
/// # Ok::<(), rankwise::Error>(())
/// ```
pub type ViewMut<'a, T, S, L = RowMajor, P = Auto> = TensorBase<T, S, L, BorrowedMut<'a, T, P>>;

impl<T, S: Shape, L: Layout, D: Copy> Copy for TensorBase<T, S, L, D> {}
impl<T, S: Shape, L: Layout, D: Clone> Clone for TensorBase<T, S, L, D> {
    #[inline(always)]
    fn clone(&self) -> Self {
        Self {
            data: self.data.clone(),
            mapping: self.mapping,
            element: PhantomData,
        }
    }
}

impl<T, S: Shape, L: Layout, D> TensorBase<T, S, L, D> {
    /// # Safety
    /// `data` and `mapping` satisfy the invariant of `TensorBase`.
    #[inline(always)]
    pub(crate) const unsafe fn from_parts(data: D, mapping: Mapping<S, L>) -> Self {
        Self {
            data,
            mapping,
            element: PhantomData,
        }
    }

    #[inline(always)]
    pub(super) const fn storage(&self) -> &D {
        &self.data
    }

    #[inline(always)]
    pub(crate) fn into_parts(self) -> (D, Mapping<S, L>) {
        (self.data, self.mapping)
    }

    #[inline(always)]
    pub(crate) const fn mapping(&self) -> &Mapping<S, L> {
        &self.mapping
    }
}

/// # Constants
impl<T, S: StaticShape, O: MemoryOrder, D> TensorBase<T, S, O, D> {
    /// The extents.
    // SAFETY: for a static shape, `Dims` is an array as long as `KNOWN`.
    pub const DIMS: S::Dims = unsafe { S::KNOWN.as_ptr().cast::<S::Dims>().read() };

    /// The strides, in elements.
    ///
    /// ```
    /// # use rankwise::prelude::*;
    /// assert_eq!(Tensor::<f32, shape![2, 3, 4]>::STRIDES, [12, 4, 1]);
    /// assert_eq!(Tensor::<f32, shape![2, 3, 4], ColMajor>::STRIDES, [1, 2, 6]);
    /// ```
    // SAFETY: for a static shape, `Strides` is an array no longer than `KNOWN_STRIDES`.
    pub const STRIDES: S::Strides = unsafe {
        Mapping::<S, O>::KNOWN_STRIDES
            .as_ptr()
            .cast::<S::Strides>()
            .read()
    };
}

/// # Views and elements
impl<T, S: Shape, L: Layout, D: Storage<T>> TensorBase<T, S, L, D> {
    /// A read-only view of all the elements.
    #[inline(always)]
    pub fn view(&self) -> View<'_, T, S, L, D::Placement> {
        // SAFETY: the same elements, borrowed from `self`.
        unsafe { TensorBase::from_parts(Borrowed::from_origin(self.as_ptr()), self.mapping) }
    }

    /// A mutable view of all the elements. On a mutable view it reborrows, so that a transform does not
    /// consume the view.
    ///
    /// ```
    /// # use rankwise::prelude::*;
    /// let mut a = tensor![[1, 2], [3, 4]];
    /// a.view_mut().diagonal().fill(0);
    /// assert_eq!(a, tensor![[0, 2], [3, 0]]);
    /// ```
    #[inline(always)]
    pub fn view_mut(&mut self) -> ViewMut<'_, T, S, L, D::Placement>
    where
        D: StorageMut<T>,
    {
        // SAFETY: the same elements, borrowed from `self`, whose storage is mutable.
        unsafe { TensorBase::from_parts(BorrowedMut::from_origin(self.as_mut_ptr()), self.mapping) }
    }

    /// Returns the element at `index`, or `None` if `index` is out of bounds.
    ///
    /// ```
    /// # use rankwise::prelude::*;
    /// let a = tensor![[1, 2], [3, 4]];
    /// assert_eq!(a.get([1, 0]), Some(&3));
    /// assert_eq!(a.get([2, 0]), None);
    /// ```
    #[inline(always)]
    #[must_use]
    pub fn get(&self, index: impl Coordinates<S>) -> Option<&T> {
        self.element(index.coordinates()).ok()
    }

    /// As [`get`](Self::get), for writing.
    #[inline(always)]
    #[must_use]
    pub fn get_mut(&mut self, index: impl Coordinates<S>) -> Option<&mut T>
    where
        D: StorageMut<T>,
    {
        self.element_mut(index.coordinates()).ok()
    }

    /// Returns the element at `index`, or the tensor's shape as the error if `index` is out of bounds.
    #[inline(always)]
    pub(crate) fn element(&self, index: &[usize]) -> Result<&T, &S> {
        let offset = self.mapping.offset(index).ok_or(self.mapping.shape())?;
        // SAFETY: the index is in bounds.
        Ok(unsafe { &*self.as_ptr().offset(offset) })
    }

    /// As [`Self::element`], for writing.
    #[inline(always)]
    pub(crate) fn element_mut(&mut self, index: &[usize]) -> Result<&mut T, &S>
    where
        D: StorageMut<T>,
    {
        let offset = self.mapping.offset(index).ok_or(self.mapping.shape())?;
        // SAFETY: the index is in bounds.
        Ok(unsafe { &mut *self.data.origin_mut().offset(offset) })
    }

    /// The element at `index`, with no bounds check in release builds.
    ///
    /// # Safety
    /// `index` has one entry for each axis, and is in bounds.
    #[inline(always)]
    pub unsafe fn get_unchecked(&self, index: impl Coordinates<S>) -> &T {
        debug_assert!(self.mapping.offset(index.coordinates()).is_some());
        // SAFETY: the caller guarantees that `index` is in bounds, so it addresses an initialized element.
        unsafe {
            &*self
                .as_ptr()
                .offset(self.mapping.offset_unchecked(index.coordinates()))
        }
    }

    /// As [`get_unchecked`](Self::get_unchecked), for writing.
    ///
    /// # Safety
    /// `index` has one entry for each axis, and is in bounds.
    #[inline(always)]
    pub unsafe fn get_unchecked_mut(&mut self, index: impl Coordinates<S>) -> &mut T
    where
        D: StorageMut<T>,
    {
        debug_assert!(self.mapping.offset(index.coordinates()).is_some());
        // SAFETY: the caller's index is in bounds, and `self` is borrowed exclusively.
        unsafe {
            &mut *self
                .as_mut_ptr()
                .offset(self.mapping.offset_unchecked(index.coordinates()))
        }
    }

    /// Returns the address of the element at index zero. With a negative stride, that is not the lowest
    /// address.
    #[inline(always)]
    #[must_use]
    pub fn as_ptr(&self) -> *const T {
        self.data.origin()
    }

    /// As [`as_ptr`](Self::as_ptr), for writing.
    #[inline(always)]
    #[must_use]
    pub fn as_mut_ptr(&mut self) -> *mut T
    where
        D: StorageMut<T>,
    {
        self.data.origin_mut()
    }

    /// Returns true if the elements are contiguous in row-major or column-major order.
    #[inline(always)]
    #[must_use]
    pub fn is_contiguous(&self) -> bool {
        self.mapping.is_dense(L::Order::ORDER) || self.mapping.is_dense(Order::ColMajor)
    }

    /// Returns the elements in memory order, or `None` if they are not contiguous.
    #[inline(always)]
    pub(crate) fn as_contiguous_slice(&self) -> Option<&[T]> {
        // SAFETY: a dense mapping covers exactly the offsets `0..len`.
        self.is_contiguous()
            .then(|| unsafe { slice::from_raw_parts(self.as_ptr(), self.mapping.len()) })
    }

    #[inline(always)]
    pub(crate) fn as_contiguous_slice_mut(&mut self) -> Option<&mut [T]>
    where
        D: StorageMut<T>,
    {
        // SAFETY: a dense mapping covers exactly the offsets `0..len`.
        self.is_contiguous()
            .then(|| unsafe { slice::from_raw_parts_mut(self.as_mut_ptr(), self.mapping.len()) })
    }
}

/// The view that results from applying the step `X`.
type RemappedView<T, S, L, D, R, X> = TensorBase<T, R, Remapped<S, L, X, R>, D>;

impl<T, S: Shape, L: Layout, D: ViewStorage<T>> TensorBase<T, S, L, D> {
    #[inline(always)]
    pub(crate) fn remap<R: Shape, X: Step<S>>(
        self,
        step: X,
    ) -> Result<RemappedView<T, S, L, D, R, X>, Error> {
        const { assert!(!X::RULE.requires_complement() && !(X::RULE.may_alias() && D::Pointer::WRITES)) };
        let (offset, mapping) = self.mapping.remap::<T, R, X>(&step)?;
        // SAFETY: the asserted `X::RULE` selects only elements of `self`, each at most once if the view is
        // mutable. `offset` is the offset of one of those elements, or 0.
        Ok(
            unsafe {
                TensorBase::from_parts(D::from_origin(self.as_ptr().offset(offset)), mapping)
            },
        )
    }

    #[inline(always)]
    pub(crate) fn into_read_only(self) -> TensorBase<T, S, L, D::Shared> {
        // SAFETY: the result has the same borrow as `self`, without write access.
        unsafe { TensorBase::from_parts(D::Shared::from_origin(self.as_ptr()), self.mapping) }
    }

    #[inline(always)]
    pub(crate) fn cast_placement<Q: Placement>(self) -> TensorBase<T, S, L, D::WithPlacement<Q>> {
        // SAFETY: the result has the same borrow as `self`; only the placement type differs.
        unsafe {
            TensorBase::from_parts(
                D::WithPlacement::<Q>::from_origin(self.as_ptr()),
                self.mapping,
            )
        }
    }
}

impl<'a, T, S: Shape, O: MemoryOrder> View<'a, T, S, O> {
    #[inline(always)]
    pub(crate) fn from_dense_slice(shape: S, buffer: &'a [T]) -> Result<Self, Error> {
        let mapping = make_buffer_mapping::<T, S, O>(shape, buffer.len())?;
        // SAFETY: a dense mapping of the buffer's length covers exactly the buffer.
        Ok(unsafe { Self::from_parts(Borrowed::from_origin(buffer.as_ptr()), mapping) })
    }
}

impl<'a, T, S: Shape, O: MemoryOrder> ViewMut<'a, T, S, O> {
    #[inline(always)]
    pub(crate) fn from_dense_slice(shape: S, buffer: &'a mut [T]) -> Result<Self, Error> {
        let mapping = make_buffer_mapping::<T, S, O>(shape, buffer.len())?;
        // SAFETY: a dense mapping of the buffer's length covers each of its elements once.
        Ok(unsafe { Self::from_parts(BorrowedMut::from_origin(buffer.as_mut_ptr()), mapping) })
    }
}

/// Returns the dense mapping of `shape`, or an error if its element count differs from `len`.
#[inline(always)]
pub(super) fn make_buffer_mapping<T, S: Shape, O: MemoryOrder>(
    shape: S,
    len: usize,
) -> Result<Mapping<S, O>, Error> {
    let mapping = Mapping::dense::<T>(shape)?;
    if mapping.len() != len {
        shape.with_dims(|dims| check_buffer(dims, len))?;
    }
    Ok(mapping)
}

/// The row-major mapping of a static shape, in a `const fn`.
#[inline(always)]
pub(super) const fn make_static_mapping<T, S: StaticShape>() -> Mapping<S, RowMajor> {
    const {
        assert!(size_of::<Mapping<S, RowMajor>>() == 0);
        if let Err(error) = checked_count(S::KNOWN, size_of::<T>()) {
            require(Err(error));
        }
    }
    // SAFETY: the mapping is zero-sized and inhabited, and its element count has been checked.
    unsafe { core::mem::zeroed() }
}

impl<'a, T> View<'a, T, ()> {
    #[inline(always)]
    pub(crate) fn from_scalar_ref(value: &'a T) -> Self {
        // SAFETY: rank 0 has one element, at offset 0.
        unsafe { Self::from_parts(Borrowed::from_origin(value), make_static_mapping::<T, ()>()) }
    }
}

impl<'a, T, S: Shape> View<'a, T, S, Strided> {
    pub(crate) fn from_strided_buffer(
        shape: S,
        strides: &[isize],
        buffer: &'a [T],
    ) -> Result<Self, Error> {
        let (origin, mapping) = Mapping::from_strides::<T>(shape, strides, buffer.len())?;
        // SAFETY: relative to `origin`, every index is in bounds for `buffer`.
        Ok(
            unsafe {
                Self::from_parts(Borrowed::from_origin(buffer.as_ptr().add(origin)), mapping)
            },
        )
    }
}

impl<'a, T, S: Shape> ViewMut<'a, T, S, Strided> {
    pub(crate) fn from_strided_buffer(
        shape: S,
        strides: &[isize],
        buffer: &'a mut [T],
    ) -> Result<Self, Error> {
        let (origin, mapping) = Mapping::from_strides::<T>(shape, strides, buffer.len())?;
        mapping.check_distinct()?;
        // SAFETY: relative to `origin`, every index addresses a distinct element of `buffer`.
        Ok(unsafe {
            Self::from_parts(
                BorrowedMut::from_origin(buffer.as_mut_ptr().add(origin)),
                mapping,
            )
        })
    }
}
