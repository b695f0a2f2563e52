//! Items that macro expansions refer to. They are not part of the public API.

pub use rankwise_macros::{axes, shape, slice, tensor};

#[cfg(feature = "npy")]
pub use crate::io::embed;
pub use crate::layout::slice::{ConstIndex, ConstRange, RuntimeRange, into_runtime_item};
pub use crate::layout::sliced_shape::{
    EndRelativeStart, FixedLength, FullRange, StartRelativeStart,
};
pub use crate::ops::join::{join_blocks, try_join_blocks};
pub use crate::shape::name::{Bit, hash_name};

/// Items for the expansions of `einsum!` and the other index notation macros.
pub mod notation {
    pub use core::marker::PhantomData;

    pub use rankwise_macros::index_notation as expand;

    pub use crate::notation::evaluate::{
        evaluate, evaluate_into, reductions, try_evaluate, try_evaluate_into,
    };
    pub use crate::notation::inference::{ElementCount, Product, Quotient, to_extent};
    pub use crate::notation::pattern::{ConstPattern, Entry, Notation};
    pub use crate::notation::products::{Group, wrap_unresolved};
    pub use crate::notation::run::{ContractOp, CopyOp, ReduceOp, Views};
    pub use crate::shape::{Broadcast, Const, Dyn, DynRank, MatchDim, Unit};
}

/// Items for the expansions of `fuse!` and its variants.
pub mod fuse {
    pub use rankwise_macros::formula as expand;

    pub use crate::element::division::try_divide_complex;
    pub use crate::exec::formula::Serial;
    #[cfg(feature = "rayon")]
    pub use crate::exec::formula::Threaded;
    pub use crate::fuse::{
        DestinationMarker, Leaf, MethodOutput, fallbacks, or_panic, update, write,
    };
    pub use crate::ops::elementwise::{append_elementwise_names, powi};
    pub use crate::ops::reduce::append_reduction_names;
}
