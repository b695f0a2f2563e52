//! The layers that have weights.

use core::fmt;

use super::Destination;
use crate::engine::int8::{Limits, convolve, convolve_depthwise, fully_connected};
use crate::error::Error;
use crate::shape::checks::count;
use crate::shape::product::check_product;
use crate::shape::window::{Conv, Depthwise, WindowArg, WindowOperation};
use crate::shape::{Const, Shape, StaticShape};
use crate::simd::int8::{Filters, Multiplier};
use crate::storage::{TensorBase, View};

/// The weights of `N` filters, of shape `K`, with a bias for each, and 1 or `N` multipliers.
// `weights` is the first field, so it is word-aligned.
#[repr(C)]
#[derive(Clone)]
pub(crate) struct LayerWeights<K: StaticShape, const N: usize, const SCALES: usize> {
    weights: TensorBase<i8, K>,
    bias: TensorBase<i32, (Const<N>,)>,
    multipliers: [Multiplier; SCALES],
    input_zero: i8,
    output_zero: i8,
}

impl<K: StaticShape, const N: usize, const SCALES: usize> fmt::Debug
    for LayerWeights<K, N, SCALES>
{
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter
            .debug_struct("Weights")
            .field("shape", &K::KNOWN)
            .finish_non_exhaustive()
    }
}

impl<K: StaticShape, const N: usize, const SCALES: usize> LayerWeights<K, N, SCALES> {
    /// Each filter's sum is scaled by its entry in `factors`. `input_zero` and `output_zero` are the zero
    /// points of the input and the output.
    #[track_caller]
    pub(crate) const fn new(
        weights: TensorBase<i8, K>,
        bias: TensorBase<i32, (Const<N>,)>,
        factors: [f64; SCALES],
        [input_zero, output_zero]: [i8; 2],
    ) -> Self {
        const {
            assert!(count(K::KNOWN) > 0, "a layer's weights cannot be empty");
            assert!(SCALES == 1 || SCALES == N);
        }
        let (mut multipliers, mut filter) = ([Multiplier::ZERO; SCALES], 0);
        while filter < SCALES {
            multipliers[filter] = Multiplier::new(factors[filter]);
            filter += 1;
        }
        Self {
            weights,
            bias,
            multipliers,
            input_zero,
            output_zero,
        }
    }

    /// Returns pointers to the filter parameters, which are valid while `self` is borrowed.
    #[inline(always)]
    fn filters(&self) -> Filters {
        Filters {
            weights: self.weights.as_ptr(),
            bias: self.bias.as_ptr(),
            multipliers: self.multipliers.as_ptr(),
            multiplier_step: usize::from(SCALES == N),
            count: N,
            len: const { count(K::KNOWN) / N },
            input_zero: self.input_zero,
            output_zero: self.output_zero,
        }
    }
}

impl<const N: usize, const H: usize, const W: usize, const I: usize>
    LayerWeights<(Const<N>, Const<H>, Const<W>, Const<I>), N, N>
{
    #[inline(always)]
    pub(crate) fn convolve<D: Destination>(
        &self,
        window: impl WindowArg,
        limits: Limits,
        input: View<'_, i8, impl Shape>,
        destination: D,
    ) -> Result<D::Output, Error> {
        let geometry = Conv::<2, _, _>(self.weights.shape(), window)
            .compute_geometry(input.mapping().shape(), &destination.extents())?;
        // SAFETY: `geometry` describes the weights and both row-major tensors, and the kernel writes every
        // output element.
        unsafe {
            destination.fill_and_clamp(
                limits,
                #[inline(always)]
                |output, _| convolve::<H, W, I>(&geometry, &self.filters(), input.as_ptr(), output),
            )
        }
    }
}

impl<const H: usize, const W: usize, const N: usize>
    LayerWeights<(Const<H>, Const<W>, Const<N>), N, N>
{
    #[inline(always)]
    pub(crate) fn convolve_depthwise<D: Destination>(
        &self,
        window: impl WindowArg,
        limits: Limits,
        input: View<'_, i8, impl Shape>,
        destination: D,
    ) -> Result<D::Output, Error> {
        let geometry = Depthwise::<H, W, N, _>(window)
            .compute_geometry(input.mapping().shape(), &destination.extents())?;
        // SAFETY: `geometry` describes the weights and both row-major tensors, and the kernel writes every
        // output element.
        unsafe {
            destination.fill_and_clamp(
                limits,
                #[inline(always)]
                |output, _| {
                    convolve_depthwise::<H, W>(&geometry, &self.filters(), input.as_ptr(), output);
                },
            )
        }
    }
}

impl<const N: usize, const I: usize, const SCALES: usize>
    LayerWeights<(Const<N>, Const<I>), N, SCALES>
{
    #[inline(always)]
    pub(crate) fn multiply<D: Destination>(
        &self,
        limits: Limits,
        input: View<'_, i8, impl Shape>,
        destination: D,
    ) -> Result<D::Output, Error> {
        let transposed = (Const::<I>, Const::<N>);
        check_product(input.mapping().shape(), &transposed, &destination.extents())?;
        // SAFETY: `input` has one row of `I` elements per output row of `N` elements, and the kernel writes
        // every output row.
        unsafe {
            destination.fill_and_clamp(
                limits,
                #[inline(always)]
                |output, len| fully_connected(&self.filters(), len / N, input.as_ptr(), output),
            )
        }
    }
}
