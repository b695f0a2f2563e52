//! The 8-bit floats, against their definition.

use rankwise::prelude::*;
use rankwise::{AnyTensor, DType};

/// The value of a code with no sign, as if none stood for infinity or NaN.
fn defined(code: u8, mantissa_bits: i32, bias: i32) -> f64 {
    let exponent = i32::from(code >> mantissa_bits);
    let fraction = f64::from(code % (1 << mantissa_bits)) / f64::from(1 << mantissa_bits);
    let scale = |exponent: i32| f64::from(1 << exponent) / f64::from(1 << bias) * 2.0;
    match exponent {
        0 => fraction * scale(0),
        _ => (1.0 + fraction) * scale(exponent - 1),
    }
}

fn encoded(values: &[f64], dtype: DType) -> AnyTensor {
    AnyTensor::from(Tensor::<f64, (Dyn,)>::from(values))
        .cast(dtype)
        .unwrap()
}

fn decoded(tensor: &AnyTensor) -> Vec<f64> {
    tensor
        .cast(DType::F64)
        .unwrap()
        .downcast()
        .unwrap()
        .into_vec()
}

#[test]
fn every_value_converts_and_midpoints_round_to_even() {
    for (dtype, mantissa_bits, bias, largest, overflow) in [
        (DType::F8E4M3, 3, 7, 448.0, 0x7f),
        (DType::F8E5M2, 2, 15, 57344.0, 0x7c),
    ] {
        assert_eq!(defined(overflow - 1, mantissa_bits, bias), largest);
        for code in 0..overflow {
            let [value, next] = [code, code + 1].map(|code| defined(code, mantissa_bits, bias));
            let middle = (value + next) / 2.0;
            let near = encoded(
                &[value, -value, middle.next_down(), middle, middle.next_up()],
                dtype,
            );
            assert_eq!(
                near.as_bytes(),
                [code, code | 0x80, code, code + code % 2, code + 1]
            );
            assert_eq!(decoded(&near)[..2], [value, -value]);
        }
        let beyond = encoded(&[1e30, f64::NEG_INFINITY, f64::NAN], dtype);
        assert_eq!(beyond.as_bytes(), [overflow, overflow | 0x80, 0x7f]);
        let expected = if dtype == DType::F8E4M3 {
            "[NaN, NaN, NaN]"
        } else {
            "[inf, -inf, NaN]"
        };
        assert_eq!(format!("{:?}", decoded(&beyond)), expected);
    }
}
