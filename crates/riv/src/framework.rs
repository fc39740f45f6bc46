//! RIV and its two-pass variant, over any parts.

use crate::parts::xor;
use crate::{Block, Context, Parts};
use aead::consts::U16;
use aead::inout::InOutBuf;
use aead::{AeadCore, AeadInOut, Key, KeyInit, KeySizeUser, Nonce, Result, Tag, TagPosition};
use mode_kit::buffer::verify;
use mode_kit::secret::{Secret, wipe};
use mode_kit::{Backend, LengthLimits, WithBackend, tag};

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
///     fn apply(&self, iv: &Block, buffer: InOutBuf<'_, '_, u8>) {
///         let keyed = Blake2b512::new_with_prefix(self.0).chain_update(iv);
///         for (index, chunk) in (0u64..).zip(buffer.into_out_with_copied_in().chunks_mut(64)) {
///             let keystream = keyed.clone().chain_update(index.to_le_bytes()).finalize();
///             chunk.iter_mut().zip(keystream).for_each(|(byte, key)| *byte ^= key);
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
#[must_use = "the bytes may be forged"]
pub enum Decrypted<'a> {
    /// The tag is right, and this is the message.
    Authentic(&'a mut [u8]),
    /// The tag is wrong. These bytes tell nothing about any message, and must not be acted on.
    Forged(&'a mut [u8]),
}

const PLAINTEXT: u8 = 1;
const CIPHERTEXT: u8 = 2;

impl<P: Parts> Riv<P> {
    #[inline(always)]
    fn seal(&self, context: Context<'_>, buffer: InOutBuf<'_, '_, u8>) -> Block {
        let [iv, mask] = &*Secret::new(self.0.three_passes(context, &[0; 16], buffer, CIPHERTEXT));
        xor(iv, mask)
    }

    /// Gives the IV that `tag` stands for, and the IV of what that decrypts to.
    #[inline(always)]
    fn decrypt(
        &self,
        context: Context<'_>,
        buffer: InOutBuf<'_, '_, u8>,
        tag: &Block,
    ) -> [Block; 2] {
        self.0.three_passes(Context { domain: CIPHERTEXT, ..context }, tag, buffer, PLAINTEXT)
    }

    /// Decrypts into `buffer` whether or not `tag` is right, and says which.
    ///
    /// Unlike [`AeadInOut::decrypt_inout_detached`], this does not put a refused ciphertext back.
    ///
    /// # Errors
    /// Only if an input is over its length limit. No buffer is then touched.
    pub fn decrypt_with_verdict<'out>(
        &self,
        nonce: &Nonce<Self>,
        associated_data: &[u8],
        mut buffer: InOutBuf<'_, 'out, u8>,
        tag: &Tag<Self>,
    ) -> Result<Decrypted<'out>> {
        let context = Self::context(nonce, associated_data, buffer.len())?;
        let [iv, computed] = &*Secret::new(self.decrypt(context, buffer.reborrow(), &tag.0));
        Ok(if tag::matches::<U16>(computed.into(), iv.into()) {
            Decrypted::Authentic(buffer.into_out())
        } else {
            Decrypted::Forged(buffer.into_out())
        })
    }
}

impl<P: Parts> RivTwoPass<P> {
    #[inline(always)]
    fn seal(&self, context: Context<'_>, buffer: InOutBuf<'_, '_, u8>) -> Block {
        let iv = self.0.evaluate(context, buffer.get_in());
        self.0.apply(&iv, buffer);
        iv
    }

    #[inline(always)]
    fn decrypt(
        &self,
        context: Context<'_>,
        buffer: InOutBuf<'_, '_, u8>,
        tag: &Block,
    ) -> [Block; 2] {
        [*tag, self.0.apply_and_evaluate(tag, buffer, context)]
    }
}

/// The two differ only in how a tag and an IV lead to each other.
macro_rules! aead {
    ($($name:ident),+) => {$(
        impl<P: Parts> $name<P> {
            /// The context of the plaintext, if the lengths are within the limits.
            #[inline(always)]
            fn context<'a>(nonce: &'a [u8], associated_data: &'a [u8], len: usize) -> Result<Context<'a>> {
                Self::check_lengths(associated_data.len() as u64, len as u64)?;
                Ok(Context { domain: PLAINTEXT, nonce, associated_data })
            }
        }

        impl<P: Parts> AeadInOut for $name<P> {
            fn encrypt_inout_detached(
                &self,
                nonce: &Nonce<Self>,
                associated_data: &[u8],
                buffer: InOutBuf<'_, '_, u8>,
            ) -> Result<Tag<Self>> {
                let context = Self::context(nonce, associated_data, buffer.len())?;
                Ok(self.seal(context, buffer).into())
            }

            fn decrypt_inout_detached(
                &self,
                nonce: &Nonce<Self>,
                associated_data: &[u8],
                mut buffer: InOutBuf<'_, '_, u8>,
                tag: &Tag<Self>,
            ) -> Result<()> {
                let context = Self::context(nonce, associated_data, buffer.len())?;
                let [iv, computed] = &mut self.decrypt(context, buffer.reborrow(), &tag.0);
                let reseal = |buffer: InOutBuf<'_, '_, u8>| self.0.apply(iv, buffer);
                let verdict = verify::<U16>((&*computed).into(), (&*iv).into(), buffer, reseal);
                wipe(iv);
                verdict
            }

            mode_kit::encrypt_in_place!();
        }

        impl<P: Parts> AeadCore for $name<P> {
            type NonceSize = P::NonceSize;
            type TagSize = U16;
            const TAG_POSITION: TagPosition = TagPosition::Postfix;
        }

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

        impl<P: KeyInit> KeyInit for $name<P> {
            fn new(key: &Key<Self>) -> Self {
                Self(P::new(key))
            }
        }

        impl<P: WithBackend> WithBackend for $name<P> {
            fn with_backend(key: &Key<Self>, backend: Backend) -> Option<Self> {
                P::with_backend(key, backend).map(Self)
            }

            fn backend(&self) -> Backend {
                self.0.backend()
            }
        }

        mode_kit::opaque_debug!([P] $name<P>);
    )+};
}

aead!(Riv, RivTwoPass);
