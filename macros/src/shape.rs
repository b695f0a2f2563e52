//! `shape!`.

use proc_macro::{Spacing, TokenStream, TokenTree};

use crate::literals::check_rank;
use crate::tokens::{
    SyntaxError, fill_template, get_span, is_ident, is_punct, parse_source, split_tokens,
    strip_invisible_groups, to_stream,
};

pub fn expand_shape(
    crate_path: &TokenStream,
    pieces: &[Vec<TokenTree>],
) -> Result<TokenStream, SyntaxError> {
    let entries = rejoin_generic_arguments(pieces);
    check_rank(entries.len())?;
    let mut tuple = TokenStream::new();
    for entry in &entries {
        tuple.extend(match find_name_colon(entry) {
            Some(colon) => {
                let (name, size) = (
                    to_stream(&entry[..colon]),
                    emit_extent(crate_path, &entry[colon + 1..])?,
                );
                fill_template("#0::Named<#1, #2>,", &[crate_path, &name, &size])
            }
            None => fill_template("#0,", &[&emit_extent(crate_path, entry)?]),
        });
    }
    Ok(fill_template("(#0)", &[&tuple]))
}

/// Rejoins the `pieces` that were split at a comma inside the angle brackets of a `Plus` or a `Times`.
fn rejoin_generic_arguments(pieces: &[Vec<TokenTree>]) -> Vec<Vec<TokenTree>> {
    let mut entries: Vec<Vec<TokenTree>> = Vec::new();
    let mut depth = 0usize;
    for piece in pieces {
        match entries.last_mut() {
            Some(entry) if depth > 0 => {
                entry.extend(parse_source(",").into_iter().chain(piece.clone()))
            }
            _ => entries.push(piece.clone()),
        }
        let is_opening =
            |[name, bracket]: &&[TokenTree; 2]| is_symbolic_extent(name) && is_punct(bracket, '<');
        let closing_brackets = piece.iter().rev().take_while(|token| is_punct(token, '>'));
        depth = (depth + piece.array_windows().filter(is_opening).count())
            .saturating_sub(closing_brackets.count());
    }
    entries
}

fn is_symbolic_extent(token: &TokenTree) -> bool {
    is_ident(token, "Plus") || is_ident(token, "Times")
}

/// Returns the index in `entry` of the colon after an axis name, ignoring `::` path separators.
fn find_name_colon(entry: &[TokenTree]) -> Option<usize> {
    let is_path_separator = |index: usize| {
        matches!(&entry[index], TokenTree::Punct(colon) if *colon == ':' && colon.spacing() == Spacing::Joint)
            && entry.get(index + 1).is_some_and(|next| is_punct(next, ':'))
    };
    (1..entry.len()).find(|&index| {
        is_punct(&entry[index], ':') && !is_path_separator(index) && !is_path_separator(index - 1)
    })
}

fn emit_extent(crate_path: &TokenStream, tokens: &[TokenTree]) -> Result<TokenStream, SyntaxError> {
    let tokens = strip_invisible_groups(tokens);
    let template = match tokens.as_slice() {
        [symbol, open, operands @ .., close]
            if is_symbolic_extent(symbol) && is_punct(open, '<') && is_punct(close, '>') =>
        {
            let [left, right] =
                &rejoin_generic_arguments(&split_tokens(operands.iter().cloned(), ','))[..]
            else {
                let message = format!("`{symbol}` takes two extents; nest it for more");
                return Err(SyntaxError::new(get_span(&tokens), message));
            };
            let (left, right) = (
                emit_extent(crate_path, left)?,
                emit_extent(crate_path, right)?,
            );
            return Ok(fill_template(
                &format!("#0::{symbol}<#1, #2>"),
                &[crate_path, &left, &right],
            ));
        }
        [.., last] if is_ident(last, "Dyn") => "#0::Dyn",
        [.., last] if is_ident(last, "Unit") => "#0::Unit",
        [_] => "#0::Const<#1>",
        _ => "#0::Const<{ #1 }>",
    };
    Ok(fill_template(template, &[crate_path, &to_stream(&tokens)]))
}
