//! Marker types for a tensor's layout and for the placement of its results.
//!
//! They refer to each other through [`Flag`], so they share a file.

use crate::limits::{MAX_STATIC_RANK, UNKNOWN_STRIDE};
use crate::sealed::{Plain, Sealed};

/// A boolean in the type system.
pub trait Flag: Sealed + Sized + 'static {
    const SET: bool;
    type Or<F: Flag>: Flag;
    type If<Then, Else>;
    /// `X` if the flag is set, and `()` otherwise.
    type Optional<X: Plain>: Plain;
    /// [`Strided`] if set, and `L` otherwise.
    type Erased<L: Layout>: Layout;
    /// The placement that selects the heap for a shape whose `Runtime` flag is `Self`.
    type Heap: Placement<For<Self> = Self::Heap>;

    fn store_if_set<X: Plain>(make_value: impl FnOnce() -> X) -> Self::Optional<X>;
    fn get_stored<X: Plain>(stored: &Self::Optional<X>) -> Option<&X>;
}

pub enum Yes {}
pub enum No {}

impl Sealed for Yes {}
impl Flag for Yes {
    const SET: bool = true;
    type Or<F: Flag> = Yes;
    type If<Then, Else> = Then;
    type Optional<X: Plain> = X;
    type Erased<L: Layout> = Strided;
    type Heap = Auto;

    #[inline(always)]
    fn store_if_set<X: Plain>(make_value: impl FnOnce() -> X) -> X {
        make_value()
    }
    #[inline(always)]
    fn get_stored<X: Plain>(stored: &X) -> Option<&X> {
        Some(stored)
    }
}

impl Sealed for No {}
impl Flag for No {
    const SET: bool = false;
    type Or<F: Flag> = F;
    type If<Then, Else> = Else;
    type Optional<X: Plain> = ();
    type Erased<L: Layout> = L;
    type Heap = OnHeap;

    #[inline(always)]
    fn store_if_set<X: Plain>(_: impl FnOnce() -> X) {}
    #[inline(always)]
    fn get_stored<X: Plain>(_: &()) -> Option<&X> {
        None
    }
}

/// A memory order chosen at run time. As types, the orders are [`RowMajor`] and [`ColMajor`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Order {
    /// The last axis varies fastest, as in C.
    #[default]
    RowMajor,
    /// The first axis varies fastest, as in Fortran.
    ColMajor,
}

/// The compile-time description of a layout's strides.
#[derive(Clone, Copy)]
pub enum Pattern {
    /// The strides are computed from the extents.
    Dense(Order),
    /// Each stride is a constant, or `UNKNOWN_STRIDE` if it is stored in the tensor.
    Known([isize; MAX_STATIC_RANK]),
}

/// Determines a tensor's strides: [`RowMajor`], [`ColMajor`], [`Strided`], or the result of a view transform,
/// whose strides are constants where possible.
///
/// Code that accepts any layout takes `L: Layout`, or an [`AsView`](crate::AsView).
pub trait Layout: Sealed {
    #[doc(hidden)]
    const PATTERN: Pattern;
    /// Set if the tensor stores its strides. Otherwise `PATTERN` determines all of them.
    #[doc(hidden)]
    type Stored: Flag;
    /// The layout itself if it is a memory order, and [`RowMajor`] otherwise.
    #[doc(hidden)]
    type Order: MemoryOrder;
    #[doc(hidden)]
    type Select<IfRowMajor: Layout, IfColMajor: Layout, Otherwise: Layout>: Layout;
}

/// A layout with no gaps, [`RowMajor`] or [`ColMajor`]. Owned tensors have one.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a memory order",
    label = "needs `RowMajor` or `ColMajor`"
)]
pub trait MemoryOrder: Layout<Order = Self> + Plain + Default + Into<Order> {
    /// The order as a value.
    const ORDER: Order;
}

/// The order in which the last axis varies fastest, as in C. It is the default.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct RowMajor;

/// The order in which the first axis varies fastest, as in Fortran.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct ColMajor;

/// The layout whose strides are all runtime values. Any view converts to it with
/// [`into_strided`](crate::Transform::into_strided).
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Strided;

macro_rules! impl_memory_order {
    ($order:ident, $selected:ident) => {
        impl Sealed for $order {}
        impl Layout for $order {
            const PATTERN: Pattern = Pattern::Dense(Order::$order);
            type Stored = No;
            type Order = Self;
            type Select<IfRowMajor: Layout, IfColMajor: Layout, Otherwise: Layout> = $selected;
        }
        impl MemoryOrder for $order {
            const ORDER: Order = Order::$order;
        }
        impl From<$order> for Order {
            fn from(_: $order) -> Self {
                Self::$order
            }
        }
    };
}
impl_memory_order!(RowMajor, IfRowMajor);
impl_memory_order!(ColMajor, IfColMajor);

impl Sealed for Strided {}
impl Layout for Strided {
    const PATTERN: Pattern = Pattern::Known([UNKNOWN_STRIDE; MAX_STATIC_RANK]);
    type Stored = Yes;
    type Order = RowMajor;
    type Select<IfRowMajor: Layout, IfColMajor: Layout, Otherwise: Layout> = Otherwise;
}

/// Where a tensor's statically shaped results are stored: [`Auto`] or [`OnHeap`].
pub trait Placement: Sealed + 'static {
    #[doc(hidden)]
    type Forced: Flag;
    /// [`OnHeap`] if `Self` or `P` is `OnHeap`.
    #[doc(hidden)]
    type Or<P: Placement>: Placement;
    /// The placement of a result. If `Runtime` is set, the result is always on the heap, and this type is
    /// `Auto`.
    #[doc(hidden)]
    type For<Runtime: Flag>: Placement;
}

/// Results are inline if their shape is static, and on the heap otherwise.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Auto;

/// Results are on the heap, whatever their shape.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct OnHeap;

impl Sealed for Auto {}
impl Placement for Auto {
    type Forced = No;
    type Or<P: Placement> = P;
    type For<Runtime: Flag> = Auto;
}

impl Sealed for OnHeap {}
impl Placement for OnHeap {
    type Forced = Yes;
    type Or<P: Placement> = OnHeap;
    type For<Runtime: Flag> = Runtime::Heap;
}
