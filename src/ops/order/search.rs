//! Binary search in sorted values, set operations and interpolation.

#[cfg(feature = "alloc")]
use alloc::vec::Vec;

use rankwise_macros::with_try_variant;

use super::nan_last;
use super::quantile::interpolate;
use crate::element::is_nan;
use crate::error::Arg::{List, Number};
use crate::error::{Error, bail, or_panic, require, require_early};
use crate::exec::CheckedZip;
use crate::marker::{Layout, Placement, RowMajor};
use crate::ops::Float;
use crate::ops::binary::CombinedPlacement;
use crate::ops::lanes::RowMajorOutput;
use crate::ops::vector::{Vector, vector_len};
use crate::shape::checks::is_unknown;
use crate::shape::{Dim, Shape};
use crate::storage::{BuildResult, OwnedTensor, Storage, TensorBase, fits_inline};
use crate::tensor::{AsView, Operand};
#[cfg(feature = "alloc")]
use crate::{shape::Dyn, tensor::Tensor};

/// One position for each element of the operand `R`.
type SearchOutput<T, D, R> =
    OwnedTensor<usize, <R as Operand<T>>::Shape, RowMajor, CombinedPlacement<T, D, R>>;

/// # Searching and sets
///
/// These use the order of [`sort`](Self::sort), in which NaN is last.
impl<T, S: Shape, L: Layout, D: Storage<T>> TensorBase<T, S, L, D> {
    /// For each of `values`, the first position in this sorted vector where it could be
    /// inserted: the number of elements below it. That the vector is sorted is not checked.
    ///
    /// # Panics
    /// If a dynamic rank is not 1.
    ///
    /// ```
    /// # use rankwise::prelude::*;
    /// let edges = tensor![10, 20, 30];
    /// assert_eq!(edges.searchsorted(&tensor![[5, 20], [25, 99]]), tensor![[0, 1], [2, 3]]);
    /// assert_eq!(edges.searchsorted_right(20).into_array(), 2);
    /// ```
    #[with_try_variant]
    #[inline]
    #[track_caller]
    pub fn searchsorted<R: Operand<T>>(&self, values: R) -> SearchOutput<T, D, R>
    where
        T: PartialOrd + Clone,
        S: Vector,
    {
        const { require(fits_inline::<usize, R::Shape, CombinedPlacement<T, D, R>>()) };
        or_panic(self.searchsorted_impl(&values, find_lower_bound))
    }

    /// As [`searchsorted`](Self::searchsorted), with the last such position: the number of
    /// elements that are not above the value.
    #[with_try_variant]
    #[inline]
    #[track_caller]
    pub fn searchsorted_right<R: Operand<T>>(&self, values: R) -> SearchOutput<T, D, R>
    where
        T: PartialOrd + Clone,
        S: Vector,
    {
        const { require(fits_inline::<usize, R::Shape, CombinedPlacement<T, D, R>>()) };
        or_panic(self.searchsorted_impl(&values, find_upper_bound))
    }

    /// Evaluates at each element the piecewise linear function through the points `(xs[i], ys[i])`.
    /// The function is constant before the first point and after the last.
    ///
    /// # Panics
    /// If there are no points, the two vectors differ in length, or `xs` is not sorted or has
    /// a NaN.
    ///
    /// ```
    /// # use rankwise::prelude::*;
    /// let at = tensor![-1.0, 0.5, 3.0];
    /// assert_eq!(at.interp(&tensor![0.0, 2.0], &tensor![10.0, 30.0]), tensor![10.0, 15.0, 30.0]);
    /// ```
    #[with_try_variant]
    #[inline]
    #[track_caller]
    pub fn interp<X: Vector, Y: Vector>(
        &self,
        xs: impl AsView<T, X>,
        ys: impl AsView<T, Y>,
    ) -> RowMajorOutput<T, S, T, D>
    where
        T: Float,
    {
        const { require_early(check_points::<true>(X::Len::KNOWN, Y::Len::KNOWN)) };
        const { require(fits_inline::<T, S, D::Placement>()) };
        or_panic(self.interp_impl(&xs.view(), &ys.view()))
    }

    /// Whether each element equals any element of `set`, which may have any shape. NaN never does.
    ///
    /// ```
    /// # use rankwise::prelude::*;
    /// assert_eq!(tensor![1, 2, 3].isin(&tensor![3, 1]), tensor![true, false, true]);
    /// ```
    #[inline]
    #[track_caller]
    pub fn isin(&self, set: impl Operand<T>) -> RowMajorOutput<bool, S, T, D>
    where
        T: PartialOrd + Clone,
    {
        const { require(fits_inline::<bool, S, D::Placement>()) };
        or_panic(set.operand().with_copy(&mut |set| {
            nan_last::sort(set);
            let set = &*set;
            CheckedZip::single(self).map(move |(x,)| set.get(find_lower_bound(set, x)) == Some(x))
        }))
    }

    /// The distinct elements, sorted. All NaNs count as one.
    ///
    /// `x.unique().searchsorted(&x)` gives each element's position among them.
    ///
    /// ```
    /// # use rankwise::prelude::*;
    /// assert_eq!(tensor![[2, 1], [2, 7]].unique(), tensor![1, 2, 7]);
    /// ```
    #[cfg(feature = "alloc")]
    #[track_caller]
    pub fn unique(&self) -> Tensor<T, (Dyn,)>
    where
        T: PartialOrd + Clone,
    {
        self.unique_impl(|_| {})
    }

    /// As [`unique`](Self::unique), and how often each occurs.
    ///
    /// ```
    /// # use rankwise::prelude::*;
    /// let (values, counts) = tensor![2, 1, 2].unique_counts();
    /// assert_eq!((values.to_vec(), counts.to_vec()), (vec![1, 2], vec![1, 2]));
    /// ```
    #[cfg(feature = "alloc")]
    #[track_caller]
    pub fn unique_counts(&self) -> (Tensor<T, (Dyn,)>, Tensor<usize, (Dyn,)>)
    where
        T: PartialOrd + Clone,
    {
        let mut counts: Vec<usize> = Vec::new();
        (self.unique_impl(|count| counts.push(count)), counts.into())
    }
}

impl<T: PartialOrd + Clone, S: Shape, L: Layout, D: Storage<T>> TensorBase<T, S, L, D> {
    #[inline]
    fn searchsorted_impl<R: Operand<T>, P: Placement>(
        &self,
        values: &R,
        find_bound: impl Fn(&[T], &T) -> usize + Copy,
    ) -> BuildResult<usize, R::Shape, P>
    where
        S: Vector,
    {
        vector_len(self.mapping().shape())?;
        self.with_slice(&mut |sorted| {
            CheckedZip::single(values.operand()).map(move |(value,)| find_bound(sorted, value))
        })
    }

    fn interp_impl<X: Vector, Y: Vector, P: Placement>(
        &self,
        xs: &TensorBase<T, X, impl Layout, impl Storage<T>>,
        ys: &TensorBase<T, Y, impl Layout, impl Storage<T>>,
    ) -> BuildResult<T, S, P>
    where
        T: Float,
    {
        check_points::<false>(vector_len(&xs.shape())?, vector_len(&ys.shape())?)?;
        xs.with_slice(&mut |xs| {
            if !xs.is_sorted() || xs[0].is_nan() {
                bail!(
                    InvalidArgument,
                    "interp: `xs`, of length {}, must be sorted, with no NaN",
                    Number(xs.len())
                );
            }
            ys.with_slice(&mut |ys| {
                CheckedZip::single(self).map(move |(&x,)| interpolate_at(xs, ys, x))
            })
        })
    }

    /// Returns the sorted distinct elements, and calls `on_count` with the occurrence count of each.
    #[cfg(feature = "alloc")]
    #[track_caller]
    fn unique_impl(&self, mut on_count: impl FnMut(usize)) -> Tensor<T, (Dyn,)> {
        let mut sorted: Vec<T> = self.to_vec();
        nan_last::sort(&mut sorted);
        let runs = sorted.chunk_by(|a, b| a == b || is_nan(a));
        runs.map(|run| {
            on_count(run.len());
            run[0].clone()
        })
        .collect()
    }
}

#[inline(always)]
fn find_lower_bound<T: PartialOrd>(sorted: &[T], value: &T) -> usize {
    if is_nan(value) {
        sorted.partition_point(|element| !is_nan(element))
    } else {
        sorted.partition_point(|element| element < value)
    }
}

#[inline(always)]
fn find_upper_bound<T: PartialOrd>(sorted: &[T], value: &T) -> usize {
    if is_nan(value) {
        sorted.len()
    } else {
        sorted.partition_point(|element| element <= value)
    }
}

#[inline(always)]
fn interpolate_at<T: Float>(xs: &[T], ys: &[T], x: T) -> T {
    match find_upper_bound(xs, &x) {
        _ if x.is_nan() => x,
        0 => ys[0],
        next if next == xs.len() || xs[next - 1] == x => ys[next - 1],
        next if xs[next - 1].is_infinite() && xs[next].is_finite() => ys[next],
        next => {
            let (left, right) = (xs[next - 1], xs[next]);
            let scale = if (right - left).is_finite() {
                T::ONE
            } else {
                T::cast_from(0.5)
            };
            let weight = (x * scale - left * scale) / (right * scale - left * scale);
            interpolate(ys[next - 1], ys[next], weight)
        }
    }
}

const fn check_points<const PARTIAL: bool>(xs: usize, ys: usize) -> Result<(), Error> {
    if xs != ys && !is_unknown::<PARTIAL>(xs) && !is_unknown::<PARTIAL>(ys) {
        bail!(
            ShapeMismatch,
            "interp: expected `ys` to have the shape {} of `xs`, found {}",
            List(&[xs]),
            List(&[ys])
        );
    }
    if xs == 0 || ys == 0 {
        bail!(Empty, "interp: expected non-empty `xs` and `ys`");
    }
    Ok(())
}
