//! The attribute that derives a function's `try_` variant from its panicking form.

use proc_macro::{Group, Ident, Span, TokenStream, TokenTree};

use crate::function::{Function, starts_with};
use crate::tokens::{fill_template_at, is_ident, is_punct, parse_source, to_stream};

/// The attributes that describe only the panicking form.
const PANICKING_ATTRIBUTES: [&str; 3] = ["doc", "must_use", "track_caller"];
/// The `try_` variant omits each `const` block that calls this function.
const EARLY_CHECK: &str = "require_early";

pub fn expand(item: TokenStream) -> TokenStream {
    let tokens: Vec<TokenTree> = item.into_iter().collect();
    let function = Function::parse(&tokens).expect("expected a function with a body");
    let body_tokens: Vec<TokenTree> = function.body.stream().into_iter().collect();
    let statements: Vec<&[TokenTree]> = body_tokens
        .split_inclusive(|token| is_punct(token, ';'))
        .collect();

    let mut output = to_stream(&tokens[..tokens.len() - 1]);
    let panicking_body = statements
        .iter()
        .map(|statement| collapse_const_block(statement));
    output.extend([replace_contents(function.body, panicking_body.collect())]);

    output.extend(function.write_try_signature());
    let mut try_body: Vec<TokenTree> = statements
        .iter()
        .filter(|statement| !is_early_check(statement))
        .flat_map(|statement| collapse_const_block(statement))
        .collect();
    try_body.pop_if(|last| is_punct(last, ';'));
    output.extend([replace_contents(function.body, rewrite_body(&try_body))]);
    output
}

impl Function<'_> {
    fn write_try_signature(&self) -> TokenStream {
        let name = self.name;
        let signature = to_stream(&[self.generics_and_parameters, self.return_type].concat());
        let is_associated = signature.to_string().to_lowercase().contains("self");
        let prefix = if is_associated { "Self::" } else { "" };
        let mut output = parse_source(&format!(
            "#[doc = \"As [`{name}`]({prefix}{name}()), but returns an error instead of panicking.\"]"
        ));
        output.extend(
            self.attributes
                .iter()
                .filter(|[_, group]| {
                    !PANICKING_ATTRIBUTES
                        .iter()
                        .any(|name| starts_with(group, name))
                })
                .map(|attribute| to_stream(attribute)),
        );
        output.extend(to_stream(self.qualifiers));
        output.extend([TokenTree::from(Ident::new(
            &format!("try_{name}"),
            name.span(),
        ))]);
        output.extend(to_stream(self.generics_and_parameters));
        let value_type = self
            .return_type
            .get(2..)
            .map_or_else(|| parse_source("()"), to_stream);
        output.extend(fill_template_at(
            name.span(),
            "-> Result<#0, crate::Error>",
            &[&value_type],
        ));
        output.extend(to_stream(self.where_clause));
        output
    }
}

fn is_early_check(statement: &[TokenTree]) -> bool {
    matches!(statement, [keyword, block, _] if is_ident(keyword, "const") && starts_with(block, EARLY_CHECK))
}

/// Gives a `const` block of several lines the span of its keyword, so that a build error quotes one line.
fn collapse_const_block(statement: &[TokenTree]) -> TokenStream {
    match statement {
        [keyword, block, _]
            if is_ident(keyword, "const") && block.span().line() != block.span().end().line() =>
        {
            relocate(to_stream(statement), keyword.span())
        }
        _ => to_stream(statement),
    }
}

fn relocate(tokens: TokenStream, location: Span) -> TokenStream {
    let relocate_token = |mut token: TokenTree| {
        if let TokenTree::Group(group) = &token {
            token = replace_contents(group, relocate(group.stream(), location));
        }
        token.set_span(token.span().located_at(location));
        token
    };
    tokens.into_iter().map(relocate_token).collect()
}

/// Replaces the final `or_panic(result)` of `body` by `result`, and each earlier one by `result?`.
fn rewrite_body(body: &[TokenTree]) -> TokenStream {
    let [statements @ .., function, TokenTree::Group(result)] = body else {
        panic!("expected the body to end with `or_panic(result)`");
    };
    assert!(
        is_ident(function, "or_panic"),
        "expected the body to end with `or_panic(result)`"
    );
    let mut output = propagate_errors(to_stream(statements));
    output.extend(rewrite_argument(result));
    output
}

/// Returns the expression inside the parentheses of an `or_panic` call.
fn rewrite_argument(parentheses: &Group) -> TokenStream {
    let mut tokens: Vec<TokenTree> = parentheses.stream().into_iter().collect();
    tokens.pop_if(|last| is_punct(last, ','));
    propagate_errors(to_stream(&tokens))
}

fn propagate_errors(tokens: TokenStream) -> TokenStream {
    let mut output = TokenStream::new();
    let mut is_argument = false;
    for token in tokens {
        let span = token.span();
        match token {
            TokenTree::Group(group) if std::mem::take(&mut is_argument) => {
                output.extend(fill_template_at(span, "#0?", &[&rewrite_argument(&group)]));
            }
            TokenTree::Group(group) => {
                output.extend([replace_contents(&group, propagate_errors(group.stream()))])
            }
            token if is_ident(&token, "or_panic") => is_argument = true,
            token => output.extend([token]),
        }
    }
    output
}

fn replace_contents(group: &Group, contents: TokenStream) -> TokenTree {
    let mut replacement = Group::new(group.delimiter(), contents);
    replacement.set_span(group.span());
    replacement.into()
}
