//! `softmax`, `log_softmax` and `logsumexp_axis`, against loops in `f64`.

use rankwise::prelude::*;

use crate::layouts::{DIMS, in_each_layout};
use crate::make_matrix;

#[test]
fn any_axis_and_any_layout() {
    for dims in DIMS {
        let x = make_matrix(dims, 1) * 3.0 + 500.0;
        for axis in 0..2 {
            let total = |kept: usize| {
                let at = |step: usize| {
                    if axis == 0 {
                        [step, kept]
                    } else {
                        [kept, step]
                    }
                };
                (0..dims[axis])
                    .map(|step| f64::from(x[at(step)]).exp())
                    .sum::<f64>()
                    .ln()
            };
            let totals: Vec<f64> = (0..dims[1 - axis]).map(total).collect();
            in_each_layout(&x, |view| {
                let view = view.into_dyn();
                let (shares, logs) = (view.softmax(axis), view.log_softmax(axis));
                zip((&x, &shares, &logs)).for_each_indexed(|index, &x, &share, &log| {
                    let exact = f64::from(x) - totals[index[1 - axis]];
                    assert!(
                        (f64::from(share) / exact.exp() - 1.0).abs() < 1e-6,
                        "{dims:?} {axis}"
                    );
                    assert!((f64::from(log) - exact).abs() < 4e-6, "{dims:?} {axis}");
                });
                let sums = view.logsumexp_axis(axis);
                assert_eq!(sums.len(), totals.len());
                for (&sum, &exact) in sums.iter().zip(&totals) {
                    assert!(
                        f64::from(sum) == exact || (f64::from(sum) - exact).abs() < 1e-4,
                        "{dims:?} {axis}"
                    );
                }
            });
        }
    }
}

#[test]
fn column_major_tensors_keep_their_order() {
    let x = Tensor::<f64, shape![2, 3, 4], ColMajor>::from_fn(|[i, j, k]| (i * 5 + j * k) as f64);
    let shares: Tensor<f64, shape![2, 3, 4], ColMajor> = x.softmax(Last);
    let weights = x.exp();
    assert!((shares - weights / weights.sum_axis(Keep::<2>)).abs().max() < 1e-15);
}

#[test]
fn extremes() {
    let (inf, nan) = (f32::INFINITY, f32::NAN);
    let x = tensor![
        [1000.0, 0.0],
        [-inf, 0.0],
        [3e38, -3e38],
        [-inf, -inf],
        [inf, 0.0],
        [nan, 0.0]
    ];
    let text = |x: &dyn std::fmt::Debug| format!("{x:?}");
    let shares = tensor![
        [1.0, 0.0],
        [0.0, 1.0],
        [1.0, 0.0],
        [nan, nan],
        [nan, nan],
        [nan, nan]
    ];
    assert_eq!(text(&x.softmax(Last)), text(&shares));
    assert_eq!(
        text(&x.transpose().softmax(Axis::<0>)),
        text(&shares.transpose().to_tensor())
    );
    assert_eq!(
        x.log_softmax(Last).slice(s![..2]),
        tensor![[0.0, -1000.0], [-inf, 0.0]]
    );
    assert_eq!(
        text(&x.logsumexp_axis(Last)),
        text(&tensor![1000.0, 0.0, 3e38, -inf, inf, nan])
    );
    assert!(x.into_dyn().try_softmax(2).is_err());
}
