//! A C library that exchanges arrays with NumPy through DLPack. `tests/interop/dlpack.py` calls it.
//!
//! Each function takes over the array that it is given, and passes the text of any error to `report`.
#![allow(unsafe_code)]

use std::error::Error;

use dlpark::ffi::DLManagedTensorVersioned;
use dlpark::versioned::Dlpack;
use rankwise::{Complex, DType, Element, prelude::*};

type Array = *mut DLManagedTensorVersioned;
type Report = extern "C" fn(text: *const u8, len: usize);

fn reporting<T>(report: Report, work: impl FnOnce() -> Result<T, Box<dyn Error>>) -> Option<T> {
    let text = work().map_err(|error| error.to_string());
    text.map_err(|text| report(text.as_ptr(), text.len())).ok()
}

/// Doubles a matrix of `f64` in the caller's own memory.
///
/// # Safety
/// `array` is a DLPack tensor, whose elements nothing else uses during the call.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn double_in_place(array: Array, report: Report) {
    reporting(report, || {
        // SAFETY: the caller gives the descriptor away.
        let mut managed = unsafe { Dlpack::from_raw(array)? };
        // SAFETY: nothing else uses the elements.
        let mut matrix =
            unsafe { StridedViewMut::<f64, shape![Dyn, Dyn]>::from_dlpack(&mut managed)? };
        matrix *= 2.0;
        Ok(())
    });
}

/// Returns a column-major copy of an array of any rank and element type, or null.
///
/// # Safety
/// `array` is a DLPack tensor, whose elements nothing writes during the call.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn to_column_major(array: Array, report: Report) -> Array {
    unsafe fn copy<T: Element + Send>(managed: &Dlpack) -> Result<Dlpack, rankwise::Error> {
        // SAFETY: nothing writes the elements.
        let view = unsafe { StridedView::<T, DynRank>::from_dlpack(managed)? };
        Ok(view.to_order(ColMajor).into())
    }
    let result = reporting(report, || {
        // SAFETY: the caller gives the descriptor away.
        let managed = unsafe { Dlpack::from_raw(array)? };
        let copy = match DType::try_from(managed.validate()?.dtype())? {
            DType::Bool => copy::<bool>,
            DType::U8 => copy::<u8>,
            DType::I32 => copy::<i32>,
            DType::I64 => copy::<i64>,
            DType::F16 => copy::<half::f16>,
            DType::F32 => copy::<f32>,
            DType::F64 => copy::<f64>,
            DType::ComplexF64 => copy::<Complex<f64>>,
            other => return Err(format!("this example leaves out {other}").into()),
        };
        // SAFETY: nothing writes the elements.
        Ok(unsafe { copy(&managed)? })
    });
    result.map_or(std::ptr::null_mut(), Dlpack::into_raw)
}
