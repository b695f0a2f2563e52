//! Detects the outputs that Winograd's method computes inaccurately, and recomputes them as direct sums.
//!
//! The transforms mix all inputs of a tile and all taps of a filter. The rounding error of every output of
//! the tile is therefore proportional to the *error scale* `sqrt(Σ (X W)²)`. The sum runs over the input
//! channels, `X` is a channel's largest magnitude in the tile, and `W` is its largest weight in the filter.
//! That sum is one more matrix product, in addition to those of the tile's points.
//!
//! An output is accepted if it is finite and its magnitude, plus that of its bias, exceeds the error scale
//! divided by [`MAX_ERROR_SCALE_RATIO`]. That test applies to any kernel, but needs a wide tolerance, since
//! an ordinary sum can cancel to nearly 0. Input magnitudes do not cancel, so a second, stricter test
//! compares each window with the largest pixel of its tile. Neither test depends on the thread count.

use num_traits::Float;

use crate::element::{Cast, Primitive, cast};
use crate::engine::conv::images::{Images, Weights};
use crate::engine::conv::tuning::{MAX_ERROR_SCALE_RATIO, MAX_PIXEL_TO_WINDOW_RATIO};
use crate::engine::gemm::blocked::{Epilogue, split_range};
use crate::engine::scratch::AlignedBuffer;
use crate::error::Error;
use crate::simd::math::Real;
use crate::simd::{Addition, FloatVector, Floats, GROUP, Vector};

const TAP_COUNT: usize = 3 * 3;

/// The data of the accuracy check and of the direct sums.
#[derive(Clone)]
pub(super) struct Fallback<T> {
    /// The untransformed kernel, as a row-major `[outputs, 3, 3, inputs]`.
    weights: AlignedBuffer<T>,
    /// For each output channel, its largest `W` divided by [`MAX_ERROR_SCALE_RATIO`].
    threshold_factors: AlignedBuffer<T>,
    /// The lower bound of a nonzero `X`. A nonzero `W` has one too, relative to the filter's largest,
    /// so that no term of the error scale underflows.
    min_input_peak: T,
}

/// Returns the largest weight magnitude among the taps, where one that is close to subnormal is rounded up.
///
/// # Safety
/// `weights` are valid, finite and 3×3, and `output` and `input` are in bounds.
unsafe fn find_weight_peak<T: Primitive + Cast>(
    weights: &Weights<T>,
    output: usize,
    input: usize,
) -> f64 {
    let peak = (0..TAP_COUNT).fold(0.0, |peak: f64, tap| {
        // SAFETY: the index is in bounds of the valid 3×3 weights.
        let weight: f64 = cast(unsafe { *weights.element_ptr([output, tap / 3, tap % 3, input]) });
        peak.max(weight.abs())
    });
    // A transformed weight that is subnormal has a larger relative error.
    let min_peak = 16.0 * cast::<T, f64>(T::MIN_NORMAL_VALUE);
    if peak == 0.0 { 0.0 } else { peak.max(min_peak) }
}

impl<T: Primitive + Cast> Fallback<T> {
    /// Also passes `store_square` each `[output, input]` with its `W²`, relative to the filter's largest.
    ///
    /// # Safety
    /// `weights` are valid, finite and 3×3.
    pub unsafe fn new(
        weights: &Weights<T>,
        mut store_square: impl FnMut([usize; 2], T),
    ) -> Result<Self, Error> {
        let [outputs, .., inputs] = weights.extents;
        let mut copy = AlignedBuffer::<T>::new(&weights.extents)?;
        let mut threshold_factors = AlignedBuffer::<T>::new(&[outputs])?;
        let min_input_peak = Float::cbrt(cast::<T, f64>(T::MIN_NORMAL_VALUE));
        let min_weight_ratio = Float::sqrt(2.0 * min_input_peak);
        for output in 0..outputs {
            // SAFETY: every index is in bounds of `weights`, and the buffers were allocated for these
            // extents.
            unsafe {
                let peaks = (0..inputs).map(|input| find_weight_peak(weights, output, input));
                let filter_peak = peaks.clone().fold(0.0, f64::max);
                let factor = cast(filter_peak / MAX_ERROR_SCALE_RATIO);
                threshold_factors.start_mut().add(output).write(factor);
                for (input, peak) in peaks.enumerate() {
                    let ratio = if peak == 0.0 {
                        0.0
                    } else {
                        min_weight_ratio.max(peak / filter_peak)
                    };
                    store_square([output, input], cast(ratio * ratio));
                    for tap in 0..TAP_COUNT {
                        let weight = *weights.element_ptr([output, tap / 3, tap % 3, input]);
                        copy.start_mut()
                            .add((output * TAP_COUNT + tap) * inputs + input)
                            .write(weight);
                    }
                }
            }
        }
        Ok(Self {
            weights: copy,
            threshold_factors,
            min_input_peak: cast(min_input_peak),
        })
    }
}

impl<T: Primitive + Real> Fallback<T> {
    /// Returns `X²` for the largest magnitudes `peak` of some input channels.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn square_input_peak<V: FloatVector<Element = T>>(&self, peak: Floats<V>) -> V {
        let zero = peak.splat(T::ZERO);
        let peak = zero.select_lt(peak, peak.clamp_min(peak.splat(self.min_input_peak)), zero);
        (peak * peak).0
    }

    /// Returns the magnitude that a sum has to exceed, for `count` output channels from `first` on. It is
    /// negative if the error scale is 0, and in the unused lanes.
    ///
    /// # Safety
    /// The kernel and any bias have these channels, and `count` is at most `V::LANES`.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub unsafe fn compute_threshold<V: FloatVector<Element = T>>(
        &self,
        squared_scale: V,
        epilogue: &Epilogue<T>,
        first: usize,
        count: usize,
    ) -> V {
        // SAFETY: `squared_scale` proves that the processor supports `V`, and both vectors have the channels.
        unsafe {
            let factor = V::load_up_to(self.threshold_factors.start().add(first), count);
            let mut tolerance = V::splat(T::MIN_NORMAL_VALUE);
            if let Some(bias) = epilogue.bias {
                tolerance = tolerance.add(Floats(V::load_up_to(bias.add(first), count)).abs().0);
            }
            squared_scale.sqrt().mul(factor).sub(tolerance)
        }
    }

    /// Returns the sum of products for the output at `[image, row, column, channel]`.
    ///
    /// # Safety
    /// The processor supports `V`. `images` is valid, with contiguous channels and this kernel's geometry,
    /// and the index is in bounds of the output.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub unsafe fn compute_direct_sum<V: Vector<Element = T>>(
        &self,
        images: &Images<T>,
        [image, row, column, channel]: [usize; 4],
    ) -> T {
        const ACCUMULATOR_COUNT: usize = 4;
        let (height, width, inputs) = (
            &images.geometry.height,
            &images.geometry.width,
            images.geometry.inputs,
        );
        let columns = width.valid_taps(column);
        // The taps of a row form one run if the pixels are contiguous.
        let taps_per_run = if images.input.1[2] == inputs as isize {
            3
        } else {
            1
        };
        // SAFETY: `valid_taps` excludes the padding, so each run is in bounds of the input and of the filter.
        unsafe {
            let mut sums = [V::zero(); ACCUMULATOR_COUNT];
            for tap_row in height.valid_taps(row) {
                for taps in split_range(columns.clone(), taps_per_run) {
                    let (y, x) = (
                        height.input_index(row, tap_row),
                        width.input_index(column, taps.start),
                    );
                    let values = images.input_ptr([image, y, x, 0]);
                    let weights = self
                        .weights
                        .start()
                        .add((channel * TAP_COUNT + tap_row * 3 + taps.start) * inputs);
                    let (length, mut offset) = (taps.len() * inputs, 0);
                    while length - offset >= ACCUMULATOR_COUNT * V::LANES {
                        for sum in &mut sums {
                            *sum = V::load(values.add(offset))
                                .mul_add(V::load(weights.add(offset)), *sum);
                            offset += V::LANES;
                        }
                    }
                    for lanes in split_range(offset..length, V::LANES) {
                        let value = V::load_up_to(values.add(lanes.start), lanes.len());
                        sums[0] = value.mul_add(
                            V::load_up_to(weights.add(lanes.start), lanes.len()),
                            sums[0],
                        );
                    }
                }
            }
            let [a, b, c, d] = sums;
            a.add(b).add(c.add(d)).reduce::<Addition>()
        }
    }
}

/// Returns a bit for each lane, which is set if `sum` is not finite or its magnitude does not exceed
/// `threshold`.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(super) fn find_rejected_lanes<V: FloatVector>(sum: V, threshold: V) -> u32 {
    let sum = Floats(sum);
    // Multiplying by 0 turns an infinity into NaN, which fails the comparison.
    let magnitude = sum.mul_add(sum.constant(0.0), sum.abs());
    threshold.lt_bitmask(magnitude.0) ^ ((1 << V::LANES) - 1)
}

/// Returns a mask with bit `4 * y + x` set for each output pixel whose window norm is small relative to the
/// tile's largest pixel.
///
/// The lanes of each of `magnitudes` add up to the L1 norm of one input pixel. The output has `extents` of
/// the tile's rows and columns.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(super) fn find_rejected_pixels<V: FloatVector, const TILE_SIZE: usize>(
    magnitudes: &[[V; TILE_SIZE]; TILE_SIZE],
    extents: [usize; 2],
) -> u16 {
    let zero = V::Element::from_f64(0.0);
    let (mut norms, mut peak) = ([[zero; TILE_SIZE]; TILE_SIZE], zero);
    let groups = magnitudes.as_flattened().as_chunks::<GROUP>().0;
    for (norms, &group) in norms
        .as_flattened_mut()
        .as_chunks_mut::<GROUP>()
        .0
        .iter_mut()
        .zip(groups)
    {
        *norms = V::reduce_each::<Addition>(group);
    }
    for &norm in norms.as_flattened() {
        peak = peak.clamp_min(norm);
    }
    let (threshold, mut mask) = (peak / Real::from_f64(MAX_PIXEL_TO_WINDOW_RATIO), 0);
    for y in 0..TILE_SIZE - 2 {
        let mut column_sums = norms[y];
        for (x, sum) in column_sums.iter_mut().enumerate() {
            *sum = *sum + norms[y + 1][x] + norms[y + 2][x];
        }
        for x in 0..TILE_SIZE - 2 {
            let window_norm = column_sums[x] + column_sums[x + 1] + column_sums[x + 2];
            if window_norm < threshold && y < extents[0] && x < extents[1] {
                core::hint::cold_path();
                mask |= 1 << (4 * y + x);
            }
        }
    }
    mask
}
