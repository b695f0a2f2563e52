//! NumPy's `.npz` archives, stored or compressed. Needs the `npz` feature.
//!
//! ```
//! use rankwise::{npz, prelude::*};
//! use std::io::Cursor;
//!
//! let (weights, labels) = (tensor![[0.5f32, 1.5], [2.5, 3.5]], tensor![7u8, 9]);
//! let mut file = Cursor::new(Vec::new());
//! npz::write_compressed(&mut file, &[("weights", &weights), ("labels", &labels)])?;
//!
//! let mut archive = npz::Archive::new(file)?;
//! assert!(archive.names().eq(["weights", "labels"]));
//! let loaded: Tensor2<f32, 2, 2> = archive.load("weights")?;
//! assert_eq!(loaded, weights);
//! # Ok::<(), rankwise::FileError>(())
//! ```

use std::cell::Cell;
use std::collections::HashMap;
use std::fs::File;
use std::io::{self, BufReader, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::string::String;
use std::vec::Vec;
use std::{fmt, format};

use zip::result::ZipError;
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipArchive, ZipWriter};

use super::abortable::Abortable;
use super::error::FileError;
use super::load::{Load, StoredTensor, require_buildable};
use super::npy::stream::{check_writable, read_header, write_array};
use super::output;
use super::save::Save;
use super::source::Source;
use crate::any::ShapeInfo;
use crate::error::ErrorKind;

/// NumPy appends this suffix to each entry name.
const SUFFIX: &str = ".npy";

/// The zip format stores the length of a name in 16 bits.
const MAX_NAME_BYTES: usize = u16::MAX as usize - SUFFIX.len();

/// An entry of at least this size uses the ZIP64 fields. The margin below 4 GiB covers the header, and data
/// that grows under compression.
const LARGE_ENTRY_BYTES: usize = 1 << 31;

/// An archive to load tensors from, by name. Only the requested entries are read.
pub struct Archive<R = BufReader<File>> {
    zip: ZipArchive<R>,
    /// The name of each entry of `zip`, without `SUFFIX`.
    names: Vec<String>,
    positions: HashMap<String, usize>,
    byte_len: u64,
    path: Option<PathBuf>,
}

impl Archive {
    /// Opens the file at `path`.
    ///
    /// # Errors
    /// If it cannot be read, or is not a zip archive.
    pub fn open(path: impl AsRef<Path>) -> Result<Self, FileError> {
        let path = path.as_ref();
        let open_archive = || Self::new(BufReader::new(File::open(path)?));
        let mut archive = open_archive().map_err(|error| error.with_path(path))?;
        archive.path = Some(path.into());
        Ok(archive)
    }
}

impl<R: Read + Seek> Archive<R> {
    /// As [`open`](Archive::open), from a reader. Wrap bytes in a [`Cursor`](io::Cursor).
    pub fn new(mut reader: R) -> Result<Self, FileError> {
        let byte_len = reader.seek(SeekFrom::End(0))?;
        let zip = ZipArchive::new(reader).map_err(convert_zip_error)?;
        let names = zip.file_names().map(|name| {
            let name = name.map_err(convert_zip_error)?;
            Ok(name.strip_suffix(SUFFIX).unwrap_or(&name).into())
        });
        let names = names.collect::<Result<Vec<String>, FileError>>()?;
        Ok(Self {
            positions: names.iter().cloned().zip(0..).collect(),
            names,
            zip,
            byte_len,
            path: None,
        })
    }

    /// The names, without `.npy`, in the archive's order.
    pub fn names(&self) -> impl ExactSizeIterator<Item = &str> {
        self.names.iter().map(String::as_str)
    }

    /// Describes a tensor without reading its data.
    ///
    /// # Errors
    /// If no entry has `name`, or the entry's header is corrupt.
    pub fn info(&mut self, name: &str) -> Result<ShapeInfo, FileError> {
        self.with_entry(name, false, |stored, _| Ok(stored.info))
    }

    /// Loads the tensor `name` into the [`Load`] type `X`, and verifies its checksum.
    ///
    /// # Errors
    /// If no entry has `name`, or the entry is corrupt or does not match `X`.
    pub fn load<X: Load>(&mut self, name: &str) -> Result<X, FileError> {
        const { require_buildable::<X>() };
        let mut verified = false;
        loop {
            let loaded = self.with_entry(name, verified, |stored, source| {
                X::check(&stored.info)?;
                // A change of order allocates the whole result first. Before that allocation, a compressed
                // entry is decompressed once to verify its declared size.
                if source.remaining().is_none() && stored.get_target_order::<X>().is_some() {
                    stored.check_not_truncated(skip_to_end(source)?)?;
                    return Ok(None);
                }
                let tensor = stored.load::<X>(source)?;
                skip_to_end(source)?;
                Ok(Some(tensor))
            })?;
            match loaded {
                Some(tensor) => return Ok(X::from_any(tensor)),
                None => verified = true,
            }
        }
    }

    /// Calls `body` with the header and the data of the entry `name`. `verified` means that the entry is
    /// known to contain its declared size.
    fn with_entry<X>(
        &mut self,
        name: &str,
        verified: bool,
        body: impl FnOnce(&StoredTensor, &mut Source<'_>) -> Result<X, FileError>,
    ) -> Result<X, FileError> {
        let position = self.positions.get(name);
        let position = position.or_else(|| self.positions.get(name.strip_suffix(SUFFIX)?));
        let Some(&position) = position else {
            return Err(
                FileError::from_missing_name(name, self.names()).with_path(self.path.as_deref())
            );
        };
        let read_entry = || {
            let mut entry = self.zip.by_index(position).map_err(convert_zip_error)?;
            let declared_len = entry.size();
            let known_len = match entry.compression() {
                CompressionMethod::Stored => {
                    Some(declared_len.min(entry.compressed_size()).min(self.byte_len))
                }
                _ => verified.then_some(declared_len),
            };
            let mut source = Source::new(&mut entry, known_len);
            let stored = read_header(&mut source)?;
            stored.check_not_truncated(declared_len.saturating_sub(source.position()))?;
            body(&stored, &mut source)
        };
        read_entry().map_err(|error| {
            classify_read_error(error)
                .with_tensor_name(name)
                .with_path(self.path.as_deref())
        })
    }
}

impl<R> fmt::Debug for Archive<R> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter
            .debug_struct("Archive")
            .field("path", &self.path)
            .field("names", &self.names)
            .finish_non_exhaustive()
    }
}

/// Reads to an entry's end, where the zip crate verifies its checksum, and counts the bytes. That
/// crate stops at the first byte past the declared size.
fn skip_to_end(source: &mut Source<'_>) -> io::Result<u64> {
    io::copy(source, &mut io::sink())
}

/// Converts a read error to `InvalidData` if it indicates corruption. The zip crate reports a bad checksum,
/// size or compressed stream as an I/O error.
fn classify_read_error(error: FileError) -> FileError {
    use io::ErrorKind::{InvalidData, InvalidInput, UnexpectedEof};
    match error.io_error() {
        Some(cause) if matches!(cause.kind(), InvalidData | InvalidInput | UnexpectedEof) => {
            FileError::new(
                ErrorKind::InvalidData,
                format_args!("damaged archive: {cause}"),
            )
        }
        _ => error,
    }
}

fn convert_zip_error(error: ZipError) -> FileError {
    match error {
        ZipError::Io(error) => classify_read_error(error.into()),
        ZipError::InvalidArchive(cause) => FileError::new(
            ErrorKind::InvalidData,
            format_args!("not a .npz file, or a truncated one: expected a zip archive ({cause})"),
        ),
        other => FileError::new(ErrorKind::Unsupported, other),
    }
}

/// Saves tensors under their names, uncompressed, as `numpy.savez` does. The path may be a pipe.
///
/// A regular file is replaced atomically, as by [`npy::save`](crate::npy::save).
///
/// # Errors
/// If the file cannot be written, a name is duplicated, or a tensor's elements are `bf16` or 8-bit floats.
pub fn save(path: impl AsRef<Path>, tensors: &[(&str, &dyn Save)]) -> Result<(), FileError> {
    save_with_method(path.as_ref(), tensors, CompressionMethod::Stored)
}

/// As [`save`], with compression, as `numpy.savez_compressed` does.
pub fn save_compressed(
    path: impl AsRef<Path>,
    tensors: &[(&str, &dyn Save)],
) -> Result<(), FileError> {
    save_with_method(path.as_ref(), tensors, CompressionMethod::Deflated)
}

/// As [`save`], to a writer. After a failure nothing more is written, so the archive is not finished.
pub fn write(writer: impl Write + Seek, tensors: &[(&str, &dyn Save)]) -> Result<(), FileError> {
    check_entries(tensors)?;
    write_seekable(writer, tensors, CompressionMethod::Stored)
}

/// As [`save_compressed`], to a writer.
pub fn write_compressed(
    writer: impl Write + Seek,
    tensors: &[(&str, &dyn Save)],
) -> Result<(), FileError> {
    check_entries(tensors)?;
    write_seekable(writer, tensors, CompressionMethod::Deflated)
}

fn check_entries(tensors: &[(&str, &dyn Save)]) -> Result<(), FileError> {
    FileError::check_distinct("tensors", tensors.iter().map(|&(name, _)| name))?;
    for &(name, tensor) in tensors {
        if name.len() > MAX_NAME_BYTES {
            let text = format_args!(
                "name too long: expected at most {MAX_NAME_BYTES} bytes, found {}",
                name.len()
            );
            return Err(FileError::new(ErrorKind::InvalidArgument, text));
        }
        check_writable(tensor).map_err(|error| error.with_tensor_name(name))?;
    }
    Ok(())
}

fn save_with_method(
    path: &Path,
    tensors: &[(&str, &dyn Save)],
    method: CompressionMethod,
) -> Result<(), FileError> {
    let writer_function = match method {
        CompressionMethod::Stored => "npz::write",
        _ => "npz::write_compressed",
    };
    output::save(path, check_entries(tensors), writer_function, &|output| {
        // Some readers need each entry's size before its data, which requires a seek.
        if output.is_seekable {
            return write_seekable(&mut output.writer, tensors, method);
        }
        let aborted = Cell::new(false);
        let zip = ZipWriter::new_stream(Abortable::new(&mut output.writer, &aborted));
        write_entries(zip, &aborted, tensors, method)
    })
}

fn write_seekable(
    writer: impl Write + Seek,
    tensors: &[(&str, &dyn Save)],
    method: CompressionMethod,
) -> Result<(), FileError> {
    let aborted = Cell::new(false);
    let zip = ZipWriter::new(Abortable::new(writer, &aborted));
    write_entries(zip, &aborted, tensors, method)
}

fn write_entries(
    mut zip: ZipWriter<impl Write + Seek>,
    aborted: &Cell<bool>,
    tensors: &[(&str, &dyn Save)],
    method: CompressionMethod,
) -> Result<(), FileError> {
    for &(name, tensor) in tensors {
        let options = SimpleFileOptions::default()
            .compression_method(method)
            .large_file(tensor.get_info().byte_len() >= LARGE_ENTRY_BYTES);
        zip.start_file(format!("{name}{SUFFIX}"), options)
            .map_err(convert_zip_error)
            .and_then(|()| write_array(&mut zip, tensor))
            .inspect_err(|_| aborted.set(true))
            .map_err(|error| error.with_tensor_name(name))?;
    }
    zip.finish().map_err(convert_zip_error)?.flush()?;
    if aborted.get() {
        // The zip crate ignored a write error, and the later writes were discarded.
        return Err(io::Error::other("the writer failed before the archive was finished").into());
    }
    Ok(())
}
