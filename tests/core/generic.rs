//! Generic code needs `const N: usize`, `L: Dim` or `S: Shape`, and no `where` clause.

use rankwise::prelude::*;

fn any_shape<S: Shape>(x: &Tensor<i32, S>, y: impl AsView<i32, S>) -> Tensor<i32, S> {
    let mut result = Tensor::<i32, S>::from_shape_fn(x.dims(), |index| x[index]).unwrap();
    result += y.view();
    result.assign(2 * &result - x.transpose().transpose());
    zip((&result, y.view())).map(|a, b| a + b) * Tensor0::new(10) - y
}

fn on_the_heap<S: Shape>(x: &HeapTensor<i32, S>) -> HeapTensor<i32, S> {
    (x + x).map(|x| x + 1) * 2
}

fn outer_sum<A: Dim, B: Dim>(
    a: impl AsView<i32, (A,)>,
    b: impl AsView<i32, (B,)>,
) -> Tensor<i32, (A, B)> {
    a.view().insert_axis(Axis::<1>) + b
}

fn keeps_order<S: Shape, O: rankwise::MemoryOrder>(x: Tensor<i32, S, O>) -> Tensor<i32, S, O> {
    -x + 1
}

fn symmetric_diagonal<const N: usize>(x: &Tensor2<i32, N, N>) -> Tensor1<i32, N> {
    (x + x.transpose()).diagonal().to_tensor()
}

fn first_row<L: Dim, const N: usize>(x: &Tensor<i32, (L, Const<N>)>) -> Tensor1<i32, N> {
    x.slice(s![0, ..;-1]).to_tensor()
}

fn in_another_thread<S: Shape>(x: Tensor<i32, S>) -> i32 {
    std::thread::spawn(move || x.iter().sum()).join().unwrap()
}

/// Views are covariant, as references are.
fn shorten<'short, 'long: 'short>(
    view: View<'long, &'long str, shape![1]>,
) -> View<'short, &'short str, shape![1]> {
    view
}

#[test]
fn generic_functions_serve_static_and_runtime_shapes() {
    let (a, b) = (tensor![1, 2], tensor![10, 20]);
    assert_eq!(any_shape(&a, b.view()), tensor![300, 600]);
    assert_eq!(
        any_shape(&a.into_dyn(), b.view().into_dyn()),
        tensor![300, 600]
    );
    assert_eq!(on_the_heap::<shape![2]>(&a.to_heap()), tensor![6, 10]);
    assert_eq!(
        outer_sum(a, b.to_heap().view().into_shape::<shape![Dyn]>()),
        tensor![[11, 21], [12, 22]]
    );
    assert_eq!(keeps_order(a.to_order(ColMajor)), tensor![0, -1]);
    assert_eq!(symmetric_diagonal(&tensor![[1, 2], [3, 4]]), tensor![2, 8]);
    assert_eq!(
        first_row(&tensor![[1, 2]].into_shape::<shape![Dyn, 2]>()),
        tensor![2, 1]
    );
    assert_eq!(in_another_thread(b), 30);
    assert_eq!(shorten(tensor!["x"].view())[0], "x");
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
struct Channel<'a, L: rankwise::Layout>(View<'a, i32, (Const<2>,), L>);

#[derive(Debug)]
struct Held<D: rankwise::Storage<i32>>(rankwise::TensorBase<i32, (), RowMajor, D>);

#[test]
fn derives_accept_any_layout_and_storage() {
    let a = tensor![[1, 2], [3, 4]];
    let right = Channel(a.slice(s![.., 1]));
    assert_eq!(format!("{right:?}"), "Channel([2, 4])");
    assert_eq!(std::collections::HashSet::from([right, right]).len(), 1);

    let mut one = Tensor0::new(1);
    assert_eq!(format!("{:?}", Held(one)), "Held(1)");
    assert_eq!(format!("{:?}", Held(one.view())), "Held(1)");
    assert_eq!(Held(one.view_mut()).0.sum(), 1);
    assert_eq!(format!("{:?}", Held(one.view_mut())), "Held(1)");
}

/// A bound brings the methods of its private supertraits into scope, where they could clash with these.
trait Sample: Sized {
    fn widen(self) -> i64;
    fn narrow(value: i64) -> Self;
}

impl Sample for i16 {
    fn widen(self) -> i64 {
        self.into()
    }
    fn narrow(value: i64) -> Self {
        value as Self
    }
}

#[test]
fn number_leaves_common_names_to_other_traits() {
    fn midpoint<T: Number + Sample>(a: T, b: T) -> T {
        T::narrow((a.widen() + b.widen()) / 2)
    }
    assert_eq!(midpoint(30_000, 32_000), 31_000i16);
}
