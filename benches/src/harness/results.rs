//! Timings, and their Markdown form.

use std::fmt;

use super::{OURS, PLAIN, YARDSTICKS};

const LEAD_COLUMN: &str = "Lead";
const MEAN_ROW: &str = "**geometric mean**";
const UNITS: [(&str, f64); 3] = [(" ns", 1e-9), (" µs", 1e-6), (" ms", 1e-3)];

/// One workload's timings.
pub struct Row {
    pub name: String,
    /// Each contender's least time.
    pub seconds: Vec<(&'static str, f64)>,
}

impl Row {
    pub fn time_of(&self, contender: &str) -> Option<f64> {
        self.seconds
            .iter()
            .find(|(name, _)| *name == contender)
            .map(|(_, seconds)| *seconds)
    }

    /// The fastest other library, and its time.
    pub fn best_peer(&self) -> Option<(&'static str, f64)> {
        let peers = self.seconds.iter().filter(|(name, _)| {
            !YARDSTICKS.contains(name) && *name != PLAIN && !name.starts_with(OURS)
        });
        peers
            .copied()
            .min_by(|left, right| left.1.total_cmp(&right.1))
    }

    /// How many times as fast as the fastest peer we are.
    pub fn lead(&self) -> Option<f64> {
        Some(self.best_peer()?.1 / self.time_of(OURS)?)
    }

    pub fn yardstick(&self) -> Option<&'static str> {
        YARDSTICKS
            .into_iter()
            .find(|name| self.time_of(name).is_some())
    }

    /// A contender's time as a multiple of the yardstick's.
    pub fn ratio(&self, contender: &str) -> Option<f64> {
        let yardstick = self.yardstick().filter(|&name| name != contender)?;
        Some(self.time_of(contender)? / self.time_of(yardstick)?)
    }

    pub(super) fn summary(&self) -> String {
        let time = self
            .time_of(OURS)
            .map_or_else(|| "done".to_owned(), duration);
        match self.lead() {
            Some(lead) => format!("{time}, {lead:.2} times the fastest peer's speed"),
            None => time,
        }
    }

    /// Reads back a row from its cells, each with the name of its column.
    fn parse(mut cells: impl Iterator<Item = (&'static str, &'static str)>) -> Option<Self> {
        let name = cells.next()?.1.to_owned();
        let cells: Vec<_> = cells
            .filter(|&(column, cell)| column != LEAD_COLUMN && !cell.is_empty())
            .collect();
        let yardstick = cells.iter().find(|(column, _)| YARDSTICKS.contains(column));
        let seconds = |cell: &str| {
            parse_duration(cell)
                .or_else(|| Some(cell.parse::<f64>().ok()? * parse_duration(yardstick?.1)?))
        };
        let timings = cells
            .iter()
            .map(|&(column, cell)| Some((column, seconds(cell)?)));
        Some(Self {
            name,
            seconds: timings.collect::<Option<_>>()?,
        })
    }

    fn cell(&self, contender: &str) -> String {
        match self.ratio(contender) {
            Some(ratio) => figure(ratio),
            None => self.time_of(contender).map(duration).unwrap_or_default(),
        }
    }
}

/// One family's rows. A row with a yardstick shows the others as multiples of it.
pub struct Table {
    pub title: &'static str,
    pub rows: Vec<Row>,
}

impl Table {
    /// The geometric mean of a figure, if every row has it.
    pub(super) fn mean(&self, of: impl Fn(&Row) -> Option<f64>) -> Option<f64> {
        geometric_mean(self.rows.iter().map(of).collect::<Option<_>>()?)
    }

    /// The geometric mean over the rows that have a peer.
    pub(super) fn mean_lead(&self) -> Option<f64> {
        geometric_mean(self.rows.iter().filter_map(Row::lead).collect())
    }

    /// Each of `rows` replaces its namesake, or goes at the end.
    pub(super) fn update(&mut self, rows: Vec<Row>) {
        for row in rows {
            match self.rows.iter_mut().find(|old| old.name == row.name) {
                Some(old) => *old = row,
                None => self.rows.push(row),
            }
        }
    }

    /// Reads back the tables that `Display` wrote, or gives the line at fault.
    pub(super) fn parse_all(text: &'static str) -> Result<Vec<Self>, &'static str> {
        let cells = |line: &'static str| line.trim_matches('|').split(" | ").map(str::trim);
        let table = |section: &'static str| {
            let mut lines = section.lines().filter(|line| line.starts_with('|'));
            let header = lines.next().ok_or(section)?;
            let rows = lines.skip(1).filter(|line| !line.contains(MEAN_ROW));
            Ok(Self {
                title: section.lines().next().ok_or(section)?,
                rows: rows
                    .map(|line| Row::parse(cells(header).zip(cells(line))).ok_or(line))
                    .collect::<Result<_, _>>()?,
            })
        };
        text.split("\n## ").skip(1).map(table).collect()
    }
}

fn geometric_mean(values: Vec<f64>) -> Option<f64> {
    let logs: f64 = values.iter().map(|value| value.ln()).sum();
    (!values.is_empty()).then(|| (logs / values.len() as f64).exp())
}

impl fmt::Display for Table {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut columns: Vec<&str> = Vec::new();
        for (name, _) in self.rows.iter().flat_map(|row| &row.seconds) {
            if !columns.contains(name) {
                columns.push(name);
            }
        }
        let has_peers = self.rows.iter().any(|row| row.lead().is_some());
        let line = |first: &str, cell: &dyn Fn(&str) -> String, lead: String| {
            let cells: Vec<String> = columns
                .iter()
                .map(|column| cell(column))
                .chain(has_peers.then_some(lead))
                .collect();
            format!("| {first} | {} |", cells.join(" | "))
        };
        writeln!(formatter, "## {}\n", self.title)?;
        writeln!(
            formatter,
            "{}",
            line("Workload", &str::to_owned, LEAD_COLUMN.to_owned())
        )?;
        writeln!(
            formatter,
            "{}",
            line("---", &|_| "--:".to_owned(), "--:".to_owned())
        )?;
        for row in &self.rows {
            writeln!(
                formatter,
                "{}",
                line(
                    &row.name,
                    &|column| row.cell(column),
                    row.lead().map(figure).unwrap_or_default()
                )
            )?;
        }
        let bold = |mean: Option<f64>| {
            mean.map(|mean| format!("**{}**", figure(mean)))
                .unwrap_or_default()
        };
        let mean = |column: &str| bold(self.mean(|row| row.ratio(column)));
        writeln!(
            formatter,
            "{}",
            line(MEAN_ROW, &mean, bold(self.mean_lead()))
        )
    }
}

/// About three significant digits.
pub(super) fn figure(value: f64) -> String {
    let decimals = if value < 10.0 {
        2
    } else {
        usize::from(value < 100.0)
    };
    format!("{value:.decimals$}")
}

fn duration(seconds: f64) -> String {
    let fitting = UNITS.into_iter().rfind(|&(_, size)| size <= seconds);
    let (unit, size) = fitting.unwrap_or(UNITS[0]);
    figure(seconds / size) + unit
}

fn parse_duration(text: &str) -> Option<f64> {
    let in_unit = |(unit, size)| Some(text.strip_suffix(unit)?.parse::<f64>().ok()? * size);
    UNITS.into_iter().find_map(in_unit)
}
