//! Checks of the compiled code. `docs/security.md` says what each shows, and how to run it.

#[cfg(feature = "gcm-siv")]
mod batch;
#[cfg(aead_valgrind)]
mod constant_time;
mod large;
#[path = "../../crates/catalog/src/list.rs"]
mod list;
#[cfg(any(
    all(target_os = "linux", any(target_arch = "x86_64", target_arch = "aarch64")),
    all(windows, target_arch = "x86_64")
))]
mod stack;
mod timing;

use mode_kit::Backend;
use std::process::ExitCode;
use testkit::subject::Subject;

const USAGE: &str = "usage: checks stack | dead-stack [TYPE] | small-threads [KIB] | rayon | timing \
    | batches | large | constant-time [plant] | seal TYPE BACKEND BYTES";

/// Seals once, for an emulator that counts instructions. Nothing else depends on the length.
fn seal(subjects: &[Subject], name: &str, backend: &str, len: &str) -> Option<bool> {
    let subject = subjects.iter().find(|subject| subject.spec.name == name)?;
    let backend = Backend::ALL.iter().find(|known| known.to_string() == backend)?;
    let [key, nonce, mut tag] = subject.spec.sizes.map(|len| vec![1; len]);
    let mut buffer = vec![0; 1 << 14];
    let message = buffer.get_mut(..len.parse().ok()?)?;
    Some(
        (subject.with_backend)(&key, *backend)?.seal(&nonce, b"", message.into(), &mut tag).is_ok(),
    )
}

fn main() -> ExitCode {
    let subjects: Vec<Subject> = [
        &each_type! { enabled |A, name| Subject::of::<A>(name) }[..],
        #[cfg(feature = "gcm-siv")]
        &batch::subjects(),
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
        ["seal", name, backend, len] => seal(&subjects, name, backend, len),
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
