//! Layer and RMS normalisation.

use rankwise_macros::with_try_variant;

use crate::engine::reduce::{Deviations, Numeric};
use crate::engine::strided_reduction::reduce_slice;
use crate::error::Arg::{List, Name};
use crate::error::{Error, bail, const_try, or_panic, require, require_early};
use crate::exec::CheckedZip;
use crate::marker::Layout;
use crate::ops::builder::build_then_update;
use crate::ops::{Float, MapOutput};
use crate::sealed::SealedOver;
use crate::shape::name::{check_same_names, return_on_name_mismatch};
use crate::shape::product::are_extents_unequal;
use crate::shape::reduce::check_destination;
use crate::shape::{Dim, DynRank, Last, MatchDim, Shape};
use crate::simd::math::Real;
use crate::simd::run_vectorized_up_to;
use crate::storage::{Storage, StorageMut, TensorBase, View, fits_inline};
use crate::tensor::{AsViewMut, Operand, Transform};

/// Shapes that a normalisation takes with a gain or a bias of shape `P`.
#[diagnostic::on_unimplemented(
    message = "a gain or bias of shape `{P}` does not suit shape `{Self}`",
    label = "needs a scalar, or a vector as long as the last axis"
)]
pub trait Normalize<P>: Shape + SealedOver<P> {}
#[diagnostic::do_not_recommend]
impl<S: Shape> Normalize<()> for S {}
#[diagnostic::do_not_recommend]
impl<S: Shape> Normalize<DynRank> for S {}
#[diagnostic::do_not_recommend]
impl<S: Shape<LastExtent: MatchDim<N>>, N: Dim> Normalize<(N,)> for S {}

/// # Normalisation
///
/// These need the feature `nn`, and work along the last axis. `gain` and `bias` are vectors as long
/// as that axis, or scalars. Large elements do not overflow on the way, and a large mean costs no
/// accuracy. A row that holds NaN becomes NaN. So does one that holds an infinity, except that
/// `rms_norm` takes its finite elements to 0.
///
/// They panic, with nothing written, if there is no last axis or a runtime length differs.
impl<T, S: Shape, L: Layout, D: Storage<T>> TensorBase<T, S, L, D> {
    /// `(x - mean) / sqrt(variance + epsilon) * gain + bias` for each row, as PyTorch's `LayerNorm`.
    ///
    /// ```
    /// # use rankwise::prelude::*;
    /// let x = tensor![[1.0, 3.0], [50.0, 10.0]];
    /// assert_eq!(x.layer_norm(tensor![1.0, 2.0], 0.5, 0.0), tensor![[-0.5, 2.5], [1.5, -1.5]]);
    /// ```
    #[with_try_variant]
    #[inline]
    #[track_caller]
    pub fn layer_norm<G: Operand<T>, B: Operand<T>>(
        &self,
        gain: G,
        bias: B,
        epsilon: T,
    ) -> MapOutput<T, T, S, L, D>
    where
        T: Float,
        S: Normalize<G::Shape> + Normalize<B::Shape>,
    {
        const { require_early(check_norm::<S, G::Shape, B::Shape, S>()) };
        const { require(fits_inline::<T, S, D::Placement>()) };
        or_panic(self.standardised::<true>(gain.operand(), bias.operand(), epsilon))
    }

    /// Overwrites `destination`, which has this shape, with [`layer_norm`](Self::layer_norm).
    #[with_try_variant]
    #[inline]
    #[track_caller]
    pub fn layer_norm_into<G: Operand<T>, B: Operand<T>, Q: Shape>(
        &self,
        gain: G,
        bias: B,
        epsilon: T,
        destination: impl AsViewMut<T, Q>,
    ) where
        T: Float,
    {
        const { require_early(check_norm::<S, G::Shape, B::Shape, Q>()) };
        or_panic(self.standardise_into::<true, Q>(
            gain.operand(),
            bias.operand(),
            epsilon,
            destination,
        ));
    }

    /// `x / sqrt(mean(x²) + epsilon) * gain` for each row, as PyTorch's `RMSNorm`.
    ///
    /// ```
    /// # use rankwise::prelude::*;
    /// assert_eq!(tensor![0.0, 0.0, 0.0, -8.0].rms_norm(1.0, 0.0), tensor![0.0, 0.0, 0.0, -2.0]);
    /// ```
    #[with_try_variant]
    #[inline]
    #[track_caller]
    pub fn rms_norm<G: Operand<T>>(&self, gain: G, epsilon: T) -> MapOutput<T, T, S, L, D>
    where
        T: Float,
        S: Normalize<G::Shape>,
    {
        const { require_early(check_norm::<S, G::Shape, (), S>()) };
        const { require(fits_inline::<T, S, D::Placement>()) };
        or_panic(self.standardised::<false>(gain.operand(), gain.operand(), epsilon))
    }

    /// Overwrites `destination`, which has this shape, with [`rms_norm`](Self::rms_norm).
    #[with_try_variant]
    #[inline]
    #[track_caller]
    pub fn rms_norm_into<G: Operand<T>, Q: Shape>(
        &self,
        gain: G,
        epsilon: T,
        destination: impl AsViewMut<T, Q>,
    ) where
        T: Float,
    {
        const { require_early(check_norm::<S, G::Shape, (), Q>()) };
        or_panic(self.standardise_into::<false, Q>(
            gain.operand(),
            gain.operand(),
            epsilon,
            destination,
        ));
    }
}

/// Without `CENTERED`, these take off no mean and ignore `bias`.
impl<T: Float, S: Shape, L: Layout, D: Storage<T>> TensorBase<T, S, L, D> {
    #[inline(always)]
    fn standardised<const CENTERED: bool>(
        &self,
        gain: View<'_, T, impl Shape, impl Layout>,
        bias: View<'_, T, impl Shape, impl Layout>,
        epsilon: T,
    ) -> Result<MapOutput<T, T, S, L, D>, Error> {
        self.check_parameter(&gain, "gain")?;
        self.check_parameter(&bias, "bias")?;
        build_then_update(
            || CheckedZip::single(self).map(|(&element,)| element),
            |result| result.standardise::<CENTERED>(gain, bias, epsilon),
        )
    }

    #[inline(always)]
    fn standardise_into<const CENTERED: bool, Q: Shape>(
        &self,
        gain: View<'_, T, impl Shape, impl Layout>,
        bias: View<'_, T, impl Shape, impl Layout>,
        epsilon: T,
        mut destination: impl AsViewMut<T, Q>,
    ) -> Result<(), Error> {
        self.check_parameter(&gain, "gain")?;
        self.check_parameter(&bias, "bias")?;
        return_on_name_mismatch!(check_same_names(S::NAMES, Q::NAMES));
        let (mut destination, dims) = (destination.view_mut(), self.dims());
        check_destination::<false>(dims.as_ref(), dims.as_ref(), destination.dims().as_ref())?;
        destination.copy_from(self)?;
        destination.standardise::<CENTERED>(gain, bias, epsilon)
    }

    #[inline(always)]
    fn check_parameter<P: Shape>(
        &self,
        parameter: &View<'_, T, P, impl Layout>,
        role: &str,
    ) -> Result<(), Error> {
        return_on_name_mismatch!(check_same_names(S::NAMES, P::NAMES));
        check_parameter::<false>(self.dims().as_ref(), parameter.dims().as_ref(), role)
    }

    fn standardise<const CENTERED: bool>(
        &mut self,
        gain: View<'_, T, impl Shape, impl Layout>,
        bias: View<'_, T, impl Shape, impl Layout>,
        epsilon: T,
    ) -> Result<(), Error>
    where
        D: StorageMut<T>,
    {
        if self.is_empty() {
            return Ok(());
        }
        let len = self.dims().as_ref().last().copied().unwrap_or(1);
        // The same extent as a type, so that a static one needs no heap to spread a scalar along.
        let row = (S::LastExtent::from_size(len),);
        gain.with_stretched(row, &mut |gain| {
            bias.with_stretched(row, &mut |bias| {
                self.update_lanes(Last, |row| {
                    standardise_row::<T, CENTERED>(row, gain, bias, epsilon)
                })
            })
        })
    }

    /// Lends this vector as a slice, or this scalar repeated to the length of `row`.
    fn with_stretched<N: Dim>(
        &self,
        row: (N,),
        body: &mut dyn FnMut(&[T]) -> Result<(), Error>,
    ) -> Result<(), Error> {
        let stretched = self
            .view()
            .into_dyn()
            .try_broadcast_with::<(N,)>(row.dims())?;
        stretched.with_slice(body)
    }
}

/// Refuses what is certain to fail for the input `S`, the gain `G`, the bias `B` and the result `Q`.
const fn check_norm<S: Shape, G: Shape, B: Shape, Q: Shape>() -> Result<(), Error> {
    if S::RANK.is_none() {
        return Ok(());
    }
    const_try!(check_parameter::<true>(S::KNOWN, G::KNOWN, "gain"));
    const_try!(check_parameter::<true>(S::KNOWN, B::KNOWN, "bias"));
    if Q::RANK.is_none() {
        return Ok(());
    }
    const_try!(check_same_names(S::NAMES, Q::NAMES));
    check_destination::<true>(S::KNOWN, S::KNOWN, Q::KNOWN)
}

#[inline]
const fn check_parameter<const PARTIAL: bool>(
    input: &[usize],
    parameter: &[usize],
    role: &str,
) -> Result<(), Error> {
    match (input, parameter) {
        ([], _) => bail!(InvalidAxis, "shape {} has no last axis", List(input)),
        (_, []) => Ok(()),
        (&[.., len], &[found]) if !are_extents_unequal::<PARTIAL>(len, found) => Ok(()),
        _ => bail!(
            ShapeMismatch,
            "a {} of shape {} does not suit shape {}: it needs to be a scalar, or a vector as long as the last axis",
            Name(role),
            List(parameter),
            List(input)
        ),
    }
}

fn standardise_row<T: Float, const CENTERED: bool>(
    row: &mut [T],
    gain: &[T],
    bias: &[T],
    epsilon: T,
) {
    let (mut mean, variance) = compute_moments::<T, CENTERED>(row);
    let mut spread = variance + epsilon;
    if !spread.is_normal() {
        (mean, spread) = rescale_row::<T, CENTERED>(row, epsilon).unwrap_or((mean, spread));
    }
    let scale = spread.sqrt().recip();
    run_vectorized_up_to::<64, ()>(
        #[inline(always)]
        move || {
            for ((element, &gain), &bias) in row.iter_mut().zip(gain).zip(bias) {
                *element = match CENTERED {
                    true => (*element - mean) * scale * gain + bias,
                    false => *element * scale * gain,
                };
            }
        },
    );
}

/// Returns the mean of `row` and its variance, or without `CENTERED`, 0 and the mean square. With `CENTERED` it may
/// first subtract a constant from `row`.
#[inline(always)]
fn compute_moments<T: Float, const CENTERED: bool>(row: &mut [T]) -> (T, T) {
    let (mean, variance) = measure_row::<T, CENTERED>(row);
    // The rounding error of a mean beyond 4 standard deviations would show in the result. Subtracting that mean is
    // exact for the elements near it, and leaves the error as a small mean that the second measurement finds.
    if CENTERED && variance.is_finite() && mean * mean >= variance * T::cast_from(16) {
        row.iter_mut().for_each(|element| *element -= mean);
        return measure_row::<T, CENTERED>(row);
    }
    (mean, variance)
}

/// As [`compute_moments`], with no correction for a large mean.
#[inline(always)]
fn measure_row<T: Float, const CENTERED: bool>(row: &[T]) -> (T, T) {
    let mean = if CENTERED {
        reduce_slice::<T::MeanReducer>(row, T::ZERO)
    } else {
        T::ZERO
    };
    (mean, reduce_slice::<Numeric<T, Deviations>>(row, mean))
}

/// Divides a row whose squares leave the range of `T` by a power of two, and returns its new mean and its new variance
/// plus `epsilon`. A row that is all zeros or has an infinity is unchanged.
#[cold]
#[inline(never)]
fn rescale_row<T: Float, const CENTERED: bool>(row: &mut [T], epsilon: T) -> Option<(T, T)> {
    let peak = row.iter().fold(T::ZERO, |peak, x| peak.max(x.abs()));
    if peak == T::ZERO || peak.is_infinite() {
        return None;
    }
    // The bits of infinity are the mask of the exponent field.
    let exponent_bits =
        peak.to_elementary_real().bits() & T::infinity().to_elementary_real().bits();
    let divisor = T::of_elementary_real(Real::of_bits(exponent_bits)).max(T::min_positive_value());
    row.iter_mut().for_each(|element| *element /= divisor);
    let (mean, variance) = compute_moments::<T, CENTERED>(row);
    // A positive `epsilon` must not underflow to 0, or a constant row would become 0 / 0.
    let scaled_epsilon = (epsilon / divisor / divisor).max(epsilon.min(T::min_positive_value()));
    Some((mean, variance + scaled_epsilon))
}
