//! Many rows of 8 to 30 elements that do not merge into one run.
//!
//! rankwise and ndarray learn the row's length at run time. mdarray has it as a constant.

use std::hint::black_box;

use mdarray::expr::{self, Expression};
use ndarray::{ArrayView, ArrayViewMut, Zip};
use rankwise::prelude::*;

use crate::harness::{Case, OURS, Suite, samples};

const ROWS: usize = 4096;
/// A crop leaves out so many elements of each row.
const MARGIN: usize = 5;

fn matrix(elements: &[f32]) -> View<'_, f32, (Dyn, Dyn)> {
    View::from_shape_slice([ROWS, elements.len() / ROWS], elements).unwrap()
}

fn matrix_mut(elements: &mut [f32]) -> ViewMut<'_, f32, (Dyn, Dyn)> {
    ViewMut::from_shape_slice([ROWS, elements.len() / ROWS], elements).unwrap()
}

fn array(elements: &[f32]) -> ndarray::ArrayView2<'_, f32> {
    ArrayView::from_shape([ROWS, elements.len() / ROWS], elements).unwrap()
}

fn array_mut(elements: &mut [f32]) -> ndarray::ArrayViewMut2<'_, f32> {
    ArrayViewMut::from_shape([ROWS, elements.len() / ROWS], elements).unwrap()
}

fn columns<const N: usize>(suite: &mut Suite<'_>) {
    let (a, b): (Vec<f32>, Vec<f32>) = (samples(ROWS * N, 1), samples(ROWS, 2));
    let shape = (ROWS, mdarray::Const::<N>);
    suite.case(&format!("add a column to rows of {N}"), |budget| {
        Case::new((0..ROWS * N).map(|at| a[at] + b[at / N]).collect())
            .memcpy(&a)
            .with(OURS, |output| {
                zip((matrix_mut(output), matrix(&a), matrix(&b))).for_each(|sum, a, b| *sum = a + b)
            })
            .with("ndarray", |output| {
                Zip::from(array_mut(output))
                    .and(array(&a))
                    .and_broadcast(array(&b))
                    .for_each(|sum, a, b| *sum = a + b)
            })
            .with("mdarray", |output| {
                let mut output = mdarray::ViewMut::from(output).into_shape(shape);
                let a = mdarray::View::from(&a[..]).into_shape(shape);
                (output.rows_mut().zip(a.rows()))
                    .zip(mdarray::View::from(&b[..]))
                    .for_each(|((mut sum, a), &b)| sum.assign(a + expr::fill(b)))
            })
            .run(budget / 2)
    });
    suite.case(&format!("copy a column to rows of {N}"), |budget| {
        Case::new((0..ROWS * N).map(|at| b[at / N]).collect())
            .memcpy(&a)
            .with(OURS, |output| matrix_mut(output).assign(matrix(&b)))
            .with("ndarray", |output| array_mut(output).assign(&array(&b)))
            .with("mdarray", |output| {
                let mut output = mdarray::ViewMut::from(output).into_shape(shape);
                (output.rows_mut().zip(mdarray::View::from(&b[..])))
                    .for_each(|(mut row, &b)| row.fill(b))
            })
            .run(budget / 2)
    });
}

fn crops<const N: usize>(suite: &mut Suite<'_>) {
    let (width, pitch) = (black_box(N), N + MARGIN);
    // Small integers make every order of summation exact.
    let whole: Vec<f32> = (samples::<u8>(ROWS * pitch, 1).iter())
        .map(|&byte| f32::from(byte % 8))
        .collect();
    let inside = |at: usize| at % pitch < N;
    suite.case(&format!("fill a crop with rows of {N}"), |budget| {
        let value = black_box(1.5);
        let expected = (0..whole.len()).map(|at| if inside(at) { value } else { 0.0 });
        Case::new(expected.collect())
            .memcpy(&whole[..ROWS * N])
            .with(OURS, |output| {
                matrix_mut(output).slice_mut(s![.., ..width]).fill(value)
            })
            .with("ndarray", |output| {
                let mut output = array_mut(output);
                output.slice_mut(ndarray::s![.., ..width]).fill(value)
            })
            .with("mdarray", |output| {
                let mut output = mdarray::ViewMut::from(output).into_shape([ROWS, N + MARGIN]);
                output.view_mut(.., ..N).fill(value)
            })
            .run(budget / 2)
    });
    suite.case(&format!("sum a crop with rows of {N}"), |budget| {
        let terms = (0..whole.len()).filter(|&at| inside(at));
        Case::new(vec![terms.map(|at| whole[at]).sum()])
            .memcpy(&whole[..ROWS * N])
            .with(OURS, |output| {
                output[0] = matrix(&whole).slice(s![.., ..width]).sum()
            })
            .with("ndarray", |output| {
                output[0] = array(&whole).slice(ndarray::s![.., ..width]).sum()
            })
            .with("mdarray", |output| {
                let whole = mdarray::View::from(&whole[..]).into_shape([ROWS, N + MARGIN]);
                output[0] = whole.view(.., ..N).fold(0.0, |sum, term| sum + term)
            })
            .run(budget / 2)
    });
}

pub fn run(suite: &mut Suite<'_>) {
    macro_rules! lengths {
        ($($length:literal)+) => {
            $(columns::<$length>(suite);)+
            $(crops::<$length>(suite);)+
        };
    }
    lengths!(8 11 16 21 30);
}
