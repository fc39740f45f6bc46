//! A batch's way into a back end.

use super::group::Group;
use super::packet::{Packet, ToOpen, ToSeal};
use super::schedule::Schedule;
use super::{in_turn, side_by_side};
use aead::Key;
use aes::{Aes128, Aes256};
use aes_polyval::Variant;
use aes_polyval::side_by_side::{MESSAGES, SideBySide};
use mode_kit::{dispatch, precompiled};

/// The calls for one or more packets that all wait for one tuned back end.
pub(super) struct Entries<A> {
    pub(super) seal: fn(&mut [ToSeal<'_, A>]),
    pub(super) open: fn(&mut [ToOpen<'_, A>]),
}

static AES_128: Entries<Aes128> = Entries::BUILT_IN;
static AES_256: Entries<Aes256> = Entries::BUILT_IN;

impl<A: Variant> Entries<A> {
    const BUILT_IN: Self = Self {
        seal: |packets| {
            dispatch!(
                packets[0].message().cipher.key_generating_key.engine(),
                |detected| detected.enter(#[inline(always)] |cpu| {
                    let all = &mut SideBySide::new(cpu);
                    for packets in packets.chunks_mut(MESSAGES) {
                        let group = Group::new(all, packets);
                        match Schedule::of(packets, detected.lanes()) {
                            Schedule::SideBySide => side_by_side::seal(&group, packets),
                            Schedule::InTurn => in_turn::seal(&group, packets),
                        }
                    }
                }),
                else unreachable!("portable packets go alone")
            )
        },
        open: |packets| {
            dispatch!(
                packets[0].message().cipher.key_generating_key.engine(),
                |detected| detected.enter(#[inline(always)] |cpu| {
                    let all = &mut SideBySide::new(cpu);
                    for packets in packets.chunks_mut(MESSAGES) {
                        let group = Group::new(all, packets);
                        match Schedule::of(packets, detected.lanes()) {
                            Schedule::SideBySide => side_by_side::open(&group, packets),
                            Schedule::InTurn => in_turn::open(&group, packets),
                        }
                    }
                }),
                else unreachable!("portable packets go alone")
            )
        },
    };

    #[inline(always)]
    pub(super) fn get() -> &'static Self {
        precompiled(if const { size_of::<Key<A>>() == 16 } { &AES_128 } else { &AES_256 })
            .expect("the entries of this size")
    }
}
