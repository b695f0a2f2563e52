//! A shape with its strides: the map from an index to an offset.

use super::dense::{fill_dense_strides, is_dense, nth_fastest_axis};
use super::geometry::index_to_offset;
use crate::error::Error;
use crate::limits::{MAX_STATIC_RANK, UNKNOWN_STRIDE};
use crate::marker::{Flag, Layout, MemoryOrder, Order, Pattern};
use crate::shape::checks::{check_shape_type, count, element_count};
use crate::shape::{PerAxis, Shape, all_axes};

/// A shape and its strides. Only runtime values are stored, so the type is often zero-sized.
///
/// The product of the nonzero extents is at most `isize::MAX`.
pub struct Mapping<S: Shape, L: Layout> {
    shape: S,
    strides: <L::Stored as Flag>::Optional<S::Strides>,
}

impl<S: Shape, L: Layout> Copy for Mapping<S, L> {}
impl<S: Shape, L: Layout> Clone for Mapping<S, L> {
    #[inline(always)]
    fn clone(&self) -> Self {
        *self
    }
}

impl<S: Shape, O: MemoryOrder> Mapping<S, O> {
    /// Returns the contiguous mapping of `shape`, or an error if the size of that many `T` overflows.
    #[inline(always)]
    pub(crate) fn dense<T>(shape: S) -> Result<Self, Error> {
        element_count::<T, S>(&shape)?;
        Ok(Self::new(shape, || PerAxis::zeroed(0)))
    }
}

impl<S: Shape, L: Layout> Mapping<S, L> {
    /// The compile-time stride of each axis, or `UNKNOWN_STRIDE` for a runtime stride.
    pub(crate) const KNOWN_STRIDES: [isize; MAX_STATIC_RANK] = {
        let mut strides = [UNKNOWN_STRIDE; MAX_STATIC_RANK];
        match L::PATTERN {
            Pattern::Dense(order) => fill_dense_strides::<true>(order, S::KNOWN, &mut strides),
            Pattern::Known(known) => strides = known,
        }
        strides
    };

    /// True if every extent and stride is known at compile time.
    pub(crate) const IS_STATIC: bool = !S::Runtime::SET && !L::Stored::SET;

    /// The result of `strides` must match `L::PATTERN`. The closure is called only if `L` stores strides.
    #[inline(always)]
    pub(super) fn new(shape: S, strides: impl FnOnce() -> S::Strides) -> Self {
        Self {
            shape,
            strides: L::Stored::store_if_set(strides),
        }
    }

    /// Converts the shape type to `R`, which must have the same static extents and runtime axes as `S`.
    #[inline(always)]
    pub(crate) fn cast_shape<R: Shape>(&self) -> Mapping<R, L> {
        const {
            let both_static_rank = S::RANK.is_some() && R::RANK.is_some();
            assert!(
                both_static_rank
                    && check_shape_type::<false, R>(S::KNOWN).is_ok()
                    && check_shape_type::<false, S>(R::KNOWN).is_ok()
            );
        }
        self.with_axes(|dims, strides| {
            Mapping::new(R::from_dims(PerAxis::copied(dims)), || {
                PerAxis::copied(strides)
            })
        })
    }

    #[inline(always)]
    pub(crate) const fn shape(&self) -> &S {
        &self.shape
    }

    #[inline(always)]
    pub(crate) fn rank(&self) -> usize {
        self.shape.with_dims(<[usize]>::len)
    }

    #[inline(always)]
    pub(crate) fn len(&self) -> usize {
        if const { S::Runtime::SET } {
            self.shape.with_dims(count)
        } else {
            const { count(S::KNOWN) }
        }
    }

    #[inline(always)]
    pub(crate) fn strides(&self) -> S::Strides {
        if const { Self::IS_STATIC } {
            return PerAxis::copied(&Self::KNOWN_STRIDES);
        }
        let Some(&(mut strides)) = L::Stored::get_stored(&self.strides) else {
            let Pattern::Dense(order) = L::PATTERN else {
                return PerAxis::copied(&Self::KNOWN_STRIDES);
            };
            let mut strides = S::Strides::zeroed(self.rank());
            self.shape
                .with_dims(|dims| fill_dense_strides::<false>(order, dims, strides.as_mut()));
            return strides;
        };
        // The stored strides are correct too, but the optimizer can propagate only constants.
        if const { S::RANK.is_some() } {
            for (stride, known) in strides.as_mut().iter_mut().zip(Self::KNOWN_STRIDES) {
                if known != UNKNOWN_STRIDE {
                    *stride = known;
                }
            }
        }
        strides
    }

    /// Calls `body` with references to the extents and the strides.
    #[inline(always)]
    pub(crate) fn with_axes<Output>(
        &self,
        body: impl FnOnce(&[usize], &[isize]) -> Output,
    ) -> Output {
        self.shape.with_dims(
            #[inline(always)]
            |dims| match L::Stored::get_stored(&self.strides) {
                Some(strides) if S::RANK.is_none() => body(dims, strides.as_ref()),
                None if S::RANK.is_none() && matches!(L::PATTERN, Pattern::Dense(_)) => {
                    let mut strides = S::Strides::zeroed(dims.len());
                    fill_dense_strides::<false>(L::Order::ORDER, dims, strides.as_mut());
                    body(dims, strides.as_ref())
                }
                _ => body(dims, self.strides().as_ref()),
            },
        )
    }

    /// Returns true if the elements are contiguous in `order`.
    #[inline(always)]
    pub(crate) fn is_dense(&self, order: Order) -> bool {
        if matches!(L::PATTERN, Pattern::Dense(layout_order) if layout_order == order) {
            return true;
        }
        if const { Self::IS_STATIC } {
            return match order {
                Order::RowMajor => {
                    const { is_dense(Order::RowMajor, S::KNOWN, &Self::KNOWN_STRIDES) }
                }
                Order::ColMajor => {
                    const { is_dense(Order::ColMajor, S::KNOWN, &Self::KNOWN_STRIDES) }
                }
            };
        }
        self.with_axes(|dims, strides| is_dense(order, dims, strides))
    }

    /// Returns the offset of `index`, or `None` if `index` has the wrong rank or is out of bounds.
    #[inline(always)]
    pub(crate) fn offset(&self, index: &[usize]) -> Option<isize> {
        let in_bounds = self.shape.with_dims(
            #[inline(always)]
            |dims| {
                index.len() == dims.len()
                    && all_axes::<S>(
                        dims.len(),
                        #[inline(always)]
                        |axis| index[axis] < dims[axis],
                    )
            },
        );
        if in_bounds {
            Some(self.offset_unchecked(index))
        } else {
            None
        }
    }

    #[inline(always)]
    pub(crate) fn offset_unchecked(&self, index: &[usize]) -> isize {
        match L::PATTERN {
            // Horner's rule avoids computing the stride list for a dynamic rank.
            Pattern::Dense(order) if S::RANK.is_none() => self.shape.with_dims(|dims| {
                let slowest_first = (0..dims.len())
                    .rev()
                    .map(|level| nth_fastest_axis(order, dims.len(), level));
                slowest_first.fold(0, |offset, axis| offset * dims[axis] + index[axis]) as isize
            }),
            _ => self.with_axes(
                #[inline(always)]
                |_, strides| index_to_offset::<S>(index, strides),
            ),
        }
    }
}
