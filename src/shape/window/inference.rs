//! Type-level inference of the output shapes of convolution and pooling.
//!
//! As in `resize`, each impl takes its results as parameters, so that a failure shows the trait's message.

use super::arguments::{Margins, PaddingArg, Same, SizesArg, Valid, WindowArg};
use crate::sealed::{Sealed, SealedOver};
use crate::shape::arithmetic::{
    Addition, CeilingDivision, Compute, ExactDivision, Multiplication, Subtraction,
};
use crate::shape::{Const, Dim, Dyn, DynRank, MatchDim, Shape, Unit};

/// Shapes that a kernel of shape `K` convolves along one axis, with the window `W`.
#[diagnostic::on_unimplemented(
    message = "shape `{Self}` cannot be convolved by a kernel of shape `{K}` with `{W}`",
    label = "needs `[length, channels]` after an optional batch, and a kernel `[outputs, length, channels / groups]`",
    note = "the kernel must fit the padded input, the stride be above 0, and the groups divide the channels and the outputs",
    note = "for an extent that is generic or above 4096, give the stride as a `usize`, or name the result with the `_into` form"
)]
pub trait Convolve1d<K, W>: Shape + SealedOver<K> + SealedOverWindow<W> {
    /// The shape of the result.
    type Output: Shape;
}

/// Shapes that a kernel of shape `K` convolves along two axes, with the window `W`.
#[diagnostic::on_unimplemented(
    message = "shape `{Self}` cannot be convolved by a kernel of shape `{K}` with `{W}`",
    label = "needs `[height, width, channels]` after an optional batch, and a kernel `[outputs, height, width, channels / groups]`",
    note = "the kernel must fit the padded input, the stride be above 0, and the groups divide the channels and the outputs",
    note = "for an extent that is generic or above 4096, give the stride as a `usize`, or name the result with the `_into` form"
)]
pub trait Convolve2d<K, W>: Shape + SealedOver<K> + SealedOverWindow<W> {
    /// The shape of the result.
    type Output: Shape;
}

/// Shapes that can be pooled along one axis, over `Size` positions, with the window `W`.
#[diagnostic::on_unimplemented(
    message = "shape `{Self}` cannot be pooled over `{Size}` with `{W}`",
    label = "needs `[length, channels]` after an optional batch, a size that fits the padded input, and a stride above 0",
    note = "for an extent that is generic or above 4096, give the stride as a `usize`, or name the result with the `_into` form"
)]
pub trait Pool1d<Size: SizesArg, W>: Shape + SealedOverWindow<W> {
    /// The shape of the result.
    type Output: Shape;
}

/// Shapes that can be pooled along two axes, over `Size` positions, with the window `W`.
#[diagnostic::on_unimplemented(
    message = "shape `{Self}` cannot be pooled over `{Size}` with `{W}`",
    label = "needs `[height, width, channels]` after an optional batch, a size that fits the padded input, and a stride above 0",
    note = "for an extent that is generic or above 4096, give the stride as a `usize`, or name the result with the `_into` form"
)]
pub trait Pool2d<Size: SizesArg, W>: Shape + SealedOverWindow<W> {
    /// The shape of the result.
    type Output: Shape;
}

/// Seals a rule over its window, as `SealedOver` does over a shape.
pub trait SealedOverWindow<W> {}
#[diagnostic::do_not_recommend]
impl<S, W: WindowArg> SealedOverWindow<W> for S {}

#[diagnostic::do_not_recommend]
impl<S: Signal, K: Sealed, W: WindowArg, O: Dim, Z, I, Length: Dim> Convolve1d<K, W> for S
where
    K: Kernel1d<Extents = (O, Z, I)>,
    W::Groups: Groups<S::Channels, O, I>,
    W: OutputWidth<S::Length, Z, Count = Length>,
{
    type Output = S::With<Length, O>;
}

#[diagnostic::do_not_recommend]
impl<S: Image, K: Sealed, W: WindowArg, O: Dim, Y, Z, I, Height: Dim, Width: Dim> Convolve2d<K, W>
    for S
where
    K: Kernel2d<Extents = (O, Y, Z, I)>,
    W::Groups: Groups<S::Channels, O, I>,
    W: OutputHeight<S::Height, Y, Count = Height> + OutputWidth<S::Width, Z, Count = Width>,
{
    type Output = S::With<Height, Width, O>;
}

#[diagnostic::do_not_recommend]
impl<S: Signal, Z: SizesArg, W: WindowArg, Length: Dim> Pool1d<Z, W> for S
where
    W: OutputWidth<S::Length, Z::Width, Count = Length>,
{
    type Output = S::With<Length, S::Channels>;
}

#[diagnostic::do_not_recommend]
impl<S: Image, Z: SizesArg, W: WindowArg, Height: Dim, Width: Dim> Pool2d<Z, W> for S
where
    W: OutputHeight<S::Height, Z::Height, Count = Height>
        + OutputWidth<S::Width, Z::Width, Count = Width>,
{
    type Output = S::With<Height, Width, S::Channels>;
}

/// `[length, channels]`, after an optional batch.
pub trait Signal: Shape {
    type Length: Dim;
    type Channels: Dim;
    type With<Length: Dim, Channels: Dim>: Shape;
}
impl<L: Dim, C: Dim> Signal for (L, C) {
    type Length = L;
    type Channels = C;
    type With<M: Dim, O: Dim> = (L::Resized<M>, O);
}
impl<B: Dim, L: Dim, C: Dim> Signal for (B, L, C) {
    type Length = L;
    type Channels = C;
    type With<M: Dim, O: Dim> = (B, L::Resized<M>, O);
}
impl Signal for DynRank {
    type Length = Dyn;
    type Channels = Dyn;
    type With<M: Dim, O: Dim> = Self;
}

/// `[height, width, channels]`, after an optional batch.
pub trait Image: Shape {
    type Height: Dim;
    type Width: Dim;
    type Channels: Dim;
    type With<Height: Dim, Width: Dim, Channels: Dim>: Shape;
}
impl<H: Dim, W: Dim, C: Dim> Image for (H, W, C) {
    type Height = H;
    type Width = W;
    type Channels = C;
    type With<Y: Dim, X: Dim, O: Dim> = (H::Resized<Y>, W::Resized<X>, O);
}
impl<B: Dim, H: Dim, W: Dim, C: Dim> Image for (B, H, W, C) {
    type Height = H;
    type Width = W;
    type Channels = C;
    type With<Y: Dim, X: Dim, O: Dim> = (B, H::Resized<Y>, W::Resized<X>, O);
}
impl Image for DynRank {
    type Height = Dyn;
    type Width = Dyn;
    type Channels = Dyn;
    type With<Y: Dim, X: Dim, O: Dim> = Self;
}

/// Shapes that have, or may have, three axes.
pub trait Kernel1d {
    type Extents;
}
impl<O, L, I> Kernel1d for (O, L, I) {
    type Extents = Self;
}
impl Kernel1d for DynRank {
    type Extents = (Dyn, Dyn, Dyn);
}

/// Shapes that have, or may have, four axes.
pub trait Kernel2d {
    type Extents;
}
impl<O, H, W, I> Kernel2d for (O, H, W, I) {
    type Extents = Self;
}
impl Kernel2d for DynRank {
    type Extents = (Dyn, Dyn, Dyn, Dyn);
}

/// Implemented by a group count that divides `Channels` and `Outputs`, with `Inputs` channels per group.
pub trait Groups<Channels, Outputs, Inputs> {}
impl<C: MatchDim<I>, O, I> Groups<C, O, I> for Unit {}
impl<C, O, I> Groups<C, O, I> for Dyn {}
impl<C, O, I, const N: usize> Groups<C, O, I> for Const<N>
where
    C: Compute<ExactDivision, Self, Output: MatchDim<I>>,
    O: Compute<ExactDivision, Self>,
{
}

/// The number of positions of a window of `Size` on a height of `Len`.
pub trait OutputHeight<Len, Size> {
    type Count;
}
impl<W: WindowArg, Len, Size, Padding, Dilation, Stride, Count> OutputHeight<Len, Size> for W
where
    W::Padding: PaddingArg<Height = Padding>,
    W::Dilation: SizesArg<Height = Dilation>,
    W::Stride: SizesArg<Height = Stride>,
    Stride: StridedCount<Padding, Len, Size, Dilation, Count = Count>,
{
    type Count = Count;
}

/// As [`OutputHeight`], for a width of `Len`.
pub trait OutputWidth<Len, Size> {
    type Count;
}
impl<W: WindowArg, Len, Size, Padding, Dilation, Stride, Count> OutputWidth<Len, Size> for W
where
    W::Padding: PaddingArg<Width = Padding>,
    W::Dilation: SizesArg<Width = Dilation>,
    W::Stride: SizesArg<Width = Stride>,
    Stride: StridedCount<Padding, Len, Size, Dilation, Count = Count>,
{
    type Count = Count;
}

/// The number of window positions for the stride `Self`. A runtime stride puts no bounds on the extents.
pub trait StridedCount<Padding, Len, Size, Dilation> {
    type Count;
}
impl<P, Len, Size, Dilation> StridedCount<P, Len, Size, Dilation> for Dyn {
    type Count = Dyn;
}
impl<P: PositionCount<Len, Size, Dilation, Count = Count>, Len, Size, Dilation, Count>
    StridedCount<P, Len, Size, Dilation> for Unit
{
    type Count = Count;
}
impl<P, Len, Size, Dilation, UnstridedCount, Count, const N: usize>
    StridedCount<P, Len, Size, Dilation> for Const<N>
where
    P: PositionCount<Len, Size, Dilation, Count = UnstridedCount>,
    UnstridedCount: Compute<CeilingDivision, Self, Output = Count>,
{
    type Count = Count;
}

/// The number of window positions at a stride of 1, for the padding `Self`.
pub trait PositionCount<Len, Size, Dilation> {
    type Count;
}
impl<Len: Dim, Size, Dilation> PositionCount<Len, Size, Dilation> for Same {
    type Count = Len::Unnamed;
}
impl<Len, Size, Dilation, LastTap, Span, Last, LastStart, Count> PositionCount<Len, Size, Dilation>
    for Valid
where
    Size: Compute<Subtraction, Unit, Output = LastTap>,
    LastTap: Compute<Multiplication, Dilation, Output = Span>,
    Len: Compute<Subtraction, Unit, Output = Last>,
    Last: Compute<Subtraction, Span, Output = LastStart>,
    LastStart: Compute<Addition, Unit, Output = Count>,
{
    type Count = Count;
}
impl<Len, Size, Dilation, Before, After, Margin, Padded, Count> PositionCount<Len, Size, Dilation>
    for Margins<Before, After>
where
    Before: Compute<Addition, After, Output = Margin>,
    Len: Compute<Addition, Margin, Output = Padded>,
    Valid: PositionCount<Padded, Size, Dilation, Count = Count>,
{
    type Count = Count;
}
