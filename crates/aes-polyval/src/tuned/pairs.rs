//! Two blocks at a time, which is the form of GHASH that suits NEON.
//!
//! There every shuffle takes a pipe from AES. With the low halves of two blocks in one vector and
//! their high halves in another, one XOR gives both middle terms, and GHASH's byte order needs no
//! exchange of halves. Two blocks then take five instructions to prepare, and not eight.

use super::field::Products;
use simd_kit::{LANE, Vector};

/// The indices of a shuffle that reverses each half of a lane.
const HALVES_REVERSED: u128 = 0x0809_0a0b_0c0d_0e0f_0001_0203_0405_0607;

impl<V: Vector> Products<V> {
    /// Adds the products of `a` and `b`, which are in GHASH's byte order, with the first two
    /// of `powers`. `halves` has the sums of the halves of those two.
    #[cfg_attr(not(unoptimised), inline(always))]
    pub(super) fn add_pair(&mut self, [a, b]: [V; 2], [powers, halves]: [&[u8]; 2]) {
        const { assert!(V::LANES == 1 || !V::IS_NEON) };
        let token = a.token();
        // Reversing a block also exchanges its halves. If the compiler still saw bytes here, it
        // would make two moves of one zip.
        let indices = V::constant(token, HALVES_REVERSED);
        let [highs, lows] = a.shuffle8(indices).opaque().zip64(b.shuffle8(indices).opaque());
        let (for_a, for_b) = (V::load(token, powers), V::load(token, &powers[LANE..]));
        // A load across the two has the high half of the first, and the low half of the second.
        let (across, halves) =
            (V::load(token, &powers[LANE / 2..]), V::load(token, &halves[LANE / 2..]));
        let middles = lows ^ highs;
        self.low = self.low ^ lows.clmul::<false, false>(for_a) ^ lows.clmul::<true, true>(across);
        self.high =
            self.high ^ highs.clmul::<false, false>(across) ^ highs.clmul::<true, true>(for_b);
        self.middle = self.middle
            ^ middles.clmul::<false, false>(halves)
            ^ middles.clmul::<true, true>(halves);
    }
}
