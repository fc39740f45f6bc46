//! Looks for lengths that take longer than a longer one.

use crate::timing::{Trial, rounds};

/// The sweep takes every length from 0 up to this one.
pub const LONGEST: usize = 2100;
/// About how long each sample is. It is short, because there are so many lengths.
const SAMPLE_NANOSECONDS: f64 = 8000.0;

/// Two lengths with their nanoseconds.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Step {
    /// The shorter message, which is the slower if there is a cliff.
    pub shorter: (usize, f64),
    /// The fastest of the longer messages.
    pub longer: (usize, f64),
}

impl Step {
    /// How many times as long the shorter one takes.
    pub fn ratio(self) -> f64 {
        self.shorter.1 / self.longer.1
    }
}

/// The nanoseconds of each length: the best of several passes over all of them.
pub fn sweep(trial_for: impl FnMut(usize) -> Trial) -> Vec<f64> {
    let mut trials: Vec<Trial> = (0..=LONGEST).map(trial_for).collect();
    let mut best = vec![f64::INFINITY; trials.len()];
    for _ in 0..rounds().div_ceil(8) + 1 {
        for (trial, best) in trials.iter_mut().zip(&mut best) {
            let count = ((SAMPLE_NANOSECONDS / *best) as u64).max(16);
            trial(count / 2);
            *best = best.min(trial(count).as_secs_f64() * 1e9 / count as f64);
        }
    }
    best
}

/// The step with the highest ratio, given the time of each length.
pub fn worst_step(times: &[f64]) -> Step {
    let mut lengths = times.iter().copied().enumerate().rev();
    let mut longer = lengths.next().expect("two lengths or more");
    let steps = lengths.map(|shorter| {
        let step = Step { shorter, longer };
        if shorter.1 < longer.1 {
            longer = shorter;
        }
        step
    });
    steps.max_by(|a, b| a.ratio().total_cmp(&b.ratio())).expect("two lengths or more")
}

#[test]
fn the_worst_step_may_span_several_lengths() {
    let step = worst_step(&[1.0, 6.0, 5.0, 3.0, 9.0, 8.0]);
    assert_eq!(step, Step { shorter: (1, 6.0), longer: (3, 3.0) });
}
