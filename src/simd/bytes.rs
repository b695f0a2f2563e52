//! Registers of bytes, for kernels that move elements and do no arithmetic.

/// The size of a register segment in bytes.
pub(crate) const SEGMENT: usize = 16;

/// The [`Shuffle`] index that selects no source byte and produces 0.
pub(crate) const ZERO_INDEX: u8 = 0x80;

/// A register of one or more segments. As with a [`Vector`](super::Vector), the existence of a value proves
/// that the CPU supports the type.
pub trait ByteVector: Copy {
    /// A register of one segment on the same processor.
    type Segment: ByteVector;

    const SEGMENTS: usize = size_of::<Self>() / SEGMENT;

    /// # Safety
    /// The CPU supports `Self`.
    unsafe fn from_segments(segment: impl Fn(usize) -> Self::Segment) -> Self;
    fn segment(self, index: usize) -> Self::Segment;
    /// Interleaves the `WIDTH`-byte elements of `self` and `other` within each segment. Returns the
    /// interleaved low halves, then the high halves. `WIDTH` is 1, 2, 4 or 8.
    fn interleave<const WIDTH: usize>(self, other: Self) -> [Self; 2];
    /// Selects the bits of `self` where `mask` is set, and those of `other` elsewhere.
    fn blend(self, other: Self, mask: Self) -> Self;

    /// Stores `self`, non-temporally if [`InstructionSet::STREAMS`](super::InstructionSet::STREAMS) is true.
    ///
    /// # Safety
    /// `destination` is aligned and valid for a write of `Self`. The bytes are not accessed again before
    /// [`InstructionSet::fence`](super::InstructionSet::fence).
    #[inline(always)]
    unsafe fn stream(self, destination: *mut u8) {
        // SAFETY: the caller guarantees that `destination` is valid for the write.
        unsafe { self.store(destination) }
    }

    /// # Safety
    /// The CPU supports `Self`.
    #[inline(always)]
    unsafe fn zero() -> Self {
        // SAFETY: every bit pattern is a valid `Self`.
        unsafe { core::mem::zeroed() }
    }

    /// # Safety
    /// The CPU supports `Self`, and `source` is valid for reads of `size_of::<Self>()` bytes.
    #[inline(always)]
    unsafe fn load(source: *const u8) -> Self {
        // SAFETY: `source` is valid for the read, and every bit pattern is a valid `Self`.
        unsafe { source.cast::<Self>().read_unaligned() }
    }

    /// Reads segment `index` from `address(index)`.
    ///
    /// # Safety
    /// The CPU supports `Self`, and a segment can be read at each address.
    #[inline(always)]
    unsafe fn load_segments(address: impl Fn(usize) -> *const u8) -> Self {
        // SAFETY: a CPU that supports `Self` supports `Self::Segment`, and each address is valid for reads.
        unsafe {
            Self::from_segments(
                #[inline(always)]
                |index| Self::Segment::load(address(index)),
            )
        }
    }

    /// # Safety
    /// `destination` is valid for writes of `size_of::<Self>()` bytes.
    #[inline(always)]
    unsafe fn store(self, destination: *mut u8) {
        // SAFETY: the caller guarantees that `destination` is valid for the write.
        unsafe { destination.cast::<Self>().write_unaligned(self) }
    }
}

/// A register of at most two segments, whose bytes can be rearranged by a table.
pub trait Shuffle: ByteVector {
    /// Selects the bytes of `self` at `indices` within each segment. [`ZERO_INDEX`] produces 0.
    fn shuffle(self, indices: Self) -> Self;
    fn or(self, other: Self) -> Self;

    /// Selects the 4-byte words of `source` at `indices`, across segments. Keeps the word of `self` where the
    /// index bytes are [`ZERO_INDEX`]. A single-segment register returns `self`.
    #[inline(always)]
    fn merge_words(self, _source: Self, _indices: Self) -> Self {
        const { assert!(Self::SEGMENTS == 1) };
        self
    }
}

/// Transposes, in each segment, a square of `SIDE` by `SIDE` elements of `WIDTH` bytes.
#[inline(always)]
pub(crate) fn transpose_segments<V: ByteVector, const WIDTH: usize, const SIDE: usize>(
    rows: [V; SIDE],
) -> [V; SIDE] {
    perfect_shuffle::<V, WIDTH, SIDE>(rows, SIDE.ilog2())
}

/// Applies `round_count` perfect shuffles to the elements of `registers`, within each segment.
///
/// Each round rotates the bits of an element's (register, lane) index left by one.
#[inline(always)]
pub(crate) fn perfect_shuffle<V: ByteVector, const WIDTH: usize, const COUNT: usize>(
    mut registers: [V; COUNT],
    round_count: u32,
) -> [V; COUNT] {
    for _ in 0..round_count {
        let previous = registers;
        for pair in 0..COUNT / 2 {
            [registers[2 * pair], registers[2 * pair + 1]] =
                previous[pair].interleave::<WIDTH>(previous[pair + COUNT / 2]);
        }
    }
    registers
}
