//! Detects loops that need no planning.

use super::domain::RuntimeDomain;
use super::plan::{self, Loop};
use super::tuning::MAX_UNPLANNED;
use super::walk::{Addresses, Block, Cursor};

/// Row-major loops that fuse into at most three, and so can be computed in registers.
pub(crate) struct ShallowNest<const N: usize> {
    pub run: Loop<N>,
    rows: Loop<N>,
    planes: Loop<N>,
}

impl<const N: usize> ShallowNest<N> {
    /// Returns the loops of `domain`, with strides in bytes, if they need no planning: they visit at most
    /// `MAX_UNPLANNED` elements, or form one dense run.
    #[inline(always)]
    pub fn try_new(domain: &RuntimeDomain<'_, N>, sizes: &[usize; N]) -> Option<Self> {
        let (mut run, mut rows, mut planes) = (Loop::ONCE, Loop::ONCE, Loop::ONCE);
        for (axis, &extent) in domain.extents.iter().enumerate().rev() {
            let mut axis_loop = [plan::make_axis_loop(extent, domain.strides, axis)];
            plan::scale(&mut axis_loop, *sizes);
            let [axis_loop] = axis_loop;
            // A later extent may be 0, so a partial product may wrap.
            match extent {
                0 => return None,
                1 => {}
                _ if run.extent == 1 => run = axis_loop,
                _ if rows.extent == 1 && run.is_fusible_with(&axis_loop) => {
                    run.extent = run.extent.wrapping_mul(extent)
                }
                _ if rows.extent == 1 => rows = axis_loop,
                _ if planes.extent == 1 && rows.is_fusible_with(&axis_loop) => {
                    rows.extent = rows.extent.wrapping_mul(extent)
                }
                _ if planes.extent == 1 => planes = axis_loop,
                _ => return None,
            }
        }
        let nest = Self { run, rows, planes };
        (run.extent * rows.extent * planes.extent <= MAX_UNPLANNED || nest.is_one_run(sizes))
            .then_some(nest)
    }

    #[inline(always)]
    pub fn is_one_run(&self, sizes: &[usize; N]) -> bool {
        self.rows.extent == 1
            && (0..N).all(|operand| self.run.strides[operand] == sizes[operand] as isize)
    }

    #[inline(always)]
    pub fn for_each_block(&self, first: Addresses<N>, mut visit: impl FnMut(&Block<N>)) {
        for plane in 0..self.planes.extent {
            visit(&Block {
                first: first.add_strides(&self.planes.strides, plane),
                run: self.run,
                rows: self.rows,
            });
        }
    }
}
