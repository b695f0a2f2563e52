//! Static pipelines that link with no panic, formatting or allocator code.
//!
//! `link/forbid.x` discards all such code, so a use of it is a link error. Building with
//! `CONTROL=panic` or `CONTROL=format` adds one, to show that the link then fails.
#![no_std]
#![no_main]

use core::fmt::Write;
use core::hint::black_box;
use core::mem::MaybeUninit;

use rankwise::nn::{Same, Valid};
use rankwise::prelude::*;
use rankwise::{MatrixNorm, Triangle, Workspace};
use rankwise_firmware::unscented::Unscented;
use rankwise_firmware::{classifier, kalman, rearrange};

type Matrix = Tensor2<f32, 6, 6>;

fn views(out: &mut Matrix, a: &Matrix, row: usize) {
    out.assign(a.flip(Axis::<0>).transpose());
    out.slice_mut(s![1..4, ..;2])
        .assign(a.slice(s![..3, 3..]).to_order(ColMajor));
    out.view_mut().diagonal().fill(a[[row % 6, 2]]);
    out.slice_mut(s![row & 3, ..])
        .assign(a.index_axis(Axis::<1>, row % 6));
    out.view_mut()
        .window::<shape![2, 2]>([row & 3, 1])
        .assign(Tensor2::<f32, 2, 2>::eye());
    for (mut line, source) in out.axis_iter_mut(Axis::<0>).zip(a.lanes(Axis::<0>)) {
        line += source;
    }
    for (to, from) in out.iter_mut().zip(a.transpose().iter()) {
        *to *= from;
    }
}

fn elementwise(a: &Matrix, counts: &Tensor2<i16, 6, 6>) -> (Matrix, bool) {
    let scaled = (counts / 3 + (counts >> 2)).cast::<f32>();
    let mut out = a.greater(0.0).select(a, &scaled).abs().sqrt().maximum(0.5);
    zip((&mut out, a.transpose())).for_each_indexed(|[i, j], out, x| *out += x * scaled[[j, i]]);
    zip_flat((&mut out, scaled.reshape::<shape![4, 9]>().transpose())).for_each(|out, x| *out -= x);
    (out, out == a.transpose())
}

fn softmax(a: &Matrix) -> Matrix {
    let powers = (a - a.max_axis(Keep::<1>)).exp();
    powers / powers.sum_axis(Keep::<1>) + a.transpose().log_softmax(Axis::<0>)
}

fn network(
    image: &Tensor3<f32, 8, 8, 2>,
    kernel: &Tensor4<f32, 3, 3, 3, 2>,
    dense: &Tensor2<f32, 4, 12>,
) -> Tensor1<f32, 4> {
    let features = image.conv2d(kernel, Same).relu();
    let halved = features.max_pool2d(Const::<2>, Valid.stride(Const::<2>));
    let pooled = halved.avg_pool2d(Const::<3>, Valid);
    dense
        .matmul(pooled.reshape::<shape![12]>().gelu())
        .softmax(Last)
}

fn reductions(out: &mut Tensor1<f32, 6>, a: &Matrix, long: &Tensor2<f32, 3, 2000>) -> (f32, usize) {
    a.cumsum(Axis::<0>).std_axis_into(Axis::<1>, 1, &mut *out);
    *out += a.fold_axis(Axis::<0>, 0.0, |total, x| total + x.abs());
    (
        a.norm() + a.mean() + long.sum_axis(Axis::<1>).min(),
        long.argmax(),
    )
}

/// The panicking forms of these have a panic path for integer overflow.
fn integer_reductions(
    out: &mut Tensor2<i16, 6, 6>,
    counts: &Tensor2<i16, 6, 6>,
    bytes: &Tensor2<u8, 3, 2000>,
) -> Option<(i16, u32, u8)> {
    counts.try_cumsum_into(Axis::<0>, &mut *out).ok()?;
    counts
        .try_sum_axis_into(Axis::<1>, out.slice_mut(s![0]))
        .ok()?;
    out.try_scatter_add(Axis::<0>, bytes.slice(s![0, ..6]), counts)
        .ok()?;
    let row_sums = try_reduce!(&*out, "h w -> h", sum).ok()?;
    let product = row_sums.try_cumprod(Last).ok()?.try_product().ok()?;
    let total = try_fuse!(bytes.cast::<u32>().sum()).ok()?;
    Some((product, total, bytes.wrapping_sum() ^ bytes.try_sum().ok()?))
}

fn movement(out: &mut Tensor1<f32, 48>, a: &Matrix, b: &mut Tensor2<f32, 6, 2>) {
    let [left, _, right] = a.split(Axis::<1>, Const::<3>);
    let (top, bottom) = a.split_at(Axis::<0>, Const::<2>);
    let mut joined = concat(Axis::<0>, (bottom, top));
    joined
        .slice_mut(s![.., ..2])
        .assign(stack(Axis::<0>, (left, right)).sum_axis(Axis::<0>));
    flatten_into(&mut *out, ColMajor, (&joined, &*b));
    a.split_into(Axis::<1>, (b, joined.slice_mut(s![.., 2..])));
}

fn gathers(out: &mut Tensor2<f32, 8, 12>, a: &Matrix, shift: isize) {
    a.roll(Axis::<1>, shift)
        .tile(Axis::<1>, Const::<2>)
        .pad_into([1, 0], Padding::Reflect, out);
}

fn aliased(a: &mut Matrix) {
    let cells = a.cells();
    cells.assign_aliased(cells.transpose());
    cells
        .slice(s![1.., ..])
        .assign_aliased(cells.slice(s![..5, ..]));
}

fn borrowed(memory: &mut [MaybeUninit<u8>], samples: &[f32]) -> Option<f32> {
    let a = View::<f32, shape![4, 3]>::from_slice(samples).ok()?;
    let workspace = Workspace::new(memory);
    let mut gram = workspace.zeros::<f32, shape![4, 4]>([4, 4]).ok()?;
    a.matmul_into(a.transpose(), &mut gram);
    Some(gram.trace())
}

fn algebra(a: &Matrix, batch: &Tensor3<f32, 2, 3, 6>) -> Option<f32> {
    let product = batch.matmul(a.cholesky().ok()?.inverse().ok()?);
    let row = product.slice(s![1, 2, ..]);
    Some(row.outer(row).determinant() + row.dot(a.diagonal()))
}

fn decompositions(a: &Tensor2<f32, 4, 3>, batch: &Tensor3<f32, 5, 2, 2>) -> Option<f32> {
    let (qr, lu, svd) = (a.qr().ok()?, a.lu().ok()?, a.transpose().svd().ok()?);
    let x = qr.r.solve_triangular(svd.s, Triangle::Upper).ok()?;
    let fitted = a.lstsq(lu.l).ok()?.expm().ok()?.matrix_power(5);
    let values = batch.inverse().ok()?.eigh().ok()?.values;
    let rank = a.pinv().ok()?.matrix_rank().ok()?;
    let norm = fitted.matrix_norm(MatrixNorm::Two).ok()? + fitted.slogdet().ok()?.logabsdet;
    Some(x.cross(svd.s).sum() + values.sum() + batch.determinant().sum() + norm + rank as f32)
}

fn factors(a: &Tensor2<f32, 3, 3>, batch: &Tensor3<f32, 7, 3, 3>) -> Option<f32> {
    let x = batch
        .cholesky()
        .ok()?
        .cholesky_solve(a.eigvalsh().ok()?)
        .ok()?;
    let (values, svd) = (batch.svdvals().ok()?, batch.svd().ok()?);
    let (qr, lu) = (batch.qr().ok()?, batch.lu().ok()?);
    let y = qr.r.solve(lu.u).ok()? + svd.u;
    Some(x.cross(values).sum() + y.sum() + a.kron(a).sum() + a.norm_l1())
}

fn unscented(filter: &mut Unscented<f32, 2>, noise: &Tensor2<f32, 1, 1>, z: f32) -> Option<()> {
    let step = |x: Tensor1<f32, 2>, push: Tensor1<f32, 1>| tensor![x[0] + x[1], x[1] + push[0]];
    filter.predict(noise, step).ok()?;
    let measure = |x: Tensor1<f32, 2>, error: Tensor1<f32, 1>| error + x.norm();
    filter.update(&tensor![z], noise, measure).ok()
}

fn panics(a: &Matrix, row: usize) -> f32 {
    a[[row, 0]]
}

fn formats(output: &mut dyn Write, number: u32) -> bool {
    write!(output, "{number}").is_ok()
}

const fn control_is(name: &str) -> bool {
    matches!(option_env!("CONTROL"), Some(control) if control.eq_ignore_ascii_case(name))
}

#[cortex_m_rt::entry]
fn main() -> ! {
    // Only their addresses are used, so each is linked for any arguments.
    macro_rules! link {
        ($($function:expr),+) => {{ $(black_box($function as *const ());)+ }};
    }
    link!(
        classifier::classify,
        kalman::step::<4, 2>,
        kalman::step::<9, 6>
    );
    link!(
        rearrange::permute::<16, 16, 3>,
        rearrange::broadcast_add::<16, 24>
    );
    link!(
        views,
        elementwise,
        softmax,
        network,
        reductions,
        integer_reductions,
        movement,
        gathers,
        aliased,
        borrowed,
        algebra,
        decompositions,
        factors,
        unscented
    );
    if const { control_is("panic") } {
        link!(panics);
    }
    if const { control_is("format") } {
        link!(formats);
    }
    loop {
        cortex_m::asm::wfi();
    }
}

#[path = "../never_panics.rs"]
mod never_panics;
