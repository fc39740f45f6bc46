//! The key of all four modes, and the blocks that they start from.

use aead::array::Array;
use aead::consts::U32;
use mem_masking::bulk::{Block, Bulk, Engine, MemBackend, Words, read_words};

pub(crate) type Nonce = [u8; 16];
pub(crate) type Tag = Array<u8, U32>;

/// The tag's length in bits, which is part of every starting block.
const TAG_BITS: u64 = 256;

/// The key K, with the number of rounds and the back end that it is used with.
#[derive(Clone)]
pub(crate) struct MemKey {
    pub(crate) engine: Engine,
    pub(crate) rounds: usize,
    pub(crate) bytes: [u8; 32],
}

impl MemKey {
    /// The operations for this key, on a back end that has been entered.
    #[inline(always)]
    pub(crate) fn on(&self, cpu: impl MemBackend) -> impl Bulk {
        cpu.bulk(self.rounds)
    }

    /// The base mask L, from which every other mask of a message is made.
    #[inline(always)]
    pub(crate) fn base_mask<B: Bulk>(&self, bulk: B, nonce: &Nonce) -> B::Mask {
        let mut words = [0; 16];
        read_words(&mut words, nonce);
        [words[10], words[11]] = [self.rounds as u64, TAG_BITS];
        read_words(&mut words[12..], &self.bytes);
        let mut mask = bulk.block(&words);
        bulk.permute(&mut mask);
        mask
    }

    /// MRS's start(V, phase). Its parameters sit one word earlier than those of L.
    #[inline(always)]
    pub(crate) fn start<const LEN: usize>(&self, v: &[u8; LEN], phase: u64) -> Words {
        let mut words = [0; 16];
        read_words(&mut words, v);
        [words[9], words[10], words[11]] = [self.rounds as u64, TAG_BITS, phase];
        read_words(&mut words[12..], &self.bytes);
        words
    }
}

/// The first 32 bytes of `block`.
#[inline(always)]
pub(crate) fn tag_of(block: &impl Block) -> Tag {
    let mut tag = [0; 32];
    block.write(&mut tag);
    Array(tag)
}
