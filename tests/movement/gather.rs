//! Padding, tiling, rolling and taking, for random shapes and layouts.

use std::fmt::Debug;

use fastrand::Rng;
use rankwise::prelude::*;

use crate::support::{Scattered, indices, random_dims};

/// A random source, with one axis picked out.
struct Trial<T> {
    rng: Rng,
    source: Scattered<T>,
    axis: usize,
    element: fn(usize) -> T,
}

impl<T: Clone + PartialEq + Debug> Trial<T> {
    fn new(seed: u64, element: fn(usize) -> T) -> Self {
        let mut rng = Rng::with_seed(seed);
        let mut dims = random_dims(&mut rng, 2, if seed.is_multiple_of(8) { 18 } else { 4 });
        let axis = rng.usize(..=dims.len());
        dims.insert(axis, rng.usize(1..6));
        let source = Scattered::new(&mut rng, &dims, element);
        Self {
            rng,
            source,
            axis,
            element,
        }
    }

    fn filler(&self) -> T {
        (self.element)(1 << 30)
    }

    fn dims_with(&self, extent: usize) -> Vec<usize> {
        let mut dims = self.source.dims.clone();
        dims[self.axis] = extent;
        dims
    }

    /// `origin` maps an axis and a position in the result to a position in the source.
    fn check(
        &mut self,
        dims: &[usize],
        origin: impl Fn(usize, usize) -> Option<usize>,
        new: Option<DynTensor<T>>,
        write: impl FnOnce(StridedView<'_, T, DynRank>, StridedViewMut<'_, T, DynRank>),
    ) {
        let mut actual = Scattered::new(&mut self.rng, dims, |at| (self.element)(at + (1 << 20)));
        let mut expected = actual.clone();
        for index in indices(dims) {
            let from: Option<Vec<usize>> = index
                .iter()
                .enumerate()
                .map(|(axis, &at)| origin(axis, at))
                .collect();
            *expected.at_mut(&index) =
                from.map_or(self.filler(), |from| self.source.at(&from).clone());
        }
        write(self.source.view(), actual.view_mut());
        assert_eq!(actual, expected, "from {:?}", self.source);
        if let Some(new) = new {
            assert_eq!(new.dims(), dims);
            assert_eq!(new.as_slice(), expected.values());
        }
    }

    fn pad(&mut self, all_axes: bool) {
        let (axis, source) = (self.axis, self.source.dims.clone());
        let padding = [
            Padding::Constant(self.filler()),
            Padding::Edge,
            Padding::Reflect,
            Padding::Wrap,
        ][self.rng.usize(..4)]
        .clone();
        let mut margins = || -> Vec<usize> {
            let may_grow =
                |other: usize| source[other] > 0 || matches!(padding, Padding::Constant(_));
            let most = |other| {
                if other == axis {
                    11
                } else {
                    2 * usize::from(all_axes && may_grow(other))
                }
            };
            (0..source.len())
                .map(|other| self.rng.usize(..=most(other)))
                .collect()
        };
        let (before, after) = (margins(), margins());
        let dims: Vec<usize> = (0..source.len())
            .map(|k| before[k] + source[k] + after[k])
            .collect();
        let origin = |axis: usize, at: usize| {
            let (mut at, last) = (
                at as isize - before[axis] as isize,
                source[axis] as isize - 1,
            );
            while !(0..=last).contains(&at) {
                at = match padding {
                    Padding::Constant(_) => return None,
                    Padding::Reflect if last > 0 && at < 0 => -at,
                    Padding::Reflect if last > 0 => 2 * last - at,
                    Padding::Wrap => at.rem_euclid(last + 1),
                    _ => at.clamp(0, last),
                };
            }
            Some(at as usize)
        };
        let new = (!all_axes).then(|| {
            self.source
                .view()
                .pad(axis, before[axis], after[axis], padding.clone())
        });
        self.check(&dims, origin, new, |source, out| {
            source.pad_into(&before, padding.clone(), out)
        });
    }

    fn tile(&mut self) {
        let (source, count) = (self.source.dims.clone(), self.rng.usize(..5));
        let origin = |axis: usize, at: usize| Some(at % source[axis]);
        let new = self.source.view().tile(self.axis, count);
        let dims = self.dims_with(source[self.axis] * count);
        self.check(&dims, origin, Some(new), |source, out| {
            source.tile_into(out)
        });
        let dims: Vec<usize> = source
            .iter()
            .map(|extent| extent * self.rng.usize(1..3))
            .collect();
        self.check(&dims, origin, None, |source, out| source.tile_into(out));
    }

    fn roll(&mut self) {
        let (axis, dims, shift) = (
            self.axis,
            self.source.dims.clone(),
            self.rng.i32(-12..12) as isize,
        );
        let back = |at: usize| (at as isize - shift).rem_euclid(dims[axis] as isize) as usize;
        let origin = |other, at| Some(if other == axis { back(at) } else { at });
        let new = self.source.view().roll(axis, shift);
        self.check(&dims, origin, Some(new), |source, out| {
            source.roll_into(axis, shift, out)
        });
    }

    fn take(&mut self) {
        let (axis, count) = (self.axis, self.rng.usize(..8));
        let list: Vec<usize> = (0..count)
            .map(|_| self.rng.usize(..self.source.dims[axis]))
            .collect();
        let origin = |other, at: usize| Some(if other == axis { list[at] } else { at });
        let new = self.source.view().take(axis, &list);
        self.check(&self.dims_with(count), origin, Some(new), |source, out| {
            source.take_into(axis, &list, out)
        });
    }
}

fn check_all<T: Clone + PartialEq + Debug>(rounds: u64, element: fn(usize) -> T) {
    for seed in 0..rounds {
        let mut trial = Trial::new(seed, element);
        trial.pad(false);
        trial.pad(true);
        trial.tile();
        trial.roll();
        trial.take();
    }
}

#[test]
fn numbers_match_plain_loops() {
    check_all(400, |position| position as u32);
}

#[test]
fn strings_and_units_match_plain_loops() {
    check_all(80, |position| position.to_string());
    check_all(30, |_| ());
}

#[test]
fn a_few_columns_of_many_rows_are_taken() {
    let bgr = Tensor2::<usize, 300, 3>::from_fn(|[row, column]| 3 * row + column);
    let expected = Tensor2::<usize, 300, 3>::from_fn(|[row, column]| 3 * row + 2 - column);
    assert_eq!(bgr.take(Axis::<1>, [2, 1, 0]), expected);
}

#[test]
fn an_empty_axis_takes_constant_padding_and_rolls() {
    let empty = Tensor2::<i32, 2, 0>::zeros();
    assert_eq!(
        empty.pad(Axis::<1>, 1, 1, Padding::Constant(7)),
        tensor![[7; 2]; 2]
    );
    assert_eq!(empty.pad(Axis::<0>, 1, 1, Padding::Edge).dims(), [4, 0]);
    assert_eq!(empty.roll(Axis::<1>, 3).dims(), [2, 0]);
}

#[test]
fn the_largest_shifts_roll_by_their_remainders() {
    let v = tensor![0, 1, 2, 3];
    assert_eq!(v.roll(Axis::<0>, isize::MIN), v);
    assert_eq!(v.roll(Axis::<0>, isize::MAX), tensor![1, 2, 3, 0]);
}

#[test]
fn tiling_works_at_the_highest_rank() {
    let (mut small, mut large) = ([1; rankwise::MAX_RANK], [1; rankwise::MAX_RANK]);
    (small[31], large[31], large[0], large[9]) = (2, 4, 2, 3);
    let source = DynTensor::from_shape_vec(small, vec![5, 6]).unwrap();
    let mut tiled = DynTensor::from_shape_elem(large, 0).unwrap();
    source.tile_into(&mut tiled);
    assert_eq!(tiled.as_slice(), [5, 6].repeat(12));
}
