//! Reductions, folds and running sums. They never allocate.
//!
//! The planner (`plan`) splits the axes into those that are *reduced* and those that are *kept*. Small static
//! shapes, and everything on bare metal, then run as scalar loops (`inline`). Other tensors use kernels that
//! all shapes share, which compute one output (`inner`) or one row of outputs (`outer`, `small_extent`,
//! `arg_extreme`) at a time. Expressions use the kernels in `computed`. Every kernel is generic over a
//! [`Reducer`], which defines the arithmetic, and a [`Fallback`] recomputes the results that overflowed.

mod arg_extreme;
#[cfg(feature = "num-complex")]
mod complex;
mod computed;
mod converted;
mod entry;
pub(crate) mod fallback;
mod fold;
mod inline;
mod inner;
mod job;
mod log_sum_exp;
mod mean;
mod norms;
mod operations;
mod outer;
mod plan;
#[cfg(not(any(debug_assertions, target_os = "none")))]
mod precompiled;
mod reducers;
mod runs;
mod scan;
mod semiring;
mod skip_nan;
mod small_extent;
mod softmax;
#[cfg(test)]
mod tests;
mod tuning;
#[cfg(any(feature = "half", feature = "num-complex"))]
mod wide_norm;

#[cfg(feature = "num-complex")]
pub(crate) use complex::{ComplexNumeric, Parts, RescaledComplexMean};
pub(crate) use computed::{apply_fallback_computed, reduce_computed};
#[cfg(feature = "half")]
pub(crate) use converted::Widening;
pub(crate) use converted::{Conversion, Converted};
pub(crate) use entry::reduce;
pub use fallback::Fallback;
pub(crate) use fallback::apply_fallback;
pub(crate) use fold::fold;
pub(crate) use log_sum_exp::{LogSumExp, Peak};
pub use mean::HasMean;
pub(crate) use norms::{Largest, LpNormFallback};
pub(crate) use operations::{Deviations, Max, Min, Product, Squares, Sum, WrappingSum};
pub(crate) use plan::{ReduceDomain, ReducedAxes};
pub use reducers::Reducer;
pub(crate) use reducers::{ArgExtreme, Logical, Numeric};
pub(crate) use scan::running_sums;
pub(crate) use semiring::{ContractionSumFallback, OverflowCheckedSemiringSum, SemiringSum};
pub(crate) use skip_nan::{NanExtreme, NanMean, NanSum, RescaledNanSum};
pub(crate) use softmax::softmax;
#[cfg(any(feature = "half", feature = "num-complex"))]
pub(crate) use {operations::Average, wide_norm::WideNorm};
