//! The macros for index notation. Each has a `try_` form, an `_into` form, and a form that combines both.

/// Sums products of elements, in NumPy's notation: `einsum!("ik,kj->ij", &a, &b)`.
///
/// The pattern has a letter for each axis of each operand, then `->` and the result's letters.
/// Letters that the result lacks are summed over, and a letter that is repeated within an operand selects a
/// diagonal. Without `->`, the result has the letters that appear once, in alphabetical order. `...` matches
/// the other axes of a static rank, which broadcast.
///
/// An operand is a tensor, a view, a reference to either or an `impl AsView`, and is only borrowed.
/// The result is a new row-major tensor, whose extents are static wherever an operand's are.
///
/// Pairs of operands run as matrix products. For three or more operands, the contraction order is chosen from
/// their extents, and temporaries follow the same placement rule as results.
///
/// # Panics
/// If runtime extents or a dynamic rank do not match the pattern. A static mismatch does not compile.
/// With one operand, an integer sum that overflows panics as [`sum`](crate::TensorBase::sum) does.
/// With several, integers overflow as in [`matmul`](crate::TensorBase::matmul).
///
/// ```
/// # use rankwise::prelude::*;
/// let a = tensor![[1, 2], [3, 4]];
/// assert_eq!(einsum!("ik,jk->ij", &a, &a), tensor![[5, 11], [11, 25]]);
/// assert_eq!(einsum!("ii", &a).into_array(), 5);
///
/// let v = tensor![1, -1];
/// assert_eq!(einsum!("i,ij,jk->k", &v, &a, &a), tensor![-8, -12]);
/// ```
#[macro_export]
macro_rules! einsum {
    ($($argument:expr),* $(,)?) => {
        $crate::__private::notation::expand!($crate einsum, evaluate, $($argument),*)
    };
}

/// As [`einsum!`](crate::einsum!), but returns an error instead of panicking.
///
/// ```
/// # use rankwise::prelude::*;
/// let v = tensor![1, 2].into_dyn();
/// assert!(try_einsum!("i,i", &v, tensor![1, 2, 3]).is_err());
/// ```
#[macro_export]
macro_rules! try_einsum {
    ($($argument:expr),* $(,)?) => {
        $crate::__private::notation::expand!($crate einsum, try_evaluate, $($argument),*)
    };
}

/// As [`einsum!`](crate::einsum!), into a destination that is given after the operands.
///
/// It works at any size and in generic code. Static shapes that do not match fail in `cargo build`,
/// but not in `cargo check`.
///
/// # Panics
/// As `einsum!`, or if the destination's extents differ from the result's. The destination is then
/// unchanged, except after an integer overflow.
///
/// ```
/// # use rankwise::prelude::*;
/// let mut out = Tensor2::<i32, 2, 2>::zeros();
/// einsum_into!("i,j->ij", tensor![1, 2], tensor![3, 4], &mut out);
/// assert_eq!(out, tensor![[3, 4], [6, 8]]);
/// ```
#[macro_export]
macro_rules! einsum_into {
    ($($argument:expr),* $(,)?) => {
        $crate::__private::notation::expand!($crate einsum, evaluate_into, $($argument),*)
    };
}

/// As [`einsum_into!`](crate::einsum_into!), but returns an error instead of panicking or
/// failing to compile.
///
/// ```
/// # use rankwise::prelude::*;
/// let mut out = Tensor1::<i32, 3>::zeros();
/// assert!(try_einsum_into!("ij->i", tensor![[1, 2]], &mut out).is_err());
/// ```
#[macro_export]
macro_rules! try_einsum_into {
    ($($argument:expr),* $(,)?) => {
        $crate::__private::notation::expand!($crate einsum, try_evaluate_into, $($argument),*)
    };
}

/// Copies a tensor with its axes split, reordered and merged, in the notation of einops:
/// `rearrange!(&x, "t (h d) -> h t d", h = 8)`.
///
/// | In a pattern | Means |
/// |---|---|
/// | `name` | an axis |
/// | `(a b)` | one axis made of several, the last varying fastest |
/// | `1` or `()` | an axis of extent 1 |
/// | `...` | the other axes of a static rank; `(...)` on the right merges them |
///
/// In a group on the left, every name but one needs a size. A size is static if it is a literal, a
/// name in capitals, a `const { .. }` block or a `Const<N>`. Any other `usize` gives `Dyn`.
///
/// The result is a new row-major tensor, written in one pass from any layout. Inferring its shape
/// may divide static extents, which then have to be literals of at most 4096;
/// [`rearrange_into!`](crate::rearrange_into!) has no such limit. Where a product is generic or too
/// large for a literal, the result's groups are [`Times`](crate::Times).
///
/// # Panics
/// If runtime extents, sizes or a dynamic rank do not match the pattern. A static mismatch does not compile.
///
/// ```
/// # use rankwise::prelude::*;
/// let x = tensor![[1, 2, 3, 4], [5, 6, 7, 8]];
/// let heads: Tensor3<i32, 2, 2, 2> = rearrange!(&x, "t (h d) -> h t d", h = 2);
/// assert_eq!(heads, tensor![[[1, 2], [5, 6]], [[3, 4], [7, 8]]]);
/// assert_eq!(rearrange!(&heads, "h t d -> t (h d)"), x);
/// ```
#[macro_export]
macro_rules! rearrange {
    ($($argument:expr),* $(,)?) => {
        $crate::__private::notation::expand!($crate rearrange, evaluate, $($argument),*)
    };
}

/// As [`rearrange!`](crate::rearrange!), but returns an error instead of panicking.
///
/// ```
/// # use rankwise::prelude::*;
/// let width = 2;
/// assert!(try_rearrange!(tensor![1, 2, 3], "(h w) -> h w", w = width).is_err());
/// ```
#[macro_export]
macro_rules! try_rearrange {
    ($($argument:expr),* $(,)?) => {
        $crate::__private::notation::expand!($crate rearrange, try_evaluate, $($argument),*)
    };
}

/// As [`rearrange!`](crate::rearrange!), into a destination that is given after the pattern.
///
/// It works at any size and in generic code. Static shapes that do not match fail in `cargo build`,
/// but not in `cargo check`.
///
/// # Panics
/// As `rearrange!`, or if the destination's extents differ from the result's. The destination is then
/// unchanged.
///
/// ```
/// # use rankwise::prelude::*;
/// let mut out = Tensor1::<i32, 4>::zeros();
/// rearrange_into!(tensor![[1, 2], [3, 4]], "h w -> (w h)", &mut out);
/// assert_eq!(out, tensor![1, 3, 2, 4]);
/// ```
#[macro_export]
macro_rules! rearrange_into {
    ($($argument:expr),* $(,)?) => {
        $crate::__private::notation::expand!($crate rearrange, evaluate_into, $($argument),*)
    };
}

/// As [`rearrange_into!`](crate::rearrange_into!), but returns an error instead of panicking or
/// failing to compile.
///
/// ```
/// # use rankwise::prelude::*;
/// let mut out = Tensor1::<i32, 3>::zeros();
/// assert!(try_rearrange_into!(tensor![[1, 2]], "h w -> (w h)", &mut out).is_err());
/// ```
#[macro_export]
macro_rules! try_rearrange_into {
    ($($argument:expr),* $(,)?) => {
        $crate::__private::notation::expand!($crate rearrange, try_evaluate_into, $($argument),*)
    };
}

/// Reduces the axes that the right of the pattern lacks: `reduce!(&x, "(h 2) (w 2) -> h w", max)`.
///
/// The reduction is `sum`, `mean`, `min`, `max` or `product`, and works as the method of that name
/// does. Patterns and sizes are those of [`rearrange!`](crate::rearrange!), and a number on the
/// left is an axis of that size.
///
/// # Panics
/// As `rearrange!`, if `min`, `max` or the `mean` of integers is applied to an empty axis, or if an integer
/// `sum` or `product` does not fit the element type.
///
/// ```
/// # use rankwise::prelude::*;
/// let x = tensor![[1, 2, 3, 4], [5, 6, 7, 8]];
/// assert_eq!(reduce!(&x, "h (w 2) -> w", sum), tensor![14, 22]);
/// assert_eq!(reduce!(&x, "h w -> h ()", max), tensor![[4], [8]]);
/// ```
#[macro_export]
macro_rules! reduce {
    ($($argument:expr),* $(,)?) => {
        $crate::__private::notation::expand!($crate reduce, evaluate, $($argument),*)
    };
}

/// As [`reduce!`](crate::reduce!), but returns an error instead of panicking.
///
/// ```
/// # use rankwise::prelude::*;
/// let x = tensor![1, 2, 3].into_dyn();
/// assert!(try_reduce!(&x, "(n 2) -> n", sum).is_err());
/// ```
#[macro_export]
macro_rules! try_reduce {
    ($($argument:expr),* $(,)?) => {
        $crate::__private::notation::expand!($crate reduce, try_evaluate, $($argument),*)
    };
}

/// As [`reduce!`](crate::reduce!), into a destination that is given after the reduction.
///
/// It works at any size and in generic code. Static shapes that do not match fail in `cargo build`,
/// but not in `cargo check`.
///
/// # Panics
/// As `reduce!`, or if the destination's extents differ from the result's. The destination is then
/// unchanged, except after an integer overflow.
///
/// ```
/// # use rankwise::prelude::*;
/// let mut out = Tensor1::<f32, 2>::zeros();
/// reduce_into!(tensor![1.0, 2.0, 4.0, 8.0], "(n k) -> n", mean, &mut out, k = 2);
/// assert_eq!(out, tensor![1.5, 6.0]);
/// ```
#[macro_export]
macro_rules! reduce_into {
    ($($argument:expr),* $(,)?) => {
        $crate::__private::notation::expand!($crate reduce, evaluate_into, $($argument),*)
    };
}

/// As [`reduce_into!`](crate::reduce_into!), but returns an error instead of panicking or
/// failing to compile.
///
/// ```
/// # use rankwise::prelude::*;
/// let mut out = Tensor1::<i32, 3>::zeros();
/// assert!(try_reduce_into!(tensor![[1, 2]], "h w -> w", min, &mut out).is_err());
/// ```
#[macro_export]
macro_rules! try_reduce_into {
    ($($argument:expr),* $(,)?) => {
        $crate::__private::notation::expand!($crate reduce, try_evaluate_into, $($argument),*)
    };
}

/// Repeats elements along the axes that only the right of the pattern has:
/// `repeat!(&x, "h w -> h w c", c = 3)`.
///
/// Patterns and sizes are those of [`rearrange!`](crate::rearrange!). Each new axis needs a size,
/// or is written as a number.
///
/// # Panics
/// As `rearrange!`.
///
/// ```
/// # use rankwise::prelude::*;
/// let v = tensor![1, 2];
/// assert_eq!(repeat!(&v, "w -> (w n)", n = 2), tensor![1, 1, 2, 2]);
/// assert_eq!(repeat!(&v, "w -> (2 w)"), tensor![1, 2, 1, 2]);
/// ```
#[macro_export]
macro_rules! repeat {
    ($($argument:expr),* $(,)?) => {
        $crate::__private::notation::expand!($crate repeat, evaluate, $($argument),*)
    };
}

/// As [`repeat!`](crate::repeat!), but returns an error instead of panicking.
///
/// ```
/// # use rankwise::prelude::*;
/// let times = usize::MAX;
/// assert!(try_repeat!(tensor![1, 2], "w -> n w", n = times).is_err());
/// ```
#[macro_export]
macro_rules! try_repeat {
    ($($argument:expr),* $(,)?) => {
        $crate::__private::notation::expand!($crate repeat, try_evaluate, $($argument),*)
    };
}

/// As [`repeat!`](crate::repeat!), into a destination that is given after the pattern.
///
/// It works at any size and in generic code. Static shapes that do not match fail in `cargo build`,
/// but not in `cargo check`.
///
/// # Panics
/// As `repeat!`, or if the destination's extents differ from the result's. The destination is then
/// unchanged.
///
/// ```
/// # use rankwise::prelude::*;
/// let mut out = Tensor2::<i32, 2, 3>::zeros();
/// repeat_into!(tensor![1, 2], "h -> h 3", &mut out);
/// assert_eq!(out, tensor![[1, 1, 1], [2, 2, 2]]);
/// ```
#[macro_export]
macro_rules! repeat_into {
    ($($argument:expr),* $(,)?) => {
        $crate::__private::notation::expand!($crate repeat, evaluate_into, $($argument),*)
    };
}

/// As [`repeat_into!`](crate::repeat_into!), but returns an error instead of panicking or
/// failing to compile.
///
/// ```
/// # use rankwise::prelude::*;
/// let mut out = Tensor2::<i32, 2, 2>::zeros();
/// assert!(try_repeat_into!(tensor![1, 2], "h -> h 3", &mut out).is_err());
/// ```
#[macro_export]
macro_rules! try_repeat_into {
    ($($argument:expr),* $(,)?) => {
        $crate::__private::notation::expand!($crate repeat, try_evaluate_into, $($argument),*)
    };
}
