//! Counter mode over whole strides, with room for a hash between the rounds.
//!
//! Each loop has a frame of its own, so it has one copy however often a mode uses it.

use super::cipher::{Rounds, TunedBackend};
use crate::counter::{Counter, Counters};
use crate::variant::Variant;
use cipher::inout::InOutBuf;
use simd_kit::{Absorb, STRIDE, Steps, prefetch, take};

/// A hash that runs beside AES reads too slowly for the CPU to fetch far enough ahead by itself.
/// This is about what it reads in the time that RAM takes to answer.
const PREFETCH_DISTANCE: usize = 1024;

impl<A: Variant, V: TunedBackend> Rounds<'_, A, V> {
    pub(super) const STRIDE_LEN: usize = STRIDE * V::BYTES;

    /// Counter mode over all of `buffer`, from `done` bytes into the keystream.
    #[cfg_attr(not(unoptimised), inline(always))]
    pub(super) fn strides<N: Counter>(
        self,
        first: V::Lane,
        done: usize,
        mut buffer: InOutBuf<'_, '_, u8>,
    ) {
        self.cpu.apart(
            #[inline(always)]
            move || {
                let mut counters = Counters::new(first, done);
                while buffer.len() >= Self::STRIDE_LEN {
                    self.finish_stride(
                        self.start_stride::<N>(&mut counters, &mut (), &[]),
                        &mut buffer,
                    );
                }
                self.by_fours(counters, buffer);
            },
        );
    }

    /// Counter mode over `buffer`, while `hash` takes `other`. The two are equally many whole strides.
    #[cfg_attr(not(unoptimised), inline(always))]
    pub(super) fn strides_beside_hash<N: Counter, H: Absorb<V>>(
        self,
        first: V::Lane,
        mut buffer: InOutBuf<'_, '_, u8>,
        mut hash: H,
        mut other: &[u8],
    ) -> H {
        assert!(buffer.len() == other.len());
        self.cpu.apart(
            #[inline(always)]
            move || {
                let (mut counters, mut steps) = (Counters::new(first, 0), hash.to_steps());
                while !buffer.is_empty() {
                    // Checked any later, this splits the loop, and the hash moves behind the rounds.
                    assert!(buffer.len() >= Self::STRIDE_LEN);
                    let hashed: &[u8];
                    (hashed, other) = other.split_at(Self::STRIDE_LEN);
                    prefetch(&other[other.len().min(PREFETCH_DISTANCE)..], Self::STRIDE_LEN);
                    self.finish_stride(
                        self.start_stride::<N>(&mut counters, &mut steps, hashed),
                        &mut buffer,
                    );
                }
                hash.resume(steps);
                hash
            },
        )
    }

    /// Counter mode over `buffer`, while `hash` takes its input. It is a whole number of strides.
    #[cfg_attr(not(unoptimised), inline(always))]
    pub(super) fn hash_then_strides<N: Counter, H: Absorb<V>>(
        self,
        first: V::Lane,
        mut buffer: InOutBuf<'_, '_, u8>,
        mut hash: H,
    ) -> H {
        self.cpu.apart(
            #[inline(always)]
            move || {
                let (mut counters, mut steps) = (Counters::new(first, 0), hash.to_steps());
                while !buffer.is_empty() {
                    let hashed = &buffer.get_in()[..Self::STRIDE_LEN];
                    let blocks = self.start_stride::<N>(&mut counters, &mut steps, hashed);
                    self.finish_stride(blocks, &mut buffer);
                }
                hash.resume(steps);
                hash
            },
        )
    }

    /// Counter mode over `buffer`, which has the hash's lead and at least one stride. The output of
    /// each stride is hashed between the rounds of the next. What follows the last whole stride is
    /// encrypted, but left for the caller to hash.
    #[cfg_attr(not(unoptimised), inline(always))]
    pub(super) fn strides_then_hash<N: Counter, H: Absorb<V>>(
        self,
        first: V::Lane,
        mut buffer: InOutBuf<'_, '_, u8>,
        mut hash: H,
    ) -> H {
        self.cpu.apart(
            #[inline(always)]
            move || {
                let lead = hash.lead();
                if const { H::HAS_LEAD } && lead > 0 {
                    let mut front = take(&mut buffer, lead);
                    self.by_fours::<N>(Counters::new(first, 0), front.reborrow());
                    hash.absorb_padded(front.get_out());
                }
                // Checked any later, this holds back the powers of the hash key until the rounds are done.
                assert!(buffer.len() >= Self::STRIDE_LEN);
                let (mut counters, mut steps) = (Counters::new(first, lead), hash.to_steps());
                let blocks = self.start_stride::<N>(&mut counters, &mut (), &[]);
                let mut output = self.finish_stride(blocks, &mut buffer);
                while buffer.len() >= Self::STRIDE_LEN {
                    let blocks = self.start_stride(&mut counters, &mut steps, output);
                    output = self.finish_stride(blocks, &mut buffer);
                }
                self.by_fours(counters, buffer);
                steps.absorb_stride(output);
                hash.resume(steps);
                hash
            },
        )
    }
}
