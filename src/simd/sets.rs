//! An architecture for which the library has no vector code.

pub(crate) use super::portable::{Portable as Baseline, Portable as Best};
