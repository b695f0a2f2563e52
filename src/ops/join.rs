//! Joins tensors along an existing axis or a new axis.

use core::convert::Infallible;

use rankwise_macros::with_try_variant;

use crate::error::Arg::{List, Number};
use crate::error::{Error, bail, or_panic, require, require_early};
use crate::exec::{CheckedParts, Parts, try_each_dims};
use crate::layout::join::{
    ConcatAxis, Join, JoinMode, StackAxis, check_join_types, check_not_empty,
};
use crate::marker::{Flag, RowMajor};
use crate::shape::checks::{check_axis, check_rank, shape_from_dims};
use crate::shape::join::ShapeList;
use crate::shape::{AxisArg, AxisVec, Blocks, Concat, HasAxis, PerAxis, Shape, Stack};
use crate::storage::{OwnedTensor, fits_inline};
use crate::tensor::AsViewMut;

/// The row-major tensor of shape `S` that the parts `P` are joined into.
pub type ConcatOutput<P, S> = OwnedTensor<<P as Parts>::Elem, S, RowMajor, <P as Parts>::Placement>;

pub(super) type ConcatShape<P, A> = <<P as Parts>::Shapes as Concat<A>>::Output;
type BlockShape<P, A> = <<P as Parts>::Shapes as Blocks<A>>::Output;
type StackShape<P, A> = <<P as Parts>::Shapes as Stack<A>>::Output;

/// Joins [`Parts`] of any layouts along `axis`. Their other extents have to be equal.
///
/// The compiler adds static extents up to 4096. [`concat_into`] and [`block!`](crate::block) work at
/// any size, and in generic code.
///
/// # Panics
/// If there are no parts, there is no such axis, or runtime extents differ.
///
/// ```
/// use rankwise::prelude::*;
///
/// let a = tensor![[1, 2], [3, 4]];
/// let wide: Tensor2<i32, 2, 3> = concat(Axis::<1>, (&a, &tensor![[5], [6]]));
/// assert_eq!(wide, tensor![[1, 2, 5], [3, 4, 6]]);
///
/// let batches = vec![a; 10];
/// assert_eq!(concat(Axis::<0>, &batches).shape(), (Dyn(20), Const::<2>));
/// ```
#[with_try_variant]
#[inline(always)]
#[track_caller]
pub fn concat<A: AxisArg, P>(axis: A, parts: P) -> ConcatOutput<P, ConcatShape<P, A>>
where
    P: Parts<Elem: Clone, Shapes: Concat<A>>,
{
    const { require_early(check_not_empty(P::Shapes::REPEATS)) };
    const { require(fits_inline::<P::Elem, ConcatShape<P, A>, P::Placement>()) };
    or_panic(join(
        make_concat_axis::<ConcatShape<P, A>, A>(axis, &parts),
        parts,
    ))
}

/// As [`concat`](concat()), into a tensor or mutable view of any size and layout.
///
/// # Panics
/// If the joined shape of `parts` differs from that of `destination`. In that case, no element is
/// written. A statically known violation is a build error.
///
/// ```
/// use rankwise::prelude::*;
///
/// let (color, alpha) = (tensor![[1, 2, 3], [4, 5, 6]], tensor![[255], [0]]);
/// let mut pixels = Tensor2::<u8, 2, 4>::zeros();
/// concat_into(&mut pixels, Axis::<1>, (&color, &alpha));
/// assert_eq!(pixels, tensor![[1, 2, 3, 255], [4, 5, 6, 0]]);
/// ```
#[with_try_variant]
#[inline(always)]
#[track_caller]
pub fn concat_into<S: HasAxis<A>, A: AxisArg, P: Parts<Elem: Clone>>(
    mut destination: impl AsViewMut<P::Elem, S>,
    axis: A,
    parts: P,
) {
    const { require_early(check_join_types::<S, ConcatAxis<S, A>, P::Shapes>()) };
    let mut output = destination.view_mut();
    or_panic(output.join_from(ConcatAxis::<S, A>::new(axis, || output.rank()), parts));
}

/// Joins [`Parts`] of one shape and any layouts along a new axis, which becomes `axis`.
///
/// # Panics
/// If there are no parts, `axis` is above their rank, or runtime extents differ.
///
/// ```
/// use rankwise::prelude::*;
///
/// let (x, y) = (tensor![1, 2, 3], tensor![4, 5, 6]);
/// let points: Tensor2<i32, 3, 2> = stack(Axis::<1>, [&x, &y]);
/// assert_eq!(points, tensor![[1, 4], [2, 5], [3, 6]]);
/// ```
#[with_try_variant]
#[inline(always)]
#[track_caller]
pub fn stack<A: AxisArg, P>(axis: A, parts: P) -> ConcatOutput<P, StackShape<P, A>>
where
    P: Parts<Elem: Clone, Shapes: Stack<A>>,
{
    const { require_early(check_not_empty(P::Shapes::REPEATS)) };
    const { require(fits_inline::<P::Elem, StackShape<P, A>, P::Placement>()) };
    or_panic(join(
        make_stack_axis::<StackShape<P, A>, A>(axis, &parts),
        parts,
    ))
}

/// As [`stack`], into a tensor or mutable view of any size and layout.
///
/// # Panics
/// If the joined shape of `parts` differs from that of `destination`. In that case, no element is
/// written. A statically known violation is a build error.
///
/// ```
/// use rankwise::prelude::*;
///
/// let mut stereo = Tensor2::<i16, 3, 2>::zeros();
/// stack_into(&mut stereo, Axis::<1>, (tensor![1, 2, 3], tensor![-1, -2, -3]));
/// assert_eq!(stereo.as_slice(), [1, -1, 2, -2, 3, -3]);
/// ```
#[with_try_variant]
#[inline(always)]
#[track_caller]
pub fn stack_into<S: HasAxis<A>, A: AxisArg, P: Parts<Elem: Clone>>(
    mut destination: impl AsViewMut<P::Elem, S>,
    axis: A,
    parts: P,
) {
    const { require_early(check_join_types::<S, StackAxis<S, A>, P::Shapes>()) };
    let mut output = destination.view_mut();
    or_panic(output.join_from(StackAxis::<S, A>::new(axis, || output.rank()), parts));
}

/// Joins the blocks in one row of a [`block!`](crate::block), or joins its rows.
#[with_try_variant]
#[inline(always)]
#[track_caller]
pub fn join_blocks<A: AxisArg, P>(axis: A, parts: P) -> ConcatOutput<P, BlockShape<P, A>>
where
    P: Parts<Elem: Clone, Shapes: Blocks<A>>,
{
    const { require(fits_inline::<P::Elem, BlockShape<P, A>, P::Placement>()) };
    or_panic(join(
        make_concat_axis::<BlockShape<P, A>, A>(axis, &parts),
        parts,
    ))
}

/// Returns the join mode that concatenates `parts` along `axis` of a new tensor.
#[inline(always)]
pub(super) fn make_concat_axis<W: Shape, A>(axis: A, parts: &impl Parts) -> ConcatAxis<W, A> {
    ConcatAxis::new(axis, || get_first_rank(parts))
}

#[inline(always)]
fn make_stack_axis<W: Shape, A>(axis: A, parts: &impl Parts) -> StackAxis<W, A> {
    StackAxis::new(axis, || get_first_rank(parts) + 1)
}

/// Returns the rank of the first part, or 0 if `parts` is empty. The other ranks are checked later.
#[inline(always)]
fn get_first_rank(parts: &impl Parts) -> usize {
    let mut rank = None;
    let Ok::<(), Infallible>(()) = try_each_dims(parts, |_, part| {
        rank.get_or_insert(part.len());
        Ok(())
    });
    rank.unwrap_or(0)
}

#[inline(always)]
pub(crate) fn join<S: Shape, P: Parts<Elem: Clone>>(
    join: impl Join,
    parts: P,
) -> Result<ConcatOutput<P, S>, Error> {
    CheckedParts::new(compute_joined_shape(join.mode(), &parts)?, join, parts)?.to_tensor()
}

/// Returns the shape of the joined `parts`, or an error if a part is incompatible with the first.
#[inline(always)]
pub(crate) fn compute_joined_shape<S: Shape>(
    mode: JoinMode,
    parts: &impl Parts,
) -> Result<S, Error> {
    if const { !S::Runtime::SET } {
        return Ok(S::default());
    }
    check_not_empty(parts.part_count())?;
    let (mut dims, mut total) = (AxisVec::zeroed(1), 0usize);
    try_each_dims(parts, |position, part| {
        if position == 0 {
            dims = infer_output_dims(mode, part, parts.part_count())?;
        }
        total = total.saturating_add(mode.check_part::<false>(&dims, position, part)?);
        Ok(())
    })?;
    dims[mode.axis()] = total;
    shape_from_dims(&dims)
}

/// Returns the output extents that follow from `first`, the extents of the first of `count` parts.
#[inline]
fn infer_output_dims(
    mode: JoinMode,
    first: &[usize],
    count: usize,
) -> Result<AxisVec<usize>, Error> {
    match mode {
        JoinMode::ConcatAxis(axis) => check_axis(first, axis).map(|()| AxisVec::copied(first)),
        JoinMode::StackAxis(axis) if axis > first.len() => bail!(
            InvalidAxis,
            "parts of shape {} cannot be stacked along a new axis {}",
            List(first),
            Number(axis)
        ),
        JoinMode::StackAxis(axis) => {
            check_rank(first.len() + 1)?;
            let mut dims = AxisVec::zeroed(first.len() + 1);
            dims[..axis].copy_from_slice(&first[..axis]);
            dims[axis] = count;
            dims[axis + 1..].copy_from_slice(&first[axis..]);
            Ok(dims)
        }
        JoinMode::Flat(_) => Ok(AxisVec::zeroed(1)),
    }
}
