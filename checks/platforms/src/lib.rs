//! What the programs share.
#![no_std]

#[cfg(feature = "detection")]
mod detection;
#[path = "../../../firmware/src/known_answers.rs"]
pub mod known_answers;
#[cfg(feature = "families")]
#[path = "../../../crates/catalog/src/list.rs"]
mod list;
#[path = "../../../firmware/src/small.rs"]
pub mod small;

#[cfg(feature = "families")]
pub use {gcm_siv, lae, opp_mro, plain_gcm, riv_aead, saeb};

use saeb::aead::{AeadInOut, Key, Nonce};
use saeb::{Backend, WithBackend};

/// The longest message that [`equals_portable`] takes.
pub const LONGEST: usize = 4400;

/// Whether `backend` seals as the portable back end does, opens that, and refuses a forgery, at
/// each of `lengths`. The known answers alone are too short to reach the widest loops.
///
/// It is `None` if the type or the CPU lacks that back end.
pub fn equals_portable<A: AeadInOut + WithBackend>(
    backend: Backend,
    lengths: &[usize],
) -> Option<bool> {
    let key = Key::<A>::from_fn(|at| at as u8);
    let (tuned, portable) =
        (A::with_backend(&key, backend)?, A::with_backend(&key, Backend::Portable)?);
    let text: [u8; LONGEST] = core::array::from_fn(|at| (at % 251) as u8);
    let nonce = Nonce::<A>::default();

    Some(lengths.iter().all(|&len| {
        let (message, associated_data) = (&text[..len], &text[..len / 2]);
        let (ours, theirs) = (&mut { text }[..len], &mut { text }[..len]);
        let tag = tuned.encrypt_inout_detached(&nonce, associated_data, ours.into());
        let expected = portable.encrypt_inout_detached(&nonce, associated_data, theirs.into());
        let (Ok(tag), Ok(expected)) = (tag, expected) else { return false };
        tag == expected
            && tuned.decrypt_inout_detached(&nonce, b"other", ours.into(), &tag).is_err()
            && ours == theirs
            && tuned.decrypt_inout_detached(&nonce, associated_data, ours.into(), &tag).is_ok()
            && ours == message
    }))
}
