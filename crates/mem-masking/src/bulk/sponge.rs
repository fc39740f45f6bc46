//! The permutation as a sponge, in words or in the lanes of vectors.

use super::Words;
use crate::blake2b::{permute, run, run_in_lanes};
use mode_kit::SMALL_CPU;
use mode_kit::passage::Passage;
use mode_kit::secret::Secret;
use mode_kit::simd::{Kernel, LANE, Vector};
use mode_kit::sponge::{Input, Sponge};
use mode_kit::unroll;

/// Work on one sponge. It must give each string in one piece, and a ciphertext last.
pub trait SpongeJob {
    /// Its result.
    type Output;
    /// Writes the first state.
    fn start(&self, state: &mut Words);
    /// Does it. Mark this `#[inline(always)]`.
    fn run(self, sponge: &mut impl Sponge) -> Self::Output;
}

#[inline(never)]
pub(super) fn run_in_words<J: SpongeJob>(rounds: usize, job: J) -> J::Output {
    let mut words = Secret::new([0; 16]);
    job.start(&mut words);
    job.run(&mut InWords { words: &mut words, rounds })
}

struct InWords<'a> {
    words: &'a mut Words,
    rounds: usize,
}

impl Sponge for InWords<'_> {
    #[inline(always)]
    fn permute(&mut self) {
        permute(self.words, self.rounds);
    }

    #[inline(always)]
    fn exchange(&mut self, _at: usize, mut piece: Passage<'_>, input: Input) {
        let mut words = self.words.iter_mut();
        for word in words.by_ref().take(piece.len() / 8) {
            exchange_word(word, piece.take(8), input);
        }
        if let Some(word) = words.next().filter(|_| !piece.is_empty()) {
            exchange_word(word, piece, input);
        }
    }

    /// With the rounds inlined, the state stays in the registers from block to block.
    #[inline(always)]
    fn whole_blocks(&mut self, rate: usize, data: &mut Passage<'_>, input: Input) {
        while data.len() >= rate {
            if SMALL_CPU {
                self.permute();
            } else {
                run::<u64, false, 1>(core::array::from_mut(self.words), self.rounds);
            }
            self.exchange(0, data.take(rate), input);
        }
    }
}

#[inline(always)]
fn exchange_word(word: &mut u64, mut piece: Passage<'_>, input: Input) {
    let given = match piece.input().first_chunk() {
        Some(bytes) => u64::from_le_bytes(*bytes),
        None => piece.input().iter().rev().fold(0, |given, &byte| given << 8 | u64::from(byte)),
    };
    let sum = *word ^ given;
    if let Some(output) = piece.output() {
        match output.first_chunk_mut() {
            Some(bytes) => *bytes = sum.to_le_bytes(),
            None => {
                output.iter_mut().zip(sum.to_le_bytes()).for_each(|(place, byte)| *place = byte)
            }
        }
    }
    *word = if input == Input::Replaces { given } else { sum };
}

/// Runs a job with a number of rounds.
pub(super) struct RunInLanes<J>(pub(super) usize, pub(super) J);

impl<J: SpongeJob> Kernel for RunInLanes<J> {
    type Output = J::Output;

    #[inline(always)]
    fn run<V: Vector>(self, token: V::Token) -> J::Output {
        let Self(rounds, job) = self;
        let mut words = [0; 16];
        job.start(&mut words);
        let mut pairs = [V::Lane::zero(token); 8];
        for (pair, &[low, high]) in pairs.iter_mut().zip(words.as_chunks().0) {
            *pair = V::Lane::constant(token, u128::from(high) << 64 | u128::from(low));
        }
        job.run(&mut InLanes { pairs, rounds })
    }
}

/// It lives in eight registers, so there is no memory to wipe.
struct InLanes<L> {
    pairs: [L; 8],
    rounds: usize,
}

impl<L: Vector> Sponge for InLanes<L> {
    #[inline(always)]
    fn permute(&mut self) {
        run_in_lanes::<L, false>(&mut self.pairs, self.rounds);
    }

    #[inline(always)]
    fn exchange(&mut self, _at: usize, mut piece: Passage<'_>, input: Input) {
        let (token, whole) = (self.pairs[0].token(), piece.len() / LANE);
        let mut lanes = piece.take(whole * LANE);
        let last =
            if piece.is_empty() { L::zero(token) } else { L::load_partial(token, piece.input()) };
        let mut last_sum = last;
        unroll!(index in [0, 1, 2, 3, 4, 5, 6, 7] {
            let pair = &mut self.pairs[index];
            let mut lane = lanes.take(LANE);
            if lane.len() == LANE {
                let given = L::load(token, lane.input());
                if let Some(output) = lane.output() {
                    (*pair ^ given).store(output);
                }
                *pair = if input == Input::Replaces { given } else { *pair ^ given };
            } else if index == whole {
                last_sum = *pair ^ last;
                *pair = last_sum;
            }
        });
        if let Some(output) = piece.output().filter(|output| !output.is_empty()) {
            last_sum.store_partial(output);
        }
    }
}
