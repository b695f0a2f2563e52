//! The numbers of other crates. Their features are only what brings the crates in.

use rankwise::prelude::*;

use crate::oracle::matrix;

#[cfg(feature = "fixed")]
#[test]
fn fixed_point_numbers() {
    use fixed::types::I16F16;

    // Products of sixteenths are exact.
    crate::oracle::sums_and_products(|rng| I16F16::from_num(rng.i8(..)) / 16);
    let x = matrix([6, 9], |[i, j]| I16F16::from_num(i + 2 * j) / 4);
    let floats = x.map(|element| element.to_num::<f64>());
    assert_eq!(
        einsum!("ik,jk->ij", &x, &x).map(|element| element.to_num::<f64>()),
        floats.matmul(floats.transpose())
    );
}

#[cfg(feature = "num-dual")]
#[test]
fn dual_numbers_carry_derivatives() {
    use num_dual::Dual64;

    // Along `a + t b`, the square has the derivative `a b + b a`.
    let a = matrix([7, 7], |[i, j]| (3 * i + j * j) as f64);
    let b = matrix([7, 7], |[i, j]| i as f64 - 2.0 * j as f64);
    let x = zip((&a, &b)).map(|&value, &slope| Dual64::new(value, slope));
    let slopes = a.matmul(&b) + b.matmul(&a);

    let square = x.matmul(&x);
    assert_eq!(square.map(|dual| dual.re), a.matmul(&a));
    assert_eq!(square.map(|dual| dual.eps), slopes);
    assert_eq!(square.sum().eps, slopes.sum());
    assert_eq!(einsum!("ij,ji->", &x, &x)[[]].eps, slopes.trace());
    assert_eq!(x.slice(s![2]).dot(x.slice(s![.., 5])).eps, slopes[[2, 5]]);
}
