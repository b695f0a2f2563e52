//! Applies a transform to a mapping: at compile time for static values, and at run time for the rest.

use core::fmt;
use core::hash::{Hash, Hasher};
use core::marker::PhantomData;

use super::geometry::{Source, Target, advance_offset};
use super::mapping::Mapping;
use super::rule::Rule;
use crate::error::{Error, const_try};
use crate::limits::{MAX_STATIC_RANK, UNKNOWN, UNKNOWN_STRIDE};
use crate::marker::{Flag, Layout, Pattern, RowMajor};
use crate::sealed::Sealed;
use crate::shape::checks::{check_rank, check_shape_type, contains, make_shape_type_error};
use crate::shape::{PerAxis, Shape, all_axes};

/// A transform of a view of shape `S`, whose compile-time arguments are encoded in the type.
pub trait Step<S> {
    /// The rule, with `UNKNOWN` for each runtime argument.
    const RULE: Rule<'static>;
    /// Set if a stride depends on a runtime argument.
    type Runtime: Flag;
    /// The result's layout: `Derived`, unless the source layout `L` allows a simpler one.
    type Layout<L: Layout, Derived: Layout>: Layout;

    /// Returns the rule with its runtime arguments. Its static arguments must equal those of `RULE`.
    #[inline(always)]
    fn rule(&self, _shape: &S) -> Rule<'_> {
        Self::RULE
    }
}

/// The layout that the step `X` makes from shape `S` and layout `L`, for a result of shape `R`.
pub type Remapped<S, L, X, R> =
    <X as Step<S>>::Layout<L, <<R as Shape>::RuntimeRank as Flag>::Erased<Derived<S, L, X>>>;

/// The layout of a view that the step `X` made from one of shape `S` and layout `L`.
pub struct Derived<S, L, X>(PhantomData<(S, L, X)>);

// A `derive` on a user's struct requires these traits of its layout parameter. Deriving them here would
// also require them of `X`.
impl<S, L, X> Copy for Derived<S, L, X> {}
impl<S, L, X> Clone for Derived<S, L, X> {
    fn clone(&self) -> Self {
        *self
    }
}
impl<S, L, X> fmt::Debug for Derived<S, L, X> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("Derived")
    }
}
impl<S, L, X> Eq for Derived<S, L, X> {}
impl<S, L, X> PartialEq for Derived<S, L, X> {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}
impl<S, L, X> Hash for Derived<S, L, X> {
    fn hash<H: Hasher>(&self, _: &mut H) {}
}

impl<S, L, X> Sealed for Derived<S, L, X> {}
impl<S: Shape, L: Layout, X: Step<S>> Layout for Derived<S, L, X> {
    // If the step returns an error, no view has this layout.
    const PATTERN: Pattern = Pattern::Known(match evaluate_step::<S, L, X>(1) {
        Ok(Some(known)) if Self::Stored::SET => known.strides,
        Ok(Some(known)) => known.into_final_strides(),
        _ => [UNKNOWN_STRIDE; MAX_STATIC_RANK],
    });
    type Stored = <<S::Runtime as Flag>::Or<L::Stored> as Flag>::Or<X::Runtime>;
    type Order = RowMajor;
    type Select<IfRowMajor: Layout, IfColMajor: Layout, Otherwise: Layout> = Otherwise;
}

/// The compile-time rank, extents, strides and offset of a step's result.
#[derive(Clone, Copy)]
struct StaticResult {
    rank: usize,
    dims: [usize; MAX_STATIC_RANK],
    strides: [isize; MAX_STATIC_RANK],
    offset: isize,
}

impl StaticResult {
    const fn dims(&self) -> &[usize] {
        self.dims.split_at(self.rank).0
    }

    /// Returns the strides for a layout that stores none, so that all must be static. An unused stride may
    /// have wrapped to `UNKNOWN_STRIDE`. It becomes 0, because later steps would propagate it to other
    /// axes.
    const fn into_final_strides(mut self) -> [isize; MAX_STATIC_RANK] {
        let mut axis = 0;
        while axis < self.rank {
            if self.strides[axis] == UNKNOWN_STRIDE {
                self.strides[axis] = 0;
            }
            axis += 1;
        }
        self.strides
    }
}

const fn evaluate_step<S: Shape, L: Layout, X: Step<S>>(
    element_size: usize,
) -> Result<Option<StaticResult>, Error> {
    let Some(source_rank) = S::RANK else {
        return Ok(None);
    };
    let rank = const_try!(X::RULE.output_rank(S::KNOWN));
    if rank > MAX_STATIC_RANK {
        return Ok(None);
    }
    let source_strides = Mapping::<S, L>::KNOWN_STRIDES;
    let source = Source {
        dims: S::KNOWN,
        strides: source_strides.split_at(source_rank).0,
        element_size,
    };
    let (mut dims, mut strides) = (
        [UNKNOWN; MAX_STATIC_RANK],
        [UNKNOWN_STRIDE; MAX_STATIC_RANK],
    );
    let mut target = Target {
        dims: dims.split_at_mut(rank).0,
        strides: strides.split_at_mut(rank).0,
    };
    let offset = const_try!(X::RULE.apply::<true>(source, &mut target));
    Ok(Some(StaticResult {
        rank,
        dims,
        strides,
        offset,
    }))
}

/// Like [`evaluate_step`], but also checks the result against the shape type `R`.
const fn evaluate_for_shape<T, S: Shape, L: Layout, X: Step<S>, R: Shape>()
-> Result<Option<StaticResult>, Error> {
    if R::RANK.is_none() {
        return Ok(None);
    }
    let known = const_try!(evaluate_step::<S, L, X>(size_of::<T>()));
    if let Some(known) = &known {
        const_try!(check_shape_type::<true, R>(known.dims()));
    }
    Ok(known)
}

/// Returns an error if the types alone prove that the step `X` fails.
pub(crate) const fn check_step<T, S: Shape, L: Layout, X: Step<S>, R: Shape>() -> Result<(), Error>
{
    const_try!(evaluate_for_shape::<T, S, L, X, R>());
    Ok(())
}

/// Returns the step's offset if its result is static. The offset is `UNKNOWN_STRIDE` if it depends on a
/// runtime index.
const fn compute_static_offset<T, S: Shape, L: Layout, X: Step<S>, R: Shape>() -> Option<isize> {
    let all_static = Mapping::<S, L>::IS_STATIC && Mapping::<R, Remapped<S, L, X, R>>::IS_STATIC;
    match evaluate_for_shape::<T, S, L, X, R>() {
        Ok(Some(known)) if all_static && !contains(known.dims(), UNKNOWN) => Some(known.offset),
        _ => None,
    }
}

/// The offset of a new view's origin, and the view's mapping.
type OffsetAndMapping<R, L> = (isize, Mapping<R, L>);

impl<S: Shape, L: Layout> Mapping<S, L> {
    /// Applies `step` to a view of `T`. The resulting extents are checked against `R`, so a wrong `R` is an
    /// error and never unsound.
    #[inline(always)]
    pub(crate) fn remap<T, R: Shape, X: Step<S>>(
        &self,
        step: &X,
    ) -> Result<OffsetAndMapping<R, Remapped<S, L, X, R>>, Error> {
        if const {
            matches!(compute_static_offset::<T, S, L, X, R>(), Some(offset) if offset != UNKNOWN_STRIDE)
        } {
            let offset = const { compute_static_offset::<T, S, L, X, R>() }.unwrap_or(0);
            return Ok((offset, Mapping::new(R::default(), || PerAxis::zeroed(0))));
        }
        #[expect(
            clippy::collapsible_if,
            reason = "only a lone `if const` skips compiling its body"
        )]
        if const { compute_static_offset::<T, S, L, X, R>().is_some() && !contains(R::KNOWN, 0) } {
            if let Some(offset) = Self::compute_origin_offset(step.rule(self.shape())) {
                return Ok((offset, Mapping::new(R::default(), || PerAxis::zeroed(0))));
            }
        }
        self.remap_at_run_time::<R, _>(step.rule(self.shape()), size_of::<T>())
    }

    /// Returns the origin offset of the window or slice that `rule` selects from this static mapping, or
    /// `None` if its start is out of bounds. Its extents must have been checked at compile time.
    #[inline(always)]
    fn compute_origin_offset(rule: Rule<'_>) -> Option<isize> {
        let mut offset = 0;
        let in_bounds = all_axes::<S>(
            S::KNOWN.len(),
            #[inline(always)]
            |axis| {
                let Some(start) = rule.start_index(axis, S::KNOWN[axis]) else {
                    return false;
                };
                offset = advance_offset::<false>(offset, start, Self::KNOWN_STRIDES[axis]);
                true
            },
        );
        in_bounds.then_some(offset)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn remap_at_run_time<R: Shape, M: Layout>(
        &self,
        rule: Rule<'_>,
        element_size: usize,
    ) -> Result<OffsetAndMapping<R, M>, Error> {
        let (source_dims, source_strides) = (self.shape().dims(), self.strides());
        let source = Source {
            dims: source_dims.as_ref(),
            strides: source_strides.as_ref(),
            element_size,
        };
        let rank = rule.output_rank(source.dims)?;
        check_rank(rank)?;
        if R::RANK.is_some_and(|expected| expected != rank) {
            return Err(make_shape_type_error::<R>(source.dims));
        }
        let (mut dims, mut strides) = (R::Dims::zeroed(rank), R::Strides::zeroed(rank));
        let offset = rule.apply::<false>(
            source,
            &mut Target {
                dims: dims.as_mut(),
                strides: strides.as_mut(),
            },
        )?;
        check_shape_type::<false, R>(dims.as_ref())?;
        Ok((offset, Mapping::new(R::from_dims(dims), || strides)))
    }
}
