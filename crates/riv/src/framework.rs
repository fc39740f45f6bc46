//! The public types of RIV and its two-pass variant, over any parts.

use crate::mode::{Buffer, Inputs};
use crate::parts::Parts;
use aead::consts::U16;
use aead::inout::InOutBuf;
use aead::{Key, KeyInit, KeySizeUser, Nonce, Result, Tag};
use mode_kit::{Backend, Depth, LengthLimits, WithBackend, check_slices, scrubbed};

/// RIV over the PRF and the stream cipher of `P`:
///
/// ```text
/// IV = F(1, N, A, M)    C = Stream(IV, M)    T = F(2, N, A, C) ⊕ IV
/// ```
///
/// Here both parts are made from BLAKE2b:
///
/// ```
/// use blake2::{Blake2b512, Digest};
/// use riv_aead::aead::{consts::U12, inout::InOutBuf};
/// use riv_aead::{AeadInOut, Block, Context, Prf, Riv, Stream};
///
/// struct HashPrf([u8; 32]);
///
/// impl Prf for HashPrf {
///     type NonceSize = U12;
///     const MAX_INPUT_LEN: u64 = u64::MAX;
///
///     fn evaluate(&self, context: Context<'_>, text: &[u8]) -> Block {
///         let digest = Blake2b512::new_with_prefix(self.0)
///             .chain_update([context.domain])
///             .chain_update(context.nonce)
///             .chain_update((context.associated_data.len() as u64).to_le_bytes())
///             .chain_update(context.associated_data)
///             .chain_update(text)
///             .finalize();
///         core::array::from_fn(|i| digest[i])
///     }
/// }
///
/// struct HashStream([u8; 32]);
///
/// impl Stream for HashStream {
///     const MAX_STREAM_LEN: u64 = u64::MAX;
///
///     fn apply(&self, iv: &Block, mut buffer: InOutBuf<'_, '_, u8>) {
///         let keyed = Blake2b512::new_with_prefix(self.0).chain_update(iv);
///         for start in (0..buffer.len()).step_by(64) {
///             let keystream = keyed.clone().chain_update((start as u64).to_le_bytes()).finalize();
///             for at in start..buffer.len().min(start + 64) {
///                 buffer.get_out()[at] = buffer.get_in()[at] ^ keystream[at - start];
///             }
///         }
///     }
/// }
///
/// // Use two independent random keys, and a fresh nonce.
/// let cipher = Riv::from((HashPrf([1; 32]), HashStream([2; 32])));
/// let (nonce, mut buffer) = ([3; 12].into(), *b"other parts");
/// let tag = cipher.encrypt_inout_detached(&nonce, b"", (&mut buffer[..]).into())?;
/// cipher.decrypt_inout_detached(&nonce, b"", (&mut buffer[..]).into(), &tag)?;
/// assert_eq!(&buffer, b"other parts");
/// # Ok::<(), riv_aead::Error>(())
/// ```
#[derive(Clone)]
pub struct Riv<P>(P);

/// RIV without its second PRF call, so that T = IV. It resists nonce misuse as SIV does, but its
/// unverified plaintext must not get out, and so it cannot be asked for:
///
/// ```compile_fail,E0599
/// let _ = riv_aead::Riv1024TwoPass::decrypt_with_verdict;
/// ```
#[derive(Clone)]
pub struct RivTwoPass<P>(P);

/// Decrypted bytes, behind the verdict on their tag.
#[derive(Debug)]
#[must_use = "the bytes may be forged: only `Decrypted::Authentic` holds a real message"]
pub enum Decrypted<'a> {
    /// The tag is right, and this is the message.
    Authentic(&'a mut [u8]),
    /// The tag is wrong. These bytes tell nothing about any message, and must not be acted on.
    Forged(&'a mut [u8]),
}

impl<P: Parts> Riv<P> {
    #[inline]
    fn seal(&self, nonce: &[u8], associated_data: &[u8], buffer: Buffer<'_>) -> Tag<Self> {
        self.0.riv_seal(Inputs { nonce, associated_data }, buffer).into()
    }

    #[inline]
    fn open(
        &self,
        nonce: &[u8],
        associated_data: &[u8],
        buffer: Buffer<'_>,
        tag: &Tag<Self>,
    ) -> Result<()> {
        self.0.riv_open(Inputs { nonce, associated_data }, buffer, &tag.0)
    }

    /// **Hazard: returns `Ok` for a forged message too.** Decrypts into `buffer` whether or not
    /// `tag` is right, and says which.
    ///
    /// <div class="warning">
    ///
    /// **`Ok` does not mean that the message is authentic.** Only [`Decrypted::Authentic`] does.
    /// Code that checks the result with `is_ok()`, or drops it after `?`, accepts every forgery.
    ///
    /// After a forgery, `buffer` holds unverified bytes and a ciphertext that was decrypted in place
    /// is gone. Those bytes give no message away, but they must never be parsed or acted on.
    ///
    /// Unless you need the bytes of a forgery, call
    /// [`decrypt_inout_detached`](aead::AeadInOut::decrypt_inout_detached).
    ///
    /// </div>
    ///
    /// The compiler warns if the verdict is dropped:
    ///
    /// ```compile_fail
    /// # #![deny(unused_must_use)]
    /// # use riv_aead::{KeyInit, Riv1024};
    /// # let (cipher, nonce, tag) = (Riv1024::new(&[0; 16].into()), [0; 16].into(), [0; 16].into());
    /// # let buffer: &mut [u8] = &mut [];
    /// cipher.decrypt_with_verdict(&nonce, b"", buffer.into(), &tag)?;
    /// # Ok::<(), riv_aead::Error>(())
    /// ```
    ///
    /// # Errors
    /// Only if an input is over its length limit. No buffer is then touched.
    #[must_use = "`Ok` is returned for a forgery too: match on the `Decrypted` inside"]
    pub fn decrypt_with_verdict<'out>(
        &self,
        nonce: &Nonce<Self>,
        associated_data: &[u8],
        mut buffer: InOutBuf<'_, 'out, u8>,
        tag: &Tag<Self>,
    ) -> Result<Decrypted<'out>> {
        check_slices::<Self>(associated_data, buffer.get_in())?;
        let inputs = Inputs { nonce, associated_data };
        Ok(if self.0.riv_open_and_release(inputs, buffer.reborrow(), &tag.0) {
            Decrypted::Authentic(buffer.into_out())
        } else {
            Decrypted::Forged(buffer.into_out())
        })
    }
}

impl<P: Parts> RivTwoPass<P> {
    #[inline]
    fn seal(&self, nonce: &[u8], associated_data: &[u8], buffer: Buffer<'_>) -> Tag<Self> {
        self.0.riv_seal_two_pass(Inputs { nonce, associated_data }, buffer).into()
    }

    #[inline]
    fn open(
        &self,
        nonce: &[u8],
        associated_data: &[u8],
        buffer: Buffer<'_>,
        tag: &Tag<Self>,
    ) -> Result<()> {
        self.0.riv_open_two_pass(Inputs { nonce, associated_data }, buffer, &tag.0)
    }
}

/// Both types take their sizes, limits and keys from their parts.
macro_rules! traits_from_parts {
    ($($name:ident),+) => {$(
        mode_kit::aead_traits!([P: Parts] $name<P>, nonce: P::NonceSize, tag: U16);
        mode_kit::opaque_debug!([P] $name<P>);

        impl<P: Parts> LengthLimits for $name<P> {
            const MAX_MESSAGE_LEN: u64 =
                if P::MAX_INPUT_LEN < P::MAX_STREAM_LEN { P::MAX_INPUT_LEN } else { P::MAX_STREAM_LEN };
            const MAX_ASSOCIATED_DATA_LEN: u64 = P::MAX_INPUT_LEN;
        }

        impl<P: Parts> From<P> for $name<P> {
            fn from(parts: P) -> Self {
                Self(parts)
            }
        }

        impl<P: KeySizeUser> KeySizeUser for $name<P> {
            type KeySize = P::KeySize;
        }

        // Wrapping the parts may move their keys, so that happens in a scrubbed frame too. The 0
        // adds nothing under that frame, because the parts scrub their own.
        impl<P: KeyInit> KeyInit for $name<P> {
            fn new(key: &Key<Self>) -> Self {
                scrubbed(Depth::OWN, #[inline(always)] || Self(P::new(key)))
            }
        }

        impl<P: WithBackend> WithBackend for $name<P> {
            fn with_backend(key: &Key<Self>, backend: Backend) -> Option<Self> {
                scrubbed(Depth::OWN, #[inline(always)] || Some(Self(P::with_backend(key, backend)?)))
            }

            fn backend(&self) -> Backend {
                self.0.backend()
            }
        }

        #[cfg(feature = "zeroize")]
        impl<P: mode_kit::zeroize::ZeroizeOnDrop> mode_kit::zeroize::ZeroizeOnDrop for $name<P> {}
    )+};
}

traits_from_parts!(Riv, RivTwoPass);
