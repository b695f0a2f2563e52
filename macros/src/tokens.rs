//! Helpers for parsing and generating tokens.
//!
//! Each user-facing macro is called by a `macro_rules!` wrapper in `rankwise` that passes `$crate` first, so
//! the expansion works under any name for the dependency.

use proc_macro::{Delimiter, Group, Literal, Span, TokenStream, TokenTree};

/// An error in a macro's input.
pub struct SyntaxError {
    message: String,
    span: Span,
}

impl SyntaxError {
    pub fn new(span: Span, message: impl Into<String>) -> Self {
        Self {
            message: message.into(),
            span,
        }
    }

    pub fn into_tokens(self) -> TokenStream {
        let call = parse_source(&format!(
            "::core::compile_error! {{ {} }}",
            Literal::string(&self.message)
        ));
        let spanned = call.into_iter().map(|mut token| {
            token.set_span(self.span);
            token
        });
        spanned.collect()
    }
}

/// Calls `expand` with the path of `rankwise` and the comma-separated arguments that follow it.
pub fn with_crate_path(
    input: TokenStream,
    expand: impl FnOnce(&TokenStream, &[Vec<TokenTree>]) -> Result<TokenStream, SyntaxError>,
) -> TokenStream {
    let mut tokens = input.into_iter();
    let crate_path: TokenStream = tokens.next().into_iter().collect();
    expand(&crate_path, &split_tokens(tokens, ',')).unwrap_or_else(SyntaxError::into_tokens)
}

/// Parses `source`, which this crate generated, into tokens.
pub fn parse_source(source: &str) -> TokenStream {
    source
        .parse()
        .expect("generated code has balanced delimiters")
}

/// Parses `template` and substitutes `parts[k]` for each `#k`. The parts keep their spans.
pub fn fill_template(template: &str, parts: &[&TokenStream]) -> TokenStream {
    substitute(parse_source(template), parts)
}

/// Like [`fill_template`], but gives the tokens of `template` the `span`, so that their errors point at it.
pub fn fill_template_at(span: Span, template: &str, parts: &[&TokenStream]) -> TokenStream {
    substitute(set_spans(parse_source(template), span), parts)
}

fn set_spans(tokens: TokenStream, span: Span) -> TokenStream {
    let set_span = |mut token: TokenTree| {
        if let TokenTree::Group(group) = &token {
            token = Group::new(group.delimiter(), set_spans(group.stream(), span)).into();
        }
        token.set_span(span);
        token
    };
    tokens.into_iter().map(set_span).collect()
}

fn substitute(template: TokenStream, parts: &[&TokenStream]) -> TokenStream {
    let mut filled = TokenStream::new();
    let mut tokens = template.into_iter().peekable();
    while let Some(token) = tokens.next() {
        let part = tokens.peek().filter(|_| is_punct(&token, '#'));
        match (
            part.and_then(|number| number.to_string().parse::<usize>().ok()),
            token,
        ) {
            (Some(number), _) => {
                tokens.next();
                filled.extend(parts[number].clone());
            }
            (None, TokenTree::Group(group)) => {
                let inner = substitute(group.stream(), parts);
                let mut inner = Group::new(group.delimiter(), inner);
                inner.set_span(group.span());
                filled.extend([TokenTree::Group(inner)]);
            }
            (None, token) => filled.extend([token]),
        }
    }
    filled
}

/// Returns `tokens` with their source locations unchanged and with the hygiene of `span`.
pub fn set_hygiene(tokens: impl IntoIterator<Item = TokenTree>, span: Span) -> TokenStream {
    let resolve = |token: TokenTree| {
        let resolved_span = token.span().resolved_at(span);
        let mut token = match token {
            TokenTree::Group(group) => {
                Group::new(group.delimiter(), set_hygiene(group.stream(), span)).into()
            }
            token => token,
        };
        token.set_span(resolved_span);
        token
    };
    tokens.into_iter().map(resolve).collect()
}

pub fn to_stream(tokens: &[TokenTree]) -> TokenStream {
    tokens.iter().cloned().collect()
}

pub fn is_punct(token: &TokenTree, expected: char) -> bool {
    matches!(token, TokenTree::Punct(punct) if punct.as_char() == expected)
}

pub fn is_ident(token: &TokenTree, expected: &str) -> bool {
    matches!(token, TokenTree::Ident(ident) if ident.to_string() == expected)
}

/// Splits `tokens` at each `separator` outside brackets. A trailing separator is allowed.
pub fn split_tokens(
    tokens: impl IntoIterator<Item = TokenTree>,
    separator: char,
) -> Vec<Vec<TokenTree>> {
    let tokens: Vec<TokenTree> = tokens.into_iter().collect();
    let mut parts: Vec<Vec<TokenTree>> = tokens
        .split(|token| is_punct(token, separator))
        .map(<[TokenTree]>::to_vec)
        .collect();
    parts.pop_if(|last| last.is_empty());
    parts
}

/// Removes the `Delimiter::None` groups that `macro_rules!` puts around a fragment.
pub fn strip_invisible_groups(tokens: &[TokenTree]) -> Vec<TokenTree> {
    match tokens {
        [TokenTree::Group(group)] if group.delimiter() == Delimiter::None => {
            strip_invisible_groups(&group.stream().into_iter().collect::<Vec<TokenTree>>())
        }
        _ => tokens.to_vec(),
    }
}

pub fn get_span(tokens: &[TokenTree]) -> Span {
    strip_invisible_groups(tokens)
        .first()
        .map_or_else(Span::call_site, TokenTree::span)
}

/// Returns the value of `tokens` if they are an integer literal, optionally negated.
pub fn parse_integer(tokens: &[TokenTree]) -> Option<i128> {
    match strip_invisible_groups(tokens).as_slice() {
        [minus, rest @ ..] if is_punct(minus, '-') => parse_integer(rest).map(|value| -value),
        [TokenTree::Literal(literal)] => {
            let text = literal.to_string().replace('_', "");
            let digits = text.split(['u', 'i']).next()?;
            match digits.get(..2) {
                Some("0x") => i128::from_str_radix(&digits[2..], 16).ok(),
                Some("0o") => i128::from_str_radix(&digits[2..], 8).ok(),
                Some("0b") => i128::from_str_radix(&digits[2..], 2).ok(),
                _ => digits.parse().ok(),
            }
        }
        _ => None,
    }
}
