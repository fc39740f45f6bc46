#![no_std]
#![forbid(unsafe_code)]
#![doc = include_str!("../README.md")]

#[doc(hidden)]
pub mod batch;
#[doc(hidden)]
pub mod blocks;
mod counter;
mod key;
#[doc(hidden)]
pub mod material;
mod parity;
mod product;
mod round;
mod stream;
mod transform;

pub use cipher;
pub use mode_kit::{Backend, WithBackend};
pub use stream::SpringCtr;

use batch::Workspace;
use cipher::consts::U32;
use cipher::{KeyInit, KeySizeUser};
use key::Tables;
use material::{Expansion, Material};
use mode_kit::secret::Secret;
use mode_kit::simd::MixedEngine;

/// A SPRING key.
#[derive(Clone)]
pub struct Spring(Secret<Keyed>);

#[derive(Clone)]
struct Keyed {
    tables: Tables,
    engine: MixedEngine,
}

impl Spring {
    /// The length of full key material: 129 ring elements of 144 bytes. Any bytes are a valid key.
    pub const MATERIAL_LEN: usize = 129 * key::ELEMENT_LEN;

    /// A key to be filled in place, because moving one takes much stack.
    #[doc(hidden)]
    pub const EMPTY: Self =
        Self(Secret::new(Keyed { tables: Tables::ZERO, engine: MixedEngine::PORTABLE }));

    /// Takes its key from the next bytes of `material`.
    #[doc(hidden)]
    pub fn fill(&mut self, engine: MixedEngine, material: &mut dyn Material) {
        self.0.engine = engine;
        self.0.tables.fill(engine, material);
    }

    fn on(engine: MixedEngine, material: &mut dyn Material) -> Self {
        let mut spring = Self::EMPTY;
        spring.fill(engine, material);
        spring
    }

    /// Sets up uniformly random key material, with no hash function involved.
    pub fn from_material(material: &[u8; Self::MATERIAL_LEN]) -> Self {
        Self::on(MixedEngine::default(), &mut &material[..])
    }

    /// The function's 127 bits at `input`, which may be secret, and a last bit of zero.
    pub fn evaluate(&self, input: &[u8; 16]) -> [u8; 16] {
        self.chain(0, &[u128::from_be_bytes(*input)]).to_be_bytes()
    }

    /// XORs each block into `value` and evaluates that. All are big-endian numbers.
    #[doc(hidden)]
    pub fn chain(&self, value: u128, blocks: &[u128]) -> u128 {
        self.0.engine.run(product::Chain(&self.0.tables, value, blocks))
    }

    /// Replaces each block by [`Self::evaluate`] of it, in less time than one after another.
    pub fn evaluate_batch(&self, blocks: &mut [[u8; 16]]) {
        self.evaluate_batch_in(&mut Workspace::default(), blocks);
    }

    #[doc(hidden)]
    pub fn evaluate_batch_in(&self, memory: &mut Workspace, mut blocks: &mut [[u8; 16]]) {
        let Keyed { tables, engine } = &*self.0;
        while blocks.len() >= batch::MIN_LEN && engine.backend() != Backend::Portable {
            let (batch, later) = blocks.split_at_mut(blocks.len().min(batch::MAX_LEN));
            engine.run(batch::EvaluateBatch(tables, memory, batch));
            blocks = later;
        }
        // A vector that is at most half full is no faster than single inputs.
        while blocks.len() > engine.lanes() / 2 && engine.lanes() > 1 {
            let (lanes, later) = blocks.split_at_mut(blocks.len().min(engine.lanes()));
            engine.run(product::EvaluateLanes(tables, lanes));
            blocks = later;
        }
        blocks.iter_mut().for_each(|block| *block = self.evaluate(block));
    }
}

impl KeySizeUser for Spring {
    type KeySize = U32;
}

const LABEL: [u8; 16] = material::label(b"SPRING");

impl KeyInit for Spring {
    fn new(key: &cipher::Key<Self>) -> Self {
        Self::on(MixedEngine::default(), &mut Expansion::new(&LABEL, &key.0))
    }
}

impl WithBackend for Spring {
    fn with_backend(key: &cipher::Key<Self>, backend: Backend) -> Option<Self> {
        Some(Self::on(MixedEngine::new(backend)?, &mut Expansion::new(&LABEL, &key.0)))
    }

    fn backend(&self) -> Backend {
        self.0.engine.backend()
    }
}

mode_kit::opaque_debug!([] Spring);
