//! Runtime shapes that do not fit are refused by name, before anything is written.

use rankwise::{Error, ErrorKind, prelude::*};

use crate::support::panic_message;

fn ones(dims: &[usize]) -> DynTensor<f32> {
    DynTensor::from_shape_elem(dims, 1.0).unwrap()
}

#[track_caller]
fn refused<R: std::fmt::Debug>(result: Result<R, Error>, text: &str) {
    let error = result.unwrap_err();
    assert_eq!(
        (error.kind(), &*error.to_string()),
        (ErrorKind::ShapeMismatch, text)
    );
}

#[test]
fn products() {
    let inner = "shapes [2, 3] and [1, 2] have no matrix product: the inner extents differ";
    refused(ones(&[2, 3]).try_matmul(ones(&[1, 2])), inner);
    assert_eq!(panic_message(|| ones(&[2, 3]).matmul(ones(&[1, 2]))), inner);
    refused(
        ones(&[4, 2, 3]).try_matmul(ones(&[0, 3, 2])),
        "shapes [4, 2, 3] and [0, 3, 2] have no matrix product: the leading axes do not broadcast",
    );
    refused(
        ones(&[2]).try_matmul(2.0),
        "shapes [2] and [] have no matrix product: each needs at least one axis",
    );
    refused(
        ones(&[2]).try_dot(ones(&[1])),
        "shapes [2] and [1] have no matrix product: the inner extents differ",
    );
    refused(
        ones(&[1, 2]).try_dot(ones(&[2])),
        "`dot` needs two vectors, not shapes [1, 2] and [2]",
    );
    refused(
        ones(&[2]).try_outer(ones(&[])),
        "`outer` needs two vectors, not shapes [2] and []",
    );
    refused(
        ones(&[2, 2, 2]).try_trace(),
        "shape [2, 2, 2] is not a matrix",
    );
}

#[test]
fn a_wrong_destination_is_left_alone() {
    let (a, mut out) = (
        Tensor2::<f32, 2, 3>::ones(),
        Tensor2::<f32, 2, 3>::full(9.0),
    );
    let text =
        "the product of shapes [2, 3] and [3, 2] has shape [2, 2], but the destination has [2, 3]";
    refused(a.try_matmul_into(a.transpose(), &mut out), text);
    assert_eq!(
        panic_message(|| a.matmul_into(ones(&[3, 2]), &mut out)),
        text
    );
    assert!(a.try_matmul_into(ones(&[3]), &mut out).is_err());
    assert_eq!(out, Tensor2::<f32, 2, 3>::full(9.0));
}

#[test]
fn an_overflowing_result_is_an_error() {
    let huge = usize::MAX / 16;
    assert_eq!(
        ones(&[huge, 0])
            .try_matmul(ones(&[0, huge]))
            .unwrap_err()
            .kind(),
        ErrorKind::Overflow
    );
}

#[test]
fn the_highest_rank_multiplies() {
    assert_eq!(ones(&[1; 32]).matmul(ones(&[1; 32])), ones(&[1; 32]));
}

#[test]
fn solvers() {
    let text = "shape [2, 3] is not a square matrix";
    refused(ones(&[2, 3]).inverse(), text);
    refused(ones(&[2, 3]).cholesky(), text);
    refused(ones(&[2, 3]).solve(ones(&[2])), text);
    assert_eq!(panic_message(|| ones(&[2, 3]).determinant()), text);
    refused(
        ones(&[2, 2, 2]).try_determinant(),
        "shape [2, 2, 2] is not a square matrix",
    );
    for dims in [&[3][..], &[1, 2], &[2, 3, 2], &[]] {
        let text = format!(
            "a matrix of shape [2, 2] cannot be solved for a right-hand side of shape {dims:?}"
        );
        refused(ones(&[2, 2]).solve(ones(dims)), &text);
    }
}
