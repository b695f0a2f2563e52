//! Splits a function item into the parts that the attribute macros rearrange.

use proc_macro::{Delimiter, Group, TokenTree};

use crate::tokens::{is_ident, is_punct};

/// `#` and a bracketed group.
pub type Attribute = [TokenTree; 2];

/// A function item with a body.
pub struct Function<'a> {
    pub attributes: &'a [Attribute],
    /// From the visibility up to and including `fn`.
    pub qualifiers: &'a [TokenTree],
    pub name: &'a TokenTree,
    pub generics_and_parameters: &'a [TokenTree],
    /// `->` and the type, or nothing.
    pub return_type: &'a [TokenTree],
    pub where_clause: &'a [TokenTree],
    pub body: &'a Group,
}

impl<'a> Function<'a> {
    pub fn parse(tokens: &'a [TokenTree]) -> Option<Self> {
        let (TokenTree::Group(body), tokens) = tokens.split_last()? else {
            return None;
        };
        let (attributes, tokens) = split_attributes(tokens);
        let fn_index = tokens.iter().position(|token| is_ident(token, "fn"))?;
        let (qualifiers, tokens) = tokens.split_at(fn_index + 1);
        let (name, tokens) = tokens.split_first()?;
        let (generics_and_parameters, tokens) = tokens.split_at(find_parameters(tokens)? + 1);
        let where_index = tokens.iter().position(|token| is_ident(token, "where"));
        let (return_type, where_clause) = tokens.split_at(where_index.unwrap_or(tokens.len()));
        Some(Self {
            attributes,
            qualifiers,
            name,
            generics_and_parameters,
            return_type,
            where_clause,
            body,
        })
    }
}

/// Returns the leading attributes of `item`, and the tokens that follow them.
pub fn split_attributes(item: &[TokenTree]) -> (&[Attribute], &[TokenTree]) {
    let pairs = item.as_chunks::<2>().0;
    let is_attribute = |[first, _]: &&Attribute| is_punct(first, '#');
    let count = pairs.iter().take_while(is_attribute).count();
    (&pairs[..count], &item[2 * count..])
}

/// Returns true if `group` is a group whose first token is the identifier `name`.
pub fn starts_with(group: &TokenTree, name: &str) -> bool {
    matches!(group, TokenTree::Group(group)
        if group.stream().into_iter().next().is_some_and(|first| is_ident(&first, name)))
}

/// Returns the index of the parameter list, which is the first parenthesized group outside the generics.
fn find_parameters(tokens: &[TokenTree]) -> Option<usize> {
    let (mut depth, mut follows_minus) = (0, false);
    tokens.iter().position(|token| {
        depth += i32::from(is_punct(token, '<')) - i32::from(is_punct(token, '>') && !follows_minus);
        follows_minus = is_punct(token, '-');
        depth == 0 && matches!(token, TokenTree::Group(group) if group.delimiter() == Delimiter::Parenthesis)
    })
}
