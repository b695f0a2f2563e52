//! The macros for shapes, axes, slices, blocks and tensor literals.

/// A shape type. Each entry is a constant, `Dyn` or `Unit`, or a [`Plus`](crate::Plus) or
/// [`Times`](crate::Times) of static entries. `Name: entry` gives the axis a [name](crate::axis_names).
///
/// Where an extent is a type parameter, write the tuple itself: `(L, Const<3>)`.
///
/// ```
/// use rankwise::prelude::*;
///
/// const CHANNELS: usize = 3;
/// type Image = shape![Dyn, Dyn, CHANNELS];
/// let _: Image = (Dyn(480), Dyn(640), Const::<3>);
///
/// axis_names!(Time, Width);
/// type Frames = shape![Time: Dyn, Width: Plus<CHANNELS, 1>];
/// assert_eq!(Tensor::<u8, Frames>::from_shape_zeros([9, 4])?.len(), 36);
/// # Ok::<(), rankwise::Error>(())
/// ```
#[macro_export]
macro_rules! shape {
    ($($extents:tt)*) => { $crate::__private::shape!($crate $($extents)*) };
}

/// Declares names for axes, each a unit struct with the attributes and the visibility before it.
///
/// [`shape!`](crate::shape!) puts a name on an axis, and [`Axis::of`](crate::Axis::of) finds it.
///
/// ```
/// use rankwise::prelude::*;
///
/// axis_names!(Batch, pub Time);
///
/// let x = Tensor::<f32, shape![Batch: Dyn, Time: Dyn]>::from_shape_ones([2, 5])?;
/// let totals: Tensor<f32, shape![Batch: Dyn]> = x.sum_axis(Axis::of(Time));
/// assert_eq!(totals, tensor![5.0, 5.0]);
/// # Ok::<(), rankwise::Error>(())
/// ```
#[macro_export]
macro_rules! axis_names {
    (@bits $hash:ident) => { () };
    (@bits $hash:ident $bit:literal $($rest:literal)*) => {
        $crate::__private::Bit<{ ($hash >> $bit) & 1 == 1 }, $crate::axis_names!(@bits $hash $($rest)*)>
    };
    ($($(#[$attribute:meta])* $visibility:vis $name:ident),* $(,)?) => {$(
        $(#[$attribute])*
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
        $visibility struct $name;

        const _: () = {
            const HASH_OF_PATH: u32 = $crate::__private::hash_name(::core::concat!(
                ::core::module_path!(), ":", ::core::line!(), ":", ::core::stringify!($name)
            ));
            impl $crate::AxisName for $name {
                const NAME: &'static str = ::core::stringify!($name);
                type Id = $crate::axis_names!(@bits HASH_OF_PATH 0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 17 18 19);
            }
        };
    )*};
}

/// A list of axes that the compiler knows. Each is a constant, `Last` or `Axis::of(Name)`, and
/// `axes![of A, B]` is short for a list of names alone.
///
/// ```
/// use rankwise::prelude::*;
///
/// assert_eq!(tensor![[1, 2]].permute(axes![1, 0]), tensor![[1], [2]]);
///
/// axis_names!(Height, Width, Colour);
/// let image = Tensor::<u8, shape![Height: 4, Width: 6, Colour: 3]>::zeros();
/// assert_eq!(image.permute(axes![of Colour, Height, Width]).dims(), [3, 4, 6]);
/// ```
#[macro_export]
macro_rules! axes {
    (of $($name:path),+ $(,)?) => { $crate::__private::axes!($crate $(Axis::of($name)),+) };
    ($($axis:expr),* $(,)?) => { $crate::__private::axes!($crate $($axis),*) };
}

/// An inline tensor, written as nested arrays. It works in a `const` or a `static`, at any size.
///
/// ```
/// use rankwise::prelude::*;
///
/// let a: Tensor2<i32, 2, 3> = tensor![[1, 2, 3], [4, 5, 6]];
/// assert_eq!(a.dims(), [2, 3]);
/// assert_eq!(tensor![[0.5; 4]; 2].dims(), [2, 4]);
/// ```
#[macro_export]
macro_rules! tensor {
    ($($elements:tt)*) => { $crate::__private::tensor!($crate [$($elements)*]) };
}

/// Joins blocks into a matrix, row by row, or joins one row of tensors along their last axis.
///
/// Each block is a tensor or a view, by value or by reference. Static extents add up to a right-nested
/// [`Plus`](crate::Plus), so the macro works in generic code and needs no allocator.
/// [`split_at`](crate::Split::split_at) and [`window`](crate::Transform::window) extract a block from the
/// result.
///
/// # Panics
/// If the runtime extents of the blocks do not match.
///
/// ```
/// use rankwise::prelude::*;
///
/// let (turn, shift) = (tensor![[0, -1], [1, 0]], tensor![[5], [6]]);
/// let motion = block![[&turn, &shift], [tensor![[0, 0]], tensor![[1]]]];
/// assert_eq!(motion, tensor![[0, -1, 5], [1, 0, 6], [0, 0, 1]]);
/// assert_eq!(motion.window::<shape![2, 1]>([0, 2]), shift);
/// assert_eq!(block![tensor![1, 2], tensor![3]], tensor![1, 2, 3]);
/// ```
#[macro_export]
macro_rules! block {
    ($([$($block:expr),+ $(,)?]),+ $(,)?) => {
        $crate::__private::join_blocks(
            $crate::Axis::<0>,
            ($($crate::__private::join_blocks($crate::Axis::<1>, ($($block,)+)),)+),
        )
    };
    ($($block:expr),+ $(,)?) => { $crate::__private::join_blocks($crate::Last, ($($block,)+)) };
}

/// The fallible variant of [`block!`], which returns an error instead of panicking.
///
/// ```
/// use rankwise::prelude::*;
///
/// let wide = Tensor::<i32, shape![Dyn, Dyn]>::from_shape_ones([1, 3])?;
/// assert_eq!(try_block![[&wide], [tensor![[7]], tensor![[8, 9]]]]?, tensor![[1, 1, 1], [7, 8, 9]]);
/// assert!(try_block![[&wide], [tensor![[7]]]].is_err());
/// assert!(try_block![[&wide, tensor![[7], [8]]]].is_err());
/// # Ok::<(), rankwise::Error>(())
/// ```
#[macro_export]
macro_rules! try_block {
    ($([$($block:expr),+ $(,)?]),+ $(,)?) => {
        'rows: {
            $crate::__private::try_join_blocks(
                $crate::Axis::<0>,
                ($(match $crate::__private::try_join_blocks($crate::Axis::<1>, ($($block,)+)) {
                    ::core::result::Result::Ok(row) => row,
                    ::core::result::Result::Err(error) => break 'rows ::core::result::Result::Err(error),
                },)+),
            )
        }
    };
    ($($block:expr),+ $(,)?) => { $crate::__private::try_join_blocks($crate::Last, ($($block,)+)) };
}

/// The argument of [`slice`](crate::Transform::slice), with one item per axis. Omitted trailing axes are
/// selected in full.
///
/// | Item | Takes |
/// |---|---|
/// | `i` | one position, and drops the axis |
/// | `a..b`, `a..=b`, `a..`, `..b`, `..` | a range |
/// | `range;k` | every `k`th position of the range; a negative `k` starts from its end |
/// | `dyn range` | the range, with the extent `Dyn` even if its bounds are literals |
///
/// A negative index or bound counts from the end of the axis. One outside the axis is an error, and
/// is never clamped. Literal bounds give a static extent, and any other expression gives `Dyn`.
/// A range such as `1..-1` needs `dyn` on an extent that is generic or above 4096.
///
/// ```
/// use rankwise::prelude::*;
///
/// let v = tensor![0, 1, 2, 3, 4, 5];
/// let inner: Tensor1<i32, 4> = v.slice(s![1..-1]).to_tensor();
/// assert_eq!(inner, tensor![1, 2, 3, 4]);
/// assert_eq!(v.slice(s![1..5;-2]), tensor![4, 2]);
///
/// let start = 4;
/// assert_eq!(v.slice(s![start..]).shape(), (Dyn(2),));
/// assert_eq!(v.slice(s![dyn 1..-1]).shape(), (Dyn(4),));
/// ```
#[macro_export]
macro_rules! s {
    // A repetition can be transcribed only if it contains a metavariable. `$never` exists only for that
    // purpose.
    ($($(dyn $(@ $never:tt)?)? $item:expr $(; $step:expr)?),* $(,)?) => {
        $crate::__private::slice!($crate $($(dyn $($never)?)? $item $(; $step)?),*)
    };
}
