//! One speed target, beside its yardstick.

use crate::case::{Build, Case};
use crate::times::Times;
use bench_kit::Operation::{self, Open, Seal};
use mode_kit::Backend;

enum Yardstick {
    /// The figure is our speed over that of the fastest of these, at the same work in the same build.
    Fastest(Vec<&'static str>),
    /// The figure is our speed over that of this case on the same back end.
    SameBackend(Case),
    /// The figure is our time in units of so many clock cycles, and less is better.
    Cycles(usize),
}

pub(crate) struct Row {
    label: String,
    ours: Case,
    yardstick: Yardstick,
    floor: Option<f64>,
    aim: Option<f64>,
}

impl Row {
    fn new(ours: Case, unit: &str, yardstick: Yardstick) -> Self {
        let build = if ours.build == Build::Software { ", software" } else { "" };
        let label = format!("{:64}{unit}", format!("{} {}{build}", ours.name, ours.operation));
        Self { label, ours, yardstick, floor: None, aim: None }
    }

    pub(crate) fn fastest_of(ours: Case, label: &str, peers: &[&'static str]) -> Self {
        Self::new(ours, &format!("× {label}"), Yardstick::Fastest(peers.into()))
    }

    pub(crate) fn ratio(name: &'static str, operation: Operation, peer: &'static str) -> Self {
        Self::fastest_of(Case::new(name, operation), peer, &[peer])
    }

    pub(crate) fn paired(ours: Case, label: &str, other: Case) -> Self {
        Self::new(ours, &format!("× {label}"), Yardstick::SameBackend(other))
    }

    pub(crate) fn cycles(name: &'static str, operation: Operation) -> Self {
        let (unit, cycles) = match operation {
            Seal(len) | Open(len) => ("cycles a byte", len),
            _ => ("1000 cycles", 1000),
        };
        Self::new(Case::new(name, operation), unit, Yardstick::Cycles(cycles))
    }

    pub(crate) fn floor(self, floor: f64) -> Self {
        Self { floor: Some(floor), ..self }
    }

    /// A floor for a call that does not scrub the stack, less what the scrub may cost.
    pub(crate) fn floor_before_scrub(self, floor: f64) -> Self {
        let allowance = match self.ours.operation {
            Seal(64) | Open(64) => 0.88,
            Seal(1500) | Open(1500) => 0.92,
            Seal(16384) | Open(16384) => 0.95,
            other => panic!("there is no allowance to {other}"),
        };
        let less_is_better = matches!(self.yardstick, Yardstick::Cycles(_));
        self.floor(if less_is_better { floor / allowance } else { floor * allowance })
    }

    pub(crate) fn aim(self, aim: f64) -> Self {
        Self { aim: Some(aim), ..self }
    }

    /// Judges this back end, and not the one that a user gets.
    pub(crate) fn on(self, backend: Backend) -> Self {
        Self { ours: self.ours.on(Some(backend)), ..self }
    }

    pub(crate) fn has(&self, word: &str) -> bool {
        self.label.contains(word)
    }

    fn figure(&self, times: &Times) -> Option<f64> {
        let ours = times.if_possible(self.ours)?;
        let peer = |&name: &&'static str| times.of_case(Case { name, ..self.ours.on(None) });
        Some(match &self.yardstick {
            Yardstick::Fastest(peers) => peers.iter().map(peer).reduce(f64::min)? / ours,
            Yardstick::SameBackend(other) => times.if_possible(other.on(self.ours.backend))? / ours,
            Yardstick::Cycles(cycles) => ours / times.cycle() / *cycles as f64,
        })
    }

    fn line(&self, times: &Times) -> Option<String> {
        let figure = self.figure(times)?;
        let less_is_better = matches!(self.yardstick, Yardstick::Cycles(_));
        let reaches = |goal: f64| if less_is_better { figure <= goal } else { figure >= goal };
        let verdict = match (self.floor.map(reaches), self.aim.map(reaches)) {
            (Some(false), _) => "MISSED",
            (_, Some(false)) => "short of the aim",
            (None, None) => "",
            _ => "met",
        };
        let [floor, aim] = [self.floor, self.aim].map(|goal| goal.map(|goal| format!("{goal:.2}")));
        let [floor, aim, on] = [floor, aim, self.ours.backend.map(|backend| backend.to_string())]
            .map(Option::unwrap_or_default);
        Some(format!("{:98}{floor:>8}{aim:>8}{figure:9.3} {on:9}{verdict}\n", self.label))
    }
}

/// Rows for a back end that this CPU lacks are left out.
pub(crate) fn table(rows: &[Row], times: &Times) -> String {
    let heading = format!("{:64}{:34}   floor     aim   figure held to  verdict\n", "what", "unit");
    heading + &String::from_iter(rows.iter().filter_map(|row| row.line(times)))
}
