//! RFC 8452 for a group in which each packet in turn has the whole width of the CPU.

use super::group::Group;
use super::packet::{Message, ToOpen, ToSeal};
use crate::rfc8452::{TOP_BIT, length_block, open_under};
use aead::inout::InOutBuf;
use aes_polyval::{Absorb, Bits, Cipher, Hash, LittleEndian32, TunedBackend, Variant};

/// One packet cannot be encrypted until all of it is hashed. So each is hashed while the one before
/// it is encrypted.
#[inline(always)]
pub(super) fn seal<A: Variant, B: TunedBackend>(
    group: &Group<'_, A, B>,
    packets: &mut [ToSeal<'_, A>],
) {
    // These three belong to the packet before. The first packet has an empty one before it.
    let mut aes = group.ciphers.of(0);
    let mut counter = aes.block(0);
    let mut unencrypted: InOutBuf<'_, '_, u8> = InOutBuf::from(&mut [][..]);
    for (place, packet) in packets.iter_mut().enumerate() {
        let Message { associated_data, buffer, .. } = &packet.message;
        let mut hash = group.hashes.of(place);
        hash.absorb_padded(associated_data);
        aes.counter_mode_beside_hash::<LittleEndian32>(
            counter,
            unencrypted,
            &mut hash,
            buffer.get_in(),
        );
        let sum = hash.finish(aes.block(length_block(associated_data, buffer.get_in())));

        aes = group.ciphers.of(place);
        let tag = aes.encrypt((sum ^ aes.load(&group.nonces.bytes()[place])).clear_bits(TOP_BIT));
        packet.settle(aes.bytes(tag).into());
        (counter, unencrypted) = (tag.set_bits(TOP_BIT), packet.message.buffer.reborrow());
    }
    aes.counter_mode::<LittleEndian32>(counter, unencrypted);
}

/// Opening already takes one pass, so each packet goes as it would alone.
#[inline(always)]
pub(super) fn open<A: Variant, B: TunedBackend>(
    group: &Group<'_, A, B>,
    packets: &mut [ToOpen<'_, A>],
) {
    for (place, packet) in packets.iter_mut().enumerate() {
        let (aes, hash) = (group.ciphers.of(place), group.hashes.of(place));
        let nonce = aes.load(&group.nonces.bytes()[place]);
        let Message { associated_data, buffer, .. } = &mut packet.message;
        let verdict = open_under(&aes, hash, nonce, associated_data, buffer.reborrow(), packet.tag);
        packet.settle(verdict);
    }
}
