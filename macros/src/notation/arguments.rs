//! Parses the arguments of the notation macros, except for the syntax inside the pattern.

use proc_macro::{TokenStream, TokenTree};

use crate::tokens::{
    SyntaxError, fill_template, get_span, is_punct, parse_integer, parse_source,
    strip_invisible_groups, to_stream,
};

/// An axis whose extent the caller gives.
pub struct Size {
    pub name: String,
    /// An expression whose type is an extent, once `rw::to_extent` has been applied to it.
    pub value: TokenStream,
    /// True if `value` is the literal 1, which is omitted from products.
    pub is_one: bool,
}

impl Size {
    /// Parses `argument` as `name = value`.
    pub fn parse(crate_path: &TokenStream, argument: &[TokenTree]) -> Result<Self, SyntaxError> {
        let tokens = strip_invisible_groups(argument);
        let (name, value) = match &tokens[..] {
            [TokenTree::Ident(name), equals, value @ ..] if is_punct(equals, '=') => (name, value),
            _ => {
                let message = "expected the size of an axis, as `name = value`";
                return Err(SyntaxError::new(get_span(argument), message));
            }
        };
        let value = strip_invisible_groups(value);
        Ok(Self {
            name: name.to_string().trim_start_matches("r#").to_owned(),
            is_one: parse_integer(&value) == Some(1),
            value: match parse_constant(&value) {
                Some(constant) => fill_template("#0::Const::<{ #1 }>", &[crate_path, &constant]),
                None => to_stream(&value),
            },
        })
    }

    pub fn anonymous(crate_path: &TokenStream, name: &str, size: &str) -> Self {
        Self {
            name: name.to_owned(),
            value: fill_template("#0::Const::<#1>", &[crate_path, &parse_source(size)]),
            is_one: false,
        }
    }
}

/// Returns the expression in `value` if it is a literal, a `const` block, or an uppercase identifier.
fn parse_constant(value: &[TokenTree]) -> Option<TokenStream> {
    let is_uppercase =
        |name: String| name.starts_with(char::is_uppercase) && !name.contains(char::is_lowercase);
    match value {
        [TokenTree::Ident(word), TokenTree::Group(block)] if word.to_string() == "const" => {
            Some(block.stream())
        }
        [TokenTree::Ident(name)] if is_uppercase(name.to_string()) => Some(to_stream(value)),
        _ => parse_integer(value).map(|_| to_stream(value)),
    }
}

/// Returns the text of the string literal `argument`, with consecutive whitespace collapsed to one space.
pub fn parse_pattern_text(argument: &[TokenTree]) -> Result<String, SyntaxError> {
    let source = match &strip_invisible_groups(argument)[..] {
        [TokenTree::Literal(literal)] => literal.to_string(),
        _ => String::new(),
    };
    let quoted = source.trim_start_matches('r').trim_matches('#');
    let Some(text) = (quoted.strip_prefix('"')).and_then(|text| text.strip_suffix('"')) else {
        let message = "expected the pattern, as a string literal";
        return Err(SyntaxError::new(get_span(argument), message));
    };
    let text = ["\\\n", "\\n", "\\t"]
        .iter()
        .fold(text.to_owned(), |text, space| text.replace(space, " "));
    Ok(text.split_whitespace().collect::<Vec<&str>>().join(" "))
}

/// Returns the name of the library's type for the reduction `argument`.
pub fn parse_reduction(argument: &[TokenTree]) -> Result<&'static str, SyntaxError> {
    match to_stream(&strip_invisible_groups(argument))
        .to_string()
        .as_str()
    {
        "sum" => Ok("Sum"),
        "mean" => Ok("Mean"),
        "min" => Ok("Min"),
        "max" => Ok("Max"),
        "product" | "prod" => Ok("Product"),
        other => Err(SyntaxError::new(
            get_span(argument),
            format!("expected `sum`, `mean`, `min`, `max` or `product`, found `{other}`"),
        )),
    }
}
