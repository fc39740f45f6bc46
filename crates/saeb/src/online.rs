//! Header and message in pieces of any size. Each stage is a type that the next one consumes.

use crate::entry::scrubbed;
use crate::mode::copy_tag;
use crate::one_shot::{FixedHeader, Saeb};
use crate::parameters::{Nonce, Parameters, Tag};
use crate::stage::Stage;
use aead::Result;
use aead::inout::InOutBuf;
use cipher::BlockCipherEncrypt;
use mode_kit::buffer::filled;
#[cfg(feature = "zeroize")]
use mode_kit::zeroize::ZeroizeOnDrop;

/// Takes in associated data. Made by [`Saeb::start`].
///
/// ```
/// use saeb::{KeyInit, Recommended, Saeb};
///
/// let cipher = Saeb::<saeb::aes::Aes128, Recommended>::new(&[7; 16].into());
/// let mut header = cipher.start();
/// header.update(b"from: ");
/// header.update(b"node 7");
///
/// let mut sealer = header.sealer(&1u64.to_be_bytes().into());
/// let mut message = *b"a reading";
/// message.chunks_mut(2).for_each(|piece| sealer.update(piece));
/// let tag = sealer.finish();
/// ```
///
/// No header can follow the nonce:
///
/// ```compile_fail,E0382
/// # use saeb::{KeyInit, Recommended, Saeb};
/// # let cipher = Saeb::<saeb::aes::Aes128, Recommended>::new(&[7; 16].into());
/// let mut header = cipher.start();
/// let sealer = header.sealer(&1u64.to_be_bytes().into());
/// header.update(b"too late");
/// ```
#[must_use]
pub struct Header<'c, C: BlockCipherEncrypt, P>(Stage<'c, C, P>);

/// Encrypts a message. It cannot be cloned, because two copies would share a nonce.
#[must_use = "a ciphertext needs its tag"]
pub struct Sealer<'c, C: BlockCipherEncrypt, P>(Stage<'c, C, P>);

/// Checks a ciphertext, and releases no plaintext.
#[must_use = "nothing is verified before `finish`"]
pub struct Verifier<'c, C: BlockCipherEncrypt, P>(Stage<'c, C, P>);

impl<C: BlockCipherEncrypt, P: Parameters> Saeb<C, P> {
    /// Starts a message whose header and text come in pieces.
    pub fn start(&self) -> Header<'_, C, P> {
        Header(Stage::new(&self.cipher, filled(0)))
    }
}

impl<'c, C: BlockCipherEncrypt, P: Parameters> Header<'c, C, P> {
    /// Adds a piece of associated data.
    pub fn update(&mut self, piece: &[u8]) {
        self.0.take_header(piece.into());
    }

    /// Ends the header, and keeps it for many messages.
    pub fn fix(mut self) -> FixedHeader<&'c C, P> {
        self.0.end(P::HEADER_RATE, |cipher, state| FixedHeader::new(cipher, state.clone()))
    }

    /// Ends the header, and starts to seal.
    pub fn sealer(self, nonce: &Nonce<P>) -> Sealer<'c, C, P> {
        Sealer(self.after_nonce(nonce))
    }

    /// Ends the header, and starts to verify.
    pub fn verifier(self, nonce: &Nonce<P>) -> Verifier<'c, C, P> {
        Verifier(self.after_nonce(nonce))
    }

    pub(crate) fn after_nonce(mut self, nonce: &Nonce<P>) -> Stage<'c, C, P> {
        self.0.end(P::HEADER_RATE, |cipher, state| Stage::after_nonce(cipher, state, nonce))
    }
}

impl<C: BlockCipherEncrypt, P: Parameters> FixedHeader<C, P> {
    /// Starts to seal a message in pieces.
    pub fn sealer(&self, nonce: &Nonce<P>) -> Sealer<'_, C, P> {
        Sealer(self.after_nonce(nonce))
    }

    /// Starts to verify a ciphertext in pieces.
    pub fn verifier(&self, nonce: &Nonce<P>) -> Verifier<'_, C, P> {
        Verifier(self.after_nonce(nonce))
    }

    pub(crate) fn after_nonce(&self, nonce: &Nonce<P>) -> Stage<'_, C, P> {
        let (cipher, state) = &*self.fixed;
        scrubbed(
            #[inline(always)]
            move || Stage::after_nonce(cipher, state, nonce),
        )
    }
}

impl<C: BlockCipherEncrypt, P: Parameters> Sealer<'_, C, P> {
    /// Encrypts the next piece in place.
    pub fn update(&mut self, piece: &mut [u8]) {
        self.update_inout(piece.into());
    }

    /// Encrypts the next piece, with one buffer or two.
    pub fn update_inout(&mut self, piece: InOutBuf<'_, '_, u8>) {
        self.0.take_message(piece.into());
    }

    /// Ends the message, and gives its tag.
    #[must_use]
    pub fn finish(mut self) -> Tag<P> {
        self.0.end(P::MESSAGE_RATE, |_, state| copy_tag::<P>(state))
    }
}

impl<C: BlockCipherEncrypt, P: Parameters> Verifier<'_, C, P> {
    /// Takes in the next piece of ciphertext, without its tag.
    pub fn update(&mut self, piece: &[u8]) {
        self.0.take_ciphertext(piece.into());
    }

    /// Ends the ciphertext.
    ///
    /// # Errors
    /// If `tag` is not its tag.
    pub fn finish(mut self, tag: &Tag<P>) -> Result<()> {
        self.0.verify(tag)
    }
}

mode_kit::opaque_debug!([C: BlockCipherEncrypt, P] Header<'_, C, P>);
mode_kit::opaque_debug!([C: BlockCipherEncrypt, P] Sealer<'_, C, P>);
mode_kit::opaque_debug!([C: BlockCipherEncrypt, P] Verifier<'_, C, P>);

// A stage owns only its state, which it wipes. The cipher is borrowed.
#[cfg(feature = "zeroize")]
impl<C: BlockCipherEncrypt, P> ZeroizeOnDrop for Header<'_, C, P> {}
#[cfg(feature = "zeroize")]
impl<C: BlockCipherEncrypt, P> ZeroizeOnDrop for Sealer<'_, C, P> {}
#[cfg(feature = "zeroize")]
impl<C: BlockCipherEncrypt, P> ZeroizeOnDrop for Verifier<'_, C, P> {}
