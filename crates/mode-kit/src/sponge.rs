//! The duplex loop that MRS runs over a permutation, and SAEB over a block cipher.

use simd_kit::Passage;

/// What the input does to the state. The output is always their XOR.
#[derive(Clone, Copy, PartialEq)]
pub enum Input {
    /// It is XORed in: associated data, or a message to seal.
    Mixes,
    /// It takes the state's place: a ciphertext.
    Replaces,
}

/// A state whose first bytes take in data, a rate at a time.
pub trait Sponge {
    /// Whether to go a byte at a time, which is slower and takes far less code.
    const BYTEWISE: bool = false;

    /// Scrambles the state.
    fn permute(&mut self);

    /// Passes `piece`, which ends within the rate, through the state from byte `at` on.
    fn exchange(&mut self, at: usize, piece: Passage<'_>, input: Input);

    /// Passes `data` through the state, of which `at` bytes are used. Returns the new count.
    ///
    /// A full state is permuted only when more data comes, so data may come in any pieces.
    #[inline(always)]
    fn duplex(&mut self, mut at: usize, rate: usize, mut data: Passage<'_>, input: Input) -> usize {
        while !data.is_empty() {
            if at >= rate {
                if !Self::BYTEWISE && data.len() >= rate {
                    self.whole_blocks(rate, &mut data, input);
                    continue;
                }
                self.permute();
                at = 0;
            }
            let piece = data.take(if Self::BYTEWISE { 1 } else { rate - at });
            let end = at + piece.len();
            self.exchange(at, piece, input);
            at = end;
        }
        at
    }

    /// Permutes and exchanges one or more whole rates of `data`, which has at least one.
    #[inline(always)]
    fn whole_blocks(&mut self, rate: usize, data: &mut Passage<'_>, input: Input) {
        while data.len() >= rate {
            self.permute();
            self.exchange(0, data.take(rate), input);
        }
    }
}
