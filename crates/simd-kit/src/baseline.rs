//! Operations that every CPU of the target has, and so need no token.

/// XORs `given` into `state`. With `kept`, takes `given` in place of the bits that it leaves out.
///
/// Panics unless the lengths are equal. Left to itself, the compiler takes such a block apart into bytes between two AES calls.
#[cfg_attr(not(unoptimised), inline(always))]
pub fn merge(state: &mut [u8], given: &[u8], kept: Option<&[u8]>) {
    assert!(given.len() == state.len() && kept.is_none_or(|kept| kept.len() == state.len()));
    #[cfg(all(target_arch = "x86_64", target_feature = "sse2"))]
    if state.len() == 16 {
        use core::arch::x86_64::*;
        #[allow(unsafe_code)]
        // SAFETY: the target has SSE2, and each slice has 16 bytes.
        return unsafe {
            let (old, given) =
                (_mm_loadu_si128(state.as_ptr().cast()), _mm_loadu_si128(given.as_ptr().cast()));
            let new = match kept {
                Some(kept) => {
                    let kept = _mm_loadu_si128(kept.as_ptr().cast());
                    _mm_or_si128(_mm_and_si128(kept, old), _mm_andnot_si128(kept, given))
                }
                None => _mm_xor_si128(old, given),
            };
            _mm_storeu_si128(state.as_mut_ptr().cast(), new);
        };
    }
    let pairs = state.iter_mut().zip(given);
    match kept {
        Some(kept) => {
            pairs.zip(kept).for_each(|((byte, given), kept)| *byte = *byte & kept | given & !kept)
        }
        None => pairs.for_each(|(byte, given)| *byte ^= given),
    }
}

/// Asks for the first `len` bytes, if there are so many, to be brought into the cache.
#[cfg_attr(not(unoptimised), inline(always))]
pub fn prefetch(bytes: &[u8], len: usize) {
    #[cfg(all(not(miri), target_arch = "x86_64", target_feature = "sse2"))]
    if let Some(front) = bytes.get(..len) {
        for line in front.chunks_exact(64) {
            use core::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
            #[allow(unsafe_code)]
            // SAFETY: the target has SSE, and a prefetch cannot fault.
            unsafe {
                _mm_prefetch::<_MM_HINT_T0>(line.as_ptr().cast());
            }
        }
    }
    _ = (bytes, len);
}
