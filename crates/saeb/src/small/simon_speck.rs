//! Simon128/128 and Speck128/128. A block or a key is two big-endian words, in the order that the
//! designers print them.

type Pair = (u64, u64);

#[inline(always)]
fn pair([a, b, c, d]: [u32; 4]) -> Pair {
    (u64::from(a) << 32 | u64::from(b), u64::from(c) << 32 | u64::from(d))
}

#[inline(always)]
fn bytes((x, y): Pair) -> [u8; 16] {
    (u128::from(x) << 64 | u128::from(y)).to_be_bytes()
}

#[inline(always)]
pub(super) fn simon(block: [u32; 4], key: [u32; 4]) -> [u8; 16] {
    // The constant sequence of 62 bits, from bit 0.
    const Z: u64 = 0x3369_f885_192c_0ef5;
    let ((mut x, mut y), (mut k1, mut k0)) = (pair(block), pair(key));
    for round in 0..68 {
        (x, y) = (y ^ (x.rotate_left(1) & x.rotate_left(8)) ^ x.rotate_left(2) ^ k0, x);
        let z = Z >> if round < 62 { round } else { round - 62 } & 1;
        (k0, k1) = (k1, !k0 ^ 3 ^ z ^ k1.rotate_right(3) ^ k1.rotate_right(4));
    }
    bytes((x, y))
}

#[inline(always)]
pub(super) fn speck(block: [u32; 4], key: [u32; 4]) -> [u8; 16] {
    let mix = |(x, y): Pair, key: u64| {
        let x = x.rotate_right(8).wrapping_add(y) ^ key;
        (x, y.rotate_left(3) ^ x)
    };
    let (mut block, mut key) = (pair(block), pair(key));
    for round in 0..32u32 {
        block = mix(block, key.1);
        key = mix(key, round.into());
    }
    bytes(block)
}
