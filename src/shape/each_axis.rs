//! A loop over axes that is unrolled for a static rank.

use super::definition::Shape;

/// Calls `body` with each axis index below `rank`, the rank of a shape of type `S`, until `body` returns
/// false.
///
/// LLVM does not unroll loops when optimizing for size. An ordinary loop would prevent constant propagation
/// of static extents and strides, and leave every check and its panic in the binary.
#[inline(always)]
pub(crate) fn all_axes<S: Shape>(rank: usize, mut body: impl FnMut(usize) -> bool) -> bool {
    if const { S::RANK.is_none() || cfg!(debug_assertions) } {
        return (0..rank).all(body);
    }
    macro_rules! unroll_axes {
        ($($axis:literal)+) => {
            $(if const { $axis < S::KNOWN.len() } {
                if !body($axis) {
                    return false;
                }
            })+
        };
    }
    unroll_axes!(0 1 2 3 4 5 6 7);
    true
}
