//! Reduces dense runs of floats in registers. The optimizer may not reorder their arithmetic, so it
//! cannot do that by itself.

use core::hint::select_unpredictable;

use super::operations::Operation;
use super::tuning::{ACCUMULATORS, MAX_BRANCHLESS_SEARCH, PRODUCT_CHUNK, SEARCH_STEP};
use crate::element::{Primitive, scalar_max, scalar_min};
use crate::simd::{Lane, SEGMENT, Scalar, Vector};

/// Merges the terms of a run, a register at a time.
///
/// # Safety
/// The CPU supports `V`.
#[inline(always)]
pub(super) unsafe fn reduce_run<V: Vector<Element: Primitive>, O: Operation>(
    run: &[V::Element],
    center: V::Element,
) -> V::Element {
    // The optimizer may reorder integer arithmetic, and vectorizes it unaided.
    if const { !V::Element::IS_FLOAT_LANE } {
        return reduce_scalars::<_, O>(run, center);
    }
    let len = run.len();
    if len < V::LANES {
        return reduce_scalars::<_, O>(run, center);
    }
    // SAFETY: the CPU supports `V`, and each load ends at or before `len`.
    unsafe {
        let center = V::splat(center);
        macro_rules! term {
            ($offset:expr) => {
                load_term::<V, O>(run.as_ptr(), len, $offset, center)
            };
        }
        let mut partial = term!(0);
        let mut done = V::LANES;
        let stride = ACCUMULATORS * V::LANES;
        if len >= stride {
            let (mut b, mut c, mut d) = (term!(V::LANES), term!(2 * V::LANES), term!(3 * V::LANES));
            done = stride;
            while done + stride <= len {
                partial = O::combine(partial, term!(done));
                b = O::combine(b, term!(done + V::LANES));
                c = O::combine(c, term!(done + 2 * V::LANES));
                d = O::combine(d, term!(done + 3 * V::LANES));
                done += stride;
            }
            partial = O::combine(O::combine(partial, b), O::combine(c, d));
        }
        for _ in 1..ACCUMULATORS {
            if done + V::LANES <= len {
                partial = O::combine(partial, term!(done));
                done += V::LANES;
            }
        }
        if done < len {
            partial = O::combine(
                partial,
                mask_overlap::<V, O>(term!(len - V::LANES), len - done),
            );
        }
        partial.reduce::<O>()
    }
}

/// As [`reduce_run`], for the `len` elements that `element` computes, once each. The optimizer
/// vectorizes the filling of each register.
///
/// # Safety
/// The CPU supports `V`.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(super) unsafe fn reduce_computed_run<V: Vector<Element: Primitive>, O: Operation>(
    len: usize,
    mut element: impl FnMut(usize) -> V::Element,
    center: V::Element,
) -> V::Element {
    let (mut partial, mut done) = (Scalar(O::identity()), 0);
    if V::Element::IS_FLOAT_LANE && len >= V::LANES {
        // SAFETY: the CPU supports `V`.
        let (center, identity) = unsafe { (V::splat(center), V::splat(O::identity())) };
        let mut merged = identity;
        if len >= ACCUMULATORS * V::LANES {
            let mut partials = [identity; ACCUMULATORS];
            while done + ACCUMULATORS * V::LANES <= len {
                let registers = fill_registers([identity; ACCUMULATORS], done, &mut element);
                for index in 0..ACCUMULATORS {
                    partials[index] =
                        O::combine(partials[index], O::term(registers[index], center));
                }
                done += ACCUMULATORS * V::LANES;
            }
            let [a, b, c, d] = partials;
            merged = O::combine(O::combine(a, b), O::combine(c, d));
        }
        while done + V::LANES <= len {
            let [register] = fill_registers([identity], done, &mut element);
            merged = O::combine(merged, O::term(register, center));
            done += V::LANES;
        }
        partial = Scalar(merged.reduce::<O>());
    }
    while done < len {
        partial = O::combine(partial, O::term(Scalar(element(done)), Scalar(center)));
        done += 1;
    }
    partial.0
}

/// Returns the product of the `len` integers that `element` computes, or the overflow marker.
///
/// A checked multiplication does not vectorize. But a long product that fits has a 0, or almost only
/// factors of 1 and -1, and chunks of those need no check.
#[inline(always)]
pub(super) fn compute_marked_product<T: Primitive>(
    len: usize,
    mut element: impl FnMut(usize) -> T,
) -> T {
    let (mut product, mut done) = (T::ONE, 0);
    while done + PRODUCT_CHUNK <= len {
        let mut factors = [T::ONE; PRODUCT_CHUNK];
        for (index, factor) in factors.iter_mut().enumerate() {
            *factor = element(done + index);
        }
        done += PRODUCT_CHUNK;
        if product == T::ZERO {
            continue;
        }
        let (mut least, mut greatest, mut wrapped) = (T::ONE, T::ONE, T::ONE);
        for factor in factors {
            (least, greatest) = (scalar_min(least, factor), scalar_max(greatest, factor));
            wrapped = T::wrapping_product(wrapped, factor);
        }
        product = if greatest == T::ONE && least + T::ONE >= T::ZERO {
            T::multiply_marked(product, wrapped)
        } else {
            factors.into_iter().fold(product, T::multiply_marked)
        };
    }
    (done..len).map(element).fold(product, T::multiply_marked)
}

/// The registers, with the elements from `first` on in their lanes.
#[cfg_attr(not(debug_assertions), inline(always))]
fn fill_registers<V: Vector, const COUNT: usize>(
    mut registers: [V; COUNT],
    first: usize,
    element: &mut impl FnMut(usize) -> V::Element,
) -> [V; COUNT] {
    let lanes = registers.as_mut_ptr().cast::<V::Element>();
    for lane in 0..COUNT * V::LANES {
        // SAFETY: each vector is laid out as an array of its lanes.
        unsafe { *lanes.add(lane) = element(first + lane) };
    }
    registers
}

/// Merges the terms of each of four runs, a register each. Short runs share the cost of the loop
/// and of merging lanes. `OUTPUTS` is 4 for one result per run, or 1 for the result of all four.
///
/// # Safety
/// The CPU supports `V`. Each run has `len` elements, which fill a segment.
#[inline(always)]
#[expect(
    clippy::collapsible_if,
    reason = "only a lone `if const` skips compiling its branch"
)]
pub(super) unsafe fn reduce_four_runs<
    V: Vector<Element: Primitive>,
    O: Operation,
    const OUTPUTS: usize,
>(
    starts: [*const V::Element; 4],
    len: usize,
    centers: [V::Element; 4],
) -> [V::Element; OUTPUTS] {
    // SAFETY: the CPU supports `V` and its narrower vectors, and each load ends at or before `len`.
    unsafe {
        if const { size_of::<V>() > SEGMENT } {
            if len < V::LANES {
                return reduce_four_runs::<V::Narrower, O, OUTPUTS>(starts, len, centers);
            }
        }
        macro_rules! term {
            ($run:expr, $offset:expr) => {
                load_term::<V, O>(starts[$run], len, $offset, V::splat(centers[$run]))
            };
        }
        let mut partials = [term!(0, 0), term!(1, 0), term!(2, 0), term!(3, 0)];
        let mut done = V::LANES;
        while done + V::LANES <= len {
            for (run, partial) in partials.iter_mut().enumerate() {
                *partial = O::combine(*partial, term!(run, done));
            }
            done += V::LANES;
        }
        if done < len {
            for (run, partial) in partials.iter_mut().enumerate() {
                let last = term!(run, len - V::LANES);
                *partial = O::combine(*partial, mask_overlap::<V, O>(last, len % V::LANES));
            }
        }
        if const { OUTPUTS == 1 } {
            let [a, b, c, d] = partials;
            [O::combine(O::combine(a, b), O::combine(c, d)).reduce::<O>(); OUTPUTS]
        } else {
            let results = V::reduce_each::<O>(partials);
            core::array::from_fn(|run| results[run])
        }
    }
}

/// # Safety
/// `len` elements from `start` can be read, and a register from `offset` ends among them.
#[inline(always)]
unsafe fn load_term<V: Vector, O: Operation>(
    start: *const V::Element,
    len: usize,
    offset: usize,
    center: V,
) -> V {
    debug_assert!(offset + V::LANES <= len);
    // SAFETY: `center` shows that the CPU supports `V`, and the register ends within the run.
    O::term(unsafe { V::load(start.add(offset)) }, center)
}

/// A run's last register overlaps the one before it. This keeps only its last `count` terms.
#[inline(always)]
fn mask_overlap<V: Vector<Element: Primitive>, O: Operation>(last: V, count: usize) -> V {
    if O::SELECTS {
        return last;
    }
    // SAFETY: `last` shows that the CPU supports `V`.
    last.keep_last(count, unsafe { V::splat(O::identity()) })
}

/// The elements that [`find_position`] compares at once.
pub(super) const SEARCH_LANES: usize = 8;

/// The first position of an element that satisfies `predicate`, in a run that has one and fills [`SEARCH_LANES`].
#[inline(always)]
pub(super) fn find_position<T: Copy>(run: &[T], predicate: impl Fn(T) -> bool) -> usize {
    let (mut start, mut end) = (0, run.len());
    if end > MAX_BRANCHLESS_SEARCH {
        let has_none =
            |step: &&[T; SEARCH_STEP]| !step.iter().fold(false, |found, &x| found | predicate(x));
        let skipped = run.as_chunks().0.iter().take_while(has_none).count();
        end = end.min((skipped + 1) * SEARCH_STEP);
        start = end - SEARCH_STEP;
    }
    // Going backwards, each lane ends with its first match. The last lanes overlap those before them.
    let (run, mut firsts) = (&run[start..end], [u32::MAX; SEARCH_LANES]);
    let mut offset = run.len() - SEARCH_LANES;
    loop {
        let lanes = &run[offset..][..SEARCH_LANES];
        for lane in 0..SEARCH_LANES {
            let index = offset as u32 + lane as u32;
            firsts[lane] = select_unpredictable(predicate(lanes[lane]), index, firsts[lane]);
        }
        if offset == 0 {
            return start + firsts.into_iter().fold(u32::MAX, u32::min) as usize;
        }
        offset = offset.saturating_sub(SEARCH_LANES);
    }
}

/// Merges the terms of a run, from first to last.
#[inline(always)]
fn reduce_scalars<T: Primitive, O: Operation>(run: &[T], center: T) -> T {
    let mut partial = Scalar(O::identity());
    for &element in run {
        partial = O::combine(partial, O::term(Scalar(element), Scalar(center)));
    }
    partial.0
}
