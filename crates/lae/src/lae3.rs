//! LAE3: each pair of blocks goes through two Feistel rounds, and the tag covers a checksum.
//!
//! The pairs are independent, so each round of a run of them is one batch.

use crate::block::{
    Doubling, Nonce, Tag, last_block, last_group_start, nonce_block, pad, prf, tag_of,
};
use aead::inout::InOutBuf;
use mem_masking::Masking;
use mode_kit::buffer::{take, verify};
use mode_kit::secret::Secret;
use mode_kit::simd::MixedEngine;
use spring_prf::Spring;
use spring_prf::batch::{self, Workspace};
use spring_prf::blocks::{self, BLOCK_BITS, GROUP_LEN, Group};
use spring_prf::material::Material;

/// After this many pairs δ is renewed, before its doublings wrap around the sparse modulus.
const PAIRS_FOR_A_DELTA: u32 = 120;
/// The groups in a run: as many as fill a batch, or one where there are no batches.
const GROUPS: usize = if batch::MAX_LEN > 0 { batch::MAX_LEN / 4 } else { 1 };
const PAIRS: usize = 4 * GROUPS;

#[derive(Clone)]
pub(crate) struct Keys {
    pub(crate) spring: Spring,
}

/// The masks under one δ.
struct Masks {
    delta: u128,
    /// L of the latest pair.
    latest: u128,
}

impl Masks {
    fn new(delta: u128) -> Self {
        Self { delta, latest: Doubling::alpha(&delta) }
    }

    /// Under the δ of the message's pair at `index`.
    fn from_pair(spring: &Spring, nonce: &Nonce, index: u32) -> Self {
        Self::new(prf(spring, nonce_block(nonce, index / PAIRS_FOR_A_DELTA)))
    }

    /// The masks of the next pair's two rounds.
    fn next_pair(&mut self) -> [u128; 2] {
        self.latest = Doubling::alpha(&self.latest);
        [self.latest, self.latest ^ self.delta]
    }

    /// The tag's mask, after a last pair or a last single block.
    fn of_tag(&self, is_pair: bool, is_full: bool) -> u128 {
        let delta_if = |wanted: bool| if wanted { self.delta } else { 0 };
        Doubling::beta(&(self.latest ^ delta_if(is_pair))) ^ delta_if(is_full)
    }
}

/// Everything secret about the message in hand.
struct State {
    masks: Masks,
    checksum: u128,
    run: [Group; GROUPS],
    round_masks: [[u128; 2]; PAIRS],
    /// The inputs of SPRING, and then its outputs. There is room for a group of the header.
    batch: [[u8; 16]; PAIRS.next_multiple_of(8)],
}

struct Pass<'a> {
    spring: &'a Spring,
    nonce: &'a Nonce,
    pairs_done: u32,
    state: &'a mut State,
    memory: &'a mut Workspace,
}

impl Pass<'_> {
    /// Seals or opens the run, whose last block is at `last`. `final_bits` is that block's
    /// length if it ends the message.
    fn crypt_run<const OPEN: bool>(&mut self, last: usize, final_bits: Option<usize>) {
        let State { masks, checksum, run, round_masks, batch } = self.state;
        let (blocks, last) = (run.as_flattened_mut(), last % (2 * PAIRS));
        let (pair_count, has_single) = (last.div_ceil(2), last.is_multiple_of(2));
        let final_pair = final_bits.filter(|_| !has_single).map(|_| last / 2);
        let bits = final_bits.unwrap_or(BLOCK_BITS);
        for pair_masks in &mut round_masks[..=last / 2] {
            if self.pairs_done > 0 && self.pairs_done.is_multiple_of(PAIRS_FOR_A_DELTA) {
                *masks = Masks::from_pair(self.spring, self.nonce, self.pairs_done);
            }
            *pair_masks = masks.next_pair();
            self.pairs_done += 1;
        }
        batch[last / 2] = masks.latest.to_be_bytes();

        // Each pair is taken to [left, right], with right ^= F(left) and then left ^= F(right).
        // The ciphertext is that pair crossed over, except at the end, where right may be short.
        let (pairs, _) = blocks.as_chunks_mut::<2>();
        let cross_over = |pairs: &mut [[u128; 2]]| {
            let inner = pairs.iter_mut().take(final_pair.unwrap_or(pair_count));
            inner.for_each(|pair| pair.swap(0, 1));
        };
        if OPEN {
            cross_over(pairs);
        }
        for step in 0..2 {
            let round = if OPEN { 1 - step } else { step };
            let inputs = pairs.iter().zip(&*round_masks).zip(&mut *batch);
            for (index, ((pair, masks), place)) in inputs.enumerate().take(pair_count) {
                let mut input = pair[round];
                if round == 1 && final_pair == Some(index) {
                    input = pad(input, bits);
                    *checksum ^= input;
                }
                *place = (masks[round] ^ input).to_be_bytes();
            }
            // A last single block needs one call, and joins the first batch.
            let count = if step == 0 { last / 2 + 1 } else { pair_count };
            self.spring.evaluate_batch_in(self.memory, &mut batch[..count]);
            for (index, (pair, output)) in
                pairs.iter_mut().zip(&*batch).enumerate().take(pair_count)
            {
                let (output, right) = (u128::from_be_bytes(*output), pair[1]);
                pair[1 - round] ^= output;
                if round == 0 {
                    let plaintext = if OPEN { right ^ output } else { right };
                    *checksum ^= if final_pair == Some(index) { output } else { plaintext };
                }
            }
        }
        if !OPEN {
            cross_over(pairs);
        }
        if has_single {
            let output = blocks[last] ^ u128::from_be_bytes(batch[last / 2]);
            *checksum ^= pad(if OPEN { output } else { blocks[last] }, bits);
            blocks[last] = output;
        }
    }

    /// The header's part of the tag.
    fn absorb_header(&mut self, header: &[u8]) -> u128 {
        let State { masks, run: [group, ..], batch, .. } = self.state;
        let (mut mask, mut sum, mut waiting) = (Secret::new(masks.delta), 0, 0);
        let (groups, end) = header.as_chunks::<GROUP_LEN>();
        for bytes in groups.iter().map(|group| &group[..]).chain([end]) {
            blocks::read(bytes, group);
            let (is_last, mut count) = (bytes.len() < GROUP_LEN, 8);
            if is_last {
                let (index, bits) = (8 * bytes.len() / BLOCK_BITS, 8 * bytes.len() % BLOCK_BITS);
                group[index] = pad(group[index], bits);
                count = index + 1;
            }
            for (input, block) in batch.iter_mut().skip(waiting).zip(&group[..count]) {
                *mask = Doubling::alpha(&mask);
                *input = (*mask ^ block | 1).to_be_bytes();
            }
            waiting = (waiting + count).min(batch.len());
            if is_last || waiting == batch.len() {
                let inputs = &mut batch[..core::mem::take(&mut waiting)];
                self.spring.evaluate_batch_in(self.memory, inputs);
                sum = inputs.iter().fold(sum, |sum, output| sum ^ u128::from_be_bytes(*output));
            }
        }
        sum
    }
}

impl Keys {
    pub(crate) const EMPTY: Self = Self { spring: Spring::EMPTY };

    pub(crate) fn fill(&mut self, engine: MixedEngine, material: &mut dyn Material) {
        self.spring.fill(engine, material);
    }

    /// Never inlined, so that a failed open does not have two of these large frames at once.
    #[inline(never)]
    fn crypt<const OPEN: bool>(
        &self,
        nonce: &Nonce,
        header: &[u8],
        mut buffer: InOutBuf<'_, '_, u8>,
    ) -> Tag {
        let spring = &self.spring;
        let mut state = Secret::new(State {
            masks: Masks::from_pair(spring, nonce, 0),
            checksum: 0,
            run: [[0; 8]; GROUPS],
            round_masks: [[0; 2]; PAIRS],
            batch: [[0; 16]; _],
        });
        let memory = &mut Workspace::default();
        let mut pass = Pass { spring, nonce, pairs_done: 0, state: &mut state, memory };
        let header_sum =
            Secret::new(if header.is_empty() { 0 } else { pass.absorb_header(header) });

        loop {
            let mut bytes = take(&mut buffer, GROUPS * GROUP_LEN);
            let whole_groups = last_group_start(bytes.len()) / GROUP_LEN;
            let (last, bits) = last_block(bytes.len() - whole_groups * GROUP_LEN);
            blocks::read_groups(bytes.get_in(), &mut pass.state.run);
            pass.crypt_run::<OPEN>(8 * whole_groups + last, buffer.is_empty().then_some(bits));
            blocks::write_groups(&pass.state.run, bytes.get_out());
            if buffer.is_empty() {
                let mask = state.masks.of_tag(last % 2 == 1, bits == BLOCK_BITS);
                return tag_of(prf(spring, mask ^ state.checksum) ^ *header_sum);
            }
        }
    }

    pub(crate) fn seal(&self, nonce: &Nonce, header: &[u8], buffer: InOutBuf<'_, '_, u8>) -> Tag {
        self.crypt::<false>(nonce, header, buffer)
    }

    pub(crate) fn open(
        &self,
        nonce: &Nonce,
        header: &[u8],
        mut buffer: InOutBuf<'_, '_, u8>,
        tag: &Tag,
    ) -> aead::Result<()> {
        let computed = &mut self.crypt::<true>(nonce, header, buffer.reborrow());
        verify(computed, tag, buffer, |buffer| _ = self.seal(nonce, &[], buffer))
    }
}

#[cfg(test)]
mod tests {
    extern crate std;

    use super::{Masks, PAIRS_FOR_A_DELTA};
    use std::collections::HashSet;

    fn masks_are_distinct_and_not_zero(delta: u128, pairs: u32) -> bool {
        let (mut masks, mut seen) = (Masks::new(delta), HashSet::from([0]));
        (0..pairs).all(|_| {
            let rounds = masks.next_pair();
            let tags = [0, 1, 2, 3].map(|case| masks.of_tag(case & 1 == 1, case & 2 == 2));
            rounds.into_iter().chain(tags).all(|mask| seen.insert(mask))
        })
    }

    /// Each mask is a fixed multiple of δ in a field, so what holds for δ = 1 holds for all but 0.
    #[test]
    fn all_masks_under_one_delta_are_distinct_and_not_zero() {
        for delta in [1 << 1, !1, 0x1234_5678_9abc_def0 << 40] {
            assert!(masks_are_distinct_and_not_zero(delta, PAIRS_FOR_A_DELTA));
            assert!(!masks_are_distinct_and_not_zero(delta, 126), "as the paper has it");
        }
    }
}
