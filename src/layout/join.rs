//! Maps a list of parts to regions of a whole tensor, for concatenation, stacking and flattening.
//!
//! Unsafe code relies on this invariant: the regions of parts that pass [`JoinMode::check_part`] and
//! [`JoinMode::check_total`] cover each index of the whole tensor exactly once.

use core::marker::PhantomData;

use super::dense::fill_dense_strides;
use super::geometry::scale_stride;
use super::mapping::Mapping;
use crate::error::Arg::{List, Number};
use crate::error::{Error, bail, const_try};
use crate::limits::{MAX_STATIC_RANK, UNKNOWN, UNKNOWN_STRIDE};
use crate::marker::{Flag, Layout, MemoryOrder, No, Order, Pattern, RowMajor, Yes};
use crate::sealed::Sealed;
use crate::shape::checks::{check_axis, contains, count, is_unknown};
use crate::shape::join::{ShapeList, known_dims};
use crate::shape::name::check_same_name;
use crate::shape::{AxisArg, Dim, PerAxis, Shape, known_axis, resolve_axis_index};

/// How the parts are arranged in the whole tensor.
#[derive(Clone, Copy)]
pub enum JoinMode {
    /// Each part occupies a range of the given axis.
    ConcatAxis(usize),
    /// Each part occupies one index of the given axis, which the part itself does not have.
    StackAxis(usize),
    /// Each part occupies a range of a vector, in the given order. `None` is an order unknown at compile
    /// time.
    Flat(Option<Order>),
}

impl JoinMode {
    /// Returns the axis of the whole tensor along which the parts are joined.
    #[inline(always)]
    pub(crate) const fn axis(self) -> usize {
        match self {
            Self::ConcatAxis(axis) | Self::StackAxis(axis) => axis,
            Self::Flat(_) => 0,
        }
    }

    #[inline]
    pub(crate) const fn check_whole(self, whole: &[usize]) -> Result<(), Error> {
        if matches!(self, Self::Flat(_)) && whole.len() != 1 {
            bail!(ShapeMismatch, "shape {} is not a vector", List(whole));
        }
        check_axis(whole, self.axis())
    }

    /// Returns the number of indices that a part with the extents `part` occupies on the join axis.
    #[inline(always)]
    pub(crate) fn joined_extent(self, part: &[usize]) -> usize {
        match self {
            Self::ConcatAxis(axis) => part.get(axis).copied().unwrap_or(0),
            Self::StackAxis(_) => 1,
            Self::Flat(_) => count(part),
        }
    }

    /// Checks `part` against `whole` and returns its [`Self::joined_extent`]. `whole` must have passed
    /// [`Self::check_whole`].
    #[inline]
    pub(crate) const fn check_part<const PARTIAL: bool>(
        self,
        whole: &[usize],
        part_index: usize,
        part: &[usize],
    ) -> Result<usize, Error> {
        match self {
            Self::ConcatAxis(axis) if extents_match::<PARTIAL>(whole, part, axis, 0) => {
                Ok(part[axis])
            }
            Self::ConcatAxis(axis) => bail!(
                ShapeMismatch,
                "part {} has shape {}, which must equal shape {} apart from axis {}",
                Number(part_index),
                List(part),
                List(whole),
                Number(axis)
            ),
            Self::StackAxis(axis) if extents_match::<PARTIAL>(whole, part, axis, 1) => Ok(1),
            Self::StackAxis(axis) => bail!(
                ShapeMismatch,
                "part {} has shape {}, which must equal shape {} without axis {}",
                Number(part_index),
                List(part),
                List(whole),
                Number(axis)
            ),
            Self::Flat(_) if PARTIAL && contains(part, UNKNOWN) => Ok(UNKNOWN),
            Self::Flat(_) => Ok(count(part)),
        }
    }

    #[inline]
    pub(crate) const fn check_total(self, whole: &[usize], total: usize) -> Result<(), Error> {
        if total == whole[self.axis()] {
            return Ok(());
        }
        bail!(
            LengthMismatch,
            "the extents of the parts sum to {} on axis {}, but shape {} has extent {}",
            Number(total),
            Number(self.axis()),
            List(whole),
            Number(whole[self.axis()])
        )
    }

    /// Fills `strides` with the strides of a part's region. `whole` holds the strides of the whole tensor,
    /// and `part` the extents of the part.
    #[inline(always)]
    const fn fill_region_strides<const PARTIAL: bool>(
        self,
        whole: &[isize],
        part: &[usize],
        strides: &mut [isize],
    ) {
        if let Self::Flat(Some(order)) = self {
            fill_dense_strides::<PARTIAL>(order, part, strides);
        }
        let mut axis = 0;
        while axis < part.len() && axis < strides.len() {
            let whole_axis = match self {
                Self::StackAxis(new_axis) if axis >= new_axis => axis + 1,
                Self::ConcatAxis(_) | Self::StackAxis(_) => axis,
                Self::Flat(_) => 0,
            };
            if whole_axis < whole.len() {
                strides[axis] = match self {
                    Self::Flat(_) => scale_stride::<PARTIAL>(strides[axis], whole[whole_axis]),
                    _ => whole[whole_axis],
                };
            }
            axis += 1;
        }
    }
}

/// Returns true if `part` and `whole` have equal extents except on `axis`. `missing_axes` is 1 if `part`
/// omits `axis`, and 0 otherwise.
#[inline(always)]
const fn extents_match<const PARTIAL: bool>(
    whole: &[usize],
    part: &[usize],
    axis: usize,
    missing_axes: usize,
) -> bool {
    let mut is_match = part.len() + missing_axes == whole.len();
    let mut whole_axis = 0;
    while is_match && whole_axis < whole.len() {
        if whole_axis != axis {
            let part_extent = part[if whole_axis > axis {
                whole_axis - missing_axes
            } else {
                whole_axis
            }];
            is_match = part_extent == whole[whole_axis]
                || is_unknown::<PARTIAL>(part_extent)
                || is_unknown::<PARTIAL>(whole[whole_axis]);
        }
        whole_axis += 1;
    }
    is_match
}

#[inline]
pub(crate) const fn check_not_empty(part_count: usize) -> Result<(), Error> {
    if part_count == 0 {
        bail!(
            InvalidArgument,
            "the list of parts is empty; expected at least one part"
        );
    }
    Ok(())
}

/// Checks the part shapes `Shapes` against the whole shape `W`, using only compile-time information.
pub(crate) const fn check_join_types<W: Shape, X: Join, Shapes: ShapeList + ?Sized>()
-> Result<(), Error> {
    const_try!(check_not_empty(Shapes::REPEATS));
    // A count of `usize::MAX` empty parts equals `UNKNOWN`, so the total would never be checked.
    if let Some(UNKNOWN) = Shapes::Count::SIZE {
        bail!(Overflow, "an array of usize::MAX parts is too long");
    }
    let Some(whole) = known_dims::<W>() else {
        return Ok(());
    };
    const_try!(X::MODE.check_whole(whole));
    const_try!(check_part_names::<W, X, Shapes>());
    let (mut total, mut known) = (0usize, Shapes::REPEATS != UNKNOWN);
    let mut part_index = 0;
    while part_index < Shapes::KNOWN.len() {
        let part_extent = match Shapes::KNOWN[part_index] {
            Some(part) => const_try!(X::MODE.check_part::<true>(whole, part_index, part)),
            None => UNKNOWN,
        };
        known &= part_extent != UNKNOWN;
        total = total.saturating_add(part_extent.saturating_mul(Shapes::REPEATS));
        part_index += 1;
    }
    if known && whole[X::MODE.axis()] != UNKNOWN {
        return X::MODE.check_total(whole, total);
    }
    Ok(())
}

/// Returns an error if an axis name of a part differs from the name of the corresponding axis of `W`.
pub(crate) const fn check_part_names<W: Shape, X: Join, Shapes: ShapeList + ?Sized>()
-> Result<(), Error> {
    let mut part_index = 0;
    while part_index < Shapes::NAMES.len() {
        let (part, mut axis) = (Shapes::NAMES[part_index], 0);
        while axis < part.len() {
            let whole_axis = match X::MODE {
                JoinMode::StackAxis(new_axis) if axis >= new_axis => axis + 1,
                JoinMode::ConcatAxis(_) | JoinMode::StackAxis(_) => axis,
                JoinMode::Flat(_) => return Ok(()),
            };
            if whole_axis < W::NAMES.len() {
                const_try!(check_same_name(
                    W::NAMES[whole_axis],
                    part[axis],
                    whole_axis
                ));
            }
            axis += 1;
        }
        part_index += 1;
    }
    Ok(())
}

/// A [`JoinMode`] whose compile-time arguments are encoded in the type.
pub trait Join: Copy {
    const MODE: JoinMode;
    /// Set if `MODE` contains an unknown axis or order.
    type Runtime: Flag;
    fn mode(self) -> JoinMode;
}

type RuntimeRank<W> = <<W as Shape>::RuntimeRank as Flag>::Optional<usize>;

macro_rules! define_axis_joins {
    ($($name:ident),+) => {$(
        /// The join axis `A` of shape `W`. It also stores the rank if `W` has a dynamic rank.
        #[derive(Clone, Copy)]
        pub struct $name<W: Shape, A>(A, RuntimeRank<W>);

        impl<W: Shape, A> $name<W, A> {
            #[inline(always)]
            pub(crate) fn new(axis: A, rank: impl FnOnce() -> usize) -> Self {
                Self(axis, W::RuntimeRank::store_if_set(rank))
            }
        }

        impl<W: Shape, A: AxisArg> Join for $name<W, A> {
            const MODE: JoinMode = JoinMode::$name(known_axis::<W, A>());
            type Runtime = A::Runtime;
            #[inline(always)]
            fn mode(self) -> JoinMode {
                let rank = W::RuntimeRank::get_stored(&self.1).map_or(W::KNOWN.len(), |rank| *rank);
                JoinMode::$name(resolve_axis_index::<W, A>(self.0, rank))
            }
        }
    )+};
}
define_axis_joins!(ConcatAxis, StackAxis);

#[derive(Clone, Copy)]
pub struct Flat<O>(pub(crate) O);
impl<O: OrderArg> Join for Flat<O> {
    const MODE: JoinMode = JoinMode::Flat(O::KNOWN);
    type Runtime = O::Runtime;
    #[inline(always)]
    fn mode(self) -> JoinMode {
        JoinMode::Flat(Some(self.0.into()))
    }
}

/// Names an order: [`RowMajor`], [`ColMajor`](crate::ColMajor), or an [`Order`] chosen at run time.
#[diagnostic::on_unimplemented(
    message = "`{Self}` does not name an order",
    label = "needs `RowMajor`, `ColMajor` or an `Order`"
)]
pub trait OrderArg: Sealed + Copy + Into<Order> {
    #[doc(hidden)]
    const KNOWN: Option<Order>;
    #[doc(hidden)]
    type Runtime: Flag;
}

#[diagnostic::do_not_recommend]
impl<O: MemoryOrder> OrderArg for O {
    const KNOWN: Option<Order> = Some(O::ORDER);
    type Runtime = No;
}

impl Sealed for Order {}
impl OrderArg for Order {
    const KNOWN: Option<Order> = None;
    type Runtime = Yes;
}

/// The layout of the region that a part of shape `S` occupies in a tensor of shape `W` and layout `L`.
pub struct Region<W, L, X, S>(PhantomData<(W, L, X, S)>);

impl<W, L, X, S> Sealed for Region<W, L, X, S> {}
impl<W: Shape, L: Layout, X: Join, S: Shape> Layout for Region<W, L, X, S> {
    const PATTERN: Pattern = {
        let mut strides = [UNKNOWN_STRIDE; MAX_STATIC_RANK];
        if W::RANK.is_some() && !X::Runtime::SET {
            X::MODE.fill_region_strides::<true>(
                &Mapping::<W, L>::KNOWN_STRIDES,
                S::KNOWN,
                &mut strides,
            );
        }
        Pattern::Known(strides)
    };
    type Stored =
        <<<W::Runtime as Flag>::Or<L::Stored> as Flag>::Or<X::Runtime> as Flag>::Or<S::Runtime>;
    type Order = RowMajor;
    type Select<IfRowMajor: Layout, IfColMajor: Layout, Otherwise: Layout> = Otherwise;
}

impl<W: Shape, L: Layout> Mapping<W, L> {
    /// Returns the mapping of a part's region. `shape` must have passed [`JoinMode::check_part`].
    #[inline(always)]
    pub(crate) fn region<X: Join, S: Shape>(
        &self,
        join: X,
        shape: &S,
    ) -> Mapping<S, Region<W, L, X, S>> {
        Mapping::new(*shape, || {
            shape.with_dims(|part| {
                let mut strides = S::Strides::zeroed(part.len());
                self.with_axes(|_, whole| {
                    join.mode()
                        .fill_region_strides::<false>(whole, part, strides.as_mut())
                });
                strides
            })
        })
    }

    /// Returns the extent and the stride of `axis`, or `(0, 0)` if `axis` does not exist.
    #[inline(always)]
    pub(crate) fn extent_and_stride(&self, axis: usize) -> (usize, isize) {
        self.with_axes(|dims, strides| match (dims.get(axis), strides.get(axis)) {
            (Some(&extent), Some(&stride)) => (extent, stride),
            _ => (0, 0),
        })
    }
}
