//! Medians and quantiles.

use rankwise_macros::with_try_variant;

use super::nan_last::{has_nan, make_comparator};
use super::network;
use crate::element::{is_nan, scalar_max};
use crate::engine::scratch::with_scratch;
use crate::error::Arg::List;
use crate::error::{Error, bail, or_panic, require, require_early};
use crate::exec::reduce::{Reduction, check_axes};
use crate::marker::{Layout, Placement};
use crate::ops::builder::build_then_update;
use crate::ops::lanes::{erase_view_type, for_each_block};
use crate::ops::{Float, Number, ReduceOutput};
use crate::shape::reduce::AxisSet;
use crate::shape::{DynRank, Reduce, ReduceAxes, Shape};
use crate::storage::{BuildResult, Storage, TensorBase, fits_inline};
use crate::tensor::{StridedView, Tensor1, Transform};

/// The approximate element count per copied block, for lanes that are too long for a network.
const BLOCK_LEN: usize = 4096;

/// # Medians and quantiles
///
/// The result is NaN if any element is NaN, or if a float tensor is empty. The methods over
/// [axes](ReduceAxes) panic on an invalid axis, as the [reductions](#reductions) do.
impl<T, S: Shape, L: Layout, D: Storage<T>> TensorBase<T, S, L, D> {
    /// The middle element in sorted order, or the [`mean`](Self::mean) of the middle two, which
    /// for integers is rounded towards zero.
    ///
    /// # Panics
    /// If the tensor is empty and `T` is an integer type.
    ///
    /// ```
    /// # use rankwise::prelude::*;
    /// assert_eq!(tensor![9u8, 200, 3].median(), 9);
    /// assert_eq!(tensor![[1.0, 9.0], [2.0, 3.0]].median(), 2.5);
    /// ```
    #[with_try_variant]
    #[inline]
    #[track_caller]
    pub fn median(&self) -> T
    where
        T: Number,
    {
        or_panic(self.compute_order_statistic(Median))
    }

    /// [`median`](Self::median) over the given [axes](ReduceAxes), for each index of the others.
    #[with_try_variant]
    #[inline]
    #[track_caller]
    pub fn median_axis<A: ReduceAxes>(&self, axes: A) -> ReduceOutput<T, T, S, D, A>
    where
        T: Number,
        S: Reduce<A>,
    {
        const { require_early(check_axes::<S, A>(false)) };
        const { require(fits_inline::<T, <S as Reduce<A>>::Output, D::Placement>()) };
        or_panic(self.compute_order_statistic_axis(&axes, Median))
    }

    /// The value `fraction` of the way through the sorted elements: the least for 0, and the
    /// greatest for 1. Between two elements it interpolates linearly, as NumPy does by default.
    ///
    /// # Panics
    /// If `fraction` is outside `0.0..=1.0`.
    ///
    /// ```
    /// # use rankwise::prelude::*;
    /// assert_eq!(tensor![30.0, 10.0, 20.0].quantile(0.25), 15.0);
    /// ```
    #[with_try_variant]
    #[inline]
    #[track_caller]
    pub fn quantile(&self, fraction: f64) -> T
    where
        T: Float,
    {
        or_panic(self.compute_order_statistic(Quantile(fraction)))
    }

    /// [`quantile`](Self::quantile) over the given [axes](ReduceAxes), for each index of the others.
    #[with_try_variant]
    #[inline]
    #[track_caller]
    pub fn quantile_axis<A: ReduceAxes>(
        &self,
        axes: A,
        fraction: f64,
    ) -> ReduceOutput<T, T, S, D, A>
    where
        T: Float,
        S: Reduce<A>,
    {
        const { require_early(check_axes::<S, A>(false)) };
        const { require(fits_inline::<T, <S as Reduce<A>>::Output, D::Placement>()) };
        or_panic(self.compute_order_statistic_axis(&axes, Quantile(fraction)))
    }
}

impl<T: Number, S: Shape, L: Layout, D: Storage<T>> TensorBase<T, S, L, D> {
    #[inline]
    fn compute_order_statistic(&self, statistic: impl OrderStatistic<T>) -> Result<T, Error> {
        statistic.check()?;
        if self.is_empty() {
            return get_empty_statistic(self.dims().as_ref());
        }
        self.with_copy(&mut |copy| Ok(statistic.select(copy)))
    }

    fn compute_order_statistic_axis<A: ReduceAxes, R: Shape, P: Placement>(
        &self,
        axes: &A,
        statistic: impl OrderStatistic<T>,
    ) -> BuildResult<T, R, P> {
        statistic.check()?;
        let shape: R = Reduction::new(self, axes)?.result_shape()?;
        build_then_update(
            || TensorBase::from_elem(shape, T::ZERO),
            |result| {
                let (axes, outputs) = (self.checked_axes(axes)?, result.as_mut_slice());
                if self.is_empty() {
                    if !outputs.is_empty() {
                        outputs.fill(get_empty_statistic(self.dims().as_ref())?);
                    }
                    return Ok(());
                }
                let (len, lane_count) = (self.len() / outputs.len(), outputs.len());
                let tiled = network::tile_width::<T>(len, lane_count)
                    .filter(|_| network::may_use_network::<S>());
                let width = tiled.unwrap_or((BLOCK_LEN / len).clamp(1, lane_count));
                with_scratch::<S, T, ()>(len * width, &T::ZERO, &mut |scratch| {
                    let source = erase_view_type(self.view());
                    compute_blockwise(source, axes, statistic, tiled.is_some(), scratch, outputs)
                })
            },
        )
    }
}

/// Writes the statistic of each lane to `outputs`. The length of `scratch` is a multiple of the lane
/// length. Lanes are copied into it as columns for a network if `tiled`, and otherwise as rows.
fn compute_blockwise<T: Number>(
    source: StridedView<'_, T, DynRank>,
    axes: AxisSet,
    statistic: impl OrderStatistic<T>,
    tiled: bool,
    scratch: &mut [T],
    outputs: &mut [T],
) -> Result<(), Error> {
    let (rank, len) = (source.rank(), source.len() / outputs.len());
    let (reduced, kept) = (0..rank, 0..rank);
    let reduced = reduced.filter(|&axis| axes.contains(axis));
    let kept = kept.filter(|&axis| !axes.contains(axis));
    let first_kept = if tiled { reduced.clone().count() } else { 0 };
    let kept_axes = first_kept..first_kept + kept.clone().count();
    let mut order = source.dims();
    for (slot, axis) in order.iter_mut().zip(kept.chain(reduced)) {
        *slot = axis;
    }
    order.rotate_right(first_kept);

    let (max_lanes, mut output_offset) = (scratch.len() / len, 0);
    for_each_block(
        source.try_permute(order)?,
        kept_axes,
        max_lanes,
        &mut |block| {
            let (copy, width) = (&mut scratch[..block.len()], block.len() / len);
            let outputs = &mut outputs[output_offset..][..width];
            output_offset += width;
            block.copy_to_slice(copy)?;
            if tiled {
                network::sort_columns(copy, len);
                statistic.select_from_sorted_columns(copy, outputs);
            } else {
                for (output, lane) in outputs.iter_mut().zip(copy.chunks_exact_mut(len)) {
                    *output = statistic.select(lane);
                }
            }
            Ok(())
        },
    )
}

fn get_empty_statistic<T: Number>(dims: &[usize]) -> Result<T, Error> {
    let nan = T::cast_from(f64::NAN);
    if !is_nan(nan) {
        bail!(
            Empty,
            "median: expected a non-empty integer tensor, found shape {}",
            List(dims)
        );
    }
    Ok(nan)
}

/// A value at a fixed index of the sorted elements, or interpolated between two adjacent ones.
trait OrderStatistic<T: Number>: Copy {
    fn check(self) -> Result<(), Error>;

    /// Returns the index of the statistic among `len` sorted elements, and the interpolation weight of
    /// the next element.
    fn locate(self, len: usize) -> (usize, f64);

    /// Interpolates from `low` to `high` by `weight`.
    fn interpolate_pair(low: T, high: T, weight: f64) -> T;

    /// Returns the statistic of `values`, which must be non-empty. Reorders `values`.
    fn select(self, values: &mut [T]) -> T {
        if has_nan(values) {
            return T::cast_from(f64::NAN);
        }
        let (position, weight) = self.locate(values.len());
        let (_, &mut low, above) = values.select_nth_unstable_by(position, make_comparator(T::lt));
        if weight == 0.0 {
            return low;
        }
        let min = |minimum: T, &x: &T| if x < minimum { x } else { minimum };
        Self::interpolate_pair(low, above.iter().fold(T::HIGHEST, min), weight)
    }

    /// Writes the statistic of each sorted column of `tile` to `outputs`, which has one element per
    /// column.
    fn select_from_sorted_columns(self, tile: &[T], outputs: &mut [T]) {
        let (width, len) = (outputs.len(), tile.len() / outputs.len());
        let (position, weight) = self.locate(len);
        let row = |position: usize| &tile[position * width..][..width];
        outputs.copy_from_slice(row(position));
        if weight != 0.0 {
            for (output, &high) in outputs.iter_mut().zip(row(position + 1)) {
                *output = Self::interpolate_pair(*output, high, weight);
            }
        }
        for (output, &last) in outputs.iter_mut().zip(row(len - 1)) {
            *output = if is_nan(last) { last } else { *output };
        }
    }
}

#[derive(Clone, Copy)]
struct Median;

impl<T: Number> OrderStatistic<T> for Median {
    fn check(self) -> Result<(), Error> {
        Ok(())
    }

    fn locate(self, len: usize) -> (usize, f64) {
        ((len - 1) / 2, if len % 2 == 1 { 0.0 } else { 0.5 })
    }

    #[inline]
    fn interpolate_pair(low: T, high: T, _: f64) -> T {
        Tensor1::new([low, high]).mean()
    }
}

#[derive(Clone, Copy)]
struct Quantile(f64);

impl<T: Float> OrderStatistic<T> for Quantile {
    fn check(self) -> Result<(), Error> {
        if !(0.0..=1.0).contains(&self.0) {
            bail!(
                InvalidArgument,
                "quantile: expected `fraction` in 0.0..=1.0"
            );
        }
        Ok(())
    }

    fn locate(self, len: usize) -> (usize, f64) {
        let fractional_index = self.0 * (len - 1) as f64;
        (
            fractional_index as usize,
            fractional_index - fractional_index as usize as f64,
        )
    }

    #[inline]
    fn interpolate_pair(low: T, high: T, weight: f64) -> T {
        interpolate(low, high, T::cast_from(weight))
    }
}

/// Interpolates linearly from `low` to `high`. `weight` is strictly between 0 and 1, except for rounding.
#[inline]
pub(super) fn interpolate<T: Float>(low: T, high: T, weight: T) -> T {
    let (difference, low_weight) = (high - low, T::ONE - weight);
    if low == high {
        low
    } else if !difference.is_finite() {
        // Either `difference` overflowed, or an endpoint is infinite and must propagate even if its
        // weight rounds to 0.
        let min_weight = T::min_positive_value();
        low * scalar_max(low_weight, min_weight) + high * scalar_max(weight, min_weight)
    } else if weight < low_weight {
        // Starting from the nearer endpoint keeps the result within `low..=high`.
        low + difference * weight
    } else {
        high - difference * low_weight
    }
}
