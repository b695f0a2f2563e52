//! Transforms of dense rows by rustfft and realfft.
//!
//! Those crates require stricter element bounds than `Float`. A plan is therefore created for `f32` or
//! `f64`, and retrieved from the cache by its type.

use alloc::boxed::Box;
use alloc::vec;
use core::any::Any;

use num_complex::Complex;
use realfft::RealFftPlanner;
use rustfft::{FftDirection, FftNum, FftPlanner};

use super::plan_cache::{PlanKey, PlanSize, Planner, with_plan};
use crate::error::Error;
use crate::ops::Float;

/// The approximate element count that is transformed and then scaled per batch, so that it stays in
/// cache.
const BATCH_LEN: usize = 2048;

/// Plans that own their scratch space. Each transforms any number of rows.
type InPlace<T> = Box<dyn FnMut(&mut [Complex<T>])>;
type OutOfPlace<From, To> = Box<dyn FnMut(&[From], &mut [To])>;

/// Evaluates to a function that calls `$create` for `f32` or `f64`, whichever `$float` is.
///
/// The two wrappers are not generic, so an optimized build compiles rustfft's algorithms once with the library
/// instead of at each change to a user's crate. A debug build compiles only those that the user's crate calls.
macro_rules! select_precision {
    ($float:ty, $create:ident) => {{
        #[cfg_attr(debug_assertions, inline)]
        #[cfg_attr(not(debug_assertions), inline(never))]
        fn create_f32(key: PlanKey) -> Box<dyn Any> {
            $create::<f32>(key)
        }
        #[cfg_attr(debug_assertions, inline)]
        #[cfg_attr(not(debug_assertions), inline(never))]
        fn create_f64(key: PlanKey) -> Box<dyn Any> {
            $create::<f64>(key)
        }
        const {
            if size_of::<$float>() == size_of::<f32>() {
                create_f32
            } else {
                create_f64
            }
        }
    }};
}

/// Always succeeds, because rustfft supports every `Float` type and length.
#[expect(
    clippy::extra_unused_type_parameters,
    reason = "the other backend needs it"
)]
pub(super) const fn check_supported<T: Float>(_len: usize) -> Result<(), Error> {
    Ok(())
}

pub(super) fn make_complex_transform<T: Float>(
    len: usize,
    is_inverse: bool,
) -> impl Fn(&mut [Complex<T>]) -> Result<(), Error> {
    let planner = Planner {
        estimate_size: PlanSize::estimate::<T>,
        create_plan: select_precision!(T, plan_complex),
    };
    let key = PlanKey { len, is_inverse };
    move |rows| with_plan(key, planner, |plan: &mut InPlace<T>| plan(rows))
}

pub(super) fn make_real_transform<T: Float>(
    len: usize,
) -> impl Fn(&[T], &mut [Complex<T>]) -> Result<(), Error> {
    transform_out_of_place::<T, _, _>(len, false, select_precision!(T, plan_real))
}

pub(super) fn make_real_inverse_transform<T: Float>(
    len: usize,
) -> impl Fn(&[Complex<T>], &mut [T]) -> Result<(), Error> {
    transform_out_of_place::<T, _, _>(len, true, select_precision!(T, plan_real_inverse))
}

fn transform_out_of_place<T, From: 'static, To: 'static>(
    len: usize,
    is_inverse: bool,
    create_plan: fn(PlanKey) -> Box<dyn Any>,
) -> impl Fn(&[From], &mut [To]) -> Result<(), Error> {
    let planner = Planner {
        // realfft computes an even length with a complex transform of half that length.
        estimate_size: |len| PlanSize::estimate::<T>(if len % 2 == 0 { len / 2 } else { len }),
        create_plan,
    };
    let key = PlanKey { len, is_inverse };
    move |input, output| {
        with_plan(key, planner, |plan: &mut OutOfPlace<From, To>| {
            plan(input, output)
        })
    }
}

fn plan_complex<T: Float + FftNum>(PlanKey { len, is_inverse }: PlanKey) -> Box<dyn Any> {
    let direction = if is_inverse {
        FftDirection::Inverse
    } else {
        FftDirection::Forward
    };
    let fft = FftPlanner::<T>::new().plan_fft(len, direction);
    let mut scratch = vec![Complex::default(); fft.get_inplace_scratch_len()];
    let scale = T::cast_from(len).recip();
    let plan: InPlace<T> = Box::new(move |rows| {
        for batch in rows.chunks_mut(BATCH_LEN.next_multiple_of(len)) {
            fft.process_with_scratch(batch, &mut scratch);
            if is_inverse {
                batch.iter_mut().for_each(|value| *value *= scale);
            }
        }
    });
    Box::new(plan)
}

fn plan_real<T: Float + FftNum>(PlanKey { len, .. }: PlanKey) -> Box<dyn Any> {
    let fft = RealFftPlanner::<T>::new().plan_fft_forward(len);
    let (mut copy, mut scratch) = (fft.make_input_vec(), fft.make_scratch_vec());
    let plan: OutOfPlace<T, Complex<T>> = Box::new(move |input, output| {
        for (samples, bins) in input
            .chunks_exact(len)
            .zip(output.chunks_exact_mut(len / 2 + 1))
        {
            copy.copy_from_slice(samples);
            fft.process_with_scratch(&mut copy, bins, &mut scratch)
                .expect("the buffers have the plan's lengths");
        }
    });
    Box::new(plan)
}

fn plan_real_inverse<T: Float + FftNum>(PlanKey { len, .. }: PlanKey) -> Box<dyn Any> {
    let fft = RealFftPlanner::<T>::new().plan_fft_inverse(len);
    let (mut copy, mut scratch) = (fft.make_input_vec(), fft.make_scratch_vec());
    let scale = T::cast_from(len).recip();
    let plan: OutOfPlace<Complex<T>, T> = Box::new(move |input, output| {
        for (bins, samples) in input
            .chunks_exact(len / 2 + 1)
            .zip(output.chunks_exact_mut(len))
        {
            copy.iter_mut()
                .zip(bins)
                .for_each(|(scaled_bin, bin)| *scaled_bin = bin * scale);
            // The DC and Nyquist bins of a real signal are real. NumPy ignores their imaginary parts, and
            // realfft rejects nonzero ones.
            copy[0].im = T::ZERO;
            if len % 2 == 0 {
                copy[len / 2].im = T::ZERO;
            }
            fft.process_with_scratch(&mut copy, samples, &mut scratch)
                .expect("the buffers have the plan's lengths");
        }
    });
    Box::new(plan)
}
