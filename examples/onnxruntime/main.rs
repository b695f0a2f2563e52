//! Runs the two networks for compare.py, which runs onnxruntime in between.
//!
//! The arguments are the folder of the weights, and a file through which tensors pass. For each line of
//! input, `minilm RUNS` or `resnet RUNS`, it replaces the file with the result and prints the least seconds.

#[path = "../minilm/model.rs"]
mod minilm;
#[path = "../resnet/model.rs"]
mod resnet;

use std::error::Error;
use std::hint::black_box;
use std::path::{Path, PathBuf};
use std::time::Instant;

use rankwise::prelude::*;
use rankwise::safetensors::Archive;
use rankwise::{Element, npy};

type Failure = Box<dyn Error>;

fn answer<T: Element, S: Shape, const N: usize>(
    file: &Path,
    runs: usize,
    network: impl Fn(&Tensor<T, S>) -> Tensor1<f32, N>,
) -> Result<(), Failure> {
    let input: Tensor<T, S> = npy::load(file)?;
    npy::save(file, network(&input))?;
    let seconds = (0..runs).map(|_| {
        let start = Instant::now();
        black_box(&network(black_box(&input)));
        start.elapsed().as_secs_f64()
    });
    println!("{}", seconds.fold(f64::INFINITY, f64::min));
    Ok(())
}

fn main() -> Result<(), Failure> {
    let arguments: Vec<PathBuf> = std::env::args_os().skip(1).map(PathBuf::from).collect();
    let [folder, file] = &arguments[..] else {
        return Err("run examples/onnxruntime/compare.py, which starts this program".into());
    };
    let minilm = minilm::load(&Archive::open(folder.join("minilm/model.safetensors"))?)?;
    let resnet = resnet::load(&Archive::open(folder.join("resnet/model.safetensors"))?)?;
    for line in std::io::stdin().lines() {
        match line?.split_once(' ') {
            Some(("minilm", runs)) => answer(file, runs.parse()?, |ids| minilm.embed(ids))?,
            Some(("resnet", runs)) => answer(file, runs.parse()?, |image| resnet.logits(image))?,
            _ => return Err("unknown request".into()),
        }
    }
    Ok(())
}
