use mint::IntoMint;
use rankwise::prelude::*;

#[test]
fn vectors_points_and_quaternions() {
    let (x, y, z, s) = (1, 2, 3, 4);
    let vector = mint::Vector3 { x, y, z };
    assert_eq!(Tensor1::<i32, 3>::from(vector), tensor![1, 2, 3]);
    assert_eq!(mint::Point2::from(tensor![1, 2]), mint::Point2 { x, y });
    assert_eq!(
        mint::Quaternion::from(tensor![1, 2, 3, 4]),
        mint::Quaternion { v: vector, s }
    );
    let owned: <Tensor1<String, 2> as IntoMint>::MintType =
        tensor!["a", "b"].map(|text| text.to_string()).into();
    assert_eq!(owned.y, "b");
}

#[test]
fn a_matrix_keeps_its_rows_and_columns_in_either_order() {
    macro_rules! check {
        ($($by_rows:ident $by_columns:ident: $rows:literal $columns:literal;)+) => {$(
            let ours = Tensor2::<usize, $rows, $columns>::from_fn(|[i, j]| 10 * i + j);
            let rows = mint::$by_rows::from(core::array::from_fn::<[usize; $columns], $rows, _>(
                |i| core::array::from_fn(|j| 10 * i + j),
            ));
            let columns = mint::$by_columns::from(core::array::from_fn::<[usize; $rows], $columns, _>(
                |j| core::array::from_fn(|i| 10 * i + j),
            ));
            assert_eq!((mint::$by_rows::from(ours), mint::$by_columns::from(ours)), (rows, columns));
            assert_eq!(Tensor2::<usize, $rows, $columns>::from(rows), ours);
            assert_eq!(Tensor2::<usize, $rows, $columns>::from(columns), ours);
        )+};
    }
    check! {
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
    let ours = tensor![[1, 2, 3], [4, 5, 6]].to_order(ColMajor);
    let theirs = mint::ColumnMatrix2x3::from(ours);
    assert_eq!(theirs.z, mint::Vector2 { x: 3, y: 6 });
    assert_eq!(Tensor::<i32, shape![2, 3], ColMajor>::from(theirs), ours);
}
