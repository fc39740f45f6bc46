//! Many messages in one call, and their way into a back end.
#![cfg_attr(
    any(
        aead_backend = "portable",
        not(any(
            all(target_arch = "x86_64", target_feature = "sse2"),
            all(target_arch = "aarch64", target_feature = "neon", target_endian = "little")
        ))
    ),
    allow(unused, reason = "this target has no tuned back end")
)]

mod group;
mod long;
mod packet;
mod short;

pub use packet::{ToOpen, ToSeal};

use crate::aes_gcm_siv::AesGcmSiv;
use aead::Result;
use aes::{Aes128, Aes256};
use aes_polyval::enter_tuned;
use aes_polyval::side_by_side::{CALLEES, SideBySide, short_len};
use group::{Group, Kind, is_worth_grouping};
use mode_kit::check_slices;
use packet::Packet;

/// Works every waiting packet. The first of each tuned back end takes all the others of that back
/// end along, in groups that go to `$short` or `$long`.
macro_rules! work_waiting {
    ($packets:expr, $short:path, $long:path) => {
        let bytes = $packets
            .iter()
            .fold(0usize, |sum, packet| sum.saturating_add(packet.message.buffer.len()));
        let may_group = is_worth_grouping($packets.len(), bytes);
        for first in 0..$packets.len() {
            let rest = &mut $packets[first..];
            if !rest[0].message.is_waiting {
                continue;
            }
            match rest[0].message.cipher.key_generating_key.tuned() {
                Some((engine, _)) if may_group => enter_tuned!(engine, CALLEES, |cpu| {
                    let all = &mut SideBySide::new(cpu);
                    let short = Kind {
                        backend: engine.backend(),
                        short_len: short_len(engine),
                        is_short: true,
                    };
                    let long = Kind { is_short: false, ..short };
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
                }),
                _ => rest[0].work_alone(),
            }
        }
    };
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
            #[inline(never)]
            pub fn encrypt_batch(packets: &mut [ToSeal<'_, $aes>]) -> Result<()> {
                for ToSeal { message, .. } in packets.iter() {
                    check_slices::<Self>(message.associated_data, message.buffer.get_in())?;
                }
                work_waiting!(packets, short::seal, long::seal);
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
            #[inline(never)]
            pub fn decrypt_batch(packets: &mut [ToOpen<'_, $aes>]) -> Result<()> {
                for packet in packets.iter_mut() {
                    let message = &packet.message;
                    let fits =
                        check_slices::<Self>(message.associated_data, message.buffer.get_in());
                    if fits.is_err() {
                        packet.settle(fits);
                    }
                }
                work_waiting!(packets, short::open, long::open);
                packets.iter().try_for_each(|packet| packet.plaintext().map(drop))
            }
        }
    };
}

batch_calls!(Aes128);
batch_calls!(Aes256);
