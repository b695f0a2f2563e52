//! The view transforms as types. They appear in the layout of the views that they make.

use core::marker::PhantomData;

use super::remap::Step;
use super::rule::Rule;
use super::slice_item::{SliceBound, SliceItem};
use crate::error::Arg::List;
use crate::error::{Error, bail};
use crate::marker::{ColMajor, Flag, Layout, No, RowMajor, Strided};
use crate::shape::{
    AxisArg, AxisList, Coordinates, DynRank, Lookup, PerAxis, Positions, Shape, known_axis,
    resolve_axis_index,
};

/// Changes only the shape type, to `R`.
pub struct Retype<R>(pub(crate) PhantomData<R>);
impl<S: Shape, R: Shape> Step<S> for Retype<R> {
    const RULE: Rule<'static> = Rule::Identity;
    type Runtime = No;
    type Layout<L: Layout, Derived: Layout> =
        L::Select<RowMajor, ColMajor, <R::RuntimeRank as Flag>::Erased<L>>;
}

/// Changes only the layout type, to [`Strided`].
pub struct Erase;
impl<S> Step<S> for Erase {
    const RULE: Rule<'static> = Rule::Identity;
    type Runtime = No;
    type Layout<L: Layout, Derived: Layout> = Strided;
}

pub struct Transpose;
impl<S> Step<S> for Transpose {
    const RULE: Rule<'static> = Rule::Reverse;
    type Runtime = No;
    type Layout<L: Layout, Derived: Layout> = L::Select<ColMajor, RowMajor, Derived>;
}

pub struct Diagonal;
impl<S> Step<S> for Diagonal {
    const RULE: Rule<'static> = Rule::Diagonal;
    type Runtime = No;
    type Layout<L: Layout, Derived: Layout> = Derived;
}

macro_rules! define_axis_steps {
    ($($name:ident),+) => {$(
        pub struct $name<A>(pub(crate) A);
        impl<S: Shape, A: AxisArg> Step<S> for $name<A> {
            const RULE: Rule<'static> = Rule::$name(known_axis::<S, A>());
            type Runtime = A::Runtime;
            type Layout<L: Layout, Derived: Layout> = Derived;
            #[inline(always)]
            fn rule(&self, shape: &S) -> Rule<'_> {
                Rule::$name(self.0.position_in(shape))
            }
        }
    )+};
}
define_axis_steps!(Flip, Remove, DropAxis, KeepAxis);

/// Adds the axis `A`. `Last` means the last axis of the result.
pub struct Insert<A>(pub(crate) A);
impl<S: Shape, A: AxisArg> Step<S> for Insert<A> {
    const RULE: Rule<'static> = Rule::Insert(match A::LOOKUP {
        Lookup::Last => S::KNOWN.len(),
        _ => A::KNOWN,
    });
    type Runtime = A::Runtime;
    type Layout<L: Layout, Derived: Layout> = Derived;
    #[inline(always)]
    fn rule(&self, shape: &S) -> Rule<'_> {
        Rule::Insert(match A::LOOKUP {
            Lookup::Last => shape.with_dims(<[usize]>::len),
            _ => resolve_axis_index::<DynRank, A>(self.0, 0),
        })
    }
}

/// Splits the axis `A` into the axes of the shape `P`.
pub struct SplitInto<A, P: Shape>(pub(crate) A, pub(crate) P::Dims);
impl<S: Shape, A: AxisArg, P: Shape> Step<S> for SplitInto<A, P> {
    const RULE: Rule<'static> = Rule::Split(known_axis::<S, A>(), P::KNOWN);
    type Runtime = <A::Runtime as Flag>::Or<P::Runtime>;
    type Layout<L: Layout, Derived: Layout> = L::Select<RowMajor, Derived, Derived>;
    #[inline(always)]
    fn rule(&self, shape: &S) -> Rule<'_> {
        Rule::Split(self.0.position_in(shape), self.1.as_ref())
    }
}

/// Merges the axes `P` into one.
pub struct Merge<P>(pub(crate) P);
impl<S: Shape, P: AxisList> Step<S> for Merge<P> {
    const RULE: Rule<'static> = Rule::Merge(Positions::<S, P>::KNOWN);
    type Runtime = P::Runtime;
    type Layout<L: Layout, Derived: Layout> = L::Select<RowMajor, Derived, Derived>;
    #[inline(always)]
    fn rule(&self, _: &S) -> Rule<'_> {
        Rule::Merge(Positions::<S, P>::resolve(&self.0))
    }
}

pub struct Swap<A, B>(pub(crate) A, pub(crate) B);
impl<S: Shape, A: AxisArg, B: AxisArg> Step<S> for Swap<A, B> {
    const RULE: Rule<'static> = Rule::Swap(known_axis::<S, A>(), known_axis::<S, B>());
    type Runtime = <A::Runtime as Flag>::Or<B::Runtime>;
    type Layout<L: Layout, Derived: Layout> = Derived;
    #[inline(always)]
    fn rule(&self, shape: &S) -> Rule<'_> {
        Rule::Swap(self.0.position_in(shape), self.1.position_in(shape))
    }
}

/// Permutes the axes into the order `P`.
pub struct Reorder<P>(pub(crate) P);
impl<S: Shape, P: AxisList> Step<S> for Reorder<P> {
    const RULE: Rule<'static> = Rule::Permute(Positions::<S, P>::KNOWN);
    type Runtime = P::Runtime;
    type Layout<L: Layout, Derived: Layout> = Derived;
    #[inline(always)]
    fn rule(&self, _: &S) -> Rule<'_> {
        Rule::Permute(Positions::<S, P>::resolve(&self.0))
    }
}

/// Selects a runtime index on the axis `A`.
pub struct IndexAxis<A>(A, [SliceItem; 1]);
impl<A> IndexAxis<A> {
    #[inline(always)]
    pub(crate) fn new(axis: A, index: usize) -> Self {
        Self(axis, [SliceItem::Index(SliceBound::FromStart(index))])
    }
}
impl<S: Shape, A: AxisArg> Step<S> for IndexAxis<A> {
    const RULE: Rule<'static> = Rule::Slice {
        first_axis: known_axis::<S, A>(),
        items: &[SliceItem::Index(SliceBound::UNKNOWN)],
    };
    type Runtime = A::Runtime;
    type Layout<L: Layout, Derived: Layout> = Derived;
    #[inline(always)]
    fn rule(&self, shape: &S) -> Rule<'_> {
        Rule::Slice {
            first_axis: self.0.position_in(shape),
            items: &self.1,
        }
    }
}

/// Selects a block of shape `W` at the runtime index `start`.
pub struct Window<W: Shape> {
    dims: W::Dims,
    start: W::Dims,
}
impl<W: Shape> Window<W> {
    #[inline(always)]
    pub(crate) fn new(shape: W, start: impl Coordinates<W>) -> Result<Self, Error> {
        let (dims, start) = (shape.dims(), start.coordinates());
        if start.len() != dims.as_ref().len() {
            bail!(
                ShapeMismatch,
                "a window of shape {} cannot start at {}: the ranks differ",
                List(dims.as_ref()),
                List(start)
            );
        }
        Ok(Self {
            dims,
            start: PerAxis::copied(start),
        })
    }
}
impl<S: Shape, W: Shape> Step<S> for Window<W> {
    const RULE: Rule<'static> = Rule::Window {
        dims: W::KNOWN,
        start: &[],
    };
    type Runtime = No;
    type Layout<L: Layout, Derived: Layout> = Derived;
    #[inline(always)]
    fn rule(&self, _: &S) -> Rule<'_> {
        Rule::Window {
            dims: self.dims.as_ref(),
            start: self.start.as_ref(),
        }
    }
}

/// Defines the step `$inferred`, which infers the runtime extents of `R`, and the step `$explicit`, which
/// takes them as arguments.
macro_rules! define_resizing_steps {
    ($rule:ident: $inferred:ident, $explicit:ident, $layout:ty) => {
        pub struct $inferred<R>(pub(crate) PhantomData<R>);
        impl<S: Shape, R: Shape> Step<S> for $inferred<R> {
            const RULE: Rule<'static> = match R::RANK {
                Some(_) => Rule::$rule {
                    dims: R::KNOWN,
                    infer: true,
                },
                None => Rule::NoExtents,
            };
            type Runtime = R::Runtime;
            type Layout<L: Layout, Derived: Layout> = $layout;
        }

        pub struct $explicit<R: Shape>(R::Dims);
        impl<R: Shape> $explicit<R> {
            #[inline(always)]
            pub(crate) fn new(shape: R) -> Self {
                Self(shape.dims())
            }
        }
        impl<S: Shape, R: Shape> Step<S> for $explicit<R> {
            const RULE: Rule<'static> = Rule::$rule {
                dims: R::KNOWN,
                infer: false,
            };
            type Runtime = R::Runtime;
            type Layout<L: Layout, Derived: Layout> = $layout;
            #[inline(always)]
            fn rule(&self, _: &S) -> Rule<'_> {
                Rule::$rule {
                    dims: self.0.as_ref(),
                    infer: false,
                }
            }
        }
    };
}
define_resizing_steps!(Broadcast: BroadcastTo, BroadcastWith, Derived);
define_resizing_steps!(Reshape: Reshape, ReshapeWith, L::Select<RowMajor, Derived, Derived>);
