//! The packages that stand in for `aes-gcm-siv` and `aes-gcm`.

use super::search::{Recording, report, search};
use super::{LENGTHS, LONGEST, NONCE_BYTE, secrets};
use aead::consts::{U12, U16};
use aes_08::{Aes128, Aes192, Aes256, Aes256Enc};
use gcm_siv::aes as new_aes;
use mode_kit::scrub_after;
use stand_in_011::{AeadInPlace, AesGcmSiv as OldSiv, KeyInit as OldKeyInit};
use stand_in_012::{AeadInOut, KeyInit};
use std::hint::black_box;

type OldGcm<Aes> = stand_in_gcm_010::AesGcm<Aes, U12>;
type NewGcm<Aes> = stand_in_gcm_011::AesGcm<Aes, U12>;
type Scenario = fn(&[u8], &mut Recording);

/// Each case's name, key length and calls.
const CASES: [(&str, usize, Scenario); 15] = [
    ("StandInSiv011Aes128", 16, old::<OldSiv<Aes128>>),
    ("StandInSiv011Aes256", 32, old::<OldSiv<Aes256>>),
    // The stand-in takes this for a user's own cipher.
    ("StandInSiv011Aes256Enc", 32, old::<OldSiv<Aes256Enc>>),
    ("StandInSiv011FromAes128", 16, old_from_cipher::<OldSiv<_>, Aes128>),
    ("StandInSiv011FromAes256", 32, old_from_cipher::<OldSiv<_>, Aes256>),
    ("StandInSiv012Aes128", 16, new::<stand_in_012::Aes128GcmSiv>),
    ("StandInSiv012Aes256", 32, new::<stand_in_012::Aes256GcmSiv>),
    ("StandInGcm010Aes128", 16, old::<OldGcm<Aes128>>),
    ("StandInGcm010Aes192", 24, old::<OldGcm<Aes192>>),
    ("StandInGcm010Aes256", 32, old::<OldGcm<Aes256>>),
    ("StandInGcm010FromAes256", 32, old_from_cipher::<OldGcm<_>, Aes256>),
    ("StandInGcm011Aes128", 16, new_gcm::<new_aes::Aes128>),
    ("StandInGcm011Aes192", 24, new_gcm::<new_aes::Aes192>),
    ("StandInGcm011Aes256", 32, new_gcm::<new_aes::Aes256>),
    ("StandInGcm011FromAes256", 32, new_from_cipher::<NewGcm<_>, new_aes::Aes256>),
];

const NONCE: [u8; 12] = [NONCE_BYTE; 12];

/// A cipher with the traits of `aead` 0.5.
trait Old: AeadInPlace<NonceSize = U12, TagSize = U16> + OldKeyInit + Clone {}
impl<A: AeadInPlace<NonceSize = U12, TagSize = U16> + OldKeyInit + Clone> Old for A {}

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

fn record_clone<A: Clone>(cipher: &A, recording: &mut Recording) {
    recording.record_result("clone", black_box(A::clone as fn(_) -> _), &|| cipher);
}

/// Makes an `A` from the block cipher that `keyed` gives.
fn record_from<A: From<Aes>, Aes>(keyed: &dyn Fn() -> Aes, recording: &mut Recording) {
    if super::CALLER_IS_OPTIMISED {
        recording.record_result("from", A::from, &|| scrub_after(keyed));
    }
    recording.record("from in scrub_after", &mut || {
        black_box(scrub_after(|| Box::new(A::from(keyed()))));
    });
}

fn record_old_calls(cipher: &impl Old, recording: &mut Recording) {
    record_clone(cipher, recording);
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

fn old<A: Old>(key: &[u8], recording: &mut Recording) {
    recording.record_result("new", A::new, &|| key.into());
    recording.record("new_from_slice in scrub_after", &mut || {
        black_box(scrub_after(|| Box::new(A::new_from_slice(key).expect("a key"))));
    });
    record_old_calls(&A::new(key.into()), recording);
}

fn old_from_cipher<A: Old + From<Aes>, Aes: OldKeyInit>(key: &[u8], recording: &mut Recording) {
    let keyed = || Aes::new(key.into());
    record_from::<A, Aes>(&keyed, recording);
    record_old_calls(&A::from(keyed()), recording);
}

fn new<A: AeadInOut + KeyInit>(key: &[u8], recording: &mut Recording) {
    let key: &aead::Key<A> = key.try_into().expect("the type's key size");
    recording.record_result("new", A::new, &|| key);
    record_new_calls(&A::new(key), recording);
}

fn new_gcm<Aes: Clone>(key: &[u8], recording: &mut Recording)
where
    NewGcm<Aes>: KeyInit,
{
    new::<NewGcm<Aes>>(key, recording);
    record_clone(&NewGcm::<Aes>::new_from_slice(key).expect("the type's key size"), recording);
}

fn new_from_cipher<A: AeadInOut + From<Aes> + Clone, Aes: KeyInit>(
    key: &[u8],
    recording: &mut Recording,
) {
    let keyed = || Aes::new(key.try_into().expect("the type's key size"));
    record_from::<A, Aes>(&keyed, recording);
    let cipher = A::from(keyed());
    record_clone(&cipher, recording);
    record_new_calls(&cipher, recording);
}

fn record_new_calls(cipher: &impl AeadInOut, recording: &mut Recording) {
    let nonce = NONCE[..].try_into().expect("12 bytes");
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
    let is_clean = |(name, key_len, calls): &(&str, usize, Scenario)| {
        let derived = |key: &[u8]| {
            if name.contains("Siv") { secrets::rfc8452(key, &NONCE) } else { secrets::gcm(key) }
        };
        report(name, &search(*key_len, &|key| [secrets::raw(key), derived(key)].concat(), calls))
    };
    CASES.iter().filter(|case| case.0.starts_with(prefix)).map(is_clean).collect()
}
