//! The loops over the blocks of a product.

use core::ops::Range;

use super::epilogue::Epilogue;
use super::kernels::Kernels;
use super::microkernel::MicroKernelArgs;
use super::pack_source::{Matrix, PackSource};
use crate::element::Primitive;
use crate::engine::gemm::geometry::element_offset;
use crate::engine::gemm::tuning::{
    L1_CACHE_BYTES, LEFT_BLOCK_BYTES, MAX_PANEL_DEPTH, PACK_BUFFER_BYTES, STAGING_BYTES, TILE_ROWS,
};
#[cfg(feature = "nn")]
use crate::engine::parallel::{Threads, parallel_for_ranges};
use crate::engine::scratch::StackBuffer;
use crate::simd::CACHE_LINE;

/// The right operand.
#[derive(Clone, Copy)]
pub(crate) enum RhsOperand<'a, T> {
    Unpacked(&'a dyn PackSource<T>),
    /// The panels that [`RhsOperand::pack`] wrote, and the column count that was passed to it.
    #[cfg_attr(not(all(feature = "nn", feature = "alloc")), allow(dead_code))]
    Packed(*const T, usize),
}

impl<T: Primitive> RhsOperand<'_, T> {
    /// Packs all panels of `operand` into `destination`, in the order in which a product reads them.
    ///
    /// # Safety
    /// `operand` has the extents `inner` and `columns`. `destination` is valid for writes of
    /// `inner × kernels.pad_to_lanes(columns)` elements.
    #[cfg(all(feature = "nn", feature = "alloc"))]
    pub unsafe fn pack(
        kernels: &Kernels<T>,
        operand: &dyn PackSource<T>,
        [inner, columns]: [usize; 2],
        destination: *mut T,
    ) {
        for inner_range in split_range(0..inner, balanced_chunk_len(inner, MAX_PANEL_DEPTH, 1)) {
            for outer_range in split_range(0..columns, kernels.width) {
                let offset = inner_range.start * kernels.pad_to_lanes(columns)
                    + outer_range.start * inner_range.len();
                // SAFETY: the panels are consecutive, and exactly fill `destination`.
                unsafe {
                    operand.pack(
                        kernels,
                        outer_range,
                        inner_range.clone(),
                        destination.add(offset),
                    )
                };
            }
        }
    }
}

/// A range of rows and columns of a product.
///
/// It is *valid* if `rows` and `columns` are nonempty and in bounds for the operands and the bias, and each
/// output index addresses a distinct element that is disjoint from the operands. A packed `right` was packed
/// with the same `kernels` and `inner`, and `columns` then starts at a panel boundary and ends at one or at
/// the last column.
pub(crate) struct Product<'a, T> {
    pub kernels: &'a Kernels<T>,
    pub rows: Range<usize>,
    pub inner: usize,
    pub columns: Range<usize>,
    pub left: &'a dyn PackSource<T>,
    pub right: RhsOperand<'a, T>,
    /// The address of the output element at `rows.start` and `columns.start`, and the row and column strides.
    pub out: (*mut T, [isize; 2]),
    pub epilogue: Epilogue<T>,
}

/// Splits `range` into chunks of `chunk_len`. The last chunk may be shorter.
#[inline(always)]
pub(crate) fn split_range(
    mut range: Range<usize>,
    chunk_len: usize,
) -> impl Iterator<Item = Range<usize>> {
    core::iter::from_fn(move || {
        let start = range.start;
        range.start += range.len().min(chunk_len);
        (start < range.end).then_some(start..range.start)
    })
}

/// Returns the chunk length that splits `extent` evenly into the fewest chunks of at most `max_len`. If there
/// are several chunks, it is a multiple of `granularity`, which is at most `max_len`.
#[inline(always)]
pub(crate) fn balanced_chunk_len(extent: usize, max_len: usize, granularity: usize) -> usize {
    if extent <= max_len {
        return extent;
    }
    let count = extent.div_ceil(max_len - max_len % granularity);
    extent.div_ceil(count).next_multiple_of(granularity)
}

/// Returns the prefetch increment per inner index with which a microkernel call of `rows` rows covers a panel
/// of `columns` columns.
#[inline(always)]
pub(crate) fn prefetch_stride<T>(rows: usize, columns: usize) -> isize {
    let cache_line_len = CACHE_LINE / size_of::<T>();
    let max_stride = if columns > 2 * cache_line_len {
        2 * cache_line_len
    } else {
        cache_line_len
    };
    columns.div_ceil(rows.div_ceil(TILE_ROWS)).min(max_stride) as isize
}

impl<T: Primitive> Product<'_, T> {
    /// Writes every element of the output.
    ///
    /// # Safety
    /// `self` is valid.
    #[inline(never)]
    pub unsafe fn run(&self) {
        let Self { kernels, inner, .. } = *self;
        if inner == 0 {
            let null = core::ptr::null();
            for columns in split_range(self.columns.clone(), kernels.width) {
                // SAFETY: a block with an empty inner range reads neither operand.
                unsafe {
                    self.multiply_block((null, [0; 2]), (null, 0), [&self.rows, &(0..0), &columns])
                };
            }
            return;
        }
        let fits_l1 = |stride: isize| {
            stride.unsigned_abs().saturating_mul(inner) <= L1_CACHE_BYTES / size_of::<T>()
        };
        let left_in_place =
            (self.left.as_matrix()).filter(|left| left.strides[1] == 1 || fits_l1(left.strides[1]));
        let right_in_place = match self.right {
            RhsOperand::Unpacked(right) => (right.as_matrix())
                .filter(|right| right.strides[0] == 1 && fits_l1(right.strides[1])),
            RhsOperand::Packed(..) => None,
        };

        // The pack buffer holds a panel and then a block of the left operand, each only if it has to be
        // copied.
        let capacity = PACK_BUFFER_BYTES / size_of::<T>();
        let (depth, panel_len) = match self.right {
            RhsOperand::Packed(..) => (balanced_chunk_len(inner, MAX_PANEL_DEPTH, 1), 0),
            RhsOperand::Unpacked(_) => {
                let panel_capacity = if left_in_place.is_some() {
                    capacity
                } else {
                    capacity / 3
                };
                let depth = balanced_chunk_len(
                    inner,
                    MAX_PANEL_DEPTH.min(panel_capacity / kernels.width),
                    1,
                );
                (depth, depth * kernels.width)
            }
        };
        let max_rows = match left_in_place {
            Some(_) => LEFT_BLOCK_BYTES / size_of::<T>() / depth.max(kernels.width),
            None => (capacity - panel_len) / depth,
        };
        let mut pack_buffer = StackBuffer::<PACK_BUFFER_BYTES>::EMPTY;
        let panel_buffer = pack_buffer.as_mut_ptr::<T>();
        let left_buffer = panel_buffer.wrapping_add(panel_len);

        for rows in split_range(
            self.rows.clone(),
            balanced_chunk_len(self.rows.len(), max_rows, TILE_ROWS),
        ) {
            for inner_range in split_range(0..inner, depth) {
                let left = match left_in_place {
                    Some(left) => left.submatrix(rows.start, inner_range.start),
                    None => {
                        let destination = (left_buffer, [inner_range.len() as isize, 1]);
                        // SAFETY: the block has at most `max_rows` rows of `depth` elements, which fit in
                        // `left_buffer`.
                        unsafe {
                            self.left.copy_block(
                                kernels,
                                rows.clone(),
                                inner_range.clone(),
                                destination,
                            )
                        };
                        (left_buffer.cast_const(), destination.1)
                    }
                };
                for columns in split_range(self.columns.clone(), kernels.width) {
                    // SAFETY: `panel_buffer` has capacity for a panel, and the block is within the valid
                    // product.
                    unsafe {
                        let panel = self.get_or_pack_panel(
                            right_in_place,
                            &columns,
                            &inner_range,
                            panel_buffer,
                        );
                        self.multiply_block(left, panel, [&rows, &inner_range, &columns]);
                    }
                }
            }
        }
    }

    /// Like [`Self::run`], but on `threads`. The larger operand is partitioned among the threads, and each
    /// thread reads all of the other operand.
    ///
    /// # Safety
    /// `self` is valid.
    #[cfg(feature = "nn")]
    pub unsafe fn run_on(&self, threads: Threads) {
        let (rows, columns, width) = (self.rows.len(), self.columns.len(), self.kernels.width);
        let part_count = threads.thread_count((rows * columns).saturating_mul(self.inner));
        let run = |rows: Range<usize>, columns: Range<usize>| {
            let (out, strides) = self.out;
            let part = Product {
                rows: self.rows.start + rows.start..self.rows.start + rows.end,
                columns: self.columns.start + columns.start..self.columns.start + columns.end,
                out: (
                    out.wrapping_offset(element_offset(strides, rows.start, columns.start)),
                    strides,
                ),
                ..*self
            };
            // SAFETY: `part` is a subrange of a valid product, split at panel boundaries.
            unsafe { part.run() }
        };
        // SAFETY: the parts write disjoint output elements, and only read the operands.
        unsafe {
            if columns > rows && columns >= part_count * width {
                parallel_for_ranges(part_count, columns, width, &|_, columns| {
                    run(0..rows, columns)
                });
            } else {
                parallel_for_ranges(part_count, rows, TILE_ROWS, &|_, rows| {
                    run(rows, 0..columns)
                });
            }
        }
    }

    /// Returns the address and the inner stride of a panel. Packs it into `buffer` if it cannot be read in
    /// place.
    ///
    /// # Safety
    /// `self` is valid, and `columns` and `inner_range` are in bounds. Unless `self.right` is packed,
    /// `buffer` has capacity for the panel.
    #[inline(always)]
    unsafe fn get_or_pack_panel(
        &self,
        in_place: Option<Matrix<T>>,
        columns: &Range<usize>,
        inner_range: &Range<usize>,
        buffer: *mut T,
    ) -> (*const T, isize) {
        let padded_columns = self.kernels.pad_to_lanes(columns.len());
        match (self.right, in_place) {
            (RhsOperand::Packed(panels, column_count), _) => {
                let offset = inner_range.start * self.kernels.pad_to_lanes(column_count)
                    + columns.start * inner_range.len();
                (panels.wrapping_add(offset), padded_columns as isize)
            }
            (_, Some(right)) if padded_columns == columns.len() => (
                right.submatrix(columns.start, inner_range.start).0,
                right.strides[1],
            ),
            (RhsOperand::Unpacked(right), _) => {
                // SAFETY: the block is in bounds for `right`, and `buffer` has capacity for it.
                unsafe { right.pack(self.kernels, columns.clone(), inner_range.clone(), buffer) };
                (buffer, padded_columns as isize)
            }
        }
    }

    /// Adds the product of one block to the output, and applies the epilogue after the last block of the
    /// inner axis.
    ///
    /// # Safety
    /// `left` and `panel` hold this block of the valid product, and the inner indices before `inner_range`
    /// have been accumulated.
    unsafe fn multiply_block(
        &self,
        left: (*const T, [isize; 2]),
        panel: (*const T, isize),
        [rows, inner_range, columns]: [&Range<usize>; 3],
    ) {
        let (out, strides) = self.out;
        let offset = element_offset(
            strides,
            rows.start - self.rows.start,
            columns.start - self.columns.start,
        );
        let out = out.wrapping_offset(offset);
        let epilogue = if inner_range.end == self.inner {
            self.epilogue
        } else {
            Epilogue::NONE
        };
        let bias = (self.epilogue.bias).map(|bias| (bias.wrapping_add(columns.start), 0));
        let prefetch = match self.right {
            RhsOperand::Packed(..) => (
                panel
                    .0
                    .wrapping_offset(panel.1 * inner_range.len() as isize),
                prefetch_stride::<T>(rows.len(), panel.1 as usize),
            ),
            RhsOperand::Unpacked(_) => (panel.0, 0),
        };
        let multiply = |rows: Range<usize>, out: (*mut T, isize)| {
            let args = MicroKernelArgs {
                rows: rows.len(),
                depth: inner_range.len(),
                columns: columns.len(),
                left: (
                    left.0
                        .wrapping_offset(element_offset(left.1, rows.start, 0)),
                    left.1,
                ),
                panel,
                out,
                addend: if inner_range.start == 0 {
                    bias
                } else {
                    Some((out.0.cast_const(), out.1))
                },
                bounds: epilogue.bounds,
                prefetch,
            };
            // SAFETY: the rows are within the block, and `out` holds them densely, with any earlier sums.
            unsafe {
                self.kernels.multiply(&args);
                if let Some(function) = epilogue.function {
                    function(out.0, out.1, args.rows, args.columns);
                }
            }
        };
        if strides[1] == 1 || columns.len() == 1 {
            return multiply(0..rows.len(), (out, strides[0]));
        }
        // The microkernel writes dense rows, so any other output is staged in a buffer.
        let mut staging = StackBuffer::<STAGING_BYTES>::EMPTY;
        let width = self.kernels.width;
        let staging = (staging.as_mut_ptr::<T>(), [width as isize, 1]);
        for rows in split_range(0..rows.len(), STAGING_BYTES / size_of::<T>() / width) {
            let extents = [rows.len(), columns.len()];
            let out = out.wrapping_offset(element_offset(strides, rows.start, 0));
            // SAFETY: `staging` has capacity for `rows`, and earlier blocks have initialized `out` if
            // `inner_range.start > 0`.
            unsafe {
                if inner_range.start > 0 {
                    self.kernels.copy(extents, (out, strides), staging);
                }
                multiply(rows, (staging.0, width as isize));
                self.kernels
                    .copy(extents, (staging.0, staging.1), (out, strides));
            }
        }
    }
}
