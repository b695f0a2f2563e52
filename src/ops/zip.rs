//! One elementwise pass over several tensors.

use core::fmt;

use crate::engine::Kernel;
use crate::error::{Error, or_panic, require};
use crate::exec::{CheckedZip, OperandList};
use crate::marker::RowMajor;
use crate::shape::checks::broadcast;
use crate::shape::{AssignFrom, Broadcast, Shape};
use crate::storage::{Item, OwnedTensor, TensorArg, fits_inline};

/// Pairs up the elements of 1 to 12 tensors, broadcast together, of any element types and layouts.
///
/// The closure receives `&mut T` for `&mut tensor` or a mutable view, and `&T` for any other operand.
/// Each reference is valid for one call, and a reference to a POD number may point to a copy.
///
/// # Panics
/// If runtime extents do not broadcast, or a mutable operand would have to be broadcast.
///
/// ```
/// use rankwise::prelude::*;
///
/// let pixels = tensor![[10u8, 20], [30, 40]];
/// let gain = tensor![1.0, 0.5];
/// let mut out = Tensor2::<f32, 2, 2>::zeros();
/// zip((&mut out, pixels.transpose(), &gain)).for_each(|out, &x, &gain| *out = f32::from(x) * gain);
/// assert_eq!(out, tensor![[10.0, 15.0], [20.0, 20.0]]);
///
/// let brighter = zip((&out, &pixels)).map(|&a, &b| a > f32::from(b));
/// assert_eq!(brighter, tensor![[false; 2]; 2]);
/// ```
#[inline(always)]
#[track_caller]
pub fn zip<Z: ZipOperands>(operands: Z) -> Zip<Z, Z::Shape> {
    if const { Z::Shape::RANK.is_none() } {
        Zip(CheckedZip::with_dynamic_rank(operands, |operands| {
            operands.joint_shape()
        }))
    } else {
        or_panic(try_zip(operands))
    }
}

/// As [`zip()`], with an error in place of the panic.
#[inline(always)]
pub fn try_zip<Z: ZipOperands>(operands: Z) -> Result<Zip<Z, Z::Shape>, Error> {
    CheckedZip::new(operands.joint_shape()?, operands).map(Zip)
}

/// A tuple of 1 to 12 [`TensorArg`]s whose shapes broadcast together.
#[diagnostic::on_unimplemented(
    message = "this is not a tuple of 1 to 12 tensors",
    label = "write `(&mut a, &b)`, or `(&a,)` for one; `fuse!` takes more"
)]
pub trait ZipOperands: OperandList {
    /// The shape that they broadcast to.
    type Shape: Shape;
    #[doc(hidden)]
    fn joint_shape(&self) -> Result<Self::Shape, Error>;
}

// One impl over the per-length ones, so that a compile error has no list of impls to show.
impl<Z: OperandList<Tuple: BroadcastShapes<Shape = S>>, S: Shape> ZipOperands for Z {
    type Shape = S;
    #[inline(always)]
    fn joint_shape(&self) -> Result<S, Error> {
        self.as_tuple().broadcast_shapes()
    }
}

pub trait BroadcastShapes {
    type Shape;
    fn broadcast_shapes(&self) -> Result<Self::Shape, Error>;
}

/// Implemented by pointer types through which a loop over the shape `S` may access an operand of shape
/// `OperandShape`. A `*mut T` operand must not be broadcast.
pub trait SupportsLoopShape<OperandShape, S> {}
impl<T, OperandShape, S> SupportsLoopShape<OperandShape, S> for *const T {}
impl<T, OperandShape: AssignFrom<S>, S> SupportsLoopShape<OperandShape, S> for *mut T {}

/// The operands `Z`, broadcast to the shape `S` and ready to loop over. [`zip()`] makes it.
#[must_use = "nothing happens until `for_each` or `map` is called"]
pub struct Zip<Z, S>(pub(crate) CheckedZip<Z, S>);

impl<Z: OperandList, S: Shape> Zip<Z, S> {
    /// The extents that the operands broadcast to.
    pub fn dims(&self) -> S::Dims {
        self.0.shape().dims()
    }

    /// The kernel that `for_each` will run on this machine, for logs and benchmarks.
    pub fn kernel(&self) -> Kernel {
        self.0.kernel()
    }
}

impl<Z: OperandList, S: Shape> fmt::Debug for Zip<Z, S> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter
            .debug_struct("Zip")
            .field("dims", &self.dims())
            .finish_non_exhaustive()
    }
}

/// Each step is `operand position binding: shape so far => shape with it`.
macro_rules! zips {
    ($($heading:literal $first:ident $(, $name:ident $position:tt $item:ident: $before:ty => $after:ident)* => $joint:ty;)+) => {$(
        impl<$first: TensorArg, $($name: TensorArg, $after: Shape),*> BroadcastShapes for ($first, $($name),*)
        where
            $($before: Broadcast<$name::Shape, Output = $after>,)*
            $first::Pointer: SupportsLoopShape<$first::Shape, $joint>,
            $($name::Pointer: SupportsLoopShape<$name::Shape, $joint>,)*
        {
            type Shape = $joint;

            #[inline(always)]
            fn broadcast_shapes(&self) -> Result<$joint, Error> {
                let shape = self.0.tensor().shape();
                $(let shape = broadcast(&shape, self.$position.tensor().mapping().shape())?;)*
                Ok(shape)
            }
        }

        #[doc = $heading]
        impl<$first: TensorArg, $($name: TensorArg,)* S: Shape> Zip<($first, $($name),*), S> {
            /// Calls `body` with the operands' elements at each index, in any order.
            #[inline]
            pub fn for_each(self, mut body: impl for<'e> FnMut(Item<'e, $first>, $(Item<'e, $name>),*)) {
                self.0.for_each(move |(a, $($item),*)| body(a, $($item),*));
            }

            /// As `for_each`, with the index first, in row-major order.
            #[inline]
            pub fn for_each_indexed(self, mut body: impl for<'e> FnMut(S::Dims, Item<'e, $first>, $(Item<'e, $name>),*)) {
                self.0.for_each_indexed(move |index, (a, $($item),*)| body(index, a, $($item),*));
            }

            /// As `for_each`, and collects the results of `body` into a row-major tensor.
            #[inline]
            #[track_caller]
            pub fn map<U>(
                self,
                mut body: impl for<'e> FnMut(Item<'e, $first>, $(Item<'e, $name>),*) -> U,
            ) -> ZipMapOutput<U, S, ($first, $($name),*)> {
                const { require(fits_inline::<U, S, <($first, $($name),*) as OperandList>::Placement>()) };
                or_panic(self.0.map(move |(a, $($item),*)| body(a, $($item),*)))
            }

            /// As `map`, with the index first, in row-major order.
            #[inline]
            #[track_caller]
            pub fn map_indexed<U>(
                self,
                mut body: impl for<'e> FnMut(S::Dims, Item<'e, $first>, $(Item<'e, $name>),*) -> U,
            ) -> ZipMapOutput<U, S, ($first, $($name),*)> {
                const { require(fits_inline::<U, S, <($first, $($name),*) as OperandList>::Placement>()) };
                or_panic(self.0.map_indexed(move |index, (a, $($item),*)| body(index, a, $($item),*)))
            }
        }
    )+};
}

pub(super) type ZipMapOutput<U, S, Z> = OwnedTensor<U, S, RowMajor, <Z as OperandList>::Placement>;

zips! {
    "# One operand" A => A::Shape;
    "# Two operands" A, B 1 b: A::Shape => AB => AB;
    "# Three operands" A, B 1 b: A::Shape => AB, C 2 c: AB => AC => AC;
    "# Four operands" A, B 1 b: A::Shape => AB, C 2 c: AB => AC, D 3 d: AC => AD => AD;
    "# Five operands" A, B 1 b: A::Shape => AB, C 2 c: AB => AC, D 3 d: AC => AD, E 4 e: AD => AE => AE;
    "# Six operands" A, B 1 b: A::Shape => AB, C 2 c: AB => AC, D 3 d: AC => AD, E 4 e: AD => AE, F 5 f: AE => AF => AF;
    "# Seven operands" A, B 1 b: A::Shape => AB, C 2 c: AB => AC, D 3 d: AC => AD, E 4 e: AD => AE, F 5 f: AE => AF, G 6 g: AF => AG => AG;
    "# Eight operands" A, B 1 b: A::Shape => AB, C 2 c: AB => AC, D 3 d: AC => AD, E 4 e: AD => AE, F 5 f: AE => AF, G 6 g: AF => AG, H 7 h: AG => AH => AH;
    "# Nine operands" A, B 1 b: A::Shape => AB, C 2 c: AB => AC, D 3 d: AC => AD, E 4 e: AD => AE, F 5 f: AE => AF, G 6 g: AF => AG, H 7 h: AG => AH, I 8 i: AH => AI => AI;
    "# Ten operands" A, B 1 b: A::Shape => AB, C 2 c: AB => AC, D 3 d: AC => AD, E 4 e: AD => AE, F 5 f: AE => AF, G 6 g: AF => AG, H 7 h: AG => AH, I 8 i: AH => AI, J 9 j: AI => AJ => AJ;
    "# Eleven operands" A, B 1 b: A::Shape => AB, C 2 c: AB => AC, D 3 d: AC => AD, E 4 e: AD => AE, F 5 f: AE => AF, G 6 g: AF => AG, H 7 h: AG => AH, I 8 i: AH => AI, J 9 j: AI => AJ, K 10 k: AJ => AK => AK;
    "# Twelve operands" A, B 1 b: A::Shape => AB, C 2 c: AB => AC, D 3 d: AC => AD, E 4 e: AD => AE, F 5 f: AE => AF, G 6 g: AF => AG, H 7 h: AG => AH, I 8 i: AH => AI, J 9 j: AI => AJ, K 10 k: AJ => AK, L 11 l: AK => AL => AL;
}
