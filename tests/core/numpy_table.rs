//! Compiles and runs the rankwise column of the tables in `docs/numpy.md`.

use rankwise::Integer;
use rankwise::prelude::*;
#[cfg(feature = "num-complex")]
use rankwise::{Complex, DType, MatrixNorm};

/// Evaluates each expression, and gives their text.
macro_rules! evaluated {
    ($($cell:expr;)+) => {
        [$({
            let _ = $cell;
            stringify!($cell)
        }),+]
    };
}

/// Defines functions, and `PUBLISHED_FUNCTIONS` as their text.
macro_rules! define_published {
    ($($function:item)+) => {
        $($function)+
        const PUBLISHED_FUNCTIONS: &str = stringify!($($function)+);
    };
}

define_published! {
    fn compute_remainder<T: Number>(x: T, y: T) -> T {
        match x % y {
            rest if rest == T::ZERO => T::ZERO / y,
            rest if (rest < T::ZERO) != (y < T::ZERO) => rest + y,
            rest => rest,
        }
    }

    fn floor_divide<T: Float>(x: T, y: T) -> T {
        let rest = x % y;
        let is_above = rest != T::ZERO && (rest < T::ZERO) != (y < T::ZERO);
        let quotient = (x - rest) / y - T::cast_from(u8::from(is_above));
        if y == T::ZERO {
            x / y
        } else if quotient - quotient.floor() > T::cast_from(0.5) {
            quotient.ceil()
        } else {
            quotient.floor().copysign(x / y)
        }
    }

    fn floor_divide_integers<T: Integer>(x: T, y: T) -> T {
        let is_above = x % y != T::ZERO && (x < T::ZERO) != (y < T::ZERO);
        x / y - T::cast_from(u8::from(is_above))
    }
}

fn without_spaces(text: &str) -> String {
    text.split_whitespace().collect()
}

/// Asserts that `cells` are the code in one column of the tables between two headings.
#[track_caller]
fn assert_published<const N: usize>(cells: [&str; N], column: usize, from: &str, to: &str) {
    let (_, tables) = include_str!("../../docs/numpy.md")
        .split_once(from)
        .unwrap();
    let (tables, _) = tables.split_once(to).unwrap();
    let published: Vec<String> = (tables.lines().filter(|line| line.starts_with("| `")))
        .filter_map(|row| {
            // A bar within a cell is escaped.
            let row = row.replace("\\|", "¦");
            let code = row.split('|').nth(column + 1)?.trim().strip_prefix('`')?;
            Some(without_spaces(
                &code.trim_end_matches('`').replace('¦', "|"),
            ))
        })
        .collect();
    assert_eq!(published, cells.map(without_spaces));
}

#[test]
#[expect(
    clippy::needless_borrows_for_generic_args,
    clippy::op_ref,
    reason = "the table has to suit tensors that are not `Copy`"
)]
fn every_cell_of_the_table_runs() -> Result<(), rankwise::Error> {
    let (a, v) = (Tensor2::<f32, 2, 3>::ones(), Tensor1::<f32, 3>::ones());
    let (mut b, m) = (a, Tensor2::<f32, 3, 3>::eye());
    let (n, i, j, f) = (5, 0, 1, |[i, j]: [usize; 2]| i + j);
    let cells = evaluated! {
        tensor![[1, 2], [3, 4]];
        Tensor2::<f32, 2, 3>::zeros();
        Tensor::<f32, shape![Dyn, 3]>::from_shape_zeros([n, 3])?;
        Tensor2::<usize, 2, 3>::from_fn(f);
        Tensor2::<f32, 3, 3>::eye();
        Tensor::<i32, shape![Dyn]>::from_range(0, 10, 2)?;
        Tensor1::<f32, 5>::linspace(0.0, 1.0);
        Tensor::<f32, shape![Dyn]>::from_shape_linspace([n], 0.0, 1.0)?;
        a.dims();
        a.rank();
        a.len();
        a[[1, 2]];
        a.slice(s![-1, 1..]);
        a.flip(Axis::<1>);
        a.window::<shape![2, 2]>([i, j]);
        a.take(Axis::<1>, [2, 0]);
        v.insert_axis(Axis::<1>);
        a.transpose();
        a.permute(axes![1, 0]);
        a.reshape::<shape![Dyn, 2]>();
        v.broadcast_to::<shape![4, 3]>();
        a.to_tensor();
        a.to_order(ColMajor);
        a.cast::<u8>();
        b.assign(&a);
        b.slice_mut(s![0]).fill(1.0);
        &a + &v;
        a.exp();
        Tensor0::new(10.0).powf(&a);
        (a.equal(&b) | (&a - &b).abs().less_equal(1e-6)).all();
        a.maximum(0.0);
        a.greater(0.0).select(&a, 0.0);
        zip((&a, &v));
        a.axis_iter(Axis::<0>);
        a.sum_axis(Axis::<0>);
        a.max_axis(Keep::<1>);
        a.mean_axis(axes![0, 1]);
        a.std(1);
        a.argmax_axis(Axis::<1>);
        a.matmul(&v);
        m.solve(&v)?;
        einsum!("ij,kj->ik", &a, &b);
        concat(Axis::<1>, (&a, &b));
        stack(Axis::<0>, (&a, &b));
        a.split(Axis::<1>, Const::<3>);
        a.reshape::<shape![6]>();
        flatten(ColMajor, (&a,));
        a.roll(Axis::<0>, 1);
        v.pad(Axis::<0>, 1, 1, Padding::Edge);
        a.extract(&a.greater(0.0));
        a.compress(Axis::<0>, &a.slice(s![.., 0]).greater(0.0));
        b.assign_where(&a.less(0.0), 0.0);
        b.scatter_add(Axis::<0>, [1, 1], &a);
        a.median_axis(Axis::<1>);
        a.quantile(0.9);
        a.nanmean();
        a.histogram(10, 0.0, 1.0);
        Tensor2::from_diagonal(&v);
        a.pad_axes(axes![0, 1], 1, 1, Padding::Edge);
        a.map_axis(Axis::<1>, |row| row.max() - row.min());
        a.sliding_windows::<shape![2, 2]>();
    };
    assert_published(cells, 2, "# Coming from", "## Differences");
    Ok(())
}

#[cfg(feature = "num-complex")]
#[test]
#[allow(
    clippy::needless_borrows_for_generic_args,
    clippy::op_ref,
    clippy::eq_op,
    reason = "as above"
)]
fn every_function_of_the_standard_runs() -> Result<(), rankwise::Error> {
    let (a, m) = (Tensor2::<f32, 2, 3>::ones(), Tensor2::<f32, 3, 3>::eye());
    let (v, w, k) = (
        tensor![1.0, 2.0, 3.0],
        tensor![0.0, 1.0, 0.0],
        tensor![0, -1],
    );
    let z = a.cast::<Complex<f32>>();
    let cells = evaluated! {
        Tensor::<i32, shape![Dyn]>::from_range(0, 10, 2)?;
        View::<f32, shape![2]>::from_slice(&[1.0, 2.0])?;
        a.zeros_like();
        Tensor2::<f32, 2, 3>::eye();
        Tensor2::<f32, 2, 3>::full(7.0);
        a.full_like(7.0);
        Tensor1::<f32, 5>::linspace(0.0, 1.0);
        meshgrid(&v, &w);
        Tensor2::<f32, 2, 3>::ones();
        a.ones_like();
        a.tril(0);
        a.triu(1);
        Tensor2::<f32, 2, 3>::zeros();
        a.cast::<u8>();
        (f32::EPSILON, i32::MAX);
        DType::F32.is_complex();
        a.abs();
        a.acos();
        a.acosh();
        &a + &v;
        a.asin();
        a.asinh();
        a.atan();
        a.atan2(&v);
        a.atanh();
        &k & &k;
        !&k;
        &k << 1;
        &k | &k;
        &k >> 1;
        &k ^ &k;
        a.ceil();
        a.clamp(0.0, 1.0);
        z.conj();
        zip((&a, &v)).map(|x, &y| x.copysign(y));
        a.cos();
        a.cosh();
        &a / &v;
        a.equal(&v);
        a.exp();
        a.exp_m1();
        a.floor();
        zip((&a, &v)).map(|&x, &y| floor_divide(x, y));
        a.greater(&v);
        a.greater_equal(&v);
        a.hypot(&v);
        z.im();
        a.is_finite();
        a.is_infinite();
        a.is_nan();
        a.less(&v);
        a.less_equal(&v);
        a.ln();
        a.log10();
        a.ln_1p();
        a.log2();
        zip((&a, &v)).map(|&x, &y| tensor![x, y].logsumexp());
        a.maximum(&v);
        a.minimum(&v);
        &a * &a;
        -&a;
        a.map(|x| x.next_up());
        a.not_equal(&v);
        a.to_tensor();
        a.powf(&v);
        z.re();
        a.recip();
        zip((&a, &v)).map(|&x, &y| compute_remainder(x, y));
        a.map(|x| x.round_ties_even());
        a.sign();
        a.map(|x| x.is_sign_negative());
        a.sin();
        a.sinh();
        a.sqrt();
        &a - &v;
        a.tan();
        a.tanh();
        a.trunc();
        a.take(Axis::<1>, &k);
        a.take_along_axis(Axis::<1>, &a.argsort(Axis::<1>));
        v.broadcast_with::<DynRank>(zip((&a, &v)).dims());
        zip((&a, &v)).dims();
        v.broadcast_to::<shape![4, 3]>();
        concat(Axis::<1>, (&a, &a));
        v.insert_axis(Axis::<0>);
        a.flip(Axis::<1>);
        a.permute(axes![1, 0]);
        v.repeat(Axis::<0>, 2);
        a.reshape::<shape![3, 2]>();
        a.roll(Axis::<1>, 1);
        a.slice(s![..1]).remove_axis(Axis::<0>);
        stack(Axis::<0>, (&a, &a));
        a.tile(Axis::<0>, 2);
        a.axis_iter(Axis::<0>);
        a.argmax_axis(Axis::<1>);
        a.argmin_axis(Axis::<1>);
        a.argsort(Axis::<1>);
        a.count_nonzero_axis(Axis::<1>);
        a.isin(&v);
        a.argwhere().transpose();
        v.searchsorted(&a);
        a.sorted(Axis::<1>);
        a.unique_counts();
        a.unique().searchsorted(&a);
        a.unique();
        a.greater(0.0).select(&a, 0.0);
        a.greater(0.0).all_axis(Axis::<1>);
        a.greater(0.0).any_axis(Axis::<1>);
        a.cumprod(Axis::<1>);
        a.cumsum(Axis::<1>);
        a.diff(Axis::<1>);
        a.max_axis(Axis::<1>);
        a.mean_axis(Axis::<1>);
        a.min_axis(Axis::<1>);
        a.product_axis(Axis::<1>);
        a.std_axis(Axis::<1>, 0);
        a.sum_axis(Axis::<1>);
        a.var_axis(Axis::<1>, 0);
        m.cholesky()?;
        v.cross(&w);
        m.determinant();
        m.diagonal();
        m.eigh()?;
        m.eigvalsh()?;
        m.inverse()?;
        a.matmul(&m);
        a.matrix_norm(MatrixNorm::Nuclear)?;
        m.matrix_power(3);
        a.matrix_rank()?;
        rearrange!(&a, "... i j -> ... j i");
        v.outer(&w);
        a.pinv()?;
        a.qr()?;
        m.slogdet()?;
        m.solve(&v)?;
        a.svd()?;
        a.svdvals()?;
        einsum!("ij,jk->ik", &a, &m);
        m.trace();
        einsum!("...i,...i->...", &a, &a);
        a.norm_lp_axis(Axis::<1>, 3.0);
    };
    assert_published(cells, 1, "### Creation", "### Fourier");
    #[cfg(feature = "fft")]
    {
        let cells = evaluated! {
            z.fft(Last);
            z.ifft(Last);
            z.fft(axes![0, 1]);
            z.ifft(axes![0, 1]);
            a.rfft(Last);
            z.irfft(Last, 4);
            a.rfft(Last).fft(Axis::<0>);
            z.ifft(Axis::<0>).irfft(Last, 4);
            z.conj().irfft(Last, 4) * 4.0;
            a.rfft(Last).map(|z| z.conj() / 3.0);
            Tensor::fftfreq(8, 0.1);
            Tensor::rfftfreq(8, 0.1);
            a.fftshift(axes![0, 1]);
            a.ifftshift(axes![0, 1]);
        };
        assert_published(cells, 1, "### Fourier", "### Floor division");
    }
    Ok(())
}

/// The right values are NumPy's.
#[test]
fn the_idioms_have_the_meaning_of_the_standard() {
    let (infinity, nan) = (f32::INFINITY, f32::NAN);
    let (a, v) = (
        tensor![-7.0f32, 100.0, infinity, -infinity],
        tensor![2.0, 100.0, infinity, -infinity],
    );
    let sums = zip((&a, &v)).map(|&x, &y| tensor![x, y].logsumexp());
    assert!((sums.slice(s![..2]) - tensor![2.000123, 100.693146]).norm_max() < 1e-5);
    assert_eq!(sums.slice(s![2..]), tensor![infinity, -infinity]);

    let is_close = |a: Tensor1<f32, 2>, b: Tensor1<f32, 2>| {
        (a.equal(b) | (a - b).abs().less_equal(1e-6)).all()
    };
    assert!(is_close(tensor![infinity, 0.0], tensor![infinity, 1e-7]));
    assert!(!is_close(tensor![nan, 0.0], tensor![nan, 0.0]));

    let batch = tensor![[[0, 1], [2, 3]], [[4, 5], [6, 7]]];
    let transposes = tensor![[[0, 2], [1, 3]], [[4, 6], [5, 7]]];
    assert_eq!(rearrange!(&batch, "... i j -> ... j i"), transposes);
    assert_eq!(batch.swap_axes(Axis::<1>, Last), transposes);
    assert_eq!(einsum!("...ii->...i", &batch), tensor![[0, 3], [4, 7]]);
    assert_eq!(einsum!("...ii->...", &batch), tensor![3, 11]);

    let a = tensor![nan, -2.0, 0.0, nan, 5.0];
    let format = |x: Tensor1<f32, 5>| format!("{:?}", x.into_array());
    assert_eq!(format(a.sign()), "[NaN, -1.0, 0.0, NaN, 1.0]");
    assert_eq!(format(a.clamp(0.0, 1.0)), "[NaN, 0.0, 0.0, NaN, 1.0]");
    assert_eq!(format(a.maximum(1.0)), "[NaN, 1.0, 1.0, NaN, 5.0]");
    assert_eq!(a.unique().searchsorted(a), tensor![3, 0, 1, 3, 2]);
    assert_eq!(a.isin(a), tensor![false, true, true, false, true]);
    assert_eq!(a.count_nonzero(), 4);
    let (columns, rows) = meshgrid(&tensor![1, 2, 3], &tensor![4, 5]);
    assert_eq!(columns, tensor![[1, 2, 3], [1, 2, 3]]);
    assert_eq!(rows, tensor![[4, 4, 4], [5, 5, 5]]);

    let (v, w) = (tensor![1, 2, 3], tensor![4, 5, 7]);
    let cross = v.roll(Last, -1) * w.roll(Last, 1) - v.roll(Last, 1) * w.roll(Last, -1);
    assert_eq!(cross, tensor![-1, 5, -3]);
    #[cfg(feature = "fft")]
    {
        let z = tensor![
            Complex::new(1.0f32, 0.0),
            Complex::new(2.0, 1.0),
            Complex::new(3.0, 0.0)
        ];
        let signal = z.conj().irfft(Last, 4) * 4.0;
        assert_eq!(signal, tensor![8.0, 0.0, 0.0, -4.0]);
        assert_eq!(signal.rfft(Last).map(|z| z.conj() / 4.0), z);
    }
}

/// Each case has a dividend, a divisor, and NumPy's `floor_divide` and `remainder` of them.
#[test]
fn floor_division_matches_numpy() {
    let page = without_spaces(include_str!("../../docs/numpy.md"));
    assert!(page.contains(&without_spaces(PUBLISHED_FUNCTIONS)));
    for [x, y, quotient, rest] in [
        [-7.0, 2.0, -4.0, 1.0],
        [7.0, -2.0, -4.0, -1.0],
        [-7.0, -2.0, 3.0, -1.0],
        [1.0, 0.1, 9.0, 0.09999999999999995],
        [-1.0, 0.1, -10.0, 5.551115123125783e-17],
        [1e-20, 1.0, 0.0, 1e-20],
        [-1e-20, 1.0, -1.0, 1.0],
        [6.0, -3.0, -2.0, -0.0],
        [-6.0, 3.0, -2.0, 0.0],
        [0.0, -2.0, -0.0, -0.0],
        [-0.0, 2.0, -0.0, 0.0],
        [1e308, 1.5e308, 0.0, 1e308],
        [5.0, f64::INFINITY, 0.0, 5.0],
        [-5.0, f64::INFINITY, -1.0, f64::INFINITY],
        [f64::INFINITY, 2.0, f64::NAN, f64::NAN],
        [1.0, 0.0, f64::INFINITY, f64::NAN],
        [0.0, 0.0, f64::NAN, f64::NAN],
        [1e16, 3.0, 3333333333333333.0, 1.0],
    ] {
        // The text tells the two zeros apart, and is equal for any two NaNs.
        let actual = [floor_divide(x, y), compute_remainder(x, y)];
        assert_eq!(
            format!("{actual:?}"),
            format!("{:?}", [quotient, rest]),
            "{x} / {y}"
        );
    }
    for [x, y, quotient, rest] in [
        [-7, 2, -4, 1],
        [7, -2, -4, -1],
        [-7, -2, 3, -1],
        [6, -3, -2, 0],
        [100, 120, 0, 100],
        [-128, 127, -2, 126],
        [127, -128, -1, -1],
    ] {
        assert_eq!(floor_divide_integers::<i8>(x, y), quotient);
        assert_eq!(compute_remainder(x, y), rest);
    }
}
