//! Parses the subset of Rust expressions that a formula needs. Other syntax is preserved as tokens.

use proc_macro::{Delimiter, Group, Ident, Spacing, Span, TokenTree};

use super::methods::{Method, MethodTable};
use crate::tokens::{SyntaxError, get_span, is_punct, strip_invisible_groups};

pub type Tokens = Vec<TokenTree>;

pub struct Statement {
    /// The destination, and the operator with its `=`.
    pub assignment: Option<(Tokens, Tokens)>,
    pub value: Expression,
}

pub enum Expression {
    /// Ordinary code with no formula inside it.
    Verbatim(Tokens),
    /// Ordinary code that takes the values of formulas, such as `(a + b).transpose()`.
    Composite(Vec<Expression>),
    /// A `Composite` expression in parentheses.
    Parenthesized(Vec<Expression>),
    /// `&` or `&mut`, before a formula.
    Borrowed(Tokens, Box<Expression>),
    Unary(TokenTree, Box<Expression>),
    Binary(Box<Expression>, Tokens, Box<Expression>),
    Call(Box<Call>),
}

pub struct Call {
    pub method: Method,
    pub receiver: Expression,
    pub name: Ident,
    pub turbofish: Tokens,
    pub arguments: Vec<Expression>,
}

/// The binary operators, lowest precedence first. The first three levels are not elementwise.
const PRECEDENCE: [&[&str]; 9] = [
    &["||"],
    &["&&"],
    &["==", "!=", "<=", ">=", "<", ">"],
    &["|"],
    &["^"],
    &["&"],
    &["<<", ">>"],
    &["+", "-"],
    &["*", "/", "%"],
];
const FIRST_ELEMENTWISE: usize = 3;
const ASSIGNMENTS: [&str; 11] = [
    "=", "+=", "-=", "*=", "/=", "%=", "&=", "|=", "^=", "<<=", ">>=",
];

pub fn parse_statement(
    tokens: &[TokenTree],
    methods: &MethodTable,
) -> Result<Statement, SyntaxError> {
    let tokens = &strip_invisible_groups(tokens);
    let mut parser = Parser {
        rest: tokens,
        methods,
    };
    let mut value = parser.parse_binary(0)?;
    let mut assignment = None;
    let operator = parser.peek_operator();
    if ASSIGNMENTS.contains(&operator) {
        assignment = Some((
            parser.get_consumed_since(tokens),
            parser.consume(operator.len()),
        ));
        value = parser.parse_binary(0)?;
    }
    match parser.rest {
        [] => Ok(Statement { assignment, value }),
        [last] if is_punct(last, ',') || is_punct(last, ';') => Ok(Statement { assignment, value }),
        _ => Err(parser.make_error()),
    }
}

pub fn get_group_tokens(group: &Group) -> Tokens {
    group.stream().into_iter().collect()
}

/// Parses all of `tokens` as one expression, or returns them as `Verbatim` if the syntax is unsupported.
fn parse_or_preserve(tokens: &[TokenTree], methods: &MethodTable) -> Expression {
    let mut parser = Parser {
        rest: tokens,
        methods,
    };
    match parser.parse_binary(0) {
        Ok(expression) if parser.rest.is_empty() => expression,
        _ => Expression::Verbatim(tokens.to_vec()),
    }
}

fn parse_arguments(tokens: &[TokenTree], methods: &MethodTable) -> Vec<Expression> {
    let (mut parser, mut list) = (
        Parser {
            rest: tokens,
            methods,
        },
        Vec::new(),
    );
    while !parser.rest.is_empty() {
        let start = parser.rest;
        match parser.parse_binary(0) {
            Ok(argument) if parser.rest.is_empty() || parser.is_at(',') => list.push(argument),
            // The argument is a closure or a range. No formula method takes another argument after one.
            _ => {
                list.push(Expression::Verbatim(start.to_vec()));
                break;
            }
        }
        parser.consume(1);
    }
    list
}

fn append_tokens(expression: Expression, tokens: Tokens) -> Expression {
    concat_expressions(vec![expression, Expression::Verbatim(tokens)])
}

/// Concatenates `parts` into a `Verbatim` expression, or into a `Composite` one if any part contains a
/// formula.
fn concat_expressions(parts: Vec<Expression>) -> Expression {
    let mut tokens = Vec::new();
    for part in &parts {
        match part {
            Expression::Verbatim(verbatim) => tokens.extend_from_slice(verbatim),
            _ => return Expression::Composite(parts),
        }
    }
    Expression::Verbatim(tokens)
}

struct Parser<'a> {
    rest: &'a [TokenTree],
    methods: &'a MethodTable,
}

impl Parser<'_> {
    fn consume(&mut self, count: usize) -> Tokens {
        let (consumed, rest) = self.rest.split_at(count.min(self.rest.len()));
        self.rest = rest;
        consumed.to_vec()
    }

    /// Returns the tokens consumed since `self.rest` was equal to `start`.
    fn get_consumed_since(&self, start: &[TokenTree]) -> Tokens {
        start[..start.len() - self.rest.len()].to_vec()
    }

    fn is_at(&self, punct: char) -> bool {
        self.rest
            .first()
            .is_some_and(|token| is_punct(token, punct))
    }

    fn is_at_ident(&self, word: &str) -> bool {
        matches!(self.rest, [TokenTree::Ident(ident), ..] if ident.to_string() == word)
    }

    fn is_at_group(&self, delimiter: Delimiter) -> bool {
        matches!(self.rest, [TokenTree::Group(group), ..] if group.delimiter() == delimiter)
    }

    fn make_error(&self) -> SyntaxError {
        let span = self
            .rest
            .first()
            .map_or_else(Span::call_site, |_| get_span(self.rest));
        SyntaxError::new(
            span,
            "expected a formula, or `destination = formula`; put any other code in a `{ block }`",
        )
    }

    /// Returns the longest operator at the start of `self.rest`, or an empty string.
    fn peek_operator(&self) -> &'static str {
        let mut text = String::new();
        for token in self.rest {
            let TokenTree::Punct(punct) = token else {
                break;
            };
            text.push(punct.as_char());
            if punct.spacing() == Spacing::Alone {
                break;
            }
        }
        let known = PRECEDENCE
            .into_iter()
            .flatten()
            .chain(&ASSIGNMENTS)
            .chain(&["::", ".."]);
        let matching = known.filter(|operator| text.starts_with(**operator));
        matching
            .max_by_key(|operator| operator.len())
            .unwrap_or(&"")
    }

    fn parse_binary(&mut self, level: usize) -> Result<Expression, SyntaxError> {
        let Some(operators) = PRECEDENCE.get(level) else {
            return self.parse_cast();
        };
        let mut left = self.parse_binary(level + 1)?;
        while operators.contains(&self.peek_operator()) {
            let operator = self.consume(self.peek_operator().len());
            let right = self.parse_binary(level + 1)?;
            left = if level < FIRST_ELEMENTWISE {
                concat_expressions(vec![left, Expression::Verbatim(operator), right])
            } else {
                Expression::Binary(Box::new(left), operator, Box::new(right))
            };
        }
        Ok(left)
    }

    fn parse_cast(&mut self) -> Result<Expression, SyntaxError> {
        let mut value = self.parse_unary()?;
        while self.is_at_ident("as") {
            let start = self.rest;
            self.consume(1);
            if self.is_at_group(Delimiter::None) {
                self.consume(1);
            } else {
                self.skip_path()?;
            }
            value = append_tokens(value, self.get_consumed_since(start));
        }
        Ok(value)
    }

    fn parse_unary(&mut self) -> Result<Expression, SyntaxError> {
        let is_negative_literal = self.is_at('-')
            && matches!(self.rest.get(1), Some(TokenTree::Literal(_)))
            && !self.rest.get(2).is_some_and(|next| is_punct(next, '.'));
        if is_negative_literal {
            Ok(Expression::Verbatim(self.consume(2)))
        } else if self.is_at('-') || self.is_at('!') {
            let operator = self.consume(1).remove(0);
            Ok(Expression::Unary(operator, Box::new(self.parse_unary()?)))
        } else if self.is_at('*') {
            let star = Expression::Verbatim(self.consume(1));
            Ok(concat_expressions(vec![star, self.parse_unary()?]))
        } else if self.is_at('&') {
            let mut borrow = self.consume(1);
            if self.is_at_ident("mut") {
                borrow.extend(self.consume(1));
            }
            Ok(match self.parse_unary()? {
                Expression::Verbatim(tokens) => Expression::Verbatim([borrow, tokens].concat()),
                inner => Expression::Borrowed(borrow, Box::new(inner)),
            })
        } else {
            self.parse_postfix()
        }
    }

    fn parse_postfix(&mut self) -> Result<Expression, SyntaxError> {
        let mut value = self.parse_primary()?;
        loop {
            let start = self.rest;
            if self.is_at('?')
                || self.is_at_group(Delimiter::Parenthesis)
                || self.is_at_group(Delimiter::Bracket)
            {
                value = append_tokens(value, self.consume(1));
                continue;
            }
            if !self.is_at('.') || self.peek_operator() == ".." {
                return Ok(value);
            }
            self.consume(2);
            let after_name = self.rest;
            if self.peek_operator() == "::" {
                self.consume(2);
                self.skip_generics()?;
            }
            let turbofish = self.get_consumed_since(after_name);
            if let (Some(TokenTree::Ident(name)), [TokenTree::Group(parentheses), ..]) =
                (start.get(1), self.rest)
                && parentheses.delimiter() == Delimiter::Parenthesis
                && let arguments = parse_arguments(&get_group_tokens(parentheses), self.methods)
                && let Some(method) =
                    self.methods
                        .classify(&name.to_string(), arguments.len(), !turbofish.is_empty())
            {
                self.consume(1);
                let call = Call {
                    method,
                    receiver: value,
                    name: name.clone(),
                    turbofish,
                    arguments,
                };
                value = Expression::Call(Box::new(call));
            } else {
                value = append_tokens(value, self.get_consumed_since(start));
            }
        }
    }

    fn parse_primary(&mut self) -> Result<Expression, SyntaxError> {
        let start = self.rest;
        match self.rest {
            [TokenTree::Group(group), ..] => {
                self.consume(1);
                if matches!(group.delimiter(), Delimiter::Parenthesis | Delimiter::None) {
                    match parse_or_preserve(&get_group_tokens(group), self.methods) {
                        Expression::Verbatim(_) => {}
                        Expression::Composite(parts) => {
                            return Ok(Expression::Parenthesized(parts));
                        }
                        formula => return Ok(formula),
                    }
                }
            }
            [TokenTree::Literal(_), ..] => drop(self.consume(1)),
            _ if self.is_at_ident("if") || self.is_at_ident("match") => loop {
                while !self.rest.is_empty() && !self.is_at_group(Delimiter::Brace) {
                    self.consume(1);
                }
                self.consume(1);
                if !self.is_at_ident("else") {
                    break;
                }
            },
            _ if self.is_at_ident("move") => return Err(self.make_error()),
            _ => {
                self.skip_path()?;
                if self.is_at('!') && matches!(self.rest.get(1), Some(TokenTree::Group(_))) {
                    self.consume(2);
                } else if self.is_at_group(Delimiter::Brace) {
                    self.consume(1);
                }
            }
        }
        Ok(Expression::Verbatim(self.get_consumed_since(start)))
    }

    fn skip_path(&mut self) -> Result<(), SyntaxError> {
        if self.peek_operator() == "::" {
            self.consume(2);
        }
        loop {
            match self.rest {
                [TokenTree::Ident(_), ..] => drop(self.consume(1)),
                _ => self.skip_generics()?,
            }
            if self.peek_operator() != "::" {
                return Ok(());
            }
            self.consume(2);
        }
    }

    /// Consumes `<` and all tokens up to and including the matching `>`.
    fn skip_generics(&mut self) -> Result<(), SyntaxError> {
        let mut depth = 0;
        loop {
            match self.rest {
                [first, ..] if is_punct(first, '<') => depth += 1,
                [] => return Err(self.make_error()),
                _ if depth == 0 => return Err(self.make_error()),
                [first, second, ..] if is_punct(first, '-') && is_punct(second, '>') => {
                    drop(self.consume(1))
                }
                [first, ..] if is_punct(first, '>') => depth -= 1,
                _ => {}
            }
            self.consume(1);
            if depth == 0 {
                return Ok(());
            }
        }
    }
}
