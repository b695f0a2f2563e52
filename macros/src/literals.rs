//! `axes!` and `tensor!`.

use proc_macro::{Delimiter, Span, TokenStream, TokenTree};

use crate::ranks::MAX_STATIC_RANK;
use crate::tokens::{
    SyntaxError, fill_template, get_span, is_ident, is_punct, parse_integer, split_tokens,
    strip_invisible_groups, to_stream,
};

pub fn check_rank(rank: usize) -> Result<(), SyntaxError> {
    if rank > MAX_STATIC_RANK {
        let message =
            format!("{rank} axes are above the static limit of {MAX_STATIC_RANK}; use `DynRank`");
        return Err(SyntaxError::new(Span::call_site(), message));
    }
    Ok(())
}

pub fn expand_axes(
    crate_path: &TokenStream,
    axes: &[Vec<TokenTree>],
) -> Result<TokenStream, SyntaxError> {
    check_rank(axes.len())?;
    let mut seen: Vec<i128> = Vec::new();
    let mut tuple = TokenStream::new();
    for axis in axes {
        match parse_integer(axis) {
            Some(number) if number < 0 => {
                let message = format!("axis {number} is negative; axes count from 0");
                return Err(SyntaxError::new(get_span(axis), message));
            }
            Some(number) if seen.contains(&number) => {
                let message = format!("axis {number} is repeated; name each axis once");
                return Err(SyntaxError::new(get_span(axis), message));
            }
            number => seen.extend(number),
        }
        tuple.extend(emit_axis_type(crate_path, &strip_invisible_groups(axis)));
    }
    Ok(fill_template(
        "#0::Axes::<(#1)>::NEW",
        &[crate_path, &tuple],
    ))
}

/// Returns the type of `axis`, followed by a comma. `axis` is `Last`, `Axis::of(Name)` or a constant.
fn emit_axis_type(crate_path: &TokenStream, axis: &[TokenTree]) -> TokenStream {
    match axis {
        [.., last] if is_ident(last, "Last") => fill_template("#0::Last,", &[crate_path]),
        [.., owner, _, _, of, TokenTree::Group(name)]
            if is_ident(owner, "Axis") && is_ident(of, "of") =>
        {
            fill_template("#0::NamedAxis<#1>,", &[crate_path, &name.stream()])
        }
        _ => fill_template("#0::Axis<{ #1 }>,", &[crate_path, &to_stream(axis)]),
    }
}

/// Expands `tensor!`. `array` has one argument: the nested array, including its brackets.
pub fn expand_tensor(
    crate_path: &TokenStream,
    array: &[Vec<TokenTree>],
) -> Result<TokenStream, SyntaxError> {
    let array = array.concat();
    let rank = get_nesting_depth(&array);
    check_rank(rank)?;
    let template = format!(
        "#0::Tensor::<_, ({})>::new(#1)",
        "#0::Const<_>,".repeat(rank)
    );
    Ok(fill_template(&template, &[crate_path, &to_stream(&array)]))
}

/// Returns the number of bracket levels around the first element in `tokens`.
fn get_nesting_depth(tokens: &[TokenTree]) -> usize {
    match strip_invisible_groups(tokens).as_slice() {
        [TokenTree::Group(group)] if group.delimiter() == Delimiter::Bracket => {
            let before_repeat = group
                .stream()
                .into_iter()
                .take_while(|token| !is_punct(token, ';'));
            1 + split_tokens(before_repeat, ',')
                .first()
                .map_or(0, |first| get_nesting_depth(first))
        }
        _ => 0,
    }
}
