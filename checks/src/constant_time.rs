//! Runs every type with its key and plaintext marked secret. Valgrind does the judging.

use crate::exercise::{exercise, lengths};
use crate::variants;
use mode_kit::valgrind::classify;
use std::hint::black_box;
use testkit::noise;
use testkit::subject::Subject;

fn secret(len: usize) -> Vec<u8> {
    let mut bytes = noise(1, len);
    classify(&mut bytes);
    bytes
}

pub(crate) fn run(subjects: &[Subject]) -> bool {
    subjects.iter().all(|subject| {
        let [key_len, nonce_len, _] = subject.spec.sizes;
        let nonce = variants::nonce(subject, &noise(1, key_len), noise(2, nonce_len));
        subject.ciphers(&secret(key_len)).iter().all(|cipher| {
            println!("{} on {}", subject.spec.name, cipher.backend());
            lengths(subject)
                .into_iter()
                .all(|lengths| exercise(&**cipher, subject, &nonce, lengths, secret))
        })
    })
}

/// Indexes a table by a tag, whose mark has come all the way through the cipher from the key.
pub(crate) fn planted_leak(subject: &Subject) -> bool {
    let cipher = (subject.new)(&secret(subject.spec.sizes[0]));
    let sealed = cipher.seal_to_vec(&noise(2, subject.spec.sizes[1]), b"", b"");
    sealed.is_ok_and(|tag| black_box(noise(3, 256))[usize::from(tag[0])] as u32 != black_box(256))
}
