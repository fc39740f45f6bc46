//! The speed targets, each measured beside its yardstick in one race.

use aead_benches::contender::Operation::{self, Open, Seal};
use aead_benches::named;
use aead_benches::timing::{Trial, race};
use mode_kit::Backend;
use std::fmt::Write;

const COLUMNS: [Backend; 5] =
    [Backend::Avx512, Backend::Vaes, Backend::Avx2, Backend::Neon, Backend::Portable];

/// How a figure follows from two times.
#[derive(Clone, Copy)]
enum Measure {
    /// Our speed over the yardstick's. More is better.
    Ratio,
}

/// One target.
struct Row {
    what: String,
    against: String,
    measure: Measure,
    floor: Option<f64>,
    aim: Option<f64>,
    /// The back end that the target is for, if not the default one.
    backend: Option<Backend>,
    ours: Box<dyn Fn(Backend) -> Option<Trial>>,
    yardstick: Box<dyn Fn() -> Trial>,
}

fn describe(name: &str, operation: Operation) -> String {
    match operation {
        Seal(len) => format!("`{name}` seal {len} B"),
        Open(len) => format!("`{name}` open {len} B"),
        Operation::SetUp => format!("`{name}` key set-up"),
    }
}

impl Row {
    fn ratio(name: &'static str, operation: Operation, peer: &'static str) -> Self {
        Self {
            what: describe(name, operation),
            against: format!("× {peer}"),
            measure: Measure::Ratio,
            floor: None,
            aim: None,
            backend: None,
            ours: Box::new(move |backend| named(name).trial_on(operation, backend)),
            yardstick: Box::new(move || named(peer).trial(operation)),
        }
    }

    fn floor(self, floor: f64) -> Self {
        Self { floor: Some(floor), ..self }
    }

    fn aim(self, aim: f64) -> Self {
        Self { aim: Some(aim), ..self }
    }

    fn on(self, backend: Backend) -> Self {
        Self { backend: Some(backend), ..self }
    }

    /// The figure on each back end that the row covers, the best back end first.
    fn figures(&self) -> Vec<(Backend, f64)> {
        let wanted =
            COLUMNS.into_iter().filter(|&column| self.backend.is_none_or(|only| only == column));
        let (backends, mut trials): (Vec<Backend>, Vec<Trial>) =
            wanted.filter_map(|backend| Some((backend, (self.ours)(backend)?))).unzip();
        trials.push((self.yardstick)());
        let times = race(trials);
        let yardstick = times[backends.len()];
        let figure = |time: f64| match self.measure {
            Measure::Ratio => yardstick / time,
        };
        backends.into_iter().zip(times.into_iter().map(figure)).collect()
    }

    fn verdict(&self, figure: f64) -> &'static str {
        let reaches = |goal: f64| match self.measure {
            Measure::Ratio => figure >= goal,
        };
        match (self.floor.map(reaches), self.aim.map(reaches)) {
            (Some(false), _) => "**missed**",
            (_, Some(false)) => "short of aim",
            (None, None) => "",
            _ => "met",
        }
    }
}

fn gcm_siv_rows(rows: &mut Vec<Row>) {
    for (name, aws_lc, rust_crypto, ring) in [
        ("Aes128GcmSiv", "aws-lc-rs AES-128-GCM-SIV", "aes-gcm-siv 128", "ring AES-128-GCM"),
        ("Aes256GcmSiv", "aws-lc-rs AES-256-GCM-SIV", "aes-gcm-siv 256", "ring AES-256-GCM"),
    ] {
        for (operation, bulk_floor) in [(Seal as fn(usize) -> Operation, 1.8), (Open, 1.5)] {
            rows.extend([
                Row::ratio(name, operation(16384), aws_lc).floor(bulk_floor).aim(2.0),
                Row::ratio(name, operation(1500), aws_lc).floor(1.4),
                Row::ratio(name, operation(64), aws_lc).floor(1.2).aim(1.6),
                Row::ratio(name, operation(16384), ring).aim(1.0),
                Row::ratio(name, operation(16384), aws_lc).floor(0.95).on(Backend::Avx2),
                Row::ratio(name, operation(16384), rust_crypto).floor(0.95).on(Backend::Portable),
            ]);
        }
    }
}

/// Measures the rows whose names contain `filter`, as a Markdown table.
pub(crate) fn table(filter: &str) -> String {
    let mut rows = Vec::new();
    gcm_siv_rows(&mut rows);
    rows.retain(|row| row.what.contains(filter));

    let columns: Vec<Backend> = COLUMNS
        .into_iter()
        .filter(|&column| {
            (column == Backend::Neon) == cfg!(target_arch = "aarch64")
                || column == Backend::Portable
        })
        .collect();
    let mut table = format!("| {:34} | {:30} | floor |   aim |", "what", "unit");
    for column in &columns {
        _ = write!(table, " {column:>8} |");
    }
    _ = writeln!(table, " verdict |\n|---|---|{}---|", "--:|".repeat(2 + columns.len()));
    for row in rows {
        let goal = |goal: Option<f64>| goal.map(|goal| goal.to_string()).unwrap_or_default();
        let figures = row.figures();
        _ = write!(
            table,
            "| {:34} | {:30} | {:>5} | {:>5} |",
            row.what,
            row.against,
            goal(row.floor),
            goal(row.aim)
        );
        for column in &columns {
            match figures.iter().find(|(backend, _)| backend == column) {
                Some((_, figure)) => _ = write!(table, " {figure:8.2} |"),
                None => _ = write!(table, " {:8} |", ""),
            }
        }
        let verdict = figures.first().map_or("not on this CPU", |&(_, figure)| row.verdict(figure));
        _ = writeln!(table, " {verdict} |");
    }
    table
}
