//! The operations for eight messages at once, each in a lane and under keys of its own.

pub use super::blocks::{Blocks, MESSAGES};
pub use super::ciphers::Ciphers;
pub use super::hashes::Hashes;

use super::blocks::gather;
use super::cipher::{TunedBackend, aes_round};
use super::schedule::RoundKeys;
use crate::operations::MasterKey;
use crate::variant::Variant;
use cipher::typenum::Unsigned;
use core::marker::PhantomData;
use simd_kit::{Cpu, Vector};

/// The master key of each message. They are never compared, so it costs the same if they differ.
pub struct MasterKeys<'a, A, V: Vector> {
    cpu: Cpu<'a, V>,
    keys: &'a [&'a RoundKeys; MESSAGES],
    /// How many places are in use. The results in the others are of no use.
    count: usize,
    variant: PhantomData<A>,
}

impl<A: Variant, V: TunedBackend> MasterKey for MasterKeys<'_, A, V> {
    const KEY_LEN: usize = A::KeySize::USIZE;
    type Block = Blocks<V>;

    #[cfg_attr(not(unoptimised), inline(always))]
    fn encrypt_counters<const COUNT: usize>(&self, first: Blocks<V>) -> [Blocks<V>; COUNT] {
        let masters = Self { ..*self };
        self.cpu.apart(#[inline(always)] move || {
            let mut encrypted = [first; COUNT];
            for index in 0..masters.count.div_ceil(V::LANES).min(Blocks::<V>::VECTORS) {
                let vectors: [V; COUNT] = masters.counters_of_vector(index, first.get(index));
                for counter in 0..COUNT {
                    encrypted[counter].set(index, vectors[counter]);
                }
            }
            encrypted
        })
    }
}

impl<A: Variant, V: TunedBackend> MasterKeys<'_, A, V> {
    /// All the counters of one vector go together, so that its round keys are gathered once.
    #[cfg_attr(not(unoptimised), inline(always))]
    fn counters_of_vector<const COUNT: usize>(&self, index: usize, first: V) -> [V; COUNT] {
        let token = self.cpu.token();
        let mut blocks = [first; COUNT];
        for counter in 0..COUNT {
            blocks[counter] = first.add32(V::constant(token, counter as u128));
        }
        for round in 0..A::ROUNDS + 1 {
            let key = gather!(token, index, |message| self.keys[message].get(token, round, 0));
            for counter in 0..COUNT {
                blocks[counter] = aes_round::<A, V>(blocks[counter], key, round).pinned();
            }
        }
        blocks
    }
}

/// A tuned back end, with room for the AES key of each message.
pub struct SideBySide<'a, A, V: Vector> {
    /// Keeps each vector of round keys within a cache line.
    _alignment: [V; 0],
    keys: RoundKeys<MESSAGES>,
    cpu: Cpu<'a, V>,
    variant: PhantomData<A>,
}

impl<'a, A: Variant, V: TunedBackend> SideBySide<'a, A, V> {
    /// Up to how many bytes a message does better in a lane than with all lanes to itself, as
    /// measured on Zen 3 and Zen 4.
    pub const SHORT_LEN: usize = match V::LANES {
        1 => 48,
        2 => 400,
        _ => 1024,
    };

    /// The room is large, so one value serves every group of a batch.
    #[cfg_attr(not(unoptimised), inline(always))]
    pub fn new(cpu: Cpu<'a, V>) -> Self {
        Self { _alignment: [], keys: RoundKeys::ZERO, cpu, variant: PhantomData }
    }

    /// The blocks of the little-endian integers that `value` gives for the messages.
    #[cfg_attr(not(unoptimised), inline(always))]
    pub fn blocks(&self, value: impl Fn(usize) -> u128) -> Blocks<V> {
        Blocks::from_fn(self.cpu.token(), value)
    }

    /// Takes round keys of the variant `A` as master keys, for the first `count` messages.
    #[cfg_attr(not(unoptimised), inline(always))]
    pub fn masters<'k>(&'k self, keys: &'k [&'k RoundKeys; MESSAGES], count: usize) -> MasterKeys<'k, A, V> {
        MasterKeys { cpu: self.cpu, keys, count, variant: PhantomData }
    }

    /// A new POLYVAL under each of `keys`.
    #[cfg_attr(not(unoptimised), inline(always))]
    pub fn polyval(&self, keys: Blocks<V>) -> Hashes<'a, V> {
        Hashes::new(self.cpu, keys)
    }

    /// AES under the key of each message. For AES-128, the second blocks are not used.
    #[cfg_attr(not(unoptimised), inline(always))]
    pub fn aes(&mut self, [first, second]: [Blocks<V>; 2]) -> Ciphers<'_, A, V> {
        let (cpu, keys) = (self.cpu, &mut self.keys);
        for index in 0..Blocks::<V>::VECTORS {
            keys.set(0, index * V::LANES, first.get(index));
            keys.set(1, index * V::LANES, second.get(index));
        }
        cpu.apart(
            #[inline(always)]
            move || keys.expand::<A, V>(cpu.token()),
        );
        Ciphers::new(cpu, &self.keys)
    }
}
