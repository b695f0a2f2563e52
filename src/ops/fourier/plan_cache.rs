//! The per-thread cache of FFT plans, which is bounded in count and in bytes.

use alloc::boxed::Box;
use alloc::vec::Vec;
use core::any::Any;
use core::cell::Cell;
use core::hint::black_box;

use num_complex::Complex;

use crate::error::Error;
use crate::storage::HeapBuffer;

/// The maximum number of plans that a thread caches.
const MAX_CACHED_PLANS: usize = 16;
/// The maximum total size of a thread's cached plans. A larger plan is dropped after each call.
const MAX_CACHED_BYTES: usize = 64 << 20;

/// Identifies a plan among those of one type.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct PlanKey {
    pub(super) len: usize,
    pub(super) is_inverse: bool,
}

/// Upper bounds on the memory of a plan and its scratch space, which rustfft does not report.
#[derive(Clone, Copy)]
pub(super) struct PlanSize {
    retained_bytes: usize,
    /// Includes the temporaries of planning.
    peak_bytes: usize,
}

impl PlanSize {
    /// The bounds for a plan whose complex transform has `len` elements of `Complex<T>`.
    ///
    /// A length with only small prime factors needs twiddle factors and scratch space. Any other may use
    /// Bluestein's algorithm, whose inner transform is up to four times as long. The multiples cover the
    /// scalar, SSE and AVX planners of rustfft 6.4, and the buffers of a real transform.
    pub(super) fn estimate<T>(len: usize) -> Self {
        let mut cofactor = len;
        for prime in [2, 3, 5, 7, 11] {
            while cofactor > 1 && cofactor.is_multiple_of(prime) {
                cofactor /= prime;
            }
        }
        let multiple = if cofactor == 1 { 4 } else { 15 };
        let row_bytes = len.saturating_mul(size_of::<Complex<T>>());
        Self {
            retained_bytes: row_bytes.saturating_mul(multiple),
            peak_bytes: row_bytes.saturating_mul(multiple + 2),
        }
    }
}

/// How to create a plan that is not cached.
#[derive(Clone, Copy)]
pub(super) struct Planner {
    pub(super) estimate_size: fn(usize) -> PlanSize,
    pub(super) create_plan: fn(PlanKey) -> Box<dyn Any>,
}

struct Entry {
    key: PlanKey,
    byte_count: usize,
    plan: Box<dyn Any>,
}

std::thread_local! {
    /// The most recently used plan is first.
    static CACHE: Cell<Vec<Entry>> = const { Cell::new(Vec::new()) };
}

/// Calls `run` with the plan of type `P` for `key`, which `planner` creates if it is not cached.
pub(super) fn with_plan<P: Any>(
    key: PlanKey,
    planner: Planner,
    run: impl FnOnce(&mut P),
) -> Result<(), Error> {
    // `CACHE` may already be destroyed during the destructor of another thread-local.
    let mut entries = CACHE.try_with(Cell::take).unwrap_or_default();
    match entries
        .iter()
        .position(|entry| entry.key == key && entry.plan.is::<P>())
    {
        Some(index) => entries[..=index].rotate_right(1),
        None => insert_plan(&mut entries, key, planner)?,
    }
    run(entries[0]
        .plan
        .downcast_mut()
        .expect("a `Float` is `f32` or `f64`"));
    if entries[0].byte_count > MAX_CACHED_BYTES {
        entries.remove(0);
    }
    let _ = CACHE.try_with(|cache| cache.set(entries));
    Ok(())
}

/// Inserts a new plan at index 0. If it is small enough to cache, the least recently used plans are
/// evicted until it fits.
fn insert_plan(entries: &mut Vec<Entry>, key: PlanKey, planner: Planner) -> Result<(), Error> {
    let size = (planner.estimate_size)(key.len);
    if let Some(available_bytes) = MAX_CACHED_BYTES.checked_sub(size.retained_bytes) {
        entries.truncate(MAX_CACHED_PLANS - 1);
        while entries.iter().map(|entry| entry.byte_count).sum::<usize>() > available_bytes {
            entries.pop();
        }
    }
    // rustfft aborts if an allocation fails, so a trial allocation checks that the memory is available.
    drop(black_box(HeapBuffer::<u8>::try_with_capacity(
        size.peak_bytes,
    )?));
    let entry = Entry {
        key,
        byte_count: size.retained_bytes,
        plan: (planner.create_plan)(key),
    };
    entries.insert(0, entry);
    Ok(())
}
