//! Runs every type with its key and plaintext marked secret. Valgrind does the judging.

use aead::inout::InOutBuf;
use mode_kit::valgrind::classify;
use std::hint::black_box;
use testkit::noise;
use testkit::subject::{Cipher, Subject};

fn secret(len: usize) -> Vec<u8> {
    let mut bytes = noise(1, len);
    classify(&mut bytes);
    bytes
}

/// Ciphertext and tag inherit the mark, and keep it while they are opened.
fn exercise(
    cipher: &dyn Cipher,
    subject: &Subject,
    associated_data_len: usize,
    len: usize,
) -> bool {
    let [_, nonce, mut tag] = subject.spec.sizes.map(|len| noise(2, len));
    let (associated_data, mut buffer, mut output) =
        (secret(associated_data_len), secret(len), vec![0; len]);
    let sealed = cipher.seal(&nonce, &associated_data, (&mut buffer[..]).into(), &mut tag).is_ok();
    let mut open_twice = |associated_data: &[u8]| {
        let two = InOutBuf::new(&buffer, &mut output).expect("equal lengths");
        let separately = cipher.open(&nonce, associated_data, two, &tag).is_ok();
        [separately, cipher.open(&nonce, associated_data, (&mut buffer[..]).into(), &tag).is_ok()]
    };
    sealed && open_twice(b"another") == [false; 2] && open_twice(&associated_data) == [true; 2]
}

pub(crate) fn run(subjects: &[Subject]) -> bool {
    subjects.iter().all(|subject| {
        let stride = subject.spec.stride;
        let lengths = [
            (0, 0),
            (13, 5),
            (16, 64),
            (13, 80),
            (40, 127),
            (200, 1500),
            (stride + 150, 3 * stride + 333),
        ];
        subject.ciphers(&secret(subject.spec.sizes[0])).iter().all(|cipher| {
            println!("{} on {}", subject.spec.name, cipher.backend());
            lengths.iter().all(|&(associated_data_len, len)| {
                exercise(&**cipher, subject, associated_data_len, len)
            })
        })
    })
}

/// Indexes a table by a tag, whose mark has come all the way through the cipher from the key.
pub(crate) fn planted_leak(subject: &Subject) -> bool {
    let cipher = (subject.new)(&secret(subject.spec.sizes[0]));
    let sealed = cipher.seal_to_vec(&noise(2, subject.spec.sizes[1]), b"", b"");
    sealed.is_ok_and(|tag| black_box(noise(3, 256))[usize::from(tag[0])] as u32 != black_box(256))
}
