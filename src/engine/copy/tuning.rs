//! The thresholds and block sizes of the copy kernels.

use crate::simd::CACHE_LINE;

// Choosing a kernel.

/// Maximum element count at which a scalar strided loop is faster than another kernel's setup.
pub(super) const MAX_SCALAR_ELEMENTS: usize = 48;
/// A run shorter than this is mostly loop overhead, so it is interchanged with the next loop.
pub(super) const SHORT_RUN: usize = 8;
/// Minimum row size that amortizes the setup of a vector loop and its partly used last register.
pub(super) const LONG_ROW_BYTES: usize = 128;
/// Minimum length of a strided run that amortizes the setup of a vector loop.
pub(super) const MIN_VECTOR_RUN: usize = 16;
/// The side length of a tile of strided elements. Each row's cache line stays in the L1 cache.
pub(super) const STRIDED_TILE_SIDE: usize = 64;
/// Minimum element size that amortizes a call to `memcpy`, and is a long enough run by itself.
pub(super) const LONG_ELEMENT_BYTES: usize = 2048;
/// Rows whose stride is a multiple of this many bytes map to the same few L1 cache sets.
pub(super) const CONFLICT_STRIDE: isize = 2048;

// Channels.

/// Minimum pixel count that fills the channel kernels' registers.
pub(super) const MIN_PIXELS: usize = 16;
/// Maximum pixel size for the channel kernels. A larger pixel fills a cache line, and is transposed as a row.
pub(super) const MAX_PIXEL_BYTES: usize = 64;
/// The bytes per plane that one group of channels copies before the next group runs, so that the pixels are
/// still in the L1 cache.
pub(super) const PLANE_BAND_BYTES: usize = 128;
/// As `PLANE_BAND_BYTES`, for planes at a [`CONFLICT_STRIDE`], which evict each other on every pass.
pub(super) const CONFLICTING_PLANE_BAND_BYTES: usize = 1024;

// Shuffles.

/// Minimum period count that amortizes building a shuffle table, which takes about a microsecond.
pub(super) const MIN_PERIODS: usize = 128;
/// Maximum average number of reads per register. Above it, the other kernels are faster.
pub(super) const MAX_READS: usize = 5;
/// Maximum bytes of other periods between two reads of a cache line. Beyond it, the line may be evicted.
pub(super) const MAX_REUSE_DISTANCE_BYTES: usize = 4096;
/// The number of periods that share each load of a table entry. Their accumulators fit in registers.
pub(super) const PERIODS_PER_ITERATION: usize = 4;

// Transpositions with cached stores.

/// Maximum side length of a matrix that is copied as one patch. Grouping and splitting would take as long as
/// the copy.
pub(super) const SMALL_SIDE: usize = 64;
/// Maximum target row count of a patch in either operand, which bounds the size of its tables on the stack.
pub(super) const PATCH_ROWS: usize = 512;
/// The bytes of a destination row in a patch. With `PATCH_READ_BYTES`, a patch fits in the L2 cache.
pub(super) const PATCH_WRITE_BYTES: usize = 1024;
/// The bytes of a source row in a patch.
pub(super) const PATCH_READ_BYTES: usize = 512;
/// Minimum size of a copy that prefetches its destination, because some last-level cache misses are likely.
pub(super) const PREFETCHED_BYTES: usize = 4 << 20;
/// The bytes of each source row that are staged at a time.
pub(super) const STAGED_READ_BYTES: usize = 2 * CACHE_LINE;
/// The number of source rows of RGB pixels in a band. Their cache lines stay in the L1 cache between columns.
pub(super) const PADDED_BAND_ROWS: usize = 32;

// Transpositions with non-temporal stores.

/// Returns true if a destination of size `bytes` and its source exceed a typical last-level cache.
#[inline]
pub(super) fn exceeds_cache(bytes: usize) -> bool {
    #[cfg(test)]
    if FORCE_STREAMING.get() {
        return true;
    }
    bytes >= 10 << 20
}

#[cfg(test)]
std::thread_local! {
    /// Lets a test run the kernels for large copies on small inputs.
    pub(crate) static FORCE_STREAMING: core::cell::Cell<bool> = const { core::cell::Cell::new(false) };
}

/// The source row count of a patch, unless the destination needs more. Fewer rows are read faster.
pub(super) const STREAMED_ROWS: usize = 16;
/// The size of a patch. Two patches fit in the L2 cache.
pub(super) const STREAMED_PATCH_BYTES: usize = 128 << 10;
/// Minimum size that amortizes the setup of a patch of whole cache lines.
pub(super) const MIN_STREAMED_PATCH_BYTES: usize = 32 << 10;
/// Maximum target column count of a patch. Each column may be in a different page of the destination.
pub(super) const STREAMED_COLUMNS: usize = 1024;
/// The period in bytes with which cache lines are interleaved across the memory channels.
pub(super) const CHANNEL_CYCLE_BYTES: usize = 256;
/// Source rows are extended to this size, one page, for the hardware prefetcher, before destination rows are.
pub(super) const LONG_READ_BYTES: usize = 4096;
/// The bytes of a destination row in a buffered patch: enough to amortize one cache line of overlap.
pub(super) const BUFFERED_WRITE_BYTES: usize = 512;
/// Minimum destination row size for buffering. Shorter rows have too many partial cache lines.
pub(super) const MIN_BUFFERED_ROW_BYTES: usize = 8 * CACHE_LINE;
/// The number of cache lines prefetched per step. The processor drops prefetches in longer bursts.
pub(super) const PREFETCH_LINES: usize = 4;

// Joining and splitting.

/// Row size from which a part shares too few cache lines with adjacent parts to benefit from bands.
pub(super) const LONG_PART_ROW_BYTES: usize = 512;
/// Minimum count of evenly spaced rows for a banded join. Below it, per-part setup costs more than the cache
/// misses it avoids.
pub(super) const MIN_BAND_ROWS: usize = 32;
/// The bytes of the joined tensor in one band. The band stays in the L1 cache while each part is copied.
pub(super) const BAND_BYTES: usize = 16 << 10;
/// Maximum average row size of a part at which copying through a planar buffer is faster than a direct copy.
pub(super) const MAX_PLANAR_ROW_BYTES: usize = 4;

// Gathering.

/// Maximum static element count at which a loop with constant bounds is faster than a few strided copy calls.
pub(crate) const MAX_GATHERED_BY_ELEMENT: usize = 128;
/// Minimum count of non-contiguous elements per index at which `take` uses a separate copy for each index.
pub(crate) const MIN_TAKE_SLICE_LEN: usize = 16;
/// Minimum index count that amortizes the setup of an inner loop over the indices.
pub(crate) const MIN_INNER_INDEX_COUNT: usize = 8;
/// The row count of a band when there are fewer indices than `MIN_INNER_INDEX_COUNT`. The band stays in the
/// L1 cache while each index is copied.
pub(crate) const TAKE_BAND_ROWS: usize = 128;
