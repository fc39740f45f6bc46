//! Values, one by one and as whole columns, and the keysets that hold their keys.

use crate::report::{Report, times};
use aead_envelope::aead::rand_core::SeedableRng;
use aead_envelope::aead::{Aead, Payload};
use aead_envelope::gcm_siv::{Aes256GcmSiv, Nonce};
use aead_envelope::keyset::{KeyType, Keyset};
use aead_envelope::{AnyAes, Cipher, Keyring, seal, seal_with_rng};
use chacha20::ChaCha12Rng;
use std::hint::black_box;

const COLUMN_LEN: usize = 256;

fn payload(msg: &[u8]) -> Payload<'_, 'static> {
    black_box(Payload { msg, aad: b"users.email:42" })
}

fn payloads(column: &[Vec<u8>]) -> impl Iterator<Item = Payload<'_, 'static>> {
    column.iter().map(|msg| payload(msg))
}

fn keep<T>(result: T) {
    black_box(result);
}

pub(crate) fn one_by_one(cipher: &Aes256GcmSiv, report: &mut Report) {
    // This is the generator behind `rand`'s `StdRng` and `ThreadRng`.
    let [mut rng, mut ring_rng] = [1, 2].map(ChaCha12Rng::seed_from_u64);
    let (keys, nonce, message) = (Keyring::new(1, cipher.clone()), Nonce::default(), &[1; 64]);
    let [bare, others @ ..] = times([
        &mut || keep(cipher.encrypt(black_box(&nonce), payload(message)).unwrap()),
        &mut || keep(seal(cipher, payload(message)).unwrap()),
        &mut || keep(keys.seal(payload(message)).unwrap()),
        &mut || keep(seal_with_rng(cipher, payload(message), &mut rng).unwrap()),
        &mut || keep(keys.seal_with_rng(payload(message), &mut ring_rng).unwrap()),
    ]);
    let names = ["seal", "Keyring::seal", "seal_with_rng", "Keyring::seal_with_rng"];
    for (name, time) in names.into_iter().zip(others) {
        let limit = name.ends_with("rng").then_some(1.5);
        report.time(&format!("{name}, 64 B, time over encrypt"), time, bare, limit);
    }
}

pub(crate) fn columns(cipher: &Aes256GcmSiv, report: &mut Report) {
    column("Aes256GcmSiv", cipher, &Keyring::new(1, cipher.clone()), report);
    column("AnyAes", cipher, &Keyring::new(1, AnyAes::from(cipher.clone())), report);
}

/// The bare cipher's loop also keeps each result in a `Vec` of its own, but draws no nonce.
fn column<A: Cipher + 'static>(
    name: &str,
    cipher: &Aes256GcmSiv,
    keys: &Keyring<A>,
    report: &mut Report,
) {
    let (messages, nonce) = (vec![vec![1; 64]; COLUMN_LEN], &Nonce::default());
    let encrypt = || -> Vec<Vec<u8>> {
        payloads(&messages).map(|each| cipher.encrypt(black_box(nonce), each).unwrap()).collect()
    };
    let (bare, values) = (encrypt(), keys.seal_all(payloads(&messages)).unwrap());
    assert!(keys.open_all(payloads(&values)).iter().all(Result::is_ok));
    let decrypt = || -> Vec<Vec<u8>> {
        payloads(&bare).map(|each| cipher.decrypt(black_box(nonce), each).unwrap()).collect()
    };
    let [encrypting, sealing, decrypting, opening] = times([
        &mut || keep(encrypt()),
        &mut || keep(keys.seal_all(payloads(&messages)).unwrap()),
        &mut || keep(decrypt()),
        &mut || keep(keys.open_all(payloads(&values))),
    ])
    .map(|time| time / COLUMN_LEN as f64);
    let what = |call: &str| format!("{call}, 256 × 64 B, {name}, time over a bare loop");
    report.time(&what("seal_all"), sealing, encrypting, Some(1.4));
    report.time(&what("open_all"), opening, decrypting, Some(1.0));
}

pub(crate) fn scaling(cipher: &Aes256GcmSiv, report: &mut Report) {
    let keys = Keyring::new(1, cipher.clone());
    let there_and_back = |count: usize| {
        let values = keys.seal_all((0..count).map(|_| payload(&[1; 64]))).unwrap();
        keep(keys.open_all(payloads(&values)));
    };
    let both = times([&mut || there_and_back(100_000), &mut || there_and_back(1_000_000)]);
    report.proportion("seal_all and open_all of a million, time over 100,000", both, 10.0);
}

pub(crate) fn large_keysets(report: &mut Report) {
    let [small, large] = [1000, 10_000].map(|count: usize| {
        let mut keyset = Keyset::generate(KeyType::Aes256GcmSiv).unwrap();
        (1..count).for_each(|_| keep(keyset.add_key(KeyType::Aes256GcmSiv).unwrap()));
        keyset.to_json()
    });
    let load = |text: &str| keep(Keyset::from_json(text).unwrap().keyring().unwrap());
    let [small, large] = times([&mut || load(&small), &mut || load(&large)]);
    // The larger one does not fit the same caches. Time that grew with the square would give 100.
    report.time("a ring from JSON of 10,000 keys, time over 1,000", large, small, Some(15.0));
}
