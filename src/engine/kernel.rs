//! The public description of a selected kernel.

use core::fmt;

/// The loop that the engine selected for an operation. Its `Display` text is for diagnostics, and may change.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Kernel {
    method: Method,
    staged: bool,
    instruction_set: &'static str,
}

/// The engine's memory traversal methods.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Method {
    Empty,
    Unrolled,
    Nest,
    Run,
    Runs,
    Broadcast,
    Deinterleave,
    Interleave,
    Shuffles,
    Transposition,
    Tiles,
    /// Uses the loop at this level as the run, because the loops inside it are very short.
    Bands(usize),
    Strides,
}

impl Kernel {
    pub(crate) const fn new(method: Method, instruction_set: &'static str) -> Self {
        Self {
            method,
            staged: false,
            instruction_set,
        }
    }

    /// Marks the kernel as staging: it fills a tile on the stack, which an elementwise loop then reads.
    pub(crate) const fn with_staging(self) -> Self {
        Self {
            staged: true,
            ..self
        }
    }
}

impl fmt::Display for Kernel {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let method = match self.method {
            Method::Empty => return formatter.write_str("no elements"),
            Method::Unrolled => "unrolled loop",
            Method::Nest => "inline loop nest",
            Method::Run => "contiguous run",
            Method::Runs => "repeated runs",
            Method::Broadcast => "broadcast",
            Method::Deinterleave => "channel deinterleave",
            Method::Interleave => "channel interleave",
            Method::Shuffles => "byte shuffles",
            Method::Transposition => "blocked transposition",
            Method::Tiles | Method::Bands(_) => "blocked strides",
            Method::Strides => "plain strides",
        };
        let staged = if self.staged {
            " into contiguous runs"
        } else {
            ""
        };
        write!(formatter, "{method}{staged} ({})", self.instruction_set)
    }
}
