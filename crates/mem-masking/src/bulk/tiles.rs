//! The loops over whole tiles.
//!
//! Each instruction of G waits for the one before, and a tile has only four G at a time. So the
//! forward loops run `N` = 2 tiles side by side while they can, which is up to 1.4 times as fast.
//! The inverse has shorter chains, and runs one. Loads come in bursts between long computations, so
//! each step asks for the next one's bytes.

use super::block::{VectorBlock, each, vectors};
use super::interface::{Block, SMALL_CODE, Words};
use super::masks::{Masks, Ring};
use super::sliced::{Column, Tile, tile_len, width};
use super::whole::{Whole, WholeBuffer};
use crate::blake2b;
use crate::word::{Wide, Word};
use aead::inout::InOutBuf;
use core::hint::black_box;
use core::sync::atomic::{Ordering, compiler_fence};
use simd_kit::{Vector, prefetch, skip, skip_mut, take, unroll};

/// Keeps loads on their side of this point. The compiler would sooner spill a mask than load it
/// again, and would load every column before it transposes the first.
#[cfg_attr(not(unoptimised), inline(always))]
fn fence() {
    compiler_fence(Ordering::SeqCst);
}

/// X ⊕ δ for the first `N` tiles of `input`. Each X is also XORed into `checksum`, if any.
#[cfg_attr(not(unoptimised), inline(always))]
fn load_masked<V: Vector, const N: usize>(
    token: V::Token,
    input: &[u8],
    masks: &mut Masks<'_, V>,
    mut checksum: Option<&mut VectorBlock<V>>,
) -> [Tile<V>; N] {
    let mut tiles = [[Wide(V::zero(token)); 16]; N];
    unroll!(number in [0, 1] {
        if let Some(tile) = tiles.get_mut(number) {
            each!(index < vectors::<V>(), {
                let column = Column::load(token, skip(input, number * tile_len::<V>()), index);
                if let Some(checksum) = &mut checksum {
                    column.add_to(checksum);
                }
                column.slice_into(tile);
                masks.apply(number, tile, index);
                fence();
            });
            masks.refill(number);
        }
    });
    tiles
}

/// XORs the encryption of each block into `sum`.
#[cfg_attr(not(unoptimised), inline(always))]
pub(super) fn absorb<V: Vector>(
    rounds: usize,
    mask: &mut VectorBlock<V>,
    bytes: Whole<&[u8], Tile<V>>,
    sum: &mut VectorBlock<V>,
) {
    let mut bytes = bytes.into_bytes();
    let mut ring = Ring::EMPTY;
    let mut masks = Masks::new(&mut ring, mask);
    if const { !SMALL_CODE } {
        absorb_by::<V, 2>(rounds, &mut masks, &mut bytes, sum);
    }
    absorb_by::<V, 1>(rounds, &mut masks, &mut bytes, sum);
    masks.finish(mask);
}

#[cfg_attr(not(unoptimised), inline(always))]
fn absorb_by<V: Vector, const N: usize>(
    rounds: usize,
    masks: &mut Masks<'_, V>,
    bytes: &mut &[u8],
    sum: &mut VectorBlock<V>,
) {
    while let Some((input, rest)) = bytes.split_at_checked(N * tile_len::<V>()) {
        let mut tiles = load_masked::<V, N>(sum.token(), input, masks, None);
        prefetch(rest, input.len());
        blake2b::permute(&mut tiles, rounds);
        fence();
        // Adding the second tile to the first leaves only one to transpose.
        each!(index < vectors::<V>(), {
            masks.apply(0, &mut tiles[0], index);
            if const { N == 2 } {
                masks.apply(1, &mut tiles[0], index);
                each!(place < width::<V>(), {
                    let word = index * width::<V>() + place;
                    tiles[0][word] = tiles[0][word].xor(tiles[N - 1][word]);
                });
            }
            Column::unslice(&tiles[0], index).add_to(sum);
        });
        masks.advance(N);
        *bytes = rest;
    }
}

/// Encrypts each block, and XORs its plaintext into `checksum`.
#[cfg_attr(not(unoptimised), inline(always))]
pub(super) fn encrypt<V: Vector>(
    rounds: usize,
    mask: &mut VectorBlock<V>,
    buffer: WholeBuffer<'_, '_, Tile<V>>,
    checksum: &mut VectorBlock<V>,
) {
    let mut buffer = buffer.into_bytes();
    let mut ring = Ring::EMPTY;
    let mut masks = Masks::new(&mut ring, mask);
    if const { !SMALL_CODE } {
        encrypt_by::<V, 2>(rounds, &mut masks, &mut buffer, checksum);
    }
    encrypt_by::<V, 1>(rounds, &mut masks, &mut buffer, checksum);
    masks.finish(mask);
}

#[cfg_attr(not(unoptimised), inline(always))]
fn encrypt_by<V: Vector, const N: usize>(
    rounds: usize,
    masks: &mut Masks<'_, V>,
    buffer: &mut InOutBuf<'_, '_, u8>,
    checksum: &mut VectorBlock<V>,
) {
    while buffer.len() >= N * tile_len::<V>() {
        let mut bytes = take(buffer, N * tile_len::<V>());
        let mut tiles =
            load_masked::<V, N>(checksum.token(), bytes.get_in(), masks, Some(checksum));
        prefetch(buffer.get_in(), bytes.len());
        blake2b::permute(&mut tiles, rounds);
        fence();
        // The last tile goes first, because it is the one that is still in the registers.
        unroll!(number in [1, 0] {
            if let Some(tile) = tiles.get_mut(number) {
                each!(index < vectors::<V>(), {
                    masks.apply(number, tile, index);
                    Column::unslice(tile, index).store(skip_mut(bytes.get_out(), number * tile_len::<V>()));
                });
            }
        });
        masks.advance(N);
    }
}

/// Decrypts each block, and XORs its plaintext into `checksum`.
#[cfg_attr(not(unoptimised), inline(always))]
pub(super) fn decrypt<V: Vector>(
    rounds: usize,
    mask: &mut VectorBlock<V>,
    buffer: WholeBuffer<'_, '_, Tile<V>>,
    checksum: &mut VectorBlock<V>,
) {
    let mut buffer = buffer.into_bytes();
    let mut ring = Ring::EMPTY;
    let mut masks = Masks::new(&mut ring, mask);
    while buffer.len() >= tile_len::<V>() {
        let mut bytes = take(&mut buffer, tile_len::<V>());
        let [mut tile] = load_masked(mask.token(), bytes.get_in(), &mut masks, None);
        prefetch(buffer.get_in(), bytes.len());
        blake2b::invert(&mut tile, rounds);
        fence();
        each!(index < vectors::<V>(), {
            masks.apply(0, &mut tile, index);
            let plaintext = Column::unslice(&tile, index);
            plaintext.add_to(checksum);
            plaintext.store(bytes.get_out());
        });
        masks.advance(1);
    }
    masks.finish(mask);
}

/// XORs each block with E(`mask`; X). `input` is X ⊕ `mask` before the count goes into word 15.
#[cfg_attr(not(unoptimised), inline(always))]
pub(super) fn counter_mode<V: Vector>(
    rounds: usize,
    mask: &VectorBlock<V>,
    input: &VectorBlock<V>,
    mut count: u64,
    buffer: WholeBuffer<'_, '_, Tile<V>>,
) {
    let mut buffer = buffer.into_bytes();
    // As with the ring of masks, these words are to be loaded again for each tile, not spilled.
    let input = &input.to_words();
    let input = black_box(input);
    if const { !SMALL_CODE } {
        counter_mode_by::<V, 2>(rounds, mask, input, &mut count, &mut buffer);
    }
    counter_mode_by::<V, 1>(rounds, mask, input, &mut count, &mut buffer);
}

#[cfg_attr(not(unoptimised), inline(always))]
fn counter_mode_by<V: Vector, const N: usize>(
    rounds: usize,
    mask: &VectorBlock<V>,
    input: &Words,
    count: &mut u64,
    buffer: &mut InOutBuf<'_, '_, u8>,
) {
    let token = mask.token();
    let offsets = Wide(VectorBlock::<V>::from_words(token, &BLOCK_NUMBERS).get(0));
    while buffer.len() >= N * tile_len::<V>() {
        let mut bytes = take(buffer, N * tile_len::<V>());
        let mut tiles = [[offsets; 16]; N];
        for tile in &mut tiles {
            for word in 0..16 {
                tile[word] = Wide::splat(token, input[word]);
            }
            tile[15] = tile[15].xor(Wide::splat(token, *count).plus(offsets));
            *count += width::<V>() as u64;
        }
        prefetch(buffer.get_in(), bytes.len());
        blake2b::permute(&mut tiles, rounds);
        unroll!(number in [1, 0] {
            if let Some(tile) = tiles.get(number) {
                let at = number * tile_len::<V>();
                each!(index < vectors::<V>(), {
                    let keystream = Column::unslice(tile, index);
                    let (mut text, mask) = (Column::<V>::load(token, skip(bytes.get_in(), at), index), mask.get(index));
                    each!(block < width::<V>(), {
                        text.vectors[block] = keystream.vectors[block] ^ mask ^ text.vectors[block];
                    });
                    text.store(skip_mut(bytes.get_out(), at));
                });
            }
        });
    }
}

/// The number of each block within its tile.
const BLOCK_NUMBERS: Words = [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15];
