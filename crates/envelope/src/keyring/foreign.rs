//! Keys of types that this crate lacks, whose values the user's code opens.

use super::prefix::{Mark, Prefix};
use aead::Payload;
use alloc::boxed::Box;
use alloc::vec::Vec;
use core::panic::AssertUnwindSafe;
use mode_kit::{Depth, scrubbed};

/// Opens a value, without its prefix, under a key of another type. It gives `None` unless the value
/// is authentic. Whatever key it holds is its own to wipe.
#[cfg_attr(not(feature = "keyset"), allow(unreachable_pub))]
pub type OpenValue = Box<dyn Fn(Payload<'_, '_>) -> Option<Vec<u8>> + Send + Sync>;

/// Clones of a ring share the function.
#[cfg(feature = "keyset")]
type Shared = alloc::sync::Arc<AssertUnwindSafe<OpenValue>>;
/// Only a keyset has such keys, and the smallest targets have no `Arc`.
#[cfg(not(feature = "keyset"))]
type Shared = &'static AssertUnwindSafe<OpenValue>;

#[derive(Clone)]
pub(crate) struct ForeignKey {
    pub(crate) id: u32,
    pub(crate) mark: Option<Mark>,
    pub(crate) open: Shared,
}

/// Tries the key that the value names, and then the unprefixed ones.
pub(super) fn open(keys: &[ForeignKey], payload: &Payload<'_, '_>) -> Option<(Vec<u8>, u32)> {
    let named = Prefix::split(payload.msg).and_then(|(Prefix { mark, id }, value)| {
        Some((keys.iter().find(|key| (key.id, key.mark) == (id, Some(mark)))?, value))
    });
    let unprefixed = keys.iter().filter(|key| key.mark.is_none()).map(|key| (key, payload.msg));
    named.into_iter().chain(unprefixed).find_map(|(key, msg)| {
        let attempt = || (key.open.0)(Payload { msg, aad: payload.aad });
        Some((scrubbed(Depth::LIBRARY_AEAD, attempt)?, key.id))
    })
}
