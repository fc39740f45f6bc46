//! Counter mode as a stream cipher.

use crate::keystream::Keystream;
use crate::prf::Spring;
use cipher::consts::{U12, U32};
use cipher::{
    InOutBuf, Iv, IvSizeUser, Key, KeyInit, KeyIvInit, KeySizeUser, OverflowError, SeekNum,
    StreamCipher, StreamCipherError, StreamCipherSeek,
};
use core::borrow::Borrow;
use mode_kit::{Depth, Secret, enter_portable, scrubbed};

/// SPRING in Gray-code counter mode, under a key that it owns or borrows.
///
/// Block i of the keystream, from 1, is the 127 bits at `nonce ‖ BE32(i ^ i >> 1)`. A nonce must
/// never repeat under one key, and is public: the time taken depends on it and on the position.
/// At the end of the keystream, the `try_` methods of the traits give an error and the plain ones
/// panic. The `unchecked_` methods go on and repeat the keystream, as the `cipher` crate lets them.
///
/// `write_keystream` zeroes its buffer before it writes the keystream there.
pub struct SpringCtr<K = Spring> {
    key: K,
    place: Secret<Place>,
}

/// All that is wiped when a stream is dropped.
struct Place {
    keystream: Keystream,
    position: u64,
}

impl Place {
    /// This is not generic, so that it is compiled here and not in the user's crate.
    fn apply(&mut self, spring: &Spring, buffer: InOutBuf<'_, '_, u8>) {
        let start = self.position;
        self.position = start.saturating_add(buffer.len() as u64);
        enter_portable(
            #[inline(always)]
            |frames| self.keystream.apply(spring.0.on(frames), start, buffer),
        );
    }
}

impl SpringCtr {
    /// The length of a keystream in bytes: the whole bytes in 2^32 - 1 blocks of 127 bits.
    pub const MAX_LEN: u64 = (127 << 29) - 16;
}

impl<K: Borrow<Spring>> SpringCtr<K> {
    /// Starts the keystream of `nonce`.
    #[inline]
    pub fn with_key(key: K, nonce: &[u8; 12]) -> Self {
        let keystream = Keystream::on(key.borrow().0.engine, nonce);
        Self { key, place: Secret::new(Place { keystream, position: 0 }) }
    }
}

impl<K: Borrow<Spring>> StreamCipher for SpringCtr<K> {
    fn check_remaining(&self, len: usize) -> Result<(), StreamCipherError> {
        let remaining = SpringCtr::MAX_LEN.saturating_sub(self.place.position);
        if len as u64 <= remaining { Ok(()) } else { Err(StreamCipherError) }
    }

    #[inline]
    fn unchecked_apply_keystream_inout(&mut self, buffer: InOutBuf<'_, '_, u8>) {
        self.place.apply(self.key.borrow(), buffer);
    }

    fn unchecked_write_keystream(&mut self, buffer: &mut [u8]) {
        buffer.fill(0);
        self.unchecked_apply_keystream(buffer);
    }
}

impl<K> StreamCipherSeek for SpringCtr<K> {
    fn try_current_pos<T: SeekNum>(&self) -> Result<T, OverflowError> {
        // The stream counts in blocks of one byte, and has used all of the latest.
        T::from_block_byte(self.place.position, 1, 1)
    }

    fn try_seek<T: SeekNum>(&mut self, position: T) -> Result<(), StreamCipherError> {
        let (position, _): (u64, u8) = position.into_block_byte(1)?;
        if position > SpringCtr::MAX_LEN {
            return Err(StreamCipherError);
        }
        self.place.position = position;
        Ok(())
    }
}

impl KeySizeUser for SpringCtr {
    type KeySize = U32;
}

impl IvSizeUser for SpringCtr {
    type IvSize = U12;
}

impl KeyIvInit for SpringCtr {
    fn new(key: &Key<Self>, nonce: &Iv<Self>) -> Self {
        // Moving the key into the stream can leave a copy, so that is scrubbed as well.
        scrubbed(
            Depth::OWN,
            #[inline(always)]
            || Self::with_key(Spring::new(key), &nonce.0),
        )
    }
}

#[cfg(feature = "zeroize")]
impl<K: mode_kit::zeroize::ZeroizeOnDrop> mode_kit::zeroize::ZeroizeOnDrop for SpringCtr<K> {}

/// A borrowed key is wiped by its owner.
#[cfg(feature = "zeroize")]
impl mode_kit::zeroize::ZeroizeOnDrop for SpringCtr<&Spring> {}

mode_kit::opaque_debug!([K] SpringCtr<K>);
