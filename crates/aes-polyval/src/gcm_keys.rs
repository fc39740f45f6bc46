//! An AES key, and the GHASH key that is its encryption of zeros. Many programs set the two up for
//! every message, so they are made in one step and share one value. Their owner wipes them.

use crate::aes_key::AesBackend;
use crate::backends::{Engine, OnBackend};
use crate::operations::{Cipher, Hash};
use crate::portable::{PortableAes, PortableHash};
use crate::tuned::{GhashKey, GhashPowers, Hasher, RoundKeys, TunedAes, TunedBackend};
use crate::variant::Variant;
use cipher::consts::U16;
use cipher::{Block, BlockCipherEncrypt, Key, KeyInit};
use ghash::GHash;
use mode_kit::{Short, dispatch};
use simd_kit::{Cpu, Depth, Detected, Frames, Soft};

/// The keys for a variant of AES that has kernels.
#[derive(Clone)]
pub struct GcmKeys<A: Variant>(
    OnBackend<PortableGcmKeys<A::EncryptOnly>, (RoundKeys, GhashPowers)>,
);

impl<A: Variant> GcmKeys<A> {
    /// Sets them up for `engine`, and gives what `owner` makes of them. That runs in the frame that
    /// makes the keys, so that they are written once, straight to their place in it.
    #[inline(always)]
    pub fn set_up<R>(
        frames: Frames<'_>,
        engine: Engine,
        key: &Key<A>,
        owner: impl FnOnce(Self) -> R,
    ) -> R {
        dispatch!(
            engine,
            |detected| detected.enter_within(
                frames,
                #[inline(always)]
                move |cpu| owner(Self::tuned(cpu, engine, key))
            ),
            else Detected::PORTABLE.enter_within(
                frames,
                #[inline(always)]
                move |_| {
                    let keys = PortableGcmKeys::new(frames, KeyInit::new(key));
                    owner(Self(OnBackend::Portable(keys)))
                }
            )
        )
    }

    #[cfg_attr(not(unoptimised), inline(always))]
    fn tuned<V: TunedBackend>(cpu: Cpu<'_, V>, engine: Engine, key: &Key<A>) -> Self {
        let (round_keys, hash_key) = RoundKeys::with_encrypted_zeros::<A, _>(cpu.narrow(), key);
        Self(OnBackend::Tuned(engine, (round_keys, GhashPowers::new::<V>(hash_key))))
    }

    /// The back end to enter for these keys.
    #[inline(always)]
    pub fn engine(&self) -> Engine {
        self.0.engine()
    }

    /// AES and a new hash, once [`Self::engine`] has been entered.
    #[cfg_attr(not(unoptimised), inline(always))]
    pub fn on<'a, B: GcmBackend<'a>>(
        &'a self,
        cpu: B,
    ) -> (impl Cipher<Vector = B::Vector>, impl Hash<B::Vector>) {
        cpu.gcm(self)
    }

    #[cfg_attr(not(unoptimised), inline(always))]
    fn on_tuned<'a, V: TunedBackend, const LONG: bool>(
        &'a self,
        cpu: Cpu<'a, V>,
    ) -> (impl Cipher<Vector = V>, impl Hash<V>) {
        let (round_keys, powers) = self.0.tuned();
        (
            TunedAes::<A, V, _, LONG>::new(cpu, round_keys),
            Hasher::new(cpu, GhashKey::<LONG>(powers)),
        )
    }
}

/// The keys for any block cipher, on the portable back end.
#[derive(Clone)]
pub struct PortableGcmKeys<C> {
    cipher: C,
    hash: GHash,
}

impl<C: BlockCipherEncrypt<BlockSize = U16>> PortableGcmKeys<C> {
    /// Derives the hash key from `cipher`. The scrub then also covers the setting up of an AES.
    #[inline(always)]
    pub fn new(frames: Frames<'_>, cipher: C) -> Self {
        frames.cover(Depth::BLOCK_CIPHER);
        let mut hash_key = Block::<C>::default();
        cipher.encrypt_block(&mut hash_key);
        Self { cipher, hash: GHash::new(&hash_key) }
    }

    /// The cipher and a new hash.
    #[inline(always)]
    pub fn on<'a>(&'a self, frames: Frames<'a>) -> (impl Cipher<Vector = Soft>, impl Hash<Soft>) {
        frames.cover(Depth::LIBRARY);
        (PortableAes::<_, ()>::new(frames, &self.cipher), PortableHash(self.hash.clone()))
    }
}

/// What `enter!` gives for an [`Engine`], where GCM is to run.
pub trait GcmBackend<'a>: AesBackend<'a> {
    /// [`GcmKeys::on`].
    fn gcm<A: Variant>(
        self,
        keys: &'a GcmKeys<A>,
    ) -> (impl Cipher<Vector = Self::Vector>, impl Hash<Self::Vector>);
}

impl<'a, V: TunedBackend> GcmBackend<'a> for Cpu<'a, V> {
    #[cfg_attr(not(unoptimised), inline(always))]
    fn gcm<A: Variant>(self, keys: &'a GcmKeys<A>) -> (impl Cipher<Vector = V>, impl Hash<V>) {
        keys.on_tuned::<V, true>(self)
    }
}

impl<'a, V: TunedBackend> GcmBackend<'a> for Short<'a, V> {
    #[cfg_attr(not(unoptimised), inline(always))]
    fn gcm<A: Variant>(self, keys: &'a GcmKeys<A>) -> (impl Cipher<Vector = V>, impl Hash<V>) {
        keys.on_tuned::<V, false>(self.0)
    }
}

impl<'a> GcmBackend<'a> for Frames<'a> {
    #[cfg_attr(not(unoptimised), inline(always))]
    fn gcm<A: Variant>(
        self,
        keys: &'a GcmKeys<A>,
    ) -> (impl Cipher<Vector = Soft>, impl Hash<Soft>) {
        keys.0.portable().on(self)
    }
}
