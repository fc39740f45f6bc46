//! The paper's parts' way into a back end.

use super::instance::{self, Instance, Keys};
use crate::mode::{self, Block, Buffer, Functions, Inputs};
use aead::Result;
use aes::Aes128;
use aes_polyval::{AesKey, Cipher, is_short};
use mode_kit::{enter, precompiled};

/// The calls under keys with blocks of `M` words. The last two serve a user who takes the parts one
/// at a time.
pub(super) struct Entries<const M: usize> {
    pub(super) seal: Seal<M>,
    pub(super) open: Open<M, Result<()>>,
    pub(super) open_and_release: Open<M, bool>,
    pub(super) seal_two_pass: Seal<M>,
    pub(super) open_two_pass: Open<M, Result<()>>,
    pub(super) prf: fn(&Keys<M>, &Inputs<'_>, u8, &[u8]) -> Block,
    pub(super) stream_then_prf: fn(&Keys<M>, &Inputs<'_>, &Block, &mut Buffer<'_>, u8) -> Block,
}

type Seal<const M: usize> = fn(&Keys<M>, &Inputs<'_>, &mut Buffer<'_>) -> Block;
type Open<const M: usize, Verdict> = fn(&Keys<M>, &Inputs<'_>, &mut Buffer<'_>, &Block) -> Verdict;

static RIV_1024: Entries<128> = Entries::GENERIC;
static RIV_256: Entries<32> = Entries::GENERIC;

impl<const M: usize> Entries<M> {
    const GENERIC: Self = Self {
        seal: |keys, inputs, buffer| {
            enter!(keys.ke.engine(), short if is_short(inputs.longest(buffer.len())), |cpu| {
                mode::seal(&Instance::new(&keys.ke.on(cpu), &keys.kh, inputs), buffer.reborrow())
            })
        },
        open: |keys, inputs, buffer, tag| {
            enter!(keys.ke.engine(), short if is_short(inputs.longest(buffer.len())), |cpu| {
                mode::open(&Instance::new(&keys.ke.on(cpu), &keys.kh, inputs), buffer.reborrow(), tag)
            })
        },
        open_and_release: |keys, inputs, buffer, tag| {
            enter!(keys.ke.engine(), |cpu| {
                let aes = &keys.ke.on(cpu);
                mode::open_and_release(
                    &Instance::new(aes, &keys.kh, inputs),
                    buffer.reborrow(),
                    tag,
                )
            })
        },
        seal_two_pass: |keys, inputs, buffer| {
            enter!(keys.ke.engine(), short if is_short(inputs.longest(buffer.len())), |cpu| {
                let aes = &keys.ke.on(cpu);
                mode::seal_two_pass(&Instance::new(aes, &keys.kh, inputs), buffer.reborrow())
            })
        },
        open_two_pass: |keys, inputs, buffer, tag| {
            enter!(keys.ke.engine(), short if is_short(inputs.longest(buffer.len())), |cpu| {
                let aes = &keys.ke.on(cpu);
                mode::open_two_pass(&Instance::new(aes, &keys.kh, inputs), buffer.reborrow(), tag)
            })
        },
        prf: |keys, inputs, domain, text| {
            enter!(keys.ke.engine(), |cpu| {
                let aes = &keys.ke.on(cpu);
                aes.bytes(Instance::new(aes, &keys.kh, inputs).prf(domain, text))
            })
        },
        stream_then_prf: |keys, inputs, iv, buffer, domain| {
            enter!(keys.ke.engine(), |cpu| {
                let aes = &keys.ke.on(cpu);
                let f = Instance::new(aes, &keys.kh, inputs);
                aes.bytes(f.stream_then_prf(aes.load(iv), buffer.reborrow(), domain))
            })
        },
    };

    #[inline(always)]
    pub(super) fn get() -> &'static Self {
        precompiled(if const { M == 128 } {
            &RIV_1024
        } else if const { M == 32 } {
            &RIV_256
        } else {
            &Self::GENERIC
        })
        .expect("the entries of this size")
    }
}

#[inline(never)]
pub(super) fn stream(ke: &AesKey<Aes128>, iv: &Block, buffer: Buffer<'_>) {
    enter!(ke.engine(), |cpu| {
        let aes = &ke.on(cpu);
        instance::stream(aes, aes.load(iv), buffer);
    });
}
