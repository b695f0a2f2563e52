//! The safe entry point to the reduction engine: a tensor with axes that have been checked against it.

use core::marker::PhantomData;

use crate::element::Primitive;
use crate::engine::Domain;
use crate::engine::reduce::{self, Fallback, ReduceDomain, Reducer};
use crate::error::{Error, const_try};
use crate::layout::Mapping;
use crate::limits::{MAX_STATIC_RANK, UNKNOWN, UNKNOWN_STRIDE};
use crate::marker::{Flag, Layout, Order, Placement, RowMajor};
use crate::shape::checks::shape_from_dims;
use crate::shape::name::{check_same_names, return_on_name_mismatch};
use crate::shape::reduce::{AllAxes, AxisSet, Single, check_destination};
use crate::shape::{AxisArg, Dim, Dyn, PerAxis, ReduceAxes, Shape};
use crate::storage::{BuildResult, Storage, StorageMut, TensorBase, View};

/// Checks at compile time that shape `S` has the axes `A`, and with
/// `needs_elements` that none is empty.
pub(crate) const fn check_axes<S: Shape, A: ReduceAxes>(needs_elements: bool) -> Result<(), Error> {
    match AxisSet::resolve_static::<S, A>() {
        Some(Ok(axes)) if needs_elements => axes.check_not_empty(S::KNOWN),
        Some(Err(error)) => Err(error),
        _ => Ok(()),
    }
}

/// As [`check_axes`], and that the result may have the shape `R`.
pub(crate) const fn check_axes_into<S: Shape, A: ReduceAxes, R: Shape>(
    needs_elements: bool,
) -> Result<(), Error> {
    const_try!(check_axes::<S, A>(needs_elements));
    const_try!(check_names_into::<S, A, R>());
    let (Some(axes), Some(_), Some(_)) = (resolve_static_axes::<S, A>(), S::RANK, R::RANK) else {
        return Ok(());
    };
    let mut result_dims = [0; MAX_STATIC_RANK];
    let rank = axes.write_output_dims(S::KNOWN, A::KEEP_DIMS, &mut result_dims);
    check_destination::<true>(S::KNOWN, result_dims.split_at(rank).0, R::KNOWN)
}

const fn check_names_into<S: Shape, A: ReduceAxes, R: Shape>() -> Result<(), Error> {
    match resolve_static_axes::<S, A>() {
        Some(axes) => axes.check_names(S::NAMES, A::KEEP_DIMS, R::NAMES),
        None => Ok(()),
    }
}

/// Checks at compile time the arguments of a running sum along `A`, from shape `S` into shape `R`.
pub(crate) const fn check_scan<S: Shape, A: AxisArg, R: Shape>() -> Result<(), Error> {
    const_try!(check_axes::<S, Single<A>>(false));
    if S::RANK.is_none() || R::RANK.is_none() {
        return Ok(());
    }
    const_try!(check_same_names(S::NAMES, R::NAMES));
    check_destination::<true>(S::KNOWN, S::KNOWN, R::KNOWN)
}

pub(super) const fn resolve_static_axes<S: Shape, A: ReduceAxes>() -> Option<AxisSet> {
    match AxisSet::resolve_static::<S, A>() {
        Some(Ok(axes)) => Some(axes),
        _ => None,
    }
}

/// The input of a reduction: the elements of a tensor, or those of a formula.
///
/// Each `unsafe` method needs axes of the shape, and an output that is borrowed exclusively, whose
/// mapping has the extents that those axes leave.
pub trait Terms {
    type Elem;
    type Shape: Shape;

    fn joint_shape(&self) -> &Self::Shape;

    /// Writes every output. They are initialized if the reducer is centered.
    unsafe fn reduce<X: Reducer<Input = Self::Elem>, A: ReduceAxes, R: Shape, M: Layout>(
        &self,
        axes: AxisSet,
        reducer: X,
        output: *mut X::Output,
        mapping: &Mapping<R, M>,
    );

    /// Recomputes the outputs that need `fallback`. The outputs must be initialized.
    unsafe fn apply_fallback<P: Fallback<Self::Elem>, A: ReduceAxes, R: Shape, M: Layout>(
        &self,
        axes: AxisSet,
        fallback: P,
        output: *mut Self::Elem,
        mapping: &Mapping<R, M>,
    ) -> Result<(), Error>
    where
        Self::Elem: Copy;
}

impl<T, S: Shape, L: Layout, D: Storage<T>> Terms for &TensorBase<T, S, L, D> {
    type Elem = T;
    type Shape = S;

    #[inline(always)]
    fn joint_shape(&self) -> &S {
        self.mapping().shape()
    }

    #[inline(always)]
    unsafe fn reduce<X: Reducer<Input = T>, A: ReduceAxes, R: Shape, M: Layout>(
        &self,
        axes: AxisSet,
        reducer: X,
        output: *mut X::Output,
        mapping: &Mapping<R, M>,
    ) {
        if const { S::RANK.is_none() && A::IS_ALL_AXES }
            && let Some(flat) = try_flatten(self)
        {
            // SAFETY: the one axis has the same elements in the same order, and leaves the same output.
            return unsafe {
                (&flat).reduce::<X, AllAxes, R, M>(AxisSet(1), reducer, output, mapping)
            };
        }
        let domain = Operands::<S, L, R, M, A, false>::new(self.mapping(), axes, mapping);
        // SAFETY: the axes are the tensor's, and the output has the extents that they leave.
        unsafe { reduce::reduce(&domain, reducer, self.as_ptr(), output) }
    }

    #[inline(always)]
    unsafe fn apply_fallback<P: Fallback<T>, A: ReduceAxes, R: Shape, M: Layout>(
        &self,
        axes: AxisSet,
        fallback: P,
        output: *mut T,
        mapping: &Mapping<R, M>,
    ) -> Result<(), Error>
    where
        T: Copy,
    {
        if const { S::RANK.is_none() && A::IS_ALL_AXES }
            && let Some(flat) = try_flatten(self)
        {
            // SAFETY: the one axis has the same elements in the same order, and leaves the same output.
            return unsafe {
                (&flat).apply_fallback::<P, AllAxes, R, M>(AxisSet(1), fallback, output, mapping)
            };
        }
        let domain = Operands::<S, L, R, M, A, false>::new(self.mapping(), axes, mapping);
        // SAFETY: the axes are the tensor's, and the initialized output has the extents that they leave.
        unsafe { reduce::apply_fallback(&domain, fallback, self.as_ptr(), output) }
    }
}

/// Returns a row-major contiguous `tensor` as a vector, which avoids copying the extents and strides of a dynamic rank.
#[inline(always)]
fn try_flatten<T, S: Shape, L: Layout, D: Storage<T>>(
    tensor: &TensorBase<T, S, L, D>,
) -> Option<View<'_, T, (Dyn,)>> {
    let elements = tensor
        .as_contiguous_slice()
        .filter(|_| tensor.mapping().is_dense(Order::RowMajor))?;
    View::from_dense_slice((Dyn::from_size(elements.len()),), elements).ok()
}

/// [`Terms`], and the axes that an `A` has named.
pub struct Reduction<Source, A> {
    source: Source,
    axes: AxisSet,
    axes_type: PhantomData<A>,
}

impl<T, S: Shape, Source: Terms<Elem = T, Shape = S>, A: ReduceAxes> Reduction<Source, A> {
    #[inline(always)]
    pub(crate) fn new(source: Source, axes: &A) -> Result<Self, Error> {
        let axes = if let Some(axes) = const { resolve_static_axes::<S, A>() } {
            axes
        } else {
            let shape = source.joint_shape();
            shape.with_dims(|dims| AxisSet::resolve(dims, axes.to_selection()))?
        };
        Ok(Self {
            source,
            axes,
            axes_type: PhantomData,
        })
    }

    #[inline(always)]
    pub(crate) fn axes(&self) -> AxisSet {
        self.axes
    }

    #[inline(always)]
    fn check_elements<X: Reducer>(&self) -> Result<(), Error> {
        if const {
            let is_static = !S::Runtime::SET && resolve_static_axes::<S, A>().is_some();
            !X::NEEDS_ELEMENTS || is_static && check_axes::<S, A>(true).is_ok()
        } {
            return Ok(());
        }
        let shape = self.source.joint_shape();
        shape.with_dims(|dims| self.axes.check_not_empty(dims))
    }

    /// Whether the compiler has found that the result has the shape `R`, and that `R` is static.
    pub(crate) const fn has_static_result_shape<R: Shape>() -> bool {
        let known =
            A::IS_ALL_AXES && matches!(R::RANK, Some(0)) || !S::Runtime::SET && !R::Runtime::SET;
        known
            && resolve_static_axes::<S, A>().is_some()
            && check_axes_into::<S, A, R>(false).is_ok()
    }

    /// Calls `body` with the extents of the source and of the result.
    #[inline(always)]
    fn with_result_dims<Output>(&self, body: impl FnOnce(&[usize], &[usize]) -> Output) -> Output {
        self.source.joint_shape().with_dims(|dims| {
            let mut result_dims = S::Dims::zeroed(dims.len());
            let rank = self
                .axes
                .write_output_dims(dims, A::KEEP_DIMS, result_dims.as_mut());
            body(
                dims,
                &result_dims.as_ref()[..rank.min(result_dims.as_ref().len())],
            )
        })
    }

    /// The shape of the result.
    #[inline(always)]
    pub(crate) fn result_shape<R: Shape>(&self) -> Result<R, Error> {
        if const { Self::has_static_result_shape::<R>() } {
            return Ok(R::default());
        }
        self.with_result_dims(|_, result_dims| shape_from_dims(result_dims))
    }

    #[inline(always)]
    pub(crate) fn check_destination<R: Shape>(&self, destination: &R) -> Result<(), Error> {
        return_on_name_mismatch!(check_names_into::<S, A, R>());
        if const { Self::has_static_result_shape::<R>() } {
            return Ok(());
        }
        self.with_result_dims(|dims, result_dims| {
            destination
                .with_dims(|destination| check_destination::<false>(dims, result_dims, destination))
        })
    }

    /// Returns a new tensor with the results of `reducer`.
    #[inline(always)]
    pub(crate) fn build<X: Reducer<Input = T>, R: Shape, P: Placement>(
        &self,
        reducer: X,
    ) -> BuildResult<X::Output, R, P> {
        const { assert!(!X::CENTERED) };
        self.check_elements::<X>()?;
        // SAFETY: the new block has the result's shape, and the engine writes all of it.
        unsafe {
            TensorBase::build(self.result_shape()?, |output, mapping| {
                self.source
                    .reduce::<X, A, R, RowMajor>(self.axes, reducer, output, mapping);
            })
        }
    }

    /// As [`Self::build`], into `destination`. A centered reducer reads its centers from `destination`.
    #[inline(always)]
    pub(crate) fn write<X: Reducer<Input = T>, R: Shape, M: Layout>(
        &self,
        reducer: X,
        destination: &mut TensorBase<X::Output, R, M, impl StorageMut<X::Output>>,
    ) -> Result<(), Error> {
        self.check_elements::<X>()?;
        self.check_destination(destination.mapping().shape())?;
        let (output, mapping) = (destination.as_mut_ptr(), destination.mapping());
        // SAFETY: the destination has the result's shape, and is borrowed exclusively.
        unsafe {
            self.source
                .reduce::<X, A, R, M>(self.axes, reducer, output, mapping)
        };
        Ok(())
    }

    /// Recomputes the elements of `results` that need `fallback`.
    #[inline(always)]
    pub(crate) fn apply_fallback<P: Fallback<T>, R: Shape, M: Layout>(
        &self,
        fallback: P,
        results: &mut TensorBase<T, R, M, impl StorageMut<T>>,
    ) -> Result<(), Error>
    where
        T: Copy,
    {
        if const { P::IS_NEEDED } {
            self.check_destination(results.mapping().shape())?;
            let (output, mapping) = (results.as_mut_ptr(), results.mapping());
            // SAFETY: the results have the right shape, and are borrowed exclusively.
            unsafe {
                self.source
                    .apply_fallback::<P, A, R, M>(self.axes, fallback, output, mapping)?
            };
        }
        Ok(())
    }
}

impl<T, S: Shape, L: Layout, D: Storage<T>, A: ReduceAxes> Reduction<&TensorBase<T, S, L, D>, A> {
    /// Calls `step` with each element and the one of `destination` that it is reduced to.
    #[inline(always)]
    pub(crate) fn fold<U, R: Shape, M: Layout>(
        &self,
        destination: &mut TensorBase<U, R, M, impl StorageMut<U>>,
        step: impl FnMut(&mut U, &T),
    ) -> Result<(), Error> {
        self.check_destination(destination.mapping().shape())?;
        let domain = self.domain::<R, M, false>(destination.mapping());
        // SAFETY: the destination has the result's shape, and is borrowed exclusively.
        unsafe {
            reduce::fold(
                &domain,
                self.source.as_ptr(),
                destination.as_mut_ptr(),
                step,
            )
        };
        Ok(())
    }

    #[inline(always)]
    fn domain<R: Shape, M: Layout, const IS_SCAN: bool>(
        &self,
        output: &Mapping<R, M>,
    ) -> Operands<S, L, R, M, A, IS_SCAN> {
        Operands::new(self.source.mapping(), self.axes, output)
    }
}

impl<T: Primitive, S: Shape, L: Layout, D: Storage<T>, A: AxisArg>
    Reduction<&TensorBase<T, S, L, D>, Single<A>>
{
    /// A new tensor of the running sums along the axis.
    #[inline(always)]
    pub(crate) fn build_running_sums<P: Placement>(&self) -> BuildResult<T, S, P> {
        let mut overflowed = false;
        // SAFETY: the new block has the source's shape, and the engine writes all of it.
        let outcome = unsafe {
            TensorBase::build(*self.source.mapping().shape(), |output, mapping| {
                let domain = self.domain::<S, RowMajor, true>(mapping);
                overflowed = reduce::running_sums(&domain, self.source.as_ptr(), output);
            })
        };
        if !T::IS_FLOAT_LANE && overflowed {
            return Err(Error::sum_overflow::<T>());
        }
        outcome
    }

    #[inline(always)]
    pub(crate) fn write_running_sums<R: Shape, M: Layout>(
        &self,
        destination: &mut TensorBase<T, R, M, impl StorageMut<T>>,
    ) -> Result<(), Error> {
        return_on_name_mismatch!(check_same_names(S::NAMES, R::NAMES));
        if const { S::Runtime::SET || R::Runtime::SET || check_scan::<S, A, R>().is_err() } {
            let (from, to) = (self.source.mapping().shape(), destination.mapping().shape());
            from.with_dims(|from| to.with_dims(|to| check_destination::<false>(from, from, to)))?;
        }
        let domain = self.domain::<R, M, true>(destination.mapping());
        // SAFETY: the destination has the source's shape, and is borrowed exclusively.
        let overflowed = unsafe {
            reduce::running_sums(&domain, self.source.as_ptr(), destination.as_mut_ptr())
        };
        if !T::IS_FLOAT_LANE && overflowed {
            return Err(Error::sum_overflow::<T>());
        }
        Ok(())
    }
}

/// Writes the output's stride along each axis of the source to `output_strides`.
#[inline(always)]
pub(super) const fn broadcast_strides(
    result_strides: &[isize],
    axes: AxisSet,
    keep_dims: bool,
    is_scan: bool,
    output_strides: &mut [isize],
) {
    let (mut axis, mut next) = (0, 0);
    while axis < output_strides.len() {
        let has_stride = is_scan || !axes.contains(axis);
        output_strides[axis] = if has_stride && next < result_strides.len() {
            result_strides[next]
        } else {
            0
        };
        next += (has_stride || keep_dims) as usize;
        axis += 1;
    }
}

/// The compile-time result of [`broadcast_strides`], for an output of shape `R` and layout `M`.
pub(super) const fn compute_static_output_strides<S: Shape, A: ReduceAxes, R: Shape, M: Layout>(
    is_scan: bool,
) -> [isize; MAX_STATIC_RANK] {
    let mut output_strides = [UNKNOWN_STRIDE; MAX_STATIC_RANK];
    if let (Some(axes), Some(_)) = (resolve_static_axes::<S, A>(), R::RANK) {
        let result_strides = &Mapping::<R, M>::KNOWN_STRIDES;
        broadcast_strides(
            result_strides,
            axes,
            A::KEEP_DIMS,
            is_scan,
            &mut output_strides,
        );
    }
    output_strides
}

/// The engine's [`ReduceDomain`] for a source of shape `S` and layout `L`, and an output of `R` and `M`.
struct Operands<S: Shape, L: Layout, R, M, A, const IS_SCAN: bool> {
    source: Mapping<S, L>,
    dims: S::Dims,
    strides: [S::Strides; 2],
    axes: AxisSet,
    types: PhantomData<(R, M, A)>,
}

impl<S: Shape, L: Layout, R: Shape, M: Layout, A: ReduceAxes, const IS_SCAN: bool>
    Operands<S, L, R, M, A, IS_SCAN>
{
    /// With `IS_SCAN` the output has the source's shape, and otherwise the result's.
    #[inline(always)]
    fn new(&source: &Mapping<S, L>, axes: AxisSet, output: &Mapping<R, M>) -> Self {
        let mut output_strides = S::Strides::zeroed(source.rank());
        output.with_axes(|_, strides| {
            broadcast_strides(
                strides,
                axes,
                A::KEEP_DIMS,
                IS_SCAN,
                output_strides.as_mut(),
            );
        });
        Self {
            source,
            dims: source.shape().dims(),
            strides: [source.strides(), output_strides],
            axes,
            types: PhantomData,
        }
    }
}

impl<S: Shape, L: Layout, R: Shape, M: Layout, A: ReduceAxes, const IS_SCAN: bool> Domain<2>
    for Operands<S, L, R, M, A, IS_SCAN>
{
    type MaxRank = S::MaxRank;
    const RANK: Option<usize> = S::RANK;
    const EXTENTS: [usize; MAX_STATIC_RANK] = {
        let mut extents = [UNKNOWN; MAX_STATIC_RANK];
        AxisSet(0).write_output_dims(S::KNOWN, true, &mut extents);
        extents
    };
    const STRIDES: [[isize; MAX_STATIC_RANK]; 2] = [
        Mapping::<S, L>::KNOWN_STRIDES,
        compute_static_output_strides::<S, A, R, M>(IS_SCAN),
    ];

    #[inline(always)]
    fn extents(&self) -> &[usize] {
        self.dims.as_ref()
    }

    #[inline(always)]
    fn strides(&self) -> [&[isize]; 2] {
        [self.strides[0].as_ref(), self.strides[1].as_ref()]
    }
}

impl<S: Shape, L: Layout, R: Shape, M: Layout, A: ReduceAxes, const IS_SCAN: bool> ReduceDomain
    for Operands<S, L, R, M, A, IS_SCAN>
{
    const REDUCED: Option<AxisSet> = resolve_static_axes::<S, A>();

    #[inline(always)]
    fn reduced(&self) -> AxisSet {
        self.axes
    }

    #[inline(always)]
    fn contiguous_len(&self, ordered: bool) -> Option<usize> {
        let source = &self.source;
        let dense =
            || source.is_dense(Order::RowMajor) || !ordered && source.is_dense(Order::ColMajor);
        (A::IS_ALL_AXES && source.len() > 0 && dense()).then(|| source.len())
    }
}
