//! Detects whether an operand is the destination, by comparing the text of the two place expressions.

use proc_macro::{Delimiter, TokenStream, TokenTree};

use super::parse::get_group_tokens;
use crate::tokens::{is_punct, strip_invisible_groups, to_stream};

/// Returns the text of a place expression (a variable, a field or an element) without `&`, `*` and
/// parentheses. Returns `None` for an index with a call or a block, which may select a different element on
/// each evaluation.
pub fn get_place_text(tokens: &[TokenTree]) -> Option<String> {
    match strip_invisible_groups(tokens).as_slice() {
        [first, rest @ ..]
            if is_punct(first, '&') || is_punct(first, '*') || first.to_string() == "mut" =>
        {
            get_place_text(rest)
        }
        [TokenTree::Group(group)] if group.delimiter() == Delimiter::Parenthesis => {
            get_place_text(&get_group_tokens(group))
        }
        tokens @ [TokenTree::Ident(_), ..] => {
            let is_part = |token: &TokenTree| match token {
                TokenTree::Group(group) => {
                    group.delimiter() == Delimiter::Bracket && !has_call(group.stream())
                }
                TokenTree::Punct(punct) => matches!(punct.as_char(), '.' | ':'),
                _ => true,
            };
            tokens
                .iter()
                .all(is_part)
                .then(|| tokens.iter().map(TokenTree::to_string).collect())
        }
        _ => None,
    }
}

/// Returns every identifier in `tokens`, including those in nested groups.
fn collect_identifiers(tokens: TokenStream) -> Vec<String> {
    let visit_token = |token: TokenTree| match token {
        TokenTree::Group(group) => collect_identifiers(group.stream()),
        TokenTree::Ident(ident) => vec![ident.to_string()],
        _ => Vec::new(),
    };
    tokens.into_iter().flat_map(visit_token).collect()
}

/// Returns true if `code` refers to the variable or field at the root of `destination`.
pub fn refers_to_destination(code: &TokenStream, destination: &[TokenTree]) -> bool {
    let destination = strip_invisible_groups(destination);
    let prefixes = (1..=destination.len()).rev().map(|len| &destination[..len]);
    let mut roots = prefixes.filter(|prefix| {
        let is_called = matches!(destination.get(prefix.len()), Some(TokenTree::Group(_)));
        !is_called && get_place_text(prefix).is_some()
    });
    let root = roots
        .next()
        .map(|root| collect_identifiers(to_stream(root)))
        .unwrap_or_default();
    root.is_empty()
        || collect_identifiers(code.clone())
            .windows(root.len())
            .any(|window| window == root)
}

fn has_call(index: TokenStream) -> bool {
    index.into_iter().any(|token| match token {
        TokenTree::Group(group) => {
            matches!(group.delimiter(), Delimiter::Parenthesis | Delimiter::Brace)
                || has_call(group.stream())
        }
        _ => false,
    })
}

/// Returns the local variables in the place expression `tokens`, from left to right.
pub fn collect_variables(tokens: &[TokenTree], is_index: bool) -> Vec<TokenTree> {
    let text = |index: usize| {
        tokens
            .get(index)
            .map(TokenTree::to_string)
            .unwrap_or_default()
    };
    // A static or a constant cannot be shadowed. Outside an index, a single uppercase letter is assumed to be
    // a local matrix.
    let is_item = |name: &str| name.starts_with(char::is_uppercase) && (is_index || name.len() > 1);
    let visit_token = |(index, token): (usize, &TokenTree)| match token {
        TokenTree::Group(group) => collect_variables(
            &get_group_tokens(group),
            is_index || group.delimiter() == Delimiter::Bracket,
        ),
        TokenTree::Ident(_)
            if !is_item(&text(index))
                && !["self", "mut", "as"].contains(&&*text(index))
                && ![".", ":", "as"].contains(&&*text(index.wrapping_sub(1)))
                && text(index + 1) != ":" =>
        {
            vec![token.clone()]
        }
        _ => Vec::new(),
    };
    tokens.iter().enumerate().flat_map(visit_token).collect()
}
