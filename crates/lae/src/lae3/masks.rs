//! LAE3's masks δ and L.

use crate::block::{Doubling, LastBlock, Nonce, nonce_block};
use mem_masking::Masking;
use spring_prf::Spr;

/// The format renews δ after this many groups. In this field 2^126·δ ⊕ δ = 2^127·δ, so masks would
/// repeat from the 125th group on.
const GROUPS_FOR_A_DELTA: usize = 120;

/// The masks of one group.
#[derive(Clone, Copy)]
pub(super) struct GroupMask {
    pub(super) l: u128,
    pub(super) delta: u128,
}

impl GroupMask {
    /// The first group under a δ has L = 4δ.
    fn first(delta: u128) -> Self {
        Self { l: Doubling::alpha(&Doubling::alpha(&delta)), delta }
    }

    fn next(self) -> Self {
        Self { l: Doubling::alpha(&self.l), ..self }
    }
}

/// The masks of a message's groups, in order.
#[derive(Clone)]
pub(super) struct Masks<'a> {
    spr: Spr<'a>,
    nonce: &'a Nonce,
    /// The number of the next group.
    t: usize,
    /// The masks of that group, unless it needs a new δ.
    upcoming: GroupMask,
}

impl<'a> Masks<'a> {
    pub(super) fn new(spr: Spr<'a>, nonce: &'a Nonce) -> Self {
        Self { spr, nonce, t: 0, upcoming: GroupMask::first(delta_of(spr, nonce, 0)) }
    }

    /// The latest δ, which is that of group 0 at the start.
    pub(super) fn delta(&self) -> u128 {
        self.upcoming.delta
    }

    #[inline]
    pub(super) fn next_group(&mut self) -> GroupMask {
        if self.t > 0 && self.t.is_multiple_of(GROUPS_FOR_A_DELTA) {
            self.upcoming = GroupMask::first(delta_of(self.spr, self.nonce, self.t));
        }
        let mask = self.upcoming;
        (self.t, self.upcoming) = (self.t + 1, mask.next());
        mask
    }
}

/// δ is secret, but the nonce and the group's number are not.
fn delta_of(spr: Spr<'_>, nonce: &Nonce, t: usize) -> u128 {
    spr.evaluate_public(nonce_block(nonce, t / GROUPS_FOR_A_DELTA))
}

/// The mask of TE: 3L*, and δ too if the message's last block is full.
pub(super) fn of_tag(l_star: u128, delta: u128, last: LastBlock) -> u128 {
    Doubling::beta(&l_star) ^ if last.is_full() { delta } else { 0 }
}

#[cfg(test)]
mod tests {
    extern crate std;

    use super::{GROUPS_FOR_A_DELTA, GroupMask, LastBlock, of_tag};
    use std::collections::HashSet;
    use std::iter::successors;

    fn masks_are_distinct_and_not_zero(delta: u128, groups: usize) -> bool {
        let mut seen = HashSet::from([0]);
        let masks = successors(Some(GroupMask::first(delta)), |mask| Some(mask.next()));
        masks.take(groups).flat_map(|mask| [mask.l, mask.l ^ delta]).all(|l| {
            let [short, full] = [1, 127].map(|len| of_tag(l, delta, LastBlock::of(len)));
            [l, short, full].into_iter().all(|mask| seen.insert(mask))
        })
    }

    /// Each mask is a fixed multiple of δ in a field, so what holds for δ = 1 holds for all but 0.
    #[test]
    fn all_masks_under_one_delta_are_distinct_and_not_zero() {
        for delta in [1 << 1, !1, 0x1234_5678_9abc_def0 << 40] {
            assert!(masks_are_distinct_and_not_zero(delta, GROUPS_FOR_A_DELTA));
            assert!(!masks_are_distinct_and_not_zero(delta, 126), "as the paper has it");
        }
    }
}
