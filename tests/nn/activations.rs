use std::f64::consts::FRAC_1_SQRT_2;

use rankwise::math;
use rankwise::prelude::*;

fn exact_gelu(x: f64) -> f64 {
    0.5 * x * libm::erfc(-x * FRAC_1_SQRT_2)
}

/// From -40 to 40, and closer together near 0.
fn arguments() -> impl Iterator<Item = f64> {
    (-20_000..=20_000).map(|step| f64::from(step).powi(3) * 5e-12)
}

#[test]
fn errors_are_as_documented() {
    for wide in arguments() {
        let narrow = wide as f32;
        let x = f64::from(narrow);
        let ulp = |of: f32| f64::from(of.abs().next_up() - of.abs());
        let gelu = f64::from(math::gelu(narrow));
        assert!((gelu - exact_gelu(x)).abs() <= 2.0 * ulp(narrow), "{x}");
        let silu = x / (1.0 + (-x).exp());
        let error = (f64::from(math::silu(narrow)) - silu).abs();
        assert!(error <= 4.0 * ulp(silu as f32), "{x}");

        let ulp = |of: f64| of.abs().next_up() - of.abs();
        let error = (math::gelu(wide) - exact_gelu(wide)).abs();
        assert!(error <= 2.0 * ulp(wide), "{wide}");
        let silu = wide / (1.0 + (-wide).exp());
        assert!((math::silu(wide) - silu).abs() <= 4.0 * ulp(silu), "{wide}");
    }
}

#[test]
fn extremes_reach_their_limits() {
    let x = tensor![
        f32::NEG_INFINITY,
        f32::MIN,
        f32::MAX,
        f32::INFINITY,
        f32::NAN
    ];
    for result in [x.relu(), x.gelu(), x.silu()] {
        assert_eq!(result.as_slice()[..4], [0.0, 0.0, f32::MAX, f32::INFINITY]);
        assert!(result[[4]].is_nan());
    }
}

#[test]
fn every_position_has_the_scalar_bits() {
    let x = Tensor2::<f32, 7, 19>::from_fn(|[i, j]| (i * 19 + j) as f32 * 0.1 - 6.0);
    assert_eq!(x.gelu(), x.map(|&x| math::gelu(x)));
    assert_eq!(x.transpose().silu(), x.transpose().map(|&x| math::silu(x)));
}
