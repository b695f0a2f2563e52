//! The operands of a convolution, as pointers and strides.

use crate::shape::window::Geometry;

/// The input and the output, each with strides for `[batch, height, width, channels]`.
///
/// The images are *valid* if each index of `geometry` is in bounds, and `input` is initialized. `out` is
/// not empty, may be uninitialized, and overlaps neither itself nor any memory that is read.
#[derive(Clone, Copy)]
pub(crate) struct Images<T> {
    pub geometry: Geometry,
    pub input: (*const T, [isize; 4]),
    pub out: (*mut T, [isize; 4]),
}

/// A kernel, as `[outputs, height, width, inputs]`. It is *valid* if each index addresses an initialized
/// element.
#[derive(Clone, Copy)]
pub(crate) struct Weights<T> {
    pub origin: *const T,
    pub extents: [usize; 4],
    pub strides: [isize; 4],
}

/// Returns the offset of `index`. The arithmetic wraps, since an unused stride may have any value.
#[inline(always)]
pub(super) fn compute_offset(strides: [isize; 4], index: [usize; 4]) -> isize {
    let axis_offset = |axis: usize| strides[axis].wrapping_mul(index[axis] as isize);
    (axis_offset(0).wrapping_add(axis_offset(1)))
        .wrapping_add(axis_offset(2).wrapping_add(axis_offset(3)))
}

/// Returns the single stride that traverses `axes` in row-major order, if one exists. Each axis is an
/// extent and a stride.
#[inline]
pub(super) fn merge_strides(axes: &[(usize, isize)]) -> Option<isize> {
    let mut non_unit_axes = axes.iter().rev().filter(|(extent, _)| *extent != 1);
    let &(mut count, stride) = non_unit_axes.next().unwrap_or(&(1, 1));
    for &(extent, outer_stride) in non_unit_axes {
        if outer_stride != stride.wrapping_mul(count as isize) {
            return None;
        }
        count *= extent;
    }
    Some(stride)
}

impl<T> Images<T> {
    #[inline(always)]
    pub(super) fn input_ptr(&self, index: [usize; 4]) -> *const T {
        self.input
            .0
            .wrapping_offset(compute_offset(self.input.1, index))
    }

    #[inline(always)]
    pub(super) fn output_ptr(&self, index: [usize; 4]) -> *mut T {
        self.out
            .0
            .wrapping_offset(compute_offset(self.out.1, index))
    }

    /// Returns the number of output pixels in the whole batch.
    #[inline(always)]
    pub(super) fn pixel_count(&self) -> usize {
        self.geometry.batch * self.geometry.height.output * self.geometry.width.output
    }

    /// Returns the image, row and column of the output pixel with the flat index `pixel`.
    #[inline(always)]
    pub(super) fn unravel_pixel(&self, pixel: usize) -> [usize; 3] {
        let (height, width) = (self.geometry.height.output, self.geometry.width.output);
        [
            pixel / width / height,
            pixel / width % height,
            pixel % width,
        ]
    }

    /// Returns the number of terms in each sum.
    #[inline(always)]
    pub(super) fn inner_len(&self) -> usize {
        let geometry = &self.geometry;
        geometry.height.size * geometry.width.size * (geometry.inputs / geometry.groups)
    }

    /// Returns the number of multiplications, saturating at `usize::MAX`.
    #[inline(always)]
    pub(super) fn multiplication_count(&self) -> usize {
        (self.pixel_count() * self.geometry.outputs).saturating_mul(self.inner_len())
    }
}

impl<T> Weights<T> {
    #[inline(always)]
    pub(super) fn element_ptr(&self, index: [usize; 4]) -> *const T {
        self.origin
            .wrapping_offset(compute_offset(self.strides, index))
    }

    /// Returns the weights of group `group` out of `groups`.
    #[inline(always)]
    pub(super) fn select_group(mut self, group: usize, groups: usize) -> Self {
        self.extents[0] /= groups;
        self.origin = self.element_ptr([group * self.extents[0], 0, 0, 0]);
        self
    }

    /// Returns true if there are several groups, each with one input and one output channel.
    #[inline(always)]
    pub(super) fn is_depthwise(&self, groups: usize) -> bool {
        groups > 1 && self.extents[0] == groups && self.extents[3] == 1
    }
}
