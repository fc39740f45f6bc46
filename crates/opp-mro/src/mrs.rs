//! MRS, which is two passes of a sponge, and MRSO, which takes its second pass from MRO.

use crate::mro::apply_keystream;
use crate::shared::{Keyed, Nonce, TAG_BITS, Tag, secret_words, tag_of};
use aead::inout::InOutBuf;
use mem_masking::bulk::{BLOCK_LEN, Words, permute};
use mode_kit::buffer::verify;
use mode_kit::passage::Passage;
use mode_kit::sponge::{Input, Sponge};

const MESSAGE_RATE: usize = 96;

struct State<'a> {
    words: &'a mut Words,
    rounds: usize,
}

impl<'a> State<'a> {
    #[inline(always)]
    fn start(key: &Keyed, words: &'a mut Words, front: &[u8], phase: u64) -> Self {
        key.lay_out(words, front, [key.rounds as u64, TAG_BITS, phase]);
        Self { words, rounds: key.rounds }
    }
}

impl Sponge for State<'_> {
    #[inline(always)]
    fn permute(&mut self) {
        permute(self.words, self.rounds);
    }

    /// MRS takes each string in one piece, so `at` is a multiple of 8: it is 0.
    #[inline(always)]
    fn exchange(&mut self, at: usize, mut piece: Passage<'_>, input: Input) {
        let mut words = self.words.iter_mut().skip(at / 8);
        for word in words.by_ref().take(piece.len() / 8) {
            exchange_word(word, piece.take(8), input);
        }
        if let Some(word) = words.next().filter(|_| !piece.is_empty()) {
            exchange_word(word, piece, input);
        }
    }
}

#[inline(always)]
fn exchange_word(word: &mut u64, mut piece: Passage<'_>, input: Input) {
    let mut bytes = [0; 8];
    let len = piece.len().min(8);
    bytes[..len].copy_from_slice(&piece.input()[..len]);
    let given = u64::from_le_bytes(bytes);
    let sum = *word ^ given;
    if let Some(output) = piece.output() {
        output[..len].copy_from_slice(&sum.to_le_bytes()[..len]);
    }
    // A short word ends its string, after which a replaced state is not used again.
    *word = if input == Input::Replaces { given } else { sum };
}

fn mac(key: &Keyed, nonce: &Nonce, header: &[u8], message: &[u8]) -> Tag {
    let mut words = secret_words();
    let mut state = State::start(key, &mut words, nonce, 0);
    for string in [header, message] {
        state.duplex(BLOCK_LEN, BLOCK_LEN, string.into(), Input::Mixes);
    }
    state.permute();
    state.words[0] ^= header.len() as u64;
    state.words[1] ^= message.len() as u64;
    state.permute();
    tag_of(state.words)
}

#[inline(never)]
fn crypt<const OPEN: bool>(key: &Keyed, tag: &Tag, buffer: InOutBuf<'_, '_, u8>) {
    let input = if OPEN { Input::Replaces } else { Input::Mixes };
    State::start(key, &mut secret_words(), tag, 1).duplex(
        MESSAGE_RATE,
        MESSAGE_RATE,
        buffer.into(),
        input,
    );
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
    let computed = mac(key, nonce, header, buffer.get_out());
    verify(computed, tag, buffer, |buffer| crypt::<false>(key, tag, buffer))
}

#[inline(never)]
fn mro_keystream(key: &Keyed, nonce: &Nonce, tag: &Tag, buffer: InOutBuf<'_, '_, u8>) {
    let mut base = secret_words();
    key.base_mask(nonce, &mut base);
    apply_keystream(key, &base, tag, buffer);
}

pub(crate) fn seal_mrso(
    key: &Keyed,
    nonce: &Nonce,
    header: &[u8],
    buffer: InOutBuf<'_, '_, u8>,
) -> Tag {
    let tag = mac(key, nonce, header, buffer.get_in());
    mro_keystream(key, nonce, &tag, buffer);
    tag
}

pub(crate) fn open_mrso(
    key: &Keyed,
    nonce: &Nonce,
    header: &[u8],
    mut buffer: InOutBuf<'_, '_, u8>,
    tag: &Tag,
) -> aead::Result<()> {
    mro_keystream(key, nonce, tag, buffer.reborrow());
    let computed = mac(key, nonce, header, buffer.get_out());
    verify(computed, tag, buffer, |buffer| mro_keystream(key, nonce, tag, buffer))
}
