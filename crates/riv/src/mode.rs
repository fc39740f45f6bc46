//! RIV and its two-pass variant, in the order of `docs/formats/riv.md`.

use aead::Result;
use aead::consts::U16;
use aead::inout::InOutBuf;
use core::ops::BitXor;
use mode_kit::buffer::verify;
use mode_kit::tag::matches;

/// An output of the PRF, an IV, or a tag.
pub type Block = [u8; 16];

/// The text of a message, in one buffer or two.
pub(crate) type Buffer<'a> = InOutBuf<'a, 'a, u8>;

/// The domain of F when its text is the message M.
const PLAINTEXT: u8 = 1;
/// The domain of F when its text is the ciphertext C.
const CIPHERTEXT: u8 = 2;

/// N and A, which every call of F for one message shares. Other crates cannot name this type.
#[derive(Clone, Copy)]
pub struct Inputs<'a> {
    pub(crate) nonce: &'a [u8],
    pub(crate) associated_data: &'a [u8],
}

impl Inputs<'_> {
    /// The length of the longest string that F hashes, with a text of `text_len` bytes.
    #[inline(always)]
    pub(crate) fn longest(&self, text_len: usize) -> usize {
        self.nonce.len().max(self.associated_data.len()).max(text_len)
    }
}

/// The PRF F and the stream cipher, for the [`Inputs`] of one message.
pub(crate) trait Functions {
    /// A block in the form that these functions compute with.
    type Value: Copy + BitXor<Output = Self::Value>;

    fn load(&self, bytes: &Block) -> Self::Value;
    fn bytes(&self, value: Self::Value) -> Block;

    /// F(`domain`, `text`).
    fn prf(&self, domain: u8, text: &[u8]) -> Self::Value;
    /// Turns X into Stream(`iv`, X).
    fn stream(&self, iv: Self::Value, buffer: Buffer<'_>);
    /// [`Self::stream`], then [`Self::prf`] of its output, in one pass where that is faster.
    fn stream_then_prf(&self, iv: Self::Value, buffer: Buffer<'_>, domain: u8) -> Self::Value;
}

/// IV = F(1, M), C = Stream(IV, M), and T = IV ⊕ F(2, C).
#[inline(always)]
pub(crate) fn seal(f: &impl Functions, buffer: Buffer<'_>) -> Block {
    let iv = f.prf(PLAINTEXT, buffer.get_in());
    f.bytes(iv ^ f.stream_then_prf(iv, buffer, CIPHERTEXT))
}

/// IV = T ⊕ F(2, C), M = Stream(IV, C), and F(1, M) must equal IV.
#[inline(always)]
pub(crate) fn open(f: &impl Functions, mut buffer: Buffer<'_>, tag: &Block) -> Result<()> {
    let iv = f.load(tag) ^ f.prf(CIPHERTEXT, buffer.get_in());
    let expected = f.stream_then_prf(iv, buffer.reborrow(), PLAINTEXT);
    check_iv(f, expected, iv, buffer)
}

/// [`open`] without the failure rule: M stays in `buffer` even if it is not authentic.
#[inline(always)]
pub(crate) fn open_and_release(f: &impl Functions, buffer: Buffer<'_>, tag: &Block) -> bool {
    let iv = f.load(tag) ^ f.prf(CIPHERTEXT, buffer.get_in());
    let expected = f.stream_then_prf(iv, buffer, PLAINTEXT);
    matches::<U16>(&f.bytes(expected).into(), &f.bytes(iv).into())
}

/// IV = F(1, M), C = Stream(IV, M), and T = IV.
#[inline(always)]
pub(crate) fn seal_two_pass(f: &impl Functions, buffer: Buffer<'_>) -> Block {
    let iv = f.prf(PLAINTEXT, buffer.get_in());
    f.stream(iv, buffer);
    f.bytes(iv)
}

/// IV = T, M = Stream(IV, C), and F(1, M) must equal IV.
#[inline(always)]
pub(crate) fn open_two_pass(f: &impl Functions, mut buffer: Buffer<'_>, tag: &Block) -> Result<()> {
    let iv = f.load(tag);
    let expected = f.stream_then_prf(iv, buffer.reborrow(), PLAINTEXT);
    check_iv(f, expected, iv, buffer)
}

/// Compares the IVs. The stream cipher is its own inverse, so it also gives a refused ciphertext back.
#[inline(always)]
fn check_iv<F: Functions>(
    f: &F,
    expected: F::Value,
    iv: F::Value,
    buffer: Buffer<'_>,
) -> Result<()> {
    verify::<U16>(
        &f.bytes(expected).into(),
        &f.bytes(iv).into(),
        buffer,
        #[inline(always)]
        |buffer| f.stream(iv, buffer),
    )
}
