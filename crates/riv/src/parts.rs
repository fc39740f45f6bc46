//! What the framework is built from.

use aead::array::ArraySize;
use aead::inout::InOutBuf;

/// An output of the PRF, an IV, or a tag.
pub type Block = [u8; 16];

#[inline(always)]
pub(crate) fn xor(a: &Block, b: &Block) -> Block {
    (u128::from_ne_bytes(*a) ^ u128::from_ne_bytes(*b)).to_ne_bytes()
}

/// The inputs of the PRF beside its text.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Context<'a> {
    /// 1 when the text is the plaintext, and 2 when it is the ciphertext.
    pub domain: u8,
    /// The nonce, of [`Prf::NonceSize`] bytes.
    pub nonce: &'a [u8],
    /// The associated data.
    pub associated_data: &'a [u8],
}

impl<'a> Context<'a> {
    /// For calling a [`Prf`] by itself, as in its tests.
    pub fn new(domain: u8, nonce: &'a [u8], associated_data: &'a [u8]) -> Self {
        Self { domain, nonce, associated_data }
    }
}

/// A keyed pseudorandom function. It must encode its four inputs without ambiguity.
pub trait Prf {
    /// The length of a nonce.
    type NonceSize: ArraySize;
    /// The longest associated data, and the longest text, in bytes.
    const MAX_INPUT_LEN: u64;

    /// Evaluates it.
    fn evaluate(&self, context: Context<'_>, text: &[u8]) -> Block;
}

/// A keyed stream cipher, whose keystreams under different IVs are independent.
pub trait Stream {
    /// The length of a keystream in bytes.
    const MAX_STREAM_LEN: u64;

    /// XORs `buffer` with the keystream of `iv`.
    fn apply(&self, iv: &Block, buffer: InOutBuf<'_, '_, u8>);
}

/// A PRF and a stream cipher that are secure together. A pair with independent keys is one.
pub trait Parts: Prf + Stream {
    /// Applies the keystream and evaluates the PRF on the result. Override it to interleave them.
    fn apply_and_evaluate(
        &self,
        iv: &Block,
        mut buffer: InOutBuf<'_, '_, u8>,
        context: Context<'_>,
    ) -> Block {
        self.apply(iv, buffer.reborrow());
        self.evaluate(context, buffer.get_out())
    }

    /// All three passes, which are the same in both directions. The IV is the PRF of the input XOR
    /// `offset`. Gives the IV, and the PRF of the output in `output_domain`.
    #[doc(hidden)]
    fn three_passes(
        &self,
        context: Context<'_>,
        offset: &Block,
        buffer: InOutBuf<'_, '_, u8>,
        output_domain: u8,
    ) -> [Block; 2] {
        let iv = xor(&self.evaluate(context, buffer.get_in()), offset);
        [iv, self.apply_and_evaluate(&iv, buffer, Context { domain: output_domain, ..context })]
    }
}

impl<F: Prf, S: Stream> Parts for (F, S) {}

impl<F: Prf, S> Prf for (F, S) {
    type NonceSize = F::NonceSize;
    const MAX_INPUT_LEN: u64 = F::MAX_INPUT_LEN;

    fn evaluate(&self, context: Context<'_>, text: &[u8]) -> Block {
        self.0.evaluate(context, text)
    }
}

impl<F, S: Stream> Stream for (F, S) {
    const MAX_STREAM_LEN: u64 = S::MAX_STREAM_LEN;

    fn apply(&self, iv: &Block, buffer: InOutBuf<'_, '_, u8>) {
        self.1.apply(iv, buffer);
    }
}
