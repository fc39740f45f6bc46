//! MRO: a parallel MAC of header and message, whose tag starts a counter mode.

use crate::shared::{Keyed, Nonce, Tag, secret_words, tag_of, whole};
use aead::inout::InOutBuf;
use mem_masking::bulk::{Bulk, Job, Words};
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

#[inline]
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
            bulk.absorb_padded(mask, tail);
        }
    }
}

impl<'a> Job<'a> for Mac<'a> {
    type Output = Tag;

    #[inline(always)]
    fn run<B: Bulk<'a>>(self, bulk: &mut B) -> Tag {
        // The message first: its wide loop wants an empty queue.
        let mut mask = Secret::new(bulk.block(self.base));
        B::beta(&mut mask);
        self.absorb(bulk, &mut mask, self.message);
        *mask = bulk.block(self.base);
        self.absorb(bulk, &mut mask, self.header);

        *mask = bulk.block(self.base);
        B::beta(&mut mask);
        B::beta(&mut mask);
        bulk.encrypt_sum(&mask, [self.header.len() as u64, self.message.len() as u64]);
        tag_of(&B::words(bulk.finish()))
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
        let mut mask = Secret::new(bulk.block(self.base));
        B::gamma(&mut mask);
        bulk.counter_mode(&mask, &self.tag.0, self.first_block, self.buffer);
        bulk.finish();
    }
}
