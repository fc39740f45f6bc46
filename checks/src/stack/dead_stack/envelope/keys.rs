//! Keys from text and from a keyset, and whole columns under them.

use super::cipher_secrets;
use crate::stack::dead_stack::search::{Recording, report, search};
use crate::stack::dead_stack::{NONCE_BYTE, secrets};
use aead::{KeyInit, Payload};
use aead_envelope::keyset::Keyset;
use aead_envelope::stream::{Key, Suite};
use aead_envelope::{key, scrub_after};

/// The binary form of a keyset whose one key has the id 7.
fn binary_keyset<S: Suite>(key: &[u8]) -> Vec<u8> {
    let field = |number: u8, bytes: &[u8]| [&[number << 3 | 2, bytes.len() as u8], bytes].concat();
    let name = if S::NAME.ends_with("SIV") { "AesGcmSivKey" } else { "AesGcmKey" };
    let url = format!("type.googleapis.com/google.crypto.tink.{name}");
    let data = [field(1, url.as_bytes()), field(2, &field(3, key)), vec![0x18, 1]].concat();
    let key = [field(1, &data), vec![0x10, 1, 0x18, 7, 0x20, 1]].concat();
    [vec![0x08, 7], field(2, &key)].concat()
}

fn copy_to(buffer: &mut [u8], bytes: impl IntoIterator<Item = u8>) -> &[u8] {
    let len = buffer.iter_mut().zip(bytes).map(|(place, byte)| *place = byte).count();
    &buffer[..len]
}

/// Records `make` and returns its result, whose addresses are then the same under every key.
fn made<T>(recording: &mut Recording, step: &'static str, make: &dyn Fn() -> Option<T>) -> T {
    let mut result: Option<T> = None;
    recording.record(step, &mut || result = make());
    result.expect("the input is valid")
}

fn record_all<S: Suite>(key: &[u8], recording: &mut Recording) {
    // The inputs lie in this frame, so that their addresses are the same too.
    let [mut hex, mut binary] = [[0; 128]; 2];
    let hex: &[u8] =
        copy_to(&mut hex, key.iter().flat_map(|byte| format!("{byte:02x}").into_bytes()));
    let hex: &str = str::from_utf8(hex).expect("digits");
    let binary: &[u8] = copy_to(&mut binary, binary_keyset::<S>(key));

    made(recording, "key::from_hex in scrub_after", &|| {
        scrub_after(|| {
            key::from_hex::<S::Cipher>(hex).ok().map(|key| Box::new(S::Cipher::new(&key)))
        })
    });
    let keyset = made(recording, "Keyset::from_binary", &|| Keyset::from_binary(binary).ok());
    let json = made(recording, "Keyset::to_json", &|| Some(keyset.to_json()));
    made(recording, "Keyset::from_json", &|| Keyset::from_json(&json).ok());
    made(recording, "Keyset::to_binary", &|| Some(keyset.to_binary()));
    let ring = made(recording, "Keyset::keyring", &|| keyset.keyring().ok());

    // Its nonces are random, so only the comparison of keys can find what is derived from them.
    let values = made(recording, "seal_all", &|| {
        ring.seal_all((0..9).map(|_| Payload { msg: &[1; 50], aad: b"row" })).ok()
    });
    recording.publish(&values.concat());
    let value = made(recording, "seal_with_rng", &|| {
        ring.seal_with_rng(Payload { msg: &[1; 50], aad: b"row" }, &mut super::Constant).ok()
    });
    recording.publish(&value);
    for (step, aad) in [("open_all", b"row"), ("failed open_all", b"col")] {
        recording.record(step, &mut || {
            let results = ring.open_all((0..9).map(|_| Payload { msg: &value, aad }));
            assert_eq!(results[8].is_ok(), step == "open_all");
        });
    }
}

/// Checks a key of the cipher of `S`.
pub(super) fn is_clean<S: Suite>(name: &str) -> bool {
    let secrets =
        |key: &[u8]| [secrets::raw(key), cipher_secrets::<S>(key, &[NONCE_BYTE; 12])].concat();
    report(name, &search(size_of::<Key<S>>(), &secrets, &record_all::<S>))
}
