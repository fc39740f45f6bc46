//! LAE1: counter mode, and TMAC of the plaintext.

use crate::block::{Doubling, LastBlock, Nonce, Tag, nonce_block, pad, tag_of};
use aead::inout::InOutBuf;
use mem_masking::Masking;
use mode_kit::buffer::verify;
use mode_kit::engine::MixedEngine;
use spring_prf::material::Reader;
use spring_prf::{Keystream, Spr, SpringKey, blocks};

#[derive(Clone)]
pub(crate) struct Keys {
    /// The key of counter mode.
    pub(crate) spr: SpringKey,
    /// The key of the MAC.
    spr2: SpringKey,
    k3: u128,
}

impl Keys {
    #[inline(always)]
    pub(crate) fn new(engine: MixedEngine, material: &mut Reader<'_>) -> Self {
        Self {
            spr: SpringKey::new(engine, material),
            spr2: SpringKey::new(engine, material),
            k3: u128::from_be_bytes(material.next_block()) & !1,
        }
    }
}

pub(crate) fn seal(
    spr: Spr<'_>,
    keys: &Keys,
    nonce: &Nonce,
    associated_data: &[u8],
    buffer: InOutBuf<'_, '_, u8>,
) -> Tag {
    let tag = mac(spr.with_key(&keys.spr2), keys.k3, nonce, associated_data, buffer.get_in());
    counter_mode(spr, keys, nonce, buffer);
    tag
}

pub(crate) fn open(
    spr: Spr<'_>,
    keys: &Keys,
    nonce: &Nonce,
    associated_data: &[u8],
    mut buffer: InOutBuf<'_, '_, u8>,
    tag: &Tag,
) -> aead::Result<()> {
    counter_mode(spr, keys, nonce, buffer.reborrow());
    let computed = mac(spr.with_key(&keys.spr2), keys.k3, nonce, associated_data, buffer.get_out());
    verify(&computed, tag, buffer, |plaintext| counter_mode(spr, keys, nonce, plaintext))
}

fn counter_mode(spr: Spr<'_>, keys: &Keys, nonce: &Nonce, buffer: InOutBuf<'_, '_, u8>) {
    Keystream::new(&keys.spr, nonce, buffer.len()).apply(spr, 0, buffer);
}

fn mac(spr2: Spr<'_>, k3: u128, nonce: &Nonce, associated_data: &[u8], message: &[u8]) -> Tag {
    let last = LastBlock::of(message.len());
    let mut y = spr2.evaluate_public(nonce_block(nonce, associated_data.len()));
    for index in 0..blocks::count(associated_data.len()) {
        y = spr2.evaluate(y ^ blocks::read(associated_data, index));
    }
    for index in 0..last.index {
        y = spr2.evaluate(y ^ blocks::read(message, index));
    }
    let w = if last.is_full() { Doubling::alpha(&k3) } else { k3 };
    tag_of(spr2.evaluate(y ^ pad(blocks::read(message, last.index), last.bits) ^ w))
}
