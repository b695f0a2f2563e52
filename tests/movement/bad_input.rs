//! Each refusal names the part at fault, and leaves every output as it was.

use std::fmt::Debug;

use rankwise::ErrorKind::{self, *};
use rankwise::{Error, MAX_RANK, prelude::*};

use crate::support::panic_message;

fn filled(dims: &[usize], value: i32) -> DynTensor<i32> {
    DynTensor::from_shape_elem(dims, value).unwrap()
}

#[track_caller]
fn refused(result: Result<impl Debug, Error>, kind: ErrorKind, phrase: &str) {
    let error = result.unwrap_err();
    assert_eq!(error.kind(), kind, "{error}");
    assert!(error.to_string().contains(phrase), "{error}");
}

#[test]
fn joins_name_the_part_at_fault() {
    let (a, b) = (filled(&[2, 3], 1), filled(&[2, 4], 1));
    let third = "part 2 has shape [2, 4], which must equal shape [2, 3] apart from axis 0";
    refused(try_concat(0, [&a, &a, &b]), ShapeMismatch, third);
    refused(
        try_concat(0, [&a, &filled(&[3], 1)]),
        ShapeMismatch,
        "part 1 has shape [3]",
    );
    refused(
        try_stack(2, [&a, &b]),
        ShapeMismatch,
        "part 1 has shape [2, 4]",
    );
    refused(
        try_concat(2, [&a]),
        InvalidAxis,
        "shape [2, 3] has no axis 2",
    );
    refused(
        try_concat(0, [filled(&[], 1)]),
        InvalidAxis,
        "shape [] has no axis 0",
    );
    refused(try_stack(3, [&a]), InvalidAxis, "new axis 3");
    refused(try_stack(0, [filled(&[1; MAX_RANK], 1)]), RankTooHigh, "33");
    assert_eq!(panic_message(|| concat(0, [&a, &a, &b])), third);

    let rows = Tensor::<i32, shape![Dyn, Dyn]>::from_shape_elem([1, 3], 0).unwrap();
    refused(
        try_concat(Axis::<0>, (&rows, tensor![[1, 2]])),
        ShapeMismatch,
        "part 1 has shape [1, 2]",
    );
    refused(
        try_stack(Axis::<0>, (&rows, tensor![[1, 2]])),
        ShapeMismatch,
        "part 0 has shape [1, 3]",
    );
}

#[test]
fn an_empty_list_is_refused() {
    let mut none: Vec<DynTensor<i32>> = Vec::new();
    let mut empty = filled(&[0], 0);
    refused(try_concat(0, &none), InvalidArgument, "empty");
    refused(try_stack(0, &none), InvalidArgument, "empty");
    refused(try_flatten(RowMajor, &none), InvalidArgument, "empty");
    refused(try_concat(Axis::<0>, [&empty; 0]), InvalidArgument, "empty");
    refused(
        try_concat_into(&mut empty, 0, &none),
        InvalidArgument,
        "empty",
    );
    refused(empty.try_split_into(0, &mut none), InvalidArgument, "empty");
    refused(empty.try_split_sizes(0, &[]), InvalidArgument, "empty");
}

#[test]
fn a_refused_join_leaves_its_destination() {
    let (a, b) = (filled(&[2, 3], 1), filled(&[2, 4], 1));
    let (mut out, mut flat) = (filled(&[4, 3], 0), Tensor1::<i32, 7>::zeros());
    refused(
        try_concat_into(&mut out, 0, [&a, &b]),
        ShapeMismatch,
        "part 1",
    );
    refused(
        try_concat_into(&mut out, 0, [&a]),
        LengthMismatch,
        "sum to 2 on axis 0",
    );
    refused(
        try_concat_into(&mut out, 0, [&a; 3]),
        LengthMismatch,
        "sum to 6",
    );
    refused(
        try_concat_into(&mut out, 2, [&a; 2]),
        InvalidAxis,
        "no axis 2",
    );
    refused(
        try_stack_into(&mut out, 0, [filled(&[3], 1)]),
        LengthMismatch,
        "[4, 3] has extent 4",
    );
    refused(
        try_flatten_into(&mut out, RowMajor, [&a; 2]),
        ShapeMismatch,
        "not a vector",
    );
    refused(
        try_flatten_into(&mut flat, RowMajor, [tensor![1; 6]]),
        LengthMismatch,
        "[7] has extent 7",
    );
    assert!(out.iter().chain(&flat).all(|&element| element == 0));
}

#[test]
fn a_refused_split_leaves_every_output() {
    let mut outputs = [filled(&[2, 1], 0), filled(&[3, 2], 0)];
    refused(
        filled(&[2, 3], 1).try_split_into(1, &mut outputs),
        ShapeMismatch,
        "part 1 has shape [3, 2]",
    );
    refused(
        filled(&[2, 2, 1], 1).try_unstack_into(0, &mut outputs),
        ShapeMismatch,
        "part 1",
    );
    refused(
        filled(&[9], 1).try_unflatten_into(ColMajor, &mut outputs),
        LengthMismatch,
        "sum to 8",
    );
    assert!(outputs.iter().flatten().all(|&element| element == 0));
}

#[test]
fn split_views_name_the_axis_and_the_shape() {
    let a = filled(&[2, 3], 1);
    refused(
        a.try_split(1, 2),
        LengthMismatch,
        "axis 1 of shape [2, 3] into 2 equal parts",
    );
    refused(a.try_split(1, Const::<0>), InvalidArgument, "0 parts");
    refused(a.try_split(2, 1), InvalidAxis, "no axis 2");
    refused(a.try_split_at(0, 3), OutOfBounds, "at 3");
    refused(
        a.try_split_sizes(1, &[1, 1]),
        LengthMismatch,
        "sum to 2 on axis 1",
    );
    refused(a.try_chunks(0, 0), InvalidArgument, "size 0");
    refused(
        tensor![1].try_chunks_exact(Axis::<0>, Const::<0>),
        InvalidArgument,
        "size 0",
    );
    refused(a.try_windows(0, 0), InvalidArgument, "size 0");
}

#[test]
fn a_refused_gather_leaves_its_destination() {
    let (a, mut out) = (filled(&[2, 3], 1), filled(&[2, 4], 0));
    refused(
        a.try_take_into(1, [0, 1, 2, 3], &mut out),
        OutOfBounds,
        "index 3 (entry 3 of the list)",
    );
    refused(
        a.try_take_into(1, [0], &mut out),
        LengthMismatch,
        "index count 1",
    );
    refused(
        a.try_take_into(0, [0, 1], &mut out),
        ShapeMismatch,
        "[2, 4]",
    );
    refused(
        a.try_roll_into(0, 1, &mut out),
        ShapeMismatch,
        "must equal shape [2, 3]",
    );
    refused(
        a.try_tile_into(&mut out),
        ShapeMismatch,
        "multiple of shape [2, 3]",
    );
    refused(
        filled(&[2], 1).try_tile_into(&mut out),
        ShapeMismatch,
        "shape [2]",
    );
    refused(
        a.try_pad_into([0, 2], Padding::Edge, &mut out),
        OutOfBounds,
        "[2, 3] at [0, 2]",
    );
    refused(
        a.try_pad_into([0], Padding::Edge, &mut out),
        OutOfBounds,
        "at [0]",
    );
    let empty = filled(&[2, 0], 1);
    refused(
        empty.try_pad_into([0, 0], Padding::Reflect, &mut out),
        InvalidArgument,
        "axis 1 of shape [2, 0]",
    );
    assert!(out.iter().all(|&element| element == 0));

    refused(a.try_pad(2, 1, 1, Padding::Edge), InvalidAxis, "no axis 2");
    refused(a.try_tile(2, 1), InvalidAxis, "no axis 2");
    refused(a.try_roll(2, 1), InvalidAxis, "no axis 2");
    refused(a.try_take(2, [0]), InvalidAxis, "no axis 2");
    refused(tensor![1].try_take(Axis::<0>, [1]), OutOfBounds, "index 1");
    let none = Tensor1::<i32, 0>::zeros();
    refused(
        none.try_pad(Axis::<0>, Const::<1>, Const::<0>, Padding::Edge),
        InvalidArgument,
        "Edge",
    );
}

#[test]
fn flat_pairing_names_the_operand() {
    let (a, b) = (filled(&[2, 3], 1), tensor![1, 2, 3, 4, 5]);
    refused(
        try_zip_flat((&a, &a, &b)),
        LengthMismatch,
        "operand 2 of shape [5] has 5 elements",
    );
    refused(try_zip_flat((&b, tensor![1])), LengthMismatch, "operand 1");
}
