//! Array-backed vectors for any element type and CPU. The compiler auto-vectorizes them where possible.

use core::array;

use super::bytes::{ByteVector, SEGMENT, Shuffle};
use super::float_vector::FloatVector;
use super::instruction_set::{InstructionSet, Routine, impl_enter};
use super::lane::Lane;
use super::math::Real;
use super::vector::{Merge, Vector};

/// The instruction set with no vector registers.
pub enum Portable {}

// SAFETY: the portable vector types require no CPU feature.
unsafe impl InstructionSet for Portable {
    type Fallback = Self;
    type Bytes = [u8; SEGMENT];
    type Shuffler = [u8; SEGMENT];
    type F32 = Array<f32, 4>;
    type F64 = Array<f64, 4>;
    type Integers<T: Lane> = Array<T, 4>;

    const NAME: &'static str = "portable";
    const HAS_VECTORS: bool = false;
    const SHUFFLES: bool = false;
    const STREAMS: bool = false;

    #[inline]
    fn is_supported() -> bool {
        true
    }

    impl_enter!();

    #[inline(always)]
    fn prefetch(_: *const u8) {}

    #[inline(always)]
    fn fence() {}
}

/// A vector of one lane.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct Scalar<T>(pub T);

impl<T: Lane> Vector for Scalar<T> {
    type Element = T;
    type Narrower = Self;

    #[inline(always)]
    unsafe fn splat(value: T) -> Self {
        Self(value)
    }
    #[inline(always)]
    fn add(self, other: Self) -> Self {
        Self(T::wrapping_sum(self.0, other.0))
    }
    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        Self(self.0 - other.0)
    }
    #[inline(always)]
    fn mul(self, other: Self) -> Self {
        Self(T::wrapping_product(self.0, other.0))
    }
    #[inline(always)]
    fn mul_add(self, factor: Self, addend: Self) -> Self {
        addend.add(self.mul(factor))
    }
    #[inline(always)]
    fn max(self, Self(b): Self) -> Self {
        Self(T::propagate_nan(
            if self.0 > b { self.0 } else { b },
            self.0,
        ))
    }
    #[inline(always)]
    fn min(self, Self(b): Self) -> Self {
        Self(T::propagate_nan(
            if self.0 < b { self.0 } else { b },
            self.0,
        ))
    }
    #[inline(always)]
    fn keep_last(self, _: usize, other: Self) -> Self {
        other
    }
    #[inline(always)]
    fn reduce<M: Merge>(self) -> T {
        self.0
    }
}

impl<T: Lane + Real> FloatVector for Scalar<T> {
    #[inline(always)]
    fn div(self, other: Self) -> Self {
        Self(self.0 / other.0)
    }
    #[inline(always)]
    fn sqrt(self) -> Self {
        Self(self.0.sqrt())
    }
    #[inline(always)]
    fn and(self, other: Self) -> Self {
        Self(T::from_bits(self.0.bits() & other.0.bits()))
    }
    #[inline(always)]
    fn xor(self, other: Self) -> Self {
        Self(T::from_bits(self.0.bits() ^ other.0.bits()))
    }
    #[inline(always)]
    fn select_lt(self, other: Self, if_true: Self, if_false: Self) -> Self {
        if self.0 < other.0 { if_true } else { if_false }
    }
    #[inline(always)]
    fn lt_bitmask(self, other: Self) -> u32 {
        u32::from(self.0 < other.0)
    }
}

/// A vector of `LANES` scalars.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct Array<T, const LANES: usize>([Scalar<T>; LANES]);

macro_rules! impl_lanewise {
    ($($method:ident($($operand:ident),*)),+) => {$(
        #[inline(always)]
        fn $method(mut self, $($operand: Self),*) -> Self {
            for lane in 0..Self::LANES {
                self.0[lane] = self.0[lane].$method($($operand.0[lane]),*);
            }
            self
        }
    )+};
}

macro_rules! impl_array_vector {
    ($($lanes:literal => $narrower:ty),+) => {$(
        impl<T: Lane> Vector for Array<T, $lanes> {
            type Element = T;
            type Narrower = $narrower;

            #[inline(always)]
            unsafe fn splat(value: T) -> Self {
                Self([Scalar(value); $lanes])
            }

            impl_lanewise!(add(other), sub(other), mul(other), mul_add(factor, addend), max(other), min(other));

            #[inline(always)]
            fn keep_last(self, count: usize, other: Self) -> Self {
                Self(array::from_fn(|lane| if lane + count < $lanes { other } else { self }.0[lane]))
            }

            #[inline(always)]
            fn reduce<M: Merge>(self) -> T {
                let mut merged = self.0[0];
                for lane in 1..$lanes {
                    merged = M::merge(merged, self.0[lane]);
                }
                merged.0
            }
        }
    )+};
}
impl_array_vector!(8 => Array<T, 4>, 4 => Scalar<T>);

impl<T: Lane + Real> FloatVector for Array<T, 4> {
    impl_lanewise!(
        div(other),
        sqrt(),
        and(other),
        xor(other),
        select_lt(other, if_true, if_false)
    );

    #[inline(always)]
    fn lt_bitmask(self, other: Self) -> u32 {
        (0..Self::LANES).fold(0, |bits, lane| {
            bits | self.0[lane].lt_bitmask(other.0[lane]) << lane
        })
    }
}

impl ByteVector for [u8; SEGMENT] {
    type Segment = Self;

    unsafe fn from_segments(segment: impl Fn(usize) -> Self) -> Self {
        segment(0)
    }

    #[inline]
    fn segment(self, _: usize) -> Self {
        self
    }

    fn interleave<const WIDTH: usize>(self, other: Self) -> [Self; 2] {
        [0, SEGMENT / 2].map(|half| {
            array::from_fn(|byte| {
                [self, other][byte / WIDTH % 2][half + byte / (2 * WIDTH) * WIDTH + byte % WIDTH]
            })
        })
    }

    #[inline]
    fn blend(self, other: Self, mask: Self) -> Self {
        array::from_fn(|byte| self[byte] & mask[byte] | other[byte] & !mask[byte])
    }
}

impl Shuffle for [u8; SEGMENT] {
    #[inline]
    fn shuffle(self, indices: Self) -> Self {
        indices.map(|index| self.get(usize::from(index)).copied().unwrap_or(0))
    }

    #[inline]
    fn or(self, other: Self) -> Self {
        array::from_fn(|byte| self[byte] | other[byte])
    }
}
