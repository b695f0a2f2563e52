//! The thresholds and block sizes of matrix products.

use crate::target::BARE_METAL;

// The generic kernel, for elements that have no vector type.

/// The number of output rows that reuse each converted row of the right operand.
pub(super) const GENERIC_TILE_ROWS: usize = 8;
/// The number of output columns that are accumulated together. The accumulators fit in the L1 cache.
pub(super) const GENERIC_TILE_COLUMNS: usize = 64;
/// An output with fewer columns is computed as dot products.
pub(super) const MIN_GENERIC_TILE_COLUMNS: usize = 4;
/// The number of independent accumulators in a dot product, which hide the latency of an addition.
pub(super) const DOT_ACCUMULATORS: usize = 8;
/// Larger elements use the naive kernel, which keeps no accumulators on the stack.
pub(super) const MAX_GENERIC_ELEMENT_BYTES: usize = 64;

// Kernel selection.

/// The maximum number of multiplications that are unrolled in the caller.
pub(super) const MAX_UNROLLED_VOLUME: usize = 64;
/// The minimum number of 16-byte vector multiplications that amortizes a call to a kernel with wider
/// registers.
pub(super) const MIN_DISPATCH_VECTORS: usize = 16;
/// The maximum element count per matrix for a shape-specialized kernel. Above it, constant loop bounds gain
/// little.
pub(super) const MAX_SMALL_ELEMENTS: usize = 32 * 32;
/// The maximum row count of a right operand that is kept in registers. It is about the number of registers.
pub(super) const MAX_REGISTER_RHS_ROWS: usize = 16;
/// Up to this number of multiplications, planning costs more time than it saves.
pub(super) const MAX_UNPLANNED_VOLUME: usize = 27;
/// 64-byte registers are used only if this many fit in both the longer output extent and the inner extent.
pub(super) const MIN_WIDE_REGISTERS: usize = 2;
/// The minimum output extent and the minimum number of multiplications for a blocked float product.
pub(super) const MIN_BLOCKED_EXTENT: usize = 5;
pub(super) const MIN_BLOCKED_VOLUME: usize = 32 * 32 * 32;

// The panel kernel, for narrow, small and integer products.

/// The maximum panel width in vectors. With four rows, the accumulators and operands fill 16 registers.
pub(super) const MAX_PANEL_VECTORS: usize = 3;
/// The panel width in vectors for a single-row output, which needs this many accumulators to hide their
/// latency.
pub(super) const SINGLE_ROW_VECTORS: usize = 8;
/// The inner extent of a block, such that a panel of 32-byte vectors fits in the L1 cache.
pub(super) const BLOCK_DEPTH: usize = 256;
/// The inner extent of a block if stack usage must be low or the right operand is streamed.
pub(super) const SMALL_BLOCK_DEPTH: usize = 32;
/// The inner extent of a block if a large right operand is not packed. The hardware prefetcher tracks this
/// many rows.
pub(super) const UNPACKED_DEPTH: usize = 8;
/// The row count of a block, such that its left operand fits in the L2 cache.
pub(super) const BLOCK_ROWS: usize = 240;
/// The maximum size of a right operand that fits in the L1 cache, regardless of its strides.
pub(super) const L1_CACHE_BYTES: usize = 32 << 10;

// Blocked products.

/// The row count of a register tile. Fewer rows would reload the panel too often, and more would not fit in
/// the registers.
pub(crate) const TILE_ROWS: usize = 6;
/// The maximum inner extent of a panel. Each additional panel along the inner axis costs one pass over the
/// output.
pub(super) const MAX_PANEL_DEPTH: usize = if BARE_METAL { 16 } else { 384 };
/// The size of the stack buffer for packed operands.
pub(super) const PACK_BUFFER_BYTES: usize = if BARE_METAL { 2 << 10 } else { 96 << 10 };
/// The size of the stack buffer that stages an output whose rows are not dense.
pub(super) const STAGING_BYTES: usize = if BARE_METAL { 256 } else { 12 << 10 };
/// The size of a block of the left operand that fits in the L2 cache together with a panel.
pub(super) const LEFT_BLOCK_BYTES: usize = 384 << 10;
/// The minimum number of multiplications per thread.
#[cfg(feature = "rayon")]
pub(crate) const MIN_THREAD_VOLUME: usize = 1 << 21;
