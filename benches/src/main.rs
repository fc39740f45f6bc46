//! Prints each measured figure beside its target. `scripts/performance` explains the arguments.

mod case;
mod chart;
mod cliffs;
mod papers;
mod row;
mod tables;
mod targets;
mod times;

use std::fs;

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

/// Puts `text` between the two markers in the page at `path`.
fn replace_block(path: &str, text: &str) -> Result<()> {
    let (page, markers) = (fs::read_to_string(path)?, ["<!-- begin speed -->\n", "<!-- end speed"]);
    let [Some(begin), Some(end)] = markers.map(|marker| page.find(marker)) else {
        return Err(format!("{path} has no block called speed").into());
    };
    Ok(fs::write(path, [&page[..begin], markers[0], text, &page[end..]].concat())?)
}

fn main() -> Result<()> {
    let (mut rows, arguments) = (targets::all(), Vec::from_iter(std::env::args().skip(1)));
    match &arguments[..] {
        [flag] if flag == "--cliffs" => cliffs::print(),
        [flag, machine] if flag == "--write" => {
            let (table, chart, readme, performance) = times::measure(|times| {
                let pages = (tables::readme(times, machine), tables::performance(times, machine));
                (row::table(&rows, times), chart::svg(times, machine), pages.0, pages.1)
            })?;
            print!("{table}");
            fs::write("docs/speed.svg", chart?)?;
            replace_block("README.md", &readme)?;
            replace_block("docs/performance.md", &performance)?;
        }
        words => {
            if let Some(word) = words.iter().find(|word| !rows.iter().any(|row| row.has(word))) {
                return Err(format!("no row contains {word}").into());
            }
            rows.retain(|row| words.is_empty() || words.iter().any(|word| row.has(word)));
            print!("{}", times::measure(|times| row::table(&rows, times))?);
        }
    }
    Ok(())
}
