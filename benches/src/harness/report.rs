//! Keeps the generated pages: every table in `results.md`, and their summary in the manual.

use std::error::Error;
use std::fs;
use std::path::Path;

use super::results::figure;
use super::{OURS, Row, Table, chart};

/// A lead below this is a loss. Noise alone moves a tie almost as far.
const LOSS: f64 = 0.9;

const PREFACE: &str = "\
# Benchmark results

The benchmarks write this file when they are run with `--write-docs`. [Performance](../docs/performance.md) has the
commands, the method and the hardware.

A row that has a time for `memcpy`, `our sum` or `our max` gives the other times as multiples of that, so lower is better.
Lead is the fastest peer's time divided by rankwise's: above 1, rankwise is faster.
";

/// Puts measured rows in place of the recorded ones of the same name, and redraws all that sums them up.
pub fn record(measured: Vec<Table>) -> Result<(), Box<dyn Error>> {
    let benches = Path::new(env!("CARGO_MANIFEST_DIR"));
    let (results, docs) = (benches.join("results.md"), benches.join("../docs"));
    let mut tables = Table::parse_all(read(&results)?.leak())
        .map_err(|line| format!("{} has a bad row: {line}", results.display()))?;
    for table in measured {
        match tables.iter_mut().find(|old| old.title == table.title) {
            Some(old) => old.update(table.rows),
            None => tables.push(table),
        }
    }
    let sections: Vec<String> = tables.iter().map(Table::to_string).collect();
    fs::write(results, format!("{PREFACE}\n{}", sections.join("\n")))?;
    fs::write(docs.join("performance.svg"), chart::leads(&tables))?;
    let page = docs.join("performance.md");
    rewrite(&page, "summary", &summary(&tables))?;
    rewrite(&page, "losses", &losses(&tables))
}

/// A line for each family.
fn summary(tables: &[Table]) -> String {
    let line = |table: &Table| {
        let (title, rows) = (table.title, &table.rows);
        let anchor = title.to_lowercase().replace(',', "").replace(' ', "-");
        let time = (table.mean(|row| row.ratio(OURS)))
            .zip(rows.first().and_then(Row::yardstick))
            .map(|(ratio, yardstick)| format!("{} × {yardstick}", figure(ratio)));
        let least = rows.iter().filter_map(Row::lead).min_by(f64::total_cmp);
        format!(
            "| [{title}](../benches/results.md#{anchor}) | {} | {} | {} | {} |\n",
            rows.len(),
            time.unwrap_or_default(),
            table.mean_lead().map(figure).unwrap_or_default(),
            least.map(figure).unwrap_or_default(),
        )
    };
    let lines: String = tables.iter().map(line).collect();
    format!("| Family | Workloads | Time | Lead | Least lead |\n|---|--:|--:|--:|--:|\n{lines}")
}

/// A line for each family in which a peer was clearly faster, with those workloads and their leads.
pub fn losses(tables: &[Table]) -> String {
    let loss = |row: &Row| {
        let lead = row.lead().filter(|&lead| lead < LOSS)?;
        Some(format!("{} ({lead:.2})", row.name))
    };
    let line = |table: &Table| {
        let losses: Vec<String> = table.rows.iter().filter_map(loss).collect();
        (!losses.is_empty()).then(|| format!("| {} | {} |\n", table.title, losses.join("; ")))
    };
    let lines: String = tables.iter().filter_map(line).collect();
    if lines.is_empty() {
        return format!("No lead is below {LOSS}.\n");
    }
    format!("| Family | Workloads with a lead below {LOSS} |\n|---|---|\n{lines}")
}

fn read(path: &Path) -> Result<String, String> {
    fs::read_to_string(path).map_err(|error| format!("{}: {error}", path.display()))
}

/// Replaces what lies between `<!-- marker -->` and `<!-- /marker -->` in the page.
fn rewrite(page: &Path, marker: &str, contents: &str) -> Result<(), Box<dyn Error>> {
    let text = read(page)?;
    let (open, close) = (
        format!("<!-- {marker} -->\n"),
        format!("<!-- /{marker} -->"),
    );
    let parts = text
        .split_once(&open)
        .and_then(|(before, rest)| Some((before, rest.split_once(&close)?.1)));
    let (before, after) =
        parts.ok_or_else(|| format!("{} has no `{marker}` markers", page.display()))?;
    Ok(fs::write(
        page,
        format!("{before}{open}\n{contents}\n{close}{after}"),
    )?)
}
