//! A writer that can be aborted, since the zip crate has no API to abandon an archive.
//!
//! A dropped `ZipWriter` finishes its archive, which makes a partial archive appear complete, and prints to
//! stderr if that fails.

use std::cell::Cell;
use std::io::{self, Seek, SeekFrom, Write};

/// Once `aborted` is set, by its owner or by a failure, every call succeeds without accessing `writer`.
pub(super) struct Abortable<'a, W> {
    writer: W,
    aborted: &'a Cell<bool>,
    /// Supplies the positions after an abort, since the zip crate asserts that they are consistent.
    tracker: PositionTracker,
}

impl<'a, W> Abortable<'a, W> {
    pub(super) fn new(writer: W, aborted: &'a Cell<bool>) -> Self {
        Self {
            writer,
            aborted,
            tracker: PositionTracker::default(),
        }
    }

    /// Returns the result of `call` on `writer`, or `None` after an abort.
    fn forward<X>(&mut self, call: impl FnOnce(&mut W) -> io::Result<X>) -> io::Result<Option<X>> {
        // `aborted` is set during the call, so that a panic also aborts.
        if self.aborted.replace(true) {
            return Ok(None);
        }
        let result = call(&mut self.writer);
        self.aborted.set(result.is_err());
        if result.is_err() {
            // The zip crate may have seeked back to a header, but assumes that its position is at the end.
            self.tracker.seek(SeekFrom::End(0))?;
        }
        result.map(Some)
    }
}

impl<W: Write> Write for Abortable<'_, W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.forward(|writer| writer.write_all(bytes))?;
        self.tracker.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.forward(W::flush).map(drop)
    }
}

impl<W: Seek> Seek for Abortable<'_, W> {
    fn seek(&mut self, target: SeekFrom) -> io::Result<u64> {
        let new_position = self.forward(|writer| writer.seek(target))?;
        self.tracker
            .seek(new_position.map_or(target, SeekFrom::Start))
    }
}

/// A writer that discards its input and tracks only its position and its length.
#[derive(Default)]
struct PositionTracker {
    position: u64,
    len: u64,
}

impl Write for PositionTracker {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.position += bytes.len() as u64;
        self.len = self.len.max(self.position);
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl Seek for PositionTracker {
    fn seek(&mut self, target: SeekFrom) -> io::Result<u64> {
        self.position = match target {
            SeekFrom::Start(position) => position,
            SeekFrom::Current(offset) => self.position.saturating_add_signed(offset),
            SeekFrom::End(offset) => self.len.saturating_add_signed(offset),
        };
        Ok(self.position)
    }
}
