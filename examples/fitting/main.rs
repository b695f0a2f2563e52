//! Aligns two point clouds, and fits a curve: `cargo run --example fitting --features num-dual`.
//!
//! `reference.py` does both in NumPy, and the test compares the two.

use num_dual::{Dual64, DualNum};
use rankwise::{Error, prelude::*};

type Cloud<Points> = Tensor<f64, (Points, Const<3>)>;

/// The rotation and the shift that bring `from` nearest to `to`, by Kabsch's method.
fn align<Points: Dim>(
    from: &Cloud<Points>,
    to: &Cloud<Points>,
) -> Result<(Tensor2<f64, 3, 3>, Tensor1<f64, 3>), Error> {
    let (start, end) = (from.mean_axis(Axis::<0>), to.mean_axis(Axis::<0>));
    let svd = (to - end).transpose().matmul(from - start).svd()?;
    // The best orthogonal matrix may be a reflection. Turning the weakest axis round mends that.
    let handedness = svd.u.matmul(svd.vt).determinant().signum();
    let rotation = (svd.u * tensor![1.0, 1.0, handedness]).matmul(svd.vt);
    Ok((rotation, end - rotation.matmul(start)))
}

/// A decay towards a level. The parameters are its height, its rate and that level.
fn decay(parameters: &Tensor1<Dual64, 3>, time: f64) -> Dual64 {
    parameters[0] * (-parameters[1] * time).exp() + parameters[2]
}

/// The parameters that fit the samples best, by Gauss–Newton steps from a guess.
fn fit<const N: usize>(
    times: &Tensor1<f64, N>,
    samples: &Tensor1<f64, N>,
    mut parameters: Tensor1<f64, 3>,
) -> Result<Tensor1<f64, 3>, Error> {
    for _ in 0..20 {
        // Each column has the curve, and its derivative by one parameter.
        let curves = Tensor2::<Dual64, N, 3>::from_fn(|[sample, varied]| {
            let duals =
                Tensor1::from_fn(|[at]| Dual64::new(parameters[at], f64::from(at == varied)));
            decay(&duals, times[sample])
        });
        let residuals = samples - curves.index_axis(Axis::<1>, 0).map(|dual| dual.re);
        parameters += curves.map(|dual| dual.eps).lstsq(residuals)?;
    }
    Ok(parameters)
}

const MODEL: Tensor2<f64, 5, 3> = tensor![
    [0.0, 0.0, 0.0],
    [1.0, 0.0, 0.0],
    [0.0, 2.0, 0.0],
    [0.0, 0.0, 3.0],
    [1.0, 1.0, 1.0]
];
const SCAN: Tensor2<f64, 5, 3> = tensor![
    [5.02, -1.0, 2.01],
    [5.79, -0.38, 1.98],
    [3.81, 0.6, 2.0],
    [4.99, -1.02, 5.03],
    [5.2, 0.41, 2.97]
];
const TIMES: Tensor1<f64, 7> = tensor![0.0, 0.5, 1.0, 1.5, 2.0, 3.0, 4.0];
const SAMPLES: Tensor1<f64, 7> = tensor![3.52, 2.49, 1.87, 1.37, 1.12, 0.77, 0.63];

fn main() -> Result<(), Error> {
    let (rotation, shift) = align(&MODEL, &SCAN)?;
    println!("rotation\n{rotation:.3}\nshift {shift:.3}");
    println!(
        "height, rate and level {:.3}",
        fit(&TIMES, &SAMPLES, Tensor1::ones())?
    );
    Ok(())
}

#[test]
fn both_agree_with_numpy() -> Result<(), Error> {
    let (rotation, shift) = align(&MODEL, &SCAN)?;
    let ours = flatten(
        RowMajor,
        (rotation, shift, fit(&TIMES, &SAMPLES, Tensor1::ones())?),
    );
    let theirs: Tensor<f64, shape![Dyn]> = include_str!("reference.txt")
        .lines()
        .map(|line| line.parse::<f64>().unwrap())
        .collect();
    assert!((ours - theirs).norm() < 1e-12);
    Ok(())
}
