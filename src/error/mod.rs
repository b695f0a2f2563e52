//! One error type for checks at compile time and at run time, so that both report the same message.

mod packed;
mod text;

use core::fmt;

pub(crate) use packed::Arg;
use packed::Packed;
use text::Text;

/// The cause of an [`Error`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub enum ErrorKind {
    /// Shapes that must be equal, or must broadcast, are incompatible.
    ShapeMismatch,
    /// A buffer or a list of parts has the wrong number of elements.
    LengthMismatch,
    /// An axis does not exist, or is named twice.
    InvalidAxis,
    /// An index, a range or a window is out of bounds for its axis.
    OutOfBounds,
    /// The strides do not allow the operation without a copy, or alias in a mutable view.
    InvalidLayout,
    /// A rank is above [`MAX_RANK`](crate::MAX_RANK).
    RankTooHigh,
    /// An integer sum or product does not fit its element type, or an element count or a size in
    /// bytes is above `isize::MAX`.
    Overflow,
    /// There is not enough memory for the result.
    OutOfMemory,
    /// A matrix is singular, exactly or to the precision of its element type.
    Singular,
    /// A matrix that has to be positive definite is not.
    NotPositiveDefinite,
    /// A solver encountered NaN or an infinity, in its input or through overflow.
    NotFinite,
    /// An argument is invalid for every tensor, such as a step of zero.
    InvalidArgument,
    /// A reduction that needs an element, such as a maximum, was given an empty axis.
    Empty,
    /// Element types that must be equal differ.
    TypeMismatch,
    /// The data is malformed: a corrupt or truncated file, or a `bool` above 1.
    InvalidData,
    /// A file is valid, but uses an element type, a version or a compression that is not supported.
    Unsupported,
    /// An archive has no tensor with the requested name.
    MissingName,
    /// The operating system, or a reader or writer, reported a failure.
    Io,
    /// An iteration reached its limit. No finite matrix is known to cause this.
    NoConvergence,
    /// A matrix that has to be symmetric differs from its transpose by more than rounding errors.
    NotSymmetric,
}

/// The error of a failed operation. Its message names the shapes involved.
///
/// It needs no allocator and is smaller than 128 bytes. The panicking form of an operation panics
/// with the text of the error that its `try_` form returns.
///
/// ```
/// use rankwise::{ErrorKind, prelude::*};
///
/// let error = Tensor2::<u8, 2, 2>::from_slice(&[1, 2, 3]).unwrap_err();
/// assert_eq!(error.kind(), ErrorKind::LengthMismatch);
/// assert_eq!(error.to_string(), "shape [2, 2] holds 4 elements, but the buffer has 3");
/// ```
#[derive(Clone, PartialEq, Eq)]
pub struct Error {
    template: &'static str,
    kind: ErrorKind,
    args: Packed,
}

static_assertions::const_assert!(size_of::<Error>() < 128);
static_assertions::assert_impl_all!(Error: Send, Sync, core::error::Error);

impl Error {
    /// Creates an error whose message is `template` with each `{}` replaced by the next of `args`.
    #[cold]
    #[inline(never)]
    pub(crate) const fn new(kind: ErrorKind, template: &'static str, args: &[Arg<'_>]) -> Self {
        Self {
            template,
            kind,
            args: Packed::new(args),
        }
    }

    #[cfg(feature = "alloc")]
    #[inline]
    pub(crate) const fn out_of_memory<T>(len: usize) -> Self {
        let args = [Arg::Number(len), Arg::Number(size_of::<T>())];
        Self::new(
            ErrorKind::OutOfMemory,
            "cannot allocate {} elements of {} bytes",
            &args,
        )
    }

    /// The error for a sum of integers that is outside the range of `T`.
    #[inline]
    pub(crate) fn sum_overflow<T>() -> Self {
        Self::integer_overflow::<T>("sum")
    }

    /// The error for a product of integers that is outside the range of `T`.
    #[inline]
    pub(crate) fn product_overflow<T>() -> Self {
        Self::integer_overflow::<T>("product")
    }

    #[inline]
    fn integer_overflow<T>(reduction: &str) -> Self {
        let (reduction, element) = (Arg::Name(reduction), core::any::type_name::<T>());
        let wider = Arg::Name(match size_of::<T>() {
            ..8 => "i64",
            8 => "i128",
            _ => "f64",
        });
        Self::new(
            ErrorKind::Overflow,
            "integer overflow: a {} does not fit the element type `{}`; convert to a wider type first with `cast::<{}>()`, which makes no copy inside `fuse!`, as in `fuse!(x.cast::<{}>().{}())`",
            &[reduction, Arg::Name(element), wider, wider, reduction],
        )
    }

    /// Returns the cause, for code that has to distinguish errors.
    #[must_use]
    pub const fn kind(&self) -> ErrorKind {
        self.kind
    }

    /// Calls `body` with the message, for code that cannot use `core::fmt`.
    #[cfg(feature = "defmt")]
    pub(crate) fn with_text(&self, body: impl FnOnce(&str)) {
        body(self.format_message(false).as_str());
    }

    /// Formats the message. If `unknown_as_dyn` is true, the marker `UNKNOWN` is written as `Dyn`.
    const fn format_message(&self, unknown_as_dyn: bool) -> Text {
        let mut text = Text::new();
        let template = self.template.as_bytes();
        let (mut offset, mut next_arg) = (0, 0);
        while offset < template.len() {
            if template[offset] == b'{' {
                next_arg = self.args.write(next_arg, &mut text, unknown_as_dyn);
                offset += 2;
            } else {
                text.push(template[offset]);
                offset += 1;
            }
        }
        text
    }
}

impl fmt::Display for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(self.format_message(false).as_str())
    }
}

impl fmt::Debug for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{:?}: {self}", self.kind)
    }
}

impl core::error::Error for Error {}

/// Returns `Err(Error::new(kind, template, args))` from the enclosing function, `const` or not.
macro_rules! bail {
    ($kind:ident, $template:literal $(, $arg:expr)* $(,)?) => {
        return Err($crate::error::Error::new($crate::error::ErrorKind::$kind, $template, &[$($arg),*]))
    };
}
pub(crate) use bail;

/// The `?` operator, for a `const fn`.
macro_rules! const_try {
    ($result:expr) => {
        match $result {
            Ok(value) => value,
            Err(error) => return Err(error),
        }
    };
}
pub(crate) use const_try;

/// Fails compilation with the message of the error in `checked`. Call it in a `const` block of the public
/// function itself, so that the compiler's "while instantiating" note points at the user's line.
#[track_caller]
pub(crate) const fn require(checked: Result<(), Error>) {
    if let Err(error) = checked {
        panic!("{}", error.format_message(true).as_str());
    }
}

/// [`require`], for an error that a `try_` variant returns at run time. `#[with_try_variant]` omits this
/// check from the variant.
pub(crate) use require as require_early;

/// Returns the value in `result`, or panics with the error's message.
// In an unoptimized build, inlining would leave a copy of a large `T` in the caller's frame.
#[cfg_attr(debug_assertions, inline)]
#[cfg_attr(not(debug_assertions), inline(always))]
#[track_caller]
pub(crate) fn or_panic<T>(result: Result<T, Error>) -> T {
    match result {
        Ok(value) => value,
        // Moving `error` out would make the optimizer split a large `T` at the error's field boundaries.
        Err(ref error) => panic_with(error),
    }
}

#[cold]
#[inline(never)]
#[track_caller]
pub(crate) fn panic_with(error: &Error) -> ! {
    panic!("{error}")
}
