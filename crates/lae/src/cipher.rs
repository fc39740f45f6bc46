//! The public types, which share everything but their keys and their `seal` and `open`.

use crate::block::Tag;
use crate::{lae1, lae2, lae3};
use aead::consts::{U12, U15, U32};
use aead::inout::InOutBuf;
use aead::{AeadCore, AeadInOut, Key, KeyInit, KeySizeUser, Nonce, Result, TagPosition};
use mode_kit::secret::Secret;
use mode_kit::simd::MixedEngine;
use mode_kit::{Backend, LengthLimits, WithBackend};
use spring_prf::material::{Expansion, Material, label};
use spring_prf::{Spring, SpringCtr};

macro_rules! ciphers {
    ($($(#[$doc:meta])+ $name:ident($keys:ty): $label:literal, $material_len:expr;)+) => {$(
        $(#[$doc])+
        #[derive(Clone)]
        pub struct $name(Secret<$keys>);

        impl $name {
            /// The length of full key material. Any bytes are a valid key.
            pub const MATERIAL_LEN: usize = $material_len;

            /// Sets up uniformly random key material, with no hash function involved.
            pub fn from_material(material: &[u8; Self::MATERIAL_LEN]) -> Self {
                Self::on(MixedEngine::default(), &mut &material[..])
            }

            fn on(engine: MixedEngine, material: &mut dyn Material) -> Self {
                let mut cipher = const { Self(Secret::new(<$keys>::EMPTY)) };
                cipher.0.fill(engine, material);
                cipher
            }
        }

        impl AeadInOut for $name {
            fn encrypt_inout_detached(
                &self,
                nonce: &Nonce<Self>,
                associated_data: &[u8],
                buffer: InOutBuf<'_, '_, u8>,
            ) -> Result<Tag> {
                Self::check_lengths(associated_data.len() as u64, buffer.len() as u64)?;
                Ok(self.0.seal(&nonce.0, associated_data, buffer))
            }

            fn decrypt_inout_detached(
                &self,
                nonce: &Nonce<Self>,
                associated_data: &[u8],
                buffer: InOutBuf<'_, '_, u8>,
                tag: &Tag,
            ) -> Result<()> {
                Self::check_lengths(associated_data.len() as u64, buffer.len() as u64)?;
                self.0.open(&nonce.0, associated_data, buffer, tag)
            }

            mode_kit::encrypt_in_place!();
        }

        impl AeadCore for $name {
            type NonceSize = U12;
            type TagSize = U15;
            const TAG_POSITION: TagPosition = TagPosition::Postfix;
        }

        impl LengthLimits for $name {
            const MAX_MESSAGE_LEN: u64 = SpringCtr::MAX_LEN;
            const MAX_ASSOCIATED_DATA_LEN: u64 = (1 << 31) - 1;
        }

        impl KeySizeUser for $name {
            type KeySize = U32;
        }

        impl KeyInit for $name {
            fn new(key: &Key<Self>) -> Self {
                Self::on(MixedEngine::default(), &mut Expansion::new(&label($label), &key.0))
            }
        }

        impl WithBackend for $name {
            fn with_backend(key: &Key<Self>, backend: Backend) -> Option<Self> {
                Some(Self::on(MixedEngine::new(backend)?, &mut Expansion::new(&label($label), &key.0)))
            }

            fn backend(&self) -> Backend {
                self.0.spring.backend()
            }
        }

        mode_kit::opaque_debug!([] $name);
    )+};
}

ciphers! {
    /// Counter mode under one SPRING key, and a CBC-style MAC of the plaintext under another.
    Lae1(lae1::Keys): b"LAE1", 2 * Spring::MATERIAL_LEN + 16;
    /// Counter mode, and a polynomial hash of the ciphertext. It verifies before it decrypts.
    Lae2(lae2::Keys): b"LAE2", Spring::MATERIAL_LEN + 16;
    /// One pass of two-round Feistel networks, after OTR.
    Lae3(lae3::Keys): b"LAE3", Spring::MATERIAL_LEN;
}
