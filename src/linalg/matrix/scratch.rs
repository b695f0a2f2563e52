//! The buffer from which matrix views are allocated.

use core::mem::take;
use core::ops::Range;

use super::{Extent, MatrixMut, VectorMut};
use crate::shape::Unit;

/// A buffer from which matrix views are allocated sequentially. It wraps either temporary storage or the
/// elements of an output tensor.
///
/// Allocation panics if the remaining buffer is too short. All callers are inlined, so for a static shape the
/// optimizer removes the panic.
pub(crate) struct Scratch<'a, T>(pub &'a mut [T]);

impl<'a, T> Scratch<'a, T> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn take_matrix<Rows: Extent, Columns: Extent>(
        &mut self,
        rows: Rows,
        columns: Columns,
    ) -> MatrixMut<'a, T, Rows, Columns> {
        let (elements, rest) =
            take(&mut self.0).split_at_mut(rows.get().saturating_mul(columns.get()));
        self.0 = rest;
        MatrixMut {
            elements,
            rows,
            columns,
        }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn take_vector<Len: Extent>(&mut self, len: Len) -> VectorMut<'a, T, Len> {
        self.take_matrix(Unit, len)
    }

    /// Returns the `len` elements at offset `start`. An out-of-bounds `start` fails a debug assertion, and is
    /// clamped in a release build.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn into_subslice(self, start: usize, len: usize) -> Self {
        let max_start = self.0.len() - len;
        debug_assert!(start <= max_start);
        Self(&mut self.0[start.min(max_start)..][..len])
    }

    /// Divides each of `buffers` into `chunk_count` equal chunks, and borrows the chunks in `range`.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn borrow_chunks<const BUFFER_COUNT: usize>(
        buffers: &'a mut [Scratch<'_, T>; BUFFER_COUNT],
        range: Range<usize>,
        chunk_count: usize,
    ) -> [Self; BUFFER_COUNT] {
        let mut chunks = core::array::from_fn(
            #[inline(always)]
            |_| Self(&mut []),
        );
        let mut pairs = chunks.iter_mut().zip(buffers);
        let mut borrow_next_chunk = core::convert::identity(
            #[inline(always)]
            || {
                if let Some((chunk, buffer)) = pairs.next() {
                    let len = buffer.0.len() / chunk_count.max(1);
                    *chunk = Scratch(buffer.0)
                        .into_subslice(range.start * len, (range.end - range.start) * len);
                }
            },
        );
        // The loop is unrolled manually. At opt-level "s", a loop would prevent constant propagation of the
        // lengths, and leave a panic path in firmware.
        const { assert!(BUFFER_COUNT <= 3) };
        borrow_next_chunk();
        borrow_next_chunk();
        borrow_next_chunk();
        chunks
    }
}
