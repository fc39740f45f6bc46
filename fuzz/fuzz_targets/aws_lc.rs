//! RFC 8452, on every back end, against `aws-lc-rs`.
#![no_main]

use aead_fuzz::Input;
use aws_lc_rs::aead::{AES_128_GCM_SIV, AES_256_GCM_SIV, Aad, LessSafeKey, Nonce, UnboundKey};
use testkit::battery::assert_case;

libfuzzer_sys::fuzz_target!(|input: Input<'_>| {
    let (pair, mut case) = input.prepare(2);
    let algorithm = if case.key.len() == 16 { &AES_128_GCM_SIV } else { &AES_256_GCM_SIV };
    let peer = LessSafeKey::new(UnboundKey::new(algorithm, &case.key).unwrap());
    let nonce = Nonce::try_assume_unique_for_key(&case.nonce).unwrap();
    case.sealed = case.message.clone();
    peer.seal_in_place_append_tag(nonce, Aad::from(&case.associated_data), &mut case.sealed)
        .unwrap();
    assert_case(&*pair.cipher, &case);
});
