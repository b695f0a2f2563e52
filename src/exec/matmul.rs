//! The safe entry points to the engine's matrix products, and the loop over their batch axes.

use core::marker::PhantomData;

use crate::element::Semiring;
use crate::engine::gemm::{Geometry, KnownGeometry, Origins, multiply, supports_row_folding};
use crate::engine::nest::{List, Loop, Positions};
use crate::error::Error;
use crate::layout::Mapping;
use crate::marker::{Layout, Placement, RowMajor};
use crate::rank_bound::RankBound;
use crate::shape::Shape;
use crate::shape::product::{batch_rank, check_product};
use crate::storage::{Owned, TensorBase, View, ViewMut};

/// A tensor's extents, and at least as many strides.
#[derive(Clone, Copy)]
struct ExtentsAndStrides<'a>(&'a [usize], &'a [isize]);

impl ExtentsAndStrides<'_> {
    const UNIT_AXIS: (usize, isize) = (1, 0);

    /// Returns the extent and the stride of the axis at `index_from_end`, or `UNIT_AXIS` if there is none.
    #[inline(always)]
    const fn axis_from_end(self, index_from_end: usize) -> (usize, isize) {
        let axis = self.0.len().wrapping_sub(index_from_end).wrapping_sub(1);
        if axis < self.0.len() && axis < self.1.len() {
            (self.0[axis], self.1[axis])
        } else {
            Self::UNIT_AXIS
        }
    }

    /// Returns the stride of the axis at `index_from_end`, or 0 if that axis is broadcast.
    #[inline(always)]
    const fn broadcast_stride(self, index_from_end: usize) -> isize {
        match self.axis_from_end(index_from_end) {
            (1, _) => 0,
            (_, stride) => stride,
        }
    }
}

/// Returns the geometry of one product of the batch. A vector is a row if it is `left`, and a column if it is
/// `right`.
#[inline(always)]
const fn make_geometry(
    left: ExtentsAndStrides<'_>,
    right: ExtentsAndStrides<'_>,
    out: ExtentsAndStrides<'_>,
) -> Geometry {
    let has_columns = right.0.len() > 1;
    let (rows, inner) = (left.axis_from_end(1), left.axis_from_end(0));
    let (columns, out_column) = if has_columns {
        (right.axis_from_end(0), out.axis_from_end(0))
    } else {
        (ExtentsAndStrides::UNIT_AXIS, ExtentsAndStrides::UNIT_AXIS)
    };
    Geometry {
        rows: rows.0,
        inner: inner.0,
        columns: columns.0,
        left: [rows.1, inner.1],
        right: [right.axis_from_end(has_columns as usize).1, columns.1],
        out: [out.axis_from_end(has_columns as usize).1, out_column.1],
    }
}

/// The compile-time geometry of three mappings, each given as a shape and a layout.
struct StaticGeometry<A, L, B, M, C, N>(PhantomData<(A, L, B, M, C, N)>);

impl<A: Shape, B: Shape, C: Shape, L: Layout, M: Layout, N: Layout> KnownGeometry
    for StaticGeometry<A, L, B, M, C, N>
{
    const GEOMETRY: Geometry = match (A::RANK, B::RANK, C::RANK) {
        (Some(_), Some(_), Some(_)) => make_geometry(
            ExtentsAndStrides(A::KNOWN, &Mapping::<A, L>::KNOWN_STRIDES),
            ExtentsAndStrides(B::KNOWN, &Mapping::<B, M>::KNOWN_STRIDES),
            ExtentsAndStrides(C::KNOWN, &Mapping::<C, N>::KNOWN_STRIDES),
        ),
        _ => Geometry::UNKNOWN,
    };
}

/// Writes every element of the output.
///
/// # Safety
/// `check_product` has succeeded. `start` is the origin of `mapping`, whose elements are distinct, writable
/// and disjoint from `left` and `right`.
#[inline(always)]
unsafe fn write_product<
    T: Semiring,
    A: Shape,
    B: Shape,
    C: Shape,
    L: Layout,
    M: Layout,
    N: Layout,
>(
    left: View<'_, T, A, L>,
    right: View<'_, T, B, M>,
    start: *mut T,
    mapping: &Mapping<C, N>,
) {
    if mapping.len() == 0 {
        return;
    }
    let origins = Origins {
        left: left.as_ptr(),
        right: right.as_ptr(),
        out: start,
    };
    let (left, right) = (left.mapping(), right.mapping());
    let dims = (
        left.shape().dims(),
        right.shape().dims(),
        mapping.shape().dims(),
    );
    let strides = (left.strides(), right.strides(), mapping.strides());
    let left = ExtentsAndStrides(dims.0.as_ref(), strides.0.as_ref());
    let right = ExtentsAndStrides(dims.1.as_ref(), strides.1.as_ref());
    let out = ExtentsAndStrides(dims.2.as_ref(), strides.2.as_ref());
    let mut geometry = make_geometry(left, right, out);

    let batch_rank = batch_rank(left.0.len(), right.0.len());
    let batch_axis = |index_from_end: usize| {
        let (extent, stride) = out.axis_from_end(index_from_end + out.0.len() - batch_rank);
        (
            extent,
            [
                left.broadcast_stride(index_from_end + 2),
                right.broadcast_stride(index_from_end + 2),
                stride,
            ],
        )
    };
    // Evenly spaced matrices that share their right operand are folded into one matrix with more rows.
    let mut folded_count = 0;
    while folded_count < batch_rank
        && supports_row_folding::<T, StaticGeometry<A, L, B, M, C, N>>()
        && geometry.fold_batch_axis(batch_axis(folded_count))
    {
        folded_count += 1;
    }

    if const { matches!((A::RANK, B::RANK), (Some(..=2), Some(..=2))) } {
        // SAFETY: the checked mappings make a valid product, and there is no leading axis.
        return unsafe { multiply::<T, StaticGeometry<A, L, B, M, C, N>>(&geometry, origins) };
    }
    let mut batch_buffer = C::MaxRank::scratch::<Loop<3>>();
    let mut batch = List::new(batch_buffer.as_mut());
    for (extent, strides) in (folded_count..batch_rank).map(batch_axis) {
        batch.push(Loop { extent, strides });
    }
    for offsets in Positions::new(batch.as_slice(), [0; 3]) {
        // SAFETY: the checked mappings make a valid product at each index of the leading axes.
        unsafe {
            multiply::<T, StaticGeometry<A, L, B, M, C, N>>(
                &geometry,
                origins.wrapping_offset(offsets),
            )
        };
    }
}

impl<T, C: Shape, P: Placement> TensorBase<T, C, RowMajor, Owned<T, C, P>> {
    /// Returns the product of `left` and `right`, or an error if its shape is not `shape`.
    #[inline(always)]
    pub(crate) fn from_product<A: Shape, B: Shape>(
        shape: C,
        left: View<'_, T, A, impl Layout>,
        right: View<'_, T, B, impl Layout>,
    ) -> Result<Self, Error>
    where
        T: Semiring,
    {
        check_product(left.mapping().shape(), right.mapping().shape(), &shape)?;
        // SAFETY: `check_product` has succeeded, and `write_product` initializes the whole new buffer.
        unsafe {
            Self::build_outlined(
                shape,
                #[inline(always)]
                move |start, mapping| write_product(left, right, start, mapping),
            )
        }
    }
}

impl<T, C: Shape, N: Layout> ViewMut<'_, T, C, N> {
    /// Overwrites the elements with the product of `left` and `right`.
    #[inline(always)]
    pub(crate) fn set_to_product<A: Shape, B: Shape>(
        mut self,
        left: View<'_, T, A, impl Layout>,
        right: View<'_, T, B, impl Layout>,
    ) -> Result<(), Error>
    where
        T: Semiring,
    {
        check_product(
            left.mapping().shape(),
            right.mapping().shape(),
            self.mapping().shape(),
        )?;
        // SAFETY: the shapes have been checked, and a mutable view is borrowed exclusively.
        unsafe { write_product(left, right, self.as_mut_ptr(), self.mapping()) };
        Ok(())
    }
}
