//! The choice of a back end, and the one way into it.

use crate::blake2b;
use core::hint::black_box;
use mode_kit::engine::{WORD_VECTORS_PAY, WordEngine};
use mode_kit::{Backend, dispatch};

/// `enter!(engine, rounds, |bulk| body)` evaluates `body` with `bulk` as the engine's `Bulk`, and
/// then scrubs the stack that it used. The back ends measure their own frames for that.
///
/// `body` is compiled once for each back end. Whatever it passes `bulk` to must be marked
/// `#[inline(always)]`, or it is compiled without that back end's instructions.
#[doc(hidden)]
#[macro_export]
macro_rules! enter {
    ($engine:expr, $rounds:expr, |$bulk:ident| $body:expr) => {{
        use $crate::bulk::{Cpu, Scalar, Vectors, dispatch};
        match $engine.vectors() {
            Some(vectors) => dispatch!(WordEngine: vectors, |cpu| {
                cpu.enter_measured(0, #[inline(always)] move |frames| {
                    let $bulk = Vectors::new(cpu, frames, $rounds);
                    $body
                })
            }),
            None => Cpu::PORTABLE.enter_measured(0, #[inline(always)] move |frames| {
                let $bulk = Scalar::new(frames, $rounds);
                $body
            }),
        }
    }};
}

/// A back end that this CPU has.
#[derive(Clone, Copy)]
pub struct Engine(Option<WordEngine>);

impl Engine {
    /// The fastest one.
    #[inline]
    pub fn best() -> Self {
        Self(if WORD_VECTORS_PAY { WordEngine::best() } else { None })
    }

    /// The one of `backend`, if the CPU has it.
    pub fn new(backend: Backend) -> Option<Self> {
        let engine = Self(WordEngine::new(backend));
        (engine.backend() == backend).then_some(engine)
    }

    /// The name by which users know it.
    #[inline]
    pub fn backend(self) -> Backend {
        self.0.map_or(Backend::Portable, WordEngine::backend)
    }

    /// Its vectors, unless it is the portable engine.
    #[inline]
    pub fn vectors(self) -> Option<WordEngine> {
        self.0
    }

    /// The engine for inputs of up to `len` bytes. What fills no batch waits for each step in turn,
    /// and the steps across a 512-bit vector take longer, so AVX-512 hands such inputs to AVX2.
    #[inline]
    pub fn for_len(self, len: usize) -> Self {
        /// Eight blocks, one for each word of a 512-bit vector.
        const AVX512_BATCH_LEN: usize = 1024;
        if len < AVX512_BATCH_LEN && self.backend() == Backend::Avx512 {
            return Self(WordEngine::new(Backend::Avx2));
        }
        self
    }

    /// This engine if it is AVX2, and otherwise the portable one. A sponge waits for every
    /// instruction, and Zen 5, which gets AVX-512, takes two cycles for each on vectors.
    #[inline]
    pub fn for_sponge(self) -> Self {
        Self(self.0.filter(|vectors| vectors.lanes() == 2))
    }

    /// Runs the rounds of `blocks` blocks, a multiple of 16, with no masks and no loads or stores.
    /// It is the ceiling that benchmarks hold the modes against.
    #[inline]
    pub fn bare_permutation(self, rounds: usize, blocks: usize) {
        match self.0 {
            Some(vectors) => {
                dispatch!(WordEngine: vectors, |cpu| super::batches::bare_rounds(cpu, rounds * blocks))
            }
            None => blake2b::permute(black_box(&mut [[0u64; 16]]), rounds * blocks),
        }
    }
}
