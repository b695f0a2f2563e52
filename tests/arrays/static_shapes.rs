//! Static shapes give static results, and allocate nothing.

use rankwise::prelude::*;

#[track_caller]
fn assert_no_allocation(body: impl FnOnce()) {
    assert_eq!(allocation_counter::measure(body).count_total, 0);
}

const X: Tensor2<f32, 2, 3> = tensor![[3.0, 1.0, 2.0], [0.0, 5.0, 4.0]];

#[test]
fn order() {
    assert_no_allocation(|| {
        assert_eq!(
            X.sorted(Axis::<0>).into_array(),
            [[0.0, 1.0, 2.0], [3.0, 5.0, 4.0]]
        );
        assert_eq!(
            X.transpose().argsort(Axis::<0>).into_array(),
            [[1, 0], [2, 2], [0, 1]]
        );
        let (best, at) = X.top_k(Last, Const::<1>);
        assert_eq!(
            (best.into_array(), at.into_array()),
            ([[3.0], [5.0]], [[0], [1]])
        );
        assert_eq!((X.transpose().median(), X.quantile(0.2)), (2.5, 1.0));
        assert_eq!(X.median_axis(Keep::<1>).into_array(), [[2.0], [4.0]]);
        assert_eq!(
            X.slice(s![.., 1]).searchsorted(X.slice(s![1])).into_array(),
            [0, 1, 1]
        );
        assert_eq!(X.slice(s![0]).isin(X.transpose()).into_array(), [true; 3]);
        assert_eq!(X.nanmean_axis(Last).into_array(), [2.0, 3.0]);
    });
}

#[test]
fn a_median_filter_by_a_network() {
    assert_no_allocation(|| {
        let ramp = Tensor2::<u8, 8, 8>::from_fn(|[y, x]| (8 * y + x) as u8);
        let medians: Tensor2<u8, 6, 6> = ramp
            .sliding_windows::<shape![3, 3]>()
            .median_axis(axes![2, 3]);
        assert_eq!(medians, ramp.slice(s![1..7, 1..7]));
        let rows = ramp.reshape::<shape![16, 4]>();
        assert_eq!(rows.flip(Last).sorted(Last), rows);
    });
}

#[test]
fn indices() {
    assert_no_allocation(|| {
        let taken: Tensor3<f32, 2, 2, 1> = X.take(Last, &tensor![[-1i8], [0]]);
        assert_eq!(taken.into_array(), [[[2.0], [3.0]], [[4.0], [0.0]]]);
        assert_eq!(
            X.take(Axis::<0>, Tensor0::new(1u64)).into_array(),
            [0.0, 5.0, 4.0]
        );
        assert_eq!(
            X.take_along_axis(Last, &tensor![[2]]).into_array(),
            [[2.0], [4.0]]
        );
        let mut x = X;
        x.put_along_axis(Last, &tensor![[0], [-1]], 9.0);
        x.scatter_add(Last, [1, 1], 0.5);
        assert_eq!(x.into_array(), [[9.0, 2.0, 2.0], [0.0, 6.0, 9.0]]);
        assert_eq!(
            tensor![2, 0, 2].bincount(Const::<3>).into_array(),
            [1, 0, 2]
        );
        assert_eq!(X.histogram(Const::<2>, 0.0, 4.0).into_array(), [2, 3]);
    });
}

#[test]
fn building_and_scans() {
    assert_no_allocation(|| {
        assert_eq!(X.diff(Axis::<0>).into_array(), [[-3.0, 4.0, 2.0]]);
        assert_eq!(
            X.transpose().cumprod(Last).into_array(),
            [[3.0, 0.0], [1.0, 5.0], [2.0, 8.0]]
        );
        assert_eq!(X.map_axis(Last, |row| row.sum()).into_array(), [6.0, 9.0]);
        let v = tensor![1, 2];
        assert_eq!(v.repeat(Last, Const::<2>).into_array(), [1, 1, 2, 2]);
        assert_eq!(meshgrid(&v, tensor![0.5]).1.into_array(), [[0.5, 0.5]]);
        let padded: Tensor2<f32, 3, 4> =
            X.pad_axes(axes![1, 0], Const::<0>, Const::<1>, Padding::Edge);
        assert_eq!(padded.slice(s![2]), tensor![0.0, 5.0, 4.0, 4.0]);
    });
}

#[test]
fn windows_are_one_pointer_and_chain() {
    let picture = Tensor3::<usize, 5, 4, 2>::from_fn(|[y, x, c]| 100 * y + 10 * x + c);
    let patches = picture
        .sliding_windows_axis(Axis::<0>, Const::<3>, Const::<2>)
        .sliding_windows_axis(Axis::<1>, Const::<2>, Const::<1>);
    assert_eq!(size_of_val(&patches), size_of::<usize>());
    let expected = Tensor5::<usize, 2, 3, 2, 3, 2>::from_fn(|[y, x, c, dy, dx]| {
        picture[[2 * y + dy, x + dx, c]]
    });
    assert_eq!(patches, expected);

    let last = picture.sliding_windows::<shape![3, 1]>();
    assert_eq!((last.dims(), last[[4, 1, 1, 2, 0]]), ([5, 2, 2, 3, 1], 431));
    assert_eq!(
        picture.view().into_dyn().sliding_windows::<shape![3, 1]>(),
        last
    );
}

#[test]
fn results_follow_the_placement() {
    let large = HeapTensor::<f32, shape![300, 300]>::from_fn(|[y, x]| (y + 299 - x) as f32);
    let order: HeapTensor<usize, shape![300, 300]> = large.argsort(Last);
    assert_eq!(order[[7, 0]], 299);
    assert_eq!(large.take(Axis::<0>, &tensor![[1, 2]])[[0, 1, 299]], 2.0);
    // Working space that is too large for the stack is no reason to refuse a small result.
    assert_eq!(large.view().inline().median(), 299.0);
}

/// A stack overflow ends the process, and the thread's name says which operation it was.
#[test]
fn the_largest_inline_tensors_fit_a_default_thread() {
    type Square = Tensor2<f32, 256, 256>;
    let operations: [fn(&Square) -> f32; 11] = [
        |x| x.transpose().sorted(Last)[[0, 255]],
        |x| x.slice(s![..128]).argsort(Last)[[1, 255]] as f32,
        |x| x.transpose().cumprod(Last)[[0, 0]],
        |x| x.triu(0)[[0, 0]],
        |x| x.take(Axis::<0>, Tensor2::<u8, 2, 128>::zeros())[[1, 1, 0]],
        |x| x.take_along_axis(Last, Tensor2::<u8, 1, 256>::zeros())[[0, 9]],
        |x| x.repeat(Last, Const::<1>)[[0, 0]],
        |x| x.insert_axis(Last).median_axis(Last)[[0, 0]],
        |x| x.insert_axis(Last).nansum_axis(Last)[[0, 0]],
        |x| x.interp(&tensor![0.0, 1.0], &tensor![0.0, 1.0])[[0, 0]],
        |x| Square::from_diagonal(x.diagonal())[[0, 0]],
    ];
    let identity = Box::new(Square::from_fn(|[y, x]| f32::from(y == x)));
    for (number, operation) in operations.into_iter().enumerate() {
        std::thread::scope(|scope| {
            let builder = std::thread::Builder::new()
                .name(format!("operation {number}"))
                .stack_size(2 << 20);
            builder
                .spawn_scoped(scope, || assert_eq!(operation(&identity), 1.0))
                .unwrap();
        });
    }
}
