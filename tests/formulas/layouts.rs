//! An element's bits depend on nothing but its operands.

use rankwise::math;
use rankwise::prelude::*;

use crate::{Matrix, make_matrix};

pub const DIMS: [[usize; 2]; 9] = [
    [1, 1],
    [2, 3],
    [300, 3],
    [90, 9],
    [40, 31],
    [3, 700],
    [33, 67],
    [1, 2100],
    [0, 5],
];

/// Calls `check` with the elements of `x`, by rows, by columns, backwards and with gaps.
pub fn in_each_layout(x: &Matrix, mut check: impl FnMut(StridedView<'_, f32, shape![Dyn, Dyn]>)) {
    let [rows, columns] = x.dims();
    let spaced = Matrix::from_shape_fn([rows, 2 * columns], |[i, j]| x[[i, j / 2]]).unwrap();
    check(x.view().into_strided());
    check(x.transpose().to_tensor().transpose().into_strided());
    check(x.flip(Axis::<1>).to_tensor().flip(Axis::<1>).into_strided());
    check(spaced.slice(s![.., ..;2]).into_strided());
}

#[test]
fn rows_columns_and_tails_agree_with_an_index_loop() {
    for dims in DIMS {
        let x = make_matrix(dims, 1);
        let column = make_matrix([dims[0], 2], 2).sum_axis(Keep::<1>);
        let row = make_matrix([1, dims[1]], 3);
        let expected = Matrix::from_shape_fn(dims, |[i, j]| {
            math::exp(x[[i, j]] - column[[i, 0]]) * row[[0, j]] + math::tanh(column[[i, 0]])
        })
        .unwrap();
        in_each_layout(&x, |x| {
            assert_eq!(
                fuse!((x - column).exp() * row + column.tanh()),
                expected,
                "{dims:?}"
            );
            let (x, column) = (x.into_dyn(), column.view().into_dyn());
            let mut out = make_matrix([dims[1], dims[0]], 4);
            fuse!(out.view_mut().transpose() = (x - column).exp() * row + column.tanh());
            assert_eq!(out.transpose(), expected, "{dims:?}");
        });
    }
}

#[test]
fn a_huge_angle_is_right_wherever_it_is() {
    for at in [0, 17, 199] {
        let mut x = make_matrix([2, 200], 1);
        x[[1, at]] = 3e30;
        let expected = x.map(|&x| math::sin(x) + math::cos(x));
        assert_eq!(fuse!(x.sin() + x.cos()), expected);
        fuse!(x = x.sin() + x.cos());
        assert_eq!(x, expected);
    }
}

#[test]
fn static_shapes_agree_with_runtime_ones() {
    let x = Tensor2::<f32, 20, 9>::from_fn(|[i, j]| i as f32 * 0.3 - j as f32);
    let corner = x.slice(s![..2, ..3]);
    assert_eq!(
        fuse!(x.transpose().sigmoid()),
        x.transpose().map(|&x| math::sigmoid(x))
    );
    assert_eq!(fuse!(corner.cos()), corner.map(|&x| math::cos(x)));
}
