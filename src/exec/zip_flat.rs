//! Iterates over operands of equal length and different shapes together, each in row-major order.

use super::operands::{Items, OperandList};
use crate::error::Arg::{List, Number};
use crate::error::{Error, bail, const_try};
use crate::shape::checks::count;
use crate::storage::IntoReference;

const fn check_length(first: &[usize], position: usize, dims: &[usize]) -> Result<(), Error> {
    if count(first) != count(dims) {
        bail!(
            LengthMismatch,
            "operand {} of shape {} has {} elements, but the operand of shape {} has {}",
            Number(position),
            List(dims),
            Number(count(dims)),
            List(first),
            Number(count(first))
        );
    }
    Ok(())
}

/// Checks that all operands with static extents (the `Some` entries of `shapes`) have the same length.
pub(crate) const fn check_static_lengths(shapes: &[Option<&[usize]>]) -> Result<(), Error> {
    let (mut first, mut position) = (None, 0);
    while position < shapes.len() {
        match (first, shapes[position]) {
            (Some(first), Some(dims)) => const_try!(check_length(first, position, dims)),
            (None, dims) => first = dims,
            _ => {}
        }
        position += 1;
    }
    Ok(())
}

/// Returns true if every operand of `G` has a static shape, and their lengths are equal.
const fn has_equal_static_lengths<G: OperandList>() -> bool {
    let mut position = 0;
    while position < G::STATIC_DIMS.len() && G::STATIC_DIMS[position].is_some() {
        position += 1;
    }
    position == G::STATIC_DIMS.len() && check_static_lengths(G::STATIC_DIMS).is_ok()
}

/// The operands of a flat loop, checked to have equal lengths.
// Invariant: each operand has `len` elements.
pub(crate) struct CheckedFlatZip<G> {
    operands: G,
    len: usize,
}

impl<G: OperandList> CheckedFlatZip<G> {
    #[inline(always)]
    pub(crate) fn new(operands: G) -> Result<Self, Error> {
        let len = operands.with_first_dims(|first| {
            let (mut result, mut position) = (Ok(count(first)), 0);
            if const { !has_equal_static_lengths::<G>() } {
                operands.for_each_dims(
                    #[inline(always)]
                    |dims| {
                        if result.is_ok()
                            && let Err(error) = check_length(first, position, dims)
                        {
                            result = Err(error);
                        }
                        position += 1;
                    },
                );
            }
            result
        })?;
        Ok(Self { operands, len })
    }

    #[inline(always)]
    pub(crate) fn len(&self) -> usize {
        self.len
    }

    #[inline(always)]
    pub(crate) fn for_each(mut self, mut body: impl for<'e> FnMut(Items<'e, G>)) {
        // SAFETY: every operand has `len` elements, and no reference outlives its call to `body`.
        unsafe {
            self.operands
                .visit_flat(self.len, move |pointers| body(pointers.into_reference()))
        }
    }
}
