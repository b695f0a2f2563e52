use faer::{Col, ColMut, ColRef, Mat, MatMut, MatRef};
use rankwise::prelude::*;

type Matrix = shape![Dyn, Dyn];

#[test]
fn any_strides_go_there_and_back() {
    let buffer: Vec<i32> = (0..60).collect();
    for strides in [[4, 1], [1, 3], [-8, 2], [1, -5], [0, 1], [2, 2]] {
        let ours = View::<i32, Matrix>::from_shape_strides([3, 4], strides, &buffer).unwrap();
        let theirs = MatRef::from(ours);
        assert_eq!(theirs.shape(), (3, 4));
        let back = StridedView::<i32, Matrix>::from(theirs.transpose().reverse_rows());
        for (i, j) in (0..12).map(|at| (at / 4, at % 4)) {
            assert!(core::ptr::eq(&theirs[(i, j)], &ours[[i, j]]));
            assert!(core::ptr::eq(&back[[3 - j, i]], &ours[[i, j]]));
        }
        let column = ColRef::from(ours.slice(s![.., 1]));
        assert!(column.iter().eq(ours.slice(s![.., 1]).iter()));
        assert_eq!(
            StridedView::<i32, shape![Dyn]>::from(theirs.col(2)),
            ours.slice(s![.., 2])
        );
    }
}

#[test]
fn writes_reach_the_owner() {
    let mut ours = tensor![[1, 2, 3], [4, 5, 6]];
    MatMut::from(&mut ours)[(0, 2)] = 30;
    MatMut::from(ours.view_mut().flip(Axis::<0>))[(0, 0)] = 40;
    ColMut::from(ours.slice_mut(s![.., 1]))[1] = 50;
    assert_eq!(ours, tensor![[1, 2, 30], [40, 50, 6]]);

    // faer pads the columns of a matrix that it owns.
    let mut theirs = Mat::from_fn(2, 3, |_, _| 0);
    StridedViewMut::<i32, Matrix>::from(&mut theirs).assign(ours);
    assert_eq!((theirs[(0, 2)], theirs[(1, 0)]), (30, 40));
    assert_eq!(StridedView::<i32, Matrix>::from(&theirs), ours);
    let mut column = Col::from_fn(2, |_| 0);
    StridedViewMut::<i32, shape![Dyn]>::from(&mut column).assign(tensor![7, 8]);
    assert_eq!(column[1], 8);
}

#[test]
fn a_stride_that_is_never_taken_stays_behind() {
    for dims in [[0, 3], [3, 0], [1, 1]] {
        let ours = View::<i32, Matrix>::from_shape_strides(dims, [isize::MAX; 2], &[7]).unwrap();
        let theirs = MatRef::from(ours).reverse_rows_and_cols();
        assert_eq!(StridedView::<i32, Matrix>::from(theirs), ours);
    }
}

#[test]
#[should_panic = "isize::MAX"]
fn too_many_repeats_are_refused() {
    let _ = StridedView::<i32, Matrix>::from(MatRef::from_repeated_ref(&7, usize::MAX / 4, 8));
}
