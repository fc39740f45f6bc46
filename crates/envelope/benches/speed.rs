//! What values and streams cost over the bare cipher: `cargo bench -p aead-envelope`.
//!
//! Each row is a ratio of two best times, taken in turns. It exits with 1 if a row misses its target.

use aead_envelope::aead::inout::InOutBuf;
use aead_envelope::aead::rand_core::SeedableRng;
use aead_envelope::aead::{Aead, AeadInOut, KeyInit, Payload};
use aead_envelope::gcm_siv::{Aes256GcmSiv, Nonce, Tag, WithBackend};
use aead_envelope::stream::{CHUNK_LEN, GcmSiv256, Key, Reader, Writer};
use aead_envelope::{Keyring, seal_with_rng};
use chacha20::ChaCha12Rng;
use std::hint::black_box;
use std::io::{self, Read, Write};
use std::ops::RangeInclusive;
use std::process::ExitCode;
use std::time::Instant;

const CALL: usize = 64 << 10;
const KEY: &Key<GcmSiv256> = &aead_envelope::aead::array::Array([7; 32]);

/// The best time of each job in seconds, over `rounds` rounds in which they take turns.
fn best_times<const N: usize>(rounds: usize, mut jobs: [&mut dyn FnMut(); N]) -> [f64; N] {
    let mut best = [f64::MAX; N];
    for _ in 0..rounds {
        for (job, best) in jobs.iter_mut().zip(&mut best) {
            let start = Instant::now();
            job();
            *best = best.min(start.elapsed().as_secs_f64());
        }
    }
    best
}

/// Prints a row, and returns whether it meets its target.
fn report(what: &str, ratio: f64, target: RangeInclusive<f64>, detail: &str) -> bool {
    let is_met = target.contains(&ratio);
    let verdict = if is_met { "met" } else { "MISSED" };
    println!("{what:52} {ratio:5.2}  {:10} {verdict:6}  {detail}", format!("{target:?}"));
    is_met
}

fn values(cipher: &Aes256GcmSiv) -> [bool; 2] {
    const COUNT: usize = 1000;
    let repeat = |job: &mut dyn FnMut() -> Vec<u8>| (0..COUNT).for_each(|_| _ = black_box(job()));
    let payload = || black_box(Payload { msg: &[1; 64], aad: b"users.email:42" });
    // This is the generator behind `rand`'s `StdRng` and `ThreadRng`.
    let [mut rng, mut ring_rng] = [1, 2].map(ChaCha12Rng::seed_from_u64);
    let (keys, nonce) = (Keyring::new(1, cipher.clone()), Nonce::default());
    let [bare, alone, in_ring] = best_times(
        500,
        [
            &mut || repeat(&mut || cipher.encrypt(black_box(&nonce), payload()).unwrap()),
            &mut || repeat(&mut || seal_with_rng(cipher, payload(), &mut rng).unwrap()),
            &mut || repeat(&mut || keys.seal_with_rng(payload(), &mut ring_rng).unwrap()),
        ],
    );
    [("seal_with_rng", alone), ("Keyring::seal_with_rng", in_ring)].map(|(name, time)| {
        let [ours, theirs] = [time, bare].map(|time| time * 1e9 / COUNT as f64);
        let detail = format!("{ours:.0} ns against {theirs:.0}");
        report(&format!("{name}, 64 B, time over encrypt"), time / bare, 0.0..=1.5, &detail)
    })
}

/// Takes everything, in a way that the compiler cannot see through.
struct Sink;

impl Write for Sink {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        Ok(black_box(bytes).len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

fn write_stream<'a, W: Write>(pieces: impl Iterator<Item = &'a [u8]>, sink: W) -> W {
    let mut writer = Writer::<GcmSiv256, _>::new(KEY, b"", sink).unwrap();
    pieces.for_each(|piece| writer.write_all(piece).unwrap());
    writer.finish().unwrap()
}

fn read_stream(source: impl Read, output: &mut [u8]) -> usize {
    let mut reader = Reader::<GcmSiv256, _>::new(KEY, b"", source).unwrap();
    let lengths = std::iter::repeat_with(|| reader.read(black_box(output)).unwrap());
    lengths.take_while(|&len| len > 0).sum()
}

/// The bare cipher gets the same input in messages of a chunk's length, and one output of 64 KiB.
fn streams(cipher: &Aes256GcmSiv, mebibytes: usize) -> [bool; 2] {
    let (plain, nonce) = (vec![1; mebibytes << 20], Nonce::default());
    let stream = write_stream(plain.chunks(CALL), Vec::new());
    let messages =
        cipher.encrypt(&nonce, &plain[..CHUNK_LEN]).unwrap().repeat(plain.len() / CHUNK_LEN);
    let [mut sealed, mut opened, mut read] = [(); 3].map(|()| vec![0; CALL]);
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
    let rounds = 3072 / mebibytes;
    let writing =
        best_times(rounds, [&mut seal, &mut || _ = write_stream(plain.chunks(CALL), Sink)]);
    let mut read_all = || assert_eq!(read_stream(&stream[..], &mut read), plain.len());
    let reading = best_times(rounds, [&mut open, &mut read_all]);

    [("Writer", writing, 0.9), ("Reader", reading, 0.8)].map(|(name, [bare, time], target)| {
        let [ours, theirs] = [time, bare].map(|time| plain.len() as f64 / time / 1e9);
        let what = format!("{name}, {mebibytes} MiB, speed over the bare cipher");
        report(
            &what,
            bare / time,
            target..=f64::INFINITY,
            &format!("{ours:.1} GB/s against {theirs:.1}"),
        )
    })
}

/// A source that seals `calls` pieces of 64 KiB as they are asked for.
struct Sealing {
    writer: Writer<GcmSiv256, std::collections::VecDeque<u8>>,
    calls: usize,
}

impl Read for Sealing {
    fn read(&mut self, output: &mut [u8]) -> io::Result<usize> {
        if self.writer.get_ref().is_empty() && self.calls > 0 {
            self.calls -= 1;
            self.writer.write_all(&[1; CALL])?;
            if self.calls == 0 { self.writer.try_finish()? } else { self.writer.flush()? }
        }
        self.writer.get_mut().read(output)
    }
}

fn scaling() -> bool {
    let there_and_back = |mebibytes: usize| {
        let writer = Writer::new(KEY, b"", Default::default()).unwrap();
        let source = Sealing { writer, calls: (mebibytes << 20) / CALL };
        assert_eq!(read_stream(source, &mut vec![0; CALL]), mebibytes << 20);
    };
    let [small, large] = best_times(3, [&mut || there_and_back(200), &mut || there_and_back(2048)]);
    // 2 GiB is 10.24 times 200 MiB, and the target allows a tenth either way.
    let detail = format!("{large:.3} s against {small:.3}");
    report("sealing and opening 2 GiB, time over 200 MiB", large / small, 9.2..=11.3, &detail)
}

fn main() -> ExitCode {
    let cipher = Aes256GcmSiv::new(KEY);
    println!("AES-256-GCM-SIV on the {} back end", cipher.backend());
    let rows = [values(&cipher), streams(&cipher, 4), streams(&cipher, 128)];
    if scaling() && rows.as_flattened().iter().all(|&is_met| is_met) {
        ExitCode::SUCCESS
    } else {
        ExitCode::FAILURE
    }
}
