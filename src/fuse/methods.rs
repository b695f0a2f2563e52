//! The elementwise methods of a tensor, on a formula. The macro has a list of their names.

#![expect(
    clippy::wrong_self_convention,
    reason = "the names are those of a tensor"
)]

use core::marker::PhantomData;

#[cfg(feature = "num-complex")]
use num_complex::Complex;

use super::formula::{Argument, Combined, Computed, Formula};
use crate::element::{Cast, cast, greater, lesser};
use crate::exec::formula::{Apply, Kind, Map, Pair, Select, Sinusoid, Term};
use crate::marker::{Placement, RowMajor};
use crate::math;
use crate::ops::maths::{acosh, asinh, atanh, clamped, sign};
use crate::ops::{BuiltinScalar, Float, FloatOrComplex, Number};
use crate::shape::{Broadcast, Shape};

/// The macro puts a literal exponent into a closure that calls this, so that it folds to multiplications.
#[inline(always)]
pub fn powi<T: FloatOrComplex>(x: T, exponent: i32) -> T {
    match exponent {
        // A runtime exponent of 2 gets a loop of its own.
        2 => T::raise_element::<true>(x, 2),
        -7..=7 => T::raise_element::<true>(x, exponent),
        _ => T::raise_element::<false>(x, exponent),
    }
}

macro_rules! unary {
    ($kind:ident, $bound:ident -> $($methods:tt)+) => { unary!(T, $kind, $bound => $($methods)+); };
    ($input:ty, $kind:ident, $bound:path => $output:ty: $($name:ident($($argument:ident: $type:ty),*) = $function:expr),+) => {$(
        #[inline(always)]
        pub fn $name(
            self $(, $argument: $type)*
        ) -> Computed<$output, Apply<K, impl Fn($input) -> $output + Copy, { Kind::$kind }>, S, O, P>
        where
            T: $bound,
        {
            Formula(Apply(self.0, #[inline(always)] move |x| ($function)(x $(, $argument)*)), PhantomData)
        }
    )+};
}

macro_rules! each_in {
    ($module:ident, $kind:ident -> $output:ty: $($name:ident)+) => {
        unary!($kind, Float -> $output: $($name() = $module::$name),+);
    };
}

macro_rules! binary {
    ($kind:ident, $bound:ident -> $output:ty: $($name:ident = |$a:ident, $b:ident| $result:expr),+) => {$(
        #[inline(always)]
        pub fn $name<R: Argument<T>>(
            self,
            other: R,
        ) -> Combined<$output, Pair<K, R::Term, impl Fn(T, T) -> $output + Copy, { Kind::$kind }>, T, S, O, P, R>
        where
            T: $bound,
            S: Broadcast<R::Shape>,
        {
            Formula(Pair(self.0, other.into_term(), #[inline(always)] |$a: T, $b: T| $result), PhantomData)
        }
    )+};
}

impl<T, K: Term<Elem = T>, S: Shape, O, P: Placement, Q> Formula<T, K, S, O, P, Q> {
    each_in!(math, COMPUTE_BOUND -> T: exp exp2 exp_m1 ln ln_1p log2 tanh erf sigmoid);
    each_in!(T, NONE -> T: sqrt cbrt log10 tan asin acos atan sinh cosh);
    each_in!(T, NONE -> T: floor ceil round trunc fract to_degrees to_radians);
    each_in!(T, NONE -> bool: is_nan is_infinite is_finite);
    unary!(NONE, Float -> T: asinh() = asinh, acosh() = acosh, atanh() = atanh);
    unary!(NONE, FloatOrComplex -> T: recip() = T::invert_element, powi(exponent: i32) = powi);
    unary!(NONE, Number -> T: sign() = sign, clamp(low: T, high: T) = clamped);
    unary!(NONE, BuiltinScalar -> T::Magnitude: abs() = T::magnitude_of);
    #[cfg(feature = "nn")]
    each_in!(math, COMPUTE_BOUND -> T: gelu silu);
    #[cfg(feature = "nn")]
    unary!(NONE, Number -> T: relu() = |x| greater(x, T::ZERO));

    binary!(COMPUTE_BOUND, Float -> T: powf = |a, b| math::powf(a, b));
    binary!(NONE, Float -> T: atan2 = |y, x| y.atan2(x), hypot = |a, b| a.hypot(b));
    binary!(NONE, Number -> T: minimum = |a, b| lesser(a, b), maximum = |a, b| greater(a, b));
    binary!(NONE, PartialEq -> bool: equal = |a, b| a == b, not_equal = |a, b| a != b);
    binary!(NONE, PartialOrd -> bool: less = |a, b| a < b, less_equal = |a, b| a <= b);
    binary!(NONE, PartialOrd -> bool: greater = |a, b| a > b, greater_equal = |a, b| a >= b);

    #[inline(always)]
    pub fn sin(self) -> Computed<T, Sinusoid<K, false>, S, O, P>
    where
        T: Float,
    {
        Formula(Sinusoid(self.0), PhantomData)
    }

    #[inline(always)]
    pub fn cos(self) -> Computed<T, Sinusoid<K, true>, S, O, P>
    where
        T: Float,
    {
        Formula(Sinusoid(self.0), PhantomData)
    }

    #[inline(always)]
    pub fn cast<U: Cast>(
        self,
    ) -> Computed<U, Apply<K, impl Fn(T) -> U + Copy, { Kind::CONVERTS }>, S, O, P>
    where
        T: Cast,
    {
        Formula(Apply(self.0, cast), PhantomData)
    }

    #[inline(always)]
    pub fn map<U, F: FnMut(&T) -> U>(self, function: F) -> Computed<U, Map<K, F>, S, O, P> {
        Formula(Map(self.0, function), PhantomData)
    }
}

#[cfg(feature = "num-complex")]
impl<T: Copy, K: Term<Elem = Complex<T>>, S: Shape, O, P: Placement, Q>
    Formula<Complex<T>, K, S, O, P, Q>
{
    unary!(Complex<T>, NONE, Copy => T: re() = |z: Complex<T>| z.re, im() = |z: Complex<T>| z.im);
    unary!(Complex<T>, NONE, Float => T: arg() = |z: Complex<T>| z.im.atan2(z.re));
    unary!(Complex<T>, NONE, core::ops::Neg<Output = T> => Complex<T>: conj() = |z: Complex<T>| Complex::new(z.re, -z.im));
}

/// The shape that a mask of shape `S` and the arguments `A` and `B` broadcast to.
type Spanned<T, S, A, B> = <<S as Broadcast<<A as Argument<T>>::Shape>>::Output as Broadcast<
    <B as Argument<T>>::Shape,
>>::Output;

impl<K: Term<Elem = bool>, S: Shape, O, P: Placement, Q> Formula<bool, K, S, O, P, Q> {
    #[inline(always)]
    pub fn select<T, A: Argument<T>, B: Argument<T>>(
        self,
        if_true: A,
        if_false: B,
    ) -> Computed<T, Select<K, A::Term, B::Term>, Spanned<T, S, A, B>, RowMajor, P>
    where
        S: Broadcast<A::Shape, Output: Broadcast<B::Shape>>,
    {
        Formula(
            Select(self.0, if_true.into_term(), if_false.into_term()),
            PhantomData,
        )
    }
}
