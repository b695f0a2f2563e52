//! Means. Integers are summed in a type that cannot overflow, and their mean is rounded towards zero.

use core::marker::PhantomData;
use core::ops::Add;

use num_traits::{AsPrimitive, PrimInt};

use super::operations::Average;
use super::reducers::{Numeric, Reducer};
use super::tuning::MAX_PARTIAL_LEN;
use crate::element::Primitive;

/// A number with the reducer for its mean.
pub trait HasMean: Primitive {
    #[doc(hidden)]
    type MeanReducer: Reducer<Input = Self, Output = Self> + Default;
}

macro_rules! impl_has_mean {
    ($($reducer:ty: $($number:ty),+;)+) => {$($(
        impl HasMean for $number {
            type MeanReducer = $reducer;
        }
    )+)+};
}
impl_has_mean! {
    Numeric<Self, Average>: f32, f64;
    IntegerMean<Self, i32, i128>: i8, i16, u8, u16;
    IntegerMean<Self, i64, i128>: i32, u32;
    IntegerMean<Self, i128, i128>: i64, u64, isize, usize;
    IntegerMean<Self, SplitSum, SplitSum>: i128, u128;
}

static_assertions::const_assert!(MAX_PARTIAL_LEN as u64 * u16::MAX as u64 <= i32::MAX as u64);

/// A type in which values of `T` are summed.
pub trait WideSum<T>: Copy + Default + Add<Output = Self> {
    fn from_element(element: T) -> Self;
    /// `count` values went into the sum, and it is not 0.
    fn divide_by_count(self, count: usize) -> T;
}

macro_rules! impl_wide_sum {
    ($($sum:ty),+) => {$(
        impl<T: AsPrimitive<$sum>> WideSum<T> for $sum
        where
            $sum: AsPrimitive<T>,
        {
            #[inline(always)]
            fn from_element(element: T) -> Self {
                element.as_()
            }

            #[inline(always)]
            fn divide_by_count(self, count: usize) -> T {
                self.checked_div(count as $sum).unwrap_or(0).as_()
            }
        }
    )+};
}
impl_wide_sum!(i32, i64, i128);

/// The sums of the upper and of the lower 64 bits of 128-bit integers.
#[derive(Clone, Copy, Default)]
pub struct SplitSum {
    high: i128,
    low: u128,
}

impl Add for SplitSum {
    type Output = Self;

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        Self {
            high: self.high + other.high,
            low: self.low + other.low,
        }
    }
}

impl<T: PrimInt + AsPrimitive<u128> + AsPrimitive<i128>> WideSum<T> for SplitSum
where
    u128: AsPrimitive<T>,
{
    #[inline(always)]
    fn from_element(element: T) -> Self {
        Self {
            high: (element >> 64).as_(),
            low: AsPrimitive::<u128>::as_(element) & u128::from(u64::MAX),
        }
    }

    /// Long division in base 2^64, which rounds down.
    fn divide_by_count(self, count: usize) -> T {
        let count = count.max(1) as u128;
        let high = self.high.div_euclid(count as i128) as u128;
        let rest = ((self.high.rem_euclid(count as i128) as u128) << 64) + self.low;
        let floor: T = (high << 64).wrapping_add(rest / count).as_();
        if floor < T::zero() && !rest.is_multiple_of(count) {
            floor + T::one()
        } else {
            floor
        }
    }
}

/// `Partial` holds the sum of [`MAX_PARTIAL_LEN`] values, and `Total` that of `isize::MAX`.
#[derive(Clone, Copy, Default)]
pub struct IntegerMean<T, Partial, Total>(PhantomData<(T, Partial, Total)>);

impl<T: Copy, Partial: WideSum<T>, Total: WideSum<T> + From<Partial>> Reducer
    for IntegerMean<T, Partial, Total>
{
    type Input = T;
    type Output = T;
    type Center = ();
    type Partial = Partial;
    type Total = Total;

    const NEEDS_ELEMENTS: bool = true;

    #[inline(always)]
    fn read_center(_: impl FnOnce() -> T) {}

    #[inline(always)]
    fn empty_partial(_: usize) -> Partial {
        Partial::default()
    }

    #[inline(always)]
    fn term(element: T, (): (), _: usize) -> Partial {
        Partial::from_element(element)
    }

    #[inline(always)]
    fn merge(earlier: Partial, later: Partial) -> Partial {
        earlier + later
    }

    #[inline(always)]
    fn empty_total() -> Total {
        Total::default()
    }

    #[inline(always)]
    fn accumulate(total: Total, partial: Partial) -> Total {
        total + partial.into()
    }

    #[inline(always)]
    fn finish(&self, total: Total, count: usize) -> T {
        total.divide_by_count(count)
    }

    #[inline(always)]
    fn finish_partial(&self, partial: Partial, count: usize) -> T {
        partial.divide_by_count(count)
    }
}
