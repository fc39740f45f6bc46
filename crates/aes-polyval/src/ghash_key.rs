//! A GHASH key that outlives a call.

use crate::aes_key::AesBackend;
use crate::backends::{Engine, OnBackend};
use crate::operations::Hash;
use crate::portable::PortableHash;
use crate::tuned::{GhashKey, GhashPowers, Hasher, TunedBackend};
use ghash::GHash;
use ghash::universal_hash::UniversalHash;
use mode_kit::{Short, dispatch};
use simd_kit::{Absorb, Cpu, Depth, Frames, Secret, Vector};

/// A GHASH key.
#[derive(Clone)]
pub struct Ghash(Secret<OnBackend<GHash, GhashPowers>>);

impl Ghash {
    /// Sets up `key` for `engine`.
    #[inline(never)]
    pub fn new(frames: Frames<'_>, engine: Engine, key: &[u8; 16]) -> Self {
        dispatch!(
            engine,
            |detected| detected.enter_within(
                frames,
                #[inline(always)]
                move |cpu| Self::tuned(cpu, engine, key)
            ),
            else Self::portable(frames, key)
        )
    }

    #[cfg_attr(not(unoptimised), inline(always))]
    fn tuned<V: Vector>(cpu: Cpu<'_, V>, engine: Engine, key: &[u8; 16]) -> Self {
        let powers = GhashPowers::new::<V>(V::Lane::load(cpu.token(), key));
        Self(Secret::new(OnBackend::Tuned(engine, powers)))
    }

    /// This has a frame of its own, so that a tuned back end need not scrub it.
    #[inline(never)]
    fn portable(frames: Frames<'_>, key: &[u8; 16]) -> Self {
        frames.cover(Depth::BLOCK_CIPHER);
        Self(Secret::new(OnBackend::Portable(GHash::new(key.into()))))
    }

    /// A new hash, once the engine that this key was set up for has been entered.
    #[cfg_attr(not(unoptimised), inline(always))]
    pub fn on<'a, B: GhashBackend<'a>>(&'a self, cpu: B) -> impl Hash<B::Vector> {
        cpu.ghash(self)
    }

    /// A new hash for a mode that runs on another primitive's back end.
    #[inline]
    pub fn within<'a>(&'a self, frames: Frames<'a>) -> GhashHasher<'a> {
        let state = match &*self.0 {
            OnBackend::Portable(key) => {
                frames.cover(Depth::BLOCK_CIPHER);
                OnBackend::Portable(key.clone())
            }
            OnBackend::Tuned(engine, powers) => OnBackend::Tuned(*engine, (powers, [0; 16])),
        };
        GhashHasher { frames, state }
    }
}

/// What `enter!` gives for an [`Engine`], where GHASH is to run too.
pub trait GhashBackend<'a>: AesBackend<'a> {
    /// [`Ghash::on`].
    fn ghash(self, key: &'a Ghash) -> impl Hash<Self::Vector>;
}

impl<'a, V: TunedBackend> GhashBackend<'a> for Cpu<'a, V> {
    #[cfg_attr(not(unoptimised), inline(always))]
    fn ghash(self, key: &'a Ghash) -> impl Hash<V> {
        Hasher::new(self, GhashKey::<true>(key.0.tuned()))
    }
}

impl<'a, V: TunedBackend> GhashBackend<'a> for Short<'a, V> {
    #[cfg_attr(not(unoptimised), inline(always))]
    fn ghash(self, key: &'a Ghash) -> impl Hash<V> {
        Hasher::new(self.0, GhashKey::<false>(key.0.tuned()))
    }
}

impl<'a> GhashBackend<'a> for Frames<'a> {
    #[cfg_attr(not(unoptimised), inline(always))]
    fn ghash(self, key: &'a Ghash) -> impl Hash<Self::Vector> {
        PortableHash(key.0.portable().clone())
    }
}

/// A running GHASH that enters its back end for each piece.
pub struct GhashHasher<'a> {
    frames: Frames<'a>,
    /// On a tuned back end, the state is in POLYVAL's byte order.
    state: OnBackend<GHash, (&'a GhashPowers, [u8; 16])>,
}

impl GhashHasher<'_> {
    /// Hashes `bytes`, with zeros added up to a multiple of 16.
    pub fn update_padded(&mut self, bytes: &[u8]) {
        match &mut self.state {
            OnBackend::Portable(hash) => hash.update_padded(bytes),
            OnBackend::Tuned(engine, (powers, state)) => dispatch!(
                *engine,
                |detected| detected.enter_within(
                    self.frames,
                    #[inline(always)]
                    move |cpu| update(cpu, powers, state, bytes)
                ),
                else unreachable!("the key is tuned")
            ),
        }
    }

    /// The hash of everything so far.
    #[inline]
    pub fn finish(&self) -> [u8; 16] {
        match &self.state {
            OnBackend::Portable(hash) => hash.clone().finalize().into(),
            OnBackend::Tuned(_, (_, state)) => u128::from_le_bytes(*state).to_be_bytes(),
        }
    }
}

#[cfg_attr(not(unoptimised), inline(always))]
fn update<V: Vector>(cpu: Cpu<'_, V>, powers: &GhashPowers, state: &mut [u8; 16], bytes: &[u8]) {
    let mut hasher = Hasher::new(cpu, GhashKey::<true>(powers));
    hasher.state = V::Lane::load(cpu.token(), state);
    hasher.absorb_padded(bytes);
    hasher.state.store(state);
}
