//! Values with a key id, and the set of keys that opens them.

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

/// The first byte of a value under a key of Tink's prefix type TINK.
const PREFIX_MARK: u8 = 0x01;
/// The mark and a 32-bit key id.
const PREFIX_LEN: usize = 5;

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
    /// The id of a key in `prefixed`.
    primary: u32,
    // The ciphers are boxed so that a map leaves no copy of a key behind when it moves its entries.
    prefixed: BTreeMap<u32, Box<A>>,
    unprefixed: BTreeMap<u32, Box<A>>,
}

impl<A: Cipher> Keyring<A> {
    /// Makes a ring of one key, which is the primary.
    pub fn new(id: u32, cipher: A) -> Self {
        let prefixed = BTreeMap::from([(id, move_to_heap(cipher))]);
        Self { primary: id, prefixed, unprefixed: BTreeMap::new() }
    }

    /// Adds a key that opens the values that carry `id`.
    ///
    /// # Errors
    /// [`Error::KeyIdTaken`].
    pub fn add(&mut self, id: u32, cipher: A) -> Result<(), Error> {
        let cipher = move_to_heap(cipher);
        self.check_free(id)?;
        self.prefixed.insert(id, cipher);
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

    /// Chooses the key that seals from now on.
    ///
    /// # Errors
    /// [`Error::UnknownKeyId`] or [`Error::KeyIsUnprefixed`].
    pub fn set_primary(&mut self, id: u32) -> Result<(), Error> {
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
        let removed = self.prefixed.remove(&id).or_else(|| self.unprefixed.remove(&id));
        removed.map(drop).ok_or(Error::UnknownKeyId(id))
    }

    /// The id of the key that seals.
    pub fn primary(&self) -> u32 {
        self.primary
    }

    /// The ids of all keys, with the unprefixed ones last.
    pub fn ids(&self) -> impl Iterator<Item = u32> {
        self.prefixed.keys().chain(self.unprefixed.keys()).copied()
    }

    /// Seals a value with the primary key and its id, under a nonce from the operating system.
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

    /// Seals a value with the primary key and its id, under a nonce from `rng`.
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
        let Payload { msg: whole, aad } = payload.into();
        if whole.len() < overhead::<A>() {
            return Err(Error::TooShort);
        }
        let failure = match whole.split_first_chunk::<PREFIX_LEN>() {
            Some((&[PREFIX_MARK, ref id @ ..], rest)) if rest.len() >= overhead::<A>() => {
                let id = u32::from_be_bytes(*id);
                let cipher = self.prefixed.get(&id).ok_or(Error::UnknownKeyId(id));
                match cipher.and_then(|cipher| value::open(&**cipher, Payload { msg: rest, aad })) {
                    Ok(message) => return Ok((message, id)),
                    Err(failure) => failure,
                }
            }
            Some(([PREFIX_MARK, ..], _)) if self.unprefixed.is_empty() => Error::TooShort,
            _ => Error::Authentication,
        };
        // One value in 256 without a key id starts with the mark too, so these are always tried.
        for (&id, cipher) in &self.unprefixed {
            if let Ok(message) = value::open(&**cipher, Payload { msg: whole, aad }) {
                return Ok((message, id));
            }
        }
        Err(failure)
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
        let mut prefix = [PREFIX_MARK; PREFIX_LEN];
        prefix[1..].copy_from_slice(&self.primary.to_be_bytes());
        value::seal_after(&prefix, &*self.prefixed[&self.primary], nonce, payload)
    }
}

impl<A: Clone> Clone for Keyring<A> {
    fn clone(&self) -> Self {
        // Each cipher's clone passes over the stack on its way to its box.
        scrubbed(Depth::set_up_of::<A>(), || Self {
            primary: self.primary,
            prefixed: self.prefixed.clone(),
            unprefixed: self.unprefixed.clone(),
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
