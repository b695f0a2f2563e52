//! The traits of the built-in element types, which have means, products, powers and norms.

use super::number::{Float, Number};
use crate::element::power::{raise_to_power, raise_to_small_power};
use crate::element::{Cast, Semiring};
use crate::engine::reduce::fallback::{OverflowCheckedProduct, RescaledMean, RescaledNorm};
use crate::engine::reduce::{Conversion, Fallback, Numeric, Product, Reducer, Squares};
use crate::error::Error;
use crate::exec::reduce::{Reduction, Terms};
use crate::marker::Layout;
use crate::sealed::Sealed;
use crate::shape::{ReduceAxes, Shape};
use crate::storage::{StorageMut, TensorBase};

/// The role that seals [`BuiltinScalar`].
pub enum BuiltinScalarRole {}

/// A [`Number`], a `Complex` of `f32` or `f64`, or an `f16` or `bf16`. The trait is sealed.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a primitive, complex or 16-bit number",
    note = "for elements of your own, use `sum`, `fold` or `map`; for `Complex` or `f16`, turn on `num-complex` or `half`",
    note = "in generic code, ask for `T: Number` or `T: Float`"
)]
pub trait BuiltinScalar: Sealed<BuiltinScalarRole> + Semiring + Default {
    /// The type of an absolute value or a norm: that of a complex number's parts, and otherwise `Self`.
    type Magnitude: Cast + Default;

    #[doc(hidden)]
    type Mean: Reducer<Input = Self, Output = Self> + Default;
    #[doc(hidden)]
    type MeanFallback: Fallback<Self> + Default;
    #[doc(hidden)]
    type Product: Reducer<Input = Self, Output = Self> + Default;
    #[doc(hidden)]
    type ProductFallback: Fallback<Self> + Default;

    #[doc(hidden)]
    fn magnitude_of(element: Self) -> Self::Magnitude;
}

/// A [`BuiltinScalar`] that is not an integer. The trait is sealed.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not `f32` or `f64`, or a complex or 16-bit float",
    note = "convert integers with `cast::<f32>()`",
    note = "in generic code, ask for `T: Float`"
)]
pub trait FloatOrComplex: BuiltinScalar {
    /// The type in which magnitudes are summed.
    #[doc(hidden)]
    type Wide: Float;
    #[doc(hidden)]
    type Norm: Reducer<Input = Self, Output = Self::Magnitude> + Default;

    /// Returns `1 / element`.
    #[doc(hidden)]
    fn invert_element(element: Self) -> Self;

    /// Returns `element` to the power `exponent`, which is from -7 to 7 if `IS_SMALL` is set.
    #[doc(hidden)]
    fn raise_element<const IS_SMALL: bool>(element: Self, exponent: i32) -> Self;

    /// Converts the results of [`Self::Norm`] to norms.
    #[doc(hidden)]
    #[inline(always)]
    fn finish_norms<A: ReduceAxes, R: Shape, M: Layout>(
        _reduction: &Reduction<impl Terms<Elem = Self>, A>,
        _results: &mut TensorBase<Self::Magnitude, R, M, impl StorageMut<Self::Magnitude>>,
    ) -> Result<(), Error> {
        Ok(())
    }
}

/// The conversion of an element to its absolute value.
#[derive(Clone, Copy, Default)]
pub(crate) struct Absolute;

impl<T: FloatOrComplex> Conversion<T, T::Wide> for Absolute {
    #[inline(always)]
    fn convert(element: T) -> T::Wide {
        T::Wide::cast_from(T::magnitude_of(element))
    }
}

impl<T: Number> Sealed<BuiltinScalarRole> for T {}

// With one impl for all primitives, the magnitude of a literal such as `1.0` is known to have its type.
#[diagnostic::do_not_recommend]
impl<T: Number> BuiltinScalar for T {
    type Magnitude = T;
    type Mean = T::MeanReducer;
    type MeanFallback = RescaledMean;
    type Product = Numeric<T, Product>;
    type ProductFallback = OverflowCheckedProduct;

    #[inline(always)]
    fn magnitude_of(element: T) -> T {
        super::elementwise::compute_magnitude(element)
    }
}

#[diagnostic::do_not_recommend]
impl<T: Float> FloatOrComplex for T {
    type Wide = T;
    type Norm = Numeric<T, Squares>;

    #[inline(always)]
    fn invert_element(element: T) -> T {
        element.recip()
    }

    #[inline(always)]
    fn raise_element<const IS_SMALL: bool>(element: T, exponent: i32) -> T {
        if const { IS_SMALL } {
            T::from_elementary_real(raise_to_small_power(element.to_elementary_real(), exponent))
        } else {
            raise_to_power(element, exponent)
        }
    }

    #[inline(always)]
    fn finish_norms<A: ReduceAxes, R: Shape, M: Layout>(
        reduction: &Reduction<impl Terms<Elem = T>, A>,
        squares: &mut TensorBase<T, R, M, impl StorageMut<T>>,
    ) -> Result<(), Error> {
        squares.map_inplace(|square| *square = square.sqrt());
        reduction.apply_fallback(RescaledNorm, squares)
    }
}

#[cfg(feature = "num-complex")]
mod complex {
    use num_complex::Complex;

    use super::{BuiltinScalar, BuiltinScalarRole, Float, FloatOrComplex, Product, Sealed};
    use crate::element::{cast, division::divide, power::raise_complex_to_power};
    use crate::engine::reduce::fallback::NoFallback;
    use crate::engine::reduce::{Average, ComplexNumeric, Parts, RescaledComplexMean, WideNorm};

    impl<T: Float> Sealed<BuiltinScalarRole> for Complex<T> {}

    #[diagnostic::do_not_recommend]
    impl<T: Float> BuiltinScalar for Complex<T> {
        type Magnitude = T;
        type Mean = ComplexNumeric<T, Average>;
        type MeanFallback = RescaledComplexMean;
        type Product = ComplexNumeric<T, Product>;
        type ProductFallback = NoFallback;

        #[inline(always)]
        fn magnitude_of(element: Self) -> T {
            element.re.hypot(element.im)
        }
    }

    #[diagnostic::do_not_recommend]
    impl<T: Float> FloatOrComplex for Complex<T> {
        type Wide = T;
        type Norm = WideNorm<Self, T, Parts>;

        #[inline(always)]
        fn invert_element(element: Self) -> Self {
            divide(Self::new(T::ONE, T::ZERO), element)
        }

        #[inline(always)]
        fn raise_element<const IS_SMALL: bool>(element: Self, exponent: i32) -> Self {
            let base = Complex::new(cast(element.re), cast(element.im));
            let power = raise_complex_to_power(base, exponent);
            Self::new(cast(power.re), cast(power.im))
        }
    }
}

#[cfg(feature = "half")]
mod halves {
    use super::{BuiltinScalar, BuiltinScalarRole, FloatOrComplex, Numeric, Product, Sealed};
    use crate::element::cast;
    use crate::engine::reduce::fallback::NoFallback;
    use crate::engine::reduce::{Average, Converted, WideNorm, Widening};

    /// A `bf16` has the range of an `f32`, so only an `f64` holds every partial result.
    type ReduceInF64<T, O> = Converted<T, Widening, Numeric<f64, O>, T>;

    macro_rules! halves {
        ($($half:ty),+) => {$(
            impl Sealed<BuiltinScalarRole> for $half {}

            #[diagnostic::do_not_recommend]
            impl BuiltinScalar for $half {
                type Magnitude = Self;
                type Mean = ReduceInF64<Self, Average>;
                type MeanFallback = NoFallback;
                type Product = ReduceInF64<Self, Product>;
                type ProductFallback = NoFallback;

                #[inline(always)]
                fn magnitude_of(element: Self) -> Self {
                    num_traits::Float::abs(element)
                }
            }

            #[diagnostic::do_not_recommend]
            impl FloatOrComplex for $half {
                type Wide = f32;
                type Norm = WideNorm<Self, Self, Widening>;

                #[inline(always)]
                fn invert_element(element: Self) -> Self {
                    cast(f32::invert_element(cast(element)))
                }

                #[inline(always)]
                fn raise_element<const IS_SMALL: bool>(element: Self, exponent: i32) -> Self {
                    cast(f32::raise_element::<IS_SMALL>(cast(element), exponent))
                }
            }
        )+};
    }
    halves!(half::f16, half::bf16);
}
