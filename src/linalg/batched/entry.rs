//! Decides whether a kernel applies, and runs it on whole groups.

use core::marker::PhantomData;
use core::ops::Range;

use super::group::{LaneKernel, SimdFloat, gather};
use crate::element::type_equality::{TypeEq, match_type};
use crate::element::{Cast, Field};
use crate::limits::UNKNOWN;
use crate::linalg::matrix::{Extent, MatrixMut, Scratch};
use crate::simd::{FloatVector, Floats, InstructionSet, Routine, Scalar, dispatch};
use crate::target::BARE_METAL;

/// The maximum number of matrices that one call of [`run_batched`] processes.
pub(crate) const MAX_BATCH_LEN: usize = u64::BITS as usize;
/// The minimum number of matrices, which fills an `f64` vector on most processors.
const MIN_BATCH_LEN: usize = 4;

/// Runs the kernel `K` on up to [`MAX_BATCH_LEN`] matrices at the start of `range`. `elements` and `outputs`
/// hold `range.end` matrices or results. Returns a bitmask of the matrices with valid results.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(crate) fn run_batched<
    T: Field,
    K: LaneKernel<OUTPUTS>,
    M: Extent,
    N: Extent,
    const OUTPUTS: usize,
>(
    _: K,
    (rows, columns): (M, N),
    elements: &[T],
    outputs: &mut [Scratch<'_, T>; OUTPUTS],
    range: Range<usize>,
) -> u64 {
    const fn may_have_order<M: Extent, N: Extent>(order: usize) -> bool {
        (M::STATIC == order || M::STATIC == UNKNOWN) && (N::STATIC == order || N::STATIC == UNKNOWN)
    }
    let matrix_count = range.len().min(MAX_BATCH_LEN);
    macro_rules! dispatch_orders {
        ($($order:literal)+) => {$(
            if const { K::EXISTS && !BARE_METAL && may_have_order::<M, N>($order) } {
                if [rows.get(), columns.get()] == [$order; 2] && matrix_count >= MIN_BATCH_LEN {
                    let elements =
                        &elements[range.start * $order * $order..][..matrix_count * $order * $order];
                    let outputs =
                        Scratch::borrow_chunks(outputs, range.start..range.start + matrix_count, range.end);
                    return match_type!(T, [f32, f64] as F, |same| {
                        let operands = (same.as_concrete_slice(elements), cast_outputs(same, outputs));
                        // SAFETY: `GroupRoutine` has no preconditions.
                        unsafe { dispatch(GroupRoutine::<K, $order>(PhantomData), operands) }
                    }, 0);
                }
            }
        )+};
    }
    dispatch_orders!(2 3 4);
    0
}

/// Runs the kernel `K` on `matrix` if that is faster than the scalar algorithm. Returns true if `outputs`
/// hold a valid result.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(crate) fn run_single<
    T: Field,
    K: LaneKernel<OUTPUTS>,
    M: Extent,
    N: Extent,
    const OUTPUTS: usize,
>(
    _: K,
    matrix: &MatrixMut<'_, T, M, N>,
    outputs: &mut [Scratch<'_, T>; OUTPUTS],
) -> bool {
    if const { K::IS_FASTER_FOR_SINGLE_2X2 && !BARE_METAL && M::STATIC == 2 && N::STATIC == 2 } {
        match_type!(
            T,
            [f32, f64] as F,
            |same| {
                let operands = (
                    same.as_concrete_slice(matrix.elements()),
                    cast_outputs(same, Scratch::borrow_chunks(outputs, 0..1, 1)),
                );
                // SAFETY: `Scalar` requires no processor feature.
                unsafe { run_groups::<K, Scalar<F>, 2, OUTPUTS>(operands) == 1 }
            },
            false
        )
    } else {
        false
    }
}

#[cfg_attr(not(debug_assertions), inline(always))]
fn cast_outputs<'a, T: Copy, F: Cast + 'static, const OUTPUTS: usize>(
    same: TypeEq<T, F>,
    outputs: [Scratch<'a, T>; OUTPUTS],
) -> [Scratch<'a, F>; OUTPUTS] {
    outputs.map(|output| Scratch(same.as_concrete_slice_mut(output.0)))
}

/// The elements of the input matrices, and the output buffers.
type Operands<'a, F, const OUTPUTS: usize> = (&'a [F], [Scratch<'a, F>; OUTPUTS]);

struct GroupRoutine<K, const ORDER: usize>(PhantomData<K>);

impl<F: SimdFloat, K: LaneKernel<OUTPUTS>, const ORDER: usize, const OUTPUTS: usize>
    Routine<Operands<'_, F, OUTPUTS>> for GroupRoutine<K, ORDER>
{
    type Output = u64;
    const MAX_BYTES: usize = 64;

    #[cfg_attr(not(debug_assertions), inline(always))]
    unsafe fn run<I: InstructionSet>(self, operands: Operands<'_, F, OUTPUTS>) -> u64 {
        // SAFETY: `I` is supported.
        unsafe { run_groups::<K, F::Vector<I>, ORDER, OUTPUTS>(operands) }
    }
}

/// # Safety
/// The processor must support the instruction set of `V`.
#[cfg_attr(not(debug_assertions), inline(always))]
unsafe fn run_groups<
    K: LaneKernel<OUTPUTS>,
    V: FloatVector,
    const ORDER: usize,
    const OUTPUTS: usize,
>(
    (elements, mut outputs): Operands<'_, V::Element, OUTPUTS>,
) -> u64 {
    let (len, mut valid_bits) = (ORDER * ORDER, 0);
    let matrix_count = elements.len() / len;
    for group in 0..matrix_count / V::LANES {
        let first = group * V::LANES;
        // SAFETY: the caller guarantees that the processor supports `V`.
        let mut matrix = [[Floats(unsafe { V::zero() }); ORDER]; ORDER];
        gather(matrix.as_flattened_mut(), &elements[first * len..], len);
        valid_bits |= K::run(
            matrix,
            Scratch::borrow_chunks(&mut outputs, first..first + V::LANES, matrix_count),
        )
        .bits()
            << first;
    }
    valid_bits
}
