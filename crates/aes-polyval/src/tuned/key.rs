//! An AES key that is kept on a tuned back end.

use super::cipher::TunedBackend;
use super::schedule::RoundKeys;
use super::view::TunedAes;
use crate::variant::Variant;
use aes::{Aes128, Aes256};
use cipher::typenum::Unsigned;
use core::marker::PhantomData;
use mode_kit::dispatch;
use mode_kit::engine::AesEngine;
use simd_kit::{Cpu, LANE, Vector};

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
    #[cfg_attr(not(unoptimised), inline(always))]
    pub fn view<V: TunedBackend>(&self, cpu: Cpu<V>) -> TunedAes<A, V, &RoundKeys, 1, true> {
        TunedAes::new(cpu, &self.0, 0)
    }

    /// The same in the form that suits short strings.
    #[cfg_attr(not(unoptimised), inline(always))]
    pub fn short_view<V: TunedBackend>(
        &self,
        cpu: Cpu<V>,
    ) -> TunedAes<A, V::Lane, &RoundKeys, 1, false> {
        TunedAes::new(cpu.narrow(), &self.0, 0)
    }
}

fn expand_128(engine: AesEngine, key: &[u8]) -> RoundKeys {
    dispatch!(AesEngine: engine, |cpu| cpu.apart(#[inline(always)] || expand_bytes::<Aes128, _>(cpu, key)))
}

fn expand_256(engine: AesEngine, key: &[u8]) -> RoundKeys {
    dispatch!(AesEngine: engine, |cpu| cpu.apart(#[inline(always)] || expand_bytes::<Aes256, _>(cpu, key)))
}

#[cfg_attr(not(unoptimised), inline(always))]
fn expand_bytes<A: Variant, V: TunedBackend>(cpu: Cpu<V>, key: &[u8]) -> RoundKeys {
    let last_half = &key[A::KeySize::USIZE - LANE..];
    RoundKeys::new::<A, _>([V::Lane::load(cpu.token(), key), V::Lane::load(cpu.token(), last_half)])
}
