//! Measures the cases that a report asks for, each once and all in one race.

use crate::Result;
use crate::case::{Build, Case};
use aead_benches::{ours, peers};
use bench_kit::timing::{Trial, clock_cycle, race, rounds};
use bench_kit::{Contender, Operation};
use std::cell::RefCell;
use std::collections::HashMap;
use std::process::{Command, Stdio};

/// Turns off the hardware code of our crates and of the RustCrypto crates under them and beside them.
const SOFTWARE_FLAGS: &str = r#"--cfg aead_backend="portable" --cfg aes_backend="soft" --cfg polyval_backend="soft" --cfg chacha20_backend="soft" --cfg poly1305_backend="soft""#;

pub(crate) struct Times {
    contenders: Vec<Contender>,
    /// The cases that were asked for, until they are measured.
    wanted: RefCell<Vec<Case>>,
    /// A case whose back end is not there has no entry.
    nanoseconds: Option<HashMap<Case, f64>>,
    cycle: f64,
}

/// Runs `report` twice: once to learn which cases it asks for, and then with their times. Which it
/// asks for must not depend on the answers.
pub(crate) fn measure<T>(report: impl Fn(&Times) -> T) -> Result<T> {
    let contenders = [ours::types(), ours::others(), peers::all()];
    let contenders = contenders.into_iter().flatten().collect();
    let mut times = Times { contenders, wanted: RefCell::default(), nanoseconds: None, cycle: 1.0 };
    report(&times);
    let wanted = times.wanted.take();
    let of_build = |build: Build| wanted.iter().copied().filter(move |case| case.build == build);

    // One race spreads each trial over the whole run, past any busy spell.
    let (cases, mut trials): (Vec<Case>, Vec<Trial>) =
        of_build(Build::Default).filter_map(|case| Some((case, times.trial(case)?))).unzip();
    trials.push(clock_cycle());
    let mut results = race(trials, rounds());
    times.cycle = results.pop().expect("the clock's trial");
    let mut nanoseconds: HashMap<Case, f64> = cases.into_iter().zip(results).collect();

    for build in [Build::WithoutZeroize, Build::Software, Build::Threads] {
        let cycles = cycles_in_other_build(build, &Vec::from_iter(of_build(build)))?;
        nanoseconds.extend(of_build(build).zip(cycles.iter().map(|cycles| cycles * times.cycle)));
    }
    times.nanoseconds = Some(nanoseconds);
    Ok(report(&times))
}

/// Another build is another process, so its times come in clock cycles, which a drift in the
/// machine's speed leaves alone.
fn cycles_in_other_build(build: Build, cases: &[Case]) -> Result<Vec<f64>> {
    if cases.is_empty() {
        return Ok(Vec::new());
    }
    let mut cargo = Command::new(env!("CARGO"));
    cargo.current_dir(env!("CARGO_MANIFEST_DIR")).stderr(Stdio::inherit());
    cargo.args(["run", "--quiet", "--release", "--package=bench-builds"]);
    match build {
        Build::Default => unreachable!("this program is the default build"),
        Build::WithoutZeroize => cargo.arg("--features=one-thread"),
        Build::Software => {
            cargo.arg("--features=one-thread,zeroize").env("RUSTFLAGS", SOFTWARE_FLAGS)
        }
        Build::Threads => cargo.arg("--features=threads,zeroize"),
    };
    cargo.args(cases.iter().map(|case| format!("{} {}", case.name, case.operation)));
    let output = cargo.output()?;
    if !output.status.success() {
        return Err(format!("the build {build:?} failed").into());
    }
    Ok(String::from_utf8(output.stdout)?
        .lines()
        .map(str::parse)
        .collect::<std::result::Result<_, _>>()?)
}

impl Times {
    fn trial(&self, case: Case) -> Option<Trial> {
        let contender = self.contenders.iter().find(|contender| contender.name == case.name);
        contender.expect("a contender of that name").trial_on(case.operation, case.backend)
    }

    /// Nanoseconds, or `None` if the CPU or the type lacks the back end.
    pub(crate) fn if_possible(&self, case: Case) -> Option<f64> {
        if let Some(nanoseconds) = &self.nanoseconds {
            return nanoseconds.get(&case).copied();
        }
        let mut wanted = self.wanted.borrow_mut();
        if !wanted.contains(&case) {
            wanted.push(case);
        }
        Some(1.0)
    }

    /// Nanoseconds.
    pub(crate) fn of_case(&self, case: Case) -> f64 {
        self.if_possible(case).unwrap_or_else(|| panic!("{case:?} was not measured"))
    }

    /// Nanoseconds, as a user of the default build gets them.
    pub(crate) fn of(&self, name: &'static str, operation: Operation) -> f64 {
        self.of_case(Case::new(name, operation))
    }

    /// The nanoseconds of the fastest among `names`.
    pub(crate) fn fastest(&self, names: &[&'static str], operation: Operation) -> f64 {
        names.iter().map(|name| self.of(name, operation)).fold(f64::INFINITY, f64::min)
    }

    /// The nanoseconds of one clock cycle.
    pub(crate) fn cycle(&self) -> f64 {
        self.cycle
    }
}
