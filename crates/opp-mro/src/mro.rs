//! MRO: a parallel MAC of header and message, whose tag starts a counter mode.

use crate::shared::{Keyed, Nonce, Tag, secret_words, tag_of, whole};
use aead::inout::InOutBuf;
use mem_masking::bulk::{Bulk, Job, Words, read_words};
use mem_masking::{Masking, Xor};
use mode_kit::buffer::verify;
use mode_kit::secret::Secret;

pub(crate) fn seal(key: &Keyed, nonce: &Nonce, header: &[u8], buffer: InOutBuf<'_, '_, u8>) -> Tag {
    let mut base = secret_words();
    key.base_mask(nonce, &mut base);
    let tag = mac(key, &base, header, buffer.get_in());
    apply_keystream(key, &base, &tag, buffer);
    tag
}

pub(crate) fn open(
    key: &Keyed,
    nonce: &Nonce,
    header: &[u8],
    mut buffer: InOutBuf<'_, '_, u8>,
    tag: &Tag,
) -> aead::Result<()> {
    let mut base = secret_words();
    key.base_mask(nonce, &mut base);
    apply_keystream(key, &base, tag, buffer.reborrow());
    let computed = mac(key, &base, header, buffer.get_out());
    verify(computed, tag, buffer, |buffer| apply_keystream(key, &base, tag, buffer))
}

fn mac(key: &Keyed, base: &Words, header: &[u8], message: &[u8]) -> Tag {
    key.engine.run(key.rounds, Mac { key, base, header, message })
}

struct Mac<'a> {
    #[cfg_attr(not(feature = "rayon"), expect(dead_code, reason = "only threads need it"))]
    key: &'a Keyed,
    base: &'a Words,
    header: &'a [u8],
    message: &'a [u8],
}

impl<'a> Mac<'a> {
    #[inline(always)]
    fn absorb<B: Bulk<'a>>(&self, bulk: &mut B, mask: &mut B::Block, bytes: &[u8]) {
        let (blocks, tail) = bytes.split_at(whole(bytes.len()));
        #[cfg(feature = "rayon")]
        let blocks = crate::threads::absorb(self.key, bulk, mask, blocks);
        bulk.absorb(mask, blocks);
        if !tail.is_empty() {
            bulk.absorb_one(mask, &bulk.pad(tail));
        }
    }
}

impl<'a> Job<'a> for Mac<'a> {
    type Output = Tag;

    #[inline(always)]
    fn run<B: Bulk<'a>>(self, bulk: &mut B) -> Tag {
        let base = Secret::new(bulk.block(self.base));
        let mut mask = Secret::new(*base);
        self.absorb(bulk, &mut mask, self.header);
        *mask = B::Lfsr::beta(&base);
        self.absorb(bulk, &mut mask, self.message);

        let mut lengths = [0; 16];
        (lengths[14], lengths[15]) = (self.header.len() as u64, self.message.len() as u64);
        let sum = Secret::new(bulk.block(&lengths).xor(bulk.finish()));
        *mask = B::Lfsr::beta(&B::Lfsr::beta(&base));
        tag_of(&B::words(&bulk.encrypt_now(&mask, &sum)))
    }
}

pub(crate) fn apply_keystream(key: &Keyed, base: &Words, tag: &Tag, buffer: InOutBuf<'_, '_, u8>) {
    #[cfg(feature = "rayon")]
    let Some(buffer) = crate::threads::keystream(key, base, tag, buffer) else {
        return;
    };
    key.engine.run(key.rounds, Keystream { base, tag, first_block: 0, buffer });
}

pub(crate) struct Keystream<'a> {
    pub(crate) base: &'a Words,
    pub(crate) tag: &'a Tag,
    pub(crate) first_block: u64,
    pub(crate) buffer: InOutBuf<'a, 'a, u8>,
}

impl<'a> Job<'a> for Keystream<'a> {
    type Output = ();

    #[inline(always)]
    fn run<B: Bulk<'a>>(self, bulk: &mut B) {
        let mut counter = read_words(self.tag);
        counter[15] = self.first_block;
        let mask = Secret::new(B::Lfsr::gamma(&bulk.block(self.base)));
        bulk.counter_mode(&mask, &mut counter, self.buffer);
        bulk.finish();
    }
}
