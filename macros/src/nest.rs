//! Generates the engine's loop nests: one for each rank, and one that is fully unrolled.

use proc_macro::TokenStream;

const GENERICS: &str = "<const N: usize, P: Pointers<N>>";
const OPERANDS: &str = "first: P, body: &mut impl FnMut(P)";

/// Expands `loop_nests!(max_rank, max_unrolled)`, where `Loop` and `Pointers` are in scope.
pub(crate) fn expand(input: TokenStream) -> TokenStream {
    let limits: Result<Vec<usize>, _> = input
        .to_string()
        .split(',')
        .map(|limit| limit.trim().parse())
        .collect();
    let source = match limits.as_deref() {
        Ok(&[max_rank, max_unrolled]) => (0..=max_rank)
            .map(|rank| generate_nest(rank, max_rank))
            .chain([generate_unrolled(max_unrolled)])
            .collect(),
        _ => String::from(
            r#"compile_error!("expected `max_rank, max_unrolled` as integer literals");"#,
        ),
    };
    source
        .parse()
        .expect("the generated nests are valid tokens")
}

/// Generates `nest_{rank}`, which iterates over the first `rank` entries of `loops`, with `loops[0]`
/// innermost.
fn generate_nest(rank: usize, max_rank: usize) -> String {
    let mut code = String::from("body(pointers);");
    for level in 0..rank {
        code = format!(
            "let mut pointers = pointers;
            let mut remaining = loops[{level}].extent;
            while remaining > 0 {{
                {{ {code} }}
                pointers = pointers.offset_by(loops[{level}].strides);
                remaining -= 1;
            }}"
        );
    }
    let loops = if rank == 0 { "_" } else { "loops" };
    format!(
        "#[inline(always)]
        fn nest_{rank}{GENERICS}({loops}: &[Loop<N>; {max_rank}], {OPERANDS}) {{ let pointers = first; {code} }}"
    )
}

/// Generates `unrolled`, which visits the first `count` entries of `offsets`. Both are constants at every
/// call site.
fn generate_unrolled(steps: usize) -> String {
    let code: String = (0..steps)
        .map(|step| format!("if count > {step} {{ body(first.offset_by(offsets[{step}])); }}"))
        .collect();
    format!(
        "#[inline(always)]
        fn unrolled{GENERICS}(offsets: &[[isize; N]; {steps}], count: usize, {OPERANDS}) {{ {code} }}"
    )
}
