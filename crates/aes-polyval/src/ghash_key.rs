//! GHASH keys that outlive a call.

use crate::entry::{Engine, OnBackend};
use crate::operations::{Cipher, Hash};
use crate::portable::{PortableHash, PortableKey};
use crate::tuned::{Hasher, Powers, TunedBackend, TunedKey};
use aes::Aes128;
use cipher::KeyInit;
use ghash::GHash;
use ghash::universal_hash::UniversalHash;
use mode_kit::engine::AesEngine;
use mode_kit::{Backend, dispatch};
use polyval::hazmat::FieldElement;
use simd_kit::{Absorb, Cpu, Depth, Secret, Soft, Vector, scrubbed};

/// GHASH is POLYVAL on reversed blocks, under the reversed key times x (RFC 8452, appendix A).
fn powers_of(engine: AesEngine, key: &[u8; 16]) -> Powers {
    let reversed = u128::from_be_bytes(*key).to_le_bytes();
    let key: [u8; 16] = FieldElement::from(reversed).mulx().into();
    dispatch!(AesEngine: engine, |cpu| cpu.apart(#[inline(always)] || Powers::of_bytes(cpu, &key)))
}

/// A GHASH key and two AES-128 keys, which one entry can use together.
#[derive(Clone)]
pub struct GhashAndAes(Secret<OnBackend<PortableKeys, TunedKeys>>);

/// The keys of a [`GhashAndAes`] on the portable back end.
#[derive(Clone)]
pub struct PortableKeys(GHash, [PortableKey<Aes128>; 2]);

/// The keys of a [`GhashAndAes`] on a tuned back end.
#[derive(Clone)]
pub struct TunedKeys(Powers, [TunedKey<Aes128>; 2]);

impl GhashAndAes {
    /// Sets the keys up. The caller scrubs [`PORTABLE_CALLEES`] bytes under its own frame.
    #[cfg_attr(not(unoptimised), inline(always))]
    pub fn new(engine: Engine, hash: &[u8; 16], [first, second]: [&[u8; 16]; 2]) -> Self {
        Self(Secret::new(match engine.0 {
            Some(engine) => {
                let aes = [TunedKey::new(engine, first), TunedKey::new(engine, second)];
                OnBackend::Tuned(engine, TunedKeys(powers_of(engine, hash), aes))
            }
            None => {
                let aes = [first, second].map(|key| PortableKey(Aes128::new(key.into())));
                OnBackend::Portable(PortableKeys(GHash::new(hash.into()), aes))
            }
        }))
    }

    /// What [`enter`](crate::enter) looks at.
    #[inline(always)]
    pub fn on_backend(&self) -> &OnBackend<PortableKeys, TunedKeys> {
        &self.0
    }

    /// The back end in use.
    pub fn backend(&self) -> Backend {
        self.0.backend()
    }
}

impl PortableKeys {
    /// A new hash, and the two ciphers.
    #[cfg_attr(not(unoptimised), inline(always))]
    pub fn view(&self) -> (impl Hash<Soft>, [impl Cipher<Vector = Soft>; 2]) {
        (PortableHash(self.0.clone()), [self.1[0].view(), self.1[1].view()])
    }
}

impl TunedKeys {
    /// A new hash, and the two ciphers.
    #[cfg_attr(not(unoptimised), inline(always))]
    pub fn view<V: TunedBackend>(
        &self,
        cpu: Cpu<V>,
    ) -> (impl Hash<V>, [impl Cipher<Vector = V>; 2]) {
        (Hasher::new(cpu, &self.0), [self.1[0].view(cpu), self.1[1].view(cpu)])
    }
}

/// A GHASH key for a mode that runs on another primitive's back end.
#[derive(Clone)]
pub struct Ghash(Secret<OnBackend<GHash, Powers>>);

impl Ghash {
    /// Sets up `key`.
    pub fn new(engine: Engine, key: &[u8; 16]) -> Self {
        scrubbed(
            Depth::LIBRARY,
            #[inline(always)]
            || match engine.0 {
                Some(engine) => Self(Secret::new(OnBackend::Tuned(engine, powers_of(engine, key)))),
                None => Self(Secret::new(OnBackend::Portable(GHash::new(key.into())))),
            },
        )
    }

    /// Starts a hash, which belongs in a frame that is scrubbed.
    #[inline]
    pub fn hasher(&self) -> GhashHasher<'_> {
        GhashHasher(match &*self.0 {
            OnBackend::Portable(key) => OnBackend::Portable(key.clone()),
            OnBackend::Tuned(engine, powers) => OnBackend::Tuned(*engine, (powers, [0; 16])),
        })
    }
}

/// A running GHASH. On a tuned back end, its state is in POLYVAL's byte order.
pub struct GhashHasher<'a>(OnBackend<GHash, (&'a Powers, [u8; 16])>);

impl GhashHasher<'_> {
    /// Hashes `bytes`, with zeros added up to a multiple of 16.
    ///
    /// This scrubs nothing. The entry around it must count [`Self::CALLEES`].
    pub fn update_padded(&mut self, bytes: &[u8]) {
        match &mut self.0 {
            OnBackend::Portable(hash) => hash.update_padded(bytes),
            OnBackend::Tuned(engine, (powers, state)) => dispatch!(AesEngine: *engine, |cpu| {
                cpu.apart(#[inline(always)] || update(cpu, powers, state, bytes))
            }),
        }
    }

    /// The most stack that [`Self::update_padded`] leaves unscrubbed.
    pub const CALLEES: usize = 1024;
    /// The hash of everything so far.
    #[inline]
    pub fn finish(&self) -> [u8; 16] {
        match &self.0 {
            OnBackend::Portable(hash) => hash.clone().finalize().into(),
            OnBackend::Tuned(_, (_, state)) => u128::from_le_bytes(*state).to_be_bytes(),
        }
    }
}

#[cfg_attr(not(unoptimised), inline(always))]
fn update<V: Vector>(cpu: Cpu<V>, powers: &Powers, state: &mut [u8; 16], bytes: &[u8]) {
    let mut hasher = Hasher::new(cpu, powers);
    hasher.state = V::Lane::load(cpu.token(), state);
    hasher.absorb_padded(bytes);
    hasher.state.store(state);
}
