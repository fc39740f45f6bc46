//! Streams, chunk by chunk and through `std::io`.

use super::{Constant, cipher_secrets};
use crate::stack::dead_stack::search::{Recording, Secrets, report, search};
use crate::stack::dead_stack::{NONCE_BYTE, secrets};
use aead_envelope::stream::hazmat::ChunkSealer;
use aead_envelope::stream::{CHUNK_LEN, Header, Key, Opener, Reader, Sealer, Suite, Writer};
use aead_envelope::stream::{RangeReader, SealingReader, sealed_chunk_len};
use hkdf::Hkdf;
use sha2::Sha512;
use std::hint::black_box;
use std::io::{Cursor, Read, Seek, SeekFrom, Write};
use std::mem::MaybeUninit;

const CONTEXT: &[u8] = b"file";
const SALT: [u8; 24] = [NONCE_BYTE; 24];
/// One whole batch, one chunk more, and a short last one.
const CHUNKS: usize = 6;
const WHOLE_LEN: usize = (CHUNKS - 1) * CHUNK_LEN;
const LEN: usize = WHOLE_LEN + 700;
const ROOM: usize = CHUNKS * CHUNK_LEN;

static PLAIN: [u8; LEN] = [1; LEN];

/// What C2SP's chunked encryption derives from the user's key.
struct Derived {
    key: Vec<u8>,
    nonces: [[u8; 12]; CHUNKS],
    header: Header,
}

fn derive<S: Suite>(key: &[u8]) -> Derived {
    let (mut padded, mut output) = (key.to_vec(), vec![0; key.len() + 12 + 32]);
    padded.resize(64, 0);
    let info = [b"c2sp.org/chunked-encryption@v1+", S::NAME.as_bytes(), &[0], &SALT, CONTEXT];
    let hkdf = Hkdf::<Sha512>::from_prk(&padded).expect("64 bytes");
    hkdf.expand_multi_info(&info, &mut output).expect("a short output");
    let (key, rest) = output.split_at(key.len());
    let (base_nonce, commitment) = rest.split_first_chunk::<12>().expect("a nonce");
    let mut nonces = [*base_nonce; CHUNKS];
    (0..).zip(&mut nonces).for_each(|(chunk, nonce)| nonce[11] ^= chunk);
    let header = [&SALT, commitment].concat().try_into().expect("a header's length");
    Derived { key: key.to_vec(), nonces, header }
}

fn secrets_of<S: Suite>(key: &[u8]) -> Secrets {
    let derived = derive::<S>(key);
    let pads = [0x36, 0x5c].map(|pad| ("HMAC pad", key.iter().map(|byte| byte ^ pad).collect()));
    let mut secrets =
        [&secrets::raw(key)[..], &pads, &[("stream key", derived.key.clone())]].concat();
    secrets
        .extend(derived.nonces.iter().flat_map(|nonce| cipher_secrets::<S>(&derived.key, nonce)));
    secrets
}

fn record_chunks<S: Suite>(key: &Key<S>, header: &Header, recording: &mut Recording) {
    recording.record_set_up_of("Sealer::with_rng", &|| {
        Sealer::<S>::with_rng(key, CONTEXT, &mut Constant)
    });
    recording.record_set_up_of("ChunkSealer::from_header", &|| {
        ChunkSealer::<S>::from_header(key, CONTEXT, header)
    });
    recording.record_set_up_of("Opener::new", &|| Opener::<S>::new(key, CONTEXT, header));
    recording.record_set_up_of("failed Opener::new", &|| Opener::<S>::new(key, b"other", header));

    let mut sealer = Sealer::<S>::with_rng(key, CONTEXT, &mut Constant).expect("a salt");
    assert_eq!(sealer.header(), header, "the search has derived other secrets than the stream's");
    let ([mut sealed, mut plain], mut len) = ([[0; ROOM]; 2], 0);
    recording.record("seal_chunks", &mut || {
        len = sealer.seal_chunks(&PLAIN[..WHOLE_LEN], &mut sealed).expect("room");
    });
    recording.record("seal_last", &mut || {
        len += sealer.seal_last(&PLAIN[WHOLE_LEN..], &mut sealed[len..]).expect("room");
    });
    recording.publish(&sealed);

    let opener = Opener::<S>::new(key, CONTEXT, header).expect("the stream's key");
    for (step, first_chunk) in [("open_chunks", 0), ("failed open_chunks", 1)] {
        recording.record(step, &mut || {
            let opened = opener.open_chunks(first_chunk, &sealed[..len], &mut plain);
            assert_eq!(opened.is_ok(), first_chunk == 0);
        });
    }
    recording.record("RangeReader", &mut || {
        let mut reader = RangeReader::new(&opener, 9..LEN as u64, &sealed[..len]).expect("a range");
        reader.read_exact(&mut plain[9..LEN]).expect("the whole range");
    });
    for (step, chunk) in [("open_chunk_in_place", 0), ("failed open_chunk_in_place", 1)] {
        let buffer = &mut plain[..sealed_chunk_len::<S>()];
        buffer.copy_from_slice(&sealed[..buffer.len()]);
        recording.record(step, &mut || {
            assert_eq!(opener.open_chunk_in_place(chunk, buffer).is_ok(), chunk == 0);
        });
    }
}

/// These keep their keys on the heap, so not even the caller's frame may hold one.
fn record_io<S: Suite>(key: &Key<S>, recording: &mut Recording) {
    let [mut sealed, mut plain] = [[0; ROOM]; 2];
    let mut sink = Some(Cursor::new(&mut sealed[..]));
    // `finish` moves the writer with its padding, which must not hold what this check has derived.
    let mut place = MaybeUninit::zeroed();
    let writer = black_box(&mut place).write(None);
    recording.record("Writer::with_rng", &mut || {
        let sink = sink.take().expect("one call");
        *writer = Writer::<S, _>::with_rng(key, CONTEXT, sink, &mut Constant).ok();
    });
    for piece in [&PLAIN[..700], &PLAIN[700..]] {
        let writer = writer.as_mut().expect("a writer");
        recording.record("write", &mut || writer.write_all(piece).expect("room"));
        recording.record("flush", &mut || writer.flush().expect("room"));
    }
    let mut len: usize = 0;
    recording.record("finish", &mut || {
        len = writer.take().expect("a writer").finish().expect("room").position() as usize;
    });
    recording.record("SealingReader", &mut || {
        let reader = SealingReader::<S, _>::with_rng(key, CONTEXT, &PLAIN[..], &mut Constant);
        reader.expect("a salt").read_exact(&mut sealed[..len]).expect("the whole stream");
    });

    for (step, len) in [("read", len), ("failed read", len - 1)] {
        let mut reader = None;
        recording.record("Reader::new", &mut || {
            reader = Reader::<S, _>::new(key, CONTEXT, Cursor::new(&sealed[..len])).ok();
        });
        let opened = reader.as_mut().expect("a reader");
        recording.record("read", &mut || opened.read_exact(&mut plain[..700]).expect("a chunk"));
        recording.record(step, &mut || {
            assert_eq!(opened.read_exact(&mut plain[700..LEN]).is_ok(), step == "read");
        });
        recording.record("seek", &mut || _ = black_box(opened.seek(SeekFrom::End(-9))));
        recording.record("drop", &mut || reader = None);
    }
}

pub(super) fn is_clean<S: Suite>(name: &str) -> bool {
    let findings = search(size_of::<Key<S>>(), &secrets_of::<S>, &|key, recording| {
        let Derived { nonces, header, .. } = derive::<S>(key);
        // Nonces are derived from the key, but knowing them helps nobody to open or forge a chunk.
        recording.publish(&[nonces.as_flattened(), &header].concat());
        let key: &Key<S> = key.try_into().expect("the suite's key size");
        record_chunks::<S>(key, &header, recording);
        record_io::<S>(key, recording);
    });
    report(name, &findings)
}
