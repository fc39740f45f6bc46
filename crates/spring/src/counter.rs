//! The blocks of counter mode. Counters are public.
//!
//! A run of as many counters as there are lanes has Gray codes that differ only in their low bits,
//! and each lane keeps one value of those. From one run to the next, one of the other bits flips, so
//! every lane is multiplied by the same element or by its inverse.

use crate::Spring;
use crate::key::{Lane, QUARTER_BITS, QUARTERS, Tables};
use crate::parity::cyclic_product;
use crate::product::{Product, product_of};
use crate::round::round;
use mode_kit::simd::{Kernel, LANE, TUNED_LANES, Vector};

const MAX_LANES: usize = if TUNED_LANES > 1 { TUNED_LANES } else { 1 };

/// A place in the keystream.
#[derive(Clone)]
#[repr(C)]
#[cfg_attr(target_arch = "x86_64", repr(align(64)))]
pub(crate) struct Cursor {
    /// The products of the current run: eight vectors of logarithms, and one of parities.
    products: [[Lane; MAX_LANES]; 9],
    /// Its blocks, in the order of their counters.
    outputs: [u128; MAX_LANES],
    /// The nonce, and a counter of zero.
    input: u128,
    /// The first counter of the current run.
    first: Option<u32>,
}

#[cfg_attr(optimised, inline(always))]
fn gray(counter: u32) -> u32 {
    counter ^ counter >> 1
}

/// `product` times the element of `bit` of the counter, or times its inverse.
#[cfg_attr(optimised, inline(always))]
fn flip<V: Vector>(mut product: Product<V>, tables: &Tables, bit: u32, is_set: bool) -> Product<V> {
    let (token, index) = (product.parity.token(), QUARTER_BITS - 1 - bit as usize % QUARTER_BITS);
    for (sum, row) in product.logarithms.iter_mut().zip(&tables.logarithms[index]) {
        let logarithms = V::splat(V::Lane::load(token, &row[QUARTERS - 1]));
        *sum = if is_set { sum.add8(logarithms) } else { sum.sub8(logarithms) };
    }
    let factor = V::Lane::load(token, &tables.counter_parities[index][usize::from(is_set)]);
    product.parity = cyclic_product(product.parity, V::splat(factor));
    product
}

impl Cursor {
    #[inline]
    pub(crate) fn new(nonce: &[u8; 12]) -> Self {
        let mut input = [0; LANE];
        input[..12].copy_from_slice(nonce);
        Self {
            products: [[[0; LANE]; MAX_LANES]; 9],
            outputs: [0; MAX_LANES],
            input: u128::from_be_bytes(input),
            first: None,
        }
    }

    /// Fills `blocks` from `counter` on. That is cheap from the current run or the next.
    #[inline]
    pub(crate) fn blocks(&mut self, spring: &Spring, counter: u32, blocks: &mut [u128]) {
        if blocks.is_empty() {
            return;
        }
        let (tables, engine) = (&spring.0.tables, spring.0.engine);
        let lanes = engine.lanes() as u32;
        let first = counter & !(lanes - 1);
        let is_near =
            self.first.is_some_and(|now| first == now || first.checked_sub(lanes) == Some(now));
        if !is_near {
            engine.run(Start(tables, self, first));
        }
        engine.run(Continue { tables, cursor: self, counter, blocks, is_rounded: is_near });
    }

    #[cfg_attr(optimised, inline(always))]
    fn load<V: Vector>(&self, token: V::Token) -> Product<V> {
        let mut logarithms = [V::zero(token); 8];
        for index in 0..8 {
            logarithms[index] = V::load(token, self.products[index].as_flattened());
        }
        Product { logarithms, parity: V::load(token, self.products[8].as_flattened()) }
    }

    /// Stores `product` from `lane` on.
    #[cfg_attr(optimised, inline(always))]
    fn store<V: Vector>(&mut self, lane: usize, product: &Product<V>) {
        for index in 0..8 {
            product.logarithms[index].store(self.products[index][lane..].as_flattened_mut());
        }
        product.parity.store(self.products[8][lane..].as_flattened_mut());
    }
}

/// Moves a cursor to the run that starts at a counter, all but the rounding.
struct Start<'a>(&'a Tables, &'a mut Cursor, u32);

impl Kernel for Start<'_> {
    type Output = ();

    #[cfg_attr(optimised, inline(always))]
    fn run<V: Vector>(self, token: V::Token) {
        let Self(tables, cursor, first) = self;
        let high_bits = gray(first) & !(V::LANES as u32 - 1);
        let mut product = product_of::<V>(token, tables, cursor.input | u128::from(high_bits));
        cursor.store(0, &product);
        for step in 1..V::LANES as u32 {
            let (bit, lane) = (step.trailing_zeros(), gray(step));
            product = flip(product, tables, bit, lane >> bit & 1 == 1);
            cursor.store(lane as usize % V::LANES, &product);
        }
        cursor.first = Some(first);
    }
}

struct Continue<'a> {
    tables: &'a Tables,
    cursor: &'a mut Cursor,
    counter: u32,
    blocks: &'a mut [u128],
    is_rounded: bool,
}

impl Kernel for Continue<'_> {
    type Output = ();

    #[cfg_attr(optimised, inline(always))]
    fn run<V: Vector>(self, token: V::Token) {
        let Self { tables, cursor, mut counter, mut blocks, mut is_rounded } = self;
        let low_bits = V::LANES as u32 - 1;
        while !blocks.is_empty() {
            let (first, skipped) = (counter & !low_bits, (counter & low_bits) as usize);
            let run;
            (run, blocks) = blocks.split_at_mut(blocks.len().min(V::LANES - skipped));
            counter = counter.wrapping_add(run.len() as u32);
            if is_rounded && cursor.first == Some(first) {
                run.iter_mut()
                    .zip(&cursor.outputs[skipped..])
                    .for_each(|(block, kept)| *block = *kept);
                continue;
            }
            let mut product = cursor.load::<V>(token);
            if cursor.first != Some(first) {
                let bit = first.trailing_zeros().min(31);
                product = flip(product, tables, bit, gray(first) >> bit & 1 == 1);
                cursor.store(0, &product);
            }
            (cursor.first, is_rounded) = (Some(first), true);
            // Straight to both places: reading them back would wait for the end of the rounding.
            let outputs = round(&product);
            for lane in 0..V::LANES {
                // On two bits, the Gray code is its own inverse.
                let offset = gray((lane as u32 ^ gray(first)) & low_bits) as usize % V::LANES;
                cursor.outputs[offset] = outputs[lane];
                if let Some(block) = run.get_mut(offset.wrapping_sub(skipped)) {
                    *block = outputs[lane];
                }
            }
        }
    }
}
