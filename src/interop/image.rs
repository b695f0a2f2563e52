//! Image buffers as tensors of shape `[height, width, channels]`.

use alloc::vec::Vec;
use core::ops::{Deref, DerefMut};

use image::{ImageBuffer, Luma, LumaA, Pixel, Rgb, Rgba};

use crate::error::Arg::{List, SignedList};
use crate::error::{Error, bail, or_panic};
use crate::marker::{Layout, MemoryOrder, Placement, RowMajor};
use crate::sealed::Sealed;
use crate::shape::checks::shape_from_dims;
use crate::shape::{Const, Dyn, Shape};
use crate::storage::{Owned, Storage, TensorBase, View, ViewMut};
use crate::tensor::Tensor;

/// One of the image crate's pixel types, with `C` channels.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a pixel with {C} channels",
    note = "an image has the shape `shape![Dyn, Dyn, C]`: `Luma` has 1 channel, `LumaA` 2, `Rgb` 3 and `Rgba` 4"
)]
pub trait HasChannels<const C: usize>: Sealed {}

macro_rules! impl_has_channels {
    ($($pixel:ident $channels:literal),+) => {$(
        impl<T> Sealed for $pixel<T> {}
        impl<T> HasChannels<$channels> for $pixel<T> {}
    )+};
}
impl_has_channels!(Luma 1, LumaA 2, Rgb 3, Rgba 4);

type ImageShape<const C: usize> = (Dyn, Dyn, Const<C>);

/// Returns the shape of an image and its element count. The image's buffer may be longer than that count.
fn get_shape_and_len<const C: usize>((width, height): (u32, u32)) -> (ImageShape<C>, usize) {
    let (width, height) = (width as usize, height as usize);
    ((Dyn(height), Dyn(width), Const), C * width * height)
}

/// Returns the width and height, or an error if `dims` is not a valid shape for the pixel type `X`.
fn check_image_dimensions<X: Pixel>(dims: &[usize]) -> Result<(u32, u32), Error> {
    let (Dyn(height), Dyn(width), Dyn(channels)) = shape_from_dims(dims)?;
    if channels != usize::from(X::CHANNEL_COUNT) {
        bail!(
            ShapeMismatch,
            "an image of this pixel type has shape {}, not {}",
            List(&[height, width, X::CHANNEL_COUNT.into()]),
            List(dims)
        );
    }
    let (Ok(width), Ok(height)) = (u32::try_from(width), u32::try_from(height)) else {
        bail!(
            Overflow,
            "shape {} is too large for an image, whose width and height are u32",
            List(dims)
        );
    };
    Ok((width, height))
}

fn check_row_major<T>(
    view: &TensorBase<T, impl Shape, impl Layout, impl Storage<T>>,
) -> Result<(), Error> {
    if !view.is_contiguous_in(RowMajor) {
        bail!(
            InvalidLayout,
            "shape {} with strides {} is not row-major, as an image is; copy it with `to_tensor()` first",
            List(view.dims().as_ref()),
            SignedList(view.strides().as_ref())
        );
    }
    Ok(())
}

const BUFFER_LEN_INVARIANT: &str = "the buffer has every sample of the image";

macro_rules! impl_view_conversions {
    ($(#[$doc:meta])* $view:ident, $deref:ident $(, $mut:tt)?) => {
        $(#[$doc])*
        #[diagnostic::do_not_recommend]
        impl<'a, T, X, Samples, const C: usize> From<&'a $($mut)? ImageBuffer<X, Samples>>
            for $view<'a, T, ImageShape<C>>
        where
            X: Pixel<Subpixel = T> + HasChannels<C>,
            Samples: $deref<Target = [T]>,
        {
            fn from(image: &'a $($mut)? ImageBuffer<X, Samples>) -> Self {
                let (shape, len) = get_shape_and_len(image.dimensions());
                let samples: &'a $($mut)? [T] = image;
                or_panic(Self::from_dense_slice(shape, &$($mut)? samples[..len]))
            }
        }

        /// Converts without a copy. Fails unless the view is row-major and contiguous, with the shape
        /// `[height, width, channels]`.
        impl<'a, T, X: Pixel<Subpixel = T>, S: Shape, L: Layout, P: Placement>
            TryFrom<$view<'a, T, S, L, P>> for ImageBuffer<X, &'a $($mut)? [T]>
        {
            type Error = Error;

            fn try_from(view: $view<'a, T, S, L, P>) -> Result<Self, Error> {
                let (width, height) = check_image_dimensions::<X>(view.dims().as_ref())?;
                check_row_major(&view)?;
                let image = view.into_contiguous_slice().and_then(|samples| Self::from_raw(width, height, samples));
                Ok(image.expect(BUFFER_LEN_INVARIANT))
            }
        }
    };
}
impl_view_conversions! {
    /// The shape is `[height, width, channels]`.
    ///
    /// ```
    /// use image::{Rgb, RgbImage};
    /// use rankwise::prelude::*;
    ///
    /// let photo = RgbImage::from_fn(4, 2, |x, y| Rgb([x as u8, y as u8, 9]));
    /// let pixels = View::<u8, shape![Dyn, Dyn, 3]>::from(&photo);
    /// let mirrored = RgbImage::try_from(pixels.flip(Axis::<1>).to_tensor())?;
    /// assert_eq!(mirrored[(0, 1)], Rgb([3, 1, 9]));
    /// # Ok::<(), rankwise::Error>(())
    /// ```
    View, Deref
}
impl_view_conversions!(ViewMut, DerefMut, mut);

/// Keeps the allocation.
#[diagnostic::do_not_recommend]
impl<T, X, const C: usize> From<ImageBuffer<X, Vec<T>>> for Tensor<T, ImageShape<C>>
where
    X: Pixel<Subpixel = T> + HasChannels<C>,
{
    fn from(image: ImageBuffer<X, Vec<T>>) -> Self {
        let (shape, len) = get_shape_and_len::<C>(image.dimensions());
        let mut samples = image.into_raw();
        samples.truncate(len);
        or_panic(Self::from_shape_vec(shape.dims(), samples))
    }
}

/// Keeps the allocation of a row-major tensor. Fails unless the shape is `[height, width, channels]`.
impl<T, X: Pixel<Subpixel = T>, S: Shape, O: MemoryOrder, P: Placement>
    TryFrom<TensorBase<T, S, O, Owned<T, S, P>>> for ImageBuffer<X, Vec<T>>
{
    type Error = Error;

    fn try_from(tensor: TensorBase<T, S, O, Owned<T, S, P>>) -> Result<Self, Error> {
        let (width, height) = check_image_dimensions::<X>(tensor.dims().as_ref())?;
        let samples = tensor.into_memory_order::<RowMajor>()?.into_vec();
        Ok(Self::from_raw(width, height, samples).expect(BUFFER_LEN_INVARIANT))
    }
}
