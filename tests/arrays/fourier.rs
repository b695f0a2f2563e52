//! What holds with either feature: `f32` and powers of two, against the transform's definition.

use std::f64::consts::TAU;

use rankwise::prelude::*;
use rankwise::{Complex, ErrorKind};

fn by_definition(samples: &[f32], frequency: usize) -> Complex<f64> {
    let term = |(time, &sample): (usize, &f32)| {
        let angle = -TAU * (time * frequency) as f64 / samples.len() as f64;
        Complex::new(angle.cos(), angle.sin()) * f64::from(sample)
    };
    samples.iter().enumerate().map(term).sum()
}

#[test]
fn each_power_of_two_along_the_first_axis() {
    let mut rng = fastrand::Rng::with_seed(0);
    // Twice through more lengths and kinds than a thread keeps plans for.
    for len in (1..=12).chain(1..=3).map(|power| 1usize << power) {
        let x = DynTensor::from_shape_fn([len, 2], |_| rng.f32() - 0.5).unwrap();
        let (half, full) = (x.rfft(0), x.cast::<Complex<f32>>().fft(0));
        let column: Vec<f32> = x.index_axis(1, 1).to_vec();
        for frequency in [0, 1, len / 3, len / 2] {
            for found in [half[[frequency, 1]], full[[frequency, 1]]] {
                let found = Complex::new(f64::from(found.re), f64::from(found.im));
                assert!(
                    (found - by_definition(&column, frequency)).l1_norm() < 1e-3,
                    "{len}"
                );
            }
        }
        assert!((half.irfft(0, len) - &x).abs().max() < 1e-4, "{len}");
        assert!(
            (full.ifft(0).map(|z| z.re) - &x).abs().max() < 1e-4,
            "{len}"
        );
    }
}

fn round_trip<T: Float, S: Shape>(z: &Tensor<Complex<T>, S>) -> Tensor<Complex<T>, S> {
    z.fft(Last).ifft(Last)
}

#[test]
fn static_shapes_allocate_nothing_once_planned() {
    let x = tensor![[1.0f32, 0.0, -1.0, 0.0], [2.0, 2.0, 2.0, 2.0]];
    let run = || {
        let bins: Tensor2<Complex<f32>, 2, 3> = x.rfft(Last);
        assert_eq!(
            bins.fft(Axis::<0>).map(|z| z.re),
            tensor![[8.0, 2.0, 0.0], [-8.0, 2.0, 0.0]]
        );
        assert_eq!(bins.irfft(Last, Const::<4>), x);
        assert_eq!(round_trip(&x.cast::<Complex<f32>>()).map(|z| z.re), x);
    };
    run();
    assert_eq!(allocation_counter::measure(run).count_total, 0);
    let frequencies: Tensor1<f32, 2049> = Tensor::rfftfreq(Const::<4096>, 0.5);
    assert_eq!(frequencies[2048], 1.0);
}

#[test]
fn refusals() {
    let mut z = DynTensor::<Complex<f32>>::from_shape_ones([4, 0]).unwrap();
    assert_eq!(z.fft(0).dims(), [4, 0]);
    assert_eq!(
        z.try_fft_inplace([0, 1]).unwrap_err().kind(),
        ErrorKind::Empty
    );
    assert_eq!(z.try_fft(2).unwrap_err().kind(), ErrorKind::InvalidAxis);
    let error = z.try_irfft(0, 8).unwrap_err();
    assert!(error.to_string().contains("need 5 frequencies"), "{error}");
    let three = tensor![1.0f32, 2.0, 3.0].into_dyn();
    assert_eq!(
        three.try_rfft(0).err().map(|error| error.kind()),
        (!cfg!(feature = "fft")).then_some(ErrorKind::Unsupported)
    );
}

#[test]
#[cfg(feature = "fft")]
fn cached_plans_are_bounded_in_bytes() {
    // Each plan retains more than 5 MiB, so caching all 16 would exceed the limit.
    let usage = allocation_counter::measure(|| {
        for len in (0..16).map(|index| 50_001 + 2 * index) {
            let spectrum = DynTensor::<f64>::from_shape_ones([len]).unwrap().rfft(0);
            assert!((spectrum[[0]].re - len as f64).abs() < 1e-6);
        }
    });
    assert!((1..=64 << 20).contains(&usage.bytes_current), "{usage:?}");
}

#[test]
#[cfg(all(feature = "fft", target_os = "linux", target_arch = "x86_64"))]
fn a_plan_that_exceeds_the_memory_limit_is_an_error() {
    const TEST_NAME: &str = "a_plan_that_exceeds_the_memory_limit_is_an_error";
    if !crate::support::subprocess::enter_with_limit(TEST_NAME, "-v 400000") {
        return;
    }
    let len = 10_000_019;
    let mut samples = DynTensor::<f32>::from_shape_zeros([len]).unwrap();
    let mut bins = DynTensor::<Complex<f32>>::from_shape_zeros([len / 2 + 1]).unwrap();
    for result in [
        samples.try_rfft(0).map(drop),
        bins.try_irfft_into(0, &mut samples),
        bins.try_fft_inplace(0),
    ] {
        assert_eq!(result.unwrap_err().kind(), ErrorKind::OutOfMemory);
    }
}

#[test]
fn a_transform_works_while_its_thread_ends() {
    struct Farewell(std::sync::mpsc::Sender<f32>);
    impl Drop for Farewell {
        fn drop(&mut self) {
            self.0
                .send(Tensor1::<f32, 4>::ones().rfft(Axis::<0>)[0].re)
                .unwrap();
        }
    }
    thread_local!(static FAREWELL: std::cell::Cell<Option<Farewell>> = const { std::cell::Cell::new(None) });

    let (sender, sums) = std::sync::mpsc::channel();
    std::thread::spawn(move || {
        FAREWELL.set(Some(Farewell(sender.clone())));
        drop(Farewell(sender));
    });
    assert_eq!(sums.iter().collect::<Vec<f32>>(), [4.0, 4.0]);
}
