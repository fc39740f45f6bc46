//! Runs every type on secrets from standard input. `scripts/arm-traces` compares the paths taken.

use crate::exercise::{exercise, lengths};
use crate::variants;
use mode_kit::Backend;
use std::hint::black_box;
use std::io::Read;
use testkit::noise;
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
        let [key_len, nonce_len, _] = subject.spec.sizes;
        // A hashed counter then wraps under the input of zeros, and not under the others.
        let nonce = variants::nonce(subject, &vec![0; key_len], noise(2, nonce_len));
        subject.ciphers(&secret(key_len)).iter().all(|cipher| {
            println!("{} on {}", subject.spec.name, cipher.backend());
            // These are slow, so their trace is long, and they have no other path for long input.
            let is_slow = ["Lae", "Riv"].iter().any(|name| subject.spec.name.starts_with(name));
            let count =
                if is_slow && cipher.backend() == Backend::Portable { 3 } else { usize::MAX };
            lengths(subject)
                .into_iter()
                .take(count)
                .all(|lengths| exercise(&**cipher, subject, &nonce, lengths, &secret))
        })
    })
}

/// Branches on a tag, which depends on the key.
pub(crate) fn planted_branch(subject: &Subject) -> bool {
    let cipher = (subject.new)(&secrets()(subject.spec.sizes[0]));
    let sealed = cipher.seal_to_vec(&vec![0; subject.spec.sizes[1]], b"", b"");
    sealed.is_ok_and(|tag| (0..tag[0]).all(|turn| black_box(turn) < u8::MAX))
}
