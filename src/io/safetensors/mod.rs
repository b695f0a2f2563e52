//! Model weights in the safetensors format. Needs the `safetensors` feature.
//!
//! ```no_run
//! use rankwise::{prelude::*, safetensors::Archive};
//!
//! let model = Archive::open("model.safetensors")?;
//! let words = model.view::<f32, shape![Dyn, 384]>("embeddings.word_embeddings.weight")?;
//! println!("{}", words.slice(s![101, ..4]));
//! # Ok::<(), rankwise::FileError>(())
//! ```

mod header;

use std::io::Write;
use std::path::{Path, PathBuf};
use std::string::String;
use std::sync::Arc;
use std::vec::Vec;
use std::{fmt, format};

use ::safetensors::Dtype;
use ::safetensors::tensor::TensorInfo;

use super::encoding::{ByteOrder, view_in_place};
use super::error::FileError;
use super::load::{Load, StoredTensor, require_buildable};
use super::output;
use super::save::{Save, Sink};
use super::source::Source;
use crate::any::{DType, Element, ShapeInfo};
use crate::element::bits::bytes_of;
use crate::error::ErrorKind;
use crate::marker::Order;
use crate::shape::Shape;
use crate::tensor::StridedView;
use header::{Header, METADATA_KEY, TensorEntry};
pub use header::{MAX_HEADER_BYTES, MAX_HEADER_ENTRIES};

/// The size of the header length field at the start of a file. The data starts at a multiple of this size.
const HEADER_LEN_BYTES: usize = size_of::<u64>();

const DTYPES: [(DType, Dtype); 16] = [
    (DType::Bool, Dtype::BOOL),
    (DType::U8, Dtype::U8),
    (DType::U16, Dtype::U16),
    (DType::U32, Dtype::U32),
    (DType::U64, Dtype::U64),
    (DType::I8, Dtype::I8),
    (DType::I16, Dtype::I16),
    (DType::I32, Dtype::I32),
    (DType::I64, Dtype::I64),
    (DType::F8E4M3, Dtype::F8_E4M3),
    (DType::F8E5M2, Dtype::F8_E5M2),
    (DType::F16, Dtype::F16),
    (DType::BF16, Dtype::BF16),
    (DType::F32, Dtype::F32),
    (DType::F64, Dtype::F64),
    (DType::ComplexF32, Dtype::C64),
];

/// A file's tensors, to view by name without a copy.
///
/// ```
/// use rankwise::{prelude::*, safetensors};
///
/// let mut bytes = Vec::new();
/// safetensors::write(&mut bytes, &[("mask", &tensor![[1u8, 0], [1, 1]])], &[("format", "pt")])?;
///
/// let archive = safetensors::Archive::from_bytes(&bytes)?;
/// assert_eq!(archive.view::<u8, shape![2, 2]>("mask")?, tensor![[1, 0], [1, 1]]);
/// assert!(archive.metadata().eq([("format", "pt")]));
/// # Ok::<(), rankwise::FileError>(())
/// ```
pub struct Archive<'a> {
    header: Arc<Header>,
    data: Data<'a>,
    /// The prefix of every name in this scope.
    prefix: String,
    path: Option<PathBuf>,
}

enum Data<'a> {
    /// Stored as `u64`, so that the data is aligned for every element type.
    Owned(Vec<u64>),
    Borrowed(&'a [u8]),
}

impl Archive<'static> {
    /// Reads the whole file at `path` into memory. To read only what is used, pass a memory map to
    /// [`from_bytes`](Archive::from_bytes).
    ///
    /// # Errors
    /// If the file cannot be read, or is corrupt.
    pub fn open(path: impl AsRef<Path>) -> Result<Self, FileError> {
        let path = path.as_ref();
        let read_archive = || {
            let mut source = Source::open(path)?;
            let header = read_header(&mut source)?;
            let start = source.position();
            let words = source.read_values(header.data_len, &|_| ())?;
            if source.remaining().is_none() {
                check_data_len(&header, source.position() - start)?;
            }
            Ok(Self {
                header: Arc::new(header),
                data: Data::Owned(words),
                prefix: String::new(),
                path: Some(path.into()),
            })
        };
        read_archive().map_err(|error: FileError| error.with_path(path))
    }
}

impl<'a> Archive<'a> {
    /// Borrows a file's bytes, such as a memory map.
    ///
    /// # Errors
    /// If `bytes` is not a valid safetensors file.
    pub fn from_bytes(mut bytes: &'a [u8]) -> Result<Self, FileError> {
        let len = bytes.len() as u64;
        let header = read_header(&mut Source::new(&mut bytes, Some(len)))?;
        Ok(Self {
            header: Arc::new(header),
            data: Data::Borrowed(bytes),
            prefix: String::new(),
            path: None,
        })
    }

    /// Returns the tensors under `prefix`, as an archive whose names omit `prefix`. No data is copied.
    ///
    /// A dot is appended to `prefix` unless it ends in a dot or a slash, so `layer.1` does not match
    /// `layer.10`. If no name matches, the archive is empty. Errors report a tensor's full name.
    ///
    /// ```
    /// use rankwise::{prelude::*, safetensors};
    ///
    /// let mut bytes = Vec::new();
    /// safetensors::write(&mut bytes, &[("layer.1.bias", &tensor![1u8]), ("layer.10.bias", &tensor![10u8])], &[])?;
    ///
    /// let archive = safetensors::Archive::from_bytes(&bytes)?;
    /// let layer = archive.scope("layer.1");
    /// assert!(layer.names().eq(["bias"]));
    /// assert_eq!(layer.view::<u8, shape![1]>("bias")?, tensor![1]);
    /// # Ok::<(), rankwise::FileError>(())
    /// ```
    #[must_use]
    pub fn scope(&self, prefix: &str) -> Archive<'_> {
        let has_separator = prefix.is_empty() || prefix.ends_with(['.', '/']);
        Archive {
            header: Arc::clone(&self.header),
            data: Data::Borrowed(self.bytes()),
            prefix: [
                self.prefix.as_str(),
                prefix,
                if has_separator { "" } else { "." },
            ]
            .concat(),
            path: self.path.clone(),
        }
    }

    /// The names, sorted.
    pub fn names(&self) -> impl ExactSizeIterator<Item = &str> {
        let start = self.prefix.len();
        let tensors = self.header.find_by_prefix(&self.prefix);
        tensors.iter().map(move |(name, _)| &name[start..])
    }

    /// The file's free-form keys and values, sorted.
    pub fn metadata(&self) -> impl ExactSizeIterator<Item = (&str, &str)> {
        self.header
            .metadata
            .iter()
            .map(|(key, value)| (&**key, &**value))
    }

    /// Describes a tensor.
    ///
    /// # Errors
    /// If no tensor has `name`, or the element type has no [`DType`].
    pub fn info(&self, name: &str) -> Result<ShapeInfo, FileError> {
        self.with_tensor(name, |stored, _| Ok(stored.info))
    }

    /// Views the tensor `name` without a copy. The view is contiguous and row-major.
    ///
    /// # Errors
    /// If no tensor has `name`, or the tensor does not match `T` or `S`, or is not aligned for `T`.
    /// [`load`](Self::load) works at any alignment.
    pub fn view<T: Element, S: Shape>(
        &self,
        name: &str,
    ) -> Result<StridedView<'_, T, S>, FileError> {
        self.with_tensor(name, |stored, data| {
            Ok(view_in_place(&stored.info, stored.byte_order, data)?)
        })
    }

    /// Copies the tensor `name` into the [`Load`] type `X`.
    ///
    /// # Errors
    /// If no tensor has `name`, or the tensor does not match `X`.
    pub fn load<X: Load>(&self, name: &str) -> Result<X, FileError> {
        const { require_buildable::<X>() };
        let tensor = self.with_tensor(name, |stored, mut data| {
            let len = data.len() as u64;
            stored.load::<X>(&mut Source::new(&mut data, Some(len)))
        })?;
        Ok(X::from_any(tensor))
    }

    fn bytes(&self) -> &[u8] {
        match &self.data {
            Data::Owned(words) => bytes_of(words),
            Data::Borrowed(bytes) => bytes,
        }
    }

    fn with_tensor<'s, Output>(
        &'s self,
        name: &str,
        body: impl FnOnce(StoredTensor, &'s [u8]) -> Result<Output, FileError>,
    ) -> Result<Output, FileError> {
        let name = &[self.prefix.as_str(), name].concat();
        let Some(entry) = self.header.get_entry(name) else {
            let names = self.header.tensors.iter().map(|(name, _)| &**name);
            return Err(FileError::from_missing_name(name, names).with_path(self.path.as_deref()));
        };
        let (start, end) = entry.data_offsets;
        to_stored_tensor(entry)
            .and_then(|stored| body(stored, &self.bytes()[start..end]))
            .map_err(|error| error.with_tensor_name(name).with_path(self.path.as_deref()))
    }
}

impl fmt::Debug for Archive<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = formatter.debug_struct("Archive");
        fields
            .field("path", &self.path)
            .field("names", &Vec::from_iter(self.names()));
        fields.finish_non_exhaustive()
    }
}

fn to_stored_tensor(entry: &TensorEntry) -> Result<StoredTensor, FileError> {
    let Some(&(dtype, _)) = DTYPES
        .iter()
        .find(|(_, file_dtype)| *file_dtype == entry.dtype)
    else {
        let text = format!(
            "unsupported element type: expected bool, an integer, F8_E4M3, F8_E5M2 or a wider float, found {}",
            entry.dtype
        );
        return Err(FileError::new(ErrorKind::Unsupported, text));
    };
    Ok(StoredTensor {
        info: ShapeInfo::new(dtype, Order::RowMajor, &entry.shape)?,
        byte_order: ByteOrder::Little,
    })
}

fn make_invalid_data_error(text: impl fmt::Display) -> FileError {
    FileError::new(ErrorKind::InvalidData, text)
}

fn read_header(source: &mut Source<'_>) -> Result<Header, FileError> {
    let mut len_bytes = [0; HEADER_LEN_BYTES];
    let filled = source.fill(&mut len_bytes)?;
    if filled < HEADER_LEN_BYTES {
        return Err(make_invalid_data_error(format!(
            "truncated header: the file ends after {filled} bytes"
        )));
    }
    let len = u64::from_le_bytes(len_bytes);
    if len > MAX_HEADER_BYTES as u64 {
        return Err(make_invalid_data_error(format!(
            "not a safetensors file: expected a header length of at most {MAX_HEADER_BYTES}, found the bytes `{}`",
            len_bytes.escape_ascii()
        )));
    }
    let make_truncation_error = |found| {
        make_invalid_data_error(format!(
            "truncated header: expected {len} bytes, found {found}"
        ))
    };
    if let Some(remaining) = source.remaining().filter(|&remaining| remaining < len) {
        return Err(make_truncation_error(remaining));
    }
    let text = source.read_values::<u8>(len as usize, &|_| ())?;
    if text.len() as u64 != len {
        return Err(make_truncation_error(text.len() as u64));
    }
    let header = Header::parse(&text)
        .map_err(|error| make_invalid_data_error(format!("malformed header: {error}")))?;
    if let Some(remaining) = source.remaining() {
        check_data_len(&header, remaining)?;
    }
    Ok(header)
}

fn check_data_len(header: &Header, found: u64) -> Result<(), FileError> {
    let expected = header.data_len as u64;
    if found == expected {
        return Ok(());
    }
    let cause = if found < expected {
        "truncated"
    } else {
        "too much"
    };
    Err(make_invalid_data_error(format!(
        "{cause} data: expected {expected} bytes, found {found}"
    )))
}

/// Saves tensors under their names, with free-form `metadata` as keys and values. The output is
/// deterministic.
///
/// A regular file is replaced atomically and durably: after an error or a crash, `path` holds the old
/// file or the new one. Its mode and a symbolic link to it are kept. A pipe or a device is written directly.
///
/// # Errors
/// If the file cannot be written or replaced, a name or a key is duplicated, or a tensor's elements are
/// `Complex<f64>`, which the format does not support.
pub fn save(
    path: impl AsRef<Path>,
    tensors: &[(&str, &dyn Save)],
    metadata: &[(&str, &str)],
) -> Result<(), FileError> {
    let validation = encode_header(&sort_by_element_size(tensors), metadata).map(drop);
    output::save(path.as_ref(), validation, "safetensors::write", &|output| {
        write(&mut output.writer, tensors, metadata)
    })
}

/// As [`save`], to a writer, which it flushes.
pub fn write(
    mut writer: impl Write,
    tensors: &[(&str, &dyn Save)],
    metadata: &[(&str, &str)],
) -> Result<(), FileError> {
    let tensors = sort_by_element_size(tensors);
    let header = encode_header(&tensors, metadata)?;
    writer.write_all(&(header.len() as u64).to_le_bytes())?;
    writer.write_all(&header)?;
    for (name, tensor) in tensors {
        let sink = Sink {
            writer: &mut writer,
            info: &tensor.get_info().to_order(Order::RowMajor),
            byte_order: ByteOrder::Little,
        };
        tensor
            .write_data(sink)
            .map_err(|error| error.with_tensor_name(name))?;
    }
    Ok(writer.flush()?)
}

/// Sorts `tensors` by decreasing element size, which keeps the data of each tensor aligned.
fn sort_by_element_size<'a>(tensors: &[(&'a str, &'a dyn Save)]) -> Vec<(&'a str, &'a dyn Save)> {
    let mut tensors = tensors.to_vec();
    tensors.sort_by_cached_key(|(_, tensor)| core::cmp::Reverse(tensor.get_info().dtype().size()));
    tensors
}

fn encode_header(
    tensors: &[(&str, &dyn Save)],
    metadata: &[(&str, &str)],
) -> Result<Vec<u8>, FileError> {
    FileError::check_distinct("tensors", tensors.iter().map(|&(name, _)| name))?;
    FileError::check_distinct("metadata keys", metadata.iter().map(|&(key, _)| key))?;
    let make_argument_error =
        |text: &dyn fmt::Display| FileError::new(ErrorKind::InvalidArgument, text);
    let (mut entries, mut end) = (Vec::new(), 0usize);
    for &(name, tensor) in tensors {
        if name == METADATA_KEY {
            return Err(
                make_argument_error(&"the format reserves this name").with_tensor_name(name)
            );
        }
        let info = tensor.get_info();
        let Some(&(_, dtype)) = DTYPES
            .iter()
            .find(|(tensor_dtype, _)| *tensor_dtype == info.dtype())
        else {
            let text = format!("safetensors has no element type {}", info.dtype());
            return Err(FileError::new(ErrorKind::Unsupported, text).with_tensor_name(name));
        };
        let start = end;
        end = start
            .checked_add(info.byte_len())
            .ok_or_else(|| make_argument_error(&"the tensors' total size overflows"))?;
        let entry = TensorInfo {
            dtype,
            shape: info.dims().to_vec(),
            data_offsets: (start, end),
        };
        entries.push((name, entry));
    }
    let mut text =
        header::to_json(&entries, metadata).map_err(|error| make_argument_error(&error))?;
    text.resize(text.len().next_multiple_of(HEADER_LEN_BYTES), b' ');
    if text.len() > MAX_HEADER_BYTES {
        return Err(make_argument_error(&format_args!(
            "header too long: expected at most {MAX_HEADER_BYTES} bytes, found {}",
            text.len()
        )));
    }
    Ok(text)
}
