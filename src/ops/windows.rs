//! Every window of a tensor, as one view.

use rankwise_macros::with_try_variant;

use crate::error::{or_panic, require_early};
use crate::layout::sliding::steps::{SlideAlong, SlideLast};
use crate::sealed::{Sealed, SealedOver};
use crate::shape::arithmetic::{Addition, CeilingDivision, Compute, Operand, Subtraction};
use crate::shape::{
    Axis, AxisArg, AxisCons, Const, Dim, Dyn, DynRank, ExtentArg, HasAxis, Shape, StaticShape,
};
use crate::tensor::{ReadOnly, Transform, Transformed, check_view};

type Extent<N> = <N as ExtentArg>::Extent;
type ViewShape<V, W> = <<V as Transform>::Shape as SlideWindow<W>>::WindowedShape;
/// The shape of the view that `sliding_windows_axis` returns.
type Output<V, A, N, K> =
    <<V as Transform>::Shape as SlideAxis<A, Extent<N>, Extent<K>>>::WindowedShape;
type SlidingView<V, W> = Transformed<V, ViewShape<V, W>, SlideLast<W>, ReadOnly<V>>;
type AxisWindowsView<V, A, N, K> =
    Transformed<V, Output<V, A, N, K>, SlideAlong<A, N, K>, ReadOnly<V>>;

/// The methods that view every window of a tensor at once. None of them copies an element.
///
/// An axis that the window slides along becomes an axis of the window's positions, and a new last
/// axis runs within the window. Windows overlap, so the view is read-only. The methods take their
/// source as [`Transform`]'s do. For one view per window, see [`Split::windows`](crate::Split::windows).
pub trait Slide: Transform {
    /// Every block of the static shape `W` on the last axes. It is NumPy's `sliding_window_view`.
    ///
    /// # Panics
    /// If `W` is empty, or is larger than the tensor. A statically known violation is a build error.
    ///
    /// ```
    /// # use rankwise::prelude::*;
    /// let x = tensor![[1, 2, 3], [4, 5, 6]];
    /// let blocks = x.sliding_windows::<shape![2, 2]>();
    /// assert_eq!(blocks.dims(), [1, 2, 2, 2]);
    /// assert_eq!(blocks.sum_axis(axes![2, 3]), tensor![[12, 16]]);
    /// ```
    #[with_try_variant]
    #[inline(always)]
    #[track_caller]
    fn sliding_windows<W: StaticShape>(self) -> SlidingView<Self, W>
    where
        Self::Shape: SlideWindow<W>,
    {
        const { require_early(check_view::<Self, SlideLast<W>, ViewShape<Self, W>>()) };
        or_panic(self.into_shared().remap(SlideLast(W::default())))
    }

    /// The windows of `size` positions that start at every `step`th position of `axis`. Call it
    /// once for each axis of a window that has several.
    ///
    /// # Panics
    /// If `axis` does not exist, `size` or `step` is 0, or `size` exceeds the extent of `axis`. A
    /// statically known violation is a build error.
    ///
    /// ```
    /// # use rankwise::prelude::*;
    /// let samples = tensor![1, 2, 3, 4, 5, 6];
    /// let frames = samples.sliding_windows_axis(Axis::<0>, Const::<3>, Const::<2>);
    /// assert_eq!(frames, tensor![[1, 2, 3], [3, 4, 5]]);
    /// ```
    #[with_try_variant]
    #[inline(always)]
    #[track_caller]
    fn sliding_windows_axis<A: AxisArg, N: ExtentArg, K: ExtentArg>(
        self,
        axis: A,
        size: N,
        step: K,
    ) -> AxisWindowsView<Self, A, N, K>
    where
        Self::Shape: SlideAxis<A, N::Extent, K::Extent>,
    {
        const { require_early(check_view::<Self, SlideAlong<A, N, K>, Output<Self, A, N, K>>()) };
        or_panic(self.into_shared().remap(SlideAlong::new(axis, size, step)))
    }
}

impl<V: Transform> Slide for V {}

/// Shapes along whose axis `A` a window of `Size` positions can slide in steps of `Stride`.
#[diagnostic::on_unimplemented(
    message = "a window of `{Size}` cannot slide along `{A}` of shape `{Self}` in steps of `{Stride}`",
    label = "needs that axis, a window that is no longer than it, and a step above 0",
    note = "for an extent that is generic or above 4096, give the step as a `usize`"
)]
pub trait SlideAxis<A, Size, Stride>: HasAxis<A> + SealedOver<Size> + SealedOver<Stride> {
    /// The shape of the view.
    type WindowedShape: Shape;
}

#[diagnostic::do_not_recommend]
impl<S: HasAxis<A>, A, Size: Dim, Stride: Dim, Count: Dim> SlideAxis<A, Size, Stride> for S
where
    Operand<Stride>: CountWindows<S::Extent, Size, Count = Count>,
{
    type WindowedShape = <S::With<<S::Extent as Dim>::Resized<Count>> as Shape>::Appended<Size>;
}

/// The number of windows of `Size` on an axis of extent `Len`, for the step `Self`.
pub trait CountWindows<Len, Size> {
    type Count;
}
impl<Len, Size> CountWindows<Len, Size> for Dyn {
    type Count = Dyn;
}
impl<Len, Size, const STEP: usize, LastStart, StartCount, Count> CountWindows<Len, Size>
    for Const<STEP>
where
    Len: Compute<Subtraction, Size, Output = LastStart>,
    LastStart: Compute<Addition, Const<1>, Output = StartCount>,
    StartCount: Compute<CeilingDivision, Self, Output = Count>,
{
    type Count = Count;
}

/// Shapes over whose last axes a window of shape `W` can slide.
#[diagnostic::on_unimplemented(
    message = "a window of shape `{W}` cannot slide over shape `{Self}`",
    label = "matched from the last axis, the window must have no more axes and no larger extents",
    note = "for an extent that is generic or above 4096, call `sliding_windows_axis` with a `usize` step"
)]
pub trait SlideWindow<W>: Shape + SealedOver<W> {
    /// The shape of the view.
    type WindowedShape: Shape;
}

#[diagnostic::do_not_recommend]
impl<W: Sealed> SlideWindow<W> for DynRank {
    type WindowedShape = Self;
}

#[diagnostic::do_not_recommend]
impl<S: Shape + AxisCons, W: Shape, Sizes, Positions, WindowedShape: Shape> SlideWindow<W> for S
where
    W::Reversed: AxisCons<Cons = Sizes>,
    Sizes: SlideOver<S, Positions = Positions> + AppendTo<Positions, Appended = WindowedShape>,
{
    type WindowedShape = WindowedShape;
}

/// A type-level list of window extents in reverse order, applied to the last axes of the shape `S`.
pub trait SlideOver<S> {
    /// The shape of the window's positions.
    type Positions;
}
impl<S> SlideOver<S> for () {
    type Positions = S;
}
impl<S: Shape, Size, Rest, LeadingShape: Shape, Count: Dim> SlideOver<S> for (Size, Rest)
where
    S: HasAxis<Axis<0>>,
    Rest: SlideOver<S::WithoutLast, Positions = LeadingShape>,
    Const<1>: CountWindows<S::LastExtent, Size, Count = Count>,
{
    type Positions = LeadingShape::Appended<<S::LastExtent as Dim>::Resized<Count>>;
}

/// A type-level list of extents in reverse order, which is appended to the shape `S`.
pub trait AppendTo<S> {
    type Appended;
}
impl<S> AppendTo<S> for () {
    type Appended = S;
}
impl<S, Size: Dim, Rest: AppendTo<S, Appended = LeadingShape>, LeadingShape: Shape> AppendTo<S>
    for (Size, Rest)
{
    type Appended = LeadingShape::Appended<Size>;
}
