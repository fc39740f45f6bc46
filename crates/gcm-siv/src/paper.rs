//! GCM-SIV as Gueron and Lindell's 2015 paper defines it: one construction, keyed in three ways.

use crate::Tag;
use aead::array::ArraySize;
use aead::consts::{U15, U16, U32, U48};
use aead::inout::InOutBuf;
use aead::{AeadCore, AeadInOut, Key, KeyInit, KeySizeUser, Nonce, Result, TagPosition};
use aes::Aes128;
use aes_polyval::{Aes, BigEndian32, Engine, Ghash, GhashHasher};
use core::marker::PhantomData;
use mode_kit::buffer::verify;
use mode_kit::secret::Secret;
use mode_kit::{Backend, LengthLimits, WithBackend};

/// One of the paper's three ways to key [`GcmSiv`]. It cannot be named outside this crate.
pub trait Keying: Clone {
    /// The length of a key.
    type KeySize: ArraySize;
    /// The length of a nonce.
    type NonceSize: ArraySize;
}

macro_rules! keying {
    ($(#[$doc:meta] $name:ident: $key:ty, $nonce:ty;)+) => {$(
        #[$doc]
        #[derive(Clone, Copy, Debug)]
        pub enum $name {}

        impl Keying for $name {
            type KeySize = $key;
            type NonceSize = $nonce;
        }
    )+};
}

keying! {
    /// A key each for the hash, the tag and the keystream.
    ThreeKeys: U48, U16;
    /// A key for the hash, and one that the tag and the keystream share.
    TwoKeys: U32, U15;
    /// One key, from which those two are derived.
    OneKey: U16, U15;
}

/// The 2015 GCM-SIV with AES-128. Use it through its three aliases.
///
/// It does not interoperate with RFC 8452.
#[derive(Clone)]
pub struct GcmSiv<K> {
    keys: Secret<Keys>,
    keying: PhantomData<K>,
}

#[derive(Clone)]
struct Keys {
    hash: Ghash,
    tag: Aes<Aes128>,
    /// Without a key of its own, the keystream is kept apart from the tag by the top bit.
    keystream: Option<Aes<Aes128>>,
}

impl Keys {
    fn new(engine: Engine, hash: &[u8; 16], tag: &[u8; 16], keystream: Option<&[u8; 16]>) -> Self {
        Self {
            hash: Ghash::new(engine, hash),
            tag: Aes::new(engine, tag.into()),
            keystream: keystream.map(|key| Aes::new(engine, key.into())),
        }
    }

    fn derive(engine: Engine, master: &[u8; 16]) -> Self {
        let master = Aes::<Aes128>::new(engine, master.into());
        let hash = Secret::new(master.encrypt(&0u128.to_be_bytes()));
        let tag = Secret::new(master.encrypt(&1u128.to_be_bytes()));
        Self::new(engine, &hash, &tag, None)
    }

    fn separating_bit(&self) -> u128 {
        u128::from(self.keystream.is_none()) << 127
    }

    fn keystream_key(&self) -> &Aes<Aes128> {
        self.keystream.as_ref().unwrap_or(&self.tag)
    }

    fn first_counter(&self, tag: &Tag) -> [u8; 16] {
        (u128::from_be_bytes(tag.0) >> 32 << 32 | self.separating_bit()).to_be_bytes()
    }

    fn apply_keystream(&self, tag: &Tag, buffer: InOutBuf<'_, '_, u8>) {
        self.keystream_key().counter_mode::<BigEndian32>(&self.first_counter(tag), buffer);
    }

    /// The tag, from a hash that has taken in the header and the message.
    fn finish(&self, hasher: &mut GhashHasher<'_>, nonce: u128, lengths: [usize; 2]) -> Tag {
        let [header_bits, message_bits] = lengths.map(|len| u128::from(8 * len as u64));
        hasher.update_padded(&(header_bits << 64 | message_bits).to_be_bytes());
        let sum = (u128::from_be_bytes(hasher.finish()) ^ nonce) & !self.separating_bit();
        self.tag.encrypt(&Secret::new(sum.to_be_bytes())).into()
    }

    fn seal(&self, nonce: u128, header: &[u8], buffer: InOutBuf<'_, '_, u8>) -> Tag {
        let mut hasher = self.hash.hasher();
        hasher.update_padded(header);
        hasher.update_padded(buffer.get_in());
        let tag = self.finish(&mut hasher, nonce, [header.len(), buffer.len()]);
        self.apply_keystream(&tag, buffer);
        tag
    }

    fn open(
        &self,
        nonce: u128,
        header: &[u8],
        mut buffer: InOutBuf<'_, '_, u8>,
        tag: &Tag,
    ) -> Result<()> {
        let mut hasher = self.hash.hasher();
        hasher.update_padded(header);
        self.keystream_key().counter_mode_and_hash::<BigEndian32>(
            &self.first_counter(tag),
            buffer.reborrow(),
            &mut hasher,
        );
        let computed = &mut self.finish(&mut hasher, nonce, [header.len(), buffer.len()]);
        verify(computed, tag, buffer, |buffer| self.apply_keystream(tag, buffer))
    }
}

/// A nonce of 15 or 16 bytes as a big-endian number.
#[inline]
fn nonce_value(nonce: &[u8]) -> u128 {
    let mut block = [0; 16];
    block[16 - nonce.len()..].copy_from_slice(nonce);
    u128::from_be_bytes(block)
}

impl<K: Keying> GcmSiv<K> {
    fn on(engine: Engine, key: &Key<Self>) -> Self {
        let keys = match key.as_slice().as_chunks().0 {
            [hash, tag, keystream @ ..] => Keys::new(engine, hash, tag, keystream.first()),
            master => Keys::derive(engine, &master[0]),
        };
        Self { keys: Secret::new(keys), keying: PhantomData }
    }
}

impl<K: Keying> AeadInOut for GcmSiv<K> {
    fn encrypt_inout_detached(
        &self,
        nonce: &Nonce<Self>,
        associated_data: &[u8],
        buffer: InOutBuf<'_, '_, u8>,
    ) -> Result<Tag> {
        Self::check_lengths(associated_data.len() as u64, buffer.len() as u64)?;
        Ok(self.keys.seal(nonce_value(nonce), associated_data, buffer))
    }

    fn decrypt_inout_detached(
        &self,
        nonce: &Nonce<Self>,
        associated_data: &[u8],
        buffer: InOutBuf<'_, '_, u8>,
        tag: &Tag,
    ) -> Result<()> {
        Self::check_lengths(associated_data.len() as u64, buffer.len() as u64)?;
        self.keys.open(nonce_value(nonce), associated_data, buffer, tag)
    }

    mode_kit::encrypt_in_place!();
}

impl<K: Keying> AeadCore for GcmSiv<K> {
    type NonceSize = K::NonceSize;
    type TagSize = U16;
    const TAG_POSITION: TagPosition = TagPosition::Postfix;
}

impl<K: Keying> LengthLimits for GcmSiv<K> {
    const MAX_MESSAGE_LEN: u64 = (1 << 36) - 16;
    const MAX_ASSOCIATED_DATA_LEN: u64 = (1 << 61) - 1;
}

impl<K: Keying> KeySizeUser for GcmSiv<K> {
    type KeySize = K::KeySize;
}

impl<K: Keying> KeyInit for GcmSiv<K> {
    fn new(key: &Key<Self>) -> Self {
        Self::on(Engine::best(), key)
    }
}

impl<K: Keying> WithBackend for GcmSiv<K> {
    fn with_backend(key: &Key<Self>, backend: Backend) -> Option<Self> {
        Some(Self::on(Engine::new(backend)?, key))
    }

    fn backend(&self) -> Backend {
        self.keys.tag.backend()
    }
}

mode_kit::opaque_debug!([K] GcmSiv<K>);
