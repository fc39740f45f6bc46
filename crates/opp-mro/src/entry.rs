//! The four modes' way into a back end.

use crate::key::{MemKey, Nonce, Tag};
use crate::{mro, mrs, mrso, opp};
use aead::Result;
use aead::inout::InOutBuf;
use mem_masking::bulk::{Engine, engine_for_len};
use mode_kit::enter;

/// The calls of one mode, with any number of rounds. They are statics for the reason that
/// `mode_kit::precompiled` gives.
pub(crate) struct Entries {
    pub(crate) seal: Seal,
    pub(crate) open: Open,
}

// The buffer comes by reference, because a copy of it stalls on the caller's narrower stores.
type Seal = fn(&MemKey, &Nonce, &[u8], &mut InOutBuf<'_, '_, u8>) -> Tag;
type Open = fn(&MemKey, &Nonce, &[u8], &mut InOutBuf<'_, '_, u8>, &Tag) -> Result<()>;

/// The [`Entries`] of the module `$mode`, which may have another function to open short messages.
macro_rules! entries_of {
    ($mode:ident $(, $open_short:ident if $is_short:ident)?) => {
        Entries {
            seal: |key, nonce, associated_data, buffer| {
                enter!(engine_for(key, associated_data, buffer), |cpu| {
                    $mode::seal(key.on(cpu), key, nonce, associated_data, buffer.reborrow())
                })
            },
            open: |key, nonce, associated_data, buffer, tag| {
                let engine = engine_for(key, associated_data, buffer);
                $(if $mode::$is_short(associated_data, buffer.get_in()) {
                    return enter!(engine, |cpu| {
                        $mode::$open_short(key.on(cpu), key, nonce, associated_data, buffer.reborrow(), tag)
                    });
                })?
                enter!(engine, |cpu| {
                    $mode::open(key.on(cpu), key, nonce, associated_data, buffer.reborrow(), tag)
                })
            },
        }
    };
}

pub(crate) static OPP: Entries = entries_of!(opp, open_short if is_short);
pub(crate) static MRO: Entries = entries_of!(mro);
pub(crate) static MRS: Entries = entries_of!(mrs);
pub(crate) static MRSO: Entries = entries_of!(mrso);

#[inline(always)]
fn engine_for(key: &MemKey, associated_data: &[u8], buffer: &InOutBuf<'_, '_, u8>) -> Engine {
    engine_for_len(key.engine, associated_data.len().max(buffer.len()))
}
