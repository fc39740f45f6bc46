//! All that the JSON mapping of protocol buffers allows is read, and one plain form is written.

use crate::keyset_inputs::*;
use aead_envelope::keyset::{EncryptedKeyset, Keyset};

/// What is written for [`keys`].
const WRITTEN: &str = concat!(
    r#"{"key":[{"keyData":{"keyMaterialType":"SYMMETRIC","#,
    r#""typeUrl":"type.googleapis.com/google.crypto.tink.AesGcmSivKey","#,
    r#""value":"GiD7/7/7777///9ub2JvZHkgbWF5IHNlZSB0aGlzIGtleQ=="},"#,
    r#""keyId":4000000000,"outputPrefixType":"TINK","status":"ENABLED"},"#,
    r#"{"keyId":0,"outputPrefixType":"CRUNCHY","status":"DESTROYED"}],"primaryKeyId":4000000000}"#,
);
const WRITTEN_ENCRYPTED: &str = concat!(
    r#"{"encryptedKeyset":"+/8=","keysetInfo":{"keyInfo":[{"keyId":4000000000,"#,
    r#""outputPrefixType":"TINK","status":"ENABLED","#,
    r#""typeUrl":"type.googleapis.com/google.crypto.tink.AesGcmSivKey"},"#,
    r#"{"keyId":0,"outputPrefixType":"CRUNCHY","status":"DESTROYED","typeUrl":""}],"#,
    r#""primaryKeyId":4000000000}}"#,
);

/// Pairs of a piece of the written forms and another way to spell it.
const SPELLINGS: [(&str, &str); 29] = [
    ("primaryKeyId", "primary_key_id"),
    ("keyData", "key_data"),
    ("keyId", "key_id"),
    ("outputPrefixType", "output_prefix_type"),
    ("typeUrl", "type_url"),
    ("keyMaterialType", "key_material_type"),
    ("encryptedKeyset", "encrypted_keyset"),
    ("keysetInfo", "keyset_info"),
    ("keyInfo", "key_info"),
    ("4000000000", "\"4000000000\""),
    ("4000000000", "4000000000.0"),
    ("4000000000", "4e9"),
    ("4000000000", "\"0.4E+10\""),
    ("4000000000", "-294967296"),
    ("4000000000", "\"-294967296\""),
    ("\"ENABLED\"", "1"),
    ("\"CRUNCHY\"", "4"),
    ("\"SYMMETRIC\"", "1"),
    ("\"keyId\":0,", ""),
    ("\"keyId\":0,", "\"keyId\":null,"),
    ("\"DESTROYED\"}", "\"DESTROYED\",\"keyData\":null}"),
    ("\"typeUrl\":\"\"", "\"typeUrl\":null"),
    ("=", ""),
    ("=", "\\u003d"),
    ("/", "\\/"),
    ("7/7/7777///9", "7_7_7777___9"),
    ("+/8=", "-_8"),
    ("status", "st\\u0061tus"),
    (",", " \t,\r\n"),
];

fn keys() -> [Key; 2] {
    [Key::new(4_000_000_000), Key { prefix_type: 4, ..Key::destroyed(0) }]
}

#[test]
fn the_written_form_is_fixed() {
    let keyset = read(4_000_000_000, &keys()).unwrap();
    assert_eq!(*keyset.to_json(), WRITTEN);
    assert_eq!(EncryptedKeyset::new([0xfb, 0xff], &keyset).to_json(), WRITTEN_ENCRYPTED);
    assert!(read(0, &[Key::new(0)]).unwrap().to_json().ends_with(r#""primaryKeyId":0}"#));
}

#[test]
fn every_spelling_gives_the_same_keyset() {
    for (plain, other) in SPELLINGS {
        assert!(WRITTEN.contains(plain) || WRITTEN_ENCRYPTED.contains(plain), "{plain}");
        for start in ["", "\u{feff}", "\u{feff}\r\n "] {
            let respelled = |text: &str| format!("{start}{}\n", text.replace(plain, other));
            let keyset = Keyset::from_json(&respelled(WRITTEN)).expect(other);
            assert_eq!(*keyset.to_json(), WRITTEN, "{other}");
            let stored = EncryptedKeyset::from_json(&respelled(WRITTEN_ENCRYPTED)).expect(other);
            assert_eq!(stored.to_json(), WRITTEN_ENCRYPTED, "{other}");
        }
    }
}

#[test]
fn a_negative_id_is_the_unsigned_one_with_the_same_bits() {
    for (signed, id) in [("-1", u32::MAX), ("-2147483648", 1 << 31), ("-0", 0)] {
        let text = json_of(123_456, &[Key::new(123_456)]).replace("123456", signed);
        assert_eq!(Keyset::from_json(&text).unwrap().primary(), id);
    }
}

#[test]
fn a_material_type_is_kept_whether_or_not_it_has_a_name() {
    for material_type in ["\"UNKNOWN_KEYMATERIAL\"", "\"ASYMMETRIC_PRIVATE\"", "\"REMOTE\"", "9"] {
        let text = WRITTEN.replace("\"SYMMETRIC\"", material_type);
        let binary = Keyset::from_json(&text).unwrap().to_binary();
        assert_eq!(*Keyset::from_binary(&binary).unwrap().to_json(), text);
    }
}

#[test]
fn an_encrypted_keyset_needs_no_list_of_its_keys() {
    let bare: &str = r#"{"encryptedKeyset":"+/8="}"#;
    for text in [bare, r#"{"keysetInfo":null,"encryptedKeyset":"+/8="}"#] {
        let stored = EncryptedKeyset::from_json(text).unwrap();
        assert_eq!((stored.ciphertext(), &*stored.to_json()), (&[0xfb, 0xff][..], bare));
    }
}
