//! The public types, which share everything but their `seal` and `open`.

use crate::entry::{MRO, MRS, MRSO, OPP};
use crate::key::{MemKey, Tag};
use aead::consts::{U16, U32};
use aead::inout::InOutBuf;
use aead::{Key, KeyInit, KeySizeUser, Nonce, Result};
use core::convert::identity;
use mem_masking::bulk::{Engine, engine_for_sponge};
use mode_kit::{Backend, Depth, LengthLimits, Secret, WithBackend, scrubbed};

/// Defines a type from the entries of its mode. `$narrow` maps an engine to the one that it uses.
macro_rules! ciphers {
    ($($(#[$doc:meta])+ $name:ident: $entries:ident, engine $narrow:path;)+) => {$(
        $(#[$doc])+
        ///
        /// `ROUNDS` is the number of BLAKE2b rounds. Fewer than 4 do not compile.
        #[derive(Clone)]
        pub struct $name<const ROUNDS: usize>(Secret<MemKey>);

        impl<const ROUNDS: usize> $name<ROUNDS> {
            #[inline(always)]
            fn on(engine: Engine, key: &Key<Self>) -> Self {
                const { assert!(ROUNDS >= 4, "the designers propose no fewer than 4 rounds") };
                Self(Secret::new(MemKey { engine, rounds: ROUNDS, bytes: key.0 }))
            }

            #[inline]
            fn seal(
                &self,
                nonce: &Nonce<Self>,
                associated_data: &[u8],
                mut buffer: InOutBuf<'_, '_, u8>,
            ) -> Tag {
                ($entries.seal)(&self.0, &nonce.0, associated_data, &mut buffer)
            }

            #[inline]
            fn open(
                &self,
                nonce: &Nonce<Self>,
                associated_data: &[u8],
                mut buffer: InOutBuf<'_, '_, u8>,
                tag: &Tag,
            ) -> Result<()> {
                ($entries.open)(&self.0, &nonce.0, associated_data, &mut buffer, tag)
            }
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
                let engine = $narrow(Engine::best());
                scrubbed(Depth::OWN, #[inline(always)] || Self::on(engine, key))
            }
        }

        impl<const ROUNDS: usize> WithBackend for $name<ROUNDS> {
            fn with_backend(key: &Key<Self>, backend: Backend) -> Option<Self> {
                let engine = $narrow(Engine::new(backend)?);
                if engine.backend() != backend {
                    return None;
                }
                scrubbed(Depth::OWN, #[inline(always)] || Some(Self::on(engine, key)))
            }

            fn backend(&self) -> Backend {
                self.0.engine.backend()
            }
        }

        #[cfg(feature = "zeroize")]
        impl<const ROUNDS: usize> mode_kit::zeroize::ZeroizeOnDrop for $name<ROUNDS> {}

        mode_kit::aead_traits!([const ROUNDS: usize] $name<ROUNDS>, nonce: U16, tag: U32);
        mode_kit::opaque_debug!([const ROUNDS: usize] $name<ROUNDS>);
    )+};
}

ciphers! {
    /// Offset Public Permutation: one parallel pass. **A repeated nonce breaks it.**
    Opp: OPP, engine identity;
    /// Misuse-Resistant Offset: a parallel MAC, then counter mode from its tag.
    Mro: MRO, engine identity;
    /// Misuse-Resistant Sponge: two serial passes.
    Mrs: MRS, engine engine_for_sponge;
    /// The tag of [`Mrs`] with the keystream of [`Mro`].
    Mrso: MRSO, engine identity;
}
