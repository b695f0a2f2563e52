//! Steps that sort, select and search, against the standard library's stable sort.

use std::cmp::Ordering;

use fastrand::Rng;
use rankwise::prelude::*;

use crate::dynamic::{Dynamic, Step};
use crate::model::{Element, Model, updated, vector};
use crate::support::Scattered;

/// Orders NaN last, by way of `f64`.
fn compare<T: Element>(a: &T, b: &T) -> Ordering {
    let key = |x: &T| {
        Some(f64::cast_from(*x))
            .filter(|x| !x.is_nan())
            .unwrap_or(f64::MAX)
    };
    key(a).total_cmp(&key(b))
}

pub fn steps<T: Element>() -> [Step<T>; 3] {
    [
        |rng, view, model| {
            let axis = rng.choice(0..model.dims.len())?;
            Some(sort_and_select(rng, view, model, axis))
        },
        unique,
        search,
    ]
}

fn sort_and_select<T: Element>(
    rng: &mut Rng,
    view: Dynamic<'_, T>,
    model: &Model<T>,
    axis: usize,
) -> Model<T> {
    let len = model.dims[axis];
    let first_positions = |count: usize, order: fn(&T, &T) -> Ordering| {
        model.by_lanes(axis, count, |lane| {
            let mut positions: Vec<usize> = (0..len).collect();
            positions.sort_by(|&a, &b| order(&lane[a], &lane[b]));
            positions
        })
    };
    let rising = first_positions(len, compare);
    rising.assert_is(view.argsort(axis));
    let sorted = model.taken_along(axis, &rising);
    sorted.assert_is(view.sorted(axis));
    updated(model.scattered(rng), &sorted, |mut out| out.sort(axis));

    if len > 0 {
        let medians = sorted.by_lanes(axis, 1, |lane| {
            let ranked = |rank: usize| f64::cast_from(lane[rank]);
            // The last term passes a NaN on.
            [T::cast_from(
                (ranked((len - 1) / 2) + ranked(len / 2)) / 2.0 + 0.0 * ranked(len - 1),
            )]
        });
        medians.without_axis(axis).assert_is(view.median_axis(axis));
    }

    let k = rng.usize(..=len.min(9));
    let (falling, (top, top_at)) = (
        first_positions(k, |a, b| compare(b, a)),
        view.top_k(axis, k),
    );
    falling.assert_is(top_at);
    let greatest = model.taken_along(axis, &falling);
    greatest.assert_is(top);
    if k > 0 && rng.bool() {
        greatest
    } else {
        sorted
    }
}

fn unique<T: Element>(_: &mut Rng, view: Dynamic<'_, T>, model: &Model<T>) -> Option<Model<T>> {
    let mut sorted = model.values.clone();
    sorted.sort_by(compare);
    let runs = sorted.chunk_by(T::eq).map(|run| (run[0], run.len()));
    let (values, counts): (Vec<T>, Vec<usize>) = runs.unzip();
    let (values, actual) = (vector(values), view.unique_counts());
    values.assert_is(actual.0);
    vector(counts).assert_is(actual.1);
    Some(values)
}

fn search<T: Element>(rng: &mut Rng, view: Dynamic<'_, T>, model: &Model<T>) -> Option<Model<T>> {
    let mut edges: Vec<T> = (0..rng.usize(..12))
        .map(|_| T::cast_from(rng.u8(..)))
        .collect();
    edges.sort_by(compare);
    let stored = vector(edges.clone()).scattered(rng);
    let below = model.mapped(|x| edges.iter().filter(|&&edge| edge < x).count());
    below.assert_is(stored.view().searchsorted(view));
    let not_above = model.mapped(|x| edges.iter().filter(|&&edge| edge <= x).count());
    not_above.assert_is(stored.view().searchsorted_right(view));
    let members = model.mapped(|x| u8::from(edges.contains(&x)));
    members.assert_is(view.isin(stored.view()).cast::<u8>());
    Some(below.mapped(T::cast_from))
}

/// Sorts what chains do not make: shapes that fill several tiles and blocks, and NaN.
pub fn long_lanes<T: Element>(rng: &mut Rng) {
    // Lengths lie on both sides of the longest that a network takes, for each type.
    let len = [rng.usize(1..=17), rng.usize(1..=70), rng.usize(250..=260)][rng.usize(..3)];
    let lanes = rng.usize(1..=(6000 / len).max(40));
    let short = rng.usize(1..=3);
    let mut dims = vec![lanes.div_ceil(short), short];
    rng.shuffle(&mut dims);
    let axis = rng.usize(..=2);
    dims.insert(axis, len);

    let (mut values, nan_in) = (rng.fork(), [20, 5000, u32::MAX][rng.usize(..3)]);
    let source: Scattered<T> = Scattered::new(rng, &dims, |_| match values.u32(..nan_in) {
        0 => T::cast_from(f64::NAN),
        _ => T::cast_from(values.u8(..)),
    });
    sort_and_select(rng, source.view(), &Model::of(&source), axis);
}
