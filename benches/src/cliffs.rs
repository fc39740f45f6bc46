//! The worst step in length of each family: where a message takes longer than a longer one.

use aead_benches::ours;
use bench_kit::Operation::{self, Open, Seal};
use bench_kit::timing::{race, rounds};

const TYPES: [&str; 5] = ["Aes256GcmSiv", "Aes256Gcm", "Opp4", "Mro4", "Riv1024"];
const LONGEST: usize = 2100;
const HIGHEST_RATIO: f64 = 1.25;

/// The two lengths of which the shorter takes the most times as long, given the time of each.
fn worst_step(times: &[f64]) -> (usize, usize) {
    let steps = (0..times.len()).flat_map(|long| (0..long).map(move |short| (short, long)));
    let ratio = |&(short, long): &(usize, usize)| times[short] / times[long];
    steps.max_by(|a, b| ratio(a).total_cmp(&ratio(b))).expect("two lengths or more")
}

pub(crate) fn print() {
    println!("the worst step up to {LONGEST} B, which may take {HIGHEST_RATIO} times as long");
    for contender in ours::types().iter().filter(|each| TYPES.contains(&each.name)) {
        for operation in [Seal as fn(usize) -> Operation, Open] {
            let trials = (0..=LONGEST).map(|len| contender.trial(operation(len)));
            let times = race(trials.collect(), rounds().div_ceil(20));
            let (short, long) = worst_step(&times);
            let (name, ratio) = (contender.name, times[short] / times[long]);
            let verdict = if ratio <= HIGHEST_RATIO { "met" } else { "MISSED" };
            println!("{name:14}{ratio:5.2} {verdict:8}{} against {long} B", operation(short));
        }
    }
}

#[test]
fn the_worst_step_may_span_several_lengths() {
    assert_eq!(worst_step(&[1.0, 6.0, 5.0, 3.0, 9.0, 8.0]), (1, 3));
}
