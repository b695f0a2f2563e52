//! Vector operations that are specific to floats, and a wrapper that implements the arithmetic operators.

use core::ops::{Add, Div, Mul, Neg, Sub};

use num_traits::Float;

use super::math::Real;
use super::vector::{GROUP, Vector};

/// A [`Vector`] of `f32` or `f64`.
pub trait FloatVector: Vector<Element: Real> {
    fn div(self, other: Self) -> Self;
    fn sqrt(self) -> Self;
    /// Bitwise AND of the lanes. `xor` is bitwise too.
    fn and(self, other: Self) -> Self;
    fn xor(self, other: Self) -> Self;
    /// Selects `if_true` in the lanes where `self < other`, and `if_false` elsewhere, including for NaN.
    fn select_lt(self, other: Self, if_true: Self, if_false: Self) -> Self;
    /// Returns a mask whose bit `i` is set if `self < other` in lane `i`.
    fn lt_bitmask(self, other: Self) -> u32;

    /// The inverse of [`Vector::load_transposed`].
    ///
    /// # Safety
    /// `destination` is valid for writes of `LANES` rows of [`GROUP`] elements, `stride` apart.
    #[cfg_attr(not(debug_assertions), inline(always))]
    unsafe fn store_transposed(
        columns: [Self; GROUP],
        destination: *mut Self::Element,
        stride: isize,
    ) {
        for (index, column) in columns.into_iter().enumerate() {
            // SAFETY: each column has one element of each row.
            unsafe { column.store_strided(destination.add(index), stride) }
        }
    }

    /// # Safety
    /// `destination` is valid for writes of `LANES` elements, `stride` apart.
    #[cfg_attr(not(debug_assertions), inline(always))]
    unsafe fn store_strided(self, destination: *mut Self::Element, stride: isize) {
        let source = (&raw const self).cast::<Self::Element>();
        for lane in 0..Self::LANES {
            // SAFETY: `Self` has the layout of `LANES` elements, and `destination` is valid for each write.
            unsafe {
                destination
                    .offset(lane as isize * stride)
                    .write(*source.add(lane))
            }
        }
    }
}

/// A [`FloatVector`] with arithmetic operators, for kernels that evaluate long expressions.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub(crate) struct Floats<V>(pub V);

impl<V: FloatVector> Floats<V> {
    /// Broadcasts `value` to every lane. `self` only proves that the CPU supports `V`.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn splat(self, value: V::Element) -> Self {
        // SAFETY: the existence of `self` proves that the CPU supports the vector type.
        Self(unsafe { V::splat(value) })
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn constant(self, value: f64) -> Self {
        self.splat(Real::from_f64(value))
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn sqrt(self) -> Self {
        Self(self.0.sqrt())
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn recip(self) -> Self {
        self.constant(1.0) / self
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn mul_add(self, factor: Self, addend: Self) -> Self {
        Self(self.0.mul_add(factor.0, addend.0))
    }

    /// Negates the lanes of `self` in which the sign bit of `other` is set.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn mul_sign(self, other: Self) -> Self {
        Self(self.0.xor(other.0.and(self.constant(-0.0).0)))
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn abs(self) -> Self {
        self.mul_sign(self)
    }

    /// Returns the largest power of two that is at most `self.abs()`, or 0 for a subnormal number.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn binade(self) -> Self {
        Self(self.0.and(self.splat(Float::infinity()).0))
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn select_lt(self, other: Self, if_true: Self, if_false: Self) -> Self {
        Self(self.0.select_lt(other.0, if_true.0, if_false.0))
    }

    /// Returns the maximum of `self` and `other`, or `self` if either is NaN.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn clamp_min(self, other: Self) -> Self {
        self.select_lt(other, other, self)
    }
}

macro_rules! impl_operators {
    ($($operator:ident $method:ident),+) => {$(
        impl<V: FloatVector> $operator for Floats<V> {
            type Output = Self;

            #[cfg_attr(not(debug_assertions), inline(always))]
            fn $method(self, other: Self) -> Self {
                Self(self.0.$method(other.0))
            }
        }
    )+};
}
impl_operators!(Add add, Sub sub, Mul mul, Div div);

impl<V: FloatVector> Neg for Floats<V> {
    type Output = Self;

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn neg(self) -> Self {
        Self(self.0.xor(self.constant(-0.0).0))
    }
}
