use rankwise::include_npy;
use rankwise::prelude::*;

use crate::common::counting;

#[test]
fn statics_hold_the_files_values() {
    static PLAIN: Tensor2<f32, 2, 3> = include_npy!("fixtures/f4.npy");
    static LATER: Tensor2<f32, 2, 3> = include_npy!("fixtures/version_3.npy");
    static FLAGS: Tensor2<bool, 2, 3> = include_npy!(concat!("fixtures/", "b1.npy"));
    static MASK: Tensor1<bool, 3> = include_npy!("fixtures/mask_255.npy");
    static SCALAR: Tensor0<i32> = include_npy!("fixtures/scalar.npy");
    static EMPTY: Tensor2<i32, 0, 3> = include_npy!("fixtures/empty.npy");
    assert_eq!(PLAIN, tensor![[0.0, 1.0, 2.0], [3.0, 4.0, 5.0]]);
    assert_eq!(LATER, PLAIN);
    assert_eq!(FLAGS, tensor![[false, true, true], [true, true, true]]);
    assert_eq!(MASK.cast::<u8>(), tensor![0, 1, 1]);
    assert_eq!((SCALAR[[]], EMPTY.len()), (7, 0));
}

#[test]
fn byte_order_and_memory_order_are_converted() {
    static BYTES: Tensor3<u8, 2, 3, 4> = include_npy!("fixtures/u1_big_fortran.npy");
    static SHORTS: Tensor3<i16, 2, 3, 4> = include_npy!("fixtures/i2_big_fortran.npy");
    static DOUBLES: Tensor3<f64, 2, 3, 4> = include_npy!("fixtures/f8_big_fortran.npy");
    static KEPT: Tensor<u32, shape![2, 3, 4], ColMajor> =
        include_npy!("fixtures/u4_big_fortran.npy");
    static TURNED: Tensor<u32, shape![2, 3], ColMajor> = include_npy!("fixtures/u4.npy");
    let expected = counting(&[2, 3, 4]);
    assert_eq!(BYTES, expected.cast::<u8>());
    assert_eq!(SHORTS, expected.cast::<i16>());
    assert_eq!(DOUBLES, expected.cast::<f64>());
    assert_eq!(KEPT, expected);
    assert_eq!(TURNED.as_slice(), [0, 3, 1, 4, 2, 5]);
}

#[test]
#[cfg(feature = "num-complex")]
fn each_part_of_a_complex_number_is_swapped_alone() {
    use num_complex::Complex64;

    static NUMBERS: Tensor3<Complex64, 2, 3, 4> = include_npy!("fixtures/c16_big_fortran.npy");
    let expected = counting(&[2, 3, 4]).map(|&k| f64::from(k) * Complex64::new(1.0, -2.0));
    assert_eq!(NUMBERS, expected);
}
