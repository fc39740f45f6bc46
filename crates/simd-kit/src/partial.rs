//! Loads and stores of less than a lane, which touch no other memory and call no `memcpy`.

/// The 16 bytes from index n on are the indices of a shuffle that shifts a lane down by n bytes.
pub(crate) const SHIFT_DOWN: &[u8] =
    [[0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15], [0; 16]].as_flattened();
/// The 16 bytes from index n on are the mask that then clears the top n bytes.
pub(crate) const KEEP: &[u8] = [[0xff; 16], [0; 16]].as_flattened();

/// Reads under 16 bytes, in the pieces that `write_short` writes, so that stores are forwarded.
#[cfg_attr(not(unoptimised), inline(always))]
pub(crate) fn read_short(bytes: &[u8]) -> u128 {
    assert!(bytes.len() < 16);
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

/// Writes the low bytes of `value` to under 16 bytes.
#[cfg_attr(not(unoptimised), inline(always))]
pub(crate) fn write_short(value: u128, mut bytes: &mut [u8]) {
    assert!(bytes.len() < 16);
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
