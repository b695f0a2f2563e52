//! `s!`, which turns literal bounds into types so that the slice's extents stay static.

use proc_macro::{Spacing, Span, TokenStream, TokenTree};

use crate::tokens::{
    SyntaxError, fill_template, get_span, is_ident, is_punct, parse_integer, parse_source,
    split_tokens, strip_invisible_groups, to_stream,
};

pub fn expand_slice(
    crate_path: &TokenStream,
    items: &[Vec<TokenTree>],
) -> Result<TokenStream, SyntaxError> {
    let private_path = fill_template("#0::__private", &[crate_path]);
    let mut list = parse_source("()");
    for tokens in items.iter().rev() {
        list = fill_template("(#0, #1)", &[&emit_item(&private_path, tokens)?, &list]);
    }
    Ok(fill_template(
        &format!("#0::Slice::<_, {}>::new(#1)", items.len()),
        &[crate_path, &list],
    ))
}

fn emit_item(private_path: &TokenStream, tokens: &[TokenTree]) -> Result<TokenStream, SyntaxError> {
    let parts = split_tokens(tokens.iter().cloned(), ';');
    let (is_dyn, body) = match parts[0].as_slice() {
        [first, rest @ ..] if is_ident(first, "dyn") => (true, strip_invisible_groups(rest)),
        all => (false, strip_invisible_groups(all)),
    };
    let step = parts.get(1).map(Vec::as_slice);
    let literal_step = step.map_or(Some(1), parse_integer);
    if literal_step == Some(0) {
        return Err(SyntaxError::new(
            get_span(&parts[1]),
            "a slice's step cannot be 0",
        ));
    }

    let range = Range::parse(&body);
    if let (Some(range), Some(step)) = (&range, literal_step)
        && let Some((start, end)) = range.parse_literal_bounds()
        && !is_dyn
    {
        return Ok(fill_template(
            &format_literal_range(start, end, step, get_span(&body))?,
            &[private_path],
        ));
    }
    let unstepped = match (range, parse_integer(&body)) {
        (Some(range), _) => range.emit_runtime_range(private_path),
        (None, Some(_)) if step.is_some() => {
            return Err(SyntaxError::new(
                get_span(&body),
                "only a range can have a step",
            ));
        }
        (None, Some(index)) => {
            fill_template(&format!("#0::ConstIndex::<{{ {index} }}>"), &[private_path])
        }
        (None, None) => fill_template(
            "#0::into_runtime_item(#1)",
            &[private_path, &to_stream(&body)],
        ),
    };
    Ok(match (step, literal_step) {
        (None, _) => unstepped,
        (Some(_), Some(step)) => fill_template(
            &format!("#0::RuntimeRange::with_step::<{{ {step} }}>(#1)"),
            &[private_path, &unstepped],
        ),
        (Some(step), None) => fill_template(
            "#0::RuntimeRange::with_runtime_step(#1, #2)",
            &[private_path, &unstepped, &to_stream(step)],
        ),
    })
}

/// A literal position on an axis.
#[derive(Clone, Copy)]
enum Bound {
    FromStart(i128),
    FromEnd(i128),
}

impl Bound {
    /// Returns the encoding that the library's `ConstRange` reads: `!n` is the offset `n` from the end.
    fn encode(self) -> i128 {
        match self {
            Self::FromStart(offset) => offset,
            Self::FromEnd(offset) => !offset,
        }
    }
}

fn format_literal_range(
    start: Bound,
    end: Bound,
    step: i128,
    span: Span,
) -> Result<String, SyntaxError> {
    use Bound::{FromEnd, FromStart};
    let stride = step.unsigned_abs();
    let extent = match (start, end) {
        (FromStart(low), FromStart(high)) | (FromEnd(high), FromEnd(low)) => {
            let Ok(len) = u128::try_from(high - low) else {
                let message =
                    "this range starts after its end; to go backwards write `low..high;-1`";
                return Err(SyntaxError::new(span, message));
            };
            format!("FixedLength<{}>", len.div_ceil(stride))
        }
        (FromStart(0), FromEnd(0)) if stride == 1 => "FullRange".to_owned(),
        (FromStart(a), FromEnd(b)) => format!("StartRelativeStart<{}, {stride}>", a + b),
        (FromEnd(a), FromStart(b)) => format!("EndRelativeStart<{}, {stride}>", a + b),
    };
    let (start, end) = (start.encode(), end.encode());
    Ok(format!(
        "#0::ConstRange::<#0::{extent}, {{ {start} }}, {{ {end} }}, {{ {step} }}>::NEW"
    ))
}

/// A parsed range expression. `start` or `end` is empty if that bound is omitted.
struct Range<'a> {
    start: &'a [TokenTree],
    end: &'a [TokenTree],
    inclusive: bool,
}

impl<'a> Range<'a> {
    fn parse(tokens: &'a [TokenTree]) -> Option<Self> {
        let operator_index = tokens.array_windows().position(|[first, second]| {
            matches!(first, TokenTree::Punct(dot) if *dot == '.' && dot.spacing() == Spacing::Joint)
                && is_punct(second, '.')
        })?;
        let inclusive = tokens
            .get(operator_index + 2)
            .is_some_and(|token| is_punct(token, '='));
        let end = &tokens[operator_index + 2 + usize::from(inclusive)..];
        Some(Self {
            start: &tokens[..operator_index],
            end,
            inclusive,
        })
    }

    fn parse_literal_bounds(&self) -> Option<(Bound, Bound)> {
        let bound = |tokens: &[TokenTree], inclusive_offset: i128| {
            parse_integer(tokens).map(|value| match value {
                0.. => Bound::FromStart(value + inclusive_offset),
                _ => Bound::FromEnd(-value - inclusive_offset),
            })
        };
        let start = if self.start.is_empty() {
            Bound::FromStart(0)
        } else {
            bound(self.start, 0)?
        };
        let inclusive_offset = i128::from(self.inclusive);
        let end = if self.end.is_empty() {
            Bound::FromEnd(0)
        } else {
            bound(self.end, inclusive_offset)?
        };
        Some((start, end))
    }

    /// Emits a `RuntimeRange`. Each bound is converted separately, so that `start..-1` may mix integer types.
    fn emit_runtime_range(&self, private_path: &TokenStream) -> TokenStream {
        let mut template = String::from("#0::RuntimeRange::FULL");
        if !self.start.is_empty() {
            template += ".with_start(#1)";
        }
        if !self.end.is_empty() {
            template += if self.inclusive {
                ".with_inclusive_end(#2)"
            } else {
                ".with_end(#2)"
            };
        }
        fill_template(
            &template,
            &[private_path, &to_stream(self.start), &to_stream(self.end)],
        )
    }
}
