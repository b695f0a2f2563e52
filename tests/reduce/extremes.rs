//! Results that fit, of inputs that overflow, underflow or round on the way.

use fastrand::Rng;
use rankwise::DynTensor;
use rankwise::prelude::*;

use crate::support::{Scattered, panic_message};

const LENGTHS: [usize; 9] = [1, 2, 3, 4, 7, 16, 33, 129, 1100];

/// What a reduction makes of `$lane` alone, and as one of nine lanes in several layouts. The other
/// lanes hold ones.
macro_rules! every_way {
    ($lane:expr, $all:ident $along:ident $into:ident $(, $extra:expr)?) => {{
        let (lane, mut results) = ($lane, Vec::new());
        let rng = &mut Rng::with_seed(lane.len() as u64);
        for _ in 0..4 {
            let mut alone = Scattered::new(rng, &[lane.len()], |_| lane[0]);
            let mut among = Scattered::new(rng, &[3, lane.len(), 3], |_| Number::cast_from(1));
            for (position, &element) in lane.iter().enumerate() {
                *alone.at_mut(&[position]) = element;
                *among.at_mut(&[2, position, 1]) = element;
            }
            results.push(alone.view().$all($($extra)?));
            results.push(among.view().$along(1 $(, $extra)?)[[2, 1]]);
            let mut destination = Scattered::new(rng, &[3, 3], |_| lane[0]);
            among.view().$into(1, $($extra,)? destination.view_mut());
            results.push(*destination.at(&[2, 1]));
            results.push(among.view().index_axis(0, 2).$along(0 $(, $extra)?)[[1]]);
        }
        results
    }};
}

fn vector<T: Number>(elements: &[T]) -> DynTensor<T> {
    DynTensor::from_shape_vec([elements.len()], elements.to_vec()).unwrap()
}

#[track_caller]
fn assert_near<T: Float>(results: impl IntoIterator<Item = T>, expected: f64) {
    let expected = T::cast_from(expected);
    let allowed = (expected.abs() * T::cast_from(32) + T::min_positive_value()) * T::epsilon();
    let allowed = allowed.min(expected.abs() / T::cast_from(1000));
    for result in results {
        assert!(
            (result - expected).abs() <= allowed,
            "{result:e} is not {expected:e}"
        );
    }
}

/// Scaling by a power of two is exact, so the statistics of small integers are the oracle.
fn check_scaled_statistics<T: Float>(scales: &[f64]) {
    let rng = &mut Rng::with_seed(1);
    for (&scale, len) in scales
        .iter()
        .flat_map(|scale| LENGTHS.map(|len| (scale, len)))
    {
        let plain = Vec::from_iter((0..len).map(|_| f64::from(rng.u8(1..16))));
        let lane = Vec::from_iter(plain.iter().map(|x| T::cast_from(x * scale)));
        let mean = plain.iter().sum::<f64>() / len as f64;
        let squares: f64 = plain.iter().map(|x| x * x).sum();
        let total: f64 = plain.iter().sum();
        let variance = (squares * len as f64 - total * total) / (len * len) as f64;
        assert_near(
            every_way!(&lane, mean mean_axis mean_axis_into),
            mean * scale,
        );
        assert_near(
            reduce!(&vector(&lane), "a ->", mean).iter().copied(),
            mean * scale,
        );
        assert_near(
            every_way!(&lane, std std_axis std_axis_into, 0),
            variance.sqrt() * scale,
        );
        if T::cast_from(squares.sqrt() * scale).is_finite() {
            assert_near(
                every_way!(&lane, norm norm_axis norm_axis_into),
                squares.sqrt() * scale,
            );
        }
        if T::cast_from(variance * scale * scale).is_normal() {
            assert_near(
                every_way!(&lane, var var_axis var_axis_into, 0),
                variance * scale * scale,
            );
        }
    }
}

#[test]
fn statistics_are_right_wherever_they_fit() {
    check_scaled_statistics::<f32>(&[123, 100, 61, -70, -120].map(|power| 2f64.powi(power)));
    check_scaled_statistics::<f64>(&[1019, 509, -530, -1000].map(|power| 2f64.powi(power)));
    assert_near([tensor![3e30f32, 4e30].norm()], 5e30);
    assert_near(
        tensor![[3e-200, 4e-200]].norm_axis(Axis::<1>).into_array(),
        5e-200,
    );
    assert_eq!(
        tensor![3, 4]
            .map(|&bits| f32::from_bits(bits))
            .norm()
            .to_bits(),
        5
    );
    assert_eq!(
        tensor![3, 4]
            .map(|&bits| f64::from_bits(bits))
            .norm()
            .to_bits(),
        5
    );
    assert_eq!(Tensor1::<f32, 7>::full(f32::MAX).mean(), f32::MAX);
    assert_eq!(tensor![f64::MAX, f64::MIN].std(0), f64::MAX);
}

#[test]
fn elements_that_are_not_finite_keep_their_effect() {
    let (inf, max) = (f32::INFINITY, f32::MAX);
    assert_eq!(tensor![max, max, -inf].mean(), -inf);
    assert_eq!(tensor![1.0, -inf].norm(), inf);
    assert_eq!(tensor![1e-30, 1e-30, -inf].product(), -inf);
    assert_eq!(tensor![max, max].norm(), inf);
    assert_eq!(tensor![max, -max].var(0), inf);
    assert_eq!(tensor![max, -max].product(), -inf);
    for nan in [
        tensor![inf, -inf].mean(),
        tensor![inf, f32::NAN].norm(),
        tensor![inf, inf].std(0),
        tensor![0.0, inf].product(),
        tensor![0.1f32, 0.1].std(2),
    ] {
        assert!(nan.is_nan());
    }
}

fn check_constants<T: Float>() {
    for len in LENGTHS {
        for value in [0.1, -1e10 / 3.0, 7e-30, 3e38] {
            let lane = vec![T::cast_from(value); len];
            assert_near(every_way!(&lane, std std_axis std_axis_into, 0), 0.0);
            assert_near(every_way!(&lane, var var_axis var_axis_into, len - 1), 0.0);
        }
    }
    assert_eq!(Tensor1::<T, 13>::full(T::cast_from(0.1)).std(1), T::ZERO);
    let nearly = tensor![T::ONE, T::ONE + T::epsilon()];
    assert_eq!(nearly.std(0), T::epsilon() / T::cast_from(2));
}

#[test]
fn a_constant_has_no_spread() {
    check_constants::<f32>();
    check_constants::<f64>();
}

#[test]
fn products_are_right_wherever_they_fit() {
    let counting = Vec::from_iter((0..64u8).map(f32::from));
    assert_near(
        every_way!(&counting, product product_axis product_axis_into),
        0.0,
    );
    assert_eq!(Tensor1::<f32, 64>::arange().flip(Axis::<0>).product(), 0.0);
    assert_near(
        reduce!(&vector(&counting), "a ->", product).iter().copied(),
        0.0,
    );
    let (huge, tiny) = (2f64.powi(900), 2f64.powi(-900));
    for count in [2, 5, 40] {
        for mut lane in [
            [huge, tiny].repeat(count),
            [vec![tiny; count], vec![huge; count]].concat(),
        ] {
            lane.push(-3.0);
            assert_near(
                every_way!(&lane, product product_axis product_axis_into),
                -3.0,
            );
        }
    }
    assert_eq!(tensor![huge, huge, tiny, tiny].product(), 1.0);
    assert!(tensor![huge, -huge, 0.0].product().is_sign_negative());
}

/// The signs are NumPy's.
#[test]
fn a_sum_of_negative_zeros_has_one_sign() {
    for len in LENGTHS {
        let lane = vec![-0.0f32; len];
        let rows = Tensor::<f32, shape![Dyn, Dyn]>::from_shape_elem([9, len], -0.0).unwrap();
        let (row, ones) = (rows.slice(s![0]), rows.map(|_| 1.0f32));
        let mut zeros = every_way!(&lane, sum sum_axis sum_axis_into);
        zeros.extend(every_way!(&lane, mean mean_axis mean_axis_into));
        zeros.extend([row.dot(ones.slice(s![0])), rows.trace()]);
        zeros.extend(rows.matmul(ones.transpose()).iter());
        zeros.extend(rows.transpose().matmul(&ones).slice(s![0]).iter());
        zeros.extend(reduce!(&rows, "a b -> a", sum).iter());
        zeros.extend(einsum!("a b, a b -> b", &rows, &ones).iter());
        assert!(zeros.iter().all(|zero| zero.to_bits() == 0), "{len}");
        for axis in 0..2 {
            let sums = rows.view().into_dyn().cumsum(axis);
            assert!(sums.iter().all(|zero| zero.is_sign_negative()), "{len}");
        }
    }
    let (pair, square) = (tensor![-0.0f32, -0.0], Tensor2::<f32, 4, 4>::full(-0.0));
    let product = square.matmul(Tensor2::<f32, 4, 4>::ones());
    for zero in [
        pair.sum(),
        pair.mean(),
        pair.dot(tensor![1.0, 1.0]),
        product[[1, 2]],
    ] {
        assert_eq!(zero.to_bits(), 0);
    }
    assert!(pair.cumsum(Axis::<0>)[1].is_sign_negative());
}

#[test]
fn integers_overflow_only_if_the_running_total_does() {
    for pairs in [1, 2, 9, 70, 600] {
        let lane = [[30_000i16, -30_000].repeat(pairs), vec![7]].concat();
        let rows =
            Tensor::<i16, shape![Dyn, Dyn]>::from_shape_fn([9, lane.len()], |[_, at]| lane[at])
                .unwrap();
        let ones = rows.map(|_| 1i16);
        let mut sums = every_way!(&lane, sum sum_axis sum_axis_into);
        sums.push(rows.slice(s![0]).dot(ones.slice(s![0])));
        sums.extend(rows.matmul(ones.transpose()).iter());
        sums.extend(rows.matmul(ones.transpose().to_order(RowMajor)).iter());
        sums.extend(einsum!("a b, a b -> a", &rows, &ones).iter());
        sums.extend(reduce!(&rows, "a b -> a", sum).iter());
        assert!(sums.iter().all(|&sum| sum == 7), "{sums:?}");
    }
    let counting = Vec::from_iter(0..64i16);
    assert_eq!(
        every_way!(&counting, product product_axis product_axis_into),
        [0; 16]
    );
}

#[test]
fn dot_overflow_panics_with_debug_assertions_and_wraps_without() {
    let x = vector(&[1001i16; 100]);
    let ones = x.map(|_| 1i16);
    if cfg!(debug_assertions) {
        assert!(panic_message(|| x.dot(&ones)).contains("overflow"));
    } else {
        assert_eq!(x.dot(&ones), 1001i16.wrapping_mul(100));
    }
}
