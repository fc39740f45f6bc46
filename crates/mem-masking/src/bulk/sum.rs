//! The XOR of many encryptions, which both OPP's and MRO's tags are made from.

use super::interface::{BLOCK_LEN, Block, Bulk, Map};

/// A running XOR of terms E(δ; X).
///
/// The terms do not depend on each other, so their permutations wait until they can share one
/// [`Bulk::permute_group`]. The only way to the total is [`Self::total`], which runs those first.
pub struct Sum<B: Bulk> {
    bulk: B,
    /// It already has the outer δ of each term that waits.
    total: B::Mask,
    /// X ⊕ δ of the terms that wait.
    group: B::Group,
    waiting: usize,
}

impl<B: Bulk> Sum<B> {
    /// A sum of no terms.
    #[cfg_attr(not(unoptimised), inline(always))]
    pub fn new(bulk: B) -> Self {
        Self { bulk, total: bulk.block(&[0; 16]), group: bulk.group(), waiting: 0 }
    }

    /// Adds E(`mask`; `block`).
    #[cfg_attr(not(unoptimised), inline(always))]
    pub fn add(&mut self, mask: &B::Mask, block: &B::Mask) {
        self.new_term(mask).xor_with(block);
    }

    /// Adds E(`mask`; pad(`tail`)).
    #[cfg_attr(not(unoptimised), inline(always))]
    pub fn add_padded(&mut self, mask: &B::Mask, tail: &[u8]) {
        self.new_term(mask).xor_padded(tail);
    }

    /// Adds the encryption of every whole block, and steps `mask` by α after each. Returns the tail.
    #[cfg_attr(not(unoptimised), inline(always))]
    pub fn absorb<'a>(&mut self, mask: &mut B::Mask, bytes: &'a [u8]) -> &'a [u8] {
        let rest = self.bulk.absorb_tiles(mask, bytes, &mut self.total);
        let (blocks, tail) = rest.as_chunks::<BLOCK_LEN>();
        for block in blocks {
            self.new_term(mask).xor_bytes(block);
            self.bulk.step(Map::Alpha, mask);
        }
        tail
    }

    /// Lends out E(`mask`; 0). That is no term of the sum, but it shares a group with those that
    /// wait, which is what makes a short message fast.
    #[cfg_attr(not(unoptimised), inline(always))]
    pub fn encrypt_zero_alongside(&mut self, mask: &B::Mask) -> &mut B::Mask {
        let place = self.free_place();
        self.group.as_mut()[place] = *mask;
        self.bulk.permute_group(&mut self.group, place + 1);
        self.collect();
        let block = &mut self.group.as_mut()[place];
        block.xor_with(mask);
        block
    }

    /// The XOR of all terms so far.
    #[cfg_attr(not(unoptimised), inline(always))]
    pub fn total(&mut self) -> &mut B::Mask {
        if self.waiting > 0 {
            self.bulk.permute_group(&mut self.group, self.waiting);
            self.collect();
        }
        &mut self.total
    }

    /// Adds E(`mask`; X), where the caller is to XOR X into the block that this returns.
    #[cfg_attr(not(unoptimised), inline(always))]
    fn new_term(&mut self, mask: &B::Mask) -> &mut B::Mask {
        let place = self.free_place();
        self.waiting = place + 1;
        self.total.xor_with(mask);
        let input = &mut self.group.as_mut()[place];
        *input = *mask;
        input
    }

    #[cfg_attr(not(unoptimised), inline(always))]
    fn free_place(&mut self) -> usize {
        if self.waiting < B::GROUP_LEN {
            return self.waiting;
        }
        self.total();
        0
    }

    /// Moves the terms that waited, and are now permuted, into the total.
    #[cfg_attr(not(unoptimised), inline(always))]
    fn collect(&mut self) {
        for place in 0..B::GROUP_LEN {
            if place < self.waiting {
                self.total.xor_with(&self.group.as_mut()[place]);
            }
        }
        self.waiting = 0;
    }
}
