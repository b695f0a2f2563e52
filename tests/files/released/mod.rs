//! What version 0.1.0 saved loads whole, for ever.

mod contents;

use std::fs;
use std::path::{Path, PathBuf};

use rankwise::{AnyTensor, DType, npy, npz, safetensors};

fn saved(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR"))
        .join("tests/files/released")
        .join(name)
}

#[test]
fn npy_files() {
    for (name, expected) in contents::named(DType::BF16) {
        let loaded: AnyTensor = npy::load(saved(&format!("{name}.npy"))).unwrap();
        assert_eq!((loaded.info(), &loaded), (expected.info(), &expected));
    }
}

#[test]
fn npz_archives() {
    let arrays = contents::named(DType::BF16);
    for file in ["stored.npz", "compressed.npz"] {
        let mut archive = npz::Archive::open(saved(file)).unwrap();
        assert!(archive.names().eq(arrays.iter().map(|(name, _)| name)));
        for (name, expected) in &arrays {
            let loaded: AnyTensor = archive.load(name).unwrap();
            assert_eq!((loaded.info(), &loaded), (expected.info(), expected));
        }
    }
}

#[test]
fn safetensors_archive() {
    let weights = contents::named(DType::ComplexF64);
    let archive = safetensors::Archive::open(saved("all.safetensors")).unwrap();
    assert_eq!(archive.names().len(), weights.len());
    assert!(archive.metadata().eq(contents::METADATA));
    for (name, expected) in weights {
        assert_eq!(archive.load::<AnyTensor>(&name).unwrap(), expected);
    }
}

#[test]
fn serialized_records() {
    let read = |name| fs::read(saved(name)).unwrap();
    let from_json: contents::Record = serde_json::from_slice(&read("record.json")).unwrap();
    assert_eq!(from_json, contents::record());
    let from_postcard: contents::Record = postcard::from_bytes(&read("record.postcard")).unwrap();
    assert_eq!(from_postcard, contents::record());
}
