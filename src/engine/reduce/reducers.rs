//! The arithmetic of reductions, independent of the order in which the kernels visit elements.
//!
//! A reduction has two levels. A few terms merge into a *partial result*, with cheap arithmetic that
//! vectorizes. Partial results accumulate into a *total*, whose error does not grow with their number.

use core::hint::select_unpredictable;
use core::marker::PhantomData;
use core::ops::Range;

use super::operations::{Extreme, Operation};
use super::runs;
use super::tuning::{ACCUMULATORS, CHAIN_LEN, MAX_PARTIAL_LEN, SEARCH_BLOCK_BYTES};
use crate::element::{Primitive, is_nan};
use crate::simd::{InstructionSet, SEGMENT, Scalar, Vector};

/// One kind of reduction. Every kernel is generic over it.
pub trait Reducer: Copy {
    type Input: Copy;
    type Output: Copy;
    /// A per-output parameter of `term`, such as the mean for a variance.
    type Center: Copy;
    type Partial: Copy;
    type Total: Copy;

    /// Whether it finds the position of one element. A partial result then covers part of one loop, going forwards.
    const ORDERED: bool = false;
    /// Whether `read_center` reads the output.
    const CENTERED: bool = false;
    /// Whether the reduction of zero elements is an error.
    const NEEDS_ELEMENTS: bool = false;
    /// The lengths of run that `reduce_four_slices` takes.
    const SHORT_RUNS: Range<usize> = 0..0;
    /// Whether it sums into the input's type, and is replaced by a more accurate sum if that type has one.
    const IS_SEMIRING_SUM: bool = false;

    /// Returns whether `SHORT_RUNS` applies to the element type, for when a constant cannot identify that type.
    #[inline(always)]
    fn supports_short_runs() -> bool {
        true
    }

    /// For an ordered reducer, returns whether the later element `candidate` replaces `current`.
    fn replaces(_candidate: Self::Input, _current: Self::Input) -> bool {
        unreachable!("this reducer is not ordered")
    }

    /// Returns the center. It calls `output` to read the output's current value only if `CENTERED` is set.
    fn read_center(output: impl FnOnce() -> Self::Output) -> Self::Center;

    /// The partial result of no elements, for a chain that starts at `position`.
    fn empty_partial(position: usize) -> Self::Partial;
    fn term(element: Self::Input, center: Self::Center, position: usize) -> Self::Partial;
    fn merge(earlier: Self::Partial, later: Self::Partial) -> Self::Partial;

    /// Merges four terms in pairs, which keeps the chain of dependent operations short.
    #[inline(always)]
    fn merge_four(terms: [Self::Partial; 4]) -> Self::Partial {
        merge_pairs::<Self>(terms)
    }

    /// The total of no elements.
    fn empty_total() -> Self::Total;
    fn accumulate(total: Self::Total, partial: Self::Partial) -> Self::Total;

    fn finish(&self, total: Self::Total, count: usize) -> Self::Output;
    /// As `finish`, where one partial result covers all the elements.
    fn finish_partial(&self, partial: Self::Partial, count: usize) -> Self::Output;

    /// The longest run that `reduce_slice` takes.
    #[inline(always)]
    fn max_block_len<I: InstructionSet>() -> usize {
        MAX_PARTIAL_LEN
    }

    /// The partial result of a run that is not empty. `positions` holds the first and the step.
    ///
    /// # Safety
    /// The CPU supports `I`.
    #[inline(always)]
    unsafe fn reduce_slice<I: InstructionSet>(
        run: &[Self::Input],
        center: Self::Center,
        positions: (usize, usize),
    ) -> Self::Partial {
        reduce_sequentially::<Self>(run, center, positions)
    }

    /// As `reduce_slice`, for the `len` elements that `element` computes, from this position on.
    ///
    /// # Safety
    /// The CPU supports `I`.
    #[inline(always)]
    unsafe fn reduce_from_fn<I: InstructionSet>(
        len: usize,
        mut element: impl FnMut(usize) -> Self::Input,
        center: Self::Center,
        position: usize,
    ) -> Self::Partial {
        let mut partial = Self::empty_partial(position);
        for index in 0..len {
            partial = Self::merge(
                partial,
                Self::term(element(index), center, position + index),
            );
        }
        partial
    }

    /// As `reduce_slice`, for four short runs at once. `OUTPUTS` is 4 for one partial result per run, or 1
    /// for the partial result of all four.
    ///
    /// # Safety
    /// The CPU supports `I`. Each run has `len` elements, which is in `SHORT_RUNS`.
    unsafe fn reduce_four_slices<I: InstructionSet, const OUTPUTS: usize>(
        _starts: [*const Self::Input; 4],
        _len: usize,
        _centers: [Self::Center; 4],
    ) -> [Self::Partial; OUTPUTS] {
        unreachable!("`SHORT_RUNS` is empty for this reducer")
    }
}

#[inline(always)]
pub(super) fn merge_pairs<R: Reducer>([a, b, c, d]: [R::Partial; 4]) -> R::Partial {
    R::merge(R::merge(a, b), R::merge(c, d))
}

#[inline(always)]
pub(super) fn reduce_sequentially<R: Reducer>(
    run: &[R::Input],
    center: R::Center,
    (first, step): (usize, usize),
) -> R::Partial {
    let mut partial = R::empty_partial(first);
    for (index, &element) in run.iter().enumerate() {
        partial = R::merge(partial, R::term(element, center, first + index * step));
    }
    partial
}

/// As [`reduce_sequentially`], in several chains that the optimizer can vectorize. Positions are lost.
#[cfg(any(feature = "half", feature = "num-complex"))]
#[inline(always)]
pub(super) fn reduce_in_lanes<R: Reducer>(run: &[R::Input], center: R::Center) -> R::Partial {
    let (chunks, rest) = run.as_chunks::<{ super::tuning::SCALAR_LANES }>();
    let mut partial = reduce_sequentially::<R>(rest, center, (0, 0));
    if let Some((first, chunks)) = chunks.split_first() {
        let mut lanes = [R::empty_partial(0); super::tuning::SCALAR_LANES];
        for (lane, &element) in lanes.iter_mut().zip(first) {
            *lane = R::term(element, center, 0);
        }
        for chunk in chunks {
            for (lane, &element) in lanes.iter_mut().zip(chunk) {
                *lane = R::merge(*lane, R::term(element, center, 0));
            }
        }
        partial = lanes.into_iter().fold(partial, R::merge);
    }
    partial
}

/// The reduction of numbers by an [`Operation`].
#[derive(Clone, Copy, Default)]
pub struct Numeric<T, O> {
    /// The delta degrees of freedom: an average divides by `count - ddof`.
    ddof: usize,
    operation: PhantomData<(T, O)>,
}

impl<T, O> Numeric<T, O> {
    #[inline(always)]
    pub(crate) fn with_ddof(ddof: usize) -> Self {
        Self {
            ddof,
            operation: PhantomData,
        }
    }
}

impl<T: Primitive, O: Operation> Numeric<T, O> {
    const MARKS_OVERFLOW: bool = O::MARKS_OVERFLOW && !T::IS_FLOAT_LANE;
}

/// Kahan's compensated sum, or for other operations a value whose `excess` is 0.
#[derive(Clone, Copy)]
pub struct Compensated<T> {
    pub(super) value: T,
    /// The rounding error in `value`.
    pub(super) excess: T,
}

impl<T> From<[T; 2]> for Compensated<T> {
    #[inline(always)]
    fn from([value, excess]: [T; 2]) -> Self {
        Self { value, excess }
    }
}

impl<T: Primitive, O: Operation> Reducer for Numeric<T, O> {
    type Input = T;
    type Output = T;
    type Center = T;
    type Partial = T;
    type Total = Compensated<T>;

    const CENTERED: bool = O::CENTERED;
    const NEEDS_ELEMENTS: bool = O::SELECTS;
    // From one register of the narrowest kind up to a full chain of them.
    const SHORT_RUNS: Range<usize> = if T::IS_FLOAT_LANE {
        let lanes = SEGMENT / size_of::<T>();
        lanes..CHAIN_LEN * lanes + 1
    } else {
        0..0
    };

    #[inline(always)]
    fn read_center(output: impl FnOnce() -> T) -> T {
        if O::CENTERED { output() } else { T::ZERO }
    }

    #[inline(always)]
    fn empty_partial(_: usize) -> T {
        O::identity()
    }

    #[inline(always)]
    fn term(element: T, center: T, _: usize) -> T {
        O::term(Scalar(element), Scalar(center)).0
    }

    #[inline(always)]
    fn merge(earlier: T, later: T) -> T {
        if const { !Self::MARKS_OVERFLOW } {
            O::combine(Scalar(earlier), Scalar(later)).0
        } else if const { O::ADDS } {
            T::add_marked(earlier, later)
        } else {
            T::multiply_marked(earlier, later)
        }
    }

    #[inline(always)]
    fn merge_four(terms: [T; 4]) -> T {
        if const { Self::MARKS_OVERFLOW && O::ADDS } {
            T::add_four_marked(terms)
        } else {
            merge_pairs::<Self>(terms)
        }
    }

    #[inline(always)]
    fn empty_total() -> Compensated<T> {
        Compensated {
            value: if O::ADDS { T::ZERO } else { O::identity() },
            excess: T::ZERO,
        }
    }

    #[inline(always)]
    fn accumulate(total: Compensated<T>, partial: T) -> Compensated<T> {
        if const { !(O::ADDS && T::IS_FLOAT_LANE) } {
            return Compensated {
                value: Self::merge(total.value, partial),
                ..total
            };
        }
        let addend = partial - total.excess;
        let value = total.value + addend;
        let excess = (value - total.value) - addend;
        // An infinite sum has no finite excess, and must not turn into NaN.
        let finite = excess * T::ZERO == T::ZERO;
        Compensated {
            value,
            excess: if finite { excess } else { T::ZERO },
        }
    }

    #[inline(always)]
    fn finish(&self, total: Compensated<T>, count: usize) -> T {
        self.finish_partial(total.value, count)
    }

    #[inline(always)]
    fn finish_partial(&self, partial: T, count: usize) -> T {
        // Some kernels start from -0.0 or from a term. Adding 0 normalizes the result to +0.0, as in NumPy.
        let partial = if O::ADDS { partial + T::ZERO } else { partial };
        if O::AVERAGES {
            partial / T::from_element_count(count.saturating_sub(self.ddof))
        } else {
            partial
        }
    }

    #[inline(always)]
    fn max_block_len<I: InstructionSet>() -> usize {
        if O::ADDS && T::IS_FLOAT_LANE {
            CHAIN_LEN * ACCUMULATORS * T::RegisterOf::<I>::LANES
        } else {
            MAX_PARTIAL_LEN
        }
    }

    #[inline(always)]
    unsafe fn reduce_slice<I: InstructionSet>(run: &[T], center: T, _: (usize, usize)) -> T {
        if const { Self::MARKS_OVERFLOW } {
            // SAFETY: the CPU supports `I`, and `reduce_from_fn` passes only indices below the length.
            unsafe {
                Self::reduce_from_fn::<I>(run.len(), |index| *run.get_unchecked(index), center, 0)
            }
        } else {
            // SAFETY: the CPU supports `I`.
            unsafe { runs::reduce_run::<T::RegisterOf<I>, O>(run, center) }
        }
    }

    #[inline(always)]
    unsafe fn reduce_from_fn<I: InstructionSet>(
        len: usize,
        element: impl FnMut(usize) -> T,
        center: T,
        _: usize,
    ) -> T {
        if const { !Self::MARKS_OVERFLOW } {
            // SAFETY: the CPU supports `I`.
            unsafe { runs::reduce_computed_run::<T::RegisterOf<I>, O>(len, element, center) }
        } else if const { O::ADDS } {
            T::compute_marked_sum(len, element)
        } else {
            runs::compute_marked_product(len, element)
        }
    }

    #[inline(always)]
    unsafe fn reduce_four_slices<I: InstructionSet, const OUTPUTS: usize>(
        starts: [*const T; 4],
        len: usize,
        centers: [T; 4],
    ) -> [T; OUTPUTS] {
        // SAFETY: the CPU supports `I`, and each run has `len` elements, which fill a segment.
        unsafe { runs::reduce_four_runs::<T::RegisterOf<I>, O, OUTPUTS>(starts, len, centers) }
    }
}

/// The first position of the extreme value, or of a NaN.
#[derive(Clone, Copy, Default)]
pub struct ArgExtreme<T, O>(PhantomData<(T, O)>);

impl<T: Primitive, O: Extreme> Reducer for ArgExtreme<T, O> {
    type Input = T;
    type Output = usize;
    type Center = ();
    type Partial = (T, usize);
    type Total = (T, usize);

    const ORDERED: bool = true;
    const NEEDS_ELEMENTS: bool = true;

    #[inline(always)]
    fn replaces(candidate: T, current: T) -> bool {
        !O::is_at_least_as_extreme(current, candidate) & !is_nan(current)
    }

    #[inline(always)]
    fn read_center(_: impl FnOnce() -> usize) {}

    #[inline(always)]
    fn empty_partial(position: usize) -> (T, usize) {
        (O::identity(), position)
    }

    #[inline(always)]
    fn term(element: T, (): (), position: usize) -> (T, usize) {
        (element, position)
    }

    #[inline(always)]
    fn merge(earlier: (T, usize), later: (T, usize)) -> (T, usize) {
        (
            O::combine(Scalar(earlier.0), Scalar(later.0)).0,
            select_unpredictable(Self::replaces(later.0, earlier.0), later.1, earlier.1),
        )
    }

    #[inline(always)]
    fn empty_total() -> (T, usize) {
        Self::empty_partial(usize::MAX)
    }

    #[inline(always)]
    fn accumulate(total: (T, usize), partial: (T, usize)) -> (T, usize) {
        if partial.1 < total.1 {
            Self::merge(partial, total)
        } else {
            Self::merge(total, partial)
        }
    }

    #[inline(always)]
    fn finish(&self, total: (T, usize), _: usize) -> usize {
        total.1
    }

    #[inline(always)]
    fn finish_partial(&self, partial: (T, usize), _: usize) -> usize {
        partial.1
    }

    #[inline(always)]
    fn max_block_len<I: InstructionSet>() -> usize {
        SEARCH_BLOCK_BYTES / size_of::<T>()
    }

    #[inline(always)]
    unsafe fn reduce_slice<I: InstructionSet>(
        run: &[T],
        (): (),
        (first, step): (usize, usize),
    ) -> (T, usize) {
        if run.len() < runs::SEARCH_LANES {
            return reduce_sequentially::<Self>(run, (), (first, step));
        }
        // SAFETY: the CPU supports `I`.
        let best = unsafe { runs::reduce_run::<T::RegisterOf<I>, O>(run, T::ZERO) };
        let index = runs::find_position(run, |element| (element == best) | is_nan(element));
        (best, first + index * step)
    }
}

/// Whether all elements are true if `ALL` is set, and whether any is if not.
#[derive(Clone, Copy, Default)]
pub struct Logical<const ALL: bool>;

// Bytes vectorize better than `bool`s do.
impl<const ALL: bool> Reducer for Logical<ALL> {
    type Input = bool;
    type Output = bool;
    type Center = ();
    type Partial = u8;
    type Total = u8;

    #[inline(always)]
    fn read_center(_: impl FnOnce() -> bool) {}

    #[inline(always)]
    fn empty_partial(_: usize) -> u8 {
        ALL.into()
    }

    #[inline(always)]
    fn term(element: bool, (): (), _: usize) -> u8 {
        element.into()
    }

    #[inline(always)]
    fn merge(earlier: u8, later: u8) -> u8 {
        if ALL {
            earlier & later
        } else {
            earlier | later
        }
    }

    #[inline(always)]
    fn empty_total() -> u8 {
        ALL.into()
    }

    #[inline(always)]
    fn accumulate(total: u8, partial: u8) -> u8 {
        Self::merge(total, partial)
    }

    #[inline(always)]
    fn finish(&self, total: u8, _: usize) -> bool {
        total != 0
    }

    #[inline(always)]
    fn finish_partial(&self, partial: u8, _: usize) -> bool {
        partial != 0
    }
}
