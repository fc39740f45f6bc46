//! Opening arbitrary and damaged input is refused, and keeps the failure rule.
#![no_main]

use aead_fuzz::{Input, SUBJECTS};
use arbitrary::Arbitrary;
use testkit::battery::assert_refused;

#[derive(Arbitrary, Debug)]
enum Damage {
    /// The message itself is offered as a ciphertext.
    NeverSealed,
    Sealed {
        at: u16,
        xor: u8,
    },
    AssociatedData {
        at: u16,
        xor: u8,
    },
    Nonce {
        at: u16,
        xor: u8,
    },
    Resize(u16),
}

fn flip(bytes: &mut [u8], at: u16, xor: u8) {
    if let Some(at) = usize::from(at).checked_rem(bytes.len()) {
        bytes[at] ^= xor;
    }
}

libfuzzer_sys::fuzz_target!(|input: ([Option<Damage>; 3], Input<'_>)| {
    let (pair, case) = input.1.prepare(input.1.choose(&SUBJECTS));
    let cipher = &*pair.cipher;
    let sealed = cipher.seal_to_vec(&case.nonce, &case.associated_data, &case.message).unwrap();
    let tag_len = sealed.len() - case.message.len();
    let genuine = (sealed, case.associated_data, case.nonce);

    let mut offered = genuine.clone();
    for damage in input.0.into_iter().flatten() {
        match damage {
            Damage::NeverSealed => offered.0.clone_from(&case.message),
            Damage::Sealed { at, xor } => flip(&mut offered.0, at, xor),
            Damage::AssociatedData { at, xor } => flip(&mut offered.1, at, xor),
            Damage::Nonce { at, xor } => flip(&mut offered.2, at, xor),
            Damage::Resize(len) => offered.0.resize(usize::from(len) % (genuine.0.len() + 200), 0),
        }
    }
    let (sealed, associated_data, nonce) = &offered;
    let mut buffer = sealed.clone();
    if cipher.open_buffer(nonce, associated_data, &mut buffer).is_ok() {
        // The fuzzer knows the key, and can learn a tag from a comparison. What it then offers
        // must be exactly what the reference makes of the plaintext.
        assert_eq!(&(pair.reference)(nonce, associated_data, &buffer), sealed);
        return;
    }
    assert!(offered != genuine && buffer == *sealed);
    if let Some(len) = sealed.len().checked_sub(tag_len) {
        assert_refused(cipher, nonce, associated_data, &sealed[..len], &sealed[len..]);
    }
});
