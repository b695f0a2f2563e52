//! Tuples of element pointers that advance through a loop together.

use crate::element::pod::is_pod;

/// One operand's position: `*const T` if it is only read, `*mut T` if it may be written.
pub trait Pointer: Copy {
    /// The element type.
    type Elem;
    /// Whether the loop's body may write through this pointer.
    const WRITES: bool;
    /// Converts `pointer` to this pointer type.
    fn from_raw(pointer: *mut Self::Elem) -> Self;
    /// Returns the address as `*mut`, regardless of `WRITES`.
    fn raw(self) -> *mut Self::Elem;
}

impl<T> Pointer for *const T {
    type Elem = T;
    const WRITES: bool = false;
    #[inline(always)]
    fn from_raw(pointer: *mut T) -> Self {
        pointer.cast_const()
    }
    #[inline(always)]
    fn raw(self) -> *mut T {
        self.cast_mut()
    }
}

impl<T> Pointer for *mut T {
    type Elem = T;
    const WRITES: bool = true;
    #[inline(always)]
    fn from_raw(pointer: *mut T) -> Self {
        pointer
    }
    #[inline(always)]
    fn raw(self) -> *mut T {
        self
    }
}

/// Returns a mask that marks the last operand if `N` is 2 or 3 and that operand is not `written`.
pub(crate) const fn default_broadcast_operands<const N: usize>(written: [bool; N]) -> [bool; N] {
    let mut zero_stride = [false; N];
    zero_stride[N - 1] = matches!(N, 2 | 3) && !written[N - 1];
    zero_stride
}

/// Returns true if `zero_stride` marks at least one operand and `strides` is 0 for every marked operand.
#[inline(always)]
pub(crate) const fn has_zero_strides<const N: usize>(
    zero_stride: &[bool; N],
    strides: &[isize; N],
) -> bool {
    let (mut any, mut all, mut operand) = (false, true, 0);
    while operand < N {
        any |= zero_stride[operand];
        all &= !zero_stride[operand] || strides[operand] == 0;
        operand += 1;
    }
    any && all
}

/// `N` [`Pointer`]s that move together.
pub trait Pointers<const N: usize>: Copy {
    /// The size of each operand's elements.
    const SIZES: [usize; N];
    /// Which operands may be written.
    const WRITTEN: [bool; N];
    /// The operands that all have stride 0 in a second version of the dense loop.
    ///
    /// That version handles a broadcast column, as in `a - mean`. Other operands are staged instead, since
    /// each version increases the code size of every closure.
    const ZERO_STRIDE: [bool; N] = default_broadcast_operands(Self::WRITTEN);
    /// Whether the body does enough arithmetic per element to benefit from the widest registers.
    const IS_COMPUTE_BOUND: bool = false;

    /// Returns a mask of the operands that are read-only and POD.
    fn stageable() -> [bool; N];
    /// Returns the type-erased addresses.
    fn addresses(self) -> [*mut u8; N];
    /// The inverse of `addresses`.
    fn from_addresses(addresses: [*mut u8; N]) -> Self;
    /// Advances the pointers in `ZERO_STRIDE` by `broadcast_count` elements, and the others by `count`.
    ///
    /// # Safety
    /// Each pointer stays within its buffer.
    unsafe fn add(self, count: usize, broadcast_count: usize) -> Self;
    /// Offsets each pointer by its entry in `offsets`, in elements. The result may be out of bounds.
    fn offset_by(self, offsets: [isize; N]) -> Self;
}

macro_rules! pointer_tuples {
    ($($count:literal: $($name:ident $position:tt),+;)+) => {$(
        impl<$($name: Pointer),+> Pointers<$count> for ($($name,)+) {
            const SIZES: [usize; $count] = [$(size_of::<$name::Elem>()),+];
            const WRITTEN: [bool; $count] = [$($name::WRITES),+];

            #[inline(always)]
            fn stageable() -> [bool; $count] {
                [$(!$name::WRITES && is_pod::<$name::Elem>()),+]
            }
            #[inline(always)]
            fn addresses(self) -> [*mut u8; $count] {
                [$(self.$position.raw().cast()),+]
            }
            #[inline(always)]
            fn from_addresses(addresses: [*mut u8; $count]) -> Self {
                ($($name::from_raw(addresses[$position].cast()),)+)
            }
            #[inline(always)]
            unsafe fn add(self, count: usize, broadcast_count: usize) -> Self {
                // SAFETY: each pointer stays within its buffer.
                unsafe { ($($name::from_raw(self.$position.raw().add(if const { Self::ZERO_STRIDE[$position] } { broadcast_count } else { count })),)+) }
            }
            #[inline(always)]
            fn offset_by(self, offsets: [isize; $count]) -> Self {
                ($($name::from_raw(self.$position.raw().wrapping_offset(offsets[$position])),)+)
            }
        }
    )+};
}

pointer_tuples! {
    1: A 0;
    2: A 0, B 1;
    3: A 0, B 1, C 2;
    4: A 0, B 1, C 2, D 3;
    5: A 0, B 1, C 2, D 3, E 4;
    6: A 0, B 1, C 2, D 3, E 4, F 5;
    7: A 0, B 1, C 2, D 3, E 4, F 5, G 6;
    8: A 0, B 1, C 2, D 3, E 4, F 5, G 6, H 7;
    9: A 0, B 1, C 2, D 3, E 4, F 5, G 6, H 7, I 8;
    10: A 0, B 1, C 2, D 3, E 4, F 5, G 6, H 7, I 8, J 9;
    11: A 0, B 1, C 2, D 3, E 4, F 5, G 6, H 7, I 8, J 9, K 10;
    12: A 0, B 1, C 2, D 3, E 4, F 5, G 6, H 7, I 8, J 9, K 10, L 11;
    13: A 0, B 1, C 2, D 3, E 4, F 5, G 6, H 7, I 8, J 9, K 10, L 11, M 12;
}
