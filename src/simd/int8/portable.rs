//! The inner loops for any processor.

use core::array::from_fn;
use core::slice;

use super::{CHANNELS, DepthwiseArgs, Filters, Multiplier, PANEL_PATCHES, saturate};
use crate::simd::run_vectorized;

/// Returns `value` times `multiplier`, plus `offset`.
#[inline(always)]
pub(crate) fn rescale(value: i32, multiplier: Multiplier, offset: i32) -> i32 {
    multiplier.apply(value).wrapping_add(offset)
}

#[inline(always)]
pub(crate) fn elementwise_max<const N: usize>(a: [i8; N], b: [i8; N]) -> [i8; N] {
    from_fn(|lane| a[lane].max(b[lane]))
}

#[inline(always)]
pub(crate) fn elementwise_min<const N: usize>(a: [i8; N], b: [i8; N]) -> [i8; N] {
    from_fn(|lane| a[lane].min(b[lane]))
}

/// Returns the output of filter `filter`, given the `sum` of its products.
///
/// # Safety
/// `filters` is valid, and `filter < filters.count`.
#[inline(always)]
unsafe fn requantize(filters: &Filters, filter: usize, sum: i32) -> i8 {
    debug_assert!(filter < filters.count);
    // SAFETY: a valid layer has a bias and a multiplier for each of its filters.
    let (bias, multiplier) = unsafe {
        let multiplier = filters.multipliers.add(filter * filters.multiplier_step);
        (*filters.bias.add(filter), *multiplier)
    };
    let zero_point = filters.output_zero.into();
    saturate(rescale(sum.wrapping_add(bias), multiplier, zero_point))
}

#[inline(always)]
fn subtract_zero_point(value: i8, zero_point: i8) -> i16 {
    i16::from(value) - i16::from(zero_point)
}

#[inline(always)]
fn add_product(sum: i32, value: i16, weight: i8) -> i32 {
    sum.wrapping_add(i32::from(value) * i32::from(weight))
}

/// The patches of several pixels, widened to 16 bits and with the zero point subtracted.
pub(crate) struct Panel<'a> {
    filters: &'a Filters,
    buffer: *mut i16,
    pixel_step: usize,
}

impl<'a> Panel<'a> {
    /// Creates a panel for an output whose pixels are `pixel_step` elements apart.
    ///
    /// # Safety
    /// `filters` is valid. `buffer` is aligned to 4 bytes and holds `PANEL_PATCHES` patches, each of
    /// `filters.len` elements rounded up to a multiple of `PANEL_STEP`.
    #[inline(always)]
    pub(crate) unsafe fn new(filters: &'a Filters, buffer: *mut i16, pixel_step: usize) -> Self {
        Self {
            filters,
            buffer,
            pixel_step,
        }
    }

    /// # Safety
    /// `slot` is below `PANEL_PATCHES`. `patch` has `filters.len` elements, at least `PANEL_STEP`.
    #[inline(always)]
    pub(crate) unsafe fn load(&mut self, slot: usize, patch: *const i8) {
        debug_assert!(slot < PANEL_PATCHES);
        let (len, zero_point) = (self.filters.len, self.filters.input_zero);
        for index in 0..len {
            // SAFETY: `patch` has `len` elements, and `self.buffer` has `len` elements per slot.
            unsafe {
                *self.buffer.add(slot * len + index) =
                    subtract_zero_point(*patch.add(index), zero_point)
            };
        }
    }

    /// Writes every filter's output for every patch.
    ///
    /// # Safety
    /// Every slot has been loaded, and `output` has one pixel per slot.
    #[inline]
    pub(crate) unsafe fn multiply(&mut self, output: *mut i8) {
        let (filters, buffer, pixel_step) = (*self.filters, self.buffer, self.pixel_step);
        // SAFETY: `filters` is valid, every slot of `buffer` has been loaded, and each pixel of `output` has
        // one channel per filter.
        run_vectorized(
            #[inline(always)]
            move || unsafe {
                let len = filters.len;
                for filter in 0..filters.count {
                    let [mut a, mut b, mut c, mut d] = [0; PANEL_PATCHES];
                    for index in 0..len {
                        let weight = *filters.weights.add(filter * len + index);
                        a = add_product(a, *buffer.add(index), weight);
                        b = add_product(b, *buffer.add(len + index), weight);
                        c = add_product(c, *buffer.add(2 * len + index), weight);
                        d = add_product(d, *buffer.add(3 * len + index), weight);
                    }
                    for (slot, sum) in [a, b, c, d].into_iter().enumerate() {
                        *output.add(slot * pixel_step + filter) = requantize(&filters, filter, sum);
                    }
                }
            },
        );
    }
}

/// Writes every filter's output for one patch.
///
/// # Safety
/// `filters` is valid. `patch` has `filters.len` elements, and `output` is valid for writes of
/// `filters.count` elements.
#[inline]
pub(crate) unsafe fn multiply_vector(filters: &Filters, patch: *const i8, output: *mut i8) {
    // SAFETY: the caller guarantees that `filters` is valid and that `patch` and `output` have its lengths.
    run_vectorized(
        #[inline(always)]
        move || unsafe {
            let patch = slice::from_raw_parts(patch, filters.len);
            for filter in 0..filters.count {
                let weights = filters.weights.add(filter * filters.len);
                let mut sum = 0;
                for (index, &value) in patch.iter().enumerate() {
                    sum = add_product(
                        sum,
                        subtract_zero_point(value, filters.input_zero),
                        *weights.add(index),
                    );
                }
                *output.add(filter) = requantize(filters, filter, sum);
            }
        },
    );
}

/// Writes every channel of the pixels in `args`.
///
/// # Safety
/// `filters` is valid. For each pixel, each tap addresses `filters.count` inputs and weights, and
/// `args.output` is valid for writes of `filters.count` elements.
#[inline]
pub(crate) unsafe fn depthwise(filters: &Filters, args: &DepthwiseArgs<'_>) {
    // SAFETY: each block of channels ends at or before `filters.count`, and the caller guarantees the other
    // preconditions.
    run_vectorized(
        #[inline(always)]
        move || unsafe {
            let blocked_count = filters.count - filters.count % CHANNELS;
            for block in 0..blocked_count / CHANNELS {
                depthwise_block::<CHANNELS>(filters, args, block * CHANNELS);
            }
            for channel in blocked_count..filters.count {
                depthwise_block::<1>(filters, args, channel);
            }
        },
    );
}

/// # Safety
/// As for [`depthwise`], and `first + N <= filters.count`.
#[inline(always)]
pub(super) unsafe fn depthwise_block<const N: usize>(
    filters: &Filters,
    args: &DepthwiseArgs<'_>,
    first: usize,
) {
    debug_assert!(first + N <= filters.count && filters.multiplier_step == 1);
    let filters = Filters {
        multiplier_step: 1,
        ..*filters
    };
    for pixel in 0..args.pixels {
        let mut sums = [0; N];
        // SAFETY: each tap and each output pixel addresses `filters.count` channels, which include
        // `first..first + N`.
        unsafe {
            for tap in args.taps {
                let index = pixel * args.input_step + tap.input + first;
                let values = *args.input.add(index).cast::<[i8; N]>();
                let weights = *filters.weights.add(tap.weight + first).cast::<[i8; N]>();
                for lane in 0..N {
                    let value = subtract_zero_point(values[lane], filters.input_zero);
                    sums[lane] = add_product(sums[lane], value, weights[lane]);
                }
            }
            let mut results = [0; N];
            for lane in 0..N {
                results[lane] = requantize(&filters, first + lane, sums[lane]);
            }
            *args.output.add(pixel * filters.count + first).cast() = results;
        }
    }
}
