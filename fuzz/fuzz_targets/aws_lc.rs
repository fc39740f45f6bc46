//! RFC 8452 and GCM, on every back end, against `aws-lc-rs`.
#![no_main]

use aead_fuzz::{Input, SUBJECTS};
use aws_lc_rs::aead::{self, Aad, Algorithm, LessSafeKey, Nonce, UnboundKey};
use testkit::battery::assert_case;

static PEERS: [(&str, &Algorithm); 4] = [
    ("Aes128GcmSiv", &aead::AES_128_GCM_SIV),
    ("Aes256GcmSiv", &aead::AES_256_GCM_SIV),
    ("Aes128Gcm", &aead::AES_128_GCM),
    ("Aes256Gcm", &aead::AES_256_GCM),
];

libfuzzer_sys::fuzz_target!(|input: Input<'_>| {
    let &(name, algorithm) = input.choose(&PEERS);
    let subject = SUBJECTS.iter().find(|subject| subject.spec.name == name).unwrap();
    let (pair, mut case) = input.prepare(subject);
    let peer = LessSafeKey::new(UnboundKey::new(algorithm, &case.key).unwrap());
    let nonce = Nonce::try_assume_unique_for_key(&case.nonce).unwrap();
    case.sealed = case.message.clone();
    peer.seal_in_place_append_tag(nonce, Aad::from(&case.associated_data), &mut case.sealed)
        .unwrap();
    assert_case(&*pair.cipher, &case);
});
