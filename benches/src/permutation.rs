//! MEM's rounds with no masks, loads or stores: the ceiling that its modes are held against.

use crate::blake2b;
use crate::word::Wide;
use mem_masking::bulk::Engine;
use mode_kit::{dispatch, enter_portable};
use simd_kit::{Cpu, Vector};
use std::hint::black_box;

/// Does the work of `rounds` rounds on each of `blocks` blocks, a multiple of 16.
pub(crate) fn run(engine: Engine, rounds: usize, blocks: usize) {
    enter_portable(|frames| {
        dispatch!(
            engine,
            |detected| detected.enter_within(
                frames,
                #[inline(always)]
                |cpu| in_batches(cpu, rounds * blocks)
            ),
            else blake2b::permute(black_box(&mut [[0u64; 16]]), rounds * blocks)
        );
    });
}

/// Two batches go side by side, as in the modes' widest loops.
#[inline(always)]
fn in_batches<V: Vector>(cpu: Cpu<'_, V>, rounds: usize) {
    let mut batches = black_box([[Wide(V::zero(cpu.token())); 16]; 2]);
    blake2b::permute(&mut batches, rounds / (2 * Wide::<V>::LEN));
    black_box(batches);
}
