//! Names find their axes, and stay on them.

use rankwise::bounds::AxisArg;
use rankwise::{AxisName, prelude::*};

axis_names!(Batch, Time, Width, Out);

mod other {
    rankwise::axis_names!(pub Time);
}

type Tokens = Tensor<i32, shape![Batch: Dyn, Time: 3, Width: 4]>;

fn tokens() -> Tokens {
    Tokens::from_shape_fn([2, 3, 4], |[b, t, w]| (100 * b + 10 * t + w) as i32).unwrap()
}

fn plain() -> Tensor<i32, shape![Dyn, 3, 4]> {
    tokens().into_shape()
}

/// Compiles only if the view or tensor has exactly the shape `S`.
#[track_caller]
fn check<S: Shape>(actual: impl AsView<i32, S>, expected: impl AsView<i32, DynRank>) {
    assert_eq!(actual.view(), expected.view());
}

#[test]
fn a_name_finds_its_axis_wherever_it_is() {
    let (x, p) = (tokens(), plain().into_dyn());
    check::<shape![Batch: Dyn, Width: 4]>(x.sum_axis(Axis::of(Time)), p.sum_axis(1));
    check::<shape![Batch: Dyn, Time: Unit, Width: 4]>(
        x.max_axis(Keep::of(Time)),
        p.max_axis(Kept(1)),
    );
    check::<shape![Time: 3]>(x.sum_axis(axes![of Width, Batch]), p.sum_axis([0, 2]));
    check::<shape![Time: 3, Batch: Dyn]>(
        x.transpose().index_axis(Axis::of(Width), 1),
        p.transpose().index_axis(0, 1),
    );
    assert_eq!(x.cumsum(Axis::of(Time)), p.cumsum(1));
    assert_eq!(x.flip(Axis::of(Time)), p.flip(1));
    assert!(x.lanes(Axis::of(Batch)).eq(p.lanes(0)));
    assert_eq!(Axis::of(Width).position_in(&x.shape()), 2);

    let mut totals = Tensor2::<i32, 2, 4>::zeros();
    x.sum_axis_into(Axis::of(Time), &mut totals);
    assert_eq!(totals, p.sum_axis(1));
}

#[test]
fn names_survive_slicing() {
    let (mut x, p) = (tokens(), plain().into_dyn());
    let end = 2;
    check::<shape![Time: 2, Width: 3]>(x.slice(s![0, 1..3, 1..]), p.slice(s![0, 1..3, 1..]));
    check::<shape![Batch: Dyn, Time: Dyn, Width: 4]>(
        x.view().slice(s![.., ..end]),
        p.slice(s![.., ..2]),
    );
    check::<shape![Batch: 1, Time: 3, Width: 4]>(x.view_mut().slice(s![1..2]), p.slice(s![1..2]));
    check::<shape![Batch: Dyn, Time: 2, Width: 4]>(
        x.slice_axis(Axis::of(Time), s![..2]),
        p.slice(s![.., ..2]),
    );
    let (first, rest) = x.split_at(Axis::of(Width), Const::<1>);
    check::<shape![Batch: Dyn, Time: 3, Width: 1]>(first, p.slice(s![.., .., ..1]));
    check::<shape![Batch: Dyn, Time: 3, Width: 3]>(rest, p.slice(s![.., .., 1..]));
}

#[test]
fn names_survive_joining_and_permuting() {
    let (x, p) = (tokens(), plain().into_dyn());
    check::<shape![Batch: Dyn, Time: 6, Width: 4]>(
        concat(Axis::of(Time), (&x, &plain())),
        concat(1, [&p, &p]),
    );
    check::<shape![Batch: Dyn, Time: 3, Width: 8]>(
        concat(Axis::<2>, [&x, &x]),
        concat(2, [&p, &p]),
    );
    check::<shape![2, Batch: Dyn, Time: 3, Width: 4]>(
        stack(Axis::<0>, (&plain(), &x)),
        stack(0, [&p, &p]),
    );
    check::<shape![Width: 4, Batch: Dyn, Time: 3]>(
        x.permute(axes![of Width, Batch, Time]),
        p.permute([2, 0, 1]),
    );
    check::<shape![Time: 3, Batch: Dyn, Width: 4]>(
        x.swap_axes(Axis::of(Batch), Axis::of(Time)),
        p.swap_axes(0, 1),
    );
}

#[test]
fn names_survive_padding_and_gathering() {
    let (x, p) = (tokens(), plain().into_dyn());
    let padded = x.pad(Axis::<1>, Const::<1>, Const::<2>, Padding::Edge);
    check::<shape![Batch: Dyn, Time: 6, Width: 4]>(padded, p.pad(1, 1, 2, Padding::Edge));
    check::<shape![Batch: Dyn, Time: 3, Width: 8]>(x.tile(Last, Const::<2>), p.tile(2, 2));
    check::<shape![Batch: Dyn, Time: 2, Width: 4]>(
        x.take(Axis::of(Time), [2, 0]),
        p.take(1, [2, 0]),
    );
    assert_eq!(x.roll(Axis::of(Time), 1), p.roll(1, 1));
    assert_eq!(x.flip(Axis::of(Time)).sorted(Axis::of(Time)), x);
    assert_eq!(
        x.cast::<f32>().median_axis(Axis::of(Time)),
        p.index_axis(1, 1).cast::<f32>()
    );
}

#[test]
fn names_survive_arithmetic_and_notation() {
    let (x, p) = (tokens(), plain().into_dyn());
    let w = Tensor::<i32, shape![Width: 4, Out: 2]>::from_fn(|[i, j]| i as i32 - j as i32);
    let product = p.matmul(w.into_dyn());
    check::<shape![Batch: Dyn, Time: 3, Out: 2]>(x.matmul(w), &product);
    check::<shape![Batch: Dyn, Time: 3, Out: 2]>(einsum!("btw,wo->bto", x, w), &product);
    check::<shape![Time: 3, Batch: Dyn, Width: 4]>(
        rearrange!(x, "b t w -> t b w"),
        p.swap_axes(0, 1),
    );
    check::<shape![Batch: Dyn, 12]>(
        rearrange!(x, "b t w -> b (t w)"),
        p.reshape_with::<DynRank>([2, 12]),
    );
    let bias = tensor![1, 2, 3, 4];
    check::<shape![Batch: Dyn, Time: 3, Width: 4]>(&x + bias, &p + bias);
    check::<shape![Batch: Dyn, Time: 3, Width: 4]>(bias + &x, &p + bias);
}

#[test]
fn names_come_and_go_without_a_copy() {
    let x = tokens();
    let address = x.as_ptr();
    let renamed = x.name_axis(Axis::of(Time), Out);
    check::<shape![Batch: Dyn, Out: 3, Width: 4]>(renamed, plain().into_dyn());
    assert_eq!(renamed.as_ptr(), address);
    assert_eq!(
        format!("{:?}", x.shape()),
        "(Batch: Dyn(2), Time: Const<3>, Width: Const<4>)"
    );
    assert_eq!(size_of::<Tokens>(), size_of_val(&plain()));
    assert_eq!(x.into_shape::<shape![Dyn, Dyn, Dyn]>().as_ptr(), address);
}

#[test]
fn two_names_of_one_spelling_are_two_names() {
    let x = Tensor::<i32, shape![other::Time: 2, Time: 3]>::ones();
    assert_eq!(
        (x.extent(Axis::of(other::Time)), x.extent(Axis::of(Time))),
        (2, 3)
    );
}

#[test]
fn a_try_form_returns_a_clash_that_only_a_destination_shows() {
    let a = Tensor::<i32, shape![Batch: 2, Time: 2]>::ones();
    let mut out = Tensor::<i32, shape![Time: Dyn, Batch: 2]>::from_shape_zeros([2, 2]).unwrap();
    for error in [
        try_concat_into(&mut out, Axis::<0>, [&a]).unwrap_err(),
        a.try_matmul_into(a, &mut out).unwrap_err(),
        a.try_sum_axis_into(Keep::<1>, &mut out).unwrap_err(),
        a.try_cumsum_into(Last, &mut out).unwrap_err(),
        a.try_roll_into(Last, 1, &mut out).unwrap_err(),
        try_rearrange_into!(a, "b t -> b t", &mut out).unwrap_err(),
        a.try_broadcast_to::<shape![Time: 2, Batch: 2]>()
            .unwrap_err(),
    ] {
        let text = error.to_string();
        assert!(
            text.contains("`Batch`") && text.contains("`Time`"),
            "{text}"
        );
    }
    assert_eq!(out.sum(), 0);
}

#[test]
fn generic_code_takes_names_and_still_gets_plain_extents() {
    fn head<L: Dim>(x: &Tensor<i32, (L, Const<2>)>, len: usize) -> Tensor<i32, shape![Dyn, 2]> {
        x.slice(s![..len]).to_tensor()
    }
    fn total<N: AxisName, L: Dim>(x: &Tensor<i32, (Named<N, L>, Const<2>)>) -> Tensor1<i32, 2> {
        x.sum_axis(Axis::of(N::default()))
    }
    fn flipped<A: AxisArg>(x: &DynTensor<i32>, axis: A) -> DynTensor<i32> {
        concat(axis, x.flip(axis).chunks(axis, 1).collect::<Vec<_>>())
    }
    let x: Tensor<i32, shape![Time: 2, 2]> = tensor![[1, 2], [3, 4]].into_shape();
    assert_eq!(head(&x, 1), tensor![[1, 2]]);
    assert_eq!(total(&x), tensor![4, 6]);
    assert_eq!(flipped(&x.into_dyn(), Last), tensor![[2, 1], [4, 3]]);
}

#[test]
fn a_slice_may_come_before_the_shape_is_inferred() {
    let mut x = Tensor::zeros();
    x.view_mut().slice(s![0]).fill(1);
    let x: Tensor2<i32, 2, 2> = x;
    assert_eq!(x, tensor![[1, 1], [0, 0]]);
}

#[test]
fn a_name_with_the_same_hash_is_another_name() {
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    struct Twin;
    impl rankwise::AxisName for Twin {
        const NAME: &'static str = "Twin";
        type Id = <Time as rankwise::AxisName>::Id;
    }
    let source = Tensor::<i32, shape![Time: Dyn]>::from_shape_ones([2]).unwrap();
    let mut destination = Tensor::<i32, shape![Twin: Dyn]>::from_shape_zeros([2]).unwrap();
    assert!(source.try_cumsum_into(Last, &mut destination).is_err());
}
