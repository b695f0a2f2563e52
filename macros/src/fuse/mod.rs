//! `fuse!`: parses an expression, and rewrites it as calls that build a formula.

mod emit;
mod methods;
mod parse;
mod places;

use proc_macro::{TokenStream, TokenTree};

use crate::tokens::SyntaxError;
use methods::MethodTable;

/// The input is a group, followed by the lists of a [`MethodTable`]. The group contains the path of
/// `rankwise`, the name of a schedule, `panics` or `fails`, and the formula.
pub fn expand(input: TokenStream) -> TokenStream {
    let input: Vec<TokenTree> = input.into_iter().collect();
    let [TokenTree::Group(invocation), method_lists @ ..] = input.as_slice() else {
        unreachable!("expected a group from the `rankwise` wrapper macro");
    };
    let tokens = parse::get_group_tokens(invocation);
    let [crate_path, schedule, mode, formula @ ..] = tokens.as_slice() else {
        unreachable!(
            "expected `crate_path`, `schedule` and `mode` from the `rankwise` wrapper macro"
        );
    };
    parse::parse_statement(formula, &MethodTable::parse(method_lists))
        .map(|statement| {
            emit::emit_statement(
                &statement,
                crate_path,
                schedule,
                mode.to_string() == "fails",
            )
        })
        .unwrap_or_else(SyntaxError::into_tokens)
}
