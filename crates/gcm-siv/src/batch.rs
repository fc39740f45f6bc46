//! Many messages in one call, and their way into a back end.

mod group;
mod long;
mod packet;
mod short;

pub use packet::{ToOpen, ToSeal};

use crate::aes_gcm_siv::AesGcmSiv;
use aead::Result;
use aes::{Aes128, Aes256};
use aes_polyval::side_by_side::{SideBySide, short_len};
use group::{Group, Kind, is_worth_grouping};
use mode_kit::{Backend, check_slices, dispatch};
use packet::Packet;

/// Works the waiting packets that are on tuned back ends. The first of each back end takes all the
/// others of that back end along, in groups that go to `$short` or `$long`.
macro_rules! work_in_groups {
    ($packets:expr, $short:path, $long:path) => {
        for first in 0..$packets.len() {
            let rest = &mut $packets[first..];
            let engine = rest[0].message.cipher.key_generating_key.engine();
            if rest[0].message.is_waiting && engine.backend() != Backend::Portable {
                let (backend, short_len) = (engine.backend(), short_len(engine));
                let [short, long] =
                    [true, false].map(|is_short| Kind { backend, short_len, is_short });
                dispatch!(engine, |detected| detected.enter(#[inline(always)] |cpu| {
                    let all = &mut SideBySide::new(cpu);
                    Group::for_each(
                        rest,
                        short,
                        #[inline(always)]
                        |group| $short(all, group),
                    );
                    Group::for_each(
                        rest,
                        long,
                        #[inline(always)]
                        |group| $long(all, group),
                    );
                }), else unreachable!())
            }
        }
    };
}

/// Works every waiting packet: by `in_groups` if that is worth it, and what is left one at a time.
#[inline(always)]
fn work_waiting<'a, A: 'a, P: Packet<'a, A>>(packets: &mut [P], in_groups: fn(&mut [P])) {
    let lengths = packets.iter_mut().map(|packet| packet.message().buffer.len());
    let bytes = lengths.fold(0, usize::saturating_add);
    if is_worth_grouping(packets.len(), bytes) {
        in_groups(packets);
    }
    for packet in packets {
        if packet.message().is_waiting {
            packet.work_alone();
        }
    }
}

/// Defines the two calls for one of the built-in ciphers. They are not generic, so their kernels
/// are compiled here and not in the user's crate.
macro_rules! batch_calls {
    ($aes:ty) => {
        impl AesGcmSiv<$aes> {
            /// Seals every packet, with the bytes that one call for each would give, but faster.
            ///
            /// The packets may have any mix of lengths, keys and back ends. One that an earlier call
            /// has sealed is skipped. Nothing is allocated. The [front page](crate) has an example.
            ///
            /// # Errors
            /// If any packet is over a length limit. Then no packet is touched.
            #[inline]
            pub fn encrypt_batch(packets: &mut [ToSeal<'_, $aes>]) -> Result<()> {
                for ToSeal { message, .. } in packets.iter() {
                    check_slices::<Self>(message.associated_data, message.buffer.get_in())?;
                }
                work_waiting(packets, Self::seal_in_groups);
                Ok(())
            }

            /// Opens every packet. [`ToOpen::plaintext`] then gives the verdict of each.
            ///
            /// The packets may have any mix of lengths, keys and back ends. One that an earlier call
            /// has worked keeps its verdict. Nothing is allocated.
            ///
            /// # Errors
            /// If any packet failed. The others are open all the same. A failed packet has its
            /// ciphertext back if it was opened in place, and otherwise zeros in its output. One
            /// that is over a length limit is not touched.
            #[inline]
            pub fn decrypt_batch(packets: &mut [ToOpen<'_, $aes>]) -> Result<()> {
                for packet in packets.iter_mut() {
                    let message = &packet.message;
                    let fits =
                        check_slices::<Self>(message.associated_data, message.buffer.get_in());
                    if fits.is_err() {
                        packet.settle(fits);
                    }
                }
                work_waiting(packets, Self::open_in_groups);
                packets.iter().try_for_each(|packet| packet.plaintext().map(drop))
            }

            #[inline(never)]
            fn seal_in_groups(packets: &mut [ToSeal<'_, $aes>]) {
                work_in_groups!(packets, short::seal, long::seal);
            }

            #[inline(never)]
            fn open_in_groups(packets: &mut [ToOpen<'_, $aes>]) {
                work_in_groups!(packets, short::open, long::open);
            }
        }
    };
}

batch_calls!(Aes128);
batch_calls!(Aes256);
