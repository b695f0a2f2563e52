//! The functions that `einsum!`, `rearrange!`, `reduce!` and `repeat!` expand to.
//!
//! Each takes the pattern `W` and the operation `J` as types, then the operands and the sizes. The last
//! argument is a destination, or a function whose signature determines the result's shape.

use core::marker::PhantomData;

use super::inference::Extents;
use super::pattern::ConstPattern;
use super::run::{self, AllocatingSink, CallSite, PatternOp, ViewList, Views, check_call};
use crate::error::{Error, or_panic, require};
use crate::marker::{Placement, RowMajor};
use crate::shape::Shape;
use crate::storage::{OwnedTensor, fits_inline};
use crate::tensor::AsViewMut;

/// The reductions that `reduce!` takes by name.
pub mod reductions {
    use crate::element::Semiring;
    use crate::engine::reduce::fallback::NoFallback;
    use crate::engine::reduce::{self, Numeric, OverflowCheckedSemiringSum, SemiringSum};
    use crate::notation::run::PatternReduction;
    use crate::ops::{BuiltinScalar, Number};

    macro_rules! reductions {
        ($($name:ident where $bound:ident: $reducer:ty, $second_pass:ty;)+) => {$(
            #[doc = concat!("The reduction `", stringify!($name), "`.")]
            pub enum $name {}
            impl<T: $bound> PatternReduction<T> for $name {
                type Reducer = $reducer;
                type Fallback = $second_pass;
            }
        )+};
    }
    reductions! {
        Sum where Semiring: SemiringSum<T>, OverflowCheckedSemiringSum;
        Mean where BuiltinScalar: T::Mean, T::MeanFallback;
        Min where Number: Numeric<T, reduce::Min>, NoFallback;
        Max where Number: Numeric<T, reduce::Max>, NoFallback;
        Product where BuiltinScalar: T::Product, T::ProductFallback;
    }
}

type PatternOutput<T, G, R> = OwnedTensor<T, R, RowMajor, <G as ViewList<T>>::Placement>;
type ResultPlacement<T, G, R> =
    <<G as ViewList<T>>::Placement as Placement>::For<<R as Shape>::Runtime>;

/// Returns the error that creating a result of shape `R` causes, if it is known at compile time.
const fn check_new_result<T, W, J, G, Z, R, const L: usize, const N: usize>() -> Result<(), Error>
where
    W: ConstPattern<L, N>,
    J: PatternOp<T>,
    G: ViewList<T>,
    Z: Extents,
    R: Shape,
{
    match check_call::<T, CallSite<T, W, G, Z, R, RowMajor>, L, N>(J::KIND) {
        Ok(()) => fits_inline::<T, R, G::Placement>(),
        error => error,
    }
}

/// Evaluates the pattern `W` on `views`, and returns the result as a new tensor.
#[inline(always)]
#[track_caller]
pub fn evaluate<T, W, J, G, Z, R, const L: usize, const N: usize>(
    _: W,
    _: PhantomData<J>,
    views: Views<T, G>,
    sizes: Z,
    _: impl Fn(PhantomData<(G::Shapes, Z)>) -> PhantomData<R>,
) -> PatternOutput<T, G, R>
where
    W: ConstPattern<L, N>,
    J: PatternOp<T>,
    G: ViewList<T>,
    Z: Extents,
    R: Shape,
{
    const { require(check_new_result::<T, W, J, G, Z, R, L, N>()) };
    let sink = AllocatingSink::<R, ResultPlacement<T, G, R>>(PhantomData);
    or_panic(run::evaluate::<T, W, J, G, Z, _, L, N>(views, sizes, sink))
}

/// As [`evaluate`], but returns an error instead of panicking.
#[inline(always)]
pub fn try_evaluate<T, W, J, G, Z, R, const L: usize, const N: usize>(
    _: W,
    _: PhantomData<J>,
    views: Views<T, G>,
    sizes: Z,
    _: impl Fn(PhantomData<(G::Shapes, Z)>) -> PhantomData<R>,
) -> Result<PatternOutput<T, G, R>, Error>
where
    W: ConstPattern<L, N>,
    J: PatternOp<T>,
    G: ViewList<T>,
    Z: Extents,
    R: Shape,
{
    const { require(fits_inline::<T, R, G::Placement>()) };
    let sink = AllocatingSink::<R, ResultPlacement<T, G, R>>(PhantomData);
    run::evaluate::<T, W, J, G, Z, _, L, N>(views, sizes, sink)
}

/// Evaluates `pattern` on `views`, and overwrites `destination` with the result.
#[inline(always)]
#[track_caller]
#[rustfmt::skip] // The `const` block stays on one line, so that its compile error is short.
pub fn evaluate_into<T, W, J, G, Z, R, D, const L: usize, const N: usize>(
    pattern: W,
    operation: PhantomData<J>,
    views: Views<T, G>,
    sizes: Z,
    destination: D,
) where
    W: ConstPattern<L, N>,
    J: PatternOp<T>,
    G: ViewList<T>,
    Z: Extents,
    R: Shape,
    D: AsViewMut<T, R>,
{
    const { require(check_call::<T, CallSite<T, W, G, Z, R, D::Layout>, L, N>(J::KIND)) };
    or_panic(try_evaluate_into(
        pattern,
        operation,
        views,
        sizes,
        destination,
    ));
}

/// As [`evaluate_into`], but returns an error instead of panicking or failing to compile.
#[inline(always)]
pub fn try_evaluate_into<T, W, J, G, Z, R, const L: usize, const N: usize>(
    _: W,
    _: PhantomData<J>,
    views: Views<T, G>,
    sizes: Z,
    mut destination: impl AsViewMut<T, R>,
) -> Result<(), Error>
where
    W: ConstPattern<L, N>,
    J: PatternOp<T>,
    G: ViewList<T>,
    Z: Extents,
    R: Shape,
{
    run::evaluate::<T, W, J, G, Z, _, L, N>(views, sizes, destination.view_mut())
}
