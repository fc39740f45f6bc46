//! GCM under one key, for nonces and tags of any length.

use crate::built_in::BuiltIn;
use crate::entry::Entries;
use crate::sizes::{Received, Tag};
use aead::Result;
use aead::consts::U16;
use aead::inout::InOutBuf;
use aes::cipher::BlockCipherEncrypt;
use aes_polyval::{Engine, PortableGcmKeys};
use mode_kit::{Backend, Depth, Frames, Secret};

/// What [`AesGcm`](crate::AesGcm) and the stand-in for `aes-gcm` 0.10 are made of. They check the
/// lengths, and they scrub after setting it up or cloning it.
#[derive(Clone)]
pub struct Keyed<C>(Secret<Kind<C>>);

/// The tag is as wide as the keys are aligned. With padding between the two, the compiler would build
/// the keys elsewhere and copy them twice, which makes set-up half as slow again.
#[derive(Clone)]
#[repr(u128)]
enum Kind<C> {
    BuiltIn(BuiltIn),
    OwnCipher(Entries<PortableGcmKeys<C>>, PortableGcmKeys<C>),
}

macro_rules! with_entries {
    ($self:ident, |$entries:ident, $keys:ident| $body:expr) => {
        match &*$self.0 {
            Kind::BuiltIn(BuiltIn::Aes128($entries, $keys)) => $body,
            Kind::BuiltIn(BuiltIn::Aes192($entries, $keys)) => $body,
            Kind::BuiltIn(BuiltIn::Aes256($entries, $keys)) => $body,
            Kind::OwnCipher($entries, $keys) => $body,
        }
    };
}

impl<C> Keyed<C> {
    /// Takes our AES in place of `C`, with a key of 16, 24 or 32 bytes.
    #[inline(always)]
    pub fn built_in(frames: Frames<'_>, engine: Engine, key: &[u8]) -> Self {
        Self(Secret::new(Kind::BuiltIn(BuiltIn::new(frames, engine, key))))
    }

    /// Has `cipher` encrypt every block.
    #[inline(always)]
    pub fn own_cipher(frames: Frames<'_>, cipher: C) -> Self
    where
        C: BlockCipherEncrypt<BlockSize = U16>,
    {
        frames.cover(Depth::LIBRARY);
        Self(Secret::new(Kind::OwnCipher(Entries::PORTABLE, PortableGcmKeys::new(frames, cipher))))
    }

    /// Encrypts `buffer`, and fills `tag` with the start of its tag.
    #[inline]
    pub fn seal(
        &self,
        nonce: &[u8],
        associated_data: &[u8],
        mut buffer: InOutBuf<'_, '_, u8>,
        tag: &mut [u8],
    ) {
        let mut seal = |whole: &mut Tag| {
            with_entries!(self, |entries, keys| {
                (entries.seal)(keys, nonce, associated_data, &mut buffer, whole)
            })
        };
        if let Ok(whole) = tag.try_into() {
            return seal(whole);
        }
        // What a short tag leaves out is secret. The entry writes it straight here, where it is wiped.
        let mut whole: Secret<Tag> = Secret::new([0; 16].into());
        seal(&mut whole);
        tag.copy_from_slice(&whole[..tag.len()]);
    }

    /// Decrypts `buffer` if `tag` is the start of its tag.
    ///
    /// # Errors
    /// If it is not.
    #[inline]
    pub fn open(
        &self,
        nonce: &[u8],
        associated_data: &[u8],
        mut buffer: InOutBuf<'_, '_, u8>,
        tag: &[u8],
    ) -> Result<()> {
        let tag = &Received::new(tag);
        with_entries!(self, |entries, keys| {
            (entries.open)(keys, nonce, associated_data, &mut buffer, tag)
        })
    }

    pub(crate) fn backend(&self) -> Backend {
        match &*self.0 {
            Kind::BuiltIn(BuiltIn::Aes128(_, keys)) => keys.engine().backend(),
            Kind::BuiltIn(BuiltIn::Aes256(_, keys)) => keys.engine().backend(),
            Kind::BuiltIn(BuiltIn::Aes192(..)) | Kind::OwnCipher(..) => Backend::Portable,
        }
    }
}
