//! Fourier transforms. This module passes contiguous rows to a backend crate, which transforms them.

#[cfg_attr(feature = "fft", path = "rustfft.rs")]
#[cfg_attr(not(feature = "fft"), path = "microfft.rs")]
mod backend;
mod frequencies;
#[cfg(feature = "fft")]
mod plan_cache;
mod shapes;
mod transforms;

pub use shapes::{HasAxes, RfftAxis};
