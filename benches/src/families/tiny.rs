//! Whole calls on tiny tensors with runtime shapes, each beside the same kind of ndarray.

use std::hint::black_box;

use rankwise::prelude::*;

use crate::harness::{Case, OURS, Suite, samples};

/// The rows of a family, for a conversion that gives both libraries' tensors their kind of shape.
macro_rules! calls {
    ($suite:ident, $($convert:ident)?) => {
        for dims @ [rows, columns] in [[3, 3], [5, 6]] {
            let values: Vec<f32> = samples(rows * columns, 1);
            let ours = Tensor::<f32, (Dyn, Dyn)>::from_shape_vec(dims, values.clone()).unwrap()$(.$convert())?;
            let theirs = ndarray::Array::from_shape_vec(dims, values.clone()).unwrap()$(.$convert())?;
            let (sum, count) = (values.iter().sum::<f32>(), values.len() as f32);
            let norm = values.iter().map(|x| x * x).sum::<f32>().sqrt();
            let inputs = (format!("`[{rows},{columns}]`"), &ours, &theirs);
            call($suite, "map of", &inputs, 2.0 * values[0],
                |x| black_box(&x.map(|x| 2.0 * x)).as_slice()[0],
                |x| *black_box(&x.map(|x| 2.0 * x)).first().unwrap());
            call($suite, "`a + a` of", &inputs, 2.0 * values[0],
                |x| black_box(&(x + x)).as_slice()[0],
                |x| *black_box(&(x + x)).first().unwrap());
            call($suite, "sum of", &inputs, sum, |x| x.sum(), |x| x.sum());
            call($suite, "mean of", &inputs, sum / count, |x| x.mean(), |x| x.mean().unwrap());
            call($suite, "norm of", &inputs, norm, |x| x.norm(), |x| x.fold(0.0, |sum, x| sum + x * x).sqrt());
        }
    };
}

fn call<A, B>(
    suite: &mut Suite<'_>,
    what: &str,
    (shape, a, b): &(String, &A, &B),
    expected: f32,
    ours: impl Fn(&A) -> f32,
    theirs: impl Fn(&B) -> f32,
) {
    suite.case(&format!("{what} {shape}"), |budget| {
        Case::new(vec![expected])
            .agreeing(|actual, expected| (actual - expected).abs() <= 1e-5 * expected)
            .with(OURS, |output| output[0] = ours(a))
            .with("ndarray", |output| output[0] = theirs(b))
            .run(budget / 4)
    });
}

/// `Dyn` extents beside `Ix2`.
pub fn static_rank(suite: &mut Suite<'_>) {
    calls!(suite,);
}

/// `DynRank` beside `IxDyn`.
pub fn runtime_rank(suite: &mut Suite<'_>) {
    calls!(suite, into_dyn);
}
