//! Cleans a picture with a median filter, and reduces it to eight colours by k-means.
//!
//! `cargo run --release --example quantise [input output]`, where both are PNG or JPEG paths.

use std::io::{self, Write};
use std::path::Path;
use std::process::ExitCode;

use image::{ExtendedColorType, ImageReader};
use rankwise::prelude::*;

const USAGE: &str = "usage: quantise [input output]";
const COLOURS: usize = 8;
const MAX_ROUNDS: usize = 30;

type Picture = Tensor<u8, shape![Dyn, Dyn, 3]>;
type Palette = Tensor2<f32, COLOURS, 3>;
type Failure = Box<dyn std::error::Error>;

/// Gives each channel of each pixel the median of the 3×3 block around it.
fn median_filter(picture: &Picture) -> Picture {
    picture
        .pad_axes(axes![0, 1], 1, 1, Padding::Edge)
        .sliding_windows_axis(Axis::<0>, Const::<3>, 1)
        .sliding_windows_axis(Axis::<1>, Const::<3>, 1)
        .median_axis(axes![3, 4])
}

/// The position in the palette of the colour that is nearest to each pixel.
fn nearest(pixels: &Tensor<f32, shape![Dyn, 3]>, palette: &Palette) -> Tensor<usize, shape![Dyn]> {
    // The squared distance, less the pixel's own square, which is the same for every colour.
    let distances = pixels.matmul(palette.transpose() * -2.0) + (palette * palette).sum_axis(Last);
    distances.argmin_axis(Last)
}

/// The picture in the colours that k-means finds, and how many pixels have each.
fn quantise(picture: &Picture) -> (Picture, Palette, Tensor1<usize, COLOURS>) {
    let pixels = picture.reshape::<shape![Dyn, 3]>().cast::<f32>();

    // Start from pixels that are evenly spaced in the order of brightness.
    let ranks = Tensor1::<f64, COLOURS>::linspace(0.0, (pixels.dims()[0] - 1) as f64);
    let seeds = pixels
        .sum_axis(Last)
        .argsort(Last)
        .take(Last, ranks.cast::<usize>());
    let mut palette: Palette = pixels.take(Axis::<0>, seeds);
    let mut labels = nearest(&pixels, &palette);

    for _ in 0..MAX_ROUNDS {
        // Whole numbers keep the totals exact, however large the picture.
        let mut totals = Tensor2::<u64, COLOURS, 3>::zeros();
        totals.scatter_add(
            Axis::<0>,
            &labels,
            picture.reshape::<shape![Dyn, 3]>().cast::<u64>(),
        );
        let counts = labels.bincount(Const::<COLOURS>).cast::<f32>();
        let counts = counts.insert_axis(Last);
        // A colour that no pixel chose stays where it is.
        palette.assign_where(counts.greater(0.0), totals.cast::<f32>() / counts);

        let previous = std::mem::replace(&mut labels, nearest(&pixels, &palette));
        if labels == previous {
            break;
        }
    }
    let palette = palette.round();
    let painted = palette.cast::<u8>().take(Axis::<0>, &labels);
    let counts = labels.bincount(Const::<COLOURS>);
    (painted.into_reshaped_with(picture.dims()), palette, counts)
}

/// Eight upright bars of colour, with a white speck on one pixel in 19.
fn built_in_picture() -> Result<Picture, Failure> {
    let bars = tensor![[
        [0, 0, 0],
        [20, 20, 120],
        [170, 30, 30],
        [30, 200, 60],
        [200, 40, 120],
        [40, 190, 200],
        [230, 220, 50],
        [200, 200, 200]
    ]];
    let mut picture = Picture::from_shape_zeros([120, 160, 3])?;
    bars.repeat_into(&mut picture);
    picture
        .view_mut()
        .reshape::<shape![Dyn, 3]>()
        .slice(s![..;19])
        .fill(255);
    Ok(picture)
}

fn load(path: &Path) -> Result<Picture, Failure> {
    let image = ImageReader::open(path)?
        .with_guessed_format()?
        .decode()?
        .into_rgb8();
    let dims = [image.height() as usize, image.width() as usize, 3];
    Ok(Picture::from_shape_vec(dims, image.into_raw())?)
}

fn save(path: &Path, picture: &Picture) -> Result<(), Failure> {
    let [height, width, _] = picture.dims().map(|extent| extent as u32);
    Ok(image::save_buffer(
        path,
        picture.as_slice(),
        width,
        height,
        ExtendedColorType::Rgb8,
    )?)
}

fn process(picture: &Picture) -> io::Result<Picture> {
    let mut out = io::stdout();
    let clean = median_filter(picture);
    let changed = clean.not_equal(picture).any_axis(Last).count_nonzero();
    writeln!(
        out,
        "the median filter changed {changed} of {} pixels",
        picture.len() / 3
    )?;

    let (painted, palette, counts) = quantise(&clean);
    let (counts, commonest) = counts.top_k(Last, Const::<COLOURS>);
    let palette = palette.take(Axis::<0>, commonest);
    for (colour, count) in palette.axis_iter(Axis::<0>).zip(&counts) {
        writeln!(out, "{count:>9} pixels of {colour}")?;
    }
    Ok(painted)
}

fn run(arguments: &[std::path::PathBuf]) -> Result<(), Failure> {
    let naming = |path: &Path, cause: Failure| format!("{}: {cause}", path.display());
    match arguments {
        [] => _ = process(&built_in_picture()?)?,
        [flag] if flag.as_os_str() == "--help" => println!("{USAGE}"),
        [input, output] => {
            let picture = load(input).map_err(|cause| naming(input, cause))?;
            save(output, &process(&picture)?).map_err(|cause| naming(output, cause))?;
        }
        _ => return Err(USAGE.into()),
    }
    Ok(())
}

fn main() -> ExitCode {
    let arguments: Vec<_> = std::env::args_os().skip(1).map(Into::into).collect();
    let Err(error) = run(&arguments) else {
        return ExitCode::SUCCESS;
    };
    eprintln!("error: {error}");
    ExitCode::FAILURE
}

#[test]
fn the_specks_go_and_the_bars_keep_their_colours() {
    let speckled = built_in_picture().unwrap();
    let (painted, _, counts) = quantise(&median_filter(&speckled));
    assert!(counts.map(|count| count.abs_diff(120 * 20)).max() < 5);
    assert!(speckled.equal(255).any() && !painted.equal(255).any());
    // In the top and bottom rows the padding doubles a speck, which can move the edge of a bar.
    let (painted, speckled) = (painted.slice(s![1..-1]), speckled.slice(s![1..-1]));
    let bars = speckled.not_equal(255);
    assert_eq!(painted.extract(&bars), speckled.extract(&bars));
}
