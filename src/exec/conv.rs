//! The checked entry points of the convolution kernels.

use crate::element::Primitive;
use crate::engine::conv::{Images, Weights, convolve};
use crate::engine::parallel::Threads;
use crate::error::Error;
use crate::layout::Mapping;
use crate::marker::{Layout, Placement, RowMajor};
use crate::shape::Shape;
use crate::shape::window::{Conv, Geometry, WindowArg, WindowOperation, static_geometry};
use crate::storage::{Owned, TensorBase, View, ViewMut};

/// Returns the engine's description of an input and an output that match `geometry`, or `None` if the
/// output is empty.
#[inline(always)]
pub(super) fn make_images<T>(
    geometry: Geometry,
    input: &View<'_, T, impl Shape, impl Layout>,
    start: *mut T,
    mapping: &Mapping<impl Shape, impl Layout>,
) -> Option<Images<T>> {
    (mapping.len() > 0).then(|| Images {
        geometry,
        input: (
            input.as_ptr(),
            geometry.expand_strides(input.mapping().strides().as_ref()),
        ),
        out: (start, geometry.expand_strides(mapping.strides().as_ref())),
    })
}

/// Writes every element of the output.
///
/// # Safety
/// `geometry` was computed from the shapes of `input`, `kernel` and `mapping`. `start` is the origin of
/// `mapping`, whose elements are distinct, writable and disjoint from the operands.
#[inline(always)]
unsafe fn write_convolution<T: Primitive>(
    geometry: Geometry,
    input: View<'_, T, impl Shape, impl Layout>,
    kernel: View<'_, T, impl Shape, impl Layout>,
    (start, mapping): (*mut T, &Mapping<impl Shape, impl Layout>),
    threads: Threads,
) {
    let inputs = geometry.inputs / geometry.groups;
    let weights = Weights {
        origin: kernel.as_ptr(),
        extents: [
            geometry.outputs,
            geometry.height.size,
            geometry.width.size,
            inputs,
        ],
        strides: geometry.expand_strides(kernel.mapping().strides().as_ref()),
    };
    if let Some(images) = make_images(geometry, &input, start, mapping) {
        // SAFETY: the checked mappings make valid images and weights.
        unsafe { convolve(&images, &weights, threads) }
    }
}

impl<T, Q: Shape, P: Placement> TensorBase<T, Q, RowMajor, Owned<T, Q, P>> {
    /// Returns the convolution of `input` along `AXES` axes. The result's shape must match the type `Q`.
    #[inline(always)]
    pub(crate) fn from_convolution<const AXES: usize, S: Shape, K: Shape, W: WindowArg>(
        input: View<'_, T, S, impl Layout>,
        kernel: View<'_, T, K, impl Layout>,
        window: W,
        threads: Threads,
    ) -> Result<Self, Error>
    where
        T: Primitive,
    {
        let conv = Conv::<AXES, _, _>(*kernel.mapping().shape(), window);
        let shape: Q = conv.output_shape(input.mapping().shape())?;
        let geometry = conv.compute_geometry(input.mapping().shape(), &shape)?;
        // SAFETY: the shapes have been checked, and the closure initializes every element.
        unsafe {
            Self::build_outlined(
                shape,
                #[inline(always)]
                move |start, mapping| {
                    // On bare metal this closure is not inlined, so a captured `geometry` would not be
                    // constant-folded.
                    let geometry =
                        const { static_geometry::<Conv<AXES, K, W>, S, Q>() }.unwrap_or(geometry);
                    write_convolution(geometry, input, kernel, (start, mapping), threads)
                },
            )
        }
    }
}

impl<T, Q: Shape, N: Layout> ViewMut<'_, T, Q, N> {
    /// Overwrites the elements with the convolution of `input` along `AXES` axes.
    #[inline(always)]
    pub(crate) fn set_to_convolution<const AXES: usize>(
        mut self,
        input: View<'_, T, impl Shape, impl Layout>,
        kernel: View<'_, T, impl Shape, impl Layout>,
        window: impl WindowArg,
        threads: Threads,
    ) -> Result<(), Error>
    where
        T: Primitive,
    {
        let conv = Conv::<AXES, _, _>(*kernel.mapping().shape(), window);
        let geometry = conv.compute_geometry(input.mapping().shape(), self.mapping().shape())?;
        // SAFETY: the shapes have been checked, and a mutable view is borrowed exclusively.
        unsafe {
            write_convolution(
                geometry,
                input,
                kernel,
                (self.as_mut_ptr(), self.mapping()),
                threads,
            )
        };
        Ok(())
    }
}
