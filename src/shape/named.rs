//! An extent with a name, and how it combines with other extents.

use core::fmt;
use core::marker::PhantomData;

use super::extent::{
    AssignDim, BroadcastDim, Dim, Dyn, ExtentArg, Fixed, MatchDim, StaticDim, Unit,
};
use super::name::{AxisName, Name};
use crate::sealed::Sealed;

/// The extent `D` on an axis with the name `N`. [`shape!`](crate::shape!) writes it for `N: D`.
///
/// The name has no memory or runtime cost. Axes with different names do not broadcast, assign, join or
/// contract, and an unnamed axis is compatible with any name.
///
/// ```
/// use rankwise::prelude::*;
///
/// axis_names!(Time, Width);
///
/// fn total<L: Dim>(x: &Tensor<i32, (Named<Time, L>, Named<Width, Const<2>>)>) -> Tensor<i32, shape![Width: 2]> {
///     x.sum_axis(Axis::of(Time))
/// }
/// let x: Tensor<i32, shape![Time: 3, Width: 2]> = tensor![[1, 2], [3, 4], [5, 6]].into_shape();
/// assert_eq!(total(&x), tensor![9, 12]);
/// ```
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Named<N, D>(PhantomData<fn(N) -> N>, D);

impl<N: AxisName, D: Dim> Named<N, D> {
    /// A size with a name, for an operation that makes a new axis, such as
    /// [`split_axis`](crate::Transform::split_axis).
    #[inline(always)]
    pub fn new(_name: N, size: impl ExtentArg<Extent = D>) -> Self {
        Self::from_size(size.to_size())
    }
}

impl<N: AxisName, D: fmt::Debug> fmt::Debug for Named<N, D> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}: {:?}", N::NAME, self.1)
    }
}

impl<N, D> Sealed for Named<N, D> {}
#[diagnostic::do_not_recommend]
impl<N: AxisName, D: StaticDim> StaticDim for Named<N, D> {}
impl<N: AxisName, D: Dim> Dim for Named<N, D> {
    const SIZE: Option<usize> = D::SIZE;
    const NAME: Option<Name> = Some(Name::of::<N>());
    type Runtime = D::Runtime;
    type Literal = Named<N, D::Literal>;
    type UnlessDyn<E: Dim> = D::UnlessDyn<E>;
    type Array<T> = D::Array<T>;
    type NameId = N::Id;
    type Unnamed = D;
    type Resized<E: Dim> = Named<N, E::Unnamed>;

    #[inline(always)]
    fn size(self) -> usize {
        self.1.size()
    }
    #[inline(always)]
    fn from_size(size: usize) -> Self {
        Self(PhantomData, D::from_size(size))
    }
}

/// Each line is `[parameters] left: Rule<right> => result`.
macro_rules! impl_named_rules {
    ($([$($generics:tt)*] $left:ty: $rule:ident<$right:ty> $(=> $output:ty)?;)+) => {$(
        #[diagnostic::do_not_recommend]
        impl<N: AxisName, $($generics)*> $rule<$right> for $left {
            $(type Output = $output;)?
        }
    )+};
}
impl_named_rules! {
    [D: BroadcastDim<E>, E] Named<N, D>: BroadcastDim<Named<N, E>> => Named<N, D::Output>;
    [D: BroadcastDim<F>, F: Fixed] Named<N, D>: BroadcastDim<F> => Named<N, D::Output>;
    [F: Fixed + BroadcastDim<D>, D] F: BroadcastDim<Named<N, D>> => Named<N, <F as BroadcastDim<D>>::Output>;
    [D: Dim] Named<N, D>: BroadcastDim<Unit> => Self;
    // The supertraits of `Dim` require an unnamed `Dyn` as this result, so the name is dropped.
    [D] Named<N, D>: BroadcastDim<Dyn> => Dyn;

    [D: AssignDim<E>, E] Named<N, D>: AssignDim<Named<N, E>>;
    [D: AssignDim<F>, F: Fixed] Named<N, D>: AssignDim<F>;
    [F: Fixed + AssignDim<D>, D] F: AssignDim<Named<N, D>>;
    [D] Named<N, D>: AssignDim<Unit>;
    [D] Named<N, D>: AssignDim<Dyn>;

    [D: MatchDim<E>, E] Named<N, D>: MatchDim<Named<N, E>> => Named<N, D::Output>;
    [D: MatchDim<F>, F: Fixed] Named<N, D>: MatchDim<F> => Named<N, D::Output>;
    [F: Fixed + MatchDim<D>, D] F: MatchDim<Named<N, D>> => Named<N, <F as MatchDim<D>>::Output>;
    [D: MatchDim<Unit>] Named<N, D>: MatchDim<Unit> => Named<N, D::Output>;
    [D: MatchDim<Unit>] Unit: MatchDim<Named<N, D>> => Named<N, D::Output>;
    [D: Dim] Named<N, D>: MatchDim<Dyn> => Self;
}

#[diagnostic::do_not_recommend]
impl<N, D> AssignDim<Named<N, D>> for Unit where Self: AssignDim<D> {}
