//! The way from the public types into a back end, which scrubs the stack afterwards.

use crate::key::Key;
use crate::running::{Running, Saved};
use core::any::Any;
use mode_kit::dispatch;
use mode_kit::engine::ClmulEngine;
use simd_kit::{Absorb, LANE, Vector};

/// The stack that portable multiplication takes where it is not inlined. `scripts/dead-stack`
/// checks that this is enough.
const CALLEES: usize = 128;

/// The two calls of CLHASH\[`M`, `T`\].
pub(crate) struct Entries<const M: usize, const T: usize> {
    /// Hashes whole pairs of words.
    pub(crate) update: fn(ClmulEngine, &Key<M, T>, &mut Saved<T>, &[[u8; LANE]]),
    /// Hashes the last bytes and finishes. The last argument is the length of the whole input.
    pub(crate) finish: fn(ClmulEngine, &Key<M, T>, &Saved<T>, &[u8], u64) -> [u64; T],
}

// A static is not generic, so the kernels of the named sizes are compiled here and not in the
// user's crate.
static CLHASH_64: Entries<128, 1> = Entries::GENERIC;
static CLHASH_128: Entries<128, 2> = Entries::GENERIC;
static CLHASH_128_SMALL: Entries<32, 2> = Entries::GENERIC;

impl<const M: usize, const T: usize> Entries<M, T> {
    const GENERIC: Self = Self { update, finish };

    #[inline(always)]
    pub(crate) fn get() -> &'static Self {
        let entries: &'static dyn Any = if const { M == 128 && T == 1 } {
            &CLHASH_64
        } else if const { M == 128 && T == 2 } {
            &CLHASH_128
        } else if const { M == 32 && T == 2 } {
            &CLHASH_128_SMALL
        } else {
            &Self::GENERIC
        };
        entries.downcast_ref().expect("the entries of this size")
    }
}

/// Runs `body` on the back end of `engine`, with `hash` as a new [`Running`] hash under `key`.
macro_rules! enter {
    ($engine:expr, $key:expr, |mut $hash:ident| $body:expr) => {
        dispatch!(ClmulEngine: $engine, |cpu| cpu.enter_measured(CALLEES, #[inline(always)] |frames| {
            let mut $hash = Running::new(cpu, frames, $key);
            $body
        }))
    };
}

fn update<const M: usize, const T: usize>(
    engine: ClmulEngine,
    key: &Key<M, T>,
    saved: &mut Saved<T>,
    pairs: &[[u8; LANE]],
) {
    enter!(engine, key, |mut hash| {
        hash.restore(saved);
        hash.absorb_padded(pairs.as_flattened());
        hash.save(saved);
    });
}

fn finish<const M: usize, const T: usize>(
    engine: ClmulEngine,
    key: &Key<M, T>,
    saved: &Saved<T>,
    rest: &[u8],
    len: u64,
) -> [u64; T] {
    enter!(engine, key, |mut hash| {
        hash.restore(saved);
        hash.absorb_padded(rest);
        let (lanes, mut words) = (hash.finish(len), [0; T]);
        for i in 0..T {
            words[i] = u128::from_le_bytes(lanes[i].to_bytes()) as u64;
        }
        words
    })
}
