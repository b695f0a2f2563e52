//! The kernels that all shapes of one element type share.

use super::blocked::{Epilogue, Kernels, Matrix, Product, RhsOperand};
use super::geometry::{Geometry, Origins};
use super::plan::ProductPlan;
use super::tuning::{
    MAX_UNPLANNED_VOLUME, MIN_BLOCKED_EXTENT, MIN_BLOCKED_VOLUME, MIN_WIDE_REGISTERS,
};
use super::{dot_product, naive, panels};
use crate::element::{Cast, Primitive};
use crate::simd::{self, InstructionSet, Routine};

/// A function that requires a valid product, and writes every element of its output.
pub(super) type Kernel<T> = unsafe fn(&Geometry, Origins<T>);

/// `f32` or `f64`.
pub(super) trait FloatElement: Primitive + Cast {
    /// The kernel for any shape. It never allocates.
    const SHARED_KERNEL: Kernel<Self>;
}

impl FloatElement for f32 {
    const SHARED_KERNEL: Kernel<Self> = multiply_f32;
}

impl FloatElement for f64 {
    const SHARED_KERNEL: Kernel<Self> = multiply::<Self>;
}

/// This function is not generic, so an optimized build compiles the most common kernel once with the library
/// instead of at each change to a user's crate. Other builds compile it in the crates that use it.
#[cfg_attr(any(debug_assertions, target_os = "none"), inline)]
#[cfg_attr(not(any(debug_assertions, target_os = "none")), inline(never))]
unsafe fn multiply_f32(geometry: &Geometry, origins: Origins<f32>) {
    // SAFETY: the product is valid.
    unsafe { multiply(geometry, origins) }
}

/// # Safety
/// The arguments describe a valid product.
#[inline(never)]
pub(super) unsafe fn multiply<T: Primitive>(geometry: &Geometry, origins: Origins<T>) {
    // SAFETY: the product is valid, and the naive kernel handles every product with an extent of 0.
    unsafe {
        if geometry.volume() <= MAX_UNPLANNED_VOLUME {
            return naive::multiply(geometry, origins);
        }
        let blocked_kernel = const {
            if T::IS_FLOAT_LANE {
                Some(multiply_blocked::<T> as Kernel<T>)
            } else {
                None
            }
        };
        if let Some(kernel) = blocked_kernel
            && should_use_blocked(geometry)
        {
            return kernel(geometry, origins);
        }
        let limiting_extent = geometry.inner.min(geometry.rows.max(geometry.columns));
        let max_bytes =
            (limiting_extent.saturating_mul(size_of::<T>()) / MIN_WIDE_REGISTERS).max(32);
        simd::dispatch_within(max_bytes, geometry, origins);
    }
}

/// Requires a valid product with no extent of 0.
impl<T: Primitive> Routine<Origins<T>> for &Geometry {
    type Output = ();
    const MAX_BYTES: usize = if T::IS_FLOAT_LANE { 64 } else { 32 };

    #[inline(always)]
    unsafe fn run<I: InstructionSet>(self, origins: Origins<T>) {
        let plan = ProductPlan::new::<T::RegisterOf<I>>(self);
        let (geometry, origins) = if plan.is_transposed {
            (self.transpose(), origins.transpose())
        } else {
            (*self, origins)
        };
        // SAFETY: the CPU supports `I`, the transpose of a valid product is valid, and `plan` has checked the
        // strides.
        unsafe {
            if plan.uses_dot_products {
                dot_product::multiply::<T::RegisterOf<I>, _>(&geometry, origins);
            } else {
                panels::multiply::<T::RegisterOf<I>, _>(&geometry, origins);
            }
        }
    }
}

fn should_use_blocked(geometry: &Geometry) -> bool {
    geometry.volume() >= MIN_BLOCKED_VOLUME
        && geometry.rows.min(geometry.columns) >= MIN_BLOCKED_EXTENT
}

/// # Safety
/// The arguments describe a valid product, and the inner extent is not 0.
unsafe fn multiply_blocked<T: Primitive>(geometry: &Geometry, origins: Origins<T>) {
    let kernels = Kernels::detect();
    let (geometry, origins) = if geometry.out[1] != 1 && geometry.out[0] == 1 {
        (geometry.transpose(), origins.transpose())
    } else {
        (*geometry, origins)
    };
    let product = Product {
        kernels,
        rows: 0..geometry.rows,
        inner: geometry.inner,
        columns: 0..geometry.columns,
        left: &Matrix {
            origin: origins.left,
            strides: geometry.left,
        },
        right: RhsOperand::Unpacked(&Matrix {
            origin: origins.right,
            strides: [geometry.right[1], geometry.right[0]],
        }),
        out: (origins.out, geometry.out),
        epilogue: Epilogue::NONE,
    };
    // SAFETY: `product` is the caller's valid product or its transpose.
    unsafe { product.run() }
}
