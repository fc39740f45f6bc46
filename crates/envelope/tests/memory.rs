//! What the heap sees: how much is allocated, and whether secrets are left in what is freed.

mod watcher;

use aead_envelope::aead::rand_core::SeedableRng;
use aead_envelope::aead::{KeyInit, array::Array};
use aead_envelope::gcm_siv::Aes256GcmSiv;
use aead_envelope::stream::{self, CHUNK_LEN, GcmSiv256, Key, Opener, Reader, Sealer, Writer};
use std::io::{self, Read, Write};
use std::task::{Context, Waker};
use tokio::io::AsyncReadExt;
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
            watch(|| {
                let header = sealed.first_chunk().unwrap();
                let opener = Opener::<GcmSiv256>::new(KEY, b"", header).unwrap();
                let body = &sealed[stream::HEADER_LEN..];
                let mut reader =
                    stream::RangeReader::new(&opener, 5..stream::MAX_LEN, body).unwrap();
                output[5..].chunks_mut(size).for_each(|piece| reader.read_exact(piece).unwrap());
            }),
            // This one is dropped with plaintext in its buffer too.
            watch(|| {
                let mut reader =
                    stream::SealingReader::<GcmSiv256, _>::new(KEY, b"", &plain[..]).unwrap();
                output.chunks_mut(size).for_each(|piece| reader.read_exact(piece).unwrap());
            }),
        ];
        for seen in uses {
            // The buffers' smaller sizes count too.
            assert!(seen.allocated <= 150 << 10, "{uses:?}");
            assert!(!seen.freed_a_secret || !cfg!(feature = "zeroize"), "{uses:?}");
        }
    }
}

#[test]
fn a_short_stream_or_range_allocates_little() {
    let seal = |len: usize, sink: &mut Vec<u8>| {
        let mut writer = Writer::<GcmSiv256, _>::new(KEY, b"", sink).unwrap();
        io::copy(&mut io::repeat(SECRET).take(len as u64), &mut writer).unwrap();
        writer.finish().unwrap();
    };
    let (mut short, mut long, mut output) = (Vec::with_capacity(200), Vec::new(), vec![0; 1 << 20]);
    seal(9 * CHUNK_LEN, &mut long);
    let mut read_all = |reader: &mut dyn Read| {
        std::iter::repeat_with(|| reader.read(&mut output).unwrap())
            .take_while(|&len| len > 0)
            .sum::<usize>()
    };
    for seen in [
        watch(|| seal(100, &mut short)),
        watch(|| {
            let mut reader = Reader::<GcmSiv256, _>::new(KEY, b"", &short[..]).unwrap();
            assert_eq!(100, read_all(&mut reader));
        }),
        watch(|| {
            let reader = stream::SealingReader::<GcmSiv256, _>::new(KEY, b"", &[SECRET; 100][..]);
            assert_eq!(short.len(), read_all(&mut reader.unwrap()));
        }),
    ] {
        assert!(seen.allocated <= 4 << 10, "{seen:?}");
    }

    let opener = Opener::<GcmSiv256>::new(KEY, b"", long.first_chunk().unwrap()).unwrap();
    let seen = watch(|| {
        let reader = stream::RangeReader::new(&opener, 5..105, &long[stream::HEADER_LEN..]);
        assert_eq!(100, read_all(&mut reader.unwrap()));
    });
    assert!(seen.allocated <= 2 * CHUNK_LEN + 2048 && !seen.freed_a_secret, "{seen:?}");
}

#[test]
fn a_large_sealing_read_needs_no_buffer_for_ciphertext() {
    let mut output = vec![0; 5 * CHUNK_LEN];
    let seen = watch(|| {
        let source = io::repeat(SECRET);
        let mut reader = stream::SealingReader::<GcmSiv256, _>::new(KEY, b"", source).unwrap();
        assert_eq!(reader.read(&mut output).unwrap(), stream::HEADER_LEN);
        assert!(reader.read(&mut output).unwrap() > 4 * CHUNK_LEN);
    });
    assert!(seen.allocated < 5 * CHUNK_LEN, "{seen:?}");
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
        let chunk = &mut sealed[..stream::sealed_chunk_len::<GcmSiv256>()];
        assert_eq!(opener.open_chunk_in_place(0, chunk).unwrap().len, CHUNK_LEN);

        let cipher = Aes256GcmSiv::new(KEY);
        let value = aead_envelope::seal_into(&cipher, &plain[..], rng, &mut sealed).unwrap();
        aead_envelope::open_into(&cipher, &*value, &mut plain).unwrap();
    });
    assert_eq!(seen.allocated, 0);
}
