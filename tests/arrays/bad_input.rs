//! Each refusal names its cause, and comes before anything is written.

use rankwise::Error;
use rankwise::ErrorKind::{self, *};
use rankwise::prelude::*;

#[track_caller]
fn refused<X>(result: Result<X, Error>, kind: ErrorKind, phrase: &str) {
    let error = result.err().expect("it has to be refused");
    assert_eq!(error.kind(), kind, "{error}");
    assert!(error.to_string().contains(phrase), "{error}");
}

fn table() -> DynTensor<f64> {
    tensor![[1.0, 2.0, 3.0], [4.0, 5.0, 6.0]].into_dyn()
}

#[test]
fn a_missing_axis() {
    let mut x = table();
    let at = tensor![[0]].into_dyn();
    for result in [
        x.try_sort(2),
        x.try_argsort(2).map(drop),
        x.try_top_k(2, 1).map(drop),
        x.try_median_axis(2).map(drop),
        x.try_nansum_axis([0, 2]).map(drop),
        x.try_compress(2, &tensor![true]).map(drop),
        x.try_take(2, &at).map(drop),
        x.try_take_along_axis(2, &at).map(drop),
        x.try_put_along_axis(2, &at, 0.0),
        x.try_scatter_add(2, &at, 0.0),
        x.try_diff(2).map(drop),
        x.try_cumprod(2).map(drop),
        x.try_map_axis(2, |lane| lane.len()).map(drop),
        x.try_repeat(2, 1).map(drop),
        x.try_pad_axes([2], 1, 1, Padding::Edge).map(drop),
        x.try_sliding_windows_axis(2, 1, 1).map(drop),
    ] {
        refused(result, InvalidAxis, "shape [2, 3] has no axis 2");
    }
    refused(
        Tensor0::new(1.0).into_dyn().try_sorted(Last),
        InvalidAxis,
        "shape []",
    );
}

#[test]
fn a_bad_index_writes_nothing() {
    let mut x = table();
    for (bad, phrase) in [(3, "index 3 (entry 1"), (-4, "index -4 (entry 1")] {
        let at = tensor![[0i64], [bad]].into_dyn();
        refused(x.try_take(1, &at), OutOfBounds, phrase);
        refused(x.try_take_along_axis(1, &at), OutOfBounds, phrase);
        refused(x.try_put_along_axis(1, &at, 0.0), OutOfBounds, phrase);
        refused(x.try_scatter_add(1, &at, 1.0), OutOfBounds, phrase);
        let mut out = Tensor3::<f64, 2, 2, 1>::zeros();
        refused(x.try_take_into(1, &at, &mut out), OutOfBounds, phrase);
        assert_eq!(out.count_nonzero(), 0);
    }
    // These would be in bounds if they wrapped.
    refused(
        x.try_take(1, &tensor![u64::MAX]),
        OutOfBounds,
        "axis 1 of shape [2, 3]",
    );
    refused(
        x.try_take(1, &tensor![1i128 << 64]),
        OutOfBounds,
        "axis 1 of shape [2, 3]",
    );
    refused(
        x.try_scatter_add(1, [usize::MAX], 1.0),
        OutOfBounds,
        "axis 1",
    );
    assert_eq!(x, table());

    let empty = DynTensor::<f64>::from_shape_zeros([2, 0]).unwrap();
    refused(
        empty.try_take_along_axis(1, &tensor![[0]].into_dyn()),
        OutOfBounds,
        "shape [2, 0]",
    );
    refused(tensor![0, -1].try_bincount(2), OutOfBounds, "element -1");
    refused(tensor![2u8].try_bincount(2), OutOfBounds, "`bins` = 2");
}

#[test]
fn shapes_that_do_not_fit() {
    let mut x = table();
    let (pair, marks) = (
        tensor![1.0, 2.0].into_dyn(),
        tensor![true, false].into_dyn(),
    );
    refused(
        x.try_take_along_axis(1, &tensor![0, 1].into_dyn()),
        ShapeMismatch,
        "indices of shape [2]",
    );
    refused(
        x.try_put_along_axis(1, &tensor![[0]].into_dyn(), &pair),
        ShapeMismatch,
        "[2] to [2, 1]",
    );
    refused(
        x.try_scatter_add(0, [0], &pair),
        ShapeMismatch,
        "[2] to [1, 3]",
    );
    refused(
        x.try_take_into(0, &tensor![[0]], &mut table()),
        ShapeMismatch,
        "[1, 1, 3]",
    );
    refused(x.try_extract(&marks), ShapeMismatch, "mask of shape [2]");
    refused(x.try_compress(1, &marks), ShapeMismatch, "mask of length 2");
    refused(x.try_assign_where(&marks, 0.0), ShapeMismatch, "shape [2]");
    refused(x.try_assign_where(true, &pair), ShapeMismatch, "shape [2]");
    refused(
        x.try_push(&pair),
        ShapeMismatch,
        "[2] is not a row of shape [2, 3]",
    );
    refused(
        x.try_diff_into(1, &mut table()),
        ShapeMismatch,
        "result of shape [2, 2]",
    );
    refused(
        pair.try_repeat_into(&mut Tensor1::<f64, 3>::zeros()),
        ShapeMismatch,
        "multiple",
    );
    refused(
        x.try_searchsorted(1.0),
        ShapeMismatch,
        "[2, 3] is not a vector",
    );
    refused(
        DynTensor::try_from_diagonal(&x),
        ShapeMismatch,
        "[2, 3] is not a vector",
    );
    refused(
        try_meshgrid(&pair, &x),
        ShapeMismatch,
        "[2, 3] is not a vector",
    );
    refused(pair.try_triu(0), ShapeMismatch, "two axes");
    refused(
        pair.try_sliding_windows::<shape![1, 1]>(),
        ShapeMismatch,
        "more axes",
    );
    refused(x.try_interp(&pair, &tensor![1.0]), ShapeMismatch, "[2]");
    assert_eq!(x, table());
}

#[test]
fn arguments_out_of_range() {
    let x = table();
    refused(x.try_top_k(1, 4), OutOfBounds, "top 4 of 3");
    for fraction in [-0.1, 1.1, f64::NAN] {
        refused(x.try_quantile(fraction), InvalidArgument, "in 0.0..=1.0");
    }
    refused(Tensor1::<u8, 0>::zeros().try_median(), Empty, "shape [0]");
    for (bins, low, high) in [
        (0, 0.0, 1.0),
        (2, 1.0, 1.0),
        (2, 1.0, 0.0),
        (2, 0.0, f64::INFINITY),
    ] {
        refused(
            x.try_histogram(bins, low, high),
            InvalidArgument,
            "histogram",
        );
    }
    refused(
        x.try_interp(&tensor![2.0, 1.0], &tensor![0.0, 0.0]),
        InvalidArgument,
        "sorted",
    );
    refused(
        x.try_sliding_windows_axis(1, 4, 1),
        OutOfBounds,
        "size 4 is longer",
    );
    refused(
        x.try_sliding_windows_axis(1, 0, 1),
        InvalidArgument,
        "size 0",
    );
    refused(
        x.try_sliding_windows_axis(1, 1, 0),
        InvalidArgument,
        "invalid window step",
    );
    assert_eq!(
        x.sliding_windows_axis(1, 2, usize::MAX),
        tensor![[[1.0, 2.0]], [[4.0, 5.0]]]
    );
    refused(x.try_repeat(1, usize::MAX), Overflow, "too large");
    refused(
        x.try_pad_axes([0, 1], usize::MAX, 1, Padding::Edge),
        Overflow,
        "too large",
    );
    let wide = Tensor0::new(0u8)
        .broadcast_with::<DynRank>([isize::MAX as usize])
        .try_sliding_windows_axis(0, 3, 1)
        .map(drop);
    refused(wide, Overflow, "too large");
}
