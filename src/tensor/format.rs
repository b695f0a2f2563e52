//! Prints a tensor in aligned rows, without allocating.

use core::fmt::{self, Alignment, Formatter, Write};

use crate::limits::MAX_RANK;
use crate::marker::Layout;
use crate::shape::Shape;
use crate::storage::{Storage, TensorBase};

/// A tensor with more elements than this has its long axes elided.
const ELISION_THRESHOLD: usize = 1000;
/// The number of indices printed at each end of an elided axis.
const EDGE_ITEMS: usize = 3;

/// Prints the element at an index.
type PrintElement<'a> = &'a dyn Fn(&[usize], &mut Formatter<'_>) -> fmt::Result;

/// Wraps one element so that `write!` can format it with different options.
struct ElementDisplay<'a>(PrintElement<'a>, &'a [usize]);

impl fmt::Display for ElementDisplay<'_> {
    fn fmt(&self, formatter: &mut Formatter<'_>) -> fmt::Result {
        self.0(self.1, formatter)
    }
}

impl fmt::Debug for ElementDisplay<'_> {
    fn fmt(&self, formatter: &mut Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, formatter)
    }
}

struct CharCount(usize);

impl Write for CharCount {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        self.0 += text.chars().count();
        Ok(())
    }
}

/// The formatting state. It is not generic, so it is compiled once for all tensor types.
struct Printer<'a> {
    dims: &'a [usize],
    element: PrintElement<'a>,
    index: [usize; MAX_RANK],
    elide: bool,
    options: FormatOptions,
    width: usize,
}

/// The options that each element is formatted with.
#[derive(Clone, Copy)]
struct FormatOptions {
    precision: Option<usize>,
    sign: bool,
    /// True if the `#` flag requests a prefix such as `0x`.
    prefix: bool,
    /// The width to pad to with zeros, if the `0` flag is set.
    zero_pad_width: Option<usize>,
    /// `{:x?}` and `{:X?}`.
    lower_hex: bool,
    upper_hex: bool,
}

impl FormatOptions {
    fn from_formatter(formatter: &Formatter<'_>, style: Style) -> Self {
        // `flags` is the only stable API that exposes `x?` and `X?`.
        #[expect(deprecated)]
        let (lower_hex, upper_hex) = (formatter.flags() & 16 != 0, formatter.flags() & 32 != 0);
        Self {
            precision: formatter.precision(),
            sign: formatter.sign_plus(),
            prefix: formatter.alternate() && (style == Style::Radix || lower_hex || upper_hex),
            zero_pad_width: formatter
                .width()
                .filter(|_| formatter.sign_aware_zero_pad()),
            lower_hex,
            upper_hex,
        }
    }
}

/// The behavior that depends on the formatting trait.
#[derive(Clone, Copy, PartialEq)]
enum Style {
    Standard,
    /// `#` also adds a radix prefix to each element.
    Radix,
    /// The shape is appended if the tensor is empty or elided.
    Debug,
}

/// Stable Rust accepts format flags only in a literal, so this macro generates a literal for each
/// combination of options. Each option lists a pattern, its fragment of the literal, and any argument that
/// the fragment names.
macro_rules! write_with_options {
    ($output:ident, $element:ident, [$($fragment:literal)*] [$($name:ident)*]) => {
        write!($output, concat!("{0:", $($fragment,)* "}"), $element $(, $name = $name)*)
    };
    ($output:ident, $element:ident, [$($fragment:literal)*] [$($name:ident)*]
        $option:expr => { $($pattern:pat => $new:literal $($argument:ident)?),+ } $($rest:tt)*
    ) => {
        write_with_options!(@match $output, $element, [$($fragment)*] [$($name)*] [$($rest)*] $option, $($pattern => $new [$($argument)?]),+)
    };
    (@match $output:ident, $element:ident, $fragments:tt $names:tt $rest:tt $option:expr, $($pattern:pat => $new:literal $argument:tt),+) => {
        match $option {
            $($pattern => write_with_options!(@arm $output, $element, $fragments $new $names $argument $rest),)+
        }
    };
    (@arm $output:ident, $element:ident, [$($fragment:literal)*] $new:literal [$($name:ident)*] [$($argument:ident)?] [$($rest:tt)*]) => {
        write_with_options!($output, $element, [$($fragment)* $new] [$($name)* $($argument)?] $($rest)*)
    };
}

impl Printer<'_> {
    /// Returns the indices to print on `axis`, with `None` for the ellipsis.
    fn visible_indices(&self, axis: usize) -> impl Iterator<Item = Option<usize>> + use<> {
        let extent = self.dims[axis];
        let is_elided = self.elide && extent > 2 * EDGE_ITEMS;
        let (head, tail) = if is_elided {
            (EDGE_ITEMS, extent - EDGE_ITEMS)
        } else {
            (extent, extent)
        };
        (0..head)
            .map(Some)
            .chain(is_elided.then_some(None))
            .chain((tail..extent).map(Some))
    }

    fn write_element(&self, output: &mut dyn Write) -> fmt::Result {
        let element = ElementDisplay(self.element, &self.index[..self.dims.len()]);
        let options = self.options;
        write_with_options! { output, element, [] []
            options.sign => { true => "+", false => "" }
            options.prefix => { true => "#", false => "" }
            options.zero_pad_width => { Some(width) => "0width$" width, None => "" }
            options.precision => { Some(digits) => ".digits$" digits, None => "" }
            (options.lower_hex, options.upper_hex) => { (true, _) => "x?", (_, true) => "X?", _ => "" }
        }
    }

    fn element_width(&self) -> Result<usize, fmt::Error> {
        let mut count = CharCount(0);
        self.write_element(&mut count).map(|()| count.0)
    }

    fn measure_width(&mut self, axis: usize) -> fmt::Result {
        if axis == self.dims.len() {
            self.width = self.width.max(self.element_width()?);
            return Ok(());
        }
        self.visible_indices(axis)
            .flatten()
            .try_for_each(|position| {
                self.index[axis] = position;
                self.measure_width(axis + 1)
            })
    }

    fn write_padded(&self, formatter: &mut Formatter<'_>) -> fmt::Result {
        let padding = self.width.saturating_sub(self.element_width()?);
        let left_padding = match formatter.align() {
            Some(Alignment::Left) => 0,
            Some(Alignment::Center) => padding / 2,
            Some(Alignment::Right) | None => padding,
        };
        write_repeated(formatter, formatter.fill(), left_padding)?;
        self.write_element(formatter)?;
        write_repeated(formatter, formatter.fill(), padding - left_padding)
    }

    fn write_axis(&mut self, axis: usize, formatter: &mut Formatter<'_>) -> fmt::Result {
        let Some(inner_axis_count) = self.dims.len().checked_sub(axis + 1) else {
            return self.write_padded(formatter);
        };
        formatter.write_char('[')?;
        for (item_index, position) in self.visible_indices(axis).enumerate() {
            if item_index > 0 {
                formatter.write_char(',')?;
                write_repeated(formatter, '\n', inner_axis_count.min(2))?;
                write_repeated(
                    formatter,
                    ' ',
                    if inner_axis_count == 0 { 1 } else { axis + 1 },
                )?;
            }
            match position {
                Some(position) => {
                    self.index[axis] = position;
                    self.write_axis(axis + 1, formatter)?;
                }
                None => formatter.write_str("...")?,
            }
        }
        formatter.write_char(']')
    }
}

fn write_repeated(formatter: &mut Formatter<'_>, character: char, count: usize) -> fmt::Result {
    (0..count).try_for_each(|_| formatter.write_char(character))
}

fn format_tensor(
    dims: &[usize],
    element: PrintElement<'_>,
    style: Style,
    formatter: &mut Formatter<'_>,
) -> fmt::Result {
    let len: usize = dims.iter().product();
    let elide = len > ELISION_THRESHOLD
        && !formatter.alternate()
        && dims.iter().any(|&extent| extent > 2 * EDGE_ITEMS);
    if len == 0 {
        formatter.write_str("[]")?;
    } else {
        let mut printer = Printer {
            dims,
            element,
            index: [0; MAX_RANK],
            elide,
            options: FormatOptions::from_formatter(formatter, style),
            width: formatter.width().unwrap_or(0),
        };
        printer.measure_width(0)?;
        printer.write_axis(0, formatter)?;
    }
    if style == Style::Debug && (elide || len == 0) {
        write!(formatter, ", shape={dims:?}")?;
    }
    Ok(())
}

macro_rules! impl_format_traits {
    ($($(#[$doc:meta])* $name:ident: $style:ident;)+) => {$(
        $(#[$doc])*
        impl<T: fmt::$name, S: Shape, L: Layout, D: Storage<T>> fmt::$name for TensorBase<T, S, L, D> {
            fn fmt(&self, formatter: &mut Formatter<'_>) -> fmt::Result {
                let element: PrintElement<'_> = &|index, formatter| fmt::$name::fmt(&self[index], formatter);
                format_tensor(self.dims().as_ref(), element, Style::$style, formatter)
            }
        }
    )+};
}

impl_format_traits! {
    /// Aligned rows in logical order. Precision, sign, width, alignment and the `0` flag apply to each
    /// element. Above 1000 elements, long axes show only their ends; `{:#}` shows everything.
    ///
    /// ```
    /// # use rankwise::prelude::*;
    /// assert_eq!(format!("{:.1}", tensor![[1.0, -2.0], [30.0, 4.26]]), "[[ 1.0, -2.0],\n [30.0,  4.3]]");
    /// ```
    Display: Standard;
    /// Like `Display`, followed by the shape if the tensor is empty or elided.
    Debug: Debug;
    /// Like `Display`, with each element as `1.5e3`.
    LowerExp: Standard;
    /// Like `Display`, with each element as `1.5E3`.
    UpperExp: Standard;
    /// Like `Display`, in hexadecimal. `#` shows everything, and prefixes each element with `0x`.
    ///
    /// ```
    /// # use rankwise::prelude::*;
    /// assert_eq!(format!("{:#04x}", tensor![10u8, 255]), "[0x0a, 0xff]");
    /// ```
    LowerHex: Radix;
    /// Like `LowerHex`, in uppercase.
    UpperHex: Radix;
    /// Like `LowerHex`, in octal.
    Octal: Radix;
    /// Like `LowerHex`, in binary.
    Binary: Radix;
}
