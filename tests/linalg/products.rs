//! Products of runtime shapes, in random layouts.

use fastrand::Rng;
use rankwise::prelude::*;

use crate::support::{Scattered, broadcast_index, indices};

/// Small whole numbers, so that every order of addition gives the same sums.
fn scattered<T: Number>(rng: &mut Rng, dims: &[usize]) -> Scattered<T> {
    let mut values = rng.fork();
    Scattered::new(rng, dims, |_| T::cast_from(values.i8(-4..=4)))
}

/// One operand's share of the leading axes: the last few, some of them 1.
fn leading(rng: &mut Rng, batch: &[usize]) -> Vec<usize> {
    let kept = &batch[rng.usize(..=batch.len())..];
    kept.iter()
        .map(|&extent| if rng.u8(..3) == 0 { 1 } else { extent })
        .collect()
}

fn check_random_batch<T: Number>(rng: &mut Rng) {
    let batch: Vec<usize> = (0..rng.usize(..=3)).map(|_| rng.usize(..=3)).collect();
    let [rows, inner, columns] = [(); 3].map(|()| rng.usize(..=9));
    let (has_rows, has_columns) = (rng.u8(..4) > 0, rng.u8(..4) > 0);
    let (left_batch, right_batch) = (
        if has_rows {
            leading(rng, &batch)
        } else {
            vec![]
        },
        if has_columns {
            leading(rng, &batch)
        } else {
            vec![]
        },
    );
    let present = |has: bool, value: usize| Vec::from_iter(has.then_some(value));
    let left = scattered::<T>(
        rng,
        &[left_batch.clone(), present(has_rows, rows), vec![inner]].concat(),
    );
    let right = scattered::<T>(
        rng,
        &[
            right_batch.clone(),
            vec![inner],
            present(has_columns, columns),
        ]
        .concat(),
    );

    let mut joint = vec![1; left_batch.len().max(right_batch.len())];
    for own in [&left_batch, &right_batch] {
        for (joint, &extent) in joint.iter_mut().rev().zip(own.iter().rev()) {
            *joint = if extent == 1 { *joint } else { extent };
        }
    }
    let dims = [
        joint.clone(),
        present(has_rows, rows),
        present(has_columns, columns),
    ]
    .concat();
    let mut actual = scattered::<T>(rng, &dims);
    let mut expected = actual.clone();
    for index in indices(&dims) {
        let (place, rest) = index.split_at(joint.len());
        let (row, column) = rest.split_at(usize::from(has_rows));
        let (in_left, in_right) = (
            broadcast_index(place, &left_batch),
            broadcast_index(place, &right_batch),
        );
        let term = |step| {
            *left.at(&[&in_left, row, &[step]].concat())
                * *right.at(&[&in_right, &[step][..], column].concat())
        };
        *expected.at_mut(&index) = (0..inner).map(term).sum();
    }

    left.view().matmul_into(right.view(), actual.view_mut());
    assert_eq!(actual, expected, "{left:?} {right:?}");
    let product = left.view().to_tensor().matmul(right.view());
    assert_eq!(product.dims(), dims);
    assert_eq!(product.to_vec(), expected.values(), "{left:?} {right:?}");
}

#[test]
fn vectors_matrices_and_batches_follow_numpy() {
    let rng = &mut Rng::with_seed(1);
    for _ in 0..400 {
        check_random_batch::<f32>(rng);
        check_random_batch::<i32>(rng);
    }
}

/// A few rows of a product that is large enough for several blocks.
fn check_large<T: Number>(rng: &mut Rng) {
    let [rows, inner, columns] = [(); 3].map(|()| rng.usize(200..220));
    let (left, right) = (
        scattered::<T>(rng, &[rows, inner]),
        scattered::<T>(rng, &[inner, columns]),
    );
    let mut product = Scattered::new(rng, &[rows, columns], |_| T::HIGHEST);
    left.view().matmul_into(right.view(), product.view_mut());
    let written = product
        .buffer
        .iter()
        .filter(|&&element| element < T::HIGHEST);
    assert_eq!(written.count(), rows * columns);
    for row in [0, rng.usize(..rows), rows - 1] {
        for column in 0..columns {
            let terms = (0..inner).map(|step| *left.at(&[row, step]) * *right.at(&[step, column]));
            assert_eq!(*product.at(&[row, column]), terms.sum());
        }
    }
}

#[test]
fn large_products_overwrite_their_destination() {
    let rng = &mut Rng::with_seed(2);
    check_large::<f32>(rng);
    check_large::<f64>(rng);
}

#[test]
fn an_empty_inner_axis_gives_zeros() {
    let (left, right) = (Tensor2::<f32, 2, 0>::zeros(), Tensor2::<f32, 0, 3>::zeros());
    let zeros = Tensor2::<f32, 2, 3>::zeros();
    let [mut fixed, mut runtime] = [Tensor2::<f32, 2, 3>::full(9.0); 2];
    left.matmul_into(right, &mut fixed);
    left.into_dyn().matmul_into(right.into_dyn(), &mut runtime);
    assert_eq!([fixed, runtime, left.matmul(right)], [zeros; 3]);
    assert_eq!(
        Tensor1::<i32, 0>::zeros().dot(Tensor1::<i32, 0>::zeros()),
        0
    );
    assert_eq!(right.matmul(zeros.transpose()).dims(), [0, 2]);
}

#[test]
fn broadcast_views_are_operands() {
    let row = Tensor1::<f32, 20>::from_fn(|[column]| column as f32);
    let rows = row.broadcast_to::<shape![9, 20]>();
    assert_eq!(
        rows.matmul(rows.transpose()),
        Tensor2::<f32, 9, 9>::full(2470.0)
    );
    assert_eq!(rows.transpose().matmul(rows), row.outer(row) * 9.0);
    let stacked = rows.broadcast_to::<shape![3, 9, 20]>().into_dyn();
    assert_eq!(
        Tensor1::<f32, 9>::ones().matmul(stacked),
        (row * 9.0).broadcast_to::<shape![3, 20]>()
    );
}

#[test]
fn nan_reaches_only_its_row_even_through_zeros() {
    let mut left = Tensor2::<f32, 6, 6>::ones();
    left[[2, 5]] = f32::NAN;
    let expected = Tensor2::<bool, 6, 11>::from_fn(|[row, _]| row == 2);
    let right = Tensor2::<f32, 6, 11>::zeros();
    assert_eq!(left.matmul(right).map(|x| x.is_nan()), expected);
    assert_eq!(left.into_dyn().matmul(right).map(|x| x.is_nan()), expected);
}

#[test]
fn dot_outer_and_trace_take_any_layout() {
    let rng = &mut Rng::with_seed(3);
    for _ in 0..100 {
        let (m, n) = (rng.usize(..150), rng.usize(..9));
        let [a, b, c] = [m, m, n].map(|length| scattered::<i32>(rng, &[length]));
        assert_eq!(
            a.view().dot(b.view()),
            (0..m).map(|i| a.at(&[i]) * b.at(&[i])).sum::<i32>()
        );
        let outer = a.view().outer(c.view());
        assert_eq!(outer.dims(), [m, n]);
        assert!(
            outer
                .indexed_iter()
                .all(|([i, j], &x)| x == a.at(&[i]) * c.at(&[j]))
        );
        let matrix = scattered::<i32>(rng, &[m % 9, n]);
        assert_eq!(
            matrix.view().trace(),
            (0..n.min(m % 9)).map(|i| matrix.at(&[i, i])).sum::<i32>()
        );
    }
}
