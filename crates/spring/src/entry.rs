//! SPRING's way into a back end.
//!
//! A kernel is several thousand instructions, and a call to one costs next to nothing beside that.
//! So the modes stay portable code, each kernel is compiled once for each back end, here, and the
//! stack is scrubbed once, down to the deepest kernel that a call has run.

use crate::backends::Engine;
use crate::batch::{self, GROUP_LEN, MAX_GROUPS};
use crate::counter::Run;
use crate::element::{Element, Elements, MAX_LANES};
use crate::key::{SpringKeys, Tables};
use crate::round::round;
use crate::select;
use mode_kit::{Backend, enter};
use simd_kit::{Cpu, Frames, TUNED_LANES, Vector};

/// How many inputs [`Spr::evaluate_each`] works on at once.
pub const BATCH_LEN: usize = if TUNED_LANES > 0 { MAX_GROUPS * GROUP_LEN } else { 1 };
/// A batch pays for its tables from this many inputs, and each further group from half as many.
/// Measured on Zen 4, the first figure is 13 with two lanes and 16 with four.
const MIN_BATCH_LEN: usize = 14;

/// The function SPR under one key, during a call. Inputs and outputs are big-endian numbers, and
/// the last bit of an output is zero.
#[derive(Clone, Copy)]
pub struct Spr<'a> {
    tables: &'a Tables,
    pub(crate) engine: Engine,
    frames: Frames<'a>,
}

impl<const N: usize, Other> SpringKeys<N, Other> {
    /// SPR under the first of these keys, within a portable entry.
    #[inline(always)]
    pub fn on<'a>(&'a self, frames: Frames<'a>) -> Spr<'a> {
        Spr { tables: &self.tables()[0], engine: self.engine, frames }
    }
}

impl<'a> Spr<'a> {
    /// The frames of the entry, for another primitive that runs within it.
    #[inline(always)]
    pub fn frames(self) -> Frames<'a> {
        self.frames
    }

    /// SPR under the second of two keys, during the same call.
    #[inline]
    pub fn second<Other>(self, keys: &'a SpringKeys<2, Other>) -> Self {
        Self { tables: &keys.tables()[1], engine: keys.engine, ..self }
    }

    /// The output at a secret input.
    pub fn evaluate(self, input: u128) -> u128 {
        enter!(self.engine, within self.frames, |cpu| {
            let mut product = [Element::BLANK];
            select::secret(cpu, self.tables, input, &mut product[0]);
            round_lanes(cpu.narrow(), &product)[0]
        })
    }

    /// The output at a public input, in less time. The time and the addresses show the input.
    pub fn evaluate_public(self, input: u128) -> u128 {
        enter!(self.engine, within self.frames, |cpu| {
            let mut product = [Element::BLANK];
            select::public(cpu, self.tables, input, &mut product[0]);
            round_lanes(cpu.narrow(), &product)[0]
        })
    }

    /// Replaces each secret input by its output, in less time than one after another.
    pub fn evaluate_each(self, values: &mut [u128]) {
        let has_batches = TUNED_LANES > 0 && self.engine.backend() != Backend::Portable;
        for values in values.chunks_mut(BATCH_LEN) {
            let mut batched = 0;
            if has_batches && values.len() >= MIN_BATCH_LEN {
                let spare = values.len() % GROUP_LEN;
                batched = values.len() - if spare < MIN_BATCH_LEN / 2 { spare } else { 0 };
                self.evaluate_batch(&mut values[..batched]);
            }
            self.evaluate_few(&mut values[batched..]);
        }
    }

    /// Selects for each input by itself. Only the rounding is shared.
    fn evaluate_few(self, values: &mut [u128]) {
        for values in values.chunks_mut(self.lanes()) {
            if MAX_LANES == 1 || values.len() == 1 {
                values[0] = self.evaluate(values[0]);
                continue;
            }
            let mut products = [Element::BLANK; MAX_LANES];
            for (index, &input) in values.iter().enumerate() {
                let product = &mut products[index];
                enter!(self.engine, within self.frames, |cpu| select::secret(cpu, self.tables, input, product));
            }
            self.round(&products, values);
        }
    }

    /// This is never inlined, so that short messages neither have its large frame nor scrub it.
    #[inline(never)]
    fn evaluate_batch(self, values: &mut [u128]) {
        let mut groups = [[Element::BLANK; GROUP_LEN]; MAX_GROUPS];
        let (tables, inputs, products) = (self.tables, &*values, &mut groups);
        enter!(self.engine, within self.frames, |cpu| batch::select(cpu, tables, inputs, products));
        for (index, outputs) in values.chunks_mut(self.lanes()).enumerate() {
            self.round(&groups.as_flattened()[index * self.lanes()..], outputs);
        }
    }

    /// How many products are rounded at once.
    #[inline]
    fn lanes(self) -> usize {
        self.engine.lanes()
    }

    /// Rounds a product for each of `outputs`, which are at most as many as the lanes.
    fn round(self, products: &[Element], outputs: &mut [u128]) {
        let spr = self.with_engine(engine_for(self.engine, outputs.len()));
        let lanes = enter!(spr.engine, within spr.frames, |cpu| round_lanes(cpu, products));
        // With the length known, this is a few stores and not a call to `memcpy`.
        match outputs {
            [a, b, c, d] => [*a, *b, *c, *d] = lanes,
            [a, b] => [*a, *b] = [lanes[0], lanes[1]],
            _ => outputs.copy_from_slice(&lanes[..outputs.len()]),
        }
    }

    /// The same key on another engine, from [`engine_for`].
    #[inline]
    pub(crate) fn with_engine(self, engine: Engine) -> Self {
        Self { engine, ..self }
    }

    pub(crate) fn start_run(self, run: &mut Run, nonce: u128, first: u32) {
        enter!(self.engine, within self.frames, |cpu| run.start(cpu, self.tables, nonce, first));
    }

    pub(crate) fn round_run(self, run: &mut Run, first: u32) {
        enter!(self.engine, within self.frames, |cpu| run.round(cpu, self.tables, first));
    }
}

/// The engine that suits so many `outputs` under a key that was set up for `engine`. Some CPUs take
/// twice as long over a 512-bit instruction, so two outputs are better rounded in 256 bits.
#[inline]
pub(crate) fn engine_for(engine: Engine, outputs: usize) -> Engine {
    if outputs <= 2 && engine.backend() == Backend::Avx512 {
        Engine::new(Backend::Vaes).unwrap_or(engine)
    } else {
        engine
    }
}

#[cfg_attr(not(unoptimised), inline(always))]
fn round_lanes<V: Vector>(cpu: Cpu<'_, V>, products: &[Element]) -> [u128; 4] {
    round(&Elements::<V>::gather(cpu.token(), products))
}
