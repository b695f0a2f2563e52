//! Finds the *period* of a copy: a small repeating block that is dense enough in both operands to fill
//! registers.

use super::tuning::{LONG_ROW_BYTES, MAX_REUSE_DISTANCE_BYTES, MIN_PERIODS};
use super::{DST, SRC};
use crate::engine::nest::{List, Loop, plan};
use crate::limits::MAX_RANK;
use crate::simd::{self, SEGMENT};

/// The maximum number of fragments in a period.
pub(super) const MAX_FRAGMENTS: usize = 512;

/// The repeating block of a copy: the first iterations of some of its loops.
pub(super) struct Period<'a> {
    pub loops: &'a [Loop<2>],
    pub width: usize,
    /// The period's iteration count on each loop.
    extents: [u16; MAX_RANK],
}

impl<'a> Period<'a> {
    /// Returns true if the copy is large enough and `width` small enough to search for a period, and the
    /// processor has fast shuffles.
    #[inline]
    pub fn may_exist(loops: &[Loop<2>], width: usize) -> bool {
        let is_large = |register: usize| plan::count(loops) * width >= MIN_PERIODS * register;
        width < SEGMENT && is_large(SEGMENT) && simd::shuffle_bytes().is_some_and(is_large)
    }

    /// Returns a period whose destination runs have at least `register` bytes, and whose source runs have at
    /// least `read` bytes.
    ///
    /// The period partially covers at most one loop: a copy that is long in both directions needs blocking.
    pub fn find(loops: &'a [Loop<2>], width: usize, register: usize, read: usize) -> Option<Self> {
        let mut period = Self {
            loops,
            width,
            extents: [1; MAX_RANK],
        };
        period.extend_run(DST, |run| {
            let whole_registers = register >> run.trailing_zeros().min(register.ilog2());
            if run < LONG_ROW_BYTES {
                whole_registers.min(4 * LONG_ROW_BYTES / run)
            } else {
                1
            }
        });
        period.extend_run(SRC, |run| read.div_ceil(run));
        period.extend_small_period();
        let partial_levels = (0..loops.len()).filter(|&level| period.is_partial(level));
        (period.run_bytes(DST) >= register
            && period.run_bytes(SRC) >= read
            && period.bytes() <= MAX_FRAGMENTS * period.fragment_bytes()
            && period.count() >= MIN_PERIODS
            && partial_levels.count() <= 1
            && period.reads_whole_lines())
        .then_some(period)
    }

    /// Extends the dense run of `operand` while `repeat_count` of the run's size is greater than 1.
    fn extend_run(&mut self, operand: usize, repeat_count: impl Fn(usize) -> usize) {
        let mut run = self.width;
        while let (requested @ 2.., Some(level)) =
            (repeat_count(run), self.find_contiguous_level(operand, run))
        {
            let extent = self.loops[level].extent;
            let covered = if extent <= requested.max(LONG_ROW_BYTES / run) {
                extent
            } else {
                requested
            };
            self.extents[level] = self.extents[level].max(covered as u16);
            if self.is_partial(level) {
                break;
            }
            run *= extent;
        }
    }

    /// Covers more of the next loop, so that loop overhead does not dominate a small period.
    fn extend_small_period(&mut self) {
        let levels = || 0..self.loops.len();
        let is_incomplete = |&level: &usize| self.extent(level) < self.loops[level].extent;
        if let Some(level) = levels()
            .find(|&level| self.is_partial(level))
            .or(levels().find(is_incomplete))
        {
            while self.bytes() <= LONG_ROW_BYTES
                && self.count() >= 8 * MIN_PERIODS
                && 16 * self.extent(level) <= self.loops[level].extent
            {
                self.extents[level] *= 2;
            }
        }
    }

    /// Returns the level of the loop whose absolute stride in `operand` is `run` bytes, and so extends that
    /// run.
    fn find_contiguous_level(&self, operand: usize, run: usize) -> Option<usize> {
        self.loops
            .iter()
            .position(|axis_loop| axis_loop.strides[operand].unsigned_abs() == run)
    }

    /// Returns the period's iteration count on the loop at `level`.
    pub fn extent(&self, level: usize) -> usize {
        self.extents[level].into()
    }

    /// Returns true if the period covers several iterations of the loop at `level`, but not all.
    pub fn is_partial(&self, level: usize) -> bool {
        (2..self.loops[level].extent).contains(&self.extent(level))
    }

    /// Returns the number of bytes that one period writes.
    pub fn bytes(&self) -> usize {
        (0..self.loops.len()).fold(self.width, |bytes, level| bytes * self.extent(level))
    }

    /// Returns the number of periods in the copy.
    fn count(&self) -> usize {
        plan::count(self.loops) * self.width / self.bytes()
    }

    /// Returns the size in bytes of each dense run of `operand`.
    pub fn run_bytes(&self, operand: usize) -> usize {
        self.find_dense_loops(operand).0
    }

    /// Returns the size in bytes of each dense run of `operand`, and a mask of the loops that form the run.
    fn find_dense_loops(&self, operand: usize) -> (usize, [bool; MAX_RANK]) {
        let (mut run, mut is_dense) = (self.width, [false; MAX_RANK]);
        while let Some(level) = self.find_contiguous_level(operand, run) {
            run *= self.extent(level);
            is_dense[level] = true;
            if self.extent(level) < self.loops[level].extent {
                break;
            }
        }
        (run, is_dense)
    }

    /// Returns true if a traversal in the destination's order reads the rest of each source cache line within
    /// `MAX_REUSE_DISTANCE_BYTES`.
    fn reads_whole_lines(&self) -> bool {
        let run = self.run_bytes(SRC);
        let Some(next) = self
            .find_contiguous_level(SRC, run)
            .filter(|_| run < LONG_ROW_BYTES)
        else {
            return true;
        };
        let period_count = |level: usize| self.loops[level].extent.div_ceil(self.extent(level));
        (0..next).map(period_count).product::<usize>() <= MAX_REUSE_DISTANCE_BYTES / self.bytes()
    }

    /// Returns the fragment size: the largest size that never crosses a segment boundary in the destination.
    pub fn fragment_bytes(&self) -> usize {
        1 << self.width.trailing_zeros().min(SEGMENT.ilog2())
    }

    /// Appends the period's fragments to `fragments`, in the destination's order.
    pub fn list_fragments(&self, fragments: &mut List<'_, Fragment>) {
        let is_dense = self.find_dense_loops(SRC).1;
        let lowest = |level: usize| {
            self.loops[level].strides[SRC].min(0) * (self.extent(level) as isize - 1)
        };
        let run = (0..self.loops.len())
            .filter(|&level| is_dense[level])
            .map(lowest)
            .sum();
        for offset in (0..self.width as isize).step_by(self.fragment_bytes()) {
            fragments.push(Fragment {
                dst: offset,
                src: offset,
                run,
            });
        }
        for (level, axis_loop) in self.loops.iter().enumerate() {
            let [dst, src] = axis_loop.strides;
            let run = if is_dense[level] { 0 } else { src };
            for previous in 0..fragments.as_slice().len() * (self.extent(level) - 1) {
                let previous = fragments.as_slice()[previous];
                fragments.push(Fragment {
                    dst: previous.dst + dst,
                    src: previous.src + src,
                    run: previous.run + run,
                });
            }
        }
    }
}

/// A part of an element. Offsets are relative to the period's first element.
#[derive(Clone, Copy)]
pub(super) struct Fragment {
    pub dst: isize,
    pub src: isize,
    /// The offset of the dense source run that contains the fragment.
    pub run: isize,
}
