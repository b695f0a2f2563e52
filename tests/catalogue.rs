//! Keeps `docs/errors.md` true: it is built from the mistakes under `ui-tests/` and their snapshots.
//! `TRYBUILD=overwrite cargo test --test catalogue` rewrites it.

use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::{env, fs};

const PAGE: &str = "docs/errors.md";
const INTRODUCTION: &str = "\
# Compile errors

Each entry is a program under `ui-tests/` that must not compile: the line at fault, the first line of the error,
and the fix. Errors numbered E0080 come from `cargo build`, and not from `cargo check`; their last note points at
your line. [Shapes and generic code](shapes.md#when-a-shape-is-checked) says why. Where the compiler reports one
mistake twice, as it does for a bad argument to `concat`, `split` or `take`, one of the two has the remedy.
The compiler may print `rankwise::` before a name such as `Const`, which this page leaves out.
";

/// The heading for each way that a mistake's path can start.
const SECTIONS: &[(&str, &str)] = &[
    ("core_", "Shapes, views and assignment"),
    ("names_", "Named axes"),
    ("generic_", "Generic code"),
    ("movement_", "Joining, splitting and rearranging"),
    ("reduce_", "Reductions"),
    ("arrays_", "Sorting, masks, indices and windows"),
    ("fft", "Fourier transforms"),
    ("linalg_", "Products and linear algebra"),
    ("notation_", "Index notation"),
    ("nn", "Networks"),
    ("npy", "Embedded files"),
    ("ndarray", "ndarray"),
    ("nalgebra", "nalgebra"),
    ("image", "Images"),
    ("workspace_", "Workspaces"),
    ("safety_", "Borrowing and threads"),
];

fn mistakes(folder: &Path) -> Vec<PathBuf> {
    let mut files: Vec<PathBuf> = vec![];
    for path in fs::read_dir(folder)
        .unwrap()
        .map(|entry| entry.unwrap().path())
    {
        if path.is_dir() {
            files.extend(mistakes(&path));
        } else if path.extension().is_some_and(|end| end == "stderr") {
            files.push(path.with_extension("rs"));
        }
    }
    files.sort();
    files
}

fn entry(file: &Path) -> String {
    let source = fs::read_to_string(file).unwrap();
    let header: Vec<&str> = source
        .lines()
        .map_while(|line| line.strip_prefix("//! "))
        .collect();
    let header = header.join(" ");
    let (mistake, fix) = header
        .split_once(" Fix: ")
        .unwrap_or_else(|| panic!("{} names no fix", file.display()));
    let line = source
        .lines()
        .find_map(|line| Some(line.split_once("//~ ")?.0.trim()))
        .unwrap();
    let snapshot = fs::read_to_string(file.with_extension("stderr")).unwrap();
    let error = snapshot
        .lines()
        .find(|line| line.starts_with("error"))
        .unwrap()
        .replace("rankwise::", "");
    format!("\n**{mistake}** Fix: {fix}\n\n```text\n{line}\n{error}\n```\n")
}

#[test]
fn the_catalogue_lists_every_mistake_as_it_is_reported() {
    let mut left = mistakes(Path::new("ui-tests"));
    let mut page = INTRODUCTION.to_owned();
    for (start, heading) in SECTIONS {
        write!(page, "\n## {heading}\n").unwrap();
        let in_section = |file: &mut PathBuf| {
            file.strip_prefix("ui-tests")
                .unwrap()
                .to_string_lossy()
                .starts_with(start)
        };
        page.extend(left.extract_if(.., in_section).map(|file| entry(&file)));
    }
    assert!(
        left.is_empty(),
        "no section of the catalogue takes {left:?}"
    );

    if env::var_os("TRYBUILD").is_some_and(|mode| mode == "overwrite") {
        fs::write(PAGE, &page).unwrap();
    }
    let published = fs::read_to_string(PAGE).unwrap().replace("\r\n", "\n");
    assert!(
        published == page,
        "{PAGE} is out of date; rerun this test with TRYBUILD=overwrite"
    );
}
