//! Prints each measured ratio beside its target. An argument keeps only the rows that contain it,
//! and `--write` updates the docs instead.

mod chart;
mod report;
mod row;
mod targets;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let filter = std::env::args().nth(1).unwrap_or_default();
    if filter == "--write" {
        return report::write();
    }
    let mut rows = targets::all();
    rows.retain(|row| row.what.contains(&filter));
    if rows.is_empty() {
        return Err(format!("no row contains {filter}").into());
    }
    print!("{}", row::table(rows));
    Ok(())
}
