//! LAE3: each pair of blocks goes through two Feistel rounds, and the tag covers a checksum.
//!
//! The four pairs of a group are independent, so each round is one batch.

use crate::block::{Doubling, Nonce, Tag, last_block, nonce_block, pad, prf, tag_of};
use aead::inout::InOutBuf;
use mem_masking::Masking;
use mode_kit::buffer::{take, verify};
use mode_kit::secret::Secret;
use mode_kit::simd::MixedEngine;
use spring_prf::Spring;
use spring_prf::blocks::{self, BLOCK_BITS, GROUP_LEN, Group};
use spring_prf::material::Material;

/// After this many pairs δ is renewed, before its doublings wrap around the sparse modulus.
const PAIRS_FOR_A_DELTA: u32 = 120;
const PAIRS_IN_A_GROUP: usize = 4;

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
struct Pass {
    masks: Masks,
    checksum: u128,
    group: Group,
    round_masks: [[u128; 2]; PAIRS_IN_A_GROUP],
    /// The inputs of SPRING, and then its outputs.
    batch: [[u8; 16]; 8],
}

impl Pass {
    /// Seals or opens the group, whose last block is at `last`. `final_bits` is that block's
    /// length if it ends the message.
    fn crypt_group<const OPEN: bool>(
        &mut self,
        spring: &Spring,
        last: usize,
        final_bits: Option<usize>,
    ) {
        let Self { masks, checksum, group, round_masks, batch } = self;
        let last = last % 8;
        let (pair_count, has_single) = (last.div_ceil(2), last.is_multiple_of(2));
        let final_pair = final_bits.filter(|_| !has_single).map(|_| last / 2);
        let bits = final_bits.unwrap_or(BLOCK_BITS);
        round_masks[..=last / 2].fill_with(|| masks.next_pair());
        batch[last / 2] = masks.latest.to_be_bytes();

        // Each pair is taken to [left, right], with right ^= F(left) and then left ^= F(right).
        // The ciphertext is that pair crossed over, except at the end, where right may be short.
        let (pairs, _) = group.as_chunks_mut::<2>();
        let cross_over = |pairs: &mut [[u128; 2]]| {
            let inner = pairs.iter_mut().take(final_pair.unwrap_or(pair_count));
            inner.for_each(|pair| pair.swap(0, 1));
        };
        if OPEN {
            cross_over(pairs);
        }
        for step in 0..2 {
            let round = if OPEN { 1 - step } else { step };
            for index in 0..pair_count {
                let mut input = pairs[index][round];
                if round == 1 && final_pair == Some(index) {
                    input = pad(input, bits);
                    *checksum ^= input;
                }
                batch[index] = (round_masks[index][round] ^ input).to_be_bytes();
            }
            // A last single block needs one call, and joins the first batch.
            spring.evaluate_batch(&mut batch[..pair_count + usize::from(has_single && step == 0)]);
            for index in 0..pair_count {
                let (output, right) = (u128::from_be_bytes(batch[index]), pairs[index][1]);
                pairs[index][1 - round] ^= output;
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
            let output = group[last] ^ u128::from_be_bytes(batch[last / 2]);
            *checksum ^= pad(if OPEN { output } else { group[last] }, bits);
            group[last] = output;
        }
    }

    /// The header's part of the tag.
    fn absorb_header(&mut self, spring: &Spring, header: &[u8]) -> u128 {
        let (mut mask, mut sum) = (Secret::new(self.masks.delta), 0);
        let (groups, end) = header.as_chunks::<GROUP_LEN>();
        for bytes in groups.iter().map(|group| &group[..]).chain([end]) {
            blocks::read(bytes, &mut self.group);
            let mut count = 8;
            if bytes.len() < GROUP_LEN {
                let (index, bits) = (8 * bytes.len() / BLOCK_BITS, 8 * bytes.len() % BLOCK_BITS);
                self.group[index] = pad(self.group[index], bits);
                count = index + 1;
            }
            for (input, block) in self.batch[..count].iter_mut().zip(&self.group) {
                *mask = Doubling::alpha(&mask);
                *input = (*mask ^ block | 1).to_be_bytes();
            }
            spring.evaluate_batch(&mut self.batch[..count]);
            sum = self.batch[..count]
                .iter()
                .fold(sum, |sum, output| sum ^ u128::from_be_bytes(*output));
        }
        sum
    }
}

impl Keys {
    pub(crate) const EMPTY: Self = Self { spring: Spring::EMPTY };

    pub(crate) fn fill(&mut self, engine: MixedEngine, material: &mut dyn Material) {
        self.spring.fill(engine, material);
    }

    fn crypt<const OPEN: bool>(
        &self,
        nonce: &Nonce,
        header: &[u8],
        mut buffer: InOutBuf<'_, '_, u8>,
    ) -> Tag {
        let spring = &self.spring;
        let masks_from =
            |pair: u32| Masks::new(prf(spring, nonce_block(nonce, pair / PAIRS_FOR_A_DELTA)));
        let mut pass = Secret::new(Pass {
            masks: masks_from(0),
            checksum: 0,
            group: [0; 8],
            round_masks: [[0; 2]; PAIRS_IN_A_GROUP],
            batch: [[0; 16]; 8],
        });
        let header_sum =
            Secret::new(if header.is_empty() { 0 } else { pass.absorb_header(spring, header) });

        let mut pairs_done: u32 = 0;
        loop {
            let mut bytes = take(&mut buffer, GROUP_LEN);
            let (last, bits) = last_block(bytes.len());
            blocks::read(bytes.get_in(), &mut pass.group);
            pass.crypt_group::<OPEN>(spring, last, buffer.is_empty().then_some(bits));
            blocks::write(&pass.group, bytes.get_out());
            if buffer.is_empty() {
                let mask = pass.masks.of_tag(last % 2 == 1, bits == BLOCK_BITS);
                return tag_of(prf(spring, mask ^ pass.checksum) ^ *header_sum);
            }
            pairs_done += PAIRS_IN_A_GROUP as u32;
            if pairs_done.is_multiple_of(PAIRS_FOR_A_DELTA) {
                pass.masks = masks_from(pairs_done);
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
        let computed = self.crypt::<true>(nonce, header, buffer.reborrow());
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
