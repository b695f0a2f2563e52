//! The attention example, against values that NumPy computed.

#[path = "../../examples/attention/layer.rs"]
mod layer;

use layer::{Attention, Tokens};
use rankwise::prelude::*;

use crate::support::recorded;

fn agrees<T: Float, const WIDTH: usize, const HEADS: usize, const DEPTH: usize>(tolerance: T) {
    let values = |name: &str| {
        recorded::<T>(
            include_str!("attention.txt"),
            &format!("{HEADS}x{DEPTH}.{name}"),
        )
    };
    let vector = |name| Tensor::from_slice(&values(name)).unwrap();
    let matrix = |name| Tensor::from_slice(&values(name)).unwrap();
    let layer = Attention::<T, WIDTH, HEADS, DEPTH> {
        gain: vector("gain"),
        bias: vector("bias"),
        query: matrix("query"),
        key: matrix("key"),
        value: matrix("value"),
        output: Tensor::from_slice(&values("output")).unwrap(),
    };
    for length in [1, 3, 19] {
        let [x, y] = ["x", "y"].map(|name| {
            Tokens::from_shape_vec([length, WIDTH], values(&format!("{name}{length}"))).unwrap()
        });
        let actual = layer.forward(&x);
        assert_eq!(actual.dims(), y.dims());
        let close = actual
            .iter()
            .zip(&y)
            .all(|(&a, &b)| (a - b).abs() < tolerance);
        assert!(close, "{actual} for {y}");
    }
}

#[test]
fn agrees_with_numpy() {
    agrees::<f64, 5, 1, 5>(1e-12);
    agrees::<f64, 12, 3, 4>(1e-12);
    agrees::<f32, 12, 3, 4>(1e-4);
}
