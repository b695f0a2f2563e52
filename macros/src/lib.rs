//! Procedural macros of the `rankwise` tensor library. Use them through `rankwise`.

mod function;
mod fuse;
mod literals;
mod nest;
mod notation;
mod products;
mod ranks;
mod shape;
mod slice;
mod table;
mod tokens;
mod try_variant;

use proc_macro::TokenStream;

use ranks::for_each_rank;
use tokens::{parse_source, with_crate_path};

/// The body of `rankwise::shape!`.
#[proc_macro]
pub fn shape(input: TokenStream) -> TokenStream {
    with_crate_path(input, shape::expand_shape)
}

/// The body of `rankwise::axes!`.
#[proc_macro]
pub fn axes(input: TokenStream) -> TokenStream {
    with_crate_path(input, literals::expand_axes)
}

/// The body of `rankwise::tensor!`.
#[proc_macro]
pub fn tensor(input: TokenStream) -> TokenStream {
    with_crate_path(input, literals::expand_tensor)
}

/// The body of `rankwise::s!`.
#[proc_macro]
pub fn slice(input: TokenStream) -> TokenStream {
    with_crate_path(input, slice::expand_slice)
}

/// The body of `rankwise::einsum!`, `rearrange!`, `reduce!`, `repeat!` and their other forms.
#[proc_macro]
pub fn index_notation(input: TokenStream) -> TokenStream {
    with_crate_path(input, notation::expand)
}

/// The body of `rankwise::fuse!` and its other forms.
#[proc_macro]
pub fn formula(input: TokenStream) -> TokenStream {
    fuse::expand(input)
}

/// Generates the table of literal extents from 0 to `last`, inclusive.
#[proc_macro]
pub fn extent_table(last: TokenStream) -> TokenStream {
    parse_source(&ranks::generate_extent_table(
        last.to_string()
            .parse()
            .expect("the last extent, as a literal"),
    ))
}

/// Implements `Shape` and its related traits for each static rank.
#[proc_macro]
pub fn shape_impls(_: TokenStream) -> TokenStream {
    parse_source(&for_each_rank(&ranks::generate_shape_impls))
}

/// `Broadcast` and `AssignFrom`, for each pair of static ranks.
#[proc_macro]
pub fn broadcast_impls(_: TokenStream) -> TokenStream {
    parse_source(&for_each_rank(&ranks::generate_broadcast_impls))
}

/// `MatMul`, for each pair of static ranks.
#[proc_macro]
pub fn matmul_impls(_: TokenStream) -> TokenStream {
    parse_source(&for_each_rank(&products::generate_matmul_impls))
}

/// Implements `Locate` and `InsertPosition` for each axis of each static rank.
#[proc_macro]
pub fn axis_impls(_: TokenStream) -> TokenStream {
    parse_source(&for_each_rank(&ranks::generate_axis_impls))
}

/// `AxisList`, for each length of `axes!`.
#[proc_macro]
pub fn axis_list_impls(_: TokenStream) -> TokenStream {
    parse_source(&for_each_rank(&ranks::generate_axis_list_impls))
}

/// `Permute`, for each static rank.
#[proc_macro]
pub fn permute_impls(_: TokenStream) -> TokenStream {
    parse_source(&for_each_rank(&ranks::generate_permute_impls))
}

/// Returns `input` without its first token, and with the hygiene of that token.
///
/// A compile error that points into a `macro_rules!` expansion quotes the whole invocation, twice. If the
/// first token comes from the invocation, the items have no macro backtrace, and their errors stay short.
#[proc_macro]
pub fn without_backtrace(input: TokenStream) -> TokenStream {
    let mut tokens = input.into_iter();
    let anchor = tokens.next().expect("a token from the invocation");
    tokens::set_hygiene(tokens, tokens::get_span(&[anchor]))
}

/// Implements `From` between tensors whose shapes differ only in `Unit` versus `Const<1>`.
#[proc_macro]
pub fn unit_conversions(_: TokenStream) -> TokenStream {
    parse_source(&for_each_rank(&ranks::generate_unit_conversions))
}

/// The engine's loop nests.
#[proc_macro]
pub fn loop_nests(input: TokenStream) -> TokenStream {
    nest::expand(input)
}

/// Adds `try_name`, which returns a `Result`, beside the panicking function `name`. It is internal to `rankwise`.
///
/// The body has to end with `or_panic(result)`, whose `result` the variant returns. Each earlier `or_panic(result)`
/// becomes `result?`. The variant omits each `const { require_early(..) }`, which checks at compile time
/// an error that the variant returns at run time.
#[proc_macro_attribute]
pub fn with_try_variant(_: TokenStream, item: TokenStream) -> TokenStream {
    try_variant::expand(item)
}

/// Generates the methods of tensors and formulas from the table in `ops/elementwise/functions.rs`, whose
/// module documentation describes the syntax. It is internal to `rankwise`.
#[proc_macro_attribute]
pub fn elementwise_table(_: TokenStream, table: TokenStream) -> TokenStream {
    table::elementwise::expand(table)
}

/// Generates the methods of tensors and formulas from the table in `ops/reduce/methods.rs`, whose module
/// documentation describes the syntax. It is internal to `rankwise`.
#[proc_macro_attribute]
pub fn reduction_table(_: TokenStream, table: TokenStream) -> TokenStream {
    table::reductions::expand(table)
}
