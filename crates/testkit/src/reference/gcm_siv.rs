//! RFC 8452, the 2015 GCM-SIV, and the GCM that both are made from.

use super::aes::Aes;
use super::{Sealer, le128, stream, xor, zpad};

/// The low terms of both fields' modulus, with the bits reversed (RFC 8452, appendix A).
const REDUCTION: u128 = 0xe1 << 120;

/// a · b · x^-128 in POLYVAL's field.
pub fn dot(a: u128, b: u128) -> u128 {
    (0..128).fold(0, |sum, bit| {
        let sum = sum ^ (a * (b >> bit & 1));
        (sum >> 1) ^ ((sum & 1) * REDUCTION)
    })
}

/// GHASH of whole blocks, as NIST SP 800-38D computes it.
pub fn ghash(key: &[u8], blocks: &[u8]) -> Vec<u8> {
    let multiply = |x: u128| {
        let (mut sum, mut v) = (0, le128(key).swap_bytes());
        for bit in (0..128).rev() {
            sum ^= v * (x >> bit & 1);
            v = (v >> 1) ^ ((v & 1) * REDUCTION);
        }
        sum
    };
    let hash = blocks.chunks(16).fold(0, |y, block| multiply(y ^ le128(block).swap_bytes()));
    hash.to_be_bytes().to_vec()
}

fn hash_input(associated_data: &[u8], message: &[u8], encode: fn(u64) -> [u8; 8]) -> Vec<u8> {
    let bits = |bytes: &[u8]| encode(8 * bytes.len() as u64).to_vec();
    [zpad(16, associated_data), zpad(16, message), bits(associated_data), bits(message)].concat()
}

/// The POLYVAL key and the AES key of one nonce.
pub fn message_keys(key: &[u8], nonce: &[u8]) -> (u128, Vec<u8>) {
    let aes = Aes::new(key);
    let derived: Vec<u8> = (0..2 + key.len() as u32 / 8)
        .flat_map(|i| aes.encrypt(&[&i.to_le_bytes(), nonce].concat())[..8].to_vec())
        .collect();
    (le128(&derived[..16]), derived[16..].to_vec())
}

/// POLYVAL of the padded associated data, the padded message and their lengths.
pub fn polyval(key: u128, associated_data: &[u8], message: &[u8]) -> u128 {
    let blocks = hash_input(associated_data, message, u64::to_le_bytes);
    blocks.chunks(16).fold(0, |sum, block| dot(sum ^ le128(block), key))
}

/// AES-GCM-SIV.
pub fn rfc8452(key: &[u8]) -> Sealer {
    let key = key.to_vec();
    Box::new(move |nonce, associated_data, message| {
        let (hash_key, aes_key) = message_keys(&key, nonce);
        let aes = Aes::new(&aes_key);
        let mut sum =
            xor(&polyval(hash_key, associated_data, message).to_le_bytes(), &zpad(16, nonce));
        sum[15] &= 0x7f;
        let tag = aes.encrypt(&sum);
        let ciphertext = stream(message, 16, |i| {
            let count = (le128(&tag) as u32).wrapping_add(i as u32);
            aes.encrypt(&[&count.to_le_bytes(), &tag[4..15], &[tag[15] | 0x80]].concat())
        });
        [ciphertext, tag].concat()
    })
}

/// The paper's mode, with as many keys as `key` holds.
pub fn paper(key: &[u8]) -> Sealer {
    if key.len() == 16 {
        return paper(&[0u128, 1].map(|i| Aes::new(key).encrypt(&i.to_be_bytes())).concat());
    }
    let hash_key = key[..16].to_vec();
    let (tag_key, stream_key) = (Aes::new(&key[16..32]), Aes::new(&key[key.len() - 16..]));
    let bit = if key.len() == 32 { 0x80 } else { 0 };
    Box::new(move |nonce, associated_data, message| {
        let hash = ghash(&hash_key, &hash_input(associated_data, message, u64::to_be_bytes));
        let mut sum = xor(&hash, &[&vec![0; 16 - nonce.len()], nonce].concat());
        sum[0] &= !bit;
        let tag = tag_key.encrypt(&sum);
        let ciphertext = stream(message, 16, |i| {
            stream_key.encrypt(&[&[tag[0] | bit], &tag[1..12], &(i as u32).to_be_bytes()].concat())
        });
        [ciphertext, tag].concat()
    })
}

/// GCM's pre-counter block J.
pub fn pre_counter(key: &[u8], nonce: &[u8]) -> Vec<u8> {
    match nonce.len() {
        12 => [nonce, &[0, 0, 0, 1]].concat(),
        _ => ghash(&Aes::new(key).encrypt(&[0; 16]), &hash_input(&[], nonce, u64::to_be_bytes)),
    }
}

/// A nonce of 16 bytes under which GCM's counter wraps to zero after so many blocks of message.
pub fn wrapping_nonce(key: &[u8], blocks: u32) -> Vec<u8> {
    let multiply = |a: &Vec<u8>, b: &Vec<u8>| ghash(a, b);
    let hash_key = Aes::new(key).encrypt(&[0; 16]);
    // The inverse is the power 2^128 - 2.
    let power =
        (1..127).fold(hash_key.clone(), |power, _| multiply(&multiply(&power, &power), &hash_key));
    let inverse = multiply(&power, &power);
    // J = (N · H + L) · H.
    let wanted = [&b"left as is: "[..], &(u32::MAX - blocks).to_be_bytes()].concat();
    let nonce = multiply(&xor(&multiply(&wanted, &inverse), &128u128.to_be_bytes()), &inverse);
    assert_eq!(pre_counter(key, &nonce), wanted);
    nonce
}

/// AES-GCM, with a tag of `TAG` bytes.
pub fn plain_gcm<const TAG: usize>(key: &[u8]) -> Sealer {
    let (aes, key) = (Aes::new(key), key.to_vec());
    let hash_key = aes.encrypt(&[0; 16]);
    Box::new(move |nonce, associated_data, message| {
        let first = pre_counter(&key, nonce);
        let start = u32::from_be_bytes(first[12..].try_into().expect("four bytes"));
        let block = |step: u32| {
            aes.encrypt(&[&first[..12], &start.wrapping_add(step).to_be_bytes()].concat())
        };
        let ciphertext = stream(message, 16, |i| block(i as u32 + 1));
        let hash = ghash(&hash_key, &hash_input(associated_data, &ciphertext, u64::to_be_bytes));
        [&ciphertext, &xor(&hash, &block(0))[..TAG]].concat()
    })
}
