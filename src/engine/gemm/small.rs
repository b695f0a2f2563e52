//! Kernels that are planned and specialized at compile time for one small shape.

use core::marker::PhantomData;

use super::geometry::{Geometry, KnownGeometry, Origins, Problem, element_offset};
use super::plan::ProductPlan;
use super::tuning::MAX_REGISTER_RHS_ROWS;
use super::{dot_product, naive, panels};
use crate::element::Primitive;
use crate::limits::UNKNOWN;
use crate::simd::{self, Baseline, GROUP, InstructionSet, Routine, Vector};

/// A product whose geometry is static, except possibly for the row count.
struct SmallProduct<K> {
    rows: usize,
    known: PhantomData<K>,
}

impl<K: KnownGeometry> SmallProduct<K> {
    #[inline(always)]
    fn new(rows: usize) -> Self {
        Self {
            rows,
            known: PhantomData,
        }
    }

    #[inline(always)]
    fn geometry(&self) -> Geometry {
        Geometry {
            rows: if const { K::GEOMETRY.rows == UNKNOWN } {
                self.rows
            } else {
                K::GEOMETRY.rows
            },
            ..K::GEOMETRY
        }
    }
}

/// A [`SmallProduct`] that is transposed if its plan for the vector type `V` requires it.
struct PlannedProduct<K, V>(SmallProduct<K>, PhantomData<V>);

impl<K: KnownGeometry, V: Vector> PlannedProduct<K, V> {
    const PLAN: ProductPlan = if rhs_fits_registers(&K::GEOMETRY, V::LANES) {
        ProductPlan {
            is_transposed: false,
            uses_dot_products: false,
        }
    } else if K::GEOMETRY.out[1] != 1
        && K::GEOMETRY.columns > 1
        && rhs_fits_registers(&K::GEOMETRY.transpose(), V::LANES)
    {
        ProductPlan {
            is_transposed: true,
            uses_dot_products: false,
        }
    } else {
        ProductPlan::new::<V>(&K::GEOMETRY)
    };

    /// Whether to keep the right operand in registers of `width` elements.
    const fn keeps_rhs_in_registers(width: usize) -> bool {
        !Self::PLAN.uses_dot_products && rhs_fits_registers(&Self::KNOWN, width)
    }
}

impl<K: KnownGeometry, V: Vector> Problem for PlannedProduct<K, V> {
    const KNOWN: Geometry = if Self::PLAN.is_transposed {
        K::GEOMETRY.transpose()
    } else {
        K::GEOMETRY
    };

    #[inline(always)]
    fn geometry(self) -> Geometry {
        let geometry = self.0.geometry();
        if const { Self::PLAN.is_transposed } {
            geometry.transpose()
        } else {
            geometry
        }
    }
}

/// Runs the shape-specialized kernel inline, with the baseline instruction set.
///
/// # Safety
/// The arguments describe a valid product, with no extent of 0, and `geometry` agrees with `K`.
#[inline(always)]
pub(super) unsafe fn multiply_inline<T: Primitive, K: KnownGeometry>(
    geometry: &Geometry,
    origins: Origins<T>,
) {
    // SAFETY: the product is valid, and the baseline needs no detection.
    unsafe {
        multiply_simd::<K, T::RegisterOf<Baseline>>(SmallProduct::new(geometry.rows), origins)
    }
}

/// Calls the shape-specialized kernel, with the best supported instruction set.
///
/// # Safety
/// As for [`multiply_inline`].
#[inline(always)]
pub(super) unsafe fn multiply<T: Primitive, K: KnownGeometry>(
    geometry: &Geometry,
    origins: Origins<T>,
) {
    /// The pointers are separate arguments so that they are passed in registers. Dispatch is inside a single
    /// call so that the compiler can write the output directly to the caller's result.
    #[inline(never)]
    unsafe fn dispatch_outlined<T: Primitive, K: KnownGeometry>(
        product: SmallProduct<K>,
        left: *const T,
        right: *const T,
        out: *mut T,
    ) {
        // SAFETY: the product is valid, with no extent of 0.
        unsafe { simd::dispatch((product, out), (left, right)) }
    }
    // SAFETY: `dispatch_outlined` has the same preconditions as this function.
    unsafe {
        dispatch_outlined(
            SmallProduct::<K>::new(geometry.rows),
            origins.left,
            origins.right,
            origins.out,
        )
    }
}

/// The routine is the product and its output pointer, and the input is the operand pointers. It requires a
/// valid product with no extent of 0.
impl<K: KnownGeometry, T: Primitive> Routine<(*const T, *const T)> for (SmallProduct<K>, *mut T) {
    type Output = ();

    #[inline(always)]
    unsafe fn run<I: InstructionSet>(self, (left, right): (*const T, *const T)) {
        // An untuned instruction set is the best one on few CPUs, so it gets no shape-specialized kernel.
        let kernel: unsafe fn(SmallProduct<K>, Origins<T>) = const {
            if T::RegisterOf::<I>::IS_TUNED {
                multiply_simd::<K, T::RegisterOf<I>>
            } else {
                multiply_naive
            }
        };
        let (product, out) = self;
        // SAFETY: the product is valid, and `I` is supported.
        unsafe { kernel(product, Origins { left, right, out }) }
    }
}

/// # Safety
/// The arguments describe a valid product.
#[inline(always)]
unsafe fn multiply_naive<K: KnownGeometry, T: Primitive>(
    product: SmallProduct<K>,
    origins: Origins<T>,
) {
    // SAFETY: the caller guarantees that `product` and `origins` describe a valid product.
    unsafe { naive::multiply(&product.geometry(), origins) }
}

/// # Safety
/// The arguments describe a valid product, with no extent of 0. The CPU supports `V`.
#[inline(always)]
unsafe fn multiply_simd<K: KnownGeometry, V: Vector>(
    product: SmallProduct<K>,
    origins: Origins<V::Element>,
) {
    let kernel: unsafe fn(PlannedProduct<K, V>, Origins<V::Element>) = const {
        if PlannedProduct::<K, V>::keeps_rhs_in_registers(V::Narrower::LANES) {
            multiply_rhs_in_registers::<V::Narrower, _>
        } else if PlannedProduct::<K, V>::keeps_rhs_in_registers(V::LANES) {
            multiply_rhs_in_registers::<V, _>
        } else if PlannedProduct::<K, V>::PLAN.uses_dot_products {
            dot_product::multiply::<V, _>
        } else {
            panels::multiply::<V, _>
        }
    };
    let origins = if const { PlannedProduct::<K, V>::PLAN.is_transposed } {
        origins.transpose()
    } else {
        origins
    };
    // SAFETY: the transpose of a valid product is valid, and `PLAN` has checked the strides that `kernel`
    // requires.
    unsafe { kernel(PlannedProduct(product, PhantomData), origins) }
}

/// Returns true if the right operand fits in registers of `width` elements, with one register per row.
pub(super) const fn rhs_fits_registers(known: &Geometry, width: usize) -> bool {
    known.inner <= MAX_REGISTER_RHS_ROWS
        && known.columns <= width
        && known.columns > 2
        && known.out[1] == 1
}

/// # Safety
/// The arguments describe a valid product. The CPU supports `V`, [`rhs_fits_registers`] holds for it, and the
/// inner extent is not 0.
#[inline(always)]
unsafe fn multiply_rhs_in_registers<V: Vector, P: Problem>(
    problem: P,
    origins: Origins<V::Element>,
) {
    let Geometry {
        rows,
        inner,
        columns,
        left,
        right,
        out,
    } = problem.geometry();
    // SAFETY: every load and store accesses only elements of its matrix.
    unsafe {
        let mut right_rows = [V::zero(); MAX_REGISTER_RHS_ROWS];
        let mut inner_index = 0;
        while right[0] == 1 && columns == V::LANES && inner - inner_index >= GROUP {
            let group = V::load_transposed(origins.right.add(inner_index), right[1]);
            right_rows
                .as_mut_ptr()
                .add(inner_index)
                .cast::<[V; GROUP]>()
                .write(group);
            inner_index += GROUP;
        }
        // In a dense matrix, a full vector extends into the next row, but not beyond it.
        let can_overlap_next_row =
            |strides: [isize; 2]| strides[0] == columns as isize && 2 * columns >= V::LANES;
        for inner_index in inner_index..inner {
            let source = origins.right.offset(element_offset(right, inner_index, 0));
            let can_load_vector = right[1] == 1
                && (columns == V::LANES || can_overlap_next_row(right) && inner_index + 1 < inner);
            *right_rows.get_unchecked_mut(inner_index) = if can_load_vector {
                V::load(source)
            } else {
                V::load_strided(source, right[1], columns)
            };
        }
        for row in 0..rows {
            let mut sum = V::zero();
            for inner_index in 0..inner {
                sum = V::splat(*origins.left.offset(element_offset(left, row, inner_index)))
                    .mul_add(*right_rows.get_unchecked(inner_index), sum);
            }
            let destination = origins.out.offset(element_offset(out, row, 0));
            if columns == V::LANES || can_overlap_next_row(out) && row + 1 < rows {
                sum.store(destination);
            } else {
                sum.store_first(destination, columns);
            }
        }
    }
}
