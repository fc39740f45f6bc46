//! LAE1: counter mode, and TMAC of the plaintext.

use crate::block::{
    Doubling, Nonce, Tag, last_block, last_group_start, nonce_block, pad, prf, tag_of,
};
use aead::inout::InOutBuf;
use mem_masking::Masking;
use mode_kit::buffer::verify;
use mode_kit::secret::Secret;
use mode_kit::simd::MixedEngine;
use spring_prf::blocks::{self, BLOCK_BITS, GROUP_LEN, Group};
use spring_prf::cipher::StreamCipher;
use spring_prf::material::Material;
use spring_prf::{Spring, SpringCtr};

#[derive(Clone)]
pub(crate) struct Keys {
    pub(crate) spring: Spring,
    mac: Spring,
    last_block_mask: u128,
}

impl Keys {
    pub(crate) const EMPTY: Self =
        Self { spring: Spring::EMPTY, mac: Spring::EMPTY, last_block_mask: 0 };

    pub(crate) fn fill(&mut self, engine: MixedEngine, material: &mut dyn Material) {
        self.spring.fill(engine, material);
        self.mac.fill(engine, material);
        self.last_block_mask = u128::from_be_bytes(material.next_block()) & !1;
    }

    fn apply_keystream(&self, nonce: &Nonce, buffer: InOutBuf<'_, '_, u8>) {
        SpringCtr::with_key(&self.spring, nonce).unchecked_apply_keystream_inout(buffer);
    }

    fn tag(&self, nonce: &Nonce, header: &[u8], message: &[u8]) -> Tag {
        let mut group: Secret<Group> = Secret::new([0; 8]);
        let mut value = Secret::new(prf(&self.mac, nonce_block(nonce, header.len() as u32)));

        let (body, end) = message.split_at(last_group_start(message.len()).min(message.len()));
        for bytes in header.chunks(GROUP_LEN).chain(body.chunks(GROUP_LEN)) {
            blocks::read(bytes, &mut group);
            *value = self.mac.chain(*value, &group[..blocks::count(bytes.len()).min(8)]);
        }
        blocks::read(end, &mut group);
        let (last, bits) = last_block(end.len());
        *value = self.mac.chain(*value, &group[..last]);

        let mask = if bits == BLOCK_BITS {
            Doubling::alpha(&self.last_block_mask)
        } else {
            self.last_block_mask
        };
        tag_of(prf(&self.mac, *value ^ mask ^ pad(group[last], bits)))
    }

    pub(crate) fn seal(&self, nonce: &Nonce, header: &[u8], buffer: InOutBuf<'_, '_, u8>) -> Tag {
        let tag = self.tag(nonce, header, buffer.get_in());
        self.apply_keystream(nonce, buffer);
        tag
    }

    pub(crate) fn open(
        &self,
        nonce: &Nonce,
        header: &[u8],
        mut buffer: InOutBuf<'_, '_, u8>,
        tag: &Tag,
    ) -> aead::Result<()> {
        self.apply_keystream(nonce, buffer.reborrow());
        let computed = &mut self.tag(nonce, header, buffer.get_out());
        verify(computed, tag, buffer, |buffer| self.apply_keystream(nonce, buffer))
    }
}
