//! The QR, LU, eigenvalue and singular value decompositions.

use super::batch::{
    BatchedMatrix, BatchedVector, RowMajorOutput, borrow_buffer, check_decomposition_size, zeros,
};
use crate::element::Field;
use crate::error::{Error, const_try, require};
use crate::linalg::{self, SvdFactorization, batched};
use crate::marker::Layout;
use crate::ops::Float;
use crate::shape::matrices::{
    Matrices, MatrixAxes, MinDim, SquareMatrices, append_extents, check_not_wide,
    split_matrix_shape, split_square_shape,
};
use crate::shape::{Const, Dim, Shape};
use crate::storage::{Storage, TensorArg, TensorBase};

/// The result of [`qr`](TensorBase::qr). The matrix is `q.matmul(r)`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Qr<Q, R> {
    /// The factor with orthonormal columns.
    pub q: Q,
    /// The upper triangular factor.
    pub r: R,
}

/// The result of [`lu`](TensorBase::lu). Row `i` of `l.matmul(u)` is the matrix's row `permutation[i]`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Lu<P, L, U> {
    /// The order in which the rows were taken as pivots.
    pub permutation: P,
    /// The lower triangular factor, with ones on its diagonal.
    pub l: L,
    /// The upper triangular factor.
    pub u: U,
}

/// The result of [`eigh`](TensorBase::eigh). The matrix is `(vectors * values).matmul(vectors.transpose())`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Eigh<Values, Vectors> {
    /// The eigenvalues, in ascending order.
    pub values: Values,
    /// Column `i` is the eigenvector of `values[i]`. The columns are orthonormal.
    pub vectors: Vectors,
}

/// The result of [`svd`](TensorBase::svd). The matrix is `(u * s).matmul(vt)`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Svd<U, S, Vt> {
    /// Its columns are the left singular vectors, which are orthonormal.
    pub u: U,
    /// The singular values, in descending order.
    pub s: S,
    /// Its rows are the right singular vectors, which are orthonormal.
    pub vt: Vt,
}

type Rows<S> = <S as MatrixAxes>::MatrixRows;
type Columns<S> = <S as MatrixAxes>::MatrixColumns;

/// The [`Qr`] of a tensor with shape `S` and storage `D`, where `K` is the smaller matrix extent.
pub type QrOf<T, S, K, D> =
    Qr<BatchedMatrix<T, S, Rows<S>, K, D>, BatchedMatrix<T, S, K, Columns<S>, D>>;

/// As [`QrOf`], for an [`Lu`].
pub type LuOf<T, S, K, D> = Lu<
    BatchedVector<usize, T, S, Rows<S>, D>,
    BatchedMatrix<T, S, Rows<S>, K, D>,
    BatchedMatrix<T, S, K, Columns<S>, D>,
>;

/// As [`QrOf`], for an [`Svd`].
pub type SvdOf<T, S, K, D> = Svd<
    BatchedMatrix<T, S, Rows<S>, K, D>,
    BatchedVector<T, T, S, K, D>,
    BatchedMatrix<T, S, K, Columns<S>, D>,
>;

/// The [`Eigh`] of a tensor with shape `S` and storage `D`.
pub type EighOf<T, S, D> =
    Eigh<BatchedVector<T, T, S, <S as MatrixAxes>::MatrixColumns, D>, RowMajorOutput<T, S, T, D>>;

/// # Decompositions
///
/// A matrix of `M` rows and `N` columns has factors of NumPy's reduced shapes, `[M, K]` and `[K, N]`, where
/// `K` is `min(M, N)`. Leading axes are a batch. In generic code, the same calls resolve to [`Decompose`].
///
/// The product of the factors differs from the matrix by a few times `K × T::EPSILON` of its norm, and
/// orthonormal vectors are as accurate. The sign of an eigenvector or a singular vector is arbitrary. It
/// is an error if the matrix contains NaN or an infinity, or a factor overflows.
impl<T, S: MinDim, L: Layout, D: Storage<T>> TensorBase<T, S, L, D> {
    /// The QR decomposition, by Householder reflections. The signs are those that NumPy returns.
    ///
    /// ```
    /// # use rankwise::prelude::*;
    /// let a = tensor![[3.0, 1.0], [4.0, 2.0], [0.0, 2.0]];
    /// let rankwise::Qr { q, r } = a.qr()?;
    /// assert_eq!((q.dims(), r[[0, 0]], r[[1, 0]]), ([3, 2], -5.0, 0.0));
    /// assert!((q.matmul(r) - a).norm() < 1e-14);
    /// # Ok::<(), rankwise::Error>(())
    /// ```
    #[inline(always)]
    pub fn qr(&self) -> Result<QrOf<T, S, S::MinExtent, D>, Error>
    where
        T: Float,
    {
        const { require(check_decomposition_size::<T, S, D>()) };
        qr(self)
    }

    /// The LU decomposition, with partial pivoting. It also succeeds for a singular matrix.
    ///
    /// ```
    /// # use rankwise::prelude::*;
    /// let a = tensor![[1.0, 3.0], [2.0, 4.0]];
    /// let lu = a.lu()?;
    /// assert_eq!(lu.u, tensor![[2.0, 4.0], [0.0, 1.0]]);
    /// assert_eq!(lu.l.matmul(lu.u), a.take(Axis::<0>, &lu.permutation));
    /// # Ok::<(), rankwise::Error>(())
    /// ```
    #[inline(always)]
    pub fn lu(&self) -> Result<LuOf<T, S, S::MinExtent, D>, Error>
    where
        T: Field,
    {
        const { require(check_decomposition_size::<T, S, D>()) };
        lu(self)
    }

    /// The singular value decomposition.
    ///
    /// ```
    /// # use rankwise::prelude::*;
    /// let a = tensor![[0.0, 2.0], [-3.0, 0.0], [0.0, 0.0]];
    /// let svd = a.svd()?;
    /// assert_eq!(svd.s, tensor![3.0, 2.0]);
    /// assert_eq!((svd.u * svd.s).matmul(svd.vt), a);
    /// # Ok::<(), rankwise::Error>(())
    /// ```
    #[inline(always)]
    pub fn svd(&self) -> Result<SvdOf<T, S, S::MinExtent, D>, Error>
    where
        T: Float,
    {
        const { require(check_decomposition_size::<T, S, D>()) };
        svd(self)
    }

    /// The singular values without the vectors, in descending order.
    #[inline(always)]
    #[doc(alias = "singular_values")]
    pub fn svdvals(&self) -> Result<BatchedVector<T, T, S, S::MinExtent, D>, Error>
    where
        T: Float,
    {
        const { require(check_decomposition_size::<T, S, D>()) };
        svdvals::<T, S, S::MinExtent, D>(self)
    }
}

/// # Eigenvalues
///
/// The results are computed from the lower triangle. The upper triangle must be zero, or match the lower one
/// to within rounding errors: about 0.5% in `f32` and 1e-5 in `f64`, relative to the element or to the
/// diagonal elements of its row and column. Otherwise the error is
/// [`NotSymmetric`](crate::ErrorKind::NotSymmetric).
///
/// Batches, accuracy and other errors are as for [the other decompositions](#decompositions).
impl<T, S: Shape, L: Layout, D: Storage<T>> TensorBase<T, S, L, D> {
    /// The eigenvalues and eigenvectors of a symmetric matrix.
    ///
    /// ```
    /// # use rankwise::prelude::*;
    /// let a = tensor![[2.0, 1.0], [1.0, 2.0]];
    /// let rankwise::Eigh { values, vectors } = a.eigh()?;
    /// assert!((values - tensor![1.0, 3.0]).norm() < 1e-14);
    /// assert!((a.matmul(vectors) - vectors * values).norm() < 1e-14);
    /// # Ok::<(), rankwise::Error>(())
    /// ```
    #[inline(always)]
    #[doc(alias = "symmetric_eigen")]
    pub fn eigh(&self) -> Result<EighOf<T, S, D>, Error>
    where
        T: Float,
        S: SquareMatrices,
    {
        const { require(check_decomposition_size::<T, S, D>()) };
        let extents @ (batch, order, _) = split_square_shape(self.mapping().shape())?;
        let mut values = zeros!(
            BatchedVector<T, T, S, S::MatrixColumns, D>,
            append_extents(&batch, &[order.size()])?
        );
        let mut vectors = zeros!(RowMajorOutput<T, S, T, D>, self.shape());
        let outputs = [borrow_buffer(&mut values), borrow_buffer(&mut vectors)];
        self.for_each_matrix_with_scratch(
            extents,
            (Const::<5>, order, order),
            batched::Eigh,
            outputs,
            #[inline(always)]
            |matrix, _, scratch, [mut values, mut vectors]| {
                linalg::eigh::<T, _, true>(
                    matrix,
                    scratch,
                    values.take_vector(order),
                    Some(vectors.take_matrix(order, order)),
                )
            },
        )?;
        Ok(Eigh { values, vectors })
    }

    /// The eigenvalues without the vectors, in ascending order.
    #[inline(always)]
    pub fn eigvalsh(&self) -> Result<BatchedVector<T, T, S, S::MatrixColumns, D>, Error>
    where
        T: Float,
        S: SquareMatrices,
    {
        const { require(check_decomposition_size::<T, S, D>()) };
        let extents @ (batch, order, _) = split_square_shape(self.mapping().shape())?;
        let mut values = zeros!(
            BatchedVector<T, T, S, S::MatrixColumns, D>,
            append_extents(&batch, &[order.size()])?
        );
        self.for_each_matrix_with_scratch(
            extents,
            (Const::<5>, order, order),
            batched::Eigh,
            [borrow_buffer(&mut values)],
            #[inline(always)]
            |matrix, _, scratch, [mut values]| {
                linalg::eigh::<T, _, false>(matrix, scratch, values.take_vector(order), None)
            },
        )?;
        Ok(values)
    }
}

/// The decompositions of a matrix whose extents are generic, or above 4096.
///
/// The compiler cannot compare such extents, so these methods use the column count as the smaller extent. A
/// matrix with fewer rows than columns is an error, at build time if its shape is static: decompose its
/// transpose instead. The trait is in the prelude, and is sealed.
///
/// ```
/// use rankwise::prelude::*;
///
/// fn basis<T: Float, M: Dim, const N: usize>(a: &Tensor<T, (M, Const<N>)>) -> Option<Tensor<T, (M, Const<N>)>> {
///     Some(a.qr().ok()?.q)
/// }
/// assert_eq!(basis(&tensor![[0.0], [2.0]]), Some(tensor![[0.0], [-1.0]]));
/// ```
pub trait Decompose: TensorArg {
    /// As [`TensorBase::qr`].
    #[inline(always)]
    fn qr(
        &self,
    ) -> Result<QrOf<Self::Elem, Self::Shape, Columns<Self::Shape>, Self::Storage>, Error>
    where
        Self::Elem: Float,
        Self::Shape: Matrices,
    {
        const { require(check_tall_size::<Self::Elem, Self::Shape, Self::Storage>()) };
        qr(ensure_not_wide(self.tensor())?)
    }

    /// As [`TensorBase::lu`].
    #[inline(always)]
    fn lu(
        &self,
    ) -> Result<LuOf<Self::Elem, Self::Shape, Columns<Self::Shape>, Self::Storage>, Error>
    where
        Self::Elem: Field,
        Self::Shape: Matrices,
    {
        const { require(check_tall_size::<Self::Elem, Self::Shape, Self::Storage>()) };
        lu(ensure_not_wide(self.tensor())?)
    }

    /// As [`TensorBase::svd`].
    #[inline(always)]
    fn svd(
        &self,
    ) -> Result<SvdOf<Self::Elem, Self::Shape, Columns<Self::Shape>, Self::Storage>, Error>
    where
        Self::Elem: Float,
        Self::Shape: Matrices,
    {
        const { require(check_tall_size::<Self::Elem, Self::Shape, Self::Storage>()) };
        svd(ensure_not_wide(self.tensor())?)
    }

    /// As [`TensorBase::svdvals`].
    #[inline(always)]
    fn svdvals(
        &self,
    ) -> Result<
        BatchedVector<Self::Elem, Self::Elem, Self::Shape, Columns<Self::Shape>, Self::Storage>,
        Error,
    >
    where
        Self::Elem: Float,
        Self::Shape: Matrices,
    {
        const { require(check_tall_size::<Self::Elem, Self::Shape, Self::Storage>()) };
        svdvals::<_, _, Columns<Self::Shape>, _>(ensure_not_wide(self.tensor())?)
    }
}

impl<T, S: Shape, L: Layout, D: Storage<T>> Decompose for TensorBase<T, S, L, D> {}

const fn check_tall_size<T, S: Matrices, D: Storage<T>>() -> Result<(), Error> {
    const_try!(check_not_wide(
        S::MatrixRows::KNOWN,
        S::MatrixColumns::KNOWN
    ));
    check_decomposition_size::<T, S, D>()
}

#[inline(always)]
fn ensure_not_wide<T, S: Matrices, L: Layout, D: Storage<T>>(
    tensor: &TensorBase<T, S, L, D>,
) -> Result<&TensorBase<T, S, L, D>, Error> {
    let (_, rows, columns) = split_matrix_shape(tensor.mapping().shape())?;
    check_not_wide(rows.size(), columns.size()).map(|()| tensor)
}

#[inline(always)]
fn get_min_extent<K: Dim>(rows: impl Dim, columns: impl Dim) -> K {
    K::from_size(rows.size().min(columns.size()))
}

#[inline(always)]
fn qr<T: Float, S: Matrices, K: Dim, D: Storage<T>>(
    tensor: &TensorBase<T, S, impl Layout, D>,
) -> Result<QrOf<T, S, K, D>, Error> {
    let extents @ (batch, rows, columns) = split_matrix_shape(tensor.mapping().shape())?;
    let min_extent: K = get_min_extent(rows, columns);
    let mut q = zeros!(
        BatchedMatrix<T, S, Rows<S>, K, D>,
        append_extents(&batch, &[rows.size(), min_extent.size()])?
    );
    let mut r = zeros!(
        BatchedMatrix<T, S, K, Columns<S>, D>,
        append_extents(&batch, &[min_extent.size(), columns.size()])?
    );
    tensor.for_each_matrix_with_scratch(
        extents,
        (Const::<2>, min_extent, rows),
        batched::NoBatchedKernel,
        [borrow_buffer(&mut q), borrow_buffer(&mut r)],
        #[inline(always)]
        |matrix, _, mut scratch, [mut q, mut r]| {
            let reflections = (
                scratch.take_matrix(min_extent, rows),
                scratch.take_vector(min_extent),
            );
            linalg::qr(
                matrix,
                reflections,
                q.take_matrix(rows, min_extent),
                r.take_matrix(min_extent, columns),
            )
        },
    )?;
    Ok(Qr { q, r })
}

#[inline(always)]
fn lu<T: Field, S: Matrices, K: Dim, D: Storage<T>>(
    tensor: &TensorBase<T, S, impl Layout, D>,
) -> Result<LuOf<T, S, K, D>, Error> {
    let extents @ (batch, rows, columns) = split_matrix_shape(tensor.mapping().shape())?;
    let min_extent: K = get_min_extent(rows, columns);
    let mut permutation =
        zeros!(BatchedVector<usize, T, S, Rows<S>, D>, append_extents(&batch, &[rows.size()])?);
    let mut l = zeros!(
        BatchedMatrix<T, S, Rows<S>, K, D>,
        append_extents(&batch, &[rows.size(), min_extent.size()])?
    );
    let mut u = zeros!(
        BatchedMatrix<T, S, K, Columns<S>, D>,
        append_extents(&batch, &[min_extent.size(), columns.size()])?
    );
    if columns.size() == 0 {
        for (index, row) in borrow_buffer(&mut permutation).0.iter_mut().enumerate() {
            *row = index % rows.size().max(1);
        }
    }
    tensor.for_each_matrix(
        extents,
        batched::NoBatchedKernel,
        [borrow_buffer(&mut l), borrow_buffer(&mut u)],
        #[inline(always)]
        |matrix, index, [mut l, mut u]| {
            let row_indices = borrow_buffer(&mut permutation)
                .into_subslice(index * rows.size(), rows.size())
                .take_vector(rows);
            linalg::lu(
                matrix,
                row_indices,
                l.take_matrix(rows, min_extent),
                u.take_matrix(min_extent, columns),
            )
        },
    )?;
    Ok(Lu { permutation, l, u })
}

#[inline(always)]
fn svd<T: Float, S: Matrices, K: Dim, D: Storage<T>>(
    tensor: &TensorBase<T, S, impl Layout, D>,
) -> Result<SvdOf<T, S, K, D>, Error> {
    let extents @ (batch, rows, columns) = split_matrix_shape(tensor.mapping().shape())?;
    let min_extent: K = get_min_extent(rows, columns);
    let mut u = zeros!(
        BatchedMatrix<T, S, Rows<S>, K, D>,
        append_extents(&batch, &[rows.size(), min_extent.size()])?
    );
    let mut s = zeros!(BatchedVector<T, T, S, K, D>, append_extents(&batch, &[min_extent.size()])?);
    let mut vt = zeros!(
        BatchedMatrix<T, S, K, Columns<S>, D>,
        append_extents(&batch, &[min_extent.size(), columns.size()])?
    );
    let outputs = [
        borrow_buffer(&mut s),
        borrow_buffer(&mut u),
        borrow_buffer(&mut vt),
    ];
    tensor.for_each_matrix_with_scratch(
        extents,
        (Const::<7>, rows, columns),
        batched::Svd,
        outputs,
        #[inline(always)]
        |matrix, _, scratch, [mut s, mut u, mut vt]| {
            let svd = SvdFactorization::<_, _, _, true>::new(matrix, scratch)?;
            svd.write_vectors(
                u.take_matrix(rows, min_extent),
                vt.take_matrix(min_extent, columns),
            );
            svd.write_values(s.take_vector(min_extent))
        },
    )?;
    Ok(Svd { u, s, vt })
}

#[inline(always)]
fn svdvals<T: Float, S: Matrices, K: Dim, D: Storage<T>>(
    tensor: &TensorBase<T, S, impl Layout, D>,
) -> Result<BatchedVector<T, T, S, K, D>, Error> {
    let extents @ (batch, rows, columns) = split_matrix_shape(tensor.mapping().shape())?;
    let min_extent: K = get_min_extent(rows, columns);
    let mut values =
        zeros!(BatchedVector<T, T, S, K, D>, append_extents(&batch, &[min_extent.size()])?);
    tensor.for_each_matrix_with_scratch(
        extents,
        (Const::<7>, rows, columns),
        batched::Svd,
        [borrow_buffer(&mut values)],
        #[inline(always)]
        |matrix, _, scratch, [mut values]| {
            SvdFactorization::<_, _, _, false>::new(matrix, scratch)?
                .write_values(values.take_vector(min_extent))
        },
    )?;
    Ok(values)
}
