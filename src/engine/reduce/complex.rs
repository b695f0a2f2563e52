//! Sums, means and products of complex numbers.

use core::marker::PhantomData;

use num_complex::Complex;

use super::converted::Conversion;
use super::fallback::Fallback;
use super::fallback::RescaledMean;
use super::operations::Operation;
use super::reducers::{Compensated, Numeric, Reducer, reduce_in_lanes};
use super::tuning::{CHAIN_LEN, SCALAR_LANES};
use crate::element::formats::Pair;
use crate::element::{Cast, Primitive, cast};
use crate::simd::InstructionSet;

/// The operation `O` if it adds, applied to the real and imaginary parts separately. Otherwise it is the complex product.
#[derive(Clone, Copy, Default)]
pub struct ComplexNumeric<T, O>(PhantomData<(T, O)>);

impl<T: Primitive, O: Operation> Reducer for ComplexNumeric<T, O> {
    type Input = Complex<T>;
    type Output = Complex<T>;
    type Center = ();
    type Partial = Complex<T>;
    type Total = [Compensated<T>; 2];

    #[inline(always)]
    fn read_center(_: impl FnOnce() -> Complex<T>) {}

    #[inline(always)]
    fn empty_partial(_: usize) -> Complex<T> {
        Complex::new(O::identity(), T::ZERO)
    }

    #[inline(always)]
    fn term(element: Complex<T>, (): (), _: usize) -> Complex<T> {
        element
    }

    #[inline(always)]
    fn merge(earlier: Complex<T>, later: Complex<T>) -> Complex<T> {
        if O::ADDS {
            earlier + later
        } else {
            earlier * later
        }
    }

    #[inline(always)]
    fn empty_total() -> Self::Total {
        [Numeric::<T, O>::empty_total(), [T::ZERO; 2].into()]
    }

    #[inline(always)]
    fn accumulate([re, im]: Self::Total, partial: Complex<T>) -> Self::Total {
        if O::ADDS {
            let accumulate = Numeric::<T, O>::accumulate;
            return [accumulate(re, partial.re), accumulate(im, partial.im)];
        }
        let product = Complex::new(re.value, im.value) * partial;
        [[product.re, T::ZERO].into(), [product.im, T::ZERO].into()]
    }

    #[inline(always)]
    fn finish(&self, [re, im]: Self::Total, count: usize) -> Complex<T> {
        self.finish_partial(Complex::new(re.value, im.value), count)
    }

    #[inline(always)]
    fn finish_partial(&self, partial: Complex<T>, count: usize) -> Complex<T> {
        let part = Numeric::<T, O>::default();
        Complex::new(
            part.finish_partial(partial.re, count),
            part.finish_partial(partial.im, count),
        )
    }

    #[inline(always)]
    unsafe fn reduce_from_fn<I: InstructionSet>(
        len: usize,
        mut element: impl FnMut(usize) -> Complex<T>,
        (): (),
        _: usize,
    ) -> Complex<T> {
        // Short chains bound the rounding error as the lanes of `reduce_slice` do.
        let mut partial = Self::empty_partial(0);
        for start in (0..len).step_by(CHAIN_LEN) {
            let terms = (start..len.min(start + CHAIN_LEN)).map(&mut element);
            partial = Self::merge(partial, terms.fold(Self::empty_partial(0), Self::merge));
        }
        partial
    }

    #[inline(always)]
    fn max_block_len<I: InstructionSet>() -> usize {
        CHAIN_LEN * SCALAR_LANES
    }

    #[inline(always)]
    unsafe fn reduce_slice<I: InstructionSet>(
        run: &[Complex<T>],
        (): (),
        _: (usize, usize),
    ) -> Complex<T> {
        reduce_in_lanes::<Self>(run, ())
    }
}

/// [`RescaledMean`], applied to the real and imaginary parts separately.
#[derive(Clone, Copy, Default)]
pub struct RescaledComplexMean;

impl<T: Primitive> Fallback<Complex<T>> for RescaledComplexMean {
    const IS_NEEDED: bool = true;

    #[inline(always)]
    fn needs_fallback(self, mean: Complex<T>, first: Complex<T>) -> bool {
        RescaledMean.needs_fallback(mean.re, first.re)
            | RescaledMean.needs_fallback(mean.im, first.im)
    }

    fn recompute(
        self,
        mean: Complex<T>,
        terms: impl Iterator<Item = Complex<T>> + Clone,
        count: usize,
    ) -> Option<Complex<T>> {
        Some(Complex::new(
            RescaledMean.recompute(mean.re, terms.clone().map(|term| term.re), count)?,
            RescaledMean.recompute(mean.im, terms.map(|term| term.im), count)?,
        ))
    }
}

/// A complex number's parts, as `f64`s.
#[derive(Clone, Copy, Default)]
pub struct Parts;

impl<T: Cast> Conversion<Complex<T>, Pair<f64>> for Parts {
    #[inline(always)]
    fn convert(element: Complex<T>) -> Pair<f64> {
        Pair(cast(element.re), cast(element.im))
    }
}
