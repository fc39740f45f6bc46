//! The public types, which share everything but their keys and their `seal` and `open`.

use crate::block::Tag;
use crate::{lae1, lae2, lae3};
use aead::consts::{U12, U15, U32};
use aead::inout::InOutBuf;
use aead::{Key, KeyInit, KeySizeUser, Nonce, Result};
use mode_kit::{Backend, LengthLimits, Secret, WithBackend, enter_portable};
use spring_prf::material::Material;
use spring_prf::{Engine, Spring, SpringCtr, built_in_place};

macro_rules! cipher {
    ($(#[$doc:meta])+ $name:ident: $mode:ident, label: $label:literal, material: $len:expr) => {
        $(#[$doc])+
        #[derive(Clone)]
        pub struct $name(Secret<$mode::Keys>);

        impl $name {
            /// The length of full key material. Any bytes are a valid key.
            pub const MATERIAL_LEN: usize = $len;

            /// Sets up uniformly random key material, with no hash function involved.
            pub fn from_material(material: &[u8; Self::MATERIAL_LEN]) -> Self {
                Self::set_up(Engine::best(), Material::Given(material))
            }

            #[inline(never)]
            fn set_up(engine: Engine, material: Material<'_>) -> Self {
                enter_portable(
                    #[inline(always)]
                    |frames| built_in_place(
                        #[inline(always)]
                        || const { Self(Secret::new($mode::Keys::BLANK)) },
                        |cipher| $mode::set_up(&mut cipher.0, frames, engine, material),
                    ),
                )
            }

            fn seal(
                &self,
                nonce: &Nonce<Self>,
                associated_data: &[u8],
                mut buffer: InOutBuf<'_, '_, u8>,
            ) -> Tag {
                let keys = &*self.0;
                enter_portable(#[inline(always)] |frames| {
                    $mode::seal(keys.on(frames), keys, &nonce.0, associated_data, buffer.reborrow())
                })
            }

            fn open(
                &self,
                nonce: &Nonce<Self>,
                associated_data: &[u8],
                mut buffer: InOutBuf<'_, '_, u8>,
                tag: &Tag,
            ) -> Result<()> {
                let keys = &*self.0;
                enter_portable(#[inline(always)] |frames| {
                    $mode::open(keys.on(frames), keys, &nonce.0, associated_data, buffer.reborrow(), tag)
                })
            }
        }

        impl LengthLimits for $name {
            const MAX_MESSAGE_LEN: u64 = SpringCtr::MAX_LEN;
            // LAE1 puts this length in 31 bits.
            const MAX_ASSOCIATED_DATA_LEN: u64 = (1 << 31) - 1;
        }

        impl KeySizeUser for $name {
            type KeySize = U32;
        }

        impl KeyInit for $name {
            fn new(key: &Key<Self>) -> Self {
                Self::set_up(Engine::best(), Material::Expanded($label, &key.0))
            }
        }

        impl WithBackend for $name {
            fn with_backend(key: &Key<Self>, backend: Backend) -> Option<Self> {
                let engine = Engine::new(backend)?;
                let material = Material::Expanded($label, &key.0);
                // The `Option` is built in place too, since moving a cipher into it makes a copy.
                enter_portable(
                    #[inline(always)]
                    |frames| built_in_place(
                        #[inline(always)]
                        || const { Some(Self(Secret::new($mode::Keys::BLANK))) },
                        |cipher| {
                            let cipher = cipher.as_mut().expect("the blank is `Some`");
                            $mode::set_up(&mut cipher.0, frames, engine, material);
                        },
                    ),
                )
            }

            fn backend(&self) -> Backend {
                self.0.backend()
            }
        }

        #[cfg(feature = "zeroize")]
        impl mode_kit::zeroize::ZeroizeOnDrop for $name {}

        mode_kit::aead_traits!([] $name, nonce: U12, tag: U15);
        mode_kit::opaque_debug!([] $name);
    };
}

cipher! {
    /// Counter mode under one SPRING key, and a CBC-style MAC of the plaintext under another.
    Lae1: lae1, label: "LAE1", material: 2 * Spring::MATERIAL_LEN + 16
}

cipher! {
    /// Counter mode, and a polynomial hash of the ciphertext. It verifies before it decrypts.
    Lae2: lae2, label: "LAE2", material: Spring::MATERIAL_LEN + 16
}

cipher! {
    /// One pass of two-round Feistel networks, after OTR.
    Lae3: lae3, label: "LAE3", material: Spring::MATERIAL_LEN
}
