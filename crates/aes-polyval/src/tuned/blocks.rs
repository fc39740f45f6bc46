//! A block for each of eight messages.

use super::schedule::words_up;
use crate::operations::Bits;
use core::ops::BitXor;
use simd_kit::{LANE, Vector};

/// The messages in a group. They fill two vectors or more, so one works while another waits.
pub const MESSAGES: usize = 8;

/// A block for each message. The compiler keeps them in vectors `V`.
#[derive(Clone, Copy)]
pub struct Blocks<V: Vector> {
    _alignment: [V; 0],
    bytes: [[u8; LANE]; MESSAGES],
    token: V::Token,
}

/// The [`Blocks`] whose vector number `$index` is `$vector`.
macro_rules! each_vector {
    ($token:expr, |$index:ident| $vector:expr) => {{
        let mut blocks = Blocks::<V>::zero($token);
        for $index in 0..Blocks::<V>::VECTORS {
            blocks.set($index, $vector);
        }
        blocks
    }};
}
pub(super) use each_vector;

/// The vector number `$index` of the [`Blocks`] in which each `$message` has `$block`.
macro_rules! gather {
    ($token:expr, $index:expr, |$message:ident| $block:expr) => {{
        let mut lanes = [V::Lane::zero($token); 4];
        for lane in 0..V::LANES {
            let $message: usize = $index * V::LANES + lane;
            lanes[lane] = $block;
        }
        V::from_lanes(lanes)
    }};
}
pub(super) use gather;

impl<V: Vector> Blocks<V> {
    pub(super) const VECTORS: usize = MESSAGES / V::LANES;

    #[cfg_attr(not(unoptimised), inline(always))]
    pub(super) fn zero(token: V::Token) -> Self {
        Self { _alignment: [], bytes: [[0; LANE]; MESSAGES], token }
    }

    /// The blocks of the little-endian integers that `value` gives for the messages.
    #[cfg_attr(not(unoptimised), inline(always))]
    pub(super) fn from_fn(token: V::Token, value: impl Fn(usize) -> u128) -> Self {
        each_vector!(token, |index| gather!(token, index, |message| V::Lane::constant(
            token,
            value(message)
        )))
    }

    #[cfg_attr(not(unoptimised), inline(always))]
    pub(super) fn get(&self, index: usize) -> V {
        V::load(self.token, self.bytes[index * V::LANES..].as_flattened())
    }

    #[cfg_attr(not(unoptimised), inline(always))]
    pub(super) fn set(&mut self, index: usize, vector: V) {
        vector.store(self.bytes[index * V::LANES..].as_flattened_mut());
    }

    /// Moves the bytes of each block up by four, and brings in zeros.
    #[cfg_attr(not(unoptimised), inline(always))]
    pub fn words_up(self) -> Self {
        each_vector!(self.token, |index| words_up(self.get(index)))
    }

    /// The bytes of each block.
    #[cfg_attr(not(unoptimised), inline(always))]
    pub fn bytes(&self) -> &[[u8; LANE]; MESSAGES] {
        &self.bytes
    }
}

impl<V: Vector> BitXor for Blocks<V> {
    type Output = Self;

    #[cfg_attr(not(unoptimised), inline(always))]
    fn bitxor(self, other: Self) -> Self {
        each_vector!(self.token, |index| self.get(index) ^ other.get(index))
    }
}

impl<V: Vector> Bits for Blocks<V> {
    #[cfg_attr(not(unoptimised), inline(always))]
    fn clear_bits(self, mask: u128) -> Self {
        each_vector!(self.token, |index| self.get(index).clear_bits(mask))
    }

    #[cfg_attr(not(unoptimised), inline(always))]
    fn set_bits(self, mask: u128) -> Self {
        each_vector!(self.token, |index| self.get(index).set_bits(mask))
    }

    #[cfg_attr(not(unoptimised), inline(always))]
    fn first_halves(self, next: Self) -> Self {
        each_vector!(self.token, |index| self.get(index).first_halves(next.get(index)))
    }
}

/// Turns a vector from each message into [`Vector::LANES`] blocks of each, or back. Block `block` of
/// the messages in vector `index` of a [`Blocks`] is then at `index * V::LANES + block`.
#[cfg_attr(not(unoptimised), inline(always))]
pub(super) fn transpose<V: Vector>([a, b, c, d, e, f, g, h]: [V; MESSAGES]) -> [V; MESSAGES] {
    let ([a, b, c, d], [e, f, g, h]) =
        (V::transpose_lanes([a, b, c, d]), V::transpose_lanes([e, f, g, h]));
    [a, b, c, d, e, f, g, h]
}
