//! The only loops that are instantiated for each closure of a runtime-planned operation.

use core::marker::PhantomData;
use core::mem::MaybeUninit;
use core::ptr;

use super::tuning::MIN_DENSE_RUN;
use crate::engine::nest::{Block, Cursor, Pointers, has_zero_strides};
use crate::simd::{self, InstructionSet, Routine};

/// A closure with its types erased, so that the code that plans and stages is shared.
pub(super) trait Body<const N: usize> {
    /// Calls the closure at each position of `block`, row by row.
    fn run_strided(&mut self, block: &Block<N>);

    /// As `run_strided`, for short dense runs in which some operands have stride 0.
    ///
    /// # Safety
    /// As for `run_dense`. The run has at least 8 elements, and the operands in [`Pointers::ZERO_STRIDE`]
    /// have stride 0 along it.
    unsafe fn run_short_rows(&mut self, block: &Block<N>);

    /// As `run_strided`, with registers of at most `max_bytes`.
    ///
    /// # Safety
    /// `block` is in bounds for each operand. Along the run, every operand is dense, or has stride 0 as
    /// [`Pointers::ZERO_STRIDE`] allows.
    unsafe fn run_dense(&mut self, max_bytes: usize, block: &Block<N>);
}

/// A closure over the pointers `P`. `ONLY_DENSE` omits the other loops when the compile-time plan has long
/// dense runs.
pub(super) struct Closure<P, F, const ONLY_DENSE: bool>(pub F, pub PhantomData<P>);

impl<const N: usize, P: Pointers<N>, F: FnMut(P), const ONLY_DENSE: bool> Body<N>
    for Closure<P, F, ONLY_DENSE>
{
    #[inline(never)]
    fn run_strided(&mut self, block: &Block<N>) {
        if ONLY_DENSE {
            unreachable!("`run_strided` was called with `ONLY_DENSE` set");
        }
        let Block {
            mut first,
            run,
            mut rows,
        } = *block;
        while rows.extent > 0 {
            let (mut cursor, mut remaining) = (first, run.extent);
            while remaining > 0 {
                (self.0)(P::from_addresses(cursor));
                cursor = cursor.add_strides(&run.strides, 1);
                remaining -= 1;
            }
            first = first.add_strides(&rows.strides, 1);
            rows.extent -= 1;
        }
    }

    #[inline(never)]
    unsafe fn run_short_rows(&mut self, block: &Block<N>) {
        debug_assert!(
            block.run.extent >= 8 && has_zero_strides(&P::ZERO_STRIDE, &block.run.strides)
        );
        if const {
            cfg!(debug_assertions)
                || ONLY_DENSE
                || P::IS_COMPUTE_BOUND
                || !has_zero_strides(&P::ZERO_STRIDE, &[0; N])
        } {
            // SAFETY: the preconditions of this method include those of `run_dense`.
            return unsafe { self.run_dense(usize::MAX, block) };
        }
        let Block {
            mut first,
            run,
            rows,
        } = *block;
        const { assert!(MIN_DENSE_RUN >= 8) };
        for _ in 0..rows.extent {
            let (mut cursor, body) = (P::from_addresses(first), &mut self.0);
            // SAFETY: the chunk lengths sum to `run.extent`, and the run is within each buffer.
            unsafe {
                let mut next_end = 8;
                // If the optimizer knew the trip count, it would vectorize this loop again, behind runtime
                // checks.
                loop {
                    cursor = run_chunk::<N, P, 8>(body, cursor);
                    next_end += 8;
                    if next_end > ptr::read_volatile(&block.run.extent) {
                        break;
                    }
                }
                if run.extent & 4 != 0 {
                    cursor = run_chunk::<N, P, 4>(body, cursor);
                }
                if run.extent & 2 != 0 {
                    cursor = run_chunk::<N, P, 2>(body, cursor);
                }
                if run.extent & 1 != 0 {
                    body(cursor);
                }
            }
            first = first.add_strides(&rows.strides, 1);
        }
    }

    unsafe fn run_dense(&mut self, max_bytes: usize, block: &Block<N>) {
        // SAFETY: the routine has the preconditions of this method.
        unsafe { simd::dispatch_within(max_bytes, self, block) }
    }
}

/// The preconditions are those of [`Body::run_dense`].
impl<const N: usize, P: Pointers<N>, F: FnMut(P), const ONLY_DENSE: bool> Routine<&Block<N>>
    for &mut Closure<P, F, ONLY_DENSE>
{
    type Output = ();

    const MAX_BYTES: usize = if P::IS_COMPUTE_BOUND { 64 } else { 32 };

    #[inline(always)]
    unsafe fn run<I: InstructionSet>(self, block: &Block<N>) {
        let may_broadcast = const { !ONLY_DENSE && has_zero_strides(&P::ZERO_STRIDE, &[0; N]) };
        // SAFETY: the `ZERO_STRIDE` operands all have stride 0, or all have stride 1 like the other operands.
        unsafe {
            if may_broadcast && has_zero_strides(&P::ZERO_STRIDE, &block.run.strides) {
                run_dense_rows(&mut self.0, block, 0);
            } else {
                run_dense_rows(&mut self.0, block, 1);
            }
        }
    }
}

/// # Safety
/// `block` is in bounds for each operand. Along the run, the `ZERO_STRIDE` operands advance by
/// `broadcast_step` elements and the others by one.
#[cfg_attr(not(debug_assertions), inline(always))]
unsafe fn run_dense_rows<const N: usize, P: Pointers<N>>(
    body: &mut impl FnMut(P),
    block: &Block<N>,
    broadcast_step: usize,
) {
    let Block {
        mut first,
        run,
        mut rows,
    } = *block;
    debug_assert!(
        run.extent == 1 || is_dense(&run.strides, &P::SIZES, &P::ZERO_STRIDE, broadcast_step)
    );
    while rows.extent > 0 {
        let start = P::from_addresses(first);
        let mut index = 0;
        if const { P::IS_COMPUTE_BOUND } {
            simd::for_each_interleaved(
                run.extent,
                #[inline(always)]
                // SAFETY: `index` is within the run, which is within each buffer.
                |index| body(unsafe { start.add(index, index * broadcast_step) }),
            );
        } else {
            while index < run.extent {
                // SAFETY: `index` is within the run, which is within each buffer.
                body(unsafe { start.add(index, index * broadcast_step) });
                index += 1;
            }
        }
        // If the optimizer knew the strides, it would check whole blocks for overlap, and fall back to scalar
        // code for rows that interleave or have a negative stride.
        // SAFETY: a reference is valid to read.
        first = first.add_strides(&unsafe { ptr::read_volatile(&block.rows.strides) }, 1);
        rows.extent -= 1;
    }
}

/// Calls `body` for the `LEN` elements of a run from `start`, and returns the pointers past them.
///
/// POD inputs are first copied to buffers that no output can alias. The optimizer can then vectorize the
/// calls without the runtime alias checks that it emits before a loop.
///
/// # Safety
/// The `ZERO_STRIDE` operands have one element at `start`, and the others have `LEN`, which is at most 8.
#[inline(always)]
unsafe fn run_chunk<const N: usize, P: Pointers<N>, const LEN: usize>(
    body: &mut impl FnMut(P),
    start: P,
) -> P {
    let mut copies = [MaybeUninit::<[u64; LEN]>::uninit(); N];
    let (mut addresses, copies) = (start.addresses(), copies.as_mut_ptr());
    // SAFETY: each of `copies` has the size and alignment for `LEN` elements of up to 8 bytes. Only read-only
    // POD operands are replaced by a copy.
    unsafe {
        for (operand, address) in addresses.iter_mut().enumerate() {
            if P::SIZES[operand] <= size_of::<u64>() && P::stageable()[operand] {
                let len = if P::ZERO_STRIDE[operand] { 1 } else { LEN };
                let copy = copies.add(operand).cast::<u8>();
                copy.copy_from_nonoverlapping(*address, len * P::SIZES[operand]);
                *address = copy;
            }
        }
        for index in 0..LEN {
            body(P::from_addresses(addresses).add(index, 0));
        }
        start.add(LEN, 0)
    }
}

fn is_dense(
    strides: &[isize],
    sizes: &[usize],
    zero_stride: &[bool],
    broadcast_step: usize,
) -> bool {
    let step = |operand: usize| {
        if zero_stride[operand] {
            broadcast_step
        } else {
            1
        }
    };
    (0..strides.len()).all(|operand| strides[operand] == (step(operand) * sizes[operand]) as isize)
}
