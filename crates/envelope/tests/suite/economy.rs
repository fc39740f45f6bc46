//! How much is asked of a source or a sink, where each call may be a request over a network.

use crate::adapters::{Flavour, for_std_and_tokio};
use crate::common::*;
use crate::device::{Device, Mood};
use aead_envelope::stream::HEADER_LEN;
use std::io::SeekFrom::Start;
use std::io::{Read, Seek, Write};

for_std_and_tokio!(
    small_writes_reach_the_sink_four_chunks_at_a_time,
    a_large_write_takes_four_chunks,
    a_large_read_gives_four_chunks,
    a_sealing_read_takes_as_many_chunks_as_fit,
    a_seek_within_the_plaintext_reads_nothing,
    the_source_is_measured_once_for_seeks_within_it,
    a_source_that_has_grown_is_measured_again_and_not_read,
);

fn small_writes_reach_the_sink_four_chunks_at_a_time(flavour: Flavour) {
    let device = Device::default();
    let mut writer = flavour.writer(&device);
    plaintext(4 * CHUNK).chunks(1000).for_each(|piece| writer.write_all(piece).unwrap());
    assert_eq!(device.state().file.get_ref().len(), HEADER_LEN);
    let calls = device.state().calls;
    writer.write_all(&[1]).unwrap();
    assert_eq!(device.state().file.get_ref().len(), chunk_start(4));
    assert_eq!(device.state().calls, calls + 1);
}

fn a_large_write_takes_four_chunks(flavour: Flavour) {
    let mut writer = flavour.writer(&Device::default());
    assert_eq!(writer.write(&plaintext(9 * CHUNK)).unwrap(), 4 * CHUNK);
    assert_eq!(writer.write(&plaintext(3 * CHUNK + 5)).unwrap(), 3 * CHUNK);
}

fn a_large_read_gives_four_chunks(flavour: Flavour) {
    let mut reader = flavour.reader(&Device::with(&sealed(&plaintext(9 * CHUNK))));
    assert_eq!(reader.read(&mut vec![0; 9 * CHUNK]).unwrap(), 4 * CHUNK);
}

fn a_sealing_read_takes_as_many_chunks_as_fit(flavour: Flavour) {
    let source = Device::with(&plaintext(9 * CHUNK));
    let mut reader = flavour.sealing_reader(&source);
    reader.read_exact(&mut [0; HEADER_LEN]).unwrap();
    assert_eq!(reader.read(&mut vec![0; 2 * SEALED_CHUNK + 5]).unwrap(), 2 * SEALED_CHUNK);
    assert_eq!(source.state().file.position(), 2 * CHUNK as u64);
}

fn a_seek_within_the_plaintext_reads_nothing(flavour: Flavour) {
    let len = 3 * CHUNK + 100;
    let device = Device::with(&sealed(&plaintext(len)));
    let mut reader = flavour.reader(&device);
    reader.rewind().unwrap();
    // A read would now find the stream cut off.
    device.set(Mood::Stuck);
    for target in [CHUNK, 3 * CHUNK, len - 1] {
        reader.seek(Start(target as u64)).unwrap();
    }
}

fn the_source_is_measured_once_for_seeks_within_it(flavour: Flavour) {
    let device = Device::with(&sealed(&plaintext(3 * CHUNK + 100)));
    let mut reader = flavour.reader(&device);
    reader.rewind().unwrap();
    let calls = device.state().calls;
    reader.seek(Start(2 * CHUNK as u64)).unwrap();
    assert_eq!(device.state().calls, calls + 1);
}

fn a_source_that_has_grown_is_measured_again_and_not_read(flavour: Flavour) {
    let whole = sealed(&plaintext(5 * CHUNK));
    for target in [2 * CHUNK, 4 * CHUNK] {
        let device = Device::with(&whole[..chunk_start(2)]);
        let mut reader = flavour.reader(&device);
        reader.rewind().unwrap();
        device.replace(&whole);
        device.set(Mood::Stuck);
        reader.seek(Start(target as u64)).unwrap();
    }
}
