//! One speed target, beside its yardstick.

use crate::case::{Build, Case};
use crate::times::Times;
use bench_kit::Operation;
use mode_kit::Backend;
use std::fmt::Write;

#[cfg(target_arch = "aarch64")]
const COLUMNS: &[Backend] = &[Backend::Neon, Backend::Portable];
#[cfg(not(target_arch = "aarch64"))]
const COLUMNS: &[Backend] = &[Backend::Avx512, Backend::Vaes, Backend::Avx2, Backend::Portable];

enum Yardstick {
    /// The figure is our speed over that of the fastest of these.
    Fastest(Vec<Case>),
    /// The figure is our speed over that of this case on the same back end.
    SameBackend(Case),
    /// The figure is our time in units of so many clock cycles, and less is better.
    Cycles(usize),
}

pub(crate) struct Row {
    what: String,
    unit: String,
    ours: Case,
    yardstick: Yardstick,
    floor: Option<f64>,
    aim: Option<f64>,
    /// Whether to show the figures of other back ends beside the one that is judged.
    shows_other_backends: bool,
}

impl Row {
    fn new(ours: Case, unit: String, yardstick: Yardstick) -> Self {
        let build = if ours.build == Build::Software { ", software" } else { "" };
        let what = format!("{} {}{build}", ours.name, ours.operation);
        let shows_other_backends = ours.build == Build::Default;
        Self { what, unit, ours, yardstick, floor: None, aim: None, shows_other_backends }
    }

    /// Against the fastest of `peers` at the same operation, in the same build.
    pub(crate) fn fastest_of(ours: Case, label: &str, peers: &[&'static str]) -> Self {
        let peers = peers.iter().map(|&name| Case { name, ..ours }).collect();
        Self::new(ours, format!("× {label}"), Yardstick::Fastest(peers))
    }

    pub(crate) fn ratio(name: &'static str, operation: Operation, peer: &'static str) -> Self {
        Self::fastest_of(Case::new(name, operation), peer, &[peer])
    }

    /// Against something of our own on the same back end.
    pub(crate) fn paired(ours: Case, label: &str, other: Case) -> Self {
        Self::new(ours, format!("× {label}"), Yardstick::SameBackend(other))
    }

    pub(crate) fn cycles(name: &'static str, operation: Operation) -> Self {
        let (unit, cycles) = match operation {
            Operation::Seal(len) | Operation::Open(len) => ("cycles a byte", len),
            _ => ("1000 cycles", 1000),
        };
        Self::new(Case::new(name, operation), unit.into(), Yardstick::Cycles(cycles))
    }

    pub(crate) fn floor(self, floor: f64) -> Self {
        Self { floor: Some(floor), ..self }
    }

    /// A floor that was set before calls scrubbed the stack, less what the scrub may cost.
    pub(crate) fn floor_before_scrub(self, floor: f64) -> Self {
        let allowance = match self.ours.operation {
            Operation::Seal(64) | Operation::Open(64) => 0.88,
            Operation::Seal(1500) | Operation::Open(1500) => 0.92,
            Operation::Seal(16384) | Operation::Open(16384) => 0.95,
            other => panic!("there is no allowance to {other}"),
        };
        let less_is_better = matches!(self.yardstick, Yardstick::Cycles(_));
        self.floor(if less_is_better { floor / allowance } else { floor * allowance })
    }

    pub(crate) fn aim(self, aim: f64) -> Self {
        Self { aim: Some(aim), ..self }
    }

    /// Judges this back end, and shows no other.
    pub(crate) fn on(self, backend: Backend) -> Self {
        Self { ours: self.ours.on(Some(backend)), ..self.alone() }
    }

    /// Shows only the back end that is judged.
    pub(crate) fn alone(self) -> Self {
        Self { shows_other_backends: false, ..self }
    }

    pub(crate) fn mentions(&self, text: &str) -> bool {
        self.what.contains(text) || self.unit.contains(text)
    }

    fn figure(&self, times: &Times, backend: Option<Backend>) -> Option<f64> {
        let ours = times.if_possible(self.ours.on(backend))?;
        Some(match &self.yardstick {
            Yardstick::Fastest(peers) => {
                peers.iter().map(|&peer| times.of_case(peer)).fold(f64::INFINITY, f64::min) / ours
            }
            Yardstick::SameBackend(other) => times.if_possible(other.on(backend))? / ours,
            Yardstick::Cycles(cycles) => ours / times.cycle() / *cycles as f64,
        })
    }

    fn verdict(&self, figure: f64) -> &'static str {
        let less_is_better = matches!(self.yardstick, Yardstick::Cycles(_));
        let reaches = |goal: f64| if less_is_better { figure <= goal } else { figure >= goal };
        match (self.floor.map(reaches), self.aim.map(reaches)) {
            (Some(false), _) => "MISSED",
            (_, Some(false)) => "short of the aim",
            (None, None) => "",
            _ => "met",
        }
    }

    /// The verdict is for the back end that a user gets, unless the row names another.
    fn line(&self, times: &Times) -> String {
        let cell =
            |figure: Option<f64>| figure.map_or(" ".repeat(8), |figure| format!("{figure:8.2}"));
        let figure = self.figure(times, self.ours.backend);
        let default =
            times.default_backend(self.ours.name).filter(|_| self.ours.build == Build::Default);
        let judged = self.ours.backend.or(default);
        let mut line = format!(
            "{:64}{:34}{}{}{} {:9}{:17}",
            self.what,
            self.unit,
            cell(self.floor),
            cell(self.aim),
            cell(figure),
            judged.map_or(String::new(), |backend| backend.to_string()),
            figure.map_or("not on this CPU", |figure| self.verdict(figure)),
        );
        for &backend in
            COLUMNS.iter().filter(|&&each| self.shows_other_backends && Some(each) != judged)
        {
            if let Some(figure) = self.figure(times, Some(backend)) {
                _ = write!(line, " {backend} {figure:.2}");
            }
        }
        line.trim_end().into()
    }
}

pub(crate) fn table(rows: &[Row], times: &Times) -> String {
    let heading = format!(
        "{:64}{:34}{:>8}{:>8}{:>8} {:9}{:17} other back ends\n",
        "what", "unit", "floor", "aim", "figure", "on", "verdict"
    );
    rows.iter().fold(heading, |table, row| table + &row.line(times) + "\n")
}
