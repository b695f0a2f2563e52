//! nalgebra's matrices and vectors, with their static sizes.

use nalgebra::{
    ArrayStorage, Matrix, MatrixView, MatrixViewMut, RawStorage, RawStorageMut, SMatrix, U1,
    ViewStorage, ViewStorageMut,
};
#[cfg(feature = "alloc")]
use {crate::storage::HeapBuffer, nalgebra::VecStorage};

use crate::error::Arg::{List, SignedList};
use crate::error::{Error, bail, or_panic, require};
use crate::layout::Mapping;
use crate::marker::{ColMajor, Layout, MemoryOrder, Placement, Strided};
use crate::shape::{AxisName, Const, Dim, Dyn, Named, PerAxis, Shape, Unit};
use crate::storage::{self, Owned, TensorBase, View, ViewMut, fits_inline};
use crate::tensor::{StridedView, StridedViewMut, Tensor2};

/// An extent type that has an equivalent nalgebra dimension type.
pub trait NalgebraDim: Dim {
    type Equivalent: nalgebra::Dim;
}
impl<const N: usize> NalgebraDim for Const<N> {
    type Equivalent = nalgebra::Const<N>;
}
impl<N: AxisName, D: NalgebraDim> NalgebraDim for Named<N, D> {
    type Equivalent = D::Equivalent;
}
impl NalgebraDim for Unit {
    type Equivalent = U1;
}
impl NalgebraDim for Dyn {
    type Equivalent = nalgebra::Dyn;
}

/// The shape of a nalgebra matrix with `R` rows and `C` columns: two axes that are static where
/// those are, or one axis for a column vector.
#[diagnostic::on_unimplemented(
    message = "shape `{Self}` is not that of a nalgebra matrix with `{R}` rows and `{C}` columns",
    note = "static extents stay static and `Dyn` stays `Dyn`; `into_shape` changes one into the other"
)]
pub trait NalgebraShape<R, C>: Shape + SealedNalgebraShape<R, C> {}
#[diagnostic::do_not_recommend]
impl<S: Shape + SealedNalgebraShape<R, C>, R, C> NalgebraShape<R, C> for S {}

/// Seals [`NalgebraShape`].
pub trait SealedNalgebraShape<R, C> {}
impl<A: NalgebraDim<Equivalent = R>, R> SealedNalgebraShape<R, U1> for (A,) {}
impl<A: NalgebraDim<Equivalent = R>, B: NalgebraDim<Equivalent = C>, R, C> SealedNalgebraShape<R, C>
    for (A, B)
{
}

/// Converts a `(row, column)` pair to a per-axis list. For a vector, `column` is omitted.
fn to_axis_list<X: Copy, List: PerAxis<X>>((row, column): (X, X)) -> List {
    List::copied(&[row, column])
}

fn get_matrix_dims(dims: &[usize]) -> (usize, usize) {
    (dims[0], dims.get(1).copied().unwrap_or(1))
}

/// # Safety
/// `origin` is the data pointer of `matrix`, and `D` may borrow its elements.
#[track_caller]
unsafe fn make_matrix_view<T, S, R: nalgebra::Dim, C: nalgebra::Dim, D: storage::ViewStorage<T>>(
    origin: *const T,
    matrix: &Matrix<T, R, C, impl RawStorage<T, R, C>>,
) -> TensorBase<T, S, Strided, D>
where
    S: NalgebraShape<R, C>,
{
    let shape = S::from_dims(to_axis_list(matrix.shape()));
    let (row_stride, column_stride) = matrix.strides();
    let strides: S::Strides = to_axis_list((row_stride as isize, column_stride as isize));
    // SAFETY: these are the matrix's own pointer, extents and strides, and `D` may borrow its elements.
    or_panic(unsafe { TensorBase::from_raw_strided(origin, shape, strides.as_ref()) })
}

/// The extents and strides of a nalgebra view.
type ExtentsAndStrides<R, C> = ((R, C), (U1, nalgebra::Dyn));

/// Returns the nalgebra extents and strides of `mapping`. nalgebra has no negative strides. Its types allow
/// any row stride, but its products read and write out of bounds unless that is 1, so any other is rejected.
fn to_nalgebra_layout<R: nalgebra::Dim, C: nalgebra::Dim>(
    mapping: &Mapping<impl NalgebraShape<R, C>, impl Layout>,
) -> Result<ExtentsAndStrides<R, C>, Error> {
    mapping.with_axes(|dims, strides| {
        let (rows, columns) = get_matrix_dims(dims);
        let column_stride = if rows > 0 && columns > 1 {
            strides[1]
        } else {
            rows as isize
        };
        if column_stride < rows as isize || (rows > 1 && columns > 0 && strides[0] != 1) {
            bail!(
                InvalidLayout,
                "shape {} with strides {} does not have contiguous columns one after another, as a nalgebra view does; transpose it, or copy it with `to_order(ColMajor)`",
                List(dims),
                SignedList(strides)
            );
        }
        // An empty view must not offset its pointer.
        let column_stride = if columns == 0 { 0 } else { column_stride as usize };
        let shape = (R::from_usize(rows), C::from_usize(columns));
        Ok((shape, (U1, nalgebra::Dyn(column_stride))))
    })
}

macro_rules! impl_view_conversions {
    (
        $(#[$doc:meta])*
        $view:ident, $strided:ident, $matrix_view:ident, $storage:ident, $raw:ident, $as_ptr:ident $(, $mut:tt)?
    ) => {
        $(#[$doc])*
        #[diagnostic::do_not_recommend]
        impl<'a, T, S, R: nalgebra::Dim, C: nalgebra::Dim, Data: $raw<T, R, C>>
            From<&'a $($mut)? Matrix<T, R, C, Data>> for $strided<'a, T, S>
        where
            S: NalgebraShape<R, C>,
        {
            #[track_caller]
            fn from(matrix: &'a $($mut)? Matrix<T, R, C, Data>) -> Self {
                // SAFETY: the view takes over the borrow of the matrix.
                unsafe { make_matrix_view(matrix.$as_ptr(), matrix) }
            }
        }

        /// Converts without a copy, and keeps the lifetime of nalgebra's view.
        #[diagnostic::do_not_recommend]
        impl<'a, T, S, R: nalgebra::Dim, C: nalgebra::Dim, RowStride: nalgebra::Dim, ColumnStride: nalgebra::Dim>
            From<$matrix_view<'a, T, R, C, RowStride, ColumnStride>> for $strided<'a, T, S>
        where
            S: NalgebraShape<R, C>,
        {
            #[track_caller]
            fn from($($mut)? matrix: $matrix_view<'a, T, R, C, RowStride, ColumnStride>) -> Self {
                // SAFETY: the view takes over the borrow that `matrix` holds.
                unsafe { make_matrix_view(matrix.$as_ptr(), &matrix) }
            }
        }

        /// Converts without a copy. Fails unless each column is contiguous and follows the previous one, as
        /// in any block of a [`ColMajor`] tensor or of a transposed row-major one.
        impl<'a, T, S, L: Layout, P: Placement, R: nalgebra::Dim, C: nalgebra::Dim>
            TryFrom<$view<'a, T, S, L, P>> for $matrix_view<'a, T, R, C, U1, nalgebra::Dyn>
        where
            S: NalgebraShape<R, C>,
        {
            type Error = Error;

            fn try_from($($mut)? view: $view<'a, T, S, L, P>) -> Result<Self, Error> {
                let (shape, strides) = to_nalgebra_layout::<R, C>(view.mapping())?;
                // SAFETY: the matrix takes over the borrow of the elements of `view`.
                Ok(Matrix::from_data(unsafe { $storage::from_raw_parts(view.$as_ptr(), shape, strides) }))
            }
        }
    };
}
impl_view_conversions! {
    /// Converts without a copy, for any strides. Panics if the element count overflows, which requires a
    /// stride of 0.
    ///
    /// ```
    /// use nalgebra::{Matrix2x3, Vector2, Vector3};
    /// use rankwise::prelude::*;
    ///
    /// let theirs = Matrix2x3::new(1, 2, 3, 4, 5, 6);
    /// assert_eq!(StridedView::<i32, shape![2, 3]>::from(&theirs), tensor![[1, 2, 3], [4, 5, 6]]);
    /// assert_eq!(theirs * Vector3::from(tensor![1, 0, 1]), Vector2::new(4, 10));
    /// ```
    View, StridedView, MatrixView, ViewStorage, RawStorage, as_ptr
}
impl_view_conversions!(
    ViewMut,
    StridedViewMut,
    MatrixViewMut,
    ViewStorageMut,
    RawStorageMut,
    as_mut_ptr,
    mut
);

#[diagnostic::do_not_recommend]
impl<T, S, O: MemoryOrder, P: Placement, const R: usize, const C: usize> From<SMatrix<T, R, C>>
    for TensorBase<T, S, O, Owned<T, S, P>>
where
    S: NalgebraShape<nalgebra::Const<R>, nalgebra::Const<C>>,
{
    #[inline]
    fn from(matrix: SMatrix<T, R, C>) -> Self {
        const { require(fits_inline::<T, S, P>()) };
        if const { Self::MOVES_BY_POINTER } {
            return Self::from_large_array::<(Const<C>, Const<R>), ColMajor>(matrix.data.0);
        }
        let columns = Tensor2::<T, C, R>::new(matrix.data.0);
        or_panic(or_panic(columns.reinterpret::<S, ColMajor, P>(S::default())).into_memory_order())
    }
}

impl<T, S, O: MemoryOrder, P: Placement, const R: usize, const C: usize>
    From<TensorBase<T, S, O, Owned<T, S, P>>> for SMatrix<T, R, C>
where
    S: NalgebraShape<nalgebra::Const<R>, nalgebra::Const<C>>,
{
    #[inline]
    fn from(tensor: TensorBase<T, S, O, Owned<T, S, P>>) -> Self {
        if const { TensorBase::<T, S, O, Owned<T, S, P>>::MOVES_BY_POINTER } {
            return Self::from_array_storage(ArrayStorage(
                tensor.into_large_array::<(Const<C>, Const<R>), ColMajor>(),
            ));
        }
        let column_major = or_panic(tensor.into_memory_order::<ColMajor>());
        let columns = or_panic(column_major.reinterpret((Const::<C>, Const::<R>)));
        Self::from_data(ArrayStorage(Tensor2::<T, C, R>::into_array(columns)))
    }
}

/// Keeps the allocation for a [`ColMajor`] tensor or a vector.
#[cfg(feature = "alloc")]
#[diagnostic::do_not_recommend]
impl<T, S, O: MemoryOrder, R: nalgebra::Dim, C: nalgebra::Dim>
    From<Matrix<T, R, C, VecStorage<T, R, C>>> for TensorBase<T, S, O>
where
    S: NalgebraShape<R, C>,
    VecStorage<T, R, C>: RawStorage<T, R, C>,
{
    #[track_caller]
    fn from(matrix: Matrix<T, R, C, VecStorage<T, R, C>>) -> Self {
        let shape = S::from_dims(to_axis_list(matrix.shape()));
        let values = HeapBuffer(matrix.data.into());
        or_panic(
            or_panic(TensorBase::<T, S, ColMajor>::from_buffer(shape, values)).into_memory_order(),
        )
    }
}

/// Keeps the allocation of a [`ColMajor`] tensor or a vector.
#[cfg(feature = "alloc")]
impl<T, S, O: MemoryOrder, R: nalgebra::Dim, C: nalgebra::Dim> From<TensorBase<T, S, O>>
    for Matrix<T, R, C, VecStorage<T, R, C>>
where
    S: NalgebraShape<R, C>,
    VecStorage<T, R, C>: RawStorage<T, R, C>,
{
    #[track_caller]
    fn from(tensor: TensorBase<T, S, O>) -> Self {
        let (rows, columns) = get_matrix_dims(tensor.dims().as_ref());
        let values = or_panic(tensor.into_memory_order::<ColMajor>()).into_vec();
        let (rows, columns) = (R::from_usize(rows), C::from_usize(columns));
        Self::from_data(VecStorage::new(rows, columns, values))
    }
}
