//! Spreads whole blocks over rayon's threads.
//!
//! Every function gives back what it leaves to the caller's thread: all of a short input, or none.

extern crate std;

use crate::shared::{Keyed, Tag, whole};
use aead::inout::InOutBuf;
use mem_masking::bulk::{BLOCK_LEN, Bulk, Job, Lfsr, Words};
use mem_masking::{TweakSpace, Xor};
use mode_kit::passage::Passage;
use mode_kit::secret::Secret;
use std::sync::OnceLock;

/// Below this, waking a thread takes longer than it saves.
const MIN_LEN: usize = 1 << 20;
/// The most that a thread does in one go. Small parts keep all busy if one starts late.
const PART_LEN: usize = 128 << 10;

/// What a part found: its sum, and the mask after its last block.
type Outcome = Secret<[Words; 2]>;

#[inline]
fn is_worth_spreading(len: usize) -> bool {
    // Asking for the thread count starts the pool, which a short message should not do.
    len >= MIN_LEN && rayon::current_num_threads() > 1
}

/// Calls `work` on each part, with the index of its first block, and with that block's mask if
/// the part before is done. So only a thread that steals work has to seek.
fn spread(
    mut data: Passage<'_>,
    first_block: u64,
    mask: Option<&Words>,
    work: &(impl Fn(Passage<'_>, u64, Option<&Words>) -> Outcome + Sync),
) -> Outcome {
    if data.len() <= PART_LEN {
        return work(data, first_block, mask);
    }
    let front = data.take(whole(data.len() / 2));
    let middle = first_block + (front.len() / BLOCK_LEN) as u64;
    let done = OnceLock::new();
    let (front, mut back) = rayon::join(
        || done.get_or_init(|| spread(front, first_block, mask, work)),
        || spread(data, middle, done.get().map(|front: &Outcome| &front[1]), work),
    );
    back[0] = back[0].xor(&front[0]);
    back
}

/// Whole blocks under consecutive masks: absorbed if they have no output, or else OPP's.
struct Masked<'a, const OPEN: bool>(Passage<'a>, &'a mut [Words; 2]);

impl<'a, const OPEN: bool> Job<'a> for Masked<'a, OPEN> {
    type Output = ();

    #[inline(always)]
    fn run<B: Bulk<'a>>(self, bulk: &mut B) {
        let Self(mut blocks, outcome) = self;
        let mut state = Secret::new([bulk.block(&outcome[0]), bulk.block(&outcome[1])]);
        let [sum, mask] = &mut *state;
        if blocks.output().is_none() {
            bulk.absorb(mask, blocks.input());
        }
        match blocks.into_buffer() {
            Some(blocks) if OPEN => bulk.decrypt(mask, blocks, sum),
            Some(blocks) => bulk.encrypt(mask, blocks, sum),
            None => {}
        }
        *outcome = [B::words(&sum.xor(bulk.finish())), B::words(mask)];
    }
}

#[inline(never)]
fn masked<const OPEN: bool>(key: &Keyed, first_mask: &Words, blocks: Passage<'_>) -> Outcome {
    spread(blocks, 0, Some(first_mask), &|part, first_block, mask| {
        let mask = mask.copied().unwrap_or_else(|| Lfsr::seek(first_mask, first_block));
        let mut outcome = Secret::new([[0; 16], mask]);
        key.run(Masked::<OPEN>(part, &mut outcome));
        outcome
    })
}

#[inline(always)]
pub(crate) fn crypt<'a, B: Bulk<'a>, const OPEN: bool>(
    key: &Keyed,
    bulk: &B,
    mask: &mut B::Block,
    blocks: InOutBuf<'a, 'a, u8>,
    checksum: &mut B::Block,
) -> InOutBuf<'a, 'a, u8> {
    if !is_worth_spreading(blocks.len()) {
        return blocks;
    }
    let outcome = masked::<OPEN>(key, &Secret::new(B::words(mask)), blocks.into());
    (*checksum, *mask) = (checksum.xor(&bulk.block(&outcome[0])), bulk.block(&outcome[1]));
    InOutBuf::from(&mut [][..])
}

#[inline(always)]
pub(crate) fn absorb<'a, 'b, B: Bulk<'a>>(
    key: &Keyed,
    bulk: &mut B,
    mask: &mut B::Block,
    blocks: &'b [u8],
) -> &'b [u8] {
    if !is_worth_spreading(blocks.len()) {
        return blocks;
    }
    let outcome = masked::<false>(key, &Secret::new(B::words(mask)), blocks.into());
    *mask = bulk.block(&outcome[1]);
    let (part_sums, sum) = (bulk.block(&outcome[0]), bulk.finish());
    *sum = sum.xor(&part_sums);
    &[]
}

struct Counted<'a> {
    mask: &'a Words,
    tag: &'a Tag,
    first_block: u64,
    buffer: InOutBuf<'a, 'a, u8>,
}

impl<'a> Job<'a> for Counted<'a> {
    type Output = ();

    #[inline(always)]
    fn run<B: Bulk<'a>>(self, bulk: &mut B) {
        let mask = Secret::new(bulk.block(self.mask));
        bulk.counter_mode(&mask, &self.tag.0, self.first_block, self.buffer);
    }
}

#[inline(never)]
fn counted(key: &Keyed, mask: &Words, tag: &Tag, buffer: InOutBuf<'_, '_, u8>) {
    spread(buffer.into(), 0, None, &|part, first_block, _| {
        if let Some(buffer) = part.into_buffer() {
            key.run(Counted { mask, tag, first_block, buffer });
        }
        Secret::new([[0; 16]; 2])
    });
}

#[inline(always)]
pub(crate) fn counter_mode<'a, 'b, B: Bulk<'a>>(
    key: &Keyed,
    mask: &B::Block,
    tag: &Tag,
    buffer: InOutBuf<'b, 'b, u8>,
) -> InOutBuf<'b, 'b, u8> {
    if !is_worth_spreading(buffer.len()) {
        return buffer;
    }
    counted(key, &Secret::new(B::words(mask)), tag, buffer);
    InOutBuf::from(&mut [][..])
}
