//! LAE2: counter mode, and a polynomial hash of the ciphertext.

use crate::block::{Nonce, Tag, tag_of};
use aead::inout::InOutBuf;
use aes_polyval::{Engine, Ghash};
use mode_kit::buffer::verify;
use mode_kit::secret::Secret;
use mode_kit::simd::{MixedEngine, TUNED_LANES};
use spring_prf::blocks::{self, GROUP_LEN, Group};
use spring_prf::cipher::StreamCipher;
use spring_prf::material::Material;
use spring_prf::{Spring, SpringCtr};

/// The groups that are hashed at once: a stride of the widest vector.
const GROUPS: usize = if TUNED_LANES > 1 { TUNED_LANES } else { 1 };

#[derive(Clone)]
pub(crate) struct Keys {
    pub(crate) spring: Spring,
    /// `None` only until `fill`.
    hash: Option<Ghash>,
}

impl Keys {
    pub(crate) const EMPTY: Self = Self { spring: Spring::EMPTY, hash: None };

    pub(crate) fn fill(&mut self, engine: MixedEngine, material: &mut dyn Material) {
        self.spring.fill(engine, material);
        // On big-endian numbers in this field, GHASH multiplies by its key times x^-127.
        let mut key = Secret::new(u128::from_be_bytes(material.next_block()));
        for _ in 0..127 {
            let carry = *key & 1 << 127;
            *key = *key << 1 ^ carry ^ carry >> 1 ^ carry >> 6 ^ carry >> 127;
        }
        let engine = Engine::new(engine.backend()).unwrap_or(Engine::PORTABLE);
        self.hash = Some(Ghash::new(engine, &Secret::new(key.to_be_bytes())));
    }

    fn hash(&self, header: &[u8], ciphertext: &[u8]) -> u128 {
        let Some(key) = &self.hash else { return 0 };
        let mut hasher = key.hasher();
        hasher.update_padded(header);
        let (mut group, mut widened): (Group, _) = ([0; 8], [[[0; 16]; 8]; GROUPS]);
        for part in ciphertext.chunks(GROUPS * GROUP_LEN) {
            for (bytes, widened) in part.chunks(GROUP_LEN).zip(&mut widened) {
                match bytes.first_chunk::<GROUP_LEN>() {
                    // With the length known, the reading unrolls into plain loads.
                    Some(whole) => blocks::read(whole, &mut group),
                    None => blocks::read(bytes, &mut group),
                }
                *widened = group.map(u128::to_be_bytes);
            }
            let count = (8 * part.len()).div_ceil(blocks::BLOCK_BITS).min(8 * GROUPS);
            hasher.update_padded(widened.as_flattened()[..count].as_flattened());
        }
        let lengths = (8 * header.len() as u128) << 64 | (8 * ciphertext.len() as u128);
        hasher.update_padded(&lengths.to_be_bytes());
        u128::from_be_bytes(hasher.finish())
    }

    pub(crate) fn seal(
        &self,
        nonce: &Nonce,
        header: &[u8],
        mut buffer: InOutBuf<'_, '_, u8>,
    ) -> Tag {
        let mut stream = SpringCtr::with_key(&self.spring, nonce);
        let tag_mask = Secret::new(stream.block_zero());
        stream.unchecked_apply_keystream_inout(buffer.reborrow());
        tag_of(self.hash(header, buffer.get_out()) ^ *tag_mask)
    }

    pub(crate) fn open(
        &self,
        nonce: &Nonce,
        header: &[u8],
        mut buffer: InOutBuf<'_, '_, u8>,
        tag: &Tag,
    ) -> aead::Result<()> {
        let mut stream = SpringCtr::with_key(&self.spring, nonce);
        let computed = &mut tag_of(self.hash(header, buffer.get_in()) ^ stream.block_zero());
        // Nothing has been decrypted yet, so there is nothing to put back.
        verify(computed, tag, buffer.reborrow(), |_| {})?;
        stream.unchecked_apply_keystream_inout(buffer);
        Ok(())
    }
}
