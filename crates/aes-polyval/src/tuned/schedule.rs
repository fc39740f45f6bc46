//! AES key expansion (FIPS 197, section 5.2), which RFC 8452 does for every message.

use crate::variant::Variant;
use cipher::Key;
use simd_kit::{AesVector, Cpu, LANE, Vector, unroll};

/// The powers of x in AES's field: FIPS 197's `Rcon`.
const ROUND_CONSTANTS: [u8; 10] = [1, 2, 4, 8, 16, 32, 64, 128, 0x1b, 0x36];
/// Multiplying a 32-bit word by this puts it in all four columns.
const EVERY_COLUMN: u128 = 0x1_0000_0001_0000_0001_0000_0001;
/// The indices of a shuffle that puts the last word in every column.
const LAST_WORD: u128 = 0x0f0e_0d0c * EVERY_COLUMN;
/// The same after `RotWord`.
const LAST_WORD_ROTATED: u128 = 0x0c0f_0e0d * EVERY_COLUMN;

/// The round keys of `KEYS` keys of either variant, with those of one round side by side.
#[derive(Clone)]
#[repr(align(16))]
pub struct RoundKeys<const KEYS: usize = 1>([[[u8; LANE]; KEYS]; 15]);

impl RoundKeys {
    /// Expands a key of the variant `A`.
    #[cfg_attr(not(unoptimised), inline(always))]
    pub(crate) fn of_bytes<A: Variant, L: AesVector>(cpu: Cpu<'_, L>, key: &[u8]) -> Self {
        Self::new::<A, L>(halves::<A, L>(cpu, key))
    }

    /// [`Self::of_bytes`], and the encryption of zeros. Each round follows the making of its key, because
    /// the CPU does not look far enough ahead to start it any sooner.
    #[cfg_attr(not(unoptimised), inline(always))]
    pub(crate) fn with_encrypted_zeros<A: Variant, L: AesVector>(
        cpu: Cpu<'_, L>,
        key: &[u8],
    ) -> (Self, L) {
        let (token, mut keys) = (cpu.token(), Self::first_two(halves::<A, L>(cpu, key)));
        let mut block = L::zero(token).aes_first(keys.get(token, 0, 0));
        let per_turn: usize = size_of::<Key<A>>() / LANE;
        unroll!(turn in [0, 1, 2, 3, 4, 5, 6, 7, 8, 9] {
            if turn < const { turns::<A>() } {
                keys.take_turn::<A, L>(token, turn);
                for round in (per_turn * turn).max(1)..per_turn * (turn + 1) {
                    block = block.aes_round(keys.get(token, round, 0));
                }
                block = block.pinned();
            }
        });
        let block = block.aes_last(keys.get(token, A::ROUNDS, 0));
        (keys, block)
    }

    /// Expands the key in two vectors of one lane. For AES-128, the second is not used.
    #[cfg_attr(not(unoptimised), inline(always))]
    pub(super) fn new<A: Variant, L: AesVector>(key: [L; 2]) -> Self {
        let mut keys = Self::first_two(key);
        keys.expand::<A, L>(key[0].token());
        keys
    }

    #[cfg_attr(not(unoptimised), inline(always))]
    fn first_two<L: AesVector>([first, second]: [L; 2]) -> Self {
        let mut keys = Self::ZERO;
        keys.set(0, 0, first);
        keys.set(1, 0, second);
        keys
    }
}

/// The first and the last 16 bytes of a key of the variant `A`.
#[cfg_attr(not(unoptimised), inline(always))]
fn halves<A: Variant, L: Vector>(cpu: Cpu<'_, L>, key: &[u8]) -> [L; 2] {
    [L::load(cpu.token(), key), L::load(cpu.token(), &key[size_of::<Key<A>>() - LANE..])]
}

impl<const KEYS: usize> RoundKeys<KEYS> {
    pub(super) const ZERO: Self = Self([[[0; LANE]; KEYS]; 15]);

    /// The keys for `round`, from number `key` on.
    #[cfg_attr(not(unoptimised), inline(always))]
    pub(super) fn get<V: Vector>(&self, token: V::Token, round: usize, key: usize) -> V {
        V::load(token, self.0[round][key..].as_flattened())
    }

    #[cfg_attr(not(unoptimised), inline(always))]
    pub(super) fn set<V: AesVector>(&mut self, round: usize, key: usize, value: V) {
        value.store(self.0[round][key..].as_flattened_mut());
    }

    /// A copy of key number `key`.
    #[cfg_attr(not(unoptimised), inline(always))]
    pub(super) fn pick<A: Variant>(&self, key: usize) -> RoundKeys {
        let mut picked = RoundKeys::ZERO;
        for round in 0..A::ROUNDS + 1 {
            picked.0[round][0] = self.0[round][key];
        }
        picked
    }

    /// Makes the other round keys from the first one, or for AES-256 from the first two.
    #[cfg_attr(not(unoptimised), inline(always))]
    pub(super) fn expand<A: Variant, V: AesVector>(&mut self, token: V::Token) {
        // Unrolled, the keys of a batch stay in registers from one turn to the next.
        if const { KEYS > 1 && !cfg!(for_size) } {
            unroll!(turn in [0, 1, 2, 3, 4, 5, 6, 7, 8, 9] {
                if turn < const { turns::<A>() } {
                    self.take_turn::<A, V>(token, turn);
                }
            });
        } else {
            for turn in 0..turns::<A>() {
                self.take_turn::<A, V>(token, turn);
            }
        }
    }

    /// Makes the round keys that follow from one round constant.
    #[cfg_attr(not(unoptimised), inline(always))]
    fn take_turn<A: Variant, V: AesVector>(&mut self, token: V::Token, turn: usize) {
        let round = const { size_of::<Key<A>>() / LANE } * (turn + 1);
        self.make_round_key::<A, V>(token, round, LAST_WORD_ROTATED, ROUND_CONSTANTS[turn]);
        if const { A::ROUNDS == 14 } && round < A::ROUNDS {
            self.make_round_key::<A, V>(token, round + 1, LAST_WORD, 0);
        }
    }

    /// Makes the keys for `round`, as [`next_key`] does.
    #[cfg_attr(not(unoptimised), inline(always))]
    fn make_round_key<A: Variant, V: AesVector>(
        &mut self,
        token: V::Token,
        round: usize,
        pick: u128,
        round_constant: u8,
    ) {
        for vector in 0..KEYS / V::LANES {
            let key = vector * V::LANES;
            let earlier: V = self.get(token, round - size_of::<Key<A>>() / LANE, key);
            let latest: V = self.get(token, round - 1, key);
            self.set(round, key, next_key::<A, V>(earlier, latest, pick, round_constant));
        }
    }
}

/// How many round constants the variant `A` uses.
#[inline(always)]
const fn turns<A: Variant>() -> usize {
    A::ROUNDS / (size_of::<Key<A>>() / LANE)
}

/// The running XOR of the words of `earlier`, plus the substituted word that `pick` takes from
/// `latest`. With that word in every column, `ShiftRows` changes nothing.
#[cfg_attr(not(unoptimised), inline(always))]
fn next_key<A: Variant, V: AesVector>(earlier: V, latest: V, pick: u128, round_constant: u8) -> V {
    let token = earlier.token();
    let constant = V::constant(token, u128::from(round_constant) * EVERY_COLUMN);
    let word = latest.shuffle8(V::constant(token, pick));
    let pairs = earlier ^ V::zero(token).zip64(earlier)[0];
    let shifted = words_up(pairs);
    if const { A::ROUNDS == 10 } {
        pairs ^ shifted ^ word.aes_substitute(constant)
    } else {
        // In AES-256, `earlier` is ready a round before `latest`. So it can join the key of the
        // substitution, which takes one XOR off the chain of steps.
        word.aes_substitute(pairs ^ shifted ^ constant)
    }
}

/// Moves the 32-bit words of each lane up by one, and brings in a zero.
#[cfg_attr(not(unoptimised), inline(always))]
pub(super) fn words_up<V: Vector>(lanes: V) -> V {
    const INDICES: u128 = 0x0b0a_0908_0706_0504_0302_0100 << 32;
    let token = lanes.token();
    lanes.shuffle8(V::constant(token, INDICES)) & V::constant(token, u128::MAX << 32)
}
