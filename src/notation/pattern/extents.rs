//! Infers the extent of each label from the tensors' extents.
//!
//! `extents` starts with the specified sizes, and 1 elsewhere. It is then unified with each operand in order,
//! and with the result last. `PARTIAL` is set at compile time, when any extent may be `UNKNOWN`.
//!
//! Unsafe code relies on this invariant: after all tensors are unified, the extent of each axis is the
//! product of its labels' extents, or is 1 on an axis that broadcasts.

use super::indexing::{AxisLabels, Indexing, Term};
use super::{extent_product, for_each_axis};
use crate::error::Arg::{Name, Number, Pattern};
use crate::error::{Error, bail};
use crate::limits::UNKNOWN;
use crate::shape::checks::is_unknown;
use crate::shape::{PerAxis, Shape};

/// Identifies one of a call's tensors.
#[derive(Clone, Copy)]
pub(crate) enum Role {
    Operand(usize),
    Result,
}

impl Role {
    #[inline(always)]
    const fn term<const N: usize>(self, indexing: &Indexing<N>) -> &Term {
        match self {
            Self::Operand(position) => &indexing.operands[position],
            Self::Result => &indexing.result,
        }
    }

    const fn name(self) -> &'static str {
        match self {
            Self::Operand(_) => "the operand",
            Self::Result => "the destination",
        }
    }
}

/// Unifies `group` with an axis of `extent`. On a mismatch, returns false and leaves `extents` unchanged.
#[inline(always)]
const fn unify_axis<const PARTIAL: bool, const L: usize>(
    group: AxisLabels,
    extent: usize,
    extents: &mut [usize; L],
) -> bool {
    let known = extent_product(group.labels & !group.inferred, extents);
    let is_unresolved = is_unknown::<PARTIAL>(known) || is_unknown::<PARTIAL>(extent);
    if group.inferred != 0 {
        extents[group.inferred.trailing_zeros() as usize] = if is_unresolved {
            UNKNOWN
        } else if known != 0 && extent.is_multiple_of(known) {
            extent / known
        } else {
            return false;
        };
        return true;
    }
    if group.broadcasts && extent == 1 {
        return true;
    }
    if group.labels.is_power_of_two()
        && (group.broadcasts && known == 1 || is_unknown::<PARTIAL>(known))
    {
        extents[group.labels.trailing_zeros() as usize] = extent;
        return true;
    }
    is_unresolved || known == extent
}

/// Checks `dims` against the labels whose extents are known, and stores the other labels' extents in
/// `extents`.
#[inline(never)]
pub(crate) const fn unify_extents<const PARTIAL: bool, const L: usize, const N: usize>(
    indexing: &Indexing<N>,
    role: Role,
    dims: &[usize],
    extents: &mut [usize; L],
) -> Result<(), Error> {
    let term = role.term(indexing);
    if dims.len() != term.rank {
        bail!(
            ShapeMismatch,
            "{} of shape {} needs rank {}, in \"{}\"",
            Name(role.name()),
            Pattern(dims),
            Number(term.rank),
            Name(indexing.notation.text)
        );
    }
    let mut axis = 0;
    while axis < dims.len() {
        if !unify_axis::<PARTIAL, L>(term.axes[axis], dims[axis], extents) {
            return report_axis_mismatch(indexing, role, dims, axis, extents);
        }
        axis += 1;
    }
    Ok(())
}

/// As [`unify_extents`] at run time, with an inlined fast path for a `shape` that matches.
#[inline(always)]
pub(crate) fn unify_shape<S: Shape, const L: usize, const N: usize>(
    indexing: &Indexing<N>,
    role: Role,
    shape: &S,
    extents: &mut [usize; L],
) -> Result<(), Error> {
    let (term, dims, mut initial_extents) = (role.term(indexing), shape.dims(), *extents);
    let mut is_compatible = dims.as_ref().len() == term.rank;
    for_each_axis::<S>(
        term.rank,
        #[inline(always)]
        |axis| {
            is_compatible =
                is_compatible && unify_axis::<false, L>(term.axes[axis], dims[axis], extents)
        },
    );
    if !is_compatible {
        unify_extents::<false, L, N>(indexing, role, shape.dims().as_ref(), &mut initial_extents)?;
        unreachable!("`unify_extents` must reject every shape that `unify_axis` rejects");
    }
    Ok(())
}

/// Returns the error that describes the mismatch on `axis` of `dims`.
#[cold]
const fn report_axis_mismatch<const L: usize, const N: usize>(
    indexing: &Indexing<N>,
    role: Role,
    dims: &[usize],
    axis: usize,
    extents: &[usize; L],
) -> Result<(), Error> {
    let AxisLabels {
        labels, inferred, ..
    } = role.term(indexing).axes[axis];
    let (known, found) = (
        Number(extent_product(labels & !inferred, extents)),
        Number(dims[axis]),
    );
    let (role_name, dims, text) = (
        Name(role.name()),
        Pattern(dims),
        Name(indexing.notation.text),
    );
    if labels == 0 {
        bail!(
            ShapeMismatch,
            "axis {} of shape {} is written `1` or `()`, but has extent {}, in \"{}\"",
            Number(axis),
            dims,
            found,
            text
        );
    }
    let mismatched_labels = if inferred == 0 { labels } else { inferred };
    let name = Name(indexing.name(mismatched_labels.trailing_zeros() as usize));
    if inferred != 0 {
        bail!(
            ShapeMismatch,
            "cannot infer axis `{}`: extent {} of shape {} does not divide by {}, in \"{}\"",
            name,
            found,
            dims,
            known,
            text
        );
    }
    if labels.is_power_of_two() {
        bail!(
            ShapeMismatch,
            "axis `{}` has extent {}, but {} in {} of shape {}, in \"{}\"",
            name,
            known,
            found,
            role_name,
            dims,
            text
        );
    }
    bail!(
        ShapeMismatch,
        "the group of axis `{}` has extent {}, but {} in {} of shape {}, in \"{}\"",
        name,
        known,
        found,
        role_name,
        dims,
        text
    )
}

/// Returns an error if an operand of dynamic rank has `...`.
#[inline(always)]
pub(crate) const fn check_ellipsis<const N: usize>(indexing: &Indexing<N>) -> Result<(), Error> {
    if indexing.has_dynamic_ellipsis {
        bail!(
            InvalidArgument,
            "`...` needs a static rank, not `DynRank`, in \"{}\"",
            Name(indexing.notation.text)
        );
    }
    Ok(())
}

/// Returns the extents of a result of shape `R`. An extent that overflows saturates to `usize::MAX`.
#[inline(always)]
pub(crate) fn compute_result_dims<R: Shape, const L: usize, const N: usize>(
    indexing: &Indexing<N>,
    extents: &[usize; L],
) -> R::Dims {
    let term = &indexing.result;
    let mut dims: R::Dims = PerAxis::zeroed(term.rank);
    for_each_axis::<R>(
        term.rank,
        #[inline(always)]
        |axis| dims[axis] = extent_product(term.axes[axis].labels, extents),
    );
    dims
}
