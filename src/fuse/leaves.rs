//! Distinguishes tensors from scalars by the order of method resolution: first an inherent
//! one whose bounds hold, then a trait's, then a trait's for a reference.

use core::marker::PhantomData;

use super::formula::Formula;
use super::scalar::Scalar;
use crate::error::Error;
use crate::exec::formula::Read;
use crate::marker::{Auto, Layout, Placement};
use crate::shape::Shape;
use crate::storage::{Borrowed, Storage, TensorBase, View};

/// A tensor or a view, behind any number of references.
pub trait TensorLike {
    type Tensor;
    /// The placement that it requests on the right of an operator.
    type OperandPlacement: Placement;

    fn as_tensor(&self) -> &Self::Tensor;
}

impl<T, S: Shape, L: Layout, D: Storage<T>> TensorLike for TensorBase<T, S, L, D> {
    type Tensor = Self;
    type OperandPlacement = D::OperandPlacement;

    #[inline(always)]
    fn as_tensor(&self) -> &Self {
        self
    }
}

macro_rules! impl_for_references {
    ($($reference:ty),+) => {$(
        impl<X: TensorLike> TensorLike for $reference {
            type Tensor = X::Tensor;
            type OperandPlacement = Auto;

            #[inline(always)]
            fn as_tensor(&self) -> &X::Tensor {
                X::as_tensor(self)
            }
        }
    )+};
}
impl_for_references!(&X, &mut X);

/// An operand of any type. `Leaf(&operand).classify().make_operand()` is a `Formula` or a `Scalar`.
pub struct Leaf<'a, X>(pub &'a X);

pub struct TensorLeaf<'a, X, Q>(&'a X, PhantomData<Q>);
/// The view of an `impl AsView`, which lives as a temporary for the formula to borrow.
pub struct ViewLeaf<'a, T, S: Shape, L: Layout>(View<'a, T, S, L>);
pub struct ScalarLeaf<'a, X>(&'a X);

/// The formula that reads a `TensorBase<T, S, L, D>`.
type ReadFormula<'a, T, S, L, D, Q> = Formula<
    T,
    Read<'a, T, S, L, D>,
    S,
    <D as Storage<T>>::ResultOrder<L>,
    <D as Storage<T>>::Placement,
    Q,
>;

impl<'a, X: TensorLike> Leaf<'a, X> {
    #[inline(always)]
    pub fn classify(self) -> TensorLeaf<'a, X::Tensor, X::OperandPlacement> {
        TensorLeaf(self.0.as_tensor(), PhantomData)
    }
}

impl<'a, T, S: Shape, L: Layout, D: Storage<T>, Q> TensorLeaf<'a, TensorBase<T, S, L, D>, Q> {
    #[inline(always)]
    pub fn make_operand(self) -> ReadFormula<'a, T, S, L, D, Q> {
        Formula::new(Read(self.0))
    }
}

impl<'a, T, S: Shape, L: Layout> ViewLeaf<'a, T, S, L> {
    #[inline(always)]
    pub fn make_operand(&self) -> ReadFormula<'_, T, S, L, Borrowed<'a, T>, Auto> {
        Formula::new(Read(&self.0))
    }
}

impl<X> ScalarLeaf<'_, X> {
    #[inline(always)]
    pub fn make_operand(self) -> Scalar<X>
    where
        X: Clone,
    {
        Scalar(self.0.clone())
    }
}

/// The return value of a method of either a formula or a scalar.
pub struct MethodOutput<X>(pub X);

/// The result of reducing a formula to one value.
pub struct ReductionResult<X>(pub(crate) Result<X, Error>);

impl<T, K, S, O, P, Q> MethodOutput<Formula<T, K, S, O, P, Q>> {
    #[inline(always)]
    pub fn make_operand(self) -> Formula<T, K, S, O, P, Q> {
        self.0
    }
}

impl<X> MethodOutput<ReductionResult<X>> {
    #[inline(always)]
    pub fn into_result(self) -> Result<X, Error> {
        self.0.0
    }
}

/// The methods that are found if no inherent one applies.
pub mod fallbacks {
    use super::{Error, Layout, Leaf, MethodOutput, Scalar, ScalarLeaf, Shape, ViewLeaf};
    use crate::tensor::AsView;

    pub trait ViewFallback<'a, T, S: Shape> {
        type Layout: Layout;
        fn classify(self) -> ViewLeaf<'a, T, S, Self::Layout>;
    }

    impl<'a, T, S: Shape, X: AsView<T, S>> ViewFallback<'a, T, S> for Leaf<'a, X> {
        type Layout = X::Layout;
        #[inline(always)]
        fn classify(self) -> ViewLeaf<'a, T, S, X::Layout> {
            ViewLeaf(self.0.view())
        }
    }

    pub trait ScalarFallback<'a, X> {
        fn classify(self) -> ScalarLeaf<'a, X>;
    }

    impl<'a, X> ScalarFallback<'a, X> for &Leaf<'a, X> {
        #[inline(always)]
        fn classify(self) -> ScalarLeaf<'a, X> {
            ScalarLeaf(self.0)
        }
    }

    pub trait MethodOutputFallback<X> {
        fn make_operand(self) -> Scalar<X>;
        fn into_result(self) -> Result<X, Error>;
    }

    impl<X> MethodOutputFallback<X> for MethodOutput<X> {
        #[inline(always)]
        fn make_operand(self) -> Scalar<X> {
            Scalar(self.0)
        }
        #[inline(always)]
        fn into_result(self) -> Result<X, Error> {
            Ok(self.0)
        }
    }
}
