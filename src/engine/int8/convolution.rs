//! Convolution, as products of filters with *patches*: the inputs under one position of the window.

use core::mem::MaybeUninit;
use core::ops::Range;

use crate::shape::window::Geometry;
use crate::simd::int8::{Filters, PANEL_PATCHES, PANEL_STEP, Panel, multiply_vector};

/// Storage for a panel of the patches of a kernel `[_, H, W, I]`, with the patch length rounded up.
#[repr(C, align(4))]
struct PanelBuffer<const H: usize, const W: usize, const I: usize>(
    [[[[i16; PANEL_PATCHES]; I]; W]; H],
    [[i16; PANEL_PATCHES]; PANEL_STEP - 1],
);

/// # Safety
/// `filters` is valid, and is the kernel `[geometry.outputs, H, W, I]` of `geometry`. `input` and
/// `output` are row-major tensors of its extents, and do not overlap.
#[inline(always)]
pub(crate) unsafe fn convolve<const H: usize, const W: usize, const I: usize>(
    geometry: &Geometry,
    filters: &Filters,
    input: *const i8,
    output: *mut i8,
) {
    /// Is never inlined, so that the buffers occupy the stack only while the layer runs.
    #[inline(never)]
    unsafe fn convolve_with_buffers<Panel, Patch>(
        geometry: &Geometry,
        filters: &Filters,
        input: *const i8,
        output: *mut i8,
    ) {
        let (mut panel, mut patch) = (
            MaybeUninit::<Panel>::uninit(),
            MaybeUninit::<Patch>::uninit(),
        );
        let (panel, patch) = (panel.as_mut_ptr().cast(), patch.as_mut_ptr().cast());
        // SAFETY: the caller chose `Panel` and `Patch` with sufficient capacity.
        unsafe { convolve_groups(geometry, filters, input, output, panel, patch) }
    }

    debug_assert_eq!((filters.count, filters.len), (geometry.outputs, H * W * I));
    // SAFETY: the buffers hold a patch, and a panel if any is used. The caller guarantees the other
    // preconditions.
    unsafe {
        match count_panels(geometry, filters) {
            0 => convolve_with_buffers::<[u32; 0], [[[i8; I]; W]; H]>(
                geometry, filters, input, output,
            ),
            _ => convolve_with_buffers::<PanelBuffer<H, W, I>, [[[i8; I]; W]; H]>(
                geometry, filters, input, output,
            ),
        }
    }
}

/// Returns the number of full panels of output pixels. The remaining pixels are multiplied individually.
#[inline(always)]
fn count_panels(geometry: &Geometry, filters: &Filters) -> usize {
    match filters.len {
        ..PANEL_STEP => 0,
        _ => geometry.batch * geometry.height.output * geometry.width.output / PANEL_PATCHES,
    }
}

#[inline(never)]
unsafe fn convolve_groups(
    geometry: &Geometry,
    filters: &Filters,
    input: *const i8,
    output: *mut i8,
    panel: *mut i16,
    patch: *mut i8,
) {
    let groups = geometry.groups.max(1);
    let (channels, count) = (geometry.inputs / groups, geometry.outputs / groups);
    for group in 0..groups {
        let patches = Patches {
            geometry,
            channels,
            zero_point: filters.input_zero,
            buffer: patch,
        };
        let input = input.wrapping_add(group * channels);
        let output = output.wrapping_add(group * count);
        // SAFETY: the filter range, `input` and `output` all belong to `group`.
        unsafe {
            convolve_group(
                &patches,
                &filters.range(group * count, count),
                input,
                output,
                panel,
            );
        }
    }
}

#[inline(always)]
unsafe fn convolve_group(
    patches: &Patches<'_>,
    filters: &Filters,
    input: *const i8,
    mut output: *mut i8,
    panel: *mut i16,
) {
    let &Geometry {
        batch,
        height,
        width,
        inputs,
        outputs,
        ..
    } = patches.geometry;
    // SAFETY: `panel` has capacity for a panel of `filters` whenever a patch is loaded.
    let mut panel = unsafe { Panel::new(filters, panel, outputs) };
    let mut remaining_panels = count_panels(patches.geometry, filters);
    let mut patch_index = 0;
    for image in 0..batch {
        let image = input.wrapping_add(image * height.input * width.input * inputs);
        for row in 0..height.output {
            let rows = height.valid_taps(row);
            for column in 0..width.output {
                // SAFETY: the position is in bounds of the geometry. `output` is the first unwritten pixel,
                // and `panel` is multiplied only once it holds the patches of that pixel and the following
                // ones.
                unsafe {
                    let patch = patches.get_patch(image, row, &rows, column);
                    if remaining_panels == 0 {
                        multiply_vector(filters, patch, output);
                        output = output.wrapping_add(outputs);
                        continue;
                    }
                    panel.load(patch_index, patch);
                    patch_index += 1;
                    if patch_index == PANEL_PATCHES {
                        panel.multiply(output);
                        output = output.wrapping_add(PANEL_PATCHES * outputs);
                        (patch_index, remaining_panels) = (0, remaining_panels - 1);
                    }
                }
            }
        }
    }
}

/// Gathers the patches of one group of channels.
struct Patches<'a> {
    geometry: &'a Geometry,
    channels: usize,
    /// The value of padding elements.
    zero_point: i8,
    buffer: *mut i8,
}

impl Patches<'_> {
    /// Returns a pointer to the contiguous patch at `row` and `column`. It is valid until the next call.
    ///
    /// # Safety
    /// The position is in bounds, `rows` is its range of valid taps, and `image` points to the group's
    /// first channel in an image.
    #[inline(always)]
    unsafe fn get_patch(
        &self,
        image: *const i8,
        row: usize,
        rows: &Range<usize>,
        column: usize,
    ) -> *const i8 {
        let Geometry { height, width, .. } = self.geometry;
        let left = (column * width.stride).wrapping_sub(width.padding_before);
        if height.size * width.size == 1 && !rows.is_empty() && left < width.input {
            let pixel = height.input_index(row, 0) * width.input + left;
            return image.wrapping_add(pixel * self.geometry.inputs);
        }
        // SAFETY: `gather_patch` has the same preconditions as this function.
        unsafe { self.gather_patch(image, row, rows, column) };
        self.buffer
    }

    #[inline(never)]
    unsafe fn gather_patch(
        &self,
        image: *const i8,
        row: usize,
        rows: &Range<usize>,
        column: usize,
    ) {
        let &Geometry {
            height,
            width,
            inputs,
            ..
        } = self.geometry;
        let columns = width.valid_taps(column);
        let row_len = width.size * self.channels;
        if rows.len() < height.size || columns.len() < width.size {
            // SAFETY: `buffer` has capacity for a whole patch.
            unsafe {
                self.buffer
                    .write_bytes(self.zero_point as u8, height.size * row_len)
            };
            if rows.is_empty() || columns.is_empty() {
                return;
            }
        }
        // The taps of a row are contiguous, unless other pixels or channels are stored between them.
        let tap_step = width.dilation.saturating_mul(inputs);
        let (run_count, run_len) = match tap_step == self.channels {
            true => (1, columns.len() * self.channels),
            false => (columns.len(), self.channels),
        };
        let pixel = height.input_index(row, rows.start) * width.input
            + width.input_index(column, columns.start);
        let row_step = height.dilation.wrapping_mul(width.input * inputs);
        for run in 0..run_count {
            let mut source = image.wrapping_add(pixel * inputs + run * tap_step);
            let patch_offset = rows.start * row_len + (columns.start + run) * self.channels;
            let mut destination = self.buffer.wrapping_add(patch_offset);
            for _ in rows.clone() {
                // SAFETY: these taps are not padding, so they are in bounds of both the image and the
                // patch.
                unsafe { copy_short(source, destination, run_len) };
                (source, destination) = (
                    source.wrapping_add(row_step),
                    destination.wrapping_add(row_len),
                );
            }
        }
    }
}

/// Copies `len` bytes inline. The runs are too short to amortize the pointer alignment in `memcpy`.
///
/// # Safety
/// As for [`core::ptr::copy_nonoverlapping`], with `len` above 0.
#[inline(always)]
unsafe fn copy_short(source: *const i8, destination: *mut i8, len: usize) {
    /// Copies blocks of `N` bytes. The last block may overlap the previous one.
    #[inline(always)]
    unsafe fn copy_blocks<const N: usize>(source: *const i8, destination: *mut i8, len: usize) {
        let (mut offset, last_offset) = (0, len - N);
        // SAFETY: every block ends at or before `len`.
        unsafe {
            while offset < last_offset {
                destination
                    .add(offset)
                    .copy_from_nonoverlapping(source.add(offset), N);
                offset += N;
            }
            destination
                .add(last_offset)
                .copy_from_nonoverlapping(source.add(last_offset), N);
        }
    }
    // SAFETY: each arm's block size is at most `len`.
    unsafe {
        match len {
            16.. => copy_blocks::<16>(source, destination, len),
            4.. => copy_blocks::<4>(source, destination, len),
            _ => copy_blocks::<1>(source, destination, len),
        }
    }
}

/// Multiplies `filters` by each of the `rows` rows of `input`.
///
/// # Safety
/// `filters` is valid. `input` is `[rows, filters.len]` and `output` is `[rows, filters.count]`.
#[inline(always)]
pub(crate) unsafe fn fully_connected(
    filters: &Filters,
    rows: usize,
    input: *const i8,
    output: *mut i8,
) {
    for row in 0..rows {
        // SAFETY: `row` is in bounds of `input` and `output`.
        unsafe {
            let output = output.add(row * filters.count);
            multiply_vector(filters, input.add(row * filters.len), output);
        }
    }
}
