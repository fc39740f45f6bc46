//! The keystream of counter mode, as blocks and as bytes.

use crate::backends::Engine;
use crate::blocks::{self, BLOCK_BITS, Joiner, PERIOD};
use crate::counter::Run;
use crate::entry::{Spr, engine_for};
use cipher::InOutBuf;
use simd_kit::SMALL_CPU;

/// The keystream of one nonce. It must be used with one key only, and its owner must wipe it.
pub struct Keystream {
    /// The nonce, and a counter of zero.
    nonce: u128,
    run: Run,
    /// The engine whose lanes `run` fills.
    engine: Engine,
}

impl Keystream {
    /// The keystream for about `len` bytes. That figure only chooses the fastest way to make it.
    #[inline(always)]
    pub fn new(spr: Spr<'_>, nonce: &[u8; 12], len: usize) -> Self {
        // Runs start at the counter 0, which is a block before the first byte.
        Self::on(engine_for(spr.engine, 1 + len.div_ceil(BLOCK_BITS / 8)), nonce)
    }

    #[inline(always)]
    pub(crate) fn on(engine: Engine, nonce: &[u8; 12]) -> Self {
        Self { nonce: blocks::read_padded(nonce), run: Run::BLANK, engine }
    }

    /// SPR of the nonce and the Gray code of `counter`. Counters in a row cost the least.
    #[inline(always)]
    pub fn block(&mut self, spr: Spr<'_>, counter: u32) -> u128 {
        let (spr, lanes) = (spr.with_engine(self.engine), self.engine.lanes() as u32);
        let first = counter & !(lanes - 1);
        if self.run.first != Some(first) {
            let is_next = self.run.first.and_then(|now| now.checked_add(lanes)) == Some(first);
            if !is_next {
                spr.start_run(&mut self.run, self.nonce, first);
            }
            spr.round_run(&mut self.run, first);
        }
        self.run.outputs[(counter - first) as usize]
    }

    /// XORs the keystream into `buffer`, from its byte `position` on. It starts at the counter 1.
    pub fn apply(&mut self, spr: Spr<'_>, position: u64, mut buffer: InOutBuf<'_, '_, u8>) {
        let (index, mut joiner) = Joiner::at(position);
        // Only a caller that goes past the end of the keystream, unchecked, makes this wrap.
        let mut counter = index as u32;
        while !buffer.is_empty() {
            if !SMALL_CPU && joiner.starts_period() && buffer.len() >= PERIOD {
                let mut period = [0; 8];
                for block in &mut period {
                    counter = counter.wrapping_add(1);
                    *block = self.block(spr, counter);
                }
                blocks::xor_period(&period, &mut buffer);
            } else {
                counter = counter.wrapping_add(1);
                joiner.xor(self.block(spr, counter), &mut buffer);
            }
        }
    }
}
