//! Extreme values, elements that are not numbers, and growth.

use std::panic::{AssertUnwindSafe, catch_unwind};

use rankwise::prelude::*;

#[test]
fn medians_and_quantiles_do_not_overflow() {
    assert_eq!(tensor![255u8, 253].median(), 254);
    assert_eq!(tensor![i64::MIN, i64::MIN + 3].median(), i64::MIN + 2);
    assert_eq!(tensor![f32::MAX, f32::MAX].median(), f32::MAX);
    assert_eq!(tensor![f64::MIN, f64::MAX].quantile(0.5), 0.0);
    let open = tensor![1.0, 2.0, f64::INFINITY];
    assert_eq!(
        [0.5, 0.75, 1.0].map(|q| open.quantile(q)),
        [2.0, f64::INFINITY, f64::INFINITY]
    );
    assert!(tensor![2.0, f32::NAN, 1.0].median().is_nan());
    assert!(Tensor1::<f32, 0>::zeros().median().is_nan());
}

#[test]
fn a_network_keeps_each_zero_and_infinity() {
    let row = [0.0, f32::INFINITY, -0.0, f32::NEG_INFINITY];
    let sorted = Tensor2::<f32, 32, 4>::from_fn(|[y, x]| row[(x + y) % 4]).sorted(Last);
    for row in sorted.axis_iter(Axis::<0>) {
        assert_eq!(row, tensor![f32::NEG_INFINITY, 0.0, 0.0, f32::INFINITY]);
        assert_ne!(row[1].is_sign_negative(), row[2].is_sign_negative());
    }
}

#[test]
fn long_counts_and_sums_do_not_stall() {
    let ones = Tensor::<f32, shape![Dyn]>::from_shape_elem([100_003], 0.1).unwrap();
    assert_eq!(ones.count_nonzero(), 100_003);
    for mean in [ones.nanmean(), ones.nanmean_axis(Last)[[]]] {
        assert!((mean - 0.1).abs() < 5e-8, "{mean}");
    }
}

#[test]
fn empty_lanes_may_be_too_many_to_visit() {
    let mut x = DynTensor::<f32>::from_shape_zeros([1 << 28, 0]).unwrap();
    x.sort(1);
    let order = x.argsort(1);
    assert_eq!(
        x.take_along_axis(1, &order).dims(),
        x.cumprod(1).triu(0).dims()
    );
    x.scatter_add(1, [], 1.0);
    assert_eq!(x.top_k(1, 0).0.dims(), [1 << 28, 0]);
}

#[test]
fn elements_that_own_memory() {
    let words = tensor![["pear", "fig"], ["apple", "fig"]].map(|word| word.to_string());
    assert_eq!(
        words.sorted(Axis::<0>).to_vec(),
        ["apple", "fig", "pear", "fig"]
    );
    assert_eq!(words.top_k(Last, 1).0.to_vec(), ["pear", "fig"]);
    assert_eq!(words.unique().to_vec(), ["apple", "fig", "pear"]);
    let long = words.map(|word| word.len() > 3);
    assert_eq!(words.extract(&long).to_vec(), ["pear", "apple"]);
    let mut words = words;
    words.assign_where(&long, String::new());
    assert_eq!(
        words.take(Last, &tensor![[0, -1]]).to_vec(),
        ["", "fig", "", "fig"]
    );
}

#[test]
fn pushing_reallocates_rarely() {
    let mut table = Tensor::<usize, shape![Dyn, 2]>::default();
    let pushes =
        allocation_counter::measure(|| (0..1000).for_each(|i| table.push(tensor![i, 2 * i])));
    assert!(pushes.count_total < 20, "{pushes:?}");
    assert_eq!((table.dims(), table[[999, 1]]), ([1000, 2], 1998));
}

#[test]
fn rows_come_in_any_layout_and_rank() {
    let x = tensor![[1, 2], [3, 4]];
    let mut columns: Tensor<i32, shape![Dyn, Dyn]> = x.axis_iter(Axis::<1>).collect();
    columns.extend(x.flip(Last).into_axis_iter(Axis::<0>));
    assert_eq!(columns, tensor![[1, 3], [2, 4], [2, 1], [4, 3]]);
    let stacked: DynTensor<i32> = [&x, &x].into_iter().collect();
    assert_eq!(stacked, stack(Axis::<0>, (&x, &x)));
    let none: Tensor<i32, shape![Dyn, 2]> = x.axis_iter(Axis::<0>).take(0).collect();
    assert_eq!(none.dims(), [0, 2]);
    let mut vector = Tensor::<i32, shape![Dyn]>::default();
    vector.push(1);
    vector.extend(2..4);
    assert_eq!(vector, tensor![1, 2, 3]);
}

#[test]
fn a_panic_while_pushing_loses_no_row() {
    #[derive(Debug, PartialEq)]
    struct Fragile(i32);
    impl Clone for Fragile {
        fn clone(&self) -> Self {
            assert!(self.0 > 0, "this one cannot be cloned");
            Self(self.0)
        }
    }
    let mut table: Tensor<Fragile, shape![Dyn, 2]> = [[1, 2].map(Fragile)].into_iter().collect();
    assert!(
        catch_unwind(AssertUnwindSafe(
            || table.push(tensor![Fragile(3), Fragile(0)])
        ))
        .is_err()
    );
    assert_eq!(table, tensor![[Fragile(1), Fragile(2)]]);
}

#[test]
fn interpolation_survives_gaps_and_weights_that_round() {
    let x = tensor![0.0f32];
    assert_eq!(
        x.interp(&tensor![-3e38, 3e38], &tensor![0.0, 1.0]),
        tensor![0.5]
    );
    assert_eq!(
        x.interp(&tensor![f32::NEG_INFINITY, 1.0], &tensor![2.0, 5.0]),
        tensor![5.0]
    );
    assert_eq!(
        tensor![f32::NEG_INFINITY, 1.0].quantile(1.0 - 1e-9),
        f32::NEG_INFINITY
    );
}

#[test]
fn a_histogram_leaves_out_an_infinity_beyond_a_wide_range() {
    assert_eq!(
        tensor![f32::INFINITY, 1.0].histogram(2usize, 0.0, 1e39),
        tensor![1, 0]
    );
}

#[test]
fn unmarked_elements_are_not_cloned() {
    struct Generation(u32);
    impl Clone for Generation {
        fn clone(&self) -> Self {
            Self(self.0 + 1)
        }
    }
    let mut x = tensor![Generation(0), Generation(0)];
    x.assign_where(
        &tensor![false, true],
        &tensor![Generation(7), Generation(7)],
    );
    assert_eq!(x.map(|generation| generation.0), tensor![0, 8]);
}

#[test]
fn any_operand_on_the_heap_puts_a_large_result_there() {
    let indices = HeapTensor::<u8, shape![512, 512]>::ones();
    let greys: HeapTensor<f32, shape![512, 512]> = tensor![0.0, 0.5].take(Axis::<0>, indices);
    assert_eq!(greys[[511, 511]], 0.5);
    let rows = HeapTensor::<f32, shape![512]>::arange();
    let (_, y): (_, HeapTensor<f32, shape![512, 512]>) =
        meshgrid(&Tensor1::<f32, 512>::ones(), &rows);
    assert_eq!(y[[511, 0]], 511.0);
}
