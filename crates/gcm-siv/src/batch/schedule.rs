//! How neighbouring packets are worked. Only their number, lengths and back end decide, never keys.

use super::packet::Packet;
use aes_polyval::side_by_side::{MESSAGES, short_len};
use mode_kit::Backend;

/// From this length on, even two packets gain from hashing one while the other is encrypted.
const LONG_LEN: usize = 8 << 10;

/// How a group goes on once its keys have been derived side by side.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Schedule {
    /// Each packet stays in its lane.
    SideBySide,
    /// Each packet in turn has all lanes.
    InTurn,
}

impl Schedule {
    /// The schedule for up to eight packets on a back end with so many lanes.
    #[inline(always)]
    pub(super) fn of<'a, A: 'a>(packets: &[impl Packet<'a, A>], lanes: usize) -> Self {
        if fit_lanes(packets, short_len(lanes)) { Self::SideBySide } else { Self::InTurn }
    }
}

/// How many of `packets`, which all wait for `backend`, go in groups. The rest go alone.
#[inline(always)]
pub(super) fn count_for_groups<'a, A: 'a>(
    packets: &[impl Packet<'a, A>],
    backend: Backend,
) -> usize {
    let whole = packets.len() - packets.len() % MESSAGES;
    match backend {
        Backend::Portable => 0,
        // By estimate, groups gain nothing there, and lose up to 30% on short packets.
        _ if cfg!(target_arch = "aarch64") => 0,
        _ if is_worth_a_group(&packets[whole..]) => packets.len(),
        _ => whole,
    }
}

/// Whether fewer than eight packets are faster in a group than alone. Its keys take nearly as long
/// as those of a full one, so the packets must be very short or very long.
#[inline(always)]
fn is_worth_a_group<'a, A: 'a>(packets: &[impl Packet<'a, A>]) -> bool {
    let lanes = || packets[0].message().cipher.key_generating_key.engine().lanes();
    packets.len() >= 6 && fit_lanes(packets, short_len(lanes()) / 2)
        || packets.len() >= 2
            && packets.iter().all(|packet| packet.message().buffer.len() >= LONG_LEN)
}

/// Whether the packets cost at most `len` bytes each, side by side. There every place takes as long
/// as the longest packet, whether it is used or not.
#[inline(always)]
fn fit_lanes<'a, A: 'a>(packets: &[impl Packet<'a, A>], len: usize) -> bool {
    let messages = packets.iter().map(Packet::message);
    let lengths = messages.map(|message| message.associated_data.len() + message.buffer.len());
    lengths.fold(0, usize::max) <= packets.len() * len / MESSAGES
}
