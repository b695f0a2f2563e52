use std::fs;

use rankwise::ErrorKind::*;
use rankwise::prelude::*;
use rankwise::{AnyTensor, FileError, npy};

use crate::common::*;

fn any(bytes: &[u8]) -> Result<AnyTensor, FileError> {
    npy::from_bytes(bytes)
}

#[test]
fn a_mismatch_names_the_path_and_both_sides() {
    let path = fixture("f4.npy");
    let shape = npy::load::<Tensor2<f32, 3, 2>>(&path);
    assert_refused(
        shape,
        ShapeMismatch,
        &["f4.npy: expected shape [3, 2], found [2, 3]"],
    );
    let rank = npy::load::<Tensor<f32, shape![Dyn]>>(&path);
    assert_refused(rank, ShapeMismatch, &["expected shape [Dyn], found [2, 3]"]);
    let dtype = npy::load::<DynTensor<f64>>(&path);
    assert_refused(
        dtype,
        TypeMismatch,
        &["f4.npy: expected element type f64, found f32"],
    );

    let absent = fixture("absent.npy");
    let error = npy::load::<AnyTensor>(&absent).unwrap_err();
    assert_eq!((error.kind(), error.path()), (Io, Some(&*absent)));
    assert_eq!(
        error.io_error().unwrap().kind(),
        std::io::ErrorKind::NotFound
    );
}

#[test]
fn other_types_and_other_formats_are_named() {
    for (name, kind, phrase) in [
        ("object.npy", Unsupported, "'|O' (pickled Python objects)"),
        (
            "structured.npy",
            Unsupported,
            "structured type `[('x', '<f4')",
        ),
        ("strings.npy", Unsupported, "'<U2' (strings)"),
        ("stored.npz", InvalidData, "open it as .npz"),
    ] {
        assert_refused(npy::load::<AnyTensor>(fixture(name)), kind, &[name, phrase]);
    }
}

#[test]
fn a_damaged_preamble_is_named() {
    let whole = fs::read(fixture("version_2.npy")).unwrap();
    for (at, byte, kind, phrase) in [
        (0, 0, InvalidData, r"magic `\x93NUMPY`, found `\x00NUMPY`"),
        (6, 4, Unsupported, "found 4.0"),
        (
            11,
            1,
            Unsupported,
            "header too long: expected at most 1048576 bytes",
        ),
        (10, 1, InvalidData, "truncated header"),
    ] {
        let mut bytes = whole.clone();
        bytes[at] = byte;
        assert_refused(any(&bytes), kind, &[phrase]);
    }
    let as_text = [&whole[..127], b"\r", &whole[127..]].concat();
    assert_refused(any(&as_text), InvalidData, &["line endings"]);
}

#[test]
fn a_file_cut_anywhere_is_refused() {
    let whole = fs::read(fixture("f4_big_fortran.npy")).unwrap();
    assert_refused(any(&[]), InvalidData, &["empty"]);
    for len in 1..whole.len() {
        let phrase = match len.checked_sub(128) {
            Some(found) => {
                format!("truncated data: expected 96 bytes for f32 [2, 3, 4], found {found}")
            }
            None => "truncated header".to_owned(),
        };
        assert_refused(any(&whole[..len]), InvalidData, &[&phrase]);
        assert_refused(
            npy::read::<DynTensor<f32>>(&whole[..len]),
            InvalidData,
            &[&phrase],
        );
    }
}

#[test]
fn a_malformed_header_is_quoted() {
    let with_shape = |shape: &str| npy_header("<f4", "False", shape);
    for (header, kind, phrase) in [
        (
            String::new(),
            InvalidData,
            "expected a dictionary, found its end",
        ),
        (
            "{'descr' '<f4'}".into(),
            InvalidData,
            "expected `:`, found `'<f4'}`",
        ),
        (
            "{'descr: 1}".into(),
            InvalidData,
            "expected a quoted string",
        ),
        (
            "{'descr': '<f4', 'shape': ()}".into(),
            InvalidData,
            "'fortran_order' is missing",
        ),
        (
            with_shape("(), 'shape': ()"),
            InvalidData,
            "an extra 'shape'",
        ),
        (
            with_shape("(), 'unit': 'm'"),
            InvalidData,
            "an extra 'unit'",
        ),
        (with_shape("()") + "é", InvalidData, "found the byte 195"),
        (npy_header("<f4", "0", "()"), InvalidData, "True or False"),
        (
            npy_header("<f16", "False", "()"),
            Unsupported,
            "long doubles",
        ),
        (
            with_shape("(-1,)"),
            InvalidData,
            "expected an extent, found `-1",
        ),
        (with_shape("(1 2)"), InvalidData, "expected `,` or `)`"),
        (
            with_shape("(99999999999999999999,)"),
            Overflow,
            "99999999999999999999",
        ),
        (
            with_shape("(0, 2147483648, 2147483648)"),
            Overflow,
            "too large",
        ),
        (
            with_shape(&format!("({})", "1,".repeat(33))),
            RankTooHigh,
            "rank 33 is above the limit of 32",
        ),
    ] {
        assert_refused(any(&npy_file(&header, &[0; 4])), kind, &[phrase]);
    }
    let highest = npy_file(&with_shape(&format!("({})", "1,".repeat(32))), &[0; 4]);
    assert_eq!(any(&highest).unwrap().dims(), [1; 32]);
}

#[test]
fn a_bool_above_1_loads_as_true_but_has_no_view() {
    for (shape, len, at) in [("(2, 3)", 6, 4), ("(2000, 1000)", 2_000_000, 1_500_007)] {
        let mut data = vec![1; len];
        data[at] = 2;
        let file = npy_file(&npy_header("|b1", "True", shape), &data);
        let phrase = format!("invalid bool: expected 0 or 1, found 2 at element {at}");
        assert_eq!(any(&file).unwrap().as_bytes(), vec![1; len]);
        let reordered: DynTensor<bool> = npy::from_bytes(&file).unwrap();
        assert_eq!(
            rankwise::AnyTensor::from(reordered).as_bytes(),
            vec![1; len]
        );
        assert_eq!(
            npy::view::<bool, DynRank>(&file).unwrap_err().to_string(),
            phrase
        );
    }
}

#[test]
fn a_claim_of_more_data_than_there_is_allocates_little() {
    let path = scratch("claim").join("a.npy");
    for fortran_order in ["False", "True"] {
        let file = npy_file(
            &npy_header("<f4", fortran_order, "(20000, 20000)"),
            &[0; 100],
        );
        fs::write(&path, &file).unwrap();
        let phrases = ["expected 1600000000 bytes", "found 100"];
        let ((), peak) = with_peak(|| {
            assert_refused(npy::load::<DynTensor<f32>>(&path), InvalidData, &phrases);
            assert_refused(
                npy::read::<DynTensor<f32>>(&file[..]),
                InvalidData,
                &phrases,
            );
            assert_refused(npy::info(&path), InvalidData, &phrases);
            assert_refused(any(&file), InvalidData, &phrases);
        });
        assert!(peak < SLACK, "{peak}");
    }
}
