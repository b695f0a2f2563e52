//! The instruction sets of x86-64.

mod avx2;
mod avx512;
mod sse2;

pub(crate) use avx512::Avx512 as Best;
pub(crate) use sse2::Sse2 as Baseline;
