//! The exponential of stiff matrices, against closed forms.

use rankwise::prelude::*;

/// Checks each element of the exponential of `matrix` and of its transpose, with static and runtime shapes.
#[track_caller]
fn check_exponential<T: Float, const N: usize>(
    matrix: Tensor2<f64, N, N>,
    expected: Tensor2<f64, N, N>,
) {
    let matrix = matrix.cast::<T>();
    let tolerance = expected.abs() * (32.0 * f64::cast_from(T::epsilon()));
    for actual in [
        matrix.expm().unwrap().into_dyn(),
        matrix
            .transpose()
            .into_dyn()
            .expm()
            .unwrap()
            .transpose()
            .to_order(RowMajor),
    ] {
        assert!(
            (actual.cast::<f64>() - expected)
                .abs()
                .less_equal(tolerance)
                .all(),
            "actual {actual}, expected {expected}"
        );
    }
}

fn check_stiff_matrices<T: Float>(rate: f64) {
    let (slow, medium) = ((-1f64).exp(), (-30f64).exp());
    check_exponential::<T, 2>(
        tensor![[-rate, 0.0], [0.0, -1.0]],
        tensor![[0.0, 0.0], [0.0, slow]],
    );

    // This is a decay chain, whose solution is Bateman's.
    let (slow_factor, medium_factor) = (rate / (rate - 1.0), rate / (rate - 30.0));
    let chain = tensor![[-rate, 0.0, 0.0], [rate, -1.0, 0.0], [0.0, 1.0, -30.0]];
    let expected = tensor![
        [0.0, 0.0, 0.0],
        [slow * slow_factor, slow, 0.0],
        [
            (slow * slow_factor - medium * medium_factor) / 29.0,
            (slow - medium) / 29.0,
            medium
        ]
    ];
    check_exponential::<T, 3>(chain, expected);

    // This is block diagonal, and not triangular.
    let (sin, cos) = 1f64.sin_cos();
    check_exponential::<T, 3>(
        tensor![[0.0, 0.0, -1.0], [0.0, -rate, 0.0], [1.0, 0.0, 0.0]],
        tensor![[cos, 0.0, -sin], [0.0, 0.0, 0.0], [sin, 0.0, cos]],
    );
}

#[test]
fn stiff_matrices_keep_their_slow_components() {
    for rate in [1e3, 1e8, 1e17, 1e30] {
        check_stiff_matrices::<f32>(rate);
        check_stiff_matrices::<f64>(rate);
    }
}
