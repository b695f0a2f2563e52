//! Safe entry points to the elementwise loops, for operands that have been checked against one shape.

use core::mem::needs_drop;

use super::operands::{Items, OperandList, Traversal, check_shape_assignable};
use crate::engine::nest::MappedDomain;
use crate::engine::{self, Domain, Kernel, Pointers};
use crate::error::{Error, or_panic, panic_with};
use crate::layout::{Mapping, for_each_index};
use crate::marker::{Layout, MemoryOrder, Order, Placement, RowMajor};
use crate::shape::checks::element_count;
use crate::shape::{PerAxis, Shape};
use crate::storage::{InitGuard, IntoReference, Owned, Storage, StorageMut, TensorArg, TensorBase};

/// Calls a closure with the operands' elements at each index, on the calling thread.
pub(super) struct ForEach<F>(pub(super) F);

impl<Args, F> Traversal<Args> for ForEach<F>
where
    Args: for<'e> IntoReference<'e>,
    F: for<'e> FnMut(<Args as IntoReference<'e>>::Item),
{
    #[inline(always)]
    unsafe fn run<const N: usize, P: Pointers<N>>(
        self,
        domain: &impl Domain<N>,
        origins: P,
        make_args: impl Fn(P) -> Args + Copy + Sync,
    ) {
        let mut body = self.0;
        // SAFETY: the caller meets the preconditions of the loop, and no reference outlives its call to `body`.
        unsafe {
            engine::for_each(domain, origins, move |pointers| {
                body(make_args(pointers).into_reference())
            })
        }
    }
}

/// Initializes operand 0, a dense buffer, with the results of a closure, on the calling thread. If the closure
/// panics, it drops the elements written so far.
struct Fill<F>(F);

impl<U, Args, F> Traversal<(*mut U, Args)> for Fill<F>
where
    Args: for<'e> IntoReference<'e>,
    F: for<'e> FnMut(<Args as IntoReference<'e>>::Item) -> U,
{
    #[inline(always)]
    unsafe fn run<const N: usize, P: Pointers<N>>(
        self,
        domain: &impl Domain<N>,
        origins: P,
        make_args: impl Fn(P) -> (*mut U, Args) + Copy + Sync,
    ) {
        // SAFETY: `fill` has the preconditions of this function.
        unsafe { fill(domain, origins, make_args, self.0) }.finish();
    }
}

/// Runs [`Fill`] with the closure `body`. Returns a guard for the new elements, which is empty unless `U` needs
/// drop.
///
/// # Safety
/// As for [`engine::for_each`]. Operand 0 is the uninitialized output, and is dense if `U` needs drop.
#[inline(always)]
pub(super) unsafe fn fill<const N: usize, P: Pointers<N>, U, Args: for<'e> IntoReference<'e>>(
    domain: &impl Domain<N>,
    first: P,
    make_args: impl Fn(P) -> (*mut U, Args),
    mut body: impl for<'e> FnMut(<Args as IntoReference<'e>>::Item) -> U,
) -> InitGuard<U> {
    let mut guard = InitGuard::new(make_args(first).0);
    // SAFETY: each output element is visited once, and in memory order whenever `guard` counts the elements. No
    // reference outlives its call to `body`.
    unsafe {
        if const { needs_drop::<U>() } {
            let guard = &mut guard;
            engine::for_each_in_order(domain, first, move |pointers| {
                guard.push(body(make_args(pointers).1.into_reference()))
            });
        } else {
            engine::for_each(domain, first, move |pointers| {
                let (output, args) = make_args(pointers);
                output.write(body(args.into_reference()))
            });
        }
    }
    guard
}

/// The operands of an elementwise loop, checked against `shape`.
// Invariant: `operands.check(&shape)` has passed, and the shape's element count does not overflow.
pub(crate) struct CheckedZip<G, S> {
    pub(super) operands: G,
    pub(super) shape: S,
}

impl<A: TensorArg> CheckedZip<(A,), A::Shape> {
    /// Iterates over `operand` with its own shape, which needs no check.
    #[inline(always)]
    pub(crate) fn single(operand: A) -> Self {
        Self {
            shape: *operand.tensor().mapping().shape(),
            operands: (operand,),
        }
    }
}

impl<G: OperandList, S: Shape> CheckedZip<G, S> {
    #[inline(always)]
    pub(crate) fn new(shape: S, operands: G) -> Result<Self, Error> {
        operands.check(&shape)?;
        element_count::<(), S>(&shape)?;
        Ok(Self { operands, shape })
    }

    /// Iterates over the dynamic-rank shape that `operands` broadcast to. If they do not broadcast, panics
    /// with the error from `diagnose`. Returning a `Result` instead would copy the extents.
    #[inline(always)]
    #[track_caller]
    pub(crate) fn with_dynamic_rank(
        operands: G,
        diagnose: impl FnOnce(G) -> Result<S, Error>,
    ) -> Self {
        let mut rank = 0;
        operands.for_each_dims(|operand_dims| rank = rank.max(operand_dims.len()));
        let shape = S::from_dims(PerAxis::zeroed(rank));
        let mut zip = Self { operands, shape };
        let dims = zip.shape.runtime_rank_dims();
        dims.fill(1);
        zip.operands.for_each_dims(
            #[inline(always)]
            |operand_dims| {
                for (extent, &operand_extent) in
                    dims.iter_mut().rev().zip(operand_dims.iter().rev())
                {
                    if *extent == 1 {
                        *extent = operand_extent;
                    }
                }
            },
        );
        let checked = zip
            .operands
            .check(&zip.shape)
            .and_then(|()| element_count::<(), S>(&zip.shape));
        if let Err(error) = checked {
            panic_with(&diagnose(zip.operands).err().unwrap_or(error));
        }
        zip
    }

    #[inline(always)]
    pub(crate) fn shape(&self) -> &S {
        &self.shape
    }

    pub(crate) fn kernel(&self) -> Kernel {
        self.operands.kernel(&self.shape)
    }

    #[inline(always)]
    pub(crate) fn for_each(mut self, body: impl for<'e> FnMut(Items<'e, G>)) {
        // SAFETY: the operands were checked against `self.shape`.
        unsafe { self.operands.visit(&self.shape, ForEach(body)) }
    }

    /// Calls `body` with each index and its elements, in row-major order.
    #[inline(always)]
    pub(crate) fn for_each_indexed(mut self, mut body: impl for<'e> FnMut(S::Dims, Items<'e, G>)) {
        let get_pointers = self.operands.make_indexer(&self.shape);
        for_each_index(&self.shape, Order::RowMajor, |index| {
            // SAFETY: the operands were checked against `self.shape`, and `index` is in bounds.
            body(*index, unsafe {
                get_pointers(index.as_ref()).into_reference()
            })
        });
    }

    #[inline(always)]
    pub(crate) fn map<U, O: MemoryOrder, P: Placement>(
        mut self,
        body: impl for<'e> FnMut(Items<'e, G>) -> U,
    ) -> Result<TensorBase<U, S, O, Owned<U, S, P>>, Error> {
        // SAFETY: the operands were checked against `self.shape`, and `Fill` initializes the entire new buffer.
        unsafe {
            TensorBase::build(self.shape, |start, mapping| {
                self.operands.visit_with_output(start, mapping, Fill(body))
            })
        }
    }

    /// As [`Self::map`], for a result that is too large to pass through a `Result` on the stack.
    #[inline]
    pub(crate) fn map_large<U, O: MemoryOrder, P: Placement>(
        mut self,
        body: impl for<'e> FnMut(Items<'e, G>) -> U,
    ) -> TensorBase<U, S, O, Owned<U, S, P>> {
        assert!(TensorBase::<U, S, O, Owned<U, S, P>>::LARGE);
        let mapping = or_panic(Mapping::<S, O>::dense::<U>(self.shape));
        // SAFETY: a large tensor is inline, the operands were checked against `self.shape`, and `Fill`
        // initializes every element.
        unsafe {
            TensorBase::build_large(|start| {
                self.operands.visit_with_output(start, &mapping, Fill(body))
            })
        }
    }

    /// Like [`Self::map`], but uses [`TensorBase::build_outlined`].
    #[inline(always)]
    pub(crate) fn map_outlined<U, O: MemoryOrder, P: Placement>(
        mut self,
        body: impl for<'e> FnMut(Items<'e, G>) -> U,
    ) -> Result<TensorBase<U, S, O, Owned<U, S, P>>, Error> {
        if const { !TensorBase::<U, S, O, Owned<U, S, P>>::IS_OUTLINED } {
            return self.map(body);
        }
        // SAFETY: the operands were checked against `self.shape`. Every element of the new buffer is visited
        // once.
        unsafe {
            TensorBase::build_outlined(
                self.shape,
                #[inline(always)]
                move |start, mapping| self.operands.visit_with_output(start, mapping, Fill(body)),
            )
        }
    }

    #[inline(always)]
    pub(crate) fn map_indexed<U, P: Placement>(
        mut self,
        mut body: impl for<'e> FnMut(S::Dims, Items<'e, G>) -> U,
    ) -> Result<TensorBase<U, S, RowMajor, Owned<U, S, P>>, Error> {
        let get_pointers = self.operands.make_indexer(&self.shape);
        TensorBase::from_indices(self.shape, |index| {
            // SAFETY: the operands were checked against `self.shape`, and `index` is in bounds.
            body(*index, unsafe {
                get_pointers(index.as_ref()).into_reference()
            })
        })
    }
}

impl<T, S: Shape, L: Layout, D: StorageMut<T>> TensorBase<T, S, L, D> {
    /// Broadcasts `source`, and calls `body` with each element of `self` and the corresponding source
    /// element.
    #[inline(always)]
    pub(crate) fn update_from<R: Shape, M: Layout>(
        &mut self,
        source: &TensorBase<T, R, M, impl Storage<T>>,
        mut body: impl FnMut(&mut T, &T),
    ) -> Result<(), Error> {
        check_shape_assignable(self.mapping().shape(), source.mapping().shape())?;
        let mut domain = MappedDomain::empty();
        domain.fill(self.mapping().shape(), (self.mapping(), source.mapping()));
        let origins = (self.as_mut_ptr(), source.as_ptr());
        // SAFETY: `source` broadcasts to `self`, which is borrowed exclusively. No reference outlives its
        // call to `body`.
        unsafe { engine::for_each(&domain, origins, move |(to, from)| body(&mut *to, &*from)) };
        Ok(())
    }
}
