use core::hint::black_box;

use rankwise::nn::Valid;
use rankwise::prelude::*;
use rankwise::{Error, ErrorKind};

use crate::support::{buffer, check, matrix, refused, value};

fn total(terms: usize, term: impl Fn(usize) -> i32) -> i32 {
    (0..terms).map(term).sum()
}

pub fn reductions() -> Result<(), Error> {
    let a = matrix::<4, 8>();
    assert_eq!(a.sum(), total(32, value));
    assert_eq!(Some(a.argmax()), (0..32).max_by_key(|&n| value(n)));
    check(&a.sum_axis(Axis::<0>), [8], |[j]| {
        total(4, |i| value(i * 8 + j))
    });
    check(&a.transpose().min_axis(Keep::<0>), [1, 4], |[_, i]| {
        (0..8).fold(i32::MAX, |least, j| least.min(value(i * 8 + j)))
    });
    check(&a.cumsum(Axis::<1>), [4, 8], |[i, j]| {
        total(j + 1, |k| value(i * 8 + k))
    });

    let limits = black_box(tensor![i32::MAX, 1, -2]);
    assert_eq!(limits.try_sum()?, i32::MAX - 1);
    refused(limits.try_cumsum(Last), ErrorKind::Overflow);
    refused(limits.try_product(), ErrorKind::Overflow);

    let mut floats = a.cast::<f32>();
    let mean = total(32, value) as f32 / 32.0;
    let variance = total(32, |n| value(n) * value(n)) as f32 / 32.0 - mean * mean;
    assert!(floats.mean() == mean && (floats.var(0) - variance).abs() < 1e-3);
    floats[[2, 1]] = black_box(f32::NAN);
    assert!(floats.max().is_nan() && floats.argmin() == 17);
    Ok(())
}

pub fn runtime_reductions() -> Result<(), Error> {
    let (source, mut sums) = (buffer::<120>(), Tensor1::<i32, 3>::zeros());
    let a = View::<i32, DynRank>::from_shape_slice(black_box([2, 3, 20]), &source)?;
    a.try_sum_axis_into([0, 2], &mut sums)?;
    refused(
        a.try_sum_axis_into([0, 1], &mut sums),
        ErrorKind::ShapeMismatch,
    );
    check(&sums, [3], |[j]| {
        total(40, |n| value(n / 20 * 60 + j * 20 + n % 20))
    });
    let line = View::<i32, shape![Dyn]>::from_shape_slice(black_box([100]), &source[..100])?;
    assert_eq!(Some(line.try_argmin()?), (0..100).min_by_key(|&n| value(n)));
    assert!(line.slice(s![..black_box(0)]).try_max().is_err());
    Ok(())
}

pub fn products() -> Result<(), Error> {
    fn product<const K: usize>() {
        let (a, b) = (matrix::<5, K>(), matrix::<4, K>());
        let expected = |[i, j]: [usize; 2]| total(K, |k| value(i * K + k) * value(j * K + k));
        check(&a.matmul(b.transpose()), [5, 4], expected);
        let floats = a.cast::<f32>().matmul(b.cast::<f32>().transpose());
        check(&floats, [5, 4], |index| expected(index) as f32);
        assert!(K > 0 || floats[[0, 0]].is_sign_positive());
    }
    // Each of these inner extents has its own way to add up the terms.
    product::<0>();
    product::<1>();
    product::<3>();
    product::<4>();
    product::<6>();
    product::<7>();

    let (a, b) = (matrix::<6, 2>(), matrix::<2, 2>());
    check(
        &a.reshape::<shape![2, 3, 2]>().matmul(&b),
        [2, 3, 2],
        |[n, i, j]| total(2, |k| value(n * 6 + i * 2 + k) * value(k * 2 + j)),
    );
    assert_eq!(
        a.slice(s![.., 0]).dot(a.slice(s![..;-1, 1])),
        total(6, |k| value(k * 2) * value(11 - k * 2))
    );
    Ok(())
}

pub fn runtime_products() -> Result<(), Error> {
    let (source, mut destination) = (buffer::<15>(), [0; 9]);
    let a = View::<i32, shape![Dyn, Dyn]>::from_shape_slice(black_box([3, 5]), &source)?;
    let mut out = ViewMut::<i32, shape![Dyn, Dyn]>::from_shape_slice([3, 3], &mut destination)?;
    a.try_matmul_into(a.flip(Axis::<0>).transpose(), &mut out)?;
    refused(a.try_matmul_into(a, &mut out), ErrorKind::ShapeMismatch);
    check(&out, [3, 3], |[i, j]| {
        total(5, |k| value(i * 5 + k) * value((2 - j) * 5 + k))
    });
    Ok(())
}

pub fn solvers() -> Result<(), Error> {
    /// The sum of the magnitudes in `a × x - b`.
    fn residual<const N: usize>(
        a: &Tensor2<f32, N, N>,
        x: &Tensor2<f32, N, N>,
        b: &Tensor2<f32, N, N>,
    ) -> f32 {
        let (a, x, b) = (a.into_array(), x.into_array(), b.into_array());
        let element = |i: usize, j: usize| (0..N).map(|k| a[i][k] * x[k][j]).sum::<f32>() - b[i][j];
        (0..N * N).map(|n| element(n / N, n % N).abs()).sum()
    }
    fn system<const N: usize>() -> Result<(), Error> {
        let b = matrix::<N, N>().cast::<f32>() / 50.0;
        // The large elements are off the diagonal, so rows have to be exchanged.
        let mut a =
            Tensor2::<f32, N, N>::from_fn(|[i, j]| if (i + 1) % N == j { 9.0 } else { b[[i, j]] });
        a[[0, 0]] = 0.0;
        assert!(residual(&a, &a.solve(&b)?, &b) < 1e-4);
        assert!(residual(&a, &a.inverse()?, &Tensor2::eye()) < 1e-4);
        let gram = a.matmul(a.transpose());
        let lower = gram.cholesky()?;
        assert!(residual(&lower, &lower.transpose().to_tensor(), &gram) < 1e-2);

        let mut spoilt = b;
        spoilt[[N - 1, 1]] = f32::INFINITY;
        refused(a.solve(&spoilt), ErrorKind::NotFinite);
        refused(
            black_box(Tensor2::<f32, N, N>::ones()).inverse(),
            ErrorKind::Singular,
        );
        refused((-gram).cholesky(), ErrorKind::NotPositiveDefinite);
        Ok(())
    }
    assert_eq!(
        black_box(tensor![[1.0f32, 2.0], [4.0, 4.0]]).determinant(),
        -4.0
    );
    system::<3>()?;
    system::<6>()
}

pub fn networks() -> Result<(), Error> {
    let (image, kernel) = (
        matrix::<4, 5>().cast::<f32>(),
        matrix::<2, 2>().cast::<f32>(),
    );
    let features = image
        .insert_axis(Last)
        .conv2d(kernel.reshape::<shape![1, 2, 2, 1]>(), Valid);
    let feature = |y: usize, x: usize| {
        total(4, |tap| value((y + tap / 2) * 5 + x + tap % 2) * value(tap)) as f32
    };
    check(&features, [3, 4, 1], |[y, x, _]| feature(y, x));
    check(
        &features.max_pool2d((Const::<1>, Const::<2>), Valid),
        [3, 3, 1],
        |[y, x, _]| feature(y, x).max(feature(y, x + 1)),
    );

    let scores = matrix::<3, 4>().cast::<f32>() / 20.0;
    let (shares, logarithms) = (scores.softmax(Axis::<0>), scores.log_softmax(Last));
    let powers = scores.exp();
    assert!((shares - powers / powers.sum_axis(Keep::<0>)).norm_max() < 1e-6);
    assert!((logarithms - (powers / powers.sum_axis(Keep::<1>)).ln()).norm_max() < 1e-5);
    Ok(())
}
