//! Work that should cost little more than a simpler pass over the same elements.

use std::hint::black_box;

use ndarray::{ArrayView, ArrayViewMut, Zip};
use rankwise::prelude::*;

use crate::harness::{Case, MAX, OURS, SUM, Suite, samples};

fn matrix(elements: &[f32], columns: usize) -> View<'_, f32, (Dyn, Dyn)> {
    View::from_shape_slice([elements.len() / columns, columns], elements).unwrap()
}

fn vector_mut<T>(elements: &mut [T]) -> ViewMut<'_, T, (Dyn,)> {
    ViewMut::from_shape_slice([elements.len()], elements).unwrap()
}

/// `argmax` beside `max`.
pub fn positions(suite: &mut Suite<'_>) {
    for (dims @ [rows, columns], axis) in [
        ([1024, 1024], 0),
        ([300, 200], 0),
        ([10, 50_000], 0),
        ([20_000, 24], 0),
        ([100_000, 3], 0),
        ([1024, 1024], 1),
        ([10_000, 50], 1),
        ([50_000, 10], 1),
    ] {
        suite.case(
            &format!("argmax of `[{rows},{columns}]`, axis {axis}"),
            |budget| {
                let values: Vec<f32> = samples(rows * columns, 1);
                let (x, strides) = (matrix(&values, columns), [columns, 1]);
                let expected = (0..dims[1 - axis]).map(|lane| {
                    let value = |at: usize| values[lane * strides[1 - axis] + at * strides[axis]];
                    (0..dims[axis]).fold(
                        0,
                        |best, at| if value(at) > value(best) { at } else { best },
                    )
                });
                let mut maxima = vec![0.0; dims[1 - axis]];
                Case::new(expected.collect())
                    .yardstick(MAX, move || x.max_axis_into(axis, vector_mut(&mut maxima)))
                    .with(OURS, |output| x.argmax_axis_into(axis, vector_mut(output)))
                    .run(budget / 2)
            },
        );
    }
}

/// Floats to integers, which saturate, beside a sum. Both contenders allocate their result.
pub fn casts(suite: &mut Suite<'_>) {
    macro_rules! cast {
        ($($integer:ty, $len:literal;)+) => {$(
            suite.case(concat!($len, " f32 to ", stringify!($integer)), |budget| {
                const CHECKED: usize = 64;
                let values: Vec<f32> = samples::<f32>($len, 1).iter().map(|x| x / 4.0 - 99.0).collect();
                let x = matrix(&values, 64);
                Case::new(values[..CHECKED].iter().map(|&x| x as $integer).collect())
                    .yardstick(SUM, || _ = black_box(x.sum()))
                    .with(OURS, |output| {
                        output.copy_from_slice(&black_box(x.cast()).as_slice()[..CHECKED])
                    })
                    .with("ndarray", |output| {
                        let result = black_box(ArrayView::from(&values).mapv(|x| x as $integer));
                        output.copy_from_slice(&result.as_slice().unwrap()[..CHECKED])
                    })
                    .run(budget / 2)
            });
        )+};
    }
    cast! {
        u8, 65536;
        u8, 1048576;
        i16, 65536;
        i32, 65536;
    }
}

/// Means, deviations and norms of short rows, beside their sums.
pub fn moments(suite: &mut Suite<'_>) {
    macro_rules! moment {
        ($name:literal, $into:ident($($ddof:literal)?), |$row:ident| $theirs:expr) => {
            for [rows, columns] in [[100_000, 3], [20_000, 16], [4, 3]] {
                suite.case(&format!("{} of `[{rows},{columns}]`, axis 1", $name), |budget| {
                    let values: Vec<f32> = samples(rows * columns, 1);
                    let x = matrix(&values, columns);
                    let array = ArrayView::from_shape([rows, columns], &values).unwrap();
                    let theirs = |$row: ndarray::ArrayView1<'_, f32>| $theirs;
                    let mut sums = vec![0.0; rows];
                    Case::new(array.rows().into_iter().map(theirs).collect())
                        .agreeing(|actual, expected| (actual - expected).abs() <= 1e-4 * expected)
                        .yardstick(SUM, move || x.sum_axis_into(Last, vector_mut(&mut sums)))
                        .with(OURS, |output| x.$into(Last, $($ddof,)? vector_mut(output)))
                        .with("ndarray", |output| {
                            Zip::from(ArrayViewMut::from(output))
                                .and(array.rows())
                                .for_each(|output, row| *output = theirs(row))
                        })
                        .run(budget / 2)
                });
            }
        };
    }
    moment!("mean", mean_axis_into(), |row| row.mean().unwrap());
    moment!("std", std_axis_into(0), |row| row.std(0.0));
    moment!("norm", norm_axis_into(), |row| row.dot(&row).sqrt());
}
