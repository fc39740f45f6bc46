//! What the heap sees: how much is allocated, and whether secrets are left in what is freed.

mod watcher;

use aead_envelope::aead::rand_core::SeedableRng;
use aead_envelope::aead::{KeyInit, array::Array};
use aead_envelope::gcm_siv::Aes256GcmSiv;
use aead_envelope::stream::{self, CHUNK_LEN, GcmSiv256, Key, Opener, Reader, Sealer, Writer};
use std::io::{self, Read, Write};
use std::task::{Context, Waker};
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use watcher::{SECRET, watch};

const KEY: &Key<GcmSiv256> = &Array([SECRET; 32]);

fn at_once<T>(future: impl Future<Output = io::Result<T>>) -> T {
    match std::pin::pin!(future).poll(&mut Context::from_waker(Waker::noop())) {
        std::task::Poll::Ready(result) => result.unwrap(),
        std::task::Poll::Pending => panic!("slices are always ready"),
    }
}

#[test]
fn the_watcher_sees_a_planted_secret() {
    let seen = watch(|| drop(std::hint::black_box(vec![SECRET; 16])));
    assert!(seen.allocated == 16 && seen.freed_a_secret);
}

#[test]
fn a_stream_takes_constant_memory_and_frees_no_secret() {
    let plain = vec![SECRET; (2 << 20) + 100];
    let (mut sealed, mut output) = (Vec::with_capacity(3 << 20), plain.clone());
    for size in [1000, plain.len()] {
        sealed.clear();
        let uses = [
            watch(|| {
                let mut writer = Writer::<GcmSiv256, _>::new(KEY, b"", &mut sealed).unwrap();
                plain.chunks(size).for_each(|piece| writer.write_all(piece).unwrap());
                writer.finish().unwrap();
            }),
            watch(|| {
                let mut reader = Reader::<GcmSiv256, _>::new(KEY, b"", &sealed[..]).unwrap();
                output.chunks_mut(size).for_each(|piece| reader.read_exact(piece).unwrap());
            }),
            // This writer is dropped with plaintext in its buffer.
            watch(|| {
                let sink = tokio::io::sink();
                let mut writer =
                    stream::tokio::Writer::<GcmSiv256, _>::new(KEY, b"", sink).unwrap();
                plain.chunks(size).for_each(|piece| at_once(writer.write_all(piece)));
            }),
            watch(|| {
                let mut reader = stream::tokio::Reader::<GcmSiv256, _>::new(KEY, b"", &sealed[..]);
                output.chunks_mut(size).for_each(|piece| _ = at_once(reader.read_exact(piece)));
            }),
        ];
        for seen in uses {
            assert!(seen.allocated <= 132 << 10, "{uses:?}");
            assert!(!seen.freed_a_secret || !cfg!(feature = "zeroize"), "{uses:?}");
        }
    }
}

#[cfg(feature = "zeroize")]
#[test]
fn a_keyring_frees_no_key() {
    let seen = watch(|| {
        let mut keys = aead_envelope::Keyring::new(0, Aes256GcmSiv::new(KEY));
        (1..40).for_each(|id| keys.add(id, Aes256GcmSiv::new(KEY)).unwrap());
        (1..20).for_each(|id| keys.remove(id).unwrap());
    });
    assert!(!seen.freed_a_secret);
}

#[test]
fn the_core_and_the_slice_forms_allocate_nothing() {
    let rng = &mut chacha20::ChaCha8Rng::seed_from_u64(1);
    let (mut plain, mut sealed) = (vec![1; 5 * CHUNK_LEN], vec![0; 6 * CHUNK_LEN]);
    let seen = watch(|| {
        let mut sealer = Sealer::<GcmSiv256>::with_rng(KEY, b"", rng).unwrap();
        let len = sealer.seal_last(&plain, &mut sealed).unwrap();
        let opener = Opener::<GcmSiv256>::new(KEY, b"", sealer.header()).unwrap();
        assert!(opener.open_chunks(0, &sealed[..len], &mut plain).unwrap().ends_stream);

        let cipher = Aes256GcmSiv::new(KEY);
        let value = aead_envelope::seal_into(&cipher, &plain[..], rng, &mut sealed).unwrap();
        aead_envelope::open_into(&cipher, &*value, &mut plain).unwrap();
    });
    assert_eq!(seen.allocated, 0);
}
