//! `AnyAes` does what the cipher inside it does.

use crate::common::plaintext;
use aead_envelope::AnyAes;
use aead_envelope::aead::consts::U12;
use aead_envelope::aead::{Aead, AeadInOut, Key, KeyInit, Nonce, Payload};
use aead_envelope::gcm_siv::{Aes128GcmSiv, Aes256GcmSiv};
use aead_envelope::plain_gcm::{Aes128Gcm, Aes256Gcm};

fn assert_acts_as<A: AeadInOut<NonceSize = U12> + KeyInit + Into<AnyAes>>() {
    let (key, nonce) = (Key::<A>::from_fn(|at| at as u8), Nonce::<AnyAes>::from([9; 12]));
    let (inner, any): (A, AnyAes) = (A::new(&key), A::new(&key).into());
    for message in [0, 1, 64, 1000].map(plaintext) {
        let sealed = inner.encrypt(&nonce, Payload { msg: &message, aad: b"context" }).unwrap();
        let mut buffer = message.clone();
        any.clone().encrypt_in_place(&nonce, b"context", &mut buffer).unwrap();
        assert_eq!(buffer, sealed);
        assert!(any.decrypt_in_place(&nonce, b"other", &mut buffer).is_err());
        assert_eq!(buffer, sealed);
        any.decrypt_in_place(&nonce, b"context", &mut buffer).unwrap();
        assert_eq!(buffer, message);
        let tag = any.encrypt_inout_detached(&nonce, b"context", (&mut buffer[..]).into()).unwrap();
        assert_eq!([&buffer, &tag[..]].concat(), sealed);
    }
    let shown = format!("{any:?}");
    assert!(shown.starts_with("AnyAes") && !shown.contains(char::is_numeric), "{shown}");
}

#[test]
fn each_of_the_four_ciphers_is_unchanged_inside() {
    assert_acts_as::<Aes128GcmSiv>();
    assert_acts_as::<Aes256GcmSiv>();
    assert_acts_as::<Aes128Gcm>();
    assert_acts_as::<Aes256Gcm>();
}
