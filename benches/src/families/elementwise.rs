//! Arithmetic with broadcasting and mixed layouts, into an output that already exists.

use mdarray::expr::{self, Expression};
use ndarray::{ArrayView, ArrayViewMut, Zip};
use rankwise::prelude::*;

use crate::harness::{Case, OURS, PLAIN, Suite, gathered, samples};

const SIDE: usize = 1024;

type Rgb = shape![720, 1280, 3];
type Output<'a, const ROWS: usize, const COLUMNS: usize> = ViewMut<'a, f32, shape![ROWS, COLUMNS]>;

/// `a + b` for a dense `a`, where `b` is seen with the given strides. `ours` fills the output.
fn sum<const ROWS: usize, const COLUMNS: usize, const DOWN: usize, const ACROSS: usize>(
    suite: &mut Suite<'_>,
    name: &str,
    ours: impl Fn(Output<'_, ROWS, COLUMNS>, View<'_, f32, shape![ROWS, COLUMNS]>, &[f32]),
) {
    suite.case(name, |budget| {
        let a: Vec<f32> = samples(ROWS * COLUMNS, 1);
        let b: Vec<f32> = samples((ROWS - 1) * DOWN + (COLUMNS - 1) * ACROSS + 1, 2);
        let (shape, strides) = ([ROWS, COLUMNS], [DOWN as isize, ACROSS as isize]);
        let expected = a
            .iter()
            .zip(gathered(&b, &shape, &strides))
            .map(|(a, b)| a + b)
            .collect();
        let case = Case::new(expected)
            .memcpy(&a)
            .with(OURS, |output| {
                ours(
                    ViewMut::from_slice(output).unwrap(),
                    View::from_slice(&a).unwrap(),
                    &b,
                )
            })
            .with("ndarray", |output| {
                let b = ArrayView::from_shape(
                    ndarray::ShapeBuilder::strides(shape, [DOWN, ACROSS]),
                    &b,
                )
                .unwrap();
                Zip::from(ArrayViewMut::from_shape(shape, output).unwrap())
                    .and(ArrayView::from_shape(shape, &a).unwrap())
                    .and(b)
                    .for_each(|output, a, b| *output = a + b);
            })
            .with("mdarray", |output| {
                let mut output = mdarray::ViewMut::from(output)
                    .into_shape((mdarray::Const::<ROWS>, mdarray::Const::<COLUMNS>));
                let a = mdarray::View::from(&a[..])
                    .into_shape((mdarray::Const::<ROWS>, mdarray::Const::<COLUMNS>));
                let b = mdarray::View::from(&b[..]);
                match (DOWN, ACROSS) {
                    (0, _) => output.assign(a + b.into_shape((mdarray::Const::<COLUMNS>,))),
                    (_, 0) => output
                        .rows_mut()
                        .zip(a.rows())
                        .zip(b)
                        .for_each(|((mut output, a), &b)| output.assign(a + expr::fill(b))),
                    _ => output.assign(
                        a + b
                            .into_shape((mdarray::Const::<COLUMNS>, mdarray::Const::<ROWS>))
                            .into_transposed(),
                    ),
                }
            })
            .with(PLAIN, |output| {
                for (row, (output, a)) in output
                    .chunks_exact_mut(COLUMNS)
                    .zip(a.chunks_exact(COLUMNS))
                    .enumerate()
                {
                    let b = &b[row * DOWN..][..(COLUMNS - 1) * ACROSS + 1];
                    (0..COLUMNS).for_each(|column| output[column] = a[column] + b[column * ACROSS]);
                }
            });
        if DOWN == 0 || ACROSS == 0 {
            case
        } else {
            in_two_passes(case, &a, &b, shape)
        }
        .run(budget)
    });
}

/// Adds the peers that can only transpose `b` into the output, followed by a dense sum.
fn in_two_passes<'a>(
    case: Case<'a, f32>,
    a: &'a [f32],
    b: &'a [f32],
    [rows, columns]: [usize; 2],
) -> Case<'a, f32> {
    let add = move |output: &mut [f32]| {
        output
            .iter_mut()
            .zip(a)
            .for_each(|(output, a)| *output += a)
    };
    let from = strided_view::StridedView::new(b, &[rows, columns], &[1, rows as isize], 0).unwrap();
    case.with("strided-perm, two passes", move |output| {
        let mut to =
            strided_view::StridedViewMut::new(output, &[rows, columns], &[columns as isize, 1], 0)
                .unwrap();
        strided_perm::copy_into(&mut to, &from, threadteam::Exec::serial()).unwrap();
        add(output);
    })
    .with("transpose, two passes", move |output| {
        transpose::transpose(b, output, rows, columns);
        add(output);
    })
}

fn add_row<const ROWS: usize, const COLUMNS: usize>(
    mut output: Output<'_, ROWS, COLUMNS>,
    a: View<'_, f32, shape![ROWS, COLUMNS]>,
    b: &[f32],
) {
    let b = View::<f32, shape![COLUMNS]>::from_slice(b).unwrap();
    zip((&mut output, a, b)).for_each(|output, a, b| *output = a + b);
}

fn add_column<const ROWS: usize, const COLUMNS: usize>(
    mut output: Output<'_, ROWS, COLUMNS>,
    a: View<'_, f32, shape![ROWS, COLUMNS]>,
    b: &[f32],
) {
    let b = View::<f32, shape![ROWS, Unit]>::from_slice(b).unwrap();
    zip((&mut output, a, b)).for_each(|output, a, b| *output = a + b);
}

fn add_transposed<const N: usize>(
    mut output: Output<'_, N, N>,
    a: View<'_, f32, shape![N, N]>,
    b: &[f32],
) {
    let b = View::<f32, shape![N, N]>::from_slice(b).unwrap();
    zip((&mut output, a, b.transpose())).for_each(|output, a, b| *output = a + b);
}

fn planar_floats(suite: &mut Suite<'_>) {
    const SCALE: f32 = 1.0 / 255.0;
    const PIXELS: usize = 1080 * 1920;
    suite.case("HWC u8 to CHW f32 with a scale, 1080p", |budget| {
        let image: Vec<u8> = samples(PIXELS * 3, 1);
        let scaled = |&byte: &u8| f32::from(byte) * SCALE;
        let expected: Vec<f32> = gathered(&image, &[3, PIXELS], &[1, 3])
            .iter()
            .map(scaled)
            .collect();
        Case::new(expected.clone())
            .memcpy(&expected)
            .with(OURS, |output| {
                let mut output = ViewMut::<f32, shape![3, 1080, 1920]>::from_slice(output).unwrap();
                let image = View::<u8, shape![1080, 1920, 3]>::from_slice(&image).unwrap();
                zip((&mut output, image.permute(axes![2, 0, 1])))
                    .for_each(|output, byte| *output = scaled(byte));
            })
            .with("ndarray", |output| {
                let image = ArrayView::from_shape([1080, 1920, 3], &image)
                    .unwrap()
                    .permuted_axes([2, 0, 1]);
                Zip::from(ArrayViewMut::from_shape([3, 1080, 1920], output).unwrap())
                    .and(image)
                    .for_each(|output, byte| *output = scaled(byte));
            })
            .with("mdarray", |output| {
                let image = mdarray::View::from(&image[..])
                    .into_shape([1080, 1920, 3])
                    .into_permuted([2, 0, 1]);
                mdarray::ViewMut::from(output)
                    .into_shape([3, 1080, 1920])
                    .assign(image.map(scaled));
            })
            .with(PLAIN, |output| {
                for (channel, plane) in output.chunks_exact_mut(PIXELS).enumerate() {
                    plane
                        .iter_mut()
                        .zip(image.chunks_exact(3))
                        .for_each(|(output, pixel)| *output = scaled(&pixel[channel]));
                }
            })
            .run(budget)
    });
}

fn multiply_add<const N: usize>(suite: &mut Suite<'_>) {
    suite.case(&format!("`a*b + c`, {N} elements"), |budget| {
        let inputs: [Vec<f32>; 3] = [1, 2, 3].map(|seed| samples(N, seed));
        let [a, b, c] = inputs.each_ref().map(Vec::as_slice);
        Case::new((0..N).map(|index| a[index] * b[index] + c[index]).collect())
            .memcpy(a)
            .with(OURS, |output| {
                let [a, b, c] =
                    [a, b, c].map(|input| View::<f32, shape![N]>::from_slice(input).unwrap());
                let mut output = ViewMut::<f32, shape![N]>::from_slice(output).unwrap();
                zip((&mut output, a, b, c)).for_each(|output, a, b, c| *output = a * b + c);
            })
            .with("ndarray", |output| {
                Zip::from(output)
                    .and(a)
                    .and(b)
                    .and(c)
                    .for_each(|output, a, b, c| *output = a * b + c)
            })
            .with("mdarray", |output| {
                let [a, b, c] = [a, b, c].map(mdarray::View::from);
                mdarray::ViewMut::from(output).assign(a * b + c);
            })
            .with(PLAIN, |output| {
                let (output, a, b, c) = (&mut output[..N], &a[..N], &b[..N], &c[..N]);
                (0..N).for_each(|index| output[index] = a[index] * b[index] + c[index]);
            })
            .run(budget)
    });
}

/// Copies every `STEP`th column of a matrix of `COLUMNS` columns, which `ours` does for rankwise.
fn stepped<const COLUMNS: usize, const STEP: isize>(
    suite: &mut Suite<'_>,
    name: &str,
    ours: impl Fn(Output<'_, SIDE, SIDE>, &[f32]),
) {
    suite.case(name, |budget| {
        let source: Vec<f32> = samples(SIDE * COLUMNS, 1);
        let column = |index: usize| {
            if STEP < 0 {
                COLUMNS - 1 - index
            } else {
                index * STEP.unsigned_abs()
            }
        };
        Case::new(
            (0..SIDE * SIDE)
                .map(|index| source[index / SIDE * COLUMNS + column(index % SIDE)])
                .collect(),
        )
        .memcpy(&source[..SIDE * SIDE])
        .with(OURS, |output| {
            ours(ViewMut::from_slice(output).unwrap(), &source)
        })
        .with("ndarray", |output| {
            let source = ArrayView::from_shape([SIDE, COLUMNS], &source).unwrap();
            ArrayViewMut::from_shape([SIDE, SIDE], output)
                .unwrap()
                .assign(&source.slice_axis(ndarray::Axis(1), ndarray::Slice::new(0, None, STEP)));
        })
        .with("mdarray", |output| {
            let source = mdarray::View::from(&source[..]).into_shape([SIDE, COLUMNS]);
            mdarray::ViewMut::from(output)
                .into_shape([SIDE, SIDE])
                .assign(source.view(.., mdarray::step(.., STEP)));
        })
        .with(PLAIN, |output| {
            for (output, source) in output
                .chunks_exact_mut(SIDE)
                .zip(source.chunks_exact(COLUMNS))
            {
                (0..SIDE).for_each(|index| output[index] = source[column(index)]);
            }
        })
        .run(budget)
    });
}

/// Reverses one axis of a 720p RGB image, which `ours` does for rankwise.
fn flipped<const AXIS: usize>(
    suite: &mut Suite<'_>,
    name: &str,
    ours: impl Fn(ViewMut<'_, u8, Rgb>, View<'_, u8, Rgb>),
) {
    const SHAPE: [usize; 3] = [720, 1280, 3];
    let place = |row: usize, column: usize, channel: usize| {
        let mut index = [row, column, channel];
        index[AXIS] = SHAPE[AXIS] - 1 - index[AXIS];
        (index[0] * SHAPE[1] + index[1]) * SHAPE[2] + index[2]
    };
    suite.case(name, |budget| {
        let image: Vec<u8> = samples(SHAPE.iter().product(), 1);
        let expected =
            (0..image.len()).map(|at| image[place(at / 3 / SHAPE[1], at / 3 % SHAPE[1], at % 3)]);
        Case::new(expected.collect())
            .memcpy(&image)
            .with(OURS, |output| {
                ours(
                    ViewMut::from_slice(output).unwrap(),
                    View::from_slice(&image).unwrap(),
                )
            })
            .with("ndarray", |output| {
                let mut image = ArrayView::from_shape(SHAPE, &image).unwrap();
                image.invert_axis(ndarray::Axis(AXIS));
                ArrayViewMut::from_shape(SHAPE, output)
                    .unwrap()
                    .assign(&image);
            })
            .with(PLAIN, |output| {
                for (row, line) in output.chunks_exact_mut(SHAPE[1] * 3).enumerate() {
                    for (column, pixel) in line.chunks_exact_mut(3).enumerate() {
                        (0..3).for_each(|channel| {
                            pixel[channel] = image[place(row, column, channel)]
                        });
                    }
                }
            })
            .run(budget)
    });
}

pub fn run(suite: &mut Suite<'_>) {
    planar_floats(suite);
    sum::<SIDE, SIDE, 0, 1>(suite, "`[1024,1024] + [1024]`", add_row);
    sum::<SIDE, SIDE, 1, 0>(suite, "`[1024,1024] + [1024,1]`", add_column);
    sum::<262144, 3, 0, 1>(suite, "`[262144,3] + [3]`", add_row);
    sum::<262144, 3, 1, 0>(suite, "`[262144,3] + [262144,1]`", add_column);
    sum::<65536, 16, 1, 0>(suite, "`[65536,16] + [65536,1]`", add_column);
    sum::<SIDE, SIDE, 1, SIDE>(suite, "`a + bᵀ`, 1024²", add_transposed);
    sum::<1000, 1000, 1, 1000>(suite, "`a + bᵀ`, 1000²", add_transposed);
    multiply_add::<4096>(suite);
    multiply_add::<{ 1 << 20 }>(suite);
    stepped::<2048, 2>(
        suite,
        "copy with step 2, to 1024²",
        |mut output, source| {
            output.assign(
                View::<f32, shape![1024, 2048]>::from_slice(source)
                    .unwrap()
                    .slice(s![.., ..;2]),
            );
        },
    );
    stepped::<1024, -1>(
        suite,
        "copy with rows reversed, 1024²",
        |mut output, source| {
            output.assign(
                View::<f32, shape![1024, 1024]>::from_slice(source)
                    .unwrap()
                    .slice(s![.., ..;-1]),
            );
        },
    );
    flipped::<2>(suite, "RGB to BGR, 720p u8", |mut output, image| {
        output.assign(image.slice(s![.., .., ..;-1]))
    });
    flipped::<1>(suite, "mirror RGB, 720p u8", |mut output, image| {
        output.assign(image.slice(s![.., ..;-1, ..]))
    });
}
