//! Loads and stores of less than a vector, which touch no other memory and call no `memcpy`.

use super::{LANE, Vector};

#[inline(always)]
pub(super) fn load<V: Vector>(token: V::Token, bytes: &[u8]) -> V {
    let mut lanes = [V::Lane::zero(token); 4];
    let mut rest = bytes;
    for index in 0..V::LANES {
        match rest.split_first_chunk::<LANE>() {
            Some((lane, after)) if index + 1 < V::LANES => {
                lanes[index] = V::Lane::load(token, lane);
                rest = after;
            }
            _ => {
                lanes[index] = V::Lane::constant(token, read_short(rest));
                break;
            }
        }
    }
    V::from_lanes(lanes)
}

#[inline(always)]
pub(super) fn store<V: Vector>(vector: V, mut bytes: &mut [u8]) {
    for index in 0..V::LANES {
        if index + 1 == V::LANES || bytes.len() < LANE {
            return write_short(u128::from_le_bytes(vector.lane(index).to_bytes()), bytes);
        }
        vector.lane(index).store(bytes);
        bytes = &mut bytes[LANE..];
    }
}

/// Reads under 16 bytes, in the pieces that `write_short` writes, so that stores are forwarded.
#[inline(always)]
fn read_short(bytes: &[u8]) -> u128 {
    let (low, rest) = match bytes.split_first_chunk::<8>() {
        Some((word, rest)) => (Some(u64::from_le_bytes(*word)), rest),
        None => (None, bytes),
    };
    let (four, rest) = match rest.split_first_chunk::<4>() {
        Some((word, rest)) => (Some(u32::from_le_bytes(*word)), rest),
        None => (None, rest),
    };
    let mut word = match *rest {
        [] => 0,
        [a] => u64::from(a),
        [a, b] => u64::from(u16::from_le_bytes([a, b])),
        [a, b, c, ..] => u64::from(u16::from_le_bytes([a, b])) | u64::from(c) << 16,
    };
    if let Some(four) = four {
        word = word << 32 | u64::from(four);
    }
    match low {
        Some(low) => u128::from(word) << 64 | u128::from(low),
        None => u128::from(word),
    }
}

#[inline(always)]
fn write_short(value: u128, mut bytes: &mut [u8]) {
    let mut word = value as u64;
    if bytes.len() >= 8 {
        bytes[..8].copy_from_slice(&word.to_le_bytes());
        (word, bytes) = ((value >> 64) as u64, &mut bytes[8..]);
    }
    if bytes.len() >= 4 {
        bytes[..4].copy_from_slice(&(word as u32).to_le_bytes());
        (word, bytes) = (word >> 32, &mut bytes[4..]);
    }
    if bytes.len() >= 2 {
        bytes[..2].copy_from_slice(&(word as u16).to_le_bytes());
        (word, bytes) = (word >> 16, &mut bytes[2..]);
    }
    if let Some(byte) = bytes.first_mut() {
        *byte = word as u8;
    }
}
