//! `fuse!`, with its fallible and its threaded forms.

/// Computes an expression on tensors in one pass, with no temporaries.
///
/// The result has the value, the type and the placement that the expression has outside the macro.
/// Operands are borrowed, with or without `&`.
///
/// ```
/// # use rankwise::prelude::*;
/// let x = tensor![[1.0f32, 2.0, 3.0], [4.0, 5.0, 6.0]];
/// let row = tensor![1.0, 0.0, -1.0];
/// assert_eq!(fuse!((2.0 * x + row).minimum(9.0)), tensor![[3.0, 4.0, 5.0], [9.0, 9.0, 9.0]]);
/// assert_eq!(fuse!((x - row).powi(2).sum_axis(Axis::<1>)), tensor![20.0, 83.0]);
///
/// let mut out = Tensor2::<f32, 2, 3>::ones();
/// fuse!(out += x * row);
/// fuse!(out = out.greater(0.0).select(out, { x.max() }));
/// assert_eq!(out, tensor![[2.0, 1.0, 6.0], [5.0, 1.0, 6.0]]);
/// ```
///
/// | In the expression | What happens |
/// |---|---|
/// | Operators, elementwise methods, comparison methods, `select`, `cast` and `map` | They run together, an element at a time |
/// | A reduction, such as `sum()` or `max_axis(..)` | It consumes the expression under it, which is never stored |
/// | `out = …`, `out += …` and the like | The result is broadcast into a tensor or a mutable view, which may be an operand by the same name |
/// | Anything else, and any `{ block }` | It is evaluated first and once, as ordinary code |
///
/// A part that is broadcast is computed again for each element of the result; put a costly one in a block.
/// A closure given to `map` is called that often, and again in each further pass that a reduction such
/// as `var` takes. Elements have to be `Clone`, and one pass reads at most 64 tensors.
///
/// # Panics
/// If runtime extents do not broadcast, or a reduction would panic. Nothing has been written then,
/// except that an integer sum or product that overflows leaves unspecified values in its destination.
#[macro_export]
macro_rules! fuse {
    ($($formula:tt)+) => {
        $crate::__expand_formula!($crate Serial panics $($formula)+)
    };
}

/// As [`fuse!`](crate::fuse!), but returns an error instead of panicking. A subexpression that is
/// evaluated first, as ordinary code, still panics.
///
/// ```
/// # use rankwise::prelude::*;
/// let mut out = tensor![1, 2, 3];
/// assert!(try_fuse!(out += 2 * tensor![1, 2].into_dyn()).is_err());
/// assert_eq!(try_fuse!((out * out).sum()), Ok(14));
/// ```
#[macro_export]
macro_rules! try_fuse {
    ($($formula:tt)+) => {
        $crate::__expand_formula!($crate Serial fails $($formula)+)
    };
}

/// As [`fuse!`](crate::fuse!), on several threads; see [Threads](crate::TensorBase#threads).
///
/// Threads share the outputs of a reduction, so one to a single value stays on the calling thread.
/// A closure given to `map` has to be `Clone` and `Sync`.
///
/// ```
/// # use rankwise::prelude::*;
/// let x = HeapTensor::<f32, shape![512, 512]>::zeros();
/// assert_eq!(par_fuse!(2.0 * x.sigmoid())[[511, 0]], 1.0);
/// ```
#[cfg(feature = "rayon")]
#[macro_export]
macro_rules! par_fuse {
    ($($formula:tt)+) => {
        $crate::__expand_formula!($crate Threaded panics $($formula)+)
    };
}

/// As [`par_fuse!`](crate::par_fuse!), but returns an error instead of panicking.
#[cfg(feature = "rayon")]
#[macro_export]
macro_rules! try_par_fuse {
    ($($formula:tt)+) => {
        $crate::__expand_formula!($crate Threaded fails $($formula)+)
    };
}

/// Calls the procedural macro with the names of a formula's methods, as `name/argument_count`.
///
/// The methods below are written by hand. Each table in `ops` generates a macro that appends its own names,
/// and calls the next macro of the chain.
#[doc(hidden)]
#[macro_export]
macro_rules! __expand_formula {
    ($($input:tt)+) => {
        $crate::__private::fuse::append_elementwise_names!(
            append_reduction_names expand [$($input)+]
            Unary "abs/0 cast/0 cos/0 map/1 powi/1 sin/0"
            Broadcasting "select/2"
        )
    };
}
