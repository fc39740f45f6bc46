//! LAE2: counter mode, and a polynomial hash of the ciphertext.

use crate::block::{Nonce, Tag, tag_of};
use aead::inout::InOutBuf;
use aes_polyval::{Engine as GhashEngine, Ghash, GhashHasher};
use mode_kit::buffer::verify;
use mode_kit::{Frames, SMALL_CPU};
use spring_prf::material::Material;
use spring_prf::{Engine, Keystream, Spr, Spring, SpringKeys, blocks};

/// How many periods, of 127 bytes or eight blocks, go to GHASH at once. Its widest back end takes 32
/// blocks for each reduction.
const PERIODS: usize = if SMALL_CPU { 1 } else { 4 };

/// The key of SPR. The other key is H.
pub(crate) type Keys = SpringKeys<1, Ghash>;

pub(crate) fn set_up(keys: &mut Keys, frames: Frames<'_>, engine: Engine, material: Material<'_>) {
    keys.fill(frames, engine, material, || {
        hash_key(frames, engine, material.block_at(Spring::MATERIAL_LEN))
    });
}

/// LAE2's hash is GHASH under another key. On big-endian numbers in LAE2's field, GHASH multiplies
/// by its key times x^-127, so that key is H times x^127.
fn hash_key(frames: Frames<'_>, engine: Engine, h: [u8; 16]) -> Ghash {
    let mut key = u128::from_be_bytes(h);
    for _ in 0..127 {
        // The carry comes back as x^127 + x^126 + x^121 + 1.
        let carry = key & 1 << 127;
        key = key << 1 ^ carry ^ carry >> 1 ^ carry >> 6 ^ carry >> 127;
    }
    // A CPU can have the instructions for SPRING's back end and lack those for GHASH's.
    Ghash::new(
        frames,
        GhashEngine::new(engine.backend()).unwrap_or(GhashEngine::Portable),
        &key.to_be_bytes(),
    )
}

pub(crate) fn seal(
    spr: Spr<'_>,
    keys: &Keys,
    nonce: &Nonce,
    associated_data: &[u8],
    mut buffer: InOutBuf<'_, '_, u8>,
) -> Tag {
    let mut keystream = Keystream::new(spr, nonce, buffer.len());
    let tag_mask = keystream.block(spr, 0);
    keystream.apply(spr, 0, buffer.reborrow());
    tag_of(hash(spr.frames(), keys.other(), associated_data, buffer.get_out()) ^ tag_mask)
}

pub(crate) fn open(
    spr: Spr<'_>,
    keys: &Keys,
    nonce: &Nonce,
    associated_data: &[u8],
    mut buffer: InOutBuf<'_, '_, u8>,
    tag: &Tag,
) -> aead::Result<()> {
    let mut keystream = Keystream::new(spr, nonce, buffer.len());
    let tag_mask = keystream.block(spr, 0);
    let computed =
        tag_of(hash(spr.frames(), keys.other(), associated_data, buffer.get_in()) ^ tag_mask);
    // Nothing has been decrypted yet, so there is nothing to put back.
    verify(&computed, tag, buffer.reborrow(), |_| {})?;
    keystream.apply(spr, 0, buffer);
    Ok(())
}

fn hash(frames: Frames<'_>, h: &Ghash, associated_data: &[u8], ciphertext: &[u8]) -> u128 {
    let mut y = h.within(frames);
    y.update_padded(associated_data);

    let (periods, rest) = ciphertext.as_chunks();
    if !periods.is_empty() {
        // This has a frame of its own, so that short messages need not scrub it.
        frames.cpu().apart(
            #[inline(always)]
            || hash_periods(&mut y, periods),
        );
    }

    // Up to eight blocks are left, and the lengths go with them.
    let (mut end, count) = ([[0; 16]; 9], blocks::count(rest.len()));
    for index in 0..count {
        end[index] = blocks::read(rest, index).to_be_bytes();
    }
    let lengths = (8 * associated_data.len() as u128) << 64 | (8 * ciphertext.len() as u128);
    end[count] = lengths.to_be_bytes();
    y.update_padded(end[..=count].as_flattened());
    u128::from_be_bytes(y.finish())
}

#[inline(always)]
fn hash_periods(y: &mut GhashHasher<'_>, periods: &[[u8; blocks::PERIOD]]) {
    let mut widened = [[[0; 16]; 8]; PERIODS];
    for periods in periods.chunks(PERIODS) {
        for (index, period) in periods.iter().enumerate() {
            blocks::read_period(period, &mut widened[index]);
        }
        y.update_padded(widened[..periods.len()].as_flattened().as_flattened());
    }
}
