//! Our ciphers, and the parts of them that are timed alone.

use aead_envelope::stream::{CHUNK_LEN, Gcm256, Writer};
use arrayvec::ArrayVec;
use bench_kit::timing::{Trial, repeat};
use bench_kit::{
    ASSOCIATED_DATA, Aligned, Contender, InPlace, LONGEST_BATCH, NONCE_BYTE, Operation, Sink,
};
use catalog::gcm_siv::{Aes256GcmSiv, Nonce, ToOpen, ToSeal};
use catalog::plain_gcm::{AesGcm, aead::consts::*, aes::Aes192, aes::Aes256};
use clhash::ClHash64;
use mem_masking::bulk::Engine;
use mode_kit::Backend;
use std::hint::black_box;
use std::io::Write;
use std::iter;

/// The name of `Aes256GcmSiv` through `encrypt_batch` and `decrypt_batch`.
pub const BATCH: &str = "Aes256GcmSiv batch";
/// The name of a stream's `Writer` under the suite `Gcm256`.
pub const GCM_WRITER: &str = "Gcm256 Writer";
/// The name of `Opp4`'s permutation with no masks, loads or stores.
pub const BARE_PERMUTATION: &str = "the bare permutation";

/// Every type, as `KeyInit::new` builds it.
pub fn types() -> Vec<Contender> {
    catalog::each_type!(|A, name| Contender::ours::<A>(name)).into()
}

/// What is not a type of the catalog.
pub fn others() -> Vec<Contender> {
    vec![
        Contender::ours_through(BATCH, Batched),
        Contender::ours::<AesGcm<Aes192>>("AesGcm<Aes192>"),
        Contender::ours::<AesGcm<Aes256, U16, U12>>("AesGcm<Aes256, U16, U12>"),
        Contender::new(GCM_WRITER, gcm_writer),
        Contender::new(BARE_PERMUTATION, bare_permutation),
        Contender::new("ClHash64", hashing),
    ]
}

struct Batched(Aes256GcmSiv);

/// Packets copy their nonce from memory, as they would from a header.
fn nonce() -> Nonce {
    Nonce::from(*black_box(&[NONCE_BYTE; 12]))
}

/// Building the packets is timed too.
impl InPlace for Batched {
    fn seal(&self, buffer: &mut [u8]) {
        Self::seal_all(iter::once((self, buffer)));
    }

    fn open(&self, buffer: &mut [u8]) -> bool {
        Self::open_all(iter::once((self, buffer)))
    }

    fn seal_all<'a>(packets: impl Iterator<Item = (&'a Self, &'a mut [u8])>) {
        let mut batch = ArrayVec::<_, LONGEST_BATCH>::new();
        for (cipher, buffer) in packets {
            let (message, tag) = buffer.split_last_chunk_mut::<16>().expect("room for a tag");
            let data = black_box(ASSOCIATED_DATA);
            batch.push(ToSeal::new(&cipher.0, nonce(), data, message.into(), tag.into()));
        }
        Aes256GcmSiv::encrypt_batch(&mut batch).expect("lengths within the limits");
    }

    fn open_all<'a>(packets: impl Iterator<Item = (&'a Self, &'a mut [u8])>) -> bool {
        let mut batch = ArrayVec::<_, LONGEST_BATCH>::new();
        for (cipher, buffer) in packets {
            let (message, tag) = buffer.split_last_chunk_mut::<16>().expect("a whole tag");
            let data = black_box(ASSOCIATED_DATA);
            batch.push(ToOpen::new(&cipher.0, nonce(), data, message.into(), (&*tag).into()));
        }
        Aes256GcmSiv::decrypt_batch(&mut batch).is_ok()
    }
}

/// The time for one chunk, of a stream that is written four chunks at a time.
fn gcm_writer(operation: Operation, _: Option<Backend>) -> Option<Trial> {
    assert_eq!(operation, Operation::Seal(CHUNK_LEN));
    let mut writer = Writer::<Gcm256, _>::new(&[7; 32].into(), b"", Sink).expect("a salt");
    let mut input = Aligned::new(4 * CHUNK_LEN);
    let mut trial = repeat(move || writer.write_all(input.bytes()).expect("room in the stream"));
    Some(Box::new(move |count| trial(count) / 4))
}

fn message_len(operation: Operation) -> usize {
    match operation {
        Operation::Seal(len) | Operation::Open(len) => len,
        _ => panic!("a part of a cipher cannot {operation}"),
    }
}

/// Four rounds, on as many 128-byte blocks as the message has.
fn bare_permutation(operation: Operation, backend: Option<Backend>) -> Option<Trial> {
    let engine = backend.map_or(Some(Engine::best()), Engine::new)?;
    let blocks = message_len(operation) / 128;
    Some(repeat(move || crate::permutation::run(engine, black_box(4), blocks)))
}

fn hashing(operation: Operation, _: Option<Backend>) -> Option<Trial> {
    let key = ClHash64::new(&[7; ClHash64::KEY_LEN]).expect("a whole key");
    let mut input = Aligned::new(message_len(operation));
    Some(repeat(move || _ = black_box(key.hash(black_box(input.bytes())))))
}
