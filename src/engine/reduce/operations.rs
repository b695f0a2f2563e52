//! The arithmetic of each numeric reduction, written once for scalars and for vector registers.

use crate::element::Primitive;
use crate::simd::{Merge, Vector};

/// The defaults are those of a sum.
pub trait Operation: Copy + Default {
    /// Whether `combine` adds, so that a long total must compensate for rounding errors.
    const ADDS: bool = true;
    /// Whether `term` reads its center.
    const CENTERED: bool = false;
    /// Whether the result is divided by the number of elements.
    const AVERAGES: bool = false;
    /// Whether the result is one of the terms, so that it does not matter if one counts twice.
    const SELECTS: bool = false;
    /// Whether an integer result that overflows becomes the [overflow marker](crate::element::overflow).
    /// The operation is then a plain sum if it sets `ADDS`, and a plain product if not.
    const MARKS_OVERFLOW: bool = false;

    #[inline(always)]
    fn identity<T: Primitive>() -> T {
        T::IDENTITY_OF_SUM
    }

    /// Returns the term that `element` contributes.
    #[inline(always)]
    fn term<V: Vector>(element: V, _center: V) -> V {
        element
    }

    #[inline(always)]
    fn combine<V: Vector>(a: V, b: V) -> V {
        a.add(b)
    }
}

impl<O: Operation> Merge for O {
    #[inline(always)]
    fn merge<V: Vector>(a: V, b: V) -> V {
        O::combine(a, b)
    }
}

#[derive(Clone, Copy, Default)]
pub struct Sum;
impl Operation for Sum {
    const MARKS_OVERFLOW: bool = true;
}

/// A sum in which integers wrap.
#[derive(Clone, Copy, Default)]
pub struct WrappingSum;
impl Operation for WrappingSum {}

#[derive(Clone, Copy, Default)]
pub struct Average;
impl Operation for Average {
    const AVERAGES: bool = true;
}

/// The sum of squares.
#[derive(Clone, Copy, Default)]
pub struct Squares;
impl Operation for Squares {
    #[inline(always)]
    fn term<V: Vector>(element: V, _center: V) -> V {
        element.mul(element)
    }
}

/// The mean squared distance from the center.
#[derive(Clone, Copy, Default)]
pub struct Deviations;
impl Operation for Deviations {
    const CENTERED: bool = true;
    const AVERAGES: bool = true;

    #[inline(always)]
    fn term<V: Vector>(element: V, center: V) -> V {
        let distance = element.sub(center);
        distance.mul(distance)
    }
}

macro_rules! define_operations {
    ($($operation:ident: $merge:ident, $identity:ident, selects: $selects:literal, marks_overflow: $marks:literal;)+) => {$(
        #[derive(Clone, Copy, Default)]
        pub struct $operation;
        impl Operation for $operation {
            const ADDS: bool = false;
            const SELECTS: bool = $selects;
            const MARKS_OVERFLOW: bool = $marks;

            #[inline(always)]
            fn identity<T: Primitive>() -> T {
                T::$identity
            }

            #[inline(always)]
            fn combine<V: Vector>(a: V, b: V) -> V {
                a.$merge(b)
            }
        }
    )+};
}
define_operations! {
    Product: mul, ONE, selects: false, marks_overflow: true;
    Max: max, IDENTITY_OF_MAX, selects: true, marks_overflow: false;
    Min: min, IDENTITY_OF_MIN, selects: true, marks_overflow: false;
}

/// [`Max`] or [`Min`].
pub trait Extreme: Operation {
    /// Whether `a` is at least as extreme as `b`. It is false if either is NaN.
    fn is_at_least_as_extreme<T: PartialOrd>(a: T, b: T) -> bool;
}

impl Extreme for Max {
    #[inline(always)]
    fn is_at_least_as_extreme<T: PartialOrd>(a: T, b: T) -> bool {
        a >= b
    }
}

impl Extreme for Min {
    #[inline(always)]
    fn is_at_least_as_extreme<T: PartialOrd>(a: T, b: T) -> bool {
        a <= b
    }
}
