//! Reads any bytes as a keyset in each form, and as a key's text. What is read must be valid, and
//! must come back the same from both of its written forms.
#![no_main]

use aead_envelope::gcm_siv::Aes256GcmSiv;
use aead_envelope::key;
use aead_envelope::keyset::{EncryptedKeyset, Error, Keyset, Status};
use arbitrary::Arbitrary;
use base64ct::{Base64Unpadded, Encoding};
use std::collections::HashSet;

macro_rules! with_vectors {
    ($($other:literal),+; $($name:literal),+) => {
        &[$($other,)+ $(include_bytes!(concat!("../../vectors/keysets/", $name))),+]
    };
}

/// Inputs start from one of these, because bytes from nowhere seldom get past a parser.
const STARTS: &[&[u8]] = with_vectors!(
    b"",
    b"000102030405060708090a0b0c0d0e0f101112131415161718191A1B1C1D1E1F\n",
    b"++//AwQFBgcICQoLDA0ODxAREhMUFRYXGBkaGxwdHh8=\n";
    "one-key.json", "one-key.bin", "one-key.encrypted.json", "one-key.encrypted.bin",
    "raw-primary.json", "raw-primary.bin", "raw-primary.encrypted.json", "mixed.json", "mixed.bin"
);

/// Values for a field of the JSON, with commas between them.
const VALUES: &str = r#"null,true,0,1,2,3,4,5,7,-1,7.0,7e0,"7",4294967295,4294967296,"",{},[],"DISABLED","DESTROYED","RAW","LEGACY","REMOTE","CAE=","GgA","\u0000""#;

#[derive(Arbitrary, Debug)]
enum Edit<'a> {
    Flip { at: u16, xor: u8 },
    Splice { at: u16, removed: u8, inserted: &'a [u8] },
    Repeat { at: u16, from: u16, len: u8 },
    Cut { at: u16 },
    JsonValue { at: u16, value: u8 },
}

impl Edit<'_> {
    fn apply(&self, bytes: &mut Vec<u8>) {
        let end = bytes.len();
        let span = |at: u16, len: u8| {
            let start = usize::from(at) % (end + 1);
            start..end.min(start + usize::from(len))
        };
        match *self {
            Self::Flip { at, xor } => bytes[span(at, 1)].iter_mut().for_each(|byte| *byte ^= xor),
            Self::Splice { at, removed, inserted } => {
                bytes.splice(span(at, removed), inserted.iter().copied());
            }
            Self::Repeat { at, from, len } => {
                let piece = bytes[span(from, len)].to_vec();
                bytes.splice(span(at, 0), piece);
            }
            Self::Cut { at } => bytes.truncate(span(at, 0).start),
            Self::JsonValue { at, value } => {
                let find =
                    |from: usize, marks: &[u8]| (from..end).find(|&i| marks.contains(&bytes[i]));
                if let Some(colon) = find(span(at, 0).start, b":")
                    && let Some(stop) = find(colon, b",\n")
                {
                    let value = VALUES.split(',').cycle().nth(value.into()).unwrap();
                    bytes.splice(colon + 1..stop, value.bytes());
                }
            }
        }
    }
}

fn check_clear(keyset: Keyset) {
    let ids: HashSet<u32> = keyset.keys().map(|key| key.id).collect();
    assert_eq!(ids.len(), keyset.keys().len());
    let enabled = || keyset.keys().filter(|key| key.status == Status::Enabled);
    assert!(enabled().any(|key| key.id == keyset.primary()));

    let (json, binary) = (keyset.to_json(), keyset.to_binary());
    assert_eq!(Keyset::from_json(&json).unwrap().to_binary(), binary);
    assert_eq!(Keyset::from_binary(&binary).unwrap().to_json(), json);
    assert_eq!(EncryptedKeyset::from_binary(&binary).err(), Some(Error::NotEncrypted));
    check_encrypted(EncryptedKeyset::new(*b"ciphertext", &keyset));

    let keys = keyset.keyring();
    assert_eq!(keys.is_ok(), enabled().all(|key| key.key_type.is_some()));
    if let Ok(keys) = keys {
        assert_eq!(keys.ids().count(), enabled().count());
        assert_eq!(keys.open(&keys.seal(&b"value"[..]).unwrap()[..]).unwrap(), b"value");
    }
}

fn check_encrypted(stored: EncryptedKeyset) {
    let (json, binary) = (stored.to_json(), stored.to_binary());
    assert_eq!(EncryptedKeyset::from_json(&json).unwrap().to_binary(), binary);
    assert_eq!(Keyset::from_json(&json).err(), Some(Error::Encrypted));
    match EncryptedKeyset::from_binary(&binary) {
        Ok(again) => assert_eq!(again.to_json(), json),
        // With no list of keys, a ciphertext that is itself a key has the bytes of a clear keyset.
        Err(error) => assert!(error == Error::NotEncrypted && !json.contains("keysetInfo")),
    }
}

fn check_key(text: &str) {
    let digits: String = text.trim_start_matches('\u{feff}').split_ascii_whitespace().collect();
    if let Ok(key) = key::from_hex::<Aes256GcmSiv>(text) {
        assert_eq!(testkit::vectors::hex(&digits), key[..]);
    }
    if let Ok(key) = key::from_base64::<Aes256GcmSiv>(text) {
        let standard = digits.trim_end_matches('=').replace('-', "+").replace('_', "/");
        assert_eq!(Base64Unpadded::encode_string(&key), standard);
    }
}

libfuzzer_sys::fuzz_target!(|input: (u8, Vec<Edit<'_>>)| {
    let mut bytes = STARTS[usize::from(input.0) % STARTS.len()].to_vec();
    input.1.iter().for_each(|edit| edit.apply(&mut bytes));
    let text = String::from_utf8_lossy(&bytes);

    let clear = [Keyset::from_binary(&bytes), Keyset::from_json(&text)];
    clear.into_iter().flatten().for_each(check_clear);
    let encrypted = [EncryptedKeyset::from_binary(&bytes), EncryptedKeyset::from_json(&text)];
    encrypted.into_iter().flatten().for_each(check_encrypted);
    check_key(&text);
});
