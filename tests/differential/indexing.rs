//! Steps that read and write by indices and masks, which have random layouts too.

use fastrand::Rng;
use rankwise::prelude::*;

use crate::dynamic::{Dynamic, Step};
use crate::model::{
    Element, Model, broadcastable, for_each_index, random, random_in, updated, vector, written,
};
use crate::support::{Scattered, broadcast_index};

pub fn steps<T: Element>() -> [Step<T>; 3] {
    [take, scatter, mask]
}

/// Indices into an axis of `extent`, half of them negative, and the positions that they name.
fn random_indices(rng: &mut Rng, dims: &[usize], extent: usize) -> (Scattered<i64>, Model<usize>) {
    let extent = extent as i64;
    let indices: Scattered<i64> = random_in(rng, dims, -extent..extent);
    let positions = Model::of(&indices).mapped(|index| index.rem_euclid(extent) as usize);
    (indices, positions)
}

fn take<T: Element>(rng: &mut Rng, view: Dynamic<'_, T>, model: &Model<T>) -> Option<Model<T>> {
    let axis = rng
        .choice(0..model.dims.len())
        .filter(|&axis| model.dims[axis] > 0)?;
    let count = rng.usize(..=model.dims[axis] + 2);
    let (list, positions) = random_indices(rng, &[count], model.dims[axis]);
    let picked = model.picked(axis, positions.values.into_iter());
    picked.assert_is(view.take(axis, list.view()));
    written(rng, &picked, |out| view.take_into(axis, list.view(), out));

    let (lanes, positions) = random_indices(rng, &picked.dims, model.dims[axis]);
    let taken = model.taken_along(axis, &positions);
    taken.assert_is(view.take_along_axis(axis, lanes.view()));
    Some(taken)
}

fn scatter<T: Element>(rng: &mut Rng, view: Dynamic<'_, T>, model: &Model<T>) -> Option<Model<T>> {
    let (axis, extent) = (rng.choice(0..model.dims.len())?, rng.usize(1..=5));
    let (list, listed) = random_indices(rng, &[model.dims[axis]], extent);
    let (lanes, positions) = random_indices(rng, &model.dims, extent);
    let before: Scattered<T> = random(rng, &model.dims_with(axis, extent));
    let (mut added, mut put) = (Model::of(&before), Model::of(&before));
    for_each_index(&model.dims, |index| {
        let offset = |position: usize| put.offset(|a| if a == axis { position } else { index[a] });
        let (add_at, put_at) = (
            offset(listed.values[index[axis]]),
            offset(positions.at(|a| index[a])),
        );
        added.values[add_at] += model.at(|a| index[a]);
        put.values[put_at] = model.at(|a| index[a]);
    });
    updated(before.clone(), &put, |mut out| {
        out.put_along_axis(axis, lanes.view(), view)
    });
    updated(before, &added, |mut out| {
        out.scatter_add(axis, list.view(), view)
    });
    Some(added)
}

fn random_mask(rng: &mut Rng, dims: &[usize]) -> Scattered<bool> {
    let mut marks = rng.fork();
    Scattered::new(rng, dims, |_| marks.u8(..3) > 0)
}

fn mask<T: Element>(rng: &mut Rng, view: Dynamic<'_, T>, model: &Model<T>) -> Option<Model<T>> {
    let dims = broadcastable(rng, &model.dims);
    let (mask, before) = (random_mask(rng, &dims), random::<T>(rng, &model.dims));
    let (mut merged, mut marked) = (Model::of(&before), vec![]);
    for_each_index(&model.dims, |index| {
        if *mask.at(&broadcast_index(index, &dims)) {
            let offset = model.offset(|a| index[a]);
            merged.values[offset] = model.values[offset];
            marked.push(model.values[offset]);
        }
    });
    updated(before, &merged, |mut out| {
        out.assign_where(mask.view(), view)
    });
    vector(marked).assert_is(view.extract(mask.view().broadcast_with::<DynRank>(&model.dims)));

    let Some(axis) = rng.choice(0..model.dims.len()) else {
        return Some(merged);
    };
    let kept = random_mask(rng, &[model.dims[axis]]);
    let compressed = model.picked(axis, (0..model.dims[axis]).filter(|&at| *kept.at(&[at])));
    compressed.assert_is(view.compress(axis, kept.view()));
    Some(compressed)
}
