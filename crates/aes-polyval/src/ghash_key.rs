//! GHASH under a long-lived key.

use crate::tuned::{Hasher, Powers, RoundKeys, Tuned};
use crate::{Cipher, Counter, Engine, Variant};
use cipher::inout::InOutBuf;
use core::marker::PhantomData;
use ghash::universal_hash::UniversalHash;
use mode_kit::secret::Secret;
use mode_kit::simd::{Absorb, Aes, AesEngine, AesKernel, STRIDE, TUNED_LANES, Vector};
use polyval::hazmat::FieldElement;

const POWERS: usize = STRIDE * TUNED_LANES;

/// A GHASH key, with its powers.
#[derive(Clone)]
pub struct Ghash(Secret<Keyed>);

#[derive(Clone)]
enum Keyed {
    Portable(ghash::GHash),
    Tuned(AesEngine, Powers<POWERS>),
}

impl Ghash {
    /// Sets up `key`.
    pub fn new(engine: Engine, key: &[u8; 16]) -> Self {
        Self(Secret::new(match engine.0 {
            Some(engine) => Keyed::Tuned(engine, engine.run(SetUp(key))),
            None => Keyed::Portable(ghash::GHash::new(key.into())),
        }))
    }

    /// Starts a hash.
    #[inline]
    pub fn hasher(&self) -> GhashHasher<'_> {
        GhashHasher(match &*self.0 {
            Keyed::Portable(key) => Running::Portable(key.clone()),
            Keyed::Tuned(engine, powers) => {
                Running::Tuned(TunedHash { engine: *engine, powers, state: Secret::new([0; 16]) })
            }
        })
    }
}

/// A running GHASH.
pub struct GhashHasher<'a>(Running<'a>);

enum Running<'a> {
    Portable(ghash::GHash),
    Tuned(TunedHash<'a>),
}

pub(crate) struct TunedHash<'a> {
    engine: AesEngine,
    powers: &'a Powers<POWERS>,
    /// In POLYVAL's byte order.
    state: Secret<[u8; 16]>,
}

impl<'a> GhashHasher<'a> {
    /// Hashes `bytes`, with zeros added up to a multiple of 16.
    pub fn update_padded(&mut self, bytes: &[u8]) {
        match &mut self.0 {
            Running::Portable(hash) => hash.update_padded(bytes),
            Running::Tuned(hash) => hash.engine.run(Update(hash, bytes)),
        }
    }

    /// The hash of everything so far.
    #[inline]
    pub fn finish(&self) -> [u8; 16] {
        match &self.0 {
            Running::Portable(hash) => hash.clone().finalize().into(),
            Running::Tuned(hash) => u128::from_le_bytes(*hash.state).to_be_bytes(),
        }
    }

    pub(crate) fn tuned(&mut self) -> Option<&mut TunedHash<'a>> {
        match &mut self.0 {
            Running::Portable(_) => None,
            Running::Tuned(hash) => Some(hash),
        }
    }
}

impl<'a> TunedHash<'a> {
    #[cfg_attr(optimised, inline(always))]
    fn resume<V: Vector>(&self, token: V::Token) -> Hasher<'a, V, POWERS, true> {
        Hasher::new(self.powers, V::Lane::load(token, &*self.state))
    }
}

struct SetUp<'a>(&'a [u8; 16]);

impl AesKernel for SetUp<'_> {
    type Output = Powers<POWERS>;

    #[cfg_attr(optimised, inline(always))]
    fn run<V: Aes<Lane: Aes>>(self, token: V::Token) -> Self::Output {
        let reversed = u128::from_be_bytes(*self.0).to_le_bytes();
        let key: [u8; 16] = FieldElement::from(reversed).mulx().into();
        let mut powers = Powers::ZERO;
        powers.fill::<V>(V::Lane::load(token, &key), usize::MAX);
        powers
    }
}

struct Update<'a, 'k>(&'a mut TunedHash<'k>, &'a [u8]);

impl AesKernel for Update<'_, '_> {
    type Output = ();

    #[cfg_attr(optimised, inline(always))]
    fn run<V: Aes<Lane: Aes>>(self, token: V::Token) {
        let mut hasher = self.0.resume::<V>(token);
        hasher.absorb_padded(self.1);
        hasher.state.store(&mut *self.0.state);
    }
}

/// Counter mode with GHASH between its rounds. Both keys must be on the same back end.
pub(crate) struct Interleave<'a, 'k, A, N> {
    pub(crate) keys: &'a RoundKeys,
    pub(crate) first: &'a [u8; 16],
    pub(crate) buffer: InOutBuf<'a, 'a, u8>,
    pub(crate) hash: &'a mut TunedHash<'k>,
    pub(crate) kinds: PhantomData<(A, N)>,
}

impl<A: Variant, N: Counter> AesKernel for Interleave<'_, '_, A, N> {
    type Output = ();

    #[cfg_attr(optimised, inline(always))]
    fn run<V: Aes<Lane: Aes>>(self, token: V::Token) {
        let aes = Tuned::<A, V, POWERS>::new(token, self.keys);
        let mut hasher = self.hash.resume::<V>(token);
        aes.counter_mode::<N>(aes.load(self.first), self.buffer, &mut hasher);
        hasher.state.store(&mut *self.hash.state);
    }
}
