//! Computes a window's positions from integer extents, and reports invalid arguments.
//!
//! As in `checks`, `PARTIAL` means that a value may be `UNKNOWN`.

use super::geometry::{AxisGeometry, Geometry, take_last};
use crate::error::Arg::{List, Name, Number};
use crate::error::{Error, bail, const_try};
use crate::limits::UNKNOWN;
use crate::shape::checks::{contains, get_extent_from_end, is_unknown};
use crate::shape::product::are_extents_unequal;

/// The padding of one axis.
#[derive(Clone, Copy, Debug)]
pub enum AxisPadding {
    Same,
    /// The padding before and after the input.
    Margins(usize, usize),
}

/// A window argument as integers. Each array has the height and the width.
#[derive(Clone, Copy, Debug)]
pub struct Settings {
    pub(crate) axis_paddings: [AxisPadding; 2],
    pub(crate) stride: [usize; 2],
    pub(crate) dilation: [usize; 2],
    pub(crate) groups: usize,
    /// Whether any argument was specified as a `(height, width)` pair.
    pub(crate) has_pair: bool,
}

/// The parameters of a convolution or a pooling, after the checks that do not depend on the input.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Filter {
    /// The number of spatial axes. If it is 1, the height is 1.
    axes: usize,
    size: [usize; 2],
    /// The kernel's output and input channel counts, or `None` for pooling.
    channels: Option<[usize; 2]>,
    settings: Settings,
}

impl AxisPadding {
    const fn has_unknown(self) -> bool {
        matches!(self, Self::Margins(UNKNOWN, _) | Self::Margins(_, UNKNOWN))
    }
}

impl Settings {
    const fn has_unknown(&self) -> bool {
        self.axis_paddings[0].has_unknown()
            || self.axis_paddings[1].has_unknown()
            || contains(&self.stride, UNKNOWN)
            || contains(&self.dilation, UNKNOWN)
            || self.groups == UNKNOWN
    }
}

impl Filter {
    pub(super) const fn new_convolution<const PARTIAL: bool>(
        axes: usize,
        kernel: &[usize],
        settings: Settings,
    ) -> Result<Self, Error> {
        let (outputs, size, inputs) = match (axes, kernel) {
            (1, &[outputs, width, inputs]) => (outputs, [1, width], inputs),
            (2, &[outputs, height, width, inputs]) => (outputs, [height, width], inputs),
            _ => bail!(
                ShapeMismatch,
                "expected `kernel` to have the axes [outputs, {}, inputs], found shape {}",
                Name(get_axis_names(axes)),
                List(kernel)
            ),
        };
        let groups = settings.groups;
        let is_known = !is_unknown::<PARTIAL>(groups) && !is_unknown::<PARTIAL>(outputs);
        if groups == 0 || is_known && outputs % groups != 0 {
            bail!(
                InvalidArgument,
                "expected the first extent of `kernel` of shape {} to be divisible by `groups` = {}",
                List(kernel),
                Number(groups)
            );
        }
        Self::try_new(axes, size, Some([outputs, inputs]), settings)
    }

    pub(super) const fn new_depthwise<const PARTIAL: bool>(
        size: [usize; 2],
        channels: usize,
        mut settings: Settings,
    ) -> Result<Self, Error> {
        if are_extents_unequal::<PARTIAL>(settings.groups, 1) && settings.groups != channels {
            bail!(
                InvalidArgument,
                "depthwise convolution: expected `groups` to be 1 or the channel count {}, found {}",
                Number(channels),
                Number(settings.groups)
            );
        }
        if !is_unknown::<PARTIAL>(settings.groups) {
            settings.groups = channels;
        }
        Self::try_new(2, size, Some([channels, 1]), settings)
    }

    pub(super) const fn new_pooling<const PARTIAL: bool>(
        axes: usize,
        size: [usize; 2],
        size_is_pair: bool,
        mut settings: Settings,
    ) -> Result<Self, Error> {
        settings.has_pair |= size_is_pair;
        if are_extents_unequal::<PARTIAL>(settings.groups, 1) {
            bail!(
                InvalidArgument,
                "pooling: expected `groups` = 1, found {}",
                Number(settings.groups)
            );
        }
        Self::try_new(axes, size, None, settings)
    }

    const fn try_new(
        axes: usize,
        size: [usize; 2],
        channels: Option<[usize; 2]>,
        settings: Settings,
    ) -> Result<Self, Error> {
        if axes == 1 && settings.has_pair {
            bail!(
                InvalidArgument,
                "expected a single size, padding, stride and dilation for a window along one axis, found a pair"
            );
        }
        if contains(&size, 0) || contains(&settings.stride, 0) || contains(&settings.dilation, 0) {
            bail!(
                InvalidArgument,
                "expected positive window parameters, found size {}, stride {} and dilation {}",
                List(take_last(&size, axes)),
                List(take_last(&settings.stride, axes)),
                List(take_last(&settings.dilation, axes))
            );
        }
        Ok(Self {
            axes,
            size,
            channels,
            settings,
        })
    }

    pub(super) const fn has_unknown(&self) -> bool {
        self.settings.has_unknown()
            || contains(&self.size, UNKNOWN)
            || matches!(self.channels, Some([UNKNOWN, _] | [_, UNKNOWN]))
    }

    pub(super) const fn compute_geometry<const PARTIAL: bool>(
        &self,
        input: &[usize],
    ) -> Result<Geometry, Error> {
        let has_batch_axis = input.len() == self.axes + 2;
        if !has_batch_axis && input.len() != self.axes + 1 {
            bail!(
                ShapeMismatch,
                "expected an input with the axes [{}, channels] and an optional leading batch axis, found shape {}",
                Name(get_axis_names(self.axes)),
                List(input)
            );
        }
        Ok(Geometry {
            outputs: const_try!(self.count_output_channels::<PARTIAL>(input)),
            batch: get_extent_from_end(input, self.axes + 1),
            height: match self.axes {
                1 => AxisGeometry::UNIT,
                _ => const_try!(self.compute_axis_geometry::<PARTIAL>(input, 0)),
            },
            width: const_try!(self.compute_axis_geometry::<PARTIAL>(input, 1)),
            inputs: get_extent_from_end(input, 0),
            groups: self.settings.groups,
            axes: self.axes,
            has_batch_axis,
        })
    }

    /// Returns the output channel count, or an error if the channels of `input` do not match the kernel.
    const fn count_output_channels<const PARTIAL: bool>(
        &self,
        input: &[usize],
    ) -> Result<usize, Error> {
        let (channels, groups) = (get_extent_from_end(input, 0), self.settings.groups);
        let Some([outputs, inputs]) = self.channels else {
            return Ok(channels);
        };
        if is_unknown::<PARTIAL>(channels) || is_unknown::<PARTIAL>(groups) {
            return Ok(outputs);
        }
        match channels.checked_rem(groups) {
            Some(0) if !are_extents_unequal::<PARTIAL>(channels / groups, inputs) => Ok(outputs),
            _ if groups == 1 => bail!(
                ShapeMismatch,
                "shape {} has {} channels on its last axis, but the kernel expects {}",
                List(input),
                Number(channels),
                Number(inputs)
            ),
            _ => bail!(
                ShapeMismatch,
                "shape {} has {} channels on its last axis, but the kernel expects {} groups of {}",
                List(input),
                Number(channels),
                Number(groups),
                Number(inputs)
            ),
        }
    }

    /// `axis` is 0 for the height, and 1 for the width.
    #[inline(always)]
    const fn compute_axis_geometry<const PARTIAL: bool>(
        &self,
        dims: &[usize],
        axis: usize,
    ) -> Result<AxisGeometry, Error> {
        let (input, size) = (get_extent_from_end(dims, 2 - axis), self.size[axis]);
        let (stride, dilation) = (self.settings.stride[axis], self.settings.dilation[axis]);
        let mut geometry = AxisGeometry::UNIT;
        geometry.output = UNKNOWN;
        let padding = self.settings.axis_paddings[axis];
        if PARTIAL && (padding.has_unknown() || contains(&[input, size, dilation], UNKNOWN)) {
            return Ok(geometry);
        }
        let span = (size - 1).saturating_mul(dilation).saturating_add(1);
        let (before, after) = match padding {
            AxisPadding::Margins(before, after) => (before, after),
            AxisPadding::Same if is_unknown::<PARTIAL>(stride) => return Ok(geometry),
            AxisPadding::Same => {
                let last_start = input.div_ceil(stride).saturating_sub(1) * stride;
                let total = last_start.saturating_add(span).saturating_sub(input);
                (total / 2, total - total / 2)
            }
        };
        let padded = input.saturating_add(before).saturating_add(after);
        if padded > isize::MAX as usize {
            bail!(
                Overflow,
                "shape {} is too large once it is padded: an extent is above isize::MAX",
                List(dims)
            );
        }
        if span > padded {
            bail!(
                ShapeMismatch,
                "a window of size {} spans {} positions, but axis {} of shape {} has {} with its padding",
                List(take_last(&self.size, self.axes)),
                Number(span),
                Number(dims.len() + axis - 3),
                List(dims),
                Number(padded)
            );
        }
        if is_unknown::<PARTIAL>(stride) {
            return Ok(geometry);
        }
        let output = match padding {
            AxisPadding::Same => input.div_ceil(stride),
            AxisPadding::Margins(..) => (padded - span) / stride + 1,
        };
        geometry = AxisGeometry {
            input,
            output,
            size,
            stride: if output > 1 { stride } else { 1 },
            dilation: if size > 1 { dilation } else { 1 },
            padding_before: before,
        };
        if self.channels.is_none() && geometry.has_padding_only_window() {
            bail!(
                InvalidArgument,
                "a pooling window of size {} would contain only padding on axis {} of shape {}",
                List(take_last(&self.size, self.axes)),
                Number(dims.len() + axis - 3),
                List(dims)
            );
        }
        Ok(geometry)
    }
}

const fn get_axis_names(axes: usize) -> &'static str {
    if axes == 1 { "length" } else { "height, width" }
}
