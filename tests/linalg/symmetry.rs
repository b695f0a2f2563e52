//! The symmetry check of `eigh`, `eigvalsh` and `cholesky`.

use rankwise::{Error, ErrorKind, prelude::*};

fn check_batches<T: Float, const N: usize>() {
    let symmetric =
        Tensor2::<T, N, N>::from_fn(|[i, j]| T::cast_from(if i == j { 2.0 } else { 0.5 }));
    let noisy = symmetric + symmetric.triu(1) * (T::epsilon() * T::cast_from(50));
    let mut asymmetric = symmetric;
    asymmetric[[N - 2, N - 1]] = T::ONE;
    for (matrix, is_valid) in [
        (noisy, true),
        (symmetric.tril(0), true),
        (symmetric.triu(0), false),
        (asymmetric, false),
    ] {
        for scale in [1.0, 1e-30, 1e30].map(T::cast_from) {
            let matrix = matrix * scale;
            let batch = Tensor3::<T, 35, N, N>::from_fn(|[index, i, j]| {
                if index == 17 {
                    matrix[[i, j]]
                } else {
                    symmetric[[i, j]]
                }
            });
            let errors = [
                matrix.eigh().err(),
                matrix.into_dyn().eigvalsh().err(),
                matrix.cholesky().err(),
                matrix.to_order(ColMajor).into_dyn().cholesky().err(),
                batch.eigh().err(),
                batch.eigvalsh().err(),
                batch.cholesky().err(),
            ];
            let expected = (!is_valid).then_some(ErrorKind::NotSymmetric);
            assert_eq!(
                errors.map(|error| Some(error?.kind())),
                [expected; 7],
                "{matrix}"
            );
        }
    }
}

#[test]
fn every_kernel_applies_the_same_check() {
    check_batches::<f32, 2>();
    check_batches::<f64, 3>();
    check_batches::<f32, 4>();
    check_batches::<f64, 5>();
}

#[test]
fn error_names_the_cause_and_the_matrix() {
    let matrix = tensor![[0.5, 10.0], [0.1, 0.5]];
    assert_eq!(
        matrix.eigvalsh().unwrap_err().to_string(),
        "the matrix of shape [2, 2] is not symmetric"
    );
    assert_eq!(
        stack(Axis::<0>, (matrix.tril(0), matrix))
            .cholesky()
            .unwrap_err()
            .to_string(),
        "in the batch of shape [2, 2, 2], the matrix at [1] is not symmetric"
    );
}

#[test]
fn large_element_hides_only_rounding_noise() {
    let asymmetric = tensor![[1e8, 0.0, 0.0], [0.0, 0.5, 10.0], [0.0, 0.1, 0.5]];
    assert_eq!(
        asymmetric.eigh().unwrap_err().kind(),
        ErrorKind::NotSymmetric
    );
    assert!(
        tensor![[1.0, 0.0, 0.0], [0.0, 0.0, 1e-16], [0.0, -1e-16, 0.0]]
            .eigh()
            .is_ok()
    );
}

#[test]
fn kalman_covariance_passes_without_symmetrization() -> Result<(), Error> {
    let identity = Tensor2::<f32, 4, 4>::eye();
    let transition = tensor![[1.0, 0.1], [0.0, 1.0]].kron(Tensor2::<f32, 2, 2>::eye());
    let observation = tensor![[1.0, 0.3, 0.0, 0.0], [-0.2, 1.0, 0.0, 0.0]];
    let (mut covariance, mut has_drifted) = (identity * 1e3, false);
    for _ in 0..200 {
        covariance = transition.matmul(covariance).matmul(transition.transpose()) + identity * 1e-4;
        let cross = covariance.matmul(observation.transpose());
        let innovation = observation.matmul(cross) + Tensor2::<f32, 2, 2>::eye() * 1e-2;
        let gain = cross.matmul(innovation.inverse()?);
        covariance = (identity - gain.matmul(observation)).matmul(covariance);
        has_drifted |= covariance != covariance.transpose();
        assert_eq!(covariance.cholesky()?, covariance.tril(0).cholesky()?);
    }
    assert!(has_drifted);
    Ok(())
}
