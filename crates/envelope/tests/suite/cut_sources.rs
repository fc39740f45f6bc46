//! A source that reports a cut as `UnexpectedEof`, as rustls does, must not look like an end.

use crate::adapters::{Flavour, for_std_and_tokio, read_all};
use crate::common::*;
use crate::device::{Device, Mood};
use aead_envelope::stream::{Error, HEADER_LEN, MAX_LEN, Opener};
use std::io::{self, ErrorKind, Read, SeekFrom};
use std::sync::Arc;

for_std_and_tokio!(
    a_loop_over_records_sees_the_cut,
    a_cut_header_is_truncated,
    a_cut_range_is_truncated,
    a_cut_in_a_seek_is_truncated,
    a_stream_that_came_whole_needs_no_clean_close,
);

fn cut(stream: &[u8], at: usize) -> Device {
    let device = Device::with(stream);
    device.set(Mood::FailsAt(at, ErrorKind::UnexpectedEof));
    device
}

#[track_caller]
fn assert_is<T>(result: io::Result<T>, expected: Error) {
    let error = result.err().unwrap();
    assert_eq!((error.kind(), cause(error)), (ErrorKind::InvalidData, expected));
}

fn a_loop_over_records_sees_the_cut(flavour: Flavour) {
    let stream = sealed(&plaintext(1000 * 64));
    for (at, chunk) in
        [(HEADER_LEN, 0), (chunk_start(1), 1), (chunk_start(1) + 99, 1), (stream.len() - 1, 3)]
    {
        let mut reader = flavour.reader(&cut(&stream, at));
        let end = (0..1000).try_for_each(|_| reader.read_exact(&mut [0; 64]));
        assert_is(end, Error::Truncated { chunk });
        assert_is(reader.fill_buf(), Error::Truncated { chunk });
        let (plain, end) = read_all(&mut *flavour.reader(&cut(&stream, at)), 4 * CHUNK);
        assert_eq!(plain.len(), chunk as usize * CHUNK);
        assert_is(end, Error::Truncated { chunk });
    }
}

fn a_cut_header_is_truncated(flavour: Flavour) {
    for at in [0, HEADER_LEN - 1] {
        let reader = flavour.reader_with(&[key()], CONTEXT, &cut(&sealed(b"message"), at));
        assert_is(reader.and_then(|mut reader| reader.read(&mut [0])), Error::TruncatedHeader);
    }
}

fn a_cut_range_is_truncated(flavour: Flavour) {
    let stream = sealed(&plaintext(3 * CHUNK));
    let opener = Arc::new(Opener::new(&key(), CONTEXT, stream.first_chunk().unwrap()).unwrap());
    let body = cut(&stream[chunk_start(1)..], SEALED_CHUNK + 99);
    let mut reader = flavour.range_reader(&opener, CHUNK as u64..MAX_LEN, &body).unwrap();
    assert_is(reader.read_to_end(&mut Vec::new()), Error::Truncated { chunk: 2 });
}

fn a_cut_in_a_seek_is_truncated(flavour: Flavour) {
    let mut reader = flavour.reader(&cut(&sealed(&plaintext(3 * CHUNK)), HEADER_LEN));
    assert_is(reader.seek(SeekFrom::End(0)), Error::Truncated { chunk: 0 });
}

fn a_stream_that_came_whole_needs_no_clean_close(flavour: Flavour) {
    let stream = sealed(b"message");
    let reader = flavour.reader(&cut(&stream, stream.len()));
    assert_eq!(io::read_to_string(reader).unwrap(), "message");
}
