//! An AES key that outlives a call.

use crate::entry::{Engine, OnBackend};
use crate::portable::PortableKey;
use crate::tuned::{RoundKeys, TunedKey};
use crate::variant::{Variant, is_variant};
use aes::{Aes128, Aes256};
use cipher::{Key, KeyInit};
use core::any::Any;
use mode_kit::Backend;
use mode_kit::engine::AesEngine;
use simd_kit::{Depth, Secret, scrubbed};

/// A key for the block cipher `C`. Only the two [`Variant`]s are ever on a tuned back end.
#[derive(Clone)]
pub struct Aes<C>(Secret<OnBackend<PortableKey<C>, TunedKey<C>>>);

impl<C: KeyInit + 'static> Aes<C> {
    /// Whether `C` has kernels here.
    #[inline(always)]
    pub fn has_kernels() -> bool {
        is_variant::<C, Aes128>() || is_variant::<C, Aes256>()
    }

    /// Expands `key`, for `engine` if `C` has kernels, and otherwise for the portable back end.
    #[inline(always)]
    pub fn new(engine: Engine, key: &Key<C>) -> Self {
        Self::new_inside(
            engine,
            key,
            #[inline(always)]
            |aes| aes,
        )
    }

    /// [`Self::new`] inside whatever `wrap` makes of it. Wrapping moves the key, which must happen
    /// before the scrub.
    #[inline(always)]
    pub fn new_inside<T>(engine: Engine, key: &Key<C>, wrap: impl FnOnce(Self) -> T) -> T {
        match engine.0.filter(|_| Self::has_kernels()) {
            Some(engine) => scrubbed(
                Depth::OWN,
                #[inline(always)]
                || wrap(Self(Secret::new(OnBackend::Tuned(engine, TunedKey::new(engine, key))))),
            ),
            None => scrubbed(
                Depth::LIBRARY,
                #[inline(always)]
                || wrap(Self::from(C::new(key))),
            ),
        }
    }

    /// The same key with its cipher named, if that is `A`. This takes generic code to code that
    /// was compiled once.
    #[inline(always)]
    pub fn as_variant<A: Variant>(&self) -> Option<&Aes<A>> {
        if is_variant::<C, A>() { (self as &dyn Any).downcast_ref() } else { None }
    }
}

impl<C> Aes<C> {
    /// What [`enter`](crate::enter) looks at.
    #[inline(always)]
    pub fn on_backend(&self) -> &OnBackend<PortableKey<C>, TunedKey<C>> {
        &self.0
    }

    /// The back end in use.
    #[inline]
    pub fn backend(&self) -> Backend {
        self.0.backend()
    }

    /// The engine and the round keys, on a tuned back end.
    #[inline(always)]
    pub fn tuned(&self) -> Option<(AesEngine, &RoundKeys)> {
        match &*self.0 {
            OnBackend::Portable(_) => None,
            OnBackend::Tuned(engine, key) => Some((*engine, key.round_keys())),
        }
    }

    /// The block cipher, on the portable back end.
    #[inline(always)]
    pub fn portable(&self) -> Option<&C> {
        match &*self.0 {
            OnBackend::Portable(key) => Some(&key.0),
            OnBackend::Tuned(..) => None,
        }
    }
}

/// A block cipher does not give out its key, so this is always the portable back end.
impl<C> From<C> for Aes<C> {
    #[inline(always)]
    fn from(cipher: C) -> Self {
        Self(Secret::new(OnBackend::Portable(PortableKey(cipher))))
    }
}
