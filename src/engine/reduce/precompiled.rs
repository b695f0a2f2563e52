//! Compiles the runtime kernels of the common `f32` and `f64` reductions once, with the library.
//!
//! rustc links to a dependency's instance of an `#[inline(never)]` generic function instead of compiling it
//! again. Every runtime kernel is such a function, so a reference from the non-generic [`INSTANCES`] keeps it
//! out of each rebuild of a user's crate. Callers need no type test, and the linker discards unused instances.
//!
//! Debug builds and firmware omit this module, and compile only the kernels that they use.

use core::hint::black_box;

use num_traits::Float;

use super::entry::plan_and_reduce;
use super::fallback::{FallbackPass, RescaledMean, RescaledNorm, RescaledVariance};
use super::inner::SingleRun;
use super::job::Job;
use super::operations::Average;
use super::{Deviations, Max, Min, Numeric, Reducer, SemiringSum, Squares, softmax};
use crate::element::{Primitive, Semiring};
use crate::simd::dispatch;
use crate::simd::math::Elementary;

#[expect(
    dead_code,
    reason = "rustc compiles every function that a static references"
)]
static INSTANCES: [fn(); 2] = [instantiate_float::<f32>, instantiate_float::<f64>];

fn instantiate_float<T: Primitive + Semiring + Elementary + Float>() {
    instantiate_reducer::<SemiringSum<T>>();
    instantiate_reducer::<Numeric<T, Average>>();
    instantiate_reducer::<Numeric<T, Min>>();
    instantiate_reducer::<Numeric<T, Max>>();
    instantiate_reducer::<Numeric<T, Deviations>>();
    instantiate_reducer::<Numeric<T, Squares>>();
    black_box([
        FallbackPass::<T, RescaledMean, *const T, 3>::recompute as *const (),
        FallbackPass::<T, RescaledNorm, *const T, 3>::recompute as *const (),
        FallbackPass::<T, RescaledVariance<false>, *const T, 3>::recompute as *const (),
        FallbackPass::<T, RescaledVariance<true>, *const T, 3>::recompute as *const (),
        softmax::<T, false> as *const (),
    ]);
}

fn instantiate_reducer<R: Reducer>() {
    black_box([
        plan_and_reduce::<R> as *const (),
        dispatch::<SingleRun, &Job<'_, R>> as *const (),
    ]);
}
