use std::fs;
use std::io::{Cursor, Write};

use rankwise::ErrorKind::*;
use rankwise::npz::{self, Archive};
use rankwise::prelude::*;
use rankwise::{AnyTensor, DType, FileError, npy};
use zip::CompressionMethod::{self, Deflated, Stored};

use crate::common::*;

#[test]
fn numpy_archives_load() {
    for name in ["stored.npz", "compressed.npz"] {
        let mut archive = Archive::open(fixture(name)).unwrap();
        assert!(archive.names().eq(["weights", "layer/counts", "größe"]));
        assert_counts(&archive.load("weights.npy").unwrap(), DType::F32, &[2, 3]);
        assert_eq!(
            archive.info("layer/counts").unwrap().to_string(),
            "i16 [2, 3, 4]"
        );
        let counts: Tensor3<i16, 2, 3, 4> = archive.load("layer/counts").unwrap();
        assert_eq!(counts, counting(&[2, 3, 4]).cast::<i16>());
        assert_eq!(archive.load::<Tensor0<i32>>("größe").unwrap()[[]], 7);

        let missing = archive.load::<AnyTensor>("weight");
        assert_refused(
            missing,
            MissingName,
            &[name, r#"named "weight"; found ["weights", "#],
        );
        let wrong = archive.load::<Tensor1<f32, 6>>("weights");
        let phrase = r#"tensor "weights": expected shape [6], found [2, 3]"#;
        assert_refused(wrong, ShapeMismatch, &[name, phrase]);
    }
}

#[test]
fn saved_archives_load_in_either_order_and_constant_memory() {
    let folder = scratch("npz");
    let (stored, compressed) = (folder.join("stored.npz"), folder.join("compressed.npz"));
    let large = DynTensor::from_shape_fn([700, 800], |at| (at[0] % 3 + at[1] % 5) as u32).unwrap();
    let flags = AnyTensor::from(tensor![true, false]);
    npz::save(&stored, &[("large", &large.transpose()), ("flags", &flags)]).unwrap();
    npz::save_compressed(
        &compressed,
        &[("large", &large.transpose()), ("flags", &flags)],
    )
    .unwrap();
    assert!(compressed.metadata().unwrap().len() * 10 < stored.metadata().unwrap().len());

    for path in [stored, compressed] {
        let mut archive = Archive::open(path).unwrap();
        let (loaded, peak) = with_peak(|| archive.load::<DynTensor<u32>>("large").unwrap());
        assert!(
            loaded == large.transpose() && peak < 4 * large.len() + SLACK,
            "{peak}"
        );
        assert_eq!(archive.load::<AnyTensor>("flags").unwrap(), flags);
    }
}

#[test]
fn a_save_that_fails_halfway_leaves_the_file_whole() {
    let path = scratch("npz-failed").join("a.npz");
    let good = tensor![1u8];
    let bad = AnyTensor::from(good).cast(DType::BF16).unwrap();
    npz::save(&path, &[("kept", &good)]).unwrap();
    assert_refused(
        npz::save(&path, &[("a", &good), ("b", &bad)]),
        Unsupported,
        &["a.npz", "\"b\""],
    );
    assert_refused(
        npz::save(&path, &[("a", &good), ("a", &good)]),
        InvalidArgument,
        &["\"a\""],
    );
    assert!(Archive::open(&path).unwrap().names().eq(["kept"]));
}

fn zipped(method: CompressionMethod, contents: &[u8]) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    let options = zip::write::SimpleFileOptions::default().compression_method(method);
    zip.start_file("a.npy", options).unwrap();
    zip.write_all(contents).unwrap();
    zip.finish().unwrap().into_inner()
}

/// Rewrites the one entry's size, in its own header and in the directory.
fn declaring(size: u32, mut archive: Vec<u8>) -> Vec<u8> {
    let directory = archive
        .windows(4)
        .rposition(|bytes| bytes == b"PK\x01\x02")
        .unwrap();
    for at in [22, directory + 24] {
        archive[at..at + 4].copy_from_slice(&size.to_le_bytes());
    }
    archive
}

fn entry(archive: &[u8]) -> Result<DynTensor<u8>, FileError> {
    Archive::new(Cursor::new(archive))?.load("a")
}

#[test]
fn false_sizes_are_refused_without_allocating_them() {
    let bomb = [npy::to_bytes(tensor![1u8]).unwrap(), vec![0; 4 << 20]].concat();
    let mut cases = vec![(declaring(129, zipped(Deflated, &bomb)), "declared")];
    for (method, fortran_order) in [(Stored, "True"), (Deflated, "True"), (Deflated, "False")] {
        let claim = npy_file(
            &npy_header("|u1", fortran_order, "(40000, 40000)"),
            &[0; 100],
        );
        cases.push((zipped(method, &claim), "truncated data"));
        cases.push((declaring(2_000_000_000, zipped(method, &claim)), ""));
    }
    for (archive, phrase) in cases {
        let (result, peak) = with_peak(|| entry(&archive));
        assert_refused(result, InvalidData, &[phrase]);
        assert!(peak < SLACK, "{peak}");
    }
}

#[test]
fn damage_is_named() {
    let mut archive = zipped(Stored, &npy::to_bytes(tensor![0xabu8, 0xcd]).unwrap());
    assert_refused(
        entry(&archive[..archive.len() - 30]),
        InvalidData,
        &["truncated"],
    );
    let data = archive
        .windows(2)
        .position(|bytes| bytes == [0xab, 0xcd])
        .unwrap();
    archive[data] = 0;
    assert_refused(entry(&archive), InvalidData, &["\"a\"", "checksum"]);
    assert_refused(
        entry(&zipped(Stored, b"some text")),
        InvalidData,
        &["not a .npy file"],
    );
    assert_refused(
        entry(&fs::read(fixture("f4.npy")).unwrap()),
        InvalidData,
        &["not a .npz file"],
    );
}

/// Fails one call, and counts the calls.
struct Faulty {
    file: Cursor<Vec<u8>>,
    calls: usize,
    failing_call: usize,
}

impl Faulty {
    fn call(&mut self) -> std::io::Result<&mut Cursor<Vec<u8>>> {
        self.calls += 1;
        if self.calls == self.failing_call {
            return Err(std::io::Error::other("the fault"));
        }
        Ok(&mut self.file)
    }
}

impl Write for Faulty {
    fn write(&mut self, bytes: &[u8]) -> std::io::Result<usize> {
        self.call()?.write(bytes)
    }

    fn flush(&mut self) -> std::io::Result<()> {
        self.call()?.flush()
    }
}

impl std::io::Seek for Faulty {
    fn seek(&mut self, to: std::io::SeekFrom) -> std::io::Result<u64> {
        self.call()?.seek(to)
    }
}

#[test]
fn nothing_is_written_after_a_failure() {
    let a = counting(&[50]);
    for write in [
        |to: &mut Faulty, a: &DynTensor<u32>| npz::write(to, &[("a", a), ("b", a)]),
        |to: &mut Faulty, a: &DynTensor<u32>| npz::write_compressed(to, &[("a", a), ("b", a)]),
    ] {
        for failing_call in 1.. {
            let mut faulty = Faulty {
                file: Cursor::default(),
                calls: 0,
                failing_call,
            };
            let result = write(&mut faulty, &a);
            if faulty.calls < failing_call {
                result.unwrap();
                break;
            }
            assert_refused(result, Io, &[]);
            assert_eq!(faulty.calls, failing_call);
        }
    }
    let mut file = Cursor::new(Vec::new());
    let long_name = npz::write(&mut file, &[("a", &a), (&"b".repeat(65532), &a)]);
    assert_refused(long_name, InvalidArgument, &["at most 65531 bytes"]);
    assert!(file.get_ref().is_empty());
}
