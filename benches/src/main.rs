//! Prints each measured ratio beside its target. An argument keeps only the rows that contain it.

mod row;
mod targets;

fn main() {
    let filter = std::env::args().nth(1).unwrap_or_default();
    let mut rows = targets::all();
    rows.retain(|row| row.what.contains(&filter));
    print!("{}", row::table(rows));
}
