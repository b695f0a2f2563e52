//! Chooses how to run a closure over planned loops. Generic only over the number of operands.
//!
//! A closure is vectorized only along a run that is dense in every operand. A read-only POD operand that is
//! not dense is *staged*: copied to a dense stack buffer, one tile at a time.

use super::tuning::{
    MIN_DENSE_RUN, MIN_STAGED, RUN_TILE, SHORT_RUN, STAGE_BYTES, SWAPPED_RUN, TRANSPOSED_TILE,
    UNSTAGED_TILE,
};
use crate::engine::copy;
use crate::engine::nest::{Loop, Tile, has_zero_strides, plan, walk};
use crate::simd::SEGMENT;

/// A `max_bytes` value that allows every register width.
pub(super) const ANY_WIDTH: usize = usize::MAX;

/// The properties of the operands' types that the strategy depends on.
#[derive(Clone, Copy)]
pub(super) struct OperandTypes<const N: usize> {
    pub sizes: [usize; N],
    /// Which operands are read-only and POD.
    pub stageable: [bool; N],
    /// The operands that may have stride 0 in the dense loop, provided that all of them do.
    pub zero_stride: [bool; N],
}

/// How planned loops are traversed. `plan_and_run` runs it, and `describe_kernel` prints it.
#[derive(Clone, Copy)]
pub(super) enum Strategy<const N: usize> {
    /// A vector loop along each run, with registers of at most `max_bytes`.
    Dense {
        max_bytes: usize,
    },
    ShortRows,
    Strided,
    Tiled(Tile),
    Bands(usize),
    Staged(Staging<N>),
}

/// Which operands are staged, and in what tiles.
#[derive(Clone, Copy)]
pub(super) struct Staging<const N: usize> {
    pub staged: [bool; N],
    pub tile: Tile,
    /// Whether, after staging, a tile's rows are contiguous in every operand and form one run.
    pub merges_rows: bool,
    /// The row stride of a tile, in elements.
    pub pitch: usize,
}

/// Selects a strategy for planned `loops` with strides in bytes, and moves the two loops that it uses
/// innermost.
pub(super) fn select_strategy<const N: usize>(
    loops: &mut [Loop<N>],
    operands: &OperandTypes<N>,
    in_order: bool,
) -> Strategy<N> {
    let (run, rows, _) = plan::split_two_innermost(loops);
    let is_broadcast =
        has_zero_strides(&operands.zero_stride, &run.strides) && run.extent >= MIN_DENSE_RUN;
    let mut non_dense = [false; N];
    for (operand, non_dense) in non_dense.iter_mut().enumerate() {
        *non_dense = run.strides[operand] != operands.sizes[operand] as isize
            && !(is_broadcast && operands.zero_stride[operand]);
    }
    let all_dense = !non_dense.contains(&true);
    if all_dense && is_broadcast && run.extent < 2 * SHORT_RUN {
        return Strategy::ShortRows;
    }
    if all_dense && run.extent >= SHORT_RUN {
        return Strategy::Dense {
            max_bytes: ANY_WIDTH,
        };
    }
    let untiled = if all_dense && run.extent >= MIN_DENSE_RUN {
        let max_bytes = if loops.len() > 1 { SEGMENT } else { ANY_WIDTH };
        Strategy::Dense { max_bytes }
    } else {
        Strategy::Strided
    };
    let min_len = if matches!(untiled, Strategy::Dense { .. }) {
        4 * MIN_STAGED
    } else {
        MIN_STAGED
    };
    if in_order || plan::count(loops) < min_len {
        return untiled;
    }

    if run.extent < SHORT_RUN && !is_broadcast && run.extent * rows.extent >= 2 * SHORT_RUN {
        let staged = core::array::from_fn(|operand| {
            non_dense[operand] || !run.is_fusible_for(operand, &rows)
        });
        if let Some(capacity) =
            max_tile_len(&staged, operands).filter(|&capacity| capacity >= run.extent * SHORT_RUN)
        {
            let tile = Tile {
                run: run.extent,
                rows: (capacity.min(RUN_TILE) / run.extent) & !(SHORT_RUN - 1),
            };
            return Strategy::Staged(Staging {
                staged,
                tile,
                merges_rows: true,
                pitch: run.extent,
            });
        }
    }

    if run.extent < MIN_DENSE_RUN
        && let Some(level) = walk::find_band_level(loops)
    {
        return Strategy::Bands(level);
    }

    // The level at which a non-dense operand has its smallest stride, if that level is not the run.
    let transposed_level = (0..N)
        .filter(|&operand| non_dense[operand] && run.strides[operand] != 0)
        .map(|operand| plan::find_min_stride_level(loops, operand))
        .find(|&level| level > 0);
    if let Some(level) = transposed_level {
        plan::move_loop_inward(loops, level, 1);
    }
    let rows = plan::split_two_innermost(loops).1;

    if run.extent < MIN_DENSE_RUN && rows.extent > run.extent {
        loops.swap(0, 1);
        return Strategy::Tiled(Tile {
            run: SWAPPED_RUN,
            rows: run.extent,
        });
    }
    let has_vector_loops = || {
        (0..N).all(|operand| {
            !non_dense[operand]
                || copy::has_vector_loop(run.strides[operand], operands.sizes[operand])
        })
    };
    match (max_tile_len(&non_dense, operands), transposed_level) {
        (Some(capacity), Some(_)) if run.extent * rows.extent >= MIN_STAGED / 4 => {
            let tile_rows = rows.extent.min(TRANSPOSED_TILE.rows).min(capacity);
            let tile_run = run
                .extent
                .min(1 << (capacity / tile_rows).min(TRANSPOSED_TILE.run).ilog2());
            // A power-of-two pitch would map all rows to the same few cache sets.
            let pitch = if tile_run.is_multiple_of(128) {
                tile_run + 16
            } else {
                tile_run
            };
            let tile = Tile {
                run: tile_run,
                rows: if tile_run == run.extent {
                    (capacity / tile_run / tile_rows).max(1) * tile_rows
                } else {
                    tile_rows
                },
            };
            Strategy::Staged(Staging {
                staged: non_dense,
                tile,
                merges_rows: false,
                pitch,
            })
        }
        (Some(capacity), None) if run.extent >= SHORT_RUN && has_vector_loops() => {
            let capacity = capacity.min(RUN_TILE);
            let tile = Tile {
                run: run.extent.min(capacity),
                rows: (capacity / run.extent).max(1),
            };
            Strategy::Staged(Staging {
                staged: non_dense,
                tile,
                merges_rows: false,
                pitch: tile.run,
            })
        }
        (_, Some(_)) => Strategy::Tiled(UNSTAGED_TILE),
        _ => untiled,
    }
}

/// Returns the maximum element count of a tile, or `None` if `staged` marks no operand or marks one that is
/// not stageable.
fn max_tile_len<const N: usize>(staged: &[bool; N], operands: &OperandTypes<N>) -> Option<usize> {
    let mut bytes = 0;
    for (operand, _) in staged.iter().enumerate().filter(|(_, staged)| **staged) {
        if !operands.stageable[operand] {
            return None;
        }
        bytes += operands.sizes[operand];
    }
    STAGE_BYTES.checked_div(bytes)
}
