//! The table of reductions.
//!
//! Each function below returns the [`Statistic`] of one reduction. From `fn sum_axis`, `#[reduction_table]`
//! generates the tensor methods `sum`, `sum_axis`, `sum_axis_into`, `try_sum_axis` and `try_sum_axis_into`,
//! and `sum` and `sum_axis` inside `fuse!` and `par_fuse!`. They all have the function's bounds and
//! parameters, and `sum` has its documentation.
//!
//! | Attribute | Meaning |
//! |---|---|
//! | `#[fallible]` | The reduction of a whole tensor can fail, so it has a `try_` variant too |
//! | `#[output(..)]` | The type of the result, if it is not the element type |
//! | `#[formula_override(name)]` | The function declares no reduction. It replaces the declaration `name` inside `fuse!` |
//! | `#[element(..)]` | On a section: the element type, if it is not `T`, and any `where` clause of the `impl` block |
//!
//! Each inner module is a section of the API reference. The generated code, whose templates are in
//! `macros/src/table/reductions.rs`, uses the imports of this file.

use rankwise_macros::{reduction_table, with_try_variant};

use super::ReduceOutput;
use super::formula::assign_reduction;
use super::statistics::{
    Norm, NormOfOrder, OfMagnitudes, OnePass, Revised, SoftMaximum, Statistic, Variance,
};
use crate::element::Semiring;
use crate::engine::reduce::fallback::OverflowCheckedSum;
use crate::engine::reduce::{
    ArgExtreme, Largest, Logical, Max, Min, NanExtreme, NanMean, NanSum, Numeric,
    OverflowCheckedSemiringSum, RescaledNanSum, SemiringSum, Sum, WrappingSum,
};
use crate::error::{Error, or_panic, require, require_early};
use crate::exec::formula::{HasOperandCount, Schedule, Term};
use crate::exec::reduce::{check_axes, check_axes_into};
use crate::fuse::{Reducible, ReductionResult};
use crate::marker::{Layout, Placement};
use crate::ops::{BuiltinScalar, Float, FloatOrComplex, Integer, Number};
use crate::shape::reduce::AllAxes;
use crate::shape::{AssignFrom, Reduce, ReduceAxes, Shape};
use crate::storage::{BuildResult, Storage, TensorBase, ViewMut, fits_inline};
use crate::tensor::AsViewMut;

#[reduction_table]
mod table {
    /// # Reductions
    ///
    /// Each comes in three forms: `sum()` over everything, `sum_axis(axes)` over the [axes](ReduceAxes)
    /// named, and `sum_axis_into(axes, destination)`, which allocates nothing.
    ///
    /// ```
    /// # use rankwise::prelude::*;
    /// let x = tensor![[1, 2, 3], [4, 5, 6]];
    /// assert_eq!(x.sum(), 21);
    /// assert_eq!(x.sum_axis(Axis::<0>), tensor![5, 7, 9]);
    /// assert_eq!(x.sum_axis(Keep::<1>), tensor![[6], [15]]);
    /// assert_eq!(x.sum_axis(axes![0, 1]), Tensor0::new(21));
    ///
    /// let mut table = Tensor2::<i32, 2, 2>::zeros();
    /// x.max_axis_into(Axis::<1>, table.slice_mut(s![.., 0]));
    /// assert_eq!(table, tensor![[3, 0], [6, 0]]);
    /// ```
    ///
    /// A bad axis, a destination of another shape, or an empty axis where an element is needed stops the
    /// build if the compiler can see it, and otherwise panics before anything is written. The `try_`
    /// forms return an [`Error`] in both cases. An integer sum or product that overflows is an error too. It
    /// is detected while the results are computed, so it leaves unspecified values in a destination.
    ///
    /// Elements are combined in an order that depends on the layout and the processor, so the last bits of a
    /// float result may vary with either.
    mod reductions {
        /// The sum of the elements, or 0 if there are none.
        ///
        /// The rounding error of a float sum does not grow with the number of elements: for `f32` it
        /// stays within about 1e-6 of the sum of their magnitudes. As in NumPy, a sum of negative zeros
        /// is `0.0`.
        ///
        /// Each part of a complex sum is as accurate as a float's. `f16` and `bf16` are added in `f32`,
        /// and any other [`Semiring`] with its own `+`. An integer sum is exact if it fits `T`, even if
        /// partial sums do not.
        ///
        /// # Panics
        /// In every build, if an integer sum does not fit `T`. [`cast`](Self::cast) to a wider type first,
        /// which makes no copy inside [`fuse!`](crate::fuse!), or use [`wrapping_sum`](Self::wrapping_sum).
        ///
        /// ```
        /// # use rankwise::prelude::*;
        /// let pixels = tensor![200u8, 100];
        /// assert!(pixels.try_sum().is_err());
        /// assert_eq!(fuse!(pixels.cast::<u32>().sum()), 300);
        /// ```
        #[fallible]
        fn sum_axis<T: Semiring>() -> Revised<SemiringSum<T>, OverflowCheckedSemiringSum> {
            Revised::new()
        }

        // A formula compiles its terms into each kernel, so it omits the run-time dispatch on the element
        // type. For 4096 `f32` elements, that dispatch adds 15% to the instruction count.
        #[formula_override(sum_axis)]
        fn sum_numbers<T: Number>() -> Revised<Numeric<T, Sum>, OverflowCheckedSum> {
            Revised::new()
        }

        /// The sum of integers, wrapped to the range of `T`, as a checksum needs. It has no overflow check.
        ///
        /// ```
        /// # use rankwise::prelude::*;
        /// assert_eq!(tensor![200u8, 100].wrapping_sum(), 44);
        /// ```
        fn wrapping_sum_axis<T: Integer>() -> OnePass<Numeric<T, WrappingSum>> {
            OnePass::new()
        }

        /// The product of the elements, or 1 if there are none.
        ///
        /// A float product is zero, infinite or NaN only if the true product is out of range or an
        /// element makes it so. One that passes through the subnormal numbers on the way can lose
        /// digits. A complex product can leave the range on the way, and a 16-bit one if it leaves that
        /// of `f64`. An integer product is exact if it fits `T`, even if partial products do not.
        ///
        /// # Panics
        /// In every build, if an integer product does not fit `T`. [`cast`](Self::cast) to a wider type first.
        #[fallible]
        fn product_axis<T: BuiltinScalar>() -> Revised<T::Product, T::ProductFallback> {
            Revised::new()
        }

        /// The arithmetic mean. It never overflows, and that of integers is rounded towards zero.
        ///
        /// # Panics
        /// If there are no integers. The mean of no floats is NaN.
        ///
        /// ```
        /// # use rankwise::prelude::*;
        /// assert_eq!(tensor![200u8, 101].mean(), 150);
        /// assert_eq!(tensor![[1.0, 2.0], [4.0, 8.0]].mean_axis(Axis::<1>), tensor![1.5, 6.0]);
        /// ```
        #[fallible]
        fn mean_axis<T: BuiltinScalar>() -> Revised<T::Mean, T::MeanFallback> {
            Revised::new()
        }

        /// The variance: the sum of squared distances from the mean, divided by `n - ddof`.
        ///
        /// `ddof` is 0 for a population and 1 for a sample. If it is `n` or more, the result is
        /// infinite or NaN, as in NumPy. Otherwise it is exactly 0 for equal elements, and nothing
        /// overflows or underflows unless the result does.
        ///
        /// ```
        /// # use rankwise::prelude::*;
        /// assert_eq!(tensor![1.0, 3.0].var(0), 1.0);
        /// assert_eq!(tensor![[1.0, 3.0], [0.0, 4.0]].var_axis(Axis::<1>, 1), tensor![2.0, 8.0]);
        /// ```
        fn var_axis<T: Float>(ddof: usize) -> Variance<T, false> {
            Variance::new(ddof)
        }

        /// The standard deviation: the square root of [`var`](Self::var). It is accurate wherever it
        /// fits, even if the variance does not.
        fn std_axis<T: Float>(ddof: usize) -> Variance<T, true> {
            Variance::new(ddof)
        }

        /// The sum of the absolute values: the 1-norm of the elements as one vector.
        ///
        /// ```
        /// # use rankwise::prelude::*;
        /// let x = tensor![[3.0, -4.0], [0.0, -1.0]];
        /// assert_eq!(x.norm_l1_axis(Axis::<1>), tensor![7.0, 1.0]);
        /// assert_eq!(x.norm_max_axis(Axis::<1>), tensor![4.0, 1.0]);
        /// assert_eq!(x.norm_lp_axis(Axis::<1>, 0.0), tensor![2.0, 1.0]);
        /// ```
        #[output(T::Magnitude)]
        fn norm_l1_axis<T: FloatOrComplex>() -> OnePass<OfMagnitudes<T, Sum>> {
            OnePass::new()
        }

        /// The greatest absolute value: the infinity norm of the elements as one vector. It is NaN if
        /// any is, and 0 if there are none.
        #[output(T::Magnitude)]
        fn norm_max_axis<T: FloatOrComplex>() -> OnePass<OfMagnitudes<T, Largest>> {
            OnePass::new()
        }

        /// The norm of any `order` of the elements as one vector, as NumPy's `linalg.vector_norm`.
        ///
        /// Order 0 counts the elements that are not zero, and minus infinity returns the least absolute
        /// value. It is 0 if there are no elements, and no intermediate power overflows.
        /// [`norm_l1`](Self::norm_l1), [`norm`](Self::norm) and [`norm_max`](Self::norm_max) are much faster.
        fn norm_lp_axis<T: Float>(order: T) -> NormOfOrder<T> {
            NormOfOrder::new(order)
        }

        /// The logarithm of the sum of the exponentials, with no intermediate overflow.
        ///
        /// It is minus infinity if there are no elements, or all are minus infinity. It is NaN if any
        /// element is, and otherwise infinity if any is. As in SciPy, small terms beside a dominant
        /// one are kept: the result for `[0.0, -20.0]` is 2.06e-9, even in `f32`.
        ///
        /// ```
        /// # use rankwise::prelude::*;
        /// let x = tensor![[1000.0, f32::NEG_INFINITY], [0.0, 0.0]];
        /// assert_eq!(x.logsumexp_axis(Axis::<1>), tensor![1000.0, core::f32::consts::LN_2]);
        /// ```
        fn logsumexp_axis<T: Float>() -> SoftMaximum<T> {
            SoftMaximum::new()
        }

        /// The least element, or NaN if any is.
        ///
        /// # Panics
        /// If there are none.
        #[fallible]
        fn min_axis<T: Number>() -> OnePass<Numeric<T, Min>> {
            OnePass::new()
        }

        /// The greatest element, or NaN if any is.
        ///
        /// # Panics
        /// If there are none.
        ///
        /// ```
        /// # use rankwise::prelude::*;
        /// assert_eq!(tensor![[1, 7], [4, 2]].max(), 7);
        /// assert!(tensor![9.0, f32::NAN, 4.0].max().is_nan());
        /// ```
        #[fallible]
        fn max_axis<T: Number>() -> OnePass<Numeric<T, Max>> {
            OnePass::new()
        }

        /// The index of the first least element; see [`argmax`](Self::argmax).
        ///
        /// # Panics
        /// If there are none.
        #[fallible]
        #[output(usize)]
        fn argmin_axis<T: Number>() -> OnePass<ArgExtreme<T, Min>> {
            OnePass::new()
        }

        /// The index of the first greatest element, or of the first NaN. Over several axes,
        /// indices count in row-major order, whatever the layout.
        ///
        /// # Panics
        /// If there are no elements.
        ///
        /// ```
        /// # use rankwise::prelude::*;
        /// let x = tensor![[1, 5, 5], [9, 0, 2]];
        /// assert_eq!(x.argmax(), 3);
        /// assert_eq!(x.argmax_axis(Axis::<1>), tensor![1, 0]);
        /// ```
        #[fallible]
        #[output(usize)]
        fn argmax_axis<T: Number>() -> OnePass<ArgExtreme<T, Max>> {
            OnePass::new()
        }
    }

    /// # Reductions of `bool`s
    #[element(bool)]
    mod boolean_reductions {
        /// Whether any element is true.
        ///
        /// ```
        /// # use rankwise::prelude::*;
        /// let negative = tensor![[1, -2], [3, 4]].less(0);
        /// assert!(negative.any() && !negative.all());
        /// assert_eq!(negative.any_axis(Axis::<1>), tensor![true, false]);
        /// ```
        fn any_axis() -> OnePass<Logical<false>> {
            OnePass::new()
        }

        /// Whether no element is false.
        fn all_axis() -> OnePass<Logical<true>> {
            OnePass::new()
        }
    }

    /// # The Euclidean norm
    // The bound is on the impl, so that method resolution continues to `Magnitudes` for other elements.
    #[element(T where T: Float)]
    mod euclidean_norm {
        /// The square root of the sum of squares: a vector's Euclidean norm, or a matrix's Frobenius
        /// norm. It is accurate wherever it fits, even if the squares do not. For complex and 16-bit
        /// elements, the same calls resolve to [`Magnitudes`](crate::Magnitudes).
        ///
        /// ```
        /// # use rankwise::prelude::*;
        /// assert_eq!(tensor![3.0, -4.0].norm(), 5.0);
        /// ```
        fn norm_axis<T: Float>() -> Norm<T> {
            Norm::new()
        }
    }

    /// # Reductions that skip NaN
    ///
    /// They treat NaN as a missing value. `nansum` and `nanmean` are as accurate as [`sum`](Self::sum) and
    /// [`mean`](Self::mean), and overflow only if the result is out of range.
    ///
    /// ```
    /// # use rankwise::prelude::*;
    /// let x = tensor![[1.0, f32::NAN], [3.0, 8.0]];
    /// assert_eq!((x.nansum(), x.nanmean(), x.nanmin()), (12.0, 4.0, 1.0));
    /// assert_eq!(x.nanmax_axis(Axis::<1>), tensor![1.0, 8.0]);
    /// ```
    mod nan_reductions {
        /// The sum of the elements that are not NaN, or 0 if there are none.
        fn nansum_axis<T: Float>() -> Revised<NanSum<T>, RescaledNanSum<false>> {
            Revised::new()
        }

        /// The mean of the elements that are not NaN, or NaN if there are none.
        fn nanmean_axis<T: Float>() -> Revised<NanMean<T>, RescaledNanSum<true>> {
            Revised::new()
        }

        /// The least element that is not NaN, or NaN if there is none.
        fn nanmin_axis<T: Float>() -> OnePass<NanExtreme<T, Min>> {
            OnePass::new()
        }

        /// The greatest element that is not NaN, or NaN if there is none.
        fn nanmax_axis<T: Float>() -> OnePass<NanExtreme<T, Max>> {
            OnePass::new()
        }
    }
}
