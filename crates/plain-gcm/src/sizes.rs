//! The lengths of nonces and tags.

use aead::array::{Array, ArraySize};
use aead::consts::{U12, U13, U14, U15, U16};

/// A nonce of 12 bytes. Under one key, no two messages may have the same. For another length, use
/// [`aead::Nonce`].
pub type Nonce = Array<u8, U12>;
/// A tag of 16 bytes. For another length, use [`aead::Tag`].
pub type Tag = Array<u8, U16>;

/// A length of tag that the standard allows: 12 to 16 bytes.
///
/// The feature `hazmat` adds 4 and 8. **Those are safe only within the limits of appendix C of the
/// standard,** on the length of a message and on the number of failed opens under a key.
///
/// ```compile_fail,E0277
/// use plain_gcm::{AesGcm, KeyInit, aead::consts::{U11, U12}, aes::Aes128};
/// AesGcm::<Aes128, U12, U11>::new(&[0; 16].into());
/// ```
pub trait TagSize: Sealed {}

impl<T: Sealed> TagSize for T {}

/// Other crates cannot name this.
pub trait Sealed: ArraySize {}

#[cfg(feature = "hazmat")]
impl Sealed for aead::consts::U4 {}
#[cfg(feature = "hazmat")]
impl Sealed for aead::consts::U8 {}
impl Sealed for U12 {}
impl Sealed for U13 {}
impl Sealed for U14 {}
impl Sealed for U15 {}
impl Sealed for U16 {}

/// A tag of any length, in a form that one kernel checks as quickly as a whole one.
pub(crate) struct Received {
    pub(crate) padded: Tag,
    /// The bits of the padding, as a little-endian number.
    pub(crate) cut_off: u128,
}

impl Received {
    #[inline(always)]
    pub(crate) fn new(tag: &[u8]) -> Self {
        assert!(tag.len() >= 4, "a shorter tag would let forgeries through");
        let mut padded: [u8; 16] = [0; _];
        padded[..tag.len()].copy_from_slice(tag);
        Self { padded: padded.into(), cut_off: !(u128::MAX >> (128 - 8 * tag.len())) }
    }
}
