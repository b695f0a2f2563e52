//! `Plus`, `Times`, `block!` and the constant tensors.

use rankwise::prelude::*;

use crate::support::{Ledger, Tracked, panic_message};

type Joint<const N: usize, const M: usize> = Tensor<i32, shape![Plus<N, M>, Plus<N, M>]>;

fn joint<const N: usize, const M: usize>(
    a: &Tensor2<i32, N, N>,
    b: &Tensor2<i32, N, M>,
    d: &Tensor2<i32, M, M>,
) -> Joint<N, M> {
    block![[a, b], [b.transpose(), d]]
}

fn corner<const N: usize, const M: usize>(whole: &Joint<N, M>) -> Tensor2<i32, N, M> {
    let (top, _) = whole.split_at(Axis::<0>, Const::<N>);
    top.split_at(Axis::<1>, Const::<N>).1.to_tensor()
}

#[test]
fn a_block_matrix_is_built_and_read_back_in_generic_code() {
    let (a, b, d) = (tensor![[1, 2], [3, 4]], tensor![[5], [6]], tensor![[7]]);
    let whole = joint(&a, &b, &d);
    let literal = tensor![[1, 2, 5], [3, 4, 6], [5, 6, 7]];
    assert_eq!(
        (whole.as_slice(), size_of_val(&whole)),
        (literal.as_slice(), 36)
    );
    assert_eq!(corner(&whole), b);

    // With literal operands, it meets the literal that it equals.
    assert_eq!(whole.matmul(literal), literal.matmul(whole));
    assert_eq!(whole + literal, literal * 2);
    assert_eq!(whole.slice(s![1.., ..;2]), tensor![[3, 6], [5, 7]]);
    let back: Joint<2, 1> = literal.into_shape();
    assert_eq!(back.into_shape::<shape![3, 3]>(), literal);
}

#[test]
fn a_runtime_extent_makes_the_sum_one_too() {
    let rows = Tensor::<i32, shape![Dyn, 1]>::from_shape_ones([2, 1]).unwrap();
    let whole: Tensor<i32, shape![Dyn, Plus<1, 1>]> =
        block![[&rows, &rows], [tensor![[2, 3]]]].into_shape();
    assert_eq!(whole, tensor![[1, 1], [1, 1], [2, 3]]);
    let message = panic_message(|| block![[&rows, tensor![[2]]]]);
    assert!(message.contains("part 0 has shape [2, 1]"), "{message}");
}

#[test]
fn sums_are_destinations_and_grow_further() {
    fn framed<const N: usize>(v: &Tensor1<i32, N>) -> Tensor<i32, shape![Times<Plus<N, 2>, 2>]> {
        let mut padded = Tensor::<i32, shape![Plus<N, 2>]>::ZERO;
        v.pad_into([1], Padding::Constant(9), &mut padded);
        padded.tile(Axis::<0>, Const::<2>)
    }
    assert_eq!(framed(&tensor![1]), tensor![9, 1, 9, 9, 1, 9]);
}

#[test]
fn index_notation_multiplies_generic_and_large_extents() {
    fn columns<const N: usize, const M: usize>(
        a: &Tensor2<i32, N, M>,
    ) -> Tensor<i32, shape![Times<M, N>]> {
        rearrange!(a, "n m -> (m n)")
    }
    assert_eq!(
        columns(&tensor![[1, 2, 3], [4, 5, 6]]),
        tensor![1, 4, 2, 5, 3, 6]
    );

    let large = Tensor2::<u8, 5000, 2>::ONE;
    let flat: Tensor<u8, shape![Times<5000, 2>]> = rearrange!(&large, "n m -> (n m)");
    assert_eq!(flat.as_slice(), large.as_slice());
}

#[test]
fn each_element_of_a_sum_is_dropped_once() {
    let ledger = Ledger::default();
    let part = Tensor1::<Tracked<'_>, 2>::from_fn(|[at]| ledger.make(at as i32));
    let whole = block![&part, part.slice(s![1..]), &part];
    let values: Vec<i32> = whole
        .clone()
        .into_iter()
        .map(|element| element.value)
        .collect();
    assert_eq!(values, [0, 1, 1, 0, 1]);
    drop((whole, part));
    ledger.assert_balanced();
}

#[test]
fn constants_equal_what_the_constructors_give() {
    fn agree<const N: usize, const M: usize>() {
        assert_eq!(Tensor2::<f32, N, M>::ZERO, Tensor2::<f32, N, M>::zeros());
        assert_eq!(Tensor2::<f32, N, M>::ONE, Tensor2::<f32, N, M>::ones());
        assert_eq!(Tensor2::<f32, N, M>::IDENTITY, Tensor2::<f32, N, M>::eye());
    }
    agree::<0, 2>();
    agree::<2, 0>();
    agree::<5, 2>();
    agree::<3, 7>();
    static LARGE: Tensor2<u8, 1000, 1000> = Tensor2::IDENTITY;
    assert_eq!(LARGE.iter().filter(|&&element| element == 1).count(), 1000);
    assert_eq!(const { Tensor0::splat('x') }[[]], 'x');
}

#[test]
fn dyn_gives_a_literal_range_a_runtime_extent() {
    fn inner<L: Dim>(v: &Tensor<i32, (L,)>) -> Tensor<i32, shape![Dyn]> {
        v.slice(s![dyn 1..-1;-2]).to_tensor()
    }
    assert_eq!(inner(&tensor![0, 1, 2, 3, 4]), tensor![3, 1]);
    assert!(tensor![[1, 2]].try_slice(s![0, dyn 3..]).is_err());
}
