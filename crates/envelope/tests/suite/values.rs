//! Values without a key id.

use crate::ciphers::Awkward;
use crate::common::{Replay, plaintext};
use aead_envelope::aead::{Aead, KeyInit, Nonce, Payload};
use aead_envelope::gcm_siv::Aes256GcmSiv;
use aead_envelope::{Cipher, Error, open, open_into, overhead, seal, seal_into, seal_with_rng};

const AAD: &[u8] = b"users.email:42";

fn assert_format_and_errors<A: Cipher + KeyInit>() {
    let cipher = A::new(&Default::default());
    for msg in [0, 1, 64, 1500].map(plaintext) {
        let payload = || Payload { msg: &msg, aad: AAD };
        let nonce = Nonce::<A>::from_fn(|at| at as u8);
        let value = seal_with_rng(&cipher, payload(), &mut Replay(&nonce)).unwrap();
        assert_eq!(value, [&nonce[..], &cipher.encrypt(&nonce, payload()).unwrap()].concat());
        assert_eq!(value.len(), msg.len() + overhead::<A>());
        assert_eq!(open(&cipher, Payload { msg: &value, aad: AAD }).unwrap(), msg);
        assert_eq!(open(&cipher, &value[..]), Err(Error::Authentication));

        for len in 0..value.len() {
            let expected =
                if len < overhead::<A>() { Error::TooShort } else { Error::Authentication };
            assert_eq!(open(&cipher, Payload { msg: &value[..len], aad: AAD }), Err(expected));
        }
        // `Awkward` ignores the first half of its nonce.
        for at in nonce.len() - 12..value.len() {
            let (mut damaged, mut output) = (value.clone(), vec![0xff; msg.len()]);
            damaged[at] ^= 1;
            let result = open_into(&cipher, Payload { msg: &damaged, aad: AAD }, &mut output);
            assert_eq!(result, Err(Error::Authentication));
            assert!(output.iter().all(|&byte| byte == 0));
        }
    }
}

#[test]
fn a_value_is_the_nonce_and_the_ciphers_own_bytes() {
    assert_format_and_errors::<Aes256GcmSiv>();
    assert_format_and_errors::<aes_gcm::Aes256Gcm>();
    assert_format_and_errors::<Awkward>();
}

#[test]
fn each_value_has_its_own_nonce_or_is_not_sealed() {
    let (cipher, msg) = (Aes256GcmSiv::new(&Default::default()), &b"message"[..]);
    assert_ne!(seal(&cipher, msg).unwrap()[..12], seal(&cipher, msg).unwrap()[..12]);
    assert_eq!(seal_with_rng(&cipher, msg, &mut Replay(&[0; 11])), Err(Error::Random));
    assert_eq!(seal_into(&cipher, msg, &mut Replay(&[]), &mut [0; 99]), Err(Error::Random));
}

#[test]
fn the_slice_forms_use_only_the_room_they_need() {
    let (cipher, msg) = (Aes256GcmSiv::new(&Default::default()), &b"message"[..]);
    let (mut value, mut opened, rng) = ([0xff; 36], [0xff; 8], &mut Replay(&[3; 12]));
    assert_eq!(seal_into(&cipher, msg, rng, &mut value[..34]), Err(Error::OutputTooSmall));
    assert_eq!(seal_into(&cipher, msg, rng, &mut value).unwrap().len(), 35);
    assert_eq!(open_into(&cipher, &value[..35], &mut opened[..6]), Err(Error::OutputTooSmall));
    assert_eq!(open_into(&cipher, &value[..35], &mut opened).unwrap(), msg);
    assert_eq!((value[35], opened[7]), (0xff, 0xff));
}

#[test]
fn a_cipher_that_refuses_leaves_no_plaintext() {
    let (cipher, mut output) = (Awkward::new(&Default::default()), [0; 50]);
    let result = seal_into(&cipher, &b"refuse"[..], &mut Replay(&[0; 24]), &mut output);
    assert_eq!(result, Err(Error::Refused));
    assert_eq!(output, [0; 50]);
}
