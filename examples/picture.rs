//! Reads a picture, for the examples that take one.

use std::error::Error;
use std::io::Cursor;
use std::path::Path;

use image::{DynamicImage, ImageDecoder, ImageFormat, ImageReader, RgbImage};
use zune_jpeg::JpegDecoder;
use zune_jpeg::zune_core::options::DecoderOptions;

/// A PNG or JPEG file, the way up that its camera recorded. An error is one line that names the file.
pub fn load(path: &Path) -> Result<RgbImage, String> {
    decode(path).map_err(|cause| {
        let cause = cause.to_string();
        let words: Vec<&str> = cause.split_whitespace().collect();
        format!("{}: {}", path.display(), words.join(" "))
    })
}

fn decode(path: &Path) -> Result<RgbImage, Box<dyn Error>> {
    let bytes = std::fs::read(path)?;
    let format = image::guess_format(&bytes).map_err(|_| "not a PNG or JPEG file")?;
    if format == ImageFormat::Jpeg {
        // `image` would paint over a damaged or missing part.
        let strict = DecoderOptions::default().set_strict_mode(true);
        JpegDecoder::new_with_options(Cursor::new(&bytes), strict).decode()?;
    }
    let reader = || ImageReader::with_format(Cursor::new(&bytes), format);
    let mut picture: DynamicImage = reader().decode()?;
    picture.apply_orientation(reader().into_decoder()?.orientation()?);
    Ok(picture.into_rgb8())
}
