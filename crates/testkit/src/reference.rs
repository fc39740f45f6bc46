//! Slow, literal implementations that share no code with the crates. None is constant-time.

pub mod aes;
pub mod gcm_siv;
pub mod lae;
pub mod mem;
pub mod riv;
pub mod saeb;
pub mod spring;

/// A keyed algorithm: from nonce, associated data and message to ciphertext and tag, joined.
pub type Sealer = Box<dyn Fn(&[u8], &[u8], &[u8]) -> Vec<u8>>;

/// XORs two strings, as far as the shorter goes.
pub fn xor(a: &[u8], b: &[u8]) -> Vec<u8> {
    a.iter().zip(b).map(|(a, b)| a ^ b).collect()
}

/// Adds zeros up to a multiple of `n` bytes.
pub fn zpad(n: usize, bytes: &[u8]) -> Vec<u8> {
    let mut padded = bytes.to_vec();
    padded.resize(bytes.len().next_multiple_of(n), 0);
    padded
}

/// Sixteen bytes as a little-endian number.
pub fn le128(bytes: &[u8]) -> u128 {
    u128::from_le_bytes(bytes.try_into().expect("16 bytes"))
}

/// Little-endian 64-bit words.
pub fn words(bytes: &[u8]) -> Vec<u64> {
    bytes.as_chunks().0.iter().copied().map(u64::from_le_bytes).collect()
}

/// XORs block i of `message`, of `block_len` bytes, with `keystream(i)`.
pub fn stream(message: &[u8], block_len: usize, keystream: impl Fn(u64) -> Vec<u8>) -> Vec<u8> {
    (0..).zip(message.chunks(block_len)).flat_map(|(i, block)| xor(block, &keystream(i))).collect()
}
