//! Builds a result in two steps: allocation with placeholder elements, then an in-place update.

use crate::error::Error;
use crate::marker::{Layout, Placement};
use crate::shape::Shape;
use crate::storage::{BuildResult, Storage, TensorBase};

/// Calls `build`, applies `update` to the tensor in place, and returns it. Unlike `?`, this does not move
/// the tensor. Each move uses stack space in an unoptimized build.
#[inline]
pub(crate) fn build_then_update<X>(
    build: impl FnOnce() -> Result<X, Error>,
    update: impl FnOnce(&mut X) -> Result<(), Error>,
) -> Result<X, Error> {
    let mut result = build();
    if let Ok(tensor) = &mut result {
        update(tensor)?;
    }
    result
}

impl<T: Clone, S: Shape, L: Layout, D: Storage<T>> TensorBase<T, S, L, D> {
    /// Allocates a tensor of `shape`, filled with clones of the first element of `self`, for the caller
    /// to overwrite. `self` must be non-empty unless `shape` is empty.
    #[inline]
    pub(super) fn allocate_output<R: Shape, P: Placement>(&self, shape: R) -> BuildResult<T, R, P> {
        let first = self.iter().next();
        TensorBase::from_positions(shape, |_| {
            first
                .expect("`self` is non-empty unless `shape` is empty")
                .clone()
        })
    }
}
