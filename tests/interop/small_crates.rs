//! The integrations that need only a test or two.

#[cfg(any(feature = "approx", feature = "approx05"))]
macro_rules! approx_test {
    ($approx:ident) => {
        #[test]
        fn $approx() {
            use ::$approx::{abs_diff_eq, relative_eq, ulps_eq};
            use rankwise::prelude::*;

            let a = tensor![[1.0f32, 100.0], [3.0, 4.0]];
            let b = tensor![[1.0f32, 3.0], [101.0, 4.0]].into_dyn();
            assert!(abs_diff_eq!(a, b.transpose(), epsilon = 1.0));
            assert!(!abs_diff_eq!(a, b.transpose(), epsilon = 0.5));
            assert!(relative_eq!(a, b.transpose(), max_relative = 0.011));
            assert!(!relative_eq!(a, b.transpose(), max_relative = 0.009));
            let next = a.map(|x| x.next_up().next_up());
            assert!(ulps_eq!(a, next, max_ulps = 2) && !ulps_eq!(a, next, max_ulps = 1));
            assert!(!abs_diff_eq!(a, a.reshape::<shape![4]>()));
            assert!(!relative_eq!(tensor![f32::NAN], tensor![f32::NAN]));
            assert_eq!(
                relative_eq!(tensor![1e-10f32], tensor![0.0]),
                relative_eq!(1e-10f32, 0.0)
            );
        }
    };
}
#[cfg(feature = "approx")]
approx_test!(approx);
#[cfg(feature = "approx05")]
approx_test!(approx05);

#[cfg(feature = "bytemuck")]
#[test]
fn bytemuck() {
    use rankwise::prelude::*;

    type Columns = Tensor<u16, shape![2, 3], ColMajor>;
    assert_eq!((size_of::<Columns>(), align_of::<Columns>()), (12, 2));
    let mut columns: Columns = bytemuck::cast([1u16, 2, 3, 4, 5, 6]);
    assert_eq!(columns, tensor![[1, 3, 5], [2, 4, 6]]);
    bytemuck::bytes_of_mut(&mut columns)[2..4].fill(255);
    assert_eq!(columns[[1, 0]], u16::MAX);
    assert_eq!(
        <Columns as bytemuck::Zeroable>::zeroed(),
        tensor![[0; 3]; 2]
    );
    static_assertions::assert_not_impl_any!(HeapTensor<u8, shape![2]>: bytemuck::Zeroable);
    static_assertions::assert_not_impl_any!(Tensor<u8, shape![Dyn]>: bytemuck::Zeroable);
    static_assertions::assert_not_impl_any!(Tensor1<bool, 2>: bytemuck::Pod);
}

#[cfg(feature = "bytemuck")]
#[test]
fn bytemuck_cannot_make_a_usable_tensor_of_too_many_elements() {
    use rankwise::prelude::*;

    fn check<T: bytemuck::Pod, S: rankwise::StaticShape>() {
        let uses: [fn(Tensor<T, S>); 3] = [
            |tensor| _ = tensor.view(),
            |mut tensor| _ = tensor.view_mut(),
            |tensor| _ = tensor.into_iter(),
        ];
        for using in uses {
            let panic =
                std::panic::catch_unwind(|| using(bytemuck::Zeroable::zeroed())).unwrap_err();
            let message = panic.downcast_ref::<String>().unwrap();
            assert!(message.contains("is too large"), "{message}");
        }
    }
    const HALF: usize = 1 << (usize::BITS / 2);
    check::<(), shape![HALF, HALF]>();
    check::<u8, shape![HALF, HALF, 0]>();
}

#[cfg(feature = "generic-array")]
#[test]
fn generic_array() {
    use generic_array::typenum::{U2, U3};
    use generic_array::{GenericArray, arr};
    use rankwise::prelude::*;

    let mut array = arr![1, 2, 3];
    ViewMut::<i32, shape![3]>::from(&mut array)[1] = 9;
    assert_eq!(View::<i32, shape![3]>::from(&array), tensor![1, 9, 3]);
    let line = Tensor1::<i32, 3>::from(array).into_shape::<shape![Dyn]>();
    assert_eq!(GenericArray::<i32, U3>::try_from(line.clone()), Ok(array));
    assert!(GenericArray::<i32, U2>::try_from(line).is_err());
}

#[cfg(feature = "rand")]
#[test]
fn rand() {
    use rand::distr::StandardUniform;
    use rand::rngs::SmallRng;
    use rand::{RngExt, SeedableRng};
    use rankwise::prelude::*;

    let rng = || SmallRng::seed_from_u64(5);
    let expected: Vec<u32> = rng().random_iter().take(6).collect();
    let columns: Tensor<u32, shape![2, 3], ColMajor> = rng().random();
    assert_eq!(columns.to_vec(), expected);
    let runtime = DynTensor::<u32>::from_shape_random([3, 2], StandardUniform, &mut rng());
    assert_eq!(runtime.unwrap().to_vec(), expected);
    let mut filled = Tensor2::<u32, 3, 2>::zeros();
    filled
        .view_mut()
        .transpose()
        .fill_random(StandardUniform, &mut rng());
    assert_eq!(filled.transpose(), columns);
}
