//! The largest inline tensors work on a default thread, beside their operands.
//!
//! A stack overflow ends the process, and the thread's name says which operation it was.
#![cfg(feature = "std")]

use std::hint::black_box;
use std::thread;

use rankwise::prelude::*;

type Square = Tensor2<f32, 256, 256>;
type Columns = Tensor<f32, shape![256, 256], ColMajor>;

const DEFAULT_THREAD_BYTES: usize = 2 << 20;
const _: () = assert!(size_of::<Square>() == rankwise::MAX_INLINE_BYTES);

/// Runs `operation` on twice the identity, with the stack that `held` more such tensors would leave.
fn run(name: &str, held: usize, operation: fn(&Square)) {
    let operand = Box::new(Square::eye() * 2.0);
    let builder = thread::Builder::new().name(name.into());
    let builder = builder.stack_size(DEFAULT_THREAD_BYTES - held * size_of::<Square>());
    let thread = builder.spawn(move || operation(&operand));
    thread.unwrap().join().unwrap();
}

/// Each case is an expression of `$a`, and the first element of its result.
macro_rules! cases {
    (beside $held:literal, |$a:ident| $($operation:expr => $first:expr;)+) => {$(
        run(stringify!($operation), $held, |#[allow(unused)] $a| {
            assert_eq!(black_box(&$operation).iter().next(), Some(&$first));
        });
    )+};
}

#[test]
fn constructors() {
    cases! { beside 2, |a|
        Square::zeros() => 0.0;
        Square::default() => 0.0;
        Square::eye() => 1.0;
        Square::from_fn(|[row, _]| row as f32) => 0.0;
        Square::from_slice(a.as_slice()).unwrap() => 2.0;
        Square::from_vec(a.to_vec()).unwrap() => 2.0;
        Tensor1::<f32, 65536>::linspace(1.0, 2.0) => 1.0;
        Columns::from([[3.0; 256]; 256]) => 3.0;
        Clone::clone(a) => 2.0;
    }
}

#[test]
fn conversions() {
    cases! { beside 1, |a|
        a.to_order(ColMajor) => 2.0;
        (*a).into_reshaped::<shape![128, 512]>() => 2.0;
        (*a).into_shape::<shape![256, 256]>() => 2.0;
        (*a).into_dyn() => 2.0;
        (*a).into_vec() => 2.0;
        (*a).into_array()[0] => 2.0;
        <[[f32; 256]; 256]>::from(*a)[0] => 2.0;
        [(*a).into_iter().sum::<f32>()] => 512.0;
        Square::try_from(rankwise::AnyTensor::from(a.to_heap())).unwrap() => 2.0;
    }
}

#[test]
fn elementwise() {
    cases! { beside 2, |a|
        a + a => 4.0;
        a + a.transpose() => 4.0;
        *a + *a => 4.0;
        a * 2.0 + a => 6.0;
        3.0 * a => 6.0;
        3.0 * *a => 6.0;
        -*a => -2.0;
        a.try_add(a).unwrap() => 4.0;
        a.abs() => 2.0;
        a.maximum(3.0) => 3.0;
        a.cast::<i32>() => 2;
        a.greater(0.0).select(a, 1.0) => 2.0;
        zip((a, a)).map(|x, y| x * y) => 4.0;
    }
}

#[test]
fn movement() {
    cases! { beside 2, |a|
        concat(Axis::<1>, (a.slice(s![.., ..128]), a.slice(s![.., 128..]))) => 2.0;
        stack(Axis::<0>, (a,)) => 2.0;
        a.roll(Axis::<0>, 1) => 0.0;
        a.take(Axis::<0>, [0; 256]) => 2.0;
        a.slice(s![1..-1]).pad(Axis::<0>, Const::<1>, Const::<1>, Padding::Edge) => 0.0;
        a.slice(s![..128]).tile(Axis::<0>, Const::<2>) => 2.0;
        rearrange!(a, "i j -> j i") => 2.0;
    }
}

#[test]
fn reductions() {
    cases! { beside 2, |a|
        a.insert_axis(Axis::<0>).sum_axis(Axis::<0>) => 2.0;
        a.insert_axis(Axis::<0>).std_axis(Axis::<0>, 0) => 0.0;
        a.insert_axis(Axis::<0>).fold_axis(Axis::<0>, 1.0, |total, x| total + x) => 3.0;
        a.cumsum(Axis::<0>) => 2.0;
    }
}

#[test]
fn solvers() {
    cases! { beside 1, |a|
        a.solve(a).unwrap() => 1.0;
        a.inverse().unwrap() => 0.5;
        a.cholesky().unwrap() => 2.0f32.sqrt();
        [a.determinant()] => f32::INFINITY;
    }
}

#[test]
fn products() {
    cases! { beside 2, |a|
        a.slice(s![.., ..4]).matmul(a.slice(s![..4])) => 4.0;
        a.slice(s![0]).outer(a.slice(s![0])) => 4.0;
        einsum!("ij,ij,ij->ij", a, a, a) => 8.0;
    }
}

#[cfg(all(feature = "serde", feature = "npz", feature = "safetensors"))]
#[test]
fn loading() {
    use rankwise::{npy, npz, safetensors};

    fn zipped(a: &Square) -> npz::Archive<std::io::Cursor<Vec<u8>>> {
        let mut file = std::io::Cursor::new(Vec::new());
        npz::write(&mut file, &[("a", a)]).unwrap();
        npz::Archive::new(file).unwrap()
    }
    fn weights(a: &Square) -> Vec<u8> {
        let mut file = Vec::new();
        safetensors::write(&mut file, &[("a", a)], &[]).unwrap();
        file
    }
    cases! { beside 0, |a|
        serde_json::from_str::<Square>(&serde_json::to_string(a).unwrap()).unwrap() => 2.0;
        postcard::from_bytes::<Columns>(&postcard::to_vec(a).unwrap()).unwrap() => 2.0;
    }
    cases! { beside 2, |a|
        npy::from_bytes::<Columns>(&npy::to_bytes(a).unwrap()).unwrap() => 2.0;
        zipped(a).load::<Square>("a").unwrap() => 2.0;
        safetensors::Archive::from_bytes(&weights(a)).unwrap().load::<Square>("a").unwrap() => 2.0;
    }
}

#[cfg(all(
    feature = "rand",
    feature = "rayon",
    feature = "ndarray",
    feature = "nalgebra"
))]
#[test]
fn other_crates() {
    cases! { beside 0, |a|
        Columns::random(rand::distr::Uniform::new_inclusive(1.0, 1.0).unwrap(), &mut <rand::rngs::SmallRng as rand::SeedableRng>::seed_from_u64(1)) => 1.0;
        a.par_map(|x| x + 1.0) => 3.0;
        Square::try_from(ndarray::Array2::<f32>::eye(256)).unwrap() => 1.0;
        Square::from(nalgebra::SMatrix::<f32, 256, 256>::from_data(nalgebra::ArrayStorage([[1.0; 256]; 256]))) => 1.0;
        nalgebra::SMatrix::<f32, 256, 256>::from(*a) => 2.0;
    }
}

/// Large tensors move by other code than small ones, so every element is compared here.
#[test]
fn large_moves_keep_each_element_in_its_place() {
    type Wide<O = RowMajor> = Tensor<u32, shape![60, 70], O>;
    let value = |[row, column]: [usize; 2]| (row * 70 + column) as u32;
    let (rows, columns) = (
        Wide::<RowMajor>::from_fn(value),
        Wide::<ColMajor>::from_fn(value),
    );
    assert!(columns.into_iter().eq(0..4200));
    assert!(
        rows.into_reshaped::<shape![42, 100]>()
            .into_iter()
            .eq(0..4200)
    );
    assert_eq!(Wide::<ColMajor>::from(rows.into_array()), rows);
    assert_eq!(<[[u32; 70]; 60]>::from(columns), rows.into_array());
    assert!((columns + rows).into_iter().eq((0..8400).step_by(2)));
    #[cfg(feature = "serde")]
    {
        let text = serde_json::to_string(&rows).unwrap();
        assert_eq!(serde_json::from_str::<Wide<ColMajor>>(&text).unwrap(), rows);
    }
    #[cfg(feature = "nalgebra")]
    {
        let matrix = nalgebra::SMatrix::<u32, 60, 70>::from_fn(|row, column| value([row, column]));
        assert_eq!(Wide::<RowMajor>::from(matrix), rows);
        assert_eq!(nalgebra::SMatrix::<u32, 60, 70>::from(rows), matrix);
    }
}
