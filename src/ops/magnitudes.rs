//! Absolute values and Euclidean norms of the elements that are not primitive numbers.

use rankwise_macros::with_try_variant;

use super::element_traits::{BuiltinScalar, FloatOrComplex};
use super::map::MapOutput;
use super::reduce::ReduceOutput;
use super::reduce::statistics::{Norm, Statistic};
use crate::error::{Error, or_panic, require, require_early};
use crate::exec::reduce::{check_axes, check_axes_into};
use crate::marker::Layout;
use crate::shape::{Reduce, ReduceAxes, Shape};
use crate::storage::{PlacementOf, Storage, TensorArg, TensorBase, fits_inline};
use crate::tensor::AsViewMut;

type Magnitude<X> = <<X as TensorArg>::Elem as BuiltinScalar>::Magnitude;
type NormOutput<X, A> = ReduceOutput<
    Magnitude<X>,
    <X as TensorArg>::Elem,
    <X as TensorArg>::Shape,
    <X as TensorArg>::Storage,
    A,
>;

/// `abs` and `norm` for complex and 16-bit elements. Those of complex elements are real.
///
/// A tensor of primitive numbers has methods of the same names, whose results have its element type, so
/// that `let n: f32 = x.cast().norm()` can infer it. The trait is in the prelude, and is sealed.
///
/// ```
/// # #[cfg(feature = "num-complex")] {
/// use rankwise::{Complex, prelude::*};
///
/// let z = tensor![Complex::new(3.0, 4.0), Complex::new(0.0, 12.0)];
/// assert_eq!((z.abs(), z.norm()), (tensor![5.0, 12.0], 13.0));
/// # }
/// ```
pub trait Magnitudes: TensorArg {
    /// As [`TensorBase::abs`].
    #[inline]
    #[track_caller]
    fn abs(
        &self,
    ) -> MapOutput<Magnitude<Self>, Self::Elem, Self::Shape, Self::Layout, Self::Storage>
    where
        Self::Elem: BuiltinScalar,
    {
        const { require(check_size::<Self, Self::Shape>()) };
        self.tensor().map_impl(|&x| BuiltinScalar::magnitude_of(x))
    }

    /// As [`TensorBase::norm`].
    #[inline]
    #[track_caller]
    #[must_use]
    fn norm(&self) -> Magnitude<Self>
    where
        Self::Elem: FloatOrComplex,
    {
        or_panic(Norm::new().of_all(self.tensor()))
    }

    /// As [`TensorBase::norm_axis`].
    #[with_try_variant]
    #[inline]
    #[track_caller]
    fn norm_axis<A: ReduceAxes>(&self, axes: A) -> NormOutput<Self, A>
    where
        Self::Elem: FloatOrComplex,
        Self::Shape: Reduce<A>,
    {
        const { require_early(check_axes::<Self::Shape, A>(false)) };
        const { require(check_size::<Self, <Self::Shape as Reduce<A>>::Output>()) };
        or_panic(Norm::new().along(self.tensor(), &axes))
    }

    /// As [`TensorBase::norm_axis_into`].
    #[with_try_variant]
    #[inline]
    #[track_caller]
    fn norm_axis_into<A: ReduceAxes, R: Shape>(
        &self,
        axes: A,
        mut destination: impl AsViewMut<Magnitude<Self>, R>,
    ) where
        Self::Elem: FloatOrComplex,
    {
        const { require_early(check_axes_into::<Self::Shape, A, R>(false)) };
        or_panic(Norm::new().along_into(self.tensor(), &axes, &mut destination.view_mut()));
    }
}

impl<T, S: Shape, L: Layout, D: Storage<T>> Magnitudes for TensorBase<T, S, L, D> {}

/// Checks that a result of shape `R` with the magnitudes of `X` is on the heap or fits inline.
const fn check_size<X: TensorArg<Elem: BuiltinScalar> + ?Sized, R: Shape>() -> Result<(), Error> {
    fits_inline::<Magnitude<X>, R, PlacementOf<X>>()
}
