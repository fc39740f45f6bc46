//! RFC 8452 for a group of long packets. Their keys are made side by side, and then each in turn has
//! the whole width of the CPU.

use super::group::Group;
use super::packet::{Message, ToOpen, ToSeal};
use crate::rfc8452::{TOP_BIT, derive_keys, first_key_block, length_block, open_under};
use aead::inout::InOutBuf;
use aes_polyval::side_by_side::SideBySide;
use aes_polyval::{Absorb, Bits, Cipher, Hash, LittleEndian32, TunedBackend, Variant};

/// One packet cannot be encrypted until all of it is hashed. So each is hashed while the one before
/// it is encrypted.
#[inline(always)]
pub(super) fn seal<A: Variant, B: TunedBackend>(
    all: &mut SideBySide<'_, A, B>,
    group: &mut Group<'_, ToSeal<'_, A>>,
) {
    let (hash_keys, aes_keys) = derive_keys(
        &all.masters(&group.keys),
        all.blocks(|place| first_key_block(group.nonces[place])),
    );
    let (hashes, ciphers, nonces) = (all.polyval(hash_keys), all.aes(aes_keys), group.nonces);

    // These three belong to the packet before. The first packet has an empty one before it.
    let mut aes = ciphers.of(0);
    let mut counter = aes.block(0);
    let mut unencrypted: InOutBuf<'_, '_, u8> = InOutBuf::from(&mut [][..]);
    for (place, packet) in group.packets() {
        let Message { associated_data, buffer, .. } = &packet.message;
        let mut hash = hashes.of(place);
        hash.absorb_padded(associated_data);
        aes.counter_mode_beside_hash::<LittleEndian32>(
            counter,
            unencrypted,
            &mut hash,
            buffer.get_in(),
        );
        let sum = hash.finish(aes.block(length_block(associated_data, buffer.get_in())));

        aes = ciphers.of(place);
        let tag = aes.encrypt((sum ^ aes.block(nonces[place])).clear_bits(TOP_BIT));
        packet.settle(aes.bytes(tag).into());
        (counter, unencrypted) = (tag.set_bits(TOP_BIT), packet.message.buffer.reborrow());
    }
    aes.counter_mode::<LittleEndian32>(counter, unencrypted);
}

/// Opening already takes one pass, so each packet goes as it would alone.
#[inline(always)]
pub(super) fn open<A: Variant, B: TunedBackend>(
    all: &mut SideBySide<'_, A, B>,
    group: &mut Group<'_, ToOpen<'_, A>>,
) {
    let (hash_keys, aes_keys) = derive_keys(
        &all.masters(&group.keys),
        all.blocks(|place| first_key_block(group.nonces[place])),
    );
    let (hashes, ciphers, nonces) = (all.polyval(hash_keys), all.aes(aes_keys), group.nonces);
    for (place, packet) in group.packets() {
        let (aes, hash) = (ciphers.of(place), hashes.of(place));
        let Message { associated_data, buffer, .. } = &mut packet.message;
        let verdict =
            open_under(&aes, hash, nonces[place], associated_data, buffer.reborrow(), packet.tag);
        packet.settle(verdict);
    }
}
