//! Many messages in one call.

use crate::{Aes128GcmSiv, Aes256GcmSiv, ToOpen, ToSeal};
use aead::{AeadInOut, Result};
use mode_kit::check_slices;

macro_rules! batches {
    ($type:ty, $aes:ty) => {
        impl $type {
            /// Seals every packet, with the bytes that one call for each would give.
            pub fn encrypt_batch(packets: &mut [ToSeal<'_, $aes>]) -> Result<()> {
                for packet in packets.iter() {
                    check_slices::<Self>(packet.associated_data, packet.buffer.get_in())?;
                }
                for packet in packets.iter_mut().filter(|packet| !packet.is_sealed) {
                    let ToSeal { cipher, nonce, associated_data, buffer, .. } = packet;
                    *packet.tag =
                        cipher.encrypt_inout_detached(nonce, associated_data, buffer.reborrow())?;
                    packet.is_sealed = true;
                }
                Ok(())
            }

            /// Opens every packet, and gives an error if any failed.
            pub fn decrypt_batch(packets: &mut [ToOpen<'_, $aes>]) -> Result<()> {
                for packet in packets.iter_mut().filter(|packet| packet.verdict.is_none()) {
                    let ToOpen { cipher, nonce, associated_data, buffer, tag, .. } = packet;
                    let verdict = cipher.decrypt_inout_detached(
                        nonce,
                        associated_data,
                        buffer.reborrow(),
                        tag,
                    );
                    packet.settle(verdict);
                }
                packets.iter().try_for_each(|packet| packet.plaintext().map(drop))
            }
        }
    };
}

batches!(Aes128GcmSiv, aes::Aes128);
batches!(Aes256GcmSiv, aes::Aes256);
