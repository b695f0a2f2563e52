//! The tensors of a formula, as a list of the form `(first, (second, ()))`.

use crate::element::pod::is_pod;
use crate::engine::nest::{broadcast_known_strides, broadcast_strides_into};
use crate::error::Error;
use crate::exec::operands::check_shape_assignable;
use crate::layout::Mapping;
use crate::limits::MAX_STATIC_RANK;
use crate::marker::{Flag, Layout, Order};
use crate::shape::checks::broadcast_dims;
use crate::shape::{PerAxis, Shape};
use crate::storage::{Storage, TensorBase};

/// A term that reads the elements of a tensor.
pub struct Read<'a, T, S: Shape, L: Layout, D>(pub(crate) &'a TensorBase<T, S, L, D>);

impl<T, S: Shape, L: Layout, D> Copy for Read<'_, T, S, L, D> {}
impl<T, S: Shape, L: Layout, D> Clone for Read<'_, T, S, L, D> {
    #[inline(always)]
    fn clone(&self) -> Self {
        *self
    }
}

/// Compile-time information about a tensor, linked through `rest` to that of the following tensors.
pub struct StaticTensorInfo {
    /// `None` for a dynamic rank.
    pub(super) dims: Option<&'static [usize]>,
    strides: [isize; MAX_STATIC_RANK],
    pub(super) size: usize,
    pub(super) rest: Option<&'static Self>,
}

impl StaticTensorInfo {
    /// Returns the tensor's strides after broadcasting to `rank`.
    pub(super) const fn broadcast_strides(&self, rank: Option<usize>) -> [isize; MAX_STATIC_RANK] {
        broadcast_known_strides(self.dims, &self.strides, rank)
    }
}

/// A list of tensors. A method that takes a pointer to an array reads or writes one entry per tensor, and
/// requires that the array has that many entries. Slices would make debug builds several times slower.
pub trait TensorList: Copy {
    /// The engine's operand count: the number of tensors plus one.
    type Count: Successor;
    type Pointers: Copy;
    const KNOWN: Option<&'static StaticTensorInfo>;
    /// Whether every shape is static.
    const IS_STATIC: bool;

    fn origins(self) -> Self::Pointers;
    fn max_rank(self) -> usize;
    /// Broadcasts each tensor's shape with the last `rank` entries of `dims`, whose length is at least
    /// `max_rank`.
    fn accumulate_dims<S: Shape>(self, dims: &mut S::Dims, rank: usize) -> Result<(), Error>;
    /// Checks that every tensor broadcasts to `shape`.
    fn check_assignable_to<S: Shape>(self, shape: &S) -> Result<(), Error>;
    /// Returns true if every tensor is contiguous in row-major order and has `len` elements.
    fn are_contiguous(self, len: usize) -> bool;

    unsafe fn broadcast_strides_into<S: Shape>(self, strides: *mut S::Strides);
    unsafe fn write_stageable_flags(flags: *mut bool);
    unsafe fn store(pointers: Self::Pointers, addresses: *mut *mut u8);
    unsafe fn load(addresses: *const *mut u8) -> Self::Pointers;
    unsafe fn offset_by(pointers: Self::Pointers, offsets: *const isize) -> Self::Pointers;
    /// Advances each pointer by `counts[1]` if its `zero_stride` flag is set, and otherwise by `counts[0]`.
    /// Each pointer must stay within its buffer.
    unsafe fn add(
        pointers: Self::Pointers,
        zero_stride: *const bool,
        counts: [usize; 2],
    ) -> Self::Pointers;
}

impl TensorList for () {
    type Count = Count<1>;
    type Pointers = ();
    const KNOWN: Option<&'static StaticTensorInfo> = None;
    const IS_STATIC: bool = true;

    #[inline(always)]
    fn origins(self) {}
    #[inline(always)]
    fn max_rank(self) -> usize {
        0
    }
    #[inline(always)]
    fn accumulate_dims<S: Shape>(self, _: &mut S::Dims, _: usize) -> Result<(), Error> {
        Ok(())
    }
    #[inline(always)]
    fn check_assignable_to<S: Shape>(self, _: &S) -> Result<(), Error> {
        Ok(())
    }
    #[inline(always)]
    fn are_contiguous(self, _: usize) -> bool {
        true
    }
    #[inline(always)]
    unsafe fn broadcast_strides_into<S: Shape>(self, _: *mut S::Strides) {}
    #[inline(always)]
    unsafe fn write_stageable_flags(_: *mut bool) {}
    #[inline(always)]
    unsafe fn store((): (), _: *mut *mut u8) {}
    #[inline(always)]
    unsafe fn load(_: *const *mut u8) {}
    #[inline(always)]
    unsafe fn offset_by((): (), _: *const isize) {}
    #[inline(always)]
    unsafe fn add((): (), _: *const bool, _: [usize; 2]) {}
}

impl<T, R: Shape, L: Layout, D: Storage<T>, Rest: TensorList> TensorList
    for (Read<'_, T, R, L, D>, Rest)
{
    type Count = <Rest::Count as Successor>::Next;
    type Pointers = (*const T, Rest::Pointers);
    const KNOWN: Option<&'static StaticTensorInfo> = Some(&StaticTensorInfo {
        dims: if R::RANK.is_some() {
            Some(R::KNOWN)
        } else {
            None
        },
        strides: Mapping::<R, L>::KNOWN_STRIDES,
        size: size_of::<T>(),
        rest: Rest::KNOWN,
    });
    const IS_STATIC: bool = !R::Runtime::SET && Rest::IS_STATIC;

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn origins(self) -> Self::Pointers {
        (self.0.0.as_ptr(), self.1.origins())
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn max_rank(self) -> usize {
        self.0.0.mapping().rank().max(self.1.max_rank())
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn accumulate_dims<S: Shape>(self, dims: &mut S::Dims, rank: usize) -> Result<(), Error> {
        let shape = self.0.0.mapping().shape();
        let rank =
            shape.with_dims(|tensor_dims| broadcast_trailing_dims::<S>(dims, rank, tensor_dims))?;
        self.1.accumulate_dims::<S>(dims, rank)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn check_assignable_to<S: Shape>(self, shape: &S) -> Result<(), Error> {
        check_shape_assignable(shape, self.0.0.mapping().shape())?;
        self.1.check_assignable_to(shape)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn are_contiguous(self, len: usize) -> bool {
        let mapping = self.0.0.mapping();
        mapping.is_dense(Order::RowMajor) && mapping.len() == len && self.1.are_contiguous(len)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    unsafe fn broadcast_strides_into<S: Shape>(self, strides: *mut S::Strides) {
        // SAFETY: `strides` has an entry for this tensor, followed by one for each tensor of `Rest`.
        unsafe {
            broadcast_strides_into::<S, R, L>(self.0.0.mapping(), &mut *strides);
            self.1.broadcast_strides_into::<S>(strides.add(1));
        }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    unsafe fn write_stageable_flags(flags: *mut bool) {
        // SAFETY: the array has an entry for this tensor, followed by one for each tensor of `Rest`.
        unsafe {
            *flags = is_pod::<T>();
            Rest::write_stageable_flags(flags.add(1));
        }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    unsafe fn store(pointers: Self::Pointers, addresses: *mut *mut u8) {
        // SAFETY: the array has an entry for this tensor, followed by one for each tensor of `Rest`.
        unsafe {
            *addresses = pointers.0 as *mut u8;
            Rest::store(pointers.1, addresses.add(1));
        }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    unsafe fn load(addresses: *const *mut u8) -> Self::Pointers {
        // SAFETY: the array has an entry for this tensor, followed by one for each tensor of `Rest`.
        unsafe { (*addresses as *const T, Rest::load(addresses.add(1))) }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    unsafe fn offset_by(pointers: Self::Pointers, offsets: *const isize) -> Self::Pointers {
        // SAFETY: the array has an entry for this tensor, followed by one for each tensor of `Rest`.
        unsafe {
            (
                pointers.0.wrapping_offset(*offsets),
                Rest::offset_by(pointers.1, offsets.add(1)),
            )
        }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    unsafe fn add(
        pointers: Self::Pointers,
        zero_stride: *const bool,
        counts: [usize; 2],
    ) -> Self::Pointers {
        // SAFETY: `zero_stride` has an entry for each tensor, and each pointer stays within its buffer.
        unsafe {
            (
                pointers.0.add(counts[*zero_stride as usize]),
                Rest::add(pointers.1, zero_stride.add(1), counts),
            )
        }
    }
}

/// Broadcasts `tensor_dims` with the last `rank` entries of `dims`, and returns the resulting rank.
#[inline]
fn broadcast_trailing_dims<S: Shape>(
    dims: &mut S::Dims,
    rank: usize,
    tensor_dims: &[usize],
) -> Result<usize, Error> {
    let previous_dims = *dims;
    let (previous_dims, dims) = (previous_dims.as_ref(), dims.as_mut());
    let broadcast_rank = rank.max(tensor_dims.len());
    let first = dims.len().saturating_sub(broadcast_rank);
    broadcast_dims(
        &previous_dims[previous_dims.len().saturating_sub(rank)..],
        tensor_dims,
        &mut dims[first..],
    )?;
    Ok(broadcast_rank)
}

/// Returns the shape that `tensors` broadcast to, whose type `S` was inferred at compile time.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(super) fn compute_broadcast_shape<S: Shape>(tensors: impl TensorList) -> Result<S, Error> {
    let mut dims = S::Dims::zeroed(tensors.max_rank());
    tensors.accumulate_dims::<S>(&mut dims, 0)?;
    Ok(S::from_dims(dims))
}

/// A type-level number, needed because a const argument cannot be computed from generic types.
pub struct Count<const N: usize>;

pub trait Successor {
    type Next: Successor;
}

macro_rules! impl_successors {
    ($($count:literal)+) => {$(
        impl Successor for Count<$count> {
            type Next = Count<{ $count + 1 }>;
        }
    )+};
}
impl_successors!(1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 17 18 19 20 21 22 23 24 25 26 27 28 29 30 31 32);
impl_successors!(33 34 35 36 37 38 39 40 41 42 43 44 45 46 47 48 49 50 51 52 53 54 55 56 57 58 59 60 61 62 63 64);

pub enum CountOverflow {}

impl Successor for Count<65> {
    type Next = CountOverflow;
}

impl Successor for CountOverflow {
    type Next = Self;
}

#[diagnostic::on_unimplemented(
    message = "one pass of `fuse!` reads at most 64 tensors",
    note = "compute a part of the formula first, in a `fuse!` of its own"
)]
pub trait EqualsCount<const N: usize> {}

impl<const N: usize> EqualsCount<N> for Count<N> {}
