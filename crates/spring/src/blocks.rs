//! Bytes as blocks of 127 bits. A block is the top of a `u128`, whose last bit is zero.
//!
//! Block i starts at bit 127i, so eight blocks fill 127 bytes and then the pattern repeats.

use cipher::InOutBuf;
use simd_kit::{Soft, Vector, take, unroll, xor_front};

/// The bits in a block.
pub const BLOCK_BITS: usize = 127;
/// The fewest bytes that are a whole number of blocks.
pub const PERIOD: usize = 127;

/// How many whole blocks `len` bytes hold, and how many bits are left over.
#[inline]
pub fn whole_and_rest(len: usize) -> (usize, usize) {
    // Eight times the length could overflow.
    let bits = 8 * (len % PERIOD);
    (8 * (len / PERIOD) + bits / BLOCK_BITS, bits % BLOCK_BITS)
}

/// How many blocks `len` bytes are cut into. The last may be short.
#[inline]
pub fn count(len: usize) -> usize {
    let (whole, rest) = whole_and_rest(len);
    whole + usize::from(rest > 0)
}

/// How many bits of its first byte belong to the block before block `index`.
#[inline(always)]
fn shared_bits(index: usize) -> u32 {
    (index.wrapping_neg() % 8) as u32
}

/// Fewer than 16 bytes, and then zeros.
#[inline]
pub fn read_padded(bytes: &[u8]) -> u128 {
    assert!(bytes.len() < 16);
    u128::from_be_bytes(Soft::load_partial((), bytes).to_bytes())
}

/// Block `index` of `bytes`, filled up with zeros. It may be the empty block after their end.
#[inline(always)]
pub fn read(bytes: &[u8], index: usize) -> u128 {
    let bytes = &bytes[16 * index - index.div_ceil(8)..];
    let (word, next) = match bytes.split_first_chunk() {
        Some((word, [next, ..])) => (u128::from_be_bytes(*word), *next),
        Some((word, [])) => (u128::from_be_bytes(*word), 0),
        None => (read_padded(bytes), 0),
    };
    let shift = shared_bits(index);
    (word << shift | u128::from(u32::from(next) << shift >> 8)) & !1
}

/// The eight blocks of a whole period. Every shift is then a constant, so this is twice as fast as
/// reading them one by one.
pub fn read_period(bytes: &[u8; PERIOD], blocks: &mut [[u8; 16]; 8]) {
    unroll!(index in [0, 1, 2, 3, 4, 5, 6, 7] {
        blocks[index] = read(bytes, index).to_be_bytes();
    });
}

/// XORs eight blocks into a whole period at the front of `buffer`, and takes it off. As in
/// [`read_period`], the shifts are constants.
#[inline]
pub(crate) fn xor_period(blocks: &[u128; 8], buffer: &mut InOutBuf<'_, '_, u8>) {
    let (mut period, mut joiner) = (take(buffer, PERIOD), Joiner::START);
    assert!(period.len() == PERIOD);
    unroll!(index in [0, 1, 2, 3, 4, 5, 6, 7] {
        joiner.xor(blocks[index], &mut period);
    });
}

/// Turns blocks back into bytes. Each block gives the bytes that end within it, so every byte of a
/// buffer is written once, and none that the next block still has to be read from.
pub struct Joiner {
    /// The place of the next block in its period.
    index: usize,
    /// The last seven bits of the block before.
    carried: u32,
    /// How many bytes of the next block to leave out.
    skipped: usize,
}

impl Joiner {
    /// Starts at the first block.
    pub const START: Self = Self { index: 0, carried: 0, skipped: 0 };

    /// Starts at the byte `position`, and says which block must come first.
    #[inline]
    pub(crate) fn at(position: u64) -> (u64, Self) {
        let (periods, offset) = (position / PERIOD as u64, (position % PERIOD as u64) as usize);
        let index = 8 * offset / BLOCK_BITS;
        let skipped = offset - BLOCK_BITS * index / 8;
        (8 * periods + index as u64, Self { index, carried: 0, skipped })
    }

    /// Whether the next block starts a period, and no byte of it is left out.
    #[inline]
    pub(crate) fn starts_period(&self) -> bool {
        self.index == 0 && self.skipped == 0
    }

    /// The bytes that end within `block`, and how many they are.
    #[inline(always)]
    fn bytes_of(&mut self, block: u128) -> (Soft, usize) {
        let shift = shared_bits(self.index);
        let mut word = u128::from((self.carried << (8 - shift)) as u8) << 120 | block >> shift;
        let mut len = if shift == 0 { 15 } else { 16 };
        if self.skipped > 0 {
            (word, len) = (word.unbounded_shl(8 * self.skipped as u32), len - self.skipped);
        }
        *self =
            Self { index: (self.index + 1) % 8, carried: u32::from(block as u8 >> 1), skipped: 0 };
        (Soft::load((), &word.to_be_bytes()), len)
    }

    /// XORs the next block into the front of `buffer`, and takes those bytes off it.
    #[inline(always)]
    pub(crate) fn xor(&mut self, block: u128, buffer: &mut InOutBuf<'_, '_, u8>) {
        let (bytes, len) = self.bytes_of(block);
        xor_front(&mut take(buffer, len), bytes);
    }

    /// Writes the next block to the front of `output`, as far as it fits, and says how many bytes
    /// that took.
    #[inline(always)]
    pub fn write(&mut self, block: u128, output: &mut [u8]) -> usize {
        let (bytes, len) = self.bytes_of(block);
        let len = len.min(output.len());
        if len == 16 {
            bytes.store(output)
        } else {
            bytes.store_partial(&mut output[..len])
        }
        len
    }
}
