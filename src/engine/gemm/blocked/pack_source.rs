//! An operand of a blocked product.

use core::ops::Range;

use super::kernels::Kernels;
use crate::element::Primitive;
use crate::engine::gemm::geometry::element_offset;

/// An operand with an outer and an inner axis. Its elements may be computed on demand, as the patches of an
/// image are.
pub(crate) trait PackSource<T: Primitive> {
    /// Returns the operand as a strided matrix, if it is stored as one.
    fn as_matrix(&self) -> Option<Matrix<T>>;

    /// Copies a block to `destination`, which is an address with its outer and inner strides.
    ///
    /// # Safety
    /// `outer_range` and `inner_range` are nonempty and in bounds. `destination` has a distinct writable
    /// element for each index of the block.
    unsafe fn copy_block(
        &self,
        kernels: &Kernels<T>,
        outer_range: Range<usize>,
        inner_range: Range<usize>,
        destination: (*mut T, [isize; 2]),
    );

    /// Writes a block to `panel` densely, zero-padded to a whole number of vectors.
    ///
    /// # Safety
    /// As for [`Self::copy_block`], and `panel` also has capacity for the padding.
    unsafe fn pack(
        &self,
        kernels: &Kernels<T>,
        outer_range: Range<usize>,
        inner_range: Range<usize>,
        panel: *mut T,
    ) {
        let (columns, padded_columns) =
            (outer_range.len(), kernels.pad_to_lanes(outer_range.len()));
        let strides = [1, padded_columns as isize];
        // SAFETY: the zeros and the block together fill the panel.
        unsafe {
            kernels.clear(
                [padded_columns - columns, inner_range.len()],
                (panel.add(columns), strides),
            );
            self.copy_block(kernels, outer_range, inner_range, (panel, strides));
        }
    }
}

/// An operand in memory.
#[derive(Clone, Copy)]
pub(crate) struct Matrix<T> {
    pub origin: *const T,
    /// The outer and inner strides.
    pub strides: [isize; 2],
}

impl<T> Matrix<T> {
    /// Returns the origin and the strides of the submatrix that starts at `outer_index` and `inner_index`.
    #[inline(always)]
    pub fn submatrix(&self, outer_index: usize, inner_index: usize) -> (*const T, [isize; 2]) {
        let offset = element_offset(self.strides, outer_index, inner_index);
        (self.origin.wrapping_offset(offset), self.strides)
    }
}

impl<T: Primitive> PackSource<T> for Matrix<T> {
    fn as_matrix(&self) -> Option<Self> {
        Some(*self)
    }

    unsafe fn copy_block(
        &self,
        kernels: &Kernels<T>,
        outer_range: Range<usize>,
        inner_range: Range<usize>,
        destination: (*mut T, [isize; 2]),
    ) {
        let source = self.submatrix(outer_range.start, inner_range.start);
        // SAFETY: the block is within the matrix, and `destination` has capacity for it.
        unsafe { kernels.copy([outer_range.len(), inner_range.len()], source, destination) }
    }
}
