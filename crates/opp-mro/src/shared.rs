//! What the four modes share.

use aead::array::Array;
use aead::consts::U32;
use mem_masking::bulk::{BLOCK_LEN, Bulk, Engine, Job, Words};

pub(crate) type Nonce = [u8; 16];
pub(crate) type Tag = Array<u8, U32>;
/// The tag's length in bits, which is part of every starting state.
pub(crate) const TAG_BITS: u64 = 256;

#[derive(Clone)]
pub(crate) struct Keyed {
    pub(crate) engine: Engine,
    pub(crate) rounds: usize,
    key: [u8; 32],
}

impl Keyed {
    #[inline]
    pub(crate) fn new(engine: Engine, rounds: usize, key: &[u8; 32]) -> Self {
        Self { engine, rounds, key: *key }
    }

    /// Sets `state` to `front`, then zeros, `parameters` in words 9 to 11, and the key.
    #[inline(always)]
    pub(crate) fn lay_out(&self, state: &mut Words, front: &[u8], parameters: [u64; 3]) {
        let read = |words: &mut [u64], bytes: &[u8]| {
            words
                .iter_mut()
                .zip(bytes.as_chunks().0)
                .for_each(|(word, bytes)| *word = u64::from_le_bytes(*bytes));
        };
        state[..9].fill(0);
        read(state, front);
        state[9..12].copy_from_slice(&parameters);
        read(&mut state[12..], &self.key);
    }

    /// Runs `job` on this key's back end.
    #[inline(always)]
    pub(crate) fn run<'a, J: Job<'a>>(&self, job: J) -> J::Output {
        self.engine.run(self.rounds, job)
    }

    /// L.
    #[inline(always)]
    pub(crate) fn base_mask<'a, B: Bulk<'a>>(&self, bulk: &mut B, nonce: &Nonce) -> B::Block {
        bulk.permutation_of(
            #[inline(always)]
            |words| self.lay_out(words, nonce, [0, self.rounds as u64, TAG_BITS]),
        )
    }
}

/// The length of the whole blocks in `len` bytes.
#[inline(always)]
pub(crate) fn whole(len: usize) -> usize {
    len - len % BLOCK_LEN
}

#[inline(always)]
pub(crate) fn tag_of(words: &Words) -> Tag {
    let mut tag = [0; 32];
    for (bytes, word) in tag.as_chunks_mut().0.iter_mut().zip(words) {
        *bytes = word.to_le_bytes();
    }
    tag.into()
}
