//! Traverses planned loops at run time: one position at a time, or two levels at a time for a kernel.

use super::plan::{self, Loop};
use super::tuning::{BAND_BLOCKS, MAX_SMALL_BLOCK_LEN, MIN_BANDED_LOOP};

/// Each operand's address. Loops over these have their strides in bytes.
pub(crate) type Addresses<const N: usize> = [*mut u8; N];

/// The position in each of `N` operands: [`Addresses`], or offsets.
pub(crate) trait Cursor<const N: usize>: Copy {
    /// Advances each operand by `steps` times its stride. The arithmetic wraps, and the result may be out of
    /// bounds.
    fn add_strides(self, strides: &[isize; N], steps: usize) -> Self;
}

macro_rules! cursor {
    ($cursor:ty, $add:ident) => {
        impl<const N: usize> Cursor<N> for $cursor {
            #[cfg_attr(not(debug_assertions), inline(always))]
            fn add_strides(mut self, strides: &[isize; N], steps: usize) -> Self {
                let mut operand = 0;
                while operand < N {
                    self[operand] =
                        self[operand].$add(strides[operand].wrapping_mul(steps as isize));
                    operand += 1;
                }
                self
            }
        }
    };
}
cursor!(Addresses<N>, wrapping_offset);
cursor!([isize; N], wrapping_add);

/// An iterator over the cursor at each index of a nest, with the first loop varying fastest.
///
/// It stores a counter instead of a list of indices, so that it fits in registers. It does not recurse, since
/// recursion would move a kernel out of the function that is compiled for its instruction set.
#[derive(Clone)]
pub(crate) struct Positions<'a, C, const N: usize> {
    inner: Loop<N>,
    outer: &'a [Loop<N>],
    origin: C,
    current: C,
    /// The remaining iterations of `inner`.
    remaining: usize,
    /// How many times `inner` has been started, and the total iteration count of `outer`.
    outer_progress: (usize, usize),
}

impl<'a, C: Cursor<N>, const N: usize> Positions<'a, C, N> {
    /// Every extent in `loops` is nonzero.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn new(loops: &'a [Loop<N>], origin: C) -> Self {
        let (inner, outer) = plan::split_innermost(loops);
        Self {
            inner,
            outer,
            origin,
            current: origin,
            remaining: inner.extent,
            outer_progress: (1, plan::count(outer)),
        }
    }
}

impl<C: Cursor<N>, const N: usize> Iterator for Positions<'_, C, N> {
    type Item = C;

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn next(&mut self) -> Option<C> {
        if self.remaining == 0 {
            if self.outer_progress.0 >= self.outer_progress.1 {
                return None;
            }
            self.current = advance_to_step(self.outer, self.origin, self.outer_progress.0);
            self.remaining = self.inner.extent;
            self.outer_progress.0 += 1;
        }
        let current = self.current;
        self.current = current.add_strides(&self.inner.strides, 1);
        self.remaining = self.remaining.wrapping_sub(1);
        Some(current)
    }
}

/// Returns `cursor` advanced to iteration `step` of `loops`.
#[inline]
fn advance_to_step<C: Cursor<N>, const N: usize>(
    loops: &[Loop<N>],
    mut current: C,
    mut step: usize,
) -> C {
    for axis_loop in loops {
        if step < axis_loop.extent {
            return current.add_strides(&axis_loop.strides, step);
        }
        let extent = axis_loop.extent.max(1);
        current = current.add_strides(&axis_loop.strides, step % extent);
        step /= extent;
    }
    current
}

/// Two loops with strides in bytes: the unit of a kernel's work.
#[derive(Clone, Copy)]
pub(crate) struct Block<const N: usize> {
    pub first: Addresses<N>,
    pub run: Loop<N>,
    pub rows: Loop<N>,
}

/// Calls `visit` with the two innermost loops as one block, at each index of the outer loops in plan order.
#[inline]
pub(crate) fn for_each_block<const N: usize>(
    loops: &[Loop<N>],
    first: Addresses<N>,
    mut visit: impl FnMut(&Block<N>),
) {
    let (run, rows, outer) = plan::split_two_innermost(loops);
    for first in Positions::new(outer, first) {
        visit(&Block { first, run, rows });
    }
}

/// Returns the level of the first loop with an extent of at least `MIN_BANDED_LOOP`, if it encloses two or
/// more loops that form a small block.
#[inline]
pub(crate) fn find_band_level<const N: usize>(loops: &[Loop<N>]) -> Option<usize> {
    let level = loops
        .iter()
        .position(|axis_loop| axis_loop.extent >= MIN_BANDED_LOOP)?;
    (level >= 2 && plan::count(&loops[..level]) <= MAX_SMALL_BLOCK_LEN).then_some(level)
}

/// Calls `visit` for each position in the small block, with a band of the loop at `level` as the run. `level`
/// comes from [`find_band_level`].
pub(crate) fn for_each_band<const N: usize>(
    loops: &[Loop<N>],
    level: usize,
    first: Addresses<N>,
    visit: &mut dyn FnMut(&Block<N>),
) {
    let (rows, band_loop) = (loops[0], loops[level]);
    for first in Positions::new(&loops[level + 1..], first) {
        for start in (0..band_loop.extent).step_by(BAND_BLOCKS) {
            let run = band_loop.with_extent(BAND_BLOCKS.min(band_loop.extent - start));
            for first in Positions::new(
                &loops[1..level],
                first.add_strides(&band_loop.strides, start),
            ) {
                visit(&Block { first, run, rows });
            }
        }
    }
}

/// The maximum extent of a tile on each of the two innermost loops.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Tile {
    pub run: usize,
    pub rows: usize,
}

/// Calls `visit` for each tile of the two innermost loops.
pub(crate) fn for_each_tile<const N: usize>(
    loops: &[Loop<N>],
    first: Addresses<N>,
    tile: Tile,
    visit: &mut dyn FnMut(&Block<N>),
) {
    let (full_run, full_rows, outer) = plan::split_two_innermost(loops);
    for first in Positions::new(outer, first) {
        let mut row = 0;
        while row < full_rows.extent {
            let rows = full_rows.with_extent(tile.rows.min(full_rows.extent - row));
            let start = first.add_strides(&rows.strides, row);
            let mut column = 0;
            while column < full_run.extent {
                let run = full_run.with_extent(tile.run.min(full_run.extent - column));
                let first = start.add_strides(&run.strides, column);
                visit(&Block { first, run, rows });
                column += run.extent;
            }
            row += rows.extent;
        }
    }
}
