//! SAEB over AES, Speck and Simon.

use super::aes::Aes;
use super::{Sealer, le128, xor, zpad};

/// SAEB over any block cipher, with the block, both rates and the tag in bytes.
pub fn saeb(
    cipher: impl Fn(&[u8]) -> Vec<u8> + 'static,
    [n, header_rate, rate, tag_len]: [usize; 4],
) -> Sealer {
    Box::new(move |nonce, header, message| {
        let take_in = |state: &mut Vec<u8>, string: &[u8], rate: usize| {
            let blocks: Vec<&[u8]> =
                if string.is_empty() { vec![&[]] } else { string.chunks(rate).collect() };
            let mut output = vec![];
            for (i, block) in blocks.iter().enumerate() {
                state.iter_mut().zip(*block).for_each(|(byte, other)| *byte ^= other);
                output.extend(&state[..block.len()]);
                if block.len() < rate {
                    state[block.len()] ^= 0x80;
                    state[n - 1] ^= 2;
                } else if i == blocks.len() - 1 {
                    state[n - 1] ^= 1;
                }
                *state = cipher(state);
            }
            output
        };
        let mut state = vec![0; n];
        take_in(&mut state, header, header_rate);
        state = cipher(&xor(&state, &[zpad(n - 1, nonce), vec![3]].concat()));
        let ciphertext = take_in(&mut state, message, rate);
        [&ciphertext, &state[..tag_len]].concat()
    })
}

/// With AES.
pub fn aes<const HEADER_RATE: usize, const RATE: usize, const TAG: usize>(key: &[u8]) -> Sealer {
    let aes = Aes::new(key);
    saeb(move |block| aes.encrypt(block), [16, HEADER_RATE, RATE, TAG])
}

type Pair = (u64, u64);

fn halves(bytes: &[u8]) -> Pair {
    let value = le128(bytes).swap_bytes();
    ((value >> 64) as u64, value as u64)
}

/// SAEB over a cipher given by its round on a block and a key, both in printed order.
fn over_rounds(
    key: &[u8],
    rounds: usize,
    round: fn((Pair, Pair), usize) -> (Pair, Pair),
) -> Sealer {
    let key = halves(key);
    let cipher = move |block: &[u8]| {
        let ((x, y), _) = (0..rounds).fold((halves(block), key), round);
        [x.to_be_bytes(), y.to_be_bytes()].concat()
    };
    saeb(cipher, [16, 15, 8, 16])
}

fn speck_round((x, y): Pair, key: u64) -> Pair {
    let x = x.rotate_right(8).wrapping_add(y) ^ key;
    (x, y.rotate_left(3) ^ x)
}

/// The round keys of Speck128/128, joined.
pub fn speck_round_keys(key: &[u8]) -> Vec<u8> {
    let next = |key: &mut Pair, i: u64| Some(std::mem::replace(key, speck_round(*key, i)).1);
    (0..32).scan(halves(key), next).flat_map(u64::to_le_bytes).collect()
}

/// With Speck128/128.
pub fn speck(key: &[u8]) -> Sealer {
    over_rounds(key, 32, |(block, key), i| (speck_round(block, key.1), speck_round(key, i as u64)))
}

/// With Simon128/128.
pub fn simon(key: &[u8]) -> Sealer {
    const Z: &[u8] = b"10101111011100000011010010011000101000010001111110010110110011";
    over_rounds(key, 68, |((x, y), (k1, k0)), i| {
        let mixed = y ^ (x.rotate_left(1) & x.rotate_left(8)) ^ x.rotate_left(2) ^ k0;
        let next = !k0 ^ 3 ^ u64::from(Z[i % 62] - b'0') ^ k1.rotate_right(3) ^ k1.rotate_right(4);
        ((mixed, x), (next, k1))
    })
}
