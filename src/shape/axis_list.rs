//! Arguments that select several axes.

use core::marker::PhantomData;

use super::axis::{AxisArg, check_lookup, get_static_position};
use super::axis_vec::AxisVec;
use super::definition::Shape;
use super::lookup::Lookup;
use crate::error::Arg::Name;
use crate::error::{Error, bail, const_try, require};
use crate::limits::MAX_STATIC_RANK;
use crate::marker::{Flag, No, Yes};
use crate::sealed::Sealed;

/// A list of axes that the compiler knows, made by [`axes!`](crate::axes). `List` is a tuple of
/// [`AxisArg`] types.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Axes<List>(PhantomData<List>);

impl<List> Axes<List> {
    #[doc(hidden)]
    pub const NEW: Self = Self(PhantomData);
}

/// Names several axes: [`axes!`](crate::axes), or for a [`DynRank`](crate::DynRank) tensor also an array, a slice
/// or a `Vec` of `usize`.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a list of axes",
    label = "write `axes![2, 0, 1]`, or a slice of `usize` for a `DynRank` tensor"
)]
pub trait AxisList: Sealed {
    /// Empty if `Runtime` is set.
    #[doc(hidden)]
    const LOOKUPS: &'static [Lookup];
    #[doc(hidden)]
    type Runtime: Flag;
    /// Returns the axis indices. [`Last`](crate::Last) and names depend on the shape, so their entries are
    /// `usize::MAX`.
    fn positions(&self) -> &[usize];
}

impl<List> Sealed for Axes<List> {}

macro_rules! impl_runtime_axis_lists {
    ($([$($generics:tt)*] $list:ty),+) => {$(
        #[diagnostic::do_not_recommend]
        impl<$($generics)*> AxisList for $list {
            const LOOKUPS: &'static [Lookup] = &[];
            type Runtime = Yes;
            #[inline(always)]
            fn positions(&self) -> &[usize] {
                self
            }
        }
    )+};
}
impl_runtime_axis_lists!([] [usize], [const N: usize] [usize; N], [] AxisVec<usize>);
#[cfg(feature = "alloc")]
impl_runtime_axis_lists!([] alloc::vec::Vec<usize>);

#[diagnostic::do_not_recommend]
impl<List: AxisList + ?Sized> AxisList for &List {
    const LOOKUPS: &'static [Lookup] = List::LOOKUPS;
    type Runtime = List::Runtime;
    #[inline(always)]
    fn positions(&self) -> &[usize] {
        List::positions(self)
    }
}

rankwise_macros::axis_list_impls!();

/// The indices of the axes `P` in a shape of type `S`.
pub(crate) struct Positions<S, P: ?Sized>(PhantomData<S>, PhantomData<P>);

impl<S: Shape, P: AxisList + ?Sized> Positions<S, P> {
    const PADDED: &'static [usize; MAX_STATIC_RANK] = &{
        let (mut numbers, mut index) = ([0; MAX_STATIC_RANK], 0);
        while index < P::LOOKUPS.len() {
            numbers[index] = get_static_position::<S>(P::LOOKUPS[index]);
            index += 1;
        }
        numbers
    };

    /// The static axis indices. The slice is empty if `P` is a runtime list.
    pub(crate) const KNOWN: &'static [usize] = Self::PADDED.split_at(P::LOOKUPS.len()).0;

    #[inline(always)]
    pub(crate) fn resolve(list: &P) -> &[usize] {
        const { require(Self::check_lookups()) };
        if const { P::Runtime::SET } {
            list.positions()
        } else {
            Self::KNOWN
        }
    }

    const fn check_lookups() -> Result<(), Error> {
        let mut index = 0;
        while index < P::LOOKUPS.len() {
            const_try!(check_lookup::<S>(P::LOOKUPS[index]));
            if S::RANK.is_none() && matches!(P::LOOKUPS[index], Lookup::Last) {
                bail!(
                    InvalidAxis,
                    "`{}` in this list needs a static rank; give the axes as an array of `usize`",
                    Name("Last")
                );
            }
            index += 1;
        }
        Ok(())
    }
}
