//! LAE1: counter mode, and TMAC of the plaintext.

use crate::block::{Doubling, LastBlock, Nonce, Tag, nonce_block, pad, tag_of};
use aead::inout::InOutBuf;
use mem_masking::Masking;
use mode_kit::Frames;
use mode_kit::buffer::verify;
use spring_prf::material::Material;
use spring_prf::{Engine, Keystream, Spr, Spring, SpringKeys, blocks};

/// The keys of SPR, for counter mode, and of SPR2, for the MAC. The other key is K3.
pub(crate) type Keys = SpringKeys<2, u128>;

pub(crate) fn set_up(keys: &mut Keys, frames: Frames<'_>, engine: Engine, material: Material<'_>) {
    let k3 = || u128::from_be_bytes(material.block_at(2 * Spring::MATERIAL_LEN)) & !1;
    keys.fill(frames, engine, material, k3);
}

pub(crate) fn seal(
    spr: Spr<'_>,
    keys: &Keys,
    nonce: &Nonce,
    associated_data: &[u8],
    buffer: InOutBuf<'_, '_, u8>,
) -> Tag {
    let tag = mac(spr.second(keys), *keys.other(), nonce, associated_data, buffer.get_in());
    counter_mode(spr, nonce, buffer);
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
    counter_mode(spr, nonce, buffer.reborrow());
    let computed = mac(spr.second(keys), *keys.other(), nonce, associated_data, buffer.get_out());
    verify(&computed, tag, buffer, |plaintext| counter_mode(spr, nonce, plaintext))
}

fn counter_mode(spr: Spr<'_>, nonce: &Nonce, buffer: InOutBuf<'_, '_, u8>) {
    Keystream::new(spr, nonce, buffer.len()).apply(spr, 0, buffer);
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
