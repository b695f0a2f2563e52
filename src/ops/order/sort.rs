//! Sorting, argsort and top-k selection along an axis.

use rankwise_macros::with_try_variant;

use super::nan_last::{self, make_comparator, precedes, split_off_nan};
use super::network;
use crate::element::is_nan;
use crate::engine::scratch::with_scratch;
use crate::error::Arg::{List, Number};
use crate::error::{Error, bail, or_panic, require, require_early};
use crate::marker::{Layout, Placement};
use crate::ops::builder::build_then_update;
use crate::ops::lanes::{RowMajorOutput, erase_view_type, for_each_block};
use crate::shape::checks::is_unknown;
use crate::shape::{AxisArg, Dim, DynRank, ExtentArg, HasAxis, Shape};
use crate::storage::{BuildResult, Storage, StorageMut, TensorBase, View, fits_inline};
use crate::tensor::{StridedViewMut, Transform};

/// The candidate buffer of `top_k` has this many slots beyond `2 * k`, so that it is pruned less often
/// for a small `k`.
const EXTRA_CANDIDATES: usize = 4;

/// The values and the positions that `top_k` returns, each of shape `R`.
type TopKOutput<T, R, D> = (RowMajorOutput<T, R, T, D>, RowMajorOutput<usize, R, T, D>);

/// # Sorting
///
/// Elements go in the order of `<`, and NaN, or any value that is unequal to itself, goes last. As
/// with the standard library's sorts, other values that have no order among them may cause a panic.
/// For a descending order, [`flip`](crate::Transform::flip) the result.
///
/// Each method panics if a dynamic rank has no such axis.
impl<T, S: Shape, L: Layout, D: Storage<T>> TensorBase<T, S, L, D> {
    /// Sorts along `axis`, in place. Equal elements, such as -0.0 and 0.0, end in any order.
    ///
    /// ```
    /// # use rankwise::prelude::*;
    /// let mut x = tensor![[3, 1], [2, 4]];
    /// x.sort(Axis::<0>);
    /// assert_eq!(x, tensor![[2, 1], [3, 4]]);
    /// ```
    #[with_try_variant]
    #[inline]
    #[track_caller]
    pub fn sort<A: AxisArg>(&mut self, axis: A)
    where
        T: PartialOrd + Clone,
        S: HasAxis<A>,
        D: StorageMut<T>,
    {
        or_panic(self.sort_lanes(axis));
    }

    /// A copy that is [sorted](Self::sort) along `axis`.
    ///
    /// ```
    /// # use rankwise::prelude::*;
    /// let sorted = tensor![2.0, f32::NAN, 1.0].sorted(Axis::<0>);
    /// assert!(sorted[0] == 1.0 && sorted[1] == 2.0 && sorted[2].is_nan());
    /// ```
    #[with_try_variant]
    #[inline]
    #[track_caller]
    pub fn sorted<A: AxisArg>(&self, axis: A) -> RowMajorOutput<T, S, T, D>
    where
        T: PartialOrd + Clone,
        S: HasAxis<A>,
    {
        const { require(fits_inline::<T, S, D::Placement>()) };
        or_panic(self.sorted_impl(axis))
    }

    /// The positions on `axis` that [`take_along_axis`](Self::take_along_axis) needs to sort
    /// the elements. It is stable: equal elements keep their order.
    ///
    /// ```
    /// # use rankwise::prelude::*;
    /// assert_eq!(tensor![7, 5, 7, 1].argsort(Axis::<0>), tensor![3, 1, 0, 2]);
    /// ```
    #[with_try_variant]
    #[inline]
    #[track_caller]
    pub fn argsort<A: AxisArg>(&self, axis: A) -> RowMajorOutput<usize, S, T, D>
    where
        T: PartialOrd + Clone,
        S: HasAxis<A>,
    {
        const { require(fits_inline::<usize, S, D::Placement>()) };
        or_panic(self.argsort_impl(axis))
    }

    /// The `k` greatest elements along `axis`, greatest first, and their positions. Of equal
    /// elements the earlier comes first, and NaN counts as the greatest.
    ///
    /// # Panics
    /// If `k` is above the axis's extent. A statically known violation is a build error.
    ///
    /// ```
    /// # use rankwise::prelude::*;
    /// let (scores, classes) = tensor![0.1, 0.6, 0.3].top_k(Axis::<0>, Const::<2>);
    /// assert_eq!((scores, classes), (tensor![0.6, 0.3], tensor![1, 2]));
    /// ```
    #[with_try_variant]
    #[inline]
    #[track_caller]
    pub fn top_k<A: AxisArg, K: ExtentArg>(
        &self,
        axis: A,
        k: K,
    ) -> TopKOutput<T, S::With<K::Extent>, D>
    where
        T: PartialOrd + Clone,
        S: HasAxis<A>,
    {
        const {
            require_early(check_top_k::<true>(
                S::KNOWN,
                S::Extent::KNOWN,
                K::Extent::KNOWN,
            ))
        };
        const { require(check_top_k_fits_inline::<T, S::With<K::Extent>, D::Placement>()) };
        or_panic(self.top_k_impl(axis, k.to_size()))
    }
}

impl<T: PartialOrd + Clone, S: Shape, L: Layout, D: Storage<T>> TensorBase<T, S, L, D> {
    #[inline]
    fn sort_lanes<A: AxisArg>(&mut self, axis: A) -> Result<(), Error>
    where
        S: HasAxis<A>,
        D: StorageMut<T>,
    {
        if const { network::may_use_network::<S>() } {
            let extents = self.split_dims_at(axis)?;
            if let Some(width) =
                network::tile_width::<T>(extents.len, extents.outer * extents.inner)
            {
                let (axis, first) = (self.checked_axis(axis)?, self.iter().next().cloned());
                let first = first.expect("a tile is not empty");
                return with_scratch::<S, T, ()>(extents.len * width, &first, &mut |tile| {
                    sort_in_tiles(erase_view_type(self.view_mut()), axis, tile)
                });
            }
        }
        self.update_lanes(axis, |lane| _ = nan_last::sort(lane))
    }

    #[inline]
    fn sorted_impl<A: AxisArg, P: Placement>(&self, axis: A) -> BuildResult<T, S, P>
    where
        S: HasAxis<A>,
    {
        build_then_update(|| self.clone_to_owned(), |copy| copy.sort_lanes(axis))
    }

    fn argsort_impl<A: AxisArg, P: Placement>(&self, axis: A) -> BuildResult<usize, S, P>
    where
        S: HasAxis<A>,
    {
        let extents = self.split_dims_at(axis)?;
        build_then_update(
            || TensorBase::from_elem(self.shape(), 0),
            |positions| {
                if let Some(first) = self.iter().next() {
                    with_scratch::<(S::Extent,), _, ()>(
                        extents.len,
                        &(first.clone(), 0),
                        &mut |pairs| {
                            let outputs = positions.as_mut_slice();
                            for (lane, offsets) in self.try_lanes(axis)?.zip(extents.lanes()) {
                                for (index, pair) in pairs.iter_mut().enumerate() {
                                    *pair = (lane[index].clone(), index);
                                }
                                sort_pairs(pairs);
                                offsets
                                    .zip(&*pairs)
                                    .for_each(|(offset, pair)| outputs[offset] = pair.1);
                            }
                            Ok(())
                        },
                    )?;
                }
                Ok(())
            },
        )
    }

    fn top_k_impl<A: AxisArg, K: Dim>(
        &self,
        axis: A,
        k: usize,
    ) -> Result<TopKOutput<T, S::With<K>, D>, Error>
    where
        S: HasAxis<A>,
    {
        let extents = self.split_dims_at(axis)?;
        check_top_k::<false>(self.dims().as_ref(), extents.len, k)?;
        let shape = self.shape_with::<A, K>(axis, k);
        let (mut values, mut positions) = (
            self.allocate_output(shape)?,
            TensorBase::from_elem(shape, 0)?,
        );
        if let Some(first) = values.iter().next().cloned() {
            let capacity = extents.len.min(2 * k + EXTRA_CANDIDATES);
            with_scratch::<(S::Extent,), _, ()>(capacity, &(first, 0), &mut |pairs| {
                let (values, positions) = (values.as_mut_slice(), positions.as_mut_slice());
                for (lane, offsets) in self.try_lanes(axis)?.zip(extents.with_len(k).lanes()) {
                    select_top_k((0..extents.len).map(|index| &lane[index]), k, pairs);
                    for (offset, pair) in offsets.zip(&*pairs) {
                        (values[offset], positions[offset]) = pair.clone();
                    }
                }
                Ok(())
            })?;
        }
        Ok((values, positions))
    }
}

/// Sorts along `axis` by a network. The length of `tile` is a multiple of the lane length.
fn sort_in_tiles<T: PartialOrd + Clone>(
    view: StridedViewMut<'_, T, DynRank>,
    axis: usize,
    tile: &mut [T],
) -> Result<(), Error> {
    let (rank, len) = (view.rank(), view.dims()[axis]);
    let mut order = view.dims();
    (0..rank).for_each(|index| order[index] = index);
    order[..=axis].rotate_right(1);
    let width = tile.len() / len;
    for_each_block(
        view.try_permute(order)?,
        1..rank,
        width,
        &mut |mut block| {
            let tile = &mut tile[..block.len()];
            block.copy_to_slice(tile)?;
            network::sort_columns(tile, len);
            block.copy_from(&View::<T, DynRank>::from_dense_slice(block.shape(), tile)?)
        },
    )
}

/// Sorts elements with their positions. The positions break ties, so no stable sort is needed,
/// which would allocate.
fn sort_pairs<T: PartialOrd>(pairs: &mut [(T, usize)]) {
    let (numbers, nans) = split_off_nan(pairs, |(value, _)| is_nan(value));
    numbers.sort_unstable_by(make_comparator(|(a, i): &(T, usize), (b, j)| {
        (a < b) | ((a == b) & (i < j))
    }));
    nans.sort_unstable_by_key(|&(_, position)| position);
}

/// Writes the `k` greatest of `elements` and their indices to `pairs[..k]`, in descending order.
fn select_top_k<'a, T: PartialOrd + Clone + 'a>(
    elements: impl Iterator<Item = &'a T>,
    k: usize,
    pairs: &mut [(T, usize)],
) {
    let descending =
        make_comparator(|(a, i): &(T, usize), (b, j)| precedes(b, a) | (!precedes(a, b) & (i < j)));
    // Candidates are appended after the current top `k`, whose minimum is the `threshold` for new
    // candidates.
    let (mut len, mut threshold) = (0, None);
    for (position, element) in elements.enumerate() {
        if threshold
            .as_ref()
            .is_some_and(|threshold| element <= threshold)
        {
            continue;
        }
        if len == pairs.len() {
            let (_, kth_greatest, _) = pairs.select_nth_unstable_by(k - 1, &descending);
            (len, threshold) = (k, Some(kth_greatest.0.clone()));
        }
        pairs[len] = (element.clone(), position);
        len += 1;
    }
    pairs[..len].select_nth_unstable_by(k - 1, &descending);
    pairs[..k].sort_unstable_by(&descending);
}

const fn check_top_k<const PARTIAL: bool>(
    dims: &[usize],
    len: usize,
    k: usize,
) -> Result<(), Error> {
    if k > len && !is_unknown::<PARTIAL>(k) {
        bail!(
            OutOfBounds,
            "cannot take the top {} of {} elements along an axis of shape {}",
            Number(k),
            Number(len),
            List(dims)
        );
    }
    Ok(())
}

const fn check_top_k_fits_inline<T, R: Shape, P: Placement>() -> Result<(), Error> {
    match fits_inline::<T, R, P>() {
        Ok(()) => fits_inline::<usize, R, P>(),
        error => error,
    }
}
