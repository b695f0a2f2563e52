//! An image is viewed with another number of channels than its pixels have.
//! Fix: end the shape with 1 for `Luma`, 2 for `LumaA`, 3 for `Rgb` or 4 for `Rgba`.
use rankwise::prelude::*;

fn main() {
    let photo = image::RgbImage::new(4, 2);
    let _ = View::<u8, shape![Dyn, Dyn, 4]>::from(&photo); //~ Const<4> | Rgb<u8>
}
