//! CLHASH's way into a back end.

use crate::backends::Engine;
use crate::key::Key;
use crate::running::Saved;
use mode_kit::{enter, precompiled};
use simd_kit::{Absorb, LANE, Vector};

/// The two calls of CLHASH\[`M`, `T`\].
pub(crate) struct Entries<const M: usize, const T: usize> {
    /// Hashes whole pairs of words.
    pub(crate) update: fn(Engine, &Key<M, T>, &mut Saved<T>, &[[u8; LANE]]),
    /// Hashes the last bytes and finishes. The last argument is the length of the whole input.
    pub(crate) finish: fn(Engine, &Key<M, T>, &Saved<T>, &[u8], u64) -> [u64; T],
}

static CLHASH_64: Entries<128, 1> = Entries::GENERIC;
static CLHASH_128: Entries<128, 2> = Entries::GENERIC;
static CLHASH_128_SMALL: Entries<32, 2> = Entries::GENERIC;

impl<const M: usize, const T: usize> Entries<M, T> {
    const GENERIC: Self = Self { update, finish };

    #[inline(always)]
    pub(crate) fn get() -> &'static Self {
        precompiled(if const { M == 128 && T == 1 } {
            &CLHASH_64
        } else if const { M == 128 && T == 2 } {
            &CLHASH_128
        } else if const { M == 32 && T == 2 } {
            &CLHASH_128_SMALL
        } else {
            &Self::GENERIC
        })
        .expect("the entries of this size")
    }
}

fn update<const M: usize, const T: usize>(
    engine: Engine,
    key: &Key<M, T>,
    saved: &mut Saved<T>,
    pairs: &[[u8; LANE]],
) {
    enter!(engine, |cpu| {
        let mut hash = key.on(cpu);
        hash.restore(saved);
        hash.absorb_padded(pairs.as_flattened());
        hash.save(saved);
    });
}

fn finish<const M: usize, const T: usize>(
    engine: Engine,
    key: &Key<M, T>,
    saved: &Saved<T>,
    rest: &[u8],
    len: u64,
) -> [u64; T] {
    enter!(engine, |cpu| {
        let mut hash = key.on(cpu);
        hash.restore(saved);
        hash.absorb_padded(rest);
        let (lanes, mut words) = (hash.finish(len), [0; T]);
        for i in 0..T {
            words[i] = u128::from_le_bytes(lanes[i].to_bytes()) as u64;
        }
        words
    })
}
