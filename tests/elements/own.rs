//! Types that implement `core::ops` and num-traits, and nothing of the library's.

use core::ops::{Add, Mul};
use std::panic::catch_unwind;

use num_traits::Zero;
use rankwise::prelude::*;

use crate::oracle::{matrix, sums_and_products};

/// A 2×2 matrix of bytes. It is laid out as an `f32` is, and its product does not commute.
#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(align(4))]
struct Bytes([u8; 4]);

impl Add for Bytes {
    type Output = Self;
    fn add(self, other: Self) -> Self {
        Self(core::array::from_fn(|i| self.0[i].wrapping_add(other.0[i])))
    }
}

impl Mul for Bytes {
    type Output = Self;
    fn mul(self, other: Self) -> Self {
        let term = |i: usize, k: usize| self.0[(i & 2) + k].wrapping_mul(other.0[2 * k + (i & 1)]);
        Self(core::array::from_fn(|i| {
            term(i, 0).wrapping_add(term(i, 1))
        }))
    }
}

impl Zero for Bytes {
    fn zero() -> Self {
        Self([0; 4])
    }
    fn is_zero(&self) -> bool {
        self.0 == [0; 4]
    }
}

/// `N` numbers side by side, aligned as `A` is.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Wide<const N: usize, A>([i16; N], [A; 0]);

#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(align(128))]
struct Line;

impl<const N: usize, A> Add for Wide<N, A> {
    type Output = Self;
    fn add(self, other: Self) -> Self {
        Self(core::array::from_fn(|i| self.0[i] + other.0[i]), [])
    }
}

impl<const N: usize, A> Mul for Wide<N, A> {
    type Output = Self;
    fn mul(self, other: Self) -> Self {
        Self(core::array::from_fn(|i| self.0[i] * other.0[i]), [])
    }
}

impl<const N: usize, A> Zero for Wide<N, A> {
    fn zero() -> Self {
        Self([0; N], [])
    }
    fn is_zero(&self) -> bool {
        self.0 == [0; N]
    }
}

#[test]
fn a_type_laid_out_as_a_float_keeps_its_own_arithmetic() {
    sums_and_products(|rng| Bytes(rng.u32(..).to_le_bytes()));
    let (a, b) = (Bytes([1, 2, 3, 4]), Bytes([0, 1, 1, 0]));
    let square = Tensor2::<_, 4, 4>::full(a).matmul(Tensor2::<_, 4, 4>::full(b));
    assert_eq!(square, Tensor2::<_, 4, 4>::full(Bytes([8, 4, 16, 12])));
    assert_eq!(tensor![a, b].dot(tensor![b, b]), a * b + b * b);
    assert_eq!(tensor![[a, b], [a, a]].trace(), a + a);
}

#[test]
fn any_size_and_alignment() {
    sums_and_products(|rng| Wide::<2, Line>([rng.i16(-3..3), 1], []));
    sums_and_products(|_| Wide::<0, u8>([], []));
}

#[test]
fn index_notation() {
    let x = matrix([9, 12], |[i, j]| {
        Wide::<3, u8>([i as i16, j as i16 - 5, 1], [])
    });
    let squares = x.matmul(x.transpose());
    assert_eq!(einsum!("ik,jk->ij", &x, &x), squares);
    assert_eq!(einsum!("ik,ik->i", &x, &x), squares.diagonal());
    assert_eq!(einsum!("ik,jk->i", &x, &x), squares.sum_axis(Axis::<1>));
    assert_eq!(reduce!(&x, "i k -> k", sum), x.sum_axis(Axis::<0>));
}

#[test]
fn arithmetic_that_panics_only_unwinds() {
    let x = matrix([20, 20], |_| Wide::<3, u8>([i16::MAX; 3], []));
    assert_eq!(
        catch_unwind(|| x.matmul(&x)).is_err(),
        cfg!(debug_assertions)
    );
    assert_eq!(
        catch_unwind(|| x.sum_axis(Axis::<0>)).is_err(),
        cfg!(debug_assertions)
    );
}
