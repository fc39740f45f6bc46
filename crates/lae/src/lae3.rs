//! LAE3: each pair of blocks goes through two Feistel rounds, and the tag covers a checksum.
//!
//! The format's F(Y) is `spr.evaluate(y)`. The pairs do not depend on each other, so each round of
//! all but the last group is done for a batch of pairs at a time.

mod masks;
mod text;

use crate::block::{Doubling, Nonce, Tag, pad, tag_of};
use aead::inout::InOutBuf;
use masks::{GroupMask, Masks};
use mem_masking::Masking;
use mode_kit::Frames;
use mode_kit::buffer::verify;
use spring_prf::material::Material;
use spring_prf::{BATCH_LEN, Engine, Spr, SpringKeys, blocks};
use text::{LastGroup, Text};

pub(crate) type Keys = SpringKeys;

pub(crate) fn set_up(keys: &mut Keys, frames: Frames<'_>, engine: Engine, material: Material<'_>) {
    keys.fill(frames, engine, material, || ());
}

pub(crate) fn seal(
    spr: Spr<'_>,
    _: &Keys,
    nonce: &Nonce,
    associated_data: &[u8],
    buffer: InOutBuf<'_, '_, u8>,
) -> Tag {
    let masks = Masks::new(spr, nonce);
    let delta_0 = masks.delta();
    let te_input = encrypt(spr, masks, Text::new(buffer));
    tag(spr, te_input, delta_0, associated_data)
}

pub(crate) fn open(
    spr: Spr<'_>,
    _: &Keys,
    nonce: &Nonce,
    associated_data: &[u8],
    mut buffer: InOutBuf<'_, '_, u8>,
    received: &Tag,
) -> aead::Result<()> {
    let masks = Masks::new(spr, nonce);
    let te_input = decrypt(spr, masks.clone(), Text::new(buffer.reborrow()));
    let computed = tag(spr, te_input, masks.delta(), associated_data);
    verify(&computed, received, buffer, |plaintext| _ = encrypt(spr, masks, Text::new(plaintext)))
}

/// Encrypts the message, and gives the input at which F is TE.
fn encrypt(spr: Spr<'_>, mut masks: Masks<'_>, mut text: Text<'_, '_>) -> u128 {
    let mut sigma = 0;
    while text.pairs_before_last() > 0 {
        sigma ^= encrypt_pairs(spr, &mut masks, &mut text);
    }
    let (GroupMask { l, delta }, last) = (masks.next_group(), text.last);
    let l_star = match text.last_group() {
        LastGroup::Pair(m1, m2) => {
            let z = spr.evaluate(l ^ m1);
            let c2 = pad(m2 ^ z, last.bits);
            let c1 = spr.evaluate(l ^ delta ^ c2) ^ m1;
            text.write_pair(c1, c2);
            sigma ^= z ^ c2;
            l ^ delta
        }
        LastGroup::Single(m1) => {
            text.write(m1 ^ spr.evaluate(l));
            sigma ^= pad(m1, last.bits);
            l
        }
    };
    text.finish();
    masks::of_tag(l_star, delta, last) ^ sigma
}

/// Decrypts the message, and gives the input at which F is TE.
fn decrypt(spr: Spr<'_>, mut masks: Masks<'_>, mut text: Text<'_, '_>) -> u128 {
    let mut sigma = 0;
    while text.pairs_before_last() > 0 {
        sigma ^= decrypt_pairs(spr, &mut masks, &mut text);
    }
    let (GroupMask { l, delta }, last) = (masks.next_group(), text.last);
    let l_star = match text.last_group() {
        LastGroup::Pair(c1, c2) => {
            let c2 = pad(c2, last.bits);
            let m1 = spr.evaluate(l ^ delta ^ c2) ^ c1;
            let z = spr.evaluate(l ^ m1);
            text.write_pair(m1, c2 ^ z);
            sigma ^= z ^ c2;
            l ^ delta
        }
        LastGroup::Single(c1) => {
            let m1 = c1 ^ spr.evaluate(l);
            text.write(m1);
            sigma ^= pad(m1, last.bits);
            l
        }
    };
    text.finish();
    masks::of_tag(l_star, delta, last) ^ sigma
}

/// For a batch of pairs, C1 = F(L ⊕ M1) ⊕ M2 and C2 = F(L ⊕ δ ⊕ C1) ⊕ M1. Gives the sum of the M2.
fn encrypt_pairs(spr: Spr<'_>, masks: &mut Masks<'_>, text: &mut Text<'_, '_>) -> u128 {
    let count = text.pairs_before_last().min(BATCH_LEN);
    let (mut c1, mut c2, mut sigma) = ([0; BATCH_LEN], [0; BATCH_LEN], 0);
    for t in 0..count {
        let GroupMask { l, delta } = masks.next_group();
        (c1[t], c2[t]) = (l ^ text.first_of_pair(t), l ^ delta);
    }
    spr.evaluate_each(&mut c1[..count]);
    for t in 0..count {
        let m2 = text.second_of_pair(t);
        c1[t] ^= m2;
        c2[t] ^= c1[t];
        sigma ^= m2;
    }
    spr.evaluate_each(&mut c2[..count]);
    for t in 0..count {
        // Writing a pair moves the text on, so pair t is the next one by now.
        text.write_pair(c1[t], c2[t] ^ text.first_of_pair(0));
    }
    sigma
}

/// For a batch of pairs, M1 = F(L ⊕ δ ⊕ C1) ⊕ C2 and M2 = F(L ⊕ M1) ⊕ C1. Gives the sum of the M2.
fn decrypt_pairs(spr: Spr<'_>, masks: &mut Masks<'_>, text: &mut Text<'_, '_>) -> u128 {
    let count = text.pairs_before_last().min(BATCH_LEN);
    let (mut m1, mut m2, mut sigma) = ([0; BATCH_LEN], [0; BATCH_LEN], 0);
    for t in 0..count {
        let GroupMask { l, delta } = masks.next_group();
        (m1[t], m2[t]) = (l ^ delta ^ text.first_of_pair(t), l);
    }
    spr.evaluate_each(&mut m1[..count]);
    for t in 0..count {
        m1[t] ^= text.second_of_pair(t);
        m2[t] ^= m1[t];
    }
    spr.evaluate_each(&mut m2[..count]);
    for t in 0..count {
        m2[t] ^= text.first_of_pair(0);
        text.write_pair(m1[t], m2[t]);
        sigma ^= m2[t];
    }
    sigma
}

/// T = TE ⊕ TA. Both are sums of outputs of SPRING, so TE joins the first batch of TA.
fn tag(spr: Spr<'_>, te_input: u128, delta_0: u128, associated_data: &[u8]) -> Tag {
    let (whole, rest) = blocks::whole_and_rest(associated_data.len());
    // The appended one goes in the block after the whole ones, which may hold nothing else.
    let count = if associated_data.is_empty() { 0 } else { whole + 1 };
    let mut mask = delta_0;
    let ta_inputs = (0..count).map(|j| {
        let block = blocks::read(associated_data, j);
        mask = Doubling::alpha(&mask);
        let block = if j < whole { block } else { pad(block, rest) };
        // The last bit is the format's `‖ 1`, which sets these inputs apart from those of F.
        (mask ^ block) | 1
    });

    let (mut batch, mut waiting, mut sum) = ([0; BATCH_LEN], 0, 0);
    for (index, input) in [te_input].into_iter().chain(ta_inputs).enumerate() {
        batch[waiting] = input;
        waiting += 1;
        if waiting == BATCH_LEN || index == count {
            spr.evaluate_each(&mut batch[..waiting]);
            sum = batch[..waiting].iter().fold(sum, |sum, output| sum ^ output);
            waiting = 0;
        }
    }
    tag_of(sum)
}
