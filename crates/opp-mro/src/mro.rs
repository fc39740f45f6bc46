//! MRO: a parallel MAC of header and message, whose tag starts a counter mode.

use crate::shared::{Keyed, Nonce, Tag, tag_of, whole};
use crate::threads;
use aead::inout::InOutBuf;
use mem_masking::bulk::{Bulk, Job};
use mode_kit::buffer::verify;
use mode_kit::secret::Secret;

pub(crate) fn seal(
    key: &Keyed,
    nonce: &Nonce,
    header: &[u8],
    mut buffer: InOutBuf<'_, '_, u8>,
) -> Tag {
    key.run(Seal { key, nonce, header, buffer: buffer.reborrow() })
}

pub(crate) fn open(
    key: &Keyed,
    nonce: &Nonce,
    header: &[u8],
    mut buffer: InOutBuf<'_, '_, u8>,
    tag: &Tag,
) -> aead::Result<()> {
    let computed = &mut key.run(Open { key, nonce, header, buffer: buffer.reborrow(), tag });
    verify(computed, tag, buffer, |buffer| apply_keystream(key, nonce, tag, buffer))
}

/// The second pass alone.
#[inline(never)]
pub(crate) fn apply_keystream(key: &Keyed, nonce: &Nonce, tag: &Tag, buffer: InOutBuf<'_, '_, u8>) {
    key.run(Keystream { key, nonce, tag, buffer });
}

#[inline(always)]
fn absorb<'a, B: Bulk<'a>>(key: &Keyed, bulk: &mut B, mask: &mut B::Block, bytes: &[u8]) {
    let (blocks, tail) = bytes.split_at(whole(bytes.len()));
    let blocks = threads::absorb(key, bulk, mask, blocks);
    bulk.absorb(mask, blocks);
    if !tail.is_empty() {
        bulk.absorb_padded(mask, tail);
    }
}

#[inline(always)]
fn mac<'a, B: Bulk<'a>>(
    key: &Keyed,
    bulk: &mut B,
    base: &B::Block,
    header: &[u8],
    message: &[u8],
) -> Tag {
    // The message first: its wide loop wants an empty queue.
    let mut mask = Secret::new(*base);
    B::beta(&mut mask);
    absorb(key, bulk, &mut mask, message);
    *mask = *base;
    absorb(key, bulk, &mut mask, header);

    *mask = *base;
    B::beta_squared(&mut mask);
    tag_of(&B::words(bulk.encrypt_sum(&mask, [header.len() as u64, message.len() as u64])))
}

#[inline(always)]
fn keystream<'a, B: Bulk<'a>>(
    key: &Keyed,
    bulk: &mut B,
    base: &B::Block,
    tag: &Tag,
    buffer: InOutBuf<'_, '_, u8>,
) {
    let mut mask = Secret::new(*base);
    B::gamma(&mut mask);
    let buffer = threads::counter_mode::<B>(key, &mask, tag, buffer);
    bulk.counter_mode(&mask, &tag.0, 0, buffer);
}

struct Seal<'a> {
    key: &'a Keyed,
    nonce: &'a Nonce,
    header: &'a [u8],
    buffer: InOutBuf<'a, 'a, u8>,
}

impl<'a> Job<'a> for Seal<'a> {
    type Output = Tag;

    #[inline(always)]
    fn run<B: Bulk<'a>>(self, bulk: &mut B) -> Tag {
        let Self { key, nonce, header, buffer } = self;
        let base = Secret::new(key.base_mask(bulk, nonce));
        let tag = mac(key, bulk, &base, header, buffer.get_in());
        keystream(key, bulk, &base, &tag, buffer);
        tag
    }
}

struct Open<'a> {
    key: &'a Keyed,
    nonce: &'a Nonce,
    header: &'a [u8],
    buffer: InOutBuf<'a, 'a, u8>,
    tag: &'a Tag,
}

impl<'a> Job<'a> for Open<'a> {
    /// The tag of the plaintext.
    type Output = Tag;

    #[inline(always)]
    fn run<B: Bulk<'a>>(self, bulk: &mut B) -> Tag {
        let Self { key, nonce, header, mut buffer, tag } = self;
        let base = Secret::new(key.base_mask(bulk, nonce));
        keystream(key, bulk, &base, tag, buffer.reborrow());
        mac(key, bulk, &base, header, buffer.get_out())
    }
}

struct Keystream<'a> {
    key: &'a Keyed,
    nonce: &'a Nonce,
    tag: &'a Tag,
    buffer: InOutBuf<'a, 'a, u8>,
}

impl<'a> Job<'a> for Keystream<'a> {
    type Output = ();

    #[inline(always)]
    fn run<B: Bulk<'a>>(self, bulk: &mut B) {
        let base = Secret::new(self.key.base_mask(bulk, self.nonce));
        keystream(self.key, bulk, &base, self.tag, self.buffer);
    }
}
