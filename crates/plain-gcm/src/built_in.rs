//! The keys and entries for the types of the `aes` crate. Nothing here is generic, so they are
//! compiled in this crate.

use crate::entry::Entries;
use aead::KeyInit;
use aead::array::{Array, ArraySize};
use aes::{Aes128, Aes192Enc, Aes256};
use aes_polyval::{Engine, GcmKeys, PortableGcmKeys};
use core::mem::ManuallyDrop;
use mode_kit::Frames;

/// The other modes find their entries by the cipher's type, which must then be `'static`. Here set-up
/// puts them beside the keys, and a program still carries only those of the ciphers that it sets up.
#[derive(Clone)]
pub(crate) enum BuiltIn {
    Aes128(&'static Entries<GcmKeys<Aes128>>, GcmKeys<Aes128>),
    /// Their owner wipes these keys. The `aes` crate would do it again, a byte at a time.
    Aes192(&'static Entries<PortableGcmKeys<Aes192Enc>>, ManuallyDrop<PortableGcmKeys<Aes192Enc>>),
    Aes256(&'static Entries<GcmKeys<Aes256>>, GcmKeys<Aes256>),
}

impl BuiltIn {
    /// AES-192 has only the portable back end.
    #[inline(always)]
    pub(crate) fn new(frames: Frames<'_>, engine: Engine, key: &[u8]) -> Self {
        match key.len() {
            16 => aes_128(frames, engine, key),
            24 => aes_192(frames, key),
            _ => aes_256(frames, engine, key),
        }
    }
}

#[inline(never)]
fn aes_128(frames: Frames<'_>, engine: Engine, key: &[u8]) -> BuiltIn {
    GcmKeys::set_up(
        frames,
        engine,
        sized(key),
        #[inline(always)]
        |keys| BuiltIn::Aes128(&Entries::KERNELS, keys),
    )
}

#[inline(never)]
fn aes_192(frames: Frames<'_>, key: &[u8]) -> BuiltIn {
    let keys = PortableGcmKeys::new(frames, Aes192Enc::new(sized(key)));
    BuiltIn::Aes192(&Entries::PORTABLE, ManuallyDrop::new(keys))
}

#[inline(never)]
fn aes_256(frames: Frames<'_>, engine: Engine, key: &[u8]) -> BuiltIn {
    GcmKeys::set_up(
        frames,
        engine,
        sized(key),
        #[inline(always)]
        |keys| BuiltIn::Aes256(&Entries::KERNELS, keys),
    )
}

#[inline(always)]
fn sized<N: ArraySize>(key: &[u8]) -> &Array<u8, N> {
    key.try_into().expect("a key of 16, 24 or 32 bytes")
}
