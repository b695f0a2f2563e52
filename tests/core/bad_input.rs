//! Each refusal names its cause, and comes before anything is written.

use std::cell::RefCell;
use std::panic;

use rankwise::prelude::*;
use rankwise::{Error, ErrorKind};

use crate::support::panic_message;

fn matrix(rows: usize, columns: usize) -> Tensor<i32, shape![Dyn, Dyn]> {
    Tensor::from_shape_elem([rows, columns], 1).unwrap()
}

#[track_caller]
fn assert_refused<T>(result: Result<T, Error>, kind: ErrorKind, phrase: &str) {
    let error = result.err().expect("an error");
    assert_eq!(error.kind(), kind, "{error}");
    assert!(error.to_string().contains(phrase), "{error}");
}

#[test]
fn mismatched_shapes_leave_the_destination_alone() {
    let (mut row, square) = (matrix(1, 3), matrix(3, 3) * 5);
    let text = "shape [3, 3] does not fit a destination of shape [1, 3]";
    assert_refused(row.try_assign(&square), ErrorKind::ShapeMismatch, text);
    assert_refused(row.try_add_assign(&square), ErrorKind::ShapeMismatch, text);
    assert_refused(try_zip((&mut row, &square)), ErrorKind::ShapeMismatch, text);
    assert_eq!(panic_message(|| row.assign(&square)), text);
    assert_eq!(panic_message(|| row *= &square), text);
    assert_refused(
        row.try_assign(matrix(0, 3)),
        ErrorKind::ShapeMismatch,
        "[0, 3]",
    );
    assert_eq!(row, matrix(1, 3));

    assert_refused(
        matrix(4, 3).try_add(matrix(0, 3)),
        ErrorKind::ShapeMismatch,
        "[4, 3] and [0, 3] do not broadcast",
    );
    assert_eq!(
        panic_message(|| square - tensor![1, 2]),
        "shapes [3, 3] and [2] do not broadcast"
    );
}

#[test]
fn buffers_of_the_wrong_length() {
    let text = "shape [2, 2] holds 4 elements, but the buffer has 3";
    assert_refused(
        Tensor2::<i32, 2, 2>::from_vec(vec![1, 2, 3]),
        ErrorKind::LengthMismatch,
        text,
    );
    assert_refused(
        DynTensor::from_shape_slice([2, 2], &[1, 2, 3]),
        ErrorKind::LengthMismatch,
        text,
    );
    assert_refused(
        ViewMut::<i32, shape![2, 2]>::from_slice(&mut [1, 2, 3]),
        ErrorKind::LengthMismatch,
        text,
    );
    assert_refused(
        View::<i32, shape![2]>::from_slice(&[1, 2, 3]),
        ErrorKind::LengthMismatch,
        "has 3",
    );
    let wrong_static = Tensor::<i32, shape![Dyn, 3]>::from_shape_elem([2, 2], 0);
    assert_refused(
        wrong_static,
        ErrorKind::ShapeMismatch,
        "expected shape [Dyn, 3], found [2, 2]",
    );
}

#[test]
fn strides_that_leave_the_buffer_or_alias() {
    let view =
        |strides: &[isize]| View::<u8, DynRank>::from_shape_strides([2, 2], strides, &[0; 4]);
    assert_refused(
        view(&[3, 1]),
        ErrorKind::LengthMismatch,
        "[2, 2] with strides [3, 1] spans 5",
    );
    assert_refused(view(&[-3, -1]), ErrorKind::LengthMismatch, "spans 5");
    assert_refused(
        view(&[isize::MIN, isize::MIN]),
        ErrorKind::Overflow,
        "[2, 2]",
    );
    assert_refused(
        view(&[1]),
        ErrorKind::ShapeMismatch,
        "one stride for each axis",
    );
    assert!(view(&[1, 1]).is_ok());
    assert_refused(
        ViewMut::<u8, DynRank>::from_shape_strides([2, 2], [1, 1], &mut [0; 4]),
        ErrorKind::InvalidLayout,
        "[1, 1]",
    );
}

#[test]
fn counts_that_overflow() {
    let half = 1 << (usize::BITS / 2);
    let largest = isize::MAX as usize;
    for dims in [
        &[half, half][..],
        &[0, half, half],
        &[half, half, 0],
        &[usize::MAX],
        &[largest / 2],
    ] {
        assert_refused(
            DynTensor::from_shape_elem(dims, 0i32),
            ErrorKind::Overflow,
            &format!("{dims:?}"),
        );
        assert_refused(
            View::<i32, DynRank>::from_shape_slice(dims, &[]),
            ErrorKind::Overflow,
            "too large",
        );
        assert_refused(
            Tensor0::new(0i32).try_broadcast_with::<DynRank>(dims),
            ErrorKind::Overflow,
            "too large",
        );
        assert_refused(
            matrix(0, 1).try_reshape_with::<DynRank>(dims),
            ErrorKind::Overflow,
            "too large",
        );
    }
    let one = Tensor0::new(1u8);
    let column = one.broadcast_with::<shape![Dyn, Unit]>([half, 1]);
    assert_refused(
        column.try_add(column.transpose()),
        ErrorKind::Overflow,
        "too large",
    );
    assert_refused(
        DynTensor::from_shape_elem([half, half], ()),
        ErrorKind::Overflow,
        "too large",
    );
}

#[test]
#[cfg(target_pointer_width = "64")]
fn more_memory_than_there_is() {
    assert_refused(
        DynTensor::from_shape_elem([1 << 60], 0u8),
        ErrorKind::OutOfMemory,
        "cannot allocate",
    );
}

#[test]
fn ranks_above_the_limit() {
    assert_refused(
        DynTensor::from_shape_elem([1; 33], 0),
        ErrorKind::RankTooHigh,
        "rank 33",
    );
    let highest = DynTensor::from_shape_elem([1; 32], 0).unwrap();
    assert_refused(
        highest.try_insert_axis(0),
        ErrorKind::RankTooHigh,
        "limit of 32",
    );
}

#[test]
fn views_that_do_not_exist() {
    use ErrorKind::{
        InvalidArgument, InvalidAxis, InvalidLayout, LengthMismatch, OutOfBounds, ShapeMismatch,
    };
    let a = matrix(2, 3).into_dyn();
    let (huge, zero, two) = (usize::MAX, 0, 2);
    assert_refused(a.try_flip(2), InvalidAxis, "shape [2, 3] has no axis 2");
    assert_refused(a.try_swap_axes(0, huge), InvalidAxis, "has no axis");
    assert_refused(a.try_insert_axis(3), InvalidAxis, "new axis at 3");
    assert_refused(a.try_lanes(Axis::<5>), InvalidAxis, "no axis 5");
    assert_refused(a.try_slice(s![0, 0, 0]), InvalidAxis, "no axis 2");
    for order in [&[0, 0][..], &[0], &[1, 2], &[0, 1, 1], &[0, 64]] {
        assert_refused(a.try_permute(order), InvalidAxis, &format!("{order:?}"));
    }
    assert_refused(a.try_remove_axis(0), ShapeMismatch, "not 1");
    assert_refused(
        a.try_slice(s![2]),
        OutOfBounds,
        "index 2 is out of bounds for axis 0 of shape [2, 3]",
    );
    assert_refused(
        a.try_slice(s![.., -4..]),
        OutOfBounds,
        "range -4.. is out of bounds for axis 1",
    );
    assert_refused(a.try_slice(s![..=huge]), OutOfBounds, "axis 0");
    assert_refused(a.try_slice(s![huge]), OutOfBounds, "axis 0");
    assert_refused(a.try_slice(s![two..1]), OutOfBounds, "range 2..1");
    assert_refused(a.try_slice(s![..;zero]), InvalidArgument, "step");
    assert_refused(
        matrix(0, 4).try_index_axis(Axis::<0>, 0),
        OutOfBounds,
        "[0, 4]",
    );
    assert_refused(
        a.try_window::<shape![2, 2]>([0, 2]),
        OutOfBounds,
        "[2, 2] at [0, 2] is out of bounds for shape [2, 3]",
    );
    assert_refused(
        a.try_window::<shape![2, 2]>([0, huge]),
        OutOfBounds,
        "is out of bounds for shape",
    );
    assert_refused(
        a.try_window::<shape![2]>([0]),
        ShapeMismatch,
        "the same rank",
    );
    assert_refused(
        a.try_broadcast_to::<shape![4, 3]>(),
        ShapeMismatch,
        "[2, 3] to [4, 3]",
    );
    assert_refused(
        a.try_broadcast_to::<shape![Dyn, 2, 3]>(),
        InvalidArgument,
        "broadcast_with",
    );
    assert_refused(
        a.try_reshape::<shape![Dyn, 4]>(),
        LengthMismatch,
        "[2, 3] to [Dyn, 4]",
    );
    assert_refused(
        a.try_reshape::<shape![Dyn, Dyn]>(),
        InvalidArgument,
        "reshape_with",
    );
    assert_refused(a.try_reshape::<DynRank>(), InvalidArgument, "reshape_with");
    assert_refused(
        a.transpose().try_reshape::<shape![6]>(),
        InvalidLayout,
        "[3, 2] with strides [1, 3]",
    );
    assert_refused(
        a.slice(s![.., 1..]).try_as_slice(),
        InvalidLayout,
        "not contiguous",
    );
    assert_refused(
        a.view().try_into_shape::<shape![6]>(),
        ShapeMismatch,
        "expected shape [6], found [2, 3]",
    );
    assert_refused(
        a.insert_axis(0).try_diagonal(),
        ShapeMismatch,
        "[1, 2, 3] is not a matrix",
    );
}

#[test]
fn a_try_form_returns_what_would_stop_the_build() {
    let a = tensor![[1, 2, 3], [4, 5, 6]];
    assert_refused(
        a.try_reshape::<shape![5]>(),
        ErrorKind::LengthMismatch,
        "[5] (5 elements)",
    );
    assert_refused(a.try_slice(s![0..3]), ErrorKind::OutOfBounds, "range 0..3");
    assert_refused(
        a.slice(s![.., ..2]).try_reshape::<shape![4]>(),
        ErrorKind::InvalidLayout,
        "to_tensor()",
    );
}

#[test]
fn indices_out_of_bounds() {
    let mut a = matrix(2, 3);
    assert_eq!(
        panic_message(|| a[[0, 3]]),
        "index [0, 3] is out of bounds for shape [2, 3]"
    );
    assert_eq!(
        panic_message(|| a[[2, 0]] = 5),
        "index [2, 0] is out of bounds for shape [2, 3]"
    );
    assert_eq!(
        (a.get(&[0][..]), a.view().into_dyn().get([0, 0, 0])),
        (None, None)
    );
    assert_eq!(a.get_mut([usize::MAX, 0]), None);
}

#[test]
fn panics_point_at_the_callers_line() {
    thread_local!(static PANICKED_IN: RefCell<String> = RefCell::default());
    let earlier_hook = panic::take_hook();
    panic::set_hook(Box::new(move |info| {
        PANICKED_IN.set(info.location().unwrap().file().to_owned());
        earlier_hook(info);
    }));
    let mistakes: [fn(Tensor<i32, shape![Dyn, Dyn]>); 8] = [
        |a| _ = a[[2, 0]],
        |a| _ = &a + a.transpose(),
        |mut a| a -= matrix(3, 2),
        |mut a| a.assign(matrix(3, 2)),
        |a| _ = zip((&a, a.transpose())),
        |a| _ = a.slice(s![5]),
        |a| _ = a.into_reshaped::<shape![5]>(),
        |a| _ = a.into_dyn().lanes(2),
    ];
    for mistake in mistakes {
        let message = panic_message(|| mistake(matrix(2, 3)));
        assert_eq!(PANICKED_IN.take(), file!(), "{message}");
    }
}
