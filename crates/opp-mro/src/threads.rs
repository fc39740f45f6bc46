//! Spreads whole blocks over rayon's threads. Each part seeks to its own first mask.
//!
//! Every function gives back what it leaves to the caller's thread: all of a short input, or none.

use crate::mro::Keystream;
use crate::shared::{Keyed, Tag, whole};
use aead::inout::InOutBuf;
use mem_masking::bulk::{BLOCK_LEN, Bulk, Job, Lfsr, Words};
use mem_masking::{TweakSpace, Xor};
use mode_kit::passage::Passage;
use mode_kit::secret::Secret;

/// Below this, waking a thread and seeking take longer than they save.
const MIN_PART_LEN: usize = 512 << 10;

/// What a part found: its sum, and the mask after its last block.
type Outcome = Secret<[Words; 2]>;

#[inline]
fn parts(len: usize) -> usize {
    // Asking for the thread count starts the pool, which a short message should not do.
    if len < 2 * MIN_PART_LEN { 1 } else { rayon::current_num_threads().min(len / MIN_PART_LEN) }
}

/// Calls `work` on each part, with the index of its first block.
fn spread(
    mut data: Passage<'_>,
    first_block: u64,
    parts: usize,
    work: &(impl Fn(Passage<'_>, u64) -> Outcome + Sync),
) -> Outcome {
    if parts == 1 {
        return work(data, first_block);
    }
    let front = data.take(whole(data.len() / parts * (parts / 2)));
    let middle = first_block + (front.len() / BLOCK_LEN) as u64;
    let (front, mut back) = rayon::join(
        || spread(front, first_block, parts / 2, work),
        || spread(data, middle, parts - parts / 2, work),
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
fn masked<const OPEN: bool>(
    key: &Keyed,
    mask: &Words,
    blocks: Passage<'_>,
    parts: usize,
) -> Outcome {
    spread(blocks, 0, parts, &|part, first_block| {
        let mut outcome = Secret::new([[0; 16], Lfsr::seek(mask, first_block)]);
        key.engine.run(key.rounds, Masked::<OPEN>(part, &mut outcome));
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
    let parts = parts(blocks.len());
    if parts == 1 {
        return blocks;
    }
    let outcome = masked::<OPEN>(key, &Secret::new(B::words(mask)), blocks.into(), parts);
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
    let parts = parts(blocks.len());
    if parts == 1 {
        return blocks;
    }
    let outcome = masked::<false>(key, &Secret::new(B::words(mask)), blocks.into(), parts);
    *mask = bulk.block(&outcome[1]);
    let (part_sums, sum) = (bulk.block(&outcome[0]), bulk.finish());
    *sum = sum.xor(&part_sums);
    &[]
}

#[inline]
pub(crate) fn keystream<'a>(
    key: &Keyed,
    base: &Words,
    tag: &Tag,
    buffer: InOutBuf<'a, 'a, u8>,
) -> Option<InOutBuf<'a, 'a, u8>> {
    let parts = parts(buffer.len());
    if parts == 1 {
        return Some(buffer);
    }
    spread(buffer.into(), 0, parts, &|part, first_block| {
        if let Some(buffer) = part.into_buffer() {
            key.engine.run(key.rounds, Keystream { base, tag, first_block, buffer });
        }
        Secret::new([[0; 16]; 2])
    });
    None
}
