//! Picks the packets that go side by side. Only lengths and back ends decide that, never keys.

use super::packet::{Packet, hash_input};
use crate::rfc8452::{first_key_block, nonce_block};
use aes_polyval::RoundKeys;
use aes_polyval::side_by_side::{MAX_BLOCKS, MESSAGES};
use core::slice::IterMut;
use mode_kit::Backend;

/// A group takes as long however few places are in use. Fewer packets than this go one at a time.
pub(super) const FEWEST_PACKETS: usize = 3;

/// Whether a packet is short enough to be hashed side by side with others.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Length {
    Short,
    Long,
}

/// Up to eight packets on one back end, all short or all long. Spare places repeat the first key
/// with a nonce of zeros, and what they give is dropped.
pub(super) struct Group<'g, P> {
    pub(super) keys: [&'g RoundKeys; MESSAGES],
    pub(super) nonces: [u128; MESSAGES],
    pub(super) first_key_blocks: [u128; MESSAGES],
    packets: [Option<&'g mut P>; MESSAGES],
}

impl<'g, P> Group<'g, P> {
    /// The next group of waiting packets. Those that are too few for a group are worked alone.
    #[inline(always)]
    pub(super) fn next<'a: 'g, A: 'a>(
        packets: &mut IterMut<'g, P>,
        backend: Backend,
        length: Length,
    ) -> Option<Self>
    where
        P: Packet<'a, A>,
    {
        let (key, packet) = next_packet(packets, backend, length)?;
        let mut group = Self {
            keys: [key; MESSAGES],
            nonces: [0; MESSAGES],
            first_key_blocks: [0; MESSAGES],
            packets: [const { None }; MESSAGES],
        };
        group.put(0, key, packet);
        for place in 1..MESSAGES {
            let Some((key, packet)) = next_packet(packets, backend, length) else { break };
            group.put(place, key, packet);
        }
        if group.packets[FEWEST_PACKETS - 1].is_some() {
            return Some(group);
        }
        group.packets().for_each(|(_, packet)| packet.work_alone());
        None
    }

    #[inline(always)]
    fn put<'a, A: 'a>(&mut self, place: usize, key: &'g RoundKeys, packet: &'g mut P)
    where
        P: Packet<'a, A>,
    {
        self.keys[place] = key;
        self.nonces[place] = nonce_block(&packet.message().nonce);
        self.first_key_blocks[place] = first_key_block(self.nonces[place]);
        self.packets[place] = Some(packet);
    }

    /// Each packet with its place.
    #[inline(always)]
    pub(super) fn packets(&mut self) -> impl Iterator<Item = (usize, &mut P)> {
        self.packets.iter_mut().map_while(Option::as_deref_mut).enumerate()
    }
}

#[inline(always)]
fn next_packet<'g, 'a: 'g, A: 'a, P: Packet<'a, A>>(
    packets: &mut IterMut<'g, P>,
    backend: Backend,
    length: Length,
) -> Option<(&'g RoundKeys, &'g mut P)> {
    packets.find_map(|packet| {
        let message = packet.message();
        let (engine, key) = message.cipher.key_generating_key.tuned()?;
        let is_short =
            hash_input(message.associated_data, message.buffer.get_in()).blocks() <= MAX_BLOCKS;
        let fits = engine.backend() == backend && is_short == (length == Length::Short);
        (message.is_waiting && fits).then_some((key, packet))
    })
}
