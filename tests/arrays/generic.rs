//! Generic code with no `where` clause, named axes, and the inference of index lists.

use rankwise::Integer;
use rankwise::prelude::*;

fn spread<T: Float, S: Shape>(x: &Tensor<T, S>) -> Tensor<T, S> {
    x.sorted(Last).cumprod(Last) - x.median_axis(Kept(Last))
}

fn centres<I: Integer, N: Dim, const K: usize, const C: usize>(
    points: &Tensor<f32, (N, Const<C>)>,
    labels: &Tensor<I, (N,)>,
) -> Tensor<f32, (N, Const<C>)> {
    let mut totals = Tensor2::<f32, K, C>::zeros();
    totals.scatter_add(Axis::<0>, labels, points);
    let counts = labels.bincount(Const::<K>).cast::<f32>();
    (totals / counts.insert_axis(Axis::<1>)).take(Axis::<0>, labels)
}

fn by_order<T: Number, R: Dim, C: Dim>(x: &Tensor<T, (R, C)>) -> Tensor<T, (R, C)> {
    x.take_along_axis(Axis::<1>, x.argsort(Axis::<1>))
}

fn moving_sums<const N: usize>(x: &Tensor1<i32, N>) -> Vec<i32> {
    x.sliding_windows_axis(Last, Const::<2>, 1)
        .sum_axis(Last)
        .to_vec()
}

#[test]
fn generic_functions() {
    assert_eq!(spread(&tensor![3.0, 1.0, 2.0]), tensor![-1.0, 0.0, 4.0]);
    assert_eq!(
        spread(&tensor![[3.0, 1.0]].into_dyn()),
        tensor![[-1.0, 1.0]]
    );
    let points = tensor![[1.0], [5.0], [3.0]];
    assert_eq!(
        centres::<_, _, 2, 1>(&points, &tensor![0u8, 1, 0]),
        tensor![[2.0], [5.0], [2.0]]
    );
    assert_eq!(by_order(&tensor![[2, 1]]), tensor![[1, 2]]);
    assert_eq!(moving_sums(&tensor![1, 2, 4]), [3, 6]);
}

#[test]
fn named_axes() {
    axis_names!(Time, Sensor);
    let x: Tensor<f32, shape![Time: 3, Sensor: 2]> =
        tensor![[4.0, 1.0], [2.0, 3.0], [3.0, 8.0]].into_shape();
    let time = Axis::of(Time);
    let steps: Tensor<f32, shape![Time: 2, Sensor: 2]> = x.diff(time);
    assert_eq!(steps, tensor![[-2.0, 2.0], [1.0, 5.0]]);
    let medians: Tensor<f32, shape![Sensor: 2]> = x.median_axis(time);
    assert_eq!(medians, tensor![3.0, 3.0]);
    assert_eq!(x.take_along_axis(time, x.argsort(time)), x.sorted(time));
    assert_eq!(x.take(time, &tensor![[-1]]), tensor![[[3.0, 8.0]]]);
    assert_eq!(x.pad(time, 1, 0, Padding::Edge).roll(time, -1)[[3, 0]], 4.0);
    let smooth: Tensor<f32, shape![Time: 2, Sensor: 2]> = x
        .sliding_windows_axis(time, Const::<2>, Const::<1>)
        .mean_axis(Last);
    assert_eq!(smooth, tensor![[3.0, 2.0], [2.5, 5.5]]);
}

#[test]
fn named_indices_bring_their_name_and_a_clash_is_refused() {
    axis_names!(Word, Time, Width);
    let mut table: Tensor<i32, shape![Word: Dyn, Width: 2]> = tensor![[1, 2], [3, 4]].into_shape();
    let text: Tensor<u8, shape![Time: 2]> = tensor![1, 1].into_shape();
    let mut found: Tensor<i32, shape![Time: 2, Width: 2]> = table.take(Axis::<0>, &text);
    table.scatter_add(Axis::<0>, &text, &found);
    table.take_into(Axis::<0>, &text, &mut found);
    assert_eq!(found, tensor![[9, 12], [9, 12]]);

    for result in [
        table.try_extract(found.greater(0)).map(drop),
        table.try_compress(Last, text.greater(0)).map(drop),
        table.try_take_along_axis(Last, found.map(|_| 0)).map(drop),
        table.try_put_along_axis(Last, tensor![[0, 0]], &found),
        table.try_scatter_add(Last, [0, 0], &found),
        table.try_push(text.cast::<i32>()),
    ] {
        assert!(result.unwrap_err().to_string().contains("`Time`"));
    }
}

#[test]
fn take_accepts_arrays_slices_and_vectors() {
    let x = tensor![10, 20, 30];
    assert_eq!(x.take(Axis::<0>, [0, 2]).into_array(), [10, 30]);
    assert_eq!(x.take(Axis::<0>, []).into_array(), [0; 0]);
    assert_eq!(x.take(Axis::<0>, vec![1]).to_vec(), [20]);
    assert_eq!(x.take(Axis::<0>, &[2, 1][1..]).to_vec(), [20]);
    assert_eq!(
        x.take(Axis::<0>, (0..2).collect::<Vec<_>>()).to_vec(),
        [10, 20]
    );
}

#[test]
fn a_vector_still_infers_what_it_collects() {
    let parsed: Tensor<i32, shape![Dyn]> =
        "1 2".split(' ').map(|word| word.parse().unwrap()).collect();
    let nested: Tensor<_, shape![Dyn]> = [tensor![1, 2]].into_iter().collect();
    assert_eq!(parsed, nested[0]);
}
