//! Prints each measured figure beside its target. Arguments keep only the rows that contain one of
//! them. `--write` measures everything, and updates the docs too. `--cliffs` sweeps the lengths.

mod case;
mod chart;
mod cliffs;
mod machine;
mod markdown;
mod pages;
mod papers;
mod row;
mod tables;
mod targets;
mod times;

use std::error::Error;
use std::process::ExitCode;

fn run(arguments: &[String]) -> Result<(), Box<dyn Error>> {
    if arguments == ["--cliffs"] {
        cliffs::print();
        return Ok(());
    }
    let mut rows = targets::all();
    if arguments == ["--write"] {
        let source = pages::Source::this_machine()?;
        let (table, pages) =
            times::measure(|times| (row::table(&rows, times), source.pages(times)))?;
        print!("{table}");
        return source.write(&pages);
    }
    if let Some(text) = arguments.iter().find(|text| !rows.iter().any(|row| row.mentions(text))) {
        return Err(format!("no row contains \"{text}\"").into());
    }
    rows.retain(|row| arguments.is_empty() || arguments.iter().any(|text| row.mentions(text)));
    print!("{}", times::measure(|times| row::table(&rows, times))?);
    Ok(())
}

fn main() -> ExitCode {
    let result = run(&Vec::from_iter(std::env::args().skip(1)));
    result
        .inspect_err(|error| eprintln!("error: {error}"))
        .map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS)
}
