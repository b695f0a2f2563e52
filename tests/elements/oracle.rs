//! Compares sums and products of any element with index loops, on random layouts.

use core::fmt::Debug;

use fastrand::Rng;
use rankwise::{Semiring, prelude::*};

pub type Matrix<T> = Tensor<T, shape![Dyn, Dyn]>;

pub fn matrix<T>(dims: [usize; 2], element: impl FnMut([usize; 2]) -> T) -> Matrix<T> {
    Matrix::from_shape_fn(dims, element).unwrap()
}

/// A view of `buffer` that is dense along either axis or neither, and may run backwards.
pub fn random_view<'a, T>(
    rng: &mut Rng,
    buffer: &'a [T],
    dims: [usize; 2],
) -> StridedView<'a, T, shape![Dyn, Dyn]> {
    let (fast, mut strides) = (rng.usize(..2), [0; 2]);
    strides[fast] = [1, 1, 1, 2, -1][rng.usize(..5)];
    strides[1 - fast] = isize::abs(strides[fast]) * dims[fast] as isize + rng.isize(0..2);
    StridedView::from_shape_strides(dims, strides, buffer).unwrap()
}

/// The elements have to add and multiply exactly.
pub fn sums_and_products<T: Semiring + PartialEq + Debug>(mut element: impl FnMut(&mut Rng) -> T) {
    let rng = &mut Rng::with_seed(1);
    let buffer: Vec<T> = (0..2000).map(|_| element(rng)).collect();
    let shapes = [
        [0, 3, 2],
        [2, 0, 5],
        [2, 3, 2],
        [1, 70, 1],
        [19, 11, 3],
        [9, 6, 70],
        [5, 20, 4],
    ];
    for [rows, inner, columns] in shapes.repeat(4) {
        let left = random_view(rng, &buffer, [rows, inner]);
        let right = random_view(rng, &buffer[7..], [inner, columns]);
        let total = |len, term: &dyn Fn(usize) -> T| (0..len).map(term).fold(T::zero(), T::add);
        let product = matrix([rows, columns], |[i, j]| {
            total(inner, &|k| left[[i, k]] * right[[k, j]])
        });
        assert_eq!(left.matmul(right), product);

        let (down, across) = (right.sum_axis(Axis::<0>), right.sum_axis(Axis::<1>));
        assert!((0..columns).all(|j| down[[j]] == total(inner, &|k| right[[k, j]])));
        assert!((0..inner).all(|k| across[[k]] == total(columns, &|j| right[[k, j]])));
        assert_eq!(right.sum(), total(inner, &|k| across[[k]]));
    }
}
