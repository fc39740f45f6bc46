//! Values with a key id, and the set of keys that opens them.

mod many;
mod prefix;

pub(crate) use prefix::Mark;

use crate::error::Error;
use crate::scrub::move_to_heap;
use crate::value::{self, Cipher, overhead};
use aead::Payload;
use aead::rand_core::TryCryptoRng;
use alloc::boxed::Box;
use alloc::collections::BTreeMap;
use alloc::vec::Vec;
use core::fmt;
use mode_kit::{Depth, scrubbed};
use prefix::Prefix;

/// Keys of one cipher type, each with an id. The primary key seals, and all of them open.
///
/// To rotate, add a key, make it the primary, seal the old values again, and remove the old key.
///
/// Passing a cipher by value leaves its bytes in the caller's frame, which the ring cannot reach. So
/// make it and hand it over inside [`scrub_after`](crate::scrub_after).
///
/// ```
/// use aead_envelope::aead::{Generate, Key, KeyInit, Payload};
/// use aead_envelope::gcm_siv::Aes256GcmSiv;
/// use aead_envelope::{Keyring, scrub_after};
///
/// let new_cipher = || Aes256GcmSiv::new(&Key::<Aes256GcmSiv>::generate());
/// let aad = b"users.email:42";
/// let mut keys = scrub_after(|| Keyring::new(1, new_cipher()));
/// let mut stored = keys.seal(Payload { msg: b"ada@example.com", aad })?;
///
/// scrub_after(|| keys.add(2, new_cipher()))?;
/// keys.set_primary(2)?;
/// let (email, id) = keys.open_with_id(Payload { msg: &stored, aad })?;
/// if id != keys.primary() {
///     stored = keys.seal(Payload { msg: &email, aad })?;
/// }
/// keys.remove(1)?;
/// assert_eq!(keys.open(Payload { msg: &stored, aad })?, b"ada@example.com");
/// # Ok::<(), aead_envelope::Error>(())
/// ```
pub struct Keyring<A> {
    /// The id of a key in one of the maps.
    primary: u32,
    // The ciphers are boxed so that a map leaves no copy of a key behind when it moves its entries.
    prefixed: BTreeMap<u32, (Mark, Box<A>)>,
    unprefixed: BTreeMap<u32, Box<A>>,
    /// Only a ring from a keyset takes [`Mark::Legacy`] for the start of a key id.
    reads_legacy: bool,
}

/// A key that may open a value, and the part of the value that it would open.
struct Attempt<'a, A> {
    id: u32,
    cipher: &'a A,
    /// It has at least [`overhead`] bytes.
    value: &'a [u8],
}

impl<A: Cipher> Keyring<A> {
    /// Makes a ring of one key, which is the primary.
    pub fn new(id: u32, cipher: A) -> Self {
        let cipher = move_to_heap(cipher);
        Self::of_keys(id, [(id, Some(Mark::Tink), cipher)], false)
    }

    /// Makes a ring of one key, which is the primary and seals values without a key id, as
    /// [`seal`](crate::seal) does. `id` is its handle in this ring.
    pub fn new_unprefixed(id: u32, cipher: A) -> Self {
        let cipher = move_to_heap(cipher);
        Self::of_keys(id, [(id, None, cipher)], false)
    }

    /// The ids must differ, and `primary` must be one of them. A key without a mark is unprefixed.
    pub(crate) fn of_keys(
        primary: u32,
        keys: impl IntoIterator<Item = (u32, Option<Mark>, Box<A>)>,
        reads_legacy: bool,
    ) -> Self {
        let (mut prefixed, mut unprefixed) = (BTreeMap::new(), BTreeMap::new());
        for (id, mark, cipher) in keys {
            match mark {
                Some(mark) => _ = prefixed.insert(id, (mark, cipher)),
                None => _ = unprefixed.insert(id, cipher),
            }
        }
        Self { primary, prefixed, unprefixed, reads_legacy }
    }

    /// Adds a key that opens the values that carry `id`.
    ///
    /// # Errors
    /// [`Error::KeyIdTaken`].
    pub fn add(&mut self, id: u32, cipher: A) -> Result<(), Error> {
        let cipher = move_to_heap(cipher);
        self.check_free(id)?;
        self.prefixed.insert(id, (Mark::Tink, cipher));
        Ok(())
    }

    /// Adds a key that only opens values without a key id. `id` is its handle in this ring.
    ///
    /// # Errors
    /// [`Error::KeyIdTaken`].
    pub fn add_unprefixed(&mut self, id: u32, cipher: A) -> Result<(), Error> {
        let cipher = move_to_heap(cipher);
        self.check_free(id)?;
        self.unprefixed.insert(id, cipher);
        Ok(())
    }

    /// Chooses the key that seals from now on. An unprefixed key can be the primary only from the
    /// start, so that a ring never goes back to values without a key id.
    ///
    /// # Errors
    /// [`Error::UnknownKeyId`] or [`Error::KeyIsUnprefixed`].
    pub fn set_primary(&mut self, id: u32) -> Result<(), Error> {
        if id == self.primary {
            return Ok(());
        }
        if self.unprefixed.contains_key(&id) {
            return Err(Error::KeyIsUnprefixed(id));
        }
        if !self.prefixed.contains_key(&id) {
            return Err(Error::UnknownKeyId(id));
        }
        self.primary = id;
        Ok(())
    }

    /// Drops a key, so that its values no longer open.
    ///
    /// # Errors
    /// [`Error::UnknownKeyId`] or [`Error::KeyIsPrimary`].
    pub fn remove(&mut self, id: u32) -> Result<(), Error> {
        if id == self.primary {
            return Err(Error::KeyIsPrimary(id));
        }
        let was_there =
            self.prefixed.remove(&id).is_some() || self.unprefixed.remove(&id).is_some();
        if was_there { Ok(()) } else { Err(Error::UnknownKeyId(id)) }
    }

    /// The id of the key that seals.
    pub fn primary(&self) -> u32 {
        self.primary
    }

    /// The ids of all keys, with the unprefixed ones last.
    pub fn ids(&self) -> impl Iterator<Item = u32> {
        self.prefixed.keys().chain(self.unprefixed.keys()).copied()
    }

    /// Seals a value with the primary key and its prefix, under a nonce from the operating system.
    ///
    /// The payload's `aad` is the context. It is not stored, and opening needs the same bytes.
    ///
    /// # Errors
    /// [`Error::Random`] or [`Error::Refused`].
    #[cfg(feature = "getrandom")]
    pub fn seal<'msg, 'aad>(
        &self,
        payload: impl Into<Payload<'msg, 'aad>>,
    ) -> Result<Vec<u8>, Error> {
        self.seal_under(&value::system_nonce::<A>()?, payload.into())
    }

    /// Seals a value with the primary key and its prefix, under a nonce from `rng`.
    ///
    /// # Warning
    /// A generator that is copied, by `fork` or a snapshot of a virtual machine, repeats its
    /// output and so a nonce, which breaks most ciphers. Seed it afresh in each copy.
    ///
    /// # Errors
    /// [`Error::Random`] or [`Error::Refused`].
    pub fn seal_with_rng<'msg, 'aad>(
        &self,
        payload: impl Into<Payload<'msg, 'aad>>,
        rng: &mut (impl TryCryptoRng + ?Sized),
    ) -> Result<Vec<u8>, Error> {
        self.seal_under(&value::nonce_from::<A>(rng)?, payload.into())
    }

    /// Opens a value with the key that it names, or else with any unprefixed key.
    ///
    /// # Errors
    /// [`Error::TooShort`], [`Error::UnknownKeyId`] or [`Error::Authentication`].
    pub fn open<'msg, 'aad>(
        &self,
        payload: impl Into<Payload<'msg, 'aad>>,
    ) -> Result<Vec<u8>, Error> {
        self.open_with_id(payload).map(|(message, _)| message)
    }

    /// Opens a value as [`Self::open`] does, and also returns the id of the key that opened it.
    ///
    /// # Errors
    /// Those of [`Self::open`].
    pub fn open_with_id<'msg, 'aad>(
        &self,
        payload: impl Into<Payload<'msg, 'aad>>,
    ) -> Result<(Vec<u8>, u32), Error> {
        self.open_after(0, &payload.into())
    }

    /// Opens a value for which the first `failed` attempts are known to fail.
    fn open_after(
        &self,
        failed: usize,
        payload: &Payload<'_, '_>,
    ) -> Result<(Vec<u8>, u32), Error> {
        for Attempt { id, cipher, value } in self.attempts(payload.msg).skip(failed) {
            if let Ok(message) = value::open(cipher, Payload { msg: value, aad: payload.aad }) {
                return Ok((message, id));
            }
        }
        Err(self.failure(payload.msg))
    }

    /// The keys to try, in order: the one that the value names, and then the unprefixed ones. Those
    /// are always tried, because a value without a key id may start with a mark too.
    #[inline]
    fn attempts<'a>(&'a self, whole: &'a [u8]) -> impl Iterator<Item = Attempt<'a, A>> {
        let named = Prefix::split(whole).and_then(|(Prefix { mark, id }, value)| {
            let (_, cipher) = self.prefixed.get(&id).filter(|key| key.0 == mark)?;
            Some(Attempt { id, cipher: &**cipher, value })
        });
        // Most values are under the primary, so it comes first.
        let primary = self.unprefixed.get_key_value(&self.primary);
        let others = self.unprefixed.iter().filter(|key| *key.0 != self.primary);
        let unprefixed = (primary.into_iter().chain(others)).map(move |(&id, cipher)| Attempt {
            id,
            cipher: &**cipher,
            value: whole,
        });
        named.into_iter().chain(unprefixed).filter(|each| each.value.len() >= overhead::<A>())
    }

    /// The likeliest reason why no key opened a value.
    fn failure(&self, whole: &[u8]) -> Error {
        if whole.len() < overhead::<A>() {
            return Error::TooShort;
        }
        match Prefix::split(whole).filter(|split| split.0.mark == Mark::Tink || self.reads_legacy) {
            Some((_, value)) if value.len() < overhead::<A>() => {
                if self.unprefixed.is_empty() {
                    Error::TooShort
                } else {
                    Error::Authentication
                }
            }
            Some((Prefix { id, .. }, _)) if !self.prefixed.contains_key(&id) => {
                Error::UnknownKeyId(id)
            }
            _ => Error::Authentication,
        }
    }

    fn check_free(&self, id: u32) -> Result<(), Error> {
        if self.prefixed.contains_key(&id) || self.unprefixed.contains_key(&id) {
            return Err(Error::KeyIdTaken(id));
        }
        Ok(())
    }

    #[inline]
    fn seal_under(
        &self,
        nonce: &aead::Nonce<A>,
        payload: Payload<'_, '_>,
    ) -> Result<Vec<u8>, Error> {
        let (prefix, cipher) = self.primary_key();
        value::seal_after(prefix.as_ref().map_or(&[], |bytes| bytes), cipher, nonce, payload)
    }

    /// What the primary's values start with, and its cipher.
    #[inline]
    fn primary_key(&self) -> (Option<[u8; Prefix::LEN]>, &A) {
        match self.prefixed.get(&self.primary) {
            Some((mark, cipher)) => {
                (Some(Prefix { mark: *mark, id: self.primary }.bytes()), cipher)
            }
            None => (None, &self.unprefixed[&self.primary]),
        }
    }
}

impl<A: Clone> Clone for Keyring<A> {
    fn clone(&self) -> Self {
        // Each cipher's clone passes over the stack on its way to its box.
        scrubbed(Depth::set_up_of::<A>(), || Self {
            primary: self.primary,
            prefixed: self.prefixed.clone(),
            unprefixed: self.unprefixed.clone(),
            reads_legacy: self.reads_legacy,
        })
    }
}

/// Shows the ids and no key.
impl<A> fmt::Debug for Keyring<A> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Keyring")
            .field("primary", &self.primary)
            .field("prefixed", &self.prefixed.keys())
            .field("unprefixed", &self.unprefixed.keys())
            .finish()
    }
}

#[cfg(feature = "zeroize")]
impl<A: zeroize::ZeroizeOnDrop> zeroize::ZeroizeOnDrop for Keyring<A> {}
