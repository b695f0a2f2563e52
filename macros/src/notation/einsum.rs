//! NumPy's notation: `ik,kj->ij`.

use super::pattern::{ELLIPSIS, Entry, Pattern, Term};

pub fn parse(text: &str) -> Result<Pattern, String> {
    let (inputs, output) = match text.split_once("->") {
        Some((inputs, output)) => (inputs, Some(output)),
        None => (text, None),
    };
    let operands: Vec<Term> = inputs
        .split(',')
        .map(parse_term)
        .collect::<Result<_, _>>()?;
    let result = match output {
        Some(output) => parse_explicit_result(output, &operands)?,
        None => infer_implicit_result(&operands),
    };
    Ok(Pattern {
        text: text.to_owned(),
        operands,
        result,
    })
}

fn parse_term(text: &str) -> Result<Term, String> {
    let mut term = Term::default();
    let mut rest = text.trim_start();
    while let Some(letter) = rest.chars().next() {
        if let Some(after) = rest.strip_prefix(ELLIPSIS) {
            if term.contains(ELLIPSIS) {
                return Err(format!("`...` appears twice in `{}`", text.trim()));
            }
            term.0.push(Entry::Ellipsis);
            rest = after;
        } else if letter.is_ascii_alphabetic() {
            term.0.push(Entry::Group(vec![letter.to_string()]));
            rest = &rest[1..];
        } else {
            return Err(format!(
                "unexpected `{letter}`: write one letter for each axis, `,` between operands, and `->` before the result"
            ));
        }
        rest = rest.trim_start();
    }
    Ok(term)
}

fn parse_explicit_result(text: &str, operands: &[Term]) -> Result<Term, String> {
    let mut result = parse_term(text)?;
    let in_operands = |name: &str| operands.iter().any(|operand| operand.contains(name));
    if !in_operands(ELLIPSIS) {
        result.0.retain(|entry| *entry != Entry::Ellipsis);
    } else if !result.contains(ELLIPSIS) {
        return Err(
            "the result needs `...` too; to sum over those axes, give them letters".to_owned(),
        );
    }
    if let Some(name) = result.find_repeated_name() {
        return Err(format!("axis `{name}` appears twice in the result"));
    }
    if let Some(name) = result.names().find(|name| !in_operands(name)) {
        return Err(format!("axis `{name}` of the result is in no operand"));
    }
    Ok(result)
}

/// Returns the ellipsis, then the letters that appear once in `operands`, in ASCII order.
fn infer_implicit_result(operands: &[Term]) -> Term {
    let names: Vec<&str> = operands.iter().flat_map(Term::names).collect();
    let appears_once = |letter: &String| names.iter().filter(|name| *name == letter).count() == 1;
    let letters = ('A'..='z').map(String::from).filter(appears_once);
    let ellipsis = names.contains(&ELLIPSIS).then_some(Entry::Ellipsis);
    let named = letters.map(|letter| Entry::Group(vec![letter]));
    Term(ellipsis.into_iter().chain(named).collect())
}
