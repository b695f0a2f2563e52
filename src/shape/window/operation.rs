//! Applies the window rule to shapes: at compile time if they are static, and otherwise at run time.

use super::arguments::{SizesArg, WindowArg};
use super::filter::Filter;
use super::geometry::Geometry;
use crate::error::{Error, const_try};
use crate::limits::UNKNOWN;
use crate::marker::Flag;
use crate::shape::Shape;
use crate::shape::checks::shape_from_dims;
use crate::shape::name::{Name, check_same_names, return_on_name_mismatch};

/// A convolution along `AXES` axes, by a kernel of shape `K`.
#[derive(Clone, Copy)]
pub(crate) struct Conv<const AXES: usize, K, W>(pub(crate) K, pub(crate) W);

/// A pooling along `AXES` axes, with a window of size `Z`.
#[derive(Clone, Copy)]
pub(crate) struct Pool<const AXES: usize, Z, W>(pub(crate) Z, pub(crate) W);

/// A depthwise convolution of `C` channels, with a filter of height `H` and width `W`.
#[derive(Clone, Copy)]
pub(crate) struct Depthwise<const H: usize, const W: usize, const C: usize, Win>(pub(crate) Win);

/// A [`Conv`], a [`Depthwise`] or a [`Pool`].
pub(crate) trait WindowOperation: Copy {
    /// The compile-time value of [`to_filter`](Self::to_filter), with `UNKNOWN` for each runtime value.
    const FILTER: Result<Filter, Error>;
    /// The names of a kernel's axes. Pooling has no kernel.
    const KERNEL_NAMES: Option<&'static [Option<Name>]>;

    /// Checks the parameters that do not depend on the input, and returns them as a `Filter`.
    fn to_filter(self) -> Result<Filter, Error>;

    /// Returns the shape of the result for `input`.
    #[inline(always)]
    fn output_shape<S: Shape, Q: Shape>(self, input: &S) -> Result<Q, Error> {
        if const { static_geometry::<Self, S, Q>().is_some() } {
            return Ok(Q::default());
        }
        let geometry =
            input.with_dims(|input| self.to_filter()?.compute_geometry::<false>(input))?;
        shape_from_dims(geometry.output_dims(&mut [0; 4]))
    }

    /// Checks the parameters, `input` and `destination`. With static shapes and settings, the result is a
    /// constant.
    #[inline(always)]
    fn compute_geometry<S: Shape, Q: Shape>(
        self,
        input: &S,
        destination: &Q,
    ) -> Result<Geometry, Error> {
        if let Some(geometry) = const { static_geometry::<Self, S, Q>() } {
            return Ok(geometry);
        }
        return_on_name_mismatch!(check_names::<Self, S, Q>());
        input.with_dims(|input| {
            let geometry = self.to_filter()?.compute_geometry::<false>(input)?;
            destination.with_dims(|dims| geometry.check_destination::<false>(input, dims))?;
            Ok(geometry)
        })
    }
}

impl<const AXES: usize, K: Shape, W: WindowArg> WindowOperation for Conv<AXES, K, W> {
    const FILTER: Result<Filter, Error> =
        Filter::new_convolution::<true>(AXES, get_known_extents::<K>(AXES + 2), W::SETTINGS);
    const KERNEL_NAMES: Option<&'static [Option<Name>]> = Some(K::NAMES);

    #[inline(always)]
    fn to_filter(self) -> Result<Filter, Error> {
        let Self(kernel, window) = self;
        kernel.with_dims(|kernel| Filter::new_convolution::<false>(AXES, kernel, window.settings()))
    }
}

impl<const H: usize, const W: usize, const C: usize, Win: WindowArg> WindowOperation
    for Depthwise<H, W, C, Win>
{
    const FILTER: Result<Filter, Error> = Filter::new_depthwise::<true>([H, W], C, Win::SETTINGS);
    const KERNEL_NAMES: Option<&'static [Option<Name>]> = Some(&[None; 4]);

    #[inline(always)]
    fn to_filter(self) -> Result<Filter, Error> {
        Filter::new_depthwise::<false>([H, W], C, self.0.settings())
    }
}

impl<const AXES: usize, Z: SizesArg, W: WindowArg> WindowOperation for Pool<AXES, Z, W> {
    const FILTER: Result<Filter, Error> =
        Filter::new_pooling::<true>(AXES, Z::SIZES, Z::IS_PAIR, W::SETTINGS);
    const KERNEL_NAMES: Option<&'static [Option<Name>]> = None;

    #[inline(always)]
    fn to_filter(self) -> Result<Filter, Error> {
        Filter::new_pooling::<false>(AXES, self.0.sizes(), Z::IS_PAIR, self.1.settings())
    }
}

/// Returns the statically known extents of `S`, or `rank` unknown extents if its rank is dynamic.
const fn get_known_extents<S: Shape>(rank: usize) -> &'static [usize] {
    match S::RANK {
        Some(_) => S::KNOWN,
        None => [UNKNOWN; 4].split_at(rank).0,
    }
}

/// Returns any statically known error for `Op` with the input shape `S` and the output shape `Q`.
pub(crate) const fn check_window<Op: WindowOperation, S: Shape, Q: Shape>() -> Result<(), Error> {
    let filter = const_try!(Op::FILTER);
    if S::RANK.is_none() {
        return Ok(());
    }
    let geometry = const_try!(filter.compute_geometry::<true>(S::KNOWN));
    if Q::RANK.is_some() {
        const_try!(geometry.check_destination::<true>(S::KNOWN, Q::KNOWN));
    }
    check_names::<Op, S, Q>()
}

/// Checks that `Q` has the axis names of `S`, except that a kernel determines the channel axis's name.
const fn check_names<Op: WindowOperation, S: Shape, Q: Shape>() -> Result<(), Error> {
    let Some(kernel) = Op::KERNEL_NAMES else {
        return check_same_names(Q::NAMES, S::NAMES);
    };
    const_try!(check_same_names(S::NAMES, take_last_name(kernel)));
    if let [outputs, ..] = kernel {
        const_try!(check_same_names(Q::NAMES, &[*outputs]));
    }
    match (Q::NAMES, S::NAMES) {
        ([result @ .., _], [input @ .., _]) => check_same_names(result, input),
        _ => Ok(()),
    }
}

const fn take_last_name(names: &[Option<Name>]) -> &[Option<Name>] {
    names.split_at(names.len().saturating_sub(1)).1
}

/// Returns the geometry if it is statically known and valid.
pub(crate) const fn static_geometry<Op: WindowOperation, S: Shape, Q: Shape>() -> Option<Geometry> {
    let Ok(filter) = Op::FILTER else {
        return None;
    };
    let has_runtime_value = S::Runtime::SET || Q::Runtime::SET || filter.has_unknown();
    if has_runtime_value || check_window::<Op, S, Q>().is_err() {
        return None;
    }
    match filter.compute_geometry::<false>(S::KNOWN) {
        Ok(geometry) => Some(geometry),
        Err(_) => None,
    }
}
