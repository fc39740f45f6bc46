//! The worst step in length of each family: where a message takes longer than a longer one.

use aead_benches::ours;
use bench_kit::Operation;
use bench_kit::cliffs::{LONGEST, Step, sweep, worst_step};

const TYPES: [&str; 5] = ["Aes256GcmSiv", "Aes256Gcm", "Opp4", "Mro4", "Riv1024"];
const HIGHEST_RATIO: f64 = 1.25;

/// Sweeps each type, and prints its line.
pub(crate) fn print() {
    println!("the worst step in lengths up to {LONGEST} B; the floor is {HIGHEST_RATIO} times as long");
    for contender in ours::types().iter().filter(|each| TYPES.contains(&each.name)) {
        for (verb, operation) in [("seal", Operation::Seal as fn(_) -> _), ("open", Operation::Open)] {
            let step = worst_step(&sweep(|len| contender.trial(operation(len))));
            let (Step { shorter, longer }, ratio) = (step, step.ratio());
            println!(
                "{:14}{verb} {ratio:6.2}  {:8}{} B takes {:.0} ns, and {} B {:.0}",
                contender.name,
                if ratio <= HIGHEST_RATIO { "met" } else { "MISSED" },
                shorter.0, shorter.1, longer.0, longer.1,
            );
        }
    }
}
