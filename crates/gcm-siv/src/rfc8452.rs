//! AES-GCM-SIV as RFC 8452 defines it.

use crate::{A_MAX, Nonce, P_MAX, Tag};
use aead::consts::{U12, U16};
use aead::inout::InOutBuf;
use aead::{AeadCore, AeadInOut, Key, KeyInit, KeySizeUser, Result, TagPosition};
use aes_polyval::{
    Aes, Block, Cipher, Engine, Job, LittleEndian32, Polyval, Rekey, Variant, WithKeys,
};
use mode_kit::buffer::verify;
use mode_kit::simd::Vector;
use mode_kit::{Backend, LengthLimits, WithBackend};

const TOP_BIT: u128 = 1 << 127;

/// AES-GCM-SIV (RFC 8452), where `A` is [`aes::Aes128`] or [`aes::Aes256`].
#[derive(Clone)]
pub struct AesGcmSiv<A> {
    key_generating_key: Aes<A>,
}

impl<A: Variant> AesGcmSiv<A> {
    /// Returns the tag that belongs to the plaintext.
    #[inline(always)]
    fn run<const OPEN: bool>(&self, message: Message<'_, OPEN>) -> Tag {
        self.key_generating_key.run(message.longest(), message)
    }

    /// Counter mode is its own inverse, so decrypting once more gives the ciphertext back.
    #[cold]
    #[inline(never)]
    fn restore(&self, nonce: &Nonce, buffer: InOutBuf<'_, '_, u8>, tag: &Tag) {
        self.run(Message::open(nonce, &[], buffer, tag));
    }
}

/// One message to seal or to open. The two are compiled apart.
struct Message<'a, const OPEN: bool> {
    nonce: &'a Nonce,
    header: &'a [u8],
    buffer: InOutBuf<'a, 'a, u8>,
    received_tag: Option<&'a Tag>,
}

impl<'a> Message<'a, false> {
    #[inline(always)]
    fn seal(nonce: &'a Nonce, header: &'a [u8], buffer: InOutBuf<'a, 'a, u8>) -> Self {
        Self { nonce, header, buffer, received_tag: None }
    }
}

impl<'a> Message<'a, true> {
    #[inline(always)]
    fn open(
        nonce: &'a Nonce,
        header: &'a [u8],
        buffer: InOutBuf<'a, 'a, u8>,
        tag: &'a Tag,
    ) -> Self {
        Self { nonce, header, buffer, received_tag: Some(tag) }
    }
}

impl<const OPEN: bool> Message<'_, OPEN> {
    #[inline(always)]
    fn longest(&self) -> usize {
        self.header.len().max(self.buffer.len())
    }

    /// The nonce in the first twelve bytes.
    #[inline(always)]
    fn nonce(&self) -> u128 {
        let [a, b, c, d, e, f, g, h, i, j, k, l] = self.nonce.0;
        u128::from(u64::from_le_bytes([a, b, c, d, e, f, g, h]))
            | u128::from(u32::from_le_bytes([i, j, k, l])) << 64
    }
}

impl<const OPEN: bool> Job for Message<'_, OPEN> {
    type Output = Tag;
    /// They also need their powers of H.
    const SHORT_LEN: usize = 256;

    #[inline(always)]
    fn run<C: Rekey>(self, aes: &C) -> Tag {
        let nonce = aes.block(self.nonce() << 32);
        let hash_key = derive(aes, nonce, 0);
        let mut aes_key = [derive(aes, nonce, 2); 2];
        if const { C::KEY_LEN == 32 } {
            aes_key[1] = derive(aes, nonce, 4);
        }
        aes.rekey(aes_key, hash_key, self.longest(), self)
    }
}

/// Sixteen bytes of key: the first halves of the blocks at `index` and the next.
#[inline(always)]
fn derive<C: Cipher>(aes: &C, nonce: Block<C>, index: u128) -> Block<C> {
    let first = aes.encrypt(nonce ^ aes.block(index));
    first.zip64(aes.encrypt(nonce ^ aes.block(index + 1)))[0]
}

impl<V: Vector, const OPEN: bool> WithKeys<V> for Message<'_, OPEN> {
    type Output = Tag;
    const AES_WAITS: bool = !OPEN;

    #[inline(always)]
    fn start(&self, hash: &mut impl Polyval<V>) {
        hash.absorb_padded(self.header);
        if const { !OPEN } {
            hash.absorb_padded(self.buffer.get_in());
        }
    }

    #[inline(always)]
    fn finish(mut self, aes: &impl Cipher<Vector = V>, hash: &mut impl Polyval<V>) -> Tag {
        let bits = |len: usize| u128::from(8 * len as u64);
        let lengths = aes.block(bits(self.header.len()) | bits(self.buffer.len()) << 64);
        let top_bit = aes.block(TOP_BIT);

        if let Some(received) = self.received_tag.filter(|_| OPEN) {
            let counter = aes.load(&received.0) | top_bit;
            aes.counter_mode::<LittleEndian32>(counter, self.buffer.reborrow(), hash);
        }
        let sum = hash.finish(lengths) ^ aes.block(self.nonce());
        let tag = aes.encrypt(sum & aes.block(!TOP_BIT));
        if const { !OPEN } {
            aes.counter_mode::<LittleEndian32>(tag | top_bit, self.buffer, &mut ());
        }
        tag.to_bytes().into()
    }
}

impl<A: Variant> AeadInOut for AesGcmSiv<A> {
    fn encrypt_inout_detached(
        &self,
        nonce: &Nonce,
        associated_data: &[u8],
        mut buffer: InOutBuf<'_, '_, u8>,
    ) -> Result<Tag> {
        Self::check_lengths(associated_data.len() as u64, buffer.len() as u64)?;
        // Moved whole, the buffer is read in one load that stalls on the caller's narrower stores.
        Ok(self.run(Message::seal(nonce, associated_data, buffer.reborrow())))
    }

    fn decrypt_inout_detached(
        &self,
        nonce: &Nonce,
        associated_data: &[u8],
        mut buffer: InOutBuf<'_, '_, u8>,
        tag: &Tag,
    ) -> Result<()> {
        Self::check_lengths(associated_data.len() as u64, buffer.len() as u64)?;
        let message = Message::open(nonce, associated_data, buffer.reborrow(), tag);
        verify(&self.run(message), tag, buffer, |buffer| self.restore(nonce, buffer, tag))
    }

    mode_kit::encrypt_in_place!();
}

impl<A: Variant> AeadCore for AesGcmSiv<A> {
    type NonceSize = U12;
    type TagSize = U16;
    const TAG_POSITION: TagPosition = TagPosition::Postfix;
}

impl<A: Variant> LengthLimits for AesGcmSiv<A> {
    const MAX_MESSAGE_LEN: u64 = P_MAX;
    const MAX_ASSOCIATED_DATA_LEN: u64 = A_MAX;
}

impl<A: Variant> KeySizeUser for AesGcmSiv<A> {
    type KeySize = A::KeySize;
}

impl<A: Variant> KeyInit for AesGcmSiv<A> {
    fn new(key: &Key<Self>) -> Self {
        Self { key_generating_key: Aes::new(Engine::best(), key) }
    }
}

impl<A: Variant> WithBackend for AesGcmSiv<A> {
    fn with_backend(key: &Key<Self>, backend: Backend) -> Option<Self> {
        Some(Self { key_generating_key: Aes::new(Engine::new(backend)?, key) })
    }

    fn backend(&self) -> Backend {
        self.key_generating_key.backend()
    }
}

/// The `aes` crate does not give out its key, so this runs on the portable back end.
/// [`KeyInit::new`] is faster.
impl<A: Variant> From<A> for AesGcmSiv<A> {
    fn from(aes: A) -> Self {
        Self { key_generating_key: aes.into() }
    }
}

mode_kit::opaque_debug!([A] AesGcmSiv<A>);
