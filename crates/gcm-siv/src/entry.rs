//! RFC 8452's way into a back end.

use crate::rfc8452;
use crate::sizes::{Nonce, Tag};
use aead::consts::U16;
use aead::inout::InOutBuf;
use aead::{Key, KeyInit, Result};
use aes::cipher::BlockCipherEncrypt;
use aes::{Aes128, Aes256};
use aes_polyval::{AesKey, Variant, is_short};
use mode_kit::{enter, enter_portable, precompiled};

/// The calls under a key of the block cipher `A`.
pub(crate) struct Entries<A> {
    pub(crate) seal: Seal<A>,
    pub(crate) open: Open<A>,
}

// The buffer comes by reference, because a copy of it stalls on the caller's narrower stores.
type Seal<A> = fn(&AesKey<A>, &Nonce, &[u8], &mut InOutBuf<'_, '_, u8>) -> Tag;
type Open<A> = fn(&AesKey<A>, &Nonce, &[u8], &mut InOutBuf<'_, '_, u8>, &Tag) -> Result<()>;

static AES_128: Entries<Aes128> = Entries::BUILT_IN;
static AES_256: Entries<Aes256> = Entries::BUILT_IN;

impl<A: Variant> Entries<A> {
    const BUILT_IN: Self = Self {
        seal: |key, nonce, associated_data, buffer| {
            enter!(key.engine(), short if is_short(associated_data.len().max(buffer.len())), |cpu| {
                rfc8452::seal(&key.on(cpu), nonce, associated_data, buffer.reborrow())
            })
        },
        open: |key, nonce, associated_data, buffer, tag| {
            enter!(key.engine(), short if is_short(associated_data.len().max(buffer.len())), |cpu| {
                rfc8452::open(&key.on(cpu), nonce, associated_data, buffer.reborrow(), tag)
            })
        },
    };
}

impl<A: BlockCipherEncrypt<BlockSize = U16> + KeyInit + 'static> Entries<A> {
    const OWN_CIPHER: Self = Self {
        seal: |key, nonce, associated_data, buffer| {
            enter_portable(
                #[inline(always)]
                |frames| {
                    rfc8452::seal(
                        &key.on_own_cipher(frames),
                        nonce,
                        associated_data,
                        buffer.reborrow(),
                    )
                },
            )
        },
        open: |key, nonce, associated_data, buffer, tag| {
            enter_portable(
                #[inline(always)]
                |frames| {
                    rfc8452::open(
                        &key.on_own_cipher(frames),
                        nonce,
                        associated_data,
                        buffer.reborrow(),
                        tag,
                    )
                },
            )
        },
    };

    #[inline(always)]
    pub(crate) fn get() -> &'static Self {
        precompiled(if const { size_of::<Key<A>>() == 16 } { &AES_128 } else { &AES_256 })
            .unwrap_or(&Self::OWN_CIPHER)
    }
}
