//! The operations for eight messages at once, each in a lane and under keys of its own.

use super::cipher::{RoundKeySource, TunedAes, TunedBackend};
use super::field::Factor;
use super::hash::Hasher;
use super::powers::MessageKey;
use super::schedule::RoundKeys;
use crate::operations::{Bits, Hash, MasterKey};
use crate::variant::Variant;
use cipher::typenum::Unsigned;
use core::marker::PhantomData;
use core::ops::BitXor;
use simd_kit::{Aes, Cpu, LANE, Scratch, Vector};

/// The messages in a group. They fill two vectors or more, so one works while another waits.
pub const MESSAGES: usize = 8;

/// The most blocks that a message may have for [`PolyvalKeys::hash`].
pub const MAX_BLOCKS: usize = 24;

/// A block for each message. Only as many vectors are used as hold them.
#[derive(Clone, Copy)]
pub struct Blocks<V>([V; MESSAGES]);

/// The [`Blocks`] whose vector number `$index` is `$vector`.
macro_rules! each_vector {
    (|$index:ident| $vector:expr, $token:expr) => {{
        let mut vectors = [V::zero($token); MESSAGES];
        for $index in 0..MESSAGES / V::LANES {
            vectors[$index] = $vector;
        }
        Blocks(vectors)
    }};
}

/// The vector number `$index` of the [`Blocks`] in which each `$message` has `$block`.
macro_rules! gather {
    (|$message:ident| $block:expr, $index:expr, $token:expr) => {{
        let mut lanes = [V::Lane::zero($token); 4];
        for lane in 0..V::LANES {
            let $message: usize = $index * V::LANES + lane;
            lanes[lane] = $block;
        }
        V::from_lanes(lanes)
    }};
}

impl<V: Vector> Blocks<V> {
    #[cfg_attr(optimised, inline(always))]
    fn token(&self) -> V::Token {
        self.0[0].token()
    }

    /// The bytes of each block.
    #[cfg_attr(optimised, inline(always))]
    pub fn to_bytes(self) -> [[u8; LANE]; MESSAGES] {
        let mut blocks = [[0; LANE]; MESSAGES];
        for index in 0..MESSAGES / V::LANES {
            self.0[index].store(blocks[index * V::LANES..].as_flattened_mut());
        }
        blocks
    }
}

impl<V: Vector> BitXor for Blocks<V> {
    type Output = Self;

    #[cfg_attr(optimised, inline(always))]
    fn bitxor(self, other: Self) -> Self {
        each_vector!(|index| self.0[index] ^ other.0[index], self.token())
    }
}

impl<V: Vector> Bits for Blocks<V> {
    #[cfg_attr(optimised, inline(always))]
    fn clear_bits(self, mask: u128) -> Self {
        each_vector!(|index| self.0[index].clear_bits(mask), self.token())
    }

    #[cfg_attr(optimised, inline(always))]
    fn set_bits(self, mask: u128) -> Self {
        each_vector!(|index| self.0[index].set_bits(mask), self.token())
    }

    #[cfg_attr(optimised, inline(always))]
    fn first_halves(self, next: Self) -> Self {
        each_vector!(|index| self.0[index].first_halves(next.0[index]), self.token())
    }
}

/// The master key of each message. They are never compared, so it costs the same if they differ.
pub struct MasterKeys<'a, A, V: Vector> {
    cpu: Cpu<V>,
    keys: [&'a RoundKeys; MESSAGES],
    variant: PhantomData<A>,
}

impl<'a, A: Variant, V: TunedBackend> MasterKeys<'a, A, V> {
    /// Takes round keys of the variant `A`.
    #[cfg_attr(optimised, inline(always))]
    pub fn new(cpu: Cpu<V>, keys: [&'a RoundKeys; MESSAGES]) -> Self {
        Self { cpu, keys, variant: PhantomData }
    }

    /// The blocks of these little-endian integers.
    #[cfg_attr(optimised, inline(always))]
    pub fn blocks(&self, values: &[u128; MESSAGES]) -> Blocks<V> {
        let token = self.cpu.token();
        each_vector!(
            |index| gather!(|message| V::Lane::constant(token, values[message]), index, token),
            token
        )
    }
}

/// Round number `round` of AES, of which number 0 only adds the first key.
#[cfg_attr(optimised, inline(always))]
fn aes_round<A: Variant, V: Aes>(blocks: V, key: V, round: usize) -> V {
    match round {
        0 => blocks.aes_first(key),
        _ if round < A::ROUNDS => blocks.aes_round(key),
        _ => blocks.aes_last(key),
    }
}

impl<A: Variant, V: TunedBackend> MasterKey for MasterKeys<'_, A, V> {
    const KEY_LEN: usize = A::KeySize::USIZE;
    type Block = Blocks<V>;
    type Aes = AesKeys<A, V>;
    type Polyval = PolyvalKeys<V>;

    #[cfg_attr(optimised, inline(always))]
    fn encrypt_counters<const COUNT: usize>(&self, first: Blocks<V>) -> [Blocks<V>; COUNT] {
        let token = self.cpu.token();
        let mut encrypted = [first; COUNT];
        // All the counters of one vector go together, so that its round keys are gathered once.
        for index in 0..MESSAGES / V::LANES {
            let mut blocks = [first.0[index]; COUNT];
            for counter in 0..COUNT {
                blocks[counter] = blocks[counter].add32(V::constant(token, counter as u128));
            }
            simd_kit::unroll!(round in [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14] {
                if round <= A::ROUNDS {
                    let key = gather!(|message| self.keys[message].get(token, round, 0), index, token);
                    for counter in 0..COUNT {
                        blocks[counter] = aes_round::<A, V>(blocks[counter], key, round);
                    }
                }
            });
            for counter in 0..COUNT {
                encrypted[counter].0[index] = blocks[counter];
            }
        }
        encrypted
    }

    #[cfg_attr(optimised, inline(always))]
    fn aes(&self, [first, second]: [Blocks<V>; 2]) -> AesKeys<A, V> {
        let mut keys = RoundKeys::ZERO;
        for index in 0..MESSAGES / V::LANES {
            keys.set(0, index * V::LANES, first.0[index]);
            keys.set(1, index * V::LANES, second.0[index]);
        }
        keys.expand::<A, V>(self.cpu.token());
        AesKeys { _alignment: [], keys, cpu: self.cpu, variant: PhantomData }
    }

    #[cfg_attr(optimised, inline(always))]
    fn polyval(&self, keys: Blocks<V>) -> PolyvalKeys<V> {
        PolyvalKeys { cpu: self.cpu, keys }
    }
}

/// The AES key of each message.
pub struct AesKeys<A, V: Vector> {
    /// Keeps each vector of round keys within a cache line.
    _alignment: [V; 0],
    keys: RoundKeys<MESSAGES>,
    cpu: Cpu<V>,
    variant: PhantomData<A>,
}

impl<A: Variant, V: TunedBackend> AesKeys<A, V> {
    /// Encrypts each block under the key of its message.
    #[cfg_attr(optimised, inline(always))]
    pub fn encrypt(&self, mut blocks: Blocks<V>) -> Blocks<V> {
        let token = self.cpu.token();
        simd_kit::unroll!(round in [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14] {
            if round <= A::ROUNDS {
                for index in 0..MESSAGES / V::LANES {
                    let key: V = self.keys.get(token, round, index * V::LANES);
                    blocks.0[index] = aes_round::<A, V>(blocks.0[index], key, round);
                }
            }
        });
        blocks
    }

    /// The cipher of one message, which has all lanes to itself.
    #[cfg_attr(optimised, inline(always))]
    pub fn of(&self, message: usize) -> TunedAes<A, V, KeysOfMessage<'_>> {
        assert!(message < MESSAGES);
        TunedAes::new(self.cpu, KeysOfMessage { keys: &self.keys, message })
    }
}

/// The round keys of one message, where they lie among the others.
pub struct KeysOfMessage<'a> {
    keys: &'a RoundKeys<MESSAGES>,
    message: usize,
}

impl RoundKeySource for KeysOfMessage<'_> {
    #[cfg_attr(optimised, inline(always))]
    fn round_key<L: Aes>(&self, token: L::Token, round: usize) -> L {
        self.keys.get(token, round, self.message)
    }
}

/// What one message hashes: two strings, each padded with zeros to whole blocks, and one more block.
#[derive(Clone, Copy, Default)]
pub struct HashInput<'a> {
    /// The two strings.
    pub strings: [&'a [u8]; 2],
    /// The last block, as a little-endian integer.
    pub last: u128,
}

impl HashInput<'_> {
    /// The number of its blocks.
    #[inline(always)]
    pub fn blocks(&self) -> usize {
        self.strings[0].len().div_ceil(LANE) + self.strings[1].len().div_ceil(LANE) + 1
    }
}

/// The POLYVAL key of each message.
pub struct PolyvalKeys<V: Vector> {
    cpu: Cpu<V>,
    keys: Blocks<V>,
}

impl<V: Vector> PolyvalKeys<V> {
    /// The POLYVAL of each input. Panics if one has more than [`MAX_BLOCKS`].
    ///
    /// The inputs are copied to the columns of a table, so that all end in its last row. The zeros
    /// above a shorter one do not change its hash. Horner's rule then runs down the rows, and needs
    /// no powers of the keys.
    #[cfg_attr(optimised, inline(always))]
    pub fn hash(&self, inputs: &[HashInput<'_>; MESSAGES]) -> Blocks<V> {
        let token = self.cpu.token();
        let mut table = Scratch::<{ LANE * MESSAGES }, MAX_BLOCKS>::new();
        let rows = table.first(inputs.iter().map(HashInput::blocks).fold(0, usize::max));
        for (message, input) in inputs.iter().enumerate() {
            let (mut row, column) = (rows.len() - input.blocks(), LANE * message);
            for string in input.strings {
                let (blocks, rest) = string.as_chunks::<LANE>();
                for block in blocks {
                    V::Lane::load(token, block).store(&mut rows[row][column..]);
                    row += 1;
                }
                if !rest.is_empty() {
                    V::Lane::load_partial(token, rest).store(&mut rows[row][column..]);
                    row += 1;
                }
            }
            V::Lane::constant(token, input.last).store(&mut rows[row][column..]);
        }

        let mut keys = [Factor::new(self.keys.0[0]); MESSAGES];
        for index in 1..MESSAGES / V::LANES {
            keys[index] = Factor::new(self.keys.0[index]);
        }
        let mut sums = Blocks([V::zero(token); MESSAGES]);
        for row in rows {
            for index in 0..MESSAGES / V::LANES {
                sums.0[index] =
                    keys[index].times(sums.0[index] ^ V::load(token, &row[index * V::BYTES..]));
            }
        }
        sums
    }

    /// A hash for one message, which has all lanes to itself.
    #[cfg_attr(optimised, inline(always))]
    pub fn of(&self, message: usize) -> impl Hash<V> + use<V> {
        let key = V::Lane::load(self.cpu.token(), &self.keys.to_bytes()[message]);
        Hasher::new(self.cpu, MessageKey::new(key))
    }
}
