//! The timed loops.

use crate::in_place::InPlace;
use crate::operation::{BATCH_LEN, Operation, Packets};
use crate::timing::{Trial, repeat};
use std::hint::black_box;
use std::time::{Duration, Instant};

const CACHE_LINE: usize = 64;
/// The bytes worked on between two readings of the clock: enough to hide what a reading costs, and
/// few enough to stay in a first-level cache of 32 KiB.
const STRETCH_LEN: usize = 24_000;

/// Memory that starts on a cache line, so that no contender gains by the allocator's luck.
pub struct Aligned(Vec<u8>, usize);

impl Aligned {
    /// `len` bytes.
    pub fn new(len: usize) -> Self {
        Self(vec![0x5a; len + CACHE_LINE], len)
    }

    /// The bytes.
    pub fn bytes(&mut self) -> &mut [u8] {
        let start = self.0.as_ptr().align_offset(CACHE_LINE);
        &mut self.0[start..][..self.1]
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
        Operation::Open(len) => with_packets(&build, Packets::One(len), true, open::<C, 1>),
        Operation::SealAll(packets @ Packets::One(_)) => {
            with_packets(&build, packets, false, seal::<C, 1>)
        }
        Operation::OpenAll(packets @ Packets::One(_)) => {
            with_packets(&build, packets, true, open::<C, 1>)
        }
        Operation::SealAll(packets) => with_packets(&build, packets, false, seal::<C, BATCH_LEN>),
        Operation::OpenAll(packets) => with_packets(&build, packets, true, open::<C, BATCH_LEN>),
    }
}

/// Memory cut into slots of one size, and the length of the packet at the start of each.
struct Slots<'a> {
    memory: &'a mut [u8],
    slot_len: usize,
    lengths: &'a [usize],
}

/// The packets of each batch in `slots`, with their ciphers.
fn batches<'a, C, const COUNT: usize>(
    ciphers: &'a [C],
    Slots { memory, slot_len, lengths }: Slots<'a>,
) -> impl Iterator<Item = impl Iterator<Item = (&'a C, &'a mut [u8])>> {
    let batches = memory.chunks_exact_mut(COUNT * slot_len).zip(lengths.chunks_exact(COUNT));
    batches.map(move |(mut memory, lengths)| {
        ciphers.iter().cycle().zip(lengths).map(move |(cipher, &len)| {
            let slot = memory.split_off_mut(..slot_len).expect("a slot for each packet");
            (cipher, black_box(&mut slot[..len]))
        })
    })
}

fn seal<C: InPlace, const COUNT: usize>(ciphers: &[C], slots: Slots<'_>) {
    batches::<C, COUNT>(ciphers, slots).for_each(C::seal_all::<COUNT>);
}

fn open<C: InPlace, const COUNT: usize>(ciphers: &[C], slots: Slots<'_>) {
    assert!(batches::<C, COUNT>(ciphers, slots).all(C::open_all::<COUNT>));
}

/// A trial whose operation is `work` on one batch of `packets`.
fn with_packets<C: InPlace>(
    build: &dyn Fn() -> C,
    packets: Packets,
    needs_ciphertexts: bool,
    work: fn(&[C], Slots<'_>),
) -> Trial {
    // Ciphers never compare keys, so separate values cost what different keys would.
    let keys = if matches!(packets, Packets::OwnKeys(_)) { BATCH_LEN } else { 1 };
    let ciphers: Vec<C> = (0..keys).map(|_| build()).collect();
    let mut sealed: Vec<Vec<u8>> =
        packets.lengths().iter().map(|len| vec![0x5a; len + C::TAG_LEN]).collect();
    sealed.iter_mut().for_each(|packet| ciphers[0].seal(packet));
    in_stretches(sealed, needs_ciphertexts, Box::new(move |slots| work(&ciphers, slots)))
}

/// Lays out several batches of `sealed` while the clock is stopped, and times `work` on them.
fn in_stretches(
    mut sealed: Vec<Vec<u8>>,
    needs_ciphertexts: bool,
    mut work: Box<dyn FnMut(Slots<'_>) + Send>,
) -> Trial {
    let longest = sealed.iter().map(Vec::len).max().expect("at least one packet");
    let slot_len = longest.next_multiple_of(CACHE_LINE);
    let batch_len = sealed.len() * slot_len;
    let most_batches = (STRETCH_LEN / batch_len).max(1);
    let mut memory = Aligned::new(most_batches * batch_len);
    let (mut lengths, mut random) = (Vec::new(), 1);
    Box::new(move |mut left| {
        let mut elapsed = Duration::ZERO;
        while left > 0 {
            let batches = left.min(most_batches as u64);
            let memory = &mut memory.bytes()[..batches as usize * batch_len];
            lengths.clear();
            for batch in memory.chunks_exact_mut(batch_len) {
                shuffle(&mut sealed, &mut random);
                lengths.extend(sealed.iter().map(Vec::len));
                if needs_ciphertexts {
                    for (slot, packet) in batch.chunks_exact_mut(slot_len).zip(&sealed) {
                        slot[..packet.len()].copy_from_slice(packet);
                    }
                }
            }
            let start = Instant::now();
            work(Slots { memory, slot_len, lengths: &lengths });
            elapsed += start.elapsed();
            left -= batches;
        }
        elapsed
    })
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
