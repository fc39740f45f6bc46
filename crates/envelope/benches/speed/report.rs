//! Prints the ratios of jobs' times beside the targets.

use bench_kit::timing::{race, timed};
use std::ops::RangeInclusive;

/// The nanoseconds of each job.
pub(crate) fn times<const N: usize>(jobs: [&mut dyn FnMut(); N]) -> [f64; N] {
    const ROUNDS: usize = 16;
    race(jobs.map(timed).into(), ROUNDS).try_into().expect("a time for each job")
}

#[derive(Default)]
pub(crate) struct Report {
    pub(crate) misses: usize,
}

impl Report {
    pub(crate) fn row(
        &mut self,
        what: &str,
        ratio: f64,
        target: Option<RangeInclusive<f64>>,
        detail: &str,
    ) {
        let is_missed = target.as_ref().is_some_and(|target| !target.contains(&ratio));
        self.misses += usize::from(is_missed);
        let verdict = target.map_or(String::new(), |target| {
            format!("{:10} {}", format!("{target:?}"), if is_missed { "MISSED" } else { "met" })
        });
        println!("{what:60} {ratio:5.2}  {verdict:17}  {detail}");
    }

    /// A row for a time in nanoseconds, which may be at most `limit` times the `base`.
    pub(crate) fn time(&mut self, what: &str, time: f64, base: f64, limit: Option<f64>) {
        let detail = format!("{time:.0} ns against {base:.0}");
        self.row(what, time / base, limit.map(|limit| 0.0..=limit), &detail);
    }

    /// A row for two jobs of which one does `factor` times the work. It allows a tenth either way.
    pub(crate) fn proportion(&mut self, what: &str, [small, large]: [f64; 2], factor: f64) {
        let target = (factor * 9.0).round() / 10.0..=(factor * 11.0).round() / 10.0;
        self.row(
            what,
            large / small,
            Some(target),
            &format!("{:.0} ms against {:.0}", large / 1e6, small / 1e6),
        );
    }
}
