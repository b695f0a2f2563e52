//! Each function of `rankwise::math` keeps the error that it states.

use rankwise::math;
use rankwise::prelude::*;

const SAMPLES: usize = 40_000;

/// The distance from `exact` in units of the spacing of `T` there. Specials have to match exactly.
fn ulps<T: Float>(actual: T, exact: f64) -> f64 {
    let (actual, rounded) = (f64::cast_from(actual), f64::cast_from(T::cast_from(exact)));
    if exact.is_nan() || actual.is_nan() {
        return if exact.is_nan() == actual.is_nan() {
            0.0
        } else {
            f64::INFINITY
        };
    }
    if actual.is_sign_negative() != exact.is_sign_negative() {
        return f64::INFINITY;
    }
    if actual.is_infinite() || rounded.is_infinite() {
        return if actual == rounded {
            0.0
        } else {
            f64::INFINITY
        };
    }
    let binade = f64::from_bits(exact.to_bits() & f64::INFINITY.to_bits());
    let spacing =
        binade.max(f64::cast_from(T::min_positive_value())) * f64::cast_from(T::epsilon());
    (actual - exact).abs() / spacing
}

/// An `f64` is compared with a rounded reference, which is itself up to this far out.
fn slack<T>() -> f64 {
    if size_of::<T>() == 8 { 1.0 } else { 0.0 }
}

fn specials<T: Float>() -> Vec<T> {
    let least = T::min_positive_value();
    let numbers = [
        0.0, 0.5, 1.0, 2.0, 3.0, 88.72, 103.9, 709.78, 745.1, 12288.0, 8388609.0, 1e22,
    ];
    let limits = [
        least,
        least * T::epsilon(),
        T::epsilon(),
        T::max_value(),
        T::infinity(),
        T::nan(),
    ];
    let positive = numbers.map(T::cast_from).into_iter().chain(limits);
    positive.flat_map(|x| [x, -x]).collect()
}

/// Any bits, moderate numbers, numbers close to 1, and numbers close to a multiple of `π / 2`.
fn sample<T: Float>(random: &mut fastrand::Rng) -> T {
    let unit = random.f64() * 2.0 - 1.0;
    match random.u8(..5) {
        0 if size_of::<T>() == 4 => T::cast_from(f32::from_bits(random.u32(..))),
        0 => T::cast_from(f64::from_bits(random.u64(..))),
        1 => T::cast_from(unit * 2f64.powi(random.i32(-30..30))),
        2 => T::cast_from(unit * [1.0, 6.0, 110.0, 1100.0][random.usize(..4)]),
        3 => T::cast_from(1.0 + unit * 2f64.powi(random.i32(-50..0))),
        _ => T::cast_from(
            (unit * 2f64.powi(random.i32(0..28))).round() * std::f64::consts::FRAC_PI_2,
        ),
    }
}

fn check<T: Float>(function: fn(T) -> T, reference: fn(f64) -> f64, bound: f64) {
    let mut random = fastrand::Rng::with_seed(15);
    let samples = std::iter::repeat_with(|| sample::<T>(&mut random)).take(SAMPLES);
    for x in specials().into_iter().chain(samples) {
        let (actual, exact) = (function(x), reference(f64::cast_from(x)));
        let error = ulps(actual, exact);
        assert!(
            error <= bound + slack::<T>(),
            "{x:e} gives {actual:e}, {error} ulp from {exact:e}"
        );
    }
}

fn sigmoid(x: f64) -> f64 {
    if x < 0.0 {
        x.exp() / (1.0 + x.exp())
    } else {
        1.0 / (1.0 + (-x).exp())
    }
}

/// Whether `actual` is within `bound` of `exact`, with no branch.
#[inline(always)]
fn is_within(actual: f32, exact: f64, bound: f64) -> bool {
    let binade = f64::from_bits(exact.to_bits() & f64::INFINITY.to_bits());
    let spacing = binade.clamp(f32::MIN_POSITIVE.into(), f32::MAX.into()) * f64::from(f32::EPSILON);
    let is_close = (f64::from(actual) - exact).abs() <= bound * spacing;
    let same_sign = actual.is_sign_negative() == exact.is_sign_negative();
    (same_sign & (is_close | (actual == exact as f32))) | (actual.is_nan() & exact.is_nan())
}

/// Calls `count_wrong` with every `f32`, a block at a time, or with every `RANKWISE_STEP`th.
fn sweep(count_wrong: impl Fn(&Tensor<f32, shape![Dyn]>) -> u32) {
    const BLOCK: usize = 1 << 12;
    let step: usize = std::env::var("RANKWISE_STEP").map_or(1, |step| step.parse().unwrap());
    for first in (0..=u32::MAX).step_by(BLOCK * step) {
        let bits = (0..BLOCK).map(|index| first.wrapping_add((index * step) as u32));
        let block = Tensor::from(bits.map(f32::from_bits).collect::<Vec<f32>>());
        assert_eq!(count_wrong(&block), 0, "in the block from {:e}", block[0]);
    }
}

macro_rules! functions {
    ($($name:ident: $reference:expr, $bound:literal;)+) => {$(
        mod $name {
            use super::*;

            #[test]
            fn sampled() {
                check::<f32>(math::$name, $reference, $bound);
                check::<f64>(math::$name, $reference, $bound);
            }

            /// The reference is the `f64` form, which `sampled` ties to the standard library.
            #[test]
            #[ignore = "takes minutes, and needs --release"]
            fn every_f32() {
                sweep(|x| {
                    let (actual, exact) = (x.map(|&x| math::$name(x)), x.map(|&x| math::$name(f64::from(x))));
                    zip((&actual, &exact)).map(|&a, &b| u32::from(!is_within(a, b, $bound))).sum()
                });
            }
        }
    )+};
}
functions! {
    exp: f64::exp, 1.5;
    exp2: f64::exp2, 1.5;
    exp_m1: f64::exp_m1, 2.5;
    ln: f64::ln, 1.5;
    ln_1p: f64::ln_1p, 1.5;
    log2: f64::log2, 2.5;
    sin: f64::sin, 3.0;
    cos: f64::cos, 3.0;
    tanh: f64::tanh, 3.0;
    erf: libm::erf, 3.0;
    sigmoid: sigmoid, 3.0;
}

fn check_powers<T: Float>() {
    let mut random = fastrand::Rng::with_seed(16);
    let specials = specials::<T>();
    let mut pairs: Vec<(T, T)> = specials
        .iter()
        .flat_map(|&x| specials.iter().map(move |&y| (x, y)))
        .collect();
    for _ in 0..SAMPLES {
        let x = sample::<T>(&mut random);
        // The largest errors are where the result is about to overflow or underflow.
        let far = T::max_value().ln() * T::cast_from(random.f64() * 2.4 - 1.2) / x.abs().ln();
        pairs.extend([(x, sample(&mut random)), (x.abs(), far), (x, far.round())]);
    }
    for (x, y) in pairs {
        let (actual, exact) = (math::powf(x, y), f64::cast_from(x).powf(f64::cast_from(y)));
        // The C library gives NaN for a signalling NaN even where it ignores a quiet one.
        let is_one = (x == T::ONE || y == T::ZERO) && actual == T::ONE;
        let error = ulps(actual, exact);
        assert!(
            is_one || error <= 2.5 + slack::<T>(),
            "{x:e}^{y:e} gives {actual:e}, {error} ulp from {exact:e}"
        );
    }
}

#[test]
fn powers() {
    check_powers::<f32>();
    check_powers::<f64>();
}

#[test]
fn powers_of_two_are_exact() {
    for exponent in -149..128 {
        let power = 2f64.powi(exponent) as f32;
        assert_eq!(math::exp2(exponent as f32), power);
        assert_eq!(math::log2(power), exponent as f32);
    }
}

#[test]
fn bounded_functions_reach_their_limits_and_stop() {
    for x in [40.0, 1e30, f64::INFINITY] {
        assert_eq!(
            [
                math::erf(x),
                math::tanh(x),
                math::sigmoid(x),
                -math::exp_m1(-x)
            ],
            [1.0; 4]
        );
        let x = x as f32;
        assert_eq!(
            [
                math::erf(x),
                math::tanh(x),
                math::sigmoid(x),
                -math::exp_m1(-x)
            ],
            [1.0; 4]
        );
    }
    assert_eq!(
        [
            math::cos(0.0f32),
            math::exp(0.0),
            math::sin(std::f32::consts::FRAC_PI_2)
        ],
        [1.0; 3]
    );
    assert_eq!(
        [
            math::cos(0.0f64),
            math::exp(0.0),
            math::sin(std::f64::consts::FRAC_PI_2)
        ],
        [1.0; 3]
    );
}

/// These are where the reduction of an angle cancels most.
#[test]
fn every_f32_nearest_to_a_quarter_turn() {
    for quarters in 0..8000 {
        let x = (f64::from(quarters) * std::f64::consts::FRAC_PI_2) as f32;
        assert!(ulps(math::sin(x), f64::from(x).sin()) <= 3.0, "{x}");
        assert!(ulps(math::cos(x), f64::from(x).cos()) <= 3.0, "{x}");
    }
}
