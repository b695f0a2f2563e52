//! Plans an elementwise loop at run time, and runs it. All shapes, types and closures share one
//! instantiation.

use core::mem::MaybeUninit;
use core::ptr;

use super::body::Body;
use super::strategy::{ANY_WIDTH, OperandTypes, Staging, Strategy, select_strategy};
use super::tuning::STAGE_BYTES;
use crate::engine::copy;
use crate::engine::kernel::{Kernel, Method};
use crate::engine::nest::plan::{self, Plan};
use crate::engine::nest::{Addresses, Block, Cursor, Loop, RuntimeDomain, ShallowNest, walk};
use crate::engine::scratch::StackBuffer;
use crate::limits::MAX_RANK;
use crate::simd::{self, CACHE_LINE, InstructionSet, Portable, SEGMENT};

/// The order in which a loop visits its indices.
#[derive(Clone, Copy)]
pub(super) enum VisitOrder {
    /// Increasing address order of operand 0.
    InOrder,
    /// Any order, with a preference for that of the given operand.
    PreferOperand(usize),
}

/// # Safety
/// As for [`super::for_each`], and `types` describes the operands.
#[inline(never)]
pub(super) unsafe fn for_each<const N: usize>(
    domain: &RuntimeDomain<'_, N>,
    first: Addresses<N>,
    types: &OperandTypes<N>,
    order: VisitOrder,
    body: &mut dyn Body<N>,
) {
    match (ShallowNest::try_new(domain, &types.sizes), order) {
        (Some(nest), _) if nest.is_one_run(&types.sizes) => {
            let (run, rows) = (nest.run, Loop::ONCE);
            // SAFETY: the run is the whole domain, and is dense in every operand.
            unsafe { body.run_dense(ANY_WIDTH, &Block { first, run, rows }) }
        }
        (Some(nest), VisitOrder::PreferOperand(_)) => {
            nest.for_each_block(first, |block| body.run_strided(block))
        }
        // SAFETY: `plan_and_run` has the preconditions of this function.
        _ => unsafe { plan_and_run(domain, first, types, order, body) },
    }
}

/// # Safety
/// As for [`for_each`].
#[inline(never)]
unsafe fn plan_and_run<const N: usize>(
    domain: &RuntimeDomain<'_, N>,
    first: Addresses<N>,
    types: &OperandTypes<N>,
    order: VisitOrder,
    body: &mut dyn Body<N>,
) {
    let (primary_operand, in_order) = match order {
        VisitOrder::InOrder => (0, true),
        VisitOrder::PreferOperand(primary_operand) => (primary_operand, false),
    };
    let mut scratch = [MaybeUninit::uninit(); MAX_RANK];
    let Some(Plan { loops, origin }) =
        plan::plan_in_bytes(domain, primary_operand, types.sizes, &mut scratch)
    else {
        return;
    };
    let first = first.add_strides(&origin, 1);
    match select_strategy(loops, types, in_order) {
        Strategy::Dense { max_bytes } => {
            // SAFETY: each block is part of `domain`, and `select_strategy` has checked that its run is
            // dense.
            walk::for_each_block(loops, first, |block| unsafe {
                body.run_dense(max_bytes, block)
            })
        }
        Strategy::ShortRows => {
            // SAFETY: as for `Dense`, and `select_strategy` has checked that the `zero_stride` operands have
            // stride 0 along a run of at least `MIN_DENSE_RUN` elements.
            walk::for_each_block(loops, first, |block| unsafe { body.run_short_rows(block) })
        }
        Strategy::Strided => walk::for_each_block(loops, first, |block| body.run_strided(block)),
        Strategy::Tiled(tile) => {
            walk::for_each_tile(loops, first, tile, &mut |block| body.run_strided(block))
        }
        Strategy::Bands(level) => {
            walk::for_each_band(loops, level, first, &mut |block| body.run_strided(block))
        }
        // SAFETY: `loops` are the plan of `domain`, and `select_strategy` computed `staging` for them.
        Strategy::Staged(staging) => unsafe {
            run_staged(loops, first, &types.sizes, &staging, body)
        },
    }
}

/// The maximum operand count of a loop: a formula's 64 tensors and its output.
const MAX_OPERANDS: usize = 65;

/// The size of the buffer for the staged tiles, their row padding, and the alignment of each tile to a cache
/// line.
const STAGING_BUFFER_BYTES: usize = STAGE_BYTES + STAGE_BYTES / 8 + MAX_OPERANDS * CACHE_LINE;

/// Calls `body` a tile at a time, with dense copies in place of the staged operands.
///
/// # Safety
/// From `first`, `loops` address elements of `sizes` bytes. [`select_strategy`] returned `staging` for
/// `loops`, so the staged operands are POD and are not written, and their tiles fit in the staging buffer.
#[inline(never)]
unsafe fn run_staged<const N: usize>(
    loops: &[Loop<N>],
    first: Addresses<N>,
    sizes: &[usize; N],
    staging: &Staging<N>,
    body: &mut dyn Body<N>,
) {
    const { assert!(N <= MAX_OPERANDS) };
    let mut buffer = StackBuffer::<STAGING_BUFFER_BYTES>::EMPTY;
    let buffer = buffer.as_mut_ptr::<u8>();
    // The source region of each operand's current tile. A broadcast operand often repeats the same region.
    let mut staged_regions = [(ptr::null_mut::<u8>(), 0, 0); N];
    walk::for_each_tile(loops, first, staging.tile, &mut |source| {
        let (mut block, mut used) = (*source, 0);
        for operand in (0..N).filter(|&operand| staging.staged[operand]) {
            let (size, tile) = (sizes[operand], buffer.wrapping_add(used));
            used += (staging.pitch * staging.tile.rows * size).next_multiple_of(CACHE_LINE);
            debug_assert!(used <= STAGING_BUFFER_BYTES);
            block.first[operand] = tile;
            block.run.strides[operand] = size as isize;
            block.rows.strides[operand] = (size * staging.pitch) as isize;
            let requested = (source.first[operand], source.run.extent, source.rows.extent);
            if staged_regions[operand] != requested {
                staged_regions[operand] = requested;
                let mut scratch = [MaybeUninit::uninit(); 2];
                let loops = make_tile_loops(
                    [source.run, source.rows],
                    operand,
                    size,
                    staging.pitch,
                    &mut scratch,
                );
                // SAFETY: the operand is POD and readable, and its tile ends within the staging buffer.
                unsafe { copy::copy_loops(loops, [tile, requested.0], size) };
            }
        }
        if staging.merges_rows {
            block.run.extent *= block.rows.extent;
            block.rows = Loop::ONCE;
        }
        // SAFETY: each operand was dense along the run, or now has a dense tile with the same values.
        unsafe { body.run_dense(ANY_WIDTH, &block) }
    });
}

/// Returns the loops that copy the part of `operand` in a block into a dense tile.
fn make_tile_loops<const N: usize>(
    [run, rows]: [Loop<N>; 2],
    operand: usize,
    size: usize,
    pitch: usize,
    scratch: &mut [MaybeUninit<Loop<2>>; 2],
) -> &mut [Loop<2>] {
    let dst = [(size * pitch) as isize, size as isize];
    let src = [rows.strides[operand], run.strides[operand]];
    plan::fuse(plan::gather(&[rows.extent, run.extent], [&dst, &src], scratch).unwrap_or_default())
}

/// Returns the kernel that [`for_each`] runs for `domain`.
pub(super) fn describe_kernel<const N: usize>(
    domain: &RuntimeDomain<'_, N>,
    types: &OperandTypes<N>,
    primary_operand: usize,
) -> Kernel {
    let widest = simd::instruction_set_name(ANY_WIDTH);
    match ShallowNest::try_new(domain, &types.sizes) {
        Some(nest) if nest.is_one_run(&types.sizes) => return Kernel::new(Method::Run, widest),
        Some(_) => return Kernel::new(Method::Strides, Portable::NAME),
        None => {}
    }
    let mut scratch = [MaybeUninit::uninit(); MAX_RANK];
    let Some(Plan { loops, .. }) =
        plan::plan_in_bytes(domain, primary_operand, types.sizes, &mut scratch)
    else {
        return Kernel::new(Method::Empty, widest);
    };
    match select_strategy(loops, types, false) {
        Strategy::Dense { .. } if loops.len() == 1 => Kernel::new(Method::Run, widest),
        Strategy::Dense { max_bytes } => {
            Kernel::new(Method::Runs, simd::instruction_set_name(max_bytes))
        }
        Strategy::ShortRows => Kernel::new(Method::Runs, simd::instruction_set_name(SEGMENT)),
        Strategy::Strided => Kernel::new(Method::Strides, Portable::NAME),
        Strategy::Tiled(_) | Strategy::Bands(_) => Kernel::new(Method::Tiles, Portable::NAME),
        Strategy::Staged(Staging {
            staged,
            tile,
            pitch,
            ..
        }) => {
            let operand = staged.iter().position(|&staged| staged).unwrap_or(0);
            let (run, rows, _) = plan::split_two_innermost(loops);
            let block = [
                run.with_extent(run.extent.min(tile.run)),
                rows.with_extent(rows.extent.min(tile.rows)),
            ];
            let (size, mut scratch) = (types.sizes[operand], [MaybeUninit::uninit(); 2]);
            let loops = make_tile_loops(block, operand, size, pitch, &mut scratch);
            Kernel::new(copy::CopyPlan::new(loops, size).resolve_method(), widest).with_staging()
        }
    }
}
