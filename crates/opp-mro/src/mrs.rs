//! MRS, which is two passes of a sponge, and MRSO, which takes its second pass from MRO.

use crate::mro::apply_keystream;
use crate::shared::{Keyed, Nonce, TAG_BITS, Tag};
use aead::inout::InOutBuf;
use mem_masking::bulk::{BLOCK_LEN, SpongeJob, Words};
use mode_kit::buffer::verify;
use mode_kit::sponge::{Input, Sponge};

const MESSAGE_RATE: usize = 96;

struct Mac<'a> {
    key: &'a Keyed,
    nonce: &'a Nonce,
    header: &'a [u8],
    message: &'a [u8],
}

impl SpongeJob for Mac<'_> {
    type Output = Tag;

    #[inline(always)]
    fn start(&self, state: &mut Words) {
        self.key.lay_out(state, self.nonce, [self.key.rounds as u64, TAG_BITS, 0]);
    }

    #[inline(always)]
    fn run(self, sponge: &mut impl Sponge) -> Tag {
        for string in [self.header, self.message] {
            sponge.duplex(BLOCK_LEN, BLOCK_LEN, string.into(), Input::Mixes);
        }
        let lengths = (self.message.len() as u128) << 64 | self.header.len() as u128;
        sponge.permute();
        sponge.exchange(0, lengths.to_le_bytes()[..].into(), Input::Mixes);
        let mut tag = [0; 32];
        sponge.permute();
        sponge.exchange(0, InOutBuf::from(&mut tag[..]).into(), Input::Mixes);
        tag.into()
    }
}

struct Crypt<'a, const OPEN: bool> {
    key: &'a Keyed,
    tag: &'a Tag,
    buffer: InOutBuf<'a, 'a, u8>,
}

impl<const OPEN: bool> SpongeJob for Crypt<'_, OPEN> {
    type Output = ();

    #[inline(always)]
    fn start(&self, state: &mut Words) {
        self.key.lay_out(state, self.tag, [self.key.rounds as u64, TAG_BITS, 1]);
    }

    #[inline(always)]
    fn run(self, sponge: &mut impl Sponge) {
        let input = if OPEN { Input::Replaces } else { Input::Mixes };
        sponge.duplex(MESSAGE_RATE, MESSAGE_RATE, self.buffer.into(), input);
    }
}

fn mac(key: &Keyed, nonce: &Nonce, header: &[u8], message: &[u8]) -> Tag {
    key.engine.run_sponge(key.rounds, Mac { key, nonce, header, message })
}

fn crypt<const OPEN: bool>(key: &Keyed, tag: &Tag, buffer: InOutBuf<'_, '_, u8>) {
    key.engine.run_sponge(key.rounds, Crypt::<OPEN> { key, tag, buffer });
}

pub(crate) fn seal(key: &Keyed, nonce: &Nonce, header: &[u8], buffer: InOutBuf<'_, '_, u8>) -> Tag {
    let tag = mac(key, nonce, header, buffer.get_in());
    crypt::<false>(key, &tag, buffer);
    tag
}

pub(crate) fn open(
    key: &Keyed,
    nonce: &Nonce,
    header: &[u8],
    mut buffer: InOutBuf<'_, '_, u8>,
    tag: &Tag,
) -> aead::Result<()> {
    crypt::<true>(key, tag, buffer.reborrow());
    let computed = &mut mac(key, nonce, header, buffer.get_out());
    verify(computed, tag, buffer, |buffer| crypt::<false>(key, tag, buffer))
}

pub(crate) fn seal_mrso(
    key: &Keyed,
    nonce: &Nonce,
    header: &[u8],
    buffer: InOutBuf<'_, '_, u8>,
) -> Tag {
    let tag = mac(key, nonce, header, buffer.get_in());
    apply_keystream(key, nonce, &tag, buffer);
    tag
}

pub(crate) fn open_mrso(
    key: &Keyed,
    nonce: &Nonce,
    header: &[u8],
    mut buffer: InOutBuf<'_, '_, u8>,
    tag: &Tag,
) -> aead::Result<()> {
    apply_keystream(key, nonce, tag, buffer.reborrow());
    let computed = &mut mac(key, nonce, header, buffer.get_out());
    verify(computed, tag, buffer, |buffer| apply_keystream(key, nonce, tag, buffer))
}
