//! Runs the workloads and prints their tables as Markdown.

use std::error::Error;
use std::process::ExitCode;
use std::time::Duration;
use std::{env, fs};

use rankwise_benches::families::{FAMILIES, published};
use rankwise_benches::harness::{Suite, Table, report};

const USAGE: &str = "\
usage: table [--family TITLE] [--cases FILE] [--seconds S] [--write-docs] [FILTER]...

  FILTER          run only the workloads whose family or name contains one of these
  --family TITLE  run only the family with exactly this title
  --cases FILE    run the transpositions listed in FILE instead: a permutation and extents on each line
  --seconds S     time each workload for this long (default 0.6)
  --write-docs    put these rows in results.md, and renew the summary and the chart of docs/performance.md";

struct Options {
    filters: Vec<String>,
    family: Option<String>,
    cases: Option<String>,
    budget: Duration,
    write_docs: bool,
}

fn options() -> Result<Options, Box<dyn Error>> {
    let mut options = Options {
        filters: Vec::new(),
        family: None,
        cases: None,
        budget: Duration::from_millis(600),
        write_docs: false,
    };
    let mut arguments = env::args().skip(1);
    while let Some(argument) = arguments.next() {
        match argument.as_str() {
            "--family" => options.family = Some(arguments.next().ok_or("--family needs a title")?),
            "--cases" => options.cases = Some(arguments.next().ok_or("--cases needs a path")?),
            "--seconds" => {
                let seconds = arguments
                    .next()
                    .and_then(|text| Duration::try_from_secs_f64(text.parse().ok()?).ok());
                options.budget = seconds.ok_or("--seconds needs a number")?;
            }
            "--write-docs" => options.write_docs = true,
            _ if argument.starts_with('-') => return Err(USAGE.into()),
            _ => options.filters.push(argument),
        }
    }
    Ok(options)
}

fn measure(options: &Options) -> Result<Vec<Table>, Box<dyn Error>> {
    let run = |title, family: &dyn Fn(&mut Suite<'_>)| {
        let mut suite = Suite::new(title, &options.filters, options.budget);
        family(&mut suite);
        suite.into_table()
    };
    let mut tables: Vec<Table> = match &options.cases {
        Some(path) => {
            let text = fs::read_to_string(path).map_err(|error| format!("{path}: {error}"))?;
            let cases = published::parse(&text).map_err(|error| format!("{path}: {error}"))?;
            vec![run("Published cases", &|suite| {
                published::run(suite, &cases)
            })]
        }
        None => FAMILIES
            .iter()
            .filter(|(title, _)| options.family.as_ref().is_none_or(|wanted| wanted == title))
            .map(|(title, family)| run(title, family))
            .collect(),
    };
    tables.retain(|table| !table.rows.is_empty());
    if tables.is_empty() {
        Err("no workload matches".into())
    } else {
        Ok(tables)
    }
}

fn run() -> Result<(), Box<dyn Error>> {
    let options = options()?;
    let tables = measure(&options)?;
    tables.iter().for_each(|table| println!("{table}"));
    print!("{}", report::losses(&tables));
    if options.write_docs {
        report::record(tables)?;
    }
    Ok(())
}

fn main() -> ExitCode {
    match run() {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("{error}");
            ExitCode::FAILURE
        }
    }
}
