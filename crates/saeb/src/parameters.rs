//! SAEB's parameters, and the limits that they are held to at compile time.

use aead::array::typenum::Unsigned;
use aead::array::{Array, ArraySize};
use aead::consts::{U8, U15, U16};
use core::marker::PhantomData;

/// The parameters of an instance in bytes, for a cipher with blocks of n.
///
/// The two rates and the nonce are each from 1 to n − 1. The tag is from 8 to n. The message rate
/// is at most n − 6, because a smaller capacity is forgeable at once. Others do not compile:
///
/// ```
/// # use saeb::{aead::consts::*, *};
/// # type With<P> = Saeb<saeb::aes::Aes128, P>;
/// let _ = With::<Sizes<U1, U1, U1, U8>>::new(&[0; 16].into());
/// let _ = With::<Sizes<U15, U15, U10, U16>>::new(&[0; 16].into());
/// ```
#[doc = refused!("U16, U8, U8, U16", "U0, U8, U8, U16", "U15, U16, U8, U16", "U15, U0, U8, U16")]
#[doc = refused!("U15, U8, U11, U16", "U15, U8, U0, U16", "U15, U8, U8, U7", "U15, U8, U8, U17")]
pub struct Sizes<HeaderRate, NonceSize, MessageRate, TagSize>(
    PhantomData<(HeaderRate, NonceSize, MessageRate, TagSize)>,
);

/// One compile-fail example for each list of sizes.
macro_rules! refused {
    ($($sizes:literal),+) => {
        concat!($(
            "```compile_fail,E0080\n# use saeb::{aead::consts::*, *};\n",
            "# type With<P> = Saeb<saeb::aes::Aes128, P>;\n",
            "let _ = With::<Sizes<", $sizes, ">>::new(&[0; 16].into());\n```\n",
        )+)
    };
}
use refused;

/// The paper's recommendation for 16-byte blocks.
pub type Recommended = Sizes<U15, U8, U8, U16>;

/// A choice of [`Sizes`].
pub trait Parameters {
    /// The bytes of associated data in each block.
    const HEADER_RATE: usize;
    /// The bytes of message in each block.
    const MESSAGE_RATE: usize;
    /// The length of a nonce.
    type NonceSize: ArraySize;
    /// The length of a tag.
    type TagSize: ArraySize;
}

impl<H: ArraySize, N: ArraySize, M: ArraySize, T: ArraySize> Parameters for Sizes<H, N, M, T> {
    const HEADER_RATE: usize = H::USIZE;
    const MESSAGE_RATE: usize = M::USIZE;
    type NonceSize = N;
    type TagSize = T;
}

pub(crate) type Nonce<P> = Array<u8, <P as Parameters>::NonceSize>;
pub(crate) type Tag<P> = Array<u8, <P as Parameters>::TagSize>;

/// Stops the build unless `P` suits a cipher with blocks of `block_len` bytes.
pub(crate) const fn check<P: Parameters>(block_len: usize) {
    let (nonce_len, tag_len) = (P::NonceSize::USIZE, P::TagSize::USIZE);
    assert!(block_len <= 256, "a position in the block must fit in a byte");
    assert!(
        P::HEADER_RATE >= 1 && P::HEADER_RATE < block_len,
        "the header rate must be 1 to n - 1"
    );
    assert!(nonce_len >= 1 && nonce_len < block_len, "the nonce must have 1 to n - 1 bytes");
    assert!(
        P::MESSAGE_RATE >= 1 && P::MESSAGE_RATE + 6 <= block_len,
        "the message rate must be 1 to n - 6"
    );
    assert!(tag_len >= 8 && tag_len <= block_len, "the tag must have 8 to n bytes");
}
