//! Checks contenders' outputs, times them in turn, and writes up the results.

mod case;
mod chart;
mod data;
pub mod report;
mod results;

pub use case::Case;
pub use data::{Element, gathered, row_major_strides, samples};
pub use results::{Row, Table};

use std::time::Duration;

/// The name of our contender. Other forms of it start with this, as in "rankwise, Dyn".
pub const OURS: &str = "rankwise";
/// The name of a hand-written loop, which is shown but is not a peer library.
pub const PLAIN: &str = "plain loop";
pub const MEMCPY: &str = "memcpy";
pub const SUM: &str = "our sum";
pub const MAX: &str = "our max";
/// Simpler work on the same data. A row that has one of these gives its times as multiples of that.
const YARDSTICKS: [&str; 3] = [MEMCPY, SUM, MAX];

/// Collects the rows of one family's table.
pub struct Suite<'a> {
    filters: &'a [String],
    budget: Duration,
    table: Table,
}

impl<'a> Suite<'a> {
    /// Takes the cases whose name or `title` contains any of `filters`, or all if there are none.
    pub fn new(title: &'static str, filters: &'a [String], budget: Duration) -> Self {
        Self {
            filters,
            budget,
            table: Table {
                title,
                rows: Vec::new(),
            },
        }
    }

    /// Adds a row if it is wanted. `measure` makes the inputs and ends in [`Case::run`].
    pub fn case(&mut self, name: &str, measure: impl FnOnce(Duration) -> Row) {
        let label = format!("{}: {name}", self.table.title);
        let lowercase = label.to_lowercase();
        if self.filters.is_empty()
            || self
                .filters
                .iter()
                .any(|filter| lowercase.contains(&filter.to_lowercase()))
        {
            eprint!("{label} ... ");
            let row = Row {
                name: name.to_owned(),
                ..measure(self.budget)
            };
            eprintln!("{}", row.summary());
            self.table.rows.push(row);
        }
    }

    pub fn into_table(self) -> Table {
        self.table
    }
}
