//! `RangeReader`, for std and for tokio.

use crate::adapters::{Flavour, for_std_and_tokio, patiently, read_all};
use crate::common::*;
use crate::device::{Device, Mood, TROUBLES};
use aead_envelope::stream::{self, Error, MAX_LEN, Opener, sealed_len, sealed_range};
use std::io::{self, BufRead, ErrorKind, Read};
use std::ops::Range;
use std::sync::Arc;

for_std_and_tokio!(
    every_range_around_an_edge_gives_its_bytes_and_takes_only_its_chunks,
    short_reads_and_errors_lose_nothing,
    an_error_at_any_boundary_comes_through_and_can_be_outlasted,
    a_body_that_ends_early_is_never_a_short_success,
    a_body_with_other_chunks_is_an_error,
    damage_comes_after_the_chunks_before_it_and_stays,
    a_range_that_no_stream_has_is_refused,
    fill_buf_at_the_end_of_a_range_wants_no_further_chunk,
);

struct Object {
    plain: Vec<u8>,
    whole: Vec<u8>,
    opener: Arc<Opener<S>>,
}

impl Object {
    fn new(len: usize) -> Self {
        let plain = plaintext(len);
        let whole = sealed(&plain);
        let opener = Opener::new(&key(), CONTEXT, whole.first_chunk().unwrap()).unwrap().into();
        Self { plain, whole, opener }
    }

    /// What a store sends for a range of plaintext.
    fn body(&self, wanted: &Range<u64>) -> &[u8] {
        clamped(&self.whole, &sealed_range::<S>(wanted.clone()).unwrap().bytes)
    }

    fn reader(&self, flavour: Flavour, wanted: &Range<u64>, body: &Device) -> Box<dyn BufRead> {
        flavour.range_reader(&self.opener, wanted.clone(), body).unwrap()
    }
}

fn clamped<'a>(bytes: &'a [u8], range: &Range<u64>) -> &'a [u8] {
    let [start, end] = [range.start, range.end].map(|at| at.min(bytes.len() as u64) as usize);
    &bytes[start..end]
}

const C: u64 = CHUNK as u64;

fn every_range_around_an_edge_gives_its_bytes_and_takes_only_its_chunks(flavour: Flavour) {
    for len in [0, 2 * CHUNK, 2 * CHUNK + 9] {
        let object = Object::new(len);
        let edges = [0, 1, C - 1, C, C + 1, 2 * C - 1, 2 * C, 2 * C + 8, 2 * C + 9, 2 * C + 10];
        let ends = edges.into_iter().chain([3 * C, 3 * C + 1, MAX_LEN]);
        let ranges = edges.into_iter().flat_map(|start| ends.clone().map(move |end| start..end));
        for wanted in ranges.filter(|range| range.start <= range.end) {
            // This body goes on to the object's end, whatever the range.
            let first = sealed_range::<S>(wanted.clone()).unwrap().bytes.start;
            for size in [700, 5 * CHUNK] {
                let body = Device::with(clamped(&object.whole, &(first..u64::MAX)));
                let (got, result) = read_all(&mut object.reader(flavour, &wanted, &body), size);
                let chunk = wanted.start / C;
                if chunk > len as u64 / C && !wanted.is_empty() {
                    assert_eq!(cause(result.unwrap_err()), Error::Truncated { chunk });
                } else {
                    result.unwrap();
                }
                assert!(got == clamped(&object.plain, &wanted), "{wanted:?} of {len}");
                assert_eq!(body.state().file.position(), object.body(&wanted).len() as u64);
            }
        }
    }
}

fn short_reads_and_errors_lose_nothing(flavour: Flavour) {
    let object = Object::new(9 * CHUNK + 7);
    for seed in 0..60 {
        let dice = &mut Dice::new(seed);
        let start = dice.below(object.plain.len()) as u64;
        let wanted = start..if seed % 4 == 0 { MAX_LEN } else { start + dice.size() as u64 };
        let body = Device::with(&object.whole[chunk_start(start as usize / CHUNK)..]);
        body.set(if seed == 1 { Mood::OneByte } else { Mood::moody(seed) });
        let (mut reader, mut got) = (object.reader(flavour, &wanted, &body), Vec::new());
        loop {
            let mut piece = vec![0; dice.size()];
            let len = if dice.below(2) == 0 {
                patiently(|| reader.read(&mut piece)).unwrap()
            } else {
                let len = patiently(|| reader.fill_buf()?.read(&mut piece)).unwrap();
                reader.consume(len);
                len
            };
            got.extend_from_slice(&piece[..len]);
            if len == 0 {
                break;
            }
        }
        assert!(got == clamped(&object.plain, &wanted), "seed {seed}");
        assert_eq!(body.state().file.position(), object.body(&wanted).len() as u64);
    }
}

/// Places in a body of two whole chunks and a last one of nine bytes.
const BOUNDARIES: [usize; 11] = {
    const N: usize = SEALED_CHUNK;
    [0, 1, 15, 16, 1024, N - 1, N, N + 1, 2 * N, 2 * N + 16, 2 * N + 24]
};

fn an_error_at_any_boundary_comes_through_and_can_be_outlasted(flavour: Flavour) {
    let (object, wanted) = (Object::new(3 * CHUNK + 9), C + 5..MAX_LEN);
    for at in BOUNDARIES.into_iter().chain([2 * SEALED_CHUNK + 25]) {
        for kind in TROUBLES.into_iter().chain([ErrorKind::ConnectionReset]) {
            let body = Device::with(object.body(&wanted));
            body.set(Mood::FailsAt(at, kind));
            let mut reader = object.reader(flavour, &wanted, &body);
            let (before, result) = read_all(&mut reader, 2 * CHUNK);
            assert_eq!(result.unwrap_err().kind(), kind);
            body.set(Mood::Calm);
            let (after, result) = read_all(&mut reader, 2 * CHUNK);
            assert!(result.is_ok() && [before, after].concat() == object.plain[CHUNK + 5..]);
        }
    }
}

fn a_body_that_ends_early_is_never_a_short_success(flavour: Flavour) {
    let object = Object::new(3 * CHUNK + 9);
    for wanted in [C..MAX_LEN, C + 5..3 * C + 1] {
        for (cut, size) in BOUNDARIES.into_iter().flat_map(|cut| [(cut, 700), (cut, 5 * CHUNK)]) {
            let body = Device::with(&object.body(&wanted)[..cut]);
            let (got, result) = read_all(&mut object.reader(flavour, &wanted, &body), size);
            let chunk = 1 + (cut / SEALED_CHUNK) as u64;
            let expected = match cut % SEALED_CHUNK {
                ..16 => Error::Truncated { chunk },
                _ => Error::Damaged { chunk },
            };
            assert_eq!(cause(result.unwrap_err()), expected);
            assert!(got == clamped(&object.plain, &(wanted.start..wanted.start.max(chunk * C))));
        }
    }
}

fn a_body_with_other_chunks_is_an_error(flavour: Flavour) {
    for len in [100, 3 * CHUNK + 9] {
        let object = Object::new(len);
        let last = &object.whole[chunk_start(len / CHUNK)..];
        // The first comes from a server that ignores the range.
        for (body, wanted) in [
            (&object.whole[..], 0..50),
            (&object.whole[..], C..MAX_LEN),
            (&object.whole[chunk_start(0)..], C..C + 1),
            (last, 2 * C..MAX_LEN),
        ] {
            let mut reader = object.reader(flavour, &wanted, &Device::with(body));
            let (got, result) = read_all(&mut reader, CHUNK);
            assert_eq!(cause(result.unwrap_err()), Error::Damaged { chunk: wanted.start / C });
            assert!(got.is_empty());
        }
    }
}

fn damage_comes_after_the_chunks_before_it_and_stays(flavour: Flavour) {
    let (object, wanted) = (Object::new(6 * CHUNK), C..5 * C);
    let mut damaged = object.body(&wanted).to_vec();
    damaged[2 * SEALED_CHUNK] ^= 1;
    let body = Device::with(&damaged);
    let mut reader = object.reader(flavour, &wanted, &body);
    let mut output = vec![0; 4 * CHUNK];
    assert_eq!(reader.read(&mut output).unwrap(), 2 * CHUNK);
    assert!(output == [&object.plain[CHUNK..3 * CHUNK], &[0; 2 * CHUNK]].concat());
    body.replace(object.body(&wanted));
    assert_eq!(cause(reader.read(&mut output).unwrap_err()), Error::Damaged { chunk: 3 });
    assert_eq!(cause(reader.fill_buf().unwrap_err()), Error::Damaged { chunk: 3 });
}

fn a_range_that_no_stream_has_is_refused(flavour: Flavour) {
    let (object, body) = (Object::new(0), Device::default());
    for wanted in [Range { start: 2, end: 1 }, 0..MAX_LEN + 1, u64::MAX..u64::MAX] {
        let error = flavour.range_reader(&object.opener, wanted, &body).err().unwrap();
        assert_eq!(cause(error), Error::InvalidRange);
    }
    let mut reader = object.reader(flavour, &(MAX_LEN - 1..MAX_LEN), &body);
    assert_eq!(body.state().calls, 0);
    assert_eq!(cause(reader.fill_buf().unwrap_err()), Error::Truncated { chunk: (1 << 38) - 1 });
}

fn fill_buf_at_the_end_of_a_range_wants_no_further_chunk(flavour: Flavour) {
    let (object, wanted) = (Object::new(3 * CHUNK), C - 5..C);
    let mut reader = object.reader(flavour, &wanted, &Device::with(object.body(&wanted)));
    assert_eq!(reader.fill_buf().unwrap().len(), 5);
    reader.consume(5);
    assert!(reader.fill_buf().unwrap().is_empty());
}

#[test]
fn max_len_is_the_longest_plaintext() {
    assert_eq!(MAX_LEN, (1 << 52) - 1);
    assert!(sealed_len::<S>(MAX_LEN).is_some() && sealed_len::<S>(MAX_LEN + 1).is_none());
}

#[test]
fn a_borrowed_opener_serves_and_the_body_comes_back() {
    let object = Object::new(2 * CHUNK);
    let mut reader =
        stream::RangeReader::new(&*object.opener, 3..5, object.body(&(0..MAX_LEN))).unwrap();
    assert_eq!(io::copy(&mut reader, &mut io::sink()).unwrap(), 2);
    assert_eq!(reader.into_inner(), &object.whole[chunk_start(1)..]);
}

#[test]
fn a_tokio_reader_with_a_shared_opener_can_move_to_a_task() {
    fn for_a_task(reader: impl tokio::io::AsyncBufRead + Send + Unpin + 'static) -> String {
        std::any::type_name_of_val(&reader).into()
    }
    let reader = stream::tokio::RangeReader::new(Object::new(0).opener, 0..1, &[][..]).unwrap();
    assert!(for_a_task(reader).contains("RangeReader"));
}
