//! The public traits that RIV is built from, and how the mode runs on a user's own parts.

use crate::mode::{self, Block, Buffer, Functions, Inputs};
use aead::Result;
use aead::array::ArraySize;
use aead::inout::InOutBuf;
use mode_kit::{Depth, scrubbed};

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

    /// The function's value for `context` and `text`.
    fn evaluate(&self, context: Context<'_>, text: &[u8]) -> Block;
}

/// A keyed stream cipher, whose keystreams under different IVs are independent.
pub trait Stream {
    /// The length of a keystream in bytes.
    const MAX_STREAM_LEN: u64;

    /// Writes the input of `buffer`, XORed with the keystream of `iv`, to its output. The two may be
    /// different memory, and each byte of the output should be written only once.
    fn apply(&self, iv: &Block, buffer: InOutBuf<'_, '_, u8>);
}

/// Evaluates `work` and scrubs the stack. How deep a user's parts go is not known, so they get the
/// depth that the `aes` crate needs.
macro_rules! on_users_parts {
    ($work:expr) => {
        scrubbed(
            Depth::LIBRARY,
            #[inline(always)]
            || $work,
        )
    };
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

    // `Riv` and `RivTwoPass` reach the mode through the methods below, so that `AesClhash` can run
    // a whole message on its back end.

    #[doc(hidden)]
    fn riv_seal(&self, inputs: Inputs<'_>, buffer: Buffer<'_>) -> Block {
        on_users_parts!(mode::seal(&UsersParts(self, inputs), buffer))
    }

    #[doc(hidden)]
    fn riv_open(&self, inputs: Inputs<'_>, buffer: Buffer<'_>, tag: &Block) -> Result<()> {
        on_users_parts!(mode::open(&UsersParts(self, inputs), buffer, tag))
    }

    #[doc(hidden)]
    fn riv_open_and_release(&self, inputs: Inputs<'_>, buffer: Buffer<'_>, tag: &Block) -> bool {
        on_users_parts!(mode::open_and_release(&UsersParts(self, inputs), buffer, tag))
    }

    #[doc(hidden)]
    fn riv_seal_two_pass(&self, inputs: Inputs<'_>, buffer: Buffer<'_>) -> Block {
        on_users_parts!(mode::seal_two_pass(&UsersParts(self, inputs), buffer))
    }

    #[doc(hidden)]
    fn riv_open_two_pass(&self, inputs: Inputs<'_>, buffer: Buffer<'_>, tag: &Block) -> Result<()> {
        on_users_parts!(mode::open_two_pass(&UsersParts(self, inputs), buffer, tag))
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

/// A user's parts, for one message.
struct UsersParts<'a, P: ?Sized>(&'a P, Inputs<'a>);

impl<P: ?Sized> UsersParts<'_, P> {
    fn context(&self, domain: u8) -> Context<'_> {
        Context::new(domain, self.1.nonce, self.1.associated_data)
    }
}

impl<P: Parts + ?Sized> Functions for UsersParts<'_, P> {
    type Value = u128;

    fn load(&self, bytes: &Block) -> u128 {
        u128::from_ne_bytes(*bytes)
    }

    fn bytes(&self, value: u128) -> Block {
        value.to_ne_bytes()
    }

    fn prf(&self, domain: u8, text: &[u8]) -> u128 {
        self.load(&self.0.evaluate(self.context(domain), text))
    }

    fn stream(&self, iv: u128, buffer: Buffer<'_>) {
        self.0.apply(&self.bytes(iv), buffer);
    }

    fn stream_then_prf(&self, iv: u128, buffer: Buffer<'_>, domain: u8) -> u128 {
        self.load(&self.0.apply_and_evaluate(&self.bytes(iv), buffer, self.context(domain)))
    }
}
