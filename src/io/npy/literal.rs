//! Parses the subset of Python literals that a header contains.

use crate::error::Arg::{Name, Number};
use crate::error::{Error, ErrorKind, bail, const_try};

/// The maximum number of bytes of a file that an error message quotes.
const QUOTED_BYTES: usize = 24;

/// Returns the printable ASCII prefix of `bytes`, up to `QUOTED_BYTES` long.
pub(super) const fn get_printable_prefix(bytes: &[u8]) -> &str {
    let mut len = 0;
    while len < bytes.len() && len < QUOTED_BYTES && matches!(bytes[len], b' '..=b'~') {
        len += 1;
    }
    match core::str::from_utf8(bytes.split_at(len).0) {
        Ok(text) => text,
        Err(_) => "",
    }
}

/// The unparsed text. Each method skips leading whitespace first.
pub(super) struct Scanner<'a>(pub(super) &'a [u8]);

impl<'a> Scanner<'a> {
    const fn rest(&self) -> &'a [u8] {
        self.0.trim_ascii_start()
    }

    pub(super) const fn make_syntax_error(&self, expected: &str) -> Error {
        let (template, found) = match self.rest() {
            [] => ("malformed header: expected {}, found its end", Number(0)),
            rest @ [b' '..=b'~', ..] => (
                "malformed header: expected {}, found `{}`",
                Name(get_printable_prefix(rest.trim_ascii_end())),
            ),
            [byte, ..] => (
                "malformed header: expected {}, found the byte {}",
                Number(*byte as usize),
            ),
        };
        Error::new(ErrorKind::InvalidData, template, &[Name(expected), found])
    }

    /// Consumes `symbol` if it comes next.
    pub(super) const fn accept(&mut self, symbol: u8) -> bool {
        match self.rest() {
            [next, rest @ ..] if *next == symbol => {
                self.0 = rest;
                true
            }
            _ => false,
        }
    }

    /// Consumes `symbol`, or returns an error that describes it as `expected`.
    pub(super) const fn expect(&mut self, symbol: u8, expected: &str) -> Result<(), Error> {
        if self.accept(symbol) {
            Ok(())
        } else {
            Err(self.make_syntax_error(expected))
        }
    }

    /// Checks that only padding remains: whitespace, or the zero bytes that some writers use.
    pub(super) const fn expect_end(&mut self) -> Result<(), Error> {
        while self.accept(0) {}
        if self.rest().is_empty() {
            Ok(())
        } else {
            Err(self.make_syntax_error("only padding"))
        }
    }

    /// Parses a string in single or double quotes, with an optional Python 2 `u` prefix, and returns its
    /// contents.
    pub(super) const fn parse_string(&mut self) -> Result<&'a [u8], Error> {
        if let [b'u' | b'U', quote @ (b'\'' | b'"'), rest @ ..]
        | [quote @ (b'\'' | b'"'), rest @ ..] = self.rest()
        {
            let mut len = 0;
            while len < rest.len() {
                if rest[len] == *quote {
                    self.0 = rest.split_at(len + 1).1;
                    return Ok(rest.split_at(len).0);
                }
                len += 1;
            }
        }
        Err(self.make_syntax_error("a quoted string"))
    }

    pub(super) const fn parse_bool(&mut self) -> Result<bool, Error> {
        let (value, rest) = match self.rest() {
            [b'T', b'r', b'u', b'e', rest @ ..] => (true, rest),
            [b'F', b'a', b'l', b's', b'e', rest @ ..] => (false, rest),
            _ => return Err(self.make_syntax_error("True or False")),
        };
        self.0 = rest;
        Ok(value)
    }

    /// Parses a decimal integer with an optional Python 2 `L` suffix.
    const fn parse_extent(&mut self) -> Result<usize, Error> {
        let start = self.rest();
        let mut len = 0;
        while len < start.len() && start[len].is_ascii_digit() {
            len += 1;
        }
        if len == 0 {
            return Err(self.make_syntax_error("an extent"));
        }
        let (digits, rest) = start.split_at(len);
        self.0 = match rest {
            [b'L' | b'l', rest @ ..] | rest => rest,
        };
        match usize::from_str_radix(get_printable_prefix(digits), 10) {
            Ok(extent) if len <= QUOTED_BYTES => Ok(extent),
            _ => bail!(
                Overflow,
                "the extent {} is too large for this machine",
                Name(get_printable_prefix(digits))
            ),
        }
    }

    /// Parses a tuple into `extents` and returns its length. Entries beyond `extents.len()` are counted but
    /// not stored.
    pub(super) const fn parse_extents(&mut self, extents: &mut [usize]) -> Result<usize, Error> {
        const_try!(self.expect(b'(', "a tuple of extents"));
        let mut len = 0;
        while !self.accept(b')') {
            let extent = const_try!(self.parse_extent());
            if len < extents.len() {
                extents[len] = extent;
            }
            len += 1;
            if !self.accept(b',') {
                const_try!(self.expect(b')', "`,` or `)`"));
                break;
            }
        }
        Ok(len)
    }
}
