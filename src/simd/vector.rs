//! Vectors of numbers.

use num_traits::ConstZero;

use super::lane::Lane;

/// The number of vectors that [`Vector::load_transposed`] and [`Vector::reduce_each`] process per call.
pub(crate) const GROUP: usize = 4;

/// A lane-wise binary operation, which [`Vector::reduce`] uses for horizontal reductions.
pub trait Merge {
    fn merge<V: Vector>(a: V, b: V) -> V;
}

pub(crate) enum Addition {}

impl Merge for Addition {
    #[inline(always)]
    fn merge<V: Vector>(a: V, b: V) -> V {
        a.add(b)
    }
}

/// `LANES` numbers in a register, laid out as an array.
///
/// Every constructor is an `unsafe fn` that requires CPU support for the vector type. The existence of a
/// value therefore proves that support, and arithmetic is safe.
pub trait Vector: Copy {
    type Element: Lane;
    /// The next narrower vector type on the same CPU. The chain ends at a single lane.
    type Narrower: Vector<Element = Self::Element>;

    const LANES: usize = size_of::<Self>() / size_of::<Self::Element>();
    /// Whether this is the best vector type on many CPUs, which justifies kernels with a larger code size.
    const IS_TUNED: bool = false;

    /// # Safety
    /// The CPU supports `Self`.
    unsafe fn splat(value: Self::Element) -> Self;
    /// Adds lane-wise. Integers wrap on overflow, as they do in `mul`.
    fn add(self, other: Self) -> Self;
    fn sub(self, other: Self) -> Self;
    fn mul(self, other: Self) -> Self;
    /// Returns `self × factor + addend`, with a single rounding if the CPU has fused multiply-add.
    fn mul_add(self, factor: Self, addend: Self) -> Self;
    /// A lane of the result is NaN if that lane of `self` or `other` is NaN.
    fn max(self, other: Self) -> Self;
    /// A lane of the result is NaN if that lane of `self` or `other` is NaN.
    fn min(self, other: Self) -> Self;
    /// Returns `other` with its last `count` lanes replaced by those of `self`. `count` is less than `LANES`.
    fn keep_last(self, count: usize, other: Self) -> Self;
    /// Reduces the lanes to a scalar with `M`.
    fn reduce<M: Merge>(self) -> Self::Element;

    /// Reduces each vector with `M`, in fewer shuffles than separate calls to `reduce`.
    #[inline(always)]
    fn reduce_each<M: Merge>([a, b, c, d]: [Self; GROUP]) -> [Self::Element; GROUP] {
        [
            a.reduce::<M>(),
            b.reduce::<M>(),
            c.reduce::<M>(),
            d.reduce::<M>(),
        ]
    }

    /// # Safety
    /// The CPU supports `Self`.
    #[inline(always)]
    unsafe fn zero() -> Self {
        // SAFETY: the caller guarantees that the CPU supports `Self`.
        unsafe { Self::splat(Self::Element::ZERO) }
    }

    /// # Safety
    /// The CPU supports `Self`, and `source` is valid for reads of `LANES` elements.
    #[inline(always)]
    unsafe fn load(source: *const Self::Element) -> Self {
        // SAFETY: `Self` has the layout of `LANES` elements, for which `source` is valid.
        unsafe { source.cast::<Self>().read_unaligned() }
    }

    /// # Safety
    /// `destination` is valid for writes of `LANES` elements.
    #[inline(always)]
    unsafe fn store(self, destination: *mut Self::Element) {
        // SAFETY: `Self` has the layout of `LANES` elements, for which `destination` is valid.
        unsafe { destination.cast::<Self>().write_unaligned(self) }
    }

    /// Reads the first `count` lanes from elements that are `stride` apart. The others are zero.
    ///
    /// # Safety
    /// The CPU supports `Self`, `count <= LANES`, and `source` is valid for reads of `count` elements at
    /// `stride`.
    #[inline(always)]
    unsafe fn load_strided(source: *const Self::Element, stride: isize, count: usize) -> Self {
        debug_assert!(count <= Self::LANES);
        // SAFETY: `lane < count <= LANES`, so both the lane and its source element are in bounds.
        unsafe {
            let mut vector = Self::zero();
            for lane in 0..count {
                *(&raw mut vector).cast::<Self::Element>().add(lane) =
                    *source.offset(lane as isize * stride);
            }
            vector
        }
    }

    /// Writes the first `count` lanes in power-of-two chunks, with one instruction per chunk.
    ///
    /// # Safety
    /// `count < LANES`, and `destination` is valid for writes of `count` elements.
    #[inline(always)]
    unsafe fn store_first(self, destination: *mut Self::Element, count: usize) {
        debug_assert!(count < Self::LANES);
        let source = (&raw const self).cast::<Self::Element>();
        let mut written = 0;
        for chunk_len in [8, 4, 2, 1] {
            if count & chunk_len != 0 {
                // SAFETY: the chunk lengths sum to `count`, and both pointers are valid for `count` elements.
                unsafe {
                    source
                        .add(written)
                        .copy_to_nonoverlapping(destination.add(written), chunk_len)
                };
                written += chunk_len;
            }
        }
    }

    /// Reads the first `count` lanes and zeroes the others. `count` may equal `LANES`.
    ///
    /// # Safety
    /// The CPU supports `Self`, `count <= LANES`, and `source` is valid for reads of `count` elements.
    #[inline(always)]
    unsafe fn load_up_to(source: *const Self::Element, count: usize) -> Self {
        // SAFETY: both branches read exactly `count` elements.
        unsafe {
            if count == Self::LANES {
                Self::load(source)
            } else {
                Self::load_strided(source, 1, count)
            }
        }
    }

    /// Writes the first `count` lanes. `count` may equal `LANES`. Prefer it to [`Self::store_first`] if
    /// `count` is a runtime value.
    ///
    /// # Safety
    /// `count <= LANES`, and `destination` is valid for writes of `count` elements.
    #[inline(always)]
    unsafe fn store_up_to(self, destination: *mut Self::Element, count: usize) {
        // SAFETY: both branches write exactly `count` elements.
        unsafe {
            if count == Self::LANES {
                self.store(destination);
            } else {
                self.store_first(destination, count);
            }
        }
    }

    /// Reads `LANES` rows of [`GROUP`] elements, `stride` apart, and returns each column as a vector.
    ///
    /// # Safety
    /// The CPU supports `Self`, and `source` is valid for reads of those rows.
    #[inline(always)]
    unsafe fn load_transposed(source: *const Self::Element, stride: isize) -> [Self; GROUP] {
        // SAFETY: each column has one element of each row.
        unsafe {
            let mut columns = [Self::zero(); GROUP];
            for (index, column) in columns.iter_mut().enumerate() {
                *column = Self::load_strided(source.add(index), stride, Self::LANES);
            }
            columns
        }
    }
}
