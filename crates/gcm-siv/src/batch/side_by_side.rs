//! RFC 8452 for a group of short packets, with each step done for all at once.

use super::group::{Group, buffers, by_place};
use super::packet::{ToOpen, ToSeal};
use crate::rfc8452::{TOP_BIT, undo};
use aes_polyval::side_by_side::MESSAGES;
use aes_polyval::{Bits, TunedBackend, Variant};
use core::array::from_fn;
use mode_kit::buffer::verify;

#[inline(always)]
pub(super) fn seal<A: Variant, B: TunedBackend>(
    group: &Group<'_, A, B>,
    packets: &mut [ToSeal<'_, A>],
) {
    let messages = by_place(packets);
    let sums = group.sums(
        messages.map(|message| message.associated_data),
        messages.map(|message| message.buffer.get_in()),
    );
    let tags = group.ciphers.encrypt((sums ^ group.nonces).clear_bits(TOP_BIT));
    group.ciphers.counter_mode(&tags.set_bits(TOP_BIT), &mut buffers(packets));
    for (packet, tag) in packets.iter_mut().zip(tags.bytes()) {
        packet.settle((*tag).into());
    }
}

#[inline(always)]
pub(super) fn open<A: Variant, B: TunedBackend>(
    group: &Group<'_, A, B>,
    packets: &mut [ToOpen<'_, A>],
) {
    let last = packets.len() - 1;
    let tags = group.ciphers.blocks(|place| u128::from_le_bytes(packets[place.min(last)].tag.0));
    group.ciphers.counter_mode(&tags.set_bits(TOP_BIT), &mut buffers(packets));

    let associated_data = by_place(packets).map(|message| message.associated_data);
    let mut outputs = packets.iter_mut().map(|packet| &*packet.message.buffer.get_out());
    let mut output: &[u8] = &[];
    let plaintexts: [&[u8]; MESSAGES] = from_fn(|_| {
        output = outputs.next().unwrap_or(output);
        output
    });
    let sums = group.sums(associated_data, plaintexts);
    let expected = group.ciphers.encrypt((sums ^ group.nonces).clear_bits(TOP_BIT));
    for (place, (packet, expected)) in packets.iter_mut().zip(expected.bytes()).enumerate() {
        let verdict = verify(
            &(*expected).into(),
            packet.tag,
            packet.message.buffer.reborrow(),
            #[inline(always)]
            |buffer| undo(&group.ciphers.of(place), packet.tag, buffer),
        );
        packet.settle(verdict);
    }
}
