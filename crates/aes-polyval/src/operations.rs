//! What a back end offers to a mode: blocks, a keyed AES and a running hash.

use crate::counter::Counter;
use cipher::inout::InOutBuf;
use core::ops::BitXor;
use simd_kit::{Absorb, OnCpu, Vector};

/// One block, as the back end of `C` holds it.
pub type Block<C> = <<C as OnCpu>::Vector as Vector>::Lane;

/// A block, or a block for each of several messages. Masks are little-endian integers.
pub trait Bits: Copy + BitXor<Output = Self> {
    /// Clears the bits that `mask` has.
    fn clear_bits(self, mask: u128) -> Self;
    /// Sets the bits that `mask` has.
    fn set_bits(self, mask: u128) -> Self;
    /// The first eight bytes of this block, then the first eight of `next`.
    fn first_halves(self, next: Self) -> Self;
}

impl<V: Vector> Bits for V {
    #[cfg_attr(not(unoptimised), inline(always))]
    fn clear_bits(self, mask: u128) -> Self {
        self & V::constant(self.token(), !mask)
    }

    #[cfg_attr(not(unoptimised), inline(always))]
    fn set_bits(self, mask: u128) -> Self {
        self | V::constant(self.token(), mask)
    }

    #[cfg_attr(not(unoptimised), inline(always))]
    fn first_halves(self, next: Self) -> Self {
        self.zip64(next)[0]
    }
}

/// AES under one key, on one back end.
pub trait Cipher: OnCpu {
    /// Encrypts one block.
    fn encrypt(&self, block: Block<Self>) -> Block<Self>;

    /// XORs `buffer` with the encrypted counter blocks.
    fn counter_mode<N: Counter>(&self, first: Block<Self>, buffer: InOutBuf<'_, '_, u8>);

    /// [`Self::counter_mode`] in as little code as can be, for the path of a failed open.
    #[cfg_attr(not(unoptimised), inline(always))]
    fn counter_mode_rarely<N: Counter>(&self, first: Block<Self>, buffer: InOutBuf<'_, '_, u8>) {
        self.counter_mode::<N>(first, buffer);
    }

    /// [`Self::counter_mode`], then `hash.absorb_padded` of its output, in one pass where that is faster.
    #[inline]
    fn counter_mode_then_hash<N: Counter>(
        &self,
        first: Block<Self>,
        mut buffer: InOutBuf<'_, '_, u8>,
        hash: &mut impl Absorb<Self::Vector>,
    ) {
        self.counter_mode::<N>(first, buffer.reborrow());
        hash.absorb_padded(buffer.get_out());
    }

    /// `hash.absorb_padded` of the input, then [`Self::counter_mode`], in one pass where that is faster.
    #[cfg_attr(not(unoptimised), inline(always))]
    fn hash_then_counter_mode<N: Counter>(
        &self,
        first: Block<Self>,
        buffer: InOutBuf<'_, '_, u8>,
        hash: &mut impl Absorb<Self::Vector>,
    ) {
        hash.absorb_padded(buffer.get_in());
        self.counter_mode::<N>(first, buffer);
    }

    /// The block of these bytes.
    #[cfg_attr(not(unoptimised), inline(always))]
    fn load(&self, bytes: &[u8; 16]) -> Block<Self> {
        Vector::load(self.cpu().token(), bytes)
    }

    /// The block of this little-endian integer.
    #[cfg_attr(not(unoptimised), inline(always))]
    fn block(&self, value: u128) -> Block<Self> {
        Vector::constant(self.cpu().token(), value)
    }

    /// The bytes of `block`.
    #[cfg_attr(not(unoptimised), inline(always))]
    fn bytes(&self, block: Block<Self>) -> [u8; 16] {
        block.to_bytes()
    }
}

/// A running POLYVAL or GHASH.
pub trait Hash<V: Vector>: Absorb<V> {
    /// Hashes one last block and gives the result.
    fn finish(self, last: V::Lane) -> V::Lane;
}

/// A [`Hash`] on the same back end as the cipher `C`.
pub trait HashFor<C: Cipher>: Hash<C::Vector> {}

impl<C: Cipher, H: Hash<C::Vector>> HashFor<C> for H {}

/// An AES key from which each message gets keys of its own, or one such key for each of several messages.
pub trait MasterKey {
    /// The length of an AES key in bytes.
    const KEY_LEN: usize;
    /// What it encrypts.
    type Block: Bits;

    /// Encrypts `first` and the blocks after it, which count as [`LittleEndian32`](crate::LittleEndian32).
    fn encrypt_counters<const COUNT: usize>(&self, first: Self::Block) -> [Self::Block; COUNT];
}

/// A master key for one message at a time, whose derived keys stay on its back end.
pub trait AesPolyval: Cipher + MasterKey<Block = Block<Self>> {
    /// AES under the first [`MasterKey::KEY_LEN`] bytes of `key`.
    fn aes(&self, key: [Block<Self>; 2]) -> impl Cipher<Vector = Self::Vector>;

    /// A new POLYVAL under `key`.
    fn polyval(&self, key: Block<Self>) -> impl Hash<Self::Vector>;
}
