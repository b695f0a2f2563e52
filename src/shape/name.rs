//! Axis names, and their compile-time comparison.
//!
//! A trait bound can require that two types are equal, but not that they differ. So each name carries a hash
//! of its path as a list of bits, and bounds compare those lists.

use core::marker::PhantomData;

use crate::error::Arg::{self, Number};
use crate::error::{Error, bail};
use crate::marker::{Flag, No, Yes};
use crate::sealed::{Plain, Sealed};

/// The name of an axis: a unit struct that [`axis_names!`](crate::axis_names) has declared.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not the name of an axis",
    label = "declare it with `axis_names!`"
)]
pub trait AxisName: Plain + Default {
    /// The name as it is written.
    const NAME: &'static str;
    #[doc(hidden)]
    type Id: Bits + SameId<Self::Id, Same = Yes>;
}

/// An [`AxisName`] as a value.
#[derive(Clone, Copy)]
pub struct Name {
    id: u32,
    pub(crate) text: &'static str,
}

impl Name {
    /// `id` is computed from `N::Id`, so manually implemented names with different `Id` types also differ as
    /// values.
    pub(crate) const fn of<N: AxisName>() -> Self {
        Self {
            id: N::Id::VALUE,
            text: N::NAME,
        }
    }

    /// Compares `text` as well as `id`, to distinguish names whose hashes collide. `==` on `str` is not
    /// `const`.
    pub(crate) const fn is_same(self, other: Self) -> bool {
        self.id == other.id && self.text.eq_ignore_ascii_case(other.text)
    }
}

/// Returns an error if `rank` is `None`, because only a shape of static rank can have axis names.
pub(crate) const fn check_supports_names(rank: Option<usize>) -> Result<(), Error> {
    if rank.is_none() {
        bail!(
            InvalidAxis,
            "a dynamic rank has no names; call `into_shape` first"
        );
    }
    Ok(())
}

/// Returns an error if `left` and `right` are different names. `axis` is the axis index for the message.
pub(crate) const fn check_same_name(
    left: Option<Name>,
    right: Option<Name>,
    axis: usize,
) -> Result<(), Error> {
    match (left, right) {
        (Some(left), Some(right)) if !left.is_same(right) => bail!(
            ShapeMismatch,
            "axis {} is named `{}`, but is matched with an axis named `{}`; check the order of the axes, or rename one with `name_axis`",
            Number(axis),
            Arg::Name(left.text),
            Arg::Name(right.text)
        ),
        _ => Ok(()),
    }
}

/// Returns an error if `left` and `right`, aligned at the last axis, have different names on any axis.
pub(crate) const fn check_same_names(
    left: &[Option<Name>],
    right: &[Option<Name>],
) -> Result<(), Error> {
    match (left, right) {
        ([left @ .., a], [right @ .., b]) => match check_same_name(*a, *b, left.len()) {
            Ok(()) => check_same_names(left, right),
            mismatch => mismatch,
        },
        _ => Ok(()),
    }
}

/// Returns the error of the constant name check `$check` from a `try_` variant. Runtime checks cannot detect
/// a name mismatch. If `$check` succeeds, no code is generated.
macro_rules! return_on_name_mismatch {
    ($check:expr) => {
        if const { $check.is_err() } {
            const { $check }?;
        }
    };
}
pub(crate) use return_on_name_mismatch;

/// Returns the FNV-1a hash of `path`, with the better-distributed high bits XORed into the low bits.
#[must_use]
pub const fn hash_name(path: &str) -> u32 {
    let (mut hash, mut index) = (0x811c_9dc5_u32, 0);
    while index < path.len() {
        hash = (hash ^ path.as_bytes()[index] as u32).wrapping_mul(0x0100_0193);
        index += 1;
    }
    hash ^ (hash >> 20)
}

/// One bit of a name's ID, followed by the bits `Rest`.
pub struct Bit<const SET: bool, Rest>(PhantomData<Rest>);

/// The ID of an unnamed extent.
pub enum Nameless {}

/// A list of [`Bit`]s that ends in `()`.
pub trait Bits: Sealed {
    /// The bits prefixed with a 1, so that different lists have different values.
    const VALUE: u32;
}
impl Bits for () {
    const VALUE: u32 = 1;
}
impl<const SET: bool, Rest> Sealed for Bit<SET, Rest> {}
impl<const SET: bool, Rest: Bits> Bits for Bit<SET, Rest> {
    const VALUE: u32 = Rest::VALUE.checked_mul(2).unwrap() + SET as u32;
}

/// Compares the IDs `Self` and `R` for equality.
pub trait SameId<R> {
    type Same: Flag;
}
impl<R> SameId<R> for Nameless {
    type Same = No;
}
impl SameId<()> for () {
    type Same = Yes;
}
impl<const SET: bool, Rest: SameId<OtherRest>, OtherRest> SameId<Bit<SET, OtherRest>>
    for Bit<SET, Rest>
{
    type Same = Rest::Same;
}
impl<Rest, OtherRest> SameId<Bit<true, OtherRest>> for Bit<false, Rest> {
    type Same = No;
}
impl<Rest, OtherRest> SameId<Bit<false, OtherRest>> for Bit<true, Rest> {
    type Same = No;
}
