//! A buffer that grows as a stream turns out to need it, so that a short stream costs little.

use super::source::Source;
use alloc::boxed::Box;
use core::ops::Deref;
use core::task::{Poll, ready};
use std::io;

/// The least that a buffer allocates.
pub(super) const SMALL: usize = 1024;

/// A buffer that wipes all memory that it gives back.
pub(super) type Plaintext = Buffer<true>;
pub(super) type Ciphertext = Buffer<false>;

/// Derefs to the bytes that it holds.
#[derive(Default)]
pub(super) struct Buffer<const IS_SECRET: bool> {
    memory: Box<[u8]>,
    len: usize,
}

impl<const IS_SECRET: bool> Buffer<IS_SECRET> {
    /// Makes room for `capacity` bytes in all.
    #[inline]
    pub(super) fn reserve(&mut self, capacity: usize) {
        if capacity > self.memory.len() {
            let mut memory: Box<[u8]> = alloc::vec![0; capacity.max(SMALL)].into();
            memory[..self.len].copy_from_slice(self);
            *self = Self { memory, len: self.len };
        }
    }

    /// Appends `data`, for which there must be room.
    #[inline]
    pub(super) fn push(&mut self, data: &[u8]) {
        self.memory[self.len..][..data.len()].copy_from_slice(data);
        self.len += data.len();
    }

    /// Replaces the bytes by those that `write` puts at the start of `room` bytes and counts. After
    /// an error the buffer is empty.
    #[inline]
    pub(super) fn refill<E>(
        &mut self,
        room: usize,
        write: impl FnOnce(&mut [u8]) -> Result<usize, E>,
    ) -> Result<(), E> {
        self.clear();
        self.reserve(room);
        self.len = write(&mut self.memory[..room])?;
        Ok(())
    }

    /// Reads until it holds `least` bytes, and offers the source room for `most`. It holds fewer
    /// than `least` only if the source returned nothing into a buffer with room.
    pub(super) fn poll_fill(
        &mut self,
        source: &mut impl Source,
        least: usize,
        most: usize,
    ) -> Poll<io::Result<()>> {
        while self.len < least {
            let is_short_so_far = self.memory.len() <= SMALL && self.len < SMALL;
            let capacity = if is_short_so_far { SMALL } else { most };
            self.reserve(capacity);
            let room = &mut self.memory[self.len..capacity];
            match ready!(source.poll_read(room))? {
                0 => break,
                len if len <= room.len() => self.len += len,
                _ => panic!("the source claims more bytes than it had room for"),
            }
        }
        Poll::Ready(Ok(()))
    }

    /// Drops the first `len` bytes.
    #[inline]
    pub(super) fn drop_first(&mut self, len: usize) {
        self.memory.copy_within(len..self.len, 0);
        self.len -= len;
    }

    #[inline]
    pub(super) fn clear(&mut self) {
        self.len = 0;
    }
}

impl<const IS_SECRET: bool> Deref for Buffer<IS_SECRET> {
    type Target = [u8];

    #[inline]
    fn deref(&self) -> &[u8] {
        &self.memory[..self.len]
    }
}

impl<const IS_SECRET: bool> Drop for Buffer<IS_SECRET> {
    fn drop(&mut self) {
        if IS_SECRET {
            // `Zeroize` writes a byte at a time, which takes longer than sealing them.
            self.memory.fill(0);
            zeroize::optimization_barrier(&*self.memory);
        }
    }
}
