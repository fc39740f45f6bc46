//! The caller's buffer as LAE3's groups of blocks.

use crate::block::LastBlock;
use aead::inout::InOutBuf;
use spring_prf::blocks::{self, Joiner};

/// The last group of a message. Its last block is filled up with zeros.
pub(super) enum LastGroup {
    Pair(u128, u128),
    Single(u128),
}

/// A buffer whose output is written a block at a time, in order. Only the input blocks that are not
/// yet written can be read, so the input and the output may be the same bytes.
pub(super) struct Text<'i, 'o> {
    buffer: InOutBuf<'i, 'o, u8>,
    pub(super) last: LastBlock,
    joiner: Joiner,
    blocks_written: usize,
    bytes_written: usize,
}

impl<'i, 'o> Text<'i, 'o> {
    pub(super) fn new(buffer: InOutBuf<'i, 'o, u8>) -> Self {
        let last = LastBlock::of(buffer.len());
        Self { buffer, last, joiner: Joiner::START, blocks_written: 0, bytes_written: 0 }
    }

    /// How many pairs are still to be written before the last group.
    pub(super) fn pairs_before_last(&self) -> usize {
        (self.last.index - self.blocks_written) / 2
    }

    /// The first block of pair `t`, counted from the next one to be written.
    #[inline]
    pub(super) fn first_of_pair(&self, t: usize) -> u128 {
        blocks::read(self.buffer.get_in(), self.blocks_written + 2 * t)
    }

    #[inline]
    pub(super) fn second_of_pair(&self, t: usize) -> u128 {
        blocks::read(self.buffer.get_in(), self.blocks_written + 2 * t + 1)
    }

    /// Reads the last group, once all the others are written.
    pub(super) fn last_group(&self) -> LastGroup {
        assert!(self.pairs_before_last() == 0);
        if self.blocks_written == self.last.index {
            LastGroup::Single(self.first_of_pair(0))
        } else {
            LastGroup::Pair(self.first_of_pair(0), self.second_of_pair(0))
        }
    }

    /// Writes the next block, or as many of its first bits as the message has room for.
    #[inline]
    pub(super) fn write(&mut self, block: u128) {
        let output = &mut self.buffer.get_out()[self.bytes_written..];
        self.bytes_written += self.joiner.write(block, output);
        self.blocks_written += 1;
    }

    #[inline]
    pub(super) fn write_pair(&mut self, first: u128, second: u128) {
        self.write(first);
        self.write(second);
    }

    /// Makes sure that no byte was left as it came.
    pub(super) fn finish(self) {
        assert!(self.bytes_written == self.buffer.len());
    }
}
