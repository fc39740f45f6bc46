//! POLYVAL for eight messages at once.

use super::blocks::{Blocks, MESSAGES, each_vector, gather, transpose};
use super::field::Factor;
use super::hash::Hasher;
use super::message_key::MessageKey;
use crate::operations::Hash;
use simd_kit::{Cpu, LANE, Vector};

/// The POLYVAL key of each message.
pub struct Hashes<'a, V: Vector> {
    cpu: Cpu<'a, V>,
    keys: Blocks<V>,
}

impl<'a, V: Vector> Hashes<'a, V> {
    #[cfg_attr(not(unoptimised), inline(always))]
    pub(super) fn new(cpu: Cpu<'a, V>, keys: Blocks<V>) -> Self {
        Self { cpu, keys }
    }

    /// The hash of each message: of its two strings, each with zeros added up to a multiple of 16,
    /// and then of one last block. It takes as long as if all strings were the longest.
    #[cfg_attr(not(unoptimised), inline(always))]
    pub fn of_all(&self, strings: &[[&[u8]; MESSAGES]; 2], last: &Blocks<V>) -> Blocks<V> {
        self.cpu.apart(
            #[inline(always)]
            move || {
                let mut running = Running::new(self.cpu.token(), &self.keys);
                for strings in strings {
                    running.absorb_padded(strings);
                }
                running.absorb(*last);
                running.sums
            },
        )
    }

    /// A new hash under the key of one message, which has all lanes to itself.
    #[cfg_attr(not(unoptimised), inline(always))]
    pub fn of(&self, message: usize) -> impl Hash<V> + use<'a, V> {
        let key = V::Lane::load(self.cpu.token(), &self.keys.bytes()[message]);
        Hasher::new(self.cpu, MessageKey::<V, true>::new(key))
    }
}

/// It runs Horner's rule a block at a time, and so needs no powers of the keys.
struct Running<V: Vector> {
    token: V::Token,
    /// A factor for each vector of keys.
    keys: [Factor<V>; MESSAGES],
    sums: Blocks<V>,
}

impl<V: Vector> Running<V> {
    #[cfg_attr(not(unoptimised), inline(always))]
    fn new(token: V::Token, keys: &Blocks<V>) -> Self {
        let mut factors = [Factor::new(keys.get(0)); MESSAGES];
        for index in 1..Blocks::<V>::VECTORS {
            factors[index] = Factor::new(keys.get(index));
        }
        Self { token, keys: factors, sums: Blocks::zero(token) }
    }

    #[cfg_attr(not(unoptimised), inline(always))]
    fn absorb_padded(&mut self, strings: &[&[u8]; MESSAGES]) {
        let token = self.token;
        let (mut shortest, mut longest, mut done) = (usize::MAX, 0, 0);
        for string in strings {
            (shortest, longest) = (shortest.min(string.len()), longest.max(string.len()));
        }
        while done < longest {
            let mut vectors = [V::zero(token); MESSAGES];
            if done + V::BYTES <= shortest {
                for message in 0..MESSAGES {
                    vectors[message] = V::load(token, &strings[message][done..]);
                }
            } else {
                for message in 0..MESSAGES {
                    vectors[message] = V::load_padded(token, strings[message], done);
                }
            }
            let vectors = transpose(vectors);
            for block in 0..(longest - done).div_ceil(LANE).min(V::LANES) {
                let before = self.sums;
                self.absorb(each_vector!(token, |index| vectors[index * V::LANES + block]));
                if done >= shortest {
                    self.put_back(before, strings, done);
                }
                done += LANE;
            }
        }
    }

    #[cfg_attr(not(unoptimised), inline(always))]
    fn absorb(&mut self, blocks: Blocks<V>) {
        self.sums = each_vector!(self.token, |index| {
            self.keys[index].times(self.sums.get(index) ^ blocks.get(index))
        });
    }

    /// Gives the messages whose strings had ended within `done` bytes the sums that they had `before`.
    #[cfg_attr(not(unoptimised), inline(always))]
    fn put_back(&mut self, before: Blocks<V>, strings: &[&[u8]; MESSAGES], done: usize) {
        let token = self.token;
        let (done, one) = (in_both_halves::<V>(token, done), in_both_halves::<V>(token, 1));
        self.sums = each_vector!(token, |index| {
            let lengths =
                gather!(token, index, |message| in_both_halves(token, strings[message].len()));
            // The difference is negative, and the mask zero, where a string goes on.
            let has_ended = done.sub64(lengths).shr64(63).sub64(one);
            self.sums.get(index) ^ (self.sums.get(index) ^ before.get(index)) & has_ended
        });
    }
}

#[cfg_attr(not(unoptimised), inline(always))]
fn in_both_halves<V: Vector>(token: V::Token, value: usize) -> V {
    V::constant(token, (value as u128) << 64 | value as u128)
}
