//! The thresholds of elementwise loops.

use crate::engine::nest::Tile;

// Static shapes.

/// Maximum element count of a fully unrolled nest. It must match the argument of `loop_nests!`.
pub(super) const MAX_UNROLLED: usize = 16;
/// Maximum element count at which a nest with constant bounds is faster than a call to the shared kernels.
pub(super) const MAX_INLINE: usize = 1024;
/// As `MAX_INLINE`, for a formula with vector math.
pub(super) const MAX_COMPUTE_BOUND_INLINE: usize = 128;
/// As `MAX_INLINE`, for a nest with runtime strides.
pub(super) const MAX_DECLARED: usize = 128;
/// As `MAX_INLINE`, for POD elements that a shared kernel would rearrange in registers.
pub(super) const MAX_SCALAR_COPY: usize = 256;
/// Overlapping register tiles stall the next read of the result. They are used only above this element count,
/// where the stall is amortized.
pub(super) const MAX_WITHOUT_OVERLAP: usize = 64;

// Runs.

/// Minimum run length for a vector loop.
pub(super) const MIN_DENSE_RUN: usize = 8;
/// With the widest registers, a run shorter than this would execute entirely in the remainder loop. Such a
/// run uses narrow registers, or is merged with the next rows where staging allows it.
pub(super) const SHORT_RUN: usize = 32;
/// Minimum length at which a dense run of `zip_flat` amortizes a call to the vector loop.
pub(crate) const LONG_FLAT_RUN: usize = 512;
/// Maximum dense element count at which a scalar loop in `map` is faster than the shared kernels' setup.
pub(crate) const MAX_SCALAR_MAP: usize = 64;

// Tiles.

/// Minimum element count for staging. Below it, staging costs more than it saves.
pub(super) const MIN_STAGED: usize = 512;
/// The size of the stack buffer that the staged operands share. It fits in the L2 cache.
pub(super) const STAGE_BYTES: usize = 64 << 10;
/// The element count of a tile that is staged in loop order. It fits in the L1 cache.
pub(super) const RUN_TILE: usize = 2048;
/// The largest tile for a transposed operand, which is dense across the rows. It reads whole cache lines, and
/// keeps long runs in the other operands.
pub(super) const TRANSPOSED_TILE: Tile = Tile {
    run: 1024,
    rows: 64,
};
/// As `TRANSPOSED_TILE`, when no operand can be staged. Every row's cache line stays in the L1 cache.
pub(super) const UNSTAGED_TILE: Tile = Tile { run: 32, rows: 32 };
/// The run length of a tile after a very short run is interchanged with the row loop. This many rows stay in
/// the L1 cache.
pub(super) const SWAPPED_RUN: usize = 256;
