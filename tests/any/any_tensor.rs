use rankwise::prelude::*;
use rankwise::{AnyTensor, DType, ErrorKind, Order, ShapeInfo};

/// The value of `element` at each index, as `dtype`. Values below 128 are exact in every type.
fn built(dtype: DType, dims: &[usize], element: impl Fn(&[usize]) -> usize) -> AnyTensor {
    let bytes = DynTensor::from_shape_fn(dims, |at| element(&at) as u8).unwrap();
    AnyTensor::from(bytes).cast(dtype).unwrap()
}

fn code(i: usize, j: usize, k: usize) -> usize {
    (i * 37 + j * 11 + k * 5) % 7 * (i + j + k + 1)
}

#[test]
fn every_type_moves_as_index_loops_say() {
    for (&dtype, order) in DType::ALL
        .iter()
        .flat_map(|dtype| [(dtype, Order::RowMajor), (dtype, Order::ColMajor)])
    {
        let expect =
            |dims: &[usize], element: &dyn Fn(&[usize]) -> usize| built(dtype, dims, element);
        let a = expect(&[3, 6, 5], &|at| code(at[0], at[1], at[2]))
            .to_order(order)
            .unwrap();
        assert_eq!(
            (a.info().order(), a.as_bytes().len()),
            (order, 90 * dtype.size())
        );
        assert_eq!(
            a.permute(&[2, 0, 1]).unwrap(),
            expect(&[5, 3, 6], &|at| code(at[1], at[2], at[0]))
        );

        let part =
            |start: usize, len| expect(&[3, len, 5], &|at| code(at[0], start + at[1], at[2]));
        assert_eq!(a.split(1, 2).unwrap(), [part(0, 3), part(3, 3)]);
        let parts = a.split_sizes(1, &[1, 0, 5]).unwrap();
        assert_eq!(parts, [part(0, 1), part(1, 0), part(1, 5)]);
        assert_eq!(AnyTensor::concat(1, &parts).unwrap(), a);

        let zeros = AnyTensor::zeros(a.info()).unwrap();
        let stacked = expect(&[3, 2, 6, 5], &|at| at[1] * code(at[0], at[2], at[3]));
        assert_eq!(AnyTensor::stack(1, [&zeros, &a]).unwrap(), stacked);

        let scalar = expect(&[], &|_| 9);
        let flat = expect(&[91], &|at| match at[0] {
            90 => 9,
            n => code(n % 3, n / 3 % 6, n / 18),
        });
        assert_eq!(AnyTensor::flatten(ColMajor, [&a, &scalar]).unwrap(), flat);

        let mut b = a.clone();
        b.assign(&expect(&[6, 1], &|at| at[0])).unwrap();
        assert_eq!(b, expect(&[3, 6, 5], &|at| at[1]));
        assert_ne!(a, b);
    }
}

#[test]
fn casts_match_as() {
    macro_rules! pairs {
        ($($from:ty),+ => $targets:tt) => { $(pairs!(@row $from, $targets);)+ };
        (@row $from:ty, [$($to:ty),+]) => {
            let values = [<$from>::MIN, <$from>::MAX, 0 as $from, 100.75 as $from, -300.5 as $from];
            let any = AnyTensor::from(Tensor1::new(values));
            $(
                let converted = any.cast(<$to as rankwise::Element>::DTYPE).unwrap();
                assert_eq!(converted.downcast::<$to>().unwrap().as_slice(), values.map(|x| x as $to));
            )+
            let flags = any.cast(DType::Bool).unwrap().downcast::<bool>().unwrap();
            assert_eq!(flags.as_slice(), values.map(|x| x != 0 as $from));
        };
    }
    pairs!(u8, u16, u32, u64, i8, i16, i32, i64, f32, f64 => [u8, u16, u32, u64, i8, i16, i32, i64, f32, f64]);
}

#[test]
fn conversions_keep_the_buffer() {
    let typed =
        Tensor::<f32, shape![Dyn, 2], ColMajor>::from_shape_vec([2, 2], vec![1., 2., 3., 4.])
            .unwrap();
    let address = typed.as_ptr();
    let mut any = AnyTensor::from(typed);
    any.downcast_mut::<f32>().unwrap()[[0, 1]] = 9.0;
    assert_eq!(
        any.clone().downcast::<f32>().unwrap().as_slice(),
        [1., 9., 2., 4.]
    );
    assert!(Tensor1::<f32, 4>::try_from(any.clone()).is_err());
    let back: HeapTensor<f32, shape![2, 2], ColMajor> = any.try_into().unwrap();
    assert_eq!(back.as_ptr(), address);

    let roomy = DynTensor::<u64>::from_shape_vec([0], Vec::with_capacity(9)).unwrap();
    assert_eq!(
        AnyTensor::from(roomy)
            .downcast::<u64>()
            .unwrap()
            .into_vec()
            .capacity(),
        9
    );
}

#[test]
fn mistakes_are_errors_and_write_nothing() {
    let mut a = AnyTensor::from(tensor![1u32, 2]);
    let floats = AnyTensor::from(tensor![1f32, 2.]);
    let text = "expected element type u32, found f32";
    assert_eq!(a.assign(&floats).unwrap_err().to_string(), text);
    assert_eq!(floats.downcast_ref::<u32>().unwrap_err().to_string(), text);
    assert!(a.downcast_mut::<i32>().is_err());
    assert!(AnyTensor::from(tensor![2u8]).downcast::<bool>().is_err());
    let mixed = AnyTensor::flatten(RowMajor, [&a, &a, &floats]).unwrap_err();
    assert_eq!(
        mixed.to_string(),
        "part 2 has element type f32, but part 0 has u32"
    );

    let longer = AnyTensor::from(tensor![7u32, 8, 9]);
    assert_eq!(
        a.assign(&longer).unwrap_err().kind(),
        ErrorKind::ShapeMismatch
    );
    assert_eq!(a.downcast_ref::<u32>().unwrap(), tensor![1, 2]);
    assert!(a.permute(&[1]).is_err() && a.split(0, 0).is_err() && a.split(0, 3).is_err());
    assert!(a.split_sizes(0, &[1]).is_err() && AnyTensor::concat(0, []).is_err());
    assert!(AnyTensor::concat(1, [&a]).is_err() && AnyTensor::stack(0, [&a, &longer]).is_err());
    let empty = AnyTensor::zeros(&ShapeInfo::empty(DType::U8)).unwrap();
    assert_eq!(
        empty.split(0, usize::MAX / 2).unwrap_err().kind(),
        ErrorKind::OutOfMemory
    );
}

#[test]
fn values_compare_and_print_as_numbers() {
    let typed = tensor![[1.5f32, -0.0], [0.25, 8.0]];
    for dtype in [DType::F16, DType::BF16, DType::F32, DType::ComplexF64] {
        let of = |value: f32| AnyTensor::from(tensor![value]).cast(dtype).unwrap();
        assert_eq!(of(0.0), of(-0.0));
        assert_ne!(of(f32::NAN), of(f32::NAN));
    }
    let any = AnyTensor::from(typed);
    assert_ne!(any, any.cast(DType::F64).unwrap());
    assert_eq!(
        format!("{:.1}", any.cast(DType::F16).unwrap()),
        format!("{typed:.1}")
    );
    let complex = AnyTensor::from(tensor![2u8])
        .cast(DType::ComplexF32)
        .unwrap();
    assert_eq!(format!("{complex:?}"), "[2+0i], Complex<f32> [1]");
}

#[test]
fn a_join_takes_a_pointer_for_each_part() {
    let one = AnyTensor::from(tensor![1u8]);
    let joins: [&dyn Fn(usize) -> Result<AnyTensor, rankwise::Error>; 3] = [
        &|count| AnyTensor::concat(0, std::iter::repeat_n(&one, count)),
        &|count| AnyTensor::stack(1, std::iter::repeat_n(&one, count)),
        &|count| AnyTensor::flatten(ColMajor, std::iter::repeat_n(&one, count)),
    ];
    for join in joins {
        let usage =
            allocation_counter::measure(|| assert_eq!(join(2000).unwrap().as_bytes(), [1; 2000]));
        assert!(usage.bytes_max <= 2000 * 9, "{usage:?}");
        assert_eq!(join(usize::MAX).unwrap_err().kind(), ErrorKind::OutOfMemory);
    }
}
