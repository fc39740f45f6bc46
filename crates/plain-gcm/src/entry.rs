//! GCM's way into a back end.

use crate::mode;
use crate::sizes::{Received, Tag};
use aead::Result;
use aead::consts::U16;
use aead::inout::InOutBuf;
use aes::cipher::BlockCipherEncrypt;
use aes_polyval::{GcmKeys, PortableGcmKeys, Variant, is_short_for_ghash};
use mode_kit::{enter, enter_portable};

/// The calls under the keys `K`.
#[derive(Clone)]
pub(crate) struct Entries<K> {
    pub(crate) seal: Seal<K>,
    pub(crate) open: Open<K>,
}

// The buffer comes by reference, because a copy of it stalls on the caller's narrower stores.
type Seal<K> = fn(&K, &[u8], &[u8], &mut InOutBuf<'_, '_, u8>, &mut Tag);
type Open<K> = fn(&K, &[u8], &[u8], &mut InOutBuf<'_, '_, u8>, &Received) -> Result<()>;

/// The short copy leaves out the hashing of a nonce, which would take registers from the rest.
#[inline(always)]
fn is_short(nonce: &[u8], associated_data: &[u8], message: &[u8]) -> bool {
    nonce.len() == 12 && is_short_for_ghash(associated_data.len().max(message.len()))
}

impl<A: Variant> Entries<GcmKeys<A>> {
    pub(crate) const KERNELS: Self = Self {
        seal: |keys, nonce, associated_data, buffer, tag| {
            enter!(keys.engine(), short if is_short(nonce, associated_data, buffer.get_in()), |cpu| {
                let (aes, hash) = keys.on(cpu);
                *tag = mode::seal(&aes, hash, nonce, associated_data, buffer.reborrow());
            })
        },
        open: |keys, nonce, associated_data, buffer, tag| {
            enter!(keys.engine(), short if is_short(nonce, associated_data, buffer.get_in()), |cpu| {
                let (aes, hash) = keys.on(cpu);
                mode::open(&aes, hash, nonce, associated_data, buffer.reborrow(), tag)
            })
        },
    };
}

impl<C: BlockCipherEncrypt<BlockSize = U16>> Entries<PortableGcmKeys<C>> {
    pub(crate) const PORTABLE: Self = Self {
        seal: |keys, nonce, associated_data, buffer, tag| {
            enter_portable(
                #[inline(always)]
                |frames| {
                    let (aes, hash) = keys.on(frames);
                    *tag = mode::seal(&aes, hash, nonce, associated_data, buffer.reborrow());
                },
            )
        },
        open: |keys, nonce, associated_data, buffer, tag| {
            enter_portable(
                #[inline(always)]
                |frames| {
                    let (aes, hash) = keys.on(frames);
                    mode::open(&aes, hash, nonce, associated_data, buffer.reborrow(), tag)
                },
            )
        },
    };
}
