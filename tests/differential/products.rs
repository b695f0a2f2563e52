//! A step that multiplies batches of matrices.

use fastrand::Rng;

use crate::dynamic::{Dynamic, Step};
use crate::model::{Model, broadcastable, random_in, written};

pub const STEPS: &[Step<f32>] = &[matmul];

fn matmul(rng: &mut Rng, view: Dynamic<'_, f32>, model: &Model<f32>) -> Option<Model<f32>> {
    let (batch, &[rows, columns]) = model.dims.split_last_chunk()?;
    let (view_is_left, free) = (rng.bool(), rng.usize(..=9));
    let matrix = if view_is_left {
        [columns, free]
    } else {
        [free, rows]
    };
    let dims = [&broadcastable(rng, batch)[..], &matrix].concat();
    // Small factors keep a sum of any length exact.
    let other = random_in::<f32>(rng, &dims, -4..5);
    let other_model = Model::of(&other).broadcast(&[batch, &matrix].concat());
    let mut operands = [(view, model), (other.view(), &other_model)];
    operands.rotate_left(usize::from(!view_is_left));
    let [(left, left_model), (right, right_model)] = operands;

    let (row, column) = (batch.len(), batch.len() + 1);
    let product = Model::from_fn(
        &left_model.dims_with(column, right_model.dims[column]),
        |index| {
            let term = |k: usize| {
                left_model.at(|a| if a == column { k } else { index[a] })
                    * right_model.at(|a| if a == row { k } else { index[a] })
            };
            (0..left_model.dims[column]).map(term).sum()
        },
    );
    product.assert_is(left.matmul(right));
    written(rng, &product, |out| left.matmul_into(right, out));
    Some(product)
}
