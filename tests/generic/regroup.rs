//! `split_axis` and `merge_axes`, against the elements in row-major order.

use rankwise::{ErrorKind, prelude::*};

#[test]
fn any_strides_split_and_merge_as_a_reshape_does() {
    let mut random = fastrand::Rng::with_seed(16);
    let (mut merged, mut refused) = (0, 0);
    for _ in 0..2000 {
        let dims: Vec<usize> = (0..random.usize(1..5)).map(|_| random.usize(..5)).collect();
        let values: Vec<usize> = (0..dims.iter().product()).collect();
        let owner = DynTensor::from_shape_vec(&dims, values).unwrap();
        let axis = random.usize(..dims.len());
        let view = match random.u8(..4) {
            0 => owner.flip(axis),
            1 => owner.swap_axes(0, axis),
            2 => owner.slice_axis(axis, s![..;2]),
            _ => owner.view().into_strided(),
        };
        let dims = view.dims().to_vec();

        let sizes = (random.usize(..4), random.usize(..4));
        let split = view.try_split_axis(axis, sizes);
        assert_eq!(split.is_ok(), sizes.0 * sizes.1 == dims[axis]);
        if let Ok(split) = split {
            let expected = [&dims[..axis], &[sizes.0, sizes.1], &dims[axis + 1..]].concat();
            assert_eq!(
                (split.dims().to_vec(), split.to_vec()),
                (expected, view.to_vec())
            );
        }

        let end = random.usize(axis + 1..=dims.len());
        let expected = [
            &dims[..axis],
            &[dims[axis..end].iter().product()],
            &dims[end..],
        ]
        .concat();
        let reshaped = view.try_reshape_with::<DynRank>(&expected);
        match view.try_merge_axes((axis..end).collect::<Vec<usize>>()) {
            Ok(whole) => {
                assert_eq!(
                    (whole.dims().to_vec(), whole.to_vec()),
                    (expected, view.to_vec())
                );
                merged += 1;
            }
            Err(error) => {
                assert_eq!(error.kind(), ErrorKind::InvalidLayout);
                assert!(reshaped.is_err());
                refused += 1;
            }
        }
    }
    assert!(merged > 100 && refused > 20, "{merged} {refused}");
}

#[test]
fn static_strides_stay_static() {
    axis_names!(Width, Head);
    let a = Tensor::<usize, shape![Width: 6, 2]>::from_fn(|[i, j]| 10 * i + j);
    let sizes = (Named::new(Head, Const::<2>), Const::<3>);
    let heads = a.transpose().flip(Last).split_axis(Axis::of(Width), sizes);
    let _: shape![2, Head: 2, 3] = heads.shape();
    assert_eq!(heads.slice(s![1]), tensor![[51, 41, 31], [21, 11, 1]]);

    let back = heads.merge_axes(axes![Axis::of(Head), Last]);
    let _: shape![2, Times<2, 3>] = back.shape();
    assert_eq!(back, a.transpose().flip(Last));
    assert_eq!(size_of_val(&back), size_of::<usize>());
}

#[test]
fn bad_sizes_and_axes_are_refused() {
    let x = DynTensor::<u8>::from_shape_zeros([4, 0, 6]).unwrap();
    assert_eq!(
        x.try_split_axis(2, (2, 2)).unwrap_err().to_string(),
        "cannot split axis 2 of shape [4, 0, 6] into [2, 2]: the sizes multiply to 4, expected the extent of the axis"
    );
    let huge = isize::MAX as usize;
    for (axis, sizes) in [(1, (0, huge)), (0, (huge, huge)), (0, (usize::MAX, 1))] {
        assert_eq!(
            x.try_split_axis(axis, sizes).unwrap_err().kind(),
            ErrorKind::Overflow
        );
    }
    for axes in [&[][..], &[0, 2], &[1, 0], &[2, 3], &[usize::MAX, 0]] {
        assert_eq!(
            x.try_merge_axes(axes).unwrap_err().kind(),
            ErrorKind::InvalidAxis
        );
    }
}
