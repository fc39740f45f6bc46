//! The operations that kernels are written in.

use crate::clmul;
use crate::partial::{KEEP, SHIFT_DOWN, read_short, write_short};
use crate::token::Token;
use core::ops::{BitAnd, BitOr, BitXor};

/// The bytes in one lane of a vector.
pub const LANE: usize = 16;

/// One, two or four 128-bit lanes of little-endian integers.
///
/// Operations stay within each lane unless they say otherwise, wrap on overflow, and take the same
/// time for all data. A number in a name is the element's width in bits. Counts and indices should
/// be constants.
pub trait Vector:
    Copy + BitXor<Output = Self> + BitAnd<Output = Self> + BitOr<Output = Self>
{
    /// Proof that the CPU can run this type.
    type Token: Token;
    /// The vector of one lane.
    type Lane: Vector<Token = Self::Token, Lane = Self::Lane>;
    /// An array with an `E` for each 64-bit word. Generic code could not write its length.
    type PerWord<E: Copy>: Copy + AsMut<[E]>;
    /// The number of lanes.
    const LANES: usize;
    /// The number of bytes.
    const BYTES: usize = LANE * Self::LANES;

    /// Whether the operations are instructions of the CPU.
    const IS_TUNED: bool = true;
    /// Whether this is Arm's vector. There, shuffles compete with AES for the same pipes, and
    /// reversing a whole lane takes two of them.
    const IS_NEON: bool = false;

    /// A copy of `value` for each 64-bit word.
    fn per_word<E: Copy>(value: E) -> Self::PerWord<E>;
    /// The token that this vector was made from.
    fn token(self) -> Self::Token;
    /// Reads the first [`Self::BYTES`] bytes. Panics if there are fewer.
    fn load(token: Self::Token, bytes: &[u8]) -> Self;
    /// Writes the first [`Self::BYTES`] bytes. Panics if there are fewer.
    fn store(self, bytes: &mut [u8]);
    /// Puts `value` in every lane.
    fn constant(token: Self::Token, value: u128) -> Self;
    /// Puts `lane` in every lane.
    fn splat(lane: Self::Lane) -> Self;
    /// Takes the first [`Self::LANES`] of `lanes`.
    fn from_lanes(lanes: [Self::Lane; 4]) -> Self;
    /// The lane at `index`, which is below [`Self::LANES`].
    fn lane(self, index: usize) -> Self::Lane;
    /// Transposes each run of [`Self::LANES`] rows as a square matrix of lanes.
    fn transpose_lanes(rows: [Self; 4]) -> [Self; 4];

    /// Picks bytes of each lane by `indices`, which are below 16 and may be secret.
    fn shuffle8(self, indices: Self) -> Self;
    /// The sum of each pair of bytes.
    fn add8(self, other: Self) -> Self;
    /// The difference of each pair of bytes.
    fn sub8(self, other: Self) -> Self;
    /// All ones in the bytes that are equal, and zeros in the others.
    fn eq8(self, other: Self) -> Self;

    /// Multiplies unsigned bytes by those of `signed`, and adds each two into 16 bits. The sum must fit.
    fn mul_add8(self, signed: Self) -> Self;

    /// The sum of each pair of 16-bit elements.
    fn add16(self, other: Self) -> Self;
    /// The difference of each pair of 16-bit elements.
    fn sub16(self, other: Self) -> Self;
    /// The low half of the product.
    fn mul_low16(self, other: Self) -> Self;
    /// The high half of the signed product. One of the two must be above `i16::MIN`.
    fn mul_high16(self, other: Self) -> Self;
    /// Shifts each 16-bit element left.
    fn shl16(self, count: u32) -> Self;
    /// Shifts each 16-bit element right, and brings in zeros.
    fn shr16(self, count: u32) -> Self;
    /// The top bits of the elements, sixteen for each lane: its own, and then those of `other`.
    fn signs16(self, other: Self) -> u64;

    /// The sum of each pair of 32-bit elements.
    fn add32(self, other: Self) -> Self;

    /// The sum of each pair of 64-bit elements.
    fn add64(self, other: Self) -> Self;
    /// The difference of each pair of 64-bit elements.
    fn sub64(self, other: Self) -> Self;
    /// Shifts each 64-bit element left.
    fn shl64(self, count: u32) -> Self;
    /// Shifts each 64-bit element right, and brings in zeros.
    fn shr64(self, count: u32) -> Self;
    /// Exchanges the two halves of each lane.
    fn swap64(self) -> Self;

    /// Alternates the elements of the two: first of their low halves, then of their high halves.
    fn zip8(self, other: Self) -> [Self; 2];
    /// As [`Self::zip8`].
    fn zip16(self, other: Self) -> [Self; 2];
    /// As [`Self::zip8`].
    fn zip32(self, other: Self) -> [Self; 2];
    /// As [`Self::zip8`].
    fn zip64(self, other: Self) -> [Self; 2];

    /// The carry-less product of one half of each: the high half where the flag is set.
    fn clmul<const HIGH: bool, const OTHER_HIGH: bool>(self, other: Self) -> Self;

    /// All zeros.
    #[cfg_attr(not(unoptimised), inline(always))]
    fn zero(token: Self::Token) -> Self {
        Self::constant(token, 0)
    }

    /// Puts `lane` first, and zeros after it.
    #[cfg_attr(not(unoptimised), inline(always))]
    fn widen(lane: Self::Lane) -> Self {
        let zero = Self::Lane::zero(lane.token());
        Self::from_lanes([lane, zero, zero, zero])
    }

    /// The XOR of all lanes.
    #[cfg_attr(not(unoptimised), inline(always))]
    fn fold(self) -> Self::Lane {
        self.lane(0)
    }

    /// Adds `other` in the bytes where `mask` is all ones. In the rest it must be zero.
    #[cfg_attr(not(unoptimised), inline(always))]
    fn add8_where(self, other: Self, mask: Self) -> Self {
        self.add8(other & mask)
    }

    /// The same value, which the compiler may not rewrite together with what made it.
    #[cfg_attr(not(unoptimised), inline(always))]
    fn opaque(self) -> Self {
        self
    }

    /// The same value, which the compiler must have made by this point of the program. That keeps
    /// the steps of independent chains interleaved as they were written.
    #[cfg_attr(not(unoptimised), inline(always))]
    fn pinned(self) -> Self {
        self
    }

    /// The high half of this, then the low half of `next`.
    #[cfg_attr(not(unoptimised), inline(always))]
    fn straddle64(self, next: Self) -> Self {
        self.swap64().zip64(next)[0]
    }

    /// Rotates right by 1 to 63 bits.
    #[cfg_attr(not(unoptimised), inline(always))]
    fn rotr64(self, count: u32) -> Self {
        self.shr64(count) | self.shl64(64 - count)
    }

    /// XORs the two, and then does [`Self::rotr64`].
    #[cfg_attr(not(unoptimised), inline(always))]
    fn xor_rotr64(self, other: Self, count: u32) -> Self {
        (self ^ other).rotr64(count)
    }

    /// Reads fewer than [`Self::BYTES`] bytes, and adds zeros. Panics if there are more.
    #[cfg_attr(not(unoptimised), inline(always))]
    fn load_partial(token: Self::Token, bytes: &[u8]) -> Self {
        let mut lanes = [Self::Lane::zero(token); 4];
        let mut rest = bytes;
        for index in 0..Self::LANES {
            match rest.split_first_chunk::<LANE>() {
                Some((lane, after)) if index + 1 < Self::LANES => {
                    lanes[index] = Self::Lane::load(token, lane);
                    rest = after;
                }
                _ => {
                    lanes[index] = Self::Lane::constant(token, read_short(rest));
                    break;
                }
            }
        }
        Self::from_lanes(lanes)
    }

    /// The vector at `start` in `bytes`, with zeros for what lies past their end. With 16 bytes or
    /// more it takes no branch on the length, which a CPU would often guess wrongly.
    #[cfg_attr(not(unoptimised), inline(always))]
    fn load_padded(token: Self::Token, bytes: &[u8], start: usize) -> Self {
        let Some(last_lane) = bytes.len().checked_sub(LANE) else {
            return Self::widen(Self::Lane::load_partial(token, &bytes[start.min(bytes.len())..]));
        };
        let mut lanes = [Self::Lane::zero(token); 4];
        for index in 0..Self::LANES {
            // A lane that would pass the end is read from further back, and shifted down.
            let wanted = start + LANE * index;
            let at = wanted.min(last_lane);
            let shift = (wanted - at).min(LANE);
            let lane = Self::Lane::load(token, &bytes[at..]);
            lanes[index] = lane.shuffle8(Self::Lane::load(token, &SHIFT_DOWN[shift..]))
                & Self::Lane::load(token, &KEEP[shift..]);
        }
        Self::from_lanes(lanes)
    }

    /// Writes the vector at `start` in `bytes`, and leaves out what would lie past their end. With
    /// AVX-512 it takes no branch on the length.
    #[cfg_attr(not(unoptimised), inline(always))]
    fn store_clipped(self, bytes: &mut [u8], start: usize) {
        let start = start.min(bytes.len());
        let rest = &mut bytes[start..];
        if rest.len() >= Self::BYTES { self.store(rest) } else { self.store_partial(rest) }
    }

    /// Writes fewer than [`Self::BYTES`] bytes. Panics if there are more.
    #[cfg_attr(not(unoptimised), inline(always))]
    fn store_partial(self, mut bytes: &mut [u8]) {
        for index in 0..Self::LANES {
            if index + 1 == Self::LANES || bytes.len() < LANE {
                return write_short(u128::from_le_bytes(self.lane(index).to_bytes()), bytes);
            }
            self.lane(index).store(bytes);
            bytes = &mut bytes[LANE..];
        }
    }

    /// The bytes of the first lane.
    #[cfg_attr(not(unoptimised), inline(always))]
    fn to_bytes(self) -> [u8; LANE] {
        let mut bytes = [0; LANE];
        self.lane(0).store(&mut bytes);
        bytes
    }
}

/// The steps of AES encryption, cut so that x86 and Arm both need one instruction or a fused pair.
///
/// A block goes through `aes_first`, then `aes_round` for each middle key, then `aes_last`. What
/// it holds in between differs by CPU.
pub trait AesVector: Vector {
    /// Starts a block with the first round key.
    fn aes_first(self, key: Self) -> Self;
    /// Applies one of the middle round keys.
    fn aes_round(self, key: Self) -> Self;
    /// Finishes a block. The result is linear in `key`.
    fn aes_last(self, key: Self) -> Self;
    /// `ShiftRows` and `SubBytes`, then XOR with `key`: for key expansion.
    fn aes_substitute(self, key: Self) -> Self;
}

/// [`Vector::clmul`] for a CPU without the instruction.
#[cfg_attr(not(unoptimised), inline(always))]
pub(crate) fn soft_clmul<V: Vector, const HIGH: bool, const OTHER_HIGH: bool>(a: V, b: V) -> V {
    let half = |lane: V::Lane, high: bool| {
        (u128::from_le_bytes(lane.to_bytes()) >> (64 * u32::from(high))) as u64
    };
    let mut lanes = [V::Lane::zero(a.token()); 4];
    for index in 0..V::LANES {
        let product = clmul::multiply(half(a.lane(index), HIGH), half(b.lane(index), OTHER_HIGH));
        lanes[index] = V::Lane::constant(a.token(), product);
    }
    V::from_lanes(lanes)
}
