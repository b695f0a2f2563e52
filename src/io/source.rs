//! Reads bytes in chunks, so that an incorrect declared length cannot cause a large allocation.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;
use std::vec::Vec;

use super::error::FileError;
use crate::element::bits::{Bits, bytes_of_mut};
use crate::error::ErrorKind;
use crate::storage::direct_read::extend_from_file;

/// The size of one read. Each chunk is filled and converted while it is in the cache.
const READ_CHUNK_BYTES: usize = 256 * 1024;

enum Input<'a> {
    File(File),
    Reader(&'a mut dyn Read),
}

/// A byte stream, with its remaining length if that is known.
pub(super) struct Source<'a> {
    input: Input<'a>,
    /// The number of bytes that are known to remain. If `None`, memory is allocated only as bytes are read.
    remaining: Option<u64>,
    position: u64,
}

impl<'a> Source<'a> {
    pub(super) fn new(reader: &'a mut dyn Read, len: Option<u64>) -> Self {
        Self {
            input: Input::Reader(reader),
            remaining: len,
            position: 0,
        }
    }

    pub(super) fn open(path: &Path) -> io::Result<Self> {
        let file = File::open(path)?;
        let metadata = file.metadata()?;
        Ok(Self {
            input: Input::File(file),
            remaining: metadata.is_file().then_some(metadata.len()),
            position: 0,
        })
    }

    pub(super) fn remaining(&self) -> Option<u64> {
        self.remaining
    }

    /// The number of bytes read so far.
    pub(super) fn position(&self) -> u64 {
        self.position
    }

    /// Reads until `buffer` is full or the input ends, and returns the number of bytes read.
    pub(super) fn fill(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let mut filled = 0;
        while filled < buffer.len() {
            match self.read(&mut buffer[filled..]) {
                Ok(0) => break,
                Ok(count) => filled += count,
                Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
                Err(error) => return Err(error),
            }
        }
        Ok(filled)
    }

    fn advance(&mut self, bytes: usize) {
        self.position += bytes as u64;
        self.remaining = self
            .remaining
            .map(|remaining| remaining.saturating_sub(bytes as u64));
    }

    /// Reads up to `byte_len` bytes as values of `T`, and calls `convert` on each chunk. An incomplete last
    /// value is padded with zeros.
    pub(super) fn read_values<T: Bits + Default>(
        &mut self,
        byte_len: usize,
        convert: &dyn Fn(&mut [u8]),
    ) -> Result<Vec<T>, FileError> {
        let len = byte_len.div_ceil(size_of::<T>());
        let is_available = self
            .remaining
            .is_some_and(|remaining| remaining >= byte_len as u64);
        let mut values = Vec::new();
        while values.len() < len {
            let start = values.len();
            let end = len.min(start + READ_CHUNK_BYTES / size_of::<T>());
            if end > values.capacity() {
                let capacity = if is_available {
                    len
                } else {
                    len.min(end.max(2 * start))
                };
                values.try_reserve_exact(capacity - start).map_err(|_| {
                    let text = format_args!("cannot allocate {byte_len} bytes");
                    FileError::new(ErrorKind::OutOfMemory, text)
                })?;
            }
            let requested_bytes = byte_len.min(end * size_of::<T>()) - start * size_of::<T>();
            let mut filled = 0;
            match &self.input {
                Input::File(file) => {
                    filled = extend_from_file(&mut values, end - start, file, requested_bytes)
                }
                Input::Reader(_) => values.resize(end, T::default()),
            }
            self.advance(filled);
            let chunk = &mut bytes_of_mut(&mut values[start..])[..requested_bytes];
            filled += self.fill(&mut chunk[filled..])?;
            convert(chunk);
            if filled < requested_bytes {
                values.truncate(start + filled.div_ceil(size_of::<T>()));
                break;
            }
        }
        Ok(values)
    }
}

impl Read for Source<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = match &mut self.input {
            Input::File(file) => file.read(buffer)?,
            Input::Reader(reader) => reader.read(buffer)?,
        };
        self.advance(count);
        Ok(count)
    }
}
