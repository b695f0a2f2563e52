//! Copies with shuffles, from a table that is computed for one [`Period`] and applied to every period.
//!
//! This kernel handles layouts that are too fine-grained for tiles: batches of small matrices, small patches,
//! and reversed channels or pixels. Each destination register is gathered from a few source reads.

use core::mem::MaybeUninit;

use super::period::{Fragment, MAX_FRAGMENTS, Period};
use super::tuning::{MAX_READS, PERIODS_PER_ITERATION};
use super::{DST, SRC};
use crate::engine::nest::{Addresses, Bounds, Cursor, List, Loop, Positions, plan};
use crate::limits::MAX_RANK;
use crate::simd::{self, InstructionSet, Routine, SEGMENT, Shuffle, ZERO_INDEX};

/// The size of the unit that a shuffle can move across segments.
const WORD: usize = 4;
/// The maximum number of reads in a table.
const MAX_TABLE_LEN: usize = 128;

/// One read for a register, or one for each of its segments. Offsets are from the period's first element.
#[derive(Clone, Copy)]
#[repr(C, align(32))]
struct Read {
    shuffle_indices: [u8; 2 * SEGMENT],
    src: [isize; 2],
    /// The destination offset of the register, if this read completes it.
    dst: Option<isize>,
}

/// The reads that copy a period.
// Invariant: each read is within one of the period's dense source runs, and each write is within one of its
// destination runs.
struct ShuffleTable<'a> {
    reads: List<'a, Read>,
    /// The bytes in a register.
    register: usize,
    /// The size of a read: one segment for byte shuffles, or two segments for word shuffles.
    read: usize,
}

impl<'a> ShuffleTable<'a> {
    /// Returns the copy's period and its table, if there is a period. `loops` are in the destination's order.
    fn plan<'l>(
        loops: &'l [Loop<2>],
        width: usize,
        scratch: &'a mut [MaybeUninit<Read>; MAX_TABLE_LEN],
    ) -> Option<(Self, Period<'l>)> {
        let register = simd::shuffle_bytes()?;
        let has_words = register > SEGMENT
            && width.is_multiple_of(WORD)
            && loops
                .iter()
                .all(|axis_loop| axis_loop.strides[SRC] % WORD as isize == 0);
        let mut table = Self {
            reads: List::new(scratch),
            register,
            read: SEGMENT,
        };
        let period = [register, SEGMENT][usize::from(!has_words)..]
            .iter()
            .find_map(|&read| {
                table.reads.clear();
                table.read = read;
                Period::find(loops, width, register, read).filter(|period| table.fill(period))
            })?;
        Some((table, period))
    }

    /// Fills the table. Returns false if `period` needs too many reads.
    fn fill(&mut self, period: &Period<'_>) -> bool {
        let mut scratch = [MaybeUninit::uninit(); MAX_FRAGMENTS];
        let mut fragments = List::new(&mut scratch);
        period.list_fragments(&mut fragments);
        let (size, src_run) = (period.fragment_bytes(), period.run_bytes(SRC));
        let max_reads = MAX_TABLE_LEN.min(MAX_READS * period.bytes() / self.register);
        let per_register = self.register / size;
        fragments
            .as_slice()
            .chunks(period.run_bytes(DST) / size)
            .all(|run| {
                // The last register of a run overlaps the previous one, and rewrites some bytes.
                (0..run.len()).step_by(per_register).all(|start| {
                    let fragments = &run[start.min(run.len() - per_register)..][..per_register];
                    self.add_register(fragments, size, src_run, max_reads)
                })
            })
    }

    /// Adds the reads that gather one register from fragments of `size` bytes.
    fn add_register(
        &mut self,
        fragments: &[Fragment],
        size: usize,
        src_run: usize,
        max_reads: usize,
    ) -> bool {
        let (read, per_read) = (self.read, self.read >> size.ilog2());
        let loads = if read < self.register { 2 } else { 1 };
        let mut missing = u32::MAX >> (u32::BITS as usize - fragments.len());
        while self.reads.as_slice().len() < max_reads {
            let mut entry = Read {
                shuffle_indices: [ZERO_INDEX; 2 * SEGMENT],
                src: [0; 2],
                dst: None,
            };
            for (load, src) in entry.src[..loads].iter_mut().enumerate() {
                let indices = load * per_read..(load + 1) * per_read;
                let lowest = indices
                    .clone()
                    .min_by_key(|&index| (missing >> index & 1 == 0, fragments[index].src));
                let lowest = fragments[lowest.unwrap_or(0)];
                // Clamp the offset, so that the read does not pass the end of its run.
                *src = lowest.src.min(lowest.run + (src_run - read) as isize);
                for index in indices {
                    let byte_offset = fragments[index].src.wrapping_sub(*src) as usize;
                    if byte_offset <= read - size {
                        missing &= !(1 << index);
                        for (byte, shuffle_index) in entry.shuffle_indices[index * size..][..size]
                            .iter_mut()
                            .enumerate()
                        {
                            // A word index is a little-endian number, of which only the low bits are used.
                            *shuffle_index = if read == SEGMENT {
                                byte_offset + byte
                            } else {
                                (byte_offset + byte) / WORD
                            } as u8;
                        }
                    }
                }
            }
            entry.dst = (missing == 0).then_some(fragments[0].dst);
            self.reads.push(entry);
            if missing == 0 {
                return true;
            }
        }
        false
    }
}

/// All the periods of a copy. Each covers `period_extent` iterations of `axis_loop`, and one iteration of
/// each loop in `outer`.
struct Periods<'a> {
    first: Addresses<2>,
    axis_loop: Loop<2>,
    period_extent: usize,
    outer: &'a [Loop<2>],
    bounds: [Bounds; 2],
}

/// `periods` must belong to the valid copy for which the table was planned.
impl Routine<&Periods<'_>> for &ShuffleTable<'_> {
    type Output = ();

    #[inline(always)]
    unsafe fn run<I: InstructionSet>(self, periods: &Periods<'_>) {
        assert!(I::SHUFFLES && self.register == size_of::<I::Shuffler>());
        if const { I::SHUFFLES } {
            // SAFETY: `I` is supported, and the table was planned for its register.
            unsafe {
                if size_of::<I::Shuffler>() > SEGMENT && self.read > SEGMENT {
                    apply_table::<I::Shuffler, true>(self.reads.as_slice(), periods)
                } else {
                    apply_table::<I::Shuffler, false>(self.reads.as_slice(), periods)
                }
            }
        }
    }
}

/// # Safety
/// The processor supports `V`. `reads` were planned for `V` and `periods`, and have word indices if `WORDS`.
#[inline(always)]
unsafe fn apply_table<V: Shuffle, const WORDS: bool>(reads: &[Read], periods: &Periods<'_>) {
    let &Periods {
        axis_loop,
        period_extent,
        bounds,
        ..
    } = periods;
    for first in Positions::new(periods.outer, periods.first) {
        let mut start = 0;
        while start < axis_loop.extent {
            // The start of the last periods is clamped, so some elements may be copied more than once.
            let mut starts = [first; PERIODS_PER_ITERATION];
            for addresses in &mut starts {
                *addresses = first.add_strides(
                    &axis_loop.strides,
                    start.min(axis_loop.extent - period_extent),
                );
                start += period_extent;
            }
            // SAFETY: each of `starts` addresses a whole period, and the table's offsets are within a period.
            unsafe {
                let mut registers = [V::zero(); PERIODS_PER_ITERATION];
                for read in reads {
                    let shuffle_indices = V::load(read.shuffle_indices.as_ptr());
                    for (register, addresses) in registers.iter_mut().zip(&starts) {
                        let source = |load: usize| {
                            let src = addresses[SRC].offset(read.src[load]).cast_const();
                            bounds[SRC].check(src, if WORDS { size_of::<V>() } else { SEGMENT });
                            src
                        };
                        *register = if WORDS {
                            register.merge_words(V::load(source(0)), shuffle_indices)
                        } else {
                            register.or(V::load_segments(source).shuffle(shuffle_indices))
                        };
                    }
                    if let Some(dst) = read.dst {
                        for (register, addresses) in registers.iter().zip(&starts) {
                            bounds[DST].check(addresses[DST].offset(dst), size_of::<V>());
                            register.store(addresses[DST].offset(dst));
                        }
                        registers = [V::zero(); PERIODS_PER_ITERATION];
                    }
                }
            }
        }
    }
}

/// Returns `loops` sorted in the destination's order, and each operand's starting offset.
fn sort_by_destination<'a>(
    loops: &[Loop<2>],
    scratch: &'a mut [Loop<2>; MAX_RANK],
) -> (&'a [Loop<2>], [isize; 2]) {
    let ordered = &mut scratch[..loops.len()];
    ordered.copy_from_slice(loops);
    let origin = plan::orient(ordered, DST);
    plan::sort(ordered, DST);
    (ordered, origin)
}

/// Returns true if [`copy`] supports `loops`.
pub(super) fn is_supported(loops: &[Loop<2>], width: usize) -> bool {
    let (mut ordered, mut reads) = (
        [Loop::ONCE; MAX_RANK],
        [MaybeUninit::uninit(); MAX_TABLE_LEN],
    );
    ShuffleTable::plan(
        sort_by_destination(loops, &mut ordered).0,
        width,
        &mut reads,
    )
    .is_some()
}

/// Performs the copy if it has a period that needs few reads. Returns whether it did.
///
/// # Safety
/// `loops` and `first` are a valid copy. The loops may have any order and direction.
#[inline(never)]
pub(super) unsafe fn copy(loops: &[Loop<2>], first: Addresses<2>, width: usize) -> bool {
    let (mut ordered, mut reads) = (
        [Loop::ONCE; MAX_RANK],
        [MaybeUninit::uninit(); MAX_TABLE_LEN],
    );
    let (loops, origin) = sort_by_destination(loops, &mut ordered);
    let Some((table, period)) = ShuffleTable::plan(loops, width, &mut reads) else {
        return false;
    };
    let incomplete_levels =
        || (0..loops.len()).filter(|&level| period.extent(level) < loops[level].extent);
    let inner = incomplete_levels().min_by_key(|&level| {
        (
            !period.is_partial(level),
            loops[level].extent < PERIODS_PER_ITERATION,
        )
    });
    let (axis_loop, period_extent) = inner.map_or((Loop::ONCE, 1), |level| {
        (loops[level], period.extent(level))
    });
    let mut scratch = [MaybeUninit::uninit(); MAX_RANK];
    let mut outer = List::new(&mut scratch);
    for level in incomplete_levels().filter(|&level| Some(level) != inner) {
        outer.push(loops[level]);
    }
    let first = first.add_strides(&origin, 1);
    let periods = Periods {
        first,
        axis_loop,
        period_extent,
        outer: outer.as_slice(),
        bounds: Bounds::from_copy(loops, first, width),
    };
    // SAFETY: a period partially covers at most one loop, `axis_loop`, so each position starts a row of whole
    // periods.
    unsafe { simd::dispatch(&table, &periods) };
    true
}
