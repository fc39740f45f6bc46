//! The timed loops.

use crate::in_place::InPlace;
use crate::operation::{Operation, Packets};
use crate::timing::{Trial, repeat};
use std::hint::black_box;
use std::io;
use std::time::{Duration, Instant};

const CACHE_LINE: usize = 64;
const PAGE: usize = 4096;
/// The bytes worked on between two readings of the clock: enough to hide what a reading costs, and
/// few enough to stay in a first-level cache of 32 KiB.
const STRETCH_LEN: usize = 24_000;

/// Memory that starts on a page, so that no contender gains by the allocator's luck.
pub struct Aligned(Vec<u8>, usize);

impl Aligned {
    /// `len` bytes.
    pub fn new(len: usize) -> Self {
        Self(vec![0x5a; len + PAGE], len)
    }

    /// The bytes.
    pub fn bytes(&mut self) -> &mut [u8] {
        let start = self.0.as_ptr().align_offset(PAGE);
        &mut self.0[start..][..self.1]
    }
}

/// Takes everything, in a way that the compiler cannot see through.
pub struct Sink;

impl io::Write for Sink {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        Ok(black_box(bytes).len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// A trial of `operation` on the ciphers that `build` makes.
pub(crate) fn trial<C: InPlace>(
    operation: Operation,
    build: impl Fn() -> C + Send + 'static,
) -> Trial {
    match operation {
        Operation::SetUp => repeat(move || _ = black_box(&build())),
        Operation::Seal(len) => {
            let (cipher, mut buffer) = (build(), Aligned::new(len + C::TAG_LEN));
            repeat(move || cipher.seal(black_box(buffer.bytes())))
        }
        Operation::SetUpAndSeal(len) => {
            let mut buffer = Aligned::new(len + C::TAG_LEN);
            repeat(move || build().seal(black_box(buffer.bytes())))
        }
        Operation::Open(len) => with_packets(&build, Packets::one(len), open),
        Operation::SealAll(packets) => with_packets(&build, packets, seal),
        Operation::OpenAll(packets) => with_packets(&build, packets, open),
    }
}

/// Packets that follow each other in memory, each from the start of a cache line.
struct Stretch<'a> {
    memory: &'a mut [u8],
    lengths: &'a [usize],
    batch_len: usize,
}

impl<'a> Stretch<'a> {
    /// The packets of the next batch, with their ciphers.
    fn next_batch<C>(
        &mut self,
        ciphers: &'a [C],
    ) -> Option<impl Iterator<Item = (&'a C, &'a mut [u8])>> {
        let lengths = self.lengths.split_off(..self.batch_len)?;
        Some(ciphers.iter().cycle().zip(lengths).map(|(cipher, &len)| {
            let slot = self.memory.split_off_mut(..slot_len(len)).expect("a slot for each packet");
            (cipher, black_box(&mut slot[..len]))
        }))
    }
}

fn slot_len(len: usize) -> usize {
    len.next_multiple_of(CACHE_LINE)
}

fn seal<'a, C: InPlace>(ciphers: &'a [C], mut stretch: Stretch<'a>) {
    while let Some(batch) = stretch.next_batch(ciphers) {
        C::seal_all(batch);
    }
}

fn open<'a, C: InPlace>(ciphers: &'a [C], mut stretch: Stretch<'a>) {
    while let Some(batch) = stretch.next_batch(ciphers) {
        assert!(C::open_all(batch));
    }
}

/// A trial whose operation is `work` on the pool of `packets`.
fn with_packets<C: InPlace>(
    build: &dyn Fn() -> C,
    packets: Packets,
    work: for<'a> fn(&'a [C], Stretch<'a>),
) -> Trial {
    // Ciphers never compare keys, so separate values cost what different keys would.
    let ciphers: Vec<C> = (0..packets.keys).map(|_| build()).collect();
    let mut pool: Vec<Vec<u8>> =
        packets.pool().iter().map(|len| vec![0x5a; len + C::TAG_LEN]).collect();
    pool.iter_mut().for_each(|packet| ciphers[0].seal(packet));
    in_stretches(pool, packets, Box::new(move |stretch| work(&ciphers, stretch)))
}

/// Lays out batches from `pool` while the clock is stopped, and times `work` on them.
fn in_stretches(
    mut pool: Vec<Vec<u8>>,
    packets: Packets,
    mut work: Box<dyn FnMut(Stretch<'_>) + Send>,
) -> Trial {
    let pool_len: usize = pool.iter().map(|packet| slot_len(packet.len())).sum();
    let batches_in_cache = (STRETCH_LEN * pool.len() / pool_len / packets.count).max(1);
    let most_packets = if packets.in_cache { batches_in_cache * packets.count } else { pool.len() };
    let longest = pool.iter().map(Vec::len).max().expect("at least one packet");
    let mut memory = Aligned::new(most_packets * slot_len(longest));
    let (mut lengths, mut random) = (Vec::new(), 1);
    Box::new(move |operations| {
        let (mut elapsed, total) = (Duration::ZERO, operations as usize * pool.len());
        for start in (0..total).step_by(most_packets) {
            let (memory, mut used) = (memory.bytes(), 0);
            lengths.clear();
            for number in start..total.min(start + most_packets) {
                if number % pool.len() == 0 {
                    shuffle(&mut pool, &mut random);
                }
                let packet = &pool[number % pool.len()];
                memory[used..][..packet.len()].copy_from_slice(packet);
                lengths.push(packet.len());
                used += slot_len(packet.len());
            }
            if !packets.in_cache {
                flush(&memory[..used]);
            }
            let clock = Instant::now();
            work(Stretch { memory, lengths: &lengths, batch_len: packets.count });
            elapsed += clock.elapsed();
        }
        elapsed
    })
}

/// Moves `memory` out of every cache.
#[allow(unsafe_code)]
fn flush(memory: &[u8]) {
    for line in memory.chunks(CACHE_LINE).map(<[u8]>::as_ptr) {
        // SAFETY: the address is within the slice, and its contents stay as they are. The second
        // instruction only waits for the first.
        unsafe {
            #[cfg(target_arch = "x86_64")]
            std::arch::asm!("clflush [{0}]", "mfence", in(reg) line);
            #[cfg(target_arch = "aarch64")]
            std::arch::asm!("dc civac, {0}", "dsb sy", in(reg) line);
        }
    }
}

/// Keeps the branch predictor from learning the lengths. The generator is Marsaglia's xorshift64.
fn shuffle(packets: &mut [Vec<u8>], state: &mut u64) {
    for last in (1..packets.len()).rev() {
        *state ^= *state << 13;
        *state ^= *state >> 7;
        *state ^= *state << 17;
        packets.swap(last, (*state % (last as u64 + 1)) as usize);
    }
}
