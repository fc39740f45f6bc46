//! Length limits, in 64 bits on every target.

/// The longest inputs of an AEAD. Longer ones get [`aead::Error`] before any buffer is touched.
pub trait LengthLimits {
    /// The longest message in bytes. The tag is not counted.
    const MAX_MESSAGE_LEN: u64;
    /// The longest associated data in bytes.
    const MAX_ASSOCIATED_DATA_LEN: u64;

    /// Checks two lengths against the limits.
    ///
    /// # Errors
    /// If either is too long.
    #[inline]
    fn check_lengths(associated_data_len: u64, message_len: u64) -> aead::Result<()> {
        let fits = associated_data_len <= Self::MAX_ASSOCIATED_DATA_LEN
            && message_len <= Self::MAX_MESSAGE_LEN;
        if fits { Ok(()) } else { Err(aead::Error) }
    }
}

/// Checks the two inputs of a call against the limits of `A`.
#[inline(always)]
pub fn check_slices<A: LengthLimits>(associated_data: &[u8], message: &[u8]) -> aead::Result<()> {
    A::check_lengths(associated_data.len() as u64, message.len() as u64)
}
