//! faer's matrices and columns, as views.

use faer::{Col, ColMut, ColRef, Mat, MatMut, MatRef};

use crate::error::or_panic;
use crate::layout::Mapping;
use crate::marker::{Layout, Placement};
use crate::shape::{Dim, Dyn, Shape};
use crate::storage::{Storage, StorageMut, TensorBase, View, ViewMut};
use crate::tensor::{StridedView, StridedViewMut};

/// Returns the extent and stride of `axis`. An unused stride may have any value, but faer may compute with
/// it, so it is set to 1.
fn get_extent_and_stride(
    mapping: &Mapping<impl Shape, impl Layout>,
    axis: usize,
) -> (usize, isize) {
    mapping.with_axes(|dims, strides| {
        let is_stride_used = dims[axis] > 1 && !dims.contains(&0);
        (dims[axis], if is_stride_used { strides[axis] } else { 1 })
    })
}

macro_rules! impl_view_conversions {
    (
        $(#[$doc:meta])*
        $view:ident, $strided:ident, $storage:ident, $borrow:ident, $view_pointer:ident;
        $matrix:ident, $column:ident, $from_raw_parts:ident, $faer_borrow:ident, $faer_pointer:ident
        $(; $mut:tt)?
    ) => {
        $(#[$doc])*
        impl<'a, T, R: Dim, C: Dim, L: Layout, P: Placement> From<$view<'a, T, (R, C), L, P>> for $matrix<'a, T> {
            fn from($($mut)? view: $view<'a, T, (R, C), L, P>) -> Self {
                let ((rows, row_stride), (columns, column_stride)) = (get_extent_and_stride(view.mapping(), 0), get_extent_and_stride(view.mapping(), 1));
                // SAFETY: the matrix takes over the borrow of the elements of `view`. Even an empty view's
                // pointer is aligned.
                unsafe { Self::$from_raw_parts(view.$view_pointer(), rows, columns, row_stride, column_stride) }
            }
        }

        impl<'a, T, R: Dim, L: Layout, P: Placement> From<$view<'a, T, (R,), L, P>> for $column<'a, T> {
            fn from($($mut)? view: $view<'a, T, (R,), L, P>) -> Self {
                let (rows, row_stride) = get_extent_and_stride(view.mapping(), 0);
                // SAFETY: the column takes over the borrow of the elements of `view`, whose pointer is
                // aligned.
                unsafe { Self::$from_raw_parts(view.$view_pointer(), rows, row_stride) }
            }
        }

        impl<'a, T, R: Dim, C: Dim, L: Layout, D: $storage<T>> From<&'a $($mut)? TensorBase<T, (R, C), L, D>>
            for $matrix<'a, T>
        {
            fn from(tensor: &'a $($mut)? TensorBase<T, (R, C), L, D>) -> Self {
                tensor.$borrow().into()
            }
        }

        impl<'a, T, R: Dim, L: Layout, D: $storage<T>> From<&'a $($mut)? TensorBase<T, (R,), L, D>> for $column<'a, T> {
            fn from(tensor: &'a $($mut)? TensorBase<T, (R,), L, D>) -> Self {
                tensor.$borrow().into()
            }
        }

        /// Converts without a copy, for any strides. Panics if the element count overflows, which requires a
        /// stride of 0.
        #[diagnostic::do_not_recommend]
        impl<'a, T> From<$matrix<'a, T>> for $strided<'a, T, (Dyn, Dyn)> {
            #[track_caller]
            fn from(matrix: $matrix<'a, T>) -> Self {
                let shape = Shape::from_dims([matrix.nrows(), matrix.ncols()]);
                let strides = [matrix.row_stride(), matrix.col_stride()];
                // SAFETY: the view takes over the borrow of the elements of `matrix`.
                or_panic(unsafe { Self::from_raw_strided(matrix.$faer_pointer(), shape, &strides) })
            }
        }

        #[diagnostic::do_not_recommend]
        impl<'a, T> From<$column<'a, T>> for $strided<'a, T, (Dyn,)> {
            #[track_caller]
            fn from(column: $column<'a, T>) -> Self {
                let (shape, stride) = (Shape::from_dims([column.nrows()]), column.row_stride());
                // SAFETY: the view takes over the borrow of the elements of `column`.
                or_panic(unsafe { Self::from_raw_strided(column.$faer_pointer(), shape, &[stride]) })
            }
        }

        #[diagnostic::do_not_recommend]
        impl<'a, T> From<&'a $($mut)? Mat<T>> for $strided<'a, T, (Dyn, Dyn)> {
            fn from(matrix: &'a $($mut)? Mat<T>) -> Self {
                matrix.$faer_borrow().into()
            }
        }

        #[diagnostic::do_not_recommend]
        impl<'a, T> From<&'a $($mut)? Col<T>> for $strided<'a, T, (Dyn,)> {
            fn from(column: &'a $($mut)? Col<T>) -> Self {
                column.$faer_borrow().into()
            }
        }
    };
}
impl_view_conversions! {
    /// Converts without a copy, for any strides.
    View, StridedView, Storage, view, as_ptr;
    MatRef, ColRef, from_raw_parts, as_ref, as_ptr
}
impl_view_conversions! {
    /// Converts without a copy, for any strides.
    ViewMut, StridedViewMut, StorageMut, view_mut, as_mut_ptr;
    MatMut, ColMut, from_raw_parts_mut, as_mut, as_ptr_mut;
    mut
}
