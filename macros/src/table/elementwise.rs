//! Generates the methods of an elementwise function. In a template, `NAME` is the function's name.

use proc_macro::TokenStream;

use super::{Declaration, Section, check_attributes, expand_sections, generate_list_macro};
use crate::tokens::{fill_template_at, is_punct};

const TENSOR_UNARY: &str = "
    #docs #cfg
    #[inline]
    #[track_caller]
    pub fn NAME(&self, #parameters) -> MapOutput<#output, #element, S, L, D>
    where #tensor_bounds
    {
        const { require(fits_inline::<#output, S, D::Placement>()) };
        #body
    }";

const TENSOR_BINARY: &str = "
    #docs #cfg
    #[with_try_variant]
    #[inline]
    #[track_caller]
    pub fn NAME<R: Operand<#element>>(&self, other: R) -> BinaryOutput<#output, #element, S, L, D, R>
    where #tensor_bounds S: Broadcast<R::Shape>
    {
        const { require(fits_inline::<#output, CombinedShape<#element, S, R>, CombinedPlacement<#element, D, R>>()) };
        or_panic(#body)
    }";

const FORMULA_UNARY: &str = "
    #cfg
    #[inline(always)]
    pub fn NAME(self, #parameters)
        -> UnaryFormula<#output, Apply<K, impl Fn(#element) -> #output + Copy, { #kind }>, S, O, P>
    where #bounds
    {
        Formula::new(Apply(self.0, #[inline(always)] move |element: #element| NAME(#borrow element, #arguments)))
    }";

const FORMULA_BINARY: &str = "
    #cfg
    #[inline(always)]
    pub fn NAME<R: Argument<#element>>(self, other: R) -> BinaryFormula<
        #output,
        Pair<K, R::Term, impl Fn(#element, #element) -> #output + Copy, { #kind }>,
        #element, S, O, P, R,
    >
    where #bounds S: Broadcast<R::Shape>
    {
        Formula::new(Pair(
            self.0,
            other.into_term(),
            #[inline(always)] |left: #element, right: #element| NAME(#borrow left, #borrow right),
        ))
    }";

const FORMULA_IMPL: &str = "
    #cfg
    #[allow(missing_docs, clippy::wrong_self_convention, reason = \"the methods mirror those of a tensor\")]
    impl<#generics K: Term<Elem = #element>, S: Shape, O, P: Placement, Q> Formula<#element, K, S, O, P, Q> {
        #methods
    }";

/// Forwards a call on two scalars to the scalar's own method.
const SCALAR_IMPL: &str = "
    #cfg
    #[allow(missing_docs, reason = \"the method mirrors that of a scalar\")]
    impl<#bounds> Scalar<#element> {
        #[inline(always)]
        pub fn NAME(self, other: Self) -> Scalar<#output> {
            Scalar(self.0.NAME(other.0))
        }
    }";

pub fn expand(table: TokenStream) -> TokenStream {
    let (mut unary_names, mut binary_names) = (Vec::new(), Vec::new());
    let mut output = expand_sections(table, |section| {
        let [mut tensor_methods, mut formula_methods, mut items]: [TokenStream; 3] =
            Default::default();
        for declaration in &section.declarations {
            check_attributes(
                &declaration.attributes,
                &["broadcast", "vectorized", "scalar_method"],
            );
            let (names, tensor_template, formula_template) = if declaration.has_option("broadcast")
            {
                (&mut binary_names, TENSOR_BINARY, FORMULA_BINARY)
            } else {
                (&mut unary_names, TENSOR_UNARY, FORMULA_UNARY)
            };
            let tensor_template =
                tensor_template.replace("#body", select_tensor_body(section, declaration));
            append(&mut tensor_methods, section, declaration, &tensor_template);
            append(&mut formula_methods, section, declaration, formula_template);
            if declaration.has_option("scalar_method") {
                append(&mut items, section, declaration, SCALAR_IMPL);
            }
            names.push(format!(
                "{}/{}",
                declaration.name,
                declaration.parameters.len() - 1
            ));
        }
        items.extend(section.generate_items(&tensor_methods));
        items.extend(section.fill_impl(FORMULA_IMPL, &formula_methods));
        items
    });
    let lists = [("Unary", unary_names), ("Broadcasting", binary_names)];
    output.extend(generate_list_macro("append_elementwise_names", lists));
    output
}

/// Returns the template of the expression that runs the loop of the tensor's method.
fn select_tensor_body(section: &Section, declaration: &Declaration) -> &'static str {
    let can_reuse_buffer = declaration.return_type.to_string() == section.element.to_string();
    match (declaration.has_option("broadcast"), declaration.has_option("vectorized")) {
        (false, false) => "self.map_impl(move |element| NAME(#dereference element, #arguments))",
        (false, true) => "self.map_vectorized(#[inline(always)] move |element| NAME(#borrow element, #arguments))",
        (true, true) => "self.combine_vectorized(other, #[inline(always)] |left, right| NAME(#borrow left, #borrow right))",
        (true, false) if can_reuse_buffer => {
            "if const { R::OWNS_HEAP } {
                combine_reusing(self, other, |left: &#element, right: &#element| NAME(#dereference left, #dereference right))
            } else {
                combine(&self, &other, |left: &#element, right: &#element| NAME(#dereference left, #dereference right))
            }"
        }
        (true, false) => "combine(&self, &other, |left: &#element, right: &#element| NAME(#dereference left, #dereference right))",
    }
}

/// Fills `template` for `declaration`, and appends the result to `output`.
fn append(output: &mut TokenStream, section: &Section, declaration: &Declaration, template: &str) {
    let parse = |source: &str| fill_template_at(declaration.name.span(), source, &[]);
    let first_parameter = declaration
        .parameters
        .first()
        .expect("expected an element as the first parameter");
    let takes_references = is_punct(&first_parameter[2], '&');
    let (borrow, dereference) = if takes_references {
        ("&", "")
    } else {
        ("", "*")
    };
    let kind = if declaration.has_option("vectorized") {
        "Kind::COMPUTE_BOUND"
    } else {
        "Kind::NONE"
    };
    let [parameters, arguments] = declaration.get_parameters(1);
    let parts = [
        ("output", &declaration.return_type),
        ("parameters", &parameters),
        ("arguments", &arguments),
        ("borrow", &parse(borrow)),
        ("dereference", &parse(dereference)),
        ("kind", &parse(kind)),
    ];
    let template = template.replace("NAME", &declaration.name.to_string());
    output.extend(declaration.fill(section, &template, &parts));
}
