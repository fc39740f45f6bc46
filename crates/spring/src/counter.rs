//! The products of counter mode. Nonces and counters are public.
//!
//! A run is as many counters as there are lanes. Their Gray codes differ only in the low bits, and
//! each lane keeps one value of those. From one run to the next, one of the other bits flips, so
//! every lane is multiplied by the same element or by its inverse.

use crate::element::{Element, Elements, Lane, MAX_LANES, repeated, set_vector, vector_at};
use crate::key::Tables;
use crate::parity::cyclic_product;
use crate::round::round;
use crate::select;
use simd_kit::{Cpu, LANE, Vector};

/// The products and the outputs of one run.
#[repr(C)]
#[cfg_attr(target_arch = "x86_64", repr(align(64)))]
pub(crate) struct Run {
    logarithms: [[Lane; MAX_LANES]; 8],
    parities: [Lane; MAX_LANES],
    /// In the order of their counters.
    pub(crate) outputs: [u128; MAX_LANES],
    /// The first counter, once there is a run.
    pub(crate) first: Option<u32>,
}

#[cfg_attr(not(unoptimised), inline(always))]
fn gray(counter: u32) -> u32 {
    counter ^ counter >> 1
}

/// Sets or clears, in every lane, the one bit of the Gray code that changes on reaching `counter`.
#[cfg_attr(not(unoptimised), inline(always))]
fn flip<V: Vector>(products: &Elements<V>, tables: &Tables, counter: u32) -> Elements<V> {
    let (token, bit) = (products.parity.token(), counter.trailing_zeros() as usize);
    let is_set = gray(counter) >> bit & 1 == 1;
    let mut logarithms = products.logarithms;
    for (index, sum) in logarithms.iter_mut().enumerate() {
        let term = repeated(token, tables.logarithms_of(bit, index));
        *sum = if is_set { sum.add8(term) } else { sum.sub8(term) };
    }
    let factor = repeated(token, &tables.counter_parities[bit][usize::from(is_set)]);
    Elements { logarithms, parity: cyclic_product(products.parity, factor) }
}

impl Run {
    /// Room for a run.
    pub(crate) const BLANK: Self = Self {
        logarithms: [[[0; LANE]; MAX_LANES]; 8],
        parities: [[0; LANE]; MAX_LANES],
        outputs: [0; MAX_LANES],
        first: None,
    };

    /// Makes the products of the run from the counter `first`. The low 32 bits of `nonce` are zero.
    #[cfg_attr(not(unoptimised), inline(always))]
    pub(crate) fn start<V: Vector>(
        &mut self,
        cpu: Cpu<'_, V>,
        tables: &Tables,
        nonce: u128,
        first: u32,
    ) {
        let token = cpu.token();
        let high_bits = gray(first) & !(V::LANES as u32 - 1);
        let mut product = [Element::BLANK];
        select::public(cpu, tables, nonce | u128::from(high_bits), &mut product[0]);
        // The low bits of the lanes are the first Gray codes: 0, 1, 3 and 2.
        let mut lanes = [Elements::gather(token, &product); 4];
        for lane in 1..V::LANES {
            lanes[lane] = flip(&lanes[lane - 1], tables, lane as u32);
        }
        self.store(&Elements::<V>::from_lanes(&lanes), first);
    }

    /// Makes the outputs of the run from the counter `first`, which is this run or the next.
    #[cfg_attr(not(unoptimised), inline(always))]
    pub(crate) fn round<V: Vector>(&mut self, cpu: Cpu<'_, V>, tables: &Tables, first: u32) {
        let parity: V = vector_at(cpu.token(), &self.parities, 0);
        let mut products = Elements { logarithms: [parity; 8], parity };
        for index in 0..8 {
            products.logarithms[index] = vector_at(cpu.token(), &self.logarithms[index], 0);
        }
        if self.first != Some(first) {
            products = flip(&products, tables, first);
            self.store(&products, first);
        }
        // A Gray code goes through its low bits backwards in every other run.
        let reversal = if first & V::LANES as u32 == 0 { 0 } else { V::LANES - 1 };
        let outputs = round(&products);
        for lane in 0..V::LANES {
            self.outputs[lane ^ reversal] = outputs[lane];
        }
    }

    #[cfg_attr(not(unoptimised), inline(always))]
    fn store<V: Vector>(&mut self, products: &Elements<V>, first: u32) {
        for index in 0..8 {
            set_vector(&mut self.logarithms[index], 0, products.logarithms[index]);
        }
        set_vector(&mut self.parities, 0, products.parity);
        self.first = Some(first);
    }
}
