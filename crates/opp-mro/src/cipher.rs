//! The public types, which share everything but their `seal` and `open`.

use crate::shared::{Keyed, Tag};
use crate::{mro, mrs, opp};
use aead::consts::{U16, U32};
use aead::inout::InOutBuf;
use aead::{AeadCore, AeadInOut, Key, KeyInit, KeySizeUser, Nonce, Result, TagPosition};
use core::convert::identity;
use mem_masking::bulk::Engine;
use mode_kit::secret::Secret;
use mode_kit::{Backend, LengthLimits, WithBackend};

/// `engine` gives what the mode uses of an engine.
macro_rules! ciphers {
    ($($(#[$doc:meta])+ $name:ident: $seal:path, $open:path, engine $engine:path;)+) => {$(
        $(#[$doc])+
        ///
        /// `ROUNDS` is the number of BLAKE2b rounds. Fewer than 4 do not compile.
        #[derive(Clone)]
        pub struct $name<const ROUNDS: usize>(Secret<Keyed>);

        impl<const ROUNDS: usize> $name<ROUNDS> {
            fn on(engine: Engine, key: &Key<Self>) -> Self {
                const { assert!(ROUNDS >= 4, "the designers propose no fewer than 4 rounds") };
                Self(Secret::new(Keyed::new(engine, ROUNDS, &key.0)))
            }
        }

        impl<const ROUNDS: usize> AeadInOut for $name<ROUNDS> {
            #[inline]
            fn encrypt_inout_detached(
                &self,
                nonce: &Nonce<Self>,
                associated_data: &[u8],
                buffer: InOutBuf<'_, '_, u8>,
            ) -> Result<Tag> {
                Ok($seal(&self.0, &nonce.0, associated_data, buffer))
            }

            #[inline]
            fn decrypt_inout_detached(
                &self,
                nonce: &Nonce<Self>,
                associated_data: &[u8],
                buffer: InOutBuf<'_, '_, u8>,
                tag: &Tag,
            ) -> Result<()> {
                $open(&self.0, &nonce.0, associated_data, buffer, tag)
            }

            mode_kit::encrypt_in_place!();
        }

        impl<const ROUNDS: usize> AeadCore for $name<ROUNDS> {
            type NonceSize = U16;
            type TagSize = U32;
            const TAG_POSITION: TagPosition = TagPosition::Postfix;
        }

        /// No slice is too long.
        impl<const ROUNDS: usize> LengthLimits for $name<ROUNDS> {
            const MAX_MESSAGE_LEN: u64 = u64::MAX;
            const MAX_ASSOCIATED_DATA_LEN: u64 = u64::MAX;
        }

        impl<const ROUNDS: usize> KeySizeUser for $name<ROUNDS> {
            type KeySize = U32;
        }

        impl<const ROUNDS: usize> KeyInit for $name<ROUNDS> {
            fn new(key: &Key<Self>) -> Self {
                Self::on($engine(Engine::best()), key)
            }
        }

        impl<const ROUNDS: usize> WithBackend for $name<ROUNDS> {
            fn with_backend(key: &Key<Self>, backend: Backend) -> Option<Self> {
                let engine = $engine(Engine::new(backend)?);
                (engine.backend() == backend).then(|| Self::on(engine, key))
            }

            fn backend(&self) -> Backend {
                self.0.engine.backend()
            }
        }

        mode_kit::opaque_debug!([const ROUNDS: usize] $name<ROUNDS>);
    )+};
}

ciphers! {
    /// Offset Public Permutation: one parallel pass. **A repeated nonce breaks it.**
    Opp: opp::seal, opp::open, engine identity;
    /// Misuse-Resistant Offset: a parallel MAC, then counter mode from its tag.
    Mro: mro::seal, mro::open, engine identity;
    /// Misuse-Resistant Sponge: two serial passes.
    Mrs: mrs::seal, mrs::open, engine Engine::for_sponge;
    /// The tag of [`Mrs`] with the keystream of [`Mro`].
    Mrso: mrs::seal_mrso, mrs::open_mrso, engine identity;
}
