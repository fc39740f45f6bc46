//! Up to eight packets, whose keys are derived side by side.

use super::packet::{Message, Packet};
use crate::rfc8452::{derive_keys, length_block, nonce_block};
use aead::inout::InOutBuf;
use aes_polyval::side_by_side::{Blocks, Ciphers, Hashes, MESSAGES, SideBySide};
use aes_polyval::{TunedBackend, Variant};
use core::array::from_fn;

/// How a group goes on once it has its keys.
#[derive(Clone, Copy)]
pub(super) enum Schedule {
    /// Each packet stays in its lane.
    SideBySide,
    /// Each packet in turn has all lanes.
    InTurn,
}

/// The nonce and the keys in each place. Spare places repeat the last packet, and their results are
/// dropped.
pub(super) struct Group<'a, A, B: TunedBackend> {
    pub(super) nonces: Blocks<B>,
    pub(super) hashes: Hashes<'a, B>,
    pub(super) ciphers: Ciphers<'a, A, B>,
    pub(super) schedule: Schedule,
}

impl<'a, A: Variant, B: TunedBackend> Group<'a, A, B> {
    #[inline(always)]
    pub(super) fn new<'p>(
        all: &'a mut SideBySide<'_, A, B>,
        packets: &[impl Packet<'p, A>],
    ) -> Self {
        let messages = by_place(packets);
        let masters = from_fn(|place| messages[place].cipher.key_generating_key.round_keys());
        let nonces = all.blocks(|place| nonce_block(&messages[place].nonce));
        let (hash_keys, aes_keys) = derive_keys(&all.masters(&masters, packets.len()), nonces.words_up());

        // Side by side, every place takes as long as the longest packet, whether it is used or not.
        let longest = messages.iter().fold(0, |longest, message| {
            longest.max(message.associated_data.len() + message.buffer.len())
        });
        let is_short = longest <= packets.len() * SideBySide::<A, B>::SHORT_LEN / MESSAGES;
        let schedule = if is_short { Schedule::SideBySide } else { Schedule::InTurn };
        Self { nonces, hashes: all.polyval(hash_keys), ciphers: all.aes(aes_keys), schedule }
    }

    /// The POLYVAL of the associated data, the text and their lengths, in each place.
    #[inline(always)]
    pub(super) fn sums(
        &self,
        associated_data: [&[u8]; MESSAGES],
        texts: [&[u8]; MESSAGES],
    ) -> Blocks<B> {
        let lengths =
            self.ciphers.blocks(|place| length_block(associated_data[place], texts[place]));
        self.hashes.of_all(&[associated_data, texts], &lengths)
    }
}

/// The message in each place.
#[inline(always)]
pub(super) fn by_place<'s, 'p, A>(
    packets: &'s [impl Packet<'p, A>],
) -> [&'s Message<'p, A>; MESSAGES] {
    from_fn(|place| packets[place.min(packets.len() - 1)].message())
}

/// The buffer in each place. That of a spare place is empty.
#[inline(always)]
pub(super) fn buffers<'s, 'p: 's, A: 'p>(
    packets: &'s mut [impl Packet<'p, A>],
) -> [InOutBuf<'s, 's, u8>; MESSAGES] {
    let mut packets = packets.iter_mut();
    from_fn(|_| match packets.next() {
        Some(packet) => packet.message_mut().buffer.reborrow(),
        None => InOutBuf::from(&mut [][..]),
    })
}
