//! The changes to a keyset, each of which keeps it valid.

use super::clear::{Keyset, with_keys};
use super::error::Error;
use super::info::Status;
use super::messages::Key;
use super::wiped::wiped;
#[cfg(feature = "getrandom")]
use {
    super::size::{ROOM_FOR_KEYS, longest_len},
    super::{info::PrefixType, key_type::KeyType, wiped::Wiped},
};

#[cfg(feature = "getrandom")]
impl Keyset {
    /// Makes a keyset of one new key, as [`Self::add_key`] does, which is the primary.
    ///
    /// # Errors
    /// [`Error::Random`].
    pub fn generate(key_type: KeyType) -> Result<Self, Error> {
        let mut keyset = Self { stored: Default::default(), longest_len: None };
        keyset.stored.primary_key_id = keyset.add_key(key_type)?;
        Ok(keyset)
    }

    /// Adds a new key from the operating system, and returns its random id. It is enabled, has the
    /// prefix type TINK, and is not yet the primary.
    ///
    /// # Errors
    /// [`Error::Random`] or [`Error::Full`].
    pub fn add_key(&mut self, key_type: KeyType) -> Result<u32, Error> {
        let mut key = Wiped::zeros(key_type.key_len());
        with_keys(|| aead::common::getrandom::fill(&mut key.0)).map_err(|_| Error::Random)?;
        self.import(key_type, &key.0, PrefixType::Tink)
    }

    /// Adds a key that you already have, and returns its random id. It is enabled, and is not yet the
    /// primary. For values that have no key id, take [`PrefixType::Raw`].
    ///
    /// # Errors
    /// [`Error::ImportedLength`], [`Error::Random`] or [`Error::Full`].
    pub fn import(
        &mut self,
        key_type: KeyType,
        key: &[u8],
        prefix_type: PrefixType,
    ) -> Result<u32, Error> {
        if key.len() != key_type.key_len() {
            return Err(Error::ImportedLength { found: key.len(), expected: key_type.key_len() });
        }
        let key_id = loop {
            // An id under 2^31 is the same number in Java, whose integers are signed.
            let id = aead::common::getrandom::u32().map_err(|_| Error::Random)? >> 1;
            if id != 0 && self.place_of(id).is_err() {
                break id;
            }
        };
        let key_data = Some(with_keys(|| key_type.key_data(key)).into());
        let (status, output_prefix_type) = (Status::Enabled as i32, prefix_type as i32);
        let key = Key { key_data, status, key_id, output_prefix_type };
        let so_far =
            self.longest_len.unwrap_or_else(|| self.stored.key.iter().map(longest_len).sum());
        let len = so_far + longest_len(&key);
        if len > ROOM_FOR_KEYS {
            return Err(Error::Full);
        }
        self.stored.key.push(key);
        self.longest_len = Some(len);
        Ok(key_id)
    }
}

impl Keyset {
    /// Chooses the key that seals from now on.
    ///
    /// # Errors
    /// [`Error::UnknownKeyId`] or [`Error::NotEnabled`].
    pub fn set_primary(&mut self, id: u32) -> Result<(), Error> {
        if Status::of(self.key_mut(id)?)? != Status::Enabled {
            return Err(Error::NotEnabled(id));
        }
        self.stored.primary_key_id = id;
        Ok(())
    }

    /// Keeps a key out of the rings that are made from now on. Its bytes stay in the keyset.
    ///
    /// # Errors
    /// [`Error::UnknownKeyId`], [`Error::KeyIsPrimary`] or [`Error::KeyIsDestroyed`].
    pub fn disable(&mut self, id: u32) -> Result<(), Error> {
        if id == self.primary() {
            return Err(Error::KeyIsPrimary(id));
        }
        self.set_status(id, Status::Disabled)
    }

    /// Undoes [`Self::disable`].
    ///
    /// # Errors
    /// [`Error::UnknownKeyId`] or [`Error::KeyIsDestroyed`].
    pub fn enable(&mut self, id: u32) -> Result<(), Error> {
        self.set_status(id, Status::Enabled)
    }

    /// Takes out a key that is not enabled, and wipes its bytes. **The values under it are then lost.**
    /// Clones and rings that were made before still have it.
    ///
    /// # Errors
    /// [`Error::UnknownKeyId`], [`Error::KeyIsPrimary`] or [`Error::KeyIsEnabled`].
    pub fn remove(&mut self, id: u32) -> Result<(), Error> {
        if id == self.primary() {
            return Err(Error::KeyIsPrimary(id));
        }
        let place = self.place_of(id)?;
        if Status::of(&self.stored.key[place])? == Status::Enabled {
            return Err(Error::KeyIsEnabled(id));
        }
        // Tink for Go and for Java refuse an entry without its data, so the whole entry goes.
        self.stored.key.remove(place);
        self.longest_len = None;
        // The keys of a binary input share one copy of it, which is wiped only when all have let go.
        with_keys(|| {
            for data in self.stored.key.iter_mut().filter_map(|key| key.key_data.as_mut()) {
                data.value = wiped(data.value.to_vec());
            }
        });
        Ok(())
    }

    fn set_status(&mut self, id: u32, status: Status) -> Result<(), Error> {
        let key = self.key_mut(id)?;
        if Status::of(key)? == Status::Destroyed {
            return Err(Error::KeyIsDestroyed(id));
        }
        key.status = status as i32;
        Ok(())
    }

    fn place_of(&self, id: u32) -> Result<usize, Error> {
        self.stored.key.iter().position(|key| key.key_id == id).ok_or(Error::UnknownKeyId(id))
    }

    fn key_mut(&mut self, id: u32) -> Result<&mut Key, Error> {
        let place = self.place_of(id)?;
        Ok(&mut self.stored.key[place])
    }
}
