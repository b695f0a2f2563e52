//! Runs tasks on the caller's thread pool. Every parallel operation goes through [`parallel_for`].

#[cfg(feature = "rayon")]
use alloc::vec::Vec;
#[cfg(feature = "nn")]
use core::ops::Range;

/// The threads that compute a product.
#[derive(Clone, Copy)]
pub(crate) enum Threads {
    #[cfg(feature = "nn")]
    One,
    /// The current rayon thread pool.
    #[cfg(feature = "rayon")]
    Pool,
}

impl Threads {
    /// Returns the number of threads to use for `volume` multiplications.
    #[inline]
    pub fn thread_count(self, #[allow(unused_variables)] volume: usize) -> usize {
        match self {
            #[cfg(feature = "nn")]
            Self::One => 1,
            #[cfg(feature = "rayon")]
            Self::Pool => match volume / super::gemm::MIN_THREAD_VOLUME {
                // A small product does not initialize the thread pool.
                0 | 1 => 1,
                max_threads => max_threads.min(pool_thread_count()),
            },
        }
    }
}

/// Returns the thread count of the current pool. Outside a pool, it initializes the global one.
#[cfg(feature = "rayon")]
#[inline]
pub(crate) fn pool_thread_count() -> usize {
    rayon::current_num_threads()
}

/// Calls `run` with each of `tasks` in parallel. If a call panics, the panic resumes on the calling thread
/// after all other calls have finished.
///
/// `run` is `dyn`, so that all loops with one task type share this code.
#[cfg(feature = "rayon")]
pub(crate) fn parallel_for<Task: Send>(
    mut tasks: impl Iterator<Item = Task>,
    run: &(dyn Fn(Task) + Sync),
) {
    let Some(first_task) = tasks.next() else {
        return;
    };
    // The calling thread runs `first_task`, which avoids the wake-up latency of one more thread.
    rayon::in_place_scope(|scope| {
        for task in tasks {
            scope.spawn(move |_| run(task));
        }
        run(first_task);
    });
}

/// As [`parallel_for`], for tasks that initialize elements and return a guard that drops them. If a call
/// panics, the guards of the other calls are dropped. Otherwise all guards are forgotten.
#[cfg(feature = "rayon")]
pub(crate) fn parallel_for_with_guards<Task: Send, Guard: Send>(
    tasks: impl ExactSizeIterator<Item = Task>,
    run: &(dyn Fn(Task) -> Guard + Sync),
) {
    let mut guards: Vec<Option<Guard>> = (0..tasks.len()).map(|_| None).collect();
    parallel_for(tasks.zip(&mut guards), &|(task, guard)| {
        *guard = Some(run(task))
    });
    guards.into_iter().for_each(core::mem::forget);
}

/// Splits `0..extent` at multiples of `granularity` into at most `part_count` ranges, and calls
/// `body(index, range)` for each range in parallel.
///
/// # Safety
/// `body` is safe to call concurrently from any threads.
#[cfg(feature = "nn")]
#[inline]
pub(crate) unsafe fn parallel_for_ranges(
    #[allow(unused_variables)] part_count: usize,
    extent: usize,
    #[allow(unused_variables)] granularity: usize,
    body: &dyn Fn(usize, Range<usize>),
) {
    #[cfg(feature = "rayon")]
    if part_count > 1 && extent > granularity {
        let chunk_count = extent.div_ceil(granularity);
        let part_count = part_count.min(chunk_count);
        let start = |part| {
            (chunk_count / part_count * part + (chunk_count % part_count).min(part)) * granularity
        };
        // SAFETY: the caller guarantees that any thread may call `body`.
        let body = unsafe { AssertSync::new(body) };
        return parallel_for(0..part_count, &|part| {
            body.get()(part, start(part)..start(part + 1).min(extent))
        });
    }
    body(0, 0..extent);
}

/// The result of one attempt to split a task.
#[cfg(feature = "rayon")]
pub(crate) enum Bisection<Task> {
    /// The task is small enough to run.
    Leaf(Task),
    Halves(Task, Task),
}

/// Applies `split` to `root`, and to each half that it returns. Returns the leaves in order.
#[cfg(feature = "rayon")]
pub(crate) fn bisect<Task>(root: Task, split: impl Fn(Task) -> Bisection<Task>) -> Vec<Task> {
    let (mut pending, mut leaves) = (alloc::vec![root], Vec::new());
    while let Some(task) = pending.pop() {
        match split(task) {
            Bisection::Leaf(leaf) => leaves.push(leaf),
            Bisection::Halves(front, back) => pending.extend([back, front]),
        }
    }
    leaves
}

/// Pointers that threads may share.
#[cfg(feature = "rayon")]
pub(crate) struct AssertSync<X>(X);

// SAFETY: the caller of `new` guarantees that other threads may access the pointees.
#[cfg(feature = "rayon")]
unsafe impl<X> Sync for AssertSync<X> {}

#[cfg(feature = "rayon")]
impl<X: Copy> AssertSync<X> {
    /// # Safety
    /// Other threads may access the pointees of `pointers`, as the pointer types allow.
    pub(crate) unsafe fn new(pointers: X) -> Self {
        Self(pointers)
    }

    pub(crate) fn get(&self) -> X {
        self.0
    }
}
