//! The thresholds and block sizes of reductions.

use crate::element::overflow::MAX_MARKED_SUM_LEN;
use crate::target::BARE_METAL;

// Accuracy.

/// The longest chain of additions in one lane of a partial result. It bounds the rounding error.
pub(super) const CHAIN_LEN: usize = 16;
/// The maximum number of elements that firmware adds up in one scalar loop, where a second level would cost flash.
pub(super) const MAX_BARE_METAL_CHAIN_LEN: usize = 1024;
/// The maximum number of elements that any kernel merges into one partial result. Integer sums and means rely on it.
pub(super) const MAX_PARTIAL_LEN: usize = MAX_MARKED_SUM_LEN;
/// The maximum number of elements of a user's type in one partial result. Their total is not compensated.
pub(super) const SEMIRING_BLOCK_LEN: usize = 256;
/// The chains of a run whose elements fit no register.
#[cfg(any(feature = "half", feature = "num-complex"))]
pub(super) const SCALAR_LANES: usize = 8;

// Choosing a kernel.

/// The largest partial result that the shared kernels take. A tile holds 64 of them with their totals.
pub(super) const MAX_PARTIAL_BYTES: usize = 128;
/// The maximum number of elements for which a nest with constant bounds beats a call to the shared kernels.
pub(super) const MAX_INLINE_ELEMENTS: usize = 512;
/// The longest static run for which the baseline's registers, in the caller, beat a call to wider ones.
pub(super) const MAX_INLINE_RUN: usize = 64;
/// The maximum number of computed terms that one output takes in a scalar loop, where all bounds are constants.
pub(super) const MAX_INLINE_CHAIN_LEN: usize = 64;
/// The maximum number of elements for which planning costs more than it saves.
pub(super) const MAX_UNPLANNED_ELEMENTS: usize = 128;
/// A loop shorter than this is mostly overhead, and should not be innermost.
pub(super) const SHORT_LOOP: usize = 8;
/// In a scalar loop nest, up to this many passes over a long loop cost less than a short innermost loop.
pub(super) const MAX_REPEATED_PASSES: usize = 4;

// Blocks.

/// The registers that a run is spread over, to hide the latency of an addition.
pub(super) const ACCUMULATORS: usize = 4;
/// The factors of an integer product that share one range check: a few registers.
pub(super) const PRODUCT_CHUNK: usize = 128;
/// The stack space for a tile's partial results, totals and centers. It stays in the L1 cache.
pub(super) const TILE_BYTES: usize = 32 << 10;
/// The maximum number of elements in a row that is made of several narrow ones: enough to hide the loop's overhead.
pub(super) const MAX_WIDENED_ROW: usize = 512;
/// The block of an `argmax`. It is read twice, so it has to stay in the L1 cache.
pub(super) const SEARCH_BLOCK_BYTES: usize = 16 << 10;
/// The number of elements that are compared at once in the search for a known value: a few registers.
pub(super) const SEARCH_STEP: usize = 32;
/// Up to this length, going through a whole run costs less than the mispredicted branch that stops a search.
pub(super) const MAX_BRANCHLESS_SEARCH: usize = 128;
/// The maximum number of outputs of an `argmax` that advance together. Their values and steps stay in the L1 cache.
pub(super) const ARG_EXTREME_TILE: usize = 2048;
/// The maximum number of running sums that advance together. They stay in the L1 cache.
pub(super) const SCAN_TILE: usize = 1024;
/// A run of computed terms that is shorter than this gets a loop with no blocks and no total.
pub(super) const SHORT_COMPUTED_RUN: usize = 128;
/// The maximum number of outputs of a computed reduction that advance together.
pub(super) const COMPUTED_ROW: usize = 512;
/// The approximate number of elements in one batch of a softmax, which stays in the L1 cache.
pub(super) const SOFTMAX_BATCH: usize = 1024;
/// From this length, the scalar end of a row's exponentials costs less than one more pass would.
pub(super) const LONG_SOFTMAX_ROW: usize = 256;
/// The maximum number of columns of a softmax that advance together. Firmware has little stack.
pub(super) const SOFTMAX_COLUMNS: usize = if BARE_METAL { 4 } else { 256 };
