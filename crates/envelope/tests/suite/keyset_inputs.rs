//! Keysets that are written without the code under test, and so need not be valid.

use aead_envelope::keyset::{Error, KeyType, Keyset};
use base64ct::{Base64, Encoding};
use serde_json::{Value, json};

pub(crate) const GCM_SIV_URL: &str = "type.googleapis.com/google.crypto.tink.AesGcmSivKey";
pub(crate) const OTHER_URL: &str = "type.googleapis.com/google.crypto.tink.XChaCha20Poly1305Key";
pub(crate) const KEY_TYPES: [KeyType; 4] =
    [KeyType::Aes128GcmSiv, KeyType::Aes256GcmSiv, KeyType::Aes128Gcm, KeyType::Aes256Gcm];
/// In base64 it has both of the digits in which the two alphabets differ.
pub(crate) const SECRET: &[u8; 32] = b"\xfb\xff\xbf\xfb\xef\xbe\xff\xff\xffnobody may see this key";

/// A number field of a protocol buffer. Zero is left out.
pub(crate) fn number(field: u8, value: u32) -> Vec<u8> {
    let mut encoded: Vec<u8> = vec![field << 3];
    prost::encode_length_delimiter(value as usize, &mut encoded).unwrap();
    if value == 0 { Vec::new() } else { encoded }
}

/// A field of a protocol buffer that holds bytes or a message.
pub(crate) fn nested(field: u8, bytes: &[u8]) -> Vec<u8> {
    let mut encoded: Vec<u8> = vec![field << 3 | 2];
    prost::encode_length_delimiter(bytes.len(), &mut encoded).unwrap();
    [&encoded, bytes].concat()
}

#[derive(Clone)]
pub(crate) struct Key {
    pub(crate) id: u32,
    pub(crate) status: u32,
    pub(crate) prefix_type: u32,
    /// The type URL and the value.
    pub(crate) data: Option<(String, Vec<u8>)>,
}

impl Key {
    /// [`SECRET`] for AES-GCM-SIV, enabled and with the prefix type TINK.
    pub(crate) fn new(id: u32) -> Self {
        Self::of_type(id, GCM_SIV_URL, &nested(3, SECRET))
    }

    pub(crate) fn of_type(id: u32, type_url: &str, value: &[u8]) -> Self {
        Self { id, status: 1, prefix_type: 1, data: Some((type_url.into(), value.into())) }
    }

    pub(crate) fn destroyed(id: u32) -> Self {
        Self { status: 3, data: None, ..Self::new(id) }
    }

    fn json(&self) -> Value {
        let data = self.data.as_ref().map(|(type_url, value)| {
            let value = Base64::encode_string(value);
            json!({ "typeUrl": type_url, "value": value, "keyMaterialType": 1 })
        });
        let Self { id, status, prefix_type, .. } = self;
        json!({ "keyData": data, "status": status, "keyId": id, "outputPrefixType": prefix_type })
    }

    pub(crate) fn binary(&self) -> Vec<u8> {
        let data = self.data.as_ref().map_or(Vec::new(), |(type_url, value)| {
            nested(1, &[nested(1, type_url.as_bytes()), nested(2, value), number(3, 1)].concat())
        });
        [data, number(2, self.status), number(3, self.id), number(4, self.prefix_type)].concat()
    }
}

pub(crate) fn json_of(primary: u32, keys: &[Key]) -> String {
    let keys: Value = keys.iter().map(Key::json).collect();
    json!({ "primaryKeyId": primary, "key": keys }).to_string()
}

pub(crate) fn binary_of(primary: u32, keys: &[Key]) -> Vec<u8> {
    let keys = keys.iter().flat_map(|key| nested(2, &key.binary()));
    number(1, primary).into_iter().chain(keys).collect()
}

/// Reads a keyset from both forms, which must agree.
pub(crate) fn read(primary: u32, keys: &[Key]) -> Result<Keyset, Error> {
    let from_json = Keyset::from_json(&json_of(primary, keys));
    let from_binary = Keyset::from_binary(&binary_of(primary, keys));
    assert_eq!(
        from_json.as_ref().map(Keyset::to_binary),
        from_binary.as_ref().map(Keyset::to_binary)
    );
    from_json
}

/// Fails if `text` has the end of [`SECRET`] as text, hex, numbers or base64.
pub(crate) fn assert_hides_the_key(text: &str) {
    let mut forms: Vec<String> = vec!["may see".into(), "6d617920".into(), "109, 97, 121".into()];
    forms.extend((9..12).map(|start| Base64::encode_string(&SECRET[start..][..9])));
    assert!(!forms.iter().any(|form| text.contains(form)), "{text}");
}

/// Checks which error it is, that its message has `words`, and that it shows no key.
#[track_caller]
pub(crate) fn assert_refused<T>(result: Result<T, Error>, expected: Error, words: &str) {
    let Err(error) = result else { panic!("it succeeded, in place of: {expected}") };
    assert_eq!(error, expected);
    assert!(error.to_string().contains(words), "{error}");
    assert_hides_the_key(&format!("{error} {error:?}"));
}
