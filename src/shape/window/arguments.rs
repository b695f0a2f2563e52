//! The argument types for padding, stride, dilation and groups.

use super::filter::{AxisPadding, Settings};
use crate::sealed::Sealed;
use crate::shape::{Const, Dim, ExtentArg, Unit};

/// A size for every axis of a window, or the pair `(height, width)`.
///
/// Each is `Const::<N>`, which keeps the result's extent static, or a `usize`.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a size or a pair of sizes",
    label = "write `Const::<3>`, a `usize`, or `(height, width)` with either"
)]
pub trait SizesArg: Sealed<Window<Valid>> + Copy {
    #[doc(hidden)]
    type Height: Dim;
    #[doc(hidden)]
    type Width: Dim;
    #[doc(hidden)]
    const IS_PAIR: bool;
    #[doc(hidden)]
    const SIZES: [usize; 2] = [Self::Height::KNOWN, Self::Width::KNOWN];
    #[doc(hidden)]
    fn sizes(self) -> [usize; 2];
}

impl<N: ExtentArg> Sealed<Window<Valid>> for N {}
#[diagnostic::do_not_recommend]
impl<N: ExtentArg> SizesArg for N {
    type Height = N::Extent;
    type Width = N::Extent;
    const IS_PAIR: bool = false;
    #[inline(always)]
    fn sizes(self) -> [usize; 2] {
        [self.to_size(); 2]
    }
}

impl<H, W> Sealed<Window<Valid>> for (H, W) {}
#[diagnostic::do_not_recommend]
impl<H: ExtentArg, W: ExtentArg> SizesArg for (H, W) {
    type Height = H::Extent;
    type Width = W::Extent;
    const IS_PAIR: bool = true;
    #[inline(always)]
    fn sizes(self) -> [usize; 2] {
        [self.0.to_size(), self.1.to_size()]
    }
}

/// No padding: the window stays inside the input.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Valid;

/// TensorFlow's padding: the result's extent is the input's extent divided by the stride, rounded up.
///
/// An odd amount of padding puts the extra position after the input. With a stride, that differs
/// from PyTorch's usual `padding = size / 2`, which is [`Padded`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Same;

/// Symmetric padding: `Padded(n)` pads both sides of every axis by `n`, and `Padded((height, width))` sets
/// each axis.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Padded<N>(pub N);

/// Padding that differs between the sides: `Margins(before, after)`.
///
/// Each is one size or a pair, so an image takes `Margins((top, left), (bottom, right))`. A causal
/// convolution of size 3 takes `Margins(2, 0)`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Margins<Before, After>(pub Before, pub After);

/// [`Valid`], [`Same`], [`Padded`] or [`Margins`], or a pair of those for `(height, width)`.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a padding",
    label = "write `Valid`, `Same`, `Padded(1)`, `Margins(0, 1)`, or a pair of those"
)]
pub trait PaddingArg: Sealed<Valid> + Copy {
    /// `Valid`, `Same`, or the `Margins` of two extents.
    #[doc(hidden)]
    type Height;
    #[doc(hidden)]
    type Width;
    #[doc(hidden)]
    const IS_PAIR: bool;
    #[doc(hidden)]
    const AXIS_PADDINGS: [AxisPadding; 2];
    #[doc(hidden)]
    #[inline(always)]
    fn axis_paddings(self) -> [AxisPadding; 2] {
        Self::AXIS_PADDINGS
    }
}

impl Sealed<Valid> for Valid {}
impl PaddingArg for Valid {
    type Height = Self;
    type Width = Self;
    const IS_PAIR: bool = false;
    const AXIS_PADDINGS: [AxisPadding; 2] = make_margins([0; 2], [0; 2]);
}

impl Sealed<Valid> for Same {}
impl PaddingArg for Same {
    type Height = Self;
    type Width = Self;
    const IS_PAIR: bool = false;
    const AXIS_PADDINGS: [AxisPadding; 2] = [AxisPadding::Same; 2];
}

impl<N> Sealed<Valid> for Padded<N> {}
impl<N: SizesArg> PaddingArg for Padded<N> {
    type Height = Margins<N::Height, N::Height>;
    type Width = Margins<N::Width, N::Width>;
    const IS_PAIR: bool = N::IS_PAIR;
    const AXIS_PADDINGS: [AxisPadding; 2] = make_margins(N::SIZES, N::SIZES);
    #[inline(always)]
    fn axis_paddings(self) -> [AxisPadding; 2] {
        make_margins(self.0.sizes(), self.0.sizes())
    }
}

impl<Before, After> Sealed<Valid> for Margins<Before, After> {}
impl<Before: SizesArg, After: SizesArg> PaddingArg for Margins<Before, After> {
    type Height = Margins<Before::Height, After::Height>;
    type Width = Margins<Before::Width, After::Width>;
    const IS_PAIR: bool = Before::IS_PAIR || After::IS_PAIR;
    const AXIS_PADDINGS: [AxisPadding; 2] = make_margins(Before::SIZES, After::SIZES);
    #[inline(always)]
    fn axis_paddings(self) -> [AxisPadding; 2] {
        make_margins(self.0.sizes(), self.1.sizes())
    }
}

impl<H, W> Sealed<Valid> for (H, W) {}
impl<H: PaddingArg, W: PaddingArg> PaddingArg for (H, W) {
    type Height = H::Height;
    type Width = W::Width;
    const IS_PAIR: bool = true;
    const AXIS_PADDINGS: [AxisPadding; 2] = {
        assert!(
            !H::IS_PAIR && !W::IS_PAIR,
            "expected each element of a `(height, width)` padding to describe one axis, found a nested pair"
        );
        [H::AXIS_PADDINGS[0], W::AXIS_PADDINGS[1]]
    };
    #[inline(always)]
    fn axis_paddings(self) -> [AxisPadding; 2] {
        [self.0.axis_paddings()[0], self.1.axis_paddings()[1]]
    }
}

#[inline(always)]
const fn make_margins(before: [usize; 2], after: [usize; 2]) -> [AxisPadding; 2] {
    [
        AxisPadding::Margins(before[0], after[0]),
        AxisPadding::Margins(before[1], after[1]),
    ]
}

/// A padding with a stride, a dilation and a group count, each of which defaults to 1.
///
/// Every padding type also has these three setters, so `Same.stride(2)` creates a `Window`. Only a pair of
/// paddings needs [`Window::new`].
///
/// ```
/// use rankwise::nn::{Padded, Same, Valid, Window};
/// use rankwise::prelude::*;
///
/// let halving: Window<Same, Const<2>> = Same.stride(Const::<2>);
/// let depthwise = Padded(1).groups(32);
/// let for_each_axis = Window::new((Same, Valid)).stride((1, 2)).dilation((2, 1));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Window<P, Stride = Unit, Dilation = Unit, Groups = Unit> {
    padding: P,
    stride: Stride,
    dilation: Dilation,
    groups: Groups,
}

impl<P: PaddingArg> Window<P> {
    /// Creates a window with `padding`, and a stride, dilation and group count of 1.
    #[inline(always)]
    pub const fn new(padding: P) -> Self {
        Self {
            padding,
            stride: Unit,
            dilation: Unit,
            groups: Unit,
        }
    }
}

impl<P: PaddingArg, S: SizesArg, D: SizesArg, G: ExtentArg> Window<P, S, D, G> {
    /// Sets the distance from one position of the window to the next.
    #[inline(always)]
    #[must_use]
    pub const fn stride<N: SizesArg>(self, stride: N) -> Window<P, N, D, G> {
        Window {
            padding: self.padding,
            stride,
            dilation: self.dilation,
            groups: self.groups,
        }
    }

    /// Sets the distance between the elements that one window reads.
    #[inline(always)]
    #[must_use]
    pub const fn dilation<N: SizesArg>(self, dilation: N) -> Window<P, S, N, G> {
        Window {
            padding: self.padding,
            stride: self.stride,
            dilation,
            groups: self.groups,
        }
    }

    /// Splits a convolution's input and output channels into `groups` groups, which are convolved
    /// independently.
    ///
    /// The kernel's last axis then has the inputs of one group. A group for each input channel
    /// makes the convolution depthwise.
    #[inline(always)]
    #[must_use]
    pub const fn groups<N: ExtentArg>(self, groups: N) -> Window<P, S, D, N> {
        Window {
            padding: self.padding,
            stride: self.stride,
            dilation: self.dilation,
            groups,
        }
    }
}

/// Defines the setters as inherent methods of each padding type, so that callers need not import a trait.
macro_rules! define_window_methods {
    ($([$($generics:tt)*] $padding:ty),+) => {$(
        impl<$($generics)*> $padding {
            /// Returns a window with this padding and the given [stride](Window::stride).
            #[inline(always)]
            #[must_use]
            pub const fn stride<N: SizesArg>(self, stride: N) -> Window<Self, N> {
                Window::new(self).stride(stride)
            }

            /// Returns a window with this padding and the given [dilation](Window::dilation).
            #[inline(always)]
            #[must_use]
            pub const fn dilation<N: SizesArg>(self, dilation: N) -> Window<Self, Unit, N> {
                Window::new(self).dilation(dilation)
            }

            /// Returns a window with this padding and the given [groups](Window::groups).
            #[inline(always)]
            #[must_use]
            pub const fn groups<N: ExtentArg>(self, groups: N) -> Window<Self, Unit, Unit, N> {
                Window::new(self).groups(groups)
            }
        }
    )+};
}
define_window_methods!([] Valid, [] Same, [A: SizesArg] Padded<A>, [A: SizesArg, B: SizesArg] Margins<A, B>);

/// A [`Window`], or a [padding](PaddingArg) alone.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a window",
    label = "start from `Valid`, `Same`, `Padded(1)` or `Margins(0, 1)`, and add `.stride(2)` if you need it"
)]
pub trait WindowArg: Sealed<Same> + Copy {
    #[doc(hidden)]
    type Padding: PaddingArg;
    #[doc(hidden)]
    type Stride: SizesArg;
    #[doc(hidden)]
    type Dilation: SizesArg;
    #[doc(hidden)]
    type Groups: Dim;
    /// The settings, with `UNKNOWN` for each runtime value.
    #[doc(hidden)]
    const SETTINGS: Settings = Settings {
        axis_paddings: Self::Padding::AXIS_PADDINGS,
        stride: Self::Stride::SIZES,
        dilation: Self::Dilation::SIZES,
        groups: Self::Groups::KNOWN,
        has_pair: Self::Padding::IS_PAIR || Self::Stride::IS_PAIR || Self::Dilation::IS_PAIR,
    };
    #[doc(hidden)]
    fn settings(self) -> Settings;
}

/// The window `W`, with its group count replaced by `GROUPS`.
pub(crate) type Grouped<W, const GROUPS: usize> = Window<
    <W as WindowArg>::Padding,
    <W as WindowArg>::Stride,
    <W as WindowArg>::Dilation,
    Const<GROUPS>,
>;

impl<P: PaddingArg> Sealed<Same> for P {}
#[diagnostic::do_not_recommend]
impl<P: PaddingArg> WindowArg for P {
    type Padding = P;
    type Stride = Unit;
    type Dilation = Unit;
    type Groups = Unit;
    #[inline(always)]
    fn settings(self) -> Settings {
        Window::new(self).settings()
    }
}

impl<P, S, D, G> Sealed<Same> for Window<P, S, D, G> {}
#[diagnostic::do_not_recommend]
impl<P: PaddingArg, S: SizesArg, D: SizesArg, G: ExtentArg> WindowArg for Window<P, S, D, G> {
    type Padding = P;
    type Stride = S;
    type Dilation = D;
    type Groups = G::Extent;
    #[inline(always)]
    fn settings(self) -> Settings {
        Settings {
            axis_paddings: self.padding.axis_paddings(),
            stride: self.stride.sizes(),
            dilation: self.dilation.sizes(),
            groups: self.groups.to_size(),
            has_pair: Self::SETTINGS.has_pair,
        }
    }
}
