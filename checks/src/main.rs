//! Checks of the compiled code. `docs/security.md` says what each shows, and how to run it.

#[cfg(feature = "gcm-siv")]
mod batch;
#[cfg(aead_valgrind)]
mod constant_time;
mod exercise;
mod large;
#[path = "../../crates/catalog/src/list.rs"]
mod list;
#[cfg(any(
    all(target_os = "linux", any(target_arch = "x86_64", target_arch = "aarch64")),
    all(windows, target_arch = "x86_64")
))]
mod stack;
mod timing;
mod trace;
mod variants;

use std::process::ExitCode;
use testkit::subject::Subject;

const USAGE: &str = "usage: checks stack | dead-stack [TYPE] | small-threads [KIB] | rayon | timing \
    | batches | large | constant-time [plant] | trace [plant]";

fn main() -> ExitCode {
    let subjects: Vec<Subject> = [
        &each_type! { enabled |A, name| Subject::of::<A>(name) }[..],
        #[cfg(feature = "gcm-siv")]
        &batch::subjects(),
        &variants::subjects(),
    ]
    .concat();
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let passed = match arguments.iter().map(String::as_str).collect::<Vec<&str>>()[..] {
        ["timing"] => Some(timing::run(&subjects)),
        #[cfg(feature = "gcm-siv")]
        ["batches"] => Some(batch::run()),
        ["large"] => Some(large::run(&subjects)),
        #[cfg(aead_valgrind)]
        ["constant-time"] => Some(constant_time::run(&subjects)),
        #[cfg(aead_valgrind)]
        ["constant-time", "plant"] => Some(constant_time::planted_leak(&subjects[0])),
        ["trace"] => Some(trace::run(&subjects)),
        ["trace", "plant"] => Some(trace::planted_branch(&subjects[0])),
        #[cfg(any(
            all(target_os = "linux", any(target_arch = "x86_64", target_arch = "aarch64")),
            all(windows, target_arch = "x86_64")
        ))]
        ref arguments => stack::run(&subjects, arguments),
        #[allow(unreachable_patterns)]
        _ => None,
    };
    match passed {
        Some(true) => return ExitCode::SUCCESS,
        Some(false) => eprintln!("checks: failed"),
        None => eprintln!("{USAGE}"),
    }
    ExitCode::FAILURE
}
