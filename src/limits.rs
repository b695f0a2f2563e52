//! The library's fixed limits, and the sentinels for values that are unknown at compile time.

/// The highest rank of a [`DynRank`](crate::DynRank) shape.
pub const MAX_RANK: usize = 32;

/// The highest rank of a shape written as a tuple.
pub const MAX_STATIC_RANK: usize = 8;

/// The size in bytes above which building an inline result is a build error.
pub const MAX_INLINE_BYTES: usize = 256 * 1024;

/// The sentinel for a runtime extent, axis or index in compile-time arithmetic. No valid extent equals it,
/// because element counts are at most `isize::MAX`.
pub(crate) const UNKNOWN: usize = usize::MAX;

/// The sentinel for a runtime stride or step in compile-time arithmetic.
pub(crate) const UNKNOWN_STRIDE: isize = isize::MIN;
