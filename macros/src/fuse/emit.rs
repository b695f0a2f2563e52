//! Emits a parsed formula as one expression, so that borrowed temporaries live until it has been evaluated.

use proc_macro::{Ident, Punct, Spacing, Span, TokenStream, TokenTree};

use super::methods::Method;
use super::parse::{Call, Expression, Statement};
use super::places::{collect_variables, get_place_text, refers_to_destination};
use crate::tokens::{
    fill_template, fill_template_at, get_span, is_punct, parse_integer, to_stream,
};

pub fn emit_statement(
    statement: &Statement,
    crate_path: &TokenTree,
    schedule: &TokenTree,
    is_fallible: bool,
) -> TokenStream {
    let path = fill_template("#0::__private::fuse", &[&crate_path.clone().into()]);
    let label = Ident::new("fuse", Span::mixed_site());
    let emitter = Emitter {
        schedule: fill_template("#0::#1", &[&path, &schedule.clone().into()]),
        path,
        label: is_fallible
            .then(|| to_stream(&[Punct::new('\'', Spacing::Joint).into(), label.into()])),
        destination: None,
    };
    let value = match (&statement.assignment, &statement.value) {
        (Some((destination, operator)), value) => {
            emitter.emit_unwrap(&emitter.emit_assignment(destination, operator, value))
        }
        // A place expression is borrowed, so the result is a copy of the tensor.
        (None, value @ Expression::Verbatim(tokens)) if get_place_text(tokens).is_some() => emitter
            .emit_evaluation(&fill_template(
                "#0 .apply(|operand| operand)",
                &[&emitter.emit_formula(value)],
            )),
        (None, value) => emitter.emit_value(value),
    };
    let body = match &emitter.label {
        Some(label) => fill_template(
            "#1: { ::core::result::Result::<_, #2::Error>::Ok(#0) }",
            &[&value, label, &crate_path.clone().into()],
        ),
        None => value,
    };
    fill_template(
        "{ #[allow(unused_imports)] use #0::fallbacks::{MethodOutputFallback as _, ScalarFallback as _, ViewFallback as _}; #1 }",
        &[&emitter.path, &body],
    )
}

/// Wraps `argument` in an identity call, so that its type errors point at `span`.
fn wrap_with_span(span: Span, argument: &TokenStream) -> TokenStream {
    fill_template_at(span, "::core::convert::identity(#0)", &[argument])
}

fn emit_binary_closure(path: &TokenStream, operator: &[TokenTree]) -> TokenStream {
    let template = match operator {
        // The operator stays in the expansion, since it infers the types of literals and a function would not.
        [symbol] if is_punct(symbol, '/') => {
            "#[inline(always)] |left, right| match #1::try_divide_complex(&left, &right) {
                ::core::option::Option::None => left #0 right,
                ::core::option::Option::Some(__quotient) => __quotient,
            }"
        }
        _ => "#[inline(always)] |left, right| left #0 right",
    };
    fill_template_at(get_span(operator), template, &[&to_stream(operator), path])
}

fn emit_method_call(
    receiver: &TokenStream,
    name: &str,
    span: Span,
    arguments: &TokenStream,
) -> TokenStream {
    fill_template_at(span, &format!("#0 .{name}(#1)"), &[receiver, arguments])
}

#[derive(Clone)]
struct Emitter {
    path: TokenStream,
    schedule: TokenStream,
    /// The block label to break out of on an error, or `None` if errors panic.
    label: Option<TokenStream>,
    /// The assignment's destination. It is `Some` only while emitting the pass that writes it.
    destination: Option<Vec<TokenTree>>,
}

impl Emitter {
    /// Emits code that unwraps `result`. An error breaks out of `self.label`, or panics if there is no label.
    fn emit_unwrap(&self, result: &TokenStream) -> TokenStream {
        match &self.label {
            Some(label) => fill_template(
                "(match #0 {
                    ::core::result::Result::Ok(__value) => __value,
                    ::core::result::Result::Err(__error) => break #1 ::core::result::Result::Err(__error),
                })",
                &[result, label],
            ),
            None => fill_template("#0::or_panic(#1)", &[&self.path, result]),
        }
    }

    /// Emits code that evaluates `operand`, which is a `Formula` or a `Scalar`.
    fn emit_evaluation(&self, operand: &TokenStream) -> TokenStream {
        self.emit_unwrap(&fill_template(
            "#0 .evaluate(#1)",
            &[operand, &self.schedule],
        ))
    }

    /// Emits the assignment of `value` to `destination`, as an expression of type `Result<(), Error>`.
    fn emit_assignment(
        &self,
        destination: &[TokenTree],
        operator: &[TokenTree],
        value: &Expression,
    ) -> TokenStream {
        let span = get_span(operator);
        let view = wrap_with_span(
            span,
            &fill_template("(#0).view_mut()", &[&to_stream(destination)]),
        );
        if let (Expression::Call(call), [_]) = (value, operator)
            && call.method == Method::AxisReduction
            && let receiver = self.emit_reducible(&call.receiver)
            && !refers_to_destination(&receiver, destination)
        {
            let arguments = fill_template("#0, #1", &[&self.emit_values(&call.arguments), &view]);
            return emit_method_call(
                &receiver,
                &format!("{}_into", call.name),
                call.name.span(),
                &arguments,
            );
        }
        let writer = Self {
            destination: Some(destination.to_vec()),
            ..self.clone()
        };
        let source = wrap_with_span(span, &writer.emit_formula(value));
        match operator {
            [symbol @ .., _] if !symbol.is_empty() => {
                let parts = [
                    &self.path,
                    &source,
                    &view,
                    &emit_binary_closure(&self.path, symbol),
                    &self.schedule,
                ];
                fill_template("#0::update(#1, #2, #3, #4)", &parts)
            }
            _ => fill_template(
                "#0::write(#1, #2, #3)",
                &[&self.path, &source, &view, &self.schedule],
            ),
        }
    }

    /// Emits code for the value that `expression` would have outside the macro.
    fn emit_value(&self, expression: &Expression) -> TokenStream {
        // `expression` is evaluated before the destination is written, so it borrows the destination like any
        // other tensor.
        let this = Self {
            destination: None,
            ..self.clone()
        };
        let emit_parts =
            |parts: &[Expression]| parts.iter().map(|part| this.emit_value(part)).collect();
        match expression {
            Expression::Verbatim(tokens) => to_stream(tokens),
            Expression::Composite(parts) => emit_parts(parts),
            Expression::Parenthesized(parts) => fill_template("(#0)", &[&emit_parts(parts)]),
            Expression::Borrowed(borrow, inner) => {
                fill_template("(#0 #1)", &[&to_stream(borrow), &this.emit_value(inner)])
            }
            Expression::Call(call) if !is_fused(expression) => this.emit_reduction(call),
            _ => this.emit_evaluation(&this.emit_formula(expression)),
        }
    }

    fn emit_values(&self, arguments: &[Expression]) -> TokenStream {
        join_with_commas(arguments.iter().map(|argument| self.emit_value(argument)))
    }

    fn emit_reducible(&self, receiver: &Expression) -> TokenStream {
        fill_template(
            "#0 .into_reducible(#1)",
            &[&self.emit_formula(receiver), &self.schedule],
        )
    }

    fn emit_reduction(&self, call: &Call) -> TokenStream {
        let arguments = self.emit_values(&call.arguments);
        let method = |receiver: &TokenStream, prefix: &str| {
            emit_method_call(
                receiver,
                &format!("{prefix}{}", call.name),
                call.name.span(),
                &arguments,
            )
        };
        match (is_fused(&call.receiver), call.method) {
            (true, Method::AxisReduction) => {
                self.emit_unwrap(&method(&self.emit_reducible(&call.receiver), ""))
            }
            (true, _) => {
                let reducible = self.emit_reducible(&call.receiver);
                self.emit_unwrap(&fill_template(
                    "#0::MethodOutput(#1).into_result()",
                    &[&self.path, &method(&reducible, "")],
                ))
            }
            (false, Method::AxisReduction) if self.label.is_some() => {
                self.emit_unwrap(&method(&self.emit_value(&call.receiver), "try_"))
            }
            (false, _) => method(&self.emit_value(&call.receiver), ""),
        }
    }

    /// Emits `expression` as an unevaluated `Formula` or `Scalar`.
    fn emit_formula(&self, expression: &Expression) -> TokenStream {
        match expression {
            Expression::Borrowed(_, inner) => {
                fill_template("#0 .into_borrowed()", &[&self.emit_formula(inner)])
            }
            Expression::Unary(operator, operand) => fill_template_at(
                operator.span(),
                "#0 .apply(#[inline(always)] |operand| #1 operand)",
                &[&self.emit_formula(operand), &operator.clone().into()],
            ),
            Expression::Binary(left, operator, right) => {
                let span = get_span(operator);
                let parts = [
                    &self.emit_formula(left),
                    &wrap_with_span(span, &self.emit_formula(right)),
                    &emit_binary_closure(&self.path, operator),
                ];
                fill_template_at(span, "#0 .combine(#1, #2)", &parts)
            }
            Expression::Call(call) if is_fused(expression) => self.emit_elementwise(call),
            _ => {
                let leaf = fill_template(
                    "#0::Leaf(&(#1)).classify().make_operand()",
                    &[&self.path, &self.emit_value(expression)],
                );
                match (expression, &self.destination) {
                    (Expression::Verbatim(tokens), Some(destination))
                        if get_place_text(tokens).is_some()
                            && get_place_text(tokens) == get_place_text(destination) =>
                    {
                        let checks = self.emit_hygiene_checks(destination, tokens);
                        fill_template("#0 .into_destination({ #1 })", &[&leaf, &checks])
                    }
                    _ => leaf,
                }
            }
        }
    }

    /// Emits statements that compile only if the textually equal `destination` and `operand` refer to the
    /// same variables. Inside another macro, hygiene may make them differ, which only the compiler can
    /// detect.
    fn emit_hygiene_checks(&self, destination: &[TokenTree], operand: &[TokenTree]) -> TokenStream {
        let pairs = collect_variables(destination, false)
            .into_iter()
            .zip(collect_variables(operand, false));
        let check = |(written, read): (TokenTree, TokenTree)| {
            fill_template(
                "{ let #1 = #0::DestinationMarker; let #0::DestinationMarker = #2; }",
                &[&self.path, &written.into(), &read.into()],
            )
        };
        pairs.map(check).collect()
    }

    fn emit_elementwise(&self, call: &Call) -> TokenStream {
        let (receiver, name, span) = (
            self.emit_formula(&call.receiver),
            call.name.to_string(),
            call.name.span(),
        );
        if call.method == Method::Broadcasting {
            let arguments = call
                .arguments
                .iter()
                .map(|argument| wrap_with_span(span, &self.emit_formula(argument)));
            return emit_method_call(&receiver, &name, span, &join_with_commas(arguments));
        }
        let arguments = self.emit_values(&call.arguments);
        if let ("powi", [Expression::Verbatim(exponent)]) =
            (name.as_str(), call.arguments.as_slice())
            && parse_integer(exponent).is_some()
        {
            let template = "#0 .apply(#[inline(always)] |operand| #1::powi(operand, #2))";
            return fill_template_at(span, template, &[&receiver, &self.path, &arguments]);
        }
        let template = format!("#0 .into_receiver().{name} #1(#2)");
        let returned = fill_template_at(
            span,
            &template,
            &[&receiver, &to_stream(&call.turbofish), &arguments],
        );
        fill_template(
            "#0::MethodOutput(#1).make_operand()",
            &[&self.path, &returned],
        )
    }
}

/// Whether `expression` is elementwise at its root.
fn is_fused(expression: &Expression) -> bool {
    match expression {
        Expression::Verbatim(_) | Expression::Composite(_) | Expression::Parenthesized(_) => false,
        Expression::Borrowed(..) | Expression::Unary(..) | Expression::Binary(..) => true,
        Expression::Call(call) => matches!(call.method, Method::Unary | Method::Broadcasting),
    }
}

fn join_with_commas(parts: impl Iterator<Item = TokenStream>) -> TokenStream {
    parts
        .reduce(|list, part| fill_template("#0, #1", &[&list, &part]))
        .unwrap_or_default()
}
