//! Decryption in pieces. **It releases plaintext before the tag is checked, which breaks SAEB:**
//! an attacker who sees such plaintext can forge after about 2^32 attempts.
//!
//! So verify first, and decrypt in a second pass. **The ciphertext must not change between the two
//! passes.** Memory that an attacker can write, such as an external flash chip, gives no such
//! promise.
//!
//! ```
//! use saeb::{AeadInOut, KeyInit, Recommended, Saeb};
//!
//! let cipher = Saeb::<saeb::aes::Aes128, Recommended>::new(&[7; 16].into());
//! let updates = cipher.with_header(b"firmware");
//! let (nonce, mut image) = (1u64.to_be_bytes().into(), [0x5a; 1000]);
//! let tag = updates.encrypt_inout_detached(&nonce, b"", (&mut image[..]).into())?;
//!
//! let mut verifier = updates.verifier(&nonce);
//! image.chunks(64).for_each(|piece| verifier.update(piece));
//! verifier.finish(&tag)?;
//!
//! let mut decryptor = updates.unverified_decryptor(&nonce);
//! image.chunks_mut(64).for_each(|piece| decryptor.update(piece));
//! decryptor.finish(&tag)?;
//! assert_eq!(image, [0x5a; 1000]);
//! # Ok::<(), saeb::Error>(())
//! ```

use crate::one_shot::FixedHeader;
use crate::online::Header;
use crate::parameters::{Nonce, Parameters, Tag};
use crate::stage::Stage;
use aead::inout::InOutBuf;
use cipher::BlockCipherEncrypt;

/// Decrypts a ciphertext that was already verified. See the [module](self).
#[must_use = "`finish` shows whether the ciphertext has changed"]
pub struct Decryptor<'c, C: BlockCipherEncrypt, P>(Stage<'c, C, P>);

impl<'c, C: BlockCipherEncrypt, P: Parameters> Header<'c, C, P> {
    /// Ends the header, and starts to release plaintext. See [`hazmat`](self).
    pub fn unverified_decryptor(self, nonce: &Nonce<P>) -> Decryptor<'c, C, P> {
        Decryptor(self.after_nonce(nonce))
    }
}

impl<C: BlockCipherEncrypt, P: Parameters> FixedHeader<C, P> {
    /// Starts to release plaintext. See [`hazmat`](self).
    pub fn unverified_decryptor(&self, nonce: &Nonce<P>) -> Decryptor<'_, C, P> {
        Decryptor(self.after_nonce(nonce))
    }
}

impl<C: BlockCipherEncrypt, P: Parameters> Decryptor<'_, C, P> {
    /// Decrypts the next piece in place.
    pub fn update(&mut self, piece: &mut [u8]) {
        self.update_inout(piece.into());
    }

    /// Decrypts the next piece, with one buffer or two.
    pub fn update_inout(&mut self, piece: InOutBuf<'_, '_, u8>) {
        self.0.take_ciphertext(piece.into());
    }

    /// Ends the ciphertext.
    ///
    /// # Errors
    /// If `tag` is not its tag. The plaintext is out by then, and the key should be retired.
    pub fn finish(mut self, tag: &Tag<P>) -> aead::Result<()> {
        self.0.verify(tag)
    }
}

mode_kit::opaque_debug!([C: BlockCipherEncrypt, P] Decryptor<'_, C, P>);

#[cfg(feature = "zeroize")]
impl<C: BlockCipherEncrypt, P> mode_kit::zeroize::ZeroizeOnDrop for Decryptor<'_, C, P> {}
