//! A stream ends as whole only if nothing that was offered to it is missing.

use crate::adapters::{Flavour, Writer, for_std_and_tokio, read_all};
use crate::common::*;
use crate::device::{Device, Mood};
use crate::polled::once;
use aead_envelope::stream;
use std::io::{self, BufWriter, ErrorKind, Write};
use tokio::io::AsyncWriteExt;

for_std_and_tokio!(
    a_repeated_write_all_leaves_no_stream,
    a_failed_write_all_leaves_no_stream,
    a_buffer_that_is_dropped_on_a_full_disk_leaves_no_stream,
    other_bytes_cannot_take_the_place_of_a_failed_write,
    a_stream_ends_once_the_failed_write_has_been_repeated,
);

const LEN: usize = 1_000_000;

/// A writer whose sink stops after 300,000 bytes. For tokio that is a write which is cancelled.
fn stalling(flavour: Flavour) -> (Box<dyn Writer>, Device) {
    let device = Device::default();
    let writer = flavour.writer(&device);
    let kind = if flavour == Flavour::Std { ErrorKind::StorageFull } else { ErrorKind::WouldBlock };
    device.set(Mood::FailsAt(300_000, kind));
    (writer, device)
}

#[track_caller]
fn assert_no_stream(end: io::Result<()>, device: &Device) {
    let (plain, verdict) = read_all(&mut *Flavour::Std.reader(&Device::with(&device.bytes())), LEN);
    assert!(verdict.is_err(), "it opens as {} bytes", plain.len());
    assert_eq!(end.unwrap_err().kind(), ErrorKind::Other);
}

/// Writes until the sink stalls, lets it recover, and returns the bytes that were not taken.
fn until_stalled<'a>(writer: &mut dyn Writer, device: &Device, mut rest: &'a [u8]) -> &'a [u8] {
    while let Ok(len) = writer.write(rest) {
        rest = &rest[len..];
    }
    device.set(Mood::Calm);
    rest
}

fn a_repeated_write_all_leaves_no_stream(flavour: Flavour) {
    let ((mut writer, device), plain) = (stalling(flavour), plaintext(LEN));
    writer.write_all(&plain).unwrap_err();
    device.set(Mood::Calm);
    let repeated = writer.write_all(&plain);
    assert_no_stream(writer.try_finish(), &device);
    assert!(repeated.is_err());
}

fn a_failed_write_all_leaves_no_stream(flavour: Flavour) {
    let (mut writer, device) = stalling(flavour);
    writer.write_all(&plaintext(LEN)).unwrap_err();
    device.set(Mood::Calm);
    writer.flush().unwrap();
    _ = writer.write(&[]);
    assert_no_stream(writer.try_finish(), &device);
}

fn a_buffer_that_is_dropped_on_a_full_disk_leaves_no_stream(flavour: Flavour) {
    for trailer in [&b""[..], b"a trailer"] {
        let (mut writer, device) = stalling(flavour);
        BufWriter::with_capacity(2 * LEN, &mut writer).write_all(&plaintext(LEN)).unwrap();
        device.set(Mood::Calm);
        assert_no_stream(writer.write_all(trailer).and_then(|()| writer.try_finish()), &device);
    }
}

fn other_bytes_cannot_take_the_place_of_a_failed_write(flavour: Flavour) {
    let ((mut writer, device), plain) = (stalling(flavour), plaintext(LEN));
    let rest = until_stalled(&mut *writer, &device, &plain);
    assert_eq!(writer.write(&rest[..5]).unwrap(), 5);
    assert!(writer.write(&rest[6..]).is_err() && writer.write(&rest[5..]).is_err());
    assert_no_stream(writer.try_finish(), &device);
}

fn a_stream_ends_once_the_failed_write_has_been_repeated(flavour: Flavour) {
    let ((mut writer, device), plain) = (stalling(flavour), plaintext(LEN));
    let rest = until_stalled(&mut *writer, &device, &plain);
    assert_no_stream(writer.try_finish(), &device);
    writer.write_all(rest).and_then(|()| writer.try_finish()).unwrap();
    assert!(device.bytes() == sealed(&plain));
}

/// In bytes that are all alike, only `write_all` itself can know that it has started again.
#[test]
fn write_all_is_final_whatever_its_bytes() {
    let (plain, (mut writer, device)) = (vec![7; LEN], stalling(Flavour::Std));
    writer.write_all(&plain).unwrap_err();
    device.set(Mood::Calm);
    assert_no_stream(writer.write_all(&plain).and_then(|()| writer.try_finish()), &device);

    let device = Device::default();
    let mut writer = stream::tokio::Writer::<S, _>::new(&key(), CONTEXT, device.clone()).unwrap();
    device.set(Mood::FailsAt(300_000, ErrorKind::WouldBlock));
    once(writer.write_all(&plain)).unwrap_err();
    device.set(Mood::Calm);
    _ = once(writer.write_all(&plain));
    _ = once(writer.shutdown());
    assert_no_stream(once(writer.finish()).map(drop), &device);
}
