//! Streams, short and long, and under each suite.

use crate::KEY;
use crate::report::{Report, times};
use aead_envelope::aead::inout::InOutBuf;
use aead_envelope::aead::{Aead, AeadInOut};
use aead_envelope::gcm_siv::{Aes256GcmSiv, Nonce, Tag};
use aead_envelope::stream::{CHUNK_LEN, HEADER_LEN, Key, MAX_LEN, Suite};
use aead_envelope::stream::{Gcm128, Gcm256, GcmSiv128, GcmSiv256};
use aead_envelope::stream::{Opener, RangeReader, Reader, Sealer, SealingReader, Writer};
use bench_kit::Sink;
use std::hint::black_box;
use std::io::{self, Read, Write};

/// The length of each read and write.
const CALL: usize = 64 << 10;

fn write_stream<S: Suite, W: Write>(key: &Key<S>, plain: &[u8], sink: W) -> W {
    let mut writer = Writer::<S, _>::new(key, b"", sink).unwrap();
    plain.chunks(CALL).for_each(|piece| writer.write_all(piece).unwrap());
    writer.finish().unwrap()
}

/// Reads to the end, and returns how many bytes came.
fn drain(reader: io::Result<impl Read>, output: &mut [u8]) -> usize {
    let mut reader = reader.unwrap();
    let lengths = std::iter::repeat_with(|| reader.read(black_box(output)).unwrap());
    lengths.take_while(|&len| len > 0).sum()
}

fn opener(stream: &[u8]) -> Opener<GcmSiv256> {
    Opener::new(KEY, b"", stream.first_chunk().unwrap()).unwrap()
}

/// Each job includes the stream's set-up.
pub(crate) fn short(report: &mut Report) {
    let plain: &[u8] = &[1; 100];
    let stream: &[u8] = &write_stream::<GcmSiv256, _>(KEY, plain, Vec::new());
    let [sealer, writer, sealing_reader, opener, reader] = times([
        &mut || {
            let mut sealer = Sealer::<GcmSiv256>::new(KEY, b"").unwrap();
            sealer.seal_last(black_box(plain), black_box(&mut [0; 128])).unwrap();
        },
        &mut || _ = write_stream::<GcmSiv256, _>(KEY, black_box(plain), Sink),
        &mut || _ = drain(SealingReader::<GcmSiv256, _>::new(KEY, b"", plain), &mut [0; 128]),
        &mut || {
            let (stream, output) = (black_box(stream), &mut [0; 128]);
            assert!(opener(stream).open_chunks(0, &stream[HEADER_LEN..], output).is_ok());
        },
        &mut || _ = drain(Reader::<GcmSiv256, _>::new(KEY, b"", black_box(stream)), &mut [0; 128]),
    ]);
    report.time("Writer, 100 B, time over Sealer", writer, sealer, Some(1.3));
    report.time("SealingReader, 100 B, time over Sealer", sealing_reader, sealer, None);
    report.time("Reader, 100 B, time over Opener", reader, opener, Some(1.3));
}

/// The bare cipher gets the same input in messages of a chunk's length, and one output of 64 KiB.
pub(crate) fn long(cipher: &Aes256GcmSiv, mebibytes: usize, report: &mut Report) {
    let (plain, nonce) = (vec![1; mebibytes << 20], Nonce::default());
    let stream = write_stream::<GcmSiv256, _>(KEY, &plain, Vec::new());
    let messages =
        cipher.encrypt(&nonce, &plain[..CHUNK_LEN]).unwrap().repeat(plain.len() / CHUNK_LEN);
    let [mut sealed, mut pulled, mut opened, mut read, mut part] = [(); 5].map(|()| vec![0; CALL]);
    let slot = |index: usize| index * CHUNK_LEN % CALL..index * CHUNK_LEN % CALL + CHUNK_LEN;

    let mut seal = || {
        for (index, message) in plain.chunks(CHUNK_LEN).enumerate() {
            let buffer = InOutBuf::new(message, &mut sealed[slot(index)]).unwrap();
            black_box(cipher.encrypt_inout_detached(&nonce, &[], buffer).unwrap());
        }
    };
    let mut open = || {
        for (index, message) in messages.chunks(CHUNK_LEN + size_of::<Tag>()).enumerate() {
            let (ciphertext, tag) = message.split_at(CHUNK_LEN);
            let buffer = InOutBuf::new(ciphertext, &mut opened[slot(index)]).unwrap();
            cipher.decrypt_inout_detached(&nonce, &[], buffer, tag.try_into().unwrap()).unwrap();
        }
    };
    let mut write = || _ = write_stream::<GcmSiv256, _>(KEY, &plain, Sink);
    let mut pull = || {
        let reader = SealingReader::<GcmSiv256, _>::new(KEY, b"", &plain[..]);
        assert_eq!(drain(reader, &mut pulled), stream.len());
    };
    let [sealing, writer, sealing_reader] = times([&mut seal, &mut write, &mut pull]);
    let mut read_all = || {
        let reader = Reader::<GcmSiv256, _>::new(KEY, b"", &stream[..]);
        assert_eq!(drain(reader, &mut read), plain.len());
    };
    let mut read_range = || {
        let opener = opener(&stream);
        let reader = RangeReader::new(&opener, 9..MAX_LEN, &stream[HEADER_LEN..]);
        assert_eq!(drain(reader, &mut part), plain.len() - 9);
    };
    let [opening, reader, range_reader] = times([&mut open, &mut read_all, &mut read_range]);

    for (name, time, base_name, base, floor) in [
        ("Writer", writer, "the bare cipher", sealing, 0.9),
        ("SealingReader", sealing_reader, "the bare cipher", sealing, 0.8),
        ("Reader", reader, "the bare cipher", opening, 0.8),
        ("RangeReader", range_reader, "Reader", reader, 0.95),
    ] {
        let [ours, theirs] = [time, base].map(|time| plain.len() as f64 / time);
        let what = format!("{name}, {mebibytes} MiB, speed over {base_name}");
        let detail = format!("{ours:.1} GB/s against {theirs:.1}");
        report.row(&what, base / time, Some(floor..=f64::INFINITY), &detail);
    }
}

pub(crate) fn scaling(report: &mut Report) {
    let there_and_back = |mebibytes: u64| {
        let plain = io::repeat(1).take(mebibytes << 20);
        let stream = SealingReader::<GcmSiv256, _>::new(KEY, b"", plain).unwrap();
        let len = drain(Reader::<GcmSiv256, _>::new(KEY, b"", stream), &mut vec![0; CALL]);
        assert_eq!(len as u64, mebibytes << 20);
    };
    let both = times([&mut || there_and_back(200), &mut || there_and_back(2048)]);
    report.proportion("sealing and opening 2 GiB, time over 200 MiB", both, 10.24);
}

pub(crate) fn each_suite() {
    fn row<S: Suite>(name: &str) {
        let (key, plain, mut output) = (&Key::<S>::default(), vec![1; 4 << 20], vec![0; CALL]);
        let stream = write_stream::<S, _>(key, &plain, Vec::new());
        let mut write = || _ = write_stream::<S, _>(key, &plain, Sink);
        let mut read = || _ = drain(Reader::<S, _>::new(key, b"", &stream[..]), &mut output);
        let [writing, reading] =
            times([&mut write, &mut read]).map(|time| plain.len() as f64 / time);
        println!("{name:16} 4 MiB: Writer {writing:4.1} GB/s, Reader {reading:4.1} GB/s");
    }

    row::<GcmSiv128>("GcmSiv128");
    row::<GcmSiv256>("GcmSiv256");
    row::<Gcm128>("Gcm128");
    row::<Gcm256>("Gcm256");
}
