//! Iterators, equality and hashing, which all go in logical order.

use std::collections::VecDeque;
use std::hash::{BuildHasher, RandomState};

use fastrand::Rng;
use rankwise::prelude::*;

use crate::support::{Scattered, indices, random_dims};

fn cases(mut check: impl FnMut(&mut Rng, Scattered<usize>)) {
    let mut rng = Rng::with_seed(6);
    for _ in 0..400 {
        let dims = random_dims(&mut rng, 4, 5);
        let source = Scattered::new(&mut rng, &dims, |position| position);
        check(&mut rng, source);
    }
}

#[test]
fn elements_from_both_ends_then_folded() {
    cases(|rng, source| {
        let mut expected = VecDeque::from(source.values());
        let mut elements = source.view().into_iter();
        for _ in 0..rng.usize(..6) {
            match rng.usize(..4) {
                0 => assert_eq!(elements.next().copied(), expected.pop_front()),
                1 => assert_eq!(elements.next_back().copied(), expected.pop_back()),
                skipped => {
                    expected.drain(..skipped.min(expected.len()));
                    assert_eq!(elements.nth(skipped).copied(), expected.pop_front());
                }
            }
            assert_eq!(elements.len(), expected.len());
        }
        assert_eq!(elements.clone().last(), expected.back());
        elements.for_each(|&element| assert_eq!(Some(element), expected.pop_front()));
        assert!(expected.is_empty());
    });
}

#[test]
fn mutable_elements_can_all_be_held_at_once() {
    cases(|_, mut source| {
        let mut expected = source.clone();
        let all = indices(&source.dims);
        all.iter()
            .enumerate()
            .for_each(|(flat, index)| *expected.at_mut(index) = flat);
        let mut view = source.view_mut();
        let held: Vec<_> = view.indexed_iter_mut().collect();
        for (flat, (index, element)) in held.into_iter().enumerate().rev() {
            assert_eq!(index, all[flat]);
            *element = flat;
        }
        assert_eq!(source, expected);
    });
}

#[test]
fn axes_and_lanes_cover_the_tensor() {
    cases(|rng, mut source| {
        let Some(axis) = rng.choice(0..source.dims.len()) else {
            return;
        };
        let mut others = source.dims.clone();
        let extent = others.remove(axis);
        let at =
            |rest: &[usize], position: usize| [&rest[..axis], &[position], &rest[axis..]].concat();

        let view = source.view();
        assert_eq!(
            (view.axis_iter(axis).len(), view.lanes(axis).len()),
            (extent, indices(&others).len())
        );
        for (position, part) in view.axis_iter(axis).enumerate().rev() {
            assert_eq!(part.dims(), others);
            assert!(
                part.iter().eq(indices(&others)
                    .iter()
                    .map(|rest| source.at(&at(rest, position))))
            );
        }

        let mut expected = source.clone();
        let mut view = source.view_mut();
        let lanes = view.lanes_mut(axis);
        let middle = rng.usize(..=lanes.len());
        let (front, back) = lanes.split_at(middle);
        for (number, (mut lane, rest)) in front.chain(back).zip(indices(&others)).enumerate() {
            lane += number;
            (0..extent).for_each(|position| *expected.at_mut(&at(&rest, position)) += number);
        }
        assert_eq!(source, expected);
    });
}

#[test]
fn static_rows_keep_their_extents() {
    let mut a = tensor![[1, 2, 3], [4, 5, 6]];
    for mut column in a.axis_iter_mut(Axis::<1>) {
        let copy: Tensor1<i32, 2> = column.view().flip(Axis::<0>).to_tensor();
        column.assign(copy);
    }
    assert_eq!(a, tensor![[4, 5, 6], [1, 2, 3]]);
    assert!(
        a.lanes(Axis::<1>)
            .all(|row| size_of_val(&row) == size_of::<usize>())
    );
}

#[test]
fn equality_and_hashes_ignore_the_layout() {
    let hasher = RandomState::new();
    cases(|rng, source| {
        let mut copy = source.view().to_order(ColMajor);
        assert_eq!(copy, source.view());
        assert_eq!(hasher.hash_one(&copy), hasher.hash_one(source.view()));
        assert_ne!(copy.insert_axis(0), source.view());
        if let Some(index) = rng.choice(indices(&source.dims)) {
            copy[&index] += 1;
            assert_ne!(copy, source.view());
            assert_ne!(copy.to_tensor(), source.view());
            assert_ne!(hasher.hash_one(&copy), hasher.hash_one(source.view()));
        }
    });
}

#[test]
fn iterators_and_slices_outlive_the_view_that_made_them() {
    let mut a = tensor![[1, 2, 3], [4, 5, 6]];
    let rows = a.flip(Axis::<1>).into_axis_iter(Axis::<0>);
    let columns = a.flip(Axis::<1>).into_lanes(Axis::<0>);
    assert!(rows.map(|row| row.to_vec()).eq([[3, 2, 1], [6, 5, 4]]));
    assert!(
        columns
            .map(|lane| lane.to_vec())
            .eq([[3, 6], [2, 5], [1, 4]])
    );

    let rows = a.slice_mut(s![.., 1..]).into_axis_iter(Axis::<0>);
    rows.for_each(|row| row.into_slice().reverse());
    assert_eq!(a, tensor![[1, 3, 2], [4, 6, 5]]);

    assert!(a.slice(s![.., 0]).try_into_slice().is_err());
    assert!(a.slice_mut(s![.., 0]).try_into_slice().is_err());
    assert!(a.view().into_dyn().try_into_axis_iter(2).is_err());
    assert!(a.view().into_dyn().try_into_lanes(2).is_err());
}

/// Jumps from both ends at random, and compares each item with those of a plain walk.
fn check_jumps<I>(rng: &mut Rng, make: impl Fn() -> I)
where
    I: DoubleEndedIterator<Item: PartialEq + std::fmt::Debug> + ExactSizeIterator,
{
    let jumps: Vec<(bool, usize)> = (0..rng.usize(..4))
        .map(|_| (rng.bool(), rng.choice([0, 1, 2, 5, usize::MAX]).unwrap()))
        .collect();
    let jumped = || {
        let (mut items, mut walked) = (make(), make());
        let mut expected = Vec::from_iter(std::iter::from_fn(|| walked.next())).into_iter();
        for &(forward, skipped) in &jumps {
            if forward {
                assert_eq!(items.nth(skipped), expected.nth(skipped));
            } else {
                assert_eq!(items.nth_back(skipped), expected.nth_back(skipped));
            }
        }
        (items, expected)
    };
    let (items, expected) = jumped();
    assert!(items.eq(expected));
    let (items, expected) = jumped();
    assert_eq!(items.count(), expected.len());
    let (items, mut expected) = jumped();
    assert_eq!(items.last(), expected.next_back());
}

#[test]
fn jumps_agree_with_walks() {
    cases(|rng, source| {
        let view = source.view();
        check_jumps(rng, || view.iter());
        check_jumps(rng, || view.indexed_iter());
        check_jumps(rng, || view.to_order(ColMajor).into_iter());
        check_jumps(rng, || view.map(usize::to_string).into_iter());
        let Some(&extent) = view.dims().first() else {
            return;
        };
        let sizes = [
            0,
            extent / 3,
            0,
            extent / 2,
            extent - extent / 3 - extent / 2,
        ];
        check_jumps(rng, || view.axis_iter(0));
        check_jumps(rng, || view.lanes(0));
        check_jumps(rng, || view.chunks(0, 2));
        check_jumps(rng, || view.windows(0, 2));
        check_jumps(rng, || view.split_sizes(0, &sizes));
    });
}

/// On a 64-bit machine, a walk over this many items would never end.
#[test]
fn jumps_do_not_walk() {
    const LEN: usize = isize::MAX as usize;
    fn check<I: DoubleEndedIterator>(make: impl Fn() -> I) {
        assert_eq!(make().count(), LEN);
        assert!(make().last().is_some());
        assert!(make().nth(LEN - 1).is_some() && make().nth(LEN).is_none());
        assert!(make().nth_back(LEN - 1).is_some() && make().nth_back(LEN).is_none());
    }
    let one = tensor![[1u8]];
    let view = one.view().broadcast_with::<(Dyn, Dyn)>([LEN, 1]);
    check(|| view.iter());
    check(|| view.indexed_iter());
    check(|| view.axis_iter(Axis::<0>));
    check(|| view.lanes(Axis::<1>));
    check(|| view.chunks(Axis::<0>, 1));
    check(|| view.windows(Axis::<0>, 1));
    check(|| Tensor::<(), (Dyn,)>::from(vec![(); LEN]).into_iter());
}

#[test]
fn jumps_drop_what_they_pass_over() {
    let shared = std::rc::Rc::new(());
    let held = || std::rc::Rc::strong_count(&shared) - 1;
    let mut items = Tensor1::<_, 9>::full(shared.clone()).into_iter();
    drop(items.nth(2));
    assert_eq!(held(), 6);
    drop(items.nth_back(1));
    assert_eq!(held(), 4);
    drop(items.last());
    assert_eq!(held(), 0);
}
