//! The quantized sum of two tensors.

use super::methods::{define_activation_methods, imports::*};
use super::quantization::{OutputRange, Quantization};
use crate::engine::int8 as kernels;
use crate::exec::int8::{add, check_sum};
use crate::shape::Broadcast;
use crate::shape::checks::broadcast;
use crate::storage::PairPlacement;

type SumShape<X, Y> = <<X as TensorArg>::Shape as Broadcast<<Y as TensorArg>::Shape>>::Output;

/// The sum of two tensors with independent quantizations, as in a residual connection.
///
/// ```
/// use rankwise::nn::int8::{Addition, Quantization};
/// use rankwise::prelude::*;
///
/// const WHOLE: Quantization = Quantization::new(1.0, 0);
/// const TENTHS: Quantization = Quantization::new(0.1, 0);
/// static SUM: Addition = Addition::new(WHOLE, TENTHS, TENTHS).with_relu();
/// assert_eq!(SUM.forward(&tensor![[1, 2], [-3, 40]], &tensor![5, -5]), tensor![[15, 15], [0, 127]]);
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Addition {
    kernel: kernels::Addition,
    output: OutputRange,
}

impl Addition {
    /// Creates a layer for operands with the quantizations `left` and `right`, and a result with `output`.
    ///
    /// # Panics
    /// If the scale of `left` or `right` is at least 2²² times the `output` scale.
    #[must_use]
    #[track_caller]
    pub const fn new(left: Quantization, right: Quantization, output: Quantization) -> Self {
        Self {
            kernel: kernels::Addition::new(
                (left.scale(), left.zero_point()),
                (right.scale(), right.zero_point()),
                (output.scale(), output.zero_point()),
            ),
            output: OutputRange::unclamped(output),
        }
    }

    define_activation_methods!();

    /// Returns the sum of `left` and `right`, with broadcasting. It is fastest if their shapes are equal.
    ///
    /// # Panics
    /// If runtime extents do not broadcast.
    #[with_try_variant]
    #[inline]
    #[track_caller]
    pub fn forward<X, Y>(
        &self,
        left: X,
        right: Y,
    ) -> OwnedTensor<i8, SumShape<X, Y>, RowMajor, PairPlacement<X, Y>>
    where
        X: TensorArg<Elem = i8, Layout = RowMajor, Shape: Broadcast<Y::Shape>>,
        Y: TensorArg<Elem = i8, Layout = RowMajor>,
    {
        const { require(fits_inline::<i8, SumShape<X, Y>, PairPlacement<X, Y>>()) };
        or_panic(self.apply(left, right, |shape| NewTensor(shape, PhantomData)))
    }

    /// As [`forward`](Self::forward), but stores the result in `buffer`.
    ///
    /// # Panics
    /// As `forward` does, or if the result exceeds `BYTES`. With a static shape, that is a build error.
    #[with_try_variant]
    #[inline]
    #[track_caller]
    pub fn forward_in<'b, X, Y, const BYTES: usize>(
        &self,
        left: X,
        right: Y,
        buffer: &'b mut Buffer<BYTES>,
    ) -> ViewMut<'b, i8, SumShape<X, Y>>
    where
        X: TensorArg<Elem = i8, Layout = RowMajor, Shape: Broadcast<Y::Shape>>,
        Y: TensorArg<Elem = i8, Layout = RowMajor>,
    {
        const { require(check_static_capacity::<SumShape<X, Y>, BYTES>()) };
        or_panic(self.apply(left, right, |shape| BufferDestination(shape, buffer)))
    }

    /// Overwrites `destination` with the sum of `left` and `right`. It has no trait bounds on the shapes.
    ///
    /// # Panics
    /// If an operand does not broadcast to the shape of `destination`. In that case, no element is written.
    #[with_try_variant]
    #[inline]
    #[track_caller]
    pub fn forward_into<A: Shape, B: Shape, Q: Shape>(
        &self,
        left: impl AsView<i8, A, Layout = RowMajor>,
        right: impl AsView<i8, B, Layout = RowMajor>,
        mut destination: impl AsViewMut<i8, Q, Layout = RowMajor>,
    ) {
        const { require_early(check_sum::<A, B, Q>()) };
        or_panic(add(
            &self.kernel,
            self.output.limits,
            left.view(),
            right.view(),
            destination.view_mut(),
        ));
    }

    #[inline(always)]
    fn apply<X, Y, D: Destination>(
        &self,
        left: X,
        right: Y,
        make_destination: impl FnOnce(SumShape<X, Y>) -> D,
    ) -> Result<D::Output, Error>
    where
        X: TensorArg<Elem = i8, Layout = RowMajor, Shape: Broadcast<Y::Shape>>,
        Y: TensorArg<Elem = i8, Layout = RowMajor>,
    {
        let (left, right): (View<'_, _, _>, View<'_, _, _>) = (
            left.tensor().view().cast_placement(),
            right.tensor().view().cast_placement(),
        );
        let shape = broadcast(left.mapping().shape(), right.mapping().shape())?;
        add(
            &self.kernel,
            self.output.limits,
            left,
            right,
            make_destination(shape),
        )
    }
}
