//! RFC 8452 for a group of short packets, with each step done for all at once.

use super::group::Group;
use super::packet::{ToOpen, ToSeal};
use crate::rfc8452::{TOP_BIT, check_tag, derive_keys, first_key_block};
use aes_polyval::side_by_side::{MESSAGES, SideBySide};
use aes_polyval::{Bits, TunedBackend, Variant};
use core::array::from_fn;

#[inline(always)]
pub(super) fn seal<A: Variant, B: TunedBackend>(
    all: &mut SideBySide<'_, A, B>,
    group: &mut Group<'_, ToSeal<'_, A>>,
) {
    let nonces = all.blocks(|place| group.nonces[place]);
    let (hash_keys, aes_keys) = derive_keys(
        &all.masters(&group.keys),
        all.blocks(|place| first_key_block(group.nonces[place])),
    );
    let lengths = all.blocks(|place| group.length_blocks[place]);

    let mut hashes = all.polyval(hash_keys);
    hashes.absorb_padded(&group.associated_data);
    let buffers = group.buffers();
    hashes.absorb_padded(&from_fn(|place| buffers[place].get_in()));
    let sums = hashes.finish(lengths);

    let ciphers = all.aes(aes_keys);
    let tags = ciphers.encrypt((sums ^ nonces).clear_bits(TOP_BIT));
    ciphers.counter_mode(tags.set_bits(TOP_BIT), buffers);
    for (place, packet) in group.packets() {
        packet.settle(tags.bytes()[place].into());
    }
}

#[inline(always)]
pub(super) fn open<A: Variant, B: TunedBackend>(
    all: &mut SideBySide<'_, A, B>,
    group: &mut Group<'_, ToOpen<'_, A>>,
) {
    let nonces = all.blocks(|place| group.nonces[place]);
    let (hash_keys, aes_keys) = derive_keys(
        &all.masters(&group.keys),
        all.blocks(|place| first_key_block(group.nonces[place])),
    );
    let lengths = all.blocks(|place| group.length_blocks[place]);

    let mut tags: [u128; MESSAGES] = [0; MESSAGES];
    group.packets().for_each(|(place, packet)| tags[place] = u128::from_le_bytes(packet.tag.0));
    let counters = all.blocks(|place| tags[place]).set_bits(TOP_BIT);
    let (mut hashes, ciphers) = (all.polyval(hash_keys), all.aes(aes_keys));
    ciphers.counter_mode(counters, group.buffers());

    hashes.absorb_padded(&group.associated_data);
    hashes.absorb_padded(&group.outputs());
    let expected = ciphers.encrypt((hashes.finish(lengths) ^ nonces).clear_bits(TOP_BIT));
    for (place, packet) in group.packets() {
        let buffer = packet.message.buffer.reborrow();
        let verdict =
            check_tag(&ciphers.of(place), &expected.bytes()[place].into(), packet.tag, buffer);
        packet.settle(verdict);
    }
}
