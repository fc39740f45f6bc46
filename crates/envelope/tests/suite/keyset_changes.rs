//! Making and rotating keysets, and the rings that they give.

use crate::keyset_inputs::*;
use aead_envelope::aead::KeyInit;
use aead_envelope::gcm_siv::Aes256GcmSiv;
use aead_envelope::keyset::{EncryptedKeyset, Error, Keyset, PrefixType, Status};
use std::collections::HashSet;

const MESSAGE: &[u8] = b"a message";

#[test]
fn a_new_keyset_has_one_fresh_key_of_its_type() {
    let mut stored_keys: HashSet<String> = HashSet::new();
    for key_type in KEY_TYPES.repeat(16) {
        let keyset = Keyset::from_json(&Keyset::generate(key_type).unwrap().to_json()).unwrap();
        let [key] = keyset.keys().collect::<Vec<_>>()[..] else { panic!("{keyset:?}") };
        assert_eq!(
            (key.id, key.key_type, key.status, key.prefix_type),
            (keyset.primary(), Some(key_type), Status::Enabled, PrefixType::Tink)
        );
        assert!((1..1 << 31).contains(&key.id));
        let tree: serde_json::Value = serde_json::from_str(&keyset.to_json()).unwrap();
        assert!(stored_keys.insert(tree["key"][0]["keyData"]["value"].to_string()));
    }
}

#[test]
fn a_key_is_rotated_out_and_can_come_back() {
    for (old_type, new_type) in KEY_TYPES.into_iter().zip(KEY_TYPES.into_iter().rev()) {
        let mut keyset = Keyset::generate(old_type).unwrap();
        let (old_id, first_ring) = (keyset.primary(), keyset.keyring().unwrap());
        let old = first_ring.seal(MESSAGE).unwrap();
        let new_id = keyset.add_key(new_type).unwrap();
        let before_promotion = keyset.keyring().unwrap();
        assert_eq!(before_promotion.primary(), old_id);

        keyset.set_primary(new_id).and_then(|()| keyset.disable(old_id)).unwrap();
        let mut keyset = Keyset::from_binary(&keyset.to_binary()).unwrap();
        let keys = keyset.keyring().unwrap();
        let new = keys.seal(MESSAGE).unwrap();
        assert_eq!(before_promotion.open_with_id(&new[..]), Ok((MESSAGE.to_vec(), new_id)));
        assert_eq!(first_ring.open(&new[..]), Err(aead_envelope::Error::UnknownKeyId(new_id)));
        assert_eq!(keys.open(&old[..]), Err(aead_envelope::Error::UnknownKeyId(old_id)));

        keyset.enable(old_id).unwrap();
        assert_eq!(keyset.keyring().unwrap().open(&old[..]).unwrap(), MESSAGE);
    }
}

#[test]
fn a_primary_seals_with_its_own_prefix_and_opens_no_other() {
    let prefixes: [&[u8]; 4] = [&[1, 1, 2, 3, 4], &[0, 1, 2, 3, 4], &[], &[0, 1, 2, 3, 4]];
    let cipher = Aes256GcmSiv::new(SECRET.into());
    for (prefix_type, prefix) in (1..).zip(prefixes) {
        let key = Key { prefix_type, ..Key::new(0x0102_0304) };
        let keys = read(key.id, &[key]).unwrap().keyring().unwrap();
        for value in [keys.seal(MESSAGE).unwrap(), keys.seal_all([MESSAGE]).unwrap().remove(0)] {
            let bare = value.strip_prefix(prefix).unwrap();
            assert_eq!(aead_envelope::open(&cipher, bare).unwrap(), MESSAGE);
            for other in prefixes {
                assert_eq!(keys.open(&[other, bare].concat()[..]).is_ok(), other == prefix);
            }
        }
    }
}

#[test]
fn a_legacy_value_names_its_missing_key() {
    let mut keyset = read(2, &[Key::new(1), Key { prefix_type: 2, ..Key::new(2) }]).unwrap();
    let value = keyset.keyring().unwrap().seal(MESSAGE).unwrap();
    keyset.set_primary(1).and_then(|()| keyset.disable(2)).unwrap();
    let opened = keyset.keyring().unwrap().open(&value[..]);
    assert_eq!(opened, Err(aead_envelope::Error::UnknownKeyId(2)));
}

#[test]
fn a_refused_change_changes_nothing() {
    type Change = fn(&mut Keyset, u32) -> Result<(), Error>;
    type Refusal = fn(u32) -> Error;
    let cases: [(Change, u32, Refusal); 8] = [
        (Keyset::set_primary, 74, Error::UnknownKeyId),
        (Keyset::set_primary, 72, Error::NotEnabled),
        (Keyset::set_primary, 73, Error::NotEnabled),
        (Keyset::disable, 74, Error::UnknownKeyId),
        (Keyset::disable, 71, Error::KeyIsPrimary),
        (Keyset::disable, 73, Error::KeyIsDestroyed),
        (Keyset::enable, 74, Error::UnknownKeyId),
        (Keyset::enable, 73, Error::KeyIsDestroyed),
    ];
    let keys = [Key::new(71), Key { status: 2, ..Key::new(72) }, Key::destroyed(73)];
    let mut keyset = read(71, &keys).unwrap();
    for (change, id, error) in cases {
        assert_refused(change(&mut keyset, id), error(id), &id.to_string());
        assert_eq!(*keyset.to_binary(), binary_of(71, &keys));
    }
    // A change that has been made already is no error.
    keyset.set_primary(71).and(keyset.enable(71)).and(keyset.disable(72)).unwrap();
    assert_eq!(*keyset.to_binary(), binary_of(71, &keys));
}

#[test]
fn a_key_that_makes_no_cipher_is_written_back_with_the_same_bytes() {
    let every_byte: Vec<u8> = (0..=255).collect();
    let later_version = [number(1, 1), nested(3, SECRET), nested(9, b"a new field")].concat();
    let mut keys = [
        Key::new(1),
        Key::of_type(2, OTHER_URL, &every_byte),
        Key::of_type(3, "any \"text\" \u{0} é", &every_byte),
        Key::of_type(4, GCM_SIV_URL, &later_version),
        Key::destroyed(5),
    ];
    let mut keyset = read(1, &keys).unwrap();
    for key in &mut keys[1..4] {
        assert!(keyset.keyring().is_err());
        keyset.disable(key.id).unwrap();
        key.status = 2;
    }
    let keyset = Keyset::from_json(&keyset.to_json()).unwrap();
    assert_eq!(*keyset.to_binary(), binary_of(1, &keys));
    assert!(keyset.keyring().unwrap().ids().eq([1]));
}

#[test]
fn a_binary_keyset_without_a_primary_id_is_told_from_an_encrypted_one() {
    let keyset = read(0, &[Key::new(0)]).unwrap();
    let result = EncryptedKeyset::from_binary(&keyset.to_binary());
    assert_refused(result, Error::NotEncrypted, "not encrypted");
    assert_eq!(read(0, &[Key::of_type(0, "", SECRET)]).unwrap().primary(), 0);

    // A key service's ciphertext may be a protocol buffer itself.
    let ciphertext = nested(1, &nested(1, b"the name of a master key"));
    let stored = EncryptedKeyset::new(&ciphertext[..], &keyset).to_binary();
    assert_eq!(EncryptedKeyset::from_binary(&stored).unwrap().ciphertext(), ciphertext);
}

#[test]
fn ten_thousand_keys_make_a_ring() {
    let keys: Vec<Key> = (1..=10_000).map(Key::new).collect();
    let mut keyset = read(9_999, &keys).unwrap();
    let id = keyset.add_key(KEY_TYPES[0]).unwrap();
    let ring = Keyset::from_json(&keyset.to_json()).unwrap().keyring().unwrap();
    assert!(ring.ids().eq((1..=10_000).chain([id])));
    let value = ring.seal(MESSAGE).unwrap();
    assert_eq!(ring.open_with_id(&value[..]), Ok((MESSAGE.to_vec(), 9_999)));
}
