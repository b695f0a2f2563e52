//! Counts the elements in each bin: `bincount` and `histogram`.

use rankwise_macros::with_try_variant;

use super::positions::{Integer, saturate_to_isize};
use crate::element::cast;
use crate::engine::scratch::with_scratch;
use crate::error::Arg::{Number, Signed};
use crate::error::bail;
use crate::error::{or_panic, require};
use crate::marker::{Layout, Placement};
use crate::ops::builder::build_then_update;
use crate::ops::lanes::RowMajorOutput;
use crate::shape::{Dim, ExtentArg, Shape};
use crate::storage::{BuildResult, Storage, TensorBase, fits_inline};

/// # Counting in bins
///
/// Both methods count all elements, regardless of the shape. For weighted counts, use
/// [`scatter_add`](Self::scatter_add).
impl<T, S: Shape, L: Layout, D: Storage<T>> TensorBase<T, S, L, D> {
    /// Returns the number of occurrences of each integer in `0..bins`.
    ///
    /// # Panics
    /// If an element is negative, or is `bins` or more.
    ///
    /// ```
    /// # use rankwise::prelude::*;
    /// assert_eq!(tensor![[1u8, 1], [3, 0]].bincount(Const::<4>), tensor![1, 2, 0, 1]);
    /// ```
    #[with_try_variant]
    #[inline]
    #[track_caller]
    pub fn bincount<N: ExtentArg>(&self, bins: N) -> RowMajorOutput<usize, (N::Extent,), T, D>
    where
        T: Integer,
    {
        const { require(fits_inline::<usize, (N::Extent,), D::Placement>()) };
        or_panic(self.bincount_impl(bins.to_size()))
    }

    /// Returns the number of elements in each of `bins` equal intervals from `low` to `high`.
    ///
    /// A bin includes its lower edge, and the last one includes `high` too. NaN and elements
    /// outside the range are not counted. For unequal bins, give their edges to
    /// [`searchsorted_right`](Self::searchsorted_right), and its result to
    /// [`bincount`](Self::bincount).
    ///
    /// # Panics
    /// If `bins` is 0, or the range is empty or not finite.
    ///
    /// ```
    /// # use rankwise::prelude::*;
    /// let x = tensor![0.1, 0.5, 0.7, 1.0, 9.0];
    /// assert_eq!(x.histogram(Const::<2>, 0.0, 1.0), tensor![1, 3]);
    /// ```
    #[with_try_variant]
    #[inline]
    #[track_caller]
    pub fn histogram<N: ExtentArg>(
        &self,
        bins: N,
        low: f64,
        high: f64,
    ) -> RowMajorOutput<usize, (N::Extent,), T, D>
    where
        T: crate::ops::Number,
    {
        const { require(fits_inline::<usize, (N::Extent,), D::Placement>()) };
        or_panic(self.histogram_impl(bins.to_size(), low, high))
    }

    fn bincount_impl<N: Dim, P: Placement>(&self, bins: usize) -> BuildResult<usize, (N,), P>
    where
        T: Integer,
    {
        build_then_update(
            || TensorBase::from_elem((N::from_size(bins),), 0),
            |result| {
                let counts: &mut [usize] = result.as_mut_slice();
                let first_out_of_range = self.fold(None, |first_out_of_range, &element| {
                    let Some(count) = counts.get_mut(saturate_to_isize(element) as usize) else {
                        return first_out_of_range.or(Some(element));
                    };
                    *count += 1;
                    first_out_of_range
                });
                if let Some(element) = first_out_of_range {
                    bail!(
                        OutOfBounds,
                        "bincount: element {} is out of bounds for `bins` = {}",
                        Signed(saturate_to_isize(element)),
                        Number(bins)
                    );
                }
                Ok(())
            },
        )
    }

    fn histogram_impl<N: Dim, P: Placement>(
        &self,
        bins: usize,
        low: f64,
        high: f64,
    ) -> BuildResult<usize, (N,), P>
    where
        T: crate::ops::Number,
    {
        let (width, scale) = ((high - low) / bins as f64, bins as f64 / (high - low));
        if !(width > 0.0 && width.is_finite() && scale.is_finite()) {
            bail!(
                InvalidArgument,
                "histogram: expected `bins` > 0 and finite `low` < `high`, found `bins` = {}",
                Number(bins)
            );
        }
        build_then_update(
            || TensorBase::from_elem((N::from_size(bins),), 0),
            |result| {
                let counts: &mut [usize] = result.as_mut_slice();
                with_scratch::<(N,), f64, ()>(bins + 1, &0.0, &mut |edges| {
                    // As in NumPy, edges are rounded to a float element's type, so that 0.7f32 equals the
                    // edge 0.7.
                    let round_edge = |edge: f64| {
                        let rounded_edge: f64 = cast(cast::<f64, T>(edge));
                        if T::IS_FLOAT_LANE && rounded_edge.is_finite() {
                            rounded_edge
                        } else {
                            edge
                        }
                    };
                    (0..bins).for_each(|bin| edges[bin] = round_edge(low + bin as f64 * width));
                    edges[bins] = round_edge(high);
                    let range = edges[0]..=edges[bins];
                    self.fold((), |(), &element| {
                        let x: f64 = cast(element);
                        if range.contains(&x) {
                            // Rounding can put the estimate in an adjacent bin, so it is corrected against
                            // `edges`.
                            let mut bin = (((x - low) * scale) as u32 as usize).min(bins - 1);
                            while x < edges[bin] {
                                bin -= 1;
                            }
                            while x >= edges[bin + 1] && bin + 1 < bins {
                                bin += 1;
                            }
                            counts[bin] += 1;
                        }
                    });
                    Ok(())
                })
            },
        )
    }
}
