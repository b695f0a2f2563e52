//! The planner's stages: arithmetic on extents and strides, evaluated at compile time for static layouts.
//!
//! Planned axes are listed innermost first. Every stage accepts strides in either elements or bytes.

use core::mem::MaybeUninit;

use super::domain::RuntimeDomain;
use super::list::List;

/// One loop: its iteration count, and each operand's stride per iteration.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Loop<const N: usize> {
    pub extent: usize,
    pub strides: [isize; N],
}

impl<const N: usize> Loop<N> {
    /// A loop of one step.
    pub const ONCE: Self = Self {
        extent: 1,
        strides: [0; N],
    };

    /// Returns a loop with the same strides and the given `extent`.
    #[inline(always)]
    pub const fn with_extent(&self, extent: usize) -> Self {
        Self {
            extent,
            strides: self.strides,
        }
    }

    /// Returns true if, for every operand, the stride of `outer` is this loop's stride times its extent.
    #[inline]
    pub const fn is_fusible_with(&self, outer: &Self) -> bool {
        let mut operand = 0;
        while operand < N {
            if !self.is_fusible_for(operand, outer) {
                return false;
            }
            operand += 1;
        }
        true
    }

    /// Returns true if, for `operand`, the stride of `outer` is this loop's stride times its extent.
    #[inline(always)]
    pub const fn is_fusible_for(&self, operand: usize, outer: &Self) -> bool {
        self.strides[operand].wrapping_mul(self.extent as isize) == outer.strides[operand]
    }

    /// Negates the strides, and moves `origin` to the loop's last iteration.
    #[inline]
    pub const fn reverse(&mut self, origin: &mut [isize; N]) {
        let mut operand = 0;
        while operand < N {
            let span = self.strides[operand].wrapping_mul(self.extent as isize - 1);
            origin[operand] = origin[operand].wrapping_add(span);
            self.strides[operand] = self.strides[operand].wrapping_neg();
            operand += 1;
        }
    }
}

/// Loops that visit the same elements as a domain, and each operand's offset at their start.
pub(crate) struct Plan<'a, const N: usize> {
    pub loops: &'a mut [Loop<N>],
    pub origin: [isize; N],
}

/// Runs every stage, so that `primary_operand` is visited in increasing address order in the fewest loops.
///
/// Returns `None` if an extent is 0. `scratch` has capacity for every axis.
#[inline]
pub(crate) const fn plan<'a, const N: usize>(
    extents: &[usize],
    strides: [&[isize]; N],
    primary_operand: usize,
    scratch: &'a mut [MaybeUninit<Loop<N>>],
) -> Option<Plan<'a, N>> {
    let Some(loops) = gather(extents, strides, scratch) else {
        return None;
    };
    let origin = orient(loops, primary_operand);
    sort(loops, primary_operand);
    Some(Plan {
        loops: fuse(loops),
        origin,
    })
}

/// As [`plan`], with strides and offsets in bytes, for elements of `sizes` bytes.
#[inline(always)]
pub(crate) fn plan_in_bytes<'a, const N: usize>(
    domain: &RuntimeDomain<'_, N>,
    primary_operand: usize,
    sizes: [usize; N],
    scratch: &'a mut [MaybeUninit<Loop<N>>],
) -> Option<Plan<'a, N>> {
    let mut plan = plan(domain.extents, domain.strides, primary_operand, scratch)?;
    scale(plan.loops, sizes);
    for (offset, size) in plan.origin.iter_mut().zip(sizes) {
        *offset = offset.wrapping_mul(size as isize);
    }
    Some(plan)
}

/// Lists the axes in reverse order, omitting those of extent 1. Returns `None` if an extent is 0.
#[inline]
pub(crate) const fn gather<'a, const N: usize>(
    extents: &[usize],
    strides: [&[isize]; N],
    scratch: &'a mut [MaybeUninit<Loop<N>>],
) -> Option<&'a mut [Loop<N>]> {
    let mut loops = List::new(scratch);
    let mut axis = extents.len();
    while axis > 0 {
        axis -= 1;
        if extents[axis] == 0 {
            return None;
        }
        if extents[axis] > 1 {
            loops.push(make_axis_loop(extents[axis], strides, axis));
        }
    }
    Some(loops.finish().0)
}

/// Returns the loop along `axis` of a domain.
#[inline(always)]
pub(crate) const fn make_axis_loop<const N: usize>(
    extent: usize,
    strides: [&[isize]; N],
    axis: usize,
) -> Loop<N> {
    let mut axis_loop = Loop {
        extent,
        strides: [0; N],
    };
    let mut operand = 0;
    while operand < N {
        if axis < strides[operand].len() {
            axis_loop.strides[operand] = strides[operand][axis];
        }
        operand += 1;
    }
    axis_loop
}

/// Reverses the loops on which `primary_operand` has a negative stride, and returns the new starting offsets.
#[inline]
pub(crate) const fn orient<const N: usize>(
    loops: &mut [Loop<N>],
    primary_operand: usize,
) -> [isize; N] {
    let mut origin = [0; N];
    let mut level = 0;
    while level < loops.len() {
        if loops[level].strides[primary_operand] < 0 {
            loops[level].reverse(&mut origin);
        }
        level += 1;
    }
    origin
}

/// Sorts `loops` by the absolute stride of `primary_operand`. Loops with stride 0 become outermost.
#[inline]
pub(crate) const fn sort<const N: usize>(loops: &mut [Loop<N>], primary_operand: usize) {
    let mut sorted = 1;
    while sorted < loops.len() {
        let mut level = sorted;
        while level > 0
            && level < loops.len()
            && stride_sort_key(&loops[level], primary_operand)
                < stride_sort_key(&loops[level - 1], primary_operand)
        {
            loops.swap(level, level - 1);
            level -= 1;
        }
        sorted += 1;
    }
}

/// Returns a sort key that increases with the absolute stride of `operand`, and is greatest for stride 0.
#[inline(always)]
const fn stride_sort_key<const N: usize>(axis_loop: &Loop<N>, operand: usize) -> usize {
    axis_loop.strides[operand].unsigned_abs().wrapping_sub(1)
}

/// Merges adjacent loops that are equivalent to one longer loop for every operand.
#[inline]
pub(crate) const fn fuse<const N: usize>(loops: &mut [Loop<N>]) -> &mut [Loop<N>] {
    let mut last = 0;
    let mut level = 1;
    while level < loops.len() && last < level {
        if loops[last].is_fusible_with(&loops[level]) {
            loops[last].extent *= loops[level].extent;
        } else {
            last += 1;
            if last < level {
                loops[last] = loops[level];
            }
        }
        level += 1;
    }
    if last < loops.len() {
        loops.split_at_mut(last + 1).0
    } else {
        loops
    }
}

/// Returns the level of the loop on which `operand` has its smallest nonzero absolute stride.
#[inline]
pub(crate) const fn find_min_stride_level<const N: usize>(
    loops: &[Loop<N>],
    operand: usize,
) -> usize {
    let mut best = 0;
    let mut level = 1;
    while level < loops.len() {
        if stride_sort_key(&loops[level], operand) < stride_sort_key(&loops[best], operand) {
            best = level;
        }
        level += 1;
    }
    best
}

/// Moves the loop at `old_level` inward to `new_level`, keeping the other loops in order.
#[inline]
pub(crate) const fn move_loop_inward<const N: usize>(
    loops: &mut [Loop<N>],
    mut old_level: usize,
    new_level: usize,
) {
    while old_level > new_level {
        loops.swap(old_level, old_level - 1);
        old_level -= 1;
    }
}

/// Returns the innermost loop, or `Loop::ONCE` if `loops` is empty, and the remaining loops.
#[inline(always)]
pub(crate) fn split_innermost<const N: usize>(loops: &[Loop<N>]) -> (Loop<N>, &[Loop<N>]) {
    match loops {
        [] => (Loop::ONCE, loops),
        [inner, outer @ ..] => (*inner, outer),
    }
}

/// Returns the two innermost loops, with `Loop::ONCE` for a missing one, and the remaining loops.
#[inline(always)]
pub(crate) fn split_two_innermost<const N: usize>(
    loops: &[Loop<N>],
) -> (Loop<N>, Loop<N>, &[Loop<N>]) {
    let (run, outer) = split_innermost(loops);
    let (rows, outer) = split_innermost(outer);
    (run, rows, outer)
}

/// Returns the number of indices that `loops` visit.
#[inline]
pub(crate) const fn count<const N: usize>(loops: &[Loop<N>]) -> usize {
    let mut product = 1;
    let mut level = 0;
    while level < loops.len() {
        product *= loops[level].extent;
        level += 1;
    }
    product
}

/// Converts strides from elements to bytes.
#[inline]
pub(crate) const fn scale<const N: usize>(loops: &mut [Loop<N>], sizes: [usize; N]) {
    let mut level = 0;
    while level < loops.len() {
        let mut operand = 0;
        while operand < N {
            let stride = &mut loops[level].strides[operand];
            *stride = stride.wrapping_mul(sizes[operand] as isize);
            operand += 1;
        }
        level += 1;
    }
}
