//! The thresholds that every kernel family shares.

/// Maximum element count that runs unplanned. Up to it, planning costs more than a better loop order saves.
pub(super) const MAX_UNPLANNED: usize = 128;

/// Maximum element count of a small block, which does not amortize a kernel call.
pub(super) const MAX_SMALL_BLOCK_LEN: usize = 48;
/// Minimum extent at which a loop around small blocks is used as the run, instead of the blocks' own loops.
pub(super) const MIN_BANDED_LOOP: usize = 32;
/// The number of small blocks in a band. The band stays in the L1 cache during the passes over it, one for
/// each element of a block.
pub(super) const BAND_BLOCKS: usize = 64;
