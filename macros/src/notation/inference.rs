//! Generates a function whose bounds infer the shape type of a pattern's result.
//!
//! Each bound uses a trait that is declared for it alone, so that its error can name the axis and quote the
//! pattern. The trait's last parameter is the inferred type.

use proc_macro::Literal;

use super::pattern::{ELLIPSIS, Pattern, Term, get_display_name};
use super::{Size, format_nested_list};
use crate::ranks::{MAX_STATIC_RANK, format_list, make_names, splice_names};

const UNSUPPORTED_EXTENT_NOTE: &str = "extents that are generic, or above 4096, are not supported here: use the `_into` form of this macro";

/// Returns the items that infer the result's shape, and an expression for the function that returns that
/// shape.
pub fn generate_result_shape(
    pattern: &Pattern,
    sizes: &[Size],
) -> Result<(String, &'static str), String> {
    if pattern.result.groups().count() > MAX_STATIC_RANK {
        return Err(format!(
            "a new tensor has at most {MAX_STATIC_RANK} axes; use the `_into` form, with a `DynRank` destination"
        ));
    }
    let shapes = make_names("S", pattern.operands.len());
    let size_parameters = make_names("Z", sizes.len());
    let sized = sizes.iter().map(|size| size.name.as_str());
    let mut inference = Inference {
        pattern,
        sizes,
        items: String::new(),
        parameters: [&shapes[..], &size_parameters[..]].concat(),
        bounds: String::new(),
        extents: sized.zip(size_parameters.clone()).collect(),
        split_axes: Vec::new(),
        has_products: false,
    };
    for (position, term) in pattern.operands.iter().enumerate() {
        inference.read_operand(position, term);
    }
    let result = inference.infer_result();
    let function = if inference.has_products {
        "|inputs| rw::wrap_unresolved(result_shape(inputs)).resolve()"
    } else {
        "result_shape"
    };
    let items = format!(
        "{} fn result_shape<{}>(_: rw::PhantomData<({}, {})>) -> rw::PhantomData<{result}> where {} {{ rw::PhantomData }}",
        inference.items,
        format_list(&inference.parameters),
        format_nested_list(&shapes),
        format_nested_list(&size_parameters),
        inference.bounds,
    );
    Ok((items, function))
}

struct Inference<'a> {
    pattern: &'a Pattern,
    sizes: &'a [Size],
    items: String,
    parameters: Vec<String>,
    bounds: String,
    /// The type of each name's extent, and of the shape that `...` matches. Later entries override earlier
    /// ones.
    extents: Vec<(&'a str, String)>,
    /// The operand's groups of several names, each with the type of its whole extent.
    split_axes: Vec<(&'a [String], String)>,
    /// True if the result has a group whose extent the library computes as a product.
    has_products: bool,
}

/// The compiler diagnostic for an unsatisfied bound. The pattern is appended to `message`.
struct Diagnostic<'a> {
    message: String,
    label: &'a str,
    note: Option<&'a str>,
}

impl<'a> Inference<'a> {
    fn add_parameter(&mut self) -> String {
        let name = format!("X{}", self.parameters.len());
        self.parameters.push(name.clone());
        name
    }

    /// Declares a trait and adds the bound `subject: Trait<argument, output>`. In `impls`, `$` is the trait's
    /// name.
    fn add_bound(
        &mut self,
        prefix: &str,
        [subject, argument, output]: [&str; 3],
        impls: &[String],
        diagnostic: Diagnostic<'_>,
    ) {
        let name = format!("{prefix}{}", self.bounds.matches(':').count());
        let message = format!("{}, in \"{}\"", diagnostic.message, self.pattern.text);
        let note = diagnostic.note.map(|note| format!("note = {note:?}"));
        self.items += &format!(
            "#[diagnostic::on_unimplemented(message = {}, label = {}, {})] trait {name}<R, Output> {{}}",
            Literal::string(&message),
            Literal::string(diagnostic.label),
            note.unwrap_or_default(),
        );
        for text in impls {
            let text = text.replace('$', &name);
            self.items += &format!("#[diagnostic::do_not_recommend] {text} {{}}");
        }
        self.bounds += &format!("{subject}: {name}<{argument}, {output}>,");
    }

    /// Adds a bound for the library's trait `rule` on `operands`, and returns the type parameter for its
    /// `Output`.
    fn apply_rule(
        &mut self,
        rule: &str,
        operands: [&str; 2],
        diagnostic: Diagnostic<'_>,
    ) -> String {
        let output = self.add_parameter();
        let forward = format!("impl<A: rw::{rule}<R, Output = O>, R, O> $<R, O> for A");
        let types = [operands[0], operands[1], &output];
        self.add_bound(rule, types, &[forward], diagnostic);
        output
    }

    fn read_operand(&mut self, position: usize, term: &'a Term) {
        let location = match self.pattern.operands.len() {
            1 => "the operand".to_owned(),
            _ => format!("operand {}", position + 1),
        };
        let axes: Vec<String> = term.groups().map(|_| self.add_parameter()).collect();
        let unnamed = self.add_parameter();
        let output = format!("(({}), {unnamed})", format_list(&axes));
        self.require_rank(&format!("S{position}"), &output, term, &location);
        if term.contains(ELLIPSIS) {
            self.unify_extent(ELLIPSIS, unnamed, &location);
        }
        for (group, extent) in term.groups().zip(axes) {
            match group {
                [] => {
                    let diagnostic = Diagnostic {
                        message: "an axis written `1` or `()` has extent `{Self}`".into(),
                        label: "needs an extent of 1",
                        note: None,
                    };
                    self.apply_rule("MatchDim", [&extent, "rw::Unit"], diagnostic);
                }
                [name] => self.unify_extent(name, extent, &location),
                _ => self.split_axes.push((group, extent)),
            }
        }
    }

    /// Adds a bound that destructures `shape` into the extents that `term` names and the shape of the other
    /// axes.
    fn require_rank(&mut self, shape: &str, output: &str, term: &Term, location: &str) {
        let rank = term.groups().count();
        let named = make_names("A", rank);
        let with_unnamed = |index: usize, count: usize| {
            let unnamed = format_list(make_names("E", count));
            let (named, whole) = (
                format_list(&named),
                insert_unnamed_axes(&named, index, count),
            );
            format!("impl<{whole}> $<(), (({named}), ({unnamed}))> for ({whole})")
        };
        let (impls, qualifier, note) = match term.find_ellipsis() {
            Some(index) => (
                get_ellipsis_ranks(rank)
                    .map(|count| with_unnamed(index, count))
                    .collect(),
                "a static rank, and at least ",
                "`...` cannot stand for axes of a `DynRank`; a shape that is a type parameter needs the `_into` form",
            ),
            None => {
                let runtime = "rw::Dyn,".repeat(rank);
                let any_rank = format!("impl $<(), (({runtime}), ())> for rw::DynRank");
                (
                    vec![with_unnamed(0, 0), any_rank],
                    "",
                    "write `...` for axes that need no name; a shape that is a type parameter needs the `_into` form",
                )
            }
        };
        let group_texts: Vec<String> = term.groups().map(format_group).collect();
        let axes = match rank {
            0 => "0 axes".to_owned(),
            1 => format!("1 axis, `{}`", group_texts[0]),
            _ => format!("{rank} axes, `{}`", group_texts.join(" ")),
        };
        let diagnostic = Diagnostic {
            message: format!("{location} has shape `{{Self}}`, but needs {qualifier}{axes}"),
            label: "the rank does not fit the pattern",
            note: Some(note),
        };
        self.add_bound("Rank", [shape, "()", output], &impls, diagnostic);
    }

    /// Records that `name` has `extent` in the operand `location`, and requires it to match any earlier
    /// extent of `name`.
    fn unify_extent(&mut self, name: &'a str, extent: String, location: &str) {
        let unified = match self.find_extent(name) {
            None => extent,
            Some(previous) if name == ELLIPSIS => {
                let diagnostic = Diagnostic {
                    message: format!("`...` stands for `{{Self}}`, but for `{{R}}` in {location}"),
                    label: "these axes have to broadcast",
                    note: None,
                };
                self.apply_rule("Broadcast", [&previous, &extent], diagnostic)
            }
            Some(previous) => {
                let name = get_display_name(name);
                let diagnostic = Diagnostic {
                    message: format!(
                        "axis `{name}` has extent `{{Self}}`, but `{{R}}` in {location}"
                    ),
                    label: "an axis has one extent wherever it appears",
                    note: None,
                };
                self.apply_rule("MatchDim", [&previous, &extent], diagnostic)
            }
        };
        self.extents.push((name, unified));
    }

    fn find_extent(&self, name: &str) -> Option<String> {
        let (_, extent) = self
            .extents
            .iter()
            .rfind(|(candidate, _)| *candidate == name)?;
        Some(extent.clone())
    }

    fn infer_result(&mut self) -> String {
        let term = &self.pattern.result;
        let axes: Vec<String> = term
            .groups()
            .map(|group| self.infer_group_extent(group))
            .collect();
        let named = format!("({})", format_list(&axes));
        let Some(index) = term.find_ellipsis() else {
            return named;
        };
        let generic = make_names("A", axes.len());
        let with_unnamed = |count: usize| {
            let unnamed = format_list(make_names("E", count));
            let (named, whole) = (
                format_list(&generic),
                insert_unnamed_axes(&generic, index, count),
            );
            format!("impl<{whole}> $<({named}), ({whole})> for ({unnamed})")
        };
        let impls: Vec<String> = get_ellipsis_ranks(axes.len()).map(with_unnamed).collect();
        let diagnostic = Diagnostic {
            message: format!(
                "the result has more than {MAX_STATIC_RANK} axes when `...` stands for `{{Self}}`"
            ),
            label: "too many axes",
            note: Some("use the `_into` form of this macro, with a `DynRank` destination"),
        };
        let unnamed = self
            .find_extent(ELLIPSIS)
            .expect("an operand has `...` too");
        let output = self.add_parameter();
        self.add_bound("Join", [&unnamed, &named, &output], &impls, diagnostic);
        output
    }

    /// Returns the extent type of the result's `group`, using the fewest arithmetic operations.
    fn infer_group_extent(&mut self, group: &'a [String]) -> String {
        let mut remaining: Vec<&'a String> = group.iter().collect();
        let mut factors: Vec<String> = Vec::new();
        for (members, whole) in &self.split_axes {
            let is_inferred = members.iter().any(|name| !self.is_sized(name));
            if is_inferred && members.iter().all(|name| remaining.contains(&name)) {
                remaining.retain(|name| !members.contains(name));
                factors.push(whole.clone());
            }
        }
        for name in remaining {
            if !self.is_one(name) {
                factors.push(self.infer_extent(name));
            }
        }
        match &factors[..] {
            [] if group.is_empty() => "rw::Unit".to_owned(),
            [] => "rw::Const<1>".to_owned(),
            [only] => only.clone(),
            _ => {
                let nest = |rest: String, factor: &String| format!("({factor}, {rest})");
                let nested = factors.iter().rev().fold("()".to_owned(), nest);
                self.has_products = true;
                format!("rw::Group<{}, {nested}>", format_nested_list(&factors))
            }
        }
    }

    fn infer_product(&mut self, rule: &str, factors: &str, group: &str) -> String {
        let diagnostic = Diagnostic {
            message: format!("cannot infer the extent of `{group}`"),
            label: "this product is too large, or generic",
            note: Some(UNSUPPORTED_EXTENT_NOTE),
        };
        self.apply_rule(rule, [factors, "()"], diagnostic)
    }

    fn infer_extent(&mut self, name: &'a String) -> String {
        match self.find_extent(name) {
            Some(shape) if name == ELLIPSIS => self.infer_product("ElementCount", &shape, ELLIPSIS),
            Some(extent) => extent,
            None => self.infer_quotient(name),
        }
    }

    /// Returns the extent type of `name`, the only axis in its group without a specified size.
    fn infer_quotient(&mut self, name: &String) -> String {
        let mut split_axes = self.split_axes.iter();
        let found = split_axes.find(|(members, _)| members.contains(name));
        let (members, whole) = found.expect("every axis has been checked").clone();
        let others = members
            .iter()
            .filter(|other| *other != name && !self.is_one(other));
        let divisors: Vec<String> = others
            .map(|other| self.find_extent(other).expect("the others have sizes"))
            .collect();
        let divisor = match &divisors[..] {
            [] => return whole,
            [only] => only.clone(),
            _ => self.infer_product(
                "Product",
                &format_nested_list(&divisors),
                &format_group(members),
            ),
        };
        let diagnostic = Diagnostic {
            message: format!(
                "cannot infer axis `{name}` by dividing the extent `{{Self}}` of `{}` by `{{R}}`",
                format_group(members)
            ),
            label: "the sizes in a group have to divide its extent",
            note: Some(UNSUPPORTED_EXTENT_NOTE),
        };
        self.apply_rule("Quotient", [&whole, &divisor], diagnostic)
    }

    fn is_sized(&self, name: &str) -> bool {
        self.sizes.iter().any(|size| size.name == name)
    }

    fn is_one(&self, name: &str) -> bool {
        let mut sizes = self.sizes.iter();
        sizes.any(|size| size.name == name && size.is_one)
    }
}

/// Returns the range of axis counts that an ellipsis can match in a term with `named` other axes.
fn get_ellipsis_ranks(named: usize) -> std::ops::Range<usize> {
    0..(MAX_STATIC_RANK + 1).saturating_sub(named)
}

/// Returns `named` with `count` parameters for unnamed axes inserted at `index`.
fn insert_unnamed_axes(named: &[String], index: usize, count: usize) -> String {
    let unnamed = make_names("E", count);
    let unnamed: Vec<&str> = unnamed.iter().map(String::as_str).collect();
    splice_names(named, index..index, &unnamed)
}

/// Formats `group` in pattern syntax.
fn format_group(group: &[String]) -> String {
    let names: Vec<&str> = group.iter().map(|name| get_display_name(name)).collect();
    match names[..] {
        [only] => only.to_owned(),
        _ => format!("({})", names.join(" ")),
    }
}
