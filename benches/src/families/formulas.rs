//! Vector maths beside rten-vecmath, and formulas beside loops that are compiled for the processor.

use std::hint::black_box;
use std::mem::MaybeUninit;

use ndarray::{Array2, ArrayView1, ArrayView2, NewAxis};
use rankwise::math;
use rankwise::prelude::*;
use rten_simd::{SimdOp, SimdUnaryOp};

use crate::harness::{Case, OURS, PLAIN, Suite, samples};

const RTEN: &str = "rten-vecmath";
const NDARRAY: &str = "ndarray";
/// The elements of each operand: some that the caches hold, and some that they do not.
const SIZES: [(usize, &str); 2] = [(4096, "in cache"), (1 << 24, "in memory")];
const ROWS: [usize; 5] = [3, 16, 50, 256, 1000];

type Matrix<'a> = View<'a, f32, (Dyn, Dyn)>;

/// Numbers from `low` up to `low + 8`.
fn numbers(count: usize, seed: u64, low: f32) -> Vec<f32> {
    samples::<f32>(count, seed)
        .iter()
        .map(|x| low + x / 256.0)
        .collect()
}

fn is_close(actual: &f32, expected: &f32) -> bool {
    (actual - expected).abs() <= 1e-4 * (expected.abs() + 0.1)
}

fn matrix(elements: &[f32], columns: usize) -> Matrix<'_> {
    View::from_shape_slice([elements.len() / columns, columns], elements).unwrap()
}

fn matrix_mut(elements: &mut [f32], columns: usize) -> ViewMut<'_, f32, (Dyn, Dyn)> {
    ViewMut::from_shape_slice([elements.len() / columns, columns], elements).unwrap()
}

fn array(elements: &[f32], columns: usize) -> ArrayView2<'_, f32> {
    ArrayView2::from_shape((elements.len() / columns, columns), elements).unwrap()
}

fn copy_out(result: &Array2<f32>, output: &mut [f32]) {
    output.copy_from_slice(result.as_slice().unwrap());
}

fn uninitialised(output: &mut [f32]) -> &mut [MaybeUninit<f32>] {
    // SAFETY: the layouts are the same, and rten-vecmath writes only numbers.
    unsafe { &mut *(std::ptr::from_mut(output) as *mut [MaybeUninit<f32>]) }
}

/// Each function that rten-vecmath has, and softmax.
pub fn functions(suite: &mut Suite<'_>) {
    macro_rules! function {
        ($name:literal, $low:literal, |$x:ident| $ours:expr, $exact:expr, $theirs:expr) => {
            for (count, place) in SIZES {
                suite.case(&format!("{}, {place}", $name), |budget| {
                    let input = numbers(count, 1, $low);
                    let $x = matrix(&input, count);
                    Case::new(input.iter().map(|&$x| $exact).collect())
                        .agreeing(is_close)
                        .with(OURS, |output| fuse!(matrix_mut(output, count) = $ours))
                        .with(RTEN, |output| {
                            _ = $theirs.map(&input, uninitialised(output))
                        })
                        .run(budget)
                });
            }
        };
    }
    function!("exp", -4.0, |x| x.exp(), x.exp(), rten_vecmath::Exp {});
    function!("ln", 0.1, |x| x.ln(), x.ln(), rten_vecmath::Ln {});
    function!(
        "ln_1p",
        0.1,
        |x| x.ln_1p(),
        x.ln_1p(),
        rten_vecmath::Ln1p {}
    );
    function!("sin", -4.0, |x| x.sin(), x.sin(), rten_vecmath::Sin::new());
    function!("cos", -4.0, |x| x.cos(), x.cos(), rten_vecmath::Cos::new());
    function!("tanh", -4.0, |x| x.tanh(), x.tanh(), rten_vecmath::Tanh {});
    function!(
        "erf",
        -4.0,
        |x| x.erf(),
        math::erf(f64::from(x)) as f32,
        rten_vecmath::Erf {}
    );
    function!(
        "sigmoid",
        -4.0,
        |x| x.sigmoid(),
        1.0 / (1.0 + (-x).exp()),
        rten_vecmath::Sigmoid {}
    );

    // Each contender makes a new buffer, and gives its last row.
    const ROW: usize = 512;
    for (count, place) in SIZES {
        suite.case(&format!("softmax, {place}"), |budget| {
            let input = numbers(count, 1, -4.0);
            let weights = input[count - ROW..].iter().map(|x| x.exp());
            let total: f32 = weights.clone().sum();
            Case::new(weights.map(|weight| weight / total).collect())
                .agreeing(is_close)
                .with(OURS, |output| {
                    let result = black_box(matrix(&input, ROW).softmax(Last));
                    output.copy_from_slice(&result.as_slice()[count - ROW..]);
                })
                .with(RTEN, |output| {
                    let mut result = Box::<[f32]>::new_uninit_slice(count);
                    let rows = input.chunks(ROW).zip(result.chunks_mut(ROW));
                    let last = rows
                        .map(|(from, to)| rten_vecmath::Softmax::new(from, to).dispatch())
                        .reduce(|_, row| row);
                    output.copy_from_slice(last.unwrap());
                    black_box(result);
                })
                .run(budget)
        });
    }

    suite.case("exp in a closure, in cache", |budget| {
        let input = numbers(SIZES[0].0, 1, -4.0);
        let x = matrix(&input, input.len());
        Case::new(input.iter().map(|x| x.exp()).collect())
            .agreeing(is_close)
            .with(OURS, |output| {
                zip((matrix_mut(output, input.len()), x)).for_each(|y, &x| *y = math::exp(x))
            })
            .with(PLAIN, |output| {
                output
                    .iter_mut()
                    .zip(&input)
                    .for_each(|(y, x)| *y = x.exp())
            })
            .run(budget)
    });
}

/// Runs `body` with AVX2 and FMA, where the processor has them. Mark it `#[inline(always)]`.
fn for_this_processor(body: impl FnOnce()) {
    #[cfg(target_arch = "x86_64")]
    if is_x86_feature_detected!("avx2") && is_x86_feature_detected!("fma") {
        #[target_feature(enable = "avx2,fma")]
        fn enter(body: impl FnOnce()) {
            body();
        }
        // SAFETY: both features were detected.
        return unsafe { enter(body) };
    }
    body();
}

/// The sum of `term` over two rows, in 16 partial sums.
#[inline(always)]
fn sum_of(a: &[f32], b: &[f32], term: impl Fn(f32, f32) -> f32) -> f32 {
    let ((a_blocks, a_rest), (b_blocks, b_rest)) = (a.as_chunks::<16>(), b.as_chunks::<16>());
    let mut total = 0.0;
    if !a_blocks.is_empty() {
        let mut sums = [0.0; 16];
        for (a, b) in a_blocks.iter().zip(b_blocks) {
            for lane in 0..16 {
                sums[lane] += term(a[lane], b[lane]);
            }
        }
        total = sums.iter().sum();
    }
    a_rest
        .iter()
        .zip(b_rest)
        .fold(total, |total, (&a, &b)| total + term(a, b))
}

/// A case whose expected output is that of the hand-written loop.
macro_rules! beside_loop {
    ($len:expr, |$output:ident| $plain:expr) => {{
        let plain = |$output: &mut [f32]| {
            for_this_processor(
                #[inline(always)]
                || $plain,
            )
        };
        let mut expected = vec![0.0; $len];
        plain(&mut expected);
        Case::new(expected).agreeing(is_close).with(PLAIN, plain)
    }};
}

/// Five formulas on about 32,000 elements, in rows of each length.
pub fn formulas(suite: &mut Suite<'_>) {
    for n in ROWS.map(black_box) {
        let rows = 32_000 / n;
        let (a, b) = (numbers(rows * n, 1, -4.0), numbers(rows * n, 2, -4.0));
        let (x, y) = (matrix(&a, n), matrix(&b, n));
        let squared = |a: f32, b: f32| (a - b) * (a - b);

        suite.case(&format!("squared differences, rows of {n}"), |budget| {
            beside_loop!(rows, |output| for (sum, (a, b)) in output
                .iter_mut()
                .zip(a.chunks_exact(n).zip(b.chunks_exact(n)))
            {
                *sum = sum_of(a, b, squared);
            })
            .with(OURS, |output| {
                fuse!(matrix_mut(output, 1) = (x - y).powi(2).sum_axis(Keep::<1>))
            })
            .with(NDARRAY, |output| {
                let sums = (&array(&a, n) - &array(&b, n))
                    .pow2()
                    .sum_axis(ndarray::Axis(1));
                output.copy_from_slice(sums.as_slice().unwrap());
            })
            .run(budget)
        });

        suite.case(&format!("pairwise distances, rows of {n}"), |budget| {
            let few = &a[..16 * n];
            beside_loop!(16 * rows, |output| for (line, a) in
                output.chunks_exact_mut(rows).zip(few.chunks_exact(n))
            {
                for (sum, b) in line.iter_mut().zip(b.chunks_exact(n)) {
                    *sum = sum_of(a, b, squared);
                }
            })
            .with(OURS, |output| {
                fuse!(
                    matrix_mut(output, rows) = (matrix(few, n).insert_axis(Axis::<1>) - y)
                        .powi(2)
                        .sum_axis(Last)
                );
            })
            .with(NDARRAY, |output| {
                let differences =
                    &array(few, n).slice(ndarray::s![.., NewAxis, ..]) - &array(&b, n);
                copy_out(&differences.pow2().sum_axis(ndarray::Axis(2)), output);
            })
            .run(budget)
        });

        suite.case(&format!("five-point stencil, rows of {n}"), |budget| {
            let width = n + 2;
            let grid = numbers((rows + 2) * width, 3, 0.0);
            beside_loop!(
                rows * n,
                |output| for (i, line) in output.chunks_exact_mut(n).enumerate() {
                    let part = |down: usize, right: usize| &grid[(i + down) * width + right..][..n];
                    let (above, below, left, right) =
                        (part(0, 1), part(2, 1), part(1, 0), part(1, 2));
                    let neighbours = above.iter().zip(below).zip(left.iter().zip(right));
                    for (result, ((above, below), (left, right))) in line.iter_mut().zip(neighbours)
                    {
                        *result = 0.25 * (above + below + left + right);
                    }
                }
            )
            .with(OURS, |output| {
                let u = matrix(&grid, width);
                let (above, below) = (u.slice(s![..-2, 1..-1]), u.slice(s![2.., 1..-1]));
                let (left, right) = (u.slice(s![1..-1, ..-2]), u.slice(s![1..-1, 2..]));
                fuse!(matrix_mut(output, n) = 0.25 * (above + below + left + right));
            })
            .with(NDARRAY, |output| {
                let u = array(&grid, width);
                let part = |down: usize, right: usize| {
                    u.slice(ndarray::s![down..down + rows, right..right + n])
                };
                copy_out(
                    &(0.25 * (&part(0, 1) + &part(2, 1) + part(1, 0) + part(1, 2))),
                    output,
                );
            })
            .run(budget)
        });

        suite.case(&format!("a * x + y, rows of {n}"), |budget| {
            let scale = black_box(1.5);
            beside_loop!(rows * n, |output| for (result, (x, y)) in
                output.iter_mut().zip(a.iter().zip(&b))
            {
                *result = scale * x + y;
            })
            .with(OURS, |output| fuse!(matrix_mut(output, n) = scale * x + y))
            .with(NDARRAY, |output| {
                copy_out(&(scale * &array(&a, n) + array(&b, n)), output)
            })
            .run(budget)
        });

        suite.case(&format!("layer norm, rows of {n}"), |budget| {
            let (gain, bias) = (&b[..n], &b[n..2 * n]);
            beside_loop!(rows * n, |output| for (line, x) in
                output.chunks_exact_mut(n).zip(a.chunks_exact(n))
            {
                let mean = sum_of(x, x, |x, _| x) / n as f32;
                let scale = 1.0 / (sum_of(x, x, |x, _| squared(x, mean)) / n as f32 + 1e-2).sqrt();
                for (result, (x, (gain, bias))) in
                    line.iter_mut().zip(x.iter().zip(gain.iter().zip(bias)))
                {
                    *result = (x - mean) * scale * gain + bias;
                }
            })
            .with(OURS, |output| {
                let mean = x.mean_axis(Keep::<1>);
                let scale = fuse!(
                    ((x - mean).powi(2).mean_axis(Keep::<1>) + 1e-2)
                        .sqrt()
                        .recip()
                );
                fuse!(
                    matrix_mut(output, n) = (x - mean) * scale * matrix(gain, n) + matrix(bias, n)
                );
            })
            .with(NDARRAY, |output| {
                let mean = |x: ArrayView2<'_, f32>| {
                    x.mean_axis(ndarray::Axis(1))
                        .unwrap()
                        .insert_axis(ndarray::Axis(1))
                };
                let centred = &array(&a, n) - &mean(array(&a, n));
                let scale = (mean(centred.pow2().view()) + 1e-2).sqrt().recip();
                copy_out(
                    &(centred * scale * ArrayView1::from(gain) + ArrayView1::from(bias)),
                    output,
                );
            })
            .run(budget)
        });
    }
}

/// Formulas on small static shapes, beside a plain loop.
pub fn static_shapes(suite: &mut Suite<'_>) {
    fn cases<S: StaticShape, const LEN: usize>(suite: &mut Suite<'_>, name: &str) {
        let arrays = [1, 2].map(|seed| <[f32; LEN]>::try_from(numbers(LEN, seed, -4.0)).unwrap());
        let tensors = arrays
            .each_ref()
            .map(|array| View::<f32, S>::from_slice(array).unwrap().to_tensor());

        suite.case(&format!("a * x + x * y, {name}"), |budget| {
            let plain = |output: &mut [f32]| {
                let [x, y] = black_box(&arrays);
                let result: [f32; LEN] = std::array::from_fn(|i| 1.5 * x[i] + x[i] * y[i]);
                output.copy_from_slice(&result);
            };
            let mut expected = vec![0.0; LEN];
            plain(&mut expected);
            Case::new(expected)
                .with(PLAIN, plain)
                .with(OURS, |output| {
                    let [x, y] = black_box(&tensors);
                    output.copy_from_slice(fuse!(1.5 * x + x * y).as_slice());
                })
                .run(budget)
        });

        suite.case(&format!("squared differences, {name}"), |budget| {
            let plain = || {
                let [x, y] = black_box(&arrays);
                (0..LEN).map(|i| (x[i] - y[i]) * (x[i] - y[i])).sum()
            };
            Case::new(vec![plain()])
                .agreeing(is_close)
                .with(PLAIN, |output| output[0] = plain())
                .with(OURS, |output| {
                    let [x, y] = black_box(&tensors);
                    output[0] = fuse!((x - y).powi(2).sum());
                })
                .run(budget)
        });
    }
    cases::<shape![3], 3>(suite, "[3]");
    cases::<shape![4, 4], 16>(suite, "[4, 4]");
    cases::<shape![8, 8], 64>(suite, "[8, 8]");
}
