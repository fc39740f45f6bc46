//! What a running hash needs from its key H. With vectors of n lanes, K stands for H^n.

use super::field::Factor;
use crate::counter::reverse_bytes;
use simd_kit::Vector;

/// A hash key, which gives its powers from memory or works them out when they are asked for.
pub(crate) trait HashKey<V: Vector>: Copy {
    /// Whether the hash is GHASH, whose blocks have their bytes the other way round.
    const IS_GHASH: bool;
    /// From this many strides on, the loop over strides beside a cipher saves more time than it takes to set up.
    const FEWEST_STRIDES: usize;
    /// Whether the hash has that loop at all.
    const HAS_STRIDES: bool;
    /// The powers that the loop needs.
    type Powers: StridePowers<V>;

    /// H itself.
    fn first(self, token: V::Token) -> Factor<V::Lane>;

    /// Gets ready for the loop over strides.
    fn stride_powers(self, token: V::Token) -> Self::Powers;

    /// The hash that follows from `state` and `bytes`, without that loop. It adds zeros up to a
    /// multiple of 16.
    fn state_after(self, state: V::Lane, bytes: &[u8]) -> V::Lane;

    /// Takes blocks from the byte order of the hash to POLYVAL's, or back.
    #[cfg_attr(not(unoptimised), inline(always))]
    fn reorder<W: Vector>(blocks: W) -> W {
        if Self::IS_GHASH { reverse_bytes(blocks) } else { blocks }
    }
}

/// The powers of a key for the loop over strides.
pub(crate) trait StridePowers<V: Vector> {
    /// K in the first lane, and so on down to H in the last.
    fn by_lane(&self, token: V::Token) -> V;

    /// K^`exponent` in every lane, and the sum of its halves. The exponent is from 1 to 8.
    fn of_k(&self, token: V::Token, exponent: usize) -> [V; 2];

    /// For NEON: H^`exponent` and the lower powers, and the sums of their halves.
    fn tables(&self, exponent: usize) -> [&[u8]; 2];
}
