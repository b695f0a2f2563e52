use rankwise::{Complex, prelude::*};

use crate::oracle::{matrix, sums_and_products};

#[test]
fn sums_and_matrix_products() {
    sums_and_products(|rng| Complex::new(f32::from(rng.i8(-9..9)), f32::from(rng.i8(-9..9))));
}

#[test]
fn a_long_sum_loses_no_digits() {
    let sum = matrix([1000, 500], |_| Complex::new(0.1f32, -0.2)).sum();
    assert!(
        (sum.re - 5e4).abs() < 0.05 && (sum.im + 1e5).abs() < 0.1,
        "{sum}"
    );
}

#[test]
fn means_products_and_norms() {
    let x = matrix([3, 200], |[i, j]| Complex::new(i as f64, j as f64));
    assert_eq!(x.mean(), Complex::new(1.0, 99.5));
    assert_eq!(x.mean_axis(Axis::<0>)[[7]], Complex::new(1.0, 7.0));
    let squares: f64 = x.iter().map(Complex::norm_sqr).sum();
    assert_eq!(x.norm(), squares.sqrt());
    assert_eq!(x.norm_axis(Axis::<0>)[[2]], 17f64.sqrt());

    let i = Complex::new(0.0, 1.0);
    assert_eq!(matrix([7, 41], |_| i).product(), -i);
    let z = tensor![Complex::new(3.0, 4.0), i];
    assert_eq!(z.product(), Complex::new(-4.0, 3.0));
    assert_eq!((z.norm_l1(), z.norm_max()), (6.0, 5.0));
    assert_eq!(z.arg()[[1]], core::f64::consts::FRAC_PI_2);
}

#[test]
fn nothing_leaves_the_range_on_the_way() {
    for exponent in [-1070, -600, -450, 0, 511, 1020] {
        let scale = libm::ldexp(1.0, exponent);
        let z = Tensor1::<_, 4>::full(Complex::new(3.0 * scale, 4.0 * scale));
        assert_eq!((z.norm(), z.abs()[[0]]), (10.0 * scale, 5.0 * scale));
        assert_eq!(z.mean(), z[[0]]);
    }
    assert_eq!(tensor![Complex::new(0.0, 3e38f32)].norm(), 3e38);
    assert_eq!(
        tensor![Complex::new(f64::INFINITY, 0.0)].norm(),
        f64::INFINITY
    );
    assert!(tensor![Complex::new(1.0, f64::NAN)].norm().is_nan());
}

#[test]
fn norms_go_into_a_destination_of_reals() {
    let z = tensor![[Complex::new(3.0, 4.0)], [Complex::new(0.0, -2.0)]];
    let mut norms = tensor![0.0, 0.0];
    z.norm_axis_into(Last, &mut norms);
    assert_eq!(norms, tensor![5.0, 2.0]);
    assert!(z.into_dyn().try_norm_axis(2).is_err());
}

#[test]
fn the_parts_fuse() {
    let z = matrix([3, 20], |[i, j]| Complex::new(i as f32 - 1.0, j as f32));
    assert_eq!(
        fuse!(z.abs() * z.arg() + z.re() - z.conj().im()),
        z.abs() * z.arg() + z.re() + z.im()
    );
}

/// The dividend is the exact product of the expected quotient and the divisor, at scales across the whole range.
#[test]
fn division_covers_the_exponent_range() {
    macro_rules! check {
        ($float:ty, $exponents:expr) => {
            for exponent in $exponents {
                let scale = libm::ldexp(1.0, exponent) as $float;
                for (re, im) in [(4.0, 0.0), (0.0, -4.0), (4.0, 2.0), (-2.0, 4.0), (7.0, 7.0)] {
                    let (divisor, quotient) =
                        (Complex::<$float>::new(re, im), Complex::new(1.0, 1.0));
                    let (dividend, divisor) =
                        ((quotient * divisor).scale(scale), divisor.scale(scale));
                    let (a, b) = (matrix([2, 9], |_| dividend), matrix([2, 9], |_| divisor));
                    let (mut assigned, mut fused) = (a.clone(), a.clone());
                    assigned /= &b;
                    fuse!(fused /= b);
                    let operators = [
                        &a / &b,
                        &a / divisor,
                        dividend / &b,
                        a.clone() / b.clone(),
                        assigned,
                    ];
                    let formulas = [fuse!(a / b), fuse!(a / divisor), fuse!(dividend / b), fused];
                    for actual in operators.into_iter().chain(formulas).chain(a.try_div(&b)) {
                        assert!(
                            actual.iter().all(|&z| z == quotient),
                            "{dividend} / {divisor}: {actual}"
                        );
                    }
                    assert_eq!(rankwise::Field::over_pivot(dividend, divisor), quotient);
                }
                let z = tensor![Complex::new(scale, scale)];
                let expected = tensor![Complex::new(0.5 / scale, -0.5 / scale)];
                assert_eq!([z.recip(), fuse!(z.recip()), z.powi(-1)], [expected; 3]);
            }
        };
    }
    check!(f32, [-149, -83, 0, 68, 124]);
    check!(f64, [-1074, -600, 0, 600, 1020]);
}

/// The expected values are NumPy's.
#[test]
fn division_by_zero_and_infinity() {
    let dividends = tensor![
        Complex::new(1.0, -2.0),
        Complex::new(1.0, 2.0),
        Complex::new(1.0, 0.0)
    ];
    let divisors = tensor![
        Complex::ZERO,
        Complex::new(1.0, f64::INFINITY),
        Complex::new(f64::NAN, 0.0)
    ];
    let narrow = dividends.cast::<Complex<f32>>() / divisors.cast::<Complex<f32>>();
    for quotients in [dividends / divisors, narrow.cast::<Complex<f64>>()] {
        assert_eq!(
            quotients[[0]],
            Complex::new(f64::INFINITY, f64::NEG_INFINITY)
        );
        assert_eq!(quotients[[1]], Complex::ZERO);
        assert!(quotients[[2]].re.is_nan() && quotients[[2]].im.is_nan());
    }
}

/// The expected values are mpmath's.
#[test]
fn integer_powers_are_accurate() {
    for ((re, im), exponent, expected) in [
        ((2.0, 0.0), -130, (7.346839692639297e-40, 0.0)),
        ((1.0001, 0.0), 100000, (22052.01501731352, 0.0)),
        ((0.0, -1.0001), 100001, (0.0, -22054.22058474491)),
        (
            (-0.6, 0.8),
            1001,
            (0.11785612360650617, -0.9930547148403851),
        ),
        ((0.3, -0.95), -777, (-16.54430259611721, 8.563774338028873)),
        ((1e20, 1e20), -2, (0.0, -4.999999799591232e-41)),
        ((1.5, -2.5), 7, (1071.1875, -1434.6875)),
        ((3.0, 4.0), 0, (1.0, 0.0)),
    ] {
        let (z, expected) = (
            tensor![Complex::<f32>::new(re, im)],
            Complex::<f64>::new(expected.0, expected.1),
        );
        let wide = z.cast::<Complex<f64>>();
        assert_eq!(
            (fuse!(z.powi(exponent)), fuse!(wide.powi(exponent))),
            (z.powi(exponent), wide.powi(exponent))
        );
        assert!(
            (wide.powi(exponent) - expected).norm() <= 1e-12 * expected.l1_norm(),
            "{z}^{exponent}"
        );
        let error = (z.powi(exponent).cast::<Complex<f64>>() - expected).norm();
        assert!(error <= 1e-7 * expected.l1_norm() + 2e-45, "{z}^{exponent}");
    }
    let huge = tensor![Complex::new(0.0, libm::ldexp(1.0, 530))];
    assert_eq!(
        huge.powi(-2)[[0]],
        Complex::new(-libm::ldexp(1.0, -1060), 0.0)
    );
}
