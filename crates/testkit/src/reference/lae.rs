//! LAE1, LAE2 and LAE3, on strings of bits.

use super::spring::{Bits, MATERIAL_LEN, Spring, bits, bytes, expand};
use super::{Sealer, le128, zpad};

fn xor(a: &[bool], b: &[bool]) -> Bits {
    a.iter().zip(b).map(|(a, b)| a ^ b).collect()
}

fn fill(block: &[bool]) -> Bits {
    [block, &vec![false; 127 - block.len()]].concat()
}

fn pad(block: &[bool]) -> Bits {
    if block.len() == 127 { block.to_vec() } else { fill(&[block, &[true]].concat()) }
}

/// Times x, modulo x^127 + x^126 + 1.
fn double(y: &[bool]) -> Bits {
    [&[y[1] ^ y[0]], &y[2..], &[y[0]]].concat()
}

fn blocks(bytes: &[u8]) -> Vec<Bits> {
    bits(bytes).chunks(127).map(Vec::from).collect()
}

fn at_least_one_block(bytes: &[u8]) -> Vec<Bits> {
    if bytes.is_empty() { vec![vec![]] } else { blocks(bytes) }
}

fn f(spring: &Spring, y: &[bool]) -> Bits {
    spring.evaluate(&[y, &[false]].concat())
}

fn with_31_bits(nonce: &[u8], number: usize) -> Bits {
    [&bits(nonce), &bits(&(number as u32).to_be_bytes())[1..]].concat()
}

fn counter_mode(spring: &Spring, nonce: &[u8], message: &[u8]) -> Vec<u8> {
    let encrypt = |(i, block): (u32, Bits)| xor(&block, &spring.keystream_block(nonce, i));
    bytes(&(1..).zip(blocks(message)).flat_map(encrypt).collect::<Bits>())
}

/// LAE1. Its material is two SPRING keys and then the 16 bytes of K3.
pub fn lae1(key: &[u8]) -> Sealer {
    let material = expand("LAE1", key, 2 * MATERIAL_LEN + 16);
    let (first, second) = (Spring::new(&material), Spring::new(&material[MATERIAL_LEN..]));
    let k3 = bits(&material[2 * MATERIAL_LEN..])[..127].to_vec();
    Box::new(move |nonce, associated_data, message| {
        let mut chained = [blocks(associated_data), at_least_one_block(message)].concat();
        let last = chained.pop().expect("at least one block");
        let start = f(&second, &with_31_bits(nonce, associated_data.len()));
        let y = chained.iter().fold(start, |y, block| f(&second, &xor(&y, &fill(block))));
        let w = if last.len() == 127 { double(&k3) } else { k3.clone() };
        let tag = f(&second, &xor(&xor(&y, &pad(&last)), &w));
        [counter_mode(&first, nonce, message), bytes(&tag[..120])].concat()
    })
}

/// LAE2. Its material is a SPRING key and then the 16 bytes of the hash key.
pub fn lae2(key: &[u8]) -> Sealer {
    let material = expand("LAE2", key, MATERIAL_LEN + 16);
    let (spring, h) = (Spring::new(&material), le128(&material[MATERIAL_LEN..]).swap_bytes());
    let times_h = move |y: u128| {
        let step = |sum: u128, bit: u32| {
            (sum << 1) ^ ((sum >> 127) * (0xc2 << 120 | 1)) ^ (y * (h >> bit & 1))
        };
        (0..128).rev().fold(0, step)
    };
    Box::new(move |nonce, associated_data, message| {
        let ciphertext = counter_mode(&spring, nonce, message);
        let mut hashed = zpad(16, associated_data);
        hashed.extend(blocks(&ciphertext).iter().flat_map(|block| bytes(&fill(block))));
        hashed.extend(
            [associated_data, message].iter().flat_map(|x| (8 * x.len() as u64).to_be_bytes()),
        );
        let y = hashed.chunks(16).fold(0, |y, block| times_h(y ^ le128(block).swap_bytes()));
        let tag = xor(&bits(&y.to_be_bytes())[..120], &spring.keystream_block(nonce, 0));
        [ciphertext, bytes(&tag)].concat()
    })
}

/// The first δ of LAE3 and its doublings, each as 127 bits and then a zero.
pub fn lae3_masks(key: &[u8], nonce: &[u8]) -> Vec<Vec<u8>> {
    let delta = f(&Spring::new(&expand("LAE3", key, MATERIAL_LEN)), &with_31_bits(nonce, 0));
    let masks = std::iter::successors(Some(delta), |mask| Some(double(mask)));
    masks.take(122).map(|mask| bytes(&mask)).collect()
}

/// LAE3.
pub fn lae3(key: &[u8]) -> Sealer {
    let spring = Spring::new(&expand("LAE3", key, MATERIAL_LEN));
    Box::new(move |nonce, associated_data, message| {
        let f = |a: &[bool], b: &[bool]| f(&spring, &xor(a, b));
        let zero = fill(&[]);
        let delta_of = |t: usize| f(&with_31_bits(nonce, t / 120), &zero);
        let message = at_least_one_block(message);
        let (mut sealed, mut sum, mut tag) = (vec![], zero.clone(), vec![]);
        for (t, group) in message.chunks(2).enumerate() {
            let (delta, is_last) = (delta_of(t), 2 * t + 2 >= message.len());
            let mut l = (0..2 + t % 120).fold(delta.clone(), |l, _| double(&l));
            if let [m1, m2] = group {
                let z = f(&l, m1);
                let x = xor(m2, &z);
                l = xor(&l, &delta);
                let y = xor(&f(&l, &pad(&x)), m1);
                sum = xor(&sum, &if is_last { xor(&z, &pad(&x)) } else { m2.clone() });
                sealed.extend(if is_last { [y, x] } else { [x, y] }.concat());
            } else {
                sealed.extend(xor(&group[0], &f(&l, &zero)));
                sum = xor(&sum, &pad(&group[0]));
            }
            if is_last {
                let full = group[group.len() - 1].len() == 127;
                tag = f(&xor(&xor(&double(&l), &l), if full { &delta } else { &zero }), &sum);
            }
        }
        if !associated_data.is_empty() {
            let mut mask = delta_of(0);
            for block in [bits(associated_data), vec![true]].concat().chunks(127) {
                mask = double(&mask);
                tag = xor(&tag, &spring.evaluate(&[xor(&mask, &fill(block)), vec![true]].concat()));
            }
        }
        [bytes(&sealed), bytes(&tag[..120])].concat()
    })
}
