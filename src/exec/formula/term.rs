//! The nodes of a formula, each of which computes one element at a time.

use core::marker::PhantomData;

use super::tensors::{EqualsCount, Read, TensorList};
use crate::marker::Layout;
use crate::sealed::Sealed;
use crate::shape::Shape;
use crate::simd::math::{self, Elementary};
use crate::storage::Storage;

/// Bit flags that describe a term and determine how it is evaluated.
pub struct Kind;

impl Kind {
    pub const NONE: u8 = 0;
    /// The term calls a vector math function.
    pub const COMPUTE_BOUND: u8 = 1;
    /// Speculative evaluation is observable: the term calls a user closure, or computes with a converted
    /// speculative value.
    pub(super) const OBSERVABLE: u8 = 2;
    pub(super) const HAS_ANGLES: u8 = 4;
    pub(super) const READS_DESTINATION: u8 = 8;
    /// The term converts a value derived from an angle to an arbitrary type, whose arithmetic may panic.
    pub const CONVERTS: u8 = 16;

    /// Returns the flags of a function with `function_flags` applied to operands with `operand_flags`.
    const fn combine(operand_flags: u8, function_flags: u8) -> u8 {
        match (
            operand_flags & Self::CONVERTS,
            operand_flags & Self::HAS_ANGLES,
        ) {
            (0, 0) => operand_flags | (function_flags & !Self::CONVERTS),
            (0, _) => operand_flags | function_flags,
            _ => operand_flags | function_flags | Self::OBSERVABLE,
        }
    }
}

/// The state for evaluating a term at one index.
pub struct EvalContext {
    pub(super) destination: *const u8,
    /// The address of the next tensor's element, followed by those of the rest.
    pub(super) next: *const *mut u8,
    /// If true, angles use the fast range reduction, and an out-of-range angle only sets
    /// `speculation_failed`.
    pub(super) is_speculative: bool,
    pub(super) speculation_failed: bool,
}

/// A formula, or a part of one.
pub trait Term: Sealed + Sized {
    type Elem;
    /// The term's tensors from left to right, followed by `Rest`.
    type Tensors<Rest: TensorList>: TensorList;
    /// Flags of [`Kind`].
    const KIND: u8;

    fn tensors<Rest: TensorList>(&self, rest: Rest) -> Self::Tensors<Rest>;

    /// # Safety
    /// `context.next` lists an initialized element for each tensor. If the term reads the destination,
    /// `context.destination` is initialized too, and has a type that the term [`Updates`].
    unsafe fn evaluate(&mut self, context: &mut EvalContext) -> Self::Elem;
}

/// A term that has `N - 1` tensors. Used as a bound, it makes the compiler infer `N`.
pub trait HasOperandCount<const N: usize>: Term {}

impl<K: Term<Tensors<()>: TensorList<Count: EqualsCount<N>>>, const N: usize> HasOperandCount<N>
    for K
{
}

/// A term that reads the destination's elements as type `U`, or does not read them.
// No other crate can name this trait, so none can implement it for a `U` of its own.
pub trait Updates<U>: Term {}

impl<T: Clone, S: Shape, L: Layout, D: Storage<T>> Term for Read<'_, T, S, L, D> {
    type Elem = T;
    type Tensors<Rest: TensorList> = (Self, Rest);
    const KIND: u8 = Kind::NONE;

    #[inline(always)]
    fn tensors<Rest: TensorList>(&self, rest: Rest) -> (Self, Rest) {
        (*self, rest)
    }

    #[inline(always)]
    unsafe fn evaluate(&mut self, context: &mut EvalContext) -> T {
        // SAFETY: each preceding tensor has consumed its entry, so `context.next` is the entry of this
        // tensor.
        unsafe {
            let element = *context.next as *const T;
            context.next = context.next.add(1);
            (*element).clone()
        }
    }
}

/// A scalar.
#[derive(Clone)]
pub struct Constant<T>(pub(crate) T);

impl<T: Clone> Term for Constant<T> {
    type Elem = T;
    type Tensors<Rest: TensorList> = Rest;
    const KIND: u8 = Kind::NONE;

    #[inline(always)]
    fn tensors<Rest: TensorList>(&self, rest: Rest) -> Rest {
        rest
    }

    #[inline(always)]
    unsafe fn evaluate(&mut self, _: &mut EvalContext) -> T {
        self.0.clone()
    }
}

/// The destination element that the result will replace.
#[derive(Clone)]
pub struct Current<T>(pub(crate) PhantomData<T>);

impl<T: Clone> Term for Current<T> {
    type Elem = T;
    type Tensors<Rest: TensorList> = Rest;
    const KIND: u8 = Kind::READS_DESTINATION;

    #[inline(always)]
    fn tensors<Rest: TensorList>(&self, rest: Rest) -> Rest {
        rest
    }

    #[inline(always)]
    unsafe fn evaluate(&mut self, context: &mut EvalContext) -> T {
        // SAFETY: the destination is initialized, and this term updates only a `T`.
        unsafe { (*(context.destination as *const T)).clone() }
    }
}

/// A function applied to a term. `KIND` holds the flags that the function adds.
#[derive(Clone)]
pub struct Apply<A, F, const KIND: u8 = 0>(pub(crate) A, pub(crate) F);

impl<A: Term, U, F: Fn(A::Elem) -> U, const KIND: u8> Term for Apply<A, F, KIND> {
    type Elem = U;
    type Tensors<Rest: TensorList> = A::Tensors<Rest>;
    const KIND: u8 = Kind::combine(A::KIND, KIND);

    #[inline(always)]
    fn tensors<Rest: TensorList>(&self, rest: Rest) -> Self::Tensors<Rest> {
        self.0.tensors(rest)
    }

    #[inline(always)]
    unsafe fn evaluate(&mut self, context: &mut EvalContext) -> U {
        // SAFETY: `self.0` has the same tensors as `self`.
        (self.1)(unsafe { self.0.evaluate(context) })
    }
}

/// A user closure that is called with a reference to each element of a term.
#[derive(Clone)]
pub struct Map<A, F>(pub(crate) A, pub(crate) F);

impl<A: Term, U, F: FnMut(&A::Elem) -> U> Term for Map<A, F> {
    type Elem = U;
    type Tensors<Rest: TensorList> = A::Tensors<Rest>;
    const KIND: u8 = A::KIND | Kind::OBSERVABLE;

    #[inline(always)]
    fn tensors<Rest: TensorList>(&self, rest: Rest) -> Self::Tensors<Rest> {
        self.0.tensors(rest)
    }

    #[inline(always)]
    unsafe fn evaluate(&mut self, context: &mut EvalContext) -> U {
        // SAFETY: `self.0` has the same tensors as `self`.
        (self.1)(&unsafe { self.0.evaluate(context) })
    }
}

/// A function of two terms.
#[derive(Clone)]
pub struct Pair<A, B, F, const KIND: u8 = 0>(pub(crate) A, pub(crate) B, pub(crate) F);

impl<A: Term, B: Term, U, F, const KIND: u8> Term for Pair<A, B, F, KIND>
where
    F: Fn(A::Elem, B::Elem) -> U,
{
    type Elem = U;
    type Tensors<Rest: TensorList> = A::Tensors<B::Tensors<Rest>>;
    const KIND: u8 = Kind::combine(A::KIND | B::KIND, KIND);

    #[inline(always)]
    fn tensors<Rest: TensorList>(&self, rest: Rest) -> Self::Tensors<Rest> {
        self.0.tensors(self.1.tensors(rest))
    }

    #[inline(always)]
    unsafe fn evaluate(&mut self, context: &mut EvalContext) -> U {
        // SAFETY: the two operands are evaluated in the order of their tensors.
        unsafe { (self.2)(self.0.evaluate(context), self.1.evaluate(context)) }
    }
}

/// Selects between two terms by a mask. Both terms are evaluated, so there is no branch.
#[derive(Clone)]
pub struct Select<M, A, B>(pub(crate) M, pub(crate) A, pub(crate) B);

impl<M: Term<Elem = bool>, A: Term, B: Term<Elem = A::Elem>> Term for Select<M, A, B> {
    type Elem = A::Elem;
    type Tensors<Rest: TensorList> = M::Tensors<A::Tensors<B::Tensors<Rest>>>;
    const KIND: u8 = Kind::combine(M::KIND, Kind::CONVERTS) | A::KIND | B::KIND;

    #[inline(always)]
    fn tensors<Rest: TensorList>(&self, rest: Rest) -> Self::Tensors<Rest> {
        self.0.tensors(self.1.tensors(self.2.tensors(rest)))
    }

    #[inline(always)]
    unsafe fn evaluate(&mut self, context: &mut EvalContext) -> A::Elem {
        // SAFETY: the three operands are evaluated in the order of their tensors.
        let (condition, a, b) = unsafe {
            (
                self.0.evaluate(context),
                self.1.evaluate(context),
                self.2.evaluate(context),
            )
        };
        if condition { a } else { b }
    }
}

/// The cosine of a term if `COSINE` is set, and otherwise the sine.
#[derive(Clone)]
pub struct Sinusoid<A, const COSINE: bool>(pub(crate) A);

impl<A: Term<Elem: Elementary>, const COSINE: bool> Term for Sinusoid<A, COSINE> {
    type Elem = A::Elem;
    type Tensors<Rest: TensorList> = A::Tensors<Rest>;
    const KIND: u8 = A::KIND | Kind::COMPUTE_BOUND | Kind::HAS_ANGLES;

    #[inline(always)]
    fn tensors<Rest: TensorList>(&self, rest: Rest) -> Self::Tensors<Rest> {
        self.0.tensors(rest)
    }

    #[inline(always)]
    unsafe fn evaluate(&mut self, context: &mut EvalContext) -> A::Elem {
        // SAFETY: `self.0` has the same tensors as `self`.
        let angle = unsafe { self.0.evaluate(context) }.to_elementary_real();
        Elementary::from_elementary_real(if context.is_speculative {
            context.speculation_failed |= math::needs_full_range_reduction(angle);
            math::sin_or_cos_reduced_range::<_, COSINE>(angle)
        } else {
            math::sin_or_cos::<_, COSINE>(angle)
        })
    }
}

/// Seals each term, and implements `Updates<U>` for it if its operands do.
macro_rules! impl_updates {
    ($([$($generics:tt)*] $term:ty: $($inner:ident),*;)+) => {$(
        impl<$($generics)*> Sealed for $term {}
        impl<U, $($generics)*> Updates<U> for $term where Self: Term, $($inner: Updates<U>),* {}
    )+};
}
impl_updates! {
    [T, S: Shape, L: Layout, D] Read<'_, T, S, L, D>:;
    [T] Constant<T>:;
    [A, F, const KIND: u8] Apply<A, F, KIND>: A;
    [A, F] Map<A, F>: A;
    [A, B, F, const KIND: u8] Pair<A, B, F, KIND>: A, B;
    [M, A, B] Select<M, A, B>: M, A, B;
    [A, const COSINE: bool] Sinusoid<A, COSINE>: A;
}

impl<T> Sealed for Current<T> {}
impl<T: Clone> Updates<T> for Current<T> {}
