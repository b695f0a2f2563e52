//! Weights that are packed once, for the kernels of this processor.

use super::activation::Activation;
use super::depthwise::Depthwise;
use super::images::{Images, Weights, compute_offset};
use super::products;
use super::winograd::{self, Winograd};
use crate::element::{Cast, Primitive};
use crate::engine::gemm::blocked::{Epilogue, Kernels, Matrix, PackSource, Product, RhsOperand};
use crate::engine::gemm::{Geometry, Origins};
use crate::engine::parallel::Threads;
use crate::engine::scaled::is_finite;
use crate::engine::scratch::AlignedBuffer;
use crate::error::Error;
use crate::simd::math::Elementary;

/// The origin and the stride of a bias vector.
pub(crate) type Bias<T> = (*const T, isize);

/// The state that is common to dense and convolutional layers.
#[derive(Clone)]
struct Layer<T> {
    kernels: Kernels<T>,
    bias: AlignedBuffer<T>,
}

impl<T: Primitive + Elementary> Layer<T> {
    /// # Safety
    /// `source` has `outputs` elements at intervals of `stride`.
    unsafe fn new((source, stride): Bias<T>, outputs: usize) -> Result<Self, Error> {
        let (kernels, mut bias) = (*Kernels::detect(), AlignedBuffer::new(&[outputs])?);
        // SAFETY: `source` and `bias` each have `outputs` elements.
        unsafe {
            kernels.copy(
                [1, outputs],
                (source, [0, stride]),
                (bias.start_mut(), [0, 1]),
            )
        };
        Ok(Self { kernels, bias })
    }

    /// Returns the epilogue for the output channels that start at `first_output`.
    fn make_epilogue(&self, first_output: usize, activation: Activation) -> Epilogue<T> {
        activation.to_epilogue(self.bias.start().wrapping_add(first_output))
    }

    /// Packs `weights` into panels, ordered by group.
    ///
    /// # Safety
    /// `weights` is valid, and its output count is divisible by `groups`.
    unsafe fn pack_panels(
        &self,
        weights: &Weights<T>,
        groups: usize,
    ) -> Result<AlignedBuffer<T>, Error> {
        let [outputs, height, width, inputs] = weights.extents;
        let (inner, columns) = (height * width * inputs, outputs / groups);
        let padded = self.kernels.pad_to_lanes(columns);
        let mut panels = AlignedBuffer::<T>::new(&[inner, padded, groups])?;
        for group in 0..if inner * padded == 0 { 0 } else { groups } {
            // SAFETY: `panels` has `inner * padded` elements for each group.
            unsafe {
                let destination = panels.start_mut().add(group * inner * padded);
                RhsOperand::pack(
                    &self.kernels,
                    &weights.select_group(group, groups),
                    [inner, columns],
                    destination,
                );
            }
        }
        Ok(panels)
    }
}

/// The weights and the bias of a dense layer.
#[derive(Clone)]
pub(crate) struct PreparedLinear<T> {
    layer: Layer<T>,
    panels: AlignedBuffer<T>,
}

impl<T: Primitive + Elementary> PreparedLinear<T> {
    /// # Safety
    /// `weights` is valid, and `bias` has an element for each output.
    pub unsafe fn new(weights: &Weights<T>, bias: Bias<T>) -> Result<Self, Error> {
        // SAFETY: the caller guarantees that `weights` and `bias` are valid.
        unsafe {
            let layer = Layer::new(bias, weights.extents[0])?;
            let panels = layer.pack_panels(weights, 1)?;
            Ok(Self { layer, panels })
        }
    }

    /// # Safety
    /// `geometry` and `origins` describe a valid product with the packed weights as its right operand.
    pub unsafe fn multiply(
        &self,
        geometry: &Geometry,
        origins: Origins<T>,
        activation: Activation,
        threads: Threads,
    ) {
        let product = Product {
            kernels: &self.layer.kernels,
            rows: 0..geometry.rows,
            inner: geometry.inner,
            columns: 0..geometry.columns,
            left: &Matrix {
                origin: origins.left,
                strides: geometry.left,
            },
            right: RhsOperand::Packed(self.panels.start(), geometry.columns),
            out: (origins.out, geometry.out),
            epilogue: self.layer.make_epilogue(0, activation),
        };
        // SAFETY: the product is valid, and the panels were packed with these kernels and extents.
        unsafe { product.run_on(threads) }
    }
}

#[derive(Clone)]
enum Method<T> {
    /// The packed panels, ordered by group.
    Products(AlignedBuffer<T>),
    /// One panel of all the channels.
    Depthwise(AlignedBuffer<T>),
    Winograd(Winograd<T>),
}

/// The kernel and the bias of a convolution.
#[derive(Clone)]
pub(crate) struct PreparedConv<T> {
    layer: Layer<T>,
    method: Method<T>,
}

impl<T: Primitive + Elementary + Cast> PreparedConv<T> {
    /// `allow_winograd` enables Winograd's method. The window must then have a stride and dilation of 1.
    ///
    /// # Safety
    /// `weights` is valid, its output count is divisible by `groups`, and `bias` has an element for each
    /// output.
    pub unsafe fn new(
        weights: &Weights<T>,
        bias: Bias<T>,
        groups: usize,
        allow_winograd: bool,
    ) -> Result<Self, Error> {
        let tile_size = winograd::select_tile_size::<T>(weights.extents)
            // SAFETY: the caller guarantees that the weights are valid.
            .filter(|_| allow_winograd && groups == 1 && unsafe { are_weights_finite(weights) });
        // SAFETY: the caller guarantees valid operands, and `tile_size` is `Some` only for a 3×3 kernel.
        unsafe { Self::with_tile_size(weights, bias, groups, tile_size) }
    }

    /// # Safety
    /// As for [`Self::new`]. If `tile_size` is `Some`, it is 4 or 6, and the kernel is finite and 3×3, with
    /// one group.
    pub(super) unsafe fn with_tile_size(
        weights: &Weights<T>,
        bias: Bias<T>,
        groups: usize,
        tile_size: Option<usize>,
    ) -> Result<Self, Error> {
        let [outputs, height, width, _] = weights.extents;
        // SAFETY: the operands are valid, and `panel` has capacity for all depthwise weights.
        unsafe {
            let layer = Layer::new(bias, outputs)?;
            let method = if let Some(tile_size) = tile_size {
                Method::Winograd(Winograd::new(&layer.kernels, weights, tile_size)?)
            } else if weights.is_depthwise(groups) {
                let mut panel =
                    AlignedBuffer::new(&[height * width, layer.kernels.pad_to_lanes(outputs)])?;
                weights.pack(
                    &layer.kernels,
                    0..outputs,
                    0..height * width,
                    panel.start_mut(),
                );
                Method::Depthwise(panel)
            } else {
                Method::Products(layer.pack_panels(weights, groups)?)
            };
            Ok(Self { layer, method })
        }
    }

    /// Writes every element of the output, or none on error. Images with non-contiguous channels are copied
    /// through heap buffers.
    ///
    /// # Safety
    /// `images` is valid, and its geometry matches the kernel and the window that `self` was created for.
    #[inline(never)]
    pub unsafe fn convolve(
        &self,
        images: &Images<T>,
        activation: Activation,
        threads: Threads,
    ) -> Result<(), Error> {
        let (geometry, kernels) = (&images.geometry, &self.layer.kernels);
        let (height, width) = (&geometry.height, &geometry.width);
        let input_extents = [geometry.batch, height.input, width.input, geometry.inputs];
        let out_extents = [
            geometry.batch,
            height.output,
            width.output,
            geometry.outputs,
        ];
        let mut input_copy = allocate_dense_copy(input_extents, images.input.1)?;
        let mut out_copy = allocate_dense_copy(out_extents, images.out.1)?;
        let mut dense = *images;
        // SAFETY: each copy has the extents of its original, so `dense` is valid too.
        unsafe {
            if let Some((buffer, strides)) = &mut input_copy {
                copy_images(
                    kernels,
                    input_extents,
                    images.input,
                    (buffer.start_mut(), *strides),
                );
                dense.input = (buffer.start(), *strides);
            }
            if let Some((buffer, strides)) = &mut out_copy {
                dense.out = (buffer.start_mut(), *strides);
            }
            self.convolve_dense(&dense, activation, threads)?;
            if out_copy.is_some() {
                copy_images(kernels, out_extents, (dense.out.0, dense.out.1), images.out);
            }
        }
        Ok(())
    }

    /// # Safety
    /// As for [`Self::convolve`], with dense channels.
    unsafe fn convolve_dense(
        &self,
        images: &Images<T>,
        activation: Activation,
        threads: Threads,
    ) -> Result<(), Error> {
        let (kernels, epilogue) = (&self.layer.kernels, self.layer.make_epilogue(0, activation));
        // SAFETY: the images are valid, and each method's weights were made for their geometry and `kernels`.
        unsafe {
            match &self.method {
                Method::Products(panels) => products::for_each_part(images, threads, &|part| {
                    let panel_offset =
                        part.group * images.inner_len() * kernels.pad_to_lanes(part.outputs);
                    let weights =
                        RhsOperand::Packed(panels.start().add(panel_offset), part.outputs);
                    let epilogue = self
                        .layer
                        .make_epilogue(part.group * part.outputs, activation);
                    part.multiply(kernels, weights, epilogue);
                }),
                Method::Depthwise(panel) => {
                    let depthwise = Depthwise {
                        kernels,
                        images,
                        channels: 0..images.geometry.outputs,
                        weights: panel.start(),
                        epilogue,
                    };
                    depthwise.run_on(threads);
                }
                Method::Winograd(winograd) => {
                    winograd.convolve(kernels, images, &epilogue, threads)?
                }
            }
        }
        Ok(())
    }
}

/// # Safety
/// The weights are valid.
unsafe fn are_weights_finite<T: Primitive>(weights: &Weights<T>) -> bool {
    let [outputs, height, width, inputs] = weights.extents;
    (0..outputs * height * width).all(|row| {
        let (output, y, x) = (row / width / height, row / width % height, row % width);
        // SAFETY: the index is in bounds of the valid weights.
        (0..inputs).all(|input| is_finite(unsafe { *weights.element_ptr([output, y, x, input]) }))
    })
}

/// Allocates a buffer for a row-major copy of images with `extents`, and returns it with its strides.
/// Returns `None` if the channels are already contiguous.
fn allocate_dense_copy<T>(
    extents @ [_, height, width, channels]: [usize; 4],
    strides: [isize; 4],
) -> Result<Option<(AlignedBuffer<T>, [isize; 4])>, Error> {
    if strides[3] == 1 || channels == 1 || extents.contains(&0) {
        return Ok(None);
    }
    let strides = [height * width * channels, width * channels, channels, 1];
    Ok(Some((
        AlignedBuffer::new(&extents)?,
        strides.map(|stride| stride as isize),
    )))
}

/// # Safety
/// `source` and `destination` have the given extents, and `destination` overlaps neither `source` nor
/// itself.
unsafe fn copy_images<T: Primitive>(
    kernels: &Kernels<T>,
    [batch, height, width, channels]: [usize; 4],
    source: (*const T, [isize; 4]),
    destination: (*mut T, [isize; 4]),
) {
    for row in 0..batch * height {
        let index = [row / height, row % height, 0, 0];
        // SAFETY: row `index` is in bounds of `source` and `destination`.
        unsafe {
            kernels.copy(
                [width, channels],
                (
                    source.0.offset(compute_offset(source.1, index)),
                    [source.1[2], source.1[3]],
                ),
                (
                    destination.0.offset(compute_offset(destination.1, index)),
                    [destination.1[2], destination.1[3]],
                ),
            );
        }
    }
}
