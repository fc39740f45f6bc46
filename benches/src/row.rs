//! One speed target, measured beside its yardstick in one race.

use aead_benches::contender::Operation::{self, Open, Seal};
use aead_benches::named;
use aead_benches::timing::{Trial, clock_cycle, race};
use mode_kit::Backend;
use std::fmt::Write;

#[cfg(target_arch = "aarch64")]
const COLUMNS: &[Backend] = &[Backend::Neon, Backend::Portable];
#[cfg(not(target_arch = "aarch64"))]
const COLUMNS: &[Backend] = &[Backend::Avx512, Backend::Vaes, Backend::Avx2, Backend::Portable];

/// Makes a trial on a back end, if there is that back end.
pub(crate) type OnBackend = Box<dyn Fn(Backend) -> Option<Trial>>;

pub(crate) struct Row {
    pub(crate) what: String,
    unit: String,
    /// If set, the figure is our time over that of so many yardsticks, and less is better.
    /// If not, it is our speed over the yardstick's.
    cost_per: Option<usize>,
    floor: Option<f64>,
    aim: Option<f64>,
    only: Option<Backend>,
    ours: OnBackend,
    yardstick: OnBackend,
    /// Whether each back end has a yardstick of its own.
    paired: bool,
}

fn describe(name: &str, operation: Operation) -> String {
    match operation {
        Seal(len) => format!("`{name}` seal {len} B"),
        Open(len) => format!("`{name}` open {len} B"),
        Operation::SetUp => format!("`{name}` key set-up"),
    }
}

pub(crate) fn on_backend(name: &'static str, operation: Operation) -> OnBackend {
    Box::new(move |backend| named(name).trial_on(operation, backend))
}

pub(crate) fn by_default(name: &'static str, operation: Operation) -> OnBackend {
    Box::new(move |_| Some(named(name).trial(operation)))
}

impl Row {
    pub(crate) fn new(what: String, ours: OnBackend, against: &str, yardstick: OnBackend) -> Self {
        let unit = format!("× {against}");
        Self {
            what,
            unit,
            cost_per: None,
            floor: None,
            aim: None,
            only: None,
            ours,
            yardstick,
            paired: false,
        }
    }

    pub(crate) fn ratio(name: &'static str, operation: Operation, peer: &'static str) -> Self {
        Self::new(
            describe(name, operation),
            on_backend(name, operation),
            peer,
            by_default(peer, operation),
        )
    }

    /// Against something that runs on the same back end.
    pub(crate) fn paired(
        name: &'static str,
        operation: Operation,
        against: &str,
        yardstick: OnBackend,
    ) -> Self {
        Self::new(describe(name, operation), on_backend(name, operation), against, yardstick)
            .same_backend()
    }

    pub(crate) fn same_backend(self) -> Self {
        Self { paired: true, ..self }
    }

    pub(crate) fn cycles(name: &'static str, operation: Operation) -> Self {
        let (unit, per) = match operation {
            Seal(len) | Open(len) => ("cycles a byte", len),
            Operation::SetUp => ("1000 cycles", 1000),
        };
        let cycle: OnBackend = Box::new(|_| Some(clock_cycle()));
        let row = Self::new(describe(name, operation), on_backend(name, operation), "", cycle);
        Self { unit: unit.into(), cost_per: Some(per), ..row }
    }

    pub(crate) fn floor(self, floor: f64) -> Self {
        Self { floor: Some(floor), ..self }
    }

    pub(crate) fn aim(self, aim: f64) -> Self {
        Self { aim: Some(aim), ..self }
    }

    /// Keeps to one back end.
    pub(crate) fn on(self, backend: Backend) -> Self {
        Self { only: Some(backend), ..self }
    }

    /// Adds this row's trials: ours on each back end, the best first, and then the yardsticks.
    fn enter(&self, trials: &mut Vec<Trial>) -> Vec<Backend> {
        let wanted = COLUMNS.iter().filter(|&&column| self.only.is_none_or(|only| only == column));
        let (backends, ours): (Vec<Backend>, Vec<Trial>) =
            wanted.filter_map(|&backend| Some((backend, (self.ours)(backend)?))).unzip();
        trials.extend(ours);
        let yardsticks = backends.iter().take(self.yardsticks(backends.len()));
        trials.extend(yardsticks.map(|&backend| (self.yardstick)(backend).expect("a yardstick")));
        backends
    }

    fn yardsticks(&self, backends: usize) -> usize {
        if self.paired { backends } else { backends.min(1) }
    }

    /// Takes this row's times off the front of `times`, and gives a figure for each back end.
    fn figures(&self, backends: usize, times: &mut impl Iterator<Item = f64>) -> Vec<f64> {
        let ours: Vec<f64> = times.take(backends).collect();
        let theirs: Vec<f64> = times.take(self.yardsticks(backends)).collect();
        let figure = |(ours, theirs): (&f64, &f64)| match self.cost_per {
            Some(count) => ours / theirs / count as f64,
            None => theirs / ours,
        };
        ours.iter().zip(theirs.iter().cycle()).map(figure).collect()
    }

    fn verdict(&self, figure: f64) -> &'static str {
        let reaches =
            |goal: f64| if self.cost_per.is_some() { figure <= goal } else { figure >= goal };
        match (self.floor.map(reaches), self.aim.map(reaches)) {
            (Some(false), _) => "**missed**",
            (_, Some(false)) => "short of the aim",
            (None, None) => "",
            _ => "met",
        }
    }
}

/// Measures `rows`, as a Markdown table. The verdict is for the first figure in each row.
pub(crate) fn table(rows: Vec<Row>) -> String {
    // One race for all rows spreads each trial over the whole run, past any busy spell.
    let mut trials = Vec::new();
    let entries: Vec<Vec<Backend>> = rows.iter().map(|row| row.enter(&mut trials)).collect();
    let mut times = race(trials).into_iter();
    let is_used = |column: &&Backend| entries.iter().any(|backends| backends.contains(column));
    let columns: Vec<&Backend> = COLUMNS.iter().filter(is_used).collect();

    let mut table = format!("| {:32} | {:29} | target |  aim |", "what", "unit");
    for column in &columns {
        _ = write!(table, " {column:>8} |");
    }
    _ = writeln!(table, " verdict |\n|---|---|{}---|", "--:|".repeat(2 + columns.len()));
    for (row, backends) in rows.iter().zip(entries) {
        let [floor, aim] =
            [row.floor, row.aim].map(|goal| goal.map(|goal| goal.to_string()).unwrap_or_default());
        let figures = row.figures(backends.len(), &mut times);
        _ = write!(table, "| {:32} | {:29} | {floor:>6} | {aim:>4} |", row.what, row.unit);
        for &column in &columns {
            match backends.iter().zip(&figures).find(|&(backend, _)| backend == column) {
                Some((_, figure)) => _ = write!(table, " {figure:8.2} |"),
                None => _ = write!(table, " {:8} |", ""),
            }
        }
        let verdict = figures.first().map_or("not on this CPU", |&figure| row.verdict(figure));
        _ = writeln!(table, " {verdict} |");
    }
    table
}
