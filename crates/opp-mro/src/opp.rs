//! OPP: each block is encrypted under its own mask, and the tag covers the plaintext's checksum.

use crate::shared::{Keyed, Nonce, Tag, tag_of, whole};
use crate::threads;
use aead::inout::InOutBuf;
use mem_masking::bulk::{Bulk, Job};
use mode_kit::buffer::{take, verify};
use mode_kit::secret::Secret;

pub(crate) fn seal(
    key: &Keyed,
    nonce: &Nonce,
    header: &[u8],
    mut buffer: InOutBuf<'_, '_, u8>,
) -> Tag {
    key.run(Pass::<false> { key, nonce, header, buffer: buffer.reborrow() })
}

pub(crate) fn open(
    key: &Keyed,
    nonce: &Nonce,
    header: &[u8],
    mut buffer: InOutBuf<'_, '_, u8>,
    tag: &Tag,
) -> aead::Result<()> {
    let pass = Pass::<true> { key, nonce, header, buffer: buffer.reborrow() };
    verify(&key.run(pass), tag, buffer, |buffer| _ = seal(key, nonce, &[], buffer))
}

struct Pass<'a, const OPEN: bool> {
    key: &'a Keyed,
    nonce: &'a Nonce,
    header: &'a [u8],
    buffer: InOutBuf<'a, 'a, u8>,
}

impl<'a, const OPEN: bool> Job<'a> for Pass<'a, OPEN> {
    type Output = Tag;

    #[inline(always)]
    fn run<B: Bulk<'a>>(self, bulk: &mut B) -> Tag {
        let Self { key, nonce, header, buffer: mut tail } = self;
        let mut mask = Secret::new(key.base_mask(bulk, nonce));
        let mut header_mask = Secret::new(*mask);
        B::gamma(&mut mask);
        let mut checksum = Secret::new(bulk.block(&[0; 16]));

        let whole_len = whole(tail.len());
        let blocks = take(&mut tail, whole_len);
        let blocks = threads::crypt::<B, OPEN>(key, bulk, &mut mask, blocks, &mut checksum);
        if const { OPEN } {
            bulk.decrypt(&mut mask, blocks, &mut checksum);
        } else {
            bulk.encrypt(&mut mask, blocks, &mut checksum);
        }

        if !tail.is_empty() {
            B::beta(&mut mask);
        }

        let (header_blocks, header_tail) = header.split_at(whole(header.len()));
        let header_blocks = threads::absorb(key, bulk, &mut header_mask, header_blocks);
        bulk.absorb(&mut header_mask, header_blocks);
        if !header_tail.is_empty() {
            B::beta(&mut header_mask);
            bulk.absorb_padded(&header_mask, header_tail);
        }

        if !tail.is_empty() {
            if const { OPEN } {
                bulk.decrypt_tail(&mask, tail, &mut checksum);
            } else {
                bulk.encrypt_tail(&mask, tail, &mut checksum);
            }
        }
        B::beta_squared(&mut mask);
        tag_of(&B::words(bulk.absorb_last(&mask, &checksum)))
    }
}
