//! The microkernel. It multiplies a range of rows by one panel, in tiles whose accumulators stay in
//! registers.

use crate::element::Primitive;
use crate::engine::gemm::tuning::TILE_ROWS;
use crate::simd::{CACHE_LINE, InstructionSet, Routine, Vector};

/// The arguments of `out = left × panel + addend`, clamped to `bounds`. All strides are in elements.
///
/// They are *valid* if every index is in bounds, `rows` and `columns` are nonzero, and `out` overlaps no
/// operand except an `addend` that is the same matrix. The rows of `panel` are initialized up to a whole
/// vector.
#[derive(Clone, Copy)]
pub(crate) struct MicroKernelArgs<T> {
    pub rows: usize,
    pub depth: usize,
    pub columns: usize,
    /// The address, and the row and inner strides.
    pub left: (*const T, [isize; 2]),
    /// The address and the inner stride. The column stride is 1, as it is for `out` and `addend`.
    pub panel: (*const T, isize),
    /// The address and the row stride.
    pub out: (*mut T, isize),
    /// The address and the row stride, which is 0 for a bias.
    pub addend: Option<(*const T, isize)>,
    pub bounds: Option<[T; 2]>,
    /// The address to prefetch, which need not be valid, and its increment per inner index.
    pub prefetch: (*const T, isize),
}

/// The routine for valid [`MicroKernelArgs`] whose columns occupy `VECTORS` vectors.
pub(super) struct MicroKernel<const VECTORS: usize>;

impl<T: Primitive, const VECTORS: usize> Routine<&MicroKernelArgs<T>> for MicroKernel<VECTORS> {
    type Output = ();

    #[inline(always)]
    unsafe fn run<I: InstructionSet>(self, args: &MicroKernelArgs<T>) {
        debug_assert_eq!(args.columns.div_ceil(T::RegisterOf::<I>::LANES), VECTORS);
        let (mut row, mut prefetch_address) = (0, args.prefetch.0);
        // SAFETY: the CPU supports `I`, and each tile is within the remaining rows.
        unsafe {
            // Two tiles of four rows are faster than one of six rows and one of two.
            while args.rows - row >= TILE_ROWS && args.rows - row != 8 {
                multiply_tile::<I, T::RegisterOf<I>, TILE_ROWS, VECTORS>(
                    args,
                    row,
                    &mut prefetch_address,
                );
                row += TILE_ROWS;
            }
            while args.rows - row >= 4 {
                multiply_tile::<I, T::RegisterOf<I>, 4, VECTORS>(args, row, &mut prefetch_address);
                row += 4;
            }
            if args.rows - row >= 2 {
                multiply_tile::<I, T::RegisterOf<I>, 2, VECTORS>(args, row, &mut prefetch_address);
                row += 2;
            }
            if row < args.rows {
                multiply_tile::<I, T::RegisterOf<I>, 1, VECTORS>(args, row, &mut prefetch_address);
            }
        }
    }
}

/// # Safety
/// `args` is valid, and `first_row + ROWS <= args.rows`. The CPU supports `I` and `V`.
#[inline(always)]
unsafe fn multiply_tile<I: InstructionSet, V: Vector, const ROWS: usize, const VECTORS: usize>(
    args: &MicroKernelArgs<V::Element>,
    first_row: usize,
    prefetch_address: &mut *const V::Element,
) {
    let row_offset = |row: usize, stride: isize| ((first_row + row) as isize).wrapping_mul(stride);
    let (left, [left_row_stride, left_inner_stride]) = args.left;
    let (mut panel, panel_stride) = args.panel;
    let mut left = left.wrapping_offset(row_offset(0, left_row_stride));
    let last_lanes = args.columns - (VECTORS - 1) * V::LANES;
    // SAFETY: each index is in bounds for `args`, and only `panel` is read past `args.columns`.
    unsafe {
        let mut sums = [[V::zero(); VECTORS]; ROWS];
        for _ in 0..args.depth {
            I::prefetch(prefetch_address.cast());
            if const { VECTORS * size_of::<V>() > 2 * CACHE_LINE } {
                I::prefetch(prefetch_address.cast::<u8>().wrapping_add(CACHE_LINE));
            }
            *prefetch_address = prefetch_address.wrapping_offset(args.prefetch.1);
            let mut right_values = [V::zero(); VECTORS];
            for (vector, right_value) in right_values.iter_mut().enumerate() {
                *right_value = V::load(panel.add(vector * V::LANES));
            }
            for (row, sums) in sums.iter_mut().enumerate() {
                let left_value = V::splat(*left.offset(row as isize * left_row_stride));
                for vector in 0..VECTORS {
                    sums[vector] = left_value.mul_add(right_values[vector], sums[vector]);
                }
            }
            left = left.wrapping_offset(left_inner_stride);
            panel = panel.wrapping_offset(panel_stride);
        }
        if let Some((addend, stride)) = args.addend {
            for (row, sums) in sums.iter_mut().enumerate() {
                for (vector, sum) in sums.iter_mut().enumerate() {
                    let source = addend
                        .offset(row_offset(row, stride))
                        .add(vector * V::LANES);
                    let lanes = if vector + 1 < VECTORS {
                        V::LANES
                    } else {
                        last_lanes
                    };
                    *sum = sum.add(V::load_up_to(source, lanes));
                }
            }
        }
        if let Some([low, high]) = args.bounds {
            for sums in &mut sums {
                for sum in sums {
                    *sum = V::splat(high).min(V::splat(low).max(*sum));
                }
            }
        }
        let (out, stride) = args.out;
        for (row, sums) in sums.iter().enumerate() {
            for (vector, sum) in sums.iter().enumerate() {
                let destination = out.offset(row_offset(row, stride)).add(vector * V::LANES);
                sum.store_up_to(
                    destination,
                    if vector + 1 < VECTORS {
                        V::LANES
                    } else {
                        last_lanes
                    },
                );
            }
        }
    }
}
