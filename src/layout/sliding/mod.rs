//! Sliding windows. Each windowed axis becomes an axis of window positions, and an axis appended at the end
//! indexes the elements within a window.

pub(crate) mod steps;

use super::geometry::{Source, Target, scale_stride};
use crate::error::Arg::{List, Number};
use crate::error::{Error, bail, const_try};
use crate::limits::{UNKNOWN, UNKNOWN_STRIDE};
use crate::shape::checks::{check_axis, checked_count, contains, is_unknown};

/// Windows with the extents `sizes` on adjacent axes, starting at every `step`th index.
#[derive(Clone, Copy)]
pub struct Sliding<'a> {
    /// The first windowed axis, or `None` if the trailing axes are windowed.
    pub(crate) first_axis: Option<usize>,
    pub(crate) sizes: &'a [usize],
    pub(crate) step: usize,
}

impl Sliding<'_> {
    /// Checks that `source` has the windowed axes, and returns the rank of the result.
    #[inline]
    pub(super) const fn output_rank(&self, source: &[usize]) -> Result<usize, Error> {
        if let Some(first_axis) = self.first_axis {
            let last_axis = first_axis.saturating_add(self.sizes.len().saturating_sub(1));
            const_try!(check_axis(source, last_axis));
        } else if self.sizes.len() > source.len() {
            bail!(
                ShapeMismatch,
                "a window of shape {} has more axes than shape {}",
                List(self.sizes),
                List(source)
            );
        }
        Ok(source.len() + self.sizes.len())
    }

    /// Fills `target`, which must have the rank from [`Self::output_rank`].
    #[inline]
    pub(super) const fn apply<const PARTIAL: bool>(
        &self,
        source: Source<'_>,
        target: &mut Target<'_>,
    ) -> Result<(), Error> {
        if self.step == 0 {
            bail!(
                InvalidArgument,
                "invalid window step for shape {}: expected at least 1, found 0",
                List(source.dims)
            );
        }
        let rank = source.dims.len();
        let first_axis = match self.first_axis {
            Some(first_axis) => first_axis,
            None => rank - self.sizes.len(),
        };
        let mut axis = 0;
        while axis < rank {
            target.copy_axis(axis, source, axis);
            if axis >= first_axis && axis - first_axis < self.sizes.len() {
                let (size, stride) = (self.sizes[axis - first_axis], source.strides[axis]);
                let window_count =
                    const_try!(self.count_windows::<PARTIAL>(source.dims, axis, size));
                let step = if is_unknown::<PARTIAL>(self.step) {
                    UNKNOWN_STRIDE
                } else {
                    self.step as isize
                };
                target.set(axis, window_count, scale_stride::<PARTIAL>(stride, step));
                target.set(rank + axis - first_axis, size, stride);
            }
            axis += 1;
        }
        if !(PARTIAL && contains(target.dims, UNKNOWN)) {
            const_try!(checked_count(target.dims, source.element_size));
        }
        Ok(())
    }

    /// Returns the number of windows of `size` that are entirely in bounds on `axis`.
    #[inline]
    const fn count_windows<const PARTIAL: bool>(
        &self,
        dims: &[usize],
        axis: usize,
        size: usize,
    ) -> Result<usize, Error> {
        let known = !is_unknown::<PARTIAL>(dims[axis]) && !is_unknown::<PARTIAL>(size);
        if size == 0 {
            bail!(
                InvalidArgument,
                "cannot take windows of size 0 along axis {} of shape {}",
                Number(axis),
                List(dims)
            );
        }
        if known && size > dims[axis] {
            bail!(
                OutOfBounds,
                "a window of size {} is longer than axis {} of shape {}",
                Number(size),
                Number(axis),
                List(dims)
            );
        }
        Ok(if known && !is_unknown::<PARTIAL>(self.step) {
            (dims[axis] - size) / self.step + 1
        } else {
            UNKNOWN
        })
    }
}
