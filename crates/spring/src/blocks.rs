//! Blocks of 127 bits, eight to a group of 127 bytes. A block is the top of a `u128`.

use mode_kit::SMALL_CPU;
use mode_kit::simd::{Soft, Vector};

/// The bits in a block.
pub const BLOCK_BITS: usize = 127;
/// The bytes in a group.
pub const GROUP_LEN: usize = 127;

/// The blocks of a group.
pub type Group = [u128; 8];

/// How many blocks hold `len` bytes of a group.
#[cfg_attr(optimised, inline(always))]
pub fn count(len: usize) -> usize {
    (8 * len.min(GROUP_LEN)).div_ceil(BLOCK_BITS)
}

/// Cuts up to a group of bytes into blocks, and adds zeros.
#[cfg_attr(optimised, inline(always))]
pub fn read(bytes: &[u8], blocks: &mut Group) {
    let bytes = &bytes[..bytes.len().min(GROUP_LEN)];
    let mut previous: u128 = 0;
    for index in 0..8 {
        let word = match bytes.get(16 * index..).unwrap_or_default() {
            rest if rest.len() >= 16 => Soft::load((), rest),
            rest => Soft::load_partial((), rest),
        };
        let word = u128::from_be_bytes(word.to_bytes());
        blocks[index] = (previous << 1 << (127 - index) | word >> index) & !1;
        previous = word;
    }
}

/// Bytes `16 * index` and on of a group whose blocks have a last bit of zero.
#[cfg_attr(optimised, inline(always))]
pub(crate) fn word(blocks: &Group, index: usize) -> Soft {
    let next = blocks.get(index + 1).map_or(0, |next| next >> (127 - index));
    Soft::load((), &(blocks[index] << index | next).to_be_bytes())
}

/// Joins blocks into as many bytes, up to a group, as fit.
#[cfg_attr(optimised, inline(always))]
pub fn write(blocks: &Group, bytes: &mut [u8]) {
    for index in 0..8 {
        match bytes.get_mut(16 * index..).unwrap_or_default() {
            rest if rest.len() >= 16 => word(blocks, index).store(rest),
            rest => word(blocks, index).store_partial(rest),
        }
    }
}

/// [`read`] for as many groups as `bytes` reach into.
#[inline]
pub fn read_groups(bytes: &[u8], groups: &mut [Group]) {
    for (bytes, group) in bytes.chunks(GROUP_LEN).zip(groups) {
        match bytes.first_chunk::<GROUP_LEN>() {
            // With the length known, this unrolls into plain loads.
            Some(whole) if !SMALL_CPU => read(whole, group),
            _ => read(bytes, group),
        }
    }
}

/// [`write`] for as many groups as `bytes` reach into.
#[inline]
pub fn write_groups(groups: &[Group], bytes: &mut [u8]) {
    for (group, bytes) in groups.iter().zip(bytes.chunks_mut(GROUP_LEN)) {
        match bytes.first_chunk_mut::<GROUP_LEN>() {
            Some(whole) if !SMALL_CPU => write(group, whole),
            _ => write(group, bytes),
        }
    }
}
