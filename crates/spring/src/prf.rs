//! SPRING as a function of 16 bytes.

use crate::backends::Engine;
use crate::entry::BATCH_LEN;
use crate::key::SpringKeys;
use crate::material::{ELEMENT_LEN, Material};
use cipher::consts::U32;
use cipher::{Key, KeyInit, KeySizeUser};
use mode_kit::{Backend, Depth, Secret, WithBackend, enter_portable, scrubbed};
use simd_kit::built_in_place;

/// A SPRING key.
#[derive(Clone)]
pub struct Spring(pub(crate) Secret<SpringKeys>);

impl Spring {
    /// The length of full key material: 129 ring elements of 144 bytes. Any bytes are a valid key.
    pub const MATERIAL_LEN: usize = 129 * ELEMENT_LEN;

    /// Sets up uniformly random key material, with no hash function involved.
    pub fn from_material(material: &[u8; Self::MATERIAL_LEN]) -> Self {
        Self::set_up(Engine::best(), Material::Given(material))
    }

    #[inline(never)]
    fn set_up(engine: Engine, material: Material<'_>) -> Self {
        enter_portable(
            #[inline(always)]
            |frames| {
                built_in_place(
                    #[inline(always)]
                    || const { Self(Secret::new(SpringKeys::BLANK)) },
                    |key| key.0.fill(frames, engine, material, || ()),
                )
            },
        )
    }

    /// The function's 127 bits at `input`, which may be secret, and a last bit of zero.
    pub fn evaluate(&self, input: &[u8; 16]) -> [u8; 16] {
        enter_portable(
            #[inline(always)]
            |frames| self.0.on(frames).evaluate(u128::from_be_bytes(*input)).to_be_bytes(),
        )
    }

    /// Replaces each block by [`Self::evaluate`] of it, in less time than one after another.
    pub fn evaluate_batch(&self, blocks: &mut [[u8; 16]]) {
        enter_portable(
            #[inline(always)]
            |frames| {
                let (spr, mut values) = (self.0.on(frames), [0; BATCH_LEN]);
                for blocks in blocks.chunks_mut(BATCH_LEN) {
                    for (index, block) in blocks.iter().enumerate() {
                        values[index] = u128::from_be_bytes(*block);
                    }
                    spr.evaluate_each(&mut values[..blocks.len()]);
                    for (index, block) in blocks.iter_mut().enumerate() {
                        *block = values[index].to_be_bytes();
                    }
                }
            },
        );
    }
}

impl KeySizeUser for Spring {
    type KeySize = U32;
}

const LABEL: &str = "SPRING";

impl KeyInit for Spring {
    fn new(key: &Key<Self>) -> Self {
        Self::set_up(Engine::best(), Material::Expanded(LABEL, &key.0))
    }
}

impl WithBackend for Spring {
    fn with_backend(key: &Key<Self>, backend: Backend) -> Option<Self> {
        let engine = Engine::new(backend)?;
        // Moving the key into the `Option` can leave a copy, so that is scrubbed as well.
        scrubbed(
            Depth::OWN,
            #[inline(always)]
            || Some(Self::set_up(engine, Material::Expanded(LABEL, &key.0))),
        )
    }

    fn backend(&self) -> Backend {
        self.0.backend()
    }
}

#[cfg(feature = "zeroize")]
impl mode_kit::zeroize::ZeroizeOnDrop for Spring {}

mode_kit::opaque_debug!([] Spring);
