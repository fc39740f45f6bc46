//! Input that is known to have no partial block or tile, which a loop would leave untouched.

use super::block::VectorBlock;
use super::interface::BLOCK_LEN;
use super::sliced::{Tile, tile_len};
use aead::inout::InOutBuf;
use core::marker::PhantomData;
use simd_kit::{Vector, take};

/// What a loop does at a time.
pub(super) trait Unit {
    /// Its length in bytes.
    const LEN: usize;
}

impl<V: Vector> Unit for VectorBlock<V> {
    const LEN: usize = BLOCK_LEN;
}

impl<V: Vector> Unit for Tile<V> {
    const LEN: usize = tile_len::<V>();
}

/// Bytes that make one or more of `U`, with none over.
pub(super) struct Whole<Bytes, U>(Bytes, PhantomData<U>);

/// The same, with an output.
pub(super) type WholeBuffer<'i, 'o, U> = Whole<InOutBuf<'i, 'o, u8>, U>;

impl<Bytes, U> Whole<Bytes, U> {
    #[cfg_attr(not(unoptimised), inline(always))]
    pub(super) fn into_bytes(self) -> Bytes {
        self.0
    }
}

impl<'a, U: Unit> Whole<&'a [u8], U> {
    /// Splits `bytes` into all of its whole units, if it has any, and the rest.
    #[cfg_attr(not(unoptimised), inline(always))]
    pub(super) fn split(bytes: &'a [u8]) -> (Option<Self>, &'a [u8]) {
        let (front, rest) = bytes.split_at(bytes.len() - bytes.len() % U::LEN);
        (if front.is_empty() { None } else { Some(Self(front, PhantomData)) }, rest)
    }
}

impl<'i, 'o, U: Unit> WholeBuffer<'i, 'o, U> {
    /// Takes all whole units off the front of `buffer`, if it has any.
    #[cfg_attr(not(unoptimised), inline(always))]
    pub(super) fn take(buffer: &mut InOutBuf<'i, 'o, u8>) -> Option<Self> {
        let len = buffer.len() - buffer.len() % U::LEN;
        let front = take(buffer, len);
        if len == 0 { None } else { Some(Self(front, PhantomData)) }
    }
}
