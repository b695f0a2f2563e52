//! The thresholds and block sizes of convolutions.

/// Maximum multiplication count for the naive loops. Up to it, they take less time than a blocked product's
/// setup.
pub(super) const MAX_NAIVE_MULTIPLICATIONS: usize = 256;
/// Minimum channel count for copying a patch one tap at a time. Below it, each patch row is one copy.
pub(super) const MIN_CHANNELS_BY_TAP: usize = 32;
/// The pixel count of a depthwise tile. Its independent accumulators hide the multiplication latency.
pub(super) const DEPTHWISE_PIXELS: usize = 7;
/// The size of the stack buffer for packed depthwise weights.
pub(super) const DEPTHWISE_BUFFER_BYTES: usize = 32 << 10;
/// The approximate cost of a depthwise multiplication, relative to one in a matrix product.
pub(super) const DEPTHWISE_COST: usize = 4;

/// Minimum input and output channel count for Winograd's method. Below it, the transforms cost more than
/// they save.
#[cfg(feature = "alloc")]
pub(super) const MIN_WINOGRAD_CHANNELS: usize = 16;
/// Maximum size of the transformed weights for 6×6 tiles, which need fewer multiplications but more
/// weights. Above it, loading the weights dominates, because such wide layers usually have small images.
#[cfg(feature = "alloc")]
pub(super) const MAX_LARGE_TILE_BYTES: usize = 6 << 20;
/// The size of the transformed inputs and sums of a block of tiles, chosen to fit the L2 cache.
#[cfg(feature = "alloc")]
pub(super) const WINOGRAD_BLOCK_BYTES: usize = 512 << 10;
/// The lower bound on a block's tile capacity, which amortizes reading all the weights once per block.
#[cfg(feature = "alloc")]
pub(super) const WINOGRAD_BLOCK_TILES: usize = 30;
/// An output of Winograd's method is recomputed directly if its tile's error scale exceeds it by this
/// factor. The factor bounds the relative error, and about one output in 200 of random data with no bias is
/// that close to 0.
#[cfg(feature = "alloc")]
pub(super) const MAX_ERROR_SCALE_RATIO: f64 = 256.0;
/// All channels of an output pixel are recomputed directly if one input pixel of its tile exceeds its whole
/// window by this factor. The error of the other pixels is proportional to it, and ordinary activations
/// stay below 1.
#[cfg(feature = "alloc")]
pub(super) const MAX_PIXEL_TO_WINDOW_RATIO: f64 = 4.0;
