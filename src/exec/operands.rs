//! The operands of `zip`, its parallel forms and `zip_flat`. Only this file handles each tuple length.

use crate::engine::map::tuning::LONG_FLAT_RUN;
use crate::engine::nest::{MappedDomain, RuntimeDomain, make_domain};
use crate::engine::{self, Domain, Kernel, Pointer, Pointers};
use crate::error::Error;
use crate::layout::geometry::index_to_offset;
use crate::layout::{Mapping, Runs};
use crate::marker::{Auto, Flag, MemoryOrder, Placement};
use crate::sealed::Sealed;
use crate::shape::Shape;
use crate::shape::checks::{check_assignable, count};
use crate::storage::{IntoReference, PlacementOf, TensorArg};
use crate::target::BARE_METAL;

/// Checks that `source` broadcasts to `destination`. Static shapes are checked at compile time.
#[inline(always)]
pub(super) fn check_shape_assignable<To: Shape, From: Shape>(
    destination: &To,
    source: &From,
) -> Result<(), Error> {
    if const {
        !To::Runtime::SET && !From::Runtime::SET && check_assignable(To::KNOWN, From::KNOWN).is_ok()
    } {
        return Ok(());
    }
    destination
        .with_dims(|destination| source.with_dims(|source| check_assignable(destination, source)))
}

/// Checks that `operand` broadcasts to `shape`. A mutable operand must not repeat any element.
#[inline(always)]
fn check_operand<A: TensorArg, S: Shape>(operand: &A, shape: &S) -> Result<(), Error> {
    let operand_shape = get_mapping(operand).shape();
    if const { A::Pointer::WRITES } {
        check_shape_assignable(operand_shape, shape)?;
    }
    check_shape_assignable(shape, operand_shape)
}

// The impls below expand each line 78 times. Factoring out these functions noticeably reduces build time.
#[inline(always)]
fn get_mapping<A: TensorArg>(operand: &A) -> &Mapping<A::Shape, A::Layout> {
    operand.tensor().mapping()
}

#[inline(always)]
fn visit_dims(operand: &impl TensorArg, visit: &mut impl FnMut(&[usize])) {
    get_mapping(operand).shape().with_dims(visit);
}

const fn get_static_dims<S: Shape>() -> Option<&'static [usize]> {
    if S::Runtime::SET {
        None
    } else {
        Some(S::KNOWN)
    }
}

/// Calls `body` with `len` evenly spaced elements of each operand. `strides` is `None` if they are all dense,
/// and `S` is the shape of the first operand.
///
/// # Safety
/// As for [`engine::for_each`], with those elements.
#[inline(always)]
unsafe fn visit_run<const N: usize, S: Shape, P: Pointers<N>>(
    first: P,
    len: usize,
    strides: Option<[isize; N]>,
    body: &mut impl FnMut(P),
) {
    if let Some(strides) = strides {
        (0..len).fold(first, |pointers, _| {
            body(pointers);
            pointers.offset_by(strides)
        });
    } else if const { may_have_long_runs::<S>() } && len >= LONG_FLAT_RUN {
        let domain = RuntimeDomain {
            extents: &[len],
            strides: [&[1][..]; N],
        };
        // SAFETY: each operand has `len` dense elements starting at `first`.
        unsafe { engine::for_each_in_order(&domain, first, body) };
    } else {
        // SAFETY: `position` is below `len`, so each pointer stays within its operand.
        (0..len).for_each(|position| body(unsafe { first.add(position, position) }));
    }
}

const fn may_have_long_runs<S: Shape>() -> bool {
    !BARE_METAL && (S::Runtime::SET || count(S::KNOWN) >= LONG_FLAT_RUN)
}

/// A pointer, or a tuple of pointers, whose elements another thread may use.
#[cfg(feature = "rayon")]
pub trait SendPointer {}
#[cfg(feature = "rayon")]
impl<T: Sync> SendPointer for *const T {}
#[cfg(feature = "rayon")]
impl<T: Send> SendPointer for *mut T {}

/// A way to run a loop, serially or on threads, whose body takes `Args` at each index. It is a trait and not a
/// closure, because it is generic over the operand count.
pub trait Traversal<Args> {
    /// Runs the loop. `make_args` converts the engine's pointers at one index.
    ///
    /// # Safety
    /// As for [`engine::for_each`], and any precondition that the implementing type states.
    unsafe fn run<const N: usize, P: Pointers<N>>(
        self,
        domain: &impl Domain<N>,
        origins: P,
        make_args: impl Fn(P) -> Args + Copy + Sync,
    );
}

/// A tuple of 1 to 12 [`TensorArg`]s.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a tuple of 1 to 12 tensors",
    label = "write `(&mut a, &b)`, or `(&a,)` for one"
)]
pub trait OperandList: Sealed {
    type Pointers: for<'e> IntoReference<'e>;
    /// `OnHeap` if that is any operand's placement.
    type Placement: Placement;
    /// Always `Self`. A bound on this type reports no second error for a type that is not an `OperandList`.
    type Tuple;

    /// The extents of each operand whose shape is static.
    const STATIC_DIMS: &'static [Option<&'static [usize]>];

    fn as_tuple(&self) -> &Self::Tuple;
    /// Calls `visit` with the extents of the first operand.
    fn with_first_dims<Output>(&self, visit: impl FnOnce(&[usize]) -> Output) -> Output;
    /// Calls `visit` with the extents of each operand in turn.
    fn for_each_dims(&self, visit: impl FnMut(&[usize]));
    /// Checks that each operand broadcasts to `shape`, and that no mutable operand repeats an element.
    fn check<S: Shape>(&self, shape: &S) -> Result<(), Error>;
    fn kernel<S: Shape>(&self, shape: &S) -> Kernel;

    /// Returns a function that maps an index of `shape` to the operands' element pointers.
    fn make_indexer<S: Shape>(&mut self, shape: &S) -> impl Fn(&[usize]) -> Self::Pointers;

    /// Runs `traversal` over the operands, broadcast to `shape`.
    ///
    /// # Safety
    /// `check` has succeeded for `shape`, and the preconditions of the type of `traversal` hold.
    unsafe fn visit<S: Shape>(&mut self, shape: &S, traversal: impl Traversal<Self::Pointers>);

    /// As `visit`, with `output` as the engine's operand 0.
    ///
    /// # Safety
    /// As for `visit` with the shape of `mapping`. `output` is a buffer for `mapping` that overlaps no operand.
    unsafe fn visit_with_output<U, S: Shape, O: MemoryOrder>(
        &mut self,
        output: *mut U,
        mapping: &Mapping<S, O>,
        traversal: impl Traversal<(*mut U, Self::Pointers)>,
    );

    /// Calls `body` with the operands' elements, each operand in its own row-major order.
    ///
    /// # Safety
    /// Each operand has `len` elements.
    unsafe fn visit_flat(&mut self, len: usize, body: impl FnMut(Self::Pointers));
}

macro_rules! combined_placement {
    () => { Auto };
    ($first:ident $($rest:ident)*) => {
        <combined_placement!($($rest)*) as Placement>::Or<PlacementOf<$first>>
    };
}

macro_rules! impl_operand_lists {
    ($($count:literal: $($name:ident $position:tt $binding:ident),+;)+) => {$(
        impl<'e, $($name: IntoReference<'e>),+> IntoReference<'e> for ($($name,)+) {
            type Item = ($($name::Item,)+);
            #[inline(always)]
            unsafe fn into_reference(self) -> Self::Item {
                // SAFETY: the caller allows a reference for `'e` to the element behind each pointer.
                unsafe { ($(self.$position.into_reference(),)+) }
            }
        }

        #[diagnostic::do_not_recommend]
        impl<$($name: TensorArg),+> OperandList for ($($name,)+) {
            type Pointers = ($($name::Pointer,)+);
            type Placement = combined_placement!($($name)+);
            type Tuple = Self;

            const STATIC_DIMS: &'static [Option<&'static [usize]>] = &[$(get_static_dims::<$name::Shape>()),+];

            #[inline(always)]
            fn as_tuple(&self) -> &Self {
                self
            }

            #[inline(always)]
            fn check<S: Shape>(&self, shape: &S) -> Result<(), Error> {
                $(check_operand(&self.$position, shape)?;)+
                Ok(())
            }

            #[inline(always)]
            fn with_first_dims<Output>(&self, visit: impl FnOnce(&[usize]) -> Output) -> Output {
                get_mapping(&self.0).shape().with_dims(visit)
            }

            #[inline(always)]
            fn for_each_dims(&self, mut visit: impl FnMut(&[usize])) {
                $(visit_dims(&self.$position, &mut visit);)+
            }

            fn kernel<S: Shape>(&self, shape: &S) -> Kernel {
                let domain = make_domain(shape, ($(get_mapping(&self.$position),)+));
                engine::for_each_kernel::<$count, _, Self::Pointers>(&domain)
            }

            #[inline(always)]
            fn make_indexer<S: Shape>(&mut self, shape: &S) -> impl Fn(&[usize]) -> Self::Pointers {
                let domain = make_domain(shape, ($(get_mapping(&self.$position),)+));
                let origins = ($(self.$position.origin(),)+);
                move |index| origins.offset_by([$(index_to_offset::<S>(index, domain.strides()[$position])),+])
            }

            #[inline(always)]
            unsafe fn visit<S: Shape>(&mut self, shape: &S, traversal: impl Traversal<Self::Pointers>) {
                let mut domain = MappedDomain::empty();
                domain.fill(shape, ($(get_mapping(&self.$position),)+));
                // SAFETY: each operand broadcasts to `shape`. A mutable operand repeats no element, and is
                // borrowed exclusively.
                unsafe { traversal.run(&domain, ($(self.$position.origin(),)+), #[inline(always)] |pointers| pointers) }
            }

            #[inline(always)]
            unsafe fn visit_with_output<U, S: Shape, O: MemoryOrder>(
                &mut self,
                output: *mut U,
                mapping: &Mapping<S, O>,
                traversal: impl Traversal<(*mut U, Self::Pointers)>,
            ) {
                let mut domain = MappedDomain::empty();
                domain.fill(mapping.shape(), (mapping, $(get_mapping(&self.$position)),+));
                let origins = (output, $(self.$position.origin()),+);
                // SAFETY: the operands were checked against the shape, and the caller guarantees that
                // `output` is writable.
                unsafe { traversal.run(&domain, origins, #[inline(always)] |(output, $($binding),+)| (output, ($($binding,)+))) }
            }

            #[inline(always)]
            unsafe fn visit_flat(&mut self, mut len: usize, mut body: impl FnMut(Self::Pointers)) {
                $(let mut $binding = Runs::new(get_mapping(&self.$position));)+
                let origins = ($(self.$position.origin(),)+);
                let strides = [$($binding.step),+];
                let is_dense = $($binding.step == 1)&&+;
                while len > 0 {
                    let run_len = len$(.min($binding.remaining))+;
                    let first = origins.offset_by([$($binding.offset),+]);
                    // SAFETY: each operand has `run_len` elements starting at `first`, with its stride in
                    // `strides`. A mutable operand is borrowed exclusively.
                    unsafe { visit_run::<$count, A::Shape, _>(first, run_len, (!is_dense).then_some(strides), &mut body) };
                    $($binding.advance(run_len);)+
                    len -= run_len;
                }
            }
        }

        #[cfg(feature = "rayon")]
        #[diagnostic::do_not_recommend]
        impl<$($name: SendPointer),+> SendPointer for ($($name,)+) {}
    )+};
}
impl_operand_lists! {
    1: A 0 a;
    2: A 0 a, B 1 b;
    3: A 0 a, B 1 b, C 2 c;
    4: A 0 a, B 1 b, C 2 c, D 3 d;
    5: A 0 a, B 1 b, C 2 c, D 3 d, E 4 e;
    6: A 0 a, B 1 b, C 2 c, D 3 d, E 4 e, F 5 f;
    7: A 0 a, B 1 b, C 2 c, D 3 d, E 4 e, F 5 f, G 6 g;
    8: A 0 a, B 1 b, C 2 c, D 3 d, E 4 e, F 5 f, G 6 g, H 7 h;
    9: A 0 a, B 1 b, C 2 c, D 3 d, E 4 e, F 5 f, G 6 g, H 7 h, I 8 i;
    10: A 0 a, B 1 b, C 2 c, D 3 d, E 4 e, F 5 f, G 6 g, H 7 h, I 8 i, J 9 j;
    11: A 0 a, B 1 b, C 2 c, D 3 d, E 4 e, F 5 f, G 6 g, H 7 h, I 8 i, J 9 j, K 10 k;
    12: A 0 a, B 1 b, C 2 c, D 3 d, E 4 e, F 5 f, G 6 g, H 7 h, I 8 i, J 9 j, K 10 k, L 11 l;
}

// Shorter tuples are sealed as shapes.
impl<A, B, C, D, E, F, G, H, I> Sealed for (A, B, C, D, E, F, G, H, I) {}
impl<A, B, C, D, E, F, G, H, I, J> Sealed for (A, B, C, D, E, F, G, H, I, J) {}
impl<A, B, C, D, E, F, G, H, I, J, K> Sealed for (A, B, C, D, E, F, G, H, I, J, K) {}
impl<A, B, C, D, E, F, G, H, I, J, K, L> Sealed for (A, B, C, D, E, F, G, H, I, J, K, L) {}

/// One element of each operand of `G`.
pub(super) type Items<'e, G> = <<G as OperandList>::Pointers as IntoReference<'e>>::Item;
