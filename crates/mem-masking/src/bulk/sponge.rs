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
    /// Does it. Mark this `#[cfg_attr(optimised, inline(always))]`.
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
    #[cfg_attr(optimised, inline(always))]
    fn permute(&mut self) {
        permute(self.words, self.rounds);
    }

    #[cfg_attr(optimised, inline(always))]
    fn exchange(&mut self, _at: usize, mut piece: Passage<'_>, input: Input) {
        let whole = piece.len() / 8;
        for (index, word) in self.words.iter_mut().enumerate() {
            let Some(&given) = piece.input().as_chunks().0.get(index) else { break };
            let sum = exchange_word(word, u64::from_le_bytes(given), input);
            if let Some(place) =
                piece.output().and_then(|bytes| bytes.as_chunks_mut().0.get_mut(index))
            {
                *place = sum.to_le_bytes();
            }
        }
        piece.take(8 * whole);
        if let Some(word) = self.words.get_mut(whole).filter(|_| !piece.is_empty()) {
            let given =
                piece.input().iter().rev().fold(0, |given, &byte| given << 8 | u64::from(byte));
            let sum = exchange_word(word, given, input).to_le_bytes();
            piece.output().into_iter().flatten().zip(sum).for_each(|(place, byte)| *place = byte);
        }
    }

    /// With the rounds inlined, the state stays in the registers from block to block.
    #[cfg_attr(optimised, inline(always))]
    fn whole_blocks(&mut self, rate: usize, data: &mut Passage<'_>, input: Input) {
        if const { SMALL_CPU } {
            self.permute();
            return self.exchange(0, data.take(rate), input);
        }
        let (mut copy, rounds) = ([*self.words], self.rounds);
        while data.len() >= rate {
            run::<u64, false, 1>(&mut copy, rounds);
            InWords { words: &mut copy[0], rounds }.exchange(0, data.take(rate), input);
        }
        *self.words = copy[0];
    }
}

/// Gives the output.
#[cfg_attr(optimised, inline(always))]
fn exchange_word(word: &mut u64, given: u64, input: Input) -> u64 {
    let sum = *word ^ given;
    *word = if input == Input::Replaces { given } else { sum };
    sum
}

/// Runs a job with a number of rounds.
pub(super) struct RunInLanes<J>(pub(super) usize, pub(super) J);

impl<J: SpongeJob> Kernel for RunInLanes<J> {
    type Output = J::Output;

    #[cfg_attr(optimised, inline(always))]
    fn run<V: Vector>(self, token: V::Token) -> J::Output {
        let Self(rounds, job) = self;
        // None of this is a `Secret`, which would move it from the registers to memory.
        let mut words = [0; 16];
        job.start(&mut words);
        let mut pairs = [V::Lane::zero(token); 8];
        for (pair, &[low, high]) in pairs.iter_mut().zip(words.as_chunks().0) {
            *pair = V::Lane::constant(token, u128::from(high) << 64 | u128::from(low));
        }
        job.run(&mut InLanes { pairs, rounds })
    }
}

struct InLanes<L> {
    pairs: [L; 8],
    rounds: usize,
}

impl<L: Vector> Sponge for InLanes<L> {
    #[cfg_attr(optimised, inline(always))]
    fn permute(&mut self) {
        run_in_lanes::<L, false>(&mut self.pairs, self.rounds);
    }

    #[cfg_attr(optimised, inline(always))]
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
