//! Reading from the start to the end: damage, wrong keys, and sources that misbehave.

use crate::adapters::{Flavour, Reader, for_std_and_tokio, patiently, read_all};
use crate::common::*;
use crate::device::{Device, Mood, TROUBLES};
use aead_envelope::stream::{Error, HEADER_LEN, Key, Sealer};
use std::io::{BufRead, ErrorKind, Read};

for_std_and_tokio!(
    every_length_comes_back_in_reads_of_any_size,
    lines_cross_chunks,
    a_stream_cut_anywhere_fails,
    an_extended_stream_fails,
    moved_and_foreign_chunks_fail,
    a_changed_chunk_is_named_and_not_delivered,
    data_that_comes_after_an_end_does_not_clear_the_error,
    a_wrong_key_is_told_from_damage,
    the_commitment_picks_the_key,
    a_source_may_give_one_byte_at_a_time,
    a_source_error_keeps_its_kind_and_loses_nothing,
    a_moody_source_loses_nothing,
);

/// The sizes take the buffered way, the direct way, and both in turn.
const READ_SIZES: [usize; 3] = [1000, 4 * CHUNK, 2 * CHUNK + 1];

fn assert_keeps_failing(reader: &mut dyn Reader, expected: Error) {
    for size in [1, 0, 2 * CHUNK] {
        let error = reader.read(&mut vec![0; size]).unwrap_err();
        assert_eq!((error.kind(), cause(error)), (ErrorKind::InvalidData, expected));
    }
    assert_eq!(cause(reader.fill_buf().unwrap_err()), expected);
}

/// All chunks before the one that `expected` names are delivered, and then only errors.
fn assert_fails(flavour: Flavour, damaged: &[u8], plain: &[u8], expected: Error) {
    let (Error::Damaged { chunk } | Error::Truncated { chunk }) = expected else { panic!() };
    for size in READ_SIZES {
        let mut reader = flavour.reader(&Device::with(damaged));
        let (delivered, end) = read_all(&mut *reader, size);
        assert_eq!(cause(end.unwrap_err()), expected, "{} bytes", damaged.len());
        assert!(delivered == plain[..chunk as usize * CHUNK]);
        assert_keeps_failing(&mut *reader, expected);
    }
}

/// The std reader fails when it is made, and tokio's on every read.
fn assert_refused(
    flavour: Flavour,
    keys: &[Key<S>],
    context: &[u8],
    bytes: &[u8],
    expected: Error,
) {
    match flavour.reader_with(keys, context, &Device::with(bytes)) {
        Err(error) => assert_eq!((error.kind(), cause(error)), (ErrorKind::InvalidData, expected)),
        Ok(mut reader) => {
            assert!(flavour == Flavour::Tokio && reader.rewind().is_err());
            assert_keeps_failing(&mut *reader, expected);
        }
    }
}

fn every_length_comes_back_in_reads_of_any_size(flavour: Flavour) {
    for plain in LENGTHS.map(plaintext) {
        for size in [7, CHUNK - 1, CHUNK, 9 * CHUNK].into_iter().chain(READ_SIZES) {
            let mut reader = flavour.reader(&Device::with(&sealed(&plain)));
            assert_eq!(reader.read(&mut []).unwrap(), 0);
            let (delivered, end) = read_all(&mut *reader, size);
            assert!(end.is_ok() && delivered == plain);
            assert_eq!(reader.read(&mut [0; CHUNK]).unwrap(), 0);
            assert!(reader.fill_buf().unwrap().is_empty());
        }
    }
}

fn lines_cross_chunks(flavour: Flavour) {
    let text: String = (0..9000).map(|number| format!("{number}\n")).collect();
    let reader = flavour.reader(&Device::with(&sealed(text.as_bytes())));
    assert!(reader.lines().map(Result::unwrap).eq(text.lines()));

    let mut reader = flavour.reader(&Device::with(&sealed(text.as_bytes())));
    assert_eq!(reader.fill_buf().unwrap().len(), CHUNK);
    reader.consume(usize::MAX);
    assert!(read_all(&mut *reader, 100).0 == text.as_bytes()[CHUNK..]);
}

fn a_stream_cut_anywhere_fails(flavour: Flavour) {
    for plain in [0, 40, CHUNK, 5 * CHUNK + 40].map(plaintext) {
        let whole = sealed(&plain);
        for len in 0..HEADER_LEN {
            assert_refused(flavour, &[key()], CONTEXT, &whole[..len], Error::TruncatedHeader);
        }
        // Every cut near a chunk's edge, and a spread of the others.
        for len in HEADER_LEN..whole.len() {
            let (chunk, rest) =
                ((len - HEADER_LEN) / SEALED_CHUNK, (len - HEADER_LEN) % SEALED_CHUNK);
            if !(57..SEALED_CHUNK - 18).contains(&rest) || rest % 2039 == 0 {
                let chunk = chunk as u64;
                let expected =
                    if rest < 16 { Error::Truncated { chunk } } else { Error::Damaged { chunk } };
                assert_fails(flavour, &whole[..len], &plain, expected);
            }
        }
    }
}

fn an_extended_stream_fails(flavour: Flavour) {
    for plain in LENGTHS.map(plaintext) {
        let whole = sealed(&plain);
        let last = plain.len() / CHUNK;
        for extra in [&[0][..], &[0; SEALED_CHUNK], &whole, &whole[chunk_start(last)..]] {
            let expected = Error::Damaged { chunk: last as u64 };
            assert_fails(flavour, &[&whole, extra].concat(), &plain, expected);
        }
    }
}

fn moved_and_foreign_chunks_fail(flavour: Flavour) {
    let plain = plaintext(3 * CHUNK + 5);
    let whole = sealed(&plain);
    let foreign = seal_with(Sealer::<S>::new(&key(), CONTEXT).unwrap(), &plain);
    let mut chunks: Vec<_> = whole[HEADER_LEN..].chunks(SEALED_CHUNK).collect();
    chunks.push(&foreign[chunk_start(1)..chunk_start(2)]);
    let orders: [(&[usize], u64); 6] = [
        (&[1, 0, 2, 3], 0),
        (&[0, 2, 1, 3], 1),
        (&[0, 1, 3], 2),
        (&[3], 0),
        (&[0, 1, 1, 2, 3], 2),
        (&[0, 4, 2, 3], 1),
    ];
    for (order, chunk) in orders {
        let mut damaged = whole[..HEADER_LEN].to_vec();
        damaged.extend(order.iter().flat_map(|&index| chunks[index]));
        assert_fails(flavour, &damaged, &plain, Error::Damaged { chunk });
    }
}

fn a_changed_chunk_is_named_and_not_delivered(flavour: Flavour) {
    let plain = plaintext(6 * CHUNK + 100);
    for chunk in 0..=6 {
        let end = chunk_start(chunk + 1).min(sealed(&plain).len());
        for at in [chunk_start(chunk), end - 17, end - 1] {
            let mut damaged = sealed(&plain);
            damaged[at] ^= 1;
            assert_fails(flavour, &damaged, &plain, Error::Damaged { chunk: chunk as u64 });

            // Nor does the rest of the caller's buffer get anything.
            let (mut reader, mut buffer) =
                (flavour.reader(&Device::with(&damaged)), vec![0; 8 * CHUNK]);
            assert!(reader.read_exact(&mut buffer).is_err());
            assert!(buffer[chunk * CHUNK..].iter().all(|&byte| byte == 0));
        }
    }
}

fn data_that_comes_after_an_end_does_not_clear_the_error(flavour: Flavour) {
    let whole = sealed(&plaintext(2 * CHUNK));
    let device = Device::with(&whole[..chunk_start(1)]);
    let mut reader = flavour.reader(&device);
    assert!(read_all(&mut *reader, 100).1.is_err());
    device.replace(&whole);
    assert_keeps_failing(&mut *reader, Error::Truncated { chunk: 1 });
}

fn a_wrong_key_is_told_from_damage(flavour: Flavour) {
    let whole = sealed(b"message");
    assert_refused(flavour, &[[8; 32].into()], CONTEXT, &whole, Error::WrongKey);
    assert_refused(flavour, &[], CONTEXT, &whole, Error::WrongKey);
    for context in [&b""[..], b"contex", b"context\0"] {
        assert_refused(flavour, &[key()], context, &whole, Error::WrongKey);
    }
    for at in 0..whole.len() {
        let mut damaged = whole.clone();
        damaged[at] ^= 0x80;
        if at < HEADER_LEN {
            assert_refused(flavour, &[key()], CONTEXT, &damaged, Error::WrongKey);
        } else {
            assert_fails(flavour, &damaged, b"", Error::Damaged { chunk: 0 });
        }
    }
}

fn the_commitment_picks_the_key(flavour: Flavour) {
    for index in 0..3 {
        let mut keys = [[1; 32].into(); 3];
        keys[index] = key();
        let device = Device::with(&sealed(b"message"));
        let mut reader = flavour.reader_with(&keys, CONTEXT, &device).unwrap();
        assert_eq!(read_all(&mut *reader, 100).0, b"message");
        assert_eq!(reader.key_index(), Some(index));
    }
}

fn a_source_may_give_one_byte_at_a_time(flavour: Flavour) {
    let plain = plaintext(2 * CHUNK + 3);
    for size in READ_SIZES {
        let device = Device::with(&sealed(&plain));
        device.set(Mood::OneByte);
        let (delivered, end) = read_all(&mut *flavour.reader(&device), size);
        assert!(end.is_ok() && delivered == plain);
    }
}

fn a_source_error_keeps_its_kind_and_loses_nothing(flavour: Flavour) {
    let plain = plaintext(5 * CHUNK + 3);
    let whole = sealed(&plain);
    for kind in TROUBLES {
        for at in [HEADER_LEN, 99, chunk_start(1), chunk_start(3) - 1, whole.len() - 1, whole.len()]
        {
            for size in READ_SIZES {
                let device = Device::with(&whole);
                let mut reader = flavour.reader(&device);
                device.set(Mood::FailsAt(at, kind));
                let (before, end) = read_all(&mut *reader, size);
                assert_eq!(end.unwrap_err().kind(), kind);
                // A chunk that has arrived is not held back for the next.
                assert_eq!(before.len(), (at - HEADER_LEN) / SEALED_CHUNK * CHUNK);
                device.set(Mood::Calm);
                let (after, end) = read_all(&mut *reader, size);
                assert!(end.is_ok() && [before, after].concat() == plain);
            }
        }
    }
}

fn a_moody_source_loses_nothing(flavour: Flavour) {
    for seed in 0..60 {
        let (mut dice, plain) = (Dice::new(seed), plaintext(LENGTHS[seed as usize % 10]));
        let device = Device::with(&sealed(&plain));
        let mut reader = flavour.reader(&device);
        device.set(Mood::moody(!seed));
        let mut delivered = Vec::new();
        loop {
            // Each attempt has a new buffer, as after a cancelled future.
            let piece = patiently(|| {
                let mut buffer = vec![0; dice.size()];
                reader.read(&mut buffer).map(|len| buffer[..len].to_vec())
            });
            match &piece.unwrap()[..] {
                [] => break,
                piece => delivered.extend_from_slice(piece),
            }
        }
        assert!(delivered == plain, "seed {seed}");
    }
}

#[test]
fn a_header_that_was_gathered_first_outlasts_a_timeout() {
    let mut device = Device::with(&sealed(b"message"));
    device.set(Mood::FailsAt(9, ErrorKind::TimedOut));
    let mut header = Vec::new();
    Read::take(&mut device, HEADER_LEN as u64).read_to_end(&mut header).unwrap_err();
    device.set(Mood::Calm);
    Read::take(&mut device, (HEADER_LEN - header.len()) as u64).read_to_end(&mut header).unwrap();
    let reader = aead_envelope::stream::Reader::<S, _>::new(&key(), CONTEXT, header.chain(device));
    assert_eq!(std::io::read_to_string(reader.unwrap()).unwrap(), "message");
}
