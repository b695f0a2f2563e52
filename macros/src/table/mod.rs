//! The attributes that generate the methods of tensors and formulas from a table of functions.
//!
//! A table is an inline module of sections, and a section is an inline module of declarations, which are
//! functions. Both levels of modules are flattened into the enclosing one, whose imports the templates use.
//! Each section becomes one documented `impl` block of `TensorBase`.

pub mod elementwise;
pub mod reductions;

use proc_macro::{Delimiter, Span, TokenStream, TokenTree};

use crate::function::{Attribute, Function, split_attributes, starts_with};
use crate::tokens::{
    fill_template, fill_template_at, is_ident, parse_source, split_tokens, to_stream,
};

/// A group of declarations that share an element type and a heading in the API reference.
struct Section {
    span: Span,
    attributes: Vec<Attribute>,
    /// The type in `#[element(..)]`, or `T` by default.
    element: TokenStream,
    /// The `where` clause in `#[element(..)]`. It replaces the bounds of the tensor's methods.
    impl_bounds: TokenStream,
    declarations: Vec<Declaration>,
}

/// A function of a table. Its only generic parameter, if any, is `T`.
struct Declaration {
    name: TokenTree,
    attributes: Vec<Attribute>,
    /// The function without its attributes.
    item: TokenStream,
    /// The contents of the angle brackets with a trailing comma, or nothing.
    bounds: TokenStream,
    /// Each is a name, `:` and a type.
    parameters: Vec<Vec<TokenTree>>,
    return_type: TokenStream,
}

/// Calls `generate` for each section of `table`, and concatenates the results.
fn expand_sections(
    table: TokenStream,
    generate: impl FnMut(&Section) -> TokenStream,
) -> TokenStream {
    let table: Vec<TokenTree> = table.into_iter().collect();
    let sections: Vec<Section> = split_items(&table)
        .iter()
        .map(|item| Section::parse(item))
        .collect();
    sections.iter().map(generate).collect()
}

/// Returns the items of the inline `module`, each of which ends with a block.
fn split_items(module: &[TokenTree]) -> Vec<Vec<TokenTree>> {
    let is_block = |token: &TokenTree| matches!(token, TokenTree::Group(group) if group.delimiter() == Delimiter::Brace);
    get_contents(module.last().expect("expected an inline module"))
        .split_inclusive(is_block)
        .map(<[TokenTree]>::to_vec)
        .collect()
}

fn get_contents(group: &TokenTree) -> Vec<TokenTree> {
    match group {
        TokenTree::Group(group) => group.stream().into_iter().collect(),
        token => panic!("expected a delimited group, found `{token}`"),
    }
}

/// Returns the tokens in the parentheses of `#[name(..)]`, which are empty for `#[name]`.
fn find_option(attributes: &[Attribute], name: &str) -> Option<Vec<TokenTree>> {
    let [_, option] = attributes
        .iter()
        .find(|[_, group]| starts_with(group, name))?;
    Some(
        get_contents(option)
            .get(1)
            .map(get_contents)
            .unwrap_or_default(),
    )
}

/// Returns the `attributes` that are called `name`.
fn filter_attributes(attributes: &[Attribute], name: &str) -> TokenStream {
    let matching = attributes
        .iter()
        .filter(|[_, group]| starts_with(group, name));
    matching.flatten().cloned().collect()
}

/// Parses `template` with each `#key` replaced by its tokens in `parts`. No key may be a prefix of another.
///
/// The template's own tokens get `span`, which is in the table. So a compile error quotes one line of the
/// table, and has no macro backtrace.
fn fill_named(span: Span, template: &str, parts: &[(&str, &TokenStream)]) -> TokenStream {
    let mut template = template.to_string();
    for (index, (key, _)) in parts.iter().enumerate() {
        template = template.replace(&format!("#{key}"), &format!("#{index} "));
    }
    let parts: Vec<&TokenStream> = parts.iter().map(|&(_, part)| part).collect();
    fill_template_at(span, &template, &parts)
}

/// Generates the exported macro `name`, which appends method names to the input of `fuse!`, and passes
/// it on to the macro that its first token names. Each of `lists` is a variant of `fuse::Method` and its
/// methods, as `name/argument_count`.
fn generate_list_macro(name: &str, lists: [(&str, Vec<String>); 2]) -> TokenStream {
    let lists = lists
        .map(|(kind, methods)| format!("{kind} {:?}", methods.join(" ")))
        .join(" ");
    // A generated macro cannot be imported by its path at the crate root, so it gets a second path.
    parse_source(&format!(
        "#[doc(hidden)]
        #[macro_export]
        macro_rules! __{name} {{
            ($next:ident $($input:tt)+) => {{ $crate::__private::fuse::$next!($($input)+ {lists}) }};
        }}
        pub use __{name} as {name};"
    ))
}

impl Section {
    fn parse(module: &[TokenTree]) -> Self {
        let (attributes, item) = split_attributes(module);
        check_attributes(attributes, &["element"]);
        let option = find_option(attributes, "element").unwrap_or_else(|| {
            fill_template_at(item[0].span(), "T", &[])
                .into_iter()
                .collect()
        });
        let where_index = option.iter().position(|token| is_ident(token, "where"));
        let (element, impl_bounds) = option.split_at(where_index.unwrap_or(option.len()));
        Self {
            span: item[0].span(),
            attributes: attributes.to_vec(),
            element: to_stream(element),
            impl_bounds: to_stream(impl_bounds),
            declarations: split_items(item)
                .iter()
                .map(|item| Declaration::parse(item))
                .collect(),
        }
    }

    /// Generates the declarations as private functions, and `tensor_methods` as the documented `impl` block.
    fn generate_items(&self, tensor_methods: &TokenStream) -> TokenStream {
        let mut output = self.fill_impl(
            "#docs #cfg
            impl<#generics S: Shape, L: Layout, D: Storage<#element>> TensorBase<#element, S, L, D>
            #impl_bounds
            { #methods }",
            tensor_methods,
        );
        for declaration in &self.declarations {
            output.extend(declaration.fill(
                self,
                "#cfg #[inline(always)] #item",
                &[("item", &declaration.item)],
            ));
        }
        output
    }

    /// Fills the `template` of an `impl` block that contains `methods`.
    fn fill_impl(&self, template: &str, methods: &TokenStream) -> TokenStream {
        let is_generic = self
            .element
            .clone()
            .into_iter()
            .any(|token| is_ident(&token, "T"));
        let generics = fill_template_at(self.span, if is_generic { "T," } else { "" }, &[]);
        let parts = [
            ("docs", &filter_attributes(&self.attributes, "doc")),
            ("cfg", &filter_attributes(&self.attributes, "cfg")),
            ("generics", &generics),
            ("element", &self.element),
            ("impl_bounds", &self.impl_bounds),
            ("methods", methods),
        ];
        fill_named(self.span, template, &parts)
    }
}

/// Panics if one of `attributes` is not `doc`, `cfg` or one of `options`, since it would have no effect.
fn check_attributes(attributes: &[Attribute], options: &[&str]) {
    for [_, group] in attributes {
        assert!(
            ["doc", "cfg"]
                .iter()
                .chain(options)
                .any(|name| starts_with(group, name)),
            "expected `doc`, `cfg` or one of {options:?}, found `#{group}`"
        );
    }
}

impl Declaration {
    fn parse(item: &[TokenTree]) -> Self {
        let function = Function::parse(item).expect("expected only functions in a section");
        let name = function.name;
        let ([generics @ .., parameters], [_, _, return_type @ ..], []) = (
            function.generics_and_parameters,
            function.return_type,
            function.where_clause,
        ) else {
            panic!("expected `{name}` to have a return type and no `where` clause");
        };
        Self {
            name: name.clone(),
            attributes: function.attributes.to_vec(),
            item: to_stream(split_attributes(item).1),
            bounds: match generics {
                [_, bounds @ .., _] => fill_template_at(name.span(), "#0,", &[&to_stream(bounds)]),
                _ => TokenStream::new(),
            },
            parameters: split_tokens(get_contents(parameters), ','),
            return_type: to_stream(return_type),
        }
    }

    fn has_option(&self, name: &str) -> bool {
        find_option(&self.attributes, name).is_some()
    }

    /// Returns the parameters from index `start`, and their names. Each is followed by a comma.
    fn get_parameters(&self, start: usize) -> [TokenStream; 2] {
        let append_comma = |tokens: &[TokenTree]| fill_template("#0,", &[&to_stream(tokens)]);
        let parameters = self.parameters.iter().skip(start);
        [
            parameters
                .clone()
                .map(|parameter| append_comma(parameter))
                .collect(),
            parameters
                .map(|parameter| append_comma(&parameter[..1]))
                .collect(),
        ]
    }

    /// Fills `template` with `parts`, and with the keys that all declarations have.
    fn fill(
        &self,
        section: &Section,
        template: &str,
        parts: &[(&str, &TokenStream)],
    ) -> TokenStream {
        let attributes = [section.attributes.as_slice(), &self.attributes].concat();
        let tensor_bounds = if section.impl_bounds.is_empty() {
            self.bounds.clone()
        } else {
            TokenStream::new()
        };
        let common_parts = [
            ("docs", &filter_attributes(&self.attributes, "doc")),
            ("cfg", &filter_attributes(&attributes, "cfg")),
            ("element", &section.element),
            ("bounds", &self.bounds),
            ("tensor_bounds", &tensor_bounds),
        ];
        fill_named(self.name.span(), template, &[&common_parts, parts].concat())
    }
}
