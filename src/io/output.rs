//! Opens the destination of a save. A regular file is replaced atomically, and a pipe, a device or a
//! descriptor is written directly.

use std::fs::{self, File, Metadata};
use std::io::{self, BufWriter, Write};
use std::path::{self, Path, PathBuf};

use super::error::FileError;

/// The writer that a format receives.
pub(super) struct Output<'a> {
    pub(super) writer: BufWriter<&'a File>,
    #[cfg_attr(not(feature = "npz"), expect(dead_code))]
    pub(super) is_seekable: bool,
}

type WriteContents<'a> = &'a dyn Fn(&mut Output<'_>) -> Result<(), FileError>;

/// Calls `write_contents` to fill the file at `path`, unless `validation` of the arguments failed.
///
/// `writer_function` names the format's function for writers, which the error recommends if an existing
/// file cannot be replaced.
pub(super) fn save(
    path: &Path,
    validation: Result<(), FileError>,
    writer_function: &str,
    write_contents: WriteContents<'_>,
) -> Result<(), FileError> {
    let save_validated = || {
        // Opening checks the file's write permission, which a rename would ignore.
        let old = match File::options().write(true).open(path) {
            Ok(file) => {
                let metadata = file.metadata()?;
                if !metadata.is_file() {
                    return write_file(&file, false, write_contents);
                }
                Some(metadata)
            }
            Err(error) if error.kind() == io::ErrorKind::NotFound => None,
            Err(error) => return Err(error.into()),
        };
        match resolve_links(path)? {
            Some(target) => replace_file(&target, old.as_ref(), writer_function, write_contents),
            None => write_file(&File::create(path)?, true, write_contents),
        }
    };
    validation
        .and_then(|()| save_validated())
        .map_err(|error| error.with_path(path))
}

fn write_file(
    file: &File,
    is_seekable: bool,
    write_contents: WriteContents<'_>,
) -> Result<(), FileError> {
    let mut output = Output {
        writer: BufWriter::new(file),
        is_seekable,
    };
    write_contents(&mut output)?;
    Ok(output.writer.flush()?)
}

/// Follows the symbolic links at `path` to an absolute path, which need not exist. Returns `None` if they
/// lead to a descriptor, as `/dev/stdout` does, since a rename would not change the descriptor's file.
///
/// The links have no cycle, or opening `path` would have failed.
fn resolve_links(path: &Path) -> io::Result<Option<PathBuf>> {
    let mut target = path::absolute(path)?;
    loop {
        let directory = get_directory(&target);
        if fs::canonicalize(directory)
            .is_ok_and(|resolved| resolved.starts_with("/proc") || resolved == Path::new("/dev/fd"))
        {
            return Ok(None);
        }
        if !target.is_symlink() {
            return Ok(Some(target));
        }
        target = directory.join(fs::read_link(&target)?);
    }
}

fn get_directory(path: &Path) -> &Path {
    path.parent().unwrap_or(path)
}

/// Writes a temporary file beside `target`, flushes it to the device and renames it to `target`.
/// `old` is the metadata of the existing file, if there is one.
fn replace_file(
    target: &Path,
    old: Option<&Metadata>,
    writer_function: &str,
    write_contents: WriteContents<'_>,
) -> Result<(), FileError> {
    let add_context = |error: io::Error| match old {
        None => error,
        Some(_) => io::Error::new(
            error.kind(),
            std::format!(
                "cannot replace the file atomically: {error}; it is unchanged. \
                 To overwrite it in place, pass a `File` to `{writer_function}`"
            ),
        ),
    };
    let directory = get_directory(target);
    let mut builder = tempfile::Builder::new();
    builder.prefix(".rankwise-").suffix(".tmp");
    let temporary = match old {
        // The temporary file is accessible only to its owner until it has the old file's permissions.
        Some(_) => builder.tempfile_in(directory),
        None => builder.make_in(directory, |path| File::create_new(path)),
    }
    .map_err(add_context)?;
    write_file(temporary.as_file(), true, write_contents)?;
    if let Some(old) = old {
        copy_permissions(old, temporary.as_file()).map_err(add_context)?;
    }
    temporary.as_file().sync_all()?;
    temporary
        .persist(target)
        .map_err(|failure| add_context(failure.error))?;
    Ok(sync_directory(directory)?)
}

/// Copies the mode, and the owner and the group if the process may set them.
#[cfg(unix)]
fn copy_permissions(old: &Metadata, file: &File) -> io::Result<()> {
    use std::os::unix::fs::{MetadataExt, PermissionsExt, fchown};

    let mut mode = old.mode();
    if fchown(file, Some(old.uid()), Some(old.gid())).is_err()
        && fchown(file, None, Some(old.gid())).is_err()
    {
        // The file has a different group, which must not gain access that other users lack.
        mode &= !0o070 | mode << 3;
    }
    file.set_permissions(fs::Permissions::from_mode(mode))
}

#[cfg(not(unix))]
fn copy_permissions(old: &Metadata, file: &File) -> io::Result<()> {
    file.set_permissions(old.permissions())
}

/// Makes a rename in `directory` durable. Windows cannot open a directory as a file, and some network
/// file systems do not support flushing one.
fn sync_directory(directory: &Path) -> io::Result<()> {
    use io::ErrorKind::{InvalidInput, PermissionDenied, Unsupported};

    match File::open(directory).and_then(|directory| directory.sync_all()) {
        Err(error) if matches!(error.kind(), PermissionDenied | InvalidInput | Unsupported) => {
            Ok(())
        }
        result => result,
    }
}
