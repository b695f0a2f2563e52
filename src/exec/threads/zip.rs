//! Thresholds for parallel execution, and safe entry points that run a closure on several threads.

use core::mem::needs_drop;

use crate::engine::parallel::pool_thread_count;
use crate::engine::subdomain::{HalvedAxis, SplitOptions, Subdomain, parallel_for_subdomains};
use crate::engine::{Domain, Pointers};
use crate::error::Error;
use crate::exec::operands::{Items, OperandList, SendPointer, Traversal};
use crate::exec::zip::{CheckedZip, ForEach, fill};
use crate::marker::{MemoryOrder, Placement};
use crate::shape::Shape;
use crate::shape::checks::count;
use crate::storage::{InitGuard, IntoReference, Owned, TensorArg, TensorBase};

/// The fewest elements for which a parallel `zip` or `map` uses more than the calling thread.
///
/// A later version may tune it.
pub const PARALLEL_MIN_ELEMENTS: usize = 1 << 15;

/// The fewest bytes for which a parallel copy uses more than the calling thread.
///
/// A later version may tune it.
pub const PARALLEL_MIN_BYTES: usize = 1 << 20;

/// A closure's cost can vary between elements, so several subdomains per thread balance the load.
const SUBDOMAINS_PER_THREAD: usize = 4;

/// Returns the thread count of the current pool, or `None` to run serially. A `len` below `threshold` does
/// not initialize the pool.
#[inline]
fn parallel_thread_count(len: usize, threshold: usize) -> Option<usize> {
    (len >= threshold.max(2))
        .then(pool_thread_count)
        .filter(|&threads| threads > 1)
}

/// Returns the maximum subdomain length for a loop of `len` elements, or `None` to run serially.
#[inline]
pub(crate) fn subdomain_len(len: usize) -> Option<usize> {
    let subdomain_count =
        parallel_thread_count(len, PARALLEL_MIN_ELEMENTS)? * SUBDOMAINS_PER_THREAD;
    Some(
        len.div_ceil(subdomain_count)
            .max(PARALLEL_MIN_ELEMENTS / (2 * SUBDOMAINS_PER_THREAD)),
    )
}

/// Returns the task count for a copy of `len` elements, or `None` to run serially. There is at most one task
/// per thread, because the engine uses its fastest kernels only for large copies.
#[inline]
pub(super) fn copy_task_count<T>(len: usize) -> Option<usize> {
    let mut threshold = PARALLEL_MIN_BYTES.checked_div(size_of::<T>())?.max(2);
    if needs_drop::<T>() {
        // Cloning a value that owns resources costs about as much as a closure call.
        threshold = threshold.min(PARALLEL_MIN_ELEMENTS);
    }
    Some(parallel_thread_count(len, threshold)?.min(len / (threshold / 2)))
}

/// A [`TensorArg`] that other threads may use: its elements are `Sync` if it is only read, and
/// `Send` if it is written to.
pub trait ParallelArg: TensorArg<Pointer: SendPointer> {}
impl<A: TensorArg<Pointer: SendPointer>> ParallelArg for A {}

/// Calls `body` with the operands' elements at each index, in subdomains of at most `max_len` elements.
///
/// `body` is `Copy` so that each subdomain has its own copy. Access through a reference would prevent
/// vectorization.
struct ParallelForEach<F> {
    body: F,
    max_len: usize,
}

impl<Args, F> Traversal<Args> for ParallelForEach<F>
where
    Args: for<'e> IntoReference<'e> + SendPointer,
    F: for<'e> Fn(<Args as IntoReference<'e>>::Item) + Copy + Sync,
{
    unsafe fn run<const N: usize, P: Pointers<N>>(
        self,
        domain: &impl Domain<N>,
        origins: P,
        make_args: impl Fn(P) -> Args + Copy + Sync,
    ) {
        let options = SplitOptions {
            halved_axis: HalvedAxis::LongestRuns,
            max_len: self.max_len,
        };
        // SAFETY: the subdomains are disjoint parts of `domain`, and each pointer is a `SendPointer`.
        unsafe {
            parallel_for_subdomains(domain, origins, options, |subdomain, first| {
                ForEach(self.body).run(subdomain, first, make_args)
            });
        }
    }
}

/// As [`ParallelForEach`], and initializes operand 0, a dense buffer, with the results of `body`. If `body`
/// panics, it drops every element written so far.
struct ParallelFill<F> {
    body: F,
    max_len: usize,
}

impl<U: Send, Args, F> Traversal<(*mut U, Args)> for ParallelFill<F>
where
    Args: for<'e> IntoReference<'e> + SendPointer,
    F: for<'e> Fn(<Args as IntoReference<'e>>::Item) -> U + Copy + Sync,
{
    unsafe fn run<const N: usize, P: Pointers<N>>(
        self,
        domain: &impl Domain<N>,
        origins: P,
        make_args: impl Fn(P) -> (*mut U, Args) + Copy + Sync,
    ) {
        // SAFETY: `U` is `Send`, and each other pointer is a `SendPointer`. `fill` initializes its entire
        // subdomain, which is dense in the output if `U` needs drop.
        unsafe {
            par_fill_subdomains(domain, origins, self.max_len, |subdomain, first| {
                fill(subdomain, first, make_args, self.body)
            });
        }
    }
}

/// Guards the elements that one subdomain has written, and drops them if another subdomain panics.
struct SendInitGuard<U>(#[expect(dead_code, reason = "it is only dropped")] InitGuard<U>);

// SAFETY: the guard owns its elements, like a `Vec<U>`.
unsafe impl<U: Send> Send for SendInitGuard<U> {}

/// # Safety
/// As for [`parallel_for_subdomains`]. Operand 0 is a dense, uninitialized buffer of `U`. `fill_subdomain`
/// initializes its entire subdomain, and returns the guard for those elements.
pub(crate) unsafe fn par_fill_subdomains<const N: usize, P: Pointers<N>, U: Send>(
    domain: &impl Domain<N>,
    first: P,
    max_len: usize,
    fill_subdomain: impl Fn(&Subdomain<'_, N>, P) -> InitGuard<U> + Sync,
) {
    let halved_axis = if needs_drop::<U>() {
        HalvedAxis::InOrder
    } else {
        HalvedAxis::LongestRuns
    };
    // SAFETY: the caller guarantees that other threads may access the operands. If `U` needs drop, each
    // subdomain is a contiguous range of the buffer, which its guard covers.
    unsafe {
        parallel_for_subdomains(
            domain,
            first,
            SplitOptions {
                halved_axis,
                max_len,
            },
            |subdomain, first| SendInitGuard(fill_subdomain(subdomain, first)),
        );
    }
}

impl<G: OperandList, S: Shape> CheckedZip<G, S> {
    #[inline]
    pub(crate) fn par_for_each(mut self, body: impl for<'e> Fn(Items<'e, G>) + Copy + Sync)
    where
        G::Pointers: SendPointer,
    {
        let Some(max_len) = subdomain_len(self.shape.with_dims(count)) else {
            return self.for_each(body);
        };
        // SAFETY: the operands were checked against `self.shape`.
        unsafe {
            self.operands
                .visit(&self.shape, ParallelForEach { body, max_len })
        }
    }

    #[inline]
    pub(crate) fn par_map<U: Send, O: MemoryOrder, P: Placement>(
        mut self,
        body: impl for<'e> Fn(Items<'e, G>) -> U + Copy + Sync,
    ) -> Result<TensorBase<U, S, O, Owned<U, S, P>>, Error>
    where
        G::Pointers: SendPointer,
    {
        let Some(max_len) = subdomain_len(self.shape.with_dims(count)) else {
            return self.map(body);
        };
        // SAFETY: the operands were checked against `self.shape`, and `ParallelFill` initializes the entire
        // buffer.
        unsafe {
            TensorBase::build(self.shape, |start, mapping| {
                self.operands
                    .visit_with_output(start, mapping, ParallelFill { body, max_len })
            })
        }
    }
}
