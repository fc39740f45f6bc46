//! Seals a stream in random reads, may damage it, and reads it against a plain model: in a range,
//! chunk by chunk in place, and with random seeks.
#![no_main]

use aead_envelope::stream::{self, CHUNK_LEN, Error, GcmSiv256, HEADER_LEN, Key, MAX_LEN};
use aead_envelope::stream::{Opener, RangeReader, Reader, SealingReader, Writer};
use arbitrary::Arbitrary;
use std::io::{self, BufRead, Cursor, ErrorKind, Read, Seek, SeekFrom, Write};
use std::ops::Range;

const SEALED_CHUNK_LEN: usize = stream::sealed_chunk_len::<GcmSiv256>();

/// A length or an offset, which is often near the edge of a chunk.
#[derive(Arbitrary, Clone, Copy, Debug)]
struct Size {
    chunks: u8,
    bytes: Result<i8, i16>,
}

impl Size {
    fn get(self, chunk_len: usize) -> usize {
        let bytes = self.bytes.map_or_else(isize::from, isize::from);
        (usize::from(self.chunks % 7) * chunk_len).saturating_add_signed(bytes)
    }
}

#[derive(Arbitrary, Clone, Copy, Debug)]
enum Damage {
    Flip(Size),
    Resize(Size),
    CopyChunk { from: u8, to: u8 },
}

#[derive(Arbitrary, Debug)]
enum Step {
    Read(Size),
    FillAndConsume(u16),
    Start(Result<Size, u64>),
    Current(i64),
    Back(Size),
    End(Result<i16, i64>),
}

#[derive(Arbitrary, Debug)]
struct Input {
    len: Size,
    /// How many bytes of the file come before the stream.
    origin: u8,
    /// The sizes of the reads from a `SealingReader`. With none, a `Writer` seals the stream.
    pulls: Vec<Size>,
    damage: Option<Damage>,
    /// The start of a range, and its length unless it is open.
    range: (Size, Option<Size>),
    /// For each of the source's first calls, the most that it may move, or 0 to fail.
    allowances: Vec<u8>,
    steps: Vec<Step>,
}

struct Source {
    file: Cursor<Vec<u8>>,
    allowances: std::vec::IntoIter<u8>,
}

impl Source {
    fn new(bytes: &[u8], allowances: &[u8]) -> Self {
        Self { file: Cursor::new(bytes.into()), allowances: Vec::from(allowances).into_iter() }
    }

    fn allowance(&mut self) -> io::Result<usize> {
        match self.allowances.next() {
            Some(0) => Err(ErrorKind::WouldBlock.into()),
            Some(root) => Ok(usize::from(root).pow(2)),
            None => Ok(usize::MAX),
        }
    }
}

impl Read for Source {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let len = buffer.len().min(self.allowance()?);
        self.file.read(&mut buffer[..len])
    }
}

impl Seek for Source {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        self.allowance()?;
        self.file.seek(to)
    }
}

/// What a reader must do, worked out by comparing the damaged chunks with the genuine ones.
#[derive(Clone, Copy)]
struct Model<'a> {
    plain: &'a [u8],
    genuine: &'a [u8],
    offered: &'a [u8],
    position: u64,
    /// Where the wanted plaintext ends.
    end: u64,
    has_failed: bool,
    /// Whether the reader has reported the end, which it may then remember.
    knows_len: bool,
}

impl Model<'_> {
    fn is_intact(&self, chunk: u64) -> bool {
        let [genuine, offered] = [self.genuine, self.offered]
            .map(|chunks| chunks.chunks(SEALED_CHUNK_LEN).nth(chunk as usize));
        genuine.is_some() && genuine == offered
    }

    fn end_is_intact(&self) -> bool {
        self.is_intact((self.plain.len() / CHUNK_LEN) as u64)
    }

    fn check_read(&self, result: Result<&[u8], Error>) {
        let chunk = self.position / CHUNK_LEN as u64;
        let is_at_end = self.position >= self.plain.len() as u64;
        match result {
            Ok([]) if self.position == self.end => assert!(!self.has_failed),
            Ok([]) => assert!(!self.has_failed && is_at_end && self.end_is_intact()),
            Ok(bytes) => {
                assert!(self.position + bytes.len() as u64 <= self.end);
                assert!(
                    !self.has_failed && self.plain[self.position as usize..].starts_with(bytes)
                );
                let last = (self.position + bytes.len() as u64 - 1) / CHUNK_LEN as u64;
                assert!((chunk..=last).all(|chunk| self.is_intact(chunk)));
            }
            Err(Error::Damaged { chunk: named } | Error::Truncated { chunk: named }) => {
                assert!(!self.is_intact(named));
                assert!(self.has_failed || (named == chunk && !(is_at_end && self.knows_len)));
            }
            Err(error) => panic!("{error}"),
        }
    }

    fn check_seek(&mut self, to: SeekFrom, result: io::Result<u64>) {
        let mut cursor = Cursor::new(self.plain);
        cursor.set_position(self.position);
        let expected = cursor.seek(to).ok();
        let stated_len = self.offered.len() / SEALED_CHUNK_LEN * CHUNK_LEN
            + (self.offered.len() % SEALED_CHUNK_LEN).saturating_sub(SEALED_CHUNK_LEN - CHUNK_LEN);
        let needs_len = matches!(to, SeekFrom::End(_)) || expected >= Some(stated_len as u64);
        match result.map_err(|error| error.kind()) {
            Ok(position) => {
                assert!(Some(position) == expected && (!needs_len || self.end_is_intact()));
                (self.position, self.has_failed) = (position, false);
                self.knows_len |= needs_len;
            }
            Err(ErrorKind::InvalidData) => {
                assert!(needs_len && !self.end_is_intact());
                self.has_failed = true;
            }
            Err(ErrorKind::InvalidInput) => assert_eq!(expected, None),
            Err(kind) => assert_eq!(kind, ErrorKind::WouldBlock),
        }
    }

    /// Takes a step that reads, or returns the seek that it stands for.
    fn step(&mut self, reader: &mut impl BufRead, step: &Step) -> Option<SeekFrom> {
        match *step {
            Step::Read(len) => {
                let mut buffer = vec![0; len.get(CHUNK_LEN).max(1)];
                self.read(reader.read(&mut buffer).map(|len| &buffer[..len]), usize::MAX);
                None
            }
            Step::FillAndConsume(len) => {
                let result = reader.fill_buf();
                let len = result.as_ref().map_or(0, |bytes| bytes.len().min(len.into()));
                self.read(result, len);
                reader.consume(len);
                None
            }
            Step::Start(at) => {
                Some(SeekFrom::Start(at.map_or_else(|far| far, |at| at.get(CHUNK_LEN) as u64)))
            }
            Step::Current(offset) => Some(SeekFrom::Current(offset)),
            Step::Back(len) => Some(SeekFrom::Current(-(len.get(CHUNK_LEN) as i64))),
            Step::End(offset) => Some(SeekFrom::End(offset.map_or_else(|far| far, i64::from))),
        }
    }

    /// Checks what a read gave, and moves on by at most `consumed` bytes of it.
    fn read(&mut self, result: io::Result<&[u8]>, consumed: usize) {
        match result.map_err(io::Error::downcast::<Error>) {
            Ok(bytes) => {
                self.check_read(Ok(bytes));
                self.position += bytes.len().min(consumed) as u64;
            }
            Err(Ok(error)) => {
                self.check_read(Err(error));
                self.has_failed = true;
            }
            Err(Err(error)) => assert_eq!(error.kind(), ErrorKind::WouldBlock),
        }
    }
}

fn damaged(genuine: &[u8], damage: Option<Damage>) -> Vec<u8> {
    let mut chunks = genuine.to_vec();
    match damage {
        Some(Damage::Flip(at)) => chunks[at.get(SEALED_CHUNK_LEN) % genuine.len()] ^= 1,
        Some(Damage::Resize(len)) => chunks.resize(len.get(SEALED_CHUNK_LEN), 0),
        Some(Damage::CopyChunk { from, to }) => {
            let mut list: Vec<&[u8]> = genuine.chunks(SEALED_CHUNK_LEN).collect();
            let [from, to] = [from, to].map(|index| usize::from(index) % list.len());
            list[to] = list[from];
            chunks = list.concat();
        }
        None => {}
    }
    chunks
}

/// The file: `origin` bytes, and then the stream.
fn sealed(key: &Key<GcmSiv256>, plain: &[u8], input: &Input) -> Vec<u8> {
    let mut file = vec![0; input.origin.into()];
    if input.pulls.is_empty() {
        let mut writer = Writer::<GcmSiv256, _>::new(key, b"", file).unwrap();
        writer.write_all(plain).unwrap();
        return writer.finish().unwrap();
    }
    let source = Source::new(plain, &input.allowances);
    let mut reader = SealingReader::<GcmSiv256, _>::new(key, b"", source).unwrap();
    for pull in &input.pulls {
        let mut buffer = vec![0; pull.get(SEALED_CHUNK_LEN)];
        match reader.read(&mut buffer) {
            Ok(len) => file.extend_from_slice(&buffer[..len]),
            Err(error) => assert_eq!(error.kind(), ErrorKind::WouldBlock),
        }
    }
    while let Err(error) = reader.read_to_end(&mut file) {
        assert_eq!(error.kind(), ErrorKind::WouldBlock);
    }
    file
}

fn check_range(opener: &Opener<GcmSiv256>, model: Model<'_>, input: &Input) {
    let start = input.range.0.get(CHUNK_LEN) as u64;
    let end = input.range.1.map_or(MAX_LEN, |len| start + len.get(CHUNK_LEN) as u64);
    let Range { start: first, end: last } =
        stream::sealed_range::<GcmSiv256>(start..end).unwrap().bytes;
    let body = &model.offered[model.offered.len().min(first as usize - HEADER_LEN)..];
    let body = Source::new(body, &input.allowances);
    let mut reader = RangeReader::new(opener, start..end, body).unwrap();
    let mut model = Model { position: start, end, ..model };
    input.steps.iter().for_each(|step| _ = model.step(&mut reader, step));
    assert!(reader.into_inner().file.position() <= last - first);
}

fn check_in_place(opener: &Opener<GcmSiv256>, model: Model<'_>) {
    for (number, chunk) in (0..).zip(model.offered.chunks(SEALED_CHUNK_LEN)) {
        let mut buffer = chunk.to_vec();
        let result = opener.open_chunk_in_place(number, &mut buffer);
        assert_eq!(result.is_ok(), model.is_intact(number));
        match result {
            Ok(opened) => {
                let rest = &model.plain[number as usize * CHUNK_LEN..];
                assert!(buffer[..opened.len] == rest[..rest.len().min(CHUNK_LEN)]);
                assert_eq!(opened.ends_stream, rest.len() < CHUNK_LEN);
            }
            Err(_) => assert!(buffer == chunk),
        }
    }
}

libfuzzer_sys::fuzz_target!(|input: Input| {
    let words = (0..input.len.get(CHUNK_LEN).div_ceil(8) as u64).map(u64::to_le_bytes);
    let plain = &words.collect::<Vec<[u8; 8]>>().into_flattened()[..input.len.get(CHUNK_LEN)];
    let (key, origin) = (&[7; 32].into(), usize::from(input.origin));
    let file = sealed(key, plain, &input);
    let (start, genuine) = file.split_at(origin + HEADER_LEN);
    assert_eq!(
        stream::plain_len::<GcmSiv256>((file.len() - origin) as u64),
        Some(plain.len() as u64)
    );
    let offered = &damaged(genuine, input.damage);
    let (position, end, has_failed, knows_len) = (0, u64::MAX, false, false);
    let mut model = Model { plain, genuine, offered, position, end, has_failed, knows_len };

    let opener = Opener::new(key, b"", start.last_chunk().unwrap()).unwrap();
    check_range(&opener, model, &input);
    check_in_place(&opener, model);

    let mut source = Source::new(&[start, offered].concat(), &[]);
    source.file.set_position(origin as u64);
    let mut reader = Reader::<GcmSiv256, _>::new(key, b"", source).unwrap();
    reader.get_mut().allowances = input.allowances.into_iter();
    for step in &input.steps {
        if let Some(to) = model.step(&mut reader, step) {
            model.check_seek(to, reader.seek(to));
            assert_eq!(reader.stream_position().unwrap(), model.position);
        }
    }
});
