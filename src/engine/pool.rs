//! Max and average pooling.
//!
//! The kernel reduces a whole window for a few registers of channels at a time. The shared reduction
//! kernels compute the averages of long windows instead, and recompute those whose sums have overflowed.

use core::marker::PhantomData;
use core::ops::Range;

use super::reduce::{Fallback, Reducer, apply_fallback, reduce};
use super::strided_reduction::StridedReduction;
use crate::shape::window::Geometry;
use crate::simd::run_vectorized_up_to;
use crate::target::BARE_METAL;

/// The maximum number of taps in one sequential sum, whose length bounds the rounding error. On bare metal
/// it equals the chain length of the reductions.
const MAX_CHAIN_LENGTH: usize = if BARE_METAL { 1024 } else { 64 };

/// The reduction that is applied to each window.
pub(crate) trait Pooling<T> {
    type Reducer: Reducer<Input = T, Output = T> + Default;
    /// Detects and recomputes the results that have overflowed.
    type Fallback: Fallback<T> + Default;
    /// Whether the result is exact for a window of any size.
    const IS_EXACT: bool;
}

/// Writes every element of `result`. Each operand is an origin, and its strides for
/// `[batch, height, width, channels]`.
///
/// # Safety
/// `source` is readable at each input index of `geometry`, and `result` is writable at each output index.
/// They do not overlap.
pub(crate) unsafe fn pool<T: Copy + Default, P: Pooling<T>>(
    geometry: &Geometry,
    source: (*const T, [isize; 4]),
    result: (*mut T, [isize; 4]),
) {
    // With no channels, the other extents may be too large to visit.
    if geometry.outputs == 0 || geometry.height.output == 0 || geometry.width.output == 0 {
        return;
    }
    let tap_count = geometry.height.size.saturating_mul(geometry.width.size);
    let is_long = !P::IS_EXACT && tap_count > MAX_CHAIN_LENGTH;
    // SAFETY: both functions have this one's preconditions, and the second reads only results that are
    // written.
    unsafe {
        let may_have_overflowed = !is_long && pool_in_registers::<T, P>(geometry, source, result);
        if const { P::IS_EXACT } {
            // Only an `if const` with no other condition avoids compiling the other branch.
        } else if is_long || may_have_overflowed {
            reduce_windows::<T, P>(geometry, source, result, is_long);
        }
    }
}

/// Recomputes the results that have overflowed. With `needs_first_pass`, it computes all results first.
///
/// # Safety
/// As for [`pool`]. The result is initialized unless `needs_first_pass` is set.
#[inline(never)]
unsafe fn reduce_windows<T: Copy, P: Pooling<T>>(
    geometry: &Geometry,
    (source, source_strides): (*const T, [isize; 4]),
    (result, result_strides): (*mut T, [isize; 4]),
    needs_first_pass: bool,
) {
    let Geometry { height, width, .. } = geometry;
    // Products wrap, since the stride of an axis with one position may hold any value.
    let scale = |stride: isize, count: usize| stride.wrapping_mul(count as isize);
    let compute_offset = |strides: [isize; 4], [image, y, x]: [usize; 3]| {
        scale(strides[0], image) + scale(strides[1], y) + scale(strides[2], x)
    };
    for image in 0..geometry.batch {
        for y in 0..height.output {
            let (rows, mut x) = (height.valid_taps(y), 0);
            while x < width.output {
                // Adjacent windows with the same taps share one call.
                let columns = width.valid_taps(x);
                let pixel_count = 1
                    + (x + 1..width.output)
                        .take_while(|&next| width.valid_taps(next) == columns)
                        .count();
                let domain = StridedReduction::<4, 2> {
                    extents: [rows.len(), columns.len(), pixel_count, geometry.outputs],
                    source_strides: [
                        scale(source_strides[1], height.dilation),
                        scale(source_strides[2], width.dilation),
                        scale(source_strides[2], width.stride),
                        source_strides[3],
                    ],
                    output_strides: [0, 0, result_strides[2], result_strides[3]],
                };
                let first_tap = [
                    image,
                    height.input_index(y, rows.start),
                    width.input_index(x, columns.start),
                ];
                let source = source.wrapping_offset(compute_offset(source_strides, first_tap));
                let result = result.wrapping_offset(compute_offset(result_strides, [image, y, x]));
                // SAFETY: `valid_taps` excludes the padding, so the domain is in bounds of both operands.
                unsafe {
                    if needs_first_pass {
                        reduce(&domain, P::Reducer::default(), source, result);
                    }
                    // The mean of floats always fits their type.
                    _ = apply_fallback(&domain, P::Fallback::default(), source, result);
                }
                x += pixel_count;
            }
        }
    }
}

/// Pools each window in one chain, and returns whether some result may have overflowed.
///
/// # Safety
/// As for [`pool`].
#[inline(always)]
unsafe fn pool_in_registers<T: Copy + Default, P: Pooling<T>>(
    geometry: &Geometry,
    source: (*const T, [isize; 4]),
    result: (*mut T, [isize; 4]),
) -> bool {
    let (source_strides, result_strides) = (source.1, result.1);
    run_vectorized_up_to::<64, bool>(
        #[inline(always)]
        move || {
            let mut may_have_overflowed = false;
            for image in 0..geometry.batch {
                for y in 0..geometry.height.output {
                    let rows = geometry.height.valid_taps(y);
                    for x in 0..geometry.width.output {
                        let pixel = Pixel::<T, P> {
                            geometry,
                            image: source.0.wrapping_offset(image as isize * source_strides[0]),
                            strides: [source_strides[1], source_strides[2]],
                            position: [y, x],
                            taps: [rows.clone(), geometry.width.valid_taps(x)],
                            result: result.0.wrapping_offset(
                                image as isize * result_strides[0]
                                    + y as isize * result_strides[1]
                                    + x as isize * result_strides[2],
                            ),
                            pooling: PhantomData,
                        };
                        // SAFETY: `pixel` is in bounds of the output, and the steps are the channel
                        // strides.
                        unsafe {
                            let mut next_channel = 0;
                            if !BARE_METAL && source_strides[3] == 1 && result_strides[3] == 1 {
                                next_channel =
                                    pixel.pool_channel_blocks::<64>(next_channel, [1, 1]);
                                next_channel =
                                    pixel.pool_channel_blocks::<16>(next_channel, [1, 1]);
                            }
                            next_channel = pixel.pool_channel_blocks::<4>(
                                next_channel,
                                [source_strides[3], result_strides[3]],
                            );
                            pixel.pool_channel_blocks::<1>(
                                next_channel,
                                [source_strides[3], result_strides[3]],
                            );
                        }
                    }
                    if const { <P::Fallback as Fallback<T>>::IS_NEEDED } {
                        let row = result.0.wrapping_offset(
                            image as isize * result_strides[0] + y as isize * result_strides[1],
                        );
                        let extents = [geometry.width.output, geometry.outputs];
                        // SAFETY: this row of the output has just been written.
                        may_have_overflowed |= unsafe {
                            detect_overflow::<T, P>(
                                row,
                                extents,
                                [result_strides[2], result_strides[3]],
                            )
                        };
                    }
                }
            }
            may_have_overflowed
        },
    )
}

/// Returns whether a result in one row of the output may have overflowed.
///
/// # Safety
/// `row` is the origin of initialized elements with these extents and strides.
#[inline(always)]
unsafe fn detect_overflow<T: Copy, P: Pooling<T>>(
    row: *const T,
    [pixel_count, channel_count]: [usize; 2],
    strides: [isize; 2],
) -> bool {
    let mut may_have_overflowed = false;
    let mut check_element = |offset: isize| {
        // SAFETY: the loops below pass only offsets of the row's elements.
        let result = unsafe { *row.offset(offset) };
        may_have_overflowed |= P::Fallback::default().needs_fallback(result, result);
    };
    if strides == [channel_count as isize, 1] {
        (0..pixel_count * channel_count).for_each(|index| check_element(index as isize));
    } else {
        for pixel in 0..pixel_count as isize {
            (0..channel_count as isize)
                .for_each(|channel| check_element(pixel * strides[0] + channel * strides[1]));
        }
    }
    may_have_overflowed
}

/// One position of the output, and the window that it comes from. Pairs are for height and width.
struct Pixel<'a, T, P> {
    geometry: &'a Geometry,
    image: *const T,
    strides: [isize; 2],
    position: [usize; 2],
    taps: [Range<usize>; 2],
    result: *mut T,
    pooling: PhantomData<P>,
}

impl<T: Copy + Default, P: Pooling<T>> Pixel<'_, T, P> {
    /// Pools the channels from `first` on, `N` at a time, and returns the first unprocessed channel.
    ///
    /// # Safety
    /// The pointers satisfy the preconditions of [`pool`]. `steps` has the channel strides of the source
    /// and the result.
    #[inline(always)]
    unsafe fn pool_channel_blocks<const N: usize>(
        &self,
        mut first: usize,
        steps: [isize; 2],
    ) -> usize {
        let Geometry { height, width, .. } = self.geometry;
        let (reducer, center) = (P::Reducer::default(), P::Reducer::read_center(T::default));
        while self.geometry.outputs - first >= N {
            let mut totals = [P::Reducer::empty_partial(0); N];
            for row in self.taps[0].clone() {
                let y = height.input_index(self.position[0], row);
                for column in self.taps[1].clone() {
                    let x = width.input_index(self.position[1], column);
                    debug_assert!(y < height.input && x < width.input);
                    let offset = y as isize * self.strides[0] + x as isize * self.strides[1];
                    for_each_lane::<N>(
                        #[inline(always)]
                        |lane| {
                            let channel = (first + lane) as isize * steps[0];
                            // SAFETY: `taps` excludes the padding, and `first + lane` is less than the
                            // channel count.
                            let element = unsafe { *self.image.offset(offset + channel) };
                            totals[lane] = P::Reducer::merge(
                                totals[lane],
                                P::Reducer::term(element, center, 0),
                            );
                        },
                    );
                }
            }
            let count = self.taps[0].len() * self.taps[1].len();
            for_each_lane::<N>(
                #[inline(always)]
                |lane| {
                    let channel = (first + lane) as isize * steps[1];
                    let result = reducer.finish_partial(totals[lane], count);
                    // SAFETY: `first + lane` is less than the channel count.
                    unsafe { self.result.offset(channel).write(result) };
                },
            );
            first += N;
        }
        first
    }
}

/// Calls `body` with each index below `N`. An array stays in registers only if its loops are fully
/// unrolled, and a loop of 64 iterations is too long for that.
#[inline(always)]
fn for_each_lane<const N: usize>(mut body: impl FnMut(usize)) {
    macro_rules! visit_ranges {
        ($($range:expr),+) => {{
            $(for lane in $range {
                body(lane);
            })+
        }};
    }
    if const { N == 64 } {
        visit_ranges!(0..16, 16..32, 32..48, 48..64)
    } else {
        visit_ranges!(0..N)
    }
}
