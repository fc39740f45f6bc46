//! AES for eight messages at once, each under its own key.

use super::blocks::{Blocks, MESSAGES, each_vector, transpose};
use super::cipher::{TunedBackend, encrypt};
use super::schedule::RoundKeys;
use super::view::TunedAes;
use crate::variant::Variant;
use cipher::inout::InOutBuf;
use core::marker::PhantomData;
use simd_kit::{Cpu, Vector, take, xor_front};

/// How much keystream each message gets at a time.
const PIECE_LEN: usize = 256;

type Buffers<'i, 'o> = [InOutBuf<'i, 'o, u8>; MESSAGES];

/// AES under the key of each message.
pub struct Ciphers<'a, A, V: Vector> {
    keys: &'a RoundKeys<MESSAGES>,
    cpu: Cpu<'a, V>,
    variant: PhantomData<A>,
}

impl<'a, A: Variant, V: TunedBackend> Ciphers<'a, A, V> {
    #[cfg_attr(not(unoptimised), inline(always))]
    pub(super) fn new(cpu: Cpu<'a, V>, keys: &'a RoundKeys<MESSAGES>) -> Self {
        Self { keys, cpu, variant: PhantomData }
    }

    /// The blocks of the little-endian integers that `value` gives for the messages.
    #[cfg_attr(not(unoptimised), inline(always))]
    pub fn blocks(&self, value: impl Fn(usize) -> u128) -> Blocks<V> {
        Blocks::from_fn(self.cpu.token(), value)
    }

    /// Encrypts `vectors`, which has the same number of vectors for each vector of keys.
    #[cfg_attr(not(unoptimised), inline(always))]
    fn encrypt_vectors<const COUNT: usize>(&self, vectors: [V; COUNT]) -> [V; COUNT] {
        let (token, each) = (self.cpu.token(), COUNT / Blocks::<V>::VECTORS);
        encrypt::<A, V, COUNT>(
            vectors,
            #[inline(always)]
            |round, at| self.keys.get(token, round, at / each * V::LANES),
        )
    }

    /// Encrypts each block under the key of its message.
    #[cfg_attr(not(unoptimised), inline(always))]
    pub fn encrypt(&self, blocks: Blocks<V>) -> Blocks<V> {
        let mut vectors = [blocks.get(0); MESSAGES];
        for index in 0..Blocks::<V>::VECTORS {
            vectors[index] = blocks.get(index);
        }
        let [a, b, c, d, ..] = vectors;
        // An array's length cannot depend on `V`.
        match V::LANES {
            1 => vectors = self.encrypt_vectors(vectors),
            2 => vectors[..4].copy_from_slice(&self.encrypt_vectors([a, b, c, d])),
            _ => vectors[..2].copy_from_slice(&self.encrypt_vectors([a, b])),
        }
        each_vector!(self.cpu.token(), |index| vectors[index])
    }

    /// XORs each buffer with its encrypted counter blocks, which count as
    /// [`LittleEndian32`](crate::LittleEndian32). It takes as long as if all were the longest.
    #[cfg_attr(not(unoptimised), inline(always))]
    pub fn counter_mode(&self, first: &Blocks<V>, buffers: &mut Buffers<'_, '_>) {
        let ciphers = Self { ..*self };
        self.cpu.apart(
            #[inline(always)]
            move || {
                // Only AVX-512 has stores that stop at any byte.
                if const { V::LANES == 4 } {
                    ciphers.xor_by_vectors(*first, buffers);
                } else {
                    ciphers.xor_by_pieces(*first, buffers);
                }
            },
        );
    }

    /// Counter mode straight from the registers, a vector of each message at a time.
    #[cfg_attr(not(unoptimised), inline(always))]
    fn xor_by_vectors(&self, mut counters: Blocks<V>, buffers: &mut Buffers<'_, '_>) {
        let (token, shortest) = (self.cpu.token(), shortest(buffers));
        for row in 0..longest(buffers).div_ceil(V::BYTES) {
            let (start, mut vectors) = (row * V::BYTES, self.next_keystreams(&mut counters));
            // Where every message has a whole vector, no load or store needs a mask.
            if start + V::BYTES <= shortest {
                for message in 0..MESSAGES {
                    let input = V::load(token, &buffers[message].get_in()[start..]);
                    (input ^ vectors[message]).store(&mut buffers[message].get_out()[start..]);
                }
                continue;
            }
            // All loads come first, because one would wait for a masked store to a buffer nearby.
            for message in 0..MESSAGES {
                let input = V::load_padded(token, buffers[message].get_in(), start);
                vectors[message] = vectors[message] ^ input;
            }
            for message in 0..MESSAGES {
                vectors[message].store_clipped(buffers[message].get_out(), start);
            }
        }
    }

    /// Counter mode through the stack, so that each message branches on its length once a piece.
    #[cfg_attr(not(unoptimised), inline(always))]
    fn xor_by_pieces(&self, mut counters: Blocks<V>, buffers: &mut Buffers<'_, '_>) {
        let (mut keystreams, mut left) = (Keystreams([[0; PIECE_LEN]; MESSAGES]), longest(buffers));
        while left > 0 {
            let len = left.min(PIECE_LEN);
            for row in 0..len.div_ceil(V::BYTES) {
                let vectors = self.next_keystreams(&mut counters);
                for message in 0..MESSAGES {
                    vectors[message].store(&mut keystreams.0[message][row * V::BYTES..]);
                }
            }
            for (buffer, keystream) in buffers.iter_mut().zip(&keystreams.0) {
                xor_piece::<V>(self.cpu.token(), take(buffer, PIECE_LEN), keystream);
            }
            left -= len;
        }
    }

    /// A vector of keystream for each message. Moves `counters` past it.
    #[cfg_attr(not(unoptimised), inline(always))]
    fn next_keystreams(&self, counters: &mut Blocks<V>) -> [V; MESSAGES] {
        let token = self.cpu.token();
        let mut vectors = [V::zero(token); MESSAGES];
        for at in 0..MESSAGES {
            vectors[at] =
                counters.get(at / V::LANES).add32(V::constant(token, (at % V::LANES) as u128));
        }
        let step = V::constant(token, V::LANES as u128);
        *counters = each_vector!(token, |index| counters.get(index).add32(step));
        transpose(self.encrypt_vectors(vectors))
    }

    /// The cipher of one message, which has all lanes to itself.
    #[cfg_attr(not(unoptimised), inline(always))]
    pub fn of(&self, message: usize) -> TunedAes<'a, A, V, RoundKeys, true> {
        TunedAes::new(self.cpu, self.keys.pick::<A>(message))
    }
}

#[cfg_attr(not(unoptimised), inline(always))]
fn shortest(buffers: &Buffers<'_, '_>) -> usize {
    buffers.iter().fold(usize::MAX, |shortest, buffer| buffer.len().min(shortest))
}

#[cfg_attr(not(unoptimised), inline(always))]
fn longest(buffers: &Buffers<'_, '_>) -> usize {
    buffers.iter().fold(0, |longest, buffer| buffer.len().max(longest))
}

#[repr(align(64))]
struct Keystreams([[u8; PIECE_LEN]; MESSAGES]);

/// XORs `buffer` with the front of `keystream`.
#[cfg_attr(not(unoptimised), inline(always))]
fn xor_piece<V: Vector>(
    token: V::Token,
    mut buffer: InOutBuf<'_, '_, u8>,
    keystream: &[u8; PIECE_LEN],
) {
    if buffer.len() >= V::BYTES {
        // The last vector overlaps the one before it, and gives their shared bytes the same value.
        // That takes no branch on the odd bytes, which a CPU would often guess wrongly.
        let last_at = buffer.len() - V::BYTES;
        let last =
            V::load(token, &buffer.get_in()[last_at..]) ^ V::load(token, &keystream[last_at..]);
        let mut at: usize = 0;
        while at < last_at {
            (V::load(token, &buffer.get_in()[at..]) ^ V::load(token, &keystream[at..]))
                .store(&mut buffer.get_out()[at..]);
            at += V::BYTES;
        }
        last.store(&mut buffer.get_out()[last_at..]);
    } else if !buffer.is_empty() {
        xor_front(&mut buffer, V::load(token, keystream));
    }
}
