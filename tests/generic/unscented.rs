//! The unscented Kalman example, against what NumPy computed.

#[path = "../../examples/unscented/filter.rs"]
mod filter;

use filter::Unscented;
use rankwise::{ErrorKind, prelude::*};

use crate::support::recorded;

const STEPS: usize = 8;

fn reference<S: StaticShape>(model: &str, name: &str) -> Tensor<f64, S> {
    Tensor::from_vec(recorded(
        include_str!("unscented.txt"),
        &format!("{model}.{name}"),
    ))
    .unwrap()
}

fn agrees<const N: usize, const Q: usize, const M: usize>() {
    let model = &format!("{N}x{Q}x{M}");
    let mut filter = Unscented::<f64, N> {
        x: reference(model, "x"),
        p: reference(model, "p"),
    };
    let f: Tensor2<f64, N, N> = reference(model, "f");
    let g: Tensor2<f64, N, Q> = reference(model, "g");
    let h: Tensor2<f64, M, N> = reference(model, "h");
    let q: Tensor2<f64, Q, Q> = reference(model, "q");
    let r: Tensor2<f64, M, M> = reference(model, "r");
    let measurements: Tensor2<f64, STEPS, M> = reference(model, "measurements");

    let allocations = allocation_counter::measure(|| {
        for z in measurements.axis_iter(Axis::<0>) {
            filter
                .predict(&q, |x, noise| (f.matmul(x) + g.matmul(noise)).sin())
                .unwrap();
            filter
                .update(&z.to_tensor(), &r, |x, noise| h.matmul(x).tanh() + noise)
                .unwrap();
        }
    });
    assert_eq!(allocations.count_total, 0);
    let x = filter.x - reference::<shape![N]>(model, "last_x");
    let p = filter.p - reference::<shape![N, N]>(model, "last_p");
    assert!(
        x.iter().chain(&p).all(|error| error.abs() < 1e-12),
        "{model}: {x} {p}"
    );

    let before = (filter.x, filter.p);
    let error = filter.predict(&-q, |x, _| x).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::NotPositiveDefinite);
    assert_eq!((filter.x, filter.p), before);
}

#[test]
fn agrees_with_numpy() {
    agrees::<1, 1, 1>();
    agrees::<5, 2, 3>();
}
