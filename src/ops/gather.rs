//! Pads, tiles and rolls a tensor.

use rankwise_macros::with_try_variant;

use crate::error::Arg::List;
use crate::error::{Error, bail, or_panic, require, require_early};
use crate::exec::CheckedGather;
use crate::layout::gather::{ExtentConstraint, Gather, Pad, Padding, Roll, Tile};
use crate::layout::split::{Narrowed, with_extent};
use crate::marker::{Layout, RowMajor};
use crate::shape::checks::element_count;
use crate::shape::{
    AxisArg, Coordinates, Dim, ExtentArg, HasAxis, PadAxis, Shape, TileAxis, all_axes,
};
use crate::storage::{OwnedTensor, Storage, TensorBase, fits_inline};
use crate::tensor::AsViewMut;

/// The row-major tensor made from a `TensorBase<T, S, _, D>`, with the extent `E` on the axis `A`.
pub type Resized<T, S, D, A, E> = GatherOutput<T, Narrowed<S, A, E>, D>;

type GatherOutput<T, S, D> = OwnedTensor<T, S, RowMajor, <D as Storage<T>>::Placement>;
type Padded<S, A, B, C> =
    <S as PadAxis<A, <B as ExtentArg>::Extent, <C as ExtentArg>::Extent>>::Padded;
type Tiled<S, A, N> = <S as TileAxis<A, <N as ExtentArg>::Extent>>::Tiled;
type ResizeResult<T, S, D, A, E> = Result<Resized<T, S, D, A, E>, Error>;

/// # Padding, tiling and rolling
impl<T, S: Shape, L: Layout, D: Storage<T>> TensorBase<T, S, L, D> {
    /// A copy with `before` and `after` more positions at the ends of `axis`.
    /// [`pad_into`](Self::pad_into) pads all axes in one pass, at any size.
    ///
    /// # Panics
    /// If there is no such axis, or it is empty and the padding is not constant.
    ///
    /// ```
    /// # use rankwise::prelude::*;
    /// let v = tensor![1, 2, 3];
    /// assert_eq!(v.pad(Axis::<0>, Const::<2>, Const::<1>, Padding::Reflect), tensor![3, 2, 1, 2, 3, 2]);
    /// assert_eq!(v.pad(Axis::<0>, 0, 2, Padding::Constant(9)), tensor![1, 2, 3, 9, 9]);
    /// ```
    #[inline(always)]
    #[track_caller]
    pub fn pad<A: AxisArg, B: ExtentArg, C: ExtentArg>(
        &self,
        axis: A,
        before: B,
        after: C,
        padding: Padding<T>,
    ) -> Resized<T, S, D, A, Padded<S, A, B, C>>
    where
        T: Clone,
        S: PadAxis<A, B::Extent, C::Extent>,
    {
        const { require(fits_inline::<T, S::With<S::Padded>, D::Placement>()) };
        or_panic(self.pad_impl(axis, before.to_size(), after.to_size(), padding))
    }

    /// As [`pad`](Self::pad), with an error in place of the panic.
    #[inline(always)]
    pub fn try_pad<A: AxisArg, B: ExtentArg, C: ExtentArg>(
        &self,
        axis: A,
        before: B,
        after: C,
        padding: Padding<T>,
    ) -> ResizeResult<T, S, D, A, Padded<S, A, B, C>>
    where
        T: Clone,
        S: PadAxis<A, B::Extent, C::Extent>,
    {
        const { require(fits_inline::<T, S::With<S::Padded>, D::Placement>()) };
        self.pad_impl(axis, before.to_size(), after.to_size(), padding)
    }

    /// Clones this tensor into `destination`, starting at the index `at`, and pads it on every side.
    ///
    /// # Panics
    /// If `self` at offset `at` is out of bounds for `destination`, or an empty axis needs non-constant
    /// padding. In that case, no element is written. A statically known violation is a build error.
    ///
    /// ```
    /// # use rankwise::prelude::*;
    /// let mut framed = Tensor2::<i32, 3, 4>::zeros();
    /// tensor![[1, 2], [3, 4]].pad_into([1, 1], Padding::Edge, &mut framed);
    /// assert_eq!(framed, tensor![[1, 1, 2, 2], [1, 1, 2, 2], [3, 3, 4, 4]]);
    /// ```
    #[inline(always)]
    #[track_caller]
    pub fn pad_into<R: Shape>(
        &self,
        at: impl Coordinates<R>,
        padding: Padding<T>,
        destination: impl AsViewMut<T, R>,
    ) where
        T: Clone,
    {
        const { require(ExtentConstraint::AtLeast.check_types::<S, R>()) };
        or_panic(self.try_pad_into(at, padding, destination));
    }

    /// As [`pad_into`](Self::pad_into), with an error in place of the panic.
    #[inline(always)]
    pub fn try_pad_into<R: Shape>(
        &self,
        at: impl Coordinates<R>,
        padding: Padding<T>,
        mut destination: impl AsViewMut<T, R>,
    ) -> Result<(), Error>
    where
        T: Clone,
    {
        let (mut destination, at) = (destination.view_mut(), at.coordinates());
        check_in_bounds::<R>(self.dims().as_ref(), at, destination.dims().as_ref())?;
        let before = |axis| at.get(axis).copied().unwrap_or(0);
        destination.gather_from(self, Pad { before, padding })
    }

    /// `count` copies, one after another along `axis`. [`tile_into`](Self::tile_into) tiles all axes
    /// in one pass, at any size.
    ///
    /// # Panics
    /// If there is no such axis.
    ///
    /// ```
    /// # use rankwise::prelude::*;
    /// assert_eq!(tensor![[1, 2]].tile(Axis::<1>, Const::<2>), tensor![[1, 2, 1, 2]]);
    /// ```
    #[inline(always)]
    #[track_caller]
    pub fn tile<A: AxisArg, N: ExtentArg>(
        &self,
        axis: A,
        count: N,
    ) -> Resized<T, S, D, A, Tiled<S, A, N>>
    where
        T: Clone,
        S: TileAxis<A, N::Extent>,
    {
        const { require(fits_inline::<T, S::With<S::Tiled>, D::Placement>()) };
        or_panic(self.gather_resized(axis, |extent| extent.saturating_mul(count.to_size()), Tile))
    }

    /// As [`tile`](Self::tile), with an error in place of the panic.
    #[inline(always)]
    pub fn try_tile<A: AxisArg, N: ExtentArg>(
        &self,
        axis: A,
        count: N,
    ) -> ResizeResult<T, S, D, A, Tiled<S, A, N>>
    where
        T: Clone,
        S: TileAxis<A, N::Extent>,
    {
        const { require(fits_inline::<T, S::With<S::Tiled>, D::Placement>()) };
        self.gather_resized(axis, |extent| extent.saturating_mul(count.to_size()), Tile)
    }

    /// Fills `destination`, of the same rank, with copies of this tensor.
    ///
    /// # Panics
    /// If an extent of `destination` is not a multiple of this tensor's. In that case, no element is written.
    /// A statically known violation is a build error.
    ///
    /// ```
    /// # use rankwise::prelude::*;
    /// let mut board = Tensor2::<u8, 8, 8>::zeros();
    /// tensor![[0, 1], [1, 0]].tile_into(&mut board);
    /// assert_eq!(board.slice(s![7]), tensor![1, 0, 1, 0, 1, 0, 1, 0]);
    /// ```
    #[with_try_variant]
    #[inline(always)]
    #[track_caller]
    pub fn tile_into<R: Shape>(&self, mut destination: impl AsViewMut<T, R>)
    where
        T: Clone,
    {
        const { require_early(ExtentConstraint::Multiple.check_types::<S, R>()) };
        or_panic(destination.view_mut().gather_from(self, Tile));
    }

    /// A copy that is shifted cyclically by `shift` positions along `axis`.
    ///
    /// # Panics
    /// If there is no such axis.
    ///
    /// ```
    /// # use rankwise::prelude::*;
    /// assert_eq!(tensor![1, 2, 3, 4].roll(Axis::<0>, 1), tensor![4, 1, 2, 3]);
    /// assert_eq!(tensor![1, 2, 3, 4].roll(Axis::<0>, -5), tensor![2, 3, 4, 1]);
    /// ```
    #[with_try_variant]
    #[inline(always)]
    #[track_caller]
    pub fn roll<A: AxisArg>(&self, axis: A, shift: isize) -> GatherOutput<T, S, D>
    where
        T: Clone,
        S: HasAxis<A>,
    {
        const { require(fits_inline::<T, S, D::Placement>()) };
        or_panic(self.roll_impl(axis, shift))
    }

    /// As [`roll`](Self::roll), into a tensor or mutable view of the same shape.
    ///
    /// # Panics
    /// If `axis` does not exist, or `destination` has a different shape. In that case, no element is
    /// written. A statically known violation is a build error.
    #[inline(always)]
    #[track_caller]
    pub fn roll_into<R: Shape, A: AxisArg>(
        &self,
        axis: A,
        shift: isize,
        destination: impl AsViewMut<T, R>,
    ) where
        T: Clone,
        S: HasAxis<A>,
    {
        const { require(ExtentConstraint::Equal.check_types::<S, R>()) };
        or_panic(self.try_roll_into(axis, shift, destination));
    }

    /// As [`roll_into`](Self::roll_into), with an error in place of the panic.
    #[inline(always)]
    pub fn try_roll_into<R: Shape, A: AxisArg>(
        &self,
        axis: A,
        shift: isize,
        mut destination: impl AsViewMut<T, R>,
    ) -> Result<(), Error>
    where
        T: Clone,
        S: HasAxis<A>,
    {
        let axis = self.checked_axis(axis)?;
        destination
            .view_mut()
            .gather_from(self, make_axis_roll(axis, shift))
    }
}

impl<T: Clone, S: Shape, L: Layout, D: Storage<T>> TensorBase<T, S, L, D> {
    /// Gathers into a new tensor whose extent on `axis` is `resize(extent)`, where `extent` is that of
    /// `self`.
    #[inline(always)]
    fn gather_resized<A: AxisArg, E: Dim>(
        &self,
        axis: A,
        resize: impl FnOnce(usize) -> usize,
        gather: impl Gather<T>,
    ) -> ResizeResult<T, S, D, A, E>
    where
        S: HasAxis<A>,
    {
        let (extent, _) = self.mapping().extent_and_stride(self.checked_axis(axis)?);
        let shape = with_extent::<S, A, E>(self.mapping().shape(), axis, resize(extent));
        element_count::<T, _>(&shape)?;
        CheckedGather::new(self, shape, gather)?.to_tensor()
    }

    #[inline(always)]
    fn pad_impl<A: AxisArg, E: Dim>(
        &self,
        axis: A,
        before: usize,
        after: usize,
        padding: Padding<T>,
    ) -> ResizeResult<T, S, D, A, E>
    where
        S: HasAxis<A>,
    {
        let resize = |extent: usize| extent.saturating_add(before).saturating_add(after);
        let position = self.checked_axis(axis)?;
        let before = |other_axis| if other_axis == position { before } else { 0 };
        self.gather_resized(axis, resize, Pad { before, padding })
    }

    #[inline(always)]
    fn roll_impl<A: AxisArg>(&self, axis: A, shift: isize) -> Result<GatherOutput<T, S, D>, Error>
    where
        S: HasAxis<A>,
    {
        let axis = self.checked_axis(axis)?;
        CheckedGather::new(self, self.shape(), make_axis_roll(axis, shift))?.to_tensor()
    }
}

#[inline(always)]
fn make_axis_roll(axis: usize, shift: isize) -> Roll<impl Fn(usize) -> isize> {
    let shift = move |other_axis| if other_axis == axis { shift } else { 0 };
    Roll { shift }
}

#[inline(always)]
fn check_in_bounds<R: Shape>(
    dims: &[usize],
    at: &[usize],
    destination: &[usize],
) -> Result<(), Error> {
    if dims.len() != destination.len()
        || at.len() != destination.len()
        || !all_axes::<R>(
            destination.len(),
            #[inline(always)]
            |axis| dims[axis].saturating_add(at[axis]) <= destination[axis],
        )
    {
        bail!(
            OutOfBounds,
            "shape {} at {} is out of bounds for a destination of shape {}",
            List(dims),
            List(at),
            List(destination)
        );
    }
    Ok(())
}
