//! Logging through `defmt`, which leaves the formatting to the host.

use defmt::{Format, Formatter, write};

use crate::error::Error;
use crate::marker::Layout;
use crate::shape::{AxisVec, Shape};
use crate::storage::{Storage, TensorBase};

/// Every element in logical order, as nested lists on one line: `[[1, 2], [3, 4]]`. An empty tensor
/// shows its shape.
impl<T: Format, S: Shape, L: Layout, D: Storage<T>> Format for TensorBase<T, S, L, D> {
    fn format(&self, formatter: Formatter<'_>) {
        let dims = self.dims();
        if self.is_empty() {
            return write!(formatter, "[], shape={=[?]}", dims.as_ref());
        }
        let mut elements = self.iter();
        write_nested(formatter, dims.as_ref(), &mut || {
            if let Some(element) = elements.next() {
                write!(formatter, "{}", element);
            }
        });
    }
}

/// This function is not generic, so all tensor types share one instantiation.
fn write_nested(formatter: Formatter<'_>, dims: &[usize], write_next: &mut dyn FnMut()) {
    let Some((&extent, inner)) = dims.split_first() else {
        return write_next();
    };
    write!(formatter, "[");
    for position in 0..extent {
        if position > 0 {
            write!(formatter, ", ");
        }
        write_nested(formatter, inner, write_next);
    }
    write!(formatter, "]");
}

/// Writes the text of `Display`, which is formatted on the device in 768 bytes of stack.
impl Format for Error {
    fn format(&self, formatter: Formatter<'_>) {
        self.with_text(|text| write!(formatter, "{=str}", text));
    }
}

impl<X: Format> Format for AxisVec<X> {
    fn format(&self, formatter: Formatter<'_>) {
        write!(formatter, "{=[?]}", **self);
    }
}
