//! Steps that go along an axis, or that build a tensor from another.

use fastrand::Rng;
use rankwise::prelude::*;

use crate::dynamic::{Dynamic, Step};
use crate::model::{Element, Model, written};

pub fn steps<T: Element>() -> [Step<T>; 4] {
    [scan, diff, repeat_and_pad, triangles]
}

fn scan<T: Element>(rng: &mut Rng, view: Dynamic<'_, T>, model: &Model<T>) -> Option<Model<T>> {
    let axis = rng.choice(0..model.dims.len())?;
    let running = |function: fn(T, T) -> T| {
        model.by_lanes(axis, model.dims[axis], |mut lane| {
            (1..lane.len()).for_each(|at| lane[at] = function(lane[at - 1], lane[at]));
            lane
        })
    };
    running(|a, b| b - a).assert_is(view.scan_axis(axis, T::ZERO, |a, &b| b - a));
    // A product of more bytes is not exact in `f32`.
    if model.dims[axis] <= 3 {
        running(|a, b| a * b).assert_is(view.cumprod(axis));
    }
    let sums = running(|a, b| a + b);
    sums.assert_is(view.cumsum(axis));
    Some(sums)
}

fn diff<T: Element>(rng: &mut Rng, view: Dynamic<'_, T>, model: &Model<T>) -> Option<Model<T>> {
    let axis = rng.choice(0..model.dims.len())?;
    let count = model.dims[axis].saturating_sub(1);
    let differences = model.by_lanes(axis, count, |lane| {
        (0..count).map(move |at| lane[at + 1] - lane[at])
    });
    differences.assert_is(view.diff(axis));
    written(rng, &differences, |out| view.diff_into(axis, out));
    Some(differences)
}

fn repeat_and_pad<T: Element>(
    rng: &mut Rng,
    view: Dynamic<'_, T>,
    model: &Model<T>,
) -> Option<Model<T>> {
    let axis = rng.choice(0..model.dims.len())?;
    let (extent, times) = (model.dims[axis], rng.usize(1..=2));
    let repeated = model.picked(axis, (0..extent * times).map(|at| at / times));
    repeated.assert_is(view.repeat(axis, times));
    written(rng, &repeated, |out| view.repeat_into(out));
    if extent > 0 {
        let (before, after) = (rng.usize(..3), rng.usize(..3));
        let nearest =
            (0..before + extent + after).map(|at| at.saturating_sub(before).min(extent - 1));
        model.picked(axis, nearest).assert_is(view.pad_axes(
            vec![axis],
            before,
            after,
            Padding::Edge,
        ));
    }
    Some(repeated)
}

fn triangles<T: Element>(
    rng: &mut Rng,
    view: Dynamic<'_, T>,
    model: &Model<T>,
) -> Option<Model<T>> {
    let (rows, offset) = (model.dims.len().checked_sub(2)?, rng.isize(-3..=3));
    let triangle = |keeps: fn(&isize, &isize) -> bool| {
        Model::from_fn(&model.dims, |index| {
            let diagonal = index[rows + 1] as isize - index[rows] as isize;
            if keeps(&diagonal, &offset) {
                model.at(|a| index[a])
            } else {
                T::ZERO
            }
        })
    };
    triangle(isize::le).assert_is(view.tril(offset));
    let upper = triangle(isize::ge);
    upper.assert_is(view.triu(offset));
    Some(upper)
}
