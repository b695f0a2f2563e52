//! One product of two matrices, as extents, strides and pointers.

use crate::limits::{UNKNOWN, UNKNOWN_STRIDE};

/// The extents of `out = left × right`, and the row and column strides of each matrix. At compile time, any
/// of them may be unknown.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Geometry {
    pub rows: usize,
    pub inner: usize,
    pub columns: usize,
    pub left: [isize; 2],
    pub right: [isize; 2],
    pub out: [isize; 2],
}

impl Geometry {
    pub const UNKNOWN: Self = Self {
        rows: UNKNOWN,
        inner: UNKNOWN,
        columns: UNKNOWN,
        left: [UNKNOWN_STRIDE; 2],
        right: [UNKNOWN_STRIDE; 2],
        out: [UNKNOWN_STRIDE; 2],
    };

    /// Returns the geometry of the transposed product `outᵀ = rightᵀ × leftᵀ`.
    #[inline(always)]
    pub(super) const fn transpose(&self) -> Self {
        Self {
            rows: self.columns,
            inner: self.inner,
            columns: self.rows,
            left: [self.right[1], self.right[0]],
            right: [self.left[1], self.left[0]],
            out: [self.out[1], self.out[0]],
        }
    }

    /// The number of multiplications, or `usize::MAX` if that is unknown or too large.
    #[inline(always)]
    pub(super) const fn volume(&self) -> usize {
        self.rows
            .saturating_mul(self.inner)
            .saturating_mul(self.columns)
    }

    /// The number of elements in the largest matrix, or `usize::MAX` as for [`Self::volume`].
    pub(super) const fn max_matrix_len(&self) -> usize {
        const fn max(a: usize, b: usize) -> usize {
            if a > b { a } else { b }
        }
        let operands = max(self.rows, self.columns).saturating_mul(self.inner);
        max(operands, self.rows.saturating_mul(self.columns))
    }

    /// Whether the compiler knows every stride.
    pub(super) const fn has_known_strides(&self) -> bool {
        const fn are_known(strides: [isize; 2]) -> bool {
            strides[0] != UNKNOWN_STRIDE && strides[1] != UNKNOWN_STRIDE
        }
        are_known(self.left) && are_known(self.right) && are_known(self.out)
    }

    /// Merges a batch axis, given as its `extent` and its stride in each matrix, into `rows`. Returns false
    /// if the strides do not allow it.
    #[inline(always)]
    pub fn fold_batch_axis(&mut self, (extent, [left, right, out]): (usize, [isize; 3])) -> bool {
        if extent == 1 {
            return true;
        }
        if right != 0 {
            return false;
        }
        if self.rows == 1 {
            (self.left[0], self.out[0]) = (left, out);
        } else if left != element_offset(self.left, self.rows, 0)
            || out != element_offset(self.out, self.rows, 0)
        {
            return false;
        }
        self.rows *= extent;
        true
    }
}

/// The compile-time geometry of a product.
pub(crate) trait KnownGeometry {
    const GEOMETRY: Geometry;
}

/// The geometry argument of a kernel: a reference for a runtime [`Geometry`], and a type for a static one.
pub(super) trait Problem {
    /// The compile-time geometry, which kernels use to eliminate unreachable code.
    const KNOWN: Geometry;
    fn geometry(self) -> Geometry;
}

impl Problem for &Geometry {
    const KNOWN: Geometry = Geometry::UNKNOWN;
    #[inline(always)]
    fn geometry(self) -> Geometry {
        *self
    }
}

/// The address of the element at index zero of each matrix.
#[derive(Clone, Copy)]
pub(crate) struct Origins<T> {
    pub left: *const T,
    pub right: *const T,
    pub out: *mut T,
}

impl<T> Origins<T> {
    /// Returns the pointers for [`Geometry::transpose`].
    #[inline(always)]
    pub(super) fn transpose(self) -> Self {
        Self {
            left: self.right,
            right: self.left,
            out: self.out,
        }
    }

    /// Casts each pointer to the element type `U`.
    #[inline(always)]
    pub(super) fn cast<U>(self) -> Origins<U> {
        Origins {
            left: self.left.cast(),
            right: self.right.cast(),
            out: self.out.cast(),
        }
    }

    /// Offsets each pointer by the corresponding number of elements.
    #[inline(always)]
    pub fn wrapping_offset(self, [left, right, out]: [isize; 3]) -> Self {
        Self {
            left: self.left.wrapping_offset(left),
            right: self.right.wrapping_offset(right),
            out: self.out.wrapping_offset(out),
        }
    }
}

/// Returns the offset of the element at `row` and `column`. The arithmetic wraps, since an unused stride may
/// have any value.
#[inline(always)]
pub(super) const fn element_offset(strides: [isize; 2], row: usize, column: usize) -> isize {
    let row_offset = strides[0].wrapping_mul(row as isize);
    row_offset.wrapping_add(strides[1].wrapping_mul(column as isize))
}

/// Returns true if `extent` is at least `minimum` or is unknown.
pub(super) const fn may_be_at_least(extent: usize, minimum: usize) -> bool {
    extent >= minimum
}

/// Returns true if `extent` is less than `limit` or is unknown.
pub(super) const fn may_be_less_than(extent: usize, limit: usize) -> bool {
    extent < limit || extent == UNKNOWN
}
