//! Memory for a message or a value, which may be of any length.

use crate::error::Error;
use crate::scrub::is_built_in;
use alloc::vec::Vec;
use gcm_siv::{Aes256GcmSiv, LengthLimits};

/// A shorter message is within every cipher's limit, and is allocated as any small `Vec` is.
const LONG: usize = 1 << 20;

/// An empty `Vec` for a message of `len` bytes under `A`, and for `extra` more.
///
/// # Errors
/// `too_long` if `A` is known to refuse that length, or else [`Error::OutOfMemory`].
#[inline]
pub(crate) fn room_for<A>(len: usize, extra: usize, too_long: Error) -> Result<Vec<u8>, Error> {
    if len < LONG {
        return Ok(Vec::with_capacity(len + extra));
    }
    // No built-in cipher takes more than this one, and the `aead` traits do not tell another's limit.
    if is_built_in::<A>() && len as u64 > Aes256GcmSiv::MAX_MESSAGE_LEN {
        return Err(too_long);
    }
    let mut room: Vec<u8> = Vec::new();
    room.try_reserve_exact(len + extra).map_err(|_| Error::OutOfMemory)?;
    Ok(room)
}

/// Zeros in which `A` can open a message of `len` bytes.
#[inline]
pub(crate) fn zeros_to_open<A>(len: usize) -> Result<Vec<u8>, Error> {
    let mut message: Vec<u8> = room_for::<A>(len, 0, Error::Authentication)?;
    message.resize(len, 0);
    Ok(message)
}
