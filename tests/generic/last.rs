//! `Last` against the same axis given by its number.

use rankwise::bounds::HasAxis;
use rankwise::{ErrorKind, prelude::*};

fn ramp<S: Shape>(dims: S::Dims) -> Tensor<i32, S> {
    let len = dims.as_ref().iter().product::<usize>() as i32;
    Tensor::from_shape_vec(dims, (0..len).map(|n| n * n % 17).collect()).unwrap()
}

/// There is no `where` clause, which is the point.
fn agrees_with_the_number<S: Shape>(x: &Tensor<i32, S>) {
    let (any, last) = (x.view().into_dyn(), x.rank() - 1);
    assert_eq!(x.extent(Last), any.dims()[last]);
    assert_eq!(x.sum_axis(Last), any.sum_axis(last));
    assert_eq!(x.cumsum(Last), any.cumsum(last));
    assert_eq!(x.flip(Last), any.flip(last));
    assert_eq!(x.index_axis(Last, 1), any.index_axis(last, 1));
    assert_eq!(x.insert_axis(Last), any.insert_axis(last + 1));
    assert_eq!(
        x.slice_axis(Last, s![dyn 1..]),
        any.slice_axis(last, s![1..])
    );
    assert_eq!(x.split_axis(Last, (2, 2)), any.split_axis(last, (2, 2)));
    assert!(x.lanes(Last).eq(any.lanes(last)));
    assert!(x.chunks(Last, 3).eq(any.chunks(last, 3)));

    let greatest = x.max_axis(Kept(Last));
    let mut below: Tensor<i32, S> = x - &greatest;
    assert_eq!(below, any - any.max_axis(Kept(last)));
    let above: Tensor<i32, S> = &greatest - x;
    assert_eq!(above, -&below);
    below += &greatest;
    assert_eq!(&below, x);
}

#[test]
fn any_shape_has_a_last_axis() {
    agrees_with_the_number(&ramp::<shape![4]>([4]));
    agrees_with_the_number(&ramp::<shape![Dyn, 3, 4]>([2, 3, 4]));
    agrees_with_the_number(&ramp::<shape![3, 4]>([3, 4]).into_dyn());
}

#[test]
fn joins_and_splits_along_the_last_axis() {
    let (a, b) = (tensor![[1, 2], [3, 4]], tensor![[5], [6]]);
    let wide: Tensor2<i32, 2, 3> = concat(Last, (&a, &b));
    assert_eq!(wide, tensor![[1, 2, 5], [3, 4, 6]]);
    assert_eq!(concat(Last, [a.into_dyn(), b.into_dyn()]), wide);

    let pairs: Tensor3<i32, 2, 1, 2> = stack(Last, [&b, &b]);
    assert_eq!(pairs, tensor![[[5, 5]], [[6, 6]]]);
    assert_eq!(stack(Last, [b.into_dyn(), b.into_dyn()]), pairs);

    let (mut left, mut right) = (-a, -b);
    wide.into_dyn().split_into(Last, (&mut left, &mut right));
    assert_eq!((left, right), (a, b));
    assert_eq!(wide.sum_axis(axes![Last, 0]), Tensor0::new(21));
    assert_eq!(wide.permute(axes![Last, 0]), wide.transpose());
}

#[test]
fn a_dynamic_rank_of_zero_has_none() {
    let scalar = Tensor0::new(1).into_dyn();
    let error = scalar.try_sum_axis(Last).unwrap_err();
    assert_eq!(error.to_string(), "shape [] has no last axis");
    for error in [
        scalar.try_flip(Last).unwrap_err(),
        scalar.try_extent(Last).unwrap_err(),
        scalar.try_split_at(Last, 0).unwrap_err(),
        try_concat(Last, [&scalar]).unwrap_err(),
    ] {
        assert_eq!(error.kind(), ErrorKind::InvalidAxis);
    }
    assert_eq!(scalar.insert_axis(Last).dims(), [1]);
}

#[test]
fn generic_code_can_name_the_result() {
    fn totals<S: Shape>(x: &Tensor<i32, S>) -> Tensor<i32, <S as HasAxis<Last>>::Removed> {
        x.sum_axis(Last)
    }
    let rows: Tensor1<i32, 2> = totals(&tensor![[1, 2], [3, 4]]);
    assert_eq!(rows, tensor![3, 7]);
}
