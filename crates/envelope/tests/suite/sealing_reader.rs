//! `SealingReader`, for std and for tokio.

use crate::adapters::{Flavour, for_std_and_tokio, patiently, read_all};
use crate::ciphers::Awkward;
use crate::common::*;
use crate::device::{Device, Mood};
use aead_envelope::stream::{Error, HEADER_LEN, Key, MAX_LEN, Reader, SealingReader, sealed_len};
use std::io::{ErrorKind, Read};

for_std_and_tokio!(
    it_gives_the_bytes_of_the_core,
    short_reads_and_passing_errors_lose_nothing,
    an_error_at_any_boundary_never_leads_to_a_valid_end,
    a_passing_error_at_any_boundary_can_be_outlasted,
    an_empty_read_neither_ends_the_stream_nor_asks_the_source,
    the_source_is_not_asked_again_after_its_end,
    a_whole_chunk_does_not_wait_for_the_next,
    a_source_that_grows_gives_the_declared_length,
    a_source_that_shrinks_never_leads_to_a_valid_end,
);

const BOUNDARIES: [usize; 9] =
    [0, 1, 1024, CHUNK - 1, CHUNK, CHUNK + 1, 4 * CHUNK, 5 * CHUNK - 1, 5 * CHUNK];
/// Sizes of reads on both sides of one and of four sealed chunks.
const SIZES: [usize; 6] =
    [55, SEALED_CHUNK - 1, SEALED_CHUNK, 4 * CHUNK, 4 * SEALED_CHUNK, 9 * SEALED_CHUNK];

fn it_gives_the_bytes_of_the_core(flavour: Flavour) {
    for plain in LENGTHS.into_iter().chain([1023, 1024, 1025]).map(plaintext) {
        for size in SIZES {
            let (got, result) = read_all(&mut flavour.sealing_reader(&Device::with(&plain)), size);
            assert!(result.is_ok() && got == sealed(&plain), "{} by {size}", plain.len());
        }
    }
}

fn short_reads_and_passing_errors_lose_nothing(flavour: Flavour) {
    for seed in 0..60 {
        let (dice, plain) = (&mut Dice::new(seed), plaintext(LENGTHS[seed as usize % 10]));
        let source = Device::with(&plain);
        source.set(if seed == 5 { Mood::OneByte } else { Mood::hesitant(seed) });
        let (mut reader, mut got) = (flavour.sealing_reader(&source), Vec::new());
        loop {
            let mut piece = vec![0; dice.size()];
            match patiently(|| reader.read(&mut piece)).unwrap() {
                0 => break,
                len => got.extend_from_slice(&piece[..len]),
            }
        }
        assert!(got == sealed(&plain), "seed {seed}");
    }
}

fn an_error_at_any_boundary_never_leads_to_a_valid_end(flavour: Flavour) {
    let plain = plaintext(5 * CHUNK);
    for (at, size) in BOUNDARIES.into_iter().flat_map(|at| SIZES.map(|size| (at, size))) {
        for kind in [ErrorKind::TimedOut, ErrorKind::UnexpectedEof] {
            let source = Device::with(&plain);
            source.set(Mood::FailsAt(at, kind));
            let mut reader = flavour.sealing_reader(&source);
            let (got, result) = read_all(&mut reader, size);
            assert_eq!(result.unwrap_err().kind(), kind);
            assert!(got == sealed(&plain)[..chunk_start(at / CHUNK)]);

            // A broken connection gives nothing from then on.
            for mood in [Mood::Stuck, Mood::Calm] {
                source.set(mood);
                let error = reader.read(&mut vec![0; size]).unwrap_err();
                assert_eq!(error.kind(), ErrorKind::Other);
                assert!(error.to_string().ends_with(&kind.to_string()));
            }
        }
    }
}

fn a_passing_error_at_any_boundary_can_be_outlasted(flavour: Flavour) {
    let plain = plaintext(5 * CHUNK);
    for (at, size) in BOUNDARIES.into_iter().flat_map(|at| SIZES.map(|size| (at, size))) {
        for kind in [ErrorKind::Interrupted, ErrorKind::WouldBlock] {
            let source = Device::with(&plain);
            source.set(Mood::FailsAt(at, kind));
            let mut reader = flavour.sealing_reader(&source);
            let (before, result) = read_all(&mut reader, size);
            assert_eq!(result.unwrap_err().kind(), kind);
            source.set(Mood::Calm);
            let (after, result) = read_all(&mut reader, SEALED_CHUNK);
            assert!(result.is_ok() && [before, after].concat() == sealed(&plain));
        }
    }
}

fn an_empty_read_neither_ends_the_stream_nor_asks_the_source(flavour: Flavour) {
    let source = Device::with(b"message");
    let mut reader = flavour.sealing_reader(&source);
    reader.read_exact(&mut [0; HEADER_LEN]).unwrap();
    assert_eq!((reader.read(&mut []).unwrap(), source.state().calls), (0, 0));
    assert_eq!(read_all(&mut reader, 5).0, sealed(b"message")[HEADER_LEN..]);
}

fn the_source_is_not_asked_again_after_its_end(flavour: Flavour) {
    let source = Device::with(b"message");
    let mut reader = flavour.sealing_reader(&source);
    let mut start = [0; HEADER_LEN + 1];
    reader.read_exact(&mut start).unwrap();
    source.replace(b"message, and more");
    assert_eq!([&start[..], &read_all(&mut reader, 5).0].concat(), sealed(b"message"));
    assert_eq!(reader.read(&mut [0]).unwrap(), 0);
}

fn a_whole_chunk_does_not_wait_for_the_next(flavour: Flavour) {
    let source = Device::with(&plaintext(3 * CHUNK));
    source.set(Mood::FailsAt(CHUNK, ErrorKind::WouldBlock));
    assert_eq!(read_all(&mut flavour.sealing_reader(&source), 9 * CHUNK).0.len(), chunk_start(1));
}

fn a_source_that_grows_gives_the_declared_length(flavour: Flavour) {
    for (len, size) in LENGTHS.into_iter().flat_map(|len| SIZES.map(|size| (len, size))) {
        let (plain, source) = (plaintext(len + 14), Device::with(&plaintext(len)));
        let reader = flavour.sealing_reader_with_len(&source, len as u64).unwrap();
        source.replace(&plain);
        // An HTTP client sends no more than it has declared.
        let (body, end) = read_all(&mut reader.take(sealed_len::<S>(len as u64).unwrap()), size);
        let (opened, verdict) = read_all(&mut *flavour.reader(&Device::with(&body)), size);
        assert!(end.is_ok() && verdict.is_ok() && opened == plain[..len]);
        assert_eq!(source.state().file.position(), len as u64);
    }
}

fn a_source_that_shrinks_never_leads_to_a_valid_end(flavour: Flavour) {
    for len in LENGTHS {
        let source = Device::with(&plaintext(len));
        let mut reader = flavour.sealing_reader_with_len(&source, len as u64 + 3).unwrap();
        let (body, end) = read_all(&mut reader, SEALED_CHUNK);
        assert!(end.unwrap_err().to_string().contains("ended 3 bytes before"));
        assert_eq!(body.len(), chunk_start(len / CHUNK));
        source.replace(&plaintext(len + 3));
        assert_eq!(reader.read(&mut [0]).unwrap_err().kind(), ErrorKind::Other);
    }
    let start = |len| flavour.sealing_reader_with_len(&Device::default(), len).err().map(cause);
    assert_eq!([MAX_LEN, MAX_LEN + 1].map(start), [None, Some(Error::TooLong)]);
}

#[test]
fn a_chunk_that_the_cipher_refuses_stays_an_error() {
    let key = Key::<Awkward>::default();
    for (len, size) in [(6, 100), (CHUNK, 100), (CHUNK, 2 * CHUNK)] {
        let plain = [b"refuse", &vec![1; len - 6][..]].concat();
        let mut reader = SealingReader::<Awkward, _>::new(&key, CONTEXT, &plain[..]).unwrap();
        reader.read_exact(&mut [0; HEADER_LEN]).unwrap();
        for _ in 0..2 {
            assert_eq!(cause(reader.read(&mut vec![0; size]).unwrap_err()), Error::Refused);
        }
    }
}

#[test]
fn each_stream_has_a_salt_of_its_own() {
    let [first, second] = [(); 2].map(|()| {
        read_all(&mut SealingReader::<S, _>::new(&key(), CONTEXT, &b"same"[..]).unwrap(), 99).0
    });
    assert_ne!(first, second);
    let reader = Reader::<S, _>::new(&key(), CONTEXT, &first[..]).unwrap();
    assert_eq!(std::io::read_to_string(reader).unwrap(), "same");
    let failed = SealingReader::<S, _>::with_rng(&key(), CONTEXT, &b""[..], &mut Replay(&[]));
    assert_eq!(cause(failed.unwrap_err()), Error::Random);
}
