//! AES keys on a tuned back end: those that are kept, and those that a message derives from them.

use super::cipher::{RoundKeySource, TunedAes, TunedBackend};
use super::hash::Hasher;
use super::powers::MessageKey;
use super::schedule::RoundKeys;
use crate::operations::{AesPolyval, MasterKey};
use crate::variant::Variant;
use aes::{Aes128, Aes256};
use cipher::typenum::Unsigned;
use core::marker::PhantomData;
use mode_kit::dispatch;
use mode_kit::engine::AesEngine;
use simd_kit::{Aes, Cpu, LANE, Vector};

/// The round keys of the variant `A`, kept between calls.
#[derive(Clone)]
pub struct TunedKey<A>(RoundKeys, PhantomData<A>);

impl<A> TunedKey<A> {
    /// Expands a key of 16 or 32 bytes, and leaves [`RoundKeys::EXPANSION_FRAME`] to be scrubbed.
    #[inline(always)]
    pub(crate) fn new(engine: AesEngine, key: &[u8]) -> Self {
        let keys = if key.len() == 16 { expand_128(engine, key) } else { expand_256(engine, key) };
        Self(keys, PhantomData)
    }

    #[inline(always)]
    pub(crate) fn round_keys(&self) -> &RoundKeys {
        &self.0
    }
}

impl<A: Variant> TunedKey<A> {
    /// The operations under this key.
    #[cfg_attr(optimised, inline(always))]
    pub fn view<V: TunedBackend>(&self, cpu: Cpu<V>) -> TunedAes<A, V, &RoundKeys> {
        TunedAes::new(cpu, &self.0)
    }
}

fn expand_128(engine: AesEngine, key: &[u8]) -> RoundKeys {
    dispatch!(AesEngine: engine, |cpu| cpu.apart(#[inline(always)] || expand_bytes::<Aes128, _>(cpu, key)))
}

fn expand_256(engine: AesEngine, key: &[u8]) -> RoundKeys {
    dispatch!(AesEngine: engine, |cpu| cpu.apart(#[inline(always)] || expand_bytes::<Aes256, _>(cpu, key)))
}

#[cfg_attr(optimised, inline(always))]
fn expand_bytes<A: Variant, V: TunedBackend>(cpu: Cpu<V>, key: &[u8]) -> RoundKeys {
    let last_half = &key[A::KeySize::USIZE - LANE..];
    expand::<A, _>([V::Lane::load(cpu.token(), key), V::Lane::load(cpu.token(), last_half)])
}

/// For AES-128, the second block is not used.
#[cfg_attr(optimised, inline(always))]
fn expand<A: Variant, L: Aes>([first, second]: [L; 2]) -> RoundKeys {
    let mut keys = RoundKeys::ZERO;
    keys.set(0, 0, first);
    keys.set(1, 0, second);
    keys.expand::<A, L>(first.token());
    keys
}

impl<A: Variant, V: TunedBackend, K: RoundKeySource> MasterKey for TunedAes<A, V, K> {
    const KEY_LEN: usize = A::KeySize::USIZE;
    type Block = V::Lane;
    type Aes = TunedAes<A, V, RoundKeys>;
    type Polyval = Hasher<V, MessageKey<V>>;

    #[cfg_attr(optimised, inline(always))]
    fn encrypt_counters<const COUNT: usize>(&self, first: V::Lane) -> [V::Lane; COUNT] {
        let mut blocks = [first; COUNT];
        for index in 0..COUNT {
            blocks[index] = first.add32(V::Lane::constant(first.token(), index as u128));
        }
        self.encrypt_vectors(blocks)
    }

    #[cfg_attr(optimised, inline(always))]
    fn aes(&self, key: [V::Lane; 2]) -> Self::Aes {
        TunedAes::new(self.cpu, expand::<A, _>(key))
    }

    #[cfg_attr(optimised, inline(always))]
    fn polyval(&self, key: V::Lane) -> Self::Polyval {
        Hasher::new(self.cpu, MessageKey::new(key))
    }
}

impl<A: Variant, V: TunedBackend, K: RoundKeySource> AesPolyval for TunedAes<A, V, K> {}
