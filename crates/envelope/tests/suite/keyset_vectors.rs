//! The keysets and values in `vectors/keysets/`, which Tink wrote.

use crate::common::{Replay, from_hex};
use crate::vectors::cases;
use aead_envelope::aead::{KeyInit, Payload};
use aead_envelope::gcm_siv::Aes256GcmSiv;
use aead_envelope::keyset::{EncryptedKeyset, KeyType, Keyset, PrefixType, Status};
use serde_json::Value;

const VALUES: &str = include_str!("../../../../vectors/keysets/values.txt");

/// One keyset in its four forms.
pub(crate) struct Vector {
    name: &'static str,
    pub(crate) json: &'static str,
    pub(crate) binary: &'static [u8],
    pub(crate) encrypted_json: &'static str,
    pub(crate) encrypted_binary: &'static [u8],
}

macro_rules! vector {
    ($name:literal) => {
        Vector {
            name: $name,
            json: include_str!(vector!($name, ".json")),
            binary: include_bytes!(vector!($name, ".bin")),
            encrypted_json: include_str!(vector!($name, ".encrypted.json")),
            encrypted_binary: include_bytes!(vector!($name, ".encrypted.bin")),
        }
    };
    ($name:literal, $ending:literal) => {
        concat!("../../../../vectors/keysets/", $name, $ending)
    };
}

pub(crate) const MIXED: Vector = vector!("mixed");
pub(crate) const VECTORS: [Vector; 3] = [vector!("one-key"), vector!("raw-primary"), MIXED];

fn decrypt(stored: &EncryptedKeyset) -> Keyset {
    let key = from_hex(VALUES.lines().nth(1).unwrap().rsplit(' ').next().unwrap());
    let cipher = Aes256GcmSiv::new_from_slice(&key).unwrap();
    let payload = Payload { msg: stored.ciphertext(), aad: b"keysets" };
    Keyset::from_binary(&aead_envelope::open(&cipher, payload).unwrap()).unwrap()
}

fn tree(text: &str) -> Value {
    serde_json::from_str(text).unwrap()
}

impl Vector {
    fn in_every_form(&self) -> [Keyset; 4] {
        [
            Keyset::from_json(self.json).unwrap(),
            Keyset::from_binary(self.binary).unwrap(),
            decrypt(&EncryptedKeyset::from_json(self.encrypted_json).unwrap()),
            decrypt(&EncryptedKeyset::from_binary(self.encrypted_binary).unwrap()),
        ]
    }
}

#[test]
fn each_key_opens_its_value_and_as_the_primary_seals_the_same() {
    let cases = cases(VALUES);
    assert_eq!(cases.len(), 19);
    for fields in cases {
        let vector = VECTORS.iter().find(|vector| vector.name == fields[0]).unwrap();
        let id: u32 = fields[1].parse().unwrap();
        let [aad, msg, value] = [2, 3, 4].map(|at| from_hex(fields[at]));
        for mut keyset in vector.in_every_form() {
            let opened = keyset.keyring().unwrap().open_with_id(Payload { msg: &value, aad: &aad });
            assert_eq!(opened, Ok((msg.clone(), id)));

            keyset.set_primary(id).unwrap();
            let (keys, payload) = (keyset.keyring().unwrap(), Payload { msg: &msg, aad: &aad });
            let nonce = &mut Replay(&value[value.len() - msg.len() - 28..]);
            assert_eq!(keys.seal_with_rng(payload, nonce).unwrap(), value);
        }
    }
}

#[test]
fn a_keyset_is_written_as_tink_wrote_it() {
    for vector in VECTORS {
        for keyset in vector.in_every_form() {
            assert_eq!(*keyset.to_binary(), vector.binary);
            assert_eq!(tree(&keyset.to_json()), tree(&with_zero_ids(vector.json)));
        }
    }
}

/// Tink leaves out an id of zero, and we write it.
fn with_zero_ids(text: &str) -> String {
    let ending: &str = "\"outputPrefixType\"";
    let pieces = text.split_inclusive(ending).map(|piece| match piece.contains("\"keyId\"") {
        true => piece.to_owned(),
        false => piece.replace(ending, &format!("\"keyId\": 0, {ending}")),
    });
    pieces.collect()
}

#[test]
fn an_encrypted_keyset_is_written_as_tink_wrote_it() {
    for vector in VECTORS {
        let stored = EncryptedKeyset::from_json(vector.encrypted_json).unwrap();
        let made = EncryptedKeyset::new(stored.ciphertext(), &decrypt(&stored));
        let through_binary = EncryptedKeyset::from_binary(&made.to_binary()).unwrap();
        for each in [stored, made, through_binary] {
            assert_eq!(tree(&each.to_json()), tree(&with_zero_ids(vector.encrypted_json)));
        }
        let stored = EncryptedKeyset::from_binary(vector.encrypted_binary).unwrap();
        let through_json = EncryptedKeyset::from_json(&stored.to_json()).unwrap();
        assert_eq!(through_json.to_binary(), vector.encrypted_binary);
    }
}

#[test]
fn the_keys_are_described_in_their_stored_order() {
    use {KeyType::*, PrefixType::*};
    let keyset = Keyset::from_json(MIXED.json).unwrap();
    let mut expected: Vec<(Option<KeyType>, PrefixType, Status)> = Vec::new();
    for key_type in [Aes256GcmSiv, Aes128GcmSiv, Aes256Gcm, Aes128Gcm] {
        let prefix_types = [Tink, Legacy, Raw, Crunchy];
        expected.extend(prefix_types.map(|each| (Some(key_type), each, Status::Enabled)));
    }
    expected.extend([(Some(Aes256GcmSiv), Tink, Status::Disabled), (None, Tink, Status::Disabled)]);
    assert!(keyset.keys().map(|key| (key.key_type, key.prefix_type, key.status)).eq(expected));

    let last = keyset.keys().last().unwrap();
    assert_eq!(last.type_url, "type.googleapis.com/google.crypto.tink.AesCtrHmacAeadKey");
    assert_eq!((last.id, keyset.primary()), (6, 2_339_723_163));
    assert_eq!(keyset.keyring().unwrap().ids().count(), 16);
}
