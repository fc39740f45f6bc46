//! SPRING by schoolbook multiplication in Z_514\[X\] / (X^128 + 1), with no transform.

use super::zpad;
use blake2::{Blake2b512, Digest};
use std::cell::RefCell;
use std::collections::HashMap;

/// The bytes of one key's material.
pub const MATERIAL_LEN: usize = 129 * 144;

/// A string of bits, the most significant of each byte first.
pub type Bits = Vec<bool>;

/// The bits of some bytes.
pub fn bits(bytes: &[u8]) -> Bits {
    bytes.iter().flat_map(|byte| (0..8).map(move |i| byte << i & 0x80 != 0)).collect()
}

/// The bytes of some bits, with zeros added to the last.
pub fn bytes(bits: &[bool]) -> Vec<u8> {
    let byte = |bits: &[bool]| (0..).zip(bits).map(|(i, &bit)| u8::from(bit) << (7 - i)).sum();
    bits.chunks(8).map(byte).collect()
}

/// The key expansion.
pub fn expand(label: &str, key: &[u8], len: usize) -> Vec<u8> {
    let hash =
        |i: u32| Blake2b512::digest([&zpad(16, label.as_bytes()), key, &i.to_le_bytes()].concat());
    (0..).flat_map(hash).take(len).collect()
}

/// The coefficients of the unit that 144 bytes stand for.
pub fn unit(element: &[u8]) -> Vec<i16> {
    let powers: Vec<usize> =
        std::iter::successors(Some(1), |x| Some(3 * x % 257)).take(256).collect();
    let mut odd = bits(&element[128..]);
    odd[127] = odd[..127].iter().filter(|&&bit| bit).count() % 2 == 0;
    let coefficient = |i: usize| {
        let term = |k: usize| powers[usize::from(element[k]).wrapping_sub((2 * k + 1) * i) % 256];
        let residue = 255 * (0..128).map(term).sum::<usize>() % 257;
        (residue + 257 * ((residue + usize::from(odd[i])) % 2)) as i16
    };
    (0..128).map(coefficient).collect()
}

fn multiply(a: &[i16], b: &[i16]) -> Vec<i16> {
    // b's coefficients from X^127 down to X^-127, where X^-n = -X^(128 - n).
    let descending: Vec<i16> = b.iter().rev().copied().chain(b.iter().rev().map(|x| -x)).collect();
    let term = |(&a, &b): (&i16, &i16)| i32::from(a).wrapping_mul(b.into());
    let coefficient =
        |i: usize| a.iter().zip(&descending[127 - i..]).map(term).fold(0, i32::wrapping_add);
    (0..128).map(|i| coefficient(i).rem_euclid(514) as i16).collect()
}

/// A key. It remembers its answers, because tests ask for the same ones many times.
pub struct Spring(Vec<Vec<i16>>, RefCell<HashMap<Bits, Bits>>);

impl Spring {
    /// From the first [`MATERIAL_LEN`] bytes of `material`.
    pub fn new(material: &[u8]) -> Self {
        Self(material[..MATERIAL_LEN].chunks(144).map(unit).collect(), RefCell::default())
    }

    /// From 128 bits to 127.
    pub fn evaluate(&self, input: &[bool]) -> Bits {
        assert_eq!(input.len(), 128);
        if self.1.borrow().len() > 50_000 {
            self.1.take();
        }
        let compute = || {
            let chosen = self.0[1..].iter().zip(input).filter(|&(_, &bit)| bit);
            let product = chosen.fold(self.0[0].clone(), |product, (s, _)| multiply(&product, s));
            product[..127].iter().map(|&coefficient| coefficient >= 257).collect()
        };
        self.1.borrow_mut().entry(input.to_vec()).or_insert_with(compute).clone()
    }

    /// The block of counter mode at `index`.
    pub fn keystream_block(&self, nonce: &[u8], index: u32) -> Bits {
        self.evaluate(&bits(&[nonce, &(index ^ (index >> 1)).to_be_bytes()].concat()))
    }
}
