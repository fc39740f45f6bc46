//! The bulk operations that a mode is written against.

use crate::Counter;
use cipher::inout::InOutBuf;
use mode_kit::simd::{Absorb, Vector};

/// One block, in a register of the back end of `C`.
pub type Block<C> = <<C as Cipher>::Vector as Vector>::Lane;

/// Work under an AES key, which is compiled once for each back end.
pub trait Job {
    /// Its result.
    type Output;
    /// Up to this many bytes, wide vectors take longer to set up than they save.
    const SHORT_LEN: usize = 128;
    /// Does it. Mark this `#[cfg_attr(optimised, inline(always))]`.
    fn run<C: Rekey>(self, aes: &C) -> Self::Output;
}

/// AES under one key, on one back end.
pub trait Cipher {
    /// The vector that bulk operations work in.
    type Vector: Vector;

    /// The token of that vector.
    fn token(&self) -> <Self::Vector as Vector>::Token;

    /// Encrypts one block.
    fn encrypt(&self, block: Block<Self>) -> Block<Self>;

    /// XORs `buffer` with the encrypted counter blocks, and gives the output to `hash` as it goes.
    fn counter_mode<N: Counter>(
        &self,
        first: Block<Self>,
        buffer: InOutBuf<'_, '_, u8>,
        hash: &mut impl Absorb<Self::Vector>,
    );

    /// Brings `bytes` into a register.
    #[cfg_attr(optimised, inline(always))]
    fn load(&self, bytes: &[u8; 16]) -> Block<Self> {
        Vector::load(self.token(), bytes)
    }

    /// Brings a little-endian integer into a register.
    #[cfg_attr(optimised, inline(always))]
    fn block(&self, value: u128) -> Block<Self> {
        Vector::constant(self.token(), value)
    }
}

/// A cipher that can set up further keys on its back end, for one message.
pub trait Rekey: Cipher {
    /// The length of the AES key in bytes.
    const KEY_LEN: usize;

    /// Calls `with` under a new AES key, which is the first one or two of `aes_key`, and a new
    /// POLYVAL key. No piece longer than `longest` bytes may be hashed. Both keys are then wiped.
    fn rekey<W: WithKeys<Self::Vector>>(
        &self,
        aes_key: [Block<Self>; 2],
        hash_key: Block<Self>,
        longest: usize,
        with: W,
    ) -> W::Output;
}

/// Work under the keys of one message.
pub trait WithKeys<V: Vector> {
    /// Its result.
    type Output;
    /// Whether the first use of the AES key waits for the hash of [`Self::start`].
    const AES_WAITS: bool;
    /// Hashes all that does not wait for the AES key. Mark both methods `#[cfg_attr(optimised, inline(always))]`.
    fn start(&self, hash: &mut impl Polyval<V>);
    /// Does the rest.
    fn finish(self, aes: &impl Cipher<Vector = V>, hash: &mut impl Polyval<V>) -> Self::Output;
}

/// A running POLYVAL.
pub trait Polyval<V: Vector>: Absorb<V> {
    /// Hashes one last block and gives the result.
    fn finish(&mut self, last: V::Lane) -> V::Lane;
}
