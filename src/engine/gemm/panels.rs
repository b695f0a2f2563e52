//! Matrix products in register tiles. A tile is a few output rows by a few vectors, accumulated over the
//! inner axis.
//!
//! A *panel* is a range of columns that is one tile wide. If the columns do not fill the last vector, that
//! vector overlaps the previous one, so no access is masked or out of bounds.
//!
//! Each `unsafe` function here has the preconditions of [`multiply`], for its part of the product.

use core::mem::MaybeUninit;
use core::sync::atomic::{Ordering, compiler_fence};

use super::geometry::{
    Geometry, Origins, Problem, element_offset, may_be_at_least, may_be_less_than,
};
use super::tuning::{
    BLOCK_DEPTH, BLOCK_ROWS, L1_CACHE_BYTES, MAX_PANEL_VECTORS, SINGLE_ROW_VECTORS,
    SMALL_BLOCK_DEPTH, UNPACKED_DEPTH,
};
use crate::limits::UNKNOWN;
use crate::simd::{GROUP, Lane, Vector};

/// # Safety
/// The arguments describe a valid product. The CPU supports `V`, and the inner extent is not 0.
#[inline(always)]
pub(super) unsafe fn multiply<V: Vector, P: Problem>(problem: P, origins: Origins<V::Element>) {
    let geometry = problem.geometry();
    // SAFETY: each branch uses a vector type with at most `geometry.columns` lanes.
    unsafe {
        if const { may_be_at_least(P::KNOWN.columns, V::LANES) } && geometry.columns >= V::LANES {
            if const { P::KNOWN.inner > SMALL_BLOCK_DEPTH && size_of::<V>() <= 32 } {
                multiply_blocks::<V, P, BLOCK_DEPTH, true>(&geometry, origins);
            } else if const { P::KNOWN.inner > SMALL_BLOCK_DEPTH && size_of::<V>() == 64 } {
                multiply_blocks::<V, P, { BLOCK_DEPTH / 2 }, true>(&geometry, origins);
            } else {
                multiply_blocks::<V, P, SMALL_BLOCK_DEPTH, true>(&geometry, origins);
            }
        } else if const { may_be_less_than(P::KNOWN.columns, V::LANES) } {
            multiply_narrow::<V::Narrower, P>(&geometry, origins);
        }
    }
}

/// Computes a product whose output fits in one panel of `V` or of a narrower vector.
#[inline(always)]
unsafe fn multiply_narrow<V: Vector, P: Problem>(
    geometry: &Geometry,
    origins: Origins<V::Element>,
) {
    // SAFETY: each branch uses a vector type with at most `geometry.columns` lanes.
    unsafe {
        if const { may_be_at_least(P::KNOWN.columns, V::LANES) } && geometry.columns >= V::LANES {
            multiply_blocks::<V, P, SMALL_BLOCK_DEPTH, false>(geometry, origins);
        } else if const { V::LANES > 1 && may_be_less_than(P::KNOWN.columns, V::LANES) } {
            multiply_narrow::<V::Narrower, P>(geometry, origins);
        }
    }
}

/// Splits the product into cache-sized blocks. If `MULTI_PANEL` is false, one panel covers the output.
#[inline(always)]
unsafe fn multiply_blocks<
    V: Vector,
    P: Problem,
    const BUFFER_DEPTH: usize,
    const MULTI_PANEL: bool,
>(
    geometry: &Geometry,
    origins: Origins<V::Element>,
) {
    let mut buffer = MaybeUninit::<[[V; MAX_PANEL_VECTORS]; BUFFER_DEPTH]>::uninit();
    let is_contiguous = V::LANES == 1 || geometry.right[1] == 1;
    let span = geometry.right[0]
        .unsigned_abs()
        .saturating_mul(geometry.inner);
    let fits_l1 = !MULTI_PANEL || span <= L1_CACHE_BYTES / size_of::<V::Element>();
    let should_pack = !is_contiguous || !fits_l1 && geometry.rows > 4;
    let depth = match (should_pack, fits_l1) {
        // With few output rows, the arithmetic cannot hide the cache misses on many widely spaced rows.
        (true, false) if is_contiguous && geometry.rows <= SMALL_BLOCK_DEPTH => {
            BUFFER_DEPTH.min(SMALL_BLOCK_DEPTH)
        }
        (true, _) => BUFFER_DEPTH,
        (false, true) => BLOCK_DEPTH,
        (false, false) => UNPACKED_DEPTH,
    };
    let buffer = should_pack.then_some(buffer.as_mut_ptr().cast::<V>());

    let mut inner_index = 0;
    while inner_index < geometry.inner {
        let mut row = 0;
        while row < geometry.rows {
            let block = Subproduct {
                geometry: Geometry {
                    rows: if const { P::KNOWN.rows <= BLOCK_ROWS } {
                        geometry.rows
                    } else {
                        (geometry.rows - row).min(BLOCK_ROWS)
                    },
                    inner: if geometry.inner <= depth {
                        geometry.inner
                    } else {
                        (geometry.inner - inner_index).min(depth)
                    },
                    ..*geometry
                },
                origins: origins.wrapping_offset([
                    element_offset(geometry.left, row, inner_index),
                    element_offset(geometry.right, inner_index, 0),
                    element_offset(geometry.out, row, 0),
                ]),
                accumulate: inner_index > 0,
                buffer,
            };
            // SAFETY: the buffer holds a panel of the block.
            unsafe { block.multiply_panels::<P, MULTI_PANEL>() };
            row += BLOCK_ROWS;
        }
        inner_index += depth;
    }
}

/// Part of a product.
#[derive(Clone, Copy)]
struct Subproduct<V: Vector> {
    geometry: Geometry,
    origins: Origins<V::Element>,
    /// Whether the output holds the sums of earlier blocks.
    accumulate: bool,
    /// The buffer for a packed panel of the right operand, or `None` if it is read in place.
    buffer: Option<*mut V>,
}

/// Returns true if the last panel of an output with `columns` columns may be `vectors` vectors wide.
const fn may_be_last_panel_width<V: Vector>(
    columns: usize,
    vectors: usize,
    multi_panel: bool,
) -> bool {
    if columns == UNKNOWN {
        return vectors == 1 || vectors == MAX_PANEL_VECTORS && (multi_panel || V::LANES == 1);
    }
    match columns.div_ceil(V::LANES) {
        vector_count @ ..=MAX_PANEL_VECTORS => vectors == vector_count,
        vector_count => vectors == 2 + vector_count % 2,
    }
}

/// Returns true if every tile height is compiled. Otherwise tiles have four rows or one.
const fn has_all_tile_heights<V: Vector, P: Problem>() -> bool {
    V::IS_TUNED || P::KNOWN.columns != UNKNOWN
}

impl<V: Vector> Subproduct<V> {
    #[inline(always)]
    unsafe fn multiply_panels<P: Problem, const MULTI_PANEL: bool>(mut self) {
        // SAFETY: each panel is within the remaining columns, which fill at least one vector.
        unsafe {
            if const {
                MULTI_PANEL
                    && V::IS_TUNED
                    && may_be_less_than(P::KNOWN.rows, 2)
                    && may_be_at_least(P::KNOWN.columns, SINGLE_ROW_VECTORS * V::LANES)
            } && self.geometry.rows == 1
                && self.buffer.is_none()
            {
                let width = SINGLE_ROW_VECTORS * V::LANES;
                while self.geometry.columns == width || self.geometry.columns > width + V::LANES {
                    self.with_columns(width)
                        .multiply_tile::<P, 1, SINGLE_ROW_VECTORS>(0, width - V::LANES);
                    self.skip_columns(width);
                }
            }
            if const { P::KNOWN.columns == UNKNOWN } {
                // The two-vector panel also handles the last columns, so it is instantiated only once.
                while self.geometry.columns > V::LANES
                    && self.geometry.columns.div_ceil(V::LANES) != MAX_PANEL_VECTORS
                {
                    let width = self.geometry.columns.min(2 * V::LANES);
                    self.with_columns(width).multiply_panel::<P, 6, 2>();
                    self.skip_columns(width);
                }
            } else if const { P::KNOWN.columns > MAX_PANEL_VECTORS * V::LANES } {
                while self.geometry.columns > MAX_PANEL_VECTORS * V::LANES {
                    self.with_columns(2 * V::LANES).multiply_panel::<P, 6, 2>();
                    self.skip_columns(2 * V::LANES);
                }
            }
            let vectors = self.geometry.columns.div_ceil(V::LANES);
            if const { may_be_last_panel_width::<V>(P::KNOWN.columns, 1, MULTI_PANEL) }
                && vectors == 1
            {
                self.multiply_panel::<P, 8, 1>();
            } else if const { may_be_last_panel_width::<V>(P::KNOWN.columns, 2, MULTI_PANEL) }
                && vectors == 2
            {
                self.multiply_panel::<P, 6, 2>();
            } else if const { may_be_last_panel_width::<V>(P::KNOWN.columns, 3, MULTI_PANEL) }
                && vectors == 3
            {
                self.multiply_panel::<P, 4, 3>();
            }
        }
    }

    #[inline(always)]
    fn with_columns(mut self, columns: usize) -> Self {
        self.geometry.columns = columns;
        self
    }

    #[inline(always)]
    fn skip_columns(&mut self, columns: usize) {
        let Geometry { right, out, .. } = self.geometry;
        self.origins = self.origins.wrapping_offset([
            0,
            element_offset(right, 0, columns),
            element_offset(out, 0, columns),
        ]);
        self.geometry.columns -= columns;
    }

    /// Computes one panel whose columns occupy `VECTORS` vectors.
    #[inline(always)]
    unsafe fn multiply_panel<P: Problem, const ROWS: usize, const VECTORS: usize>(mut self) {
        let mut last_start = self.geometry.columns - V::LANES;
        // SAFETY: `self.buffer` has capacity for the panel, and each tile is within the remaining rows.
        unsafe {
            if const { V::LANES > 1 }
                && let Some(buffer) = self.buffer
            {
                self.pack::<VECTORS>(buffer);
                self.origins.right = buffer.cast();
                self.geometry.right = [(VECTORS * V::LANES) as isize, 1];
                last_start = (VECTORS - 1) * V::LANES;
            }
            let (rows, mut row) = (self.geometry.rows, 0);
            // Two tiles of four rows are faster than one of six rows and one of two.
            while const { has_all_tile_heights::<V, P>() && may_be_at_least(P::KNOWN.rows, ROWS) }
                && rows - row >= ROWS
                && (ROWS != 6 || rows - row != 8)
            {
                self.multiply_tile::<P, ROWS, VECTORS>(row, last_start);
                row += ROWS;
            }
            while const {
                (ROWS > 4 || !has_all_tile_heights::<V, P>()) && may_be_at_least(P::KNOWN.rows, 4)
            } && rows - row >= 4
            {
                self.multiply_tile::<P, 4, VECTORS>(row, last_start);
                row += 4;
            }
            if const { has_all_tile_heights::<V, P>() && P::KNOWN.rows >= 2 } && rows - row >= 2 {
                self.multiply_tile::<P, 2, VECTORS>(row, last_start);
                row += 2;
            }
            while const { !has_all_tile_heights::<V, P>() || P::KNOWN.rows % 2 == 1 } && row < rows
            {
                self.multiply_tile::<P, 1, VECTORS>(row, last_start);
                row += 1;
            }
        }
    }

    /// Copies the panel of the right operand to `buffer`, `VECTORS` vectors for each row.
    #[inline(always)]
    unsafe fn pack<const VECTORS: usize>(&self, buffer: *mut V) {
        let Geometry {
            inner,
            columns,
            right,
            ..
        } = self.geometry;
        let source_address = |inner_index, vector| {
            let column = vector_start_column::<V, VECTORS>(vector, columns - V::LANES);
            self.origins
                .right
                .wrapping_offset(element_offset(right, inner_index, column))
        };
        let mut inner_index = 0;
        // SAFETY: every read is within the panel, and `buffer` has capacity for `inner * VECTORS` vectors.
        unsafe {
            while right[0] == 1 && inner >= GROUP && inner_index < inner {
                // The last group overlaps the previous one.
                inner_index = inner_index.min(inner - GROUP);
                for vector in 0..VECTORS {
                    let group = V::load_transposed(source_address(inner_index, vector), right[1]);
                    for (group_index, &lanes) in group.iter().enumerate() {
                        buffer
                            .add((inner_index + group_index) * VECTORS + vector)
                            .write(lanes);
                    }
                }
                inner_index += GROUP;
            }
            for inner_index in inner_index..inner {
                for vector in 0..VECTORS {
                    buffer
                        .add(inner_index * VECTORS + vector)
                        .write(V::load_strided(
                            source_address(inner_index, vector),
                            right[1],
                            V::LANES,
                        ));
                }
            }
        }
    }

    /// Computes the rows `row..row + ROWS`. The last vector of the right operand starts at its column
    /// `last_start`.
    #[inline(always)]
    unsafe fn multiply_tile<P: Problem, const ROWS: usize, const VECTORS: usize>(
        &self,
        row: usize,
        last_start: usize,
    ) {
        let Geometry {
            inner,
            columns,
            left,
            mut right,
            out,
            ..
        } = self.geometry;
        debug_assert!(row + ROWS <= self.geometry.rows && V::LANES <= columns);
        debug_assert!(columns <= VECTORS * V::LANES && (VECTORS - 1) * V::LANES < columns);
        if const { V::LANES > 1 } {
            right[1] = 1;
        }
        let origins = self.origins.wrapping_offset([
            element_offset(left, row, 0),
            0,
            element_offset(out, row, 0),
        ]);
        // SAFETY: every index is within the block, whose output is initialized if `self.accumulate` is true.
        unsafe {
            let mut sums = [[V::zero(); VECTORS]; ROWS];
            for inner_index in 0..inner {
                if const { !V::Element::IS_FLOAT_LANE } {
                    // Integer additions may be reordered, so the compiler would vectorize this loop instead
                    // of the lanes. The fence prevents that, and emits no instruction.
                    compiler_fence(Ordering::Release);
                }
                let mut right_values = [V::zero(); VECTORS];
                for (vector, right_value) in right_values.iter_mut().enumerate() {
                    let column = vector_start_column::<V, VECTORS>(vector, last_start);
                    *right_value = V::load(origins.right.offset(element_offset(
                        right,
                        inner_index,
                        column,
                    )));
                }
                for (row, sums) in sums.iter_mut().enumerate() {
                    let left_value =
                        V::splat(*origins.left.offset(element_offset(left, row, inner_index)));
                    for vector in 0..VECTORS {
                        sums[vector] = left_value.mul_add(right_values[vector], sums[vector]);
                    }
                }
            }
            if V::LANES > 1 && out[1] != 1 {
                // Taking the address of a copy lets `sums` stay in registers.
                let spilled = sums;
                let tile = Geometry {
                    rows: ROWS,
                    ..self.geometry
                };
                let (sums, row) = (spilled.as_ptr().cast(), [VECTORS, V::LANES]);
                if const { P::KNOWN.has_known_strides() } {
                    return scatter(sums, row, &tile, origins.out, self.accumulate);
                }
                return scatter_outlined(sums, row, &tile, origins.out, self.accumulate);
            }
            for (row, sums) in sums.iter_mut().enumerate() {
                let address = |vector| {
                    origins.out.offset(element_offset(
                        out,
                        row,
                        vector_start_column::<V, VECTORS>(vector, columns - V::LANES),
                    ))
                };
                // Vectors may overlap, so all are read before any is written.
                if self.accumulate {
                    for (vector, sum) in sums.iter_mut().enumerate() {
                        *sum = sum.add(V::load(address(vector)));
                    }
                }
                for (vector, sum) in sums.iter().enumerate() {
                    sum.store(address(vector));
                }
            }
        }
    }
}

/// Returns the first column of the panel's vector `vector`. The last vector starts at `last_start`.
#[inline(always)]
fn vector_start_column<V: Vector, const VECTORS: usize>(vector: usize, last_start: usize) -> usize {
    if vector > 0 && vector == VECTORS - 1 {
        last_start
    } else {
        vector * V::LANES
    }
}

/// Writes a tile to an output whose rows are not contiguous.
#[inline(always)]
unsafe fn scatter<T: Lane>(
    sums: *const T,
    [vectors, width]: [usize; 2],
    tile: &Geometry,
    out: *mut T,
    accumulate: bool,
) {
    let overlap = vectors * width - tile.columns;
    for column in 0..tile.columns {
        let lane = if column < (vectors - 1) * width {
            column
        } else {
            column + overlap
        };
        for row in 0..tile.rows {
            // SAFETY: the caller guarantees that `out` is a tile of the output, initialized if `accumulate`
            // is true.
            unsafe {
                let (sum, address) = (
                    *sums.add(row * vectors * width + lane),
                    out.offset(element_offset(tile.out, row, column)),
                );
                address.write(if accumulate {
                    T::wrapping_sum(*address, sum)
                } else {
                    sum
                });
            }
        }
    }
}

/// An out-of-line [`scatter`] that all tile sizes share.
#[inline(never)]
unsafe fn scatter_outlined<T: Lane>(
    sums: *const T,
    row: [usize; 2],
    tile: &Geometry,
    out: *mut T,
    accumulate: bool,
) {
    // SAFETY: the caller satisfies the preconditions of `scatter`, and the arguments are unchanged.
    unsafe { scatter(sums, row, tile, out, accumulate) }
}
