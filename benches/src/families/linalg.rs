//! Solvers and decompositions beside nalgebra's static matrices, and transforms beside glam's.
//!
//! Each contender does the whole work, and gives a few numbers of it to be compared.

use std::hint::black_box;

use nalgebra::{SMatrix, SVector};
use rankwise::prelude::*;

use crate::harness::{Case, OURS, Suite, samples};

/// Iterations branch on their data, so each call takes more matrices than the processor can learn.
const MATRICES: usize = 256;
const BATCH: usize = 10_000;

fn random<T: Float, const N: usize>(count: usize) -> Vec<Tensor2<T, N, N>> {
    let samples = samples::<i32>(count * N * N, 1);
    let element = |&sample: &i32| T::cast_from(sample.rem_euclid(199) - 99) / T::cast_from(100);
    let matrices = samples
        .chunks(N * N)
        .map(|matrix| Tensor2::from_fn(|[i, j]| element(&matrix[i * N + j])));
    // The shift keeps them regular, and still leaves the pivots to be found.
    matrices
        .map(|a| a + Tensor2::<T, N, N>::eye().flip(Axis::<0>) * T::cast_from(N + 1).sqrt())
        .collect()
}

fn definite<T: Float, const N: usize>(a: &Tensor2<T, N, N>) -> Tensor2<T, N, N> {
    a.matmul(a.transpose()) + Tensor2::<T, N, N>::eye()
}

fn near<T: Float>(a: &T, b: &T) -> bool {
    (*a - *b).abs() <= T::epsilon().sqrt() * T::cast_from(300) * (T::ONE + b.abs()).powi(2)
}

/// Times two functions of each input. Their first results stay in memory, and `summary` of each has to agree.
fn race<T: Float, A, B, X, Y>(
    suite: &mut Suite<'_>,
    name: &str,
    peer: &'static str,
    (inputs, their_inputs): (&[A], &[B]),
    (ours, summary): (impl Fn(&A) -> X, impl Fn(&X) -> T),
    (theirs, their_summary): (impl Fn(&B) -> Y, impl Fn(&Y) -> T),
) {
    fn run<T, A, X>(
        inputs: &[A],
        work: impl Fn(&A) -> X,
        summary: impl Fn(&X) -> T,
        output: &mut [T],
    ) {
        for (input, output) in inputs.iter().zip(output) {
            *output = summary(black_box(&work(input)));
        }
    }
    suite.case(
        &format!("{} {name}", std::any::type_name::<T>()),
        |budget| {
            Case::new(
                their_inputs
                    .iter()
                    .map(|input| their_summary(&theirs(input)))
                    .collect(),
            )
            .agreeing(near)
            .with(OURS, |output| run(inputs, &ours, &summary, output))
            .with(peer, |output| {
                run(their_inputs, &theirs, &their_summary, output)
            })
            .run(budget / 8)
        },
    );
}

/// nalgebra has no one bound for its decompositions at a generic size.
macro_rules! sides {
    ($suite:ident, $float:ty, $($side:literal),+) => {$({
        type Ours = Tensor2<$float, $side, $side>;
        type Theirs = SMatrix<$float, $side, $side>;
        let convert = |all: &[Ours]| Vec::from_iter(all.iter().map(|a| Theirs::from_row_slice(a.as_slice())));
        let general = random::<$float, $side>(MATRICES);
        let symmetric = Vec::from_iter(general.iter().map(definite));
        let general = (&general[..], &convert(&general)[..]);
        let symmetric = (&symmetric[..], &convert(&symmetric)[..]);
        let right = black_box((Tensor1::<$float, $side>::ones(), SVector::<$float, $side>::repeat(1.0)));
        race($suite, concat!("solve ", $side), "nalgebra", general,
            (|a| a.solve(right.0).unwrap(), |x| x[0]), (|a| a.lu().solve(&right.1).unwrap(), |x| x[0]));
        race($suite, concat!("inverse ", $side), "nalgebra", general,
            (|a| a.inverse().unwrap(), |x| x[[0, 1]]), (|a| a.try_inverse().unwrap(), |x| x[(0, 1)]));
        race($suite, concat!("cholesky ", $side), "nalgebra", symmetric,
            (|a| a.cholesky().unwrap(), |l| l[[1, 0]]), (|a| a.cholesky().unwrap().unpack(), |l| l[(1, 0)]));
        race($suite, concat!("lu ", $side), "nalgebra", general,
            (|a| a.lu().unwrap(), |lu| lu.u[[0, 0]].abs()), (|a| a.lu().unpack(), |(_, _, u)| u[(0, 0)].abs()));
        race($suite, concat!("qr ", $side), "nalgebra", general,
            (|a| a.qr().unwrap(), |qr| qr.r[[1, 1]].abs()), (|a| a.qr().unpack(), |(_, r)| r[(1, 1)].abs()));
        race($suite, concat!("eigh ", $side), "nalgebra", symmetric,
            (|a| a.eigh().unwrap(), |eigh| eigh.values[0]), (|a| a.symmetric_eigen(), |eigh| eigh.eigenvalues.min()));
        race($suite, concat!("svd ", $side), "nalgebra", general,
            (|a| a.svd().unwrap(), |svd| svd.s[0]), (|a| a.svd(true, true), |svd| svd.singular_values[0]));
    })+};
}

pub fn one_matrix(suite: &mut Suite<'_>) {
    sides!(suite, f32, 2, 3, 4, 8);
    sides!(suite, f64, 2, 3, 4, 6, 12);
}

/// Both sides allocate their results.
macro_rules! batch {
    ($suite:ident, $float:ty) => {{
        type Theirs = SMatrix<$float, 3, 3>;
        let both = |all: &[Tensor2<$float, 3, 3>]| {
            let ours =
                Tensor::<$float, shape![Dyn, 3, 3]>::from_shape_fn([BATCH, 3, 3], |[at, i, j]| {
                    all[at][[i, j]]
                });
            (
                [ours.unwrap()],
                [Vec::from_iter(
                    all.iter().map(|a| Theirs::from_row_slice(a.as_slice())),
                )],
            )
        };
        let general = random::<$float, 3>(BATCH);
        let (general, symmetric) = (
            both(&general),
            both(&Vec::from_iter(general.iter().map(definite))),
        );
        let (general, symmetric) = (
            (&general.0[..], &general.1[..]),
            (&symmetric.0[..], &symmetric.1[..]),
        );
        let rights = Tensor::<$float, shape![Dyn, 3, 1]>::from_shape_ones([BATCH, 3, 1]).unwrap();
        let their_rights = vec![SVector::<$float, 3>::repeat(1.0); BATCH];
        race(
            $suite,
            "`[10000,3,3]` svd",
            "nalgebra",
            general,
            (|a| a.svd().unwrap(), |svd| svd.s[[99, 0]]),
            (
                |all| Vec::from_iter(all.iter().map(|a| a.svd(true, true))),
                |all| all[99].singular_values[0],
            ),
        );
        race(
            $suite,
            "`[10000,3,3]` eigh",
            "nalgebra",
            symmetric,
            (|a| a.eigh().unwrap(), |eigh| eigh.values[[99, 0]]),
            (
                |all| Vec::from_iter(all.iter().map(|a| a.symmetric_eigen())),
                |all| all[99].eigenvalues.min(),
            ),
        );
        race(
            $suite,
            "`[10000,3,3]` inverse",
            "nalgebra",
            general,
            (|a| a.inverse().unwrap(), |x| x[[99, 0, 1]]),
            (
                |all| Vec::from_iter(all.iter().map(|a| a.try_inverse().unwrap())),
                |all| all[99][(0, 1)],
            ),
        );
        race(
            $suite,
            "`[10000,3,3]` solve",
            "nalgebra",
            general,
            (|a| a.solve(&rights).unwrap(), |x| x[[99, 0, 0]]),
            (
                |all| {
                    Vec::from_iter(
                        all.iter()
                            .zip(&their_rights)
                            .map(|(a, b)| a.lu().solve(b).unwrap()),
                    )
                },
                |all| all[99][0],
            ),
        );
    }};
}

pub fn batches(suite: &mut Suite<'_>) {
    batch!(suite, f32);
    batch!(suite, f64);
}

macro_rules! transform {
    ($suite:ident, $($float:ty, $side:literal, $matrix:ident, $vector:ident;)+) => {$({
        let ours = random::<$float, $side>(MATRICES);
        let theirs = Vec::from_iter(ours.iter().map(|a| glam::$matrix::from_cols_slice(a.as_slice()).transpose()));
        let inputs = (&ours[..], &theirs[..]);
        let (other, vector) = black_box(((ours[0], theirs[0]), (Tensor1::<$float, $side>::ones(), glam::$vector::ONE)));
        race($suite, concat!("product ", $side), "glam", inputs,
            (|a| a.matmul(&other.0), |x| x[[0, 0]]), (|a| *a * other.1, |x| x.x_axis.x));
        race($suite, concat!("matrix times vector ", $side), "glam", inputs,
            (|a| a.matmul(&vector.0), |x| x[0]), (|a| *a * vector.1, |x| x.x));
        race($suite, concat!("inverse ", $side), "glam", inputs,
            (|a| a.inverse().unwrap(), |x| x[[0, 0]]), (|a| a.inverse(), |x| x.x_axis.x));
    })+};
}

pub fn transforms(suite: &mut Suite<'_>) {
    transform! { suite,
        f32, 3, Mat3, Vec3;
        f32, 4, Mat4, Vec4;
        f64, 3, DMat3, DVec3;
        f64, 4, DMat4, DVec4;
    }
}
