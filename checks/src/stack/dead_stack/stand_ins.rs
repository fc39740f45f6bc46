//! The two packages that stand in for `aes-gcm-siv`.

use super::search::{Recording, report, search};
use super::{LENGTHS, LONGEST, NONCE_BYTE, secrets};
use aes_08::cipher::consts::U16;
use aes_08::cipher::{BlockCipher, BlockEncrypt};
use mode_kit::scrub_after;
use stand_in_011::{AeadInPlace, KeyInit as OldKeyInit};
use stand_in_012::{AeadInOut, KeyInit};
use std::hint::black_box;

type Scenario = fn(&[u8], &mut Recording);

/// Each case's name, key length and calls.
const CASES: [(&str, usize, Scenario); 7] = [
    ("StandIn011Aes128", 16, old::<aes_08::Aes128>),
    ("StandIn011Aes256", 32, old::<aes_08::Aes256>),
    // The stand-in takes this for a user's own cipher.
    ("StandIn011Aes256Enc", 32, old::<aes_08::Aes256Enc>),
    ("StandIn011FromAes128", 16, old_from_cipher::<aes_08::Aes128>),
    ("StandIn011FromAes256", 32, old_from_cipher::<aes_08::Aes256>),
    ("StandIn012Aes128", 16, new::<stand_in_012::Aes128GcmSiv>),
    ("StandIn012Aes256", 32, new::<stand_in_012::Aes256GcmSiv>),
];

const NONCE: [u8; 12] = [NONCE_BYTE; 12];

trait OldAes: BlockCipher<BlockSize = U16> + BlockEncrypt + OldKeyInit + Clone + 'static {}
impl<A: BlockCipher<BlockSize = U16> + BlockEncrypt + OldKeyInit + Clone + 'static> OldAes for A {}

type Old<Aes> = stand_in_011::AesGcmSiv<Aes>;
/// Takes associated data, a buffer and a tag, and says whether the call succeeded.
type Call<'a> = &'a dyn Fn(&[u8], &mut [u8], &mut [u8; 16]) -> bool;

fn record_calls(recording: &mut Recording, seal: Call<'_>, open: Call<'_>) {
    let ([associated_data, mut buffer], mut tag) = ([[1; LONGEST]; 2], [0; 16]);
    for (associated_data_len, len) in LENGTHS {
        let (associated_data, buffer) =
            (&associated_data[..associated_data_len], &mut buffer[..len]);
        recording.detail = format!("|A| = {associated_data_len}, |M| = {len}");
        recording.record("seal", &mut || assert!(seal(associated_data, buffer, &mut tag)));
        recording.publish(&[&buffer[..], &tag].concat());
        recording.record("failed open", &mut || assert!(!open(b"other", buffer, &mut tag)));
        recording.record("open", &mut || assert!(open(associated_data, buffer, &mut tag)));
    }
}

fn record_old_calls<Aes: OldAes>(cipher: &Old<Aes>, recording: &mut Recording) {
    recording.record_result("clone", black_box(Old::<Aes>::clone as fn(_) -> _), &|| cipher);
    record_calls(
        recording,
        &|associated_data, buffer, tag| {
            let sealed = cipher.encrypt_in_place_detached(&NONCE.into(), associated_data, buffer);
            sealed.map(|sealed| *tag = sealed.into()).is_ok()
        },
        &|associated_data, buffer, tag| {
            let tag = &(*tag).into();
            cipher.decrypt_in_place_detached(&NONCE.into(), associated_data, buffer, tag).is_ok()
        },
    );
}

fn old<Aes: OldAes>(key: &[u8], recording: &mut Recording) {
    recording.record_result("new", Old::<Aes>::new, &|| key.into());
    recording.record("new_from_slice in scrub_after", &mut || {
        black_box(scrub_after(|| Box::new(Old::<Aes>::new_from_slice(key).expect("a key"))));
    });
    record_old_calls(&Old::<Aes>::new(key.into()), recording);
}

fn old_from_cipher<Aes: OldAes>(key: &[u8], recording: &mut Recording) {
    if super::CALLER_IS_OPTIMISED {
        recording.record_result("from", Old::<Aes>::from, &|| scrub_after(|| Aes::new(key.into())));
    }
    recording.record("from in scrub_after", &mut || {
        black_box(scrub_after(|| Box::new(Old::from(Aes::new(key.into())))));
    });
    record_old_calls(&Old::from(Aes::new(key.into())), recording);
}

fn new<A: AeadInOut + KeyInit>(key: &[u8], recording: &mut Recording) {
    let key: &aead::Key<A> = key.try_into().expect("the type's key size");
    recording.record_result("new", A::new, &|| key);
    let (cipher, nonce) = (A::new(key), NONCE[..].try_into().expect("12 bytes"));
    record_calls(
        recording,
        &|associated_data, buffer, tag| {
            let sealed = cipher.encrypt_inout_detached(nonce, associated_data, buffer.into());
            sealed.map(|sealed| tag.copy_from_slice(&sealed)).is_ok()
        },
        &|associated_data, buffer, tag| {
            let tag = tag[..].try_into().expect("16 bytes");
            cipher.decrypt_inout_detached(nonce, associated_data, buffer.into(), tag).is_ok()
        },
    );
}

/// Whether each case whose name starts with `prefix` is clean.
pub(super) fn run(prefix: &str) -> Vec<bool> {
    let secrets = |key: &[u8]| [secrets::raw(key), secrets::rfc8452(key, &NONCE)].concat();
    let cases = CASES.iter().filter(|case| case.0.starts_with(prefix));
    cases.map(|(name, key_len, calls)| report(name, &search(*key_len, &secrets, calls))).collect()
}
