//! Sliding windows as view transforms.

use core::marker::PhantomData;

use super::Sliding;
use crate::layout::remap::Step;
use crate::layout::rule::Rule;
use crate::marker::{Flag, Layout, No};
use crate::shape::{AxisArg, Dim, ExtentArg, Shape, known_axis};

/// Slides a window of the static shape `W` over the last axes.
pub struct SlideLast<W>(pub(crate) W);

impl<S: Shape, W: Shape> Step<S> for SlideLast<W> {
    const RULE: Rule<'static> = Rule::Slide(Sliding {
        first_axis: None,
        sizes: W::KNOWN,
        step: 1,
    });
    type Runtime = No;
    type Layout<L: Layout, Derived: Layout> = Derived;
}

/// Slides a window of the size `N` along the axis `A`, in steps of `K`.
pub struct SlideAlong<A, N, K>(A, [usize; 1], K, PhantomData<N>);

impl<A, N: ExtentArg, K> SlideAlong<A, N, K> {
    #[inline(always)]
    pub(crate) fn new(axis: A, size: N, step: K) -> Self {
        Self(axis, [size.to_size()], step, PhantomData)
    }
}

impl<S: Shape, A: AxisArg, N: ExtentArg, K: ExtentArg> Step<S> for SlideAlong<A, N, K> {
    const RULE: Rule<'static> = Rule::Slide(Sliding {
        first_axis: Some(known_axis::<S, A>()),
        sizes: &[N::Extent::KNOWN],
        step: K::Extent::KNOWN,
    });
    type Runtime = <A::Runtime as Flag>::Or<<K::Extent as Dim>::Runtime>;
    type Layout<L: Layout, Derived: Layout> = Derived;

    #[inline(always)]
    fn rule(&self, shape: &S) -> Rule<'_> {
        Rule::Slide(Sliding {
            first_axis: Some(self.0.position_in(shape)),
            sizes: &self.1,
            step: self.2.to_size(),
        })
    }
}
