//! The error type of file operations, which records the path and the cause.

use std::boxed::Box;
use std::path::{Path, PathBuf};
use std::string::{String, ToString};
use std::{fmt, io};

use crate::error::{Error, ErrorKind};

/// An error from reading or writing a file.
///
/// Its text is one line: the path, the tensor's name in an archive, and the cause, with what was
/// expected and what was found.
///
/// ```text
/// model.npz: tensor "bias": expected shape [10], found [12]
/// ```
pub struct FileError(Box<Details>);

struct Details {
    path: Option<PathBuf>,
    name: Option<String>,
    cause: Cause,
}

enum Cause {
    Io(io::Error),
    Message(ErrorKind, String),
}

static_assertions::assert_impl_all!(FileError: Send, Sync);

impl FileError {
    /// The kind of error, for code that distinguishes between causes.
    #[must_use]
    pub fn kind(&self) -> ErrorKind {
        match self.0.cause {
            Cause::Io(_) => ErrorKind::Io,
            Cause::Message(kind, _) => kind,
        }
    }

    /// The file, if it was given by its path.
    #[must_use]
    pub fn path(&self) -> Option<&Path> {
        self.0.path.as_deref()
    }

    /// The underlying error, if the kind is [`ErrorKind::Io`].
    #[must_use]
    pub fn io_error(&self) -> Option<&io::Error> {
        match &self.0.cause {
            Cause::Io(error) => Some(error),
            Cause::Message(..) => None,
        }
    }

    fn from_cause(cause: Cause) -> Self {
        Self(Box::new(Details {
            path: None,
            name: None,
            cause,
        }))
    }

    pub(super) fn new(kind: ErrorKind, text: impl fmt::Display) -> Self {
        // `text` can contain bytes from the file, so control characters are replaced.
        let line = text.to_string().replace(char::is_control, "?");
        Self::from_cause(Cause::Message(kind, line))
    }

    pub(super) fn with_path<'a>(mut self, path: impl Into<Option<&'a Path>>) -> Self {
        self.0.path = path.into().map(Path::to_path_buf);
        self
    }
}

#[cfg(any(feature = "npz", feature = "safetensors"))]
impl FileError {
    pub(super) fn with_tensor_name(mut self, name: &str) -> Self {
        self.0.name = Some(name.into());
        self
    }

    /// Creates a `MissingName` error that lists the entries of `names` most similar to `requested`.
    pub(super) fn from_missing_name<'a>(
        requested: &str,
        names: impl Iterator<Item = &'a str>,
    ) -> Self {
        const MAX_LISTED_NAMES: usize = 5;
        fn common_prefix_len(a: impl Iterator<Item = u8>, b: impl Iterator<Item = u8>) -> usize {
            a.zip(b).take_while(|(a, b)| a == b).count()
        }
        let mut names: std::vec::Vec<&str> = names.collect();
        names.sort_by_cached_key(|name| {
            let start = common_prefix_len(name.bytes(), requested.bytes());
            let end = common_prefix_len(name.bytes().rev(), requested.bytes().rev());
            core::cmp::Reverse(start + end)
        });
        let found = match names.split_at_checked(MAX_LISTED_NAMES) {
            Some((most_similar, rest @ [_, ..])) => {
                std::format!("{most_similar:?} and {} more", rest.len())
            }
            _ => std::format!("{names:?}"),
        };
        Self::new(
            ErrorKind::MissingName,
            format_args!("no tensor is named {requested:?}; found {found}"),
        )
    }

    /// Returns an error if `names` contains a duplicate. `description` is the plural noun for the message.
    pub(super) fn check_distinct<'a>(
        description: &str,
        mut names: impl Iterator<Item = &'a str>,
    ) -> Result<(), Self> {
        let mut seen = std::collections::BTreeSet::new();
        match names.find(|&name| !seen.insert(name)) {
            Some(name) => Err(Self::new(
                ErrorKind::InvalidArgument,
                format_args!("two {description} are named {name:?}"),
            )),
            None => Ok(()),
        }
    }
}

impl From<Error> for FileError {
    fn from(error: Error) -> Self {
        Self::new(error.kind(), error)
    }
}

impl From<io::Error> for FileError {
    fn from(error: io::Error) -> Self {
        Self::from_cause(Cause::Io(error))
    }
}

impl fmt::Display for FileError {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(path) = &self.0.path {
            write!(formatter, "{}: ", path.display())?;
        }
        if let Some(name) = &self.0.name {
            write!(formatter, "tensor {name:?}: ")?;
        }
        match &self.0.cause {
            Cause::Io(error) => write!(formatter, "{error}"),
            Cause::Message(_, text) => formatter.write_str(text),
        }
    }
}

impl fmt::Debug for FileError {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{:?}: {self}", self.kind())
    }
}

impl core::error::Error for FileError {}
