//! Classifies method calls by the lists of names that `rankwise` passes with each formula.

use proc_macro::TokenTree;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Method {
    /// Elementwise, with arguments that are not tensors.
    Unary,
    /// Elementwise, with arguments that are operands too.
    Broadcasting,
    /// A reduction to one value.
    FullReduction,
    /// A reduction over some axes.
    AxisReduction,
}

/// The methods that a formula supports. Each string lists methods of one kind, as `name/argument_count`.
pub struct MethodTable(Vec<(Method, String)>);

impl MethodTable {
    /// Parses pairs of a [`Method`] variant and a string literal.
    pub fn parse(tokens: &[TokenTree]) -> Self {
        let parse_list = |[kind, names]: &[TokenTree; 2]| {
            let method = match kind.to_string().as_str() {
                "Unary" => Method::Unary,
                "Broadcasting" => Method::Broadcasting,
                "FullReduction" => Method::FullReduction,
                "AxisReduction" => Method::AxisReduction,
                kind => unreachable!("expected a variant of `Method`, found `{kind}`"),
            };
            (method, names.to_string().replace('"', ""))
        };
        Self(tokens.as_chunks().0.iter().map(parse_list).collect())
    }

    /// Classifies the method `name`. `argument_count` distinguishes a tensor's `max()` from a scalar's
    /// `max(other)`, and `has_turbofish` identifies an iterator's `sum`.
    pub fn classify(
        &self,
        name: &str,
        argument_count: usize,
        has_turbofish: bool,
    ) -> Option<Method> {
        if has_turbofish && name != "cast" {
            return None;
        }
        let key = format!("{name}/{argument_count}");
        let (method, _) = self
            .0
            .iter()
            .find(|(_, names)| names.split(' ').any(|listed| listed == key))?;
        Some(*method)
    }
}
