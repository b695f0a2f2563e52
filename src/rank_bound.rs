//! Stack scratch space with one item per axis, whose capacity is given by a type.

use core::mem::MaybeUninit;

/// The maximum rank of a shape or a loop nest. It is a type, because an array's length cannot be an
/// associated constant of a type parameter.
pub trait RankBound {
    /// Returns uninitialized storage for one `T` per axis.
    fn scratch<T>() -> impl AsMut<[MaybeUninit<T>]>;
}

/// At most `RANK` axes.
pub enum AtMost<const RANK: usize> {}

impl<const RANK: usize> RankBound for AtMost<RANK> {
    #[inline(always)]
    fn scratch<T>() -> impl AsMut<[MaybeUninit<T>]> {
        [const { MaybeUninit::uninit() }; RANK]
    }
}
