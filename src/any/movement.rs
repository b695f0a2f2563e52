//! Data movement for [`AnyTensor`], which depends only on the element size.

use alloc::vec::Vec;
use core::marker::PhantomData;

use super::dispatch::with_raw_type;
use super::dtype::DType;
use super::tensor::AnyTensor;
use crate::element::bits::Bits;
use crate::error::Arg::{Name, Number};
use crate::error::{Error, bail};
use crate::exec::{PartList, PartVisitor, Parts};
use crate::layout::join::check_not_empty;
use crate::marker::{Auto, ColMajor, Order, RowMajor};
use crate::ops::{Split, try_concat, try_flatten, try_stack};
use crate::sealed::Sealed;
use crate::shape::DynRank;
use crate::storage::HeapBuffer;
use crate::tensor::{StridedView, Transform};

/// # Moving elements
///
/// Results are new tensors, and are row-major unless the method takes an `order`.
impl AnyTensor {
    /// Copies `source` over the elements. It broadcasts, as for a typed tensor.
    ///
    /// # Errors
    /// If the element types differ, or `source` does not broadcast to this shape. `self` is then unchanged.
    #[inline]
    pub fn assign(&mut self, source: &Self) -> Result<(), Error> {
        source.dtype().check_equals(self.dtype())?;
        with_raw_type!(self.dtype(), |Raw| {
            self.view_mut::<Raw>().copy_from(&source.view())
        })
    }

    /// A copy in `order`.
    ///
    /// # Errors
    /// If the allocation fails.
    #[inline]
    pub fn to_order(&self, order: impl Into<Order>) -> Result<Self, Error> {
        with_raw_type!(self.dtype(), |Raw| {
            copy_view(self.dtype(), self.view::<Raw>(), order.into())
        })
    }

    /// A copy whose axis `k` is this tensor's axis `axes[k]`.
    ///
    /// # Errors
    /// If `axes` is not a permutation of the axes.
    #[inline]
    pub fn permute(&self, axes: &[usize]) -> Result<Self, Error> {
        with_raw_type!(self.dtype(), |Raw| {
            let permuted = self.view::<Raw>().try_permute(axes)?;
            copy_view(self.dtype(), permuted.into_strided(), Order::RowMajor)
        })
    }

    /// Copies of `count` equal parts along `axis`.
    ///
    /// # Errors
    /// If `axis` is out of range, or `count` is 0 or does not divide its extent.
    #[inline]
    pub fn split(&self, axis: usize, count: usize) -> Result<Vec<Self>, Error> {
        with_raw_type!(self.dtype(), |Raw| {
            let parts = self.view::<Raw>().try_split(axis, count)?;
            copy_views(self.dtype(), parts.map(Transform::into_strided))
        })
    }

    /// Copies of one part along `axis` for each of `sizes`.
    ///
    /// # Errors
    /// If `axis` is out of range, or `sizes` do not sum to its extent.
    #[inline]
    pub fn split_sizes(&self, axis: usize, sizes: &[usize]) -> Result<Vec<Self>, Error> {
        with_raw_type!(self.dtype(), |Raw| {
            let parts = self.view::<Raw>().try_split_sizes(axis, sizes)?;
            copy_views(self.dtype(), parts.map(Transform::into_strided))
        })
    }

    /// Joins `parts` along the existing axis `axis`.
    ///
    /// # Errors
    /// If `parts` is empty, or their element types or their other extents differ.
    ///
    /// ```
    /// use rankwise::{AnyTensor, prelude::*};
    ///
    /// let (a, b) = (AnyTensor::from(tensor![1u8, 2]), AnyTensor::from(tensor![3.0f32]));
    /// let error = AnyTensor::concat(0, [&a, &b]).unwrap_err();
    /// assert_eq!(error.to_string(), "part 1 has element type f32, but part 0 has u8");
    ///
    /// let joined = AnyTensor::concat(0, [&a, &b.cast(a.dtype())?])?;
    /// assert_eq!(joined.downcast::<u8>()?, tensor![1, 2, 3]);
    /// # Ok::<(), rankwise::Error>(())
    /// ```
    pub fn concat<'a>(
        axis: usize,
        parts: impl IntoIterator<Item = &'a Self>,
    ) -> Result<Self, Error> {
        join_parts(JoinKind::Concat(axis), &try_collect_parts(parts)?)
    }

    /// Joins `parts` along a new axis.
    ///
    /// # Errors
    /// If `parts` is empty, or their element types or extents differ.
    pub fn stack<'a>(
        axis: usize,
        parts: impl IntoIterator<Item = &'a Self>,
    ) -> Result<Self, Error> {
        join_parts(JoinKind::Stack(axis), &try_collect_parts(parts)?)
    }

    /// One vector of the elements of all `parts`, each read in `order`.
    ///
    /// # Errors
    /// If `parts` is empty, or their element types differ.
    pub fn flatten<'a>(
        order: impl Into<Order>,
        parts: impl IntoIterator<Item = &'a Self>,
    ) -> Result<Self, Error> {
        join_parts(JoinKind::Flatten(order.into()), &try_collect_parts(parts)?)
    }
}

#[derive(Clone, Copy)]
enum JoinKind {
    Concat(usize),
    Stack(usize),
    Flatten(Order),
}

/// As `collect`, but returns an error if an allocation fails.
fn try_collect_parts<'a>(
    parts: impl IntoIterator<Item = &'a AnyTensor>,
) -> Result<Vec<&'a AnyTensor>, Error> {
    let parts = parts.into_iter();
    let mut list = HeapBuffer::try_with_capacity(parts.size_hint().0)?.0;
    for part in parts {
        if list.try_reserve(1).is_err() {
            bail!(
                OutOfMemory,
                "cannot allocate a list of more than {} parts",
                Number(list.len())
            );
        }
        list.push(part);
    }
    Ok(list)
}

/// Parts that are viewed one at a time, since a view of a dynamic rank takes half a kilobyte.
struct RawParts<'a, Raw>(&'a [&'a AnyTensor], PhantomData<Raw>);

impl<Raw> Sealed<PartList> for RawParts<'_, Raw> {}
#[diagnostic::do_not_recommend]
impl<Raw: Bits> Parts for RawParts<'_, Raw> {
    type Elem = Raw;
    type Shapes = [DynRank];
    type Placement = Auto;

    fn part_count(&self) -> usize {
        self.0.len()
    }

    fn visit(&self, visitor: &mut impl PartVisitor<*const Raw>) {
        for part in self.0 {
            let view = part.view::<Raw>();
            visitor.visit_part(view.as_ptr(), view.mapping());
        }
    }
}

#[inline]
fn join_parts(kind: JoinKind, parts: &[&AnyTensor]) -> Result<AnyTensor, Error> {
    check_not_empty(parts.len())?;
    let dtype = parts[0].dtype();
    if let Some(position) = parts.iter().position(|part| part.dtype() != dtype) {
        bail!(
            TypeMismatch,
            "part {} has element type {}, but part 0 has {}",
            Number(position),
            Name(parts[position].dtype().name()),
            Name(dtype.name())
        );
    }
    with_raw_type!(dtype, |Raw| join_raw::<Raw>(dtype, kind, parts))
}

fn join_raw<Raw: Bits>(
    dtype: DType,
    kind: JoinKind,
    parts: &[&AnyTensor],
) -> Result<AnyTensor, Error> {
    let parts = RawParts::<Raw>(parts, PhantomData);
    let joined = match kind {
        JoinKind::Concat(axis) => try_concat(axis, parts)?,
        JoinKind::Stack(axis) => try_stack(axis, parts)?,
        JoinKind::Flatten(order) => try_flatten(order, parts)?.into_dyn(),
    };
    Ok(AnyTensor::from_raw_elements(dtype, joined))
}

fn copy_views<'a, Raw: Bits>(
    dtype: DType,
    views: impl Iterator<Item = StridedView<'a, Raw, DynRank>>,
) -> Result<Vec<AnyTensor>, Error> {
    // An axis of extent 0 splits into any number of parts, so this allocation can fail.
    let mut copies = HeapBuffer::try_with_capacity(views.size_hint().0)?.0;
    for view in views {
        copies.push(copy_view(dtype, view, Order::RowMajor)?);
    }
    Ok(copies)
}

fn copy_view<Raw: Bits>(
    dtype: DType,
    view: StridedView<'_, Raw, DynRank>,
    order: Order,
) -> Result<AnyTensor, Error> {
    Ok(match order {
        Order::RowMajor => {
            AnyTensor::from_raw_elements::<_, RowMajor>(dtype, view.clone_to_owned()?)
        }
        Order::ColMajor => {
            AnyTensor::from_raw_elements::<_, ColMajor>(dtype, view.clone_to_owned()?)
        }
    })
}
