//! The order that every operation here uses: that of `<`, with NaN after everything else.
//!
//! NaNs are partitioned out first, so that the standard library's sorts can compare with `<` alone.

use core::cmp::Ordering;

use crate::element::is_nan;

/// Returns true if `values` contains a NaN. The loop has no early exit, so that it vectorizes.
#[inline(always)]
pub(super) fn has_nan<T: PartialOrd>(values: &[T]) -> bool {
    values.iter().fold(false, |found, x| found | is_nan(x))
}

/// Whether `a` sorts strictly before `b`.
#[inline(always)]
pub(super) fn precedes<T: PartialOrd>(a: &T, b: &T) -> bool {
    (a < b) | (is_nan(b) & !is_nan(a))
}

/// Converts the strict predicate `is_less` to a comparator for the standard library's sorts.
#[inline(always)]
pub(super) fn make_comparator<T>(is_less: impl Fn(&T, &T) -> bool) -> impl Fn(&T, &T) -> Ordering {
    move |a, b| match is_less(a, b) {
        true => Ordering::Less,
        false if is_less(b, a) => Ordering::Greater,
        false => Ordering::Equal,
    }
}

/// Moves the items that are NaN to the end, and splits the slice where they start.
#[inline]
pub(super) fn split_off_nan<T>(
    items: &mut [T],
    is_nan: impl Fn(&T) -> bool,
) -> (&mut [T], &mut [T]) {
    let first_nan = items.iter().position(&is_nan).unwrap_or(items.len());
    let mut non_nan_count = first_nan;
    for index in first_nan..items.len() {
        if !is_nan(&items[index]) {
            items.swap(non_nan_count, index);
            non_nan_count += 1;
        }
    }
    items.split_at_mut(non_nan_count)
}

/// Sorts `values`, and returns how many of them are not NaN.
pub(super) fn sort<T: PartialOrd>(values: &mut [T]) -> usize {
    let (numbers, _) = split_off_nan(values, |value| is_nan(value));
    numbers.sort_unstable_by(make_comparator(T::lt));
    numbers.len()
}
