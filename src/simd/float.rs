//! Builds a float [`Vector`] from the arithmetic intrinsics of an instruction set. Cross-lane operations are
//! implemented once here, on the set's byte register.

use core::mem::transmute_copy;

use super::bytes::{ByteVector, SEGMENT, transpose_segments};
use super::vector::{GROUP, Merge, Vector};

/// A vector of floats in a register. `WIDTH` is the element size in bytes, and `SIDE` is the number of
/// elements per segment.
///
/// # Safety
/// `Bytes` is the same register as `Self`. If it has several segments, `Narrower` is half its size.
pub(super) unsafe trait FloatRegister<const WIDTH: usize, const SIDE: usize>:
    Vector
{
    type Bytes: ByteVector;

    #[inline(always)]
    fn to_bytes(self) -> Self::Bytes {
        // SAFETY: `Self` and `Self::Bytes` are the same register.
        unsafe { transmute_copy(&self) }
    }

    #[inline(always)]
    fn from_bytes(bytes: Self::Bytes) -> Self {
        // SAFETY: `Self` and `Self::Bytes` are the same register, and every bit pattern is a valid float.
        unsafe { transmute_copy(&bytes) }
    }

    /// Within each segment, merges the two halves of `self` and those of `other`, and interleaves the
    /// results.
    #[inline(always)]
    fn merge_interleaved<M: Merge>(self, other: Self) -> Self {
        let [low, high] = self.to_bytes().interleave::<WIDTH>(other.to_bytes());
        M::merge(Self::from_bytes(low), Self::from_bytes(high))
    }

    #[inline(always)]
    fn keep_last_lanes(self, count: usize, other: Self) -> Self {
        const MAX_REGISTER_BYTES: usize = 64;
        const MASKS: &[u8] =
            [[0; MAX_REGISTER_BYTES], [u8::MAX; MAX_REGISTER_BYTES]].as_flattened();
        let start = MAX_REGISTER_BYTES - size_of::<Self>() + count % Self::LANES * WIDTH;
        // SAFETY: the existence of `self` proves CPU support, and the slice has `size_of::<Self>()` bytes.
        let mask = unsafe { Self::Bytes::load(MASKS[start..][..size_of::<Self>()].as_ptr()) };
        Self::from_bytes(self.to_bytes().blend(other.to_bytes(), mask))
    }

    #[inline(always)]
    fn reduce_lanes<M: Merge>(mut self) -> Self::Element {
        if const { size_of::<Self>() > SEGMENT } {
            return merge_halves::<Self, M>(self).reduce::<M>();
        }
        for _ in 0..SIDE.ilog2() {
            self = self.merge_interleaved::<M>(self);
        }
        merge_segments::<Self, M, SIDE>(self)[0]
    }

    #[inline(always)]
    fn reduce_group<M: Merge>([a, b, c, d]: [Self; GROUP]) -> [Self::Element; GROUP] {
        if const { SIDE == GROUP } {
            let (ac, bd) = (a.merge_interleaved::<M>(c), b.merge_interleaved::<M>(d));
            merge_segments::<Self, M, GROUP>(ac.merge_interleaved::<M>(bd))
        } else {
            let [a, b] = merge_segments::<Self, M, 2>(a.merge_interleaved::<M>(b));
            let [c, d] = merge_segments::<Self, M, 2>(c.merge_interleaved::<M>(d));
            [a, b, c, d]
        }
    }

    /// # Safety
    /// As for [`Vector::load_transposed`].
    #[inline(always)]
    unsafe fn load_columns(source: *const Self::Element, stride: isize) -> [Self; GROUP] {
        // SAFETY: the caller guarantees that the CPU supports `Self`. Each load takes `SIDE` of the `GROUP`
        // elements of one of the `LANES` rows.
        unsafe {
            let mut columns = [Self::zero(); GROUP];
            for part in 0..GROUP / SIDE {
                let mut tile = [Self::Bytes::zero(); SIDE];
                for (row, register) in tile.iter_mut().enumerate() {
                    *register = Self::Bytes::load_segments(
                        #[inline(always)]
                        |segment| {
                            let row = (segment * SIDE + row) as isize;
                            source.offset(row * stride).add(part * SIDE).cast()
                        },
                    );
                }
                tile = transpose_segments::<_, WIDTH, SIDE>(tile);
                for column in 0..SIDE {
                    columns[part * SIDE + column] = Self::from_bytes(tile[column]);
                }
            }
            columns
        }
    }

    /// # Safety
    /// As for [`FloatVector::store_transposed`](super::FloatVector::store_transposed).
    #[inline(always)]
    unsafe fn store_columns(
        columns: [Self; GROUP],
        destination: *mut Self::Element,
        stride: isize,
    ) {
        for part in 0..GROUP / SIDE {
            let mut tile = [columns[0].to_bytes(); SIDE];
            for column in 0..SIDE {
                tile[column] = columns[part * SIDE + column].to_bytes();
            }
            tile = transpose_segments::<_, WIDTH, SIDE>(tile);
            for segment in 0..Self::Bytes::SEGMENTS {
                for (row, register) in tile.iter().enumerate() {
                    let row = (segment * SIDE + row) as isize;
                    // SAFETY: a segment is `SIDE` of the `GROUP` elements of one of the `LANES` rows.
                    unsafe {
                        let destination = destination.offset(row * stride).add(part * SIDE);
                        register.segment(segment).store(destination.cast());
                    }
                }
            }
        }
    }
}

#[inline(always)]
fn merge_halves<V: Vector, M: Merge>(vector: V) -> V::Narrower {
    assert!(size_of::<V>() == 2 * size_of::<V::Narrower>());
    // SAFETY: `V` has the layout of two `V::Narrower`, and a CPU that supports `V` supports `V::Narrower`.
    let [low, high]: [V::Narrower; 2] = unsafe { transmute_copy(&vector) };
    M::merge(low, high)
}

/// Merges a vector's segments lane by lane. A segment has `SIDE` lanes.
#[inline(always)]
fn merge_segments<V: Vector, M: Merge, const SIDE: usize>(vector: V) -> [V::Element; SIDE] {
    if const { V::LANES > SIDE } {
        merge_segments::<V::Narrower, M, SIDE>(merge_halves::<V, M>(vector))
    } else {
        // SAFETY: `V` has the layout of its elements, and `transmute_copy` checks that it has at least
        // `SIDE`.
        unsafe { transmute_copy(&vector) }
    }
}

/// Defines a [`Vector`] of floats in the register `$raw`. `$bytes` is the same register as a `ByteVector`.
macro_rules! float_vector {
    (
        $name:ident($raw:ty as $bytes:ty): $element:ty,
        narrower: $narrower:ty,
        is_tuned: $is_tuned:literal,
        $([masked: $mask:ty, $masked_load:path, $masked_store:path],)?
        splat: $splat:path,
        $($method:ident($this:ident $(, $operand:ident)+): $result:expr,)+
    ) => {
        #[derive(Clone, Copy)]
        #[repr(transparent)]
        pub struct $name($raw);

        const _: () = {
            use $crate::simd::bytes::SEGMENT;
            use $crate::simd::float::FloatRegister;
            use $crate::simd::vector::{GROUP, Merge, Vector};

            const WIDTH: usize = size_of::<$element>();
            assert!(size_of::<$raw>() == size_of::<$bytes>());
            assert!(size_of::<$raw>() == SEGMENT || size_of::<$raw>() == 2 * size_of::<$narrower>());

            // SAFETY: the sizes are asserted above.
            unsafe impl FloatRegister<WIDTH, { SEGMENT / WIDTH }> for $name {
                type Bytes = $bytes;
            }

            #[allow(unused_unsafe, reason = "the intrinsics of some targets are safe")]
            impl Vector for $name {
                type Element = $element;
                type Narrower = $narrower;
                const IS_TUNED: bool = $is_tuned;

                #[inline(always)]
                unsafe fn splat(value: $element) -> Self {
                    // SAFETY: the caller guarantees that the CPU supports `Self`.
                    Self(unsafe { $splat(value) })
                }
                $(
                    #[inline(always)]
                    fn $method(self $(, $operand: Self)+) -> Self {
                        let ($this $(, $operand)+) = (self.0 $(, $operand.0)+);
                        // SAFETY: the existence of `self` proves that the CPU supports the vector type.
                        Self(unsafe { $result })
                    }
                )+
                $(
                    #[inline(always)]
                    unsafe fn load_up_to(source: *const $element, count: usize) -> Self {
                        // SAFETY: the caller guarantees that the CPU supports `Self`, and the mask covers
                        // only the `count` elements.
                        Self(unsafe { $masked_load(((1u32 << count) - 1) as $mask, source) })
                    }
                    #[inline(always)]
                    unsafe fn store_up_to(self, destination: *mut $element, count: usize) {
                        // SAFETY: the existence of `self` proves that the CPU supports the vector type, and
                        // the mask covers only the `count` elements.
                        unsafe { $masked_store(destination, ((1u32 << count) - 1) as $mask, self.0) }
                    }
                )?
                #[inline(always)]
                fn keep_last(self, count: usize, other: Self) -> Self {
                    self.keep_last_lanes(count, other)
                }
                #[inline(always)]
                fn reduce<M: Merge>(self) -> $element {
                    self.reduce_lanes::<M>()
                }
                #[inline(always)]
                fn reduce_each<M: Merge>(vectors: [Self; GROUP]) -> [$element; GROUP] {
                    Self::reduce_group::<M>(vectors)
                }
                #[inline(always)]
                unsafe fn load_transposed(source: *const $element, stride: isize) -> [Self; GROUP] {
                    // SAFETY: both functions have the same preconditions.
                    unsafe { Self::load_columns(source, stride) }
                }
            }
        };
    };
}
pub(super) use float_vector;

/// Implements [`FloatVector`](super::FloatVector) for a type that [`float_vector!`] defined.
macro_rules! impl_float_vector {
    (
        $name:ident: $element:ty,
        lt_bitmask($left:ident, $right:ident): $lt_bitmask:expr,
        $($method:ident($this:ident $(, $operand:ident)*): $result:expr,)+
    ) => {
        #[allow(unused_unsafe, reason = "the intrinsics of some targets are safe")]
        impl $crate::simd::FloatVector for $name {
            $(
                #[inline(always)]
                fn $method(self $(, $operand: Self)*) -> Self {
                    let ($this, $($operand),*) = (self.0, $($operand.0),*);
                    // SAFETY: the existence of `self` proves that the CPU supports the vector type.
                    Self(unsafe { $result })
                }
            )+
            #[inline(always)]
            fn lt_bitmask(self, other: Self) -> u32 {
                let ($left, $right) = (self.0, other.0);
                // SAFETY: the existence of `self` proves that the CPU supports the vector type.
                unsafe { $lt_bitmask }
            }
            #[inline(always)]
            unsafe fn store_transposed(columns: [Self; $crate::simd::GROUP], destination: *mut $element, stride: isize) {
                // SAFETY: both functions have the same preconditions.
                unsafe { $crate::simd::float::FloatRegister::store_columns(columns, destination, stride) }
            }
        }
    };
}
pub(super) use impl_float_vector;
