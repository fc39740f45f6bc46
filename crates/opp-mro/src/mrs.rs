//! MRS: one pass of a sponge makes the tag, and a second one, started from the tag, encrypts.

use crate::key::{MemKey, Nonce, Tag};
use aead::inout::InOutBuf;
use mem_masking::bulk::{BLOCK_LEN, Bulk};
use mode_kit::buffer::verify;
use mode_kit::sponge::{Input, Sponge};

/// The bytes that one permutation encrypts. The other 32 of the state are the secret capacity.
const MESSAGE_RATE: usize = 96;
/// The `phase` of each pass, which keeps their starting states apart.
const MAC_PHASE: u64 = 0;
const ENCRYPTION_PHASE: u64 = 1;

#[inline(always)]
pub(crate) fn seal<B: Bulk>(
    bulk: B,
    key: &MemKey,
    nonce: &Nonce,
    associated_data: &[u8],
    buffer: InOutBuf<'_, '_, u8>,
) -> Tag {
    let tag = mac(bulk, key, nonce, associated_data, buffer.get_in());
    duplex_message(bulk, key, &tag, buffer, Input::Mixes);
    tag
}

#[inline(always)]
pub(crate) fn open<B: Bulk>(
    bulk: B,
    key: &MemKey,
    nonce: &Nonce,
    associated_data: &[u8],
    mut buffer: InOutBuf<'_, '_, u8>,
    tag: &Tag,
) -> aead::Result<()> {
    duplex_message(bulk, key, tag, buffer.reborrow(), Input::Replaces);
    let computed = mac(bulk, key, nonce, associated_data, buffer.get_out());
    verify(
        &computed,
        tag,
        buffer,
        #[inline(always)]
        |buffer| duplex_message(bulk, key, tag, buffer, Input::Mixes),
    )
}

#[inline(always)]
pub(crate) fn mac<B: Bulk>(
    bulk: B,
    key: &MemKey,
    nonce: &Nonce,
    associated_data: &[u8],
    message: &[u8],
) -> Tag {
    let mut state = key.start(nonce, MAC_PHASE);
    let mut sponge = bulk.sponge(&mut state);
    for string in [associated_data, message] {
        // A full state is permuted before it takes data, which gives S = P(S) ⊕ B for every block.
        let used = BLOCK_LEN;
        sponge.duplex(used, BLOCK_LEN, string.into(), Input::Mixes);
    }

    let lengths = (message.len() as u128) << 64 | associated_data.len() as u128;
    sponge.permute();
    sponge.exchange(0, lengths.to_le_bytes()[..].into(), Input::Mixes);

    // Passing zeros through the state reads it out.
    let mut tag = [0; 32];
    sponge.permute();
    sponge.exchange(0, InOutBuf::from(&mut tag[..]).into(), Input::Mixes);
    tag.into()
}

/// The second pass. A plaintext mixes into the state, and a ciphertext replaces it.
#[inline(always)]
fn duplex_message<B: Bulk>(
    bulk: B,
    key: &MemKey,
    tag: &Tag,
    buffer: InOutBuf<'_, '_, u8>,
    input: Input,
) {
    let mut state = key.start(&tag.0, ENCRYPTION_PHASE);
    // As in the first pass, the state starts out full.
    let used = MESSAGE_RATE;
    bulk.sponge(&mut state).duplex(used, MESSAGE_RATE, buffer.into(), input);
}
