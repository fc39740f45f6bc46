//! The blocks of counter mode. The Gray codes of consecutive counters differ in one bit, so the
//! product changes by one element or its inverse. Counters are public.

use crate::Spring;
use crate::key::{Element, QUARTER_BITS, QUARTERS, Tables, cyclic_product};
use crate::product::{Product, has_bit, lane_numbers, product_of};
use crate::round::round;
use mode_kit::simd::{Kernel, LANE, TUNED_LANES, Vector};

const MAX_LANES: usize = if TUNED_LANES > 1 { TUNED_LANES } else { 1 };

/// A place in the keystream, at a batch of as many counters as there are lanes.
#[derive(Clone)]
pub(crate) struct Cursor {
    nonce: [u8; 12],
    /// The first counter of the batch.
    first: Option<u32>,
    /// The product for all but the low bits, in which the lanes differ.
    shared: Element,
    outputs: [[u8; LANE]; MAX_LANES],
}

impl Cursor {
    #[inline]
    pub(crate) fn new(nonce: &[u8; 12]) -> Self {
        Self { nonce: *nonce, first: None, shared: Element::ZERO, outputs: [[0; LANE]; MAX_LANES] }
    }

    /// Fills `blocks` from `counter` on. That is cheap from the current batch or the next.
    #[inline]
    pub(crate) fn blocks(&mut self, spring: &Spring, mut counter: u32, blocks: &mut [u128]) {
        let lane_mask = spring.0.engine.lanes() as u32 - 1;
        for block in blocks {
            if self.first != Some(counter & !lane_mask) {
                self.move_to(spring, counter & !lane_mask);
            }
            *block = u128::from_be_bytes(self.outputs[(counter & lane_mask) as usize % MAX_LANES]);
            counter = counter.wrapping_add(1);
        }
    }

    fn move_to(&mut self, spring: &Spring, first: u32) {
        let (tables, engine) = (&spring.0.tables, spring.0.engine);
        let lanes = engine.lanes() as u32;
        let shared_bits = (first ^ first >> 1) & !(lanes - 1);
        let follows = first > 0 && self.first == Some(first - lanes);
        if !follows {
            let mut input = [0; LANE];
            input[..12].copy_from_slice(&self.nonce);
            input[12..].copy_from_slice(&shared_bits.to_be_bytes());
            engine.run(Start(tables, &input, &mut self.shared));
        }
        self.first = Some(first);
        let flipped = first.trailing_zeros() % 32;
        let step = follows.then_some((flipped as usize, shared_bits >> flipped & 1 == 1));
        engine.run(Batch { tables, cursor: self, first, step });
    }
}

struct Start<'a>(&'a Tables, &'a [u8; LANE], &'a mut Element);

impl Kernel for Start<'_> {
    type Output = ();

    #[inline(always)]
    fn run<V: Vector>(self, token: V::Token) {
        product_of::<V>(token, self.0, self.1).store(self.2);
    }
}

struct Batch<'a> {
    tables: &'a Tables,
    cursor: &'a mut Cursor,
    first: u32,
    /// The bit of the Gray code that has changed since the last batch, and whether it is now set.
    step: Option<(usize, bool)>,
}

impl Kernel for Batch<'_> {
    type Output = ();

    #[inline(always)]
    fn run<V: Vector>(self, token: V::Token) {
        let Self { tables, cursor, first, step } = self;
        if let Some((flipped, is_set)) = step {
            let bit = QUARTER_BITS - 1 - flipped % QUARTER_BITS;
            let mut shared = Product::<V::Lane>::load(token, &cursor.shared);
            // Subtraction without a branch, which the Gray code would mispredict.
            let negate = V::Lane::constant(token, u128::from(is_set).wrapping_sub(1));
            for index in 0..8 {
                let row = V::Lane::load(token, &tables.logarithms[bit][index][QUARTERS - 1]);
                shared.logarithms[index] =
                    shared.logarithms[index].add8((row ^ negate).sub8(negate));
            }
            let factor = V::Lane::load(token, &tables.counter_parities[bit][usize::from(is_set)]);
            shared.parity = cyclic_product(shared.parity, factor);
            shared.store(&mut cursor.shared);
        }

        let mut product = Product::<V>::load(token, &cursor.shared);
        if const { V::LANES > 1 } {
            let low_byte = u128::from_le_bytes([first as u8; LANE]);
            let counters = V::constant(token, low_byte) ^ lane_numbers(token, 1);
            let gray = counters ^ counters.shr16(1);
            let masks =
                [if V::LANES > 2 { has_bit(gray, 1) } else { V::zero(token) }, has_bit(gray, 0)];
            let parity =
                product.select_pair::<false>(tables, QUARTERS - 1, QUARTER_BITS / 2 - 1, masks);
            product.parity = cyclic_product(product.parity, parity);
        }
        round(&product).store(cursor.outputs.as_flattened_mut());
    }
}
