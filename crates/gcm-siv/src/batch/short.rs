//! RFC 8452 for a group of short packets. Each step but counter mode is done for all at once.

use super::group::Group;
use super::packet::{Message, ToOpen, ToSeal, hash_input};
use crate::rfc8452::{TOP_BIT, check_tag, derive_keys};
use aes_polyval::side_by_side::{HashInput, MESSAGES, MasterKeys};
use aes_polyval::{Bits, Cipher, LittleEndian32, MasterKey, TunedBackend, Variant};

#[inline(always)]
pub(super) fn seal<A: Variant, B: TunedBackend>(
    masters: &MasterKeys<'_, A, B>,
    group: &mut Group<'_, ToSeal<'_, A>>,
) {
    let (hash_keys, aes_keys) = derive_keys(masters, masters.blocks(&group.first_key_blocks));

    let mut inputs = [HashInput::default(); MESSAGES];
    for (place, packet) in group.packets() {
        inputs[place] = hash_input(packet.message.associated_data, packet.message.buffer.get_in());
    }
    let sums = masters.polyval(hash_keys).hash(&inputs);

    let ciphers = masters.aes(aes_keys);
    let tags = ciphers.encrypt((sums ^ masters.blocks(&group.nonces)).clear_bits(TOP_BIT));
    let (counters, tags) = (tags.set_bits(TOP_BIT).to_bytes(), tags.to_bytes());
    for (place, packet) in group.packets() {
        let aes = ciphers.of(place);
        aes.counter_mode::<LittleEndian32>(
            aes.load(&counters[place]),
            packet.message.buffer.reborrow(),
        );
        packet.settle(tags[place].into());
    }
}

#[inline(always)]
pub(super) fn open<A: Variant, B: TunedBackend>(
    masters: &MasterKeys<'_, A, B>,
    group: &mut Group<'_, ToOpen<'_, A>>,
) {
    let (hash_keys, aes_keys) = derive_keys(masters, masters.blocks(&group.first_key_blocks));

    let ciphers = masters.aes(aes_keys);
    let mut inputs = [HashInput::default(); MESSAGES];
    for (place, packet) in group.packets() {
        let (aes, Message { associated_data, buffer, .. }) =
            (ciphers.of(place), &mut packet.message);
        aes.counter_mode::<LittleEndian32>(
            aes.load(&packet.tag.0).set_bits(TOP_BIT),
            buffer.reborrow(),
        );
        inputs[place] = hash_input(associated_data, buffer.get_out());
    }
    let sums = masters.polyval(hash_keys).hash(&inputs);

    let expected =
        ciphers.encrypt((sums ^ masters.blocks(&group.nonces)).clear_bits(TOP_BIT)).to_bytes();
    for (place, packet) in group.packets() {
        let buffer = packet.message.buffer.reborrow();
        let verdict = check_tag(&ciphers.of(place), &expected[place].into(), packet.tag, buffer);
        packet.settle(verdict);
    }
}
