//! Scrubs the stack where the envelope sets up, moves or calls a cipher.

#[cfg(feature = "alloc")]
use alloc::boxed::Box;
use core::any::TypeId;
use gcm_siv::{Aes128GcmSiv, Aes256GcmSiv};
use mode_kit::{Depth, scrubbed};
#[cfg(feature = "alloc")]
use mode_kit::{ScrubOnDrop, call_far_below};

/// Runs a constructor that derives or copies a key, and scrubs the stack that it used.
#[inline(always)]
pub(crate) fn set_up<T>(make: impl FnOnce() -> T) -> T {
    scrubbed(Depth::set_up_of::<T>(), make)
}

/// Boxes what `make` returns, so that moving its owner leaves no copy of its key.
#[cfg(feature = "std")]
pub(crate) fn boxed<T, E>(make: impl FnOnce() -> Result<T, E>) -> Result<Box<T>, E> {
    scrubbed(Depth::set_up_of::<T>(), || make().map(Box::new))
}

/// Boxes a cipher, and scrubs the copies that this makes. Call it before anything that can fail or
/// panic, or the compiler copies the cipher into the calling frame first.
#[cfg(feature = "alloc")]
#[inline(always)]
pub(crate) fn move_to_heap<A>(cipher: A) -> Box<A> {
    let _scrub = ScrubOnDrop(const { Depth::set_up_of::<A>() });
    call_far_below(Box::new, cipher)
}

/// Runs `call`, which seals or opens with an `A`, and scrubs under it unless `A` is known to.
#[inline(always)]
pub(crate) fn under_cipher<A, R>(call: impl FnOnce() -> R) -> R {
    if is_built_in::<A>() { call() } else { scrubbed(Depth::LIBRARY_AEAD, call) }
}

/// Whether `A` is one of our AES ciphers, which scrub after themselves and leave no plaintext after
/// a failed open. The compiler works this out. `TypeId::of` would need `A: 'static`, which callers
/// do not promise.
#[inline(always)]
pub(crate) fn is_built_in<A>() -> bool {
    let id = typeid::of::<A>();
    #[cfg(feature = "plain-gcm")]
    if id == TypeId::of::<plain_gcm::Aes128Gcm>()
        || id == TypeId::of::<plain_gcm::Aes256Gcm>()
        || id == TypeId::of::<crate::AnyAes>()
    {
        return true;
    }
    id == TypeId::of::<Aes128GcmSiv>() || id == TypeId::of::<Aes256GcmSiv>()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_built_in_ciphers_go_without_a_scrub() {
        assert!(is_built_in::<Aes128GcmSiv>() && is_built_in::<Aes256GcmSiv>());
        assert!(is_built_in::<plain_gcm::Aes128Gcm>() && is_built_in::<plain_gcm::Aes256Gcm>());
        assert!(is_built_in::<crate::AnyAes>());
        assert!(!is_built_in::<aes_gcm::Aes256Gcm>());
        assert!(!is_built_in::<gcm_siv::AesGcmSiv<gcm_siv::aes::Aes192>>());
    }
}
