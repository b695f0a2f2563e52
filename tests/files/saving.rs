//! What a save does to the file that it is given, for each format.

use std::fs::{self, File, Permissions};
use std::io::{self, Read};
use std::os::fd::AsRawFd;
use std::os::unix::fs::{MetadataExt, PermissionsExt, chown, symlink};
use std::path::Path;
use std::{env, thread};

use rankwise::prelude::*;
use rankwise::{ErrorKind, FileError, npy, npz, safetensors};

use crate::common::*;

type Save = fn(&Path, &DynTensor<u32>) -> Result<(), FileError>;
type Load = fn(Vec<u8>) -> Result<DynTensor<u32>, FileError>;

const UNZIP: Load = |bytes| npz::Archive::new(io::Cursor::new(bytes))?.load("a");
const FORMATS: [(Save, Load); 4] = [
    (
        |path, a| npy::save(path, a),
        |bytes| npy::from_bytes(&bytes),
    ),
    (|path, a| npz::save(path, &[("a", a)]), UNZIP),
    (|path, a| npz::save_compressed(path, &[("a", a)]), UNZIP),
    (
        |path, a| safetensors::save(path, &[("a", a)], &[]),
        |bytes| safetensors::Archive::from_bytes(&bytes)?.load("a"),
    ),
];

fn count_entries(directory: &Path) -> usize {
    fs::read_dir(directory).unwrap().count()
}

#[test]
fn a_reader_of_the_old_file_keeps_the_old_contents() {
    let directory = scratch("atomic");
    // The longest name that the file system accepts.
    let path = directory.join("a".repeat(255));
    for (save, load) in FORMATS {
        for (old_len, new_len) in [(10, 5000), (5000, 5000), (5000, 3)] {
            let (old, new) = (counting(&[old_len]), counting(&[new_len]) + 1);
            save(&path, &old).unwrap();
            let (mut reader, mut bytes) = (File::open(&path).unwrap(), Vec::new());
            save(&path, &new).unwrap();
            reader.read_to_end(&mut bytes).unwrap();
            assert_eq!(load(bytes).unwrap(), old);
            assert_eq!(load(fs::read(&path).unwrap()).unwrap(), new);
            assert_eq!(count_entries(&directory), 1);
        }
    }
}

#[test]
fn the_mode_and_the_owner_are_kept() {
    let directory = scratch("mode");
    let (path, reference) = (directory.join("a"), directory.join("reference"));
    let get_attributes = |path: &Path| {
        let metadata = path.metadata().unwrap();
        (metadata.mode(), metadata.uid(), metadata.gid())
    };
    File::create(&reference).unwrap();
    for (save, _) in FORMATS {
        save(&path, &counting(&[3])).unwrap();
        assert_eq!(get_attributes(&path), get_attributes(&reference));
        // This succeeds only for root.
        let _ = chown(&path, Some(1234), Some(5678));
        for mode in [0o600, 0o666, 0o750] {
            fs::set_permissions(&path, Permissions::from_mode(mode)).unwrap();
            let expected = get_attributes(&path);
            save(&path, &counting(&[3])).unwrap();
            assert_eq!(get_attributes(&path), expected);
        }
        fs::remove_file(&path).unwrap();
    }
}

#[test]
fn symbolic_links_are_kept_and_their_target_is_replaced() {
    let directory = scratch("links");
    fs::create_dir(directory.join("data")).unwrap();
    let [first, second, target] =
        ["first", "data/second", "data/a"].map(|name| directory.join(name));
    symlink("data/second", &first).unwrap();
    symlink("a", &second).unwrap();
    for (save, load) in FORMATS {
        // The first save creates the target, and the second replaces it.
        for len in [7, 4] {
            save(&first, &counting(&[len])).unwrap();
            assert!(first.is_symlink() && second.is_symlink());
            assert_eq!(load(fs::read(&target).unwrap()).unwrap(), counting(&[len]));
        }
        fs::remove_file(&target).unwrap();
    }
    symlink("second", &target).unwrap();
    assert_refused(npy::save(&first, counting(&[1])), ErrorKind::Io, &["first"]);
}

/// Makes file permissions apply to the calling thread even if the process runs as root.
#[expect(unsafe_code, reason = "std has no `setfsuid`")]
fn drop_file_privileges() {
    unsafe extern "C" {
        safe fn setfsuid(uid: u32) -> i32;
    }
    setfsuid(65534);
}

#[test]
fn a_read_only_directory_or_file_is_an_error_and_is_unchanged() {
    // The target directory may be inaccessible to other users.
    let directory = env::temp_dir().join(format!("rankwise-read-only-{}", std::process::id()));
    let path = directory.join("a");
    fs::create_dir(&directory).unwrap();
    fs::write(&path, "old").unwrap();
    let writers = [
        "npy::write",
        "npz::write",
        "npz::write_compressed",
        "safetensors::write",
    ];
    for (directory_mode, file_mode) in [(0o555, 0o666), (0o777, 0o444)] {
        fs::set_permissions(&directory, Permissions::from_mode(directory_mode)).unwrap();
        fs::set_permissions(&path, Permissions::from_mode(file_mode)).unwrap();
        let save_each_format = || {
            drop_file_privileges();
            for ((save, _), writer) in FORMATS.into_iter().zip(writers) {
                let phrase = if file_mode == 0o666 { writer } else { "denied" };
                assert_refused(save(&path, &counting(&[3])), ErrorKind::Io, &[phrase]);
            }
        };
        thread::scope(|scope| scope.spawn(save_each_format).join()).unwrap();
        assert_eq!(fs::read(&path).unwrap(), b"old");
        assert_eq!(count_entries(&directory), 1);
    }
    fs::remove_dir_all(&directory).unwrap();
}

#[test]
fn a_descriptor_gets_the_data() {
    let (path, a) = (scratch("descriptor").join("a"), counting(&[300, 100]));
    let path_of = |descriptor: i32| format!("/dev/fd/{descriptor}");
    for (save, load) in FORMATS {
        fs::write(&path, vec![7; 200_000]).unwrap();
        let (mut file, mut bytes) = (File::open(&path).unwrap(), Vec::new());
        save(path_of(file.as_raw_fd()).as_ref(), &a).unwrap();
        file.read_to_end(&mut bytes).unwrap();
        assert_eq!(load(bytes).unwrap(), a);

        let (reader, writer) = io::pipe().unwrap();
        let read_all = || {
            io::BufReader::new(reader)
                .bytes()
                .collect::<io::Result<_>>()
        };
        let reading = thread::spawn(read_all);
        save(path_of(writer.as_raw_fd()).as_ref(), &a).unwrap();
        drop(writer);
        assert_eq!(load(reading.join().unwrap().unwrap()).unwrap(), a);
    }
}

/// A limit on file sizes simulates a full disk.
#[test]
#[cfg(target_arch = "x86_64")] // An emulated program cannot start itself.
fn a_failed_write_leaves_the_old_file_and_no_other() {
    if !crate::subprocess::enter_with_limit("a_failed_write_leaves_the_old_file", "-f 8") {
        return;
    }
    let directory = scratch("size-limit");
    let (existing, absent) = (directory.join("existing"), directory.join("absent"));
    fs::write(&existing, "old").unwrap();
    for (save, _) in FORMATS {
        for path in [&existing, &absent] {
            assert_refused(save(path, &counting(&[20_000])), ErrorKind::Io, &[]);
        }
        assert_eq!(fs::read(&existing).unwrap(), b"old");
        assert_eq!(count_entries(&directory), 1);
    }
}
