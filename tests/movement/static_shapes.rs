//! Result types, and the paths that the compiler plans, against the same operations at a dynamic rank.

use fastrand::Rng;
use rankwise::{MemoryOrder, prelude::*};

type Rows<const N: usize> = Tensor<u32, shape![Dyn, N]>;

fn random<S: StaticShape, O: MemoryOrder>(seed: u64) -> Tensor<u32, S, O> {
    let mut rng = Rng::with_seed(seed);
    Tensor::from_fn(|_| rng.u32(..))
}

/// The tensor with nothing left for the compiler to know.
fn erased<S: Shape>(tensor: impl AsView<u32, S>) -> DynTensor<u32> {
    let view = tensor.view();
    DynTensor::from_shape_vec(view.dims().as_ref(), view.to_vec()).unwrap()
}

fn check_joins<
    S: StaticShape + rankwise::bounds::HasAxis<Axis<1>>,
    const ROWS: usize,
    O: MemoryOrder,
>() {
    let a = random::<shape![ROWS, 1], O>(1);
    let b = random::<shape![3, ROWS], O>(2);
    let (mut whole, flipped) = (random::<S, O>(3), b.transpose().flip(Axis::<0>));
    concat_into(&mut whole, Axis::<1>, (&a, flipped));
    assert_eq!(erased(&whole), concat(1, [erased(a), erased(flipped)]));

    let mut left = random::<shape![ROWS, 1], RowMajor>(4);
    let mut right = random::<shape![ROWS, 3], ColMajor>(5);
    whole.split_into(Axis::<1>, (&mut left, &mut right));
    assert_eq!((erased(left), erased(right)), (erased(a), erased(flipped)));
}

#[test]
fn declared_joins_agree_with_runtime_ones() {
    check_joins::<shape![2, 4], 2, RowMajor>();
    check_joins::<shape![20, 4], 20, ColMajor>();
    check_joins::<shape![5000, 4], 5000, RowMajor>();
}

#[test]
fn inferred_joins_agree_with_runtime_ones() {
    let a = random::<shape![2, 3, 4], ColMajor>(1);
    let b = random::<shape![4, 2, 6], RowMajor>(2);
    let b = b.slice(s![.., .., ..;-2]).permute(axes![1, 2, 0]);
    let both = [erased(a), erased(b)];
    let joined: Tensor3<u32, 2, 6, 4> = concat(Axis::<1>, (&a, b));
    assert_eq!(erased(joined), concat(1, &both));
    let stacked: Tensor4<u32, 2, 3, 2, 4> = stack(Axis::<2>, (&a, b));
    assert_eq!(erased(stacked), stack(2, &both));
    let flat: Tensor1<u32, 48> = flatten(ColMajor, (&a, b));
    assert_eq!(flat, flatten(ColMajor, &both));
}

#[test]
fn inferred_gathers_agree_with_runtime_ones() {
    let a = random::<shape![3, 4], ColMajor>(1);
    let (a, any) = (a.flip(Axis::<1>), erased(a.flip(Axis::<1>)));
    for padding in [
        Padding::Constant(9),
        Padding::Edge,
        Padding::Reflect,
        Padding::Wrap,
    ] {
        let padded: Tensor2<u32, 3, 13> = a.pad(Axis::<1>, Const::<8>, Const::<1>, padding);
        assert_eq!(erased(padded), any.pad(1, 8, 1, padding));
    }
    let tiled: Tensor2<u32, 6, 4> = a.tile(Axis::<0>, Const::<2>);
    assert_eq!(erased(tiled), any.tile(0, 2));
    let large: Tensor2<u32, 3, 400> = a.tile(Axis::<1>, Const::<100>);
    assert_eq!(erased(large), any.tile(1, 100));
    assert_eq!(erased(a.roll(Axis::<1>, -1)), any.roll(1, -1));
    let taken: Tensor2<u32, 2, 4> = a.take(Axis::<0>, [2, 0]);
    assert_eq!(erased(taken), any.take(0, [2, 0]));
}

#[test]
fn mixed_kinds_of_extent_keep_what_is_known() {
    let rows = Rows::<2>::from_shape_vec([1, 2], vec![1, 2]).unwrap();
    let fixed = tensor![[3, 4]];
    let tall: Rows<2> = concat(Axis::<0>, (&rows, &fixed));
    assert_eq!(tall, tensor![[1, 2], [3, 4]]);
    let wide: Tensor2<u32, 1, 4> = concat(Axis::<1>, (&rows, &fixed));
    assert_eq!(wide, tensor![[1, 2, 3, 4]]);
    let any: DynTensor<u32> = concat(Axis::<0>, (&fixed, erased(rows), &fixed));
    assert_eq!(any, tensor![[3, 4], [1, 2], [3, 4]]);
    let v = tensor![5, 6];
    let with_unit: Tensor2<u32, 2, 2> = concat(Axis::<0>, (v.insert_axis(Axis::<0>), &fixed));
    assert_eq!(with_unit, tensor![[5, 6], [3, 4]]);
    let listed: Rows<2> = stack(Axis::<0>, &[v, v, v][..]);
    assert_eq!(listed, tensor![[5, 6]; 3]);
    let scalars: Tensor1<u32, 2> = stack(Axis::<0>, [Tensor0::new(1), Tensor0::new(2)]);
    assert_eq!(
        flatten(RowMajor, (&scalars, Tensor0::new(3))),
        tensor![1, 2, 3]
    );

    let [left, right] = tall.split(Axis::<1>, Const::<2>);
    assert_eq!(
        (left.shape(), right.to_vec()),
        ((Dyn(2), Const::<1>), vec![2, 4])
    );
}

#[test]
fn a_runtime_extent_lifts_the_limit_on_static_ones() {
    let images = Tensor::<u8, shape![Dyn, 100, 100]>::from_shape_elem([2, 100, 100], 1).unwrap();
    let large = HeapTensor::<u8, shape![5000]>::zeros();
    assert_eq!(flatten(RowMajor, (&large, &images)).shape(), (Dyn(25000),));
}

#[test]
fn results_follow_a_part_to_the_heap() {
    let large = HeapTensor::<u32, shape![512, 512]>::ones();
    let joined: HeapTensor<u32, shape![513, 512]> =
        concat(Axis::<0>, (Tensor2::<u32, 1, 512>::zeros(), &large));
    assert_eq!((joined[[0, 511]], joined[[512, 0]]), (0, 1));
}

#[test]
fn generic_code_needs_no_bounds() {
    fn above<L: Dim>(a: &Tensor<u32, (Const<1>, L)>) -> Tensor<u32, (Const<2>, L)> {
        concat(Axis::<0>, (a, a.flip(Axis::<1>)))
    }
    fn paired<const N: usize>(a: impl AsView<u32, shape![N]>) -> Tensor2<u32, N, 2> {
        stack(Axis::<1>, (a.view(), a.view().roll(Axis::<0>, 1)))
    }
    fn head<const N: usize>(a: &Tensor1<u32, N>) -> Vec<u32> {
        a.split_at(Axis::<0>, 1).0.to_vec()
    }
    assert_eq!(above(&tensor![[1, 2]]), tensor![[1, 2], [2, 1]]);
    assert_eq!(paired(tensor![1, 2]), tensor![[1, 2], [2, 1]]);
    assert_eq!(head(&tensor![8, 9]), [8]);
}

#[test]
fn static_parts_are_one_pointer_each() {
    let a = random::<shape![4, 6], ColMajor>(1);
    let parts = a.split(Axis::<0>, Const::<2>);
    assert_eq!(size_of_val(&parts), 2 * size_of::<usize>());
    assert_eq!(parts[1], a.slice(s![2..]));
    assert_eq!(concat(Axis::<0>, parts), a);
}

#[test]
fn twelve_parts_fit_a_tuple() {
    let (a, b) = (tensor![1], tensor![2, 3]);
    let joined: Tensor1<i32, 18> = concat(Axis::<0>, (a, b, a, b, a, b, a, b, a, b, a, b));
    assert_eq!(joined.to_vec(), [1, 2, 3].repeat(6));
}
