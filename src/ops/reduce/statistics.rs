//! Reductions as one pass of the engine, followed by optional post-processing of its result.

use core::marker::PhantomData;

use crate::engine::reduce::fallback::RescaledVariance;
use crate::engine::reduce::{
    Converted, Deviations, Fallback, Largest, LogSumExp, LpNormFallback, Numeric, Peak, Reducer,
};
use crate::error::Error;
use crate::exec::reduce::{Reduction, Terms};
use crate::marker::{Auto, Layout, Placement, RowMajor};
use crate::ops::element_traits::Absolute;
use crate::ops::{BuiltinScalar, Float, FloatOrComplex};
use crate::shape::reduce::AllAxes;
use crate::shape::{ReduceAxes, Shape};
use crate::storage::{BuildResult, Owned, StorageMut, TensorBase};

pub(crate) trait Statistic: Sized {
    type Input;
    type Output;
    type FirstPass: Reducer<Input = Self::Input, Output = Self::Output> + Default;

    const NEEDS_ELEMENTS: bool = Self::FirstPass::NEEDS_ELEMENTS;

    /// Turns the result of the first pass into the final result.
    #[inline(always)]
    fn refine<A: ReduceAxes, R: Shape, M: Layout>(
        self,
        _reduction: &Reduction<impl Terms<Elem = Self::Input>, A>,
        _result: &mut TensorBase<Self::Output, R, M, impl StorageMut<Self::Output>>,
    ) -> Result<(), Error> {
        Ok(())
    }

    #[inline(always)]
    fn of_all(self, source: impl Terms<Elem = Self::Input>) -> Result<Self::Output, Error> {
        Ok(self.along::<_, (), Auto>(source, &AllAxes)?.into_array())
    }

    #[inline(always)]
    fn along<A: ReduceAxes, R: Shape, P: Placement>(
        self,
        source: impl Terms<Elem = Self::Input>,
        axes: &A,
    ) -> BuildResult<Self::Output, R, P> {
        let reduction = Reduction::new(source, axes)?;
        if const { TensorBase::<Self::Output, R, RowMajor, Owned<_, R, P>>::LARGE } {
            // Unoptimized, `?` would leave four more copies on the stack.
            let mut outcome = reduction.build(Self::FirstPass::default());
            if let Ok(result) = &mut outcome {
                self.refine(&reduction, result)?;
            }
            return outcome;
        }
        let mut result = reduction.build(Self::FirstPass::default())?;
        self.refine(&reduction, &mut result)?;
        Ok(result)
    }

    #[inline(always)]
    fn along_into<A: ReduceAxes, R: Shape, M: Layout>(
        self,
        source: impl Terms<Elem = Self::Input>,
        axes: &A,
        destination: &mut TensorBase<Self::Output, R, M, impl StorageMut<Self::Output>>,
    ) -> Result<(), Error> {
        let reduction = Reduction::new(source, axes)?;
        reduction.write(Self::FirstPass::default(), destination)?;
        self.refine(&reduction, destination)
    }
}

/// A statistic that takes one pass of the reducer `X`.
pub(crate) struct OnePass<X>(PhantomData<X>);

impl<X> OnePass<X> {
    #[inline(always)]
    pub(crate) fn new() -> Self {
        Self(PhantomData)
    }
}

impl<X: Reducer + Default> Statistic for OnePass<X> {
    type Input = X::Input;
    type Output = X::Output;
    type FirstPass = X;
}

/// One pass of the reducer `X`, followed by the fallback `P`.
pub(crate) struct Revised<X, P>(PhantomData<(X, P)>);

impl<X, P> Revised<X, P> {
    #[inline(always)]
    pub(crate) fn new() -> Self {
        Self(PhantomData)
    }
}

impl<T: Copy, X, P> Statistic for Revised<X, P>
where
    X: Reducer<Input = T, Output = T> + Default,
    P: Fallback<T> + Default,
{
    type Input = T;
    type Output = T;
    type FirstPass = X;

    #[inline(always)]
    fn refine<A: ReduceAxes, R: Shape, M: Layout>(
        self,
        reduction: &Reduction<impl Terms<Elem = T>, A>,
        results: &mut TensorBase<T, R, M, impl StorageMut<T>>,
    ) -> Result<(), Error> {
        reduction.apply_fallback(P::default(), results)
    }
}

/// The variance, or with `ROOT` the standard deviation. A second pass measures distances from the
/// mean, so a large mean costs no accuracy.
pub(crate) struct Variance<T, const ROOT: bool> {
    ddof: usize,
    element: PhantomData<T>,
}

impl<T, const ROOT: bool> Variance<T, ROOT> {
    #[inline(always)]
    pub(crate) fn new(ddof: usize) -> Self {
        Self {
            ddof,
            element: PhantomData,
        }
    }
}

impl<T: Float, const ROOT: bool> Statistic for Variance<T, ROOT> {
    type Input = T;
    type Output = T;
    type FirstPass = T::MeanReducer;

    #[inline(always)]
    fn refine<A: ReduceAxes, R: Shape, M: Layout>(
        self,
        reduction: &Reduction<impl Terms<Elem = T>, A>,
        means: &mut TensorBase<T, R, M, impl StorageMut<T>>,
    ) -> Result<(), Error> {
        reduction.write(Numeric::<T, Deviations>::with_ddof(self.ddof), means)?;
        if const { ROOT } {
            sqrt_in_place(means);
        }
        reduction.apply_fallback(RescaledVariance::<ROOT> { ddof: self.ddof }, means)
    }
}

/// The Euclidean norm.
pub(crate) struct Norm<T>(PhantomData<T>);

impl<T> Norm<T> {
    #[inline(always)]
    pub(crate) fn new() -> Self {
        Self(PhantomData)
    }
}

impl<T: FloatOrComplex> Statistic for Norm<T> {
    type Input = T;
    type Output = T::Magnitude;
    type FirstPass = T::Norm;

    #[inline(always)]
    fn refine<A: ReduceAxes, R: Shape, M: Layout>(
        self,
        reduction: &Reduction<impl Terms<Elem = T>, A>,
        results: &mut TensorBase<T::Magnitude, R, M, impl StorageMut<T::Magnitude>>,
    ) -> Result<(), Error> {
        T::finish_norms(reduction, results)
    }
}

/// The operation `O` on the elements' absolute values.
pub(crate) type OfMagnitudes<T, O> = Converted<
    T,
    Absolute,
    Numeric<<T as FloatOrComplex>::Wide, O>,
    <T as BuiltinScalar>::Magnitude,
>;

/// The vector norm of any order.
pub(crate) struct NormOfOrder<T>(T);

impl<T> NormOfOrder<T> {
    #[inline(always)]
    pub(crate) fn new(order: T) -> Self {
        Self(order)
    }
}

impl<T: Float> Statistic for NormOfOrder<T> {
    type Input = T;
    type Output = T;
    type FirstPass = OfMagnitudes<T, Largest>;

    #[inline(always)]
    fn refine<A: ReduceAxes, R: Shape, M: Layout>(
        self,
        reduction: &Reduction<impl Terms<Elem = T>, A>,
        largest: &mut TensorBase<T, R, M, impl StorageMut<T>>,
    ) -> Result<(), Error> {
        reduction.apply_fallback(LpNormFallback(self.0), largest)
    }
}

/// The logarithm of a sum of exponentials, which are taken relative to the greatest.
pub(crate) struct SoftMaximum<T>(PhantomData<T>);

impl<T> SoftMaximum<T> {
    #[inline(always)]
    pub(crate) fn new() -> Self {
        Self(PhantomData)
    }
}

impl<T: Float> Statistic for SoftMaximum<T> {
    type Input = T;
    type Output = T;
    type FirstPass = Numeric<T, Peak>;

    #[inline(always)]
    fn refine<A: ReduceAxes, R: Shape, M: Layout>(
        self,
        reduction: &Reduction<impl Terms<Elem = T>, A>,
        peaks: &mut TensorBase<T, R, M, impl StorageMut<T>>,
    ) -> Result<(), Error> {
        reduction.write(LogSumExp::default(), peaks)
    }
}

#[inline(always)]
fn sqrt_in_place<T: Float, R: Shape, M: Layout>(
    squares: &mut TensorBase<T, R, M, impl StorageMut<T>>,
) {
    squares.map_inplace(|square| *square = square.sqrt());
}
