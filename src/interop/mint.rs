//! mint's vectors, points, quaternions and matrices, through which the game libraries convert.

use mint::IntoMint;

use crate::marker::{ColMajor, MemoryOrder, RowMajor};
use crate::shape::Const;
use crate::tensor::Tensor;

/// Implements `From` in both directions for `$mint`, through the type `$intermediate` and the nested array
/// `$rows`.
macro_rules! impl_conversions {
    ($(#[$doc:meta])* $mint:ident, $shape:ty, $rows:ty $(, $intermediate:ident)?) => {
        $(#[$doc])*
        #[diagnostic::do_not_recommend]
        impl<T, O: MemoryOrder> From<mint::$mint<T>> for Tensor<T, $shape, O> {
            #[inline]
            fn from(value: mint::$mint<T>) -> Self {
                $(let value = mint::$intermediate::from(value);)?
                let rows: $rows = value.into();
                rows.into()
            }
        }

        #[diagnostic::do_not_recommend]
        impl<T, O: MemoryOrder> From<Tensor<T, $shape, O>> for mint::$mint<T> {
            #[inline]
            fn from(tensor: Tensor<T, $shape, O>) -> Self {
                let value = <$rows>::from(tensor);
                $(let value = mint::$intermediate::from(value);)?
                value.into()
            }
        }
    };
}

macro_rules! impl_vector_conversions {
    ($($vector:ident: $len:literal),+) => {$(
        impl_conversions!($vector, (Const<$len>,), [T; $len]);

        impl<T, O: MemoryOrder> IntoMint for Tensor<T, (Const<$len>,), O> {
            type MintType = mint::$vector<T>;
        }
    )+};
}
impl_vector_conversions!(Vector2: 2, Vector3: 3, Vector4: 4);
impl_conversions!(Point2, (Const<2>,), [T; 2]);
impl_conversions!(Point3, (Const<3>,), [T; 3]);
impl_conversions! {
    /// The scalar part comes last: `[x, y, z, w]`.
    Quaternion, (Const<4>,), [T; 4]
}

macro_rules! impl_matrix_conversions {
    ($($row_matrix:ident $column_matrix:ident: $rows:literal $columns:literal;)+) => {$(
        impl_conversions!($row_matrix, (Const<$rows>, Const<$columns>), [[T; $columns]; $rows]);
        impl_conversions!($column_matrix, (Const<$rows>, Const<$columns>), [[T; $columns]; $rows], $row_matrix);

        impl<T> IntoMint for Tensor<T, (Const<$rows>, Const<$columns>), RowMajor> {
            type MintType = mint::$row_matrix<T>;
        }

        impl<T> IntoMint for Tensor<T, (Const<$rows>, Const<$columns>), ColMajor> {
            type MintType = mint::$column_matrix<T>;
        }
    )+};
}
impl_matrix_conversions! {
    RowMatrix2 ColumnMatrix2: 2 2;
    RowMatrix2x3 ColumnMatrix2x3: 2 3;
    RowMatrix2x4 ColumnMatrix2x4: 2 4;
    RowMatrix3x2 ColumnMatrix3x2: 3 2;
    RowMatrix3 ColumnMatrix3: 3 3;
    RowMatrix3x4 ColumnMatrix3x4: 3 4;
    RowMatrix4x2 ColumnMatrix4x2: 4 2;
    RowMatrix4x3 ColumnMatrix4x3: 4 3;
    RowMatrix4 ColumnMatrix4: 4 4;
}
