//! Names the five likeliest ImageNet classes of a photograph.

mod model;
#[path = "../picture.rs"]
mod picture;

use std::collections::HashMap;
use std::error::Error;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use image::RgbImage;
use image::imageops::{self, FilterType};
use rankwise::prelude::*;
use rankwise::safetensors::Archive;

const USAGE: &str = "usage: resnet FOLDER PHOTOGRAPH...
FOLDER has model.safetensors and, to name the classes, labels.json. examples/download.sh fetches both.
A PHOTOGRAPH is a PNG or JPEG file.";
const SIDE: u32 = 224;
/// The model was validated on this much of the shorter side.
const CROP: f64 = 0.95;
const MEAN: Tensor1<f32, 3> = tensor![0.485, 0.456, 0.406];
const DEVIATION: Tensor1<f32, 3> = tensor![0.229, 0.224, 0.225];

type Failure = Box<dyn Error>;

/// The centre of the photograph, as the model's input.
fn planes(photograph: &RgbImage) -> Result<Tensor<f32, shape![3, Dyn, Dyn]>, Failure> {
    let (width, height) = photograph.dimensions();
    let side = (f64::from(width.min(height)) * CROP).round() as u32;
    let (left, top) = ((width - side) / 2, (height - side) / 2);
    let centre = imageops::crop_imm(photograph, left, top, side, side);
    let square = imageops::resize(&*centre, SIDE, SIDE, FilterType::CatmullRom);

    let dims = [SIDE as usize, SIDE as usize, 3];
    let pixels = View::<u8, shape![Dyn, Dyn, 3]>::from_shape_slice(dims, &square)?;
    let softmax_impl = fuse!((pixels.cast::<f32>() / 255.0 - MEAN) / DEVIATION);
    Ok(softmax_impl.permute(axes![2, 0, 1]).to_tensor())
}

/// The `id2label` of a Hugging Face configuration. Without the file, no class has a name.
fn labels(path: &Path) -> Result<HashMap<usize, String>, Failure> {
    if !path.exists() {
        return Ok(HashMap::new());
    }
    let mut configuration: HashMap<String, serde_json::Value> =
        serde_json::from_slice(&std::fs::read(path)?)?;
    let labels = configuration.remove("id2label").ok_or("no `id2label`")?;
    Ok(serde_json::from_value(labels)?)
}

fn classify(folder: &Path, photographs: &[PathBuf]) -> Result<(), Failure> {
    let model = model::load(&Archive::open(folder.join("model.safetensors"))?)?;
    let path = folder.join("labels.json");
    let labels = labels(&path).map_err(|cause| format!("{}: {cause}", path.display()))?;
    for path in photographs {
        let logits = model.logits(&planes(&picture::load(path)?)?);
        let (probabilities, classes) = logits.softmax(Last).top_k(Last, Const::<5>);
        writeln!(io::stdout(), "{}", path.display())?;
        for (probability, class) in probabilities.iter().zip(&classes) {
            let (percent, name) = (
                100.0 * probability,
                labels.get(class).map_or("", |name| name),
            );
            writeln!(io::stdout(), "{percent:7.2}%  {class:3}  {name}")?;
        }
    }
    Ok(())
}

fn main() -> ExitCode {
    let arguments: Vec<PathBuf> = std::env::args_os().skip(1).map(PathBuf::from).collect();
    let outcome = match &arguments[..] {
        [flag] if matches!(flag.to_str(), Some("--help" | "-h")) => {
            writeln!(io::stdout(), "{USAGE}").map_err(Failure::from)
        }
        [] | [_] => Err(USAGE.into()),
        [folder, photographs @ ..] => classify(folder, photographs),
    };
    let Err(error) = outcome else {
        return ExitCode::SUCCESS;
    };
    eprintln!("error: {error}");
    ExitCode::FAILURE
}
