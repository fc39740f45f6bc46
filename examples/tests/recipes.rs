//! Rows that Tink has sealed open with the library, and with the recipes where they need one.

#[path = "../recipes/envelope_values.rs"]
mod envelope_values;
#[path = "../recipes/other_key_types.rs"]
mod other_key_types;

use aead_envelope::aead::{KeyInit, Payload};
use aead_envelope::keyset::{self, EncryptedKeyset, KeyType, Keyset, PrefixType};
use aead_envelope::{AnyAes, Error, Keyring, plain_gcm::Aes256Gcm};
use envelope_values::open_envelope;
use other_key_types::open_other;
use serde_json::Value;

struct Case(Value);

impl Case {
    fn named(name: &str) -> Self {
        let path = format!("{}/../vectors/keysets/cases/{name}.json", env!("CARGO_MANIFEST_DIR"));
        Self(serde_json::from_slice(&std::fs::read(path).unwrap()).unwrap())
    }

    fn text(&self, field: &str) -> &[u8] {
        self.0[field].as_str().unwrap().as_bytes()
    }

    fn hex(&self, field: &str) -> Vec<u8> {
        base16ct::lower::decode_vec(self.text(field)).unwrap()
    }

    fn keyset(&self) -> Keyset {
        Keyset::from_json(&self.0["keyset"].to_string()).unwrap()
    }

    fn open(&self, keys: &Keyring<AnyAes>, msg: &[u8]) -> Result<Vec<u8>, Error> {
        keys.open(Payload { msg, aad: self.text("context") })
    }

    fn assert_opens(&self, keys: &Keyring<AnyAes>) {
        assert_eq!(self.open(keys, &self.hex("value_hex")).unwrap(), self.text("expected"));
    }
}

#[test]
fn a_wrapped_keyset_whose_nonce_looks_like_a_key_is_read() {
    let case = Case::named("wrapped-random-nonce");
    let (input, service) = (case.hex("encrypted_keyset_hex"), case.hex("wrapping_key_hex"));
    let stored = EncryptedKeyset::from_binary(&input).unwrap();
    let binary =
        aead_envelope::open(&Aes256Gcm::new_from_slice(&service).unwrap(), stored.ciphertext());
    case.assert_opens(&Keyset::from_binary(&binary.unwrap()).unwrap().keyring().unwrap());
    assert_eq!(Keyset::from_binary(&input).unwrap_err(), keyset::Error::Encrypted);
}

#[test]
fn an_imported_key_opens_old_rows() {
    let case = Case::named("import-key");
    let mut keyset = case.keyset();
    let id =
        keyset.import(KeyType::Aes256Gcm, &case.hex("key_to_import_hex"), PrefixType::Raw).unwrap();
    case.assert_opens(&keyset.keyring().unwrap());
    let mut expected = case.0["right_keyset_afterwards"].clone();
    expected["key"][1]["keyId"] = id.into();
    assert_eq!(serde_json::from_str::<Value>(&keyset.to_json()).unwrap(), expected);
}

#[test]
fn a_key_of_another_type_can_be_left_out() {
    let (mixed, warehouse) = (Case::named("keyset-mixed"), Case::named("warehouse-cbc"));
    let keysets = [mixed.keyset(), Keyset::from_binary(&warehouse.hex("keyset_hex")).unwrap()];
    for (case, keyset) in [mixed, warehouse].iter().zip(keysets) {
        assert!(keyset.keyring().is_err());
        case.assert_opens(&keyset.keyring_with(|_, _| None).unwrap());
        case.assert_opens(&keyset.keyring_with(open_other).unwrap());
    }
}

#[test]
fn rows_under_other_ciphers_open_once_the_primary_is_ours() {
    for case in ["keyset-xchacha", "keyset-ctr-hmac"].map(Case::named) {
        let (mut keyset, value) = (case.keyset(), case.hex("value_hex"));
        let (old, new) = (keyset.primary(), keyset.add_key(KeyType::Aes256GcmSiv).unwrap());
        assert!(keyset.keyring_with(open_other).is_err());
        keyset.set_primary(new).unwrap();
        assert_eq!(
            case.open(&keyset.keyring_with(|_, _| None).unwrap(), &value),
            Err(Error::UnknownKeyId(old))
        );

        let keys = keyset.keyring_with(open_other).unwrap();
        case.assert_opens(&keys);
        assert_eq!(keys.open(&value[..]), Err(Error::Authentication));
        for at in 0..value.len() {
            let mut changed = value.clone();
            changed[at] ^= 1;
            assert!(case.open(&keys, &changed).is_err() && case.open(&keys, &value[..at]).is_err());
        }
    }
}

#[test]
fn an_envelope_opens_through_its_key_service() {
    let case = Case::named("envelope-value");
    let (service, value) = (case.keyset().keyring().unwrap(), case.hex("value_hex"));
    let open =
        |msg: &[u8], aad: &[u8]| open_envelope(Payload { msg, aad }, |key| Ok(service.open(key)?));
    assert_eq!(open(&value, case.text("context")).unwrap(), case.text("expected"));
    assert!(open(&value, b"rows:8").is_err());
    assert!((0..value.len()).all(|len| open(&value[..len], case.text("context")).is_err()));
}
