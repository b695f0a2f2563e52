//! Operations that read the values of an [`AnyTensor`]'s elements: conversion, comparison and printing.

use core::fmt;

use super::dispatch::with_number;
use super::dtype::DType;
use super::tensor::AnyTensor;
use crate::element::bits::Bits;
use crate::element::{Cast, cast};
use crate::error::Error;
use crate::storage::{ErasedVec, HeapBuffer};

impl AnyTensor {
    /// Returns a copy in the same order, with each element converted to `dtype` by [`Cast`].
    ///
    /// # Errors
    /// If the result is too large, or the allocation fails.
    #[inline]
    pub fn cast(&self, dtype: DType) -> Result<Self, Error> {
        let info = self.info().with_dtype(dtype)?;
        let elements = with_number!(self.dtype(), |From| cast_to_dtype(
            self.values::<From>(),
            dtype
        ))?;
        Ok(Self::from_parts(info, elements))
    }
}

#[inline(never)]
fn cast_to_dtype<T: Cast>(values: &[T], dtype: DType) -> Result<ErasedVec, Error> {
    with_number!(dtype, |To| cast_slice::<T, To>(values))
}

/// The source and the result are dense in the same order, so each pair of types instantiates one flat loop
/// instead of the engine.
fn cast_slice<T: Cast, U: Cast + Bits>(values: &[T]) -> Result<ErasedVec, Error> {
    let mut converted = HeapBuffer::<U>::try_with_capacity(values.len())?.0;
    converted.extend(values.iter().map(|&value| cast::<T, U>(value)));
    Ok(ErasedVec::new(converted))
}

impl PartialEq for AnyTensor {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        self.dtype() == other.dtype()
            && with_number!(self.dtype(), |Number| {
                self.view::<Number>() == other.view::<Number>()
            })
    }
}

/// Prints as a typed tensor does.
impl fmt::Display for AnyTensor {
    #[inline]
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        with_number!(self.dtype(), |Number| self.view::<Number>().fmt(formatter))
    }
}

impl fmt::Debug for AnyTensor {
    #[inline]
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, formatter)?;
        write!(formatter, ", {}", self.info())
    }
}
