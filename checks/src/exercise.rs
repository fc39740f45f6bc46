//! The calls that the checks of constant time watch.

use aead::inout::InOutBuf;
use testkit::noise;
use testkit::subject::{Cipher, Subject};

/// Lengths of associated data and of message that reach each path.
pub(crate) fn lengths(subject: &Subject) -> [(usize, usize); 7] {
    let stride = subject.spec.stride;
    [(0, 0), (13, 5), (40, 127), (16, 64), (13, 80), (200, 1500), (stride + 150, 3 * stride + 333)]
}

/// Seals what `secret` gives, fails to open it, and opens it. Ciphertext and tag count as secret too.
pub(crate) fn exercise(
    cipher: &dyn Cipher,
    subject: &Subject,
    nonce: &[u8],
    (associated_data_len, len): (usize, usize),
    secret: impl Fn(usize) -> Vec<u8>,
) -> bool {
    let mut tag = noise(2, subject.spec.sizes[2]);
    let (associated_data, mut buffer, mut output) =
        (secret(associated_data_len), secret(len), vec![0; len]);
    let sealed = cipher.seal(nonce, &associated_data, (&mut buffer[..]).into(), &mut tag).is_ok();
    let mut open_twice = |tag: &[u8]| {
        let two = InOutBuf::new(&buffer, &mut output).expect("equal lengths");
        let separately = cipher.open(nonce, &associated_data, two, tag).is_ok();
        [separately, cipher.open(nonce, &associated_data, (&mut buffer[..]).into(), tag).is_ok()]
    };
    // Other associated data would not fail under a hash key of zeros.
    let wrong_tag: Vec<u8> = tag.iter().map(|byte| byte ^ 1).collect();
    sealed && open_twice(&wrong_tag) == [false; 2] && open_twice(&tag) == [true; 2]
}
