//! OPP, MRO, MRS and MRSO, with `R` rounds.

use super::{Sealer, stream, words, xor, zpad};

fn bytes(words: &[u64]) -> Vec<u8> {
    words.iter().flat_map(|word| word.to_le_bytes()).collect()
}

/// The BLAKE2b permutation.
pub fn permute(rounds: usize, block: &[u8]) -> Vec<u8> {
    let mut s = words(block);
    for step in 0..8 * rounds {
        let (column, slant) = (step % 4, step / 4 % 2);
        let [a, b, c, d] = [0, 1, 2, 3].map(|row| 4 * row + (column + row * slant) % 4);
        for (x, y, z, rotation) in [(a, b, d, 32), (c, d, b, 24), (a, b, d, 16), (c, d, b, 63)] {
            s[x] = s[x].wrapping_add(s[y]);
            s[z] = (s[z] ^ s[x]).rotate_right(rotation);
        }
    }
    bytes(&s)
}

fn alpha(mask: &[u8]) -> Vec<u8> {
    let x = words(mask);
    [&mask[8..], &(x[0].rotate_left(53) ^ (x[5] << 13)).to_le_bytes()].concat()
}

/// MEM under one key and nonce, with α^i(L) for the first so many i.
pub struct Tweakable(usize, Vec<Vec<u8>>);

impl Tweakable {
    /// Ready for strings of up to `len` bytes.
    pub fn new(rounds: usize, key: &[u8], nonce: &[u8], len: usize) -> Self {
        let base = permute(rounds, &[nonce, &[0; 64], &bytes(&[rounds as u64, 256]), key].concat());
        let masks = std::iter::successors(Some(base), |mask| Some(alpha(mask)));
        Self(rounds, masks.take(len / 128 + 1).collect())
    }

    /// The mask γ^k β^j α^i (L).
    pub fn mask(&self, i: usize, j: usize, k: usize) -> Vec<u8> {
        let mask = (0..j).fold(self.1[i].clone(), |x, _| xor(&alpha(&x), &x));
        (0..k).fold(mask, |x, _| xor(&xor(&alpha(&alpha(&x)), &alpha(&x)), &x))
    }

    /// E(i, j, k; block).
    pub fn encrypt(&self, i: usize, j: usize, k: usize, block: &[u8]) -> Vec<u8> {
        let mask = self.mask(i, j, k);
        xor(&permute(self.0, &xor(block, &mask)), &mask)
    }

    fn counter_mode(&self, tag: &[u8], message: &[u8]) -> Vec<u8> {
        stream(message, 128, |i| self.encrypt(0, 0, 1, &[tag, &[0; 88], &i.to_le_bytes()].concat()))
    }
}

fn pad(block: &[u8]) -> Vec<u8> {
    if block.len() == 128 { block.to_vec() } else { zpad(128, &[block, &[1]].concat()) }
}

/// OPP.
pub fn opp<const R: usize>(key: &[u8]) -> Sealer {
    let key = key.to_vec();
    Box::new(move |nonce, associated_data, message| {
        let mem = Tweakable::new(R, &key, nonce, associated_data.len().max(message.len()));
        let (mut associated_sum, mut checksum, mut sealed) = (vec![0; 128], vec![0; 128], vec![]);
        for (i, block) in associated_data.chunks(128).enumerate() {
            associated_sum = xor(
                &associated_sum,
                &mem.encrypt(i, usize::from(block.len() < 128), 0, &pad(block)),
            );
        }
        for (i, block) in message.chunks(128).enumerate() {
            checksum = xor(&checksum, &pad(block));
            sealed.extend(match block.len() {
                128 => mem.encrypt(i, 0, 1, block),
                _ => xor(block, &mem.encrypt(i, 1, 1, &[0; 128])),
            });
        }
        let j = if message.len() % 128 == 0 { 2 } else { 3 };
        sealed
            .extend(xor(&associated_sum[..32], &mem.encrypt(message.len() / 128, j, 1, &checksum)));
        sealed
    })
}

/// MRO.
pub fn mro<const R: usize>(key: &[u8]) -> Sealer {
    let key = key.to_vec();
    Box::new(move |nonce, associated_data, message| {
        let mem = Tweakable::new(R, &key, nonce, associated_data.len().max(message.len()));
        let mut sum =
            [vec![0; 112], bytes(&[associated_data.len() as u64, message.len() as u64])].concat();
        for (j, string) in [associated_data, message].into_iter().enumerate() {
            for (i, block) in string.chunks(128).enumerate() {
                sum = xor(&sum, &mem.encrypt(i, j, 0, &pad(block)));
            }
        }
        let tag = &mem.encrypt(0, 2, 0, &sum)[..32];
        [&mem.counter_mode(tag, message), tag].concat()
    })
}

fn start(rounds: usize, key: &[u8], front: &[u8], phase: u64) -> Vec<u8> {
    [&zpad(72, front), &bytes(&[rounds as u64, 256, phase]), key].concat()
}

fn mrs_tag(
    rounds: usize,
    key: &[u8],
    nonce: &[u8],
    associated_data: &[u8],
    message: &[u8],
) -> Vec<u8> {
    let lengths = bytes(&[associated_data.len() as u64, message.len() as u64]);
    let blocks = associated_data.chunks(128).chain(message.chunks(128)).chain([&lengths[..]]);
    let absorb = |state: Vec<u8>, block: &[u8]| xor(&permute(rounds, &state), &zpad(128, block));
    permute(rounds, &blocks.fold(start(rounds, key, nonce, 0), absorb))[..32].to_vec()
}

/// MRS.
pub fn mrs<const R: usize>(key: &[u8]) -> Sealer {
    let key = key.to_vec();
    Box::new(move |nonce, associated_data, message| {
        let tag = mrs_tag(R, &key, nonce, associated_data, message);
        let (mut state, mut ciphertext) = (start(R, &key, &tag, 1), vec![]);
        for block in message.chunks(96) {
            state = xor(&permute(R, &state), &zpad(128, block));
            ciphertext.extend(&state[..block.len()]);
        }
        [ciphertext, tag].concat()
    })
}

/// MRSO.
pub fn mrso<const R: usize>(key: &[u8]) -> Sealer {
    let key = key.to_vec();
    Box::new(move |nonce, associated_data, message| {
        let tag = mrs_tag(R, &key, nonce, associated_data, message);
        [Tweakable::new(R, &key, nonce, 0).counter_mode(&tag, message), tag].concat()
    })
}
