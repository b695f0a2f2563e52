//! Copies of small matrices. Planning in the general copy engine takes longer than most of these copies.

use core::sync::atomic::{Ordering, compiler_fence};

use crate::element::Primitive;
use crate::engine::gemm::geometry::element_offset;
use crate::simd::{GROUP, InstructionSet, Routine, Vector};

/// A matrix copy. It is *valid* if every index is in bounds, and `destination` overlaps neither `source` nor
/// itself.
#[derive(Clone, Copy)]
pub(crate) struct MatrixCopy<T> {
    pub extents: [usize; 2],
    pub source: (*const T, [isize; 2]),
    pub destination: (*mut T, [isize; 2]),
}

impl<T> MatrixCopy<T> {
    #[inline(always)]
    fn transpose(&self) -> Self {
        Self {
            extents: [self.extents[1], self.extents[0]],
            source: (self.source.0, [self.source.1[1], self.source.1[0]]),
            destination: (
                self.destination.0,
                [self.destination.1[1], self.destination.1[0]],
            ),
        }
    }

    #[inline(always)]
    fn element_pointers(&self, row: usize, column: usize) -> (*const T, *mut T) {
        (
            self.source
                .0
                .wrapping_offset(element_offset(self.source.1, row, column)),
            self.destination
                .0
                .wrapping_offset(element_offset(self.destination.1, row, column)),
        )
    }
}

/// Requires a valid copy.
impl<T: Primitive> Routine for &MatrixCopy<T> {
    type Output = ();

    #[inline(always)]
    unsafe fn run<I: InstructionSet>(self, (): ()) {
        let has_dense_columns =
            self.destination.1[0] == 1 && (self.destination.1[1] != 1 || self.extents[1] == 1);
        let copy = if has_dense_columns {
            self.transpose()
        } else {
            *self
        };
        // SAFETY: the CPU supports `I`, and the transpose of a valid copy is valid.
        unsafe { copy_rows::<T::RegisterOf<I>>(&copy) }
    }
}

/// # Safety
/// `copy` is valid, and the CPU supports `V`.
#[inline(always)]
unsafe fn copy_rows<V: Vector>(copy: &MatrixCopy<V::Element>) {
    let [rows, columns] = copy.extents;
    // SAFETY: each arm has checked the strides that keep its vectors within a row or a column.
    unsafe {
        match (copy.source.1, copy.destination.1[1]) {
            ([_, 1], 1) if columns >= V::LANES => copy_dense_rows::<V>(copy),
            ([_, 1], 1) if columns >= V::Narrower::LANES => copy_dense_rows::<V::Narrower>(copy),
            ([_, 1], 1) if columns > 0 => {
                for row in 0..rows {
                    let (source, destination) = copy.element_pointers(row, 0);
                    V::Narrower::load_up_to(source, columns).store_up_to(destination, columns);
                }
            }
            ([_, 0], 1) if columns > 0 => {
                for row in 0..rows {
                    let (source, destination) = copy.element_pointers(row, 0);
                    let mut column = 0;
                    while column < columns {
                        V::splat(*source)
                            .store_up_to(destination.add(column), V::LANES.min(columns - column));
                        column += V::LANES;
                    }
                }
            }
            ([1, _], 1) if rows >= GROUP && columns >= V::LANES => copy_transposed::<V>(copy),
            ([1, _], 1) if rows >= GROUP && columns >= V::Narrower::LANES => {
                copy_transposed::<V::Narrower>(copy);
            }
            _ => {
                let copy = if rows > columns {
                    copy.transpose()
                } else {
                    *copy
                };
                for row in 0..copy.extents[0] {
                    for column in 0..copy.extents[1] {
                        let (source, destination) = copy.element_pointers(row, column);
                        destination.write(*source);
                    }
                }
            }
        }
    }
}

/// Copies dense rows. The last vector of a row overlaps the previous one, since a masked store is slow.
///
/// # Safety
/// As for [`copy_rows`]. The rows of both matrices are dense, and have at least `V::LANES` elements.
#[inline(always)]
unsafe fn copy_dense_rows<V: Vector>(copy: &MatrixCopy<V::Element>) {
    let [rows, columns] = copy.extents;
    let last_start = columns - V::LANES;
    for row in 0..rows {
        let (source, destination) = copy.element_pointers(row, 0);
        let mut column = 0;
        // SAFETY: no vector starts after `last_start`.
        unsafe {
            while column < last_start {
                // The fence emits no instruction, and prevents LLVM from replacing this loop with a call to
                // `memcpy`.
                compiler_fence(Ordering::Release);
                V::load(source.add(column)).store(destination.add(column));
                column += V::LANES;
            }
            V::load(source.add(last_start)).store(destination.add(last_start));
        }
    }
}

/// Copies by transposing tiles. The last tile along each axis overlaps the previous one.
///
/// # Safety
/// As for [`copy_rows`]. The source's columns and the destination's rows are dense, and the extents cover at
/// least one tile.
#[inline(always)]
unsafe fn copy_transposed<V: Vector>(copy: &MatrixCopy<V::Element>) {
    let [rows, columns] = copy.extents;
    for tile_column in 0..columns.div_ceil(V::LANES) {
        let column = (tile_column * V::LANES).min(columns - V::LANES);
        for tile_row in 0..rows.div_ceil(GROUP) {
            let (source, destination) =
                copy.element_pointers((tile_row * GROUP).min(rows - GROUP), column);
            // SAFETY: the tile is within both matrices.
            unsafe {
                let tile = V::load_transposed(source, copy.source.1[1]);
                for (row, vector) in tile.iter().enumerate() {
                    vector.store(destination.offset(row as isize * copy.destination.1[0]));
                }
            }
        }
    }
}
