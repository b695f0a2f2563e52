//! Prepared weights, together with the shapes that they were prepared for.

use super::conv::make_images;
use crate::element::{Cast, Primitive};
use crate::engine::conv::{Activation, Bias, PreparedConv, PreparedLinear, Weights};
use crate::engine::gemm::{Geometry, Origins};
use crate::engine::nest::{List, Loop, Positions};
use crate::engine::parallel::Threads;
use crate::error::Arg;
use crate::error::{Error, bail};
use crate::layout::Mapping;
use crate::marker::{Layout, Placement, RowMajor};
use crate::rank_bound::RankBound;
use crate::shape::product::{are_extents_unequal, check_product};
use crate::shape::window::{Conv, WindowArg, WindowOperation};
use crate::shape::{Const, Shape};
use crate::simd::math::Elementary;
use crate::storage::{BuildResult, TensorBase, View, ViewMut};

/// Returns an error unless `bias` is a scalar or has exactly one element for each output of `weights`.
pub(crate) const fn check_bias<const PARTIAL: bool>(
    weights: &[usize],
    bias: &[usize],
) -> Result<(), Error> {
    match (weights, bias) {
        ([], _) | (_, []) => Ok(()),
        (&[outputs, ..], &[length]) if !are_extents_unequal::<PARTIAL>(outputs, length) => Ok(()),
        _ => bail!(
            ShapeMismatch,
            "expected `bias` to be a scalar or to match the first axis of weights of shape {}, found shape {}",
            Arg::List(weights),
            Arg::List(bias)
        ),
    }
}

/// Checks `bias` against the shape `weights`, and returns its origin and stride.
fn prepare_bias<T>(
    weights: &[usize],
    bias: &View<'_, T, impl Shape, impl Layout>,
) -> Result<Bias<T>, Error> {
    let (dims, strides) = (bias.mapping().shape().dims(), bias.mapping().strides());
    check_bias::<false>(weights, dims.as_ref())?;
    Ok((
        bias.as_ptr(),
        if dims.as_ref().is_empty() {
            0
        } else {
            strides.as_ref()[0]
        },
    ))
}

/// A dense layer.
#[derive(Clone)]
pub(crate) struct CheckedLinear<T, const INPUTS: usize, const OUTPUTS: usize> {
    prepared: PreparedLinear<T>,
    pub activation: Activation,
}

impl<T: Primitive + Elementary, const INPUTS: usize, const OUTPUTS: usize>
    CheckedLinear<T, INPUTS, OUTPUTS>
{
    /// The weights' shape as the right operand of a product.
    pub const RHS_SHAPE: (Const<INPUTS>, Const<OUTPUTS>) = (Const, Const);

    pub fn new(
        weight: View<'_, T, (Const<OUTPUTS>, Const<INPUTS>), impl Layout>,
        bias: View<'_, T, impl Shape, impl Layout>,
    ) -> Result<Self, Error> {
        let [output, input] = weight.mapping().strides();
        let weights = Weights {
            origin: weight.as_ptr(),
            extents: [OUTPUTS, 1, 1, INPUTS],
            strides: [output, 0, 0, input],
        };
        let bias = prepare_bias(&[OUTPUTS, INPUTS], &bias)?;
        Ok(Self {
            // SAFETY: a view's elements are initialized, and `bias` has been checked.
            prepared: unsafe { PreparedLinear::new(&weights, bias) }?,
            activation: Activation::Identity,
        })
    }

    #[inline]
    pub fn forward<Q: Shape, P: Placement>(
        &self,
        shape: Q,
        input: View<'_, T, impl Shape, impl Layout>,
        threads: Threads,
    ) -> BuildResult<T, Q, P> {
        check_product(input.mapping().shape(), &Self::RHS_SHAPE, &shape)?;
        // SAFETY: the shapes have been checked, and `write_product` initializes every element.
        unsafe {
            TensorBase::build(shape, |start, mapping| {
                self.write_product(input, start, mapping, threads)
            })
        }
    }

    #[inline]
    pub fn forward_into(
        &self,
        input: View<'_, T, impl Shape, impl Layout>,
        mut out: ViewMut<'_, T, impl Shape, impl Layout>,
        threads: Threads,
    ) -> Result<(), Error> {
        check_product(
            input.mapping().shape(),
            &Self::RHS_SHAPE,
            out.mapping().shape(),
        )?;
        // SAFETY: the shapes have been checked, and a mutable view is borrowed exclusively.
        unsafe { self.write_product(input, out.as_mut_ptr(), out.mapping(), threads) };
        Ok(())
    }

    /// # Safety
    /// `check_product` has succeeded. `start` is the origin of `mapping`, whose elements are distinct,
    /// writable and disjoint from `input`.
    unsafe fn write_product<Q: Shape>(
        &self,
        input: View<'_, T, impl Shape, impl Layout>,
        start: *mut T,
        mapping: &Mapping<Q, impl Layout>,
        threads: Threads,
    ) {
        if mapping.len() == 0 {
            return;
        }
        let (dims, left, out) = (
            mapping.shape().dims(),
            input.mapping().strides(),
            mapping.strides(),
        );
        let (dims, left, out) = (dims.as_ref(), left.as_ref(), out.as_ref());
        let last_axis = dims.len() - 1;
        let mut geometry = Geometry {
            rows: 1,
            inner: INPUTS,
            columns: OUTPUTS,
            left: [0, left[last_axis]],
            right: [0; 2],
            out: [0, out[last_axis]],
        };
        let mut scratch_buffer = Q::MaxRank::scratch::<Loop<3>>();
        let mut batch = List::new(scratch_buffer.as_mut());
        for axis in (0..last_axis).rev() {
            let (extent, strides) = (dims[axis], [left[axis], 0, out[axis]]);
            if !geometry.fold_batch_axis((extent, strides)) {
                batch.push(Loop { extent, strides });
            }
        }
        let origins = Origins {
            left: input.as_ptr(),
            right: core::ptr::null(),
            out: start,
        };
        for offsets in Positions::new(batch.as_slice(), [0; 3]) {
            // SAFETY: the checked mappings make a valid product at each index of the other axes.
            unsafe {
                self.prepared.multiply(
                    &geometry,
                    origins.wrapping_offset(offsets),
                    self.activation,
                    threads,
                )
            };
        }
    }
}

/// A convolutional layer.
#[derive(Clone)]
pub(crate) struct CheckedConv<T, K, W> {
    prepared: PreparedConv<T>,
    conv: Conv<2, K, W>,
    pub activation: Activation,
}

impl<T, K, W> CheckedConv<T, K, W> {
    /// Returns the kernel's shape and the window.
    pub fn conv(&self) -> &Conv<2, K, W> {
        &self.conv
    }
}

impl<T: Primitive + Elementary + Cast, K: Shape, W: WindowArg> CheckedConv<T, K, W> {
    /// `allow_winograd` enables Winograd's method.
    pub fn new(
        kernel: View<'_, T, K, impl Layout>,
        bias: View<'_, T, impl Shape, impl Layout>,
        window: W,
        allow_winograd: bool,
    ) -> Result<Self, Error> {
        let conv = Conv(*kernel.mapping().shape(), window);
        conv.to_filter()?;
        let (dims, strides, settings) =
            (conv.0.dims(), kernel.mapping().strides(), window.settings());
        let weights = Weights {
            origin: kernel.as_ptr(),
            extents: core::array::from_fn(|axis| dims.as_ref()[axis]),
            strides: core::array::from_fn(|axis| strides.as_ref()[axis]),
        };
        let bias = prepare_bias(&weights.extents, &bias)?;
        let allow_winograd =
            allow_winograd && settings.stride == [1; 2] && settings.dilation == [1; 2];
        Ok(Self {
            // SAFETY: a view's elements are initialized, and the groups and `bias` have been checked.
            prepared: unsafe {
                PreparedConv::new(&weights, bias, settings.groups, allow_winograd)
            }?,
            conv,
            activation: Activation::Identity,
        })
    }

    #[inline]
    pub fn forward<Q: Shape, P: Placement>(
        &self,
        input: View<'_, T, impl Shape, impl Layout>,
        threads: Threads,
    ) -> BuildResult<T, Q, P> {
        let shape: Q = self.conv.output_shape(input.mapping().shape())?;
        let geometry = self
            .conv
            .compute_geometry(input.mapping().shape(), &shape)?;
        let mut status = Ok(());
        // SAFETY: the shapes have been checked, and every element is initialized, with zeros on error.
        let result = unsafe {
            TensorBase::build(shape, |start, mapping: &Mapping<Q, RowMajor>| {
                if let Some(images) = make_images(geometry, &input, start, mapping) {
                    status = self.prepared.convolve(&images, self.activation, threads);
                }
                if status.is_err() {
                    start.write_bytes(0, mapping.len());
                }
            })
        };
        status?;
        result
    }

    #[inline]
    pub fn forward_into(
        &self,
        input: View<'_, T, impl Shape, impl Layout>,
        mut out: ViewMut<'_, T, impl Shape, impl Layout>,
        threads: Threads,
    ) -> Result<(), Error> {
        let geometry = self
            .conv
            .compute_geometry(input.mapping().shape(), out.mapping().shape())?;
        match make_images(geometry, &input, out.as_mut_ptr(), out.mapping()) {
            // SAFETY: the shapes have been checked, and a mutable view is borrowed exclusively.
            Some(images) => unsafe { self.prepared.convolve(&images, self.activation, threads) },
            None => Ok(()),
        }
    }
}
