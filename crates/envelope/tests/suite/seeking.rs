//! Seeking, against a cursor over the plaintext.

use crate::adapters::{Flavour, Reader, for_std_and_tokio, patiently, read_all};
use crate::common::*;
use crate::device::{Device, Mood, TROUBLES};
use aead_envelope::stream::{Error, HEADER_LEN};
use std::io::SeekFrom::{Current, End, Start};
use std::io::{Cursor, ErrorKind, Read, Seek};

for_std_and_tokio!(
    random_seeks_agree_with_a_cursor,
    extreme_offsets_agree_with_a_cursor,
    an_unauthenticated_length_is_never_trusted,
    a_source_that_lies_about_its_end_gains_nothing,
    seeking_works_after_damage_and_serves_nothing_stale,
    a_mended_source_is_read_again,
    a_source_that_shrinks_after_a_seek_fails,
    a_failed_seek_in_a_pipe_loses_nothing,
    a_seek_fails_at_once_if_it_needs_a_source_that_cannot_move,
    a_seek_beyond_the_longest_stream_is_refused,
    a_range_reads_only_its_chunks,
);

fn assert_reads(reader: &mut dyn Reader, expected: &[u8]) {
    let mut buffer = vec![0; expected.len()];
    reader.read_exact(&mut buffer).unwrap();
    assert!(buffer == expected);
}

/// The stream starts in the middle of its file for odd seeds, and the later seeds get a moody source.
fn random_seeks_agree_with_a_cursor(flavour: Flavour) {
    for seed in 0..60 {
        let (mut dice, plain) = (Dice::new(seed), plaintext(LENGTHS[seed as usize / 2 % 10]));
        let before = vec![0xaa; seed as usize % 2 * dice.size()];
        let device = Device::with(&[&before[..], &sealed(&plain)].concat());
        device.state().file.set_position(before.len() as u64);
        let (mut reader, mut model) = (flavour.reader(&device), Cursor::new(&plain));
        if seed >= 20 {
            device.set(Mood::moody(!seed));
        }
        for _ in 0..100 {
            let near_edge =
                (dice.below(plain.len() / CHUNK + 2) * CHUNK + dice.below(3)) as i64 - 1;
            let place = [near_edge, dice.below(plain.len() + 2) as i64][dice.below(2)];
            let to = match dice.below(6) {
                0 => Start(place.unsigned_abs()),
                1 => End(place - plain.len() as i64),
                2 => Current(place - model.position() as i64),
                _ => {
                    let mut buffer = vec![0; dice.size()];
                    let len = patiently(|| reader.read(&mut buffer)).unwrap();
                    assert_eq!(len == 0, model.position() >= plain.len() as u64, "seed {seed}");
                    let mut expected = vec![0; len];
                    model.read_exact(&mut expected).unwrap();
                    assert!(buffer[..len] == expected, "seed {seed}");
                    continue;
                }
            };
            match reader.seek(to) {
                // The reader stays where it was, as the model does.
                Err(error) if TROUBLES.contains(&error.kind()) => {}
                result => assert_eq!(result.ok(), model.seek(to).ok(), "seed {seed}"),
            }
        }
    }
}

fn extreme_offsets_agree_with_a_cursor(flavour: Flavour) {
    let plain = plaintext(CHUNK + 5);
    let starts = [0, 1 << 52, (1 << 52) - 1, 1 << 63, u64::MAX - 1, u64::MAX].map(Start);
    let offsets = [i64::MIN, -(plain.len() as i64) - 1, -1, 0, 1, i64::MAX];
    let seeks = [starts, offsets.map(End), offsets.map(Current)].concat();
    for &first in &seeks {
        for &second in &seeks {
            let mut reader = flavour.reader(&Device::with(&sealed(&plain)));
            let mut model = Cursor::new(&plain);
            for to in [first, second] {
                let kind = |error: std::io::Error| error.kind();
                assert_eq!(reader.seek(to).map_err(kind), model.seek(to).map_err(kind));
            }
            assert_eq!(reader.stream_position().unwrap(), model.position());
            let (delivered, end) = read_all(&mut *reader, 2 * CHUNK);
            assert!(end.is_ok());
            assert!(delivered == plain[model.position().min(plain.len() as u64) as usize..]);
        }
    }
}

fn an_unauthenticated_length_is_never_trusted(flavour: Flavour) {
    let plain = plaintext(3 * CHUNK + 100);
    let whole = sealed(&plain);
    let cuts = [0, 15, 16, 50].map(|rest| chunk_start(2) + rest);
    for len in cuts.into_iter().chain([HEADER_LEN, whole.len() - 1, whole.len() + 1]) {
        let mut damaged = whole.clone();
        damaged.resize(len, 0);
        let (chunks, rest) = ((len - HEADER_LEN) / SEALED_CHUNK, (len - HEADER_LEN) % SEALED_CHUNK);
        let claimed = (chunks * CHUNK + rest.saturating_sub(16)) as u64;
        for to in [End(0), End(-1), End(9), Start(claimed), Start(u64::MAX), Current(1 << 40)] {
            let mut reader = flavour.reader(&Device::with(&damaged));
            assert_eq!(reader.seek(to).unwrap_err().kind(), ErrorKind::InvalidData);
            assert_eq!(reader.read(&mut [0]).unwrap_err().kind(), ErrorKind::InvalidData);
            if chunks > 0 {
                reader.rewind().unwrap();
                assert_reads(&mut *reader, &plain[..chunks * CHUNK]);
            }
        }
    }
}

fn a_source_that_lies_about_its_end_gains_nothing(flavour: Flavour) {
    let plain = plaintext(3 * CHUNK + 100);
    for end in [0, 57, chunk_start(2) as u64 + 20, 1 << 30, 1 << 60, u64::MAX] {
        for to in [End(0), Start(1 << 20), Start(1 << 59), Start(u64::MAX)] {
            let device = Device::with(&sealed(&plain));
            let mut reader = flavour.reader(&device);
            device.set(Mood::ClaimsEnd(end));
            let result =
                reader.seek(to).and_then(|position| Ok((position, reader.read(&mut [0])?)));
            // Too early an end leads on to the true one. Beyond the true one, nothing is authentic.
            let expected = (Cursor::new(&plain).seek(to).unwrap(), 0);
            assert_eq!(result.ok(), (end < 1 << 30).then_some(expected));
        }
    }
}

fn seeking_works_after_damage_and_serves_nothing_stale(flavour: Flavour) {
    let plain = plaintext(4 * CHUNK + 100);
    let mut damaged = sealed(&plain);
    damaged[chunk_start(1) + 5] ^= 1;
    let mut reader = flavour.reader(&Device::with(&damaged));
    for at in [0, 20, 2 * CHUNK + 1, 4 * CHUNK + 20, 4 * CHUNK, 3 * CHUNK] {
        for _ in 0..2 {
            reader.seek(Start(at as u64)).unwrap();
            assert_reads(&mut *reader, &plain[at..at + 50]);
            reader.seek(Start((CHUNK + at % CHUNK) as u64)).unwrap();
            assert_eq!(cause(reader.read(&mut [0]).unwrap_err()), Error::Damaged { chunk: 1 });
        }
    }
    // A seek that fails does not clear the error, and neither does staying in place.
    assert!(reader.seek(Current(i64::MIN)).is_err() && reader.read(&mut [0]).is_err());
    assert!(reader.seek(Current(CHUNK as i64 / 2)).is_ok() && reader.read(&mut [0]).is_err());
    assert_eq!(reader.seek(End(-100)).unwrap(), 4 * CHUNK as u64);
    assert!(read_all(&mut *reader, 30).0 == plain[4 * CHUNK..]);
}

fn a_mended_source_is_read_again(flavour: Flavour) {
    let plain = plaintext(4 * CHUNK + 100);
    let whole = sealed(&plain);
    let mut flipped = whole.clone();
    flipped[chunk_start(1)] ^= 1;
    for damaged in [&flipped, &whole[..chunk_start(1) + 30]] {
        for size in [100, 4 * CHUNK] {
            let device = Device::with(damaged);
            let mut reader = flavour.reader(&device);
            reader.rewind().unwrap();
            assert!(read_all(&mut *reader, size).1.is_err());
            device.replace(&whole);
            reader.seek(Start(CHUNK as u64)).unwrap();
            assert_reads(&mut *reader, &plain[CHUNK..]);
        }
    }
}

fn a_source_that_shrinks_after_a_seek_fails(flavour: Flavour) {
    let whole = sealed(&plaintext(4 * CHUNK + 100));
    for first in [Start(0), End(0)] {
        let device = Device::with(&whole);
        let mut reader = flavour.reader(&device);
        reader.seek(first).unwrap();
        device.replace(&whole[..chunk_start(2)]);
        let result = reader.seek(Start(3 * CHUNK as u64)).and_then(|_| reader.read(&mut [0]));
        assert_eq!(result.unwrap_err().kind(), ErrorKind::InvalidData);
    }
}

fn a_failed_seek_in_a_pipe_loses_nothing(flavour: Flavour) {
    let plain = plaintext(3 * CHUNK);
    let device = Device::with(&sealed(&plain));
    device.set(Mood::CannotSeek);
    let mut reader = flavour.reader(&device);
    assert_reads(&mut *reader, &plain[..10]);
    assert_eq!(reader.seek(End(0)).unwrap_err().kind(), ErrorKind::NotSeekable);
    assert_reads(&mut *reader, &plain[10..]);
}

fn a_seek_fails_at_once_if_it_needs_a_source_that_cannot_move(flavour: Flavour) {
    let len = 3 * CHUNK + 100;
    let device = Device::with(&sealed(&plaintext(len)));
    let mut reader = flavour.reader(&device);
    reader.seek(End(0)).and_then(|_| reader.rewind()).unwrap();
    device.set(Mood::CannotSeek);
    // The end has been proved, and there is nothing to read there.
    assert_eq!(reader.seek(End(0)).unwrap(), len as u64);
    assert_eq!(reader.seek(Start(CHUNK as u64)).unwrap_err().kind(), ErrorKind::NotSeekable);
    assert_eq!(reader.stream_position().unwrap(), len as u64);
}

fn a_seek_beyond_the_longest_stream_is_refused(flavour: Flavour) {
    let longest = (1 << 38) * CHUNK as u64;
    let device = Device::with(&sealed(b"message"));
    let mut reader = flavour.reader(&device);
    device.set(Mood::ClaimsEnd(1 << 60));
    assert_eq!(cause(reader.seek(Start(longest)).unwrap_err()), Error::TooLong);
    assert_eq!(reader.seek(Start(longest - 2)).unwrap(), longest - 2);
}

fn a_range_reads_only_its_chunks(flavour: Flavour) {
    let plain = plaintext(9 * CHUNK);
    let device = Device::with(&sealed(&plain));
    let mut reader = flavour.reader(&device);
    reader.seek(Start(3 * CHUNK as u64 + 10)).unwrap();
    assert_reads(&mut *reader, &plain[3 * CHUNK + 10..][..10]);
    assert_eq!(device.state().file.position(), chunk_start(4) as u64);
    let calls = device.state().calls;
    reader.seek(Current(-15)).unwrap();
    assert_reads(&mut *reader, &plain[3 * CHUNK + 5..][..10]);
    assert_eq!(device.state().calls, calls);
}
