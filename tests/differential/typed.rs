//! Chains whose shapes and strides are in the types, so that the compiler plans their loops.
//!
//! Each choice of transforms is a type of its own, so the chains are short and the shapes few: one
//! small enough to unroll, one for an inline nest, one for the shared kernels, and one with `Dyn`.

use fastrand::Rng;
use rankwise::Layout;
use rankwise::prelude::*;

use crate::model::{Element, Model, distance, random, written};

pub const CHAINS: [fn(&mut Rng); 4] = [
    |rng| chain::<f32, Const<2>, Const<3>, Const<4>>(rng, [2, 3, 4]),
    |rng| chain::<f64, Const<5>, Unit, Const<16>>(rng, [5, 1, 16]),
    |rng| chain::<u32, Const<19>, Const<33>, Const<3>>(rng, [19, 33, 3]),
    |rng| {
        let dims = [rng.usize(1..12), 4, rng.usize(1..12)];
        chain::<f32, Dyn, Const<4>, Dyn>(rng, dims);
    },
];

/// What a chain does next with a view of three axes.
trait Stage {
    fn run<T: Element, A: Dim, B: Dim, C: Dim, L: Layout>(
        rng: &mut Rng,
        view: View<'_, T, (A, B, C), L>,
        model: Model<T>,
    );
}

fn chain<T: Element, A: Dim, B: Dim, C: Dim>(rng: &mut Rng, dims: [usize; 3]) {
    let model = Model::<T>::of(&random(rng, &dims));
    let view = View::<T, (A, B, C)>::from_shape_slice(dims, &model.values).unwrap();
    Reorder::<Reverse<Write>>::run(rng, view, model.clone());
}

struct Reorder<Next>(Next);
impl<Next: Stage> Stage for Reorder<Next> {
    fn run<T: Element, A: Dim, B: Dim, C: Dim, L: Layout>(
        rng: &mut Rng,
        view: View<'_, T, (A, B, C), L>,
        model: Model<T>,
    ) {
        match rng.u8(..3) {
            0 => Next::run(
                rng,
                view.permute(axes![2, 0, 1]),
                model.permuted(&[2, 0, 1]),
            ),
            1 => Next::run(
                rng,
                view.swap_axes(Axis::<0>, Axis::<1>),
                model.permuted(&[1, 0, 2]),
            ),
            _ => Next::run(rng, view, model),
        }
    }
}

struct Reverse<Next>(Next);
impl<Next: Stage> Stage for Reverse<Next> {
    fn run<T: Element, A: Dim, B: Dim, C: Dim, L: Layout>(
        rng: &mut Rng,
        view: View<'_, T, (A, B, C), L>,
        model: Model<T>,
    ) {
        if rng.bool() {
            Next::run(
                rng,
                view.slice(s![.., .., ..;-1]),
                model.picked(2, (0..model.dims[2]).rev()),
            );
        } else {
            Next::run(rng, view, model);
        }
    }
}

struct Write;
impl Stage for Write {
    fn run<T: Element, A: Dim, B: Dim, C: Dim, L: Layout>(
        rng: &mut Rng,
        view: View<'_, T, (A, B, C), L>,
        model: Model<T>,
    ) {
        let copy = view.to_tensor();
        model.assert_is(&copy);
        let flat = model.reshaped(&[model.values.len()]);
        flat.assert_is(copy.reshape::<shape![Dyn]>());
        written(rng, &flat, |out| flatten_into(out, RowMajor, (view,)));
        written(rng, &model, |out| {
            out.into_shape::<(A, B, C)>().assign(view)
        });

        let sums = view.sum_axis(Keep::<1>);
        let summed = model.reduced(1, |a, b| a + b);
        summed.assert_is(&sums);
        let distances = model.zipped(&summed, distance);
        distances.assert_is(zip((view, &sums)).map(|&a, &b| distance(a, b)));
        // No element is negative, so none exceeds its sum.
        distances.assert_is(fuse!(sums - view));
    }
}
