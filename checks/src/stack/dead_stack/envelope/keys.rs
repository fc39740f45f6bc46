//! Keys from text and from a keyset, and whole columns under them.

use super::cipher_secrets;
use crate::stack::dead_stack::search::{Recording, known_secrets_in, needles, report, search};
use crate::stack::dead_stack::{NONCE_BYTE, secrets};
use crate::stack::painted::remains_of;
use aead::{KeyInit, Payload};
use aead_envelope::keyset::{Keyset, PrefixType};
use aead_envelope::stream::{Key, Suite};
use aead_envelope::{key, scrub_after};
use testkit::noise;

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
    let [mut plain, mut escaped] = [[0; 256]; 2];
    let (front, back) = json.split_once("\"G").expect("the start of the key's base64");
    let escaped =
        copy_to(&mut escaped, [front, "\"\\u0047", back].into_iter().flat_map(str::bytes));
    let [json, escaped] = [copy_to(&mut plain, json.bytes()), escaped]
        .map(|text| str::from_utf8(text).expect("ASCII"));
    made(recording, "Keyset::from_json", &|| Keyset::from_json(json).ok());
    made(recording, "Keyset::read_json", &|| Keyset::read_json(json.as_bytes()).ok());
    made(recording, "Keyset::from_json with an escape", &|| Keyset::from_json(escaped).ok());
    made(recording, "Keyset::to_binary", &|| Some(keyset.to_binary()));
    let ring = made(recording, "Keyset::keyring", &|| keyset.keyring().ok());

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

/// `seal_all` and `import` draw from the system, whose generator may leave its own changing state on
/// the stack. So only known secrets can be looked for, once the values have told their nonces.
fn random_calls_are_clean<S: Suite>(name: &str) -> bool {
    const NONCE: std::ops::Range<usize> = 5..17;
    let key = noise(0, size_of::<Key<S>>());
    let mut keyset = Keyset::from_binary(&binary_keyset::<S>(&key)).expect("a valid keyset");
    let key_type = keyset.keys().find_map(|key| key.key_type).expect("one of our types");
    let (ring, mut values, mut id) = (keyset.keyring().expect("an enabled key"), Vec::new(), 0);
    let payloads = || (0..9).map(|_| Payload { msg: &[1; 50], aad: b"row" });
    let remains = [
        ("seal_all", remains_of(&mut || values = ring.seal_all(payloads()).expect("random bytes"))),
        (
            "import",
            remains_of(&mut || id = keyset.import(key_type, &key, PrefixType::Raw).expect("room")),
        ),
        (
            "remove",
            remains_of(&mut || keyset.disable(id).and(keyset.remove(id)).expect("that key")),
        ),
    ];
    let derived = values.iter().flat_map(|value| cipher_secrets::<S>(&key, &value[NONCE]));
    let needles = needles(&secrets::raw(&key).into_iter().chain(derived).collect());
    remains.into_iter().all(|(call, left)| {
        let found = [left.stack, left.registers].map(|left| known_secrets_in(&left, &needles));
        found
            .concat()
            .first()
            .inspect(|(_, secret)| println!("{name}, {call}: left the {secret}"))
            .is_none()
    })
}

/// Checks a key of the cipher of `S`.
pub(super) fn is_clean<S: Suite>(name: &str) -> bool {
    let secrets =
        |key: &[u8]| [secrets::raw(key), cipher_secrets::<S>(key, &[NONCE_BYTE; 12])].concat();
    report(name, &search(size_of::<Key<S>>(), &secrets, &record_all::<S>))
        & random_calls_are_clean::<S>(name)
}
