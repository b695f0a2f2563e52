//! Transforms of dense rows by microfft, which needs no allocator.
//!
//! microfft has one function per length. The selection is inlined, so a program with static extents links
//! only the functions that it uses.

use core::any::Any;

use microfft::{complex as complex_fft, real as real_fft};
use num_complex::{Complex, Complex32};

use crate::engine::scratch::with_scratch;
use crate::error::Arg::Number;
use crate::error::{Error, bail};
use crate::limits::UNKNOWN;
use crate::ops::Float;

const MAX_LEN: usize = 4096;

/// Each kernel transforms one row. A `RealKernel` may overwrite its input samples.
type ComplexKernel<T> = fn(&mut [Complex<T>]);
type RealKernel<T> = fn(&mut [T], &mut [Complex<T>]);

/// Checks that microfft supports `T` and `len`, which may be `UNKNOWN`.
pub(super) const fn check_supported<T: Float>(len: usize) -> Result<(), Error> {
    if size_of::<T>() != size_of::<f32>() {
        bail!(
            Unsupported,
            "the feature `microfft` transforms only `f32`; `f64` needs the feature `fft`"
        );
    }
    if len != UNKNOWN && (!len.is_power_of_two() || len < 2 || len > MAX_LEN) {
        bail!(
            Unsupported,
            "the feature `microfft` transforms only powers of two from 2 to {}; a length of {} needs the feature `fft`",
            Number(MAX_LEN),
            Number(len)
        );
    }
    Ok(())
}

/// The kernels for a type and a length that [`check_supported`] accepts.
#[inline(always)]
fn select_kernels<T: Float>(len: usize) -> (ComplexKernel<T>, RealKernel<T>) {
    macro_rules! match_length {
        ($($len:literal $complex:ident $real:ident,)+) => {
            match len {
                $($len => (
                    |row| _ = complex_fft::$complex(as_array_mut(row)),
                    |samples, bins| unpack_spectrum(real_fft::$real(as_array_mut(samples)), bins),
                ),)+
                _ => unreachable!("`check_supported` accepted `len`"),
            }
        };
    }
    let kernels: (ComplexKernel<f32>, RealKernel<f32>) = match_length! {
        2 cfft_2 rfft_2, 4 cfft_4 rfft_4, 8 cfft_8 rfft_8, 16 cfft_16 rfft_16,
        32 cfft_32 rfft_32, 64 cfft_64 rfft_64, 128 cfft_128 rfft_128, 256 cfft_256 rfft_256,
        512 cfft_512 rfft_512, 1024 cfft_1024 rfft_1024, 2048 cfft_2048 rfft_2048,
        4096 cfft_4096 rfft_4096,
    };
    *(&kernels as &dyn Any)
        .downcast_ref()
        .expect("`check_supported` accepts only `f32`")
}

fn as_array_mut<X, const LEN: usize>(row: &mut [X]) -> &mut [X; LEN] {
    row.try_into().expect("the row has the kernel's length")
}

/// microfft packs the Nyquist bin, which is real, into the imaginary part of `packed[0]`.
fn unpack_spectrum(packed: &[Complex32], bins: &mut [Complex32]) {
    bins[..packed.len()].copy_from_slice(packed);
    (bins[0], bins[packed.len()]) = (packed[0].re.into(), packed[0].im.into());
}

#[inline(always)]
pub(super) fn make_complex_transform<T: Float>(
    len: usize,
    is_inverse: bool,
) -> impl Fn(&mut [Complex<T>]) -> Result<(), Error> {
    let (kernel, _) = select_kernels::<T>(len);
    move |rows| {
        for row in rows.chunks_exact_mut(len) {
            kernel(row);
            if is_inverse {
                // The inverse is the forward transform with time reversed, and scaled.
                let scale = T::cast_from(len).recip();
                row[1..].reverse();
                row.iter_mut().for_each(|value| *value *= scale);
            }
        }
        Ok(())
    }
}

#[inline(always)]
pub(super) fn make_real_transform<T: Float>(
    len: usize,
) -> impl Fn(&[T], &mut [Complex<T>]) -> Result<(), Error> {
    let (_, kernel) = select_kernels::<T>(len);
    move |input, output| {
        with_scratch::<(), T, ()>(len, &T::ZERO, &mut |copy| {
            for (samples, bins) in input
                .chunks_exact(len)
                .zip(output.chunks_exact_mut(len / 2 + 1))
            {
                copy.copy_from_slice(samples);
                kernel(copy, bins);
            }
            Ok(())
        })
    }
}

/// microfft has no real inverse, so this restores the negative frequencies for the complex one.
#[inline(always)]
pub(super) fn make_real_inverse_transform<T: Float>(
    len: usize,
) -> impl Fn(&[Complex<T>], &mut [T]) -> Result<(), Error> {
    let inverse = make_complex_transform::<T>(len, true);
    move |input, output| {
        with_scratch::<(), Complex<T>, ()>(len, &Complex::default(), &mut |spectrum| {
            for (bins, samples) in input
                .chunks_exact(len / 2 + 1)
                .zip(output.chunks_exact_mut(len))
            {
                for (index, value) in spectrum.iter_mut().enumerate() {
                    *value = bins
                        .get(index)
                        .copied()
                        .unwrap_or_else(|| bins[len - index].conj());
                }
                inverse(spectrum);
                samples
                    .iter_mut()
                    .zip(&*spectrum)
                    .for_each(|(sample, value)| *sample = value.re);
            }
            Ok(())
        })
    }
}
