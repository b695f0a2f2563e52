//! The common interface of the operations that the macros run.

use super::call::Call;
use super::sink::ResultSink;
use crate::error::Error;
use crate::notation::pattern::LabelLayout;

/// The kind of a [`PatternOp`], which selects the compile-time checks.
#[derive(Clone, Copy)]
pub enum OperationKind {
    Copy,
    Reduce { needs_elements: bool },
    Contract,
}

/// The operation that one of the macros runs, on elements of type `T`.
pub trait PatternOp<T> {
    const KIND: OperationKind;

    /// Writes every element of `sink`, or returns an error. Only an integer overflow is detected after writing.
    ///
    /// # Safety
    /// `tensors` describes the operands and the sink of the call `C`, and `shape` is the sink's.
    unsafe fn run<C: Call<L, N>, K: ResultSink<T>, const L: usize, const N: usize>(
        tensors: &Tensors<T, L, N>,
        sink: K,
        shape: K::Shape,
    ) -> Result<K::Output, Error>;
}

/// The operands and the result of a call, with extents and strides indexed by label.
// Invariant: each index of a tensor's labels is in bounds for that tensor. Each element of the result
// corresponds to exactly one index.
pub struct Tensors<T, const L: usize, const N: usize> {
    pub(super) extents: [usize; L],
    pub(super) origins: [*const T; N],
    pub(super) operands: [LabelLayout<L>; N],
    pub(super) result: LabelLayout<L>,
}
