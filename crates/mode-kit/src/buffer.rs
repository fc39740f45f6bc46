//! The caller's buffers: walking through them, and what they hold when an operation fails.

use crate::tag;
use aead::array::{Array, ArraySize};
use aead::inout::InOutBuf;
use aead::{AeadInOut, Buffer, Error, Nonce, Result};
use core::sync::atomic::{Ordering, compiler_fence};
use simd_kit::SMALL_CPU;

pub use simd_kit::{Passage, filled, merge, take, xor_front};

/// Accepts the plaintext in `buffer` if the tags match, and otherwise [refuses](refuse) it.
#[inline(always)]
pub fn verify<N: ArraySize>(
    computed: &Array<u8, N>,
    received: &Array<u8, N>,
    buffer: InOutBuf<'_, '_, u8>,
    reseal: impl FnOnce(InOutBuf<'_, '_, u8>),
) -> Result<()> {
    if tag::matches(computed, received) { Ok(()) } else { refuse(buffer, reseal) }
}

/// The failure rule: one buffer gets its ciphertext back from `reseal`, and a separate output
/// becomes zeros.
#[inline(always)]
pub fn refuse(
    mut buffer: InOutBuf<'_, '_, u8>,
    reseal: impl FnOnce(InOutBuf<'_, '_, u8>),
) -> Result<()> {
    if needs_resealing(&mut buffer) {
        reseal(buffer);
    }
    Err(Error)
}

/// The first half of the failure rule: zeroes a separate output, or says that there is none.
#[inline(always)]
#[must_use]
fn needs_resealing(buffer: &mut InOutBuf<'_, '_, u8>) -> bool {
    if buffer.get_in().as_ptr() == buffer.get_out().as_ptr() {
        return true;
    }
    zero(buffer.get_out());
    false
}

#[inline(always)]
pub(crate) fn zero(output: &mut [u8]) {
    if SMALL_CPU {
        for byte in output {
            *byte = 0;
            // Keeps this a loop: `memset` is over a hundred bytes of flash.
            compiler_fence(Ordering::SeqCst);
        }
    } else {
        output.fill(0);
    }
}

/// Seals `buffer` and appends the tag. If the tag does not fit, the message is put back, where
/// the provided [`AeadInOut::encrypt_in_place`] leaves a ciphertext that nobody can open.
pub fn seal_and_append<A: AeadInOut>(
    cipher: &A,
    nonce: &Nonce<A>,
    associated_data: &[u8],
    buffer: &mut dyn Buffer,
) -> Result<()> {
    let tag = cipher.encrypt_inout_detached(nonce, associated_data, buffer.as_mut().into())?;
    buffer.extend_from_slice(&tag).or_else(|full| {
        cipher.decrypt_inout_detached(nonce, associated_data, buffer.as_mut().into(), &tag)?;
        Err(full)
    })
}
