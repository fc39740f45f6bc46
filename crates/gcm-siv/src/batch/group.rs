//! Picks the packets that go side by side. Only lengths and back ends decide that, never keys.

use super::packet::Packet;
use crate::rfc8452::{length_block, nonce_block};
use aead::inout::InOutBuf;
use aes_polyval::RoundKeys;
use aes_polyval::side_by_side::MESSAGES;
use core::array::from_fn;
use core::slice::IterMut;
use mode_kit::Backend;

/// Whether this many packets, with this many bytes in all, are faster together than one at a time.
/// The keys of a group take as long however few places are in use, so it needs most of them, or long
/// packets. The numbers are where the two ways measured level on Zen 4.
#[inline(always)]
pub(super) fn is_worth_grouping(packets: usize, bytes: usize) -> bool {
    packets >= 6 || packets >= 2 && bytes >= 32 << 10
}

/// The kind of packet that a group takes.
#[derive(Clone, Copy)]
pub(super) struct Kind {
    pub(super) backend: Backend,
    /// The most associated data and message, together, of a short packet.
    pub(super) short_len: usize,
    pub(super) is_short: bool,
}

/// Up to eight packets on one back end, all short or all long. A spare place holds an empty message
/// under the first key, and its tag is dropped.
pub(super) struct Group<'g, P> {
    pub(super) keys: [&'g RoundKeys; MESSAGES],
    pub(super) nonces: [u128; MESSAGES],
    pub(super) associated_data: [&'g [u8]; MESSAGES],
    pub(super) length_blocks: [u128; MESSAGES],
    packets: [Option<&'g mut P>; MESSAGES],
}

impl<'g, P> Group<'g, P> {
    /// Gives `work` the waiting `packets` of this kind, a group at a time.
    /// The last of them are worked alone if they are too few.
    #[inline(always)]
    pub(super) fn for_each<'a: 'g, A: 'a>(
        packets: &'g mut [P],
        kind: Kind,
        mut work: impl FnMut(&mut Self),
    ) where
        P: Packet<'a, A>,
    {
        let mut packets = packets.iter_mut();
        while let Some(first) = next_packet(&mut packets, kind) {
            let mut group = Self {
                keys: [first.0; MESSAGES],
                nonces: [0; MESSAGES],
                associated_data: [&[]; MESSAGES],
                length_blocks: [0; MESSAGES],
                packets: [const { None }; MESSAGES],
            };
            let (mut place, mut bytes, mut next) = (0, 0usize, Some(first));
            while let Some((key, packet)) = next {
                let message = packet.message();
                group.keys[place] = key;
                group.nonces[place] = nonce_block(&message.nonce);
                group.associated_data[place] = message.associated_data;
                group.length_blocks[place] =
                    length_block(message.associated_data, message.buffer.get_in());
                bytes = bytes.saturating_add(message.buffer.len());
                group.packets[place] = Some(packet);
                place += 1;
                next = if place < MESSAGES { next_packet(&mut packets, kind) } else { None };
            }
            if is_worth_grouping(place, bytes) {
                work(&mut group);
            } else {
                group.packets().for_each(|(_, packet)| packet.work_alone());
            }
        }
    }

    /// Each packet with its place.
    #[inline(always)]
    pub(super) fn packets(&mut self) -> impl Iterator<Item = (usize, &mut P)> {
        self.packets.iter_mut().map_while(Option::as_deref_mut).enumerate()
    }

    /// The buffer in each place.
    #[inline(always)]
    pub(super) fn buffers<'s, 'a: 's, A: 'a>(&'s mut self) -> [InOutBuf<'s, 's, u8>; MESSAGES]
    where
        P: Packet<'a, A>,
    {
        let mut buffers: [InOutBuf<'s, 's, u8>; MESSAGES] =
            from_fn(|_| InOutBuf::from(&mut [][..]));
        for (place, packet) in self.packets() {
            buffers[place] = packet.message().buffer.reborrow();
        }
        buffers
    }

    /// The output in each place.
    #[inline(always)]
    pub(super) fn outputs<'s, 'a: 's, A: 'a>(&'s mut self) -> [&'s [u8]; MESSAGES]
    where
        P: Packet<'a, A>,
    {
        let mut outputs: [&[u8]; MESSAGES] = [&[]; MESSAGES];
        for (place, packet) in self.packets() {
            outputs[place] = packet.message().buffer.get_out();
        }
        outputs
    }
}

#[inline(always)]
fn next_packet<'g, 'a: 'g, A: 'a, P: Packet<'a, A>>(
    packets: &mut IterMut<'g, P>,
    kind: Kind,
) -> Option<(&'g RoundKeys, &'g mut P)> {
    packets.find_map(|packet| {
        let message = packet.message();
        let key = &message.cipher.key_generating_key;
        let is_short = message.associated_data.len() + message.buffer.len() <= kind.short_len;
        let fits = key.engine().backend() == kind.backend && is_short == kind.is_short;
        (message.is_waiting && fits).then(|| (key.round_keys(), packet))
    })
}
