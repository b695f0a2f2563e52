//! Generates the methods of a reduction. In a template, `NAME` is the declaration's name without `_axis`.

use proc_macro::TokenStream;

use super::{
    Declaration, Section, check_attributes, expand_sections, find_option, generate_list_macro,
};
use crate::tokens::{fill_template_at, to_stream};

const TENSOR_METHODS: &str = "
    #docs #cfg #try_variant
    #[inline]
    #[track_caller]
    #[must_use]
    pub fn NAME(&self, #parameters) -> #output
    where #tensor_bounds
    {
        const { require_early(check_axes::<S, AllAxes>(<#statistic>::NEEDS_ELEMENTS)) };
        or_panic(#constructor.of_all(self))
    }

    /// [`NAME`](Self::NAME) over the given [axes](ReduceAxes), for each index of the others.
    #cfg
    #[with_try_variant]
    #[inline]
    #[track_caller]
    pub fn NAME_axis<A: ReduceAxes>(&self, axes: A, #parameters) -> ReduceOutput<#output, #element, S, D, A>
    where S: Reduce<A>, #tensor_bounds
    {
        const { require_early(check_axes::<S, A>(<#statistic>::NEEDS_ELEMENTS)) };
        const { require(fits_inline::<#output, <S as Reduce<A>>::Output, D::Placement>()) };
        or_panic(#constructor.along(self, &axes))
    }

    /// As [`NAME_axis`](Self::NAME_axis), into a destination with the result's extents.
    #cfg
    #[with_try_variant]
    #[inline]
    #[track_caller]
    pub fn NAME_axis_into<A: ReduceAxes, R: Shape>(
        &self,
        axes: A,
        #parameters
        mut destination: impl AsViewMut<#output, R>,
    )
    where #tensor_bounds
    {
        const { require_early(check_axes_into::<S, A, R>(<#statistic>::NEEDS_ELEMENTS)) };
        or_panic(#constructor.along_into(self, &axes, &mut destination.view_mut()));
    }";

const FORMULA_METHODS: &str = "
    #cfg
    #[inline(always)]
    pub fn NAME<const N: usize>(self, #parameters) -> ReductionResult<#output>
    where K: HasOperandCount<N>, #bounds
    {
        const { require(check_axes::<S, AllAxes>(<#statistic>::NEEDS_ELEMENTS)) };
        ReductionResult(match self.into_terms::<N>() {
            Ok(terms) => #constructor.of_all(terms),
            Err(error) => Err(error),
        })
    }

    #cfg
    #[inline(always)]
    pub fn NAME_axis<const N: usize, A: ReduceAxes>(self, axes: A, #parameters)
        -> BuildResult<#output, <S as Reduce<A>>::Output, P>
    where K: HasOperandCount<N>, S: Reduce<A>, #bounds
    {
        const { require(check_axes::<S, A>(<#statistic>::NEEDS_ELEMENTS)) };
        const { require(fits_inline::<#output, <S as Reduce<A>>::Output, P>()) };
        #constructor.along(self.into_terms::<N>()?, &axes)
    }

    #cfg
    #[inline(always)]
    pub fn NAME_axis_into<const N: usize, A: ReduceAxes, R, M: Layout, Y: Placement>(
        self,
        axes: A,
        #parameters
        mut destination: ViewMut<'_, #output, R, M, Y>,
    ) -> Result<(), Error>
    where K: HasOperandCount<N>, S: Reduce<A>, R: Shape + AssignFrom<<S as Reduce<A>>::Output>, #bounds
    {
        const { require(check_axes::<S, A>(<#statistic>::NEEDS_ELEMENTS)) };
        assign_reduction::<<S as Reduce<A>>::Output, P, _, _, A, R, M, Y>(
            #constructor,
            self.into_terms::<N>()?,
            &axes,
            &mut destination,
        )
    }";

const FORMULA_IMPL: &str = "
    #cfg
    #[allow(missing_docs, reason = \"the methods mirror those of a tensor\")]
    impl<#generics K: Term<Elem = #element>, S: Shape, P: Placement, Z: Schedule<K>> Reducible<#element, K, S, P, Z> {
        #methods
    }";

pub fn expand(table: TokenStream) -> TokenStream {
    let (mut full_names, mut axis_names) = (Vec::new(), Vec::new());
    let mut output = expand_sections(table, |section| {
        let (mut tensor_methods, mut formula_methods) = (TokenStream::new(), TokenStream::new());
        for declaration in &section.declarations {
            check_attributes(
                &declaration.attributes,
                &["fallible", "output", "formula_override"],
            );
            if declaration.has_option("formula_override") {
                continue;
            }
            let axis_name = declaration.name.to_string();
            let Some(name) = axis_name.strip_suffix("_axis") else {
                panic!("expected a name that ends with `_axis`, found `{axis_name}`");
            };
            let is_override = |other: &&Declaration| {
                find_option(&other.attributes, "formula_override")
                    .is_some_and(|target| to_stream(&target).to_string() == axis_name)
            };
            let formula_declaration = section
                .declarations
                .iter()
                .find(is_override)
                .unwrap_or(declaration);
            tensor_methods.extend(fill_methods(section, declaration, name, TENSOR_METHODS));
            formula_methods.extend(fill_methods(
                section,
                formula_declaration,
                name,
                FORMULA_METHODS,
            ));
            let argument_count = declaration.parameters.len();
            full_names.push(format!("{name}/{argument_count}"));
            axis_names.push(format!("{axis_name}/{}", argument_count + 1));
        }
        let mut items = section.generate_items(&tensor_methods);
        items.extend(section.fill_impl(FORMULA_IMPL, &formula_methods));
        items
    });
    let lists = [("FullReduction", full_names), ("AxisReduction", axis_names)];
    output.extend(generate_list_macro("append_reduction_names", lists));
    output
}

/// Fills `template` for the reduction `name`, whose statistic `declaration` returns.
fn fill_methods(
    section: &Section,
    declaration: &Declaration,
    name: &str,
    template: &str,
) -> TokenStream {
    let span = declaration.name.span();
    let [parameters, arguments] = declaration.get_parameters(0);
    let turbofish = if declaration.bounds.is_empty() {
        ""
    } else {
        "::<T>"
    };
    let call = format!("{}{turbofish}(#0)", declaration.name);
    let try_variant = if declaration.has_option("fallible") {
        "#[with_try_variant]"
    } else {
        ""
    };
    let output = find_option(&declaration.attributes, "output")
        .map_or_else(|| section.element.clone(), |tokens| to_stream(&tokens));
    let parts = [
        ("output", &output),
        ("parameters", &parameters),
        ("statistic", &declaration.return_type),
        ("constructor", &fill_template_at(span, &call, &[&arguments])),
        ("try_variant", &fill_template_at(span, try_variant, &[])),
    ];
    declaration.fill(section, &template.replace("NAME", name), &parts)
}
