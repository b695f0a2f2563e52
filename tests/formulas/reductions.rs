//! A reduction of a formula is that of the tensor that the formula represents.

use rankwise::prelude::*;

use crate::layouts::{DIMS, in_each_layout};
use crate::{Vector, assert_same, make_matrix};

#[test]
fn every_kernel_agrees_with_the_stored_tensor() {
    for dims in DIMS {
        let (x, column) = (
            make_matrix(dims, 1),
            make_matrix([dims[0], 1], 2).into_dyn(),
        );
        let stored = &column - &x;
        in_each_layout(&x, |x| {
            for axes in [&[0][..], &[1], &[0, 1], &[]] {
                assert_eq!(
                    try_fuse!((-x + column).sum_axis(axes)),
                    stored.try_sum_axis(axes),
                    "{dims:?}"
                );
                assert_eq!(
                    try_fuse!((-x + column).argmax_axis(axes)),
                    stored.try_argmax_axis(axes),
                    "{dims:?}"
                );
            }
        });
    }
}

#[test]
fn reductions_match_those_of_a_tensor() {
    let x = make_matrix([20, 37], 1);
    let (stored, mask) = (&x * 0.5, x.greater(3.9));
    let is_close = |a: f32, b: f32| (a - b).abs() <= 1e-6 * b.abs();
    assert!(is_close(fuse!((x * 0.5).mean()), stored.mean()));
    assert!(is_close(fuse!((x * 0.5).var(1)), stored.var(1)));
    assert!(is_close(fuse!((x * 0.5).norm()), stored.norm()));
    assert!(is_close(fuse!((x * 0.5).logsumexp()), stored.logsumexp()));
    let deviations = fuse!((x * 0.5).std_axis(Axis::<0>, 0));
    assert!(
        zip((deviations, stored.std_axis(Axis::<0>, 0)))
            .map(|&a, &b| is_close(a, b))
            .all()
    );
    assert_same(fuse!((x * 0.5).min_axis(Last)), stored.min_axis(Last));
    assert_same(fuse!((x * 0.5).argmin()), stored.argmin());
    assert_same(
        fuse!(x.greater(3.9).any_axis(Keep::<1>)),
        mask.any_axis(Keep::<1>),
    );
    assert_same(fuse!(x.greater(3.9).all()), false);
    assert_same(
        fuse!(x.greater(3.9).cast::<u32>().sum()),
        mask.cast::<u32>().sum(),
    );
}

#[test]
fn norms_and_nan_reductions_match_those_of_a_tensor() {
    macro_rules! check {
        ($x:ident: $($method:ident($($argument:expr),*))+) => {$(
            let (actual, expected) = (fuse!((-$x).$method($($argument),*)), (-$x).$method($($argument),*));
            assert_eq!(format!("{actual:.3?}"), format!("{expected:.3?}"), stringify!($method));
        )+};
    }
    for dims in [[3, 5], [4, 300]] {
        let finite = &make_matrix(dims, 1);
        check!(finite: norm_l1() norm_max_axis(Last) norm_lp(3.0));
        let mut with_nan = finite.map(|&x| if x > 2.0 { f32::NAN } else { x });
        with_nan.slice_mut(s![1]).fill(f32::NAN);
        let with_nan = &with_nan;
        check!(with_nan: nansum() nanmin() nanmean_axis(Last) nanmax_axis(Last) nanmean_axis(Axis::<0>));
    }
    let bytes = tensor![200u8, 100].into_dyn();
    assert_eq!(fuse!((bytes + 1).wrapping_sum()), 46);
    assert!(try_fuse!((bytes + 1).sum()).is_err());
}

#[test]
#[cfg(feature = "num-complex")]
fn complex_formulas_reduce() {
    let z = make_matrix([3, 200], 1).map(|&x| rankwise::Complex::new(x, 1.0 - x));
    assert_same(fuse!(z.conj().mean()), z.conj().mean());
}

#[test]
fn long_sums_keep_their_accuracy() {
    let tenths = Vector::from(vec![0.1f32; 1000]);
    let (ones, few) = (
        Vector::from(vec![1.0f32; 200]),
        Vector::from(vec![1.0f32; 8]),
    );
    let total = fuse!((ones.insert_axis(Axis::<1>) * tenths).sum());
    assert!((total - 20_000.0).abs() < 0.02, "{total}");
    for total in [
        fuse!((-tenths).norm_l1()),
        fuse!(tenths.abs().nansum()),
        fuse!(tenths.abs().nanmean()) * 1000.0,
    ] {
        assert!((total - 100.0).abs() < 1e-4, "{total}");
    }
    let tall = Vector::from(vec![0.1f32; 30_000]);
    let columns = fuse!((tall.insert_axis(Axis::<1>) * few).sum_axis(Axis::<0>));
    assert!(fuse!((columns - 3000.0).abs().max()) < 0.003, "{columns}");
}

#[test]
fn intermediate_results_do_not_overflow() {
    let x = tensor![3e15f32, 4e15];
    assert!((fuse!((x * 1e15).norm()) / 5e30 - 1.0).abs() < 1e-6);
    let factors = Vector::from(vec![1e30f32, 1e30, 1e-30, 1e-30]);
    assert!((fuse!((factors * 2.0).product()) - 16.0).abs() < 1e-4);
    assert!(fuse!((factors * f32::NAN).max()).is_nan());
}

fn distances<T: Float, N: Dim, M: Dim, const D: usize>(
    a: &Tensor<T, (N, Unit, Const<D>)>,
    b: &Tensor<T, (Unit, M, Const<D>)>,
) -> Tensor<T, (N, M)> {
    fuse!((a - b).powi(2).sum_axis(Axis::<2>))
}

#[test]
fn pairwise_distances_of_static_and_runtime_counts() {
    let point = |[i, j, k]: [usize; 3]| ((i + 3 * j) * (k + 1) % 11) as f64;
    let expected = |[i, j]: [usize; 2]| {
        (0..3)
            .map(|k| (point([i, 0, k]) - point([0, j, k])).powi(2))
            .sum()
    };
    let small =
        distances::<f64, Const<2>, Const<5>, 3>(&Tensor::from_fn(point), &Tensor::from_fn(point));
    assert_same(small, Tensor2::from_fn(expected));
    let large =
        distances::<f64, Const<20>, Const<30>, 3>(&Tensor::from_fn(point), &Tensor::from_fn(point));
    assert_same(large, Tensor2::from_fn(expected));
    let (a, b) = (
        Tensor::from_shape_fn([20, 1, 3], point).unwrap(),
        Tensor::from_shape_fn([1, 30, 3], point).unwrap(),
    );
    assert_eq!(distances::<f64, Dyn, Dyn, 3>(&a, &b), large);
}

#[test]
fn reversed_axes_are_reduced_and_recomputed() {
    // The first row's partial sum overflows, so that its total needs the fallback.
    let x = tensor![[-5, 4, i32::MAX], [1, 2, 3]];
    let fixed = x.slice(s![..;-1, ..;-1]);
    let dynamic = fixed.into_dyn();
    let expected = tensor![6, i32::MAX - 1];
    assert_eq!(fuse!((fixed * 1).sum_axis(Axis::<1>)), expected);
    assert_eq!(
        fuse!((dynamic * 1).sum_axis(Axis::<1>)),
        expected.into_dyn()
    );
    assert_eq!(fuse!((fixed * 1).argmax_axis(Axis::<0>)), tensor![1, 1, 0]);
}
