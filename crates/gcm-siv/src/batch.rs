//! Many messages in one call. They are taken in order, and neighbours go in groups of up to eight.

mod entry;
mod group;
mod in_turn;
mod packet;
mod schedule;
mod side_by_side;

pub use packet::{ToOpen, ToSeal};

use crate::aes_gcm_siv::AesGcmSiv;
use crate::sizes::{Nonce, Tag};
use aead::consts::{U12, U16};
use aead::inout::InOutBuf;
use aead::{AeadInOut, Result};
use aes_polyval::Variant;
use entry::Entries;
use mode_kit::{Backend, check_slices};
use packet::Packet;
use schedule::count_for_groups;

/// A cipher that takes many messages in one call: [`Aes128GcmSiv`](crate::Aes128GcmSiv) or
/// [`Aes256GcmSiv`](crate::Aes256GcmSiv). It lets one function serve both, as on the
/// [front page](crate#many-messages-in-one-call).
pub trait AeadBatch: AeadInOut<NonceSize = U12, TagSize = U16> {
    /// The block cipher, by which its packets are named.
    type Aes: 'static;

    /// [`ToSeal::new`] under this key.
    fn to_seal<'a>(
        &'a self,
        nonce: Nonce,
        associated_data: &'a [u8],
        buffer: InOutBuf<'a, 'a, u8>,
        tag: &'a mut Tag,
    ) -> ToSeal<'a, Self::Aes>;

    /// [`ToOpen::new`] under this key.
    fn to_open<'a>(
        &'a self,
        nonce: Nonce,
        associated_data: &'a [u8],
        buffer: InOutBuf<'a, 'a, u8>,
        tag: &'a Tag,
    ) -> ToOpen<'a, Self::Aes>;

    /// [`AesGcmSiv::encrypt_batch`].
    ///
    /// # Errors
    /// If any packet is over a length limit. Then no packet is touched.
    fn encrypt_batch(packets: &mut [ToSeal<'_, Self::Aes>]) -> Result<()>;

    /// [`AesGcmSiv::decrypt_batch`].
    ///
    /// # Errors
    /// If any packet failed. The others are open all the same.
    fn decrypt_batch(packets: &mut [ToOpen<'_, Self::Aes>]) -> Result<()>;
}

impl<A: Variant> AeadBatch for AesGcmSiv<A> {
    type Aes = A;

    #[inline]
    fn to_seal<'a>(
        &'a self,
        nonce: Nonce,
        associated_data: &'a [u8],
        buffer: InOutBuf<'a, 'a, u8>,
        tag: &'a mut Tag,
    ) -> ToSeal<'a, A> {
        ToSeal::new(self, nonce, associated_data, buffer, tag)
    }

    #[inline]
    fn to_open<'a>(
        &'a self,
        nonce: Nonce,
        associated_data: &'a [u8],
        buffer: InOutBuf<'a, 'a, u8>,
        tag: &'a Tag,
    ) -> ToOpen<'a, A> {
        ToOpen::new(self, nonce, associated_data, buffer, tag)
    }

    #[inline]
    fn encrypt_batch(packets: &mut [ToSeal<'_, A>]) -> Result<()> {
        Self::encrypt_batch(packets)
    }

    #[inline]
    fn decrypt_batch(packets: &mut [ToOpen<'_, A>]) -> Result<()> {
        Self::decrypt_batch(packets)
    }
}

/// These are for [`aes::Aes128`] and [`aes::Aes256`].
impl<A: Variant> AesGcmSiv<A> {
    /// Seals every packet, with the bytes that one call for each would give.
    ///
    /// The packets may have any mix of lengths, keys and back ends. One that an earlier call has
    /// sealed is skipped. Nothing is allocated. The [front page](crate#many-messages-in-one-call)
    /// has an example, and says when this is faster than a loop.
    ///
    /// # Errors
    /// If any packet is over a length limit. Then no packet is touched.
    #[inline]
    pub fn encrypt_batch(packets: &mut [ToSeal<'_, A>]) -> Result<()> {
        for ToSeal { message, .. } in packets.iter() {
            check_slices::<Self>(message.associated_data, message.buffer.get_in())?;
        }
        work_waiting(packets, Entries::get().seal);
        Ok(())
    }

    /// Opens every packet. [`ToOpen::plaintext`] then gives the verdict of each.
    ///
    /// The packets may have any mix of lengths, keys and back ends. One that an earlier call has
    /// worked keeps its verdict. Nothing is allocated.
    ///
    /// # Errors
    /// If any packet failed. The others are open all the same. A failed packet has its ciphertext
    /// back if it was opened in place, and otherwise zeros in its output. One that is over a length
    /// limit is not touched.
    #[inline]
    pub fn decrypt_batch(packets: &mut [ToOpen<'_, A>]) -> Result<()> {
        for packet in packets.iter_mut() {
            let message = &packet.message;
            let fits = check_slices::<Self>(message.associated_data, message.buffer.get_in());
            if fits.is_err() {
                packet.settle(fits);
            }
        }
        work_waiting(packets, Entries::get().open);
        packets.iter().try_for_each(|packet| packet.plaintext().map(drop))
    }
}

/// Works every waiting packet: by `in_groups` where that is worth it, and otherwise alone.
#[inline(always)]
fn work_waiting<'a, A: 'a, P: Packet<'a, A>>(mut packets: &mut [P], in_groups: fn(&mut [P])) {
    while let Some(awaited) = packets.first().map(waits_for) {
        let len = packets.iter().take_while(|packet| waits_for(*packet) == awaited).count();
        let run: &mut [P];
        (run, packets) = packets.split_at_mut(len);
        if let Some(backend) = awaited {
            let (grouped, alone) = run.split_at_mut(count_for_groups(run, backend));
            if !grouped.is_empty() {
                in_groups(grouped);
            }
            alone.iter_mut().for_each(Packet::work_alone);
        }
    }
}

/// The back end of a packet that has not been worked yet.
#[inline(always)]
fn waits_for<'a, A: 'a>(packet: &impl Packet<'a, A>) -> Option<Backend> {
    let message = packet.message();
    message.is_waiting.then(|| message.cipher.key_generating_key.engine().backend())
}

#[cfg(test)]
mod tests;
