//! Elementwise functions, comparisons and ranges.

use rankwise::ErrorKind;
use rankwise::prelude::*;

const NAN: f64 = f64::NAN;

/// Tells NaNs from numbers, and -0.0 from 0.0.
#[track_caller]
fn assert_same<S: Shape>(actual: Tensor<f64, S>, expected: &[f64]) {
    assert_eq!(format!("{:?}", actual.to_vec()), format!("{expected:?}"));
}

#[test]
fn functions_are_the_scalar_ones() {
    let values = [0.25, 0.5, -1.5, 2.5];
    let x = Tensor1::new(values);
    macro_rules! each {
        ($($name:ident)+) => { $(assert_same(x.$name(), &values.map(f64::$name));)+ };
    }
    each!(abs sqrt cbrt recip log10 tan asin acos atan sinh cosh asinh acosh atanh
        floor ceil round trunc fract to_degrees to_radians);
    assert_same(x.powi(3), &values.map(|x| x.powi(3)));
    assert_same(x.atan2(2.0), &values.map(|y| y.atan2(2.0)));
    assert_same(x.hypot(2.0), &values.map(|x| x.hypot(2.0)));
}

#[test]
fn nan_and_zero() {
    let x = tensor![NAN, -0.0, -2.0, 5.0];
    assert_same(x.abs(), &[NAN, 0.0, 2.0, 5.0]);
    assert_same(x.sign(), &[NAN, -0.0, -1.0, 1.0]);
    assert_same(x.maximum(1.0), &[NAN, 1.0, 1.0, 5.0]);
    assert_same(x.minimum(NAN), &[NAN; 4]);
    assert_same(x.clamp(1.0, 3.0), &[NAN, 1.0, 1.0, 3.0]);
    assert_same(x.clamp(3.0, 1.0), &[NAN, 1.0, 1.0, 1.0]);
    assert_eq!(x.not_equal(&x), x.is_nan());
    assert_eq!(x.recip().is_infinite(), tensor![false, true, false, false]);
    assert_eq!(x.recip().is_finite(), tensor![false, false, true, true]);
    assert_eq!(tensor![0u8, 200].abs().sign(), tensor![0, 1]);
}

#[test]
fn comparisons_broadcast() {
    let (row, column) = (tensor![1, 2, 3], tensor![[2]]);
    assert_eq!(row.less(column), tensor![[true, false, false]]);
    assert_eq!(row.less_equal(column), tensor![[true, true, false]]);
    assert_eq!(row.equal(column), tensor![[false, true, false]]);
    assert_eq!(row.not_equal(column), tensor![[true, false, true]]);
    assert_eq!(row.greater_equal(column), tensor![[false, true, true]]);
    assert_eq!(row.greater(column), tensor![[false, false, true]]);
}

#[test]
fn select_broadcasts_all_three() {
    let mask = tensor![[true], [false]];
    assert_eq!(mask.select(tensor![1, 2], 0), tensor![[1, 2], [0, 0]]);
    assert_eq!(mask.select(7u8, tensor![1, 2]), tensor![[7, 7], [1, 2]]);
    assert_eq!(mask.select(1.0, 0.0).sum(), 1.0);
    assert_eq!(
        mask.select(Tensor0::new("yes"), "no"),
        tensor![["yes"], ["no"]]
    );
}

#[test]
fn ranges() {
    type Vector<T> = Tensor<T, shape![Dyn]>;
    assert_eq!(
        Vector::from_range(-128i8, 127, 100).unwrap(),
        tensor![-128, -28, 72]
    );
    assert_eq!(
        Vector::from_range(127i8, -128, -128).unwrap(),
        tensor![127, -1]
    );
    assert_eq!(
        Vector::from_range(0.0, 1.0, 0.375).unwrap(),
        tensor![0.0, 0.375, 0.75]
    );
    assert!(Vector::from_range(5u8, 2, 1).unwrap().is_empty());
    assert!(Vector::from_range(2.0, 5.0, -1.0).unwrap().is_empty());
    for (end, step) in [(1.0, 0.0), (NAN, 1.0), (f64::INFINITY, 1.0)] {
        assert_eq!(
            Vector::from_range(0.0, end, step).unwrap_err().kind(),
            ErrorKind::InvalidArgument
        );
    }
    assert_eq!(
        Vector::from_range(0, u128::MAX, 1).unwrap_err().kind(),
        ErrorKind::Overflow
    );

    assert_eq!(Tensor1::<f32, 1>::linspace(2.0, 5.0), tensor![2.0]);
    assert_eq!(
        Vector::from_shape_linspace([50], 0.1f32, 0.7).unwrap()[[49]],
        0.7
    );
    assert!(
        Vector::from_shape_linspace([0], 0.0, 1.0)
            .unwrap()
            .is_empty()
    );
    assert_eq!(
        Tensor::<u8, shape![3, 2], ColMajor>::eye(),
        tensor![[1, 0], [0, 1], [0, 0]]
    );
}

/// The expected values are NumPy's.
#[test]
fn inverse_hyperbolic_functions_hold_at_the_ends_of_their_domains() {
    fn check<T: Float>(actual: Tensor1<T, 2>, expected: [f64; 2]) {
        for (&actual, expected) in actual.iter().zip(expected.map(T::cast_from)) {
            let error = (actual / expected - T::ONE).abs();
            assert!(
                error <= T::epsilon() * T::cast_from(2),
                "{actual} is not {expected}"
            );
        }
    }
    check::<f64>(
        tensor![1e308, -1.7e308].asinh(),
        [709.889355822726, -710.4199840737882],
    );
    check::<f32>(
        tensor![3e38, -2e38].asinh(),
        [89.28999300483437, -88.8845278629222],
    );
    check::<f64>(
        tensor![1e308, 1.00000001].acosh(),
        [709.889355822726, 0.0001414213556897163],
    );
    check::<f32>(
        tensor![1e20, 1.0002].acosh(),
        [46.744849060481734, 0.020001325923175495],
    );
    check::<f64>(
        tensor![-0.999999999999, -0.9999].atanh(),
        [-14.162095209226402, -4.951718775643099],
    );
    check::<f32>(
        tensor![-0.9999999, -0.999].atanh(),
        [-8.31776613691702, -3.800207607813536],
    );
    let inf = f64::INFINITY;
    assert_same(tensor![-inf, -0.0, NAN].asinh(), &[-inf, -0.0, NAN]);
    assert_same(tensor![inf, 1.0, -1e5, NAN].acosh(), &[inf, 0.0, NAN, NAN]);
    assert_same(tensor![-1.0, -0.0, -2.0].atanh(), &[-inf, -0.0, NAN]);
}

#[test]
fn no_element_of_a_range_reaches_its_end() {
    fn check<T: Float>() {
        for (count, parts) in
            (1..120usize).flat_map(|count| [(count, 100), (count, 7), (count, -10)])
        {
            let [end, step] = [count, 1].map(|steps| T::cast_from(steps) / T::cast_from(parts));
            let range = Tensor::<T, shape![Dyn]>::from_range(T::ZERO, end, step).unwrap();
            assert!(range.iter().all(|x| x.abs() < end.abs()), "{end} {step}");
            assert!([count, count + 1].contains(&range.len()), "{end} {step}");
        }
    }
    check::<f32>();
    check::<f64>();
    let single =
        |start, end, step| Tensor::<f32, shape![Dyn]>::from_range(start, end, step).unwrap();
    assert_eq!(single(0.0, 1.0, 0.01).len(), 100);
    assert!(single(1e8, 1e8 + 16.0, 1.0).max() < 1e8 + 16.0);
    let double =
        |start, end, step| Tensor::<f64, shape![Dyn]>::from_range(start, end, step).unwrap();
    assert_eq!(double(1.0, 1.3, 0.1).len(), 3);
    assert_same(double(0.0, 1e-300, 1e300), &[0.0]);
    let huge = 2f64.powi(1022);
    assert_eq!(
        double(-3.0 * huge, 3.0 * huge, 2.0 * huge),
        tensor![-3.0, -1.0, 1.0] * huge
    );
}

#[test]
fn linspace_spans_any_distance() {
    assert_eq!(
        Tensor1::<f64, 5>::linspace(-1e308, 1e308),
        tensor![-1e308, -5e307, 0.0, 5e307, 1e308]
    );
    let wide: Tensor1<f32, 3> = Tensor1::linspace(f32::MAX, f32::MIN);
    assert_eq!(wide, tensor![f32::MAX, 0.0, f32::MIN]);
    let narrow = Tensor1::<f32, 9>::linspace(0.0, f32::from_bits(5));
    assert_eq!(
        narrow.map(|x| x.to_bits()),
        tensor![0, 1, 1, 2, 2, 3, 4, 4, 5]
    );
    assert_eq!(
        Tensor1::<f64, 7>::linspace(0.1, 0.1),
        Tensor1::<f64, 7>::full(0.1)
    );
}
