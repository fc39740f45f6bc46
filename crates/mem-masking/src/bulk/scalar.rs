//! The portable back end. It does a block at a time, and holds as few on the stack as it can.

use super::interface::{BLOCK_LEN, Block, Bulk, Map, SMALL_CODE, Words};
use crate::blake2b;
use crate::lfsr::Lfsr1024w64;
use crate::masking::Masking;
use aead::inout::InOutBuf;
use mode_kit::sponge::{Input, Sponge};
use simd_kit::{Frames, Passage, take, unroll};

// A build for size has one copy of each of these.
impl Block for Words {
    #[cfg_attr(not(any(unoptimised, for_size)), inline(always))]
    fn to_words(&self) -> Words {
        *self
    }

    #[cfg_attr(not(any(unoptimised, for_size)), inline(always))]
    fn xor_with(&mut self, other: &Self) {
        // Four words at a turn halve the instructions of a loop that small code does not unroll.
        for (four, other) in self.as_chunks_mut::<4>().0.iter_mut().zip(other.as_chunks::<4>().0) {
            unroll!(word in [0, 1, 2, 3] { four[word] ^= other[word] });
        }
    }

    #[cfg_attr(not(any(unoptimised, for_size)), inline(always))]
    fn xor_bytes(&mut self, bytes: &[u8]) {
        assert!(bytes.len() <= BLOCK_LEN);
        let (words, rest) = bytes.as_chunks();
        for index in 0..words.len() {
            self[index] ^= u64::from_le_bytes(words[index]);
        }
        if words.len() < 16 {
            self[words.len()] ^= read_short(rest);
        }
    }

    #[cfg_attr(not(any(unoptimised, for_size)), inline(always))]
    fn xor_padded(&mut self, tail: &[u8]) {
        self.xor_bytes(tail);
        self[tail.len() / 8] ^= 1 << (8 * (tail.len() % 8));
    }

    #[cfg_attr(not(any(unoptimised, for_size)), inline(always))]
    fn truncate(&mut self, len: usize) {
        if let [last, rest @ ..] = &mut self[len / 8..] {
            *last &= (1 << (8 * (len % 8))) - 1;
            rest.fill(0);
        }
    }

    #[cfg_attr(not(any(unoptimised, for_size)), inline(always))]
    fn write(&self, bytes: &mut [u8]) {
        assert!(bytes.len() <= BLOCK_LEN);
        let (words, rest) = bytes.as_chunks_mut();
        for index in 0..words.len() {
            words[index] = self[index].to_le_bytes();
        }
        if words.len() < 16 {
            write_short(self[words.len()], rest);
        }
    }
}

/// Reads up to eight little-endian bytes.
#[cfg_attr(not(any(unoptimised, for_size)), inline(always))]
fn read_short(bytes: &[u8]) -> u64 {
    bytes.iter().rev().fold(0, |word, &byte| word << 8 | u64::from(byte))
}

#[cfg_attr(not(any(unoptimised, for_size)), inline(always))]
fn write_short(mut word: u64, bytes: &mut [u8]) {
    for byte in bytes {
        (*byte, word) = (word as u8, word >> 8);
    }
}

/// [`Map::apply`] without a copy of the mask, which small code would make by calling `memcpy`.
#[cfg_attr(not(unoptimised), inline(always))]
fn step_in_place(map: Map, mask: &mut Words) {
    // α slides the window of words on by one, so α² slides it by two.
    let mut next = Lfsr1024w64::feedback(
        #[inline(always)]
        |word| mask[word],
    );
    let mut second = Lfsr1024w64::feedback(
        #[inline(always)]
        |word| mask[word + 1],
    );
    let words = mask.iter_mut().rev();
    match map {
        Map::Alpha => words.for_each(|word| (*word, next) = (next, *word)),
        Map::Beta => words.for_each(|word| (*word, next) = (*word ^ next, *word)),
        Map::Gamma => {
            words.for_each(|word| (*word, next, second) = (*word ^ next ^ second, *word, next))
        }
    }
}

/// The back end for any CPU.
#[derive(Clone, Copy)]
pub(super) struct Scalar<'a> {
    frames: Frames<'a>,
    rounds: usize,
}

impl<'a> Scalar<'a> {
    #[inline(always)]
    pub(super) fn new(frames: Frames<'a>, rounds: usize) -> Self {
        Self { frames, rounds }
    }

    /// Where code is to be small, gives `work` a function of its own. There is then one copy of it, and
    /// its locals share their stack with the permutation's. Elsewhere it is faster inlined.
    #[cfg_attr(not(unoptimised), inline(always))]
    fn apart_if_small(self, work: impl FnOnce()) {
        if const { SMALL_CODE } { self.frames.cpu().apart(work) } else { work() }
    }

    #[cfg_attr(not(unoptimised), inline(always))]
    fn invert(self, block: &mut Words) {
        let rounds = self.rounds;
        self.frames.cpu().apart(
            #[inline(always)]
            move || blake2b::invert(block, rounds),
        );
    }
}

impl Masking for Scalar<'_> {
    type Mask = Words;

    #[cfg_attr(not(unoptimised), inline(always))]
    fn alpha(mask: &Words) -> Words {
        Lfsr1024w64::alpha(mask)
    }
}

impl Bulk for Scalar<'_> {
    type Group = [Words; 1];
    const GROUP_LEN: usize = 1;

    #[cfg_attr(not(unoptimised), inline(always))]
    fn frames(&self) -> Frames<'_> {
        self.frames
    }

    #[cfg_attr(not(unoptimised), inline(always))]
    fn block(self, words: &Words) -> Words {
        *words
    }

    #[cfg_attr(not(unoptimised), inline(always))]
    fn group(self) -> [Words; 1] {
        [[0; 16]]
    }

    #[cfg_attr(not(unoptimised), inline(always))]
    fn sponge(self, state: &mut Words) -> impl Sponge {
        ScalarSponge { scalar: self, state }
    }

    #[cfg_attr(not(unoptimised), inline(always))]
    fn step(self, map: Map, mask: &mut Words) {
        self.apart_if_small(
            #[inline(always)]
            move || {
                if const { SMALL_CODE } {
                    step_in_place(map, mask)
                } else {
                    map.apply::<Self>(mask)
                }
            },
        );
    }

    #[cfg_attr(not(unoptimised), inline(always))]
    fn permute(self, block: &mut Words) {
        let (states, rounds) = (core::array::from_mut(block), self.rounds);
        self.frames.cpu().apart(
            #[inline(always)]
            move || blake2b::permute(states, rounds),
        );
    }

    #[cfg_attr(not(unoptimised), inline(always))]
    fn permute_group(self, [block]: &mut [Words; 1], _count: usize) {
        self.permute(block);
    }

    /// There are no tiles here.
    #[cfg_attr(not(unoptimised), inline(always))]
    fn absorb_tiles<'a>(self, _mask: &mut Words, bytes: &'a [u8], _sum: &mut Words) -> &'a [u8] {
        bytes
    }

    #[cfg_attr(not(unoptimised), inline(always))]
    fn encrypt_blocks<'i, 'o>(
        self,
        mask: &mut Words,
        mut buffer: InOutBuf<'i, 'o, u8>,
        checksum: &mut Words,
    ) -> InOutBuf<'i, 'o, u8> {
        while buffer.len() >= BLOCK_LEN {
            let mut bytes = take(&mut buffer, BLOCK_LEN);
            checksum.xor_bytes(bytes.get_in());
            let mut block = *mask;
            block.xor_bytes(bytes.get_in());
            self.permute(&mut block);
            block.xor_with(mask);
            block.write(bytes.get_out());
            self.step(Map::Alpha, mask);
        }
        buffer
    }

    #[cfg_attr(not(unoptimised), inline(always))]
    fn decrypt_blocks<'i, 'o>(
        self,
        mask: &mut Words,
        mut buffer: InOutBuf<'i, 'o, u8>,
        checksum: &mut Words,
    ) -> InOutBuf<'i, 'o, u8> {
        while buffer.len() >= BLOCK_LEN {
            let mut bytes = take(&mut buffer, BLOCK_LEN);
            let mut block = *mask;
            block.xor_bytes(bytes.get_in());
            self.invert(&mut block);
            block.xor_with(mask);
            checksum.xor_with(&block);
            block.write(bytes.get_out());
            self.step(Map::Alpha, mask);
        }
        buffer
    }

    #[cfg_attr(not(unoptimised), inline(always))]
    fn counter_mode(
        self,
        mask: &Words,
        tag: &[u8; 32],
        first: u64,
        mut buffer: InOutBuf<'_, '_, u8>,
    ) {
        let mut count = first;
        while !buffer.is_empty() {
            let mut bytes = take(&mut buffer, BLOCK_LEN);
            let mut block = *mask;
            block.xor_bytes(tag);
            block[15] ^= count;
            self.permute(&mut block);
            block.xor_with(mask);
            block.xor_bytes(bytes.get_in());
            block.write(bytes.get_out());
            count += 1;
        }
    }
}

struct ScalarSponge<'a, 's> {
    scalar: Scalar<'a>,
    state: &'s mut Words,
}

impl Sponge for ScalarSponge<'_, '_> {
    #[cfg_attr(not(unoptimised), inline(always))]
    fn permute(&mut self) {
        self.scalar.permute(self.state);
    }

    #[cfg_attr(not(unoptimised), inline(always))]
    fn exchange(&mut self, at: usize, piece: Passage<'_>, input: Input) {
        let state = &mut *self.state;
        self.scalar.apart_if_small(
            #[inline(always)]
            move || exchange(state, at, piece, input),
        );
    }

    /// With the rounds inlined, a copy of the state stays in the registers from block to block.
    #[cfg_attr(not(unoptimised), inline(always))]
    fn whole_blocks(&mut self, rate: usize, data: &mut Passage<'_>, input: Input) {
        if const { SMALL_CODE } {
            self.permute();
            return self.exchange(0, data.take(rate), input);
        }
        let mut copy = [*self.state];
        while data.len() >= rate {
            blake2b::permute(&mut copy, self.scalar.rounds);
            exchange(&mut copy[0], 0, data.take(rate), input);
        }
        *self.state = copy[0];
    }
}

/// [`Sponge::exchange`] on words: first whole ones, which is the usual case, and then any parts.
#[cfg_attr(not(unoptimised), inline(always))]
pub(super) fn exchange(state: &mut Words, mut at: usize, mut piece: Passage<'_>, input: Input) {
    assert!(at <= BLOCK_LEN && piece.len() <= BLOCK_LEN - at);
    if at == 0 {
        for word in &mut *state {
            let Some(given) = piece.input().first_chunk() else { break };
            let given = u64::from_le_bytes(*given);
            if let Some(output) = piece.take(8).output() {
                output.copy_from_slice(&(*word ^ given).to_le_bytes());
            }
            *word = if input == Input::Replaces { given } else { *word ^ given };
            at += 8;
        }
    }
    for word in state.iter_mut().skip(at / 8) {
        if piece.is_empty() {
            break;
        }
        let shift = 8 * (at % 8);
        let mut part = piece.take(8 - at % 8);
        let given = read_short(part.input()) << shift;
        let covered = u64::MAX >> (64 - 8 * part.len()) << shift;
        if let Some(output) = part.output() {
            write_short((*word ^ given) >> shift, output);
        }
        *word = if input == Input::Replaces { *word & !covered | given } else { *word ^ given };
        at += part.len();
    }
}

#[test]
fn stepping_in_place_gives_the_maps_of_the_masking() {
    for map in [Map::Alpha, Map::Beta, Map::Gamma] {
        let mut mask: Words =
            core::array::from_fn(|at| 0x9e37_79b9_7f4a_7c15u64.wrapping_mul(at as u64 + 1));
        let mut expected = mask;
        step_in_place(map, &mut mask);
        map.apply::<Lfsr1024w64>(&mut expected);
        assert_eq!(mask, expected);
    }
}
