//! The operands of a pattern, as a list `(((), first), second)` of any length.

use core::marker::PhantomData;

use crate::error::Error;
use crate::layout::Mapping;
use crate::limits::{MAX_RANK, MAX_STATIC_RANK, UNKNOWN, UNKNOWN_STRIDE};
use crate::marker::{Auto, Flag, Layout, Placement};
use crate::notation::pattern::{Indexing, LabelLayout, Role, unify_shape};
use crate::shape::Shape;
use crate::shape::name::Name;
use crate::storage::View;

/// Views that all have elements of type `T`.
pub struct Views<T, List>(List, PhantomData<fn() -> T>);

impl<T> Views<T, ()> {
    /// The empty list.
    pub const NONE: Self = Self((), PhantomData);
}

impl<T, List> Views<T, List> {
    /// Adds an operand.
    #[inline(always)]
    pub fn push<'a, S: Shape, M: Layout, P>(
        self,
        view: View<'a, T, S, M, P>,
    ) -> Views<T, (List, View<'a, T, S, M, P>)> {
        Views((self.0, view), PhantomData)
    }

    #[inline(always)]
    pub(super) fn into_list(self) -> List {
        self.0
    }
}

/// A type-level integer, so that each step of a contraction can have its own associated constants.
pub trait Count {
    const VALUE: usize;
    /// `Self` minus 1, saturating at zero.
    type Predecessor: Count;
}

impl Count for () {
    const VALUE: usize = 0;
    type Predecessor = ();
}

impl<Predecessor: Count> Count for (Predecessor,) {
    const VALUE: usize = Predecessor::VALUE + 1;
    type Predecessor = Predecessor;
}

/// The compile-time shape and strides of a tensor.
pub struct StaticMapping {
    pub(super) rank: Option<usize>,
    dims: &'static [usize],
    pub(super) names: &'static [Option<Name>],
    strides: [isize; MAX_STATIC_RANK],
    pub(super) has_static_shape: bool,
    pub(super) is_static: bool,
}

impl StaticMapping {
    pub(super) const fn new<S: Shape, M: Layout>() -> Self {
        Self {
            rank: S::RANK,
            dims: S::KNOWN,
            names: S::NAMES,
            strides: Mapping::<S, M>::KNOWN_STRIDES,
            has_static_shape: !S::Runtime::SET,
            is_static: Mapping::<S, M>::IS_STATIC,
        }
    }

    /// Returns the extents and the strides. A dynamic rank is assumed to equal `expected_rank`.
    pub(super) const fn axes(&self, expected_rank: usize) -> (&[usize], &[isize]) {
        match self.rank {
            Some(_) => (self.dims, &self.strides),
            None => (
                [UNKNOWN; MAX_RANK].split_at(expected_rank).0,
                &[UNKNOWN_STRIDE; MAX_RANK],
            ),
        }
    }
}

/// The mappings of a list's views, from the last to the first.
pub struct StaticMappings(
    pub(super) StaticMapping,
    pub(super) Option<&'static StaticMappings>,
);

pub trait ViewList<T>: Copy {
    /// The list of the views' shapes.
    type Shapes;
    /// The result's placement, which is the heap if any view's placement is.
    type Placement: Placement;
    type Count: Count;
    const MAPPINGS: Option<&'static StaticMappings>;

    fn unify_extents<const L: usize, const N: usize>(
        self,
        indexing: &Indexing<N>,
        extents: &mut [usize; L],
    ) -> Result<(), Error>;

    fn write_origins<const N: usize>(self, origins: &mut [*const T; N]);

    fn write_layouts<const L: usize, const N: usize>(
        self,
        indexing: &Indexing<N>,
        extents: &[usize; L],
        layouts: &mut [LabelLayout<L>; N],
    );
}

impl<T> ViewList<T> for () {
    type Shapes = ();
    type Placement = Auto;
    type Count = ();
    const MAPPINGS: Option<&'static StaticMappings> = None;

    #[inline(always)]
    fn unify_extents<const L: usize, const N: usize>(
        self,
        _: &Indexing<N>,
        _: &mut [usize; L],
    ) -> Result<(), Error> {
        Ok(())
    }

    #[inline(always)]
    fn write_origins<const N: usize>(self, _: &mut [*const T; N]) {}

    #[inline(always)]
    fn write_layouts<const L: usize, const N: usize>(
        self,
        _: &Indexing<N>,
        _: &[usize; L],
        _: &mut [LabelLayout<L>; N],
    ) {
    }
}

impl<T, Prefix: ViewList<T>, S: Shape, M: Layout, P: Placement> ViewList<T>
    for (Prefix, View<'_, T, S, M, P>)
{
    type Shapes = (Prefix::Shapes, S);
    type Placement = <Prefix::Placement as Placement>::Or<P>;
    type Count = (Prefix::Count,);
    const MAPPINGS: Option<&'static StaticMappings> = Some(&StaticMappings(
        StaticMapping::new::<S, M>(),
        Prefix::MAPPINGS,
    ));

    #[inline(always)]
    fn unify_extents<const L: usize, const N: usize>(
        self,
        indexing: &Indexing<N>,
        extents: &mut [usize; L],
    ) -> Result<(), Error> {
        self.0.unify_extents(indexing, extents)?;
        let role = Role::Operand(Prefix::Count::VALUE);
        unify_shape(indexing, role, self.1.mapping().shape(), extents)
    }

    #[inline(always)]
    fn write_origins<const N: usize>(self, origins: &mut [*const T; N]) {
        self.0.write_origins(origins);
        origins[Prefix::Count::VALUE] = self.1.as_ptr();
    }

    #[inline(always)]
    fn write_layouts<const L: usize, const N: usize>(
        self,
        indexing: &Indexing<N>,
        extents: &[usize; L],
        layouts: &mut [LabelLayout<L>; N],
    ) {
        self.0.write_layouts(indexing, extents, layouts);
        let term = &indexing.operands[Prefix::Count::VALUE];
        layouts[Prefix::Count::VALUE] = LabelLayout::from_mapping(term, extents, self.1.mapping());
    }
}
