//! Every bad keyset gets an error that names the cause and shows no key.

use crate::keyset_inputs::*;
use crate::keyset_vectors::{MIXED, VECTORS};
use aead_envelope::keyset::{EncryptedKeyset, Error, Keyset};
use base64ct::{Base64, Encoding};

const LIMIT: usize = 4 << 20;

/// A valid keyset in JSON, with `from` replaced.
fn edited(from: &str, to: &str) -> Result<Keyset, Error> {
    let text = json_of(71, &[Key::new(71)]);
    assert!(text.contains(from), "{from}");
    Keyset::from_json(&text.replace(from, to))
}

fn stored_secret() -> String {
    Base64::encode_string(&nested(3, SECRET))
}

#[test]
fn an_invalid_keyset_is_not_read() {
    assert_refused(read(71, &[]), Error::NoKeys, "no keys");
    assert_refused(read(0, &[]), Error::NoKeys, "no keys");
    assert_refused(read(0, &[Key::new(71)]), Error::NoPrimary(0), "no primary");
    assert_refused(read(72, &[Key::new(71)]), Error::NoPrimary(72), "no key has its id, 72");
    for primary in [Key { status: 2, ..Key::new(71) }, Key::destroyed(71)] {
        assert_refused(read(71, &[primary]), Error::NotEnabled(71), "key 71 is not enabled");
    }
    let good = || Key::new(72);
    for (key, error, words) in [
        (Key::new(71), Error::IdTwice(71), "71 twice"),
        (Key::destroyed(71), Error::IdTwice(71), "71 twice"),
        (Key { status: 0, ..good() }, Error::UnknownStatus(72), "key 72"),
        (Key { status: 4, ..good() }, Error::UnknownStatus(72), "unknown status"),
        (Key { prefix_type: 0, ..good() }, Error::UnknownPrefixType(72), "key 72"),
        (Key { prefix_type: 5, ..good() }, Error::UnknownPrefixType(72), "unknown prefix type"),
        (Key { data: None, ..good() }, Error::NoKeyData(72), "key 72 has no key data"),
        (Key { data: None, status: 2, ..good() }, Error::NoKeyData(72), "key 72"),
    ] {
        assert_refused(read(71, &[Key::new(71), Key::new(5), key]), error, words);
    }
}

#[test]
fn an_enabled_key_that_makes_no_cipher_stops_the_ring() {
    let ring = |type_url: &str, value: &[u8]| {
        read(71, &[Key::new(71), Key::of_type(72, type_url, value)]).unwrap().keyring()
    };
    for len in [0, 15, 17, 24, 31, 33, 64] {
        let result = ring(GCM_SIV_URL, &nested(3, &SECRET.repeat(2)[..len]));
        let words = format!("key 72 has a length of {len} bytes");
        assert_refused(result, Error::WrongLength { id: 72, len }, &words);
    }
    let result = ring(GCM_SIV_URL, &[number(1, 1), nested(3, SECRET)].concat());
    assert_refused(result, Error::LaterVersion { id: 72, version: 1 }, "key 72 has version 1");
    for value in [&SECRET[..], &nested(3, SECRET)[..33]] {
        assert_refused(ring(GCM_SIV_URL, value), Error::DamagedKey(72), "key 72 is damaged");
    }
    let error = Error::UnknownKeyType { id: 72, type_url: OTHER_URL.into() };
    assert_refused(ring(OTHER_URL, SECRET), error.clone(), OTHER_URL);
    assert_refused(ring(OTHER_URL, SECRET), error, "key 72");
    let error = Error::UnknownKeyType { id: 72, type_url: "(no type URL)".into() };
    assert_refused(ring(&stored_secret(), SECRET), error, "key 72");
}

#[test]
fn clear_and_encrypted_keysets_are_told_apart() {
    for vector in VECTORS {
        let with_info = EncryptedKeyset::from_json(vector.encrypted_json).unwrap().to_binary();
        for result in [
            Keyset::from_json(vector.encrypted_json),
            Keyset::from_binary(vector.encrypted_binary),
            Keyset::from_binary(&with_info),
        ] {
            assert_refused(result, Error::Encrypted, "is encrypted");
        }
        for result in
            [EncryptedKeyset::from_json(vector.json), EncryptedKeyset::from_binary(vector.binary)]
        {
            assert_refused(result, Error::NotEncrypted, "not encrypted");
        }
    }
    for text in ["{}", r#"{"encryptedKeyset": ""}"#, r#"{"keysetInfo": {}}"#] {
        assert_refused(EncryptedKeyset::from_json(text), Error::NotEncrypted, "no ciphertext");
    }
    for (field, value) in [("encryptedKeyset", "\"AAAA\""), ("keysetInfo", "{}")] {
        let result = edited("\"key\":", &format!("\"{field}\":{value},\"key\":"));
        assert_refused(result, Error::JsonValue { field, id: None }, field);
    }
}

#[test]
fn one_form_is_not_taken_for_the_other() {
    assert_refused(Keyset::from_binary(MIXED.json.as_bytes()), Error::Binary, "such as JSON");
    let result = Keyset::from_json(&String::from_utf8_lossy(MIXED.binary));
    assert_refused(result, Error::JsonSyntax { line: 1, column: 1 }, "not valid JSON");
}

#[test]
fn json_that_is_cut_anywhere_is_said_to_be() {
    for text in VECTORS.iter().flat_map(|vector| [vector.json, vector.encrypted_json]) {
        for len in 0..text.trim_end().len() {
            assert_refused(Keyset::from_json(&text[..len]), Error::JsonCut, "cut short");
            assert_refused(EncryptedKeyset::from_json(&text[..len]), Error::JsonCut, "cut short");
        }
    }
}

/// The format has no end mark, so a cut between two keys cannot be seen.
#[test]
fn a_binary_keyset_that_is_cut_inside_a_field_is_refused() {
    let keys = [Key::new(70), Key::new(71), Key::new(72)];
    let (whole, ends) = (binary_of(71, &keys), [0, 1, 2].map(|n| binary_of(71, &keys[..n]).len()));
    for len in 0..whole.len() {
        let result = Keyset::from_binary(&whole[..len]);
        match ends.iter().position(|&end| len == 0 || len == end) {
            Some(0) => assert_refused(result, Error::NoKeys, "no keys"),
            Some(1) => assert_refused(result, Error::NoPrimary(71), "no primary"),
            Some(_) => assert_eq!(result.unwrap().keys().len(), 2),
            None => assert_refused(result, Error::Binary, "cut short"),
        }
    }
    for len in 1..MIXED.encrypted_binary.len() {
        let result = EncryptedKeyset::from_binary(&MIXED.encrypted_binary[..len]);
        assert_refused(result, Error::Binary, "cut short");
    }
}

#[test]
fn deep_nesting_is_refused() {
    for start in ["", r#"{"key":"#, r#"{"key":[{"keyData":{"value":"#, r#"{"other":"#] {
        for level in ["[", r#"{"key":"#, r#"{"key":["#] {
            let text = start.to_owned() + &level.repeat(100_000);
            let errors = [Keyset::from_json(&text).err(), EncryptedKeyset::from_json(&text).err()];
            for error in errors {
                // A key's value is taken as it stands, so there the missing end is what is found.
                let is_cut = start.ends_with("\"value\":") && error == Some(Error::JsonCut);
                assert!(
                    is_cut || matches!(error, Some(Error::JsonShape { line: 1, .. })),
                    "{error:?}"
                );
            }
        }
    }
    // Each byte starts a group, in a field that no message has.
    let groups: Vec<u8> = vec![15 << 3 | 3; 100_000];
    for bytes in [groups.clone(), [number(1, 71), nested(2, &groups)].concat()] {
        assert_refused(Keyset::from_binary(&bytes), Error::Binary, "nested too deeply");
        assert_refused(EncryptedKeyset::from_binary(&bytes), Error::Binary, "nested too deeply");
    }
    let keyset = read(71, &[Key::of_type(71, GCM_SIV_URL, &groups)]).unwrap();
    assert_refused(keyset.keyring(), Error::DamagedKey(71), "damaged");
}

#[test]
fn four_mebibytes_are_read_and_one_byte_more_is_not() {
    let mut text = json_of(71, &[Key::new(71)]);
    text += &" ".repeat(LIMIT - text.len());
    let mut bytes = binary_of(71, &[Key::new(71)]);
    bytes.extend(nested(15, &vec![0; LIMIT - bytes.len() - 5]));
    assert_eq!(bytes.len(), LIMIT);
    assert_eq!(Keyset::from_json(&text).unwrap().primary(), 71);
    assert_eq!(Keyset::from_binary(&bytes).unwrap().primary(), 71);

    text.push(' ');
    bytes.push(0);
    assert_refused(Keyset::from_json(&text), Error::TooLarge, "4 MiB");
    assert_refused(Keyset::from_binary(&bytes), Error::TooLarge, "4 MiB");
    assert_refused(EncryptedKeyset::from_json(&text), Error::TooLarge, "4 MiB");
    assert_refused(EncryptedKeyset::from_binary(&bytes), Error::TooLarge, "4 MiB");
}

#[test]
fn a_bad_value_in_json_is_named_by_its_field() {
    let secret = format!("\"{}\"", stored_secret());
    let invalid = |field: &'static str, id: Option<u32>| Error::JsonValue { field, id };
    for id in ["4294967296", "-2147483649", "71.5", "1e99", "\"\"", "\"NaN\"", "\"0x47\"", &secret]
    {
        for field in ["keyId", "primaryKeyId"] {
            let result = edited(&format!("\"{field}\":71"), &format!("\"{field}\":{id}"));
            assert_refused(result, invalid(field, None), field);
        }
    }
    for value in
        ["7", "[[]]", "\"\\ud800\"", "\"A\"", "\"AA=A\"", "\"+-AA\"", &secret.replace('=', "!")]
    {
        assert_refused(edited(&secret, value), invalid("value", Some(71)), "key 71");
    }
    for (field, error) in [
        ("status", Error::UnknownStatus(71)),
        ("outputPrefixType", Error::UnknownPrefixType(71)),
        ("keyMaterialType", invalid("keyMaterialType", Some(71))),
    ] {
        for value in ["\"enabled\"", "1.5", "4294967297", &secret] {
            let result = edited(&format!("\"{field}\":1"), &format!("\"{field}\":{value}"));
            assert_refused(result, error.clone(), "key 71");
        }
    }
}

#[test]
fn json_of_the_wrong_shape_is_located_and_not_quoted() {
    let secret = format!("\"{}\"", stored_secret());
    for fields in [
        format!("{secret}: 1"),
        format!("\"key\": {secret}"),
        format!("\"key\": [{secret}]"),
        format!("\"key\": [{{\"keyData\": {secret}}}]"),
        r#""key": {}"#.into(),
        r#""key": [null]"#.into(),
        r#""key": [[null, 1, 71, 1]]"#.into(),
        r#""key": [{"keyId": true}]"#.into(),
        r#""key": [], "key": []"#.into(),
        r#""primaryKeyId": 1, "primary_key_id": 1"#.into(),
    ] {
        let error = Keyset::from_json(&format!("{{\n{fields}}}")).unwrap_err();
        assert!(matches!(error, Error::JsonShape { line: 2, .. }), "{fields}: {error:?}");
        assert!(error.to_string().contains("line 2, column "), "{error}");
        assert_hides_the_key(&format!("{error} {error:?}"));
    }
    for text in ["[]", "[71, []]", "null", "71", &secret] {
        let error = Keyset::from_json(text).unwrap_err();
        assert!(matches!(error, Error::JsonShape { line: 1, .. }), "{text}: {error:?}");
    }
    for (text, column) in [("{\n  key: []}", 3), ("{\n\"key\": [],}", 11), ("{}\n{}", 1)] {
        let words = format!("line 2, column {column}");
        assert_refused(Keyset::from_json(text), Error::JsonSyntax { line: 2, column }, &words);
    }
}

#[test]
fn debug_shows_ids_and_no_key() {
    let misplaced = Key { status: 2, ..Key::of_type(72, &stored_secret(), SECRET) };
    let keyset = read(71, &[Key::new(71), misplaced]).unwrap();
    let stored = EncryptedKeyset::new(*SECRET, &keyset);
    let shown = format!("{keyset:?} {:?} {stored:?}", keyset.keyring().unwrap());
    assert!(shown.contains("primary: 71") && shown.contains("id: 72"), "{shown}");
    assert_hides_the_key(&shown);
}

#[test]
#[should_panic = "keyData"]
fn a_key_that_is_shown_is_noticed() {
    assert_hides_the_key(&json_of(71, &[Key::new(71)]));
}
