//! A fused expression as the input of a reduction.

use core::cell::RefCell;
use core::marker::PhantomData;

use super::evaluate::{Schedule, checked_shape};
use super::pointers::{ElementPointers, Output, make_operands, make_reader};
use super::term::HasOperandCount;
use crate::engine::nest::make_domain;
use crate::engine::reduce::{self, Fallback, ReducedAxes, Reducer};
use crate::error::Error;
use crate::exec::reduce::{
    Terms, broadcast_strides, compute_static_output_strides, resolve_static_axes,
};
use crate::layout::Mapping;
use crate::limits::MAX_STATIC_RANK;
use crate::marker::Layout;
use crate::shape::checks::element_count;
use crate::shape::reduce::AxisSet;
use crate::shape::{ReduceAxes, Shape};

/// The elements of a term, at each index of a shape. They are computed again for each pass.
// Invariant: every tensor of the term broadcasts to the shape, whose element count does not overflow,
// and the term does not read a destination.
pub(crate) struct ComputedTerms<K, S, Z, const N: usize> {
    term: RefCell<K>,
    shape: S,
    schedule: PhantomData<Z>,
}

impl<K: HasOperandCount<N>, S: Shape, Z: Schedule<K>, const N: usize> ComputedTerms<K, S, Z, N> {
    #[inline(always)]
    pub(crate) fn new(term: K) -> Result<Self, Error> {
        let shape = checked_shape(&term)?;
        element_count::<(), S>(&shape)?;
        Ok(Self {
            term: RefCell::new(term),
            shape,
            schedule: PhantomData,
        })
    }
}

impl<K: HasOperandCount<N>, S: Shape, Z: Schedule<K>, const N: usize> Terms
    for ComputedTerms<K, S, Z, N>
{
    type Elem = K::Elem;
    type Shape = S;

    #[inline(always)]
    fn joint_shape(&self) -> &S {
        &self.shape
    }

    #[inline(always)]
    unsafe fn reduce<X: Reducer<Input = K::Elem>, A: ReduceAxes, R: Shape, M: Layout>(
        &self,
        axes: AxisSet,
        reducer: X,
        output: *mut X::Output,
        mapping: &Mapping<R, M>,
    ) {
        let term = &mut *self.term.borrow_mut();
        let broadcast_output = BroadcastOutput::<S, A, R, M> {
            mapping,
            axes,
            types: PhantomData,
        };
        let domain = make_domain(&self.shape, make_operands(broadcast_output, term));
        // SAFETY: every tensor broadcasts to the shape, and the output has the extents that the axes leave.
        unsafe { Z::reduce(&domain, broadcast_output, reducer, output, term) }
    }

    #[inline(always)]
    unsafe fn apply_fallback<P: Fallback<K::Elem>, A: ReduceAxes, R: Shape, M: Layout>(
        &self,
        axes: AxisSet,
        fallback: P,
        output: *mut K::Elem,
        mapping: &Mapping<R, M>,
    ) -> Result<(), Error>
    where
        K::Elem: Copy,
    {
        let term = &mut *self.term.borrow_mut();
        let broadcast_output = BroadcastOutput::<S, A, R, M> {
            mapping,
            axes,
            types: PhantomData,
        };
        let domain = make_domain(&self.shape, make_operands(broadcast_output, term));
        let first = ElementPointers::origin(output.cast(), term);
        // SAFETY: every tensor broadcasts to the shape, and the initialized output has the extents that the axes leave.
        unsafe {
            reduce::apply_fallback_computed(
                &domain,
                broadcast_output,
                fallback,
                first,
                output,
                &mut make_reader(term),
            )
        }
    }
}

/// The result of a reduction of the shape `S`, which has stride 0 on the axes `A`.
struct BroadcastOutput<'a, S, A, R: Shape, M: Layout> {
    mapping: &'a Mapping<R, M>,
    axes: AxisSet,
    types: PhantomData<(S, A)>,
}

impl<S, A, R: Shape, M: Layout> Copy for BroadcastOutput<'_, S, A, R, M> {}
impl<S, A, R: Shape, M: Layout> Clone for BroadcastOutput<'_, S, A, R, M> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<S: Shape, A: ReduceAxes, R: Shape, M: Layout> Output<S> for BroadcastOutput<'_, S, A, R, M> {
    const STRIDES: [isize; MAX_STATIC_RANK] = compute_static_output_strides::<S, A, R, M>(false);

    #[inline(always)]
    fn broadcast_strides_into(&self, strides: &mut S::Strides) {
        self.mapping.with_axes(|_, result_strides| {
            broadcast_strides(
                result_strides,
                self.axes,
                A::KEEP_DIMS,
                false,
                strides.as_mut(),
            )
        });
    }

    #[inline(always)]
    fn is_contiguous(&self) -> bool {
        false
    }
}

impl<S: Shape, A: ReduceAxes, R: Shape, M: Layout> ReducedAxes for BroadcastOutput<'_, S, A, R, M> {
    const KNOWN: Option<AxisSet> = resolve_static_axes::<S, A>();

    #[inline(always)]
    fn reduced(self) -> AxisSet {
        self.axes
    }
}
