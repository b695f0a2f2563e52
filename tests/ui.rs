//! Compiles each mistake under `ui-tests/`, and checks the error that a user would read.
//!
//! On the compiler that the snapshots came from, the output has to match them. On any compiler, it
//! has to be short, point at the line marked `//~`, and contain the phrases that follow the mark.
//! Files in a subfolder need the feature that the folder is named after.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

const SNAPSHOTS_MATCH_COMPILER: bool = rustversion::cfg!(stable(1.100));
/// Set in the child process that records another compiler's errors, to the folder to record in.
const RECORD_IN: &str = "RANKWISE_UI_RECORD_IN";
const MOST_LINES: usize = 20;
/// The compiler reports these twice, or lists a trait's impls, and nothing in the library stops it.
const LONGER: [&str; 8] = [
    "arrays_take_no_axis.rs",
    "core_zip_thirteen.rs",
    "movement_concat_element_types.rs",
    "movement_concat_one_tensor.rs",
    "movement_split_no_axis.rs",
    "safety_choice_is_sealed.rs",
    "safety_traits_are_sealed.rs",
    "safety_view_crosses_threads.rs",
];
const MOST_LINES_IF_LONGER: usize = 32;
const INTERNALS: [&str; 4] = ["typenum", "UInt<", "UTerm", "TableEntry"];
const LISTS_OF_IMPLS: [&str; 2] = ["other types implement", " others\n"];
/// The compiler lists the `From` impls of another crate's type, and only that crate could stop it.
const FOREIGN_LIST_IN: [&str; 2] = ["interop_nalgebra_back.rs", "interop_ndarray_rank.rs"];

/// The feature folders, and whether each feature is on.
const FEATURE_FOLDERS: &[(&str, bool)] = &[
    ("fft", cfg!(feature = "fft")),
    ("image", cfg!(feature = "image")),
    ("nalgebra", cfg!(feature = "nalgebra")),
    ("ndarray", cfg!(feature = "ndarray")),
    ("nn", cfg!(feature = "nn")),
    ("npy", cfg!(feature = "npy")),
];

/// The mistakes under `root`, narrowed by a `trybuild=NAME` argument as trybuild narrows them.
fn mistakes(root: &Path) -> Vec<PathBuf> {
    let filter: String = env::args()
        .find_map(|arg| Some(arg.strip_prefix("trybuild=")?.to_owned()))
        .unwrap_or_default();
    let enabled = FEATURE_FOLDERS
        .iter()
        .filter(|(_, on)| *on)
        .map(|(folder, _)| root.join(folder));
    let entries = enabled
        .chain([root.to_owned()])
        .flat_map(|folder| fs::read_dir(folder).unwrap());
    let mut files: Vec<PathBuf> = entries.map(|entry| entry.unwrap().path()).collect();
    files.retain(|file| {
        file.extension().is_some_and(|end| end == "rs") && file.to_string_lossy().contains(&filter)
    });
    files.sort();
    files
}

fn compile(root: &Path) {
    let cases = trybuild::TestCases::new();
    // A passing case makes trybuild build, and not only check, so that `const` assertions fire.
    cases.pass(root.join("accepted/builds.rs"));
    for file in mistakes(root) {
        cases.compile_fail(file);
    }
}

fn copy_folder(from: &Path, to: &Path) {
    fs::create_dir_all(to).unwrap();
    for entry in fs::read_dir(from).unwrap().map(Result::unwrap) {
        if entry.path().is_dir() {
            copy_folder(&entry.path(), &to.join(entry.file_name()));
        } else {
            fs::copy(entry.path(), to.join(entry.file_name())).unwrap();
        }
    }
}

/// Writes this compiler's errors beside a copy of the mistakes, and returns that folder.
fn record() -> PathBuf {
    let copy = Path::new(env!("CARGO_TARGET_TMPDIR")).join("ui-tests");
    if copy.exists() {
        fs::remove_dir_all(&copy).unwrap();
    }
    copy_folder(Path::new("ui-tests"), &copy);
    let mut child = Command::new(env::current_exe().unwrap());
    let output = child
        .args(env::args().skip(1))
        .env(RECORD_IN, &copy)
        .env("TRYBUILD", "overwrite")
        .output()
        .unwrap();
    assert!(
        output.status.success(),
        "{}",
        String::from_utf8_lossy(&output.stderr)
    );
    copy
}

/// What is wrong with the error recorded for `file`.
fn faults(file: &Path) -> Vec<String> {
    let source = fs::read_to_string(file).unwrap();
    let error = fs::read_to_string(file.with_extension("stderr")).unwrap();
    let marked = source
        .lines()
        .zip(1..)
        .find_map(|(text, number)| Some((number, text.split_once("//~ ")?.1)));
    let (line, phrases): (usize, &str) =
        marked.unwrap_or_else(|| panic!("{} has no `//~` mark", file.display()));
    // The error quotes the marked line, which would otherwise supply every phrase itself.
    let message: String = error
        .lines()
        .filter(|text| !text.contains("//~ "))
        .collect();
    // Whether the compiler shortens a path depends on what else is in scope.
    let message = message.replace("rankwise::", "");
    let location = format!("{}:{line}:", file.file_name().unwrap().to_string_lossy());

    let mut faults: Vec<String> = Vec::new();
    faults.extend(
        phrases
            .split(" | ")
            .filter(|phrase| !message.contains(phrase))
            .map(|phrase| format!("lacks `{phrase}`")),
    );
    if !error.contains(&location) {
        faults.push(format!("does not point at line {line}"));
    }
    // Another compiler may word its notes at greater length.
    if SNAPSHOTS_MATCH_COMPILER {
        let may_list = FOREIGN_LIST_IN.iter().any(|name| file.ends_with(name));
        faults.extend(
            INTERNALS
                .iter()
                .chain(LISTS_OF_IMPLS.iter().filter(|_| !may_list))
                .filter(|word| error.contains(*word))
                .map(|word| format!("shows `{word}`")),
        );
        let is_longer = LONGER.iter().any(|name| file.ends_with(name));
        if error.lines().count()
            > if is_longer {
                MOST_LINES_IF_LONGER
            } else {
                MOST_LINES
            }
        {
            faults.push(format!("has {} lines", error.lines().count()));
        }
    }
    faults
        .iter()
        .map(|fault| format!("{} {fault}", file.display()))
        .collect()
}

/// To run some only: `cargo test --test ui -- errors trybuild=NAME trybuild=accepted`.
#[test]
fn errors_are_short_and_name_the_mistake() {
    if let Some(copy) = env::var_os(RECORD_IN) {
        return compile(Path::new(&copy));
    }
    let root = if SNAPSHOTS_MATCH_COMPILER {
        compile(Path::new("ui-tests"));
        PathBuf::from("ui-tests")
    } else {
        record()
    };
    let faults: Vec<String> = mistakes(&root)
        .iter()
        .flat_map(|file| faults(file))
        .collect();
    assert!(
        faults.is_empty(),
        "poor compile errors:\n{}",
        faults.join("\n")
    );
}
