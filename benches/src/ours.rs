//! Our ciphers, and the parts of them that are timed alone.

use bench_kit::timing::{Trial, repeat};
use bench_kit::{ASSOCIATED_DATA, Aligned, Contender, InPlace, NONCE_BYTE, Operation};
use catalog::gcm_siv::{Aes256GcmSiv, Nonce, ToOpen, ToSeal};
use clhash::ClHash64;
use mem_masking::bulk::Engine;
use mode_kit::Backend;
use std::hint::black_box;
use std::{array, iter};

/// The name of `Aes256GcmSiv` through `encrypt_batch` and `decrypt_batch`.
pub const BATCH: &str = "Aes256GcmSiv batch";
/// The name of `Opp4`'s permutation with no masks, loads or stores.
pub const BARE_PERMUTATION: &str = "the bare permutation";

/// Every type, as `KeyInit::new` builds it.
pub fn types() -> Vec<Contender> {
    catalog::each_type!(|A, name| Contender::ours::<A>(name)).into()
}

/// What is not a type behind the `aead` traits.
pub fn others() -> Vec<Contender> {
    let widest = Contender::ours::<catalog::opp_mro::Opp4>("Opp4").backend;
    vec![
        Contender::ours_through(BATCH, Batched),
        Contender::new(BARE_PERMUTATION, widest, move |operation, backend| {
            bare_permutation(operation, backend.or(widest)?)
        }),
        Contender::new("ClHash64", Some(clhash().backend()), hashing),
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
        Self::seal_all::<1>(iter::once((self, buffer)));
    }

    fn open(&self, buffer: &mut [u8]) -> bool {
        Self::open_all::<1>(iter::once((self, buffer)))
    }

    fn seal_all<'a, const COUNT: usize>(
        mut packets: impl Iterator<Item = (&'a Self, &'a mut [u8])>,
    ) {
        let mut packets: [ToSeal<'_, _>; COUNT] = array::from_fn(|_| {
            let (cipher, buffer) = packets.next().expect("a whole batch");
            let (message, tag) = buffer.split_last_chunk_mut::<16>().expect("room for a tag");
            ToSeal::new(&cipher.0, nonce(), black_box(ASSOCIATED_DATA), message.into(), tag.into())
        });
        Aes256GcmSiv::encrypt_batch(&mut packets).expect("lengths within the limits");
    }

    fn open_all<'a, const COUNT: usize>(
        mut packets: impl Iterator<Item = (&'a Self, &'a mut [u8])>,
    ) -> bool {
        let mut packets: [ToOpen<'_, _>; COUNT] = array::from_fn(|_| {
            let (cipher, buffer) = packets.next().expect("a whole batch");
            let (message, tag) = buffer.split_last_chunk_mut::<16>().expect("a whole tag");
            ToOpen::new(
                &cipher.0,
                nonce(),
                black_box(ASSOCIATED_DATA),
                message.into(),
                (&*tag).into(),
            )
        });
        Aes256GcmSiv::decrypt_batch(&mut packets).is_ok()
    }
}

fn message_len(operation: Operation) -> usize {
    match operation {
        Operation::Seal(len) | Operation::Open(len) => len,
        _ => panic!("a part of a cipher cannot {operation}"),
    }
}

/// Four rounds, on as many 128-byte blocks as the message has.
fn bare_permutation(operation: Operation, backend: Backend) -> Option<Trial> {
    let (engine, blocks) = (Engine::new(backend)?, message_len(operation) / 128);
    Some(repeat(move || crate::permutation::run(engine, black_box(4), blocks)))
}

const CLHASH_KEY: &[u8] = &[7; ClHash64::KEY_LEN];

fn clhash() -> ClHash64 {
    ClHash64::new(CLHASH_KEY).expect("a whole key")
}

fn hashing(operation: Operation, backend: Option<Backend>) -> Option<Trial> {
    let key = ClHash64::with_backend(CLHASH_KEY, backend.unwrap_or(clhash().backend())).ok()?;
    let mut input = Aligned::new(message_len(operation));
    Some(repeat(move || _ = black_box(key.hash(black_box(input.bytes())))))
}
