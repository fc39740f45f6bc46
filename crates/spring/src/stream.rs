//! Counter mode as a stream cipher.

use crate::Spring;
use crate::blocks::{self, BLOCK_BITS, GROUP_LEN, Group};
use crate::counter::Cursor;
use cipher::consts::{U12, U32};
use cipher::{
    InOutBuf, Iv, IvSizeUser, Key, KeyInit, KeyIvInit, KeySizeUser, OverflowError, SeekNum,
    StreamCipher, StreamCipherError, StreamCipherSeek,
};
use core::borrow::Borrow;
use mode_kit::buffer::{take, xor_front};
use mode_kit::secret::Secret;
use mode_kit::{SMALL_CPU, unroll};

/// SPRING in Gray-code counter mode, under a key that it owns or borrows.
///
/// Block i of the keystream, from 1, is the 127 bits at `nonce ‖ BE32(i ^ i >> 1)`. A nonce must
/// never repeat under one key. The `try_` methods of the traits report the end of the keystream;
/// the others panic there, as the `cipher` crate defines them.
pub struct SpringCtr<K = Spring> {
    key: K,
    place: Secret<Place>,
}

struct Place {
    cursor: Cursor,
    position: u64,
}

impl SpringCtr {
    /// The length of a keystream in bytes.
    pub const MAX_LEN: u64 = (127 << 29) - 16;
}

impl<K: Borrow<Spring>> SpringCtr<K> {
    /// Starts the keystream of `nonce`.
    #[inline]
    pub fn with_key(key: K, nonce: &[u8; 12]) -> Self {
        Self { key, place: Secret::new(Place { cursor: Cursor::new(nonce), position: 0 }) }
    }

    /// The block at counter 0, which is not part of the keystream.
    #[doc(hidden)]
    pub fn block_zero(&mut self) -> u128 {
        let mut block = [0];
        self.place.cursor.blocks(self.key.borrow(), 0, &mut block);
        block[0]
    }
}

/// The groups that are made at once, so that one block's rounding overlaps the next one's.
const GROUPS: usize = if SMALL_CPU { 1 } else { 4 };

impl Place {
    fn apply(&mut self, spring: &Spring, mut buffer: InOutBuf<'_, '_, u8>) {
        let mut groups: Secret<[Group; GROUPS]> = Secret::new([[0; 8]; GROUPS]);
        let mut first_counter = (self.position / GROUP_LEN as u64 * 8 + 1) as u32;
        let mut offset = (self.position % GROUP_LEN as u64) as usize;
        self.position = self.position.saturating_add(buffer.len() as u64);
        while !buffer.is_empty() {
            let mut part = take(&mut buffer, GROUPS * GROUP_LEN - offset);
            let (start, end) =
                (8 * offset / BLOCK_BITS, (8 * (offset + part.len())).div_ceil(BLOCK_BITS));
            let needed = groups.as_flattened_mut().get_mut(start..end).unwrap_or_default();
            self.cursor.blocks(spring, first_counter.wrapping_add(start as u32), needed);
            for group in groups.iter() {
                xor_group(group, offset, take(&mut part, GROUP_LEN - offset));
                offset = 0;
            }
            first_counter = first_counter.wrapping_add(8 * GROUPS as u32);
        }
    }
}

/// XORs the bytes of `group` from `offset` on into `piece`.
#[cfg_attr(optimised, inline(always))]
fn xor_group(group: &Group, offset: usize, mut piece: InOutBuf<'_, '_, u8>) {
    // The same loop twice: with the length known, it unrolls into plain XORs.
    if piece.len() == GROUP_LEN {
        unroll!(index in [0, 1, 2, 3, 4, 5, 6, 7] {
            xor_front(&mut piece, blocks::word(group, index));
        });
    } else if offset == 0 {
        for index in 0..piece.len().div_ceil(16).min(8) {
            xor_front(&mut piece, blocks::word(group, index));
        }
    } else {
        let mut keystream = Secret::new([0; GROUP_LEN]);
        blocks::write(group, &mut *keystream);
        for (mut byte, key) in piece.into_iter().zip(keystream.iter().skip(offset)) {
            *byte.get_out() = byte.get_in() ^ key;
        }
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
        Self::with_key(Spring::new(key), &nonce.0)
    }
}

mode_kit::opaque_debug!([K] SpringCtr<K>);
