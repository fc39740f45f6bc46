//! What only the tokio types promise. `polled` cancels the futures of the shared tests.

use crate::adapters::patiently;
use crate::common::*;
use crate::device::{Device, Mood};
use crate::polled::{Polled, once, to_the_end};
use aead_envelope::stream::Error;
use aead_envelope::stream::tokio::{Reader, Writer};
use std::io::{ErrorKind, Read, SeekFrom};
use std::pin::Pin;
use tokio::io::{AsyncBufReadExt, AsyncReadExt, AsyncSeek, AsyncSeekExt, AsyncWriteExt};

#[test]
fn there_is_no_io_before_a_poll_and_shutdown_reaches_the_sink() {
    let device = Device::default();
    let mut writer = Writer::<S, _>::new(&key(), CONTEXT, device.clone()).unwrap();
    let mut reader = Reader::<S, _>::new(&key(), CONTEXT, device.clone());
    Pin::new(&mut reader).start_seek(SeekFrom::End(0)).unwrap();
    assert!(Pin::new(&mut reader).start_seek(SeekFrom::End(0)).is_err());
    assert_eq!((device.state().calls, reader.key_index()), (0, None));

    once(writer.flush()).unwrap();
    assert!(!device.state().is_shut_down);
    once(writer.shutdown()).unwrap();
    assert!(device.state().is_shut_down);
}

#[test]
fn finish_ends_the_stream_and_flushes_and_leaves_the_sink_open() {
    for plain in LENGTHS.map(plaintext) {
        let (device, rng) = (Device::default(), &mut Replay(&[9; 24]));
        let mut writer = Writer::<S, _>::with_rng(&key(), CONTEXT, device, rng).unwrap();
        to_the_end(writer.write_all(&plain)).unwrap();
        let dice = Box::new(Dice::new(plain.len() as u64));
        writer.get_ref().set(Mood::Moody(dice, &[ErrorKind::WouldBlock; 4]));
        let device = to_the_end(writer.finish()).unwrap();
        assert!(Device::bytes(&device) == sealed(&plain) && !device.state().is_shut_down);
        assert_eq!(device.state().flushed, sealed(&plain).len());
    }
}

#[test]
fn finish_leaves_alone_a_sink_that_is_shut_down() {
    let mut writer = Writer::<S, _>::new(&key(), CONTEXT, Device::default()).unwrap();
    once(writer.shutdown()).unwrap();
    let calls = writer.get_ref().state().calls;
    assert_eq!(once(writer.finish()).unwrap().state().calls, calls);
}

#[test]
fn a_cancelled_seek_outlasts_invalid_data_from_the_source() {
    let plain = plaintext(2 * CHUNK + 100);
    let device = Device::with(&sealed(&plain));
    let mut reader = Reader::<S, _>::new(&key(), CONTEXT, device.clone());
    device.set(Mood::FailsAt(chunk_start(2) + 7, ErrorKind::WouldBlock));
    assert!(once(reader.seek(SeekFrom::End(-1))).is_err());
    device.set(Mood::FailsAt(0, ErrorKind::InvalidData));
    assert_eq!(once(reader.read_u8()).unwrap_err().kind(), ErrorKind::InvalidData);
    device.set(Mood::Calm);
    assert_eq!(once(reader.read_to_end(&mut Vec::new())).unwrap(), 1);
}

#[test]
fn finish_fails_if_the_sink_does_or_did() {
    for fails_first_in_flush in [false, true] {
        let device = Device::default();
        device.set(Mood::FailsAt(9, ErrorKind::StorageFull));
        let mut writer = Writer::<S, _>::new(&key(), CONTEXT, device.clone()).unwrap();
        let mut expected = ErrorKind::StorageFull;
        if fails_first_in_flush {
            assert_eq!(once(writer.flush()).unwrap_err().kind(), expected);
            device.set(Mood::Calm);
            expected = ErrorKind::Other;
        }
        assert_eq!(once(writer.finish()).err().unwrap().kind(), expected);
    }
}

#[test]
fn a_header_survives_errors_and_cancellation_but_not_an_end() {
    let whole = sealed(b"message");
    let device = Device::with(&whole);
    let mut reader = Polled(Reader::<S, _>::new(&key(), CONTEXT, device.clone()));
    for (at, kind) in
        [(0, ErrorKind::WouldBlock), (9, ErrorKind::TimedOut), (55, ErrorKind::WouldBlock)]
    {
        device.set(Mood::FailsAt(at, kind));
        assert_eq!(reader.read(&mut [0]).unwrap_err().kind(), kind);
    }
    device.set(Mood::Calm);
    assert_eq!(std::io::read_to_string(reader).unwrap(), "message");

    let device = Device::with(&whole[..30]);
    let mut reader = Polled(Reader::<S, _>::new(&key(), CONTEXT, device.clone()));
    for _ in 0..2 {
        assert_eq!(cause(reader.read(&mut [0]).unwrap_err()), Error::TruncatedHeader);
        device.replace(&whole);
    }
}

#[test]
fn a_cancelled_seek_is_completed_by_the_next_read_or_seek() {
    let plain = plaintext(5 * CHUNK + 100);
    for seek_again in [false, true] {
        let device = Device::with(&sealed(&plain));
        let mut reader = Reader::<S, _>::new(&key(), CONTEXT, device.clone());
        let mut buffer = [0; 10];
        once(reader.read(&mut buffer)).unwrap();
        device.set(Mood::FailsAt(chunk_start(5) + 7, ErrorKind::WouldBlock));
        let cancelled = once(reader.seek(SeekFrom::End(-200)));
        assert_eq!(cancelled.unwrap_err().kind(), ErrorKind::WouldBlock);
        device.set(Mood::Calm);
        let mut at = plain.len() - 200;
        if seek_again {
            at -= CHUNK;
            let position = to_the_end(reader.seek(SeekFrom::Current(-(CHUNK as i64))));
            assert_eq!(position.unwrap(), at as u64);
        }
        to_the_end(reader.read_exact(&mut buffer)).unwrap();
        assert_eq!(buffer, plain[at..][..10]);
    }
}

#[test]
fn a_repeated_read_does_not_forget_a_cancelled_seek() {
    let plain = plaintext(5 * CHUNK + 100);
    for is_buffered in [false, true] {
        let device = Device::with(&sealed(&plain));
        let mut reader = Reader::<S, _>::new(&key(), CONTEXT, device.clone());
        device.set(Mood::FailsAt(chunk_start(5) + 7, ErrorKind::WouldBlock));
        once(reader.seek(SeekFrom::End(-200))).unwrap_err();
        let mut next_byte = || match is_buffered {
            true => once(reader.fill_buf()).map(|bytes| bytes[0]),
            false => once(reader.read_u8()),
        };
        device.set(Mood::FailsAt(chunk_start(5) + 7, ErrorKind::TimedOut));
        assert_eq!(next_byte().unwrap_err().kind(), ErrorKind::TimedOut);
        device.set(Mood::Calm);
        assert_eq!(next_byte().unwrap(), plain[plain.len() - 200]);
    }
}

#[test]
fn an_impossible_seek_that_was_cancelled_fails_only_one_read() {
    for (offset, kind) in [(-1, ErrorKind::InvalidInput), (1, ErrorKind::NotSeekable)] {
        let device = Device::with(&sealed(b"message"));
        device.set(Mood::CannotSeek);
        let mut reader = Reader::<S, _>::new(&key(), CONTEXT, device);
        Pin::new(&mut reader).start_seek(SeekFrom::Current(offset)).unwrap();
        assert_eq!(once(reader.read_u8()).unwrap_err().kind(), kind);
        assert_eq!(once(reader.read_u8()).unwrap(), b'm');
    }
}

#[test]
fn cancelled_calls_in_any_order_never_misplace_the_source() {
    let plain = plaintext(5 * CHUNK + 100);
    let (device, mut dice) = (Device::with(&sealed(&plain)), Dice::new(3));
    let mut reader = Reader::<S, _>::new(&key(), CONTEXT, device.clone());
    device.set(Mood::moody(4));
    for _ in 0..500 {
        let at = dice.below(plain.len());
        for _ in 0..dice.below(4) {
            _ = match dice.below(2) {
                0 => once(reader.seek(SeekFrom::End(-(dice.size() as i64)))).map(drop),
                _ => once(reader.read(&mut vec![0; dice.size()])).map(drop),
            };
        }
        // A cancelled seek to before the start reports its error to the call that completes it.
        while to_the_end(reader.seek(SeekFrom::Start(at as u64))).is_err() {}
        assert_eq!(patiently(|| once(reader.read_u8())).unwrap(), plain[at]);
    }
}
