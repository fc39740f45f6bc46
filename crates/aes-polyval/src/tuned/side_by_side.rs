//! The operations for eight messages at once, each in a lane and under keys of its own.

pub use super::blocks::{Blocks, MESSAGES};
pub use super::hashes::Hashes;

use super::blocks::{each_vector, gather, transpose};
use super::cipher::{Rounds, TunedBackend, aes_round};
use super::schedule::RoundKeys;
use super::view::TunedAes;
use crate::backends::Engine;
use crate::counter::{Counters, LittleEndian32};
use crate::operations::MasterKey;
use crate::variant::Variant;
use cipher::inout::InOutBuf;
use cipher::typenum::Unsigned;
use core::marker::PhantomData;
use simd_kit::{Cpu, Vector, unroll};

/// Up to how many bytes a message does better in a lane, on `engine`, than with all lanes to itself.
/// These are from measurements on Zen 4.
#[inline(always)]
pub fn short_len(engine: Engine) -> usize {
    match engine.lanes() {
        1 => 48,
        2 => 400,
        _ => 1024,
    }
}

/// The master key of each message. They are never compared, so it costs the same if they differ.
pub struct MasterKeys<'a, A, V: Vector> {
    cpu: Cpu<'a, V>,
    keys: &'a [&'a RoundKeys; MESSAGES],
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
            unroll!(index in [0, 1, 2, 3, 4, 5, 6, 7] {
                if index < Blocks::<V>::VECTORS {
                    let vectors: [V; COUNT] = masters.counters_of_vector(index, first.get(index));
                    for counter in 0..COUNT {
                        encrypted[counter].set(index, vectors[counter]);
                    }
                }
            });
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
        unroll!(round in [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14] {
            if round <= A::ROUNDS {
                let key = gather!(token, index, |message| self.keys[message].get(token, round, 0));
                for counter in 0..COUNT {
                    blocks[counter] = aes_round::<A, V>(blocks[counter], key, round).pinned();
                }
            }
        });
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
    /// The room is large, so one value serves every group of a batch.
    #[cfg_attr(not(unoptimised), inline(always))]
    pub fn new(cpu: Cpu<'a, V>) -> Self {
        Self { _alignment: [], keys: RoundKeys::ZERO, cpu, variant: PhantomData }
    }

    /// The blocks of the little-endian integers that `value` gives for the messages.
    #[cfg_attr(not(unoptimised), inline(always))]
    pub fn blocks(&self, value: impl Fn(usize) -> u128) -> Blocks<V> {
        let token = self.cpu.token();
        each_vector!(token, |index| gather!(token, index, |message| V::Lane::constant(
            token,
            value(message)
        )))
    }

    /// Takes round keys of the variant `A` as master keys.
    #[cfg_attr(not(unoptimised), inline(always))]
    pub fn masters<'k>(&'k self, keys: &'k [&'k RoundKeys; MESSAGES]) -> MasterKeys<'k, A, V> {
        MasterKeys { cpu: self.cpu, keys, variant: PhantomData }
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
        Ciphers { keys: &self.keys, cpu, variant: PhantomData }
    }
}

/// AES under the key of each message.
pub struct Ciphers<'a, A, V: Vector> {
    keys: &'a RoundKeys<MESSAGES>,
    cpu: Cpu<'a, V>,
    variant: PhantomData<A>,
}

impl<'a, A: Variant, V: TunedBackend> Ciphers<'a, A, V> {
    /// Encrypts `vectors`, which has the same number of vectors for each vector of keys.
    #[cfg_attr(not(unoptimised), inline(always))]
    fn encrypt_vectors(&self, vectors: &mut [V]) {
        let (token, each) = (self.cpu.token(), vectors.len() / Blocks::<V>::VECTORS);
        unroll!(round in [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14] {
            if round <= A::ROUNDS {
                for at in 0..vectors.len() {
                    let key: V = self.keys.get(token, round, at / each * V::LANES);
                    vectors[at] = aes_round::<A, V>(vectors[at], key, round);
                }
            }
        });
    }

    /// Encrypts each block under the key of its message.
    #[cfg_attr(not(unoptimised), inline(always))]
    pub fn encrypt(&self, blocks: Blocks<V>) -> Blocks<V> {
        let mut vectors = [blocks.get(0); MESSAGES];
        for index in 0..Blocks::<V>::VECTORS {
            vectors[index] = blocks.get(index);
        }
        self.encrypt_vectors(&mut vectors[..Blocks::<V>::VECTORS]);
        each_vector!(self.cpu.token(), |index| vectors[index])
    }

    /// XORs each buffer with its encrypted counter blocks, which count as [`LittleEndian32`].
    #[cfg_attr(not(unoptimised), inline(always))]
    pub fn counter_mode(&self, first: Blocks<V>, mut buffers: [InOutBuf<'_, '_, u8>; MESSAGES]) {
        let (ciphers, buffers) = (Self { ..*self }, &mut buffers);
        self.cpu.apart(
            #[inline(always)]
            move || {
                let done = ciphers.shared_vectors(first, buffers);
                // Past the end of the shortest, each goes on alone, so that no lane works for nothing.
                for message in 0..MESSAGES {
                    let (_, rest) = buffers[message].reborrow().split_at(done);
                    let first = V::Lane::load(ciphers.cpu.token(), &first.bytes()[message]);
                    Rounds::<A, V, MESSAGES>::new(ciphers.cpu, ciphers.keys, message)
                        .one_by_one::<LittleEndian32>(Counters::new(first, done), rest);
                }
            },
        );
    }

    /// Counter mode over the whole vectors that every buffer has. Returns their length.
    #[cfg_attr(not(unoptimised), inline(always))]
    fn shared_vectors(
        &self,
        mut counters: Blocks<V>,
        buffers: &mut [InOutBuf<'_, '_, u8>; MESSAGES],
    ) -> usize {
        let token = self.cpu.token();
        let shortest =
            buffers.iter().fold(usize::MAX, |shortest, buffer| shortest.min(buffer.len()));
        let mut done: usize = 0;
        while done + V::BYTES <= shortest {
            let mut vectors = [V::zero(token); MESSAGES];
            for at in 0..MESSAGES {
                vectors[at] =
                    counters.get(at / V::LANES).add32(V::constant(token, (at % V::LANES) as u128));
            }
            counters = each_vector!(token, |index| counters
                .get(index)
                .add32(V::constant(token, V::LANES as u128)));
            self.encrypt_vectors(&mut vectors);
            let keystreams = transpose(vectors);
            for message in 0..MESSAGES {
                let input = V::load(token, &buffers[message].get_in()[done..]);
                (input ^ keystreams[message]).store(&mut buffers[message].get_out()[done..]);
            }
            done += V::BYTES;
        }
        done
    }

    /// The cipher of one message, which has all lanes to itself.
    #[cfg_attr(not(unoptimised), inline(always))]
    pub fn of(
        &self,
        message: usize,
    ) -> TunedAes<'a, A, V, &'a RoundKeys<MESSAGES>, MESSAGES, true> {
        TunedAes::new(self.cpu, self.keys, message)
    }
}
