//! The arguments of an error message, packed as variable-length integers so that `Error` stays small.
//!
//! Each argument is a tag, followed by its numbers. A list starts with its full length and its stored length.
//! Lists are truncated if they exceed the capacity.

use super::text::Text;
use crate::limits::UNKNOWN;

const CAPACITY: usize = 103;

/// An argument of an error message.
#[derive(Clone, Copy)]
pub(crate) enum Arg<'a> {
    Number(usize),
    Signed(isize),
    List(&'a [usize]),
    SignedList(&'a [isize]),
    /// The extents of a shape type, in which `UNKNOWN` is written `Dyn`.
    Pattern(&'a [usize]),
    Name(&'a str),
}

const NUMBER: usize = 1;
const SIGNED: usize = 2;
const LIST: usize = 3;
const SIGNED_LIST: usize = 4;
const PATTERN: usize = 5;
const NAME: usize = 6;

impl Arg<'_> {
    const fn tag(self) -> usize {
        match self {
            Self::Number(_) => NUMBER,
            Self::Signed(_) => SIGNED,
            Self::List(_) => LIST,
            Self::SignedList(_) => SIGNED_LIST,
            Self::Pattern(_) => PATTERN,
            Self::Name(_) => NAME,
        }
    }

    const fn is_list(self) -> bool {
        self.tag() >= LIST
    }

    const fn len(self) -> usize {
        match self {
            Self::Number(_) | Self::Signed(_) => 1,
            Self::List(list) | Self::Pattern(list) => list.len(),
            Self::SignedList(list) => list.len(),
            Self::Name(name) => name.len(),
        }
    }

    /// Returns the number at `index`, or 0 past the end of a list, so that `Error::new` has no panic path.
    const fn number_at(self, index: usize) -> usize {
        match self {
            Self::Number(number) => number,
            Self::Signed(number) => zigzag_encode(number),
            Self::List(list) | Self::Pattern(list) if index < list.len() => list[index],
            Self::SignedList(list) if index < list.len() => zigzag_encode(list[index]),
            Self::Name(name) if index < name.len() => name.as_bytes()[index] as usize,
            _ => 0,
        }
    }

    /// Returns the packed size in bytes, excluding the entries of a list.
    const fn fixed_size(self) -> usize {
        if self.is_list() {
            2 + packed_size(self.len())
        } else {
            1 + packed_size(self.number_at(0))
        }
    }
}

/// Moves the sign to the lowest bit, so that small negative numbers have short encodings.
const fn zigzag_encode(number: isize) -> usize {
    ((number << 1) ^ (number >> (isize::BITS - 1))) as usize
}

const fn packed_size(number: usize) -> usize {
    (usize::BITS - (number | 1).leading_zeros()).div_ceil(7) as usize
}

#[derive(Clone, PartialEq, Eq)]
pub(super) struct Packed([u8; CAPACITY]);

impl Packed {
    pub(super) const fn new(args: &[Arg<'_>]) -> Self {
        let (mut free_bytes, mut list_count) = (CAPACITY, 0);
        let mut position = 0;
        while position < args.len() {
            free_bytes = free_bytes.saturating_sub(args[position].fixed_size());
            list_count += args[position].is_list() as usize;
            position += 1;
        }

        let (mut packed, mut offset) = (Self([0; CAPACITY]), 0);
        position = 0;
        while position < args.len() {
            let arg = args[position];
            offset = packed.write_varint(offset, arg.tag());
            let mut stored_len = 1;
            if arg.is_list() && list_count > 0 {
                let (byte_limit, mut used) = (free_bytes / list_count, 0);
                stored_len = 0;
                while stored_len < arg.len()
                    && used + packed_size(arg.number_at(stored_len)) <= byte_limit
                {
                    used += packed_size(arg.number_at(stored_len));
                    stored_len += 1;
                }
                (free_bytes, list_count) = (free_bytes - used, list_count - 1);
                offset = packed.write_varint(offset, arg.len());
                offset = packed.write_varint(offset, stored_len);
            }
            let mut entry = 0;
            while entry < stored_len && entry < arg.len() {
                offset = packed.write_varint(offset, arg.number_at(entry));
                entry += 1;
            }
            position += 1;
        }
        packed
    }

    const fn write_varint(&mut self, mut offset: usize, mut number: usize) -> usize {
        while offset < CAPACITY {
            let has_continuation = number > 0x7f;
            self.0[offset] = (number & 0x7f) as u8 | (has_continuation as u8) << 7;
            (offset, number) = (offset + 1, number >> 7);
            if !has_continuation {
                break;
            }
        }
        offset
    }

    const fn read_varint(&self, offset: &mut usize) -> usize {
        let (mut number, mut shift) = (0, 0);
        while *offset < CAPACITY {
            let byte = self.0[*offset];
            number |= ((byte & 0x7f) as usize) << shift;
            (*offset, shift) = (*offset + 1, shift + 7);
            if byte <= 0x7f {
                break;
            }
        }
        number
    }

    /// Appends the argument at byte `offset` to `text`, and returns the offset of the next argument.
    pub(super) const fn write(
        &self,
        mut offset: usize,
        text: &mut Text,
        unknown_as_dyn: bool,
    ) -> usize {
        let tag = self.read_varint(&mut offset);
        let (len, stored_len) = if tag >= LIST {
            (self.read_varint(&mut offset), self.read_varint(&mut offset))
        } else {
            (1, 1)
        };
        let bracketed = matches!(tag, LIST | SIGNED_LIST | PATTERN);
        let separator = if bracketed { ", " } else { "" };
        text.push_str(if bracketed { "[" } else { "" });
        let mut entry = 0;
        while entry < stored_len {
            let number = self.read_varint(&mut offset);
            match tag {
                NAME => text.push(number as u8),
                SIGNED | SIGNED_LIST => {
                    text.push_str(if number % 2 == 1 { "-" } else { "" });
                    text.push_number(number.div_ceil(2));
                }
                _ if (unknown_as_dyn || tag == PATTERN) && number == UNKNOWN => {
                    text.push_str("Dyn")
                }
                _ => text.push_number(number),
            }
            entry += 1;
            text.push_str(if entry < len { separator } else { "" });
        }
        text.push_str(if stored_len < len { "..." } else { "" });
        text.push_str(if bracketed { "]" } else { "" });
        offset
    }
}

#[cfg(test)]
mod tests {
    use std::format;

    use super::Arg::{List, Name, Number, Signed, SignedList};
    use crate::{Error, ErrorKind};

    #[test]
    fn arguments_format_like_std() {
        let (list, signed) = (
            [0, 127, 128, usize::MAX],
            [0, -1, 64, isize::MIN, isize::MAX],
        );
        let args = [
            Number(300),
            Signed(-65),
            List(&list),
            SignedList(&signed),
            List(&[]),
            Name("é"),
        ];
        let error = Error::new(ErrorKind::Overflow, "{} {} {} {} {} {}", &args);
        let text = format!("{error}");
        assert!(
            text.starts_with(&format!("300 -65 {list:?} [0, -1, 64, {}", isize::MIN)),
            "{text}"
        );
        assert!(text.ends_with("] [] é"), "{text}");
    }

    #[test]
    fn two_max_rank_shapes_are_not_truncated() {
        let shape = [3; 32];
        let error = Error::new(ErrorKind::Overflow, "{} {}", &[List(&shape), List(&shape)]);
        assert_eq!(format!("{error}"), format!("{shape:?} {shape:?}"));
    }

    #[test]
    fn long_lists_are_truncated() {
        let shape = [1_000_000; 40];
        let args = [List(&shape), List(&shape), Number(7)];
        let text = format!(
            "{}",
            Error::new(ErrorKind::Overflow, "{} and {} at {}", &args)
        );
        assert!(text.contains("1000000, ...] and [1000000, "), "{text}");
        assert!(text.ends_with("1000000, ...] at 7"), "{text}");
    }
}
