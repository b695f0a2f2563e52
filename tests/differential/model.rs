//! The oracle: a tensor as a row-major `Vec`, with every operation an index loop.

use std::fmt::Debug;
use std::ops::Range;

use fastrand::Rng;
use rankwise::prelude::*;

use crate::support::Scattered;

/// Elements are small whole numbers, which every type here holds and adds exactly.
pub trait Element: Number + Debug {}
impl<T: Number + Debug> Element for T {}

pub fn distance<T: Element>(a: T, b: T) -> T {
    if a > b { a - b } else { b - a }
}

/// Equality, in which NaN equals NaN.
fn is_same<T: Element>(a: &T, b: &T) -> bool {
    a == b || f64::cast_from(*a).is_nan() && f64::cast_from(*b).is_nan()
}

pub fn for_each_index(dims: &[usize], mut body: impl FnMut(&[usize])) {
    let mut index = vec![0; dims.len()];
    for _ in 0..dims.iter().product() {
        body(&index);
        for (position, &extent) in index.iter_mut().zip(dims).rev() {
            *position += 1;
            if *position < extent {
                break;
            }
            *position = 0;
        }
    }
}

#[derive(Clone, Debug)]
pub struct Model<T> {
    pub dims: Vec<usize>,
    pub values: Vec<T>,
}

impl<T: Element> Model<T> {
    pub fn from_fn(dims: &[usize], mut element: impl FnMut(&[usize]) -> T) -> Self {
        let mut values = Vec::with_capacity(dims.iter().product());
        for_each_index(dims, |index| values.push(element(index)));
        Self {
            dims: dims.to_vec(),
            values,
        }
    }

    pub fn of(source: &Scattered<T>) -> Self {
        Self::from_fn(&source.dims, |index| *source.at(index))
    }

    /// These elements in a random layout.
    pub fn scattered(&self, rng: &mut Rng) -> Scattered<T> {
        self.stored_in(random(rng, &self.dims))
    }

    fn stored_in(&self, mut tensor: Scattered<T>) -> Scattered<T> {
        let mut values = self.values.iter();
        for_each_index(&self.dims, |index| {
            *tensor.at_mut(index) = *values.next().unwrap()
        });
        tensor
    }

    /// Where [`at`](Self::at) looks in `values`.
    pub fn offset(&self, position: impl Fn(usize) -> usize) -> usize {
        (0..self.dims.len()).fold(0, |flat, axis| flat * self.dims[axis] + position(axis))
    }

    /// The element whose position on each axis `position` gives.
    pub fn at(&self, position: impl Fn(usize) -> usize) -> T {
        self.values[self.offset(position)]
    }

    /// Drops `axis`, which has extent 1.
    pub fn without_axis(&self, axis: usize) -> Self {
        self.reshaped(&[&self.dims[..axis], &self.dims[axis + 1..]].concat())
    }

    pub fn mapped<U>(&self, function: impl Fn(T) -> U) -> Model<U> {
        Model {
            dims: self.dims.clone(),
            values: self.values.iter().map(|&x| function(x)).collect(),
        }
    }

    /// Replaces each lane along `axis` with the first `extent` values that `function` makes of it.
    pub fn by_lanes<U: Element, Lane: IntoIterator<Item = U>>(
        &self,
        axis: usize,
        extent: usize,
        function: impl Fn(Vec<T>) -> Lane,
    ) -> Model<U> {
        let mut result = Model::from_fn(&self.dims_with(axis, extent), |_| U::ZERO);
        let stride: usize = self.dims[axis + 1..].iter().product();
        for_each_index(&self.dims_with(axis, 1), |index| {
            let (from, to) = (self.offset(|a| index[a]), result.offset(|a| index[a]));
            let lane = (0..self.dims[axis]).map(|position| self.values[from + position * stride]);
            for (position, value) in (0..extent).zip(function(lane.collect())) {
                result.values[to + position * stride] = value;
            }
        });
        result
    }

    /// From each lane along `axis`, the elements that the same lane of `positions` names.
    pub fn taken_along(&self, axis: usize, positions: &Model<usize>) -> Self {
        Self::from_fn(&positions.dims, |index| {
            let position = positions.at(|a| index[a]);
            self.at(|a| if a == axis { position } else { index[a] })
        })
    }

    /// Windows along `axis`, whose elements lie on a new last axis.
    pub fn windows(&self, axis: usize, size: usize, step: usize) -> Self {
        let count = (self.dims[axis] - size) / step + 1;
        Self::from_fn(
            &[self.dims_with(axis, count), vec![size]].concat(),
            |index| {
                let position = index[axis] * step + index[self.dims.len()];
                self.at(|a| if a == axis { position } else { index[a] })
            },
        )
    }

    pub fn dims_with(&self, axis: usize, extent: usize) -> Vec<usize> {
        [&self.dims[..axis], &[extent], &self.dims[axis + 1..]].concat()
    }

    pub fn reshaped(&self, dims: &[usize]) -> Self {
        Self {
            dims: dims.to_vec(),
            values: self.values.clone(),
        }
    }

    pub fn permuted(&self, order: &[usize]) -> Self {
        let dims: Vec<usize> = order.iter().map(|&axis| self.dims[axis]).collect();
        Self::from_fn(&dims, |index| {
            self.at(|axis| index[order.iter().position(|&a| a == axis).unwrap()])
        })
    }

    pub fn transposed(&self) -> Self {
        self.permuted(&(0..self.dims.len()).rev().collect::<Vec<usize>>())
    }

    /// Keeps these positions on `axis`.
    pub fn picked(&self, axis: usize, positions: impl Iterator<Item = usize>) -> Self {
        let positions: Vec<usize> = positions.collect();
        Self::from_fn(&self.dims_with(axis, positions.len()), |index| {
            self.at(|a| {
                if a == axis {
                    positions[index[a]]
                } else {
                    index[a]
                }
            })
        })
    }

    pub fn broadcast(&self, dims: &[usize]) -> Self {
        let new_axes = dims.len() - self.dims.len();
        Self::from_fn(dims, |index| {
            self.at(|axis| {
                if self.dims[axis] == 1 {
                    0
                } else {
                    index[new_axes + axis]
                }
            })
        })
    }

    pub fn zipped(&self, other: &Self, function: impl Fn(T, T) -> T) -> Self {
        let pairs = self.values.iter().zip(other.broadcast(&self.dims).values);
        Self {
            dims: self.dims.clone(),
            values: pairs.map(|(&a, b)| function(a, b)).collect(),
        }
    }

    pub fn joined(&self, axis: usize, other: &Self) -> Self {
        let seam = self.dims[axis];
        Self::from_fn(
            &self.dims_with(axis, seam + other.dims[axis]),
            |index| match index[axis].checked_sub(seam) {
                Some(past) => other.at(|a| if a == axis { past } else { index[a] }),
                None => self.at(|a| index[a]),
            },
        )
    }

    /// Keeps `axis`, with extent 1.
    pub fn reduced(&self, axis: usize, function: impl Fn(T, T) -> T) -> Self {
        Self::from_fn(&self.dims_with(axis, 1), |index| {
            let lane = (0..self.dims[axis])
                .map(|position| self.at(|a| if a == axis { position } else { index[a] }));
            lane.fold(T::ZERO, &function)
        })
    }

    #[track_caller]
    pub fn assert_is<S: Shape>(&self, tensor: impl AsView<T, S>) {
        self.assert_agrees(tensor, is_same);
    }

    /// Allows a relative error of 1e-5, and `slack` on top.
    #[track_caller]
    pub fn assert_near<S: Shape>(&self, slack: f64, tensor: impl AsView<T, S>) {
        self.assert_agrees(tensor, |&actual, &expected| {
            f64::cast_from(distance(actual, expected))
                <= 1e-5 * f64::cast_from(expected).abs() + slack
        });
    }

    #[track_caller]
    fn assert_agrees<S: Shape>(&self, tensor: impl AsView<T, S>, agree: impl Fn(&T, &T) -> bool) {
        let view = tensor.view();
        assert_eq!(view.dims().as_ref(), self.dims);
        let mut expected = self.values.iter();
        let all_agree = view
            .iter()
            .all(|actual| expected.next().is_some_and(|x| agree(actual, x)));
        assert!(all_agree && expected.len() == 0, "{view:?} is not {self:?}");
    }
}

pub fn vector<T>(values: Vec<T>) -> Model<T> {
    Model {
        dims: vec![values.len()],
        values,
    }
}

/// Extents that broadcast to `dims`: the same, or those of a row, a column or a scalar.
pub fn broadcastable(rng: &mut Rng, dims: &[usize]) -> Vec<usize> {
    let trailing = &dims[rng.usize(..=dims.len()).min(rng.usize(..3))..];
    trailing
        .iter()
        .map(|&extent| if rng.u8(..4) == 0 { 1 } else { extent })
        .collect()
}

pub fn random_in<T: Element>(rng: &mut Rng, dims: &[usize], range: Range<i64>) -> Scattered<T> {
    let mut values = rng.fork();
    Scattered::new(rng, dims, |_| T::cast_from(values.i64(range.clone())))
}

pub fn random<T: Element>(rng: &mut Rng, dims: &[usize]) -> Scattered<T> {
    let mut values = rng.fork();
    Scattered::new(rng, dims, |_| T::cast_from(values.u8(..)))
}

/// A destination in a random layout, with what its whole buffer has to hold after a write.
pub struct Guarded<T> {
    pub actual: Scattered<T>,
    expected: Scattered<T>,
}

impl<T: Element> Guarded<T> {
    pub fn expecting(rng: &mut Rng, model: &Model<T>) -> Self {
        Self::changing(random(rng, &model.dims), model)
    }

    fn changing(actual: Scattered<T>, model: &Model<T>) -> Self {
        let expected = model.stored_in(actual.clone());
        Self { actual, expected }
    }

    /// Fails on a wrong element, and on any write to a gap or a guard.
    #[track_caller]
    pub fn checked(self) -> Scattered<T> {
        let Self { actual, expected } = self;
        let mut pairs = actual.buffer.iter().zip(&expected.buffer);
        assert!(
            pairs.all(|(a, b)| is_same(a, b)),
            "{actual:?} is not {expected:?}"
        );
        actual
    }
}

/// Lets `write` fill a guarded destination, and checks it against `model`.
#[track_caller]
pub fn written<T: Element>(
    rng: &mut Rng,
    model: &Model<T>,
    write: impl FnOnce(StridedViewMut<'_, T, DynRank>),
) -> Scattered<T> {
    updated(random(rng, &model.dims), model, write)
}

/// As [`written`], for a destination whose old elements matter.
#[track_caller]
pub fn updated<T: Element>(
    before: Scattered<T>,
    model: &Model<T>,
    write: impl FnOnce(StridedViewMut<'_, T, DynRank>),
) -> Scattered<T> {
    let mut destination = Guarded::changing(before, model);
    write(destination.actual.view_mut());
    destination.checked()
}
