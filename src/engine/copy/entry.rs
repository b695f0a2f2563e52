//! The entry points of byte copies.

use core::mem::MaybeUninit;
use core::ptr;

use super::strategy::CopyPlan;
use super::tuning::{LONG_ELEMENT_BYTES, SHORT_RUN, STRIDED_TILE_SIDE, exceeds_cache};
use super::{DST, SRC, channels, shuffles, strided, transpose};
use crate::engine::kernel::{Kernel, Method};
use crate::engine::nest::plan::{self, Plan};
use crate::engine::nest::{
    Addresses, Block, Cursor, Loop, Positions, RuntimeDomain, ShallowNest, Tile, walk,
};
use crate::limits::MAX_RANK;
use crate::simd::{self, Baseline, InstructionSet, Portable};

/// Copies POD elements of `size` bytes from `src` (operand 1 of `domain`) to `dst` (operand 0).
///
/// # Safety
/// As for [`assign`](crate::engine::assign).
#[inline(never)]
pub(crate) unsafe fn copy_bytes(
    domain: &RuntimeDomain<'_, 2>,
    dst: *mut u8,
    src: *const u8,
    size: usize,
) {
    let first = [dst, src.cast_mut()];
    // SAFETY: a shallow nest visits the indices of the domain, so it is a valid copy.
    unsafe {
        match ShallowNest::try_new(domain, &[size; 2]) {
            Some(nest) if nest.is_one_run(&[size; 2]) => {
                ptr::copy_nonoverlapping(src, dst, nest.run.extent * size)
            }
            Some(nest) => nest.for_each_block(first, |block| strided::copy_elements(block, size)),
            None => plan_and_copy(domain, first, size),
        }
    }
}

/// # Safety
/// As for [`copy_bytes`].
#[inline(never)]
unsafe fn plan_and_copy(domain: &RuntimeDomain<'_, 2>, first: Addresses<2>, size: usize) {
    let mut scratch = [MaybeUninit::uninit(); MAX_RANK];
    if let Some(Plan { loops, origin }) = plan::plan_in_bytes(domain, DST, [size; 2], &mut scratch)
    {
        // SAFETY: a plan visits the indices of its domain, so it is a valid copy.
        unsafe { copy_loops(loops, first.add_strides(&origin, 1), size) }
    }
}

/// Copies elements of `element_size` bytes.
///
/// # Safety
/// `loops` and `first` are a valid copy, and `loops` are planned for the destination.
pub(crate) unsafe fn copy_loops(loops: &mut [Loop<2>], first: Addresses<2>, element_size: usize) {
    let CopyPlan {
        loops,
        origin,
        width,
        method,
        prefers_shuffles,
    } = CopyPlan::new(loops, element_size);
    let first = first.add_strides(&origin, 1);
    // SAFETY: a block of a valid copy is a valid copy.
    let mut copy_block = |block: &Block<2>| unsafe { strided::copy(block, width) };
    // SAFETY: merging and reordering loops preserve a valid copy, and `CopyPlan::new` has checked the
    // strides and the width that each kernel requires. Streamed elements are distinct, and the fence follows
    // them.
    unsafe {
        if prefers_shuffles && shuffles::copy(loops, first, width) {
            return;
        }
        match method {
            Method::Run => ptr::copy_nonoverlapping(first[SRC], first[DST], width),
            Method::Transposition => transpose::copy(loops, first, width),
            Method::Deinterleave | Method::Interleave => {
                walk::for_each_block(loops, first, |block| {
                    channels::copy(block, width, method == Method::Interleave)
                })
            }
            Method::Bands(level) => walk::for_each_band(loops, level, first, &mut copy_block),
            Method::Tiles => {
                // A tile with few rows gets a longer run, so that it still amortizes a call.
                let run_multiplier = if loops[1].extent < SHORT_RUN {
                    SHORT_RUN
                } else {
                    1
                };
                let tile = Tile {
                    run: run_multiplier * STRIDED_TILE_SIDE,
                    rows: STRIDED_TILE_SIDE,
                };
                walk::for_each_tile(loops, first, tile, &mut copy_block);
            }
            _ if Baseline::STREAMS
                && width > LONG_ELEMENT_BYTES
                && exceeds_cache(plan::count(loops) * width) =>
            {
                for [dst, src] in Positions::new(loops, first) {
                    transpose::stream_bytes(src, dst, width);
                }
                Baseline::fence();
            }
            _ => walk::for_each_block(loops, first, copy_block),
        }
    }
}

/// Returns the kernel that [`copy_bytes`] runs for `domain`.
pub(crate) fn describe_kernel(domain: &RuntimeDomain<'_, 2>, size: usize) -> Kernel {
    let method = match ShallowNest::try_new(domain, &[size; 2]) {
        Some(nest) if nest.is_one_run(&[size; 2]) => Method::Run,
        Some(_) => return Kernel::new(Method::Strides, Portable::NAME),
        None => plan::plan_in_bytes(
            domain,
            DST,
            [size; 2],
            &mut [MaybeUninit::uninit(); MAX_RANK],
        )
        .map_or(Method::Empty, |plan| {
            CopyPlan::new(plan.loops, size).resolve_method()
        }),
    };
    Kernel::new(method, simd::instruction_set_name(usize::MAX))
}
