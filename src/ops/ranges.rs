//! Vectors of evenly spaced numbers.

use super::number::{Float, Number};
use crate::element::cast;
use crate::error::{Error, bail, or_panic, require};
use crate::marker::{MemoryOrder, Placement};
use crate::shape::checks::shape_from_coordinates;
use crate::shape::{Coordinates, Dim, Dyn, StaticDim};
use crate::storage::{Owned, TensorBase, fits_inline};

/// # Evenly spaced numbers
impl<T, Len: Dim, O: MemoryOrder, P: Placement> TensorBase<T, (Len,), O, Owned<T, (Len,), P>> {
    /// 0, 1, 2 and so on. A count that `T` cannot hold converts as `as` does.
    ///
    /// ```
    /// # use rankwise::prelude::*;
    /// assert_eq!(Tensor1::<i32, 4>::arange(), tensor![0, 1, 2, 3]);
    /// ```
    #[inline]
    #[track_caller]
    pub fn arange() -> Self
    where
        T: Number,
        Len: StaticDim,
    {
        const { require(fits_inline::<T, (Len,), P>()) };
        or_panic(Self::from_positions(Default::default(), cast))
    }

    /// Evenly spaced numbers from `start` to `end`, both included.
    ///
    /// ```
    /// # use rankwise::prelude::*;
    /// assert_eq!(Tensor1::<f32, 3>::linspace(1.0, 2.0), tensor![1.0, 1.5, 2.0]);
    /// ```
    #[inline]
    #[track_caller]
    pub fn linspace(start: T, end: T) -> Self
    where
        T: Float,
        Len: StaticDim,
    {
        const { require(fits_inline::<T, (Len,), P>()) };
        or_panic(Self::linspace_impl(Len::default(), start, end))
    }

    /// As [`linspace`](Self::linspace), with this extent.
    #[inline]
    pub fn from_shape_linspace(
        dims: impl Coordinates<(Len,)>,
        start: T,
        end: T,
    ) -> Result<Self, Error>
    where
        T: Float,
    {
        const { require(fits_inline::<T, (Len,), P>()) };
        Self::linspace_impl(shape_from_coordinates(dims)?.0, start, end)
    }

    #[inline(always)]
    fn linspace_impl(len: Len, start: T, end: T) -> Result<Self, Error>
    where
        T: Float,
    {
        let last = len.size().saturating_sub(1);
        let step = (end - start) / cast(last);
        Self::from_positions((len,), |index| match index {
            0 => start,
            _ if index == last => end,
            _ if step.is_normal() => start + step * cast(index),
            _ => {
                let scale = get_overflow_scale(start, end);
                let fraction = cast::<usize, T>(index) / cast(last);
                (start / scale + (end / scale - start / scale) * fraction) * scale
            }
        })
    }
}

/// Returns 1 if `end - start` is finite, and otherwise 2, the divisor that keeps the difference finite.
#[inline(always)]
fn get_overflow_scale<T: Float>(start: T, end: T) -> T {
    if (end - start).is_finite() {
        T::ONE
    } else {
        T::ONE + T::ONE
    }
}

/// Returns the first index in `0..len` for which `predicate` is true, or `len`. `predicate` must be true
/// for all later indices too.
fn find_first_index(len: usize, predicate: impl Fn(usize) -> bool) -> usize {
    let (mut low, mut high) = (0, len);
    while low < high {
        let middle = low.midpoint(high);
        if predicate(middle) {
            high = middle;
        } else {
            low = middle + 1;
        }
    }
    low
}

/// # Ranges
impl<T, O: MemoryOrder, P: Placement> TensorBase<T, (Dyn,), O, Owned<T, (Dyn,), P>> {
    /// `start`, `start + step` and so on, up to but excluding `end`: NumPy's three-argument `arange`.
    /// Unlike in NumPy, no element reaches `end` by rounding. The length can still depend on how a
    /// fractional `step` rounds, so use `linspace` for an exact length.
    ///
    /// # Errors
    /// If `step` is zero, an argument is not finite, or there would be too many elements.
    ///
    /// ```
    /// # use rankwise::prelude::*;
    /// assert_eq!(Tensor::<i32, shape![Dyn]>::from_range(10, 0, -4)?, tensor![10, 6, 2]);
    /// # Ok::<(), rankwise::Error>(())
    /// ```
    pub fn from_range(start: T, end: T, step: T) -> Result<Self, Error>
    where
        T: Number,
    {
        const { require(fits_inline::<T, (Dyn,), P>()) };
        let is_finite = |value: T| value * T::ZERO == T::ZERO;
        if step == T::ZERO || ![start, end, step].into_iter().all(is_finite) {
            bail!(
                InvalidArgument,
                "from_range: expected finite `start`, `end` and `step`, and a nonzero `step`"
            );
        }
        if T::IS_FLOAT_LANE {
            let [start, end, step] = [start, end, step].map(cast::<T, f64>);
            let scale = get_overflow_scale(start, end);
            let (first, stride) = (start / scale, step / scale);
            let element =
                |index: usize| -> T { cast((first + stride * cast::<usize, f64>(index)) * scale) };
            // The quotient may underflow to 0 even though `start` precedes `end`.
            let max_len: usize =
                cast(num_traits::Float::ceil((end / scale - first) / stride).max(1.0));
            let len = find_first_index(max_len, |index| {
                if step > 0.0 {
                    element(index) >= cast(end)
                } else {
                    element(index) <= cast(end)
                }
            });
            return Self::from_positions((Dyn(len),), element);
        }
        // Wrapping arithmetic on the widest type is exact, even where `end - start` overflows `T`.
        let [first, stop, stride] = [start, end, step].map(cast::<T, u128>);
        let len = match (step > T::ZERO, start < end) {
            (true, true) => stop.wrapping_sub(first).div_ceil(stride),
            (false, false) => first.wrapping_sub(stop).div_ceil(stride.wrapping_neg()),
            _ => 0,
        };
        Self::from_positions((Dyn(len.try_into().unwrap_or(usize::MAX)),), |index| {
            cast(first.wrapping_add(stride.wrapping_mul(index as u128)))
        })
    }
}
