//! Prints each measured ratio beside its target. An argument keeps only the rows that contain it.

mod targets;

fn main() {
    let filter = std::env::args().nth(1).unwrap_or_default();
    print!("{}", targets::table(&filter));
}
