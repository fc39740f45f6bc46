//! GCM's way into a back end.

use crate::mode::{self, Nonce, Tag};
use aead::inout::InOutBuf;
use aead::{Key, Result};
use aes::{Aes128, Aes256};
use aes_polyval::{AesKey, Engine, Ghash, Variant, is_short_for_ghash};
use mode_kit::{Frames, enter, precompiled};

/// K and H, on one back end.
#[derive(Clone)]
pub(crate) struct Keys<A> {
    pub(crate) aes: AesKey<A>,
    hash: Ghash,
}

/// The calls under a key of the block cipher `A`.
pub(crate) struct Entries<A: Variant> {
    pub(crate) set_up: fn(Frames<'_>, Engine, &Key<A>) -> Keys<A>,
    pub(crate) seal: Seal<A>,
    pub(crate) open: Open<A>,
}

// The buffer comes by reference, because a copy of it stalls on the caller's narrower stores.
type Seal<A> = fn(&Keys<A>, &Nonce, &[u8], &mut InOutBuf<'_, '_, u8>) -> Tag;
type Open<A> = fn(&Keys<A>, &Nonce, &[u8], &mut InOutBuf<'_, '_, u8>, &Tag) -> Result<()>;

static AES_128: Entries<Aes128> = Entries::BUILT_IN;
static AES_256: Entries<Aes256> = Entries::BUILT_IN;

impl<A: Variant> Entries<A> {
    const BUILT_IN: Self = Self {
        set_up: |frames, engine, key| {
            let aes = AesKey::<A>::new(frames, engine, key);
            let key = &aes;
            let h = enter!(engine, within frames, |cpu| mode::hash_key(&key.on(cpu)));
            Keys { hash: Ghash::new(frames, engine, &h), aes }
        },
        seal: |keys, nonce, associated_data, buffer| {
            enter!(
                keys.aes.engine(),
                short if is_short_for_ghash(associated_data.len().max(buffer.len())),
                |cpu| {
                    mode::seal(
                        &keys.aes.on(cpu),
                        keys.hash.on(cpu),
                        nonce,
                        associated_data,
                        buffer.reborrow(),
                    )
                }
            )
        },
        open: |keys, nonce, associated_data, buffer, tag| {
            enter!(
                keys.aes.engine(),
                short if is_short_for_ghash(associated_data.len().max(buffer.len())),
                |cpu| {
                    mode::open(
                        &keys.aes.on(cpu),
                        keys.hash.on(cpu),
                        nonce,
                        associated_data,
                        buffer.reborrow(),
                        tag,
                    )
                }
            )
        },
    };

    #[inline(always)]
    pub(crate) fn get() -> &'static Self {
        precompiled(if const { size_of::<Key<A>>() == 16 } { &AES_128 } else { &AES_256 })
            .expect("the entries of this size")
    }
}
