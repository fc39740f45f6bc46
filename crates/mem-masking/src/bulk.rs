//! MEM over BLAKE2b and the (1024, 64) LFSR, in bulk, for `opp-mro`.
//!
//! E(δ; X) stands for P(X ⊕ δ) ⊕ δ. An operation on many blocks starts from the mask that it is
//! given, steps it by α for each block, and leaves it at the next unused one.

mod block;
mod kernels;
mod masks;
mod scalar;
mod sliced;
mod sponge;
mod wide;

pub use sponge::SpongeJob;

use crate::Xor;
use crate::blake2b::permute;
use crate::lfsr::Lfsr1024w64;
use aead::inout::InOutBuf;
use mode_kit::Backend;
use mode_kit::simd::{WORD_VECTORS_PAY, WordEngine};

/// The masking of the bulk operations.
pub type Lfsr = Lfsr1024w64;
// Its feedback is x0 <<< ROTATION ^ x[TAP] << SHIFT, which the back ends spell out again.
const ROTATION: u32 = 53;
const TAP: usize = 5;
const SHIFT: u32 = 13;
/// A block or a mask.
pub type Words = [u64; 16];
/// The bytes in a block.
pub const BLOCK_LEN: usize = 128;

/// Reads little-endian words.
#[cfg_attr(optimised, inline(always))]
pub(crate) fn read_words(bytes: &[u8; BLOCK_LEN]) -> Words {
    let mut words = [0; 16];
    for index in 0..16 {
        words[index] = u64::from_le_bytes(bytes.as_chunks().0[index]);
    }
    words
}

#[cfg_attr(optimised, inline(always))]
pub(crate) fn write_words(words: &Words, bytes: &mut [u8; BLOCK_LEN]) {
    for index in 0..16 {
        bytes.as_chunks_mut().0[index] = words[index].to_le_bytes();
    }
}

/// Independent cipher calls. They may wait, to share a wide call, until [`Self::finish`].
///
/// Everything works in place, because a block is large beside a small stack.
pub trait Bulk<'a> {
    /// A block or a mask, as this back end holds it.
    type Block: Xor;

    /// Brings words into the back end.
    fn block(&self, words: &Words) -> Self::Block;

    /// Brings them out again.
    fn words(block: &Self::Block) -> Words;

    /// P of the block that `fill` writes.
    fn permutation_of(&mut self, fill: impl FnOnce(&mut Words)) -> Self::Block;

    /// Applies β.
    fn beta(mask: &mut Self::Block);

    /// Applies β twice.
    #[cfg_attr(optimised, inline(always))]
    fn beta_squared(mask: &mut Self::Block) {
        Self::beta(mask);
        Self::beta(mask);
    }

    /// Applies γ.
    fn gamma(mask: &mut Self::Block);

    /// Adds E(`mask`; `block`) to the sum, and finishes.
    fn absorb_last(&mut self, mask: &Self::Block, block: &Self::Block) -> &Self::Block;

    /// Adds the encryption of `short`, padded with the byte 1 and then zeros, to the sum.
    fn absorb_padded(&mut self, mask: &Self::Block, short: &[u8]);

    /// XORs `tail`, of less than a block, with E(`mask`; 0), and its padded input into `checksum`.
    fn encrypt_tail(
        &mut self,
        mask: &Self::Block,
        tail: InOutBuf<'a, 'a, u8>,
        checksum: &mut Self::Block,
    );

    /// The same, but `checksum` gets the output. This never waits.
    fn decrypt_tail(
        &mut self,
        mask: &Self::Block,
        tail: InOutBuf<'_, '_, u8>,
        checksum: &mut Self::Block,
    );

    /// Finishes, XORs `last_words` into the sum, and replaces it by its encryption.
    fn encrypt_sum(&mut self, mask: &Self::Block, last_words: [u64; 2]) -> &Self::Block;

    /// Adds the encryptions of whole `blocks` to the sum.
    fn absorb(&mut self, mask: &mut Self::Block, blocks: &[u8]);

    /// Encrypts whole `blocks`, and XORs their plaintexts into `checksum` at once.
    fn encrypt(
        &mut self,
        mask: &mut Self::Block,
        blocks: InOutBuf<'a, 'a, u8>,
        checksum: &mut Self::Block,
    );

    /// Decrypts whole `blocks`, and XORs their plaintexts into `checksum`. This never waits.
    fn decrypt(
        &mut self,
        mask: &mut Self::Block,
        blocks: InOutBuf<'_, '_, u8>,
        checksum: &mut Self::Block,
    );

    /// XORs `buffer` with encryptions under one mask of `tag`, zeros and a count from `first`.
    /// This never waits.
    fn counter_mode(
        &mut self,
        mask: &Self::Block,
        tag: &[u8; 32],
        first: u64,
        buffer: InOutBuf<'_, '_, u8>,
    );

    /// Does all that waits, and gives the sum so far.
    fn finish(&mut self) -> &mut Self::Block;
}

/// Work that is written once against [`Bulk`].
pub trait Job<'a> {
    /// Its result.
    type Output;
    /// Does it. Mark this `#[cfg_attr(optimised, inline(always))]`.
    fn run<B: Bulk<'a>>(self, bulk: &mut B) -> Self::Output;
}

/// A back end that this CPU has.
#[derive(Clone, Copy)]
pub struct Engine(Option<WordEngine>);

impl Engine {
    /// Any CPU.
    pub const PORTABLE: Self = Self(None);

    /// The fastest.
    #[inline]
    pub fn best() -> Self {
        Self(WordEngine::best().filter(|_| WORD_VECTORS_PAY))
    }

    /// That of `backend`, if the CPU has it.
    pub fn new(backend: Backend) -> Option<Self> {
        Some(Self(WordEngine::new(backend))).filter(|engine| engine.backend() == backend)
    }

    /// Its back end.
    pub fn backend(self) -> Backend {
        self.0.map_or(Backend::Portable, WordEngine::backend)
    }

    /// Runs `job` with `rounds` rounds of BLAKE2b.
    #[inline]
    pub fn run<'a, J: Job<'a>>(self, rounds: usize, job: J) -> J::Output {
        match self.0 {
            Some(engine) => wide::run(engine, rounds, job),
            None => scalar::run(rounds, job),
        }
    }

    /// This engine if it has vectors that suit a sponge, or else the portable one. Some CPUs with
    /// wider vectors take two cycles for each instruction, and are twice as fast in scalar code.
    #[inline]
    pub fn for_sponge(self) -> Self {
        Self(self.0.filter(|engine| engine.lanes() == 2))
    }

    /// Runs `job` on a sponge of `rounds` rounds.
    #[inline]
    pub fn run_sponge<J: SpongeJob>(self, rounds: usize, job: J) -> J::Output {
        match self.for_sponge().0 {
            Some(engine) => engine.run(sponge::RunInLanes(rounds, job)),
            None => sponge::run_in_words(rounds, job),
        }
    }

    /// Runs the rounds of `blocks` blocks, a multiple of 16, with no masks and no loads or stores.
    /// It is the ceiling that benchmarks hold the modes against.
    pub fn bare_permutation(self, rounds: usize, blocks: usize) {
        match self.0 {
            Some(engine) => engine.run(kernels::Bare(rounds * blocks)),
            None => permute(core::hint::black_box(&mut [0; 16]), rounds * blocks),
        }
    }
}
