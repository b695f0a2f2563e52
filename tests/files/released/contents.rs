//! What the files in this folder hold. Both `save.rs` and the tests compile it.

use num_complex::Complex64;
use rankwise::prelude::*;
use rankwise::{AnyTensor, DType, DType::*};

/// The element types of version 0.1.0.
const DTYPES: [DType; 15] = [
    Bool, U8, U16, U32, U64, I8, I16, I32, I64, F16, BF16, F32, F64, ComplexF32, ComplexF64,
];

pub const METADATA: [(&str, &str); 3] = [("format", "pt"), ("note", "\"größe\"\n"), ("z", "")];

fn values() -> Tensor2<f64, 2, 3> {
    tensor![[0.0, 1.0, -2.5], [100.25, -30000.0, 1.0e18]]
}

/// Each element type but `lacking` in both orders, then rank 0 and an empty tensor.
pub fn named(lacking: DType) -> Vec<(String, AnyTensor)> {
    let complex = AnyTensor::from(values().map(|&real| Complex64::new(real, 7.0 - real)));
    let mut tensors = Vec::new();
    for dtype in DTYPES.into_iter().filter(|&dtype| dtype != lacking) {
        let (name, rows) = (
            format!("{dtype:?}").to_lowercase(),
            complex.cast(dtype).unwrap(),
        );
        tensors.push((format!("{name}_columns"), rows.to_order(ColMajor).unwrap()));
        tensors.push((format!("{name}_rows"), rows));
    }
    tensors.push(("scalar".into(), Tensor0::new(-7i32).into()));
    tensors.push(("empty".into(), Tensor2::<f32, 0, 3>::zeros().into()));
    tensors
}

type Matrix<T> = Tensor2<T, 2, 3>;

/// What is serialized: each primitive element type, then each other kind of tensor.
pub type Record = (
    (
        Matrix<u8>,
        Matrix<u16>,
        Matrix<u32>,
        Matrix<u64>,
        Matrix<u128>,
        Matrix<usize>,
    ),
    (
        Matrix<i8>,
        Matrix<i16>,
        Matrix<i32>,
        Matrix<i64>,
        Matrix<i128>,
    ),
    (Matrix<bool>, Matrix<f32>, Matrix<f64>, Matrix<String>),
    (
        Tensor<f32, shape![2, 3], ColMajor>,
        Tensor<f32, shape![Dyn, 3], ColMajor>,
        DynTensor<f32>,
    ),
    (Tensor0<i32>, Tensor2<f32, 0, 3>),
);

pub fn record() -> Record {
    let a = values();
    let (single, columns) = (a.cast::<f32>(), a.cast::<f32>().to_order(ColMajor));
    (
        (
            a.cast(),
            a.cast(),
            a.cast(),
            a.cast(),
            a.cast(),
            a.cast::<u16>().cast(),
        ),
        (a.cast(), a.cast(), a.cast(), a.cast(), a.cast()),
        (a.cast(), single, a, a.map(f64::to_string)),
        (columns, columns.into_shape(), single.into_dyn()),
        (Tensor0::new(-7), Tensor2::zeros()),
    )
}
