//! Against the values that `record.py` printed.

use rankwise::MatrixNorm::*;
use rankwise::{Error, prelude::*};

use crate::decompositions::Matrix;
use crate::support::recorded;

#[test]
fn each_function_agrees() -> Result<(), Error> {
    for (rows, columns, rank) in [
        (1, 1, 1),
        (2, 2, 2),
        (3, 3, 3),
        (6, 6, 6),
        (5, 3, 3),
        (2, 4, 2),
        (5, 4, 2),
    ] {
        let key = |name| format!("{rows}x{columns}.{name}");
        let numbers = |name| recorded::<f64>(include_str!("numpy.txt"), &key(name));
        let agrees = |name, actual: &[f64]| {
            let (actual, expected) = (
                View::<f64, shape![Dyn]>::from(actual),
                Tensor::<f64, shape![Dyn]>::from(numbers(name)),
            );
            assert!(
                actual.len() == expected.len()
                    && (actual - &expected).norm() <= 1e-11 * expected.norm(),
                "{}: {actual}",
                key(name)
            );
        };
        let a = Matrix::from_shape_vec([rows, columns], numbers("a"))?;
        let b = Matrix::from_shape_vec([rows, 2], numbers("b"))?;
        agrees("s", a.svdvals()?.as_slice());
        agrees("rank", &[a.matrix_rank()? as f64]);
        agrees("pinv", a.pinv()?.as_slice());
        agrees("lstsq", a.lstsq(&b)?.as_slice());
        let norms = [
            Frobenius,
            Nuclear,
            One,
            MinusOne,
            Two,
            MinusTwo,
            Infinity,
            MinusInfinity,
        ];
        agrees("norms", &norms.map(|kind| a.matrix_norm(kind).unwrap()));
        if rank == rows.min(columns) {
            let (qr, lu) = (a.qr()?, a.lu()?);
            for (name, factor) in [("q", qr.q), ("r", qr.r), ("l", lu.l), ("u", lu.u)] {
                agrees(name, factor.as_slice());
            }
        }
        if rows == columns {
            let slogdet = a.slogdet()?;
            agrees("slogdet", &[slogdet.sign, slogdet.logabsdet]);
            agrees("values", a.tril(0).eigvalsh()?.as_slice());
            agrees("expm", a.expm()?.as_slice());
            agrees("power", a.matrix_power(5).as_slice());
        }
    }
    Ok(())
}

#[test]
fn the_exponential_of_a_lopsided_matrix_keeps_its_diagonal() {
    let e = tensor![[1.0, 1e8], [0.0, -1.0]].expm().unwrap();
    let expected = tensor![[1f64.exp(), 1e8 * 1f64.sinh()], [0.0, (-1f64).exp()]];
    assert!(
        (e - expected).abs().less_equal(expected * 1e-13).all(),
        "{e}"
    );
}
