//! Assignment, `zip`, `map` and the operators.

use std::fmt::Debug;

use fastrand::Rng;
use rankwise::prelude::*;

use crate::support::{Scattered, broadcast_index, indices, random_dims};

/// Extents that broadcast to `dims`.
fn narrower(rng: &mut Rng, dims: &[usize]) -> Vec<usize> {
    if rng.bool() {
        return dims.to_vec();
    }
    dims[rng.usize(..=dims.len())..]
        .iter()
        .map(|&extent| if rng.u8(..3) == 0 { 1 } else { extent })
        .collect()
}

fn some_dims(rng: &mut Rng) -> Vec<usize> {
    if rng.u8(..5) == 0 {
        random_dims(rng, 2, 70)
    } else {
        random_dims(rng, 5, 4)
    }
}

fn check_assign<T: Clone + Debug + PartialEq>(element: impl Fn(usize) -> T) {
    let mut rng = Rng::with_seed(3);
    for _ in 0..200 {
        let dims = some_dims(&mut rng);
        let source_dims = [vec![1; rng.usize(..2)], narrower(&mut rng, &dims)].concat();
        let source = Scattered::new(&mut rng, &source_dims, |position| element(2 * position + 1));
        let mut destination = Scattered::new(&mut rng, &dims, |position| element(2 * position));
        let mut expected = destination.clone();
        for index in indices(&dims) {
            *expected.at_mut(&index) = source.at(&broadcast_index(&index, &source_dims)).clone();
        }
        destination.view_mut().assign(source.view());
        assert_eq!(destination, expected);
        assert_eq!(source.view().to_vec(), source.values());
        assert!(source.view().to_order(ColMajor).iter().eq(&source.values()));

        indices(&dims)
            .iter()
            .for_each(|index| *expected.at_mut(index) = element(1));
        destination.view_mut().fill(element(1));
        assert_eq!(destination, expected);
    }
}

#[test]
fn assignment_between_any_layouts() {
    #[derive(Clone, Debug, PartialEq)]
    #[repr(align(128))]
    struct OverAligned(usize);

    check_assign(|n| n as u8);
    check_assign(|n| n as i16);
    check_assign(|n| n as f32);
    check_assign(|n| n as u64);
    check_assign(|n| (n as u8, n as u16));
    check_assign(|n| n.to_string());
    check_assign(OverAligned);
    check_assign(|_| ());
}

#[test]
fn zip_over_mixed_types_and_layouts() {
    let mut rng = Rng::with_seed(4);
    for _ in 0..300 {
        let dims = some_dims(&mut rng);
        let (a_dims, b_dims) = (narrower(&mut rng, &dims), narrower(&mut rng, &dims));
        let a = Scattered::new(&mut rng, &a_dims, |position| position as u8);
        let b = Scattered::new(&mut rng, &b_dims, |position| position as f32);
        let mut out = Scattered::new(&mut rng, &dims, |position| position as f64);
        let mut expected = out.clone();
        let formula = |out: f64, a: u8, b: f32| out * 3.0 + f64::from(a) - f64::from(b) * 1000.0;
        for index in indices(&dims) {
            let (a, b) = (
                a.at(&broadcast_index(&index, &a_dims)),
                b.at(&broadcast_index(&index, &b_dims)),
            );
            *expected.at_mut(&index) = formula(*out.at(&index), *a, *b);
        }

        let inputs = || zip((out.view(), a.view(), b.view()));
        assert_eq!(
            inputs().map(|&out, &a, &b| formula(out, a, b)).to_vec(),
            expected.values()
        );
        let boxed = inputs().map(|&out, &a, &b| Box::new(formula(out, a, b)));
        assert!(boxed.iter().map(|value| **value).eq(expected.values()));
        let mut visited = vec![];
        inputs().for_each_indexed(|index, &out, &a, &b| {
            assert_eq!(formula(out, a, b), *expected.at(&index));
            visited.push(index.to_vec());
        });
        assert_eq!(visited, indices(&dims));

        zip((a.view(), out.view_mut(), b.view()))
            .for_each(|&a, out, &b| *out = formula(*out, a, b));
        assert_eq!(out, expected);
    }
}

#[test]
fn six_operands_with_two_outputs() {
    let (mut sum, mut text) = (
        Tensor2::<i64, 2, 2>::zeros(),
        Tensor::<String, shape![2, 2], ColMajor>::default(),
    );
    let (column, row, scalar) = (
        tensor![[1u8], [2]],
        tensor![10i32, 20],
        Tensor0::new(100i64),
    );
    let words = tensor![["a", "b"], ["c", "d"]];
    zip((
        &mut sum,
        &column,
        &row,
        &scalar,
        words.transpose(),
        &mut text,
    ))
    .for_each(|sum, &a, &b, &c, word, text| {
        *sum = i64::from(a) + i64::from(b) + c;
        *text = format!("{word}{sum}");
    });
    assert_eq!(text.to_vec(), ["a111", "c121", "b112", "d122"]);
    let tagged = zip((&sum, &row)).map_indexed(|[i, j], &sum, &row| (i, j, sum - i64::from(row)));
    assert_eq!(
        tagged,
        tensor![[(0, 0, 101), (0, 1, 101)], [(1, 0, 102), (1, 1, 102)]]
    );
}

#[test]
fn operators_broadcast_both_ways() {
    let mut rng = Rng::with_seed(5);
    for _ in 0..200 {
        let full = some_dims(&mut rng);
        let (a_dims, b_dims) = (narrower(&mut rng, &full), narrower(&mut rng, &full));
        let a = Scattered::new(&mut rng, &a_dims, |position| position as i32 * 7);
        let b = Scattered::new(&mut rng, &b_dims, |position| position as i32 + 1);
        let difference = a.view() - b.view();
        assert_eq!(difference.rank(), a_dims.len().max(b_dims.len()));
        for index in indices(&difference.dims()) {
            assert_eq!(
                difference[&index],
                a.at(&broadcast_index(&index, &a_dims)) - b.at(&broadcast_index(&index, &b_dims))
            );
        }
        // An owned operand may give up its buffer.
        assert_eq!(a.view().to_tensor() - b.view(), difference);
        assert_eq!(a.view() - b.view().to_tensor(), difference);
        assert_eq!(a.view() - b.view().to_order(ColMajor), difference);
        assert_eq!(
            a.view().to_order(ColMajor) - b.view().to_tensor(),
            difference
        );
    }
}

#[test]
fn every_operator_in_every_form() {
    let (a, b) = (tensor![12i32, -7], tensor![5, 2]);
    assert_eq!(
        [a + b, a - b, a * b, a / b, a % b],
        [[17, -5], [7, -9], [60, -14], [2, -3], [2, -1]].map(Tensor1::new)
    );
    assert_eq!(
        [a & b, a | b, a ^ b, a << b, a >> b],
        [[4, 0], [13, -5], [9, -5], [384, -28], [0, -2]].map(Tensor1::new)
    );
    assert_eq!(
        [-a, !a, 100 - a, 100 / a.view(), a.view() - 100],
        [[-12, 7], [-13, 6], [88, 107], [8, -14], [-88, -107]].map(Tensor1::new)
    );

    let mut grid = tensor![[1.0, 2.0], [3.0, 4.0]];
    grid += tensor![10.0, 20.0];
    grid -= 1.0;
    grid *= &tensor![[2.0], [1.0]];
    let mut column = grid.slice_mut(s![.., 1]);
    column /= 2.0;
    assert_eq!(grid, tensor![[20.0, 21.0], [12.0, 11.5]]);
}

#[test]
fn an_output_in_another_layout_than_its_dense_inputs() {
    let a = Tensor2::<i32, 9, 11>::from_fn(|[i, j]| (i * 11 + j) as i32);
    let mut columns = Tensor::<i32, shape![9, 11], ColMajor>::zeros();
    let mut spaced = Tensor2::<i32, 9, 22>::zeros();
    zip((&mut columns, &a, &a)).for_each(|out, x, y| *out = x * y);
    zip((spaced.slice_mut(s![.., ..;2]), &a, &a)).for_each(|out, x, y| *out = x * y);
    for ([i, j], x) in a.indexed_iter() {
        assert_eq!(
            [columns[[i, j]], spaced[[i, 2 * j]], spaced[[i, 2 * j + 1]]],
            [x * x, x * x, 0]
        );
    }
}

#[test]
fn rank_zero_and_empty_tensors() {
    let mut calls = vec![];
    zip((&Tensor0::new(7),)).for_each_indexed(|index, &x| calls.push((index, x)));
    assert_eq!(calls, [([], 7)]);

    let mut matrix = Tensor2::<i32, 2, 2>::zeros();
    matrix.assign(Tensor0::new(7));
    assert_eq!(matrix, tensor![[7; 2]; 2]);

    let tall = Tensor::<i32, shape![3, 0], ColMajor>::from_fn(|_| unreachable!());
    let wide =
        Tensor::<i32, shape![Dyn, 3], ColMajor>::from_shape_fn([0, 3], |_| unreachable!()).unwrap();
    assert_eq!(tall.map(|_| -> u8 { unreachable!() }).dims(), [3, 0]);
    assert_eq!((tensor![[1, 2, 3]] + &wide).dims(), [0, 3]);
    assert_eq!(
        (tensor![[1, 2, 3]] + tall.transpose()).shape(),
        (Const::<0>, Const::<3>)
    );
}

#[test]
fn casts_follow_the_as_operator() {
    let floats = tensor![-1.5, 0.0, 2.9, 3e9, f64::NAN];
    assert_eq!(floats.cast::<i32>(), floats.map(|&x| x as i32));
    assert_eq!(floats.cast::<u8>(), floats.map(|&x| x as u8));
    assert_eq!(
        floats.cast::<bool>(),
        tensor![true, false, true, true, true]
    );
    let integers = tensor![-1, 256, (1 << 60) + (1 << 36) + 1, i64::MIN];
    assert_eq!(integers.cast::<f32>(), integers.map(|&x| x as f32));
    assert_eq!(integers.cast::<u128>(), integers.map(|&x| x as u128));
    assert_eq!(tensor![-1i8, 5].cast::<u64>(), tensor![u64::MAX, 5]);
    assert_eq!(tensor![true, false].cast::<f32>(), tensor![1.0, 0.0]);
}

#[test]
fn equality_sees_a_difference_at_any_position() {
    let a = Tensor::<f32, shape![Dyn]>::from_shape_fn([70], |[at]| at as f32).unwrap();
    assert_eq!(a, a.clone());
    for at in 0..70 {
        let mut b = a.clone();
        b[at] = f32::NAN;
        assert_ne!(a, b);
        assert_ne!(b, b.clone());
    }
}
