//! A mutable view of a row-major matrix, and its row operations.

mod scratch;

use num_traits::{Float, One, Zero};

use super::pivot::Failure;
use crate::element::type_equality::TypeEq;
use crate::element::{Cast, Field};
use crate::limits::UNKNOWN;
use crate::shape::{Dim, Unit};

pub(crate) use scratch::Scratch;

/// A row count or column count. `get` returns the same value on every call.
pub(crate) trait Extent: Copy {
    /// The static value of the extent, or `UNKNOWN` for a runtime extent.
    const STATIC: usize;

    fn get(self) -> usize;
}

impl<D: Dim> Extent for D {
    const STATIC: usize = D::KNOWN;

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn get(self) -> usize {
        self.size()
    }
}

/// The maximum of two extents if `IS_MAX` is true, and otherwise the minimum.
#[derive(Clone, Copy)]
pub(crate) struct MinMaxExtent<A, B, const IS_MAX: bool>(pub A, pub B);
pub(crate) type MinExtent<A, B> = MinMaxExtent<A, B, false>;
pub(crate) type MaxExtent<A, B> = MinMaxExtent<A, B, true>;

impl<A: Extent, B: Extent, const IS_MAX: bool> MinMaxExtent<A, B, IS_MAX> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn new(a: A, b: B) -> Self {
        Self(a, b)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    const fn select(a: usize, b: usize) -> usize {
        if (a > b) == IS_MAX { a } else { b }
    }
}

impl<A: Extent, B: Extent, const IS_MAX: bool> Extent for MinMaxExtent<A, B, IS_MAX> {
    const STATIC: usize = match (A::STATIC, B::STATIC) {
        (UNKNOWN, _) | (_, UNKNOWN) => UNKNOWN,
        (a, b) => Self::select(a, b),
    };

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn get(self) -> usize {
        Self::select(self.0.get(), self.1.get())
    }
}

/// A mutable view of a row-major matrix.
///
/// An out-of-bounds index fails a debug assertion. In a release build, the access reads zero or writes
/// nothing, so that firmware has no panic path.
pub(crate) struct MatrixMut<'a, T, Rows, Columns> {
    /// Invariant: the length is exactly `rows × columns`.
    elements: &'a mut [T],
    rows: Rows,
    columns: Columns,
}

/// A mutable view of a vector, as a matrix with one row.
pub(crate) type VectorMut<'a, T, Len> = MatrixMut<'a, T, Unit, Len>;

/// Runs `$body` for each chunk of the columns `$first..$len`. A chunk has `$width` columns and starts at
/// `$chunk_start`.
///
/// Full chunks compile to SIMD instructions. They start at multiples of 4, so that each load matches an
/// earlier store, and may therefore include up to 3 columns before `$first`.
macro_rules! for_each_chunk {
    ($first:expr, $len:expr, |$chunk_start:ident, $width:ident| $body:block) => {{
        let (first, len): (usize, usize) = ($first, $len);
        let mut rest = first;
        if const { !$crate::target::BARE_METAL } {
            for chunk in first / 4..len / 4 {
                const $width: usize = 4;
                let $chunk_start = chunk * 4;
                $body
            }
            if len & 2 != 0 {
                const $width: usize = 2;
                let $chunk_start = len & !3;
                $body
            }
            rest = len & !1;
        }
        for $chunk_start in rest..len {
            const $width: usize = 1;
            $body
        }
    }};
}
pub(super) use for_each_chunk;

impl<'a, T: Copy + Zero, Rows: Extent, Columns: Extent> MatrixMut<'a, T, Rows, Columns> {
    /// Whether both extents are static, so that the optimizer can remove the bounds checks. Otherwise, row
    /// operations use slices, which are checked once and vectorize.
    const IS_STATIC: bool = Rows::STATIC != UNKNOWN && Columns::STATIC != UNKNOWN;

    /// Reborrows the view. Passing the result by value lets a non-inlined callee receive the pointer in a
    /// register.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn reborrow(&mut self) -> MatrixMut<'_, T, Rows, Columns> {
        MatrixMut {
            elements: self.elements,
            ..*self
        }
    }

    /// Reborrows the view with the built-in element type `U`, which `same` proves equal to `T`.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn cast_to_builtin<U: Cast + 'static>(
        &mut self,
        same: TypeEq<T, U>,
    ) -> MatrixMut<'_, U, Rows, Columns> {
        MatrixMut {
            elements: same.as_concrete_slice_mut(self.elements),
            rows: self.rows,
            columns: self.columns,
        }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn row_count(&self) -> usize {
        self.rows.get()
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn column_count(&self) -> usize {
        self.columns.get()
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn extents(&self) -> (Rows, Columns) {
        (self.rows, self.columns)
    }

    /// Returns the elements. For static extents the slice length is a constant, even in a non-inlined
    /// function.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn elements(&self) -> &[T] {
        debug_assert!(self.elements.len() == self.row_count() * self.column_count());
        // SAFETY: the length of `self.elements` is `rows × columns`, by its invariant.
        unsafe {
            self.elements
                .get_unchecked(..self.row_count() * self.column_count())
        }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn elements_mut(&mut self) -> &mut [T] {
        let len = self.row_count() * self.column_count();
        // SAFETY: the length of `self.elements` is `rows × columns`, by its invariant.
        unsafe { self.elements.get_unchecked_mut(..len) }
    }

    /// Returns the `WIDTH` elements of `row` that start at `column`.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn get_chunk<const WIDTH: usize>(&self, row: usize, column: usize) -> [T; WIDTH] {
        match self.checked_offset::<WIDTH>(row, column) {
            // SAFETY: `checked_offset` has verified that all `WIDTH` elements are in bounds.
            Some(offset) => unsafe {
                self.elements
                    .as_ptr()
                    .add(offset)
                    .cast::<[T; WIDTH]>()
                    .read()
            },
            None => [T::zero(); WIDTH],
        }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn set_chunk<const WIDTH: usize>(&mut self, row: usize, column: usize, values: [T; WIDTH]) {
        if let Some(offset) = self.checked_offset::<WIDTH>(row, column) {
            // SAFETY: `checked_offset` has verified that all `WIDTH` elements are in bounds.
            unsafe {
                self.elements
                    .as_mut_ptr()
                    .add(offset)
                    .cast::<[T; WIDTH]>()
                    .write(values)
            }
        }
    }

    /// Returns the offset of a chunk of `WIDTH` elements, or `None` if it is out of bounds. `row` and
    /// `column` are checked separately to match the callers' loop conditions, so the optimizer removes the
    /// checks.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn checked_offset<const WIDTH: usize>(&self, row: usize, column: usize) -> Option<usize> {
        let is_in_bounds =
            row < self.row_count() && column < self.column_count().saturating_sub(WIDTH - 1);
        debug_assert!(is_in_bounds);
        if is_in_bounds {
            Some(row * self.column_count() + column)
        } else {
            None
        }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn get(&self, row: usize, column: usize) -> T {
        let [element] = self.get_chunk(row, column);
        element
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn set(&mut self, row: usize, column: usize, value: T) {
        self.set_chunk(row, column, [value]);
    }

    /// Sets each element to `get_element(row, column)`.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn fill_with(&mut self, mut get_element: impl FnMut(usize, usize) -> T) {
        for row in 0..self.row_count() {
            for column in 0..self.column_count() {
                self.set(row, column, get_element(row, column));
            }
        }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn row(&self, row: usize) -> &[T] {
        let start = row * self.column_count();
        self.elements()
            .get(start..start + self.column_count())
            .unwrap_or(&[])
    }

    /// Returns the two distinct `rows` as slices that start at `first_column`.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn get_row_pair_mut(&mut self, rows: [usize; 2], first_column: usize) -> Option<[&mut [T]; 2]> {
        let columns = self.column_count();
        let get_range = |row: usize| row * columns + first_column..(row + 1) * columns;
        let row_pair = self
            .elements
            .get_disjoint_mut([get_range(rows[0]), get_range(rows[1])]);
        debug_assert!(row_pair.is_ok());
        row_pair.ok()
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn swap_rows(&mut self, first: usize, second: usize) {
        // This bounds check lets the optimizer remove the per-element checks.
        if second < self.row_count() {
            for_each_chunk!(0, self.column_count(), |column, WIDTH| {
                let (first_chunk, second_chunk) = (
                    self.get_chunk::<WIDTH>(first, column),
                    self.get_chunk::<WIDTH>(second, column),
                );
                self.set_chunk(first, column, second_chunk);
                self.set_chunk(second, column, first_chunk);
            });
        }
    }
}

impl<T: Field, Rows: Extent, Columns: Extent> MatrixMut<'_, T, Rows, Columns> {
    /// Subtracts `factor` times the row `source` from `row`, starting at `first_column`.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn subtract_row(&mut self, row: usize, factor: T, source: usize, first_column: usize) {
        if const { Self::IS_STATIC } {
            for column in first_column..self.column_count() {
                self.set(
                    row,
                    column,
                    self.get(row, column) - factor * self.get(source, column),
                );
            }
        } else if let Some([row, source]) = self.get_row_pair_mut([row, source], first_column) {
            for (element, &mut term) in row.iter_mut().zip(source) {
                *element = *element - factor * term;
            }
        }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn multiply_scalar(&mut self, factor: T) {
        for element in self.elements_mut() {
            *element = *element * factor;
        }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn divide_row(&mut self, row: usize, divisor: T) {
        let (start, len) = (row * self.column_count(), self.column_count());
        for element in self
            .elements_mut()
            .get_mut(start..start + len)
            .unwrap_or(&mut [])
        {
            *element = element.over_pivot(divisor);
        }
    }

    /// Sets the diagonal to ones, and the rest to zeros.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn set_identity(&mut self) {
        self.elements_mut().fill(T::zero());
        for index in 0..self.row_count().min(self.column_count()) {
            self.set(index, index, One::one());
        }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn check_finite(&self) -> Result<(), Failure> {
        check_finite(self.elements())
    }
}

impl<T: Copy + Zero, Len: Extent> VectorMut<'_, T, Len> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn get_element(&self, index: usize) -> T {
        self.get(0, index)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn set_element(&mut self, index: usize, value: T) {
        self.set(0, index, value);
    }
}

/// Applies `function` elementwise to `left` and `right`.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(super) fn zip_chunks<T: Copy, const WIDTH: usize>(
    mut left: [T; WIDTH],
    right: [T; WIDTH],
    function: impl Fn(T, T) -> T,
) -> [T; WIDTH] {
    for index in 0..WIDTH {
        left[index] = function(left[index], right[index]);
    }
    left
}

#[cfg_attr(not(debug_assertions), inline(always))]
pub(super) fn check_finite<T: Field>(elements: &[T]) -> Result<(), Failure> {
    let mut is_finite = true;
    for &element in elements {
        is_finite &= element.pivot_size() < Float::infinity();
    }
    if is_finite {
        Ok(())
    } else {
        Err(Failure::NotFinite)
    }
}
