//! Writing: flushes, ends, and sinks that misbehave.

use crate::adapters::{Flavour, for_std_and_tokio, patiently, read_all};
use crate::common::*;
use crate::device::{Device, Mood};
use aead_envelope::stream::{self, Error, HEADER_LEN};
use std::io::{ErrorKind, Write};

for_std_and_tokio!(
    writes_of_any_size_give_the_same_stream,
    flush_hands_on_whole_chunks_and_does_not_end_the_stream,
    a_dropped_writer_leaves_a_stream_that_does_not_open,
    nothing_is_written_after_the_end,
    a_sink_may_take_one_byte_at_a_time,
    a_full_sink_is_an_error,
    an_error_that_can_be_outlasted_keeps_its_kind_and_loses_nothing,
    a_moody_sink_loses_and_doubles_nothing,
);

fn writes_of_any_size_give_the_same_stream(flavour: Flavour) {
    for plain in LENGTHS.map(plaintext) {
        for size in [7, CHUNK / 2, CHUNK - 1, CHUNK, CHUNK + 1, 4 * CHUNK, 10 * CHUNK] {
            let device = Device::default();
            let mut writer = flavour.writer(&device);
            assert_eq!(writer.write(&[]).unwrap(), 0);
            plain.chunks(size).for_each(|piece| writer.write_all(piece).unwrap());
            writer.try_finish().unwrap();
            assert!(device.bytes() == sealed(&plain));
            assert_eq!(device.state().flushed, sealed(&plain).len());
        }
    }
}

fn flush_hands_on_whole_chunks_and_does_not_end_the_stream(flavour: Flavour) {
    let plain = plaintext(12 * CHUNK);
    for size in [1000, 5 * CHUNK] {
        let device = Device::default();
        let (mut writer, mut written) = (flavour.writer(&device), 0);
        for len in [0, 1, CHUNK - 1, CHUNK, 3 * CHUNK + 5, 8 * CHUNK - 1, 12 * CHUNK] {
            plain[written..len].chunks(size).for_each(|piece| writer.write_all(piece).unwrap());
            writer.flush().unwrap();
            assert_eq!(device.state().flushed, chunk_start(len / CHUNK));
            written = len;
        }
        writer.try_finish().unwrap();
        assert!(device.bytes() == sealed(&plain));
    }
}

fn a_dropped_writer_leaves_a_stream_that_does_not_open(flavour: Flavour) {
    for plain in LENGTHS.map(plaintext) {
        let device = Device::default();
        let mut writer = flavour.writer(&device);
        writer.write_all(&plain).and_then(|()| writer.flush()).unwrap();
        drop(writer);
        let end = read_all(&mut *flavour.reader(&Device::with(&device.bytes())), 1000).1;
        let chunk = (plain.len() / CHUNK) as u64;
        assert_eq!(cause(end.unwrap_err()), Error::Truncated { chunk });
    }
}

fn nothing_is_written_after_the_end(flavour: Flavour) {
    let device = Device::default();
    let mut writer = flavour.writer(&device);
    writer.write_all(b"message").unwrap();
    device.set(Mood::FailsAt(HEADER_LEN + 3, ErrorKind::WouldBlock));
    assert!(writer.try_finish().is_err());
    for _ in 0..2 {
        device.set(Mood::Calm);
        assert_eq!(cause(writer.write(b"more").unwrap_err()), Error::Finished);
        writer.flush().and_then(|()| writer.try_finish()).unwrap();
        assert_eq!(device.bytes(), sealed(b"message"));
    }
}

fn a_sink_may_take_one_byte_at_a_time(flavour: Flavour) {
    let (device, plain) = (Device::default(), plaintext(2 * CHUNK + 3));
    device.set(Mood::OneByte);
    let mut writer = flavour.writer(&device);
    writer.write_all(&plain).and_then(|()| writer.try_finish()).unwrap();
    assert!(device.bytes() == sealed(&plain));
}

fn a_full_sink_is_an_error(flavour: Flavour) {
    let device = Device::default();
    let mut writer = flavour.writer(&device);
    device.set(Mood::Stuck);
    assert_eq!(writer.try_finish().unwrap_err().kind(), ErrorKind::WriteZero);
}

fn an_error_that_can_be_outlasted_keeps_its_kind_and_loses_nothing(flavour: Flavour) {
    let plain = plaintext(9 * CHUNK + 3);
    let whole = sealed(&plain);
    let other_kind = match flavour {
        Flavour::Std => ErrorKind::StorageFull,
        Flavour::Tokio => ErrorKind::Interrupted,
    };
    for kind in [ErrorKind::WouldBlock, other_kind] {
        for at in [HEADER_LEN, 99, chunk_start(4), chunk_start(9), whole.len() - 1, whole.len()] {
            let device = Device::default();
            let (mut writer, mut rest) = (flavour.writer(&device), &plain[..]);
            let mut go_on = || {
                while !rest.is_empty() {
                    rest = &rest[writer.write(rest)?..];
                }
                writer.try_finish()
            };
            device.set(Mood::FailsAt(at, kind));
            assert_eq!([go_on(), go_on()].map(|result| result.unwrap_err().kind()), [kind; 2]);
            device.set(Mood::Calm);
            go_on().unwrap();
            assert!(device.bytes() == whole);
        }
    }
}

fn a_moody_sink_loses_and_doubles_nothing(flavour: Flavour) {
    for seed in 0..60 {
        let (mut dice, plain) = (Dice::new(seed), plaintext(LENGTHS[seed as usize % 10]));
        let device = Device::default();
        let (mut writer, mut rest) = (flavour.writer(&device), &plain[..]);
        device.set(if flavour == Flavour::Std {
            Mood::moody(!seed)
        } else {
            Mood::hesitant(!seed)
        });
        while !rest.is_empty() {
            // A write that failed took nothing, so the next may offer other bytes.
            let len = patiently(|| match dice.below(8) {
                0 => writer.flush().map(|()| 0),
                1 => writer.write(&rest[..rest.len().min(CHUNK / 2)]),
                _ => writer.write(&rest[..rest.len().min(dice.size())]),
            });
            rest = &rest[len.unwrap()..];
        }
        patiently(|| writer.try_finish()).unwrap();
        assert!(device.bytes() == sealed(&plain), "seed {seed}");
    }
}

#[test]
fn calls_that_consume_their_argument_outlast_interruptions() {
    /// Fails every other call.
    struct Nervous<T>(T, bool);

    impl<T> Nervous<T> {
        fn get(&mut self) -> std::io::Result<&mut T> {
            self.1 = !self.1;
            if self.1 { Err(ErrorKind::Interrupted.into()) } else { Ok(&mut self.0) }
        }
    }

    impl Write for Nervous<Vec<u8>> {
        fn write(&mut self, bytes: &[u8]) -> std::io::Result<usize> {
            self.get()?.write(&bytes[..1])
        }

        fn flush(&mut self) -> std::io::Result<()> {
            self.get().map(drop)
        }
    }

    impl std::io::Read for Nervous<&[u8]> {
        fn read(&mut self, buffer: &mut [u8]) -> std::io::Result<usize> {
            self.get()?.read(&mut buffer[..1])
        }
    }

    let mut writer = stream::Writer::<S, _>::new(&key(), b"", Nervous(vec![], false)).unwrap();
    writer.write_all(b"message").unwrap();
    let whole = writer.finish().unwrap().0;
    let reader = stream::Reader::<S, _>::new(&key(), b"", Nervous(&whole[..], false)).unwrap();
    assert_eq!(std::io::read_to_string(reader).unwrap(), "message");
}

#[test]
fn each_stream_has_its_own_salt_or_does_not_start() {
    let start = || stream::Writer::<S, _>::new(&key(), b"", vec![]).unwrap().finish().unwrap();
    assert_ne!(start()[..24], start()[..24]);

    let (device, rng) = (Device::default(), &mut Replay(&[0; 23]));
    let error = stream::Writer::<S, _>::with_rng(&key(), b"", device.clone(), rng).unwrap_err();
    assert_eq!(cause(error), Error::Random);
    let error = stream::tokio::Writer::<S, _>::with_rng(&key(), b"", device.clone(), rng);
    assert_eq!(cause(error.unwrap_err()), Error::Random);
    assert_eq!(device.state().calls, 0);
}
