//! Spreads a long input over rayon's threads.
//!
//! Each thread takes the next part of the input under a lock, until none is left. Masks and sums
//! live only in frames that get scrubbed, and rayon is handed nothing but references to them.

extern crate std;

use crate::key::{MemKey, Tag};
use aead::inout::InOutBuf;
use mem_masking::bulk::{BLOCK_LEN, Block, Bulk, Sum, Words, skip_masks};
use mode_kit::buffer::{Passage, take};
use mode_kit::{Depth, enter, scrubbed};
use std::sync::{Mutex, MutexGuard};

/// Below this, waking a thread takes longer than it saves.
const MIN_LEN: usize = 1 << 20;
/// What a thread does in one go. Small parts keep all busy if one starts late.
const PART_LEN: usize = 128 << 10;

/// The mask of the next block, and the sum or checksum so far.
pub(crate) struct Progress {
    mask: Words,
    sum: Words,
}

/// Does one part. It enters the back end, which a new thread has not done yet.
type Work = fn(&MemKey, Passage<'_>, &mut Progress);

fn absorb_part(key: &MemKey, part: Passage<'_>, progress: &mut Progress) {
    enter!(key.engine, |cpu| {
        let bulk = key.on(cpu);
        let mut sum = Sum::new(bulk);
        assert!(sum.absorb(&mut bulk.block(&progress.mask), part.input()).is_empty());
        progress.sum.xor_with(&sum.total().to_words());
    });
}

pub(crate) fn encrypt_part(key: &MemKey, part: Passage<'_>, progress: &mut Progress) {
    let buffer = buffer_of(part);
    enter!(key.engine, |cpu| {
        let bulk = key.on(cpu);
        let (mut mask, mut checksum) = (bulk.block(&progress.mask), bulk.block(&progress.sum));
        assert!(bulk.encrypt_blocks(&mut mask, buffer, &mut checksum).is_empty());
        progress.sum = checksum.to_words();
    });
}

pub(crate) fn decrypt_part(key: &MemKey, part: Passage<'_>, progress: &mut Progress) {
    let buffer = buffer_of(part);
    enter!(key.engine, |cpu| {
        let bulk = key.on(cpu);
        let (mut mask, mut checksum) = (bulk.block(&progress.mask), bulk.block(&progress.sum));
        assert!(bulk.decrypt_blocks(&mut mask, buffer, &mut checksum).is_empty());
        progress.sum = checksum.to_words();
    });
}

/// Whether threads make `len` bytes faster.
#[inline]
pub(crate) fn pay_for(len: usize) -> bool {
    // Asking for the thread count starts the pool, which a short message should not do.
    len >= MIN_LEN && scrubbed(Depth::LIBRARY, rayon::current_num_threads) > 1
}

/// Absorbs the whole parts of a long input, and returns what it leaves to the caller's thread.
#[inline(always)]
pub(crate) fn absorb<'a, B: Bulk>(
    bulk: B,
    key: &MemKey,
    mask: &mut B::Mask,
    bytes: &'a [u8],
    sum: &mut Sum<B>,
) -> &'a [u8] {
    if !pay_for(bytes.len()) {
        return bytes;
    }
    let (parts, rest) = bytes.split_at(bytes.len() - bytes.len() % PART_LEN);
    run_parts(bulk, key, mask, parts.into(), sum.total(), absorb_part);
    rest
}

/// As [`absorb`], for `work` that encrypts or decrypts.
#[inline(always)]
pub(crate) fn transform<'a, B: Bulk>(
    bulk: B,
    key: &MemKey,
    mask: &mut B::Mask,
    mut buffer: InOutBuf<'a, 'a, u8>,
    checksum: &mut B::Mask,
    work: Work,
) -> InOutBuf<'a, 'a, u8> {
    if pay_for(buffer.len()) {
        let len = buffer.len() - buffer.len() % PART_LEN;
        run_parts(bulk, key, mask, take(&mut buffer, len).into(), checksum, work);
    }
    buffer
}

#[inline(always)]
fn run_parts<B: Bulk>(
    bulk: B,
    key: &MemKey,
    mask: &mut B::Mask,
    parts: Passage<'_>,
    sum: &mut B::Mask,
    work: Work,
) {
    let mut progress = Progress { mask: mask.to_words(), sum: sum.to_words() };
    share_parts(key, parts, &mut progress, work);
    (*mask, *sum) = (bulk.block(&progress.mask), bulk.block(&progress.sum));
}

fn share_parts(key: &MemKey, parts: Passage<'_>, progress: &mut Progress, work: Work) {
    let shared = Mutex::new((parts, progress));
    on_every_thread(&|| {
        let mut own = Progress { mask: [0; 16], sum: [0; 16] };
        loop {
            let mut guard = lock(&shared);
            let (rest, progress) = &mut *guard;
            if rest.is_empty() {
                return progress.sum.xor_with(&own.sum);
            }
            let part = rest.take(PART_LEN);
            own.mask = progress.mask;
            skip_masks(&mut progress.mask, PART_LEN / BLOCK_LEN);
            drop(guard);
            work(key, part, &mut own);
        }
    });
}

/// XORs all of `buffer` with MRO's keystream.
#[inline(always)]
pub(crate) fn counter_mode(
    key: &MemKey,
    mask: &impl Block,
    tag: &Tag,
    buffer: InOutBuf<'_, '_, u8>,
) {
    share_keystream(key, &mask.to_words(), tag, buffer.into());
}

fn share_keystream(key: &MemKey, mask: &Words, tag: &Tag, buffer: Passage<'_>) {
    let (len, shared) = (buffer.len(), Mutex::new(buffer));
    on_every_thread(&|| loop {
        let mut rest = lock(&shared);
        if rest.is_empty() {
            return;
        }
        let first = ((len - rest.len()) / BLOCK_LEN) as u64;
        let part = buffer_of(rest.take(PART_LEN));
        drop(rest);
        enter!(key.engine, |cpu| {
            let bulk = key.on(cpu);
            bulk.counter_mode(&bulk.block(mask), &tag.0, first, part);
        });
    });
}

/// Runs `work` once for each thread of the pool, and scrubs the stack after each.
fn on_every_thread(work: &(dyn Fn() + Sync)) {
    fn fork(threads: usize, work: &(dyn Fn() + Sync)) {
        if threads > 1 {
            rayon::join(|| fork(threads / 2, work), || fork(threads - threads / 2, work));
        } else {
            scrubbed(Depth::LIBRARY, work);
        }
    }
    scrubbed(Depth::LIBRARY, || fork(rayon::current_num_threads(), work));
}

fn lock<T>(shared: &Mutex<T>) -> MutexGuard<'_, T> {
    shared.lock().expect("nothing panics under the lock")
}

fn buffer_of(part: Passage<'_>) -> InOutBuf<'_, '_, u8> {
    part.into_buffer().expect("the part was cut from a buffer with an output")
}
