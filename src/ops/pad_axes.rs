//! Pads several axes in one pass.

use rankwise_macros::with_try_variant;

use super::lanes::RowMajorOutput;
use crate::error::{or_panic, require, require_early};
use crate::exec::CheckedGather;
use crate::exec::reduce::check_axes;
use crate::layout::gather::{Pad, Padding};
use crate::marker::{Layout, Placement};
use crate::sealed::{Sealed, SealedOver};
use crate::shape::checks::{element_count, shape_from_dims};
use crate::shape::{Axes, AxisCons, AxisList, DynRank, ExtentArg, PadAxis, Shape};
use crate::storage::{BuildResult, Storage, TensorBase, fits_inline};

/// Shapes in which each of the axes `P` can grow by `Before` and `After` positions.
#[diagnostic::on_unimplemented(
    message = "cannot infer how shape `{Self}` is padded along `{P}`",
    label = "needs `axes![...]` of its axes, with extents that are not generic or above 4096",
    note = "pass the widths as `usize`, or name the result with `pad_into`"
)]
pub trait PadAxes<P, Before, After>:
    Shape + SealedOver<P> + SealedOver<Before> + SealedOver<After>
{
    /// The shape of the result.
    type Padded: Shape;
}

#[diagnostic::do_not_recommend]
impl<P: AxisList, Before: Sealed, After: Sealed> PadAxes<P, Before, After> for DynRank {
    type Padded = Self;
}

#[diagnostic::do_not_recommend]
impl<S, List, Before: Sealed, After: Sealed, Padded: Shape> PadAxes<Axes<List>, Before, After> for S
where
    S: Shape + AxisCons,
    List: AxisCons<Cons: PadEach<S, Before, After, Padded = Padded>>,
{
    type Padded = Padded;
}

/// A list of axes, which are padded in turn in the shape `S`.
pub trait PadEach<S, Before, After> {
    type Padded;
}
impl<S, Before, After> PadEach<S, Before, After> for () {
    type Padded = S;
}
impl<S: PadAxis<A, Before, After>, A, Rest, Before, After> PadEach<S, Before, After> for (A, Rest)
where
    Rest: PadEach<S::With<S::Padded>, Before, After>,
{
    type Padded = Rest::Padded;
}

/// # Padding several axes
impl<T, S: Shape, L: Layout, D: Storage<T>> TensorBase<T, S, L, D> {
    /// As [`pad`](Self::pad), on each of `axes` and in one pass. For widths that differ from
    /// axis to axis, use [`pad_into`](Self::pad_into).
    ///
    /// # Panics
    /// If an axis does not exist or is named twice, or is empty and the padding is not constant.
    ///
    /// ```
    /// # use rankwise::prelude::*;
    /// let framed = tensor![[7]].pad_axes(axes![0, 1], Const::<1>, Const::<0>, Padding::Constant(0));
    /// assert_eq!(framed, tensor![[0, 0], [0, 7]]);
    /// ```
    #[with_try_variant]
    #[inline]
    #[track_caller]
    pub fn pad_axes<P: AxisList, B: ExtentArg, C: ExtentArg>(
        &self,
        axes: P,
        before: B,
        after: C,
        padding: Padding<T>,
    ) -> RowMajorOutput<T, S::Padded, T, D>
    where
        T: Clone,
        S: PadAxes<P, B::Extent, C::Extent>,
    {
        const { require_early(check_axes::<S, P>(false)) };
        const { require(fits_inline::<T, S::Padded, D::Placement>()) };
        or_panic(self.pad_axes_impl(&axes, before.to_size(), after.to_size(), padding))
    }

    #[inline(always)]
    fn pad_axes_impl<R: Shape, P: Placement>(
        &self,
        axes: &impl AxisList,
        before: usize,
        after: usize,
        padding: Padding<T>,
    ) -> BuildResult<T, R, P>
    where
        T: Clone,
    {
        let (axes, mut dims) = (self.checked_axes(axes)?, self.dims());
        for axis in (0..self.rank()).filter(|&axis| axes.contains(axis)) {
            dims[axis] = dims[axis].saturating_add(before).saturating_add(after);
        }
        let shape: R = shape_from_dims(dims.as_ref())?;
        element_count::<T, R>(&shape)?;
        let before = |axis| if axes.contains(axis) { before } else { 0 };
        CheckedGather::new(self, shape, Pad { before, padding })?.to_tensor()
    }
}
