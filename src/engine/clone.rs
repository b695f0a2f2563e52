//! Copies of typed elements. POD elements are copied as bytes by the `copy` kernels, and other elements are
//! cloned in a `map` loop.

use core::mem::needs_drop;
use core::ptr;

use super::copy;
use super::kernel::{Kernel, Method};
use super::map::inline::StaticNest;
use super::map::{for_each, for_each_kernel};
use super::nest::plan::{self, Plan};
use super::nest::{Domain, Loop, Positions, RuntimeDomain};
use crate::element::pod::is_pod;
use crate::rank_bound::RankBound;
use crate::simd::{Baseline, InstructionSet};

/// Clones each element of `src` (operand 1) into `dst` (operand 0).
///
/// # Safety
/// As for [`for_each`]. `dst` is initialized, unless `T` needs no drop.
#[inline(always)]
pub(crate) unsafe fn assign<T: Clone, D: Domain<2>>(domain: &D, dst: *mut T, src: *const T) {
    let generic_kernel: AssignFn<T, D> = const {
        if StaticNest::<2, D, false>::IS_SHARED {
            assign_runtime
        } else {
            assign_elementwise
        }
    };
    let pod_kernel: Option<AssignFn<T, D>> = const {
        match select_pod_route::<T, D>() {
            Some(PodRoute::Tiles) => Some(assign_tiles),
            Some(PodRoute::Runs) => Some(assign_runs),
            Some(PodRoute::Shared) => Some(assign_bytes),
            None => None,
        }
    };
    // SAFETY: each kernel has the preconditions of this function, and `pod_kernel` runs only if `T` is POD.
    unsafe {
        match pod_kernel {
            Some(pod_kernel) if is_pod::<T>() => pod_kernel(domain, dst, src),
            _ => generic_kernel(domain, dst, src),
        }
    }
}

/// An implementation of [`assign`], with the same preconditions.
type AssignFn<T, D> = unsafe fn(&D, *mut T, *const T);

/// How POD elements are copied as bytes. [`assign`] runs it, and [`assign_kernel`] prints it.
enum PodRoute {
    /// An inline transposition in register tiles.
    Tiles,
    /// An inline nest with one `memcpy` per run.
    Runs,
    /// The kernels of `copy`, which all shapes share.
    Shared,
}

/// Returns the route for POD elements, or `None` if an inline element loop is faster.
const fn select_pod_route<T, D: Domain<2>>() -> Option<PodRoute> {
    let plan = &StaticNest::<2, D, false>::PLAN;
    if plan.get_transpose_loops(size_of::<T>()).is_some() {
        Some(PodRoute::Tiles)
    } else if plan.has_dense_runs() {
        Some(PodRoute::Runs)
    } else if StaticNest::<2, D, false>::IS_SHARED || plan.should_use_shared_kernels() {
        Some(PodRoute::Shared)
    } else {
        None
    }
}

#[inline(always)]
unsafe fn assign_tiles<T, D: Domain<2>>(_: &D, dst: *mut T, src: *const T) {
    if let Some(loops) =
        const { StaticNest::<2, D, false>::PLAN.get_transpose_loops(size_of::<T>()) }
    {
        // SAFETY: `T` is POD, and `get_transpose_loops` has checked its size and `loops`.
        unsafe { copy::transpose_inline(loops, dst, src) }
    }
}

#[inline(always)]
unsafe fn assign_runs<T, D: Domain<2>>(_: &D, dst: *mut T, src: *const T) {
    StaticNest::<2, D, false>::for_each_run((dst, src), |(dst, src), len| {
        // SAFETY: `T` is POD, and the run is dense in `dst` and `src`, which do not overlap.
        unsafe { dst.copy_from_nonoverlapping(src, len) }
    });
}

#[inline(always)]
unsafe fn assign_bytes<T, D: Domain<2>>(domain: &D, dst: *mut T, src: *const T) {
    // SAFETY: `T` is POD, so a byte copy is equivalent to a clone.
    unsafe {
        copy::copy_bytes(
            &RuntimeDomain::from_domain(domain),
            dst.cast(),
            src.cast(),
            size_of::<T>(),
        )
    }
}

#[inline(always)]
unsafe fn assign_elementwise<T: Clone, D: Domain<2>>(domain: &D, dst: *mut T, src: *const T) {
    // SAFETY: the nest passes pointers to the elements at each index.
    StaticNest::<2, D, false>::run(domain, (dst, src), &mut |(dst, src)| unsafe {
        clone_element(dst, src)
    });
}

#[inline(always)]
unsafe fn assign_runtime<T: Clone, D: Domain<2>>(domain: &D, dst: *mut T, src: *const T) {
    /// Not generic over the shape, so that all shapes share this function and its closure.
    #[inline]
    unsafe fn assign_shared<T: Clone>(domain: &RuntimeDomain<'_, 2>, dst: *mut T, src: *const T) {
        // SAFETY: `for_each` passes pointers to the elements at each index.
        unsafe { for_each(domain, (dst, src), |(dst, src)| clone_element(dst, src)) }
    }
    // SAFETY: the runtime domain has the extents and strides of `domain`.
    unsafe { assign_shared(&RuntimeDomain::from_domain(domain), dst, src) }
}

/// Returns the kernel that [`assign`] runs for `domain`.
pub(crate) fn assign_kernel<T, D: Domain<2>>(domain: &D) -> Kernel {
    match const { select_pod_route::<T, D>() }.filter(|_| is_pod::<T>()) {
        Some(PodRoute::Tiles) => Kernel::new(Method::Transposition, Baseline::NAME),
        Some(PodRoute::Runs) => Kernel::new(Method::Nest, Baseline::NAME),
        Some(PodRoute::Shared) => {
            copy::describe_kernel(&RuntimeDomain::from_domain(domain), size_of::<T>())
        }
        None => for_each_kernel::<2, D, (*mut T, *const T)>(domain),
    }
}

/// Clones `*src` into `*dst`.
///
/// # Safety
/// `src` is valid for reads and `dst` for writes. `*dst` is initialized, unless `T` needs no drop.
#[inline(always)]
pub(crate) unsafe fn clone_element<T: Clone>(dst: *mut T, src: *const T) {
    // SAFETY: `dst` is read only if `T` needs dropping, and is initialized then.
    unsafe {
        if const { needs_drop::<T>() } {
            (*dst).clone_from(&*src)
        } else {
            dst.write((*src).clone())
        }
    }
}

/// Copies `src` (operand 1) to `dst` (operand 0) within one buffer. As with `memmove`, they may overlap.
///
/// # Safety
/// Every index addresses an initialized element of each operand, and nothing else accesses those elements
/// during the call. The operands have equal strides, and each stride exceeds the span of the axes with
/// smaller strides.
pub(crate) unsafe fn copy_overlapping<T: Copy, D: Domain<2>>(
    domain: &D,
    dst: *mut T,
    src: *const T,
) {
    let mut scratch = D::MaxRank::scratch::<Loop<2>>();
    let Some(Plan { loops, mut origin }) =
        plan::plan(domain.extents(), domain.strides(), 0, scratch.as_mut())
    else {
        return;
    };
    let (run, outer) = match loops {
        [run, outer @ ..] if run.strides[0] == 1 => (run.extent, outer),
        _ => (1, loops),
    };
    // The plan visits increasing addresses. If `dst` is above `src`, reverse the loops, so that each element
    // is read before it is overwritten.
    if dst.addr() > src.addr() {
        outer
            .iter_mut()
            .for_each(|axis_loop| axis_loop.reverse(&mut origin));
    }
    for [dst_offset, src_offset] in Positions::new(outer, origin) {
        // SAFETY: each offset starts a run of elements, and `ptr::copy` allows one to overlap its source.
        unsafe {
            match run {
                1 => dst.offset(dst_offset).write(src.offset(src_offset).read()),
                _ => ptr::copy(src.offset(src_offset), dst.offset(dst_offset), run),
            }
        }
    }
}
