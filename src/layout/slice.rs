//! The values that [`s!`](crate::s) creates. Their compile-time arguments are encoded in their types.

use core::marker::PhantomData;
use core::ops;

use super::remap::Step;
use super::rule::Rule;
use super::slice_item::{SliceBound, SliceItem, saturate_to_usize};
use crate::limits::UNKNOWN_STRIDE;
use crate::marker::{Flag, Layout, No, Yes};
use crate::sealed::Sealed;
use crate::shape::{AxisArg, Shape, known_axis};

/// An index or a range for each of the first `N` axes, created by [`s!`](crate::s).
#[derive(Clone, Copy, Debug)]
pub struct Slice<Items, const N: usize> {
    items: [SliceItem; N],
    item_types: PhantomData<Items>,
}

impl<Items: ItemList, const N: usize> Slice<Items, N> {
    const KNOWN: [SliceItem; N] = {
        assert!(Items::KNOWN.len() == N);
        let (mut items, mut rest, mut position) =
            ([SliceItem::Index(SliceBound::UNKNOWN); N], Items::KNOWN, 0);
        while let KnownItems::Cons(item, tail) = rest {
            (items[position], rest, position) = (*item, tail, position + 1);
        }
        items
    };

    #[doc(hidden)]
    #[inline(always)]
    pub fn new(list: Items) -> Self {
        let mut items = Self::KNOWN;
        list.write_items(&mut items);
        Self {
            items,
            item_types: PhantomData,
        }
    }
}

impl<S: Shape, Items: ItemList, const N: usize> Step<S> for Slice<Items, N> {
    const RULE: Rule<'static> = Rule::Slice {
        first_axis: 0,
        items: &Self::KNOWN,
    };
    type Runtime = Items::RuntimeStep;
    type Layout<L: Layout, Derived: Layout> = Derived;
    #[inline(always)]
    fn rule(&self, _: &S) -> Rule<'_> {
        Rule::Slice {
            first_axis: 0,
            items: &self.items,
        }
    }
}

/// Applies the one item `I` to the axis `A`.
pub struct OnAxis<A, I>(pub(crate) A, pub(crate) Slice<(I, ()), 1>);
impl<S: Shape, A: AxisArg, I: Item> Step<S> for OnAxis<A, I> {
    const RULE: Rule<'static> = Rule::Slice {
        first_axis: known_axis::<S, A>(),
        items: &[I::KNOWN],
    };
    type Runtime = <A::Runtime as Flag>::Or<I::RuntimeStep>;
    type Layout<L: Layout, Derived: Layout> = Derived;
    #[inline(always)]
    fn rule(&self, shape: &S) -> Rule<'_> {
        Rule::Slice {
            first_axis: self.0.position_in(shape),
            items: &self.1.items,
        }
    }
}

/// One item of a slice.
pub trait Item: Sealed {
    const KNOWN: SliceItem;
    type RuntimeStep: Flag;
    #[inline(always)]
    fn to_slice_item(&self) -> SliceItem {
        Self::KNOWN
    }
}

pub enum KnownItems {
    Nil,
    Cons(SliceItem, &'static KnownItems),
}

impl KnownItems {
    const fn len(&self) -> usize {
        match self {
            Self::Nil => 0,
            Self::Cons(_, rest) => 1 + rest.len(),
        }
    }
}

/// The items as the list `(A, (B, ()))`.
pub trait ItemList: Sealed {
    const KNOWN: &'static KnownItems;
    type RuntimeStep: Flag;
    fn write_items(&self, items: &mut [SliceItem]);
}

impl ItemList for () {
    const KNOWN: &'static KnownItems = &KnownItems::Nil;
    type RuntimeStep = No;
    #[inline(always)]
    fn write_items(&self, _: &mut [SliceItem]) {}
}

impl<First: Item, Rest: ItemList> ItemList for (First, Rest) {
    const KNOWN: &'static KnownItems = &KnownItems::Cons(First::KNOWN, Rest::KNOWN);
    type RuntimeStep = <First::RuntimeStep as Flag>::Or<Rest::RuntimeStep>;
    #[inline(always)]
    fn write_items(&self, items: &mut [SliceItem]) {
        if let [first, rest @ ..] = items {
            *first = self.0.to_slice_item();
            self.1.write_items(rest);
        }
    }
}

/// A literal index; a negative one counts from the end.
#[derive(Clone, Copy, Debug)]
pub struct ConstIndex<const INDEX: i64>;
impl<const INDEX: i64> Sealed for ConstIndex<INDEX> {}
impl<const INDEX: i64> Item for ConstIndex<INDEX> {
    const KNOWN: SliceItem = SliceItem::Index(SliceBound::from_signed(INDEX as i128));
    type RuntimeStep = No;
}

/// A literal range, whose `RangeExtent` is `E`. A negative bound `!n` is the index `extent - n`.
#[derive(Clone, Copy, Debug)]
pub struct ConstRange<E, const START: i64, const END: i64, const STEP: isize>(PhantomData<E>);
impl<E, const START: i64, const END: i64, const STEP: isize> ConstRange<E, START, END, STEP> {
    /// The only value of this type.
    pub const NEW: Self = Self(PhantomData);

    const fn decode_bound(bound: i64) -> SliceBound {
        if bound < 0 {
            SliceBound::FromEnd(saturate_to_usize(!bound as u128))
        } else {
            SliceBound::from_signed(bound as i128)
        }
    }
}
impl<E, const START: i64, const END: i64, const STEP: isize> Sealed
    for ConstRange<E, START, END, STEP>
{
}
impl<E, const START: i64, const END: i64, const STEP: isize> Item
    for ConstRange<E, START, END, STEP>
{
    const KNOWN: SliceItem = SliceItem::Range {
        start: Self::decode_bound(START),
        end: Self::decode_bound(END),
        step: STEP,
    };
    type RuntimeStep = No;
}

/// An index known at run time.
#[derive(Clone, Copy, Debug)]
pub struct RuntimeIndex(SliceBound);
impl Sealed for RuntimeIndex {}
impl Item for RuntimeIndex {
    const KNOWN: SliceItem = SliceItem::Index(SliceBound::UNKNOWN);
    type RuntimeStep = No;
    #[inline(always)]
    fn to_slice_item(&self) -> SliceItem {
        SliceItem::Index(self.0)
    }
}

/// A range known at run time, with a literal step.
#[derive(Clone, Copy, Debug)]
pub struct RuntimeRange<const STEP: isize = 1>(SliceBound, SliceBound);
impl<const STEP: isize> Sealed for RuntimeRange<STEP> {}
impl<const STEP: isize> Item for RuntimeRange<STEP> {
    const KNOWN: SliceItem = SliceItem::Range {
        start: SliceBound::UNKNOWN,
        end: SliceBound::UNKNOWN,
        step: STEP,
    };
    type RuntimeStep = No;
    #[inline(always)]
    fn to_slice_item(&self) -> SliceItem {
        SliceItem::Range {
            start: self.0,
            end: self.1,
            step: STEP,
        }
    }
}

impl RuntimeRange {
    /// The range `..`.
    pub const FULL: Self = Self(SliceBound::FromStart(0), SliceBound::FromEnd(0));

    /// Sets the start.
    #[inline(always)]
    pub fn with_start(self, start: impl Position) -> Self {
        Self(SliceBound::from_signed(start.to_i128()), self.1)
    }

    /// Sets an exclusive end.
    #[inline(always)]
    pub fn with_end(self, end: impl Position) -> Self {
        Self(self.0, SliceBound::from_signed(end.to_i128()))
    }

    /// Sets an inclusive end.
    #[inline(always)]
    pub fn with_inclusive_end(self, last: impl Position) -> Self {
        Self(
            self.0,
            if last.to_i128() == -1 {
                SliceBound::FromEnd(0)
            } else {
                SliceBound::from_signed(last.to_i128() + 1)
            },
        )
    }

    /// Sets a literal step.
    #[inline(always)]
    pub fn with_step<const STEP: isize>(self) -> RuntimeRange<STEP> {
        RuntimeRange(self.0, self.1)
    }

    /// Sets a runtime step.
    #[inline(always)]
    pub fn with_runtime_step(self, step: impl Position) -> RuntimeStep {
        RuntimeStep(
            self,
            step.to_i128().clamp(isize::MIN as i128, isize::MAX as i128) as isize,
        )
    }
}

/// A range with a step known at run time.
#[derive(Clone, Copy, Debug)]
pub struct RuntimeStep(RuntimeRange, isize);
impl Sealed for RuntimeStep {}
impl Item for RuntimeStep {
    const KNOWN: SliceItem = SliceItem::Range {
        start: SliceBound::UNKNOWN,
        end: SliceBound::UNKNOWN,
        step: UNKNOWN_STRIDE,
    };
    type RuntimeStep = Yes;
    #[inline(always)]
    fn to_slice_item(&self) -> SliceItem {
        SliceItem::Range {
            start: self.0.0,
            end: self.0.1,
            step: self.1,
        }
    }
}

/// An integer that can be an index, a bound or a step.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not an index or a range",
    label = "needs a `usize`, `isize`, `u32`, `i32`, `u64` or `i64`, or a range of them"
)]
pub trait Position: Copy {
    fn to_i128(self) -> i128;
}

macro_rules! impl_position {
    ($($integer:ty),+) => {$(
        impl Position for $integer {
            #[inline(always)]
            fn to_i128(self) -> i128 {
                self as i128
            }
        }
    )+};
}
impl_position!(usize, isize, u32, i32, u64, i64);

/// An expression in `s!` without range syntax: an index, or a range stored in a variable.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not an index or a range",
    note = "for NumPy's `None`, call `insert_axis`; for a list of indices, `take`"
)]
pub trait IntoItem {
    type Item: Item;
    fn into_item(self) -> Self::Item;
}

/// Converts `item` without requiring `IntoItem` to be in scope.
#[inline(always)]
pub fn into_runtime_item<I: IntoItem>(item: I) -> I::Item {
    item.into_item()
}

impl<P: Position> IntoItem for P {
    type Item = RuntimeIndex;
    #[inline(always)]
    fn into_item(self) -> RuntimeIndex {
        RuntimeIndex(SliceBound::from_signed(self.to_i128()))
    }
}

macro_rules! impl_range_items {
    ($([$($generics:tt)*] $range:ty: |$value:pat_param| $(.$method:ident($bound:expr))*;)+) => {$(
        impl<$($generics)*> IntoItem for $range {
            type Item = RuntimeRange;
            #[inline(always)]
            fn into_item(self) -> RuntimeRange {
                let $value = self;
                RuntimeRange::FULL$(.$method($bound))*
            }
        }
    )+};
}
impl_range_items! {
    [] ops::RangeFull: |_|;
    [P: Position] ops::Range<P>: |range| .with_start(range.start).with_end(range.end);
    [P: Position] ops::RangeFrom<P>: |range| .with_start(range.start);
    [P: Position] ops::RangeTo<P>: |range| .with_end(range.end);
    [P: Position] ops::RangeInclusive<P>: |range| .with_start(*range.start()).with_inclusive_end(*range.end());
    [P: Position] ops::RangeToInclusive<P>: |range| .with_inclusive_end(range.end);
}
