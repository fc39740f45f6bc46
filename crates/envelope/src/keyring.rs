//! Values with a key id, and the set of keys that opens them.

mod foreign;
mod many;
mod prefix;

pub(crate) use foreign::ForeignKey;
#[cfg(feature = "keyset")]
pub use foreign::OpenValue;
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
// A ring leaves `scrub_after` by value, so it must have no unused bytes, where pieces of a key would
// ride along. Padding has some, and so does an empty map.
pub struct Keyring<A> {
    /// The id of one of the keys.
    primary: u32,
    origin: Origin,
    /// A key without a mark is unprefixed. The ciphers are boxed so that the map leaves no copy of a
    /// key behind when it moves its entries.
    keys: BTreeMap<u32, (Option<Mark>, Box<A>)>,
    /// The ids of the unprefixed keys, in order.
    unprefixed: Vec<u32>,
    /// Keys of other types, which only open.
    foreign: Vec<ForeignKey>,
}

/// Only a ring from a keyset takes [`Mark::Legacy`] for the start of a key id.
#[derive(Clone, Copy, PartialEq)]
#[repr(u32)]
pub(crate) enum Origin {
    Code,
    #[cfg_attr(not(feature = "keyset"), allow(dead_code))]
    Keyset,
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
        Self::of_keys(id, [(id, Some(Mark::Tink), cipher)], Origin::Code)
    }

    /// Makes a ring of one key, which is the primary and seals values without a key id, as
    /// [`seal`](crate::seal) does. `id` is its handle in this ring.
    pub fn new_unprefixed(id: u32, cipher: A) -> Self {
        let cipher = move_to_heap(cipher);
        Self::of_keys(id, [(id, None, cipher)], Origin::Code)
    }

    /// The ids must differ, and `primary` must be one of them. A key without a mark is unprefixed.
    pub(crate) fn of_keys(
        primary: u32,
        keys: impl IntoIterator<Item = (u32, Option<Mark>, Box<A>)>,
        origin: Origin,
    ) -> Self {
        let keys: BTreeMap<_, _> =
            keys.into_iter().map(|(id, mark, cipher)| (id, (mark, cipher))).collect();
        let unprefixed =
            keys.iter().filter(|(_, key)| key.0.is_none()).map(|(&id, _)| id).collect();
        Self { primary, origin, keys, unprefixed, foreign: Vec::new() }
    }

    /// Their ids must differ from all others.
    #[cfg(feature = "keyset")]
    pub(crate) fn with_foreign(self, foreign: Vec<ForeignKey>) -> Self {
        Self { foreign, ..self }
    }

    /// Adds a key that opens the values that carry `id`.
    ///
    /// # Errors
    /// [`Error::KeyIdTaken`].
    pub fn add(&mut self, id: u32, cipher: A) -> Result<(), Error> {
        let cipher = move_to_heap(cipher);
        self.check_free(id)?;
        self.keys.insert(id, (Some(Mark::Tink), cipher));
        Ok(())
    }

    /// Adds a key that only opens values without a key id. `id` is its handle in this ring.
    ///
    /// # Errors
    /// [`Error::KeyIdTaken`].
    pub fn add_unprefixed(&mut self, id: u32, cipher: A) -> Result<(), Error> {
        let cipher = move_to_heap(cipher);
        self.check_free(id)?;
        self.keys.insert(id, (None, cipher));
        self.unprefixed.insert(self.unprefixed.partition_point(|&other| other < id), id);
        Ok(())
    }

    /// Chooses the key that seals from now on. An unprefixed key can be the primary only from the
    /// start, so that a ring never goes back to values without a key id.
    ///
    /// # Errors
    /// [`Error::UnknownKeyId`], [`Error::KeyIsUnprefixed`] or [`Error::KeyIsForeign`].
    pub fn set_primary(&mut self, id: u32) -> Result<(), Error> {
        let mark = self.mark_of(id).ok_or(Error::UnknownKeyId(id))?;
        if !self.keys.contains_key(&id) {
            return Err(Error::KeyIsForeign(id));
        }
        if mark.is_none() && id != self.primary {
            return Err(Error::KeyIsUnprefixed(id));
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
        self.mark_of(id).ok_or(Error::UnknownKeyId(id))?;
        self.keys.remove(&id);
        self.foreign.retain(|key| key.id != id);
        self.unprefixed.retain(|&other| other != id);
        Ok(())
    }

    /// The id of the key that seals.
    pub fn primary(&self) -> u32 {
        self.primary
    }

    /// The ids of all keys, with the unprefixed ones and then those of other types last.
    pub fn ids(&self) -> impl Iterator<Item = u32> {
        self.prefixed().chain(self.unprefixed.iter().copied()).chain(self.foreign_ids())
    }

    /// The id of the key that a value names, without opening it, or `None` if it names none. The id is
    /// not authenticated, so use it to count or to choose rows, and not to trust one.
    ///
    /// A value without a key id can start like one with an id by chance. So a ring that has unprefixed
    /// keys tells only the ids of its own keys, while any other also tells those that it lacks.
    pub fn key_id_of(&self, value: &[u8]) -> Option<u32> {
        let (Prefix { mark, id }, _) = self.prefix_of(value)?;
        let all_have_ids =
            || self.unprefixed.is_empty() && self.foreign.iter().all(|key| key.mark.is_some());
        (self.mark_of(id) == Some(Some(mark)) || all_have_ids()).then_some(id)
    }

    /// Seals a value with the primary key and its prefix, under a nonce from the operating system.
    ///
    /// The payload's `aad` is the context. It is not stored, and opening needs the same bytes.
    ///
    /// # Errors
    /// [`Error::Random`], [`Error::Refused`] or [`Error::OutOfMemory`].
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
    /// [`Error::Random`], [`Error::Refused`] or [`Error::OutOfMemory`].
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
    /// [`Error::TooShort`], [`Error::UnknownKeyId`], [`Error::Authentication`] or [`Error::OutOfMemory`].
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
            match value::open(cipher, Payload { msg: value, aad: payload.aad }) {
                Err(Error::Authentication) => {}
                result => return result.map(|message| (message, id)),
            }
        }
        foreign::open(&self.foreign, payload).ok_or_else(|| self.failure(payload.msg))
    }

    /// The keys to try, in order: the one that the value names, and then the unprefixed ones. Those
    /// are always tried, because a value without a key id may start with a mark too.
    #[inline]
    fn attempts<'a>(&'a self, whole: &'a [u8]) -> impl Iterator<Item = Attempt<'a, A>> {
        let named = Prefix::split(whole).and_then(|(Prefix { mark, id }, value)| {
            let (_, cipher) = self.keys.get(&id).filter(|key| key.0 == Some(mark))?;
            Some(Attempt { id, cipher: &**cipher, value })
        });
        // Most values are under the primary, so it comes first.
        let primary = self.unprefixed.binary_search(&self.primary).ok().map(|_| &self.primary);
        let others = self.unprefixed.iter().filter(|&&id| id != self.primary);
        let unprefixed = (primary.into_iter().chain(others)).map(move |&id| Attempt {
            id,
            cipher: &*self.keys[&id].1,
            value: whole,
        });
        named.into_iter().chain(unprefixed).filter(|each| each.value.len() >= overhead::<A>())
    }

    /// The likeliest reason why no key opened a value.
    fn failure(&self, whole: &[u8]) -> Error {
        if whole.len() < overhead::<A>() {
            return Error::TooShort;
        }
        match self.prefix_of(whole) {
            Some((_, value)) if value.len() < overhead::<A>() => {
                if self.unprefixed.is_empty() {
                    Error::TooShort
                } else {
                    Error::Authentication
                }
            }
            Some((Prefix { id, .. }, _)) if self.mark_of(id).flatten().is_none() => {
                Error::UnknownKeyId(id)
            }
            _ => Error::Authentication,
        }
    }

    /// The prefix and the rest, if the value starts with a mark that this ring knows.
    fn prefix_of<'a>(&self, whole: &'a [u8]) -> Option<(Prefix, &'a [u8])> {
        Prefix::split(whole)
            .filter(|split| split.0.mark == Mark::Tink || self.origin == Origin::Keyset)
    }

    /// The mark of a key of any type, or `None` if the ring has no such key.
    fn mark_of(&self, id: u32) -> Option<Option<Mark>> {
        let foreign = || self.foreign.iter().find(|key| key.id == id).map(|key| key.mark);
        self.keys.get(&id).map(|key| key.0).or_else(foreign)
    }

    fn check_free(&self, id: u32) -> Result<(), Error> {
        if self.mark_of(id).is_some() {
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
        let (mark, cipher) = &self.keys[&self.primary];
        (mark.map(|mark| Prefix { mark, id: self.primary }.bytes()), cipher)
    }
}

impl<A> Keyring<A> {
    /// The ids of the keys that have a prefix, in order.
    fn prefixed(&self) -> impl Iterator<Item = u32> {
        self.keys.iter().filter(|(_, key)| key.0.is_some()).map(|(&id, _)| id)
    }

    fn foreign_ids(&self) -> impl Iterator<Item = u32> {
        self.foreign.iter().map(|key| key.id)
    }
}

impl<A: Clone> Clone for Keyring<A> {
    fn clone(&self) -> Self {
        // Each cipher's clone passes over the stack on its way to its box.
        scrubbed(Depth::set_up_of::<A>(), || Self {
            primary: self.primary,
            origin: self.origin,
            keys: self.keys.clone(),
            unprefixed: self.unprefixed.clone(),
            foreign: self.foreign.clone(),
        })
    }
}

/// Shows the ids and no key.
impl<A> fmt::Debug for Keyring<A> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = f.debug_struct("Keyring");
        fields
            .field("primary", &self.primary)
            .field("prefixed", &self.prefixed().collect::<Vec<u32>>())
            .field("unprefixed", &self.unprefixed);
        if !self.foreign.is_empty() {
            fields.field("foreign", &self.foreign_ids().collect::<Vec<u32>>());
        }
        fields.finish()
    }
}

#[cfg(feature = "zeroize")]
impl<A: zeroize::ZeroizeOnDrop> zeroize::ZeroizeOnDrop for Keyring<A> {}
