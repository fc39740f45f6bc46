//! Runs every type on secrets from standard input. `scripts/arm-traces` compares the paths taken.

use crate::exercise::{exercise, lengths};
use mode_kit::Backend;
use std::hint::black_box;
use std::io::Read;
use testkit::subject::Subject;

/// The first bytes of the input, over and over.
fn secrets() -> impl Fn(usize) -> Vec<u8> {
    let mut seed: [u8; 88] = [0; _];
    std::io::stdin().read_exact(&mut seed).expect("88 bytes of input");
    move |len| seed.into_iter().cycle().take(len).collect()
}

pub(crate) fn run(subjects: &[Subject]) -> bool {
    let secret = secrets();
    subjects.iter().all(|subject| {
        subject.ciphers(&secret(subject.spec.sizes[0])).iter().all(|cipher| {
            println!("{} on {}", subject.spec.name, cipher.backend());
            // These are slow, so their trace is long, and they have no other path for long input.
            let is_slow = ["Lae", "Riv"].iter().any(|name| subject.spec.name.starts_with(name));
            let count =
                if is_slow && cipher.backend() == Backend::Portable { 3 } else { usize::MAX };
            lengths(subject)
                .into_iter()
                .take(count)
                .all(|lengths| exercise(&**cipher, subject, lengths, &secret))
        })
    })
}

/// Branches on a tag, which depends on the key.
pub(crate) fn planted_branch(subject: &Subject) -> bool {
    let cipher = (subject.new)(&secrets()(subject.spec.sizes[0]));
    let sealed = cipher.seal_to_vec(&vec![0; subject.spec.sizes[1]], b"", b"");
    sealed.is_ok_and(|tag| (0..tag[0]).all(|turn| black_box(turn) < u8::MAX))
}
