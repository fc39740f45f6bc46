//! Rotation, and which key opens a value.

use crate::ciphers::Awkward;
use crate::common::Replay;
use aead_envelope::aead::{KeyInit, Payload};
use aead_envelope::gcm_siv::Aes256GcmSiv;
use aead_envelope::{Error, Keyring, seal_with_rng};

const MESSAGE: &[u8] = b"a message";

fn cipher(byte: u8) -> Aes256GcmSiv {
    Aes256GcmSiv::new(&[byte; 32].into())
}

#[test]
fn a_key_is_rotated_out() {
    let mut keys = Keyring::new(1, cipher(1));
    let old = keys.seal(MESSAGE).unwrap();
    keys.add(0x0a0b_0c0d, cipher(2)).unwrap();
    assert_eq!(keys.seal(MESSAGE).unwrap()[..5], [1, 0, 0, 0, 1]);
    keys.set_primary(0x0a0b_0c0d).unwrap();
    let new = keys.seal(MESSAGE).unwrap();
    assert_eq!(new[..5], [1, 0x0a, 0x0b, 0x0c, 0x0d]);
    assert_eq!(keys.open_with_id(&old[..]), Ok((MESSAGE.to_vec(), 1)));
    assert_eq!(keys.open_with_id(&new[..]), Ok((MESSAGE.to_vec(), keys.primary())));
    keys.remove(1).unwrap();
    assert_eq!(keys.open(&old[..]), Err(Error::UnknownKeyId(1)));
    assert_eq!(keys.open(&new[..]).unwrap(), MESSAGE);
    assert_eq!(keys.seal_with_rng(MESSAGE, &mut Replay(&[])), Err(Error::Random));
}

#[test]
fn a_clone_has_every_key_and_outlives_the_ring() {
    let mut keys = Keyring::new(1, cipher(1));
    keys.add(2, cipher(2)).and_then(|()| keys.set_primary(2)).unwrap();
    keys.add_unprefixed(3, cipher(3)).unwrap();
    let (clone, value) = (keys.clone(), keys.seal(MESSAGE).unwrap());
    drop(keys);
    assert_eq!(format!("{clone:?}"), "Keyring { primary: 2, prefixed: [1, 2], unprefixed: [3] }");
    assert_eq!(clone.open(&value[..]).unwrap(), MESSAGE);
}

#[test]
fn a_refused_change_changes_nothing() {
    let mut keys = Keyring::new(5, cipher(1));
    keys.add_unprefixed(3, cipher(3)).unwrap();
    let value = keys.seal(MESSAGE).unwrap();
    for id in [5, 3] {
        assert_eq!(keys.add(id, cipher(9)), Err(Error::KeyIdTaken(id)));
        assert_eq!(keys.add_unprefixed(id, cipher(9)), Err(Error::KeyIdTaken(id)));
    }
    assert_eq!(keys.set_primary(2), Err(Error::UnknownKeyId(2)));
    assert_eq!(keys.set_primary(3), Err(Error::KeyIsUnprefixed(3)));
    assert_eq!(keys.remove(2), Err(Error::UnknownKeyId(2)));
    assert_eq!(keys.remove(5), Err(Error::KeyIsPrimary(5)));
    assert_eq!(keys.open(&value[..]).unwrap(), MESSAGE);
    assert_eq!(format!("{keys:?}"), "Keyring { primary: 5, prefixed: [5], unprefixed: [3] }");
    assert!(keys.ids().eq([5, 3]));
    keys.remove(3).unwrap();
    assert!(keys.ids().eq([5]));
}

#[test]
fn an_unprefixed_value_opens_whatever_it_starts_with() {
    let mut keys = Keyring::new(1, cipher(1));
    keys.add_unprefixed(3, cipher(3)).unwrap();
    keys.add_unprefixed(4, cipher(4)).unwrap();
    // The nonces look like no prefix, and like a known, an unknown and an unprefixed key's id.
    for start in [[0; 5], [1, 0, 0, 0, 1], [1, 0, 0, 0, 2], [1, 0, 0, 0, 4]] {
        for msg in [&[][..], MESSAGE] {
            let nonce = [&start[..], &[0; 7]].concat();
            let value = seal_with_rng(&cipher(4), msg, &mut Replay(&nonce)).unwrap();
            assert_eq!(keys.open_with_id(&value[..]), Ok((msg.to_vec(), 4)));
        }
    }
}

#[test]
fn an_unprefixed_primary_seals_bare_values_until_it_is_rotated_out() {
    let mut keys = Keyring::new_unprefixed(4, cipher(4));
    let bare = keys.seal_with_rng(MESSAGE, &mut Replay(&[1; 12])).unwrap();
    assert_eq!(bare, seal_with_rng(&cipher(4), MESSAGE, &mut Replay(&[1; 12])).unwrap());
    assert_eq!(keys.set_primary(4), Ok(()));
    assert_eq!(keys.remove(4), Err(Error::KeyIsPrimary(4)));
    assert_eq!(keys.add(4, cipher(9)), Err(Error::KeyIdTaken(4)));

    keys.add(5, cipher(5)).and_then(|()| keys.set_primary(5)).unwrap();
    assert_eq!(keys.seal(MESSAGE).unwrap()[..5], [1, 0, 0, 0, 5]);
    assert_eq!(keys.open_with_id(&bare[..]), Ok((MESSAGE.to_vec(), 4)));
    assert_eq!(keys.set_primary(4), Err(Error::KeyIsUnprefixed(4)));
}

#[test]
fn a_failed_attempt_does_not_spoil_the_next() {
    let awkward = |byte| Awkward::new(&[byte; 80].into());
    let mut keys = Keyring::new(0x0101_0101, awkward(1));
    keys.add_unprefixed(2, awkward(2)).unwrap();
    let value = seal_with_rng(&awkward(2), MESSAGE, &mut Replay(&[1; 24])).unwrap();
    assert_eq!(keys.open(&value[..]).unwrap(), MESSAGE);
}

#[test]
fn the_three_failures_are_told_apart() {
    let mut keys = Keyring::new(1, cipher(1));
    let value = keys.seal(MESSAGE).unwrap();
    for len in 0..33 {
        assert_eq!(keys.open(&value[..len]), Err(Error::TooShort));
    }
    // A key that is only unprefixed does not answer to its handle, nor a prefixed one without it.
    let stranger = Keyring::new(3, cipher(3)).seal(MESSAGE).unwrap();
    let bare = seal_with_rng(&cipher(1), MESSAGE, &mut Replay(&[0; 12])).unwrap();
    for _ in 0..2 {
        assert_eq!(keys.open(&value[..27]), Err(Error::TooShort));
        assert_eq!(keys.open(&value[..33]), Err(Error::Authentication));
        assert_eq!(keys.open(Payload { msg: &value, aad: b"other" }), Err(Error::Authentication));
        assert_eq!(keys.open(&stranger[..]), Err(Error::UnknownKeyId(3)));
        assert_eq!(keys.open(&bare[..]), Err(Error::Authentication));
        _ = keys.add_unprefixed(3, cipher(3));
    }
    assert_eq!(keys.open(&value[..28]), Err(Error::Authentication));
}
