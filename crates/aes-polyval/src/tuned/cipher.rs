//! AES under one key, and what of counter mode is short enough to be inlined into a mode.

use super::schedule::RoundKeys;
use crate::counter::{Counter, Counters};
use crate::variant::Variant;
use cipher::inout::InOutBuf;
use core::marker::PhantomData;
use simd_kit::{AesVector, Cpu, STRIDE, Steps, Vector, take, unroll, xor_front, xor_whole};

/// The vector type of a back end that has AES instructions.
pub trait TunedBackend: AesVector<Lane: AesVector> {}

impl<V: AesVector<Lane: AesVector>> TunedBackend for V {}

/// [`Vector::pinned`] between two rounds. On Arm that would part two instructions that the CPU fuses.
#[cfg_attr(not(unoptimised), inline(always))]
fn in_turn<W: Vector>(block: W) -> W {
    if const { W::IS_NEON } { block } else { block.pinned() }
}

/// AES on `COUNT` vectors at once. `key` takes the number of a round and of a vector, and gives its key.
#[cfg_attr(not(unoptimised), inline(always))]
pub(super) fn encrypt<A: Variant, W: AesVector, const COUNT: usize>(
    mut blocks: [W; COUNT],
    key: impl Fn(usize, usize) -> W,
) -> [W; COUNT] {
    for index in 0..COUNT {
        blocks[index] = in_turn(blocks[index].aes_first(key(0, index)));
    }
    for round in 1..A::ROUNDS {
        for index in 0..COUNT {
            blocks[index] = in_turn(blocks[index].aes_round(key(round, index)));
        }
    }
    for index in 0..COUNT {
        blocks[index] = blocks[index].aes_last(key(A::ROUNDS, index)).pinned();
    }
    blocks
}

/// The variant `A` of AES on vectors `V`.
pub(super) struct Rounds<'a, A, V: Vector> {
    pub(super) cpu: Cpu<'a, V>,
    keys: &'a RoundKeys,
    variant: PhantomData<A>,
}

impl<'a, A: Variant, V: TunedBackend> Rounds<'a, A, V> {
    #[cfg_attr(not(unoptimised), inline(always))]
    pub(super) fn new(cpu: Cpu<'a, V>, keys: &'a RoundKeys) -> Self {
        Self { cpu, keys, variant: PhantomData }
    }

    #[cfg_attr(not(unoptimised), inline(always))]
    fn key<W: AesVector<Token = V::Token>>(&self, round: usize) -> W {
        W::splat(self.keys.get(self.cpu.token(), round, 0))
    }

    #[cfg_attr(not(unoptimised), inline(always))]
    fn round(&self, blocks: &mut [V; STRIDE], round: usize) {
        let key: V = self.key(round);
        for index in 0..STRIDE {
            blocks[index] = in_turn(blocks[index].aes_round(key));
        }
    }

    #[cfg_attr(not(unoptimised), inline(always))]
    pub(super) fn encrypt<W: AesVector<Token = V::Token>, const COUNT: usize>(
        &self,
        blocks: [W; COUNT],
    ) -> [W; COUNT] {
        encrypt::<A, W, COUNT>(
            blocks,
            #[inline(always)]
            |round, _| self.key(round),
        )
    }

    /// Takes a stride of counter blocks through all rounds but the last, and hashes the stride
    /// `hashed` between them.
    #[cfg_attr(not(unoptimised), inline(always))]
    pub(super) fn start_stride<N: Counter>(
        &self,
        counters: &mut Counters<N, V>,
        steps: &mut impl Steps,
        hashed: &[u8],
    ) -> [V; STRIDE] {
        let first_key: V = self.key(0);
        let mut blocks = [first_key; STRIDE];
        for index in 0..STRIDE {
            blocks[index] = in_turn(counters.next().aes_first(first_key));
        }
        unroll!(step in [0, 1, 2, 3, 4, 5, 6] {
            self.round(&mut blocks, step + 1);
            steps.step(step, hashed);
        });
        self.round(&mut blocks, STRIDE);
        steps.last_step(hashed);
        for round in STRIDE + 1..A::ROUNDS {
            self.round(&mut blocks, round);
        }
        blocks
    }

    /// Does the last round, and XORs the first stride of `buffer` with the result. Moves `buffer`
    /// past that stride, and returns its output.
    #[cfg_attr(not(unoptimised), inline(always))]
    pub(super) fn finish_stride<'o>(
        &self,
        blocks: [V; STRIDE],
        buffer: &mut InOutBuf<'_, 'o, u8>,
    ) -> &'o [u8] {
        assert!(buffer.len() >= STRIDE * V::BYTES);
        let mut front = take(buffer, STRIDE * V::BYTES);
        // The last round ends with an XOR, so the input can join its key off the critical path.
        let last_key: V = self.key(A::ROUNDS);
        for index in 0..STRIDE {
            let input = V::load(self.cpu.token(), &front.get_in()[index * V::BYTES..]);
            blocks[index]
                .aes_last(last_key ^ input)
                .store(&mut front.get_out()[index * V::BYTES..]);
        }
        front.into_out()
    }

    /// Counter mode over all of `buffer`, which is short. Four vectors take hardly longer than
    /// one, so it makes four whenever it needs more than one. Intel's CPUs start only one round of
    /// 512 bits in a cycle, so two such vectors go singly.
    #[cfg_attr(not(unoptimised), inline(always))]
    pub(super) fn by_fours<N: Counter>(
        &self,
        mut counters: Counters<N, V>,
        mut buffer: InOutBuf<'_, '_, u8>,
    ) {
        while !buffer.is_empty() {
            let mut last: V;
            if cfg!(for_size) || buffer.len() <= V::BYTES * if V::LANES == 4 { 2 } else { 1 } {
                [last] = self.encrypt([counters.next()]);
            } else {
                let keystream = self.encrypt([
                    counters.next(),
                    counters.next(),
                    counters.next(),
                    counters.next(),
                ]);
                last = keystream[0];
                unroll!(index in [1, 2, 3] {
                    if buffer.len() > V::BYTES {
                        xor_whole(&mut buffer, last);
                        last = keystream[index];
                    }
                });
            }
            xor_front(&mut buffer, last);
        }
    }
}
