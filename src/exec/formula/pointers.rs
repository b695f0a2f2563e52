//! Adapts an output and the tensors of a term to the engine's operand traits.

use core::marker::PhantomData;
use core::ptr;

use super::tensors::TensorList;
use super::term::{EvalContext, HasOperandCount, Kind, Term};
use crate::engine::Pointers;
use crate::engine::nest::{
    KnownStrides, Mappings, broadcast_layout_strides, broadcast_strides_into,
    default_broadcast_operands,
};
use crate::layout::Mapping;
use crate::limits::MAX_STATIC_RANK;
use crate::marker::{Layout, Order};
use crate::shape::Shape;

pub(super) type TensorsOf<K> = <K as Term>::Tensors<()>;

/// Pointers to one element of the output and to one element of each tensor of the term `K`.
pub(super) struct ElementPointers<U, K: Term> {
    pub output: *mut U,
    inputs: <TensorsOf<K> as TensorList>::Pointers,
}

impl<U, K: Term> Copy for ElementPointers<U, K> {}
impl<U, K: Term> Clone for ElementPointers<U, K> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<U, K: Term> ElementPointers<U, K> {
    #[inline(always)]
    pub fn origin(output: *mut U, term: &K) -> Self {
        let inputs = term.tensors(()).origins();
        Self { output, inputs }
    }

    /// Evaluates `term` at these pointers. Also returns true if speculation failed, in which case the value
    /// is invalid; see [`EvalContext`].
    ///
    /// # Safety
    /// Each input points to an initialized element. If `term` reads the destination, `output` does too, and
    /// `term` [updates](super::Updates) a `U`.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub unsafe fn evaluate<const N: usize>(
        self,
        term: &mut K,
        is_speculative: bool,
    ) -> (K::Elem, bool)
    where
        K: HasOperandCount<N>,
    {
        let addresses: [*mut u8; N] = self.addresses();
        // SAFETY: the tensors' addresses follow that of the output, in the term's order.
        unsafe {
            let mut context = EvalContext {
                destination: self.output as *const u8,
                next: skip_output_entry(&addresses),
                is_speculative,
                speculation_failed: false,
            };
            (term.evaluate(&mut context), context.speculation_failed)
        }
    }
}

/// Returns a closure that evaluates `term`. All passes over a term use this closure type, so they share
/// kernels.
///
/// # Safety
/// The closure is called only with pointers to elements of the tensors of `term`, and `term` does not read a
/// destination.
#[inline(always)]
pub(super) unsafe fn make_reader<K: HasOperandCount<N>, const N: usize>(
    term: &mut K,
) -> impl FnMut(ElementPointers<(), K>) -> K::Elem {
    #[cfg_attr(not(debug_assertions), inline(always))]
    // SAFETY: `pointers` points to an element of each tensor, and `term` reads no destination.
    move |pointers| unsafe { pointers.evaluate(term, false).0 }
}

/// Returns a pointer to the `N - 1` entries of `list` that follow the output's entry.
#[inline(always)]
const fn skip_output_entry<X, const N: usize>(list: *const [X; N]) -> *mut X {
    (list as *mut X).wrapping_add(1)
}

impl<const N: usize, U, K: HasOperandCount<N>> Pointers<N> for ElementPointers<U, K> {
    const SIZES: [usize; N] = {
        let (mut sizes, mut next, mut operand) = ([size_of::<U>(); N], TensorsOf::<K>::KNOWN, 1);
        while let Some(tensor) = next {
            sizes[operand] = tensor.size;
            (next, operand) = (tensor.rest, operand + 1);
        }
        sizes
    };
    const WRITTEN: [bool; N] = {
        let mut written = [false; N];
        written[0] = true;
        written
    };
    /// Marks the tensors that are statically known to be columns, if there are any.
    const ZERO_STRIDE: [bool; N] = {
        let (mut zero_stride, mut next, mut operand) = ([false; N], TensorsOf::<K>::KNOWN, 1);
        let mut has_columns = false;
        while let Some(tensor) = next {
            zero_stride[operand] = matches!(tensor.dims, Some([] | [.., 1]));
            has_columns |= zero_stride[operand];
            (next, operand) = (tensor.rest, operand + 1);
        }
        if has_columns {
            zero_stride
        } else {
            default_broadcast_operands(<Self as Pointers<N>>::WRITTEN)
        }
    };
    const IS_COMPUTE_BOUND: bool = K::KIND & Kind::COMPUTE_BOUND != 0;

    #[inline(always)]
    fn stageable() -> [bool; N] {
        let mut flags = [false; N];
        // SAFETY: the term has `N - 1` tensors.
        unsafe { TensorsOf::<K>::write_stageable_flags(skip_output_entry(&raw mut flags)) };
        flags
    }

    #[inline(always)]
    fn addresses(self) -> [*mut u8; N] {
        let mut addresses = [ptr::null_mut(); N];
        addresses[0] = self.output as *mut u8;
        // SAFETY: the term has `N - 1` tensors.
        unsafe { TensorsOf::<K>::store(self.inputs, skip_output_entry(&raw mut addresses)) };
        addresses
    }

    #[inline(always)]
    fn from_addresses(addresses: [*mut u8; N]) -> Self {
        Self {
            output: addresses[0] as *mut U,
            // SAFETY: the term has `N - 1` tensors.
            inputs: unsafe { TensorsOf::<K>::load(skip_output_entry(&addresses)) },
        }
    }

    #[inline(always)]
    unsafe fn add(self, count: usize, broadcast_count: usize) -> Self {
        let zero_stride: &[bool; N] = const { &<Self as Pointers<N>>::ZERO_STRIDE };
        // SAFETY: the term has `N - 1` tensors, and each pointer stays within its buffer.
        unsafe {
            Self {
                output: self.output.add(count),
                inputs: TensorsOf::<K>::add(
                    self.inputs,
                    skip_output_entry(zero_stride),
                    [count, broadcast_count],
                ),
            }
        }
    }

    #[inline(always)]
    fn offset_by(self, offsets: [isize; N]) -> Self {
        Self {
            output: self.output.wrapping_offset(offsets[0]),
            // SAFETY: the term has `N - 1` tensors.
            inputs: unsafe { TensorsOf::<K>::offset_by(self.inputs, skip_output_entry(&offsets)) },
        }
    }
}

/// The strides of operand 0 along each axis of the shape `S`.
pub(super) trait Output<S: Shape> {
    const STRIDES: [isize; MAX_STATIC_RANK];

    fn broadcast_strides_into(&self, strides: &mut S::Strides);
    fn is_contiguous(&self) -> bool;
}

impl<S: Shape, L: Layout> Output<S> for &Mapping<S, L> {
    const STRIDES: [isize; MAX_STATIC_RANK] = broadcast_layout_strides::<S, S, L>();

    #[inline(always)]
    fn broadcast_strides_into(&self, strides: &mut S::Strides) {
        broadcast_strides_into::<S, S, L>(self, strides);
    }

    #[inline(always)]
    fn is_contiguous(&self) -> bool {
        self.is_dense(Order::RowMajor)
    }
}

/// The output and the tensor list from which the engine's domain is built.
// Invariant: if this type is used as `Mappings<_, N>`, `List` has `N - 1` tensors.
pub(super) struct Operands<O, List, const N: usize>(O, List);

/// Returns the operands of a loop that writes `term` to `output`.
#[inline(always)]
pub(super) fn make_operands<O, K: HasOperandCount<N>, const N: usize>(
    output: O,
    term: &K,
) -> Operands<O, TensorsOf<K>, N> {
    Operands(output, term.tensors(()))
}

impl<S: Shape, O: Output<S>, List: TensorList, const N: usize> Mappings<S, N>
    for Operands<O, List, N>
{
    type Known = PhantomData<(O, List)>;

    #[inline(always)]
    fn broadcast_strides_into(&self, strides: &mut [S::Strides; N]) {
        self.0.broadcast_strides_into(&mut strides[0]);
        // SAFETY: `make_operands` requires a term with `N - 1` tensors.
        unsafe {
            self.1
                .broadcast_strides_into::<S>(skip_output_entry(ptr::from_mut(strides)))
        };
    }

    #[inline(always)]
    fn are_contiguous(&self, len: usize) -> bool {
        self.0.is_contiguous() && self.1.are_contiguous(len)
    }
}

impl<S: Shape, O: Output<S>, List: TensorList, const N: usize> KnownStrides<S, N>
    for PhantomData<(O, List)>
{
    const STRIDES: [[isize; MAX_STATIC_RANK]; N] = {
        let (mut strides, mut next, mut operand) = ([O::STRIDES; N], List::KNOWN, 1);
        while let Some(tensor) = next {
            strides[operand] = tensor.broadcast_strides(S::RANK);
            (next, operand) = (tensor.rest, operand + 1);
        }
        strides
    };
}
