//! Formulas that write to a tensor that exists.

use rankwise::prelude::*;

use crate::make_matrix;

#[test]
fn the_destination_may_be_an_operand() {
    let (x, mut out) = (tensor![1, 2], tensor![[4, 8], [12, 16]]);
    fuse!(out = out * out / 8 - x);
    assert_eq!(out, tensor![[1, 6], [17, 30]]);
    fuse!(out -= &out % 2 + (out * x).min_axis(Keep::<1>));
    assert_eq!(out, tensor![[-1, 5], [-1, 13]]);
    fuse!(out <<= 1);
    fuse!(out = (out + 2).sum_axis(Keep::<1>));
    assert_eq!(out, tensor![[12, 12], [28, 28]]);
}

#[test]
fn fields_references_and_views_are_destinations() {
    struct State {
        position: Tensor1<i32, 2>,
        history: Tensor2<i32, 2, 2>,
    }
    let state = &mut State {
        position: tensor![1, 2],
        history: Tensor2::zeros(),
    };
    fuse!(state.position += 10 * state.position + state.history.slice(s![0]));
    fuse!(state.history.slice_mut(s![.., 1]) = -state.position);
    let history = &mut state.history;
    fuse!(*history = history + *history);
    assert_eq!(*history, tensor![[0, -44 / 2], [0, -44]]);
}

#[test]
fn a_reduction_broadcasts_into_a_wider_destination() {
    let (x, mut out) = (make_matrix([4, 3], 1), make_matrix([4, 3], 2));
    fuse!(out = (x * 2.0).sum_axis(Axis::<0>));
    assert_eq!(out, &x * 0.0 + x.sum_axis(Axis::<0>) * 2.0);
}

#[test]
fn nothing_is_allocated() {
    let (x, mut out) = (make_matrix([40, 50], 1), make_matrix([50, 40], 2));
    let allocations = allocation_counter::measure(|| {
        fuse!(out = x.transpose().sin() / (x * x).sum());
        fuse!(out.slice_mut(s![0]) = (x - 1.0).powi(2).sum_axis(Axis::<1>));
    });
    assert_eq!(allocations.count_total, 0);
    assert_eq!(out.slice(s![0]), (&x - 1.0).powi(2).sum_axis(Axis::<1>));
}

#[test]
fn a_mistake_leaves_the_destination_as_it_was() {
    let (x, mut out) = (make_matrix([2, 3], 1), make_matrix([1, 3], 2));
    assert!(try_fuse!(out += x).is_err());
    assert!(try_fuse!(out = (x * 2.0).sum_axis(Keep::<1>)).is_err());
    assert_eq!(out, make_matrix([1, 3], 2));
}

#[test]
fn an_element_of_a_list_may_be_both_destination_and_operand() {
    let (mut all, at) = ([tensor![1, 2], tensor![3, 4]], 0u8);
    fuse!(all[at as usize + 1] = all[at as usize + 1] * 2);
    assert_eq!(all, [tensor![1, 2], tensor![6, 8]]);
}

#[test]
#[expect(unsafe_code, static_mut_refs, reason = "firmware keeps its state so")]
fn a_static_is_its_own_operand() {
    static mut STATE: Tensor1<i32, 2> = tensor![1, 2];
    // SAFETY: nothing else names the static.
    let state = unsafe {
        fuse!(STATE = STATE * 3);
        STATE
    };
    assert_eq!(state, tensor![3, 6]);
}
