//! Times jobs in turns, and prints their ratios beside the targets.

use std::ops::RangeInclusive;
use std::time::Instant;

/// The best time of each job in seconds, over `rounds` rounds in which they take turns.
pub(crate) fn best_times<const N: usize>(
    rounds: usize,
    mut jobs: [&mut dyn FnMut(); N],
) -> [f64; N] {
    let mut best = [f64::MAX; N];
    for _ in 0..rounds {
        for (job, best) in jobs.iter_mut().zip(&mut best) {
            let start = Instant::now();
            job();
            *best = best.min(start.elapsed().as_secs_f64());
        }
    }
    best
}

/// As [`best_times`], in nanoseconds, for jobs that are too short to time alone.
pub(crate) fn best_nanoseconds<const N: usize>(jobs: [&mut dyn FnMut(); N]) -> [f64; N] {
    const CALLS: u32 = 200;
    let mut loops = jobs.map(|job| move || (0..CALLS).for_each(|_| job()));
    let times = best_times(300, loops.each_mut().map(|job| job as &mut dyn FnMut()));
    times.map(|time| time * 1e9 / f64::from(CALLS))
}

#[derive(Default)]
pub(crate) struct Report {
    pub(crate) has_miss: bool,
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
        self.has_miss |= is_missed;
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
        self.row(what, large / small, Some(target), &format!("{large:.4} s against {small:.4}"));
    }
}
