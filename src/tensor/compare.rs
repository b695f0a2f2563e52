//! Equality and hashing by extents and elements, independent of the layout and the shape type.

use core::hash::{Hash, Hasher};
use core::mem::needs_drop;

use crate::marker::{Layout, Order};
use crate::shape::Shape;
use crate::storage::{Storage, TensorBase};
use crate::target::BARE_METAL;

/// Tensors are equal if their extents are equal and so are the elements at each index. There is no
/// broadcasting.
impl<T: PartialEq, S: Shape, L: Layout, D: Storage<T>, R: Shape, M: Layout, E: Storage<T>>
    PartialEq<TensorBase<T, R, M, E>> for TensorBase<T, S, L, D>
{
    fn eq(&self, other: &TensorBase<T, R, M, E>) -> bool {
        if self.dims().as_ref() != other.dims().as_ref() {
            return false;
        }
        let both_contiguous_in =
            |order: Order| self.is_contiguous_in(order) && other.is_contiguous_in(order);
        if (both_contiguous_in(Order::RowMajor) || both_contiguous_in(Order::ColMajor))
            && let (Some(left), Some(right)) =
                (self.as_contiguous_slice(), other.as_contiguous_slice())
        {
            return slices_are_equal(left, right);
        }
        self.iter().eq(other.iter())
    }
}

/// Compares in chunks, because slice `==` can exit after any element, which prevents vectorization for
/// floats.
#[inline]
fn slices_are_equal<T: PartialEq>(left: &[T], right: &[T]) -> bool {
    const CHUNK_LEN: usize = 32;
    if const { BARE_METAL || !matches!(size_of::<T>(), 4 | 8) || needs_drop::<T>() } {
        return left == right;
    }
    let ((left_chunks, left_rest), (right_chunks, right_rest)) = (
        left.as_chunks::<CHUNK_LEN>(),
        right.as_chunks::<CHUNK_LEN>(),
    );
    let all_equal = |(left, right): (&[T; CHUNK_LEN], &[T; CHUNK_LEN])| {
        (0..CHUNK_LEN).fold(true, |equal, index| equal & (left[index] == right[index]))
    };
    left_chunks.iter().zip(right_chunks).all(all_equal) && left_rest == right_rest
}

impl<T: Eq, S: Shape, L: Layout, D: Storage<T>> Eq for TensorBase<T, S, L, D> {}

impl<T: Hash, S: Shape, L: Layout, D: Storage<T>> Hash for TensorBase<T, S, L, D> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.dims().as_ref().hash(state);
        self.iter().for_each(|element| element.hash(state));
    }
}
