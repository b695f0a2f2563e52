use std::fs;

use rankwise::ErrorKind::*;
use rankwise::prelude::*;
use rankwise::safetensors::{self, Archive};
use rankwise::{AnyTensor, DType};

use crate::common::*;

#[test]
fn every_type_loads() {
    let archive = Archive::open(fixture("all.safetensors")).unwrap();
    let codes = CODES.into_iter().filter(|&(code, _)| code != "c16");
    for (name, dtype) in codes.chain([("bf16", DType::BF16), ("f8_e5m2", DType::F8E5M2)]) {
        assert_counts(&archive.load(name).unwrap(), dtype, &[2, 3]);
    }
    assert!(archive.names().len() == 17 && archive.names().is_sorted());
    assert!(archive.metadata().eq([("format", "np")]));
    assert_eq!(archive.load::<Tensor0<i32>>("scalar").unwrap()[[]], 7);
    assert_eq!(archive.info("empty").unwrap().dims(), [0, 3]);
    let turned: Tensor<u32, shape![2, 3], ColMajor> = archive.load("u4").unwrap();
    assert_eq!(turned.as_slice(), [0, 3, 1, 4, 2, 5]);
}

#[test]
#[cfg(target_endian = "little")]
fn views_are_of_the_callers_bytes() {
    let file = fs::read(fixture("all.safetensors")).unwrap();
    let mut buffer = vec![0; file.len() + 9];
    let aligned = buffer.as_ptr().align_offset(8);
    for (start, viewable) in [(aligned, true), (aligned + 1, false)] {
        let bytes = &mut buffer[start..][..file.len()];
        bytes.copy_from_slice(&file);
        let archive = Archive::from_bytes(bytes).unwrap();
        assert_eq!(
            archive.load::<DynTensor<u32>>("u4").unwrap(),
            counting(&[2, 3])
        );
        let view = archive.view::<u32, shape![Dyn, 3]>("u4");
        if viewable {
            let view = view.unwrap();
            assert_eq!(view.as_slice(), [0, 1, 2, 3, 4, 5]);
            assert!(bytes.as_ptr_range().contains(&view.as_ptr().cast()));
        } else {
            assert_refused(view, InvalidLayout, &["\"u4\"", "aligned to 4"]);
        }
    }
}

#[test]
fn a_mismatch_names_the_path_the_tensor_and_both_sides() {
    let archive = Archive::open(fixture("all.safetensors")).unwrap();
    let phrase = r#"all.safetensors: tensor "f4": expected shape [3, 2], found [2, 3]"#;
    assert_refused(
        archive.view::<f32, shape![3, 2]>("f4"),
        ShapeMismatch,
        &[phrase],
    );
    assert_refused(
        archive.view::<f64, DynRank>("f4"),
        TypeMismatch,
        &["f64, found f32"],
    );
    let phrases = ["all.safetensors", r#"found ["scalar", "#, "and 12 more"];
    assert_refused(archive.info("scaler"), MissingName, &phrases);
}

fn file_of(header: &str, data: &[u8]) -> Vec<u8> {
    [
        &(header.len() as u64).to_le_bytes(),
        header.as_bytes(),
        data,
    ]
    .concat()
}

fn with_header(dtype: &str, len: usize, end: usize, data: &[u8]) -> Vec<u8> {
    let entry = format!(r#"{{"dtype":"{dtype}","shape":[{len}],"data_offsets":[0,{end}]}}"#);
    file_of(&format!(r#"{{"a":{entry}}}"#), data)
}

#[test]
fn one_byte_types() {
    let load = |dtype| {
        Archive::from_bytes(&with_header(dtype, 3, 3, &[0, 0x38, 0xfe]))?.load::<AnyTensor>("a")
    };
    assert_eq!(load("BOOL").unwrap().as_bytes(), [0, 1, 1]);
    assert_eq!(load("F8_E4M3").unwrap().to_string(), "[   0,    1, -448]");
    assert_eq!(load("F8_E5M2").unwrap().to_string(), "[  0, 0.5, NaN]");
    assert_refused(load("F8_E8M0"), Unsupported, &["F8_E8M0"]);

    let mut file = Vec::new();
    safetensors::write(&mut file, &[("a", &load("F8_E4M3").unwrap())], &[]).unwrap();
    let theirs = ::safetensors::SafeTensors::deserialize(&file).unwrap();
    assert_eq!(
        theirs.tensor("a").unwrap().dtype(),
        ::safetensors::Dtype::F8_E4M3
    );
}

#[test]
fn an_ambiguous_or_inconsistent_header_is_refused() {
    let at = |start, end| format!(r#"{{"dtype":"U8","shape":[1],"data_offsets":[{start},{end}]}}"#);
    let (first, second) = (at(0, 1), at(1, 2));
    for (header, phrase) in [
        (
            format!(r#"{{"a":{first},"\u0061":{second}}}"#),
            r#"two tensors are named "a""#,
        ),
        (
            format!(r#"{{"a":{first},"b":{first}}}"#),
            "to start at byte 1, found 0",
        ),
        (
            format!(r#"{{"a":{second}}}"#),
            "to start at byte 0, found 1",
        ),
        (
            format!(r#"{{"a":{first},"b":{}}}"#, at(1, 0)),
            "does not fill",
        ),
        (format!(r#"{{"a":{first},"b":{second}}}x"#), "trailing"),
        (
            r#"{"__metadata__":{"k":"1","k":"2"}}"#.into(),
            r#"two metadata keys are named "k""#,
        ),
        (
            r#"{"__metadata__":null,"__metadata__":{}}"#.into(),
            "duplicate field",
        ),
        (
            r#"{"a":{"dtype":"U8","dtype":"I8"}}"#.into(),
            "duplicate field",
        ),
    ] {
        assert_refused(
            Archive::from_bytes(&file_of(&header, &[0, 0])),
            InvalidData,
            &[phrase],
        );
    }
}

#[test]
fn a_long_header_takes_a_few_times_its_size() {
    let list = |count, item: fn(usize) -> String| Vec::from_iter((0..count).map(item)).join(",");
    let zeros = list(200_000, |_| "0".into());
    let tensors = list(8200, |k| {
        format!(r#""{k}":{{"dtype":"U8","shape":[0],"data_offsets":[0,0]}}"#)
    });
    let keys = list(safetensors::MAX_HEADER_ENTRIES + 1, |k| {
        format!(r#""{k}":"""#)
    });
    for (header, refusal) in [
        (
            format!(r#"{{"a":{{"shape":[{zeros}]}}}}"#),
            Some("limit of 32"),
        ),
        (
            format!(r#"{{"__metadata__":{{{keys}}}}}"#),
            Some("at most 1000000"),
        ),
        (
            format!(r#"{{"a":{{"dtype":"U8","shape":[0],"data_offsets":[0,0],"x":[{zeros}]}}}}"#),
            None,
        ),
        (format!("{{{tensors}}}"), None),
    ] {
        let file = file_of(&header, &[]);
        let (result, peak) = with_peak(|| Archive::from_bytes(&file));
        match refusal {
            Some(phrase) => assert_refused(result, InvalidData, &[phrase]),
            None => drop(result.unwrap()),
        }
        assert!(peak < 6 * file.len(), "{peak} for {}", file.len());
    }
}

#[test]
fn metadata_is_written_sorted_and_once() {
    let mut file = Vec::new();
    safetensors::write(
        &mut file,
        &[],
        &[("c", "1"), ("a", "2"), ("d", "3"), ("b", "4")],
    )
    .unwrap();
    assert_eq!(
        file[8..].trim_ascii_end(),
        br#"{"__metadata__":{"a":"2","b":"4","c":"1","d":"3"}}"#
    );
    let twice = safetensors::write(Vec::new(), &[], &[("k", "1"), ("k", "2")]);
    assert_refused(twice, InvalidArgument, &["two metadata keys"]);
}

#[test]
fn damage_is_refused_without_allocating_what_is_claimed() {
    let path = scratch("safetensors-damage").join("a.safetensors");
    for (file, phrase) in [
        (b"short".to_vec(), "ends after 5 bytes"),
        (
            b"version https://git-lfs".to_vec(),
            "found the bytes `version `",
        ),
        (
            90_000_000u64.to_le_bytes().to_vec(),
            "expected 90000000 bytes, found 0",
        ),
        (
            with_header("U8", 500_000_000, 500_000_000, &[0]),
            "expected 500000000 bytes, found 1",
        ),
        (with_header("U8", 1, 1, &[0, 0]), "too much data"),
        (with_header("U8", 2, 1, &[0]), "malformed header"),
        (with_header("\\n", 1, 1, &[0]), "malformed header"),
    ] {
        fs::write(&path, file).unwrap();
        let (result, peak) = with_peak(|| Archive::open(&path)?.load::<AnyTensor>("a"));
        assert_refused(result, InvalidData, &["a.safetensors", phrase]);
        assert!(peak < SLACK, "{peak}");
    }
}

#[test]
fn the_official_crate_reads_what_is_saved() {
    let path = scratch("safetensors-save").join("a.safetensors");
    let (odd, matrix) = (tensor![1u8, 2, 3], tensor![[1i64, 2], [3, 4]]);
    safetensors::save(
        &path,
        &[("odd", &odd), ("turned", &matrix.transpose())],
        &[("k", "v")],
    )
    .unwrap();

    let unsupported = AnyTensor::from(odd).cast(DType::ComplexF64).unwrap();
    assert_refused(
        safetensors::save(&path, &[("z", &unsupported)], &[]),
        Unsupported,
        &["\"z\""],
    );
    let twice = safetensors::save(&path, &[("a", &odd), ("a", &odd)], &[]);
    assert_refused(twice, InvalidArgument, &["two tensors"]);
    let reserved = safetensors::save(&path, &[("__metadata__", &odd)], &[]);
    assert_refused(reserved, InvalidArgument, &["reserves"]);

    let file = fs::read(&path).unwrap();
    let theirs = ::safetensors::SafeTensors::deserialize(&file).unwrap();
    let turned = theirs.tensor("turned").unwrap();
    assert_eq!(
        (turned.dtype(), turned.shape()),
        (::safetensors::Dtype::I64, &[2, 2][..])
    );
    assert_eq!(
        turned.data(),
        [1i64, 3, 2, 4].map(i64::to_le_bytes).concat()
    );
    assert_eq!(
        (turned.data().as_ptr().addr() - file.as_ptr().addr()) % 8,
        0
    );
    assert_eq!(theirs.tensor("odd").unwrap().data(), [1, 2, 3]);
    assert!(Archive::open(&path).unwrap().metadata().eq([("k", "v")]));
}

#[test]
fn a_scope_shows_only_its_own_names() {
    let (one, two) = (tensor![1u8], tensor![2u8]);
    let names = ["a", "a-b", "a.1.w", "a.10.w", "a/é", "b.w"];
    let tensors = names.map(|name| {
        (
            name,
            if name == "a.1.w" {
                &one as _
            } else {
                &two as _
            },
        )
    });
    let mut bytes = Vec::new();
    safetensors::write(&mut bytes, &tensors, &[]).unwrap();
    let archive = Archive::from_bytes(&bytes).unwrap();

    assert!(archive.scope("").names().eq(names));
    assert!(archive.scope("a").names().eq(["1.w", "10.w"]));
    assert!(archive.scope("a/").names().eq(["é"]));
    assert_eq!(archive.scope("c").names().len(), 0);
    let outer = archive.scope("a.");
    let inner = outer.scope("1");
    assert_eq!(inner.load::<Tensor1<u8, 1>>("w").unwrap(), one);

    let missing = inner.info("b").unwrap_err();
    assert!(missing.kind() == MissingName && missing.to_string().contains(r#"named "a.1.b""#));
    let wrong = inner.view::<u8, shape![2]>("w").unwrap_err();
    assert!(wrong.to_string().starts_with(r#"tensor "a.1.w": "#));
}
