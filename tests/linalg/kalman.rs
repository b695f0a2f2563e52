//! The Kalman example, against what NumPy computed.

#[path = "../../examples/kalman/filter.rs"]
mod filter;

use filter::Kalman;
use rankwise::{ErrorKind, prelude::*};

use crate::support::recorded;

const STEPS: usize = 12;

fn reference<T: Float, S: StaticShape>(model: &str, name: &str) -> Tensor<T, S> {
    let values = recorded(include_str!("kalman.txt"), &format!("{model}.{name}"));
    Tensor::from_vec(values).unwrap()
}

fn initial<T: Float, const N: usize, const M: usize>(model: &str) -> Kalman<T, N, M> {
    Kalman {
        x: reference(model, "x"),
        p: reference(model, "p"),
        f: reference(model, "f"),
        q: reference(model, "q"),
        h: reference(model, "h"),
        r: reference(model, "r"),
    }
}

fn agrees<T: Float, const N: usize, const M: usize>(tolerance: T) {
    let model = format!("{N}x{M}");
    let mut filter = initial::<T, N, M>(&model);
    let measurements: Tensor2<T, STEPS, M> = reference(&model, "measurements");
    for z in measurements.axis_iter(Axis::<0>) {
        filter.predict();
        filter.update(z.to_tensor()).unwrap();
    }
    let x = filter.x - reference::<T, shape![N]>(&model, "last_x");
    let p = filter.p - reference::<T, shape![N, N]>(&model, "last_p");
    assert!(
        x.iter()
            .chain(p.iter())
            .all(|error| error.abs() < tolerance),
        "{model}: {x} {p}"
    );
}

#[test]
fn agrees_with_numpy() {
    agrees::<f64, 1, 1>(1e-12);
    agrees::<f64, 4, 2>(1e-12);
    agrees::<f64, 9, 5>(1e-12);
    agrees::<f32, 4, 2>(1e-4);
}

#[test]
fn a_failed_update_keeps_the_estimate() {
    let mut filter = initial::<f64, 4, 2>("4x2");
    (filter.h, filter.r) = (Tensor::zeros(), Tensor::zeros());
    let before = (filter.x, filter.p);
    assert_eq!(
        filter.update(tensor![1.0, 2.0]).unwrap_err().kind(),
        ErrorKind::Singular
    );
    assert_eq!((filter.x, filter.p), before);
}
