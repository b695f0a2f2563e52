//! Chains on a dynamic rank: some view transforms, then an operation that writes or computes, and again.

use fastrand::Rng;
use rankwise::prelude::*;
use rankwise::{ErrorKind, Order};

use crate::model::{Element, Guarded, Model, broadcastable, distance, random, vector, written};
use crate::support::{Scattered, random_dims};

pub type Dynamic<'a, T> = StridedView<'a, T, DynRank>;

/// Checks operations on a view against its model, and gives the result that the chain goes on with.
/// It gives `None` if they do not apply to this shape.
pub type Step<T> = fn(&mut Rng, Dynamic<'_, T>, &Model<T>) -> Option<Model<T>>;

/// A chain stops growing its tensor at this many elements.
const LARGE: usize = 3000;

/// All chains have the transforms and the writes. `families` has the further steps for this type.
pub fn chain<T: Element>(rng: &mut Rng, families: &[&[Step<T>]]) {
    let steps: Vec<Step<T>> = families.concat();
    // The larger shapes reach the tiled and channel kernels.
    let dims = match rng.u8(..24) {
        0 => random_dims(rng, 2, 80),
        1 => vec![rng.usize(1..300), rng.usize(2..=4)],
        2 => random_dims(rng, 3, 18),
        _ => random_dims(rng, 5, 4),
    };
    let mut current: Scattered<T> = random(rng, &dims);
    for _ in 0..rng.usize(1..=3) {
        let (mut view, mut model) = (current.view(), Model::of(&current));
        for _ in 0..rng.usize(..=3) {
            (view, model) = transform(rng, view, model);
            model.assert_is(view);
        }
        // The more steps there are, the larger their share beside the writes.
        let step = steps
            .get(rng.usize(..steps.len() + 6))
            .filter(|_| model.values.len() < LARGE);
        current = match step.and_then(|step| step(rng, view, &model)) {
            // Wrapping to bytes keeps the sums and products of the next step exact.
            Some(result) => result
                .mapped(|x| T::cast_from(i64::cast_from(x) as u8))
                .scattered(rng),
            None => write(rng, view, &model),
        };
    }
}

fn transform<'a, T: Element>(
    rng: &mut Rng,
    view: Dynamic<'a, T>,
    model: Model<T>,
) -> (Dynamic<'a, T>, Model<T>) {
    let rank = model.dims.len();
    match (rng.u8(..6), rng.choice(0..rank)) {
        (0 | 1, _) => {
            let mut order: Vec<usize> = (0..rank).collect();
            rng.shuffle(&mut order);
            (view.permute(&order), model.permuted(&order))
        }
        (2, Some(axis)) => {
            let extent = model.dims[axis];
            let (start, end, step) = (
                rng.usize(..=extent / 3),
                extent - rng.usize(..=extent / 3),
                rng.usize(1..=2),
            );
            if rng.bool() {
                (
                    view.slice_axis(axis, s![start..end;step]),
                    model.picked(axis, (start..end).step_by(step)),
                )
            } else {
                let back = -(step as isize);
                (
                    view.slice_axis(axis, s![start..end;back]),
                    model.picked(axis, (start..end).rev().step_by(step)),
                )
            }
        }
        (3, _) if model.values.len() < LARGE => {
            let axis = rng.usize(..=rank);
            let with_unit =
                model.reshaped(&[&model.dims[..axis], &[1], &model.dims[axis..]].concat());
            let dims = with_unit.dims_with(axis, rng.usize(1..=3));
            (
                view.insert_axis(axis).broadcast_with::<DynRank>(&dims),
                with_unit.broadcast(&dims),
            )
        }
        (4, Some(axis)) if model.dims[axis] > 0 && model.values.len() < LARGE => {
            let (size, step) = (rng.usize(1..=model.dims[axis].min(3)), rng.usize(1..=3));
            (
                view.sliding_windows_axis(axis, size, step),
                model.windows(axis, size, step),
            )
        }
        _ => {
            let (front, back) = model.dims.split_at(rng.usize(..=rank));
            let merged: usize = back.iter().product();
            let factor = (1..=4)
                .rev()
                .find(|factor| merged.is_multiple_of(*factor))
                .unwrap();
            let dims = [front, &[merged / factor, factor]].concat();
            match view.try_reshape_with::<DynRank>(&dims) {
                Ok(reshaped) => (reshaped, model.reshaped(&dims)),
                Err(error) => {
                    assert_eq!(error.kind(), ErrorKind::InvalidLayout);
                    (view, model)
                }
            }
        }
    }
}

fn write<T: Element>(rng: &mut Rng, view: Dynamic<'_, T>, model: &Model<T>) -> Scattered<T> {
    let small = model.values.len() < LARGE;
    match (rng.u8(..8), rng.choice(0..model.dims.len())) {
        (0 | 1, _) => {
            let dims = broadcastable(rng, &model.dims);
            let other = random::<T>(rng, &dims);
            let expected = model.zipped(&Model::of(&other), distance);
            expected.assert_is(zip((view, other.view())).map(|&a, &b| distance(a, b)));
            written(rng, &expected, |out| {
                zip((out, view, other.view())).for_each(|out, &a, &b| *out = distance(a, b))
            })
        }
        (2, Some(axis)) => {
            let (extent, mut start) = (model.dims[axis], 0);
            let mut parts: Vec<Guarded<T>> = vec![];
            for left in (0..rng.usize(1..=4)).rev() {
                let end = if left == 0 {
                    extent
                } else {
                    rng.usize(start..=extent.min(start + 1 + extent / 2))
                };
                parts.push(Guarded::expecting(rng, &model.picked(axis, start..end)));
                start = end;
            }
            view.split_into(
                axis,
                &mut parts
                    .iter_mut()
                    .map(|part| part.actual.view_mut())
                    .collect::<Vec<_>>(),
            );
            parts
                .into_iter()
                .map(Guarded::checked)
                .max_by_key(|part| part.dims[axis])
                .unwrap()
        }
        (3, Some(axis)) if small => {
            let dims = model.dims_with(axis, rng.usize(..4));
            let other = random::<T>(rng, &dims);
            let expected = model.joined(axis, &Model::of(&other));
            expected.assert_is(concat(axis, &[view, other.view()][..]));
            written(rng, &expected, |out| {
                concat_into(out, axis, (view, other.view()))
            })
        }
        (4, _) if small => {
            let dims = random_dims(rng, 3, 4);
            let (other, order) = (
                random::<T>(rng, &dims),
                rng.choice([Order::RowMajor, Order::ColMajor]).unwrap(),
            );
            let flat = |part: &Model<T>| if order == Order::RowMajor { part.clone() } else { part.transposed() }.values;
            let values = [flat(&Model::of(&other)), flat(model)].concat();
            written(rng, &vector(values), |out| {
                flatten_into(out, order, (other.view(), view))
            })
        }
        (5, Some(axis)) if model.dims[axis] > 0 => {
            // Narrower types would overflow.
            if size_of::<T>() >= 4 {
                let sums = model.reduced(axis, |a, b| a + b).without_axis(axis);
                written(rng, &sums, |out| view.sum_axis_into(axis, out));
            }
            let largest = model
                .reduced(axis, |a, b| if b > a { b } else { a })
                .without_axis(axis);
            written(rng, &largest, |out| view.max_axis_into(axis, out))
        }
        _ => {
            model.assert_is(view.to_order(ColMajor));
            written(rng, model, |mut out| out.assign(view))
        }
    }
}
