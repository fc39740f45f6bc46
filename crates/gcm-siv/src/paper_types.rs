//! The 2015 paper's three ways to key its construction, and their way into a back end.

use crate::paper::{Ciphers, TOP_BIT};
use crate::sizes::Tag;
use aead::array::ArraySize;
use aead::array::typenum::Unsigned;
use aead::consts::{U15, U16, U32, U48};
use aead::inout::InOutBuf;
use aead::{Key, KeyInit, KeySizeUser, Nonce, Result};
use aes::Aes128;
use aes_polyval::{AesKey, Cipher, Engine, Ghash, is_short_for_ghash};
use core::marker::PhantomData;
use mode_kit::{Backend, Frames, LengthLimits, WithBackend, enter, enter_portable};

/// One of the paper's three ways to key [`GcmSiv`]. It cannot be named outside this crate.
pub trait Keying: Clone {
    /// The length of a key.
    type KeySize: ArraySize;
    /// The length of a nonce.
    type NonceSize: ArraySize;
}

macro_rules! keying {
    ($(#[$doc:meta] $name:ident: $key:ty, $nonce:ty;)+) => {$(
        #[$doc]
        #[derive(Clone, Copy, Debug)]
        pub enum $name {}

        impl Keying for $name {
            type KeySize = $key;
            type NonceSize = $nonce;
        }
    )+};
}

keying! {
    /// A key each for the hash, the tag and the keystream.
    ThreeKeys: U48, U16;
    /// A key for the hash, and one that the tag and the keystream share.
    TwoKeys: U32, U15;
    /// One key, from which those two are derived.
    OneKey: U16, U15;
}

/// The 2015 GCM-SIV with AES-128. Use it through its three aliases.
///
/// It does not interoperate with RFC 8452.
#[derive(Clone)]
pub struct GcmSiv<K> {
    keys: Keys,
    keying: PhantomData<K>,
}

/// Kh, Kt and Ks, on one back end.
#[derive(Clone)]
struct Keys {
    hash: Ghash,
    tag: AesKey<Aes128>,
    keystream: AesKey<Aes128>,
}

/// Sets them up from a key of one, two or three blocks.
#[inline(never)]
fn set_up(frames: Frames<'_>, engine: Engine, key: &[[u8; 16]]) -> Keys {
    let aes = |key: [u8; 16]| AesKey::<Aes128>::new(frames, engine, &key.into());
    let [kh, kt, ks] = match *key {
        [kh, kt, ks] => [kh, kt, ks],
        [kh, kt] => [kh, kt, kt],
        [master] => {
            let master = &aes(master);
            let [kh, kt] = enter!(engine, within frames, |cpu| {
                let aes = master.on(cpu);
                let (zero, one) = (aes.load(&0u128.to_be_bytes()), aes.load(&1u128.to_be_bytes()));
                [aes.bytes(aes.encrypt(zero)), aes.bytes(aes.encrypt(one))]
            });
            [kh, kt, kt]
        }
        _ => unreachable!("each keying has one, two or three blocks"),
    };
    Keys { hash: Ghash::new(frames, engine, &kh), tag: aes(kt), keystream: aes(ks) }
}

#[inline(never)]
fn seal(
    keys: &Keys,
    flag: u128,
    nonce: u128,
    associated_data: &[u8],
    buffer: &mut InOutBuf<'_, '_, u8>,
) -> Tag {
    enter!(
        keys.tag.engine(),
        short if is_short_for_ghash(associated_data.len().max(buffer.len())),
        |cpu| {
            let ciphers =
                Ciphers { tag: keys.tag.on(cpu), keystream: keys.keystream.on(cpu), flag };
            ciphers.seal(keys.hash.on(cpu), nonce, associated_data, buffer.reborrow())
        }
    )
}

#[inline(never)]
fn open(
    keys: &Keys,
    flag: u128,
    nonce: u128,
    associated_data: &[u8],
    buffer: &mut InOutBuf<'_, '_, u8>,
    tag: &Tag,
) -> Result<()> {
    enter!(
        keys.tag.engine(),
        short if is_short_for_ghash(associated_data.len().max(buffer.len())),
        |cpu| {
            let ciphers =
                Ciphers { tag: keys.tag.on(cpu), keystream: keys.keystream.on(cpu), flag };
            ciphers.open(keys.hash.on(cpu), nonce, associated_data, buffer.reborrow(), tag)
        }
    )
}

/// A nonce of 15 or 16 bytes as a big-endian number.
#[inline]
fn nonce_value(nonce: &[u8]) -> u128 {
    let mut block = [0; 16];
    block[16 - nonce.len()..].copy_from_slice(nonce);
    u128::from_be_bytes(block)
}

impl<K: Keying> GcmSiv<K> {
    /// Only with three keys does the keystream have one of its own.
    const FLAG: u128 = if K::KeySize::USIZE == 3 * 16 { 0 } else { TOP_BIT };

    #[inline(always)]
    fn set_up(frames: Frames<'_>, engine: Engine, key: &Key<Self>) -> Self {
        Self { keys: set_up(frames, engine, key.as_slice().as_chunks().0), keying: PhantomData }
    }

    #[inline]
    fn seal(
        &self,
        nonce: &Nonce<Self>,
        associated_data: &[u8],
        mut buffer: InOutBuf<'_, '_, u8>,
    ) -> Tag {
        seal(&self.keys, Self::FLAG, nonce_value(nonce), associated_data, &mut buffer)
    }

    #[inline]
    fn open(
        &self,
        nonce: &Nonce<Self>,
        associated_data: &[u8],
        mut buffer: InOutBuf<'_, '_, u8>,
        tag: &Tag,
    ) -> Result<()> {
        open(&self.keys, Self::FLAG, nonce_value(nonce), associated_data, &mut buffer, tag)
    }
}

mode_kit::aead_traits!([K: Keying] GcmSiv<K>, nonce: K::NonceSize, tag: U16);
mode_kit::opaque_debug!([K] GcmSiv<K>);

/// The index of a counter block has 32 bits, and GHASH takes each length as a 64-bit count of bits.
impl<K: Keying> LengthLimits for GcmSiv<K> {
    const MAX_MESSAGE_LEN: u64 = (1 << 36) - 16;
    const MAX_ASSOCIATED_DATA_LEN: u64 = (1 << 61) - 1;
}

impl<K: Keying> KeySizeUser for GcmSiv<K> {
    type KeySize = K::KeySize;
}

impl<K: Keying> KeyInit for GcmSiv<K> {
    fn new(key: &Key<Self>) -> Self {
        enter_portable(
            #[inline(always)]
            |frames| Self::set_up(frames, Engine::best(), key),
        )
    }
}

impl<K: Keying> WithBackend for GcmSiv<K> {
    fn with_backend(key: &Key<Self>, backend: Backend) -> Option<Self> {
        enter_portable(
            #[inline(always)]
            |frames| Some(Self::set_up(frames, Engine::new(backend)?, key)),
        )
    }

    fn backend(&self) -> Backend {
        self.keys.tag.engine().backend()
    }
}

#[cfg(feature = "zeroize")]
impl<K> mode_kit::zeroize::ZeroizeOnDrop for GcmSiv<K> {}
