//! The operations with AES in a chip's engine, and POLYVAL in the `polyval` crate.

use crate::counter::Counter;
use crate::operations::{AesPolyval, Cipher, Hash, MasterKey};
use crate::portable::{key_bytes, keystream, polyval};
use cipher::array::Array;
use cipher::inout::InOutBuf;
use cipher::typenum::Unsigned;
use mode_kit::{AesDriver, LentDriver};
use simd_kit::{Cpu, Depth, Frames, LANE, OnCpu, Soft, Vector, xor_front};

/// The most blocks in one call of the driver. An engine is slow to start, and these take 256 bytes
/// of stack.
const RUN: usize = 16;

/// AES under one key. Once the driver has failed, it gives zeros and leaves buffers alone, and
/// [`mode_kit::with_driver`] reports the failure.
pub struct DrivenAes<'a, 'd, D: AesDriver + ?Sized> {
    frames: Frames<'a>,
    driver: &'a LentDriver<'d, D>,
    key: Array<u8, D::KeySize>,
}

impl<'a, 'd, D: AesDriver + ?Sized> DrivenAes<'a, 'd, D> {
    /// Has `driver` encrypt under `key`.
    #[inline(always)]
    pub fn new(
        frames: Frames<'a>,
        driver: &'a LentDriver<'d, D>,
        key: Array<u8, D::KeySize>,
    ) -> Self {
        frames.cover(Depth::LIBRARY);
        Self { frames, driver, key }
    }
}

impl<D: AesDriver + ?Sized> OnCpu for DrivenAes<'_, '_, D> {
    type Vector = Soft;

    #[inline(always)]
    fn cpu(&self) -> Cpu<'_, Soft> {
        self.frames.cpu()
    }
}

impl<D: AesDriver + ?Sized> Cipher for DrivenAes<'_, '_, D> {
    #[inline]
    fn encrypt(&self, block: Soft) -> Soft {
        let mut blocks = [block.to_bytes()];
        let is_encrypted: bool = self.driver.encrypt(&self.key, &mut blocks);
        if is_encrypted { Soft::load((), &blocks[0]) } else { Soft::zero(()) }
    }

    /// This has a frame of its own, so that firmware has one copy, and its keystream is scrubbed there too.
    #[inline]
    fn counter_mode<N: Counter>(&self, first: Soft, mut buffer: InOutBuf<'_, '_, u8>) {
        let (first, mut index) = (u128::from_le_bytes(first.to_bytes()), 0);
        self.cpu().apart(
            #[inline(always)]
            move || {
                let mut room: [[u8; LANE]; RUN] = [[0; _]; _];
                while !buffer.is_empty() {
                    let blocks = &mut room[..buffer.len().div_ceil(LANE).min(RUN)];
                    for block in &mut *blocks {
                        *block = N::block(first, index).to_le_bytes();
                        index += 1;
                    }
                    if !self.driver.encrypt(&self.key, blocks) {
                        break;
                    }
                    blocks.iter().for_each(|block| xor_front(&mut buffer, Soft::load((), block)));
                }
            },
        );
    }
}

impl<D: AesDriver + ?Sized> MasterKey for DrivenAes<'_, '_, D> {
    const KEY_LEN: usize = D::KeySize::USIZE;
    type Block = Soft;

    #[inline]
    fn encrypt_counters<const COUNT: usize>(&self, first: Soft) -> [Soft; COUNT] {
        keystream(self, first)
    }
}

impl<D: AesDriver + ?Sized> AesPolyval for DrivenAes<'_, '_, D> {
    #[inline]
    fn aes(&self, key: [Soft; 2]) -> impl Cipher<Vector = Soft> {
        DrivenAes::new(self.frames, self.driver, key_bytes(key))
    }

    #[inline]
    fn polyval(&self, key: Soft) -> impl Hash<Soft> {
        polyval(key)
    }
}
