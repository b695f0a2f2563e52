//! Loading and saving by path, by reader and writer, and in memory.

use std::format;
use std::io::{Read, Write};
use std::path::Path;
use std::string::{String, ToString};
use std::vec::Vec;

use super::descr;
use super::header::{Header, MAGIC, PREAMBLE_BYTES, parse_preamble};
use crate::any::{AnyTensor, ShapeInfo};
use crate::io::encoding::ByteOrder;
use crate::io::error::FileError;
use crate::io::load::{Load, StoredTensor, require_buildable};
use crate::io::output;
use crate::io::save::{Save, Sink};
use crate::io::source::Source;
use crate::marker::Order;
use crate::storage::HeapBuffer;

/// NumPy aligns the start of the data to this many bytes.
const DATA_ALIGNMENT: usize = 64;

/// Loads the file at `path` into the [`Load`] type `X`.
///
/// It needs the memory of the tensor and at most 1 MiB more, even to change the order.
///
/// # Errors
/// If the file cannot be read, is corrupt, or does not match `X`.
///
/// ```no_run
/// use rankwise::{npy, prelude::*};
///
/// let points: Tensor<f64, shape![Dyn, 3]> = npy::load("points.npy")?;
/// npy::save("heights.npy", points.slice(s![.., 2]))?;
/// # Ok::<(), rankwise::FileError>(())
/// ```
pub fn load<X: Load>(path: impl AsRef<Path>) -> Result<X, FileError> {
    const { require_buildable::<X>() };
    Ok(X::from_any(with_file(
        path.as_ref(),
        load_from_source::<X>,
    )?))
}

/// As [`load`], from `reader`, which is left at the end of the data so that the next array can be read.
///
/// The length of `reader` is unknown, so memory is allocated only as data is read. A change of order then
/// needs a second copy.
pub fn read<X: Load>(mut reader: impl Read) -> Result<X, FileError> {
    const { require_buildable::<X>() };
    Ok(X::from_any(load_from_source::<X>(&mut Source::new(
        &mut reader,
        None,
    ))?))
}

/// As [`load`], from a file's bytes, at any alignment. [`view`](super::view) does not copy.
pub fn from_bytes<X: Load>(mut bytes: &[u8]) -> Result<X, FileError> {
    const { require_buildable::<X>() };
    let len = bytes.len() as u64;
    Ok(X::from_any(load_from_source::<X>(&mut Source::new(
        &mut bytes,
        Some(len),
    ))?))
}

/// Describes the file at `path` without reading its data.
///
/// # Errors
/// If the file cannot be read, its header is corrupt, or it is shorter than the header declares.
pub fn info(path: impl AsRef<Path>) -> Result<ShapeInfo, FileError> {
    with_file(path.as_ref(), |source| {
        let stored = read_header(source)?;
        stored.check_not_truncated(source.remaining().unwrap_or(u64::MAX))?;
        Ok(stored.info)
    })
}

/// Saves any tensor or view. A column-major one is written in Fortran order.
///
/// A regular file is replaced atomically and durably: after an error or a crash, `path` holds the old
/// file or the new one. Its mode and a symbolic link to it are kept. A pipe or a device is written directly.
///
/// # Errors
/// If the file cannot be written or replaced, as in a read-only directory, or the elements are `bf16`
/// or 8-bit floats.
pub fn save(path: impl AsRef<Path>, tensor: impl Save) -> Result<(), FileError> {
    output::save(
        path.as_ref(),
        check_writable(&tensor),
        "npy::write",
        &|output| write_array(&mut output.writer, &tensor),
    )
}

/// As [`save`], to a writer, which it flushes.
pub fn write(mut writer: impl Write, tensor: impl Save) -> Result<(), FileError> {
    write_array(&mut writer, &tensor)?;
    Ok(writer.flush()?)
}

/// The bytes that [`save`] would write.
///
/// # Errors
/// If the elements are `bf16` or 8-bit floats, or the allocation fails.
pub fn to_bytes(tensor: impl Save) -> Result<Vec<u8>, FileError> {
    let info = get_stored_info(&tensor);
    let len = encode_header(&info)?.len() + info.byte_len();
    let mut bytes = HeapBuffer::try_with_capacity(len)?.0;
    write_array(&mut bytes, &tensor)?;
    Ok(bytes)
}

fn with_file<Output>(
    path: &Path,
    body: fn(&mut Source<'_>) -> Result<Output, FileError>,
) -> Result<Output, FileError> {
    let open_and_read = || body(&mut Source::open(path)?);
    open_and_read().map_err(|error| error.with_path(path))
}

fn load_from_source<X: Load>(source: &mut Source<'_>) -> Result<AnyTensor, FileError> {
    read_header(source)?.load::<X>(source)
}

pub(in crate::io) fn read_header(source: &mut Source<'_>) -> Result<StoredTensor, FileError> {
    let mut bytes = source.read_values::<u8>(PREAMBLE_BYTES, &|_| ())?;
    let (_, end) = parse_preamble(&bytes)?;
    bytes.extend(source.read_values::<u8>(end.saturating_sub(bytes.len()), &|_| ())?);
    let (header, _) = Header::split(&bytes)?;
    Ok(StoredTensor {
        info: header.info(),
        byte_order: header.byte_order,
    })
}

/// Returns the layout to write. As in NumPy, Fortran order is used only if `tensor` is contiguous in
/// column-major order and not in row-major order.
fn get_stored_info(tensor: &dyn Save) -> ShapeInfo {
    let info = tensor.get_info();
    let is_fortran_order =
        info.is_contiguous_in(Order::ColMajor) && !info.is_contiguous_in(Order::RowMajor);
    info.to_order(if is_fortran_order {
        Order::ColMajor
    } else {
        Order::RowMajor
    })
}

pub(in crate::io) fn check_writable(tensor: &dyn Save) -> Result<(), FileError> {
    Ok(descr::format(tensor.get_info().dtype()).map(drop)?)
}

pub(in crate::io) fn write_array(
    writer: &mut dyn Write,
    tensor: &dyn Save,
) -> Result<(), FileError> {
    let info = get_stored_info(tensor);
    writer.write_all(&encode_header(&info)?)?;
    tensor.write_data(Sink {
        writer,
        info: &info,
        byte_order: ByteOrder::NATIVE,
    })
}

/// Encodes a version 1 header, whose 16-bit length field is enough for any rank.
fn encode_header(info: &ShapeInfo) -> Result<Vec<u8>, FileError> {
    let extents: Vec<String> = info.dims().iter().map(usize::to_string).collect();
    let text = format!(
        "{{'descr': '{}', 'fortran_order': {}, 'shape': ({}{}), }}",
        descr::format(info.dtype())?,
        if info.order() == Order::ColMajor {
            "True"
        } else {
            "False"
        },
        extents.join(", "),
        if info.rank() == 1 { "," } else { "" },
    );
    let mut header = [MAGIC.as_slice(), &[1, 0]].concat();
    let start = header.len() + size_of::<u16>();
    let end = (start + text.len() + 1).next_multiple_of(DATA_ALIGNMENT);
    header.extend(((end - start) as u16).to_le_bytes());
    header.extend(text.as_bytes());
    header.resize(end - 1, b' ');
    header.push(b'\n');
    Ok(header)
}
