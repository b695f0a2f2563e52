//! Evaluates a term at each index, into a new tensor or an existing one.
#![allow(private_bounds, reason = "no other crate can name `Schedule`")]

use core::cell::Cell;
use core::mem::{ManuallyDrop, needs_drop};

use super::pointers::{ElementPointers, TensorsOf, make_operands, make_reader};
use super::tensors::{TensorList, compute_broadcast_shape};
use super::term::{HasOperandCount, Kind, Term, Updates};
use crate::engine::nest::MappedDomain;
use crate::engine::reduce::{ReducedAxes, Reducer, reduce_computed};
use crate::engine::{self, Domain};
use crate::error::{Error, or_panic};
use crate::layout::Mapping;
use crate::marker::{Flag, Layout, MemoryOrder, Placement};
use crate::sealed::Sealed;
use crate::shape::Shape;
use crate::storage::{BuildResult, InitGuard, StorageMut, TensorBase};
use crate::target::BARE_METAL;

/// Selects the threads that evaluate the term `K`.
pub trait Schedule<K: Term>: Sealed {
    /// Initializes each element of `output`. On a panic, drops every element written so far.
    ///
    /// # Safety
    /// `domain` describes `output` and the tensors of `term`, and `term` does not read the destination.
    /// `output` is dense, has positive strides, and overlaps no tensor.
    unsafe fn fill<const N: usize>(domain: &impl Domain<N>, output: *mut K::Elem, term: K)
    where
        K: HasOperandCount<N>;

    /// Replaces each element of `output`.
    ///
    /// # Safety
    /// `domain` describes `output` and the tensors of `term`. `output` is initialized and borrowed
    /// exclusively.
    unsafe fn replace<const N: usize>(domain: &impl Domain<N>, output: *mut K::Elem, term: K)
    where
        K: HasOperandCount<N> + Updates<<K as Term>::Elem>;

    /// Reduces `term` along `axes` with `reducer`, and writes the results to `output`.
    ///
    /// # Safety
    /// `domain` describes `output` and the tensors of `term`, and `term` does not read the destination.
    /// `output` has stride 0 along `axes`, is borrowed exclusively, and is initialized if `reducer` is
    /// centered.
    unsafe fn reduce<const N: usize, R: Reducer<Input = K::Elem>>(
        domain: &impl Domain<N>,
        axes: impl ReducedAxes,
        reducer: R,
        output: *mut R::Output,
        term: &mut K,
    ) where
        K: HasOperandCount<N>;
}

/// Runs a term on the calling thread.
pub struct Serial;

impl Sealed for Serial {}
impl<K: Term> Schedule<K> for Serial {
    #[inline(always)]
    unsafe fn fill<const N: usize>(domain: &impl Domain<N>, output: *mut K::Elem, term: K)
    where
        K: HasOperandCount<N>,
    {
        // SAFETY: `domain` describes `output` and the tensors of `term`.
        unsafe { fill_subdomain(domain, ElementPointers::origin(output, &term), term) }.finish();
    }

    #[inline(always)]
    unsafe fn replace<const N: usize>(domain: &impl Domain<N>, output: *mut K::Elem, term: K)
    where
        K: HasOperandCount<N> + Updates<<K as Term>::Elem>,
    {
        // SAFETY: `domain` describes the tensors of `term` and `output`, which is initialized.
        unsafe { replace_subdomain(domain, ElementPointers::origin(output, &term), term) }
    }

    #[inline(always)]
    unsafe fn reduce<const N: usize, R: Reducer<Input = K::Elem>>(
        domain: &impl Domain<N>,
        axes: impl ReducedAxes,
        reducer: R,
        output: *mut R::Output,
        term: &mut K,
    ) where
        K: HasOperandCount<N>,
    {
        let first = ElementPointers::origin(output.cast(), term);
        // SAFETY: `domain` describes `output` and the tensors of `term`, which reads no destination.
        unsafe { reduce_computed(domain, axes, reducer, first, output, &mut make_reader(term)) }
    }
}

/// Returns the shape of type `S` that the tensors of `term` broadcast to.
#[inline(always)]
pub(super) fn checked_shape<S: Shape, K: Term>(term: &K) -> Result<S, Error> {
    const { assert!(K::KIND & Kind::READS_DESTINATION == 0) };
    let tensors = term.tensors(());
    if const { S::Runtime::SET } {
        let shape = compute_broadcast_shape(tensors)?;
        return tensors.check_assignable_to(&shape).map(|()| shape);
    }
    // If the tensors do not match a static shape, prefer the error that they do not broadcast together.
    match tensors.check_assignable_to(&S::default()) {
        Ok(()) => Ok(S::default()),
        Err(error) => Err(compute_broadcast_shape::<S>(tensors).err().unwrap_or(error)),
    }
}

/// Evaluates `term` into a new tensor.
#[inline(always)]
pub(crate) fn evaluate<const N: usize, X, K, S: Shape, O: MemoryOrder, P: Placement>(
    term: K,
) -> BuildResult<K::Elem, S, P, O>
where
    X: Schedule<K>,
    K: HasOperandCount<N>,
{
    // Static shapes cannot fail. An error return path would make the optimizer split an inline result.
    let shape = if const { TensorsOf::<K>::IS_STATIC } {
        or_panic(checked_shape(&term))
    } else {
        checked_shape(&term)?
    };
    // SAFETY: every tensor broadcasts to `shape`, and `X::fill` initializes the entire new buffer.
    unsafe {
        TensorBase::build_outlined(
            shape,
            #[inline(always)]
            move |output, mapping: &Mapping<S, O>| {
                let mut domain = MappedDomain::empty();
                domain.fill(mapping.shape(), make_operands(mapping, &term));
                X::fill(&domain, output, term);
            },
        )
    }
}

/// Broadcasts `term` and assigns its elements to `destination`.
#[inline(always)]
pub(crate) fn write<const N: usize, X, T, K, S: Shape, L: Layout>(
    term: K,
    destination: &mut TensorBase<T, S, L, impl StorageMut<T>>,
) -> Result<(), Error>
where
    X: Schedule<K>,
    K: HasOperandCount<N, Elem = T> + Updates<T>,
{
    let (output, mapping) = (destination.as_mut_ptr(), destination.mapping());
    term.tensors(()).check_assignable_to(mapping.shape())?;
    let mut domain = MappedDomain::empty();
    domain.fill(mapping.shape(), make_operands(mapping, &term));
    // SAFETY: every tensor broadcasts to the destination, which is borrowed exclusively.
    unsafe { X::replace(&domain, output, term) };
    Ok(())
}

type KernelFn<D, K> = unsafe fn(&D, ElementPointers<<K as Term>::Elem, K>, K);

/// Initializes the output elements of `domain`, and returns their drop guard.
///
/// # Safety
/// As for [`Schedule::fill`], with `first` as the origin.
#[inline(always)]
pub(super) unsafe fn fill_subdomain<const N: usize, D: Domain<N>, K: HasOperandCount<N>>(
    domain: &D,
    first: ElementPointers<K::Elem, K>,
    term: K,
) -> InitGuard<K::Elem> {
    let kernel: unsafe fn(&D, ElementPointers<K::Elem, K>, K) -> InitGuard<K::Elem> = const {
        if needs_drop::<K::Elem>() {
            fill_in_order
        } else {
            fill_in_any_order
        }
    };
    // SAFETY: `domain` describes the new buffer and the term's tensors, which is the only precondition of
    // either kernel.
    unsafe { kernel(domain, first, term) }
}

#[inline(always)]
unsafe fn fill_in_order<const N: usize, D: Domain<N>, K: HasOperandCount<N>>(
    domain: &D,
    first: ElementPointers<K::Elem, K>,
    mut term: K,
) -> InitGuard<K::Elem> {
    let mut guard = InitGuard::new(first.output);
    let guard_ref = &mut guard;
    // SAFETY: each index is in bounds of every tensor. The buffer is visited in the order in which `guard`
    // writes it.
    unsafe {
        engine::for_each_in_order(domain, first, move |pointers| {
            guard_ref.push(pointers.evaluate(&mut term, false).0)
        });
    }
    guard
}

#[inline(always)]
unsafe fn fill_in_any_order<const N: usize, D: Domain<N>, K: HasOperandCount<N>>(
    domain: &D,
    first: ElementPointers<K::Elem, K>,
    term: K,
) -> InitGuard<K::Elem> {
    // SAFETY: the output may be uninitialized, since its elements need no drop and the term does not read them.
    unsafe { replace_subdomain(domain, first, term) };
    InitGuard::new(first.output)
}

/// # Safety
/// As for [`Schedule::replace`], with `first` as the origin. The output may be uninitialized if its elements
/// need no drop and `term` does not read them.
#[inline(always)]
pub(super) unsafe fn replace_subdomain<const N: usize, D: Domain<N>, K: HasOperandCount<N>>(
    domain: &D,
    first: ElementPointers<K::Elem, K>,
    term: K,
) {
    let kernel: KernelFn<D, K> = const {
        if can_speculate::<K>() {
            run_speculatively
        } else {
            run_with_full_range_reduction
        }
    };
    // SAFETY: `domain` describes the output and the term's tensors, which is the only precondition of either
    // kernel.
    unsafe { kernel(domain, first, term) }
}

/// Returns true if `K` contains a sine or cosine and evaluating it twice is unobservable, except on bare
/// metal.
const fn can_speculate<K: Term>() -> bool {
    let mask = Kind::HAS_ANGLES | Kind::OBSERVABLE | Kind::READS_DESTINATION;
    K::KIND & mask == Kind::HAS_ANGLES && !BARE_METAL
}

#[inline(always)]
unsafe fn run_with_full_range_reduction<const N: usize, D: Domain<N>, K: HasOperandCount<N>>(
    domain: &D,
    first: ElementPointers<K::Elem, K>,
    mut term: K,
) {
    // SAFETY: each index is in bounds of every tensor and of the output, whose elements may be overwritten.
    unsafe {
        engine::for_each(
            domain,
            first,
            #[cfg_attr(not(debug_assertions), inline(always))]
            move |pointers| *pointers.output = pointers.evaluate(&mut term, false).0,
        );
    }
}

/// Assumes that every angle is within the fast range reduction's domain, which vectorizes. If one is not,
/// reruns the loop with full range reduction.
#[inline(always)]
unsafe fn run_speculatively<const N: usize, D: Domain<N>, K: HasOperandCount<N>>(
    domain: &D,
    first: ElementPointers<K::Elem, K>,
    term: K,
) {
    let slot = Cell::new(None);
    let mut state = WriteBackOnDrop {
        value: ManuallyDrop::new((term, false)),
        slot: &slot,
    };
    // SAFETY: each index is in bounds of every tensor and of the output, whose elements may be overwritten
    // twice.
    unsafe {
        engine::for_each(
            domain,
            first,
            #[cfg_attr(not(debug_assertions), inline(always))]
            move |pointers| {
                let (term, any_failed) = state.get_mut();
                let (value, failed) = pointers.evaluate(term, true);
                *any_failed |= failed;
                *pointers.output = value;
            },
        );
        if let Some((term, true)) = slot.take() {
            run_with_full_range_reduction(domain, first, term);
        }
    }
}

/// Moves `value` into `slot` on drop. The closure captures it by value, so that LLVM keeps it in registers.
struct WriteBackOnDrop<'a, V> {
    value: ManuallyDrop<V>,
    slot: &'a Cell<Option<V>>,
}

impl<V> WriteBackOnDrop<'_, V> {
    #[inline(always)]
    fn get_mut(&mut self) -> &mut V {
        &mut self.value
    }
}

impl<V> Drop for WriteBackOnDrop<'_, V> {
    #[inline(always)]
    fn drop(&mut self) {
        // SAFETY: `self.value` is never used again.
        self.slot
            .set(Some(unsafe { ManuallyDrop::take(&mut self.value) }));
    }
}
