use std::ffi::OsString;
use std::{env, fs, process};

use rankwise::npy;
use rankwise::prelude::*;

/// The output, or the error. A word that starts with `@` is a fixture.
fn npytool(words: &[&str]) -> Result<String, String> {
    let fixtures = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/files/fixtures/");
    let expand = |word: &&str| match word.strip_prefix('@') {
        Some(name) => format!("{fixtures}{name}").into(),
        None => word.into(),
    };
    let (arguments, mut out): (Vec<OsString>, _) = (words.iter().map(expand).collect(), Vec::new());
    crate::run(&arguments, &mut out).map_err(|error| error.to_string().replace(fixtures, ""))?;
    Ok(String::from_utf8(out).unwrap().replace(fixtures, ""))
}

#[test]
fn it_summarises() {
    let line = "f32 [2, 3], 24 bytes, min 0, max 5, mean 2.5000\n";
    assert_eq!(npytool(&["@f4.npy"]).unwrap(), format!("f4.npy: {line}"));
    let listing = npytool(&["info", "@compressed.npz"]).unwrap();
    assert!(listing.starts_with(&format!("compressed.npz: 3 tensors\n  weights: {line}")));
    let weights = npytool(&["@all.safetensors"]).unwrap();
    assert!(weights.contains("f8e5m2 [2, 3], 6 bytes, min 0, max 5, mean 2.5000"));
    assert!(npytool(&["split", "--help"]).unwrap().contains("Usage"));
}

#[test]
fn it_permutes_splits_and_joins() {
    let folder = env::temp_dir().join(format!("npytool-{}", process::id()));
    fs::create_dir_all(&folder).unwrap();
    let [a, first, second] =
        ["a.npy", "a.0.npy", "a.1.npy"].map(|name| folder.join(name).display().to_string());
    npytool(&["permute", "1,0", "@i2.npy", &a]).unwrap();
    npytool(&["split", "0", "1,2", &a, &a]).unwrap();
    npytool(&["concat", "0", &second, &first, "-o", &a]).unwrap();
    assert_eq!(
        npy::load::<Tensor2<i16, 3, 2>>(&a).unwrap(),
        tensor![[1, 4], [2, 5], [0, 3]]
    );
    fs::remove_dir_all(folder).unwrap();
}

#[test]
fn mistakes_get_one_line() {
    for (words, phrase) in [
        (&[][..], "--help"),
        (&["transpose"], "not a command"),
        (&["concat", "0", "@f4.npy", "@f4.npy"], "wrong arguments"),
        (
            &["concat", "0", "@f4.npy", "@i2.npy", "-o", ""],
            "i16, but part 0 has f32",
        ),
        (&["permute", "1,x", "@f4.npy", ""], "AXES"),
        (&["split", "1", "2", "@f4.npy", ""], "[2, 3]"),
        (&["@object.npy"], "object.npy: unsupported"),
    ] {
        let error = npytool(words).unwrap_err();
        assert!(error.contains(phrase) && !error.contains('\n'), "{error}");
    }
}
