//! The program that wrote the files in this folder, built against version 0.1.0 (commit 2ef4aa5).
//! They stand for users' stored data, so they are never written again.

mod contents;

use std::fs;

use rankwise::{AnyTensor, DType, Save, npy, npz, safetensors};

fn borrowed(tensors: &[(String, AnyTensor)]) -> Vec<(&str, &dyn Save)> {
    tensors
        .iter()
        .map(|(name, tensor)| (&**name, tensor as &dyn Save))
        .collect()
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let arrays = contents::named(DType::BF16);
    for (name, tensor) in &arrays {
        npy::save(format!("{name}.npy"), tensor)?;
    }
    npz::save("stored.npz", &borrowed(&arrays))?;
    npz::save_compressed("compressed.npz", &borrowed(&arrays))?;

    let weights = contents::named(DType::ComplexF64);
    safetensors::save("all.safetensors", &borrowed(&weights), &contents::METADATA)?;

    fs::write("record.json", serde_json::to_vec(&contents::record())?)?;
    fs::write(
        "record.postcard",
        postcard::to_vec(&contents::record())?,
    )?;
    Ok(())
}
