//! AES encryption, after FIPS 197.

use std::sync::LazyLock;

fn double(byte: u8) -> u8 {
    (byte << 1) ^ ((byte >> 7) * 0x1b)
}

static SBOX: LazyLock<[u8; 256]> = LazyLock::new(|| {
    // 3 generates the field, so the inverse of 3^i is 3^(255 - i).
    let powers: Vec<u8> =
        std::iter::successors(Some(1), |&x| Some(x ^ double(x))).take(256).collect();
    let mut sbox = [0x63; 256];
    for i in 0..255 {
        sbox[usize::from(powers[i])] =
            (0..5).fold(0x63, |sum, n| sum ^ powers[255 - i].rotate_left(n));
    }
    sbox
});

/// An expanded key of 16, 24 or 32 bytes.
pub struct Aes(Vec<[u8; 4]>);

impl Aes {
    /// Expands `key`.
    pub fn new(key: &[u8]) -> Self {
        let mut words: Vec<[u8; 4]> = key.as_chunks().0.to_vec();
        let n = words.len();
        let mut constant = 1;
        for i in n..4 * (n + 7) {
            let mut word = words[i - 1];
            if i % n == 0 || (n == 8 && i % n == 4) {
                word = word.map(|byte| SBOX[usize::from(byte)]);
            }
            if i % n == 0 {
                word.rotate_left(1);
                word[0] ^= constant;
                constant = double(constant);
            }
            words.push([0, 1, 2, 3].map(|row| word[row] ^ words[i - n][row]));
        }
        Self(words)
    }

    /// All the round keys, joined.
    pub fn round_keys(&self) -> &[u8] {
        self.0.as_flattened()
    }

    /// Encrypts one block.
    pub fn encrypt(&self, block: &[u8]) -> Vec<u8> {
        let (keys, sbox) = (self.round_keys(), &*SBOX);
        let rounds = keys.len() / 16 - 1;
        let mut state: [u8; 16] = std::array::from_fn(|i| block[i] ^ keys[i]);
        for round in 1..=rounds {
            let shifted: [u8; 16] = std::array::from_fn(|i| sbox[usize::from(state[5 * i % 16])]);
            for i in 0..16 {
                let [a, b, c, d] = [0, 1, 2, 3].map(|row| shifted[i / 4 * 4 + (i + row) % 4]);
                let mixed = if round < rounds { double(a ^ b) ^ b ^ c ^ d } else { a };
                state[i] = mixed ^ keys[16 * round + i];
            }
        }
        state.to_vec()
    }
}
