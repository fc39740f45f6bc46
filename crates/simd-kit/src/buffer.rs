//! Walking through the caller's buffers.

use crate::vector::Vector;
use core::mem::MaybeUninit;
use hybrid_array::{Array, ArraySize};
use inout::InOutBuf;

/// Returns the first `len` bytes of `buffer`, or all if it has fewer, and leaves the rest in `buffer`.
#[cfg_attr(not(unoptimised), inline(always))]
pub fn take<'i, 'o>(buffer: &mut InOutBuf<'i, 'o, u8>, len: usize) -> InOutBuf<'i, 'o, u8> {
    let len = len.min(buffer.len());
    let (front, rest) = core::mem::replace(buffer, InOutBuf::from(&mut [][..])).split_at(len);
    *buffer = rest;
    front
}

/// `bytes` without its first `count`. Panics if it has fewer.
///
/// This is `&bytes[count..]`, but always inlined. A build for size compiles ordinary slicing to a
/// call, and a kernel has to save all its vector registers around each call.
#[allow(unsafe_code)]
#[cfg_attr(not(unoptimised), inline(always))]
pub fn skip(bytes: &[u8], count: usize) -> &[u8] {
    assert!(count <= bytes.len());
    // SAFETY: the assertion keeps this within the slice.
    unsafe { core::slice::from_raw_parts(bytes.as_ptr().add(count), bytes.len() - count) }
}

/// As [`skip`], for writing.
#[allow(unsafe_code)]
#[cfg_attr(not(unoptimised), inline(always))]
pub fn skip_mut(bytes: &mut [u8], count: usize) -> &mut [u8] {
    assert!(count <= bytes.len());
    // SAFETY: the assertion keeps this within the slice, which stays borrowed.
    unsafe { core::slice::from_raw_parts_mut(bytes.as_mut_ptr().add(count), bytes.len() - count) }
}

/// XORs `keystream` into the front of `buffer`, and moves `buffer` past those bytes. Panics if it
/// is shorter than a vector.
#[cfg_attr(not(unoptimised), inline(always))]
pub fn xor_whole<V: Vector>(buffer: &mut InOutBuf<'_, '_, u8>, keystream: V) {
    let mut front = take(buffer, V::BYTES);
    (V::load(keystream.token(), front.get_in()) ^ keystream).store(front.get_out());
}

/// As [`xor_whole`], but if `buffer` is shorter, the rest of the keystream is not used.
#[cfg_attr(not(unoptimised), inline(always))]
pub fn xor_front<V: Vector>(buffer: &mut InOutBuf<'_, '_, u8>, keystream: V) {
    if buffer.len() >= V::BYTES {
        xor_whole(buffer, keystream);
    } else {
        let mut all = take(buffer, V::BYTES);
        (V::load_partial(keystream.token(), all.get_in()) ^ keystream).store_partial(all.get_out());
    }
}

/// An array with `byte` in every place. `Array::default` would build one a byte at a time and then
/// call `memcpy`, for which firmware has no room.
#[allow(unsafe_code)]
#[cfg_attr(not(unoptimised), inline(always))]
pub fn filled<N: ArraySize>(byte: u8) -> Array<u8, N> {
    let mut array = MaybeUninit::<Array<u8, N>>::uninit();
    // SAFETY: the type is a transparent wrapper of `N` bytes, and all of them are written.
    unsafe {
        array.as_mut_ptr().write_bytes(byte, 1);
        array.assume_init()
    }
}
