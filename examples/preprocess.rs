//! Turns a picture into the input of a vision model: planar, normalised `f32`, in one pass.
//!
//! `cargo run --release --example preprocess [PNG or JPEG path]`

mod picture;

use std::hint::black_box;
use std::io::Write;
use std::process::ExitCode;
use std::time::{Duration, Instant};

use image::RgbImage;
use rankwise::Kernel;
use rankwise::prelude::*;

const USAGE: &str = "usage: preprocess [PNG or JPEG path]";
const CROP: usize = 224;
/// The channel statistics of ImageNet, which most vision models expect.
const MEAN: Tensor1<f32, 3> = tensor![0.485, 0.456, 0.406];
const DEVIATION: Tensor1<f32, 3> = tensor![0.229, 0.224, 0.225];

type Failure = Box<dyn std::error::Error>;

/// The whole job, for static extents and runtime ones alike.
fn normalise<H: Dim, W: Dim>(
    pixels: impl AsView<u8, (H, W, Const<3>)>,
    mut planes: impl AsViewMut<f32, (Const<3>, H, W)>,
) -> Kernel {
    let (scale, shift) = scale_and_shift();
    let pass = zip((
        planes.view_mut().permute(axes![1, 2, 0]),
        pixels.view(),
        &scale,
        &shift,
    ));
    let kernel = pass.kernel();
    pass.for_each(|out, &value, &scale, &shift| *out = f32::from(value) * scale + shift);
    kernel
}

fn scale_and_shift() -> (Tensor1<f32, 3>, Tensor1<f32, 3>) {
    (1.0 / (DEVIATION * 255.0), -MEAN / DEVIATION)
}

/// The same job by hand, on the block of `size` at `corner`.
fn plain_loop(picture: &RgbImage, corner: [usize; 2], size: [usize; 2], planes: &mut [f32]) {
    let (scale, shift) = scale_and_shift();
    let (bytes, width): (&[u8], usize) = (picture.as_raw(), picture.width() as usize);
    for channel in 0..3 {
        for y in 0..size[0] {
            for x in 0..size[1] {
                let value = bytes[((corner[0] + y) * width + corner[1] + x) * 3 + channel];
                planes[(channel * size[0] + y) * size[1] + x] =
                    f32::from(value) * scale[channel] + shift[channel];
            }
        }
    }
}

/// Times `normalise` beside the plain loop, and checks that they agree.
fn compare<H: Dim, W: Dim>(
    name: &str,
    picture: &RgbImage,
    corner: [usize; 2],
    pixels: StridedView<'_, u8, (H, W, Const<3>)>,
    mut planes: ViewMut<'_, f32, (Const<3>, H, W)>,
) -> Result<(), Failure> {
    let [height, width, _] = pixels.dims();
    let mut expected = vec![0.0; planes.len()];
    let kernel = normalise(pixels, &mut planes);
    let (mut ours, mut plain) = (Duration::MAX, Duration::MAX);
    for _ in 0..20 {
        ours = ours.min(time(|| normalise(pixels, black_box(&mut planes))));
        plain = plain.min(time(|| {
            plain_loop(picture, corner, [height, width], black_box(&mut expected))
        }));
    }
    if planes.as_slice() != expected {
        return Err(format!("the {name} differs from the plain loop's").into());
    }
    let (mut out, ratio) = (std::io::stdout(), plain.div_duration_f64(ours));
    writeln!(
        out,
        "{name}: {:?} u8 -> {:?} f32",
        pixels.dims(),
        planes.dims()
    )?;
    writeln!(out, "  kernel      {kernel}")?;
    writeln!(out, "  rankwise    {ours:.1?}")?;
    writeln!(
        out,
        "  plain loop  {plain:.1?} ({ratio:.1} times as long, same result)"
    )?;
    Ok(())
}

fn time<R>(job: impl FnOnce() -> R) -> Duration {
    let start = Instant::now();
    job();
    start.elapsed()
}

/// Rings over two gradients, at 1080p.
fn built_in_picture() -> RgbImage {
    RgbImage::from_fn(1920, 1080, |x, y| {
        let rings = (x.abs_diff(960).pow(2) + y.abs_diff(540).pow(2)).isqrt();
        [
            (x * 255 / 1919) as u8,
            (y * 255 / 1079) as u8,
            (rings * 4) as u8,
        ]
        .into()
    })
}

fn preprocess(picture: &RgbImage) -> Result<(), Failure> {
    let (height, width) = (picture.height() as usize, picture.width() as usize);
    if height < CROP || width < CROP {
        return Err(
            format!("the picture is {width}x{height}, and the crop needs {CROP}x{CROP}").into(),
        );
    }
    let pixels = View::<u8, shape![Dyn, Dyn, 3]>::from_shape_slice([height, width, 3], picture)?;
    let mut whole = Tensor::<f32, shape![3, Dyn, Dyn]>::from_shape_elem([3, height, width], 0.0)?;
    compare(
        "whole picture",
        picture,
        [0, 0],
        pixels.into_strided(),
        whole.view_mut(),
    )?;

    let [top, left] = [(height - CROP) / 2, (width - CROP) / 2];
    let centre = pixels.window::<shape![CROP, CROP, 3]>([top, left, 0]);
    let mut crop = HeapTensor::<f32, shape![3, CROP, CROP]>::zeros();
    compare(
        "centre crop",
        picture,
        [top, left],
        centre.into_strided(),
        crop.view_mut().inline(),
    )
}

fn main() -> ExitCode {
    let arguments: Vec<_> = std::env::args_os().skip(1).collect();
    let outcome = match &arguments[..] {
        [] => preprocess(&built_in_picture()),
        [flag] if flag == "--help" || flag == "-h" => {
            println!("{USAGE}");
            Ok(())
        }
        [path] => picture::load(path.as_ref())
            .map_err(Failure::from)
            .and_then(|picture| preprocess(&picture)),
        _ => Err(USAGE.into()),
    };
    let Err(error) = outcome else {
        return ExitCode::SUCCESS;
    };
    eprintln!("error: {error}");
    ExitCode::FAILURE
}
