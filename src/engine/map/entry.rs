//! The entry points of elementwise loops.

use core::marker::PhantomData;

use super::body::Closure;
use super::inline::{Route, StaticNest};
use super::runtime::{self, VisitOrder};
use super::strategy::OperandTypes;
use crate::engine::kernel::{Kernel, Method};
use crate::engine::nest::{Domain, Pointers, RuntimeDomain};
use crate::simd::{Baseline, InstructionSet};

/// Calls `body` once for each index of `domain`, in any order.
///
/// For a POD `*const` operand, `body` may receive a pointer to a copy that is valid only during that call.
///
/// A closure that wraps another should be a `move` closure: a value behind two references is reloaded for
/// each element, and the loop is not vectorized.
///
/// # Safety
/// `first` points to each operand's element at index zero, and every index of `domain` is in bounds for that
/// operand. `*const` operands are initialized and are not written during the call. `*mut` operands may be
/// uninitialized; none overlaps itself or any other operand.
#[inline(always)]
pub(crate) unsafe fn for_each<const N: usize, D: Domain<N>, P: Pointers<N>, F: FnMut(P)>(
    domain: &D,
    first: P,
    body: F,
) {
    // SAFETY: every kernel that `select_kernel` returns has the preconditions of this function.
    unsafe { (const { select_kernel::<N, D, P, F, false>() })(domain, first, body) }
}

/// As [`for_each`], in increasing address order of operand 0, which is dense with positive strides.
///
/// # Safety
/// As for [`for_each`].
#[inline(always)]
pub(crate) unsafe fn for_each_in_order<
    const N: usize,
    D: Domain<N>,
    P: Pointers<N>,
    F: FnMut(P),
>(
    domain: &D,
    first: P,
    body: F,
) {
    // SAFETY: every kernel that `select_kernel` returns has the preconditions of this function.
    unsafe { (const { select_kernel::<N, D, P, F, true>() })(domain, first, body) }
}

/// Returns the route of a loop over `D` whose body takes `P`. [`for_each`] runs it, and [`for_each_kernel`]
/// prints it.
const fn select_route<const N: usize, D: Domain<N>, P: Pointers<N>, const IN_ORDER: bool>() -> Route
{
    let plan = &StaticNest::<N, D, IN_ORDER>::PLAN;
    if P::IS_COMPUTE_BOUND && plan.should_dispatch_simd() {
        Route::Shared
    } else {
        plan.route
    }
}

const fn select_kernel<
    const N: usize,
    D: Domain<N>,
    P: Pointers<N>,
    F: FnMut(P),
    const IN_ORDER: bool,
>() -> unsafe fn(&D, P, F) {
    match select_route::<N, D, P, IN_ORDER>() {
        Route::Shared if StaticNest::<N, D, IN_ORDER>::PLAN.is_only_dense() => {
            run_shared::<N, D, P, F, IN_ORDER, true>
        }
        Route::Shared => run_shared::<N, D, P, F, IN_ORDER, false>,
        _ => run_inline::<N, D, P, F, IN_ORDER>,
    }
}

#[inline(always)]
fn run_inline<const N: usize, D: Domain<N>, P: Pointers<N>, F: FnMut(P), const IN_ORDER: bool>(
    domain: &D,
    first: P,
    mut body: F,
) {
    StaticNest::<N, D, IN_ORDER>::run(domain, first, &mut body);
}

/// # Safety
/// As for [`for_each`]. With `ONLY_DENSE`, the compile-time plan has long dense runs in operand 0's order.
#[inline(always)]
unsafe fn run_shared<
    const N: usize,
    D: Domain<N>,
    P: Pointers<N>,
    F: FnMut(P),
    const IN_ORDER: bool,
    const ONLY_DENSE: bool,
>(
    domain: &D,
    first: P,
    body: F,
) {
    let order = const {
        match (IN_ORDER, ONLY_DENSE) {
            (true, _) => VisitOrder::InOrder,
            (_, true) => VisitOrder::PreferOperand(0),
            _ => VisitOrder::PreferOperand(select_primary_operand(P::WRITTEN)),
        }
    };
    // SAFETY: the runtime domain has the extents and strides of `domain`.
    unsafe {
        run_type_erased::<N, P, ONLY_DENSE>(&RuntimeDomain::from_domain(domain), first, order, body)
    }
}

/// Returns the kernel that [`for_each`] runs for `domain`.
pub(crate) fn for_each_kernel<const N: usize, D: Domain<N>, P: Pointers<N>>(domain: &D) -> Kernel {
    let method = match const { select_route::<N, D, P, false>() } {
        Route::Shared => {
            let types = get_operand_types::<N, P>();
            return runtime::describe_kernel(
                &RuntimeDomain::from_domain(domain),
                &types,
                select_primary_operand(P::WRITTEN),
            );
        }
        Route::Empty => Method::Empty,
        Route::Unrolled => Method::Unrolled,
        Route::Planned | Route::Declared | Route::Reversed => Method::Nest,
        Route::Compact => Method::Strides,
    };
    Kernel::new(method, Baseline::NAME)
}

#[inline(always)]
fn get_operand_types<const N: usize, P: Pointers<N>>() -> OperandTypes<N> {
    OperandTypes {
        sizes: P::SIZES,
        stageable: P::stageable(),
        zero_stride: P::ZERO_STRIDE,
    }
}

/// Returns the operand that determines the loop order: the first `written` one, since it cannot be staged.
const fn select_primary_operand<const N: usize>(written: [bool; N]) -> usize {
    let mut operand = 0;
    while operand < N && !written[operand] {
        operand += 1;
    }
    operand % N
}

/// # Safety
/// As for [`for_each`].
#[inline]
unsafe fn run_type_erased<const N: usize, P: Pointers<N>, const ONLY_DENSE: bool>(
    domain: &RuntimeDomain<'_, N>,
    first: P,
    order: VisitOrder,
    body: impl FnMut(P),
) {
    let mut body = Closure::<_, _, ONLY_DENSE>(body, PhantomData);
    // SAFETY: `domain` is in bounds for the operands, whose types are those of `P`.
    unsafe {
        runtime::for_each(
            domain,
            first.addresses(),
            &get_operand_types::<N, P>(),
            order,
            &mut body,
        )
    }
}
