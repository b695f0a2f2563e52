//! The notation of einops: `(h p) w -> h (w p)`.

use super::pattern::{ELLIPSIS, Entry, Pattern, Term, get_anonymous_size, get_display_name};

/// The einops operation, which determines which side of a pattern may have axes that the other lacks.
#[derive(Clone, Copy, PartialEq)]
pub enum EinopsOperation {
    Rearrange,
    Reduce,
    Repeat,
}

/// Parses the pattern `text`. `sized` lists the axis names whose sizes the caller specified.
pub fn parse(text: &str, operation: EinopsOperation, sized: &[&str]) -> Result<Pattern, String> {
    let sides: Vec<&str> = text.split("->").collect();
    let [left, right] = sides[..] else {
        return Err("a pattern needs one `->`, between the operand's axes and the result's".into());
    };
    let (operand, result) = (parse_term(left, "left")?, parse_term(right, "right")?);
    check_sides(&operand, &result, operation)?;
    check_sizes(&operand, &result, sized)?;
    Ok(Pattern {
        text: text.to_owned(),
        operands: vec![operand],
        result,
    })
}

fn parse_term(text: &str, side: &str) -> Result<Term, String> {
    let mut term = Term::default();
    let mut open_group: Option<Vec<String>> = None;
    let spaced = text.replace('(', " ( ").replace(')', " ) ");
    for (position, token) in spaced.split_whitespace().enumerate() {
        match (token, &mut open_group) {
            ("(", None) => open_group = Some(Vec::new()),
            ("(", Some(_)) => return Err("groups do not nest: close one `(` first".into()),
            (")", None) => return Err(format!("a `)` on the {side} has no `(`")),
            (")", Some(_)) => term.0.extend(open_group.take().map(Entry::Group)),
            (ELLIPSIS, None) => term.0.push(Entry::Ellipsis),
            (ELLIPSIS, Some(_)) if side == "left" => {
                return Err("`...` can be in a group only on the right".into());
            }
            (_, Some(group)) => group.extend(parse_axis_name(token, side, position)?),
            (_, None) => {
                let axis_name = parse_axis_name(token, side, position)?;
                term.0.push(Entry::Group(axis_name.into_iter().collect()));
            }
        }
    }
    if open_group.is_some() {
        return Err(format!("a `(` on the {side} has no `)`"));
    }
    if let Some(name) = term.find_repeated_name() {
        return Err(format!("axis `{name}` appears twice on the {side}"));
    }
    Ok(term)
}

/// Parses `token` as an axis name. Returns `None` for a unit axis.
fn parse_axis_name(token: &str, side: &str, position: usize) -> Result<Option<String>, String> {
    let is_identifier = !token.starts_with(char::is_numeric)
        && token.chars().all(|c| c.is_alphanumeric() || c == '_');
    if is_identifier || token == ELLIPSIS {
        return Ok(Some(token.to_owned()));
    }
    match token.parse::<usize>() {
        Ok(1) => Ok(None),
        Ok(size @ 2..) => Ok(Some(format!("{size}#{side}{position}"))),
        _ => Err(format!(
            "`{token}` is not an axis: write names, positive numbers, `...` and groups, with spaces between them"
        )),
    }
}

fn check_sides(operand: &Term, result: &Term, operation: EinopsOperation) -> Result<(), String> {
    let find_unmatched = |term: &Term, other: &Term| {
        let name = term.names().find(|name| !other.contains(name))?;
        Some(get_display_name(name).to_owned())
    };
    if result.contains(ELLIPSIS) && !operand.contains(ELLIPSIS) {
        return Err("`...` is on the right only".into());
    }
    if let Some(name) =
        find_unmatched(result, operand).filter(|_| operation != EinopsOperation::Repeat)
    {
        return Err(format!(
            "axis `{name}` is on the right only; `repeat!` is the macro that adds axes"
        ));
    }
    if let Some(name) =
        find_unmatched(operand, result).filter(|_| operation != EinopsOperation::Reduce)
    {
        return Err(format!(
            "axis `{name}` is on the left only; `reduce!` is the macro that drops axes"
        ));
    }
    Ok(())
}

fn check_sizes(operand: &Term, result: &Term, sized: &[&str]) -> Result<(), String> {
    for (position, name) in sized.iter().enumerate() {
        if !operand.contains(name) && !result.contains(name) {
            return Err(format!("`{name}` is given a size, but is not an axis"));
        }
        if sized[..position].contains(name) {
            return Err(format!("axis `{name}` is given two sizes"));
        }
    }
    let lacks_size = |name: &str| get_anonymous_size(name).is_none() && !sized.contains(&name);
    for group in operand.groups() {
        let mut without_size = group.iter().filter(|name| lacks_size(name));
        if let (Some(first), Some(second)) = (without_size.next(), without_size.next()) {
            return Err(format!(
                "axes `{first}` and `{second}` share a group, so one needs a size, such as `{second} = 2`"
            ));
        }
    }
    let is_new = |name: &&str| !operand.contains(name) && lacks_size(name);
    match result.names().find(is_new) {
        Some(name) => Err(format!(
            "the new axis `{name}` needs a size, such as `{name} = 2`"
        )),
        None => Ok(()),
    }
}
