//! Interleaved timing. On a shared machine, only a ratio within one run means anything.

use std::hint::black_box;
use std::num::NonZero;
use std::time::{Duration, Instant};

/// Does some operation the given number of times, and says how long that took.
pub type Trial = Box<dyn FnMut(u64) -> Duration + Send>;

const DEFAULT_ROUNDS: usize = 400;
const SAMPLE: Duration = Duration::from_micros(100);
const SHORTEST_ROUND: Duration = Duration::from_millis(50);

/// A trial of `operation`.
pub fn repeat(operation: impl FnMut() + Send + 'static) -> Trial {
    Box::new(timed(operation))
}

/// The same for an operation that borrows.
pub fn timed(mut operation: impl FnMut()) -> impl FnMut(u64) -> Duration {
    move |count| {
        let start = Instant::now();
        for _ in 0..count {
            operation();
        }
        start.elapsed()
    }
}

/// How many times each trial runs. The environment's `ROUNDS` can ask for a quicker, rougher result.
pub fn rounds() -> usize {
    let parse = |text: String| text.parse::<NonZero<usize>>().expect("ROUNDS is a number above 0");
    std::env::var("ROUNDS").map_or(DEFAULT_ROUNDS, |text| parse(text).get())
}

/// Nanoseconds for one operation of each trial: the best of so many rounds, in which they take turns.
///
/// Even a few trials go on for 50 ms a round, because a busy spell of the machine can last seconds.
pub fn race<T: FnMut(u64) -> Duration>(mut trials: Vec<T>, rounds: usize) -> Vec<f64> {
    // Three times over: one cold or interrupted run would settle on far too small a count.
    let count_for =
        |trial: &mut T| (0..40).map(|log| 1 << log).find(|&n| (0..3).all(|_| trial(n) >= SAMPLE));
    let counts: Vec<u64> = trials.iter_mut().map(|trial| count_for(trial).unwrap_or(1)).collect();
    let mut best = vec![f64::INFINITY; trials.len()];
    let (end, mut done) = (Instant::now() + SHORTEST_ROUND * rounds as u32, 0);
    while done < rounds || Instant::now() < end {
        done += 1;
        for ((trial, &count), best) in trials.iter_mut().zip(&counts).zip(&mut best) {
            // The other trials have pushed this one's code and data out of the caches.
            trial(count.div_ceil(8));
            *best = best.min(trial(count).as_secs_f64() * 1e9 / count as f64);
        }
    }
    best
}

/// A trial whose operation takes one clock cycle: a third of a dependent 64-bit multiplication,
/// which takes three on every x86-64 CPU with AVX2.
pub fn clock_cycle() -> Trial {
    Box::new(|count| {
        let mut value: u64 = black_box(3);
        let start = Instant::now();
        for _ in 0..count {
            value = value.wrapping_mul(value);
        }
        black_box(value);
        start.elapsed() / 3
    })
}
