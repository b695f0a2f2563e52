//! The only entry point to kernels. It selects the best instruction set that the CPU supports.

use super::instruction_set::{InstructionSet, Routine};
use super::sets::{Baseline, Best};
#[cfg(test)]
use super::testing;

/// Runs `routine` with the best supported instruction set whose registers fit `R::MAX_BYTES`.
///
/// # Safety
/// The preconditions of `routine` hold, other than CPU support for the instruction set.
#[inline(always)]
pub(crate) unsafe fn dispatch<R: Routine<Input>, Input>(routine: R, input: Input) -> R::Output {
    // SAFETY: the caller satisfies the preconditions of `routine`.
    unsafe { dispatch_within(usize::MAX, routine, input) }
}

/// Like [`dispatch`], but limits the register size to `max_bytes`. Falls back to the baseline if no
/// instruction set fits.
///
/// # Safety
/// As for [`dispatch`].
#[inline(always)]
pub(crate) unsafe fn dispatch_within<R: Routine<Input>, Input>(
    max_bytes: usize,
    routine: R,
    input: Input,
) -> R::Output {
    // SAFETY: the caller satisfies the preconditions of `routine`, and a forced set is one that is supported.
    unsafe {
        #[cfg(test)]
        if let Some(name) = testing::FORCED_SET.get() {
            return testing::enter_named::<Best, R, Input>(name, routine, input);
        }
        (const { select_entry_point::<Best, R, Input>() })(max_bytes, routine, input)
    }
}

type EntryPoint<R, Input> = unsafe fn(usize, R, Input) -> <R as Routine<Input>>::Output;

/// Returns the entry point of `I` or of one of its fallbacks. `R` is not compiled for a skipped instruction
/// set.
const fn select_entry_point<I: InstructionSet, R: Routine<Input>, Input>() -> EntryPoint<R, Input> {
    if I::NAME.eq_ignore_ascii_case(Baseline::NAME) {
        enter_baseline::<R, Input>
    } else if size_of::<I::Bytes>() <= R::MAX_BYTES {
        enter_if_supported::<I, R, Input>
    } else {
        select_entry_point::<I::Fallback, R, Input>()
    }
}

#[inline(always)]
unsafe fn enter_baseline<R: Routine<Input>, Input>(
    _: usize,
    routine: R,
    input: Input,
) -> R::Output {
    // SAFETY: every CPU of the target supports `Baseline`, and the caller satisfies the preconditions of
    // `routine`.
    unsafe { Baseline::enter(routine, input) }
}

#[inline(always)]
unsafe fn enter_if_supported<I: InstructionSet, R: Routine<Input>, Input>(
    max_bytes: usize,
    routine: R,
    input: Input,
) -> R::Output {
    // SAFETY: `I` is entered only once it has been detected, and the caller satisfies the preconditions of
    // `routine`.
    unsafe {
        if size_of::<I::Bytes>() <= max_bytes && I::is_supported() {
            I::enter(routine, input)
        } else {
            (const { select_entry_point::<I::Fallback, R, Input>() })(max_bytes, routine, input)
        }
    }
}

/// Runs `body`, whose scalar loops the compiler auto-vectorizes for each instruction set. Mark the closure
/// `#[inline(always)]`.
#[inline(always)]
pub(crate) fn run_vectorized<Output>(body: impl FnOnce() -> Output) -> Output {
    run_vectorized_up_to::<32, Output>(body)
}

/// As [`run_vectorized`], with registers of up to `BYTES`; see [`Routine::MAX_BYTES`].
#[inline(always)]
pub(crate) fn run_vectorized_up_to<const BYTES: usize, Output>(
    body: impl FnOnce() -> Output,
) -> Output {
    struct CallClosure<const BYTES: usize>;
    impl<const BYTES: usize, F: FnOnce() -> Output, Output> Routine<F> for CallClosure<BYTES> {
        type Output = Output;
        const MAX_BYTES: usize = BYTES;
        #[inline(always)]
        unsafe fn run<I: InstructionSet>(self, body: F) -> Output {
            body()
        }
    }
    // SAFETY: `CallClosure` has no preconditions.
    unsafe { dispatch(CallClosure::<BYTES>, body) }
}

/// Calls `body` with each index below `len`, in a loop that the compiler vectorizes several registers at a
/// time.
///
/// A long dependency chain stalls the CPU unless independent chains are interleaved with it. LLVM interleaves
/// a long loop only if it contains a reduction, so this loop has a dummy one.
#[inline(always)]
pub(crate) fn for_each_interleaved(len: usize, mut body: impl FnMut(usize)) {
    let (mut index, mut reduction) = (0, 0u32);
    while index < len {
        body(index);
        reduction ^= index as u32;
        index += 1;
    }
    core::hint::black_box(reduction);
}

/// A routine that reports the instruction set that [`dispatch_within`] selects for the default `MAX_BYTES`.
struct QueryInstructionSet;

impl Routine for QueryInstructionSet {
    type Output = (&'static str, Option<usize>);
    #[inline(always)]
    unsafe fn run<I: InstructionSet>(self, (): ()) -> Self::Output {
        (I::NAME, I::SHUFFLES.then_some(size_of::<I::Shuffler>()))
    }
}

/// Returns the name of the instruction set that [`dispatch_within`] selects for `max_bytes` and the default
/// `MAX_BYTES`.
pub(crate) fn instruction_set_name(max_bytes: usize) -> &'static str {
    // SAFETY: `QueryInstructionSet` has no preconditions.
    unsafe { dispatch_within(max_bytes, QueryInstructionSet, ()) }.0
}

/// Returns the size in bytes of the `Shuffler` that [`dispatch`] selects for the default `MAX_BYTES`, or
/// `None` if its shuffles are slow.
#[inline]
pub(crate) fn shuffle_bytes() -> Option<usize> {
    // SAFETY: `QueryInstructionSet` has no preconditions.
    unsafe { dispatch(QueryInstructionSet, ()) }.1
}
