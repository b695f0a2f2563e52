//! A formula means what it does outside the macro.

use std::cell::Cell;
use std::num::Wrapping;
use std::rc::Rc;

use rankwise::prelude::*;
use rankwise::{ErrorKind, math};

use crate::{Vector, assert_same, make_matrix};

#[test]
fn operators_keep_their_precedence() {
    let (a, b) = (tensor![[7, -3], [12, 5]], tensor![2, 3]);
    assert_same(
        fuse!(a - b - 1 + -a * b % 4 / 2),
        a - b - 1 + -a * b % 4 / 2,
    );
    assert_same(
        fuse!(!a | (b << 2) ^ a & 6 >> 1),
        !a | (b << 2) ^ a & 6 >> 1,
    );
    assert_same(fuse!(100 / (a - -1) - &b), 100 / (a - -1) - b);
}

#[test]
fn scalars_are_ordinary_code() {
    struct Settings {
        gains: (f32, [f32; 2]),
    }
    let (x, step, count) = (tensor![1.0f32, 4.0], 0.25, 5usize);
    let settings = Settings {
        gains: (9.0, [2.0, 3.0]),
    };
    assert_same(fuse!(0.5 * step * x + (count - 1) as f32), x * 0.125 + 4.0);
    assert_same(
        fuse!(x * settings.gains.0.sqrt().max(1.0) - settings.gains.1[0].powi(2)),
        x * 3.0 - 4.0,
    );
    assert_same(
        fuse!(x / settings.gains.1.iter().map(|gain| gain * 2.0).sum::<f32>()),
        x / 10.0,
    );
    assert_same(
        fuse!(x + if count > 1 { f32::from(1u8) } else { 0.0 } + 2f32.powf(3.0)),
        x + 9.0,
    );
    assert!(fuse!((x - 1.0).abs().max() < 3.5 && (x * x)[1] == 16.0));
}

#[test]
fn methods_return_the_same_bits_in_a_formula() {
    let x = tensor![-2.5f64, -0.0, 0.3, 0.99999, 1.0001, 7.5, 1e308, f64::NAN].into_dyn();
    let y = x.flip(0).to_tensor();
    macro_rules! check {
        ($($method:ident($($argument:expr),*))+) => {$(
            assert_eq!(format!("{:?}", fuse!(x.$method($($argument),*))), format!("{:?}", x.$method($($argument),*)));
        )+};
    }
    check!(abs() sign() sqrt() cbrt() recip() log10() tan() asin() acos() atan() sinh() cosh());
    check!(asinh() acosh() atanh() floor() ceil() round() trunc() fract() to_degrees() to_radians());
    check!(is_nan() is_infinite() is_finite() erf() sigmoid() clamp(-1.0, 1.0) powi(-3) powi(4 + 5));
    check!(exp() exp2() exp_m1() ln() ln_1p() log2() sin() cos() tanh() powf(&y) powf(1.5));
    check!(minimum(&y) maximum(0.5) atan2(&y) hypot(&y) equal(0.0) not_equal(&y));
    check!(less(&y) less_equal(0.3) greater(&y) greater_equal(0.3));
}

#[test]
fn vector_methods_are_those_of_math() {
    let x = make_matrix([3, 50], 1).abs();
    macro_rules! check {
        ($($method:ident)+) => {$(
            let expected = x.map(|&x| math::$method(x));
            assert_same(x.$method(), expected.clone());
            assert_same(fuse!(x.$method()), expected);
        )+};
    }
    check!(exp exp2 exp_m1 ln ln_1p log2 sin cos tanh erf sigmoid);
    assert_same(fuse!(x.powf(1.7)), x.map(|&x| math::powf(x, 1.7)));
}

#[test]
fn powf_broadcasts_and_reuses_the_exponent_buffer() {
    let (base, exponent) = (make_matrix([1, 50], 1).abs(), make_matrix([3, 50], 2));
    let expected = zip((&base, &exponent)).map(|&x, &y| math::powf(x, y));
    assert_eq!(base.powf(&exponent), expected);
    let address = exponent.as_ptr();
    let result = base.powf(exponent);
    assert_eq!((result.as_ptr(), &result), (address, &expected));
    assert_eq!(result.powf(make_matrix([1, 50], 3)).dims(), [3, 50]);
    let error = base.try_powf(make_matrix([3, 49], 2)).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::ShapeMismatch);
    assert_eq!(
        tensor![-4.0, 9.0].powf(tensor![[1.0], [2.0]]),
        tensor![[-4.0, 9.0], [16.0, 81.0]]
    );
}

/// Checks the method and the formula against `libm::pow`, in units of the spacing of `T` at the result.
fn check_integer_powers<T: Float>(bases: &[T]) {
    let x = Tensor::<T, shape![Dyn]>::from(bases.to_vec());
    let large_exponents = [
        -130,
        130,
        -1070,
        100_000,
        -100_001,
        16_777_217,
        i32::MIN,
        i32::MAX,
    ];
    for exponent in (-9..10).chain(large_exponents) {
        let (method, formula) = (x.powi(exponent), fuse!(x.powi(exponent)));
        for (index, &base) in bases.iter().enumerate() {
            let expected = T::cast_from(libm::pow(f64::cast_from(base), exponent.into()));
            let spacing = expected.abs().max(T::min_positive_value()) * T::epsilon();
            let tolerance = spacing * T::cast_from(if (-7..8).contains(&exponent) { 3 } else { 1 });
            for actual in [method[[index]], formula[[index]]] {
                let is_close = expected.is_finite() && (actual - expected).abs() <= tolerance;
                let is_equal = actual == expected || actual.is_nan() && expected.is_nan();
                let has_sign =
                    expected.is_nan() || actual.is_sign_negative() == expected.is_sign_negative();
                assert!(
                    (is_close || is_equal) && has_sign,
                    "{base:e}^{exponent}: {actual:e}, expected {expected:e}"
                );
            }
        }
    }
}

#[test]
fn integer_powers_match_pow() {
    let mut bases = vec![
        0.0,
        -0.0,
        2.0,
        -1.0,
        1.0001,
        -0.9999999,
        1.1,
        -3.7,
        f64::INFINITY,
        f64::NAN,
    ];
    // Their reciprocal powers are subnormal or close to overflow.
    bases.extend([1e-7, 1e-19, 1e20, -3e13, 1e10, 1e8, 4e6, 1e6, 3e38]);
    check_integer_powers(&bases.iter().map(|&base| base as f32).collect::<Vec<_>>());
    bases.extend([1e160, -1e105, 1e80, 1e45, 1e-154, 1e308]);
    check_integer_powers(&bases);

    let two = tensor![2.0f32];
    assert_eq!(fuse!(two.powi(-130))[[0]], f32::MIN_POSITIVE / 16.0);
    assert_eq!(fuse!((two * 5.0).powi(-2))[[0]], 0.01);
}

#[test]
fn division_infers_the_types_of_literals() {
    let x = tensor![8.0f32];
    assert_same(fuse!(x * (1.0 / 4.0) / 2.0), tensor![1.0]);
}

#[test]
fn results_have_the_same_order_and_placement() {
    let inline = tensor![[1, 2], [3, 4]];
    let heap = HeapTensor::<i32, shape![2, 2]>::ones();
    let columns = Tensor::<i32, shape![2, 2], ColMajor>::from_fn(|[i, j]| (i + 5 * j) as i32);
    assert_same(fuse!(inline + &heap), inline + &heap);
    assert_same(fuse!(inline + heap), inline + heap.clone());
    assert_same(fuse!(inline + &(heap * 2)), inline + &(&heap * 2));
    assert_same(fuse!(2 * columns - inline), 2 * columns - inline);
    assert_same(
        fuse!(columns.transpose() * inline),
        columns.transpose() * inline,
    );
    assert_same(
        fuse!(columns.less(5).select(heap, 0)),
        columns.less(5).select(&heap, 0),
    );
    assert_same(
        fuse!((heap * inline).sum_axis(Keep::<0>)),
        (&heap * inline).sum_axis(Keep::<0>),
    );
    assert_same(
        fuse!(inline.into_dyn() + columns),
        inline.into_dyn() + columns,
    );
    assert_same(fuse!(heap), heap);
}

#[test]
fn anything_else_runs_first_and_once() {
    let (a, calls) = (tensor![[1, 2], [3, 4]], Cell::new(0));
    let count_call = |value: i32| {
        calls.set(calls.get() + 1);
        value
    };
    assert_same(fuse!(a * count_call(2) + { count_call(1) }), a * 2 + 1);
    assert_eq!(calls.get(), 2);
    assert_same(
        fuse!((a + 1).matmul(&a).transpose() - a),
        (a + 1).matmul(a).transpose() - a,
    );

    let mut seen = 0;
    let doubled = fuse!(
        a.map(|&x| {
            seen += x;
            x * 2
        })
        .cast::<u8>()
    );
    assert_eq!((doubled, seen), (tensor![[2, 4], [6, 8]], 10));
}

#[test]
fn elements_need_only_be_clone() {
    let bytes = tensor![Wrapping(200u8), Wrapping(7)];
    assert_same(
        fuse!(Wrapping(2) * bytes + bytes),
        tensor![Wrapping(88), Wrapping(21)],
    );

    let (token, x) = (Rc::new(()), make_matrix([9, 40], 2));
    let mut shared = fuse!((x.transpose() + 1.0).map(|_| token.clone()));
    fuse!(shared = x.transpose().less(0.0).select(shared, token));
    assert_eq!(Rc::strong_count(&token), 361);
    drop(shared);
    let mut remaining = 100;
    let failing = || {
        fuse!(x.map(|_| {
            remaining -= 1;
            assert!(remaining > 0);
            token.clone()
        }))
    };
    assert!(std::panic::catch_unwind(std::panic::AssertUnwindSafe(failing)).is_err());
    assert_eq!(Rc::strong_count(&token), 1);
}

fn gelu<T: Float, S: Shape>(x: &Tensor<T, S>) -> Tensor<T, S> {
    fuse!(T::cast_from(0.5) * x * (T::ONE + (x * T::FRAC_1_SQRT_2()).erf()))
}

fn center<T: Float, S: Shape>(x: impl AsView<T, S>, mut out: impl AsViewMut<T, S>) {
    fuse!(out = x + out - (x * T::ONE).mean_axis(Kept(Last)));
}

#[test]
fn generic_code_needs_no_bounds() {
    assert!((gelu(&tensor![1.0f64])[0] - 0.841_344_746_068_542_9).abs() < 1e-15);
    let mut out = Tensor2::<f32, 2, 2>::ones();
    center(tensor![[1.0, 3.0], [0.0, 8.0]], &mut out);
    assert_eq!(out, tensor![[0.0, 2.0], [-3.0, 5.0]]);
}

#[test]
fn takes_many_operands() {
    let [a, b, c, d] = [1, 2, 3, 4].map(|seed| make_matrix([5, 20], seed));
    let total =
        fuse!(a + b + c + d + a + b + c + d + a + b + c + d + a + b + c + d + a + b + c + d);
    assert_same(total, (&a + &b + &c + &d) * 5.0);
    let twelve = zip((&a, &b, &c, &d, &a, &b, &c, &d, &a, &b, &c, d.slice(s![0])));
    let sums = twelve
        .map(|a, b, c, d, e, f, g, h, i, j, k, l| a + b + c + d + e + f + g + h + i + j + k - l);
    assert_same(sums, (&a + &b + &c) * 3.0 + &d * 2.0 - d.slice(s![0]));
}

#[test]
fn runtime_errors_are_those_of_the_operators() {
    let (a, b) = (make_matrix([2, 3], 1), Vector::from(vec![1.0; 4]));
    assert_eq!(try_fuse!(a * 2.0 + b), a.try_add(&b));
    assert_eq!(
        try_fuse!(a - (a + b).sum()).unwrap_err().kind(),
        ErrorKind::ShapeMismatch
    );
    assert_eq!(
        try_fuse!(tensor![1.0, 2.0] + b),
        tensor![1.0, 2.0].try_add(&b)
    );
    let a = a.into_dyn();
    assert_eq!(
        try_fuse!(a - a.max_axis(7)).unwrap_err().kind(),
        ErrorKind::InvalidAxis
    );
    let empty = make_matrix([0, 3], 1);
    assert_eq!(
        try_fuse!((empty + 1.0).max()).unwrap_err().kind(),
        ErrorKind::Empty
    );
    assert_eq!(fuse!(make_matrix([1, 3], 1) + empty).dims(), [0, 3]);
}

#[test]
fn integer_arithmetic_never_sees_a_wrong_sine_of_a_huge_angle() {
    let (angles, counts) = (tensor![1e10f32, 14_377_695.0], tensor![1000, 1000]);
    let levels = angles.map(|&angle| ((math::sin(angle) + 1.5) * 100.0) as i32);
    assert_eq!(
        fuse!(counts / ((angles.sin() + 1.5) * 100.0).cast::<i32>()),
        counts / levels
    );
    assert_eq!(
        fuse!(counts / angles.sin().abs().less_equal(1.0).select(1, 0)),
        counts
    );
}

#[test]
#[cfg(feature = "nn")]
fn activations_fuse() {
    let x = tensor![-2.0f32, 0.5, 3.0];
    assert_eq!(
        fuse!((x * 2.0).relu() + x.gelu() * x.silu()),
        (x * 2.0).relu() + x.gelu() * x.silu()
    );
}
