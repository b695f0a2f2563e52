//! Selects a kernel at compile time from the static geometry.

use super::geometry::{Geometry, KnownGeometry};
use super::runtime::{FloatElement, Kernel};
use super::tuning::{MAX_SMALL_ELEMENTS, MAX_UNROLLED_VOLUME, MIN_DISPATCH_VECTORS};
use super::{naive, small};
use crate::element::Primitive;
use crate::limits::UNKNOWN;
use crate::simd::SEGMENT;
use crate::target::BARE_METAL;

#[derive(Clone, Copy)]
pub(super) enum KernelKind {
    Naive,
    Unrolled,
    /// A shape-specialized kernel that is inlined into the caller and uses the baseline instruction set.
    SmallInline,
    Small,
    Shared,
}

/// Returns true if the inline kernel applies with vectors of `width` lanes. Rows that end inside a vector are
/// excluded: their overlapping stores stall the next load of the result, which costs more than the product.
const fn should_inline(known: &Geometry, width: usize) -> bool {
    small::rhs_fits_registers(known, width) && known.columns.is_multiple_of(width)
}

pub(super) const fn select_kernel_kind<T: Primitive>(known: &Geometry) -> KernelKind {
    let single_row = Geometry { rows: 1, ..*known };
    let max_len = if known.rows == UNKNOWN {
        single_row.max_matrix_len()
    } else {
        known.max_matrix_len()
    };
    let is_small_static =
        T::IS_FLOAT_LANE && known.has_known_strides() && max_len <= MAX_SMALL_ELEMENTS;
    let is_unrollable = known.volume() <= MAX_UNROLLED_VOLUME;
    let width = SEGMENT / size_of::<T>();
    if BARE_METAL || known.volume() == 0 {
        KernelKind::Naive
    } else if is_small_static
        && is_unrollable
        && (should_inline(known, width)
            || known.out[1] != 1 && should_inline(&known.transpose(), width))
    {
        KernelKind::SmallInline
    } else if is_unrollable && !(is_small_static && known.volume() >= MIN_DISPATCH_VECTORS * width)
    {
        KernelKind::Unrolled
    } else if is_small_static {
        KernelKind::Small
    } else {
        KernelKind::Shared
    }
}

/// Returns the kernel for `F` and the static geometry `K`. It is not used on bare metal.
pub(super) const fn select_float_kernel<F: FloatElement, K: KnownGeometry>() -> Kernel<F> {
    match select_kernel_kind::<F>(&K::GEOMETRY) {
        KernelKind::Naive => naive::multiply,
        KernelKind::Unrolled => naive::multiply_unrolled,
        KernelKind::SmallInline => small::multiply_inline::<F, K>,
        KernelKind::Small => small::multiply::<F, K>,
        KernelKind::Shared => F::SHARED_KERNEL,
    }
}
