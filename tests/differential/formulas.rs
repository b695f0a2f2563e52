//! Steps that compute a formula both with and without `fuse!`, and the vector maths.

use fastrand::Rng;
use rankwise::prelude::*;

use crate::dynamic::{Dynamic, Step};
use crate::model::{Model, broadcastable, random, updated, written};
use crate::support::Scattered;

pub const STEPS: &[Step<f32>] = &[
    elementwise,
    assignments,
    whole_reductions,
    axis_reductions,
    vector_maths,
    softmax,
];

/// The value of an expression as ordinary code, and as a formula.
macro_rules! plain_and_fused {
    ($($formula:tt)+) => {
        [$($formula)+, fuse!($($formula)+)]
    };
}

/// An operand that broadcasts to the shape of `model`, and its own model.
fn operand(rng: &mut Rng, model: &Model<f32>) -> (Scattered<f32>, Model<f32>) {
    let dims = broadcastable(rng, &model.dims);
    let operand = random(rng, &dims);
    let its_model = Model::of(&operand);
    (operand, its_model)
}

fn elementwise(rng: &mut Rng, x: Dynamic<'_, f32>, model: &Model<f32>) -> Option<Model<f32>> {
    let ((a, a_model), (b, b_model)) = (operand(rng, model), operand(rng, model));
    let (a, b, scale) = (a.view(), b.view(), f32::from(rng.i8(..)));
    let blend = model
        .zipped(&a_model, |x, a| (a - x).abs() * scale)
        .zipped(&b_model, |x, b| x - b / 4.0);
    for actual in plain_and_fused!((a - x).abs() * scale - b / 4.0) {
        blend.assert_is(actual);
    }
    let chosen = model.zipped(&a_model, |x, a| if x > a || x < scale { x * a } else { a });
    for actual in plain_and_fused!((x.greater(a) | x.less(scale)).select(x * a, a)) {
        chosen.assert_is(actual);
    }
    Some(if rng.bool() { blend } else { chosen })
}

fn assignments(rng: &mut Rng, x: Dynamic<'_, f32>, model: &Model<f32>) -> Option<Model<f32>> {
    let (a, a_model) = operand(rng, model);
    let (a, products) = (a.view(), model.zipped(&a_model, |x, a| x * a));
    written(rng, &products, |mut out| out.assign(x * a));
    written(rng, &products, |mut out| fuse!(out = x * a));

    let before: Scattered<f32> = random(rng, &model.dims);
    let result = Model::of(&before).zipped(&products, |out, product| out - product);
    updated(before.clone(), &result, |mut out| out -= x * a);
    updated(before.clone(), &result, |mut out| fuse!(out -= x * a));
    updated(before, &result, |mut out| fuse!(out = out - x * a));
    Some(result)
}

fn whole_reductions(rng: &mut Rng, x: Dynamic<'_, f32>, model: &Model<f32>) -> Option<Model<f32>> {
    let (a, a_model) = operand(rng, model);
    let (a, terms) = (a.view(), model.zipped(&a_model, |x, a| x - a));
    assert_eq!(
        plain_and_fused!((x - a).sum()),
        [terms.values.iter().sum::<f32>(); 2]
    );
    let any_above = terms.values.iter().any(|&term| term > 0.0);
    assert_eq!(plain_and_fused!(x.greater(a).any()), [any_above; 2]);
    if let Some(least) = terms.values.iter().copied().reduce(f32::min) {
        assert_eq!(plain_and_fused!((x - a).min()), [least; 2]);
    }
    Some(terms)
}

fn axis_reductions(rng: &mut Rng, x: Dynamic<'_, f32>, model: &Model<f32>) -> Option<Model<f32>> {
    let (axis, (a, a_model)) = (rng.choice(0..model.dims.len())?, operand(rng, model));
    let (a, terms) = (a.view(), model.zipped(&a_model, |x, a| x - a));
    let sums = terms.reduced(axis, |a, b| a + b).without_axis(axis);
    for actual in plain_and_fused!((x - a).sum_axis(axis)) {
        sums.assert_is(actual);
    }
    written(rng, &sums, |mut out| fuse!(out = (x - a).sum_axis(axis)));
    if model.dims[axis] > 0 {
        let first_greatest = terms.by_lanes(axis, 1, |lane| {
            (0..lane.len()).reduce(|best, at| if lane[at] > lane[best] { at } else { best })
        });
        for actual in plain_and_fused!((x - a).argmax_axis(axis)) {
            first_greatest.without_axis(axis).assert_is(actual);
        }
    }
    Some(sums)
}

fn vector_maths(rng: &mut Rng, x: Dynamic<'_, f32>, model: &Model<f32>) -> Option<Model<f32>> {
    let (a, a_model) = operand(rng, model);
    let a = a.view();
    // No term is negative, so nothing cancels and the error stays relative.
    let expected = model.zipped(&a_model, |x, a| {
        (x / 64.0).exp() * (a / 128.0).tanh() + x.ln_1p()
    });
    for actual in plain_and_fused!((x / 64.0).exp() * (a / 128.0).tanh() + x.ln_1p()) {
        expected.assert_near(0.0, actual);
    }
    Some(expected)
}

fn softmax(rng: &mut Rng, x: Dynamic<'_, f32>, model: &Model<f32>) -> Option<Model<f32>> {
    let axis = rng.choice(0..model.dims.len())?;
    // The exponential of a byte fits `f64`, so the model needs no shift.
    let logarithms = model
        .mapped(f64::from)
        .by_lanes(axis, model.dims[axis], |lane| {
            let total: f64 = lane.iter().map(|x| x.exp()).sum();
            lane.into_iter().map(move |x| x - total.ln())
        });
    logarithms
        .mapped(|x| x.exp() as f32)
        .assert_near(1e-37, x.softmax(axis));
    let logarithms = logarithms.mapped(|x| x as f32);
    logarithms.assert_near(1e-5, x.log_softmax(axis));
    Some(logarithms)
}
