//! Reducers that convert each element to a float first: magnitudes, and 16-bit floats.

use core::marker::PhantomData;

use super::reducers::Reducer;
use crate::element::{Cast, cast};
use crate::simd::InstructionSet;

/// Converts an element of type `T` to the term that is reduced.
pub trait Conversion<T, U>: Copy + Default {
    fn convert(element: T) -> U;
}

/// The element itself, in a wider type.
#[cfg(feature = "half")]
#[derive(Clone, Copy, Default)]
pub struct Widening;

#[cfg(feature = "half")]
impl<T: Cast, U: Cast> Conversion<T, U> for Widening {
    #[inline(always)]
    fn convert(element: T) -> U {
        cast(element)
    }
}

/// The reducer `R`, which has no center, of elements that `C` converts. Only the result is rounded to `Output`.
#[derive(Clone, Copy, Default)]
pub struct Converted<T, C, R, Output>(R, PhantomData<(T, C, Output)>);

impl<T: Copy, U: Cast + Default, C, R, Output: Cast> Reducer for Converted<T, C, R, Output>
where
    C: Conversion<T, U>,
    R: Reducer<Input = U, Output = U, Center = U>,
{
    type Input = T;
    type Output = Output;
    type Center = ();
    type Partial = R::Partial;
    type Total = R::Total;

    #[inline(always)]
    fn read_center(_: impl FnOnce() -> Output) {}

    #[inline(always)]
    fn empty_partial(position: usize) -> R::Partial {
        R::empty_partial(position)
    }

    #[inline(always)]
    fn term(element: T, (): (), position: usize) -> R::Partial {
        R::term(C::convert(element), U::default(), position)
    }

    #[inline(always)]
    fn merge(earlier: R::Partial, later: R::Partial) -> R::Partial {
        R::merge(earlier, later)
    }

    #[inline(always)]
    fn empty_total() -> R::Total {
        R::empty_total()
    }

    #[inline(always)]
    fn accumulate(total: R::Total, partial: R::Partial) -> R::Total {
        R::accumulate(total, partial)
    }

    #[inline(always)]
    fn finish(&self, total: R::Total, count: usize) -> Output {
        cast(self.0.finish(total, count))
    }

    #[inline(always)]
    fn finish_partial(&self, partial: R::Partial, count: usize) -> Output {
        cast(self.0.finish_partial(partial, count))
    }

    #[inline(always)]
    unsafe fn reduce_from_fn<I: InstructionSet>(
        len: usize,
        mut element: impl FnMut(usize) -> T,
        (): (),
        position: usize,
    ) -> R::Partial {
        // SAFETY: the CPU supports `I`.
        unsafe {
            R::reduce_from_fn::<I>(
                len,
                #[inline(always)]
                |index| C::convert(element(index)),
                U::default(),
                position,
            )
        }
    }

    #[inline(always)]
    fn max_block_len<I: InstructionSet>() -> usize {
        R::max_block_len::<I>()
    }

    #[inline(always)]
    unsafe fn reduce_slice<I: InstructionSet>(
        run: &[T],
        (): (),
        (first, _): (usize, usize),
    ) -> R::Partial {
        // SAFETY: the CPU supports `I`, and `reduce_from_fn` passes only indices below the length.
        unsafe {
            R::reduce_from_fn::<I>(
                run.len(),
                #[inline(always)]
                |index| C::convert(*run.get_unchecked(index)),
                U::default(),
                first,
            )
        }
    }
}
