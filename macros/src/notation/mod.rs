//! `einsum!`, `rearrange!`, `reduce!` and `repeat!`.
//!
//! A call expands to the pattern as a constant, to bounds that infer the result's shape, and to one
//! call into the library, which plans the work from that constant.

mod arguments;
mod einops;
mod einsum;
mod inference;
mod pattern;

use proc_macro::{Literal, Span, TokenStream, TokenTree};

use crate::ranks::format_list;
use crate::tokens::{SyntaxError, fill_template, get_span, parse_source, to_stream};
use arguments::{Size, parse_pattern_text, parse_reduction};
use einops::EinopsOperation;
use pattern::{ELLIPSIS, Entry, Pattern, Term, get_anonymous_size, get_display_name};

type Argument = Vec<TokenTree>;

/// One macro invocation.
struct Call<'a> {
    pattern: Pattern,
    pattern_span: Span,
    /// The library's type for the operation.
    operation_type: String,
    operands: &'a [Argument],
    destination: Option<&'a Argument>,
    sizes: Vec<Size>,
}

/// `arguments` holds the macro's name, the library function's name, and then the user's arguments.
pub fn expand(
    crate_path: &TokenStream,
    arguments: &[Argument],
) -> Result<TokenStream, SyntaxError> {
    let [name, function, arguments @ ..] = arguments else {
        return Err(make_usage_error("a name and a function"));
    };
    let (name, function) = (to_stream(name).to_string(), to_stream(function).to_string());
    let has_destination = function.ends_with("_into");
    let einops = |operation| parse_einops_call(crate_path, operation, arguments, has_destination);
    let call = match name.as_str() {
        "rearrange" => einops(EinopsOperation::Rearrange),
        "reduce" => einops(EinopsOperation::Reduce),
        "repeat" => einops(EinopsOperation::Repeat),
        _ => parse_einsum_call(arguments, has_destination),
    }?;
    call.emit_call(crate_path, &function)
        .map_err(|message| make_pattern_error(call.pattern_span, &call.pattern.text, &message))
}

fn make_usage_error(expected: &str) -> SyntaxError {
    SyntaxError::new(Span::call_site(), format!("expected {expected}"))
}

fn make_pattern_error(span: Span, text: &str, message: &str) -> SyntaxError {
    SyntaxError::new(span, format!("in \"{text}\", {message}"))
}

fn parse_einsum_call(
    arguments: &[Argument],
    has_destination: bool,
) -> Result<Call<'_>, SyntaxError> {
    let [literal, tensors @ ..] = arguments else {
        return Err(make_usage_error("a pattern, then its operands"));
    };
    let (text, span) = (parse_pattern_text(literal)?, get_span(literal));
    let pattern =
        einsum::parse(&text).map_err(|message| make_pattern_error(span, &text, &message))?;
    let count = pattern.operands.len();
    if tensors.len() != count + usize::from(has_destination) {
        let message = format!(
            "the pattern needs {count} operand{}{}, but the call passes {}",
            if count == 1 { "" } else { "s" },
            if has_destination {
                " and a destination"
            } else {
                ""
            },
            tensors.len()
        );
        return Err(make_pattern_error(span, &text, &message));
    }
    let operation_type = match &pattern.operands[..] {
        [only] if only.names().all(|name| pattern.result.contains(name)) => "CopyOp",
        [_] => "ReduceOp<rw::reductions::Sum>",
        _ => "ContractOp",
    };
    Ok(Call {
        pattern,
        pattern_span: span,
        operation_type: operation_type.to_owned(),
        operands: &tensors[..count],
        destination: tensors.get(count),
        sizes: Vec::new(),
    })
}

fn parse_einops_call<'a>(
    crate_path: &TokenStream,
    operation: EinopsOperation,
    arguments: &'a [Argument],
    has_destination: bool,
) -> Result<Call<'a>, SyntaxError> {
    let [_, literal, rest @ ..] = arguments else {
        return Err(make_usage_error("a tensor, then a pattern"));
    };
    let (text, span) = (parse_pattern_text(literal)?, get_span(literal));
    let mut rest = rest.iter();
    let operation_type = if operation == EinopsOperation::Reduce {
        let argument = rest.next();
        let argument = argument
            .ok_or_else(|| make_usage_error("a reduction, such as `sum`, after the pattern"))?;
        format!("ReduceOp<rw::reductions::{}>", parse_reduction(argument)?)
    } else {
        "CopyOp".to_owned()
    };
    let destination = has_destination.then(|| {
        let is_not_size = |argument: &&Argument| Size::parse(crate_path, argument).is_err();
        let argument = rest.next().filter(is_not_size);
        argument.ok_or_else(|| make_usage_error("a destination, before any sizes"))
    });
    let destination = destination.transpose()?;
    let mut sizes: Vec<Size> = rest
        .map(|argument| Size::parse(crate_path, argument))
        .collect::<Result<_, _>>()?;
    let sized: Vec<&str> = sizes.iter().map(|size| size.name.as_str()).collect();
    let pattern = einops::parse(&text, operation, &sized)
        .map_err(|message| make_pattern_error(span, &text, &message))?;
    for name in pattern.names() {
        sizes.extend(get_anonymous_size(name).map(|size| Size::anonymous(crate_path, name, size)));
    }
    Ok(Call {
        pattern,
        pattern_span: span,
        operation_type,
        operands: &arguments[..1],
        destination,
        sizes,
    })
}

/// Formats `items` as `(((), A), B)`, the library's representation of a list of any length.
fn format_nested_list(items: &[String]) -> String {
    let push = |list: String, item: &String| format!("({list}, {item})");
    items.iter().fold("()".to_owned(), push)
}

impl Call<'_> {
    /// Emits the call to `function`. The user's expressions stay outside the block that declares items, so
    /// that those items cannot shadow the user's names. `match` keeps the expressions' temporaries alive.
    fn emit_call(&self, crate_path: &TokenStream, function: &str) -> Result<TokenStream, String> {
        self.pattern.check_size()?;
        let mut operands = fill_template("#0::__private::notation::Views::NONE", &[crate_path]);
        for operand in self.operands {
            operands = fill_template("#0.push((#1).view())", &[&operands, &to_stream(operand)]);
        }
        let mut sizes = parse_source("()");
        for size in &self.sizes {
            let template = "(#1, #0::__private::notation::to_extent(#2))";
            sizes = fill_template(template, &[crate_path, &sizes, &size.value]);
        }
        let (destination, inference, last) = match self.destination {
            Some(destination) => (to_stream(destination), String::new(), "_destination"),
            None => {
                let (items, function) =
                    inference::generate_result_shape(&self.pattern, &self.sizes)?;
                (parse_source("()"), items, function)
            }
        };
        let body = parse_source(&format!(
            "{} {inference} rw::{function}(Pattern, rw::PhantomData::<rw::{}>, operands, sizes, {last})",
            self.emit_pattern_constant(),
            self.operation_type,
        ));
        Ok(fill_template(
            "match (#1, #2, #3) {
                (operands, _destination, sizes) => { use #0::__private::notation as rw; #4 }
            }",
            &[crate_path, &operands, &destination, &sizes, &body],
        ))
    }

    /// Emits the type `Pattern`, which passes the pattern to the library as a constant.
    fn emit_pattern_constant(&self) -> String {
        let names = self.pattern.names();
        let position = |name: &str| names.iter().position(|candidate| *candidate == name);
        let number = |name: &String| position(name).expect("a name of the pattern").to_string();
        let entry = |entry: &Entry| match entry {
            Entry::Group(group) => {
                format!(
                    "rw::Entry::Group(&[{}])",
                    format_list(group.iter().map(number))
                )
            }
            Entry::Ellipsis => "rw::Entry::Ellipsis".to_owned(),
        };
        let term = |term: &Term| format!("&[{}]", format_list(term.0.iter().map(entry)));
        let quoted = |text: &str| Literal::string(text).to_string();
        let count = self.pattern.operands.len();
        format!(
            "struct Pattern;
            impl rw::ConstPattern<{}, {count}> for Pattern {{
                const NOTATION: rw::Notation<{count}> = rw::Notation {{
                    text: {}, names: &[{}], ellipsis: ::core::option::Option::{:?},
                    operands: [{}], result: {}, sized: &[{}],
                }};
            }}",
            self.pattern.capacity(),
            quoted(&self.pattern.text),
            format_list(names.iter().map(|name| quoted(get_display_name(name)))),
            position(ELLIPSIS),
            format_list(self.pattern.operands.iter().map(term)),
            term(&self.pattern.result),
            format_list(self.sizes.iter().map(|size| number(&size.name))),
        )
    }
}
