//! Prints `work implementation instructions stack` for each case, once their results agree.
#![no_std]
#![no_main]

mod meter;

use core::array::from_fn;
use core::hint::black_box;

use cortex_m_semihosting::{debug, hprintln};
use nalgebra::{Matrix3, SMatrix, SVector};
use panic_semihosting as _;
use rankwise::prelude::*;
use rankwise_firmware::baselines::{loops, nalgebra as peer};
use rankwise_firmware::digits::{IMAGES, NETWORK, PREDICTIONS};
use rankwise_firmware::{classifier, formulas, kalman, rearrange};

use meter::Meter;

/// Calls through an opaque pointer, so that the function is not specialised for its arguments.
macro_rules! report {
    ($meter:ident, $work:expr, $by:literal, $function:expr, $($argument:expr),+) => {{
        let mut result = Default::default();
        let cost = $meter.measure(&mut || {
            result = black_box($function as fn($(report!(@any $argument)),+) -> _)($($argument),+);
        });
        hprintln!("{} {} {} {}", $work, $by, cost.instructions, cost.stack_bytes);
        result
    }};
    (@any $argument:expr) => { _ };
}

fn classify(meter: &mut Meter) {
    let image = IMAGES.index_axis(Axis::<0>, 0).to_tensor();
    let plain = loops::Network {
        kernels: NETWORK.kernels.into_array(),
        kernel_bias: NETWORK.kernel_bias.into_array(),
        dense: NETWORK.dense.into_array(),
        dense_bias: NETWORK.dense_bias.into_array(),
    };
    let matrices = peer::Network {
        kernels: plain.kernels.map(Matrix3::from),
        kernel_bias: plain.kernel_bias.into(),
        dense: plain.dense.into(),
        dense_bias: plain.dense_bias.into(),
    };
    let (array, matrix) = (image.into_array(), image.into_array().into());
    let digits: [usize; 3] = [
        report!(
            meter,
            "classify",
            "rankwise",
            classifier::classify,
            &NETWORK,
            &image
        ),
        report!(meter, "classify", "loops", loops::classify, &plain, &array),
        report!(
            meter,
            "classify",
            "nalgebra",
            peer::classify,
            &matrices,
            &matrix
        ),
    ];
    assert_eq!(digits, [usize::from(PREDICTIONS[0]); 3]);
}

fn kalman<const N: usize, const M: usize>(meter: &mut Meter, work: &str) {
    /// Symmetric and positive definite.
    fn spread<const N: usize>(scale: f32) -> loops::Matrix<N, N> {
        from_fn(|i| from_fn(|j| scale / (1 + 2 * i.abs_diff(j)) as f32))
    }
    fn matrix<const R: usize, const C: usize>(rows: loops::Matrix<R, C>) -> SMatrix<f32, R, C> {
        SMatrix::from_fn(|row, column| rows[row][column])
    }
    let coupling = |i: usize, j: usize| {
        if i == j {
            1.0
        } else {
            0.005 * (i + 2 * j) as f32
        }
    };
    let mut plain = loops::Filter::<N, M> {
        transition: from_fn(|i| from_fn(|j| coupling(i, j))),
        process_noise: spread(0.1),
        observation: from_fn(|i| from_fn(|j| coupling(i, j))),
        sensor_noise: spread(0.5),
        state: from_fn(|i| i as f32),
        covariance: spread(2.0),
    };
    let mut tensors = kalman::Filter::<N, M> {
        transition: Tensor2::new(plain.transition),
        process_noise: Tensor2::new(plain.process_noise),
        observation: Tensor2::new(plain.observation),
        sensor_noise: Tensor2::new(plain.sensor_noise),
        state: Tensor1::new(plain.state),
        covariance: Tensor2::new(plain.covariance),
    };
    let mut matrices = peer::Filter::<N, M> {
        transition: matrix(plain.transition),
        process_noise: matrix(plain.process_noise),
        observation: matrix(plain.observation),
        sensor_noise: matrix(plain.sensor_noise),
        state: plain.state.into(),
        covariance: matrix(plain.covariance),
    };
    let array: [f32; M] = from_fn(|i| 1.5 + i as f32);
    let (tensor, vector) = (Tensor1::new(array), SVector::from(array));
    let accepted: [bool; 3] = [
        report!(meter, work, "rankwise", kalman::step, &mut tensors, &tensor),
        report!(meter, work, "loops", loops::step, &mut plain, &array),
        report!(meter, work, "nalgebra", peer::step, &mut matrices, &vector),
    ];
    assert_eq!(accepted, [true; 3]);
    for (state, covariance) in [
        (tensors.state.into_array(), tensors.covariance.into_array()),
        (plain.state, plain.covariance),
    ] {
        assert!((matrices.state - SVector::from(state)).norm() < 1e-4);
        assert!((matrices.covariance - matrix(covariance)).norm() < 1e-4);
    }
}

fn permute<const H: usize, const W: usize, const C: usize, const P: usize>(
    meter: &mut Meter,
    work: &str,
) {
    let pixels = Tensor3::<i16, H, W, C>::from_fn(|[h, w, c]| ((h * W + w) * C + c) as i16);
    let array = pixels.into_array();
    let matrix = SMatrix::<i16, C, P>::from_column_slice(pixels.as_slice());
    let (mut ours, mut plain, mut theirs) = (
        Tensor3::<i16, C, H, W>::zeros(),
        [[[0i16; W]; H]; C],
        SMatrix::<i16, P, C>::zeros(),
    );
    let () = report!(
        meter,
        work,
        "rankwise",
        rearrange::permute,
        &mut ours,
        &pixels
    );
    let () = report!(meter, work, "loops", loops::permute, &mut plain, &array);
    let () = report!(meter, work, "nalgebra", peer::permute, &mut theirs, &matrix);
    assert!(ours.into_array() == plain && ours.as_slice() == theirs.as_slice());
}

fn broadcast_add<const R: usize, const C: usize>(meter: &mut Meter, work: &str) {
    let rows: loops::Matrix<R, C> = from_fn(|r| from_fn(|c| (r * C + c) as f32));
    let bias: [f32; C] = from_fn(|c| 0.25 * c as f32);
    let tensors = (
        Tensor2::<f32, R, C>::new(rows),
        Tensor1::<f32, C>::new(bias),
    );
    let matrices = (SMatrix::from(rows), SVector::from(bias));
    let (mut ours, mut plain, mut theirs) = (
        Tensor2::<f32, R, C>::zeros(),
        [[0.0f32; C]; R],
        SMatrix::<f32, C, R>::zeros(),
    );
    let () = report!(
        meter,
        work,
        "rankwise",
        rearrange::broadcast_add,
        &mut ours,
        &tensors.0,
        &tensors.1
    );
    let () = report!(
        meter,
        work,
        "loops",
        loops::broadcast_add,
        &mut plain,
        &rows,
        &bias
    );
    let () = report!(
        meter,
        work,
        "nalgebra",
        peer::broadcast_add,
        &mut theirs,
        &matrices.0,
        &matrices.1
    );
    assert!(ours.into_array() == plain && ours.as_slice() == theirs.as_slice());
}

fn formulas<const R: usize, const C: usize>(meter: &mut Meter, blend: &str, distance: &str) {
    let arrays: [loops::Matrix<R, C>; 2] =
        [1, 2].map(|step| from_fn(|r| from_fn(|c| (r + step * c) as f32)));
    let ([x, y], [a, b]) = (
        arrays.map(Tensor2::<f32, R, C>::new),
        arrays.map(SMatrix::from),
    );
    let (mut ours, mut plain, mut theirs) = (
        Tensor2::zeros(),
        [[0.0f32; C]; R],
        SMatrix::<f32, C, R>::zeros(),
    );
    let () = report!(meter, blend, "rankwise", formulas::blend, &mut ours, &x, &y);
    let () = report!(
        meter,
        blend,
        "loops",
        loops::blend,
        &mut plain,
        &arrays[0],
        &arrays[1]
    );
    let () = report!(meter, blend, "nalgebra", peer::blend, &mut theirs, &a, &b);
    assert!(ours.into_array() == plain && ours.as_slice() == theirs.as_slice());
    let sums: [f32; 3] = [
        report!(meter, distance, "rankwise", formulas::distance, &x, &y),
        report!(
            meter,
            distance,
            "loops",
            loops::distance,
            &arrays[0],
            &arrays[1]
        ),
        report!(meter, distance, "nalgebra", peer::distance, &a, &b),
    ];
    assert_eq!(sums, [sums[1]; 3]);
}

#[cortex_m_rt::entry]
fn main() -> ! {
    let meter = &mut Meter::new(cortex_m::Peripherals::take().unwrap().SYST, 128);
    classify(meter);
    kalman::<4, 2>(meter, "kalman-4x2");
    kalman::<9, 6>(meter, "kalman-9x6");
    permute::<16, 16, 3, 256>(meter, "permute-16x16x3");
    permute::<6, 10, 20, 60>(meter, "permute-6x10x20");
    broadcast_add::<16, 24>(meter, "add-16x24");
    broadcast_add::<100, 3>(meter, "add-100x3");
    formulas::<1, 3>(meter, "blend-3", "distance-3");
    formulas::<8, 8>(meter, "blend-8x8", "distance-8x8");
    debug::exit(debug::EXIT_SUCCESS);
    unreachable!()
}
