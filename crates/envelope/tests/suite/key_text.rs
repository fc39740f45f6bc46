//! One key from hex or base64.

use crate::ciphers::Awkward;
use aead_envelope::gcm_siv::{Aes128GcmSiv, Aes256GcmSiv};
use aead_envelope::key::{Error, from_base64, from_hex};

const KEY: [u8; 16] = *b"\xfb\xef\xff\x00\x01\x02\x03\x04\x05\x06\x07\x08\x09\x0a\xbc\xde";
const HEX: &str = "fbefff000102030405060708090abcde";
const BASE64: &str = "++//AAECAwQFBgcICQq83g==";

/// The text as files and variables hold it.
fn as_saved(text: &str) -> [String; 6] {
    let (front, back) = text.split_at(10);
    [
        text.into(),
        format!("{text}\n"),
        format!("\u{feff}{text}\r\n"),
        format!("\n \t{text}  \n\n"),
        format!("{front}\n{back}\n"),
        format!("{front} {back}"),
    ]
}

#[test]
fn hex_of_either_case_is_read() {
    for text in [HEX, &HEX.to_uppercase(), &HEX.replace('f', "F")].into_iter().flat_map(as_saved) {
        assert_eq!(from_hex::<Aes128GcmSiv>(&text).unwrap()[..], KEY, "{text:?}");
    }
    assert_eq!(from_hex::<Awkward>(&HEX.repeat(5)).unwrap()[..], KEY.repeat(5));
}

#[test]
fn base64_of_either_alphabet_is_read_with_or_without_padding() {
    for padded in [BASE64, &BASE64.replace("++//", "--__")] {
        for text in [padded, padded.trim_end_matches('=')].into_iter().flat_map(as_saved) {
            assert_eq!(from_base64::<Aes128GcmSiv>(&text).unwrap()[..], KEY, "{text:?}");
        }
    }
}

#[test]
fn a_key_of_another_length_is_told_both_lengths() {
    let error = from_hex::<Aes256GcmSiv>(&"ab".repeat(24)).unwrap_err();
    assert_eq!(error, Error::WrongLength { found: 24, expected: 32 });
    assert_eq!(error.to_string(), "this key is 24 bytes, and the cipher takes 32");
    assert_eq!(from_base64::<Aes256GcmSiv>(HEX), Err(error));
    let longest = from_base64::<Aes128GcmSiv>(&"A".repeat(512));
    assert_eq!(longest, Err(Error::WrongLength { found: 384, expected: 16 }));
}

#[test]
fn other_text_is_refused_and_not_quoted() {
    type Reader = fn(&str) -> Option<Error>;
    let readers: [(&str, Reader, Error, &str); 2] = [
        (HEX, |text| from_hex::<Aes128GcmSiv>(text).err(), Error::NotHex, "not hex"),
        (BASE64, |text| from_base64::<Aes128GcmSiv>(text).err(), Error::NotBase64, "not base64"),
    ];
    for (key, read, malformed, cause) in readers {
        for (text, expected, words) in [
            (String::new(), Error::Empty, "empty"),
            ("\u{feff} \r\n".into(), Error::Empty, "empty"),
            (format!("{key:513}"), Error::TooLong, "512 bytes"),
            (format!("\"{key}\""), malformed, cause),
            (format!("KEY={key}"), malformed, cause),
            (format!("{key}é"), malformed, cause),
            (format!("{key}\0"), malformed, cause),
            (key[..21].into(), malformed, cause),
        ] {
            let error = read(&text).unwrap();
            assert_eq!(error, expected, "{text:?}");
            let shown = format!("{error} {error:?}");
            assert!(shown.contains(words) && !shown.contains(&key[4..10]), "{shown}");
        }
        assert!((0..key.trim_end_matches('=').len()).all(|len| read(&key[..len]).is_some()));
    }
    assert_eq!(from_hex::<Aes128GcmSiv>(&format!("0x{HEX}")), Err(Error::NotHex));
    assert_eq!(from_hex::<Aes128GcmSiv>(BASE64), Err(Error::NotHex));
    assert_eq!(from_base64::<Aes128GcmSiv>(&BASE64.replace('+', "-")), Err(Error::NotBase64));
}
