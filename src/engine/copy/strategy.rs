//! Chooses the kernel for a copy. Its loops are planned for the destination, with strides in bytes.

use super::channels::MAX_UNROLLED_CHANNELS;
use super::period::Period;
use super::strided::has_vector_loop;
use super::tuning::{
    LONG_ELEMENT_BYTES, LONG_ROW_BYTES, MAX_PIXEL_BYTES, MAX_SCALAR_ELEMENTS, MIN_PIXELS, SHORT_RUN,
};
use super::{DST, SRC, shuffles};
use crate::engine::kernel::Method;
use crate::engine::nest::{Loop, plan, walk};
use crate::simd::SEGMENT;

/// A copy's kernel and that kernel's arguments. `copy_loops` runs it, and `describe_kernel` prints it.
pub(crate) struct CopyPlan<'a> {
    pub(super) loops: &'a mut [Loop<2>],
    /// Each operand's offset in bytes at the start of `loops`.
    pub(super) origin: [isize; 2],
    /// The element size in bytes, after a dense run is merged into the element.
    pub(super) width: usize,
    pub(super) method: Method,
    /// Whether the shuffle kernel replaces `method` if it supports `loops`.
    pub(super) prefers_shuffles: bool,
}

impl<'a> CopyPlan<'a> {
    /// Selects the kernel for `loops` over elements of `element_size` bytes, and reorders them for it.
    #[inline(always)]
    pub(crate) fn new(loops: &'a mut [Loop<2>], element_size: usize) -> Self {
        let (loops, width) = merge_dense_run(loops, element_size);
        let mut origin = [0; 2];
        let method = select_strategy(loops, &mut origin, width, element_size);
        Self {
            prefers_shuffles: may_shuffle(method, loops, width),
            loops,
            origin,
            width,
            method,
        }
    }

    /// Returns the method that runs, which depends on the shuffles that the CPU supports.
    pub(crate) fn resolve_method(self) -> Method {
        if self.prefers_shuffles && shuffles::is_supported(self.loops, self.width) {
            Method::Shuffles
        } else {
            self.method
        }
    }
}

/// Merges a run that is dense in both operands into one element. Returns the remaining loops and the new
/// element width.
fn merge_dense_run(loops: &mut [Loop<2>], width: usize) -> (&mut [Loop<2>], usize) {
    match loops {
        [run, ..] if run.strides == [width as isize; 2] => {
            let width = width * run.extent;
            (&mut loops[1..], width)
        }
        _ => (loops, width),
    }
}

/// Selects the kernel for the result of `merge_dense_run`, and moves the two loops that it uses innermost.
/// Reversing a loop updates `origin`.
fn select_strategy(
    loops: &mut [Loop<2>],
    origin: &mut [isize; 2],
    width: usize,
    element_size: usize,
) -> Method {
    let fallback = if width > element_size {
        Method::Runs
    } else {
        Method::Strides
    };
    if loops.is_empty() {
        return Method::Run;
    }
    if width > LONG_ELEMENT_BYTES || plan::count(loops) <= MAX_SCALAR_ELEMENTS {
        return fallback;
    }
    let method = reorder_loops(loops, origin, width);
    match (
        method,
        walk::find_band_level(loops).filter(|_| width < SEGMENT),
    ) {
        (Some(Method::Tiles), Some(level)) => Method::Bands(level),
        (Some(Method::Transposition), Some(level))
            if is_small_matrix_batch(loops, level, width) =>
        {
            Method::Bands(level)
        }
        (Some(method), _) => method,
        (None, _) if loops[0].strides[SRC] == 0 => Method::Broadcast,
        (None, _) => fallback,
    }
}

/// Reorders `loops` for a faster method than traversal in plan order, and returns that method if there is
/// one.
fn reorder_loops(loops: &mut [Loop<2>], origin: &mut [isize; 2], width: usize) -> Option<Method> {
    let &mut [run, rows, ..] = loops else {
        return None;
    };
    let dense = width as isize;
    if is_channel_layout(run.extent, rows.extent, width)
        && run.strides[DST] == dense
        && run.is_fusible_for(DST, &rows)
        && rows.strides[SRC] == dense
    {
        return Some(Method::Interleave);
    }
    let level = plan::find_min_stride_level(loops, SRC);
    if level > 0 && run.strides[SRC] != 0 {
        plan::move_loop_inward(loops, level, 1);
        if run.strides[DST] == dense && loops[1].strides[SRC].unsigned_abs() == width {
            if loops[1].strides[SRC] < 0 {
                loops[1].reverse(origin);
            }
            let packed = is_channel_layout(loops[1].extent, run.extent, width)
                && loops[1].is_fusible_for(SRC, &run);
            return Some(if packed {
                Method::Deinterleave
            } else {
                Method::Transposition
            });
        }
    } else if run.extent >= SHORT_RUN {
        return None;
    }
    if run.extent < SHORT_RUN && loops[1].extent > run.extent {
        loops.swap(0, 1);
    }
    Some(Method::Tiles)
}

/// Returns true if `channels` is too small for a transposition, and `pixels` is enough to fill a register.
fn is_channel_layout(channels: usize, pixels: usize, width: usize) -> bool {
    let has_few_channels = channels * width < SEGMENT
        || (channels * width <= MAX_PIXEL_BYTES && pixels * width >= 2 * LONG_ROW_BYTES);
    matches!(width, 1 | 2 | 4 | 8)
        && pixels >= MIN_PIXELS
        && (channels <= MAX_UNROLLED_CHANNELS || has_few_channels)
}

/// Returns true if the loop at `level` iterates over a batch of matrices whose rows do not fill a register
/// tile, and extends the rows of neither operand.
fn is_small_matrix_batch(loops: &[Loop<2>], level: usize, width: usize) -> bool {
    let (row_loop, column_loop, batch) = (loops[0], loops[1], loops[level]);
    level == 2
        && row_loop.extent < SHORT_RUN
        && (row_loop.extent.min(column_loop.extent) * width < SEGMENT || !width.is_power_of_two())
        && !row_loop.is_fusible_for(DST, &batch)
        && !column_loop.is_fusible_for(SRC, &batch)
}

/// Returns true if the rows are too short for the registers of `method`, so that shuffles may be faster.
fn may_shuffle(method: Method, loops: &[Loop<2>], width: usize) -> bool {
    let (run, rows, _) = plan::split_two_innermost(loops);
    let (shorter, longer) = (
        run.extent.min(rows.extent) * width,
        run.extent.max(rows.extent) * width,
    );
    let fills_registers = match method {
        Method::Deinterleave | Method::Interleave => longer >= LONG_ROW_BYTES,
        Method::Transposition => {
            shorter >= 2 * SEGMENT || (shorter >= SEGMENT && (longer >= 4 * SEGMENT || width == 1))
        }
        Method::Tiles | Method::Bands(_) => false,
        Method::Broadcast if run.extent * width >= 2 * SEGMENT => true,
        _ => run.extent * width >= LONG_ROW_BYTES && has_vector_loop(run.strides[SRC], width),
    };
    !fills_registers && Period::may_exist(loops, width)
}
